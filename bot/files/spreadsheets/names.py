"""Who the names in a file are in Slack."""

import re
from contextlib import suppress
from pathlib import Path

from bot.files.recognising import read_text
from bot.files.spreadsheets.table import DELIMITERS, records, shown, tidy
from core.refusal import Refusal, require

NAME_LENGTH = 200

_SLACK_ID = re.compile(r"<?@?([UW](?=[A-Z]*\d)[A-Z\d]{2,20})(?:\|.*)?>?", re.ASCII)

Pair = tuple[int, str, str]


class Names:
    """Display names and their Slack IDs. A name with no ID stands for itself."""

    def __init__(self, path: Path | None) -> None:
        self._ids = _read(path) if path else {}
        self._spellings: dict[str, str] = {}
        self.met: dict[str, str] = {}
        """Each name that was looked up, and whom it stands for."""

    def name(self, text: str) -> str:
        """The name in a cell, in the letter case that the file first gave it. It is noted in `met`."""
        name = tidy(text)
        name = _id(name) or self._spellings.setdefault(name.casefold(), name)
        if name not in self.met:
            require(0 < len(name) <= NAME_LENGTH, f"A name has 1 to {NAME_LENGTH} characters.")
            who = self._ids.get(name.casefold()) or _id(name) or name
            require(not who.startswith("#"), "A name that starts with # needs a Slack ID from `--names`.")
            self.met[name] = who
        return name

    def unmapped(self) -> list[str]:
        """The names that were met and have no Slack ID."""
        return sorted(name for name, who in self.met.items() if not _id(who))


def _id(text: str) -> str | None:
    found = _SLACK_ID.fullmatch(text)
    return found[1] if found else None


def _read(path: Path) -> dict[str, str]:
    text, ids = read_text(path), dict[str, str]()
    try:
        for number, name, id in _pairs(_rows(text)):
            require(
                ids.setdefault(name.casefold(), id) == id, f"Row {number} gives {shown(name)} a second ID."
            )
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal.cause}") from None
    return ids


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """The rows, split in the way that finds the most IDs."""
    splits = []
    for delimiter in DELIMITERS:
        with suppress(Refusal):
            splits.append(list(records(text, delimiter)))
    splits = splits or [list(records(text, ","))]
    return max(splits, key=lambda rows: sum(any(map(_id, cells)) for _, cells in rows))


def _pairs(rows: list[tuple[int, list[str]]]) -> list[Pair]:
    """Each row's number, name and ID, from the first row that has an ID. Any above it are headings."""
    start = next((index for index, (_, cells) in enumerate(rows) if any(map(_id, cells))), None)
    if start is None:
        raise Refusal("No row has a Slack ID. Each row is like `Ana Lopez,U0123456789`.")
    first = rows[start][1]
    id_column = max(column for column, cell in enumerate(first) if _id(cell))
    others = [column for column, cell in enumerate(first) if cell and column != id_column]
    headed = [
        k for _, cells in rows[:start][-1:] for k in others if "name" in "".join(cells[k : k + 1]).lower()
    ]
    require(others, f"Row {rows[start][0]} has a Slack ID and no name.")
    name_column = (headed or [column for column in others if not first[column].isdigit()] or others)[0]
    pairs = []
    for number, cells in rows[start:]:
        name, text = ("".join(cells[column : column + 1]) for column in (name_column, id_column))
        if text and not (start and cells == rows[start - 1][1]):
            if not (id := _id(text)):
                raise Refusal(f"Row {number}: {shown(text)} is not a Slack member ID.")
            pairs.append((number, tidy(name), id))
    return pairs
