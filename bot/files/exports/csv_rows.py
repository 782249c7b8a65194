"""The CSV export: one row for each entry, safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TextIO

from bot.blocks import Json
from bot.files import instants
from bot.files.exports import records
from bot.files.kinds import PERCENTILES
from bot.store import Store
from core.entry import AnyEntry, Value
from core.question import Question
from core.statements import Forecast

_QUESTION = ("channel", "kind", "unit", "opened", "closes", "status", "outcome", "resolved_at")
_ENTRY = ("number", "at", "who", "name", "type", "text", "label", "retracted")
_ANSWERS = ("forecast", "team", "trail")
_PARTS = ("probability", *PERCENTILES, "mean", "never")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# A spreadsheet that expects semicolons or tabs starts a new cell after each, and after a line break.
_FORMULA = re.compile(
    r"""(?:^|(?<=[;\t\n]))(?=(?:[^\S\t\n]|["\u200b-\u200f\u2060\ufeff])*[-=+@＝＋－＠])|^(?=\s)"""
)


def inert(text: str) -> str:
    """Text that no spreadsheet runs as a formula, and no terminal as a command.

    >>> print(inert("=1+1"), inert("  @ana"), inert("a;=b"), inert("up-to-date"))
    '=1+1 '  @ana a;'=b up-to-date
    """
    return _FORMULA.sub("'", _CONTROL.sub(" ", text))


def _columns(options: int) -> list[str]:
    numbered = [f"option_{k}" for k in range(1, options + 1)]
    answers = [f"{answer}_{part}" for answer in _ANSWERS for part in (*_PARTS, *numbered)]
    return ["question_id", "entry_id", "question", *_QUESTION, "tags", *numbered, *_ENTRY, *answers]


def _answer(question: Question, name: str, answer: Value | None) -> Json:
    value = records.value(question, answer)
    if question.ask.options and value:
        return {f"{name}_option_{k}": cell for k, cell in enumerate(value.values(), start=1)}
    parts = value if isinstance(value, dict) else {"probability": value}
    return {f"{name}_{part}": cell for part, cell in parts.items()}


def _entry(question: Question, entry: AnyEntry, name: str) -> Json:
    said = entry.statement
    return {
        "entry_id": f"Q{question.id}.{entry.position}",
        "number": f"e{entry.number}" if entry.number else None,
        "at": instants.written(entry.at),
        "who": inert(entry.author),
        "name": inert(name),
        "type": said.type,
        "text": inert(entry.text),
        "label": inert(entry.label),
        "retracted": "true" if entry.position in question.retracted else "false",
        **_answer(question, "forecast", question.kind.value(said.belief) if type(said) is Forecast else None),
        **_answer(question, "team", entry.team),
        **_answer(question, "trail", entry.trail),
    }


def _rows(question: Question, now: float, name: Callable[[str], str]) -> Iterator[Json]:
    heading = records.heading(question, now)
    cells = {
        "question_id": f"Q{question.id}",
        "question": heading["title"],
        "tags": ", ".join(question.tags),
        **{column: heading[column] for column in _QUESTION},
        **{f"option_{k}": option for k, option in enumerate(question.ask.options, start=1)},
    }
    shared = {column: inert(cell) if isinstance(cell, str) else cell for column, cell in cells.items()}
    return (shared | _entry(question, entry, name(entry.author)) for entry in question.entries)


def write(store: Store, out: TextIO, questions: Iterable[Question], channel: str | None) -> None:
    """Write the header and the rows, with columns for the most options in `channel`, or else in any."""
    now, name = store.clock(), cache(lambda id: store.people.get(id).name)
    empty, writer = (
        dict.fromkeys(_columns(store.archive.most_options(channel))),
        csv.writer(out, lineterminator="\n"),
    )
    writer.writerow(empty)
    for question in questions:
        writer.writerows((empty | row).values() for row in _rows(question, now, name))
