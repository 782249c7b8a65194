"""The plain CSV: one row for each forecast on a yes/no question."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from bot.files.spreadsheets import cells
from bot.files.spreadsheets.names import Names
from bot.files.spreadsheets.past import Call, PastQuestion, require_agreement, source
from bot.files.spreadsheets.table import Spreadsheet, SpreadsheetRow, shown
from bot.files.spreadsheets.times import Times

COLUMNS = (
    "channel",
    "question",
    "opened",
    "closes",
    "resolved_at",
    "outcome",
    "forecaster",
    "at",
    "probability",
)
TIMES = ("opened", "closes", "resolved_at", "at")


@dataclass
class _Rows:
    """The rows of one question so far."""

    first: SpreadsheetRow
    facts: dict[str, object]
    calls: list[Call] = field(default_factory=list)


def read(table: Spreadsheet, times: Times, names: Names, channel: str | None) -> list[PastQuestion]:
    """The file's questions. `channel` is for rows that name none."""
    table.require(COLUMNS[1:] if channel else COLUMNS, "a plain CSV")
    titles: dict[tuple[str, str], dict[object, _Rows]] = defaultdict(dict)
    for row in table:
        rounds = titles[_channel(row, channel), row.required("question", cells.title)]
        facts = _facts(row, times)
        rows = rounds.setdefault(facts["opened"], _Rows(row, facts))
        require_agreement(rows.first, rows.facts, row, facts)
        if row["forecaster"] or row["probability"]:
            name, chance = row.required("forecaster", names.name), row.required("probability", cells.chance)
            at = times.past(row, "at", times.moment(row, "at"))
            rows.calls.append(Call(names.met[name], source(name.casefold()), at, chance))
    return [question for key, rounds in titles.items() for question in _rounds(*key, rounds, times)]


def _channel(row: SpreadsheetRow, given: str | None) -> str:
    if given and row["channel"] not in ("", given):
        raise row.fault("channel", f"`--channel` is {shown(given)}, and is only for rows that name none.")
    return given or row.required("channel", cells.channel)


def _facts(row: SpreadsheetRow, times: Times) -> dict[str, object]:
    return {
        "opened": times.moment(row, "opened"),
        "closes": times.deadline(row, "closes"),
        "resolved_at": times.deadline(row, "resolved_at"),
        "outcome": row.optional("outcome", cells.answer),
    }


def _rounds(channel: str, title: str, rounds: dict[object, _Rows], times: Times) -> list[PastQuestion]:
    """The questions with one title. If two of them overlap in time, their rows are refused as disagreeing."""
    asked = [(_question(channel, title, rows, times), rows) for rows in rounds.values()]
    asked.sort(key=lambda pair: pair[0].opened)
    for (earlier, a), (later, b) in pairwise(asked):
        if later.opened < earlier.end:
            first, second = sorted((a, b), key=lambda rows: rows.first.number)
            require_agreement(first.first, first.facts, second.first, second.facts)
    return [question for question, _ in asked]


def _question(channel: str, title: str, rows: _Rows, times: Times) -> PastQuestion:
    row = rows.first
    opened, outcome = times.moment(row, "opened"), row.optional("outcome", cells.answer)
    if opened is None:
        opened = min((call.at for call in rows.calls), default=None)
    opened, closes = times.past(row, "opened", opened), times.deadline(row, "closes")
    resolved_at = times.deadline(row, "resolved_at")
    for column, at in ("closes", closes), ("resolved_at", resolved_at):
        if at is not None and at < opened:
            raise row.fault(column, "That is before the question was opened.")
    if outcome:
        resolved_at = times.past(row, "resolved_at", resolved_at)
    return PastQuestion(
        row.number, channel, source(title), title, opened, closes, outcome, resolved_at, rows.calls
    )
