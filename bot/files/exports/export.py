"""Exports: everything for whoever runs the bot, and one channel for its members."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import TextIO

from bot.blocks import Attachment, Json
from bot.files.exports import csv_rows, records
from bot.requests import Export
from bot.store import Store
from bot.views.audience import Audience
from core import secrecy
from core.entry import NOBODY, SOMEONE
from core.question import Question
from core.statements import Reason


def write_json(store: Store, out: TextIO) -> None:
    """Write the whole record as it stood at one moment. Importing it gives the same record."""
    archive, now = store.archive, store.clock()
    with store.db.snapshot():
        workspace = {name: store.workspace(name) for name in ("team", "url")}
        _write_document(
            out,
            {"workspace": workspace, "last_question": archive.last_number()},
            questions=(records.whole(q, now) | _in_slack(store, q.id) for q in _all_questions(store)),
            channels=(_channel(store, id) for id in archive.channels()),
            people=(_person(store, id) for id in archive.people()),
            messages=({"channel": id, "key": key, **mark._asdict()} for id, key, mark in archive.marks()),
            posts=archive.posts(),
            forgotten=(trace._asdict() for trace in store.forgotten.traces()),
        )


def write_csv(store: Store, out: TextIO) -> None:
    """Write every entry of every question, as they stood at one moment."""
    with store.db.snapshot():
        csv_rows.write(store, out, _all_questions(store), None)


def attachment(audience: Audience, look: Export) -> Attachment:
    """One channel's questions as a file, with nothing in it that the audience may not see."""
    store, channel, out = audience.store, audience.channel, io.StringIO()
    with store.db.snapshot():
        seen = audience.questions(reversed(store.catalogue.find([channel])), keep=False)
        questions = (_to_pass_on(question, audience.now) for question in seen)
        if look.format == "csv":
            csv_rows.write(store, out, questions, channel)
        else:
            _write_channel(audience, out, questions)
    encoding = "utf-8-sig" if look.format == "csv" else "utf-8"  # Excel needs the mark to read UTF-8
    name = f"oddsmith-{channel}.{look.format}"
    return Attachment(name, "This channel's forecasts", out.getvalue().encode(encoding))


def _to_pass_on(question: Question, now: float) -> Question:
    """A file may be passed on, so it does not even name its own reader as the author of something unnamed."""
    if question.ask.anonymous:
        return question.seen_by(None, now)
    if question.collects_risks or question.premortems:
        return Question(question.id, question.channel, secrecy.without(question.entries, Reason, None))
    return question


def _all_questions(store: Store) -> Iterator[Question]:
    return filter(None, map(store.questions.get, reversed(store.catalogue.find(None))))


def _in_slack(store: Store, id: int) -> Json:
    return {
        "card": store.questions.card(id),
        "threads": sorted(store.questions.threads(id)),
        "nudged": store.archive.nudged(id),
        "arrows": store.arrows.by_message(id),
    }


def _channel(store: Store, id: str) -> Json:
    return {
        "id": id,
        "settings": store.channels.settings(id).model_dump(mode="json"),
        "priors": {name: shape.model_dump(mode="json") for name, shape in store.channels.priors(id).items()},
    }


def _person(store: Store, id: str) -> Json:
    person = store.people.get(id)
    return {name: getattr(person, name) for name in ("id", "name", "zone", "nudges", "target")}


def _write_channel(audience: Audience, out: TextIO, questions: Iterable[Question]) -> None:
    store, seen = audience.store, set[str]()

    def shown() -> Iterator[Json]:
        for question in questions:
            seen.update((question.owner, *(entry.author for entry in question.entries)))
            yield records.whole(question, audience.now)

    def named() -> Iterator[Json]:
        for id in sorted(id for id in seen - {NOBODY} if not id.startswith(SOMEONE)):
            yield {"id": id, "name": store.people.get(id).name}

    _write_document(out, {}, questions=shown(), channels=[_channel(store, audience.channel)], people=named())


def _write_document(out: TextIO, facts: Json, **lists: Iterable[Json]) -> None:
    """One JSON object, with each item of each list on a line of its own."""
    out.write(json.dumps({"format": records.FORMAT, "version": records.VERSION} | facts)[:-1])
    for name, items in lists.items():
        out.write(f',\n"{name}": [')
        for index, item in enumerate(items):
            out.write((",\n" if index else "\n") + json.dumps(item, allow_nan=False))
        out.write("\n]")
    out.write("}\n")
