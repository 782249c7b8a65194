"""A question from a spreadsheet, before it has become entries."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from bot.files.spreadsheets.table import SpreadsheetRow, shown
from core.statements import Belief, Outcome

IMPORTED = "import "
"""How the `source` of an entry from a spreadsheet starts."""
NO_ASKER = "an import"
SAME_QUESTION = "the rest of each question that has a fault"


@lru_cache(maxsize=4096)
def source(*identity: str) -> str:
    """A hash by which a later import recognises a question or a forecaster, even after an erasure."""
    return IMPORTED + hashlib.blake2b("\n".join(identity).encode(), digest_size=8).hexdigest()


class Call(NamedTuple):
    """One forecast. `source` marks the name under which the file had it."""

    who: str
    source: str
    at: float
    belief: Belief


@dataclass
class PastQuestion:
    """What a file says of one question. `rows` are where it does, and `calls` are in the file's order."""

    rows: list[int]
    channel: str
    source: str
    title: str
    opened: float
    closes: float | None
    outcome: Outcome | None
    resolved_at: float | None
    calls: list[Call]
    asker: str = NO_ASKER
    options: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    notes: str | None = None
    hidden: bool = False
    parts: list["PastQuestion"] = field(default_factory=list)
    """A multiple choice's options as yes/no questions. If it has no `options`, they stand for it."""
    undated: bool = False
    """Whether the file has no time for its opening or its forecasts, so that `opened` was made up."""
    stated_end: float | None = None
    """The file's deadline, or else its time for the outcome. An undated question is known by it."""
    forecast_rows: list[int] = field(default_factory=list)
    """Its rows in the file of forecasts, if the questions have a file of their own."""
    remarks: list[str] = field(default_factory=list)
    """What had to be assumed, by the names that the summary counts."""

    @property
    def end(self) -> float:
        """When forecasts stopped counting."""
        return min((at for at in (self.closes, self.resolved_at) if at is not None), default=float("inf"))


def require_agreement(
    first: SpreadsheetRow, facts: Mapping[str, object], row: SpreadsheetRow, said: Mapping[str, object]
) -> None:
    """Refuse a row that says something else of a question than its first row did."""
    for column, fact in facts.items():
        if said[column] != fact:
            raise row.fault(
                column, f"In row {first.number}, of the same question, it is {shown(first[column])}."
            )
