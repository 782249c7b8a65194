"""How much there will be of something, or when it happens."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, ClassVar

from core import limits, quantity, quantity_steps
from core import statements as s
from core.entry import DAY, AnyEntry, Interval
from core.inference import Distribution, Posterior
from core.inference.batch import Member
from core.kinds.base import History, Kind, Past, bits_apart
from core.refusal import Refusal, require
from core.scores import TRAIL, ForecastMark, HeldForecast, mean_of
from core.statements.links import LEVELS
from core.trail import Trail
from core.units import DATE, without_words

_Belief = s.Range | s.Formula
_OF_BOTH = s.Range, s.Formula, s.NumberStart, s.NumberEvidence, s.Rating, s.Estimate, s.RuleOutSide, s.Trust


class Quantity(Kind):
    """An answer is an interval, which sums up a distribution."""

    has_origin: ClassVar[bool]
    """Whether a lognormal range is counted from the moment of writing, and not from zero."""
    slack: ClassVar[float]
    """How far outside an interval an outcome still counts as on its end."""

    def require_fit(self, statement: s.Statement) -> None:
        """A range or a starting point must also make a distribution, and figures must be on the scale."""
        super().require_fit(statement)
        match statement:
            case s.Forecast(belief=s.Range(log=True) as shape) if bool(shape.origin) != self.has_origin:
                raise Refusal(f"That range is not for a {self.name} question.")
            case s.Forecast(belief=s.Range() | s.Formula() as shape) | s.NumberStart(source=shape):
                self._require_shape(shape)
            case s.Estimate(value=value) | s.RuleOutSide(bound=value):
                self.scale.require_within(value)
            case s.Resolve(outcome=float(value) | int(value)):
                self.scale.require_answer(value)

    def _require_shape(self, shape: s.Shape) -> None:
        match shape:
            case s.Range():
                self.scale.require_distinct(shape)
                self.scale.require_within(*shape.points)
            case s.PastCases():
                self.scale.require_within(*shape.cases)
            case s.Formula():
                require(
                    bool(shape.origin) == self.has_origin, f"That formula is not for a {self.name} question."
                )
                if shape.references() and not shape.known:
                    return  # it is worked out once the questions in it have been frozen
        found = self.scale.distribution(shape)
        if isinstance(shape, s.Family):
            self.scale.require_within(float(found.quantile(0.5)))

    def is_outcome(self, outcome: s.Outcome) -> bool:
        """Whether it is a number of a size that can be stored."""
        return not isinstance(outcome, str) and abs(outcome) <= limits.LARGEST

    def value(self, belief: _Belief) -> Interval:
        """The range's percentiles and mean."""
        return quantity.summary([belief], self.scale)

    def untraceable(self, belief: _Belief, noon: float) -> s.Range:
        """A formula becomes its range. Dates are moved to noon, and count from the same moment for all."""
        if isinstance(belief, s.Formula):
            found = self.value(belief)
            ends = {"low": found.q05, "median": found.median, "high": found.q95, "never": found.never}
            belief = s.Range(**ends, log=found.q05 > belief.origin, origin=belief.origin, heavy=True)
        if not self.has_origin:
            return belief.model_copy(update={"unit": ""})
        low, *middle, high = (noon + round(point - noon) for point in belief.points)
        if low == high:
            low, high = low - 0.25, high + 0.25
        median = next((day for day in middle if low < day < high), None)
        changes = {"low": low, "median": median, "high": high, "origin": min(noon, low - 1), "unit": ""}
        return belief.model_copy(update=changes)

    def eliminations(self, trail: Trail) -> list[AnyEntry]:
        """`rule out`, and `not yet`, which rules out the days gone by."""
        return [*trail.having(s.RuleOutSide), *trail.having(s.NotYet)]

    def overrules(self, trail: Trail, beliefs: Sequence[_Belief]) -> bool:
        """Only what people stated counts. A range that lies wholly within the bounds is not made narrower."""
        lower, upper = quantity.bounds(trail, self.scale)
        stated = map(self._stated, beliefs)
        return any(low < lower or high > upper or (never and upper < math.inf) for low, high, never in stated)

    def _stated(self, belief: _Belief) -> tuple[float, float, float]:
        """The ends of a forecast's 90% interval, and its chance of never."""
        if isinstance(belief, s.Range):
            return belief.low, belief.high, belief.never
        found = self.value(belief)
        return found.q05, found.q95, found.never

    def chance_left(self, belief: _Belief, trail: Trail) -> float:
        """Its mass between the bounds, and its `never` unless there is an upper bound."""
        (lower, upper), given = quantity.bounds(trail, self.scale), self.scale.distribution(belief)
        lower, upper = given.clear_of(lower, below=True), given.clear_of(upper, below=False)
        between, never = max(0, float(given.sf(lower) - given.sf(upper))), self.scale.never(belief)
        return (1 - never) * between + (never if upper == math.inf else 0)

    def team(self, beliefs: Sequence[_Belief], weights: Sequence[float], trail: Trail) -> Interval | None:
        """The plain mean of the members' distributions, less what is ruled out, scaled back up."""
        whole = quantity.summary(beliefs, self.scale)  # this refuses forecasts that could not stand alone
        if not self.overrules(trail, beliefs):
            return whole
        try:
            return quantity.narrowed(beliefs, trail, self.scale).interval
        except Refusal:
            return None

    def trail(self, trail: Trail) -> Interval | None:
        """The posterior."""
        found = quantity.infer(trail, self.scale)
        return found.interval if found else None

    def outlook(self, headline: Interval, pooled: Sequence[_Belief], trail: Trail) -> s.Outlook:
        """The distribution that the interval sums up."""
        found = quantity.narrowed(pooled, trail, self.scale) if pooled else quantity.infer(trail, self.scale)
        if found is None:
            return s.Outlook()
        return s.Outlook(quantiles=tuple(sorted(found.answers(LEVELS))), never=found.never)

    def arrowed(self, ratio: float, option: int | None) -> s.NumberEvidence:
        """Above 1 is higher or later."""
        return s.NumberEvidence(ratio=ratio, arrowed=True)

    def distance(self, a: Interval, b: Interval) -> float:
        """The gap between medians, in quarters of a 90% interval; or the bits between the nevers."""
        width = (a.q95 - a.q05 + b.q95 - b.q05) / 2 + self.scale.grain
        apart = 4 * abs(a.median - b.median) / width if width else 0
        return max(apart, bits_apart(a.never, b.never) if max(a.never, b.never) >= 0.15 else 0)

    def mark(self, belief: _Belief, outcome: s.Outcome) -> ForecastMark:
        """The density that it gave to what happened, or for a count, the probability."""
        return ForecastMark(self._weight(self.scale.distribution(belief), self.scale.never(belief), outcome))

    def support(self, trail: Trail, outcome: s.Outcome) -> float | None:
        """The posterior's density at what happened."""
        return self.supports([trail], outcome)[0]

    def supports(self, trails: Iterable[Trail], outcome: s.Outcome) -> list[float | None]:
        """The same for several trails, which is quickest if each adds to the last."""
        found = quantity_steps.inferences(trails, self.scale)
        return list(quantity_steps.weights(found, partial(self._weight, outcome=outcome)))

    def _weight(self, given: Distribution | Posterior | Member, never: float, outcome: s.Outcome) -> float:
        return never if isinstance(outcome, str) else (1 - never) * self.scale.weight(given, outcome)

    def rivals(
        self, people: list[HeldForecast], history: History, lines: Callable[[Any], Trail], outcome: s.Outcome
    ) -> list[HeldForecast]:
        """An interval does not give a density, so both are worked out again from what they came from."""
        shown = [(start, end, value) for start, end, _, value in history if value]
        last_shown = {value: start for start, _, value in shown}
        values = sorted(last_shown, key=last_shown.__getitem__)
        marks = dict(zip(values, self.supports(map(lines, values), outcome), strict=True))
        return mean_of(people) + [
            HeldForecast(TRAIL, start, end, p)
            for start, end, value in shown
            if (p := marks[value]) is not None
        ]

    def holds(self, value: Interval, outcome: s.Outcome) -> bool | None:
        """An interval's own ends are inside it."""
        if isinstance(outcome, str):
            return None
        slack = self.slack + 1e-9 * (value.q95 - value.q05)
        return value.q05 - slack <= outcome <= value.q95 + slack


