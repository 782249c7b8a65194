"""Which values a number can take: any, a share from 0% to 100%, or a whole count.

The engine always works on an unbroken line. A scale says how a range or some past cases become a distribution
on that line, and which answer each place on it stands for. On a count, all from 2.5 to 3.5 stands for 3, and
all below 0.5 for 0. On a share, all beyond 100 stands for 100%.
"""

import math
from statistics import fmean
from typing import ClassVar, Literal

from core import inference
from core.formulas.tabulating import tabulated
from core.inference import Distribution, Posterior
from core.inference.batch import Member
from core.inference.cases import from_equal_cases, model_of, require_enough, weighed
from core.refusal import require
from core.statements import Family, Formula, PastCases, Range, ScaleName, Shape

Side = Literal["below", "above"]

_TIE = 0.4
"""How far apart two equal points of a range are put, which leaves both standing for the same answer."""
_OVERHANG = 0.1
"""How far the line runs on past an end of a share that some figures touch, as a part of their own spread."""
_AT_AN_END = 0.05
"""An outcome of exactly 0% or 100% is scored by the chance of coming within this many points of it."""
_LAST_WITH_HALVES = 2**52
"""From here on, a float is always a whole number."""


class Scale:
    """The plain scale, of dates and of most numbers, on which every place stands for itself."""

    name: ClassVar[ScaleName] = "plain"
    low: ClassVar[float] = -math.inf
    high: ClassVar[float] = math.inf
    grain: ClassVar[float] = 0
    """The gap between one possible answer and the next."""
    takes: ClassVar[str] = "any number"
    """Its answers, in words."""

    def answer(self, x: float) -> float:
        """The answer that a place on the line stands for."""
        return min(max(x, self.low), self.high)

    def edge(self, side: Side, bound: float) -> float:
        """The place on the line that parts the answers on one side of a bound from the rest."""
        if bound < self.low or (bound == self.low and side == "below"):
            return -math.inf
        if bound > self.high or (bound == self.high and side == "above"):
            return math.inf
        return bound

    def weight(self, belief: Distribution | Posterior | Member, outcome: float) -> float:
        """What a belief gave to an outcome, which is what it is scored on: here, its density."""
        return math.exp(min(690, float(belief.logpdf(outcome))))

    def require_within(self, *values: float) -> None:
        """Refuse a figure beyond its ends."""
        for value in values:
            self._require(self.low <= value <= self.high, value)

    def require_answer(self, value: float) -> None:
        """Refuse an outcome that it cannot have."""
        self._require(self.answer(value) == value, value)

    def _require(self, possible: bool, value: float) -> None:
        require(
            possible,
            f"This question is a {self.name}: {self.takes}. It cannot be {self._written(value)}. "
            "If it can, the asker can change the scale, and then you can say that again.",
            "scale plain",
        )

    def _written(self, value: float) -> str:
        return f"{value:,.10g}"

    def require_distinct(self, shape: Range) -> None:
        """Refuse a range with two equal points, unless one answer can be that likely."""
        low, *middle, high = shape.points
        require(low != high or (self.grain and self._can_tie(low)), "A range needs two different ends.")
        require(
            all(low < each < high or self._can_tie(each) for each in middle),
            "The middle value must lie between the two ends.",
        )

    def _can_tie(self, value: float) -> bool:
        return False

    def around(self, value: float, factor: float) -> tuple[float, float]:
        """The round ends of a range that allows for a value being so many times too low or too high."""
        low, high = sorted(float(f"{value * each:.2g}") for each in (1 / factor, factor))
        return low, high

    def distribution(self, shape: Shape) -> Distribution:
        """The distribution on the line that a range, past cases, a family or a formula stand for."""
        match shape:
            case Range():
                return self._of_range(shape)
            case PastCases():
                return self._of_cases(shape)
            case Family():
                return self._of_family(shape)
            case Formula():
                return self._of_formula(shape)[0]

    def never(self, shape: Range | Formula) -> float:
        """The chance that a range or a formula gives to a date's never coming."""
        return shape.never if isinstance(shape, Range) else self._of_formula(shape)[1]

    def _of_formula(self, formula: Formula) -> tuple[Distribution, float]:
        return tabulated(formula, self.low, self.high, whole=bool(self.grain))

    def leans(self, shape: Shape) -> bool:
        """Whether evidence on this start is a `Lean`. What is read as it was when released keeps a `Tilt`."""
        if isinstance(shape, PastCases):
            return shape.weighed or self._rereads(shape)
        return isinstance(shape, Range) and shape.heavy

    def _rereads(self, past: PastCases) -> bool:
        """Whether it has its own way to read these cases."""
        return False

    def _of_range(self, shape: Range) -> Distribution:
        return inference.from_range(*_untied(shape), log=shape.log, origin=shape.origin, heavy=shape.heavy)

    def _of_cases(self, past: PastCases) -> Distribution:
        if past.weighed:
            return inference.from_trend(past.cases, origin=past.origin)
        return inference.from_cases(past.cases, trend=past.trend, origin=past.origin)

    def _of_family(self, family: Family) -> Distribution:
        return inference.FAMILIES[family.name](**family.parameters)


