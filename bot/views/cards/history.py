"""A question's history in Slack's own chart block."""

import math
from collections.abc import Sequence
from typing import TypeVar

from bot.blocks import Json, clip
from bot.views.audience import Audience
from bot.views.words.figures import local
from bot.views.words.terms import Terms
from core import statements as s
from core.question import Question

T = TypeVar("T")

_FEWEST_POINTS, _MOST_POINTS = 4, 20
_LABEL = 20


def _thinned(items: Sequence[T], most: int) -> Sequence[T]:
    """At most so many, evenly spread, with the first and the last."""
    if len(items) <= most:
        return items
    return [items[round(i * (len(items) - 1) / (most - 1))] for i in range(most)]


def shown_since(question: Question) -> float:
    """When the team's number was first on view. Earlier moves only tell in what order people typed."""
    if not question.ask.hidden:
        return question.opened
    ends = (entry.at for entry in question.entries if isinstance(entry.statement, s.Reveal | s.Resolve))
    return min(next(ends, math.inf), question.ask.hidden_until or math.inf)


def chart(audience: Audience, terms: Terms) -> list[Json]:
    """The history by day, once there are a few days of it. Slack wants a value for every day in each line."""
    question = terms.question
    lead = 0 if question.latest.team is not None else 1
    since = shown_since(question) if lead == 0 else question.opened
    by_day = {local(max(at, since), question.zone).date(): values for at, *values in question.history()}
    days = [(day, values) for day, values in by_day.items() if values[lead] is not None]
    if len(days) < _FEWEST_POINTS:
        return []
    points = _thinned(days, _MOST_POINTS)
    several_years = points[0][0].year != points[-1][0].year
    labels = [f"{day:%b} {day.day}" + (f", {day.year}" if several_years else "") for day, _ in points]
    lines: dict[str, list[float]] = {}
    for side, name in enumerate(("Team", "Written reasons")):
        curves = [terms.curves(values[side]) for _, values in points if values[side] is not None]
        if len(curves) == len(points) and (side == lead or len(curves[0]) == 1):
            for key in (key for key in curves[0] if all(key in curve for curve in curves)):
                lines[audience.caption(key or name, _LABEL)] = [curve[key] for curve in curves]
    if not lines:
        return []
    series = [
        {
            "name": name,
            "data": [{"label": x, "value": float(f"{y:.4g}")} for x, y in zip(labels, ys, strict=True)],
        }
        for name, ys in lines.items()
    ]
    axes = {"categories": labels} | ({"y_label": clip(terms.axis(), _LABEL)} if terms.axis() else {})
    drawing = {"type": "line", "series": series, "axis_config": axes}
    return [{"type": "data_visualization", "title": "History", "chart": drawing}]
