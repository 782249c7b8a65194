"""Rows and named columns, from text as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from bot.blocks import clip
from core.refusal import Refusal, require

T = TypeVar("T")

LARGEST_FILE = 500_000_000
DELIMITERS = ",;\t|"
_TITLE_ROWS = 50
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")


def read_text(path: Path) -> str:
    """A file's text."""
    require(
        path.stat().st_size <= LARGEST_FILE, f"A file can have at most {LARGEST_FILE // 10**6} MB: split it."
    )
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(f"{path.name} is not UTF-8 text. In a spreadsheet, save it as CSV UTF-8.") from None


def tidy(text: str) -> str:
    """Text on one line, with single spaces and nothing that a terminal would obey."""
    return unicodedata.normalize("NFC", " ".join(_UNSEEN.sub(" ", text).split()))


def shown(text: str) -> str:
    """Text from a file, as a message quotes it."""
    return f"`{clip(tidy(text[:200]), 60)}`" if text else "empty"


def _letters(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.casefold()))


def records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the number that a spreadsheet would give it."""
    number = 0
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(reader, start=1):
            if any(cells := [cell.strip() for cell in cells]):
                yield number, cells
    except csv.Error as error:
        raise Refusal(f"Row {number + 1} has a stray quotation mark or an overlong cell ({error}).") from None


@dataclass(frozen=True)
class SpreadsheetRow:
    """One row's cells, by the names of their columns."""

    number: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def fault(self, column: str, cause: str) -> Refusal:
        """A refusal that names the row, the column and the value."""
        return Refusal(f"Row {self.number}: `{column}` is {shown(self[column])}. {cause}")

    def optional(self, column: str, read: Callable[[str], T]) -> T | None:
        """What a cell says, or None if it is empty."""
        return self.required(column, read) if self[column] else None

    def required(self, column: str, read: Callable[[str], T]) -> T:
        """What a cell says."""
        if not self[column]:
            raise self.fault(column, "It needs a value.")
        try:
            return read(self[column])
        except Refusal as refusal:
            raise self.fault(column, refusal.cause) from None


class Spreadsheet:
    """A table's rows. Its header row and delimiter are those that match the most `known` headings."""

    def __init__(self, text: str, known: Collection[str]) -> None:
        self._text, names = text, {_letters(name): name for name in known}
        self._delimiter, self._start, self._header, best = ",", 0, list[str](), 0
        for delimiter in DELIMITERS:
            with suppress(Refusal):
                for number, cells in islice(records(text[:100_000], delimiter), _TITLE_ROWS):
                    if (found := len(names.keys() & map(_letters, cells))) > best:
                        self._delimiter, self._start, self._header, best = delimiter, number, cells, found
        self._names = [names.get(_letters(cell)) for cell in self._header]
        self.columns = set(filter(None, self._names))

    def require(self, columns: Collection[str], layout: str) -> None:
        """Refuse a header that lacks any of these columns, or has a column twice."""
        missing = ", ".join(f"`{column}`" for column in columns if column not in self.columns)
        require(not missing, f"Row {self._start} looks like the header of {layout}, but lacks {missing}.")
        for column in sorted(self.columns):
            require(self._names.count(column) == 1, f"Row {self._start} has two columns named `{column}`.")

    def __iter__(self) -> Iterator[SpreadsheetRow]:
        width = len(self._header)
        for number, cells in records(self._text, self._delimiter):
            if number <= self._start or cells == self._header:
                continue
            if any(cells[width:]):
                raise Refusal(
                    f"Row {number} has {len(cells)} cells and the header has {width}: it ends in "
                    f"{shown(next(filter(None, cells[::-1])))}. Put quotation marks around any value "
                    f"that holds {self._delimiter!r}."
                )
            yield SpreadsheetRow(
                number, {name: cell for name, cell in zip(self._names, cells, strict=False) if name}
            )
