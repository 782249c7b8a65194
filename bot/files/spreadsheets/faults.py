"""All that is wrong with a table's rows, grouped by cause."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import ParamSpec, TypeVar

from core.refusal import Refusal

P = ParamSpec("P")
T = TypeVar("T")

_MOST_CAUSES = 20
_MOST_ROWS = 10
_PARTICULARS = re.compile(r"`[^`]*`|\d[\d.,]*")


class RowFault(Refusal):
    """What is wrong with one row. `value` is the cell as a message quotes it."""

    def __init__(self, row: int, cause: str, column: str = "", value: str = "") -> None:
        super().__init__(f"Row {row}{cause}")
        self.row, self.column, self.value = row, column, value


@dataclass
class _Group:
    """The faults that have one cause: the first in full, and the value in each row."""

    first: str
    values: dict[int, str] = field(default_factory=dict)


class Faults:
    """Collects one table's faults. `rows` are those that cannot be imported."""

    def __init__(self) -> None:
        self._groups: dict[tuple[str, str], _Group] = {}
        self._dependent: dict[str, set[int]] = {}
        self.rows: set[int] = set()
        self.unreadable = False
        """Whether the rest of the file could not be split into rows, so that skipping is no cure."""

    def add(self, fault: RowFault) -> None:
        """Note a fault. Those that differ only in their values and numbers have the same cause."""
        key = fault.column, _PARTICULARS.sub("", fault.cause.replace(f"is {fault.value}.", ""))
        self._groups.setdefault(key, _Group(fault.cause)).values[fault.row] = fault.value
        self.rows.add(fault.row)

    def attempt(self, read: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """What a function reads, or None if it finds a fault, which is noted."""
        try:
            return read(*args, **kwargs)
        except RowFault as fault:
            self.add(fault)
            return None

    def also(self, rows: Iterable[int], why: str) -> None:
        """Note sound rows that would mean something else without the faulty ones."""
        if sound := set(rows) - self.rows:
            self._dependent.setdefault(why, set()).update(sound)
            self.rows |= sound

    def report(self) -> list[str]:
        """A few lines for each cause, however many rows have it."""
        groups, lines = sorted(self._groups.values(), key=lambda group: min(group.values)), []
        for group in groups[:_MOST_CAUSES]:
            lines.append(f"- {group.first}")
            if others := dict(list(group.values.items())[1:]):
                lines.append(f"  Likewise {_rows(others)}.")
        if rest := groups[_MOST_CAUSES:]:
            lines.append(f"- Other faults are in {_rows({row: '' for g in rest for row in g.values})}.")
        for why, rows in self._dependent.items():
            lines.append(f"- Also {why}: {_rows(dict.fromkeys(rows, ''))}.")
        return lines


def _rows(values: dict[int, str]) -> str:
    """Some rows, with their values if those differ.

    >>> _rows({3: "`a`", 5: "`b`"}), _rows({3: "`a`", 5: "`a`"}), _rows({3: "`a`"})
    ('rows 3 (`a`), 5 (`b`)', 'rows 3, 5', 'row 3 (`a`)')
    """
    first = sorted(values)[:_MOST_ROWS]
    alike = len(values) > 1 and len(set(values.values())) == 1
    named = ", ".join(f"{row} ({values[row]})" if values[row] and not alike else str(row) for row in first)
    more = f" and {len(values) - len(first):,} more" if len(values) > len(first) else ""
    return f"{'rows' if len(values) > 1 else 'row'} {named}{more}"
