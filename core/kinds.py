"""The four kinds of question. Each says how forecasts and trail lines become an answer."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from core import base_rates, evidence, options, quantity
from core import statements as s
from core.entry import Entry, Interval, Value
from core.odds import from_bits, to_bits, uncertain
from core.pooling import Voice, pool, pool_options
from core.refusal import Refusal, require
from core.trail import Trail

Forecasts = Sequence[Entry[Any]]

_OF_AMOUNTS = s.Range, s.NumberStart, s.NumberEvidence, s.Rating, s.Estimate, s.RuleOutSide, s.Trust


class Kind(ABC):
    """The mathematics of one kind of question. Beliefs and values are of that kind's own shape."""

    takes: ClassVar[tuple[type, ...]]
    """Its belief, and the statements of its trail."""

    def __init__(self, ask: s.Ask) -> None:
        self.ask = ask

    @abstractmethod
    def value(self, belief: Any) -> Value:
        """One forecast as an answer."""

    def widened(self, value: Any) -> Any:
        """An answer from earlier in the question's life, in the shape that its answers have now."""
        return value

    @abstractmethod
    def team(self, forecasts: Forecasts) -> Value:
        """One or more people's latest forecasts, pooled."""

    @abstractmethod
    def trail(self, trail: Trail) -> Value | None:
        """What the lines add up to: None with no starting point, a `Refusal` if they cannot all hold."""

    def trail_if_sound(self, trail: Trail) -> Value | None:
        """The same, but None if the lines cannot all hold."""
        try:
            return self.trail(trail)
        except Refusal:
            return None

    @abstractmethod
    def arrowed(self, ratio: float, option: int | None) -> s.Statement:
        """The evidence that a message becomes when it gets its first arrow."""

    @abstractmethod
    def distance(self, a: Any, b: Any) -> float:
        """How far apart two answers are. Beyond 1, they disagree: for a probability, odds of over 2×."""


class YesNo(Kind):
    """Whether."""

    takes = s.Chance, s.Start, s.Evidence, s.Search, s.NotYet, s.Rating

    def value(self, belief: Any) -> float:
        """The probability of yes."""
        return float(belief.p)

    def team(self, forecasts: Forecasts) -> float:
        """See `core.pooling`."""
        return pool([Voice(self.value(f.statement.belief), f.written) for f in forecasts])

    def anchors(self, trail: Trail) -> list[base_rates.Anchor]:
        """The starting points, as they stand after any `not yet`."""
        return base_rates.anchors(trail.having(s.Start), next(iter(trail.having(s.NotYet)), None))

    def trail(self, trail: Trail) -> float | None:
        """The averaged start, times every likelihood ratio."""
        anchors, bits = self.anchors(trail), math.fsum(evidence.counted_bits(trail).values())
        if not anchors:
            return None
        start = uncertain(base_rates.average(anchors))
        return from_bits(to_bits(start) + bits) if bits else start

    def arrowed(self, ratio: float, option: int | None) -> s.Evidence:
        """Above 1 is for yes."""
        return s.Evidence(strength=s.Ratio(ratio=ratio), arrowed=True)

    def distance(self, a: float, b: float) -> float:
        """Bits. Differences among near-certainties are not disagreement."""
        return _bits_apart(a, b)


class Choice(Kind):
    """Which."""

    takes = s.Shares, s.ChoiceStart, s.ChoiceEvidence, s.Rating, s.Search, s.RuleOutOptions, s.AddOption

    def value(self, belief: s.Shares) -> tuple[float, ...]:
        """The probability of each option."""
        return self.widened(belief.shares)

    def widened(self, value: tuple[float, ...]) -> tuple[float, ...]:
        """With a share for each option that has been added since."""
        return options.widened_shares(value, self.ask.options)

    def team(self, forecasts: Forecasts) -> tuple[float, ...]:
        """Each option pooled, then renormalised."""
        voices = [[Voice(p, f.written) for p in self.value(f.statement.belief)] for f in forecasts]
        return pool_options(list(zip(*voices, strict=True)))

    def start(self, start: s.ChoiceStart) -> tuple[tuple[float, ...], float]:
        """One starting point and its weight. Counts give (c+1)/(n+K), and weigh n/(n+10)."""
        if isinstance(start.source, s.Shares):
            require(
                all(start.source.shares),
                "A starting point cannot give an option 0%: no evidence could move it. "
                "If the option is impossible, `rule out` says so.",
            )
            return self.value(start.source), start.weight
        counts, cases = start.source.counts, math.fsum(start.source.counts)
        shares = tuple((count + 1) / (cases + len(counts)) for count in counts)
        return self.widened(shares), start.weight * base_rates.class_weight(cases)

    def _singling_out(self, option: int | None, ratio: float) -> tuple[float, ...]:
        return tuple(ratio if k == option else 1.0 for k in range(len(self.ask.options)))

    def likelihoods(self, trail: Trail) -> dict[int | None, tuple[float, ...]]:
        """What each piece of evidence multiplies each option by: the median of its ratings."""
        stated = {
            line.number: options.widened_likelihoods(line.statement.likelihoods, self.ask.options)
            for line in trail.having(s.ChoiceEvidence)
        }
        rated = evidence.rated_by(trail, stated, lambda r: self._singling_out(r.option, r.strength.ratio))
        return {number: options.median(list(rows.values())) for number, rows in rated.items()}

    def _log_likelihoods(self, trail: Trail) -> list[float]:
        rows = self.likelihoods(trail).values()
        logs = [math.fsum(math.log(row[k]) for row in rows) for k in range(len(self.ask.options))]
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
        starts = [self.start(line.statement) for line in trail.having(s.ChoiceStart)]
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
        return max((_bits_apart(p, q) for p, q in pairs if max(p, q) >= 0.15), default=0)


class Quantity(Kind):
    """How many."""

    takes: ClassVar[tuple[type, ...]] = (*_OF_AMOUNTS, s.Observed)

    def value(self, belief: s.Range) -> Interval:
        """The range's percentiles and mean."""
        return quantity.summary([belief])

    def team(self, forecasts: Forecasts) -> Interval:
        """The mean of the members' distributions."""
        return quantity.summary([f.statement.belief for f in forecasts])

    def trail(self, trail: Trail) -> Interval | None:
        """The posterior."""
        found = quantity.infer(trail)
        return found.interval if found else None

    def arrowed(self, ratio: float, option: int | None) -> s.NumberEvidence:
        """Above 1 is higher or later."""
        return s.NumberEvidence(ratio=ratio, arrowed=True)

    def distance(self, a: Interval, b: Interval) -> float:
        """The gap between medians, in quarters of a 90% interval; or the bits between the nevers."""
        width = (a.q95 - a.q05 + b.q95 - b.q05) / 2
        apart = 4 * abs(a.median - b.median) / width if width else 0
        return max(apart, _bits_apart(a.never, b.never) if max(a.never, b.never) >= 0.15 else 0)


class Date(Quantity):
    """When: a number of days, which may never come."""

    takes = (*_OF_AMOUNTS, s.NotYet)


def _bits_apart(p: float, q: float) -> float:
    return abs(to_bits(min(max(p, 0.001), 0.999)) - to_bits(min(max(q, 0.001), 0.999)))


KINDS: dict[str, type[Kind]] = {"yesno": YesNo, "choice": Choice, "number": Quantity, "date": Date}