class Share(Scale):
    """A percentage of a whole. It is read in log-odds, so that a share and the rest mirror each other.

    >>> renewal = Share().distribution(Range(low=50, high=95, log=True, heavy=True))
    >>> churn = Share().distribution(Range(low=5, high=50, log=True, heavy=True))
    >>> renewal.quantile(0.5).round(1).item(), churn.quantile(0.5).round(1).item()
    (81.3, 18.7)
    """

    name, low, high = "share", 0.0, 100.0
    takes = "0% to 100%"

    def weight(self, belief: Distribution | Posterior | Member, outcome: float) -> float:
        """The density, or at an end, its average over the last twentieth of a point."""
        if outcome == self.low:
            return float(belief.cdf(self.low + _AT_AN_END)) / _AT_AN_END
        if outcome == self.high:
            return float(belief.sf(self.high - _AT_AN_END)) / _AT_AN_END
        return super().weight(belief, outcome)

    def _written(self, value: float) -> str:
        return f"{value:,.10g}%"

    def _can_tie(self, value: float) -> bool:
        return value in (self.low, self.high)

    def around(self, value: float, factor: float) -> tuple[float, float]:
        """The factor applies to the share or to the rest, whichever is smaller."""
        if value <= 50:
            return super().around(value, factor)
        low, high = super().around(self.high - value, factor)
        return self.high - high, self.high - low

    def _ends_for(self, least: float, most: float) -> tuple[float, float]:
        """The ends between which log-odds are taken. They lie further out than any figure."""
        overhang = _OVERHANG * (most - least)
        return (
            self.low if least > self.low else least - overhang,
            self.high if most < self.high else most + overhang,
        )

    def _of_range(self, shape: Range) -> Distribution:
        if shape.named:
            return super()._of_range(shape)
        low, median, high = _untied(shape)
        floor, ceiling = self._ends_for(low, high)
        return inference.from_range(
            low, median, high, log=True, origin=floor, ceiling=ceiling, heavy=shape.heavy
        )

    def _rereads(self, past: PastCases) -> bool:
        return True

    def _of_cases(self, past: PastCases) -> Distribution:
        cases, least, most = past.cases, min(past.cases, default=0), max(past.cases, default=0)
        require_enough(cases, trend=past.trend, may_be_equal=self._can_tie(least))
        if least == most:
            return from_equal_cases(least, len(cases), at_an_end=True)
        floor, ceiling = self._ends_for(least, most)
        require(most < ceiling, "That spread is too narrow to work with.")
        curved = model_of(cases, trend=past.trend, floor=floor, ceiling=ceiling)
        return weighed(model_of(cases, trend=True), curved) if past.trend else curved.next

    def _of_family(self, family: Family) -> Distribution:
        found = super()._of_family(family)
        return inference.Percent(found) if isinstance(found, inference.Beta) else found


class Count(Scale):
    """A whole number, zero or more: the plain reading, rounded.

    >>> [Count().answer(x) for x in (-3.2, 0.4, 2.6)], Count().edge("above", 2), Count().edge("below", 2)
    ([0.0, 0.0, 3.0], 2.5, 1.5)
    """

    name, low, grain = "count", 0.0, 1
    takes = "a whole number, 0 or more"

    def answer(self, x: float) -> float:
        """The nearest whole number. From halfway it is the lower, as a percentile of whole numbers is."""
        if x <= self.low:
            return self.low
        return float(math.ceil(x - 0.5)) if x < _LAST_WITH_HALVES else x

    def edge(self, side: Side, bound: float) -> float:
        """Halfway between the last whole number on that side and the first that is not."""
        edge = math.ceil(bound) - 0.5 if side == "below" else math.floor(bound) + 0.5
        return edge if edge > self.low else -math.inf

    def weight(self, belief: Distribution | Posterior | Member, outcome: float) -> float:
        """The chance of that whole number. For one too large to have halves, the density is as good."""
        if outcome >= _LAST_WITH_HALVES:
            return min(super().weight(belief, outcome), 1)
        return float(belief.chances([self.edge("below", outcome), self.edge("above", outcome)])[0])

    def _can_tie(self, value: float) -> bool:
        return self.answer(value) == value

    def around(self, value: float, factor: float) -> tuple[float, float]:
        """Widened to whole numbers."""
        low, high = super().around(value, factor)
        return math.floor(low), math.ceil(high)

    def _rereads(self, past: PastCases) -> bool:
        least = min(past.cases, default=0)
        return least == 0 or (least > 0 and (past.trend or least == max(past.cases)))

    def _of_cases(self, past: PastCases) -> Distribution:
        if not self._rereads(past):
            return super()._of_cases(past)
        cases, least = past.cases, min(past.cases, default=0)
        require_enough(cases, trend=past.trend, may_be_equal=True)
        if least == max(cases):
            return from_equal_cases(least, len(cases), at_an_end=least == self.low)
        # Zero has no logarithm, so with a zero among the cases, logs are taken of each plus an offset.
        offset = 0.0
        if least == 0:
            offset = 0.5 if past.trend else max(0.5, fmean(cases))
        straight = model_of(cases, trend=past.trend, grain=self.grain)
        curved = model_of(cases, trend=past.trend, floor=-offset, grain=self.grain)
        return weighed(straight, curved)


def _untied(shape: Range) -> tuple[float, float | None, float]:
    """A range's low end, median and high end, with an end moved out if it equals its neighbour."""
    points = shape.points
    low = shape.low - _TIE if points[0] == points[1] else shape.low
    high = shape.high + _TIE if points[-1] == points[-2] else shape.high
    return low, shape.median, high


PLAIN = Scale()
SCALES: dict[ScaleName, Scale] = {scale.name: scale for scale in (PLAIN, Share(), Count())}
