"""A question as plain data, in the terms that both exports use."""

import math
from typing import Any

from bot.blocks import Json
from bot.files import instants
from bot.views.words.figures import local
from core.entry import DAY, AnyEntry, Interval, Value
from core.question import Question

FORMAT, VERSION = "oddsmith", 1
PERCENTILES = ("q05", "median", "q95")


def _date(question: Question, days: float) -> str:
    return local(days * DAY, question.zone).date().isoformat()


def _numbers(interval: Interval) -> Json:
    mean = interval.mean if interval.mean is not None and math.isfinite(interval.mean) else None
    return {"q05": interval.q05, "median": interval.median, "q95": interval.q95, "mean": mean}


def value(question: Question, answer: Value | None, *, exact: bool = False) -> Any:
    """An answer in its kind's shape. With `exact`, dates also carry the `days` that they stand for.

    An answer from before an option was added does not have that option.
    """
    if isinstance(answer, tuple):
        return dict(zip(question.ask.options[: len(answer)], answer, strict=True))
    if not isinstance(answer, Interval):
        return answer
    if question.ask.kind == "number":
        return _numbers(answer) | ({"never": float(answer.never)} if answer.never else {})
    dates: Json = {name: _date(question, getattr(answer, name)) for name in PERCENTILES}
    return dates | {"never": float(answer.never)} | ({"days": _numbers(answer)} if exact else {})


def outcome(question: Question) -> str | float | None:
    """What happened: a word, an option, a number or a date."""
    happened = question.resolution.statement.outcome if question.resolution else None
    if happened is None or isinstance(happened, str):
        return happened
    if question.ask.kind == "choice":
        return question.ask.options[int(happened)]
    return _date(question, happened) if question.ask.kind == "date" else happened


def heading(question: Question, now: float) -> Json:
    """What was asked, and where it stands."""
    return {
        "id": question.id,
        "channel": question.channel,
        "title": question.title.label,
        "criteria": question.criteria.label if question.criteria else None,
        "kind": question.ask.kind,
        "options": question.ask.options,
        "unit": question.unit,
        "tags": question.tags,
        "owner": question.owner,
        "zone": question.zone,
        "opened": instants.written(question.opened),
        "closes": None if question.closes is None else instants.written(question.closes),
        "hidden": question.hidden(now),
        "status": question.status(now),
        "outcome": outcome(question),
        "resolved_at": instants.written(question.resolution.at) if question.resolution else None,
    }


def _entry(question: Question, entry: AnyEntry) -> Json:
    return {
        "position": entry.position,
        "number": entry.number,
        "who": entry.author,
        "at": instants.written(entry.at),
        "written": instants.written(entry.written),
        "source": entry.source,
        "text": entry.text,
        "label": entry.label,
        "statement": entry.statement.model_dump(mode="json"),
        "team": value(question, entry.team, exact=True),
        "trail": value(question, entry.trail, exact=True),
        "retracted": entry.position in question.retracted,
    }


def whole(question: Question, now: float) -> Json:
    """The heading, the current numbers, every entry and the history."""
    return heading(question, now) | {
        "trail": value(question, question.latest.trail),
        "team": value(question, question.latest.team),
        "forecasts": {
            who: value(question, question.kind.value(entry.statement.belief))
            for who, entry in sorted(question.forecasts.items())
        },
        "entries": [_entry(question, entry) for entry in question.entries],
        "history": [
            {"at": instants.written(at), "team": value(question, team), "trail": value(question, trail)}
            for at, team, trail in question.history()
        ],
    }
