"""Checking that a question in a JSON file is one that the bot could have stored itself."""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

from bot.files.kinds import FORMATS, finite
from bot.files.own_json.document import MALFORMED, EntryRecord, QuestionRecord, in_calendar, known_zone
from bot.files.spreadsheets.table import shown
from bot.language.questions.titles import check_length
from bot.requests import Why
from bot.views.audience import Audience
from bot.views.layouts import layout_of
from bot.views.words.lines import Wording
from core import limits
from core import statements as s
from core.entry import DAY, AnyEntry, Entry
from core.kinds import KINDS
from core.question import Question
from core.refusal import Refusal, require


def question(record: QuestionRecord) -> Question:
    """The question, with its numbers as they were stored."""
    ask, entries = record.entries[0].statement, dict[int, AnyEntry]()
    if not isinstance(ask, s.Ask) or record.entries[0].position:
        raise Refusal(f"Q{record.id} does not start with its `ask` entry, at position 0.")
    numbers, last = {entry.number for entry in record.entries}, -1
    changes = [e.statement for e in record.entries if isinstance(e.statement, s.Reshaping)]
    final = reduce(s.Ask.after, changes, ask)
    for entry in record.entries:
        try:
            require(entry.position > last, f"It comes after position {last}, and positions only go up.")
            _check(entry, ask, entries, numbers)
            if isinstance(entry.statement, s.Reshaping):
                ask = ask.after(entry.statement)
            entries[entry.position], last = _entry(entry, final), entry.position
        except (Refusal, *MALFORMED) as error:
            raise Refusal(f"Q{record.id}, entry at position {entry.position}: {cause(error)}") from None
    found = Question(record.id, record.channel, list(entries.values()))
    referred = {ref.question for entry in found.entries for ref in entry.statement.references()}
    require(
        referred <= found.trail.followed.keys(),
        f"Q{record.id} refers to another question, and has no `follow` entry for it.",
    )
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
    layout_of(question).card(audience, question)
    wording = Wording(question, audience)
    for line in question.trail.lines:
        wording.row(line)
    question.trail_value()
    if not question.resolution:
        layout_of(question).why(audience, question, Why())


def _entry(record: EntryRecord, ask: s.Ask) -> AnyEntry:
    said = record.statement
    if isinstance(said, s.Resolve) and isinstance(said.outcome, int) and not ask.options:
        said = said.model_copy(update={"outcome": float(said.outcome)})  # JSON tools write 42.0 as 42
    read = FORMATS[ask.kind](ask).read
    team, trail = (None if stored is None else read(stored) for stored in (record.team, record.trail))
    where = record.position, record.who, record.at, record.written, record.source
    return Entry(*where, said, record.number, record.text, record.label, team, trail)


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
        KINDS[ask.kind](ask).require_fit(said)
    require(
        isinstance(said, s.TrailLine) == bool(entry.number), "Trail lines have a number, and only they do."
    )
    for name, value in _fields(said):
        _check_field(name, value)
    for citation in said.cites():
        require(citation.number in numbers, f"It refers to e{citation.number}, an entry that is not there.")
    match said:
        case s.Ask() | s.Title():
            check_length(entry.label)
        case s.Retract(position=position):
            require(position in earlier and position, f"It retracts position {position}, which it cannot.")
            require(not isinstance(earlier[position].statement, s.Follow), "It retracts a `follow` entry.")
        case s.ChangeKind():
            require(
                not any(e.statement.fixes_kind for e in earlier.values()),
                "It changes the kind of a question that has been answered.",
            )


def _check_field(name: str, value: Any) -> None:
    """Check a field by its name, which means the same in every statement that has it."""
    if isinstance(value, float):
        finite(value)
    match name:
        case "zone":
            known_zone(value)
        case "at" | "closes" | "hidden_until" | "known_at":
            in_calendar(value)
        case "origin":
            in_calendar(value * DAY)
        case "unit" | "tag" | "saved_as" | "user":
            require(
                len(value) <= 300 and not (name == "user" and value[:1] in "#"),
                f"Its `{name}` is {shown(value)}.",
            )
