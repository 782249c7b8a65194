"""Times as spreadsheets and other tools write them."""

import calendar
import re
from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from dateutil import parser

from bot.files.spreadsheets.cells import is_blank
from bot.files.spreadsheets.table import Spreadsheet, SpreadsheetRow, shown, tidy
from bot.language.dates.zones import zone_named
from core.entry import DAY
from core.refusal import Refusal, require

FIRST_YEAR, LAST_YEAR = 1900, 9000

_UNREADABLE = "That is not a date. Write it like 2031-01-08 or 2031-01-08T12:00:00Z."
_CLOCK = re.compile(
    r"(?P<day>.+?)(?:,? (?:at )?|T)(?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?P<part>[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)? ?(?P<zone>.*)",
    re.IGNORECASE | re.ASCII,
)
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-])(\d\d?):?([0-5]\d)?(?: \(.*\))?", re.IGNORECASE | re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.] ?(\d\d?)[-/.] ?(\d\d?)|(\d\d)(\d\d))\.?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|(?<!-)\d\d)(?!\d)", re.ASCII)
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?", re.ASCII)
_UNIX = re.compile(r"(?:(\d{10})|\d{13})(?:[.,]\d+)?", re.ASCII)
_MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W+\d", re.IGNORECASE)
_SERIAL_ZERO = datetime(1899, 12, 30, tzinfo=UTC)


def looks_like_time(text: str) -> bool:
    """Whether a cell has the shape of a date, whichever day it means."""
    shaped = (
        _UNIX.fullmatch(text) or _SERIAL.fullmatch(text) or _YEAR_FIRST.match(text) or _YEAR_LAST.match(text)
    )
    return bool(shaped or (len(text) < 60 and _MONTH.search(text)))


class Times:
    """Reads one table's times. `order`, or else the whole table, says if the day or the month is first."""

    def __init__(
        self, table: Spreadsheet, columns: Collection[str], zone: ZoneInfo, now: float, order: str | None
    ) -> None:
        self.table, self.zone, self.now, self.used_zone = table, zone, now, False
        self._orders = {order == "day-first"} if order else _orders(table, columns)
        self._read = lru_cache(maxsize=4096)(self._instant)

    def moment(self, row: SpreadsheetRow, column: str) -> float | None:
        """The time in a cell, if there is one. A day alone means its start."""
        return None if is_blank(row[column]) else row.required(column, lambda text: self._read(text, 0))

    def deadline(self, row: SpreadsheetRow, column: str) -> float | None:
        """The time in a cell, if there is one. A day alone means its end."""
        return None if is_blank(row[column]) else row.required(column, lambda text: self._read(text, 1))

    def past(self, row: SpreadsheetRow, column: str, at: float | None) -> float:
        """The time of something that has happened. A day's grace allows for zones and clocks."""
        if at is None:
            raise row.fault(column, "It needs a date.")
        if at > self.now + DAY:
            raise row.fault(column, "That is in the future.")
        return at

    def past_moment(self, row: SpreadsheetRow, column: str) -> float:
        """The time in a cell, which must have one that is not in the future."""
        return self.past(row, column, self.moment(row, column))

    def _instant(self, text: str, days_after: int) -> float:
        require(len(text) <= 100, _UNREADABLE)
        try:
            when = self._when(tidy(text), days_after)
        except (ValueError, OverflowError):
            raise Refusal(_UNREADABLE) from None
        require(FIRST_YEAR <= when.year <= LAST_YEAR, f"Years run from {FIRST_YEAR} to {LAST_YEAR}.")
        self.used_zone |= when.tzinfo is None
        return when.replace(tzinfo=when.tzinfo or self.zone).timestamp()

    def _when(self, text: str, days_after: int) -> datetime:
        if unix := _UNIX.fullmatch(text):
            return datetime.fromtimestamp(float(text.replace(",", ".")) / (1 if unix[1] else 1000), UTC)
        if _SERIAL.fullmatch(text):
            days = int(text) + days_after if text.isdigit() else float(text.replace(",", "."))
            return (_SERIAL_ZERO + timedelta(seconds=round(days * DAY))).replace(tzinfo=None)
        if clock := _CLOCK.fullmatch(text):
            return datetime.combine(self._day(clock["day"]), _time(clock))
        return datetime.combine(self._day(text) + timedelta(days_after), time())

    def _day(self, text: str) -> date:
        if parts := _YEAR_FIRST.fullmatch(text):
            return date(*map(int, filter(None, parts.groups())))
        if not (parts := _YEAR_LAST.fullmatch(text)):
            return _named_day(text)
        first, second, year = int(parts[1]), int(parts[3]), int(parts[4])
        if len(parts[4]) == 2:
            year += 2000 if year < 70 else 1900
        day_first = first == second or self._day_first(dotted=parts[2] == ".")
        return date(year, second, first) if day_first else date(year, first, second)

    def _day_first(self, *, dotted: bool) -> bool:
        require(
            len(self._orders) < 2,
            "Some dates have the day first and others the month. Write them like 2031-01-08.",
        )
        require(
            self._orders or dotted,
            "Nothing in the file says if the day or the month is first. "
            "Add `--dates day-first` or `--dates month-first`.",
        )
        return False not in self._orders


def _orders(table: Spreadsheet, columns: Collection[str]) -> set[bool]:
    """For the dates that can be read in just one way, whether the day is first."""
    dates = (_YEAR_LAST.match(row[column]) for row in table if not row.shifted for column in columns)
    pairs = {(int(parts[1]), int(parts[3])) for parts in dates if parts}
    return {_is_day(a, b) for a, b in pairs if _is_day(a, b) != _is_day(b, a)}


def _is_day(day: int, month: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= calendar.monthrange(2000, month)[1]


def _time(clock: re.Match[str]) -> time:
    hour, fraction = int(clock["hour"]), (clock["part"] or ".")[1:7].ljust(6, "0")
    if clock["half"]:
        require(hour <= 12, _UNREADABLE)
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), int(fraction), _zone(clock["zone"]))


@lru_cache(maxsize=64)
def _zone(text: str) -> tzinfo | None:
    if offset := _OFFSET.fullmatch(text):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    zone = zone_named(text) if text else None
    require(zone or not text, f"{shown(text)} is not a time zone.")
    return zone


@lru_cache(maxsize=4096)
def _named_day(text: str) -> date:
    """A day with its month's name. It is read against two defaults, so that a missing part shows."""
    require(re.search("[A-Za-z]{3}", text) and ":" not in text, _UNREADABLE)
    defaults = datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC)
    days = {parser.parse(text, default=default, dayfirst=True, ignoretz=True).date() for default in defaults}
    require(len(days) == 1, "A date needs its day, month and year.")
    return days.pop()
