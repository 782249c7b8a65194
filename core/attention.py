"""Which forecasts are worth another look."""

from typing import Literal

from core.entry import DAY
from core.moves import trail_after
from core.question import Question

STALE_AFTER = 14 * DAY
BIG_MOVE = 1.5
"""In a kind's distance: for a probability, odds that have about trebled."""


def needs_another_look(question: Question, person: str, now: float) -> Literal["moved", "stale"] | None:
    """Whether the trail has moved a lot since someone's forecast, or the forecast is just old."""
    forecast, trail = question.forecasts.get(person), question.latest.trail
    if forecast is None or question.status(now) != "open":
        return None
    then = trail_after(question, forecast)
    if trail is not None and then is not None and question.kind.distance(then, trail) > BIG_MOVE:
        return "moved"
    return "stale" if now - forecast.sent >= STALE_AFTER else None
