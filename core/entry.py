"""One thing said about a question, and the numbers that followed."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from core.statements import Statement, TrailLine

DAY = 86400.0
NOBODY = "(oddsmith)"
"""The author of the entries that the bot makes by itself. No person can have this ID."""
SOMEONE = "(someone)"
"""What stands for an author who is not named, perhaps with a number after it."""

S_co = TypeVar("S_co", bound=Statement, covariant=True)


@dataclass(frozen=True)
class Interval:
    """A number or a date: its median and 90% interval, given that it happens. No `mean` if infinite."""

    q05: float
    median: float
    q95: float
    mean: float | None = None
    never: float = 0


@dataclass(frozen=True)
class Prospect:
    """What one option of a decision may bring: its expected value, 90% range and chance of being `best`."""

    mean: float
    q05: float
    q95: float
    best: float


@dataclass(frozen=True)
class Prospects:
    """A decision's options in order, as far as the last that has a number. Any without one is None."""

    options: tuple[Prospect | None, ...]

    @property
    def known(self) -> dict[int, Prospect]:
        """Those that have a number, by position."""
        return {option: each for option, each in enumerate(self.options) if each}

    @property
    def ranked(self) -> list[int]:
        """Their positions, from the highest expected value down."""
        known = self.known
        return sorted(known, key=lambda option: -known[option].mean)


Value = float | tuple[float, ...] | Interval | Prospects
"""An answer: a probability, one for each option, an interval, or what a decision's options may bring."""


@dataclass(frozen=True)
class Entry(Generic[S_co]):
    """A line of a question's append-only record.

    `position` counts all entries; `number` (e1, e2, …) only trail lines, and survives edits.
    It counts from `at`. `written` is when its message was first sent, and decides which is the latest.
    `source` names that message. `text` and `label` are its author's words: no number depends on them.
    `team` and `trail` are as they were shown once the whole message had been taken.
    """

    position: int
    author: str
    at: float
    written: float
    source: str
    statement: S_co
    number: int | None = None
    text: str = ""
    label: str = ""
    team: Value | None = None
    trail: Value | None = None

    @property
    def sent(self) -> float:
        """When its message was first sent. `written` is later if it had to follow a misdated entry."""
        return min(self.written, self.at)

    @property
    def recency(self) -> tuple[float, int]:
        """Sorts entries from the earliest written to the latest."""
        return self.written, self.position

    @property
    def news(self) -> int:
        """What lines that give the same news share: the position of the entry that first gave it."""
        same_as = self.statement.same_as if isinstance(self.statement, TrailLine) else None
        return self.position if same_as is None else same_as


AnyEntry = Entry[Statement]
