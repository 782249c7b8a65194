"""Whether something happens."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from core import base_rates, evidence, linked_parts
from core import statements as s
from core.entry import AnyEntry
from core.kinds.base import Discrete, Past, bits_apart
from core.odds import from_bits, to_bits, uncertain
from core.pooling import pool
from core.refusal import require
from core.trail import Trail


class YesNo(Discrete):
    """An answer is the probability of yes."""

    name = "yes/no"
    takes = s.Chance, s.Start, s.Parts, s.Evidence, s.Search, s.NotYet, s.Rating
    outcome_words = "yes", "no", "ambiguous"
    outcome_count = 2

    def require_ready(self, trail: Trail, line: s.TrailLine) -> None:
        """`not yet` needs something to act on."""
        require(
            trail.starts or not isinstance(line, s.NotYet),
            "`not yet` acts on a starting point, and there is none.",
            "base rate 5% per month",
        )

    def can_happen_any_day(self, starts: Iterable[object]) -> bool:
        """Only a rate over time says that it can."""
        return any(isinstance(each, s.Start) and each.span_days for each in starts)

    def case(self, past: Past, unit: str) -> bool:
        """Whether it came true."""
        return past.outcome == "yes"

    def base_rate(self, cases: Sequence[bool], unit: str, now: float) -> s.Start:
        """How many of them did."""
        return s.Start(role="base rate", source=s.Counts(successes=sum(cases), trials=len(cases)))

    def value(self, belief: Any) -> float:
        """The probability of yes."""
        return float(belief.p)

    def eliminations(self, trail: Trail) -> list[AnyEntry]:
        """The lines with a step that has failed, or a risk that has struck."""
        return [part.line for part in linked_parts.fatal(trail)]

    def team(self, beliefs: Sequence[s.Chance], weights: Sequence[float], trail: Trail) -> float:
        """See `core.pooling`. Once a part has failed, yes is ruled out."""
        if self.eliminations(trail):
            return 0.0
        return pool([self.value(belief) for belief in beliefs], weights)

    def opening(self, trail: Trail) -> base_rates.Opening | None:
        """The starting points, as they stand after any `not yet`. None if there are none."""
        lines, not_yet = trail.having(s.Start), next(iter(trail.having(s.NotYet)), None)
        linked = linked_parts.as_starts(trail)
        return base_rates.opening(lines, not_yet, linked) if lines or linked else None

    def trail(self, trail: Trail) -> float | None:
        """The start, times every likelihood ratio. No evidence outweighs a part that has failed."""
        if self.eliminations(trail):
            return 0.0
        opening, bits = self.opening(trail), math.fsum(evidence.counted_bits(trail).values())
        if opening is None:
            return None
        start = uncertain(opening.p)
        return from_bits(to_bits(start) + bits) if bits else start

    def arrowed(self, ratio: float, option: int | None) -> s.Evidence:
        """Above 1 is for yes."""
        return s.Evidence(strength=s.Ratio(ratio=ratio), arrowed=True)

    def distance(self, a: float, b: float) -> float:
        """Bits."""
        return bits_apart(a, b)

    def shares(self, value: float) -> tuple[float, ...]:
        """Yes, then no."""
        return value, 1 - value

    def position(self, outcome: str) -> int:
        """Yes comes first."""
        return self.outcome_words.index(outcome)

    def calls(self, belief: s.Chance, outcome: s.Outcome) -> list[tuple[float, bool]]:
        """The one probability."""
        return [(belief.p, outcome == "yes")]

    def rated(self, trail: Trail, value: Any, outcome: s.Outcome) -> dict[str, tuple[float, float, bool]]:
        """Nobody's ratings can be judged unless the trail had a number that they could move."""
        if not value:
            return {}
        found: dict[str, tuple[float, float, bool]] = {}
        counted = evidence.counted_bits(trail)
        for number, ratings in evidence.ratings(trail).items():
            for who, bits in ratings.items():
                without, given, yes = found.get(who, (to_bits(value), 0, outcome == "yes"))
                found[who] = without - counted[number], given + bits, yes
        return found
