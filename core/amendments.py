"""Other things that a number line may have meant, which its receipt offers with one click."""

from itertools import pairwise

from core import quantity
from core.entry import AnyEntry
from core.question import Question
from core.statements import Estimate, NumberStart, PastCases, Range, Statement

_USUAL_LEVEL = 0.95
_SHORTEST_TREND = 3
_AS_A_TREND = {"trend": True, "weighed": True}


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
    """The statements that could take a line's place, by the name of the change."""
    match statement := line.statement:
        case Estimate():
            return _of_estimate(question, line, statement)
        case NumberStart(source=PastCases(trend=False, cases=cases) as past) if len(cases) >= _SHORTEST_TREND:
            if all(a < b for a, b in pairwise(cases)) or all(a > b for a, b in pairwise(cases)):
                return {"trend": statement.model_copy(update={"source": past.model_copy(update=_AS_A_TREND)})}
        case NumberStart(source=Range(log=True) as shape) if quantity.held(
            question.trail, question.kind.scale
        ):
            return {
                "normal": statement.model_copy(update={"source": shape.model_copy(update={"log": False})})
            }
    return {}
