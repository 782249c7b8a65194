"""Which forecasts are worth another look."""

from typing import Literal

from core.entry import DAY
from core.moves import trail_after
from core.question import Question
from core.trail import Trail

STALE_AFTER = 14 * DAY
BIG_MOVE = 1.5
"""In a kind's distance: for a probability, odds that have about trebled."""
LEAST_LEFT = 0.66
"""A forecast is overtaken once more than a third of its chance has been ruled out."""

Reason = Literal["overtaken", "moved", "stale"]


def overtaken(question: Question, person: str) -> bool:
    """Whether much of someone's standing forecast has been ruled out since they gave it."""
    forecast = question.forecasts[person]
    since = tuple(line for line in question.eliminations if line.written > forecast.written)
    return bool(since) and question.kind.chance_left(forecast.statement.belief, Trail(since)) < LEAST_LEFT


def needs_another_look(question: Question, person: str, now: float) -> Reason | None:
    """Whether someone's forecast is overtaken, the trail has moved a lot since, or it is just old."""
    forecast, trail = question.forecasts.get(person), question.latest.trail
    if forecast is None or question.status(now) != "open":
        return None
    if overtaken(question, person):
        return "overtaken"
    then = trail_after(question, forecast)
    if trail is not None and then is not None and question.kind.distance(then, trail) > BIG_MOVE:
        return "moved"
    return "stale" if now - forecast.sent >= STALE_AFTER else None
