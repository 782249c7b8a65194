"""Which of several options happens."""

import heapq
import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

from core import borrowing, classes, evidence, options
from core import statements as s
from core.entry import AnyEntry
from core.kinds.base import Discrete, Past, bits_apart
from core.odds import uncertain
from core.pooling import pool_options
from core.refusal import require
from core.trail import Trail


class Choice(Discrete):
    """An answer is a probability for each option, and an outcome is an option's position."""

    name = "choice"
    takes = s.Shares, s.ChoiceStart, s.ChoiceEvidence, s.Rating, s.Search, s.RuleOutOptions, s.AddOption

    def is_outcome(self, outcome: s.Outcome) -> bool:
        """Whether it is an option's position."""
        return isinstance(outcome, int) and 0 <= outcome < len(self.ask.options)

    def case(self, past: Past, unit: str) -> int | None:
        """The option of the same name as the winner, or the catch-all. Two options must be in common."""
        mine, theirs = ([name.casefold() for name in ask.options] for ask in (self.ask, past.ask))
        if len(set(mine) & set(theirs)) < 2 or not isinstance(past.outcome, int):
            return None
        winner = theirs[past.outcome]
        return mine.index(winner) if winner in mine else options.catch_all(mine)

    def base_rate(self, cases: Sequence[int], unit: str, now: float) -> s.ChoiceStart:
        """How often each option won."""
        counts = tuple(cases.count(option) for option in range(len(self.ask.options)))
        return s.ChoiceStart(role="base rate", source=s.Tally(counts=counts))

    def value(self, belief: s.Shares) -> tuple[float, ...]:
        """The probability of each option."""
        return self.widened(belief.shares)

    def widened(self, value: tuple[float, ...]) -> tuple[float, ...]:
        """With a share for each option that has been added since."""
        return options.widened_shares(value, self.ask.options)

    def eliminations(self, trail: Trail) -> list[AnyEntry]:
        """`rule out`, and a search that could not have missed."""
        searches = [line for line in trail.having(s.Search) if not evidence.unfound(line.statement)]
        return [*trail.having(s.RuleOutOptions), *searches]

    def possible(self, trail: Trail) -> list[bool]:
        """For each option, whether it has not been ruled out."""
        gone = {k for line in trail.having(s.RuleOutOptions) for k in line.statement.options}
        gone |= {e.statement.option or 0 for e in trail.having(s.Search) if not evidence.unfound(e.statement)}
        return [k not in gone for k in range(len(self.ask.options))]

    def chance_left(self, belief: s.Shares, trail: Trail) -> float:
        """The sum of its shares for the options that are left."""
        return math.fsum(compress(self.value(belief), self.possible(trail)))

    def team(
        self, beliefs: Sequence[s.Shares], weights: Sequence[float], trail: Trail
    ) -> tuple[float, ...] | None:
        """Each person's shares are scaled up over the options that are left, and then pooled.

        Someone who gave those no chance has said nothing about them, and is left out. If everyone is,
        they are even.
        """
        possible = self.possible(trail)
        if all(possible):
            return pool_options([self.value(belief) for belief in beliefs], weights)
        if not any(possible):
            return None
        given = [options.among(self.value(belief), possible) for belief in beliefs]
        heard = [any(shares) for shares in given]
        if not any(heard):
            return options.among([1] * len(possible), possible)
        return pool_options(list(compress(given, heard)), list(compress(weights, heard)))

    def lenders(self, trail: Trail) -> list[s.Tally]:
        """The largest tallies, from which a small one can take its first guess."""
        sources = [line.statement.source for line in trail.having(s.ChoiceStart)]
        tallies = [each for each in sources if isinstance(each, s.Tally)]
        return heapq.nlargest(borrowing.MOST_LENDERS, tallies, key=lambda t: (sum(t.counts), t.counts))

    def start(self, start: s.ChoiceStart, lenders: Sequence[s.Tally]) -> tuple[tuple[float, ...], float]:
        """One starting point and its weight. A tally of n cases weighs n/(n+10)."""
        if isinstance(start.source, s.Shares):
            require(
                all(start.source.shares),
                "A starting point cannot give an option 0%: no evidence could move it. "
                "If the option is impossible, `rule out` says so.",
            )
            return self.value(start.source), start.weight
        shares = borrowing.tally_shares(start.source, lenders)
        return self.widened(shares), start.weight * classes.class_weight(math.fsum(start.source.counts))

    def _singling_out(self, option: int | None, ratio: float) -> tuple[float, ...]:
        return tuple(ratio if k == option else 1.0 for k in range(len(self.ask.options)))

    def _stated(self, said: s.ChoiceEvidence | s.Rating) -> tuple[float, ...]:
        if isinstance(said, s.Rating):
            return self._singling_out(said.option, said.strength.ratio)
        return options.widened_likelihoods(said.likelihoods, self.ask.options)

    def likelihoods(self, trail: Trail) -> dict[int | None, tuple[float, ...]]:
        """What each piece of evidence multiplies each option by: the median of its ratings."""
        rated = evidence.rated_by(trail, trail.having(s.ChoiceEvidence), self._stated, _limited)
        return {number: options.median(list(rows.values())) for number, rows in rated.items()}

    def _log_likelihoods(self, trail: Trail) -> list[float]:
        no_news = (1.0,) * len(self.ask.options)
        by_option = zip(no_news, *self.likelihoods(trail).values(), strict=True)
        logs = [math.fsum(map(math.log, likelihoods)) for likelihoods in by_option]
        for search in trail.having(s.Search):
            left = evidence.unfound(search.statement)
            logs[search.statement.option or 0] += math.log(left) if left else -math.inf
        for line in trail.having(s.RuleOutOptions):
            for option in line.statement.options:
                logs[option] = -math.inf
        require(max(logs) > -math.inf, "That would rule out the last option. One of them has to happen.")
        return logs

    def trail(self, trail: Trail) -> tuple[float, ...] | None:
        """The averaged start, times every likelihood, renormalised. Only elimination gives a 0."""
        lenders = self.lenders(trail)
        starts = [self.start(line.statement, lenders) for line in trail.having(s.ChoiceStart)]
        logs = self._log_likelihoods(trail)
        if not starts:
            return None
        logs = [log + math.log(math.fsum(p[k] * w for p, w in starts)) for k, log in enumerate(logs)]
        masses = [math.exp(log - max(logs)) for log in logs]
        total, left = math.fsum(masses), [log > -math.inf for log in logs]
        if sum(left) == 1:
            return tuple(map(float, left))
        return tuple(uncertain(m / total) if alive else 0.0 for m, alive in zip(masses, left, strict=True))

    def arrowed(self, ratio: float, option: int | None) -> s.ChoiceEvidence:
        """Above 1 is for the option."""
        return s.ChoiceEvidence(likelihoods=self._singling_out(option, ratio), arrowed=True)

    def distance(self, a: tuple[float, ...], b: tuple[float, ...]) -> float:
        """Bits, on the option where they differ most. Long shots are not disagreement."""
        pairs = zip(self.widened(a), self.widened(b), strict=True)
        return max((bits_apart(p, q) for p, q in pairs if max(p, q) >= 0.15), default=0)

    @property
    def outcome_count(self) -> int:
        """One for each option."""
        return len(self.ask.options)

    def shares(self, value: tuple[float, ...]) -> tuple[float, ...]:
        """In the question's order."""
        return self.widened(value)

    def position(self, outcome: int) -> int:
        """An outcome is its position."""
        return outcome

    def calls(self, belief: s.Shares, outcome: Any) -> list[tuple[float, bool]]:
        """If the winner was added after the forecast, it was the forecast's catch-all that came true."""
        listed = self.ask.options[: len(belief.shares)]
        happened = outcome if outcome < len(listed) else options.catch_all(listed)
        return [(p, option == happened) for option, p in enumerate(belief.shares)]


def _limited(repeat: tuple[float, ...], first: tuple[float, ...]) -> tuple[float, ...]:
    """A repeat's likelihoods, drawn together if they are further apart than a rating's may be."""
    stated, original = (math.log2(max(row)) - math.log2(min(row)) for row in (repeat, first))
    allowed = evidence.limited_bits(stated, original)
    return repeat if allowed == stated else tuple(each ** (allowed / stated) for each in repeat)
