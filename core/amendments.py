"""Other things that a line may have meant, which its writer is offered with one click."""

from itertools import pairwise
from typing import TypeVar

from core import quantity
from core.entry import AnyEntry
from core.question import Question
from core.scales import Scale
from core.statements import Estimate, Forecast, NumberStart, PastCases, Range, Statement, TrailLine

_USUAL_LEVEL = 0.95
_SHORTEST_TREND = 3
_AS_A_NORMAL = {"log": False, "heavy": False, "named": True}
_AS_A_TREND = {"trend": True, "weighed": True}
_FORECAST_LEVEL = 0.9
_MOST_ORDERS = 100

S = TypeVar("S")


def same_as(statement: S, news: int | None) -> S:
    """A line that gives the news first given at this position, or with None, news of its own."""
    return statement.giving(news) if isinstance(statement, TrailLine) else statement


def as_said(statement: S) -> S:
    """A statement as its writer gave it, before it was compared with the other lines."""
    if isinstance(statement, TrailLine) and (statement.compared or statement.same_as is not None):
        return statement.model_copy(update={"same_as": None, "compared": False})
    return statement


def as_forecast(estimate: Estimate, scale: Scale) -> Forecast:
    """The forecast whose range is an estimate's 90% interval, as far as the scale allows.

    >>> from core.scales import PLAIN
    >>> belief = as_forecast(Estimate(value=10, spread=1), PLAIN).belief
    >>> round(belief.low, 3), round(belief.high, 3)
    (8.355, 11.645)
    """
    half = estimate.spread * quantity.half_width(_FORECAST_LEVEL, estimate.df)
    low, high, origin = estimate.value - half, estimate.value + half, estimate.origin
    if estimate.oom:
        factor = 10 ** min(half, _MOST_ORDERS)
        low, high = origin + (estimate.value - origin) / factor, origin + (estimate.value - origin) * factor
    low, high = max(low, scale.low), min(high, scale.high)
    belief = Range(low=low, high=high, log=estimate.oom, origin=origin, unit=estimate.unit, heavy=True)
    return Forecast(belief=belief)


def _of_estimate(question: Question, line: AnyEntry, estimate: Estimate) -> dict[str, Statement]:
    changes: dict[str, dict[str, float | None]] = {}
    if estimate.level and not estimate.oom:
        spread = estimate.spread * quantity.half_width(estimate.level, estimate.df)
        changes["deviation"] = {"spread": spread, "level": None}
    elif not estimate.oom:
        spread = estimate.spread / quantity.half_width(_USUAL_LEVEL, estimate.df)
        changes["interval"] = {"spread": spread, "level": _USUAL_LEVEL}
    own = [e.number or 0 for e in question.trail.having(Estimate) if e.author == line.author]
    if estimate.replaces is None and (earlier := [number for number in own if number < (line.number or 0)]):
        changes["replace"] = {"replaces": max(earlier)}
    return {name: estimate.model_copy(update=change) for name, change in changes.items()}


def offered(question: Question, line: AnyEntry) -> dict[str, Statement]:
    """The statements that could take a line's place, by the name of the change. Its repeats stay with it."""
    if line.number in question.trail.repeated:
        return {}
    changes = _changes(question, line)
    if line.number in question.trail.repeats:
        return {name: same_as(statement, line.news) for name, statement in changes.items()}
    return changes


def _changes(question: Question, line: AnyEntry) -> dict[str, Statement]:
    match statement := line.statement:
        case Estimate():
            return _of_estimate(question, line, statement)
        case NumberStart(source=PastCases(trend=False, cases=cases) as past) if len(cases) >= _SHORTEST_TREND:
            if all(a < b for a, b in pairwise(cases)) or all(a > b for a, b in pairwise(cases)):
                return {"trend": statement.model_copy(update={"source": past.model_copy(update=_AS_A_TREND)})}
        case NumberStart(source=Range(log=True) as shape) if quantity.held(
            question.trail, question.kind.scale
        ):
            return {"normal": statement.model_copy(update={"source": shape.model_copy(update=_AS_A_NORMAL)})}
    return {}
