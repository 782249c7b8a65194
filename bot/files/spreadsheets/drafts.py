"""A question of a plain CSV while its rows are read, and the times that it gets if the file lacks them."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.files.spreadsheets import cells
from bot.files.spreadsheets.past import Call, PastQuestion, source
from bot.files.spreadsheets.table import SpreadsheetRow
from core.entry import DAY
from core.statements import Chance


class Facts(NamedTuple):
    """What every row of a question must agree on."""

    opened: float | None
    closes: float | None
    resolved_at: float | None
    outcome: cells.Answer | None

    @property
    def stated_end(self) -> float | None:
        """The deadline, or else the time of the outcome."""
        return self.resolved_at if self.closes is None else self.closes


class RowForecast(NamedTuple):
    """A row's forecast. What the row lacks, or has a fault in, is None."""

    row: int
    name: str | None
    at: float | None
    chance: Chance | None


@dataclass
class QuestionRows:
    """The rows of one question so far. It is `spoiled` if a fault leaves the question itself in doubt."""

    channel: str
    title: str
    first: SpreadsheetRow
    facts: Facts
    rows: list[int] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    forecasts: list[RowForecast] = field(default_factory=list)
    faulty: list[RowForecast] = field(default_factory=list)
    spoiled: bool = False
    untimed: dict[str, Chance] = field(default_factory=dict)
    """Each person's first forecast, in a file that has no times for them."""

    def replaced(self) -> set[int]:
        """The rows of forecasts that a faulty one may have replaced. Without it they would stand too long."""
        until: dict[str | None, float] = {}
        for each in self.faulty:
            at = math.inf if each.at is None else each.at
            until[each.name] = max(at, until.get(each.name, at))
        return {
            each.row for each in self.forecasts if each.name in until and (each.at or 0) <= until[each.name]
        }

    def question(self, people: dict[str, str], now: float) -> PastQuestion:
        """The question, with its sound forecasts. Faulty ones still count towards its times."""
        opened, closes, resolved_at, outcome = self.facts
        times = [each.at for each in self.forecasts + self.faulty if each.at is not None]
        known, remarks = times if opened is None else [opened, *times], []
        if opened is not None and closes is not None and closes < opened:
            closes = None
            remarks.append("asked late")
        if outcome and resolved_at is None:
            latest = max(now, max(known, default=0) + 1)
            resolved_at = min(max(known, default=now) + DAY if closes is None else closes, latest)
            remarks.append("known at deadline" if resolved_at == closes else "known afterwards")
        if opened is None:
            end = min((at for at in (closes, resolved_at) if at is not None), default=math.inf)
            opened = min(times) if times and min(times) <= end else min(end - DAY, now)
            remarks += [] if times else ["undated"]
        if any(each.at is None for each in self.forecasts):
            remarks.append("untimed")
        replaced = self.replaced()
        calls = [
            Call(people[name], source(name.casefold()), opened if at is None else at, chance)
            for row, name, at, chance in self.forecasts
            if name and chance and row not in replaced
        ]
        return PastQuestion(
            rows=self.rows,
            channel=self.channel,
            source=source(self.title),
            title=self.title,
            opened=opened,
            closes=closes,
            outcome=outcome,
            resolved_at=resolved_at,
            calls=calls,
            tags=cells.tags(self.tags),
            undated=not known,
            stated_end=self.facts.stated_end,
            forecast_rows=[each.row for each in self.forecasts],
            remarks=remarks,
        )
