"""Rows and named columns, from text as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from bot.blocks import clip
from bot.files.spreadsheets.faults import Faults, RowFault
from core.refusal import Refusal, require

T = TypeVar("T")

DELIMITERS = ",;\t|"
_TITLE_ROWS = 50
_MOST_LISTED = 30
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")


def tidy(text: str) -> str:
    """Text on one line, with single spaces and nothing that a terminal would obey."""
    return unicodedata.normalize("NFC", " ".join(_UNSEEN.sub(" ", text).split()))


def shown(text: str) -> str:
    """Text from a file, as a message quotes it."""
    return f"`{clip(tidy(text[:200]), 60)}`" if text else "empty"


def listed(items: Iterable[str]) -> str:
    """The first of some items, and how many more there are."""
    every = list(items)
    rest = len(every) - _MOST_LISTED
    return ", ".join(every[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def letters(heading: str) -> str:
    """A heading without its case, spaces and punctuation, unless it has nothing else."""
    return "".join(filter(str.isalnum, tidy(heading).casefold())) or tidy(heading)


def records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the number that a spreadsheet would give it."""
    number = 0
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(reader, start=1):
            if any(cells := [cell.strip() for cell in cells]):
                yield number, cells
    except csv.Error as error:
        cause = f" has a stray quotation mark or an overlong cell ({tidy(str(error))}). The rest is unread."
        raise RowFault(number + 1, cause) from None


@dataclass(frozen=True)
class SpreadsheetRow:
    """One row's cells, by the names of their columns. If it has too many, they may be `shifted`."""

    number: int
    cells: dict[str, str]
    headings: Mapping[str, str]
    shifted: bool = False

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def fault(self, column: str, cause: str) -> RowFault:
        """A refusal that names the row, the column and the value."""
        heading, value = shown(self.headings.get(column, column)), shown(self[column])
        return RowFault(self.number, f": {heading} is {value}. {cause}", column, value)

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
    """A table's rows, and their `faults`.

    Its header row and delimiter are those that give the most `known` headings, and then the most cells.
    """

    def __init__(self, name: str, text: str, known: Callable[[str], object]) -> None:
        self.name, self._text, self.faults = name, text, Faults()
        self._delimiter, self._start, self.header, best = ",", 0, list[str](), (0, 0)
        for delimiter in DELIMITERS:
            with suppress(Refusal):
                for number, cells in islice(records(text[:100_000], delimiter), _TITLE_ROWS):
                    found = set(filter(known, {letters(cell) for cell in cells if 0 < len(cell) < 200}))
                    if sum(map(bool, cells)) > 1 and (fit := (len(found), len(cells))) > best:
                        self._delimiter, self._start, self.header, best = delimiter, number, cells, fit
        self._places: dict[str, int] = {}
        self.columns: dict[str, str] = {}
        """The heading of each column that is read, by the column's name."""

    def places(self, heading: str) -> list[int]:
        """Where a heading is: as written, or else in another case or with other punctuation."""
        exact = [k for k, cell in enumerate(self.header) if tidy(cell) == tidy(heading)]
        return exact or [k for k, cell in enumerate(self.header) if letters(cell) == letters(heading)]

    def choose(self, headings: Mapping[str, str]) -> None:
        """Read the columns with these headings, as far as it has them, and forget any earlier faults."""
        self._places, self.faults = {}, Faults()
        for column, heading in headings.items():
            if places := heading and self.places(heading):
                require(len(places) == 1, f"Row {self._start} has two columns named {shown(heading)}.")
                self._places[column] = places[0]
        self.columns = {column: self.header[place] for column, place in self._places.items()}

    def unread(self) -> list[str]:
        """The headings of the other columns."""
        return [cell for k, cell in enumerate(self.header) if cell and k not in self._places.values()]

    def require(self, columns: Collection[str], layout: str) -> None:
        """Refuse a header that lacks any of these columns."""
        missing = ", ".join(f"`{column}`" for column in columns if column not in self.columns)
        require(not missing, f"Row {self._start} looks like the header of {layout}, but lacks {missing}.")

    def body(self) -> Iterator[tuple[int, list[str]]]:
        """The number and the cells of each row below the header."""
        try:
            for number, cells in records(self._text, self._delimiter):
                if number > self._start and cells != self.header:
                    yield number, cells
        except RowFault as fault:
            self.faults.add(fault)
            self.faults.unreadable = True

    def __iter__(self) -> Iterator[SpreadsheetRow]:
        width = len(self.header)
        for number, cells in self.body():
            if shifted := any(cells[width:]):
                cause = (
                    f" has {len(cells)} cells and the header has {width}: it ends in "
                    f"{shown(next(filter(None, cells[::-1])))}. Put quotation marks around any value "
                    f"that holds {self._delimiter!r}."
                )
                self.faults.add(RowFault(number, cause))
            named = {column: cells[place] for column, place in self._places.items() if place < len(cells)}
            yield SpreadsheetRow(number, named, self.columns, shifted)
