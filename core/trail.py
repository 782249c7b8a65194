"""Which of a question's written lines stand, once replacements are taken into account."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from core.entry import Entry
from core.statements import Follow, StartingPoint, Statement

S = TypeVar("S", bound=Statement)


@dataclass(frozen=True)
class Trail:
    """The standing lines, starting points first, and the ratings and trust given to them."""

    lines: tuple[Entry[Any], ...]
    remarks: tuple[Entry[Any], ...] = ()
    followed: Mapping[int, Follow] = field(default_factory=dict)
    """What each question that a line refers to last said, by its number."""

    @classmethod
    def of(cls, lines: Sequence[Entry[Any]], remarks: Sequence[Entry[Any]]) -> Self:
        """The trail made by these unretracted lines."""
        by_age = sorted(lines, key=lambda line: line.recency)
        latest = {line.statement.slot(line.author) or line.number: line for line in by_age}
        replaced = {line.statement.replaces for line in lines}
        standing = (line for line in latest.values() if line.number not in replaced)
        ordered = sorted(
            standing, key=lambda line: (not isinstance(line.statement, StartingPoint), line.number)
        )
        return cls(tuple(ordered), tuple(sorted(remarks, key=lambda remark: remark.recency)))

    def having(self, kind: type[S]) -> list[Entry[S]]:
        """The standing lines and remarks of one type."""
        return [entry for entry in self.lines + self.remarks if type(entry.statement) is kind]

    @property
    def starts(self) -> list[Entry[Any]]:
        """The starting points."""
        return [line for line in self.lines if isinstance(line.statement, StartingPoint)]

    @property
    def evidence(self) -> tuple[Entry[Any], ...]:
        """Every line that is not a starting point."""
        return self.lines[len(self.starts) :]

    def line(self, number: int) -> Entry[Any] | None:
        """The standing line with this number."""
        return next((line for line in self.lines if line.number == number), None)

    def first(self, count: int) -> "Trail":
        """The trail cut after so many lines: one step of a waterfall."""
        return replace(self, lines=self.lines[:count])

    def without(self, number: int | None) -> "Trail":
        """The trail less one line."""
        return replace(self, lines=tuple(line for line in self.lines if line.number != number))
