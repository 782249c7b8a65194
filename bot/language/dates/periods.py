"""Stretches of the calendar on one zone's clock. Weeks run from Monday to Sunday."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from dateutil.relativedelta import relativedelta

DAY = timedelta(days=1)
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120}
DAYS_IN = {"minute": 1 / 1440, "hour": 1 / 24, "workday": 1, "day": 1, "weekend": 7, "week": 7}
DAYS_IN |= {"fortnight": 14} | {unit: 30 * months for unit, months in _MONTHS_IN.items()}


@dataclass(frozen=True)
class Period:
    """From `start` until just before `end`. A time of day is a period whose two ends are the same."""

    start: datetime
    end: datetime

    @classmethod
    def around(cls, when: datetime, unit: str = "day") -> Self:
        """The day, weekend, week, month, quarter, half, year or decade of that moment."""
        start = when.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
        if unit == "weekend":
            saturday = start + (5 - start.weekday()) * DAY
            return cls(saturday, saturday + 2 * DAY)
        if unit in _MONTHS_IN:
            months = 12 * start.year + start.month - 1
            year, month = divmod(months - months % _MONTHS_IN[unit], 12)
            start = start.replace(year=year, month=month + 1, day=1)
        elif unit != "day":
            start -= start.weekday() * DAY
        return cls(start, later(start, 1, unit))

    def part(self, which: str) -> "Period":
        """Its `start`, `mid` or `end` day, or its `early` or `late` third."""
        days = (self.end - self.start).days
        if days <= 1:
            return self
        third = max(days // 3, 1) * DAY
        middle = self.start + (14 if 28 <= days <= 31 else (days - 1) // 2) * DAY
        if days > 31:
            months = round(days / 30.44)
            third = later(self.start, months // 3, "month") - self.start
            middle = later(self.start, months // 2, "month") + (14 if months % 2 else -1) * DAY
        start, end = {
            "start": (self.start, self.start + DAY),
            "early": (self.start, self.start + third),
            "mid": (middle, middle + DAY),
            "late": (self.end - third, self.end),
            "end": (self.end - DAY, self.end),
        }[which]
        return Period(start, end)


def later(when: datetime, count: float, unit: str) -> datetime:
    """That many units on. Hours and minutes are time elapsed; longer units keep the time on the clock."""
    if unit in ("hour", "minute"):
        return datetime.fromtimestamp(when.timestamp() + count * DAYS_IN[unit] * 86400, when.tzinfo)
    if unit == "workday":
        counted_from = min(when.weekday(), 4 if count > 0 else 5)
        weeks, weekday = divmod(counted_from + round(count), 5)
        return when + (7 * weeks + weekday - when.weekday()) * DAY
    if unit in _MONTHS_IN:
        months = count * _MONTHS_IN[unit]
        return when + relativedelta(months=int(months), days=round(30 * (months - int(months))))
    return when + round(count * DAYS_IN[unit]) * DAY
