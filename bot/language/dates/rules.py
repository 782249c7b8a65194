"""The phrases that name a day or a period, each with the span that it means.

A rule reads respelled words. A phrase such as "March 3" or "Friday" comes round again and again, so a rule
is also told which occurrence is wanted.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from dateutil.easter import easter

from bot.language.dates.spans import DAY, Span, later
from bot.language.dates.words import MONTHS, WEEKDAYS
from core.refusal import Refusal


class AmbiguousDate(Refusal):
    """A date such as 3/4/2031. `readings` spells out both: month first, then day first."""

    def __init__(self, written: str, readings: tuple[str, str]) -> None:
        super().__init__(
            f"`{written}` could be {' or '.join(readings)}. Write the month's name.", readings[0]
        )
        self.written = written
        self.readings = readings


@dataclass(frozen=True)
class Seen:
    """The writer's clock, whether they look back, and how many occurrences on from the present one."""

    now: datetime
    past: bool
    turn: int


Rule = Callable[..., Span]
_RULES: list[tuple[str, Rule]] = []

_MONTH = f"(?P<month>{'|'.join(MONTHS)})"
_WEEKDAY = f"(?P<weekday>{'|'.join(WEEKDAYS)})"
_DAY = "(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_FULL_YEAR = "(?:19|2[0-9])[0-9]{2}"
_YEAR = f"(?:in )?(?P<year>{_FULL_YEAR}|['’][0-9]{{2}}|(?:this|next|last) year)"
_WHICH = "(?P<which>this|next|last|coming|past)"
_UNIT = "(?P<unit>minute|hour|workday|day|weekend|week|fortnight|month|quarter|half|year|decade)"
_LENGTH = rf"(?P<count>[0-9]{{1,9}}(?:\.[0-9]+)?) {_UNIT}"
_STEPS = {"this": 0, "coming": 1, "next": 1, "last": -1, "past": -1}
_DAYS_AWAY = {"yesterday": -1, "today": 0, "tomorrow": 1, "day after tomorrow": 2, "day before yesterday": -2}
_FIXED_HOLIDAYS = {
    "christmas": (12, 25),
    "christmas day": (12, 25),
    "christmas eve": (12, 24),
    "new year": (1, 1),
    "new year day": (1, 1),
    "new year eve": (12, 31),
    "halloween": (10, 31),
}


def rule_for(words: str) -> Callable[[Seen], Span] | None:
    """What the words mean, if all of them name a day or a period. It raises ValueError for no such day."""
    for pattern, rule in _RULES:
        if match := re.fullmatch(pattern, words):
            return partial(rule, **{name: part for name, part in match.groupdict().items() if part})
    return None


