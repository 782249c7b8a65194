"""From a question in a JSON file to one that the bot could have stored itself, or else a refusal."""

import math
from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import takewhile
from typing import Any

from bot.files.exports.records import PERCENTILES
from bot.files.own_json.document import MALFORMED, EntryRecord, QuestionRecord, in_calendar, known_zone
from bot.files.spreadsheets.table import shown
from bot.language.questions.titles import check_length
from bot.requests import Why
from bot.views.audience import Audience
from bot.views.cards.card import card
from bot.views.pages.why import why
from bot.views.words.lines import Wording
from core import limits, quantity
from core import statements as s
from core.entry import DAY, AnyEntry, Entry, Interval, Value
from core.fitting import require_fit
from core.question import OF_ONE_KIND, Question
from core.refusal import Refusal, require


def question(record: QuestionRecord) -> Question:
    """The question, with its numbers as they were stored."""
    ask, entries = record.entries[0].statement, dict[int, AnyEntry]()
    if not isinstance(ask, s.Ask) or record.entries[0].position:
        raise Refusal(f"Q{record.id} does not start with its `ask` entry, at position 0.")
    numbers, last = {entry.number for entry in record.entries}, -1
    changes = [e.statement for e in record.entries if isinstance(e.statement, s.AddOption | s.ChangeKind)]
    final = reduce(s.Ask.after, changes, ask)
    for entry in record.entries:
        try:
            require(entry.position > last, f"It comes after position {last}, and positions only go up.")
            _check(entry, ask, entries, numbers)
            if isinstance(entry.statement, s.AddOption | s.ChangeKind):
                ask = ask.after(entry.statement)
            entries[entry.position], last = _entry(entry, final), entry.position
        except (Refusal, *MALFORMED) as error:
            raise Refusal(f"Q{record.id}, entry at position {entry.position}: {cause(error)}") from None
    found = Question(record.id, record.channel, list(entries.values()))
    require(
        found.line_count <= limits.TRAIL_ENTRIES,
        f"Q{record.id} has more than {limits.TRAIL_ENTRIES:,} trail entries.",
    )
    return found


def cause(error: Exception) -> str:
    """Why a question or an entry is unsound."""
    return error.cause if isinstance(error, Refusal) else "Its numbers do not make sense together."


def try_out(audience: Audience, question: Question) -> None:
    """Draw a question and work out its trail, so that whatever would fail in Slack fails here."""
    card(audience, question)
    wording = Wording(question, audience)
    for line in question.trail.lines:
        wording.row(line)
    question.trail_value()
    if not question.resolution:
        why(audience, question, Why())


def _entry(record: EntryRecord, ask: s.Ask) -> AnyEntry:
    said = record.statement
    if isinstance(said, s.Resolve) and isinstance(said.outcome, int) and not ask.options:
        said = said.model_copy(update={"outcome": float(said.outcome)})  # JSON tools write 42.0 as 42
    return Entry(
        *(record.position, record.who, record.at, record.written, record.source, said, record.number),
        *(record.text, record.label, _value(record.team, ask), _value(record.trail, ask)),
    )


def _number(value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    require(
        type(value) in (int, float) and math.isfinite(value) and low <= value <= high,
        f"{shown(str(value))} is not a {'probability' if high < math.inf else 'finite number'}.",
    )
    return float(value)


def _share(value: Any) -> float:
    return _number(value, -1e-9, 1 + 1e-9)


def _value(stored: Any, ask: s.Ask) -> Value | None:
    """A stored answer. One from before an option was added lacks that option."""
    if stored is None:
        return None
    if ask.kind == "yesno":
        return _number(stored, 0, 1)
    parts: Any = stored.get("days") if ask.kind == "date" and isinstance(stored, dict) else stored
    require(
        isinstance(parts, dict) and parts.keys() >= set(ask.options[:2] or PERCENTILES),
        f"{shown(str(stored))} is not the answer to a {ask.kind} question.",
    )
    if ask.options:
        shares = tuple(_share(parts[option]) for option in takewhile(parts.__contains__, ask.options))
        require(math.isclose(math.fsum(shares), 1, abs_tol=1e-6), "Its options do not add up to 100%.")
        return shares
    low, median, high = (_number(parts[name]) for name in PERCENTILES)
    require(low <= high and math.isfinite(high - low), "Its percentiles are not in order.")
    mean = None if parts.get("mean") is None else _number(parts["mean"])
    return Interval(low, median, high, mean, _share(stored.get("never", 0)))


def _fields(model: s.Model) -> Iterator[tuple[str, Any]]:
    """The names and values of a statement's fields, and of those of the models inside it."""
    for name, value in vars(model).items():
        if isinstance(value, s.Model):
            yield from _fields(value)
        elif value is not None:
            yield name, value


def _check(entry: EntryRecord, ask: s.Ask, earlier: Mapping[int, AnyEntry], numbers: set[int | None]) -> None:
    said = entry.statement
    if entry.position:
        require_fit(ask, said)
    require(
        isinstance(said, s.TrailLine) == bool(entry.number), "Trail lines have a number, and only they do."
    )
    for name, value in _fields(said):
        _check_field(name, value, numbers)
    match said:
        case s.Ask() | s.Title():
            check_length(entry.label)
        case s.Retract(position=position):
            require(position in earlier and position, f"It retracts position {position}, which it cannot.")
        case s.ChangeKind():
            require(
                not any(isinstance(e.statement, OF_ONE_KIND) for e in earlier.values()),
                "It changes the kind of a question that has been answered.",
            )
        case s.Forecast(belief=s.Range() as shape) | s.NumberStart(source=shape):
            quantity.distribution(shape)


def _check_field(name: str, value: Any, numbers: set[int | None]) -> None:
    """A field's name means the same in every statement that has it."""
    if isinstance(value, float):
        _number(value)
    match name:
        case "zone":
            known_zone(value)
        case "at" | "closes" | "hidden_until" | "known_at":
            in_calendar(value)
        case "origin":
            in_calendar(value * DAY)
        case "replaces" | "target" | "given" | "overlaps":
            cited = value if isinstance(value, tuple) else (value,)
            require(numbers.issuperset(cited), f"Its `{name}` is an entry that is not there.")
        case "unit" | "tag" | "saved_as" | "user":
            require(
                len(value) <= 300 and not (name == "user" and value[:1] in "#"),
                f"Its `{name}` is {shown(value)}.",
            )
