"""Which of a question's written lines stand, once replacements are taken into account."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from core.entry import Entry
from core.statements import ChoiceStart, NotYet, NumberStart, Search, Start, Statement

S = TypeVar("S", bound=Statement)

_STARTS = (Start, ChoiceStart, NumberStart)


@dataclass(frozen=True)
class Trail:
    """The standing lines, starting points first, and the ratings and trust given to them."""

    lines: tuple[Entry[Any], ...]
    remarks: tuple[Entry[Any], ...] = ()

    @classmethod
    def of(cls, lines: Sequence[Entry[Any]], remarks: Sequence[Entry[Any]]) -> Self:
        """The trail made by these unretracted lines."""
        latest = {_slot(line): line for line in sorted(lines, key=lambda line: line.recency)}
        replaced = {line.statement.replaces for line in lines}
        standing = (line for line in latest.values() if line.number not in replaced)
        ordered = sorted(standing, key=lambda line: (not _is_start(line), line.number))
        return cls(tuple(ordered), tuple(sorted(remarks, key=lambda remark: remark.recency)))

    def having(self, kind: type[S]) -> list[Entry[S]]:
        """The standing lines and remarks of one type."""
        return [entry for entry in self.lines + self.remarks if type(entry.statement) is kind]

    @property
    def starts(self) -> list[Entry[Any]]:
        """The starting points."""
        return [line for line in self.lines if _is_start(line)]

    @property
    def evidence(self) -> tuple[Entry[Any], ...]:
        """Every line that is not a starting point."""
        return self.lines[len(self.starts) :]

    def line(self, number: int) -> Entry[Any] | None:
        """The standing line with this number."""
        return next((line for line in self.lines if line.number == number), None)

    def first(self, count: int) -> "Trail":
        """The trail cut after so many lines: one step of a waterfall."""
        return Trail(self.lines[:count], self.remarks)

    def without(self, number: int | None) -> "Trail":
        """The trail less one line."""
        return Trail(tuple(line for line in self.lines if line.number != number), self.remarks)


def _is_start(line: Entry[Any]) -> bool:
    return type(line.statement) in _STARTS


def _slot(line: Entry[Any]) -> Hashable:
    """Lines in the same slot replace each other without saying so."""
    statement = line.statement
    if _is_start(line) and statement.role == "prior":
        return "prior", line.author
    if type(statement) is Search:
        return "search", statement.option
    return "not yet" if type(statement) is NotYet else line.number