def _reads(*patterns: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.extend((pattern, rule) for pattern in patterns)
        return rule

    return register


def _year(seen: Seen, written: str) -> int:
    if not written:
        return seen.now.year + seen.turn
    if written.endswith("year"):
        return seen.now.year + _STEPS[written.split()[0]]
    number = int(written.lstrip("'’"))
    return number if number > 99 else 2000 + number


def _span(seen: Seen, year: str, month: int, day: int = 1, unit: str = "day") -> Span:
    return Span.around(datetime(_year(seen, year), month, day, tzinfo=seen.now.tzinfo), unit)


@_reads(
    f"{_MONTH} {_DAY}(?: {_YEAR})?",
    f"{_DAY} {_MONTH}(?: {_YEAR})?",
    f"{_DAY} {_MONTH} (?P<year>[0-9]{{2}})",
    f"{_YEAR} {_MONTH} {_DAY}",
    f"(?P<year>{_FULL_YEAR})[-/.](?P<month>[0-9]{{1,2}})[-/.]{_DAY}",
)
def _date(seen: Seen, month: str, day: str, year: str = "") -> Span:
    return _span(seen, year, int(month) if month.isdecimal() else MONTHS.index(month) + 1, int(day))


@_reads(
    "(?P<written>(?P<first>[0-9]{1,2})/(?P<second>[0-9]{1,2}))",
    "(?P<written>(?P<first>[0-9]{1,2})([-/.])(?P<second>[0-9]{1,2})\\3"
    f"(?P<year>{_FULL_YEAR}|[0-9]{{2}}))",
)
def _date_in_digits(seen: Seen, written: str, first: str, second: str, year: str = "") -> Span:
    low, high = sorted((int(first), int(second)))
    if 0 < low < high <= 12:
        of_year = f" {_year(seen, year)}" if year else ""
        month_first, day_first = (
            f"{MONTHS[int(month) - 1].title()} {int(day)}{of_year}"
            for month, day in ((first, second), (second, first))
        )
        raise AmbiguousDate(written, (month_first, day_first))
    return _span(seen, year, low, high)


@_reads("(?P<day>[0-9]{1,2})(?:st|nd|rd|th)(?: (?P<which>this|next|last) month)?")
def _day_of_month(seen: Seen, day: str, which: str = "") -> Span:
    return Span.around(later(seen.now, _STEPS.get(which, seen.turn), "month").replace(day=int(day)))


@_reads(f"(?P<name>{'|'.join(_DAYS_AWAY)})")
def _nearby_day(seen: Seen, name: str) -> Span:
    return Span.around(seen.now + _DAYS_AWAY[name] * DAY)


@_reads(f"(?:{_WHICH} )?{_WEEKDAY}")
def _weekday(seen: Seen, weekday: str, which: str = "") -> Span:
    ahead = WEEKDAYS.index(weekday) - seen.now.weekday()
    days = {"next": ahead + 7, "coming": (ahead - 1) % 7 + 1, "last": ahead % 7 - 7, "past": ahead % 7 - 7}
    if seen.past:
        days["this"] = ahead
    return Span.around(seen.now + days.get(which, ahead + 7 * seen.turn) * DAY)


@_reads(f"{_WEEKDAY} {_WHICH} week", f"{_WHICH} week (?:on )?{_WEEKDAY}")
def _weekday_of_week(seen: Seen, weekday: str, which: str) -> Span:
    return _weekday(Seen(seen.now, seen.past, _STEPS[which]), weekday)


@_reads(
    f"{_MONTH}(?: {_YEAR})?",
    f"{_WHICH} {_MONTH}",
    f"(?P<year>{_FULL_YEAR})[-/](?P<month>0[1-9]|1[0-2])",
    f"(?P<month>0?[1-9]|1[0-2])/(?P<year>{_FULL_YEAR})",
)
def _month(seen: Seen, month: str, year: str = "", which: str = "") -> Span:
    return _part_of_year(
        seen, int(month) if month.isdecimal() else MONTHS.index(month) + 1, "month", year, which
    )


@_reads(
    f"(?P<name>q[1-4]|h[12])(?: {_YEAR})?",
    "(?P<name>q[1-4]|h[12]) (?:(?P<year>[0-9]{2})|year)",
    f"(?:{_YEAR}|{_WHICH}) (?P<name>q[1-4]|h[12])",
)
def _quarter_or_half(seen: Seen, name: str, year: str = "", which: str = "") -> Span:
    unit, months = ("quarter", 3) if name[0] == "q" else ("half", 6)
    return _part_of_year(seen, months * (int(name[1]) - 1) + 1, unit, year, which)


def _part_of_year(seen: Seen, month: int, unit: str, year: str, which: str) -> Span:
    if step := _STEPS.get(which):
        present = Span.around(seen.now, unit).start.month
        year = str(seen.now.year + (0 if (month - present) * step > 0 else step))
    return _span(seen, year, month, unit=unit)


@_reads(f"(?:year )?(?P<year>{_FULL_YEAR})(?P<decade>(?<=0)s)?")
def _whole_year(seen: Seen, year: str, decade: str = "") -> Span:
    return _span(seen, year, 1, unit="decade" if decade else "year")


@_reads(f"{_WHICH} (?P<unit>day|weekend|week|month|quarter|half|year|decade)(?P<end> end)?")
def _nearby_period(seen: Seen, which: str, unit: str, end: str = "") -> Span:
    if which == "past" and unit != "weekend":
        return _window(seen, "1", unit, which)
    span = Span.around(
        later(seen.now, 0 if (which, unit) == ("coming", "weekend") else _STEPS[which], unit), unit
    )
    return span.part("end") if end else span


@_reads("(?P<unit>week|month|quarter|year) after next")
def _period_after_next(seen: Seen, unit: str) -> Span:
    return Span.around(later(seen.now, 2, unit), unit)


@_reads("(?P<unit>day|weekend|week|month|quarter|half|year|decade)")
def _present_period(seen: Seen, unit: str) -> Span:
    return Span.around(later(seen.now, seen.turn, unit), unit)


@_reads(f"(?P<which>next|coming|last|past) {_LENGTH}", f"(?P<which>within) {_LENGTH}")
def _window(seen: Seen, count: str, unit: str, which: str) -> Span:
    if which in ("last", "past"):
        return Span(later(seen.now, -float(count), unit), Span.around(seen.now).end)
    return Span(Span.around(seen.now).start, _away(seen, count, unit, "later").end)


@_reads(f"{_LENGTH}(?: (?P<way>ago|later|time|out|from now|from today))?")
def _away(seen: Seen, count: str, unit: str, way: str = "") -> Span:
    if seen.past and not way:
        return _window(seen, count, unit, "last")
    when = later(seen.now, -float(count) if way == "ago" else float(count), unit)
    return Span(when, when) if unit in ("hour", "minute") else Span.around(when)


@_reads(f"{_LENGTH} (?:from|on|after) (?:{_WEEKDAY}|tomorrow)")
def _away_from_day(seen: Seen, count: str, unit: str, weekday: str = "") -> Span:
    days = (WEEKDAYS.index(weekday) - seen.now.weekday()) % 7 if weekday else 1
    return Span.around(later(seen.now + days * DAY, float(count), unit))


@_reads(f"(?P<nth>[1-4]|last)(?:st|nd|rd|th)? {_WEEKDAY} (?:in )?{_MONTH}(?: {_YEAR})?")
def _nth_weekday(seen: Seen, nth: str, weekday: str, month: str, year: str = "") -> Span:
    whole = _month(seen, month, year)
    first = whole.end - 7 * DAY if nth == "last" else whole.start + 7 * (int(nth) - 1) * DAY
    return Span.around(first + (WEEKDAYS.index(weekday) - first.weekday()) % 7 * DAY)


@_reads(f"(?P<nth>[1-4]|last)(?:st|nd|rd|th)? week (?:in )?{_MONTH}(?: {_YEAR})?")
def _nth_week(seen: Seen, nth: str, month: str, year: str = "") -> Span:
    whole = _month(seen, month, year)
    first = whole.end - 7 * DAY if nth == "last" else whole.start + 7 * (int(nth) - 1) * DAY
    return Span(first, first + 7 * DAY)


@_reads(
    f"{_MONTH} {_DAY}-(?P<last>[0-9]{{1,2}})(?: {_YEAR})?",
    f"{_DAY}-(?P<last>[0-9]{{1,2}}) {_MONTH}(?: {_YEAR})?",
)
def _run_of_days(seen: Seen, month: str, day: str, last: str, year: str = "") -> Span:
    earlier, latest = sorted((day, last), key=int)
    return Span(_date(seen, month, earlier, year).start, _date(seen, month, latest, year).end)


@_reads(f"week {_MONTH} {_DAY}(?: {_YEAR})?", f"week {_DAY} {_MONTH}(?: {_YEAR})?")
def _week_of(seen: Seen, month: str, day: str, year: str = "") -> Span:
    return Span.around(_date(seen, month, day, year).start, "week")


@_reads(f"(?P<name>{'|'.join(_FIXED_HOLIDAYS)}|easter|thanksgiving|black friday)(?: {_YEAR})?")
def _holiday(seen: Seen, name: str, year: str = "") -> Span:
    if name in _FIXED_HOLIDAYS:
        return _span(seen, year, *_FIXED_HOLIDAYS[name])
    if name == "easter":
        sunday = easter(_year(seen, year))
        return _span(seen, year, sunday.month, sunday.day)
    thanksgiving = _nth_weekday(seen, "4", "thursday", "november", year)
    return thanksgiving if name == "thanksgiving" else Span.around(thanksgiving.end)


@_reads("(?:q[1-4] |h[12] |this |next )?(?:fy|fiscal(?: year)?|financial year) ?['’0-9]*(?: q[1-4]| h[12])?")
def _fiscal_period(_seen: Seen) -> Span:
    raise Refusal("Fiscal years differ from company to company. Give the calendar date.", "June 30")
