"""A question as plain data, in the terms that both exports use."""

from typing import Any

from bot.blocks import Json
from bot.files import instants
from bot.files.kinds import FORMATS, Format
from core.entry import AnyEntry, Value
from core.question import Question

FORMAT, VERSION = "oddsmith", 1


def value(question: Question, answer: Value | None, *, exact: bool = False) -> Any:
    """An answer in its kind's shape."""
    return None if answer is None else _format(question).written(answer, exact=exact)


def outcome(question: Question) -> str | float | None:
    """What happened: a word, an option, a number or a date."""
    happened = question.resolution.statement.outcome if question.resolution else None
    return happened if happened is None or isinstance(happened, str) else _format(question).outcome(happened)


def _format(question: Question) -> Format:
    return FORMATS[question.ask.kind](question.ask, question.zone)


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
        "scale": question.ask.scale,
        "tags": question.tags,
        "owner": question.owner,
        "zone": question.zone,
        "opened": instants.written(question.opened),
        "closes": None if question.closes is None else instants.written(question.closes),
        "hidden": question.hidden(now),
        "anonymous": question.ask.anonymous,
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
        "parts": sorted(question.parts),
        "only_if": question.condition.model_dump(exclude={"type"}) if question.condition else None,
        "entries": [_entry(question, entry) for entry in question.entries],
        "history": [
            {"at": instants.written(at), "team": value(question, team), "trail": value(question, trail)}
            for at, team, trail in question.history()
        ],
    }