class Number(Quantity):
    """How many."""

    name = "number"
    takes = (*_OF_BOTH, s.Observed, s.ChangeScale)
    has_origin = False
    slack = 0

    def require_fit(self, statement: s.Statement) -> None:
        """A count takes no percentages."""
        is_of_a_share = isinstance(statement, s.Observed) or self.unit_of(statement) == "%"
        require(
            not (self.scale.grain and is_of_a_share),
            "This question is a count, and that is a share. Give it as a number of things, "
            "or if the answer is a percentage, the asker can change the scale.",
            "scale share",
        )
        super().require_fit(statement)

    def case(self, past: Past, unit: str) -> s.Outcome | None:
        """The number, if it is in the same unit and on the same scale."""
        return past.outcome if (past.unit, past.ask.scale) == (unit, self.ask.scale) else None

    def base_rate(self, cases: Sequence[float], unit: str, now: float) -> s.NumberStart:
        """Those numbers, as past cases."""
        return s.NumberStart(role="base rate", source=s.PastCases(cases=tuple(cases), unit=unit))

    def unit_in_formulas(self, unit: str) -> str:
        """Its unit, less any words, which would otherwise outlive the question."""
        return "%" if self.scale.name == "share" else without_words(unit)

    def unit_of(self, statement: s.Statement) -> str:
        """The unit in which a forecast, a starting point or an estimate was written."""
        match statement:
            case s.Forecast(belief=s.Range(unit=unit) | s.Formula(unit=unit)) | s.Estimate(unit=unit):
                return unit
            case s.NumberStart(source=s.Range(unit=unit) | s.PastCases(unit=unit) | s.Formula(unit=unit)):
                return unit
        return ""


class Date(Quantity):
    """When: a number of days, which may never come."""

    name = "date"
    takes = (*_OF_BOTH, s.NotYet)
    outcome_words = "never", "ambiguous"
    has_origin = True
    slack = 0.5

    def unit_in_formulas(self, unit: str) -> str:
        """Days since 1970."""
        return DATE

    def case(self, past: Past, unit: str) -> int | None:
        """The days that it took from being asked, if it happened."""
        return None if isinstance(past.outcome, str) else max(1, round(past.outcome - past.opened / DAY))

    def base_rate(self, cases: Sequence[int], unit: str, now: float) -> s.NumberStart:
        """Those durations, counted from `now`."""
        past = s.PastCases(cases=tuple(cases), origin=now / DAY, unit="days")
        return s.NumberStart(role="base rate", source=past)

    def known_by(self, outcome: s.Outcome) -> float:
        """The end of the day on which it happened."""
        return (outcome + 0.5) * DAY if isinstance(outcome, float) else math.inf

    def can_happen_any_day(self, starts: Iterable[object]) -> bool:
        """It always can."""
        return True
