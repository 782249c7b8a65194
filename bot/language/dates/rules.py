"""The phrases that name a day or a period, each with the period that it means.

A rule reads respelled words. A phrase such as "March 3" or "Friday" comes round again and again, so a rule
is also told which occurrence is wanted.
"""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from dateutil.easter import easter

from bot.language.dates.periods import DAY, DAYS_IN, Period, later
from bot.language.dates.words import MONTHS, WEEKDAYS
from core.refusal import Refusal, require


class AmbiguousDate(Refusal):
    """A date such as 3/4/2031. `readings` spells out both: month first, then day first."""

    def __init__(self, written: str, readings: tuple[str, str]) -> None:
        cause = f"`{written}` could be {' or '.join(readings)}. Write the month's name."
        super().__init__(cause, readings[0])
        self.written, self.readings = written, readings


class Seen(NamedTuple):
    """The writer's clock, whether they look back, and how many occurrences on from the present one."""

    now: datetime
    past: bool
    turn: int


Rule = Callable[..., Period]
_RULES: list[tuple[str, Rule]] = []

_MONTH = f"(?P<month>{'|'.join(MONTHS)})"
_WEEKDAY = f"(?P<weekday>{'|'.join(WEEKDAYS)})"
_DAY = "(?P<day>[0-9]{1,2})(?:th)?"
_FULL_YEAR = "(?:19|2[0-9])[0-9]{2}"
_YEAR = f"(?:in )?(?P<year>{_FULL_YEAR}|['’][0-9]{{2}}|(?:this|next|last) year)"
_WHICH = "(?P<which>this|next|last|coming|past)"
_PERIOD = "(?P<unit>day|weekend|week|month|quarter|half|year|decade)"
_PIECE = rf"[0-9]{{1,9}}(?:\.[0-9]+)? (?:{'|'.join(DAYS_IN)})"
LENGTH = f"(?P<length>{_PIECE}(?: (?:and |plus )?{_PIECE})*)"
_COUNT_AND_UNIT = re.compile("([0-9.]+) ([a-z]+)")
_OTHER = "(?P<other>.+)"
_NEAR_DAY = "(?P<other>(?:this |next |coming )?[a-z]+day|tomorrow)"
_A_WEEK = "(?P<other>(?:this|next|last|coming) week|week .+)"
_COUNTED = {name: [number] for number, name in enumerate(WEEKDAYS)}
_COUNTED |= {"workday": [*range(5)], "weekend": [5], "week": [*range(7)], "day": [*range(7)]}
_MONTH_NUMBERS = {name: number for number, name in enumerate(MONTHS, 1)}
_STEPS = {
    "this": 0,
    "coming": 1,
    "next": 1,
    "last": -1,
    "past": -1,
    "yesterday": -1,
    "today": 0,
    "tomorrow": 1,
}
_FIXED_HOLIDAYS = {"christmas": (12, 25), "new year": (1, 1), "new year eve": (12, 31), "halloween": (10, 31)}
_FIXED_HOLIDAYS |= {"christmas eve": (12, 24)}


def rule_for(words: str) -> Callable[[Seen], Period] | None:
    """What the words mean, if all of them name a day or a period. It raises ValueError for no such day.

    A phrase may be built on an `other`, as "a week after Easter" is.
    """
    for pattern, rule in _RULES:
        if (match := re.fullmatch(pattern, words)) and _is_one_length(match.groupdict().get("length") or ""):
            parts = {name: part for name, part in match.groupdict().items() if part}
            if "other" not in parts:
                return partial(rule, **parts)
            other = parts.pop("other")
            if other_rule := rule_for(f"this {other}" if other in WEEKDAYS else other):
                return partial(rule, other=other_rule, **parts)
    return None


def _is_one_length(length: str) -> bool:
    """A month and 2 weeks is one length of time. A month and 6 weeks are the ends of a range."""
    days = [float(count) * DAYS_IN[unit] for count, unit in _COUNT_AND_UNIT.findall(length)]
    return days == sorted(days, reverse=True)


def _moved(when: datetime, length: str, *, back: bool) -> datetime:
    for count, unit in _COUNT_AND_UNIT.findall(length):
        when = later(when, -float(count) if back else float(count), unit)
    return when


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


def _on_calendar(seen: Seen, year: str, month: int, day: int = 1, unit: str = "day") -> Period:
    return Period.around(datetime(_year(seen, year), month, day, tzinfo=seen.now.tzinfo), unit)


@_reads(
    f"{_MONTH} {_DAY}(?: {_YEAR})?",
    f"{_DAY} {_MONTH}(?: {_YEAR})?",
    f"{_DAY} {_MONTH} (?P<year>[0-9]{{2}})",
    f"{_YEAR} {_MONTH} {_DAY}",
    f"(?P<year>{_FULL_YEAR})[-/.](?P<month>[0-9]{{1,2}})[-/.]{_DAY}",
)
def _date(seen: Seen, month: str, day: str, year: str = "") -> Period:
    return _on_calendar(seen, year, _MONTH_NUMBERS.get(month) or int(month), int(day))


@_reads(
    "(?P<written>(?P<first>[0-9]{1,2})/(?P<second>[0-9]{1,2}))",
    "(?P<written>(?P<first>[0-9]{1,2})([-/.])(?P<second>[0-9]{1,2})\\3"
    f"(?P<year>{_FULL_YEAR}|[0-9]{{2}}))",
)
def _date_in_digits(seen: Seen, written: str, first: str, second: str, year: str = "") -> Period:
    low, high = sorted((int(first), int(second)))
    if 0 < low < high <= 12:
        of_year = f" {_year(seen, year)}" if year else ""
        month_first = f"{MONTHS[int(first) - 1].title()} {int(second)}{of_year}"
        day_first = f"{MONTHS[int(second) - 1].title()} {int(first)}{of_year}"
        raise AmbiguousDate(written, (month_first, day_first))
    return _on_calendar(seen, year, low, high)


@_reads("(?P<day>[0-9]{1,2})th(?: (?P<which>this|next|last) month)?")
def _day_of_month(seen: Seen, day: str, which: str = "") -> Period:
    return Period.around(later(seen.now, _STEPS.get(which, seen.turn), "month").replace(day=int(day)))


@_reads(f"(?:{_WHICH} )?{_WEEKDAY}")
def _weekday(seen: Seen, weekday: str, which: str = "") -> Period:
    ahead = WEEKDAYS.index(weekday) - seen.now.weekday()
    days = {"next": ahead + 7, "coming": (ahead - 1) % 7 + 1, "last": ahead % 7 - 7, "past": ahead % 7 - 7}
    days["this"] = ahead if seen.past else ahead % 7
    return Period.around(seen.now + days.get(which, ahead + 7 * seen.turn) * DAY)


@_reads(
    f"{_MONTH}(?: {_YEAR})?",
    f"{_WHICH} {_MONTH}",
    f"(?P<year>{_FULL_YEAR})[-/](?P<month>0[1-9]|1[0-2])",
    f"(?P<month>0?[1-9]|1[0-2])/(?P<year>{_FULL_YEAR})",
    f"(?P<month>q[1-4]|h[12])(?: {_YEAR})?",
    "(?P<month>q[1-4]|h[12]) (?:(?P<year>[0-9]{2})|year)",
    f"(?:{_YEAR}|{_WHICH}) (?P<month>q[1-4]|h[12])",
)
def _part_of_year(seen: Seen, month: str, year: str = "", which: str = "") -> Period:
    """A month, or the quarter or half that stands in its place."""
    unit, months = {"q": ("quarter", 3), "h": ("half", 6)}.get(month[0], ("month", 1))
    first = months * ((_MONTH_NUMBERS.get(month) or int(month.lstrip("qh"))) - 1) + 1
    if step := _STEPS.get(which):
        present = Period.around(seen.now, unit).start.month
        year = str(seen.now.year + (0 if (first - present) * step > 0 else step))
    return _on_calendar(seen, year, first, unit=unit)


@_reads(f"h(?P<half>[12]) (?:in )?(?P<other>(?:{'|'.join(MONTHS)}).*|(?:this |next )?month)")
def _half_of_month(seen: Seen, half: str, other: Rule) -> Period:
    month = other(seen)
    middle = month.part("mid").end
    return Period(month.start, middle) if half == "1" else Period(middle, month.end)


@_reads(f"(?:year )?(?P<year>{_FULL_YEAR})(?P<decade>(?<=0)s)?")
def _whole_year(seen: Seen, year: str, decade: str = "") -> Period:
    return _on_calendar(seen, year, 1, unit="decade" if decade else "year")


@_reads(f"{_WHICH} {_PERIOD}(?P<end> end)?")
@_reads("(?P<which>yesterday|today|tomorrow)")
def _nearby_period(seen: Seen, which: str, unit: str = "day", end: str = "") -> Period:
    if which == "past" and unit != "weekend":
        return _window(seen, f"1 {unit}", which)
    steps = 0 if (which, unit) == ("coming", "weekend") else _STEPS[which]
    period = Period.around(later(seen.now, steps, unit), unit)
    return period.part("end") if end else period


@_reads(f"{_PERIOD}(?P<after_next> after next)?")
def _present_period(seen: Seen, unit: str, after_next: str = "") -> Period:
    return Period.around(later(seen.now, 2 if after_next else seen.turn, unit), unit)


@_reads(f"this {_PERIOD} (?P<which>next|last) (?P<step>week|month|quarter|year)", f"this {_PERIOD} {_YEAR}")
def _same_period(seen: Seen, unit: str, which: str = "", step: str = "year", year: str = "") -> Period:
    """The "same week next year", or "this time next month", which is respelled as "this day"."""
    steps = _STEPS[which] if which else _year(seen, year) - seen.now.year
    return Period.around(later(seen.now, steps, step), unit)


@_reads(f"(?P<which>next|coming|last|past|within) {LENGTH}")
def _window(seen: Seen, length: str, which: str) -> Period:
    if which in ("last", "past"):
        return Period(_moved(seen.now, length, back=True), Period.around(seen.now).end)
    return Period(Period.around(seen.now).start, _away(seen, length, "from now").end)


@_reads(f"{LENGTH}(?: (?P<way>ago|time|out|from now|from today))?")
def _away(seen: Seen, length: str, way: str = "") -> Period:
    """Not "a week later" or "a week earlier", which count from a day that is not given."""
    if seen.past and not way:
        return _window(seen, length, "last")
    when = _moved(seen.now, length, back=way == "ago")
    return Period(when, when) if length.endswith(("hour", "minute")) else Period.around(when)


@_reads(
    f"{LENGTH} (?:from|(?P<before>before)|after) {_OTHER}",
    f"(?P<unit>day|week|fortnight|month) (?:(?P<before>before)|after) {_OTHER}",
    f"{LENGTH} (?:on )?{_NEAR_DAY}",
    f"{_NEAR_DAY} (?:in )?{LENGTH}(?: time)?",
    f"{_NEAR_DAY} (?P<unit>week|fortnight)",
    f"{_OTHER} (?:plus|(?P<before>minus)) {LENGTH}",
)
def _away_from_other(seen: Seen, other: Rule, length: str = "", unit: str = "", before: str = "") -> Period:
    day = other(seen) if before else other(seen).part("end")
    return Period.around(_moved(day.start, length or f"1 {unit}", back=bool(before)))


@_reads(f"{_WEEKDAY} after next", f"(?P<count>[1-9]) {_WEEKDAY} (?:from now|from today|time)")
def _later_weekday(seen: Seen, weekday: str, count: str = "") -> Period:
    first, weeks = ("coming", int(count) - 1) if count else ("next", 1)
    return Period.around(later(_weekday(seen, weekday, first).start, weeks, "week"))


@_reads(f"{_WEEKDAY} (?:in )?{_A_WEEK}", f"{_A_WEEK} (?:on )?{_WEEKDAY}")
@_reads(f"(?:1th )?{_WEEKDAY} (?P<side>before|after) {_OTHER}")
def _weekday_beside_other(seen: Seen, weekday: str, other: Rule, side: str = "") -> Period:
    span = other(seen)
    start = {"before": span.start - 7 * DAY, "after": span.end}.get(side, span.start)
    return Period.around(start + (WEEKDAYS.index(weekday) - start.weekday()) % 7 * DAY)


@_reads(f"(?:(?P<nth>[1-9][0-9]?)th )?(?P<last>last )?(?<=. )(?P<name>{'|'.join(_COUNTED)}) (?:in )?{_OTHER}")
def _nth_in_other(seen: Seen, name: str, other: Rule, nth: str = "1", last: str = "") -> Period:
    """The "2nd Tuesday in March", or the "last working day of the quarter"."""
    whole = other(seen)
    days = [whole.start + count * DAY for count in range((whole.end - whole.start).days)]
    days = [day for day in days if day.weekday() in _COUNTED[name]]
    step, length = {"week": (7, 7), "weekend": (1, 2)}.get(name, (1, 1))
    counted = days[-step::-step] if last else days[::step]
    if int(nth) <= len(counted):
        first = counted[int(nth) - 1]
        return Period(first, min(first + length * DAY, whole.end))
    if whole.start > seen.now if seen.past else whole.end <= seen.now:
        raise ValueError("another occurrence of the period is wanted")
    raise Refusal(f"There is no such day: that period has only {len(counted)} of them.", "March 31")


@_reads(f"(?:1th|(?P<last>last)) {LENGTH} (?:in )?{_OTHER}")
def _length_in_other(seen: Seen, length: str, other: Rule, last: str = "") -> Period:
    """The "first two weeks of March". Working days are counted from the day before it."""
    whole = other(seen)
    if last:
        return Period(max(_moved(whole.end, length, back=True), whole.start), whole.end)
    lead = DAY if length.endswith("workday") else timedelta()
    return Period(whole.start, min(_moved(whole.start - lead, length, back=False) + lead, whole.end))


@_reads(
    f"{_MONTH} {_DAY}-(?P<last>[0-9]{{1,2}})(?: {_YEAR})?",
    f"{_DAY}-(?P<last>[0-9]{{1,2}}) {_MONTH}(?: {_YEAR})?",
)
def _run_of_days(seen: Seen, month: str, day: str, last: str, year: str = "") -> Period:
    require(int(day) <= int(last), "Those days run backwards. Give each day its month.", "March 31")
    return Period(_date(seen, month, day, year).start, _date(seen, month, last, year).end)


@_reads(
    "week (?:start |(?P<end>end) )?(?P<other>(?:[a-z]+ [0-9]{1,2}(?![0-9])|[0-9]+(?:th)? [a-z]).*)",
    "(?P<other>christmas|thanksgiving) week",
)
def _week_of(seen: Seen, other: Rule, end: str = "") -> Period:
    day = other(seen)
    return Period(day.end - 7 * DAY, day.end) if end else Period.around(day.start, "week")


@_reads(f"(?P<name>{'|'.join(_FIXED_HOLIDAYS)}|easter|thanksgiving|black friday)(?: day)?(?: {_YEAR})?")
def _holiday(seen: Seen, name: str, year: str = "") -> Period:
    if name in _FIXED_HOLIDAYS:
        return _on_calendar(seen, year, *_FIXED_HOLIDAYS[name])
    if name == "easter":
        sunday = easter(_year(seen, year))
        return _on_calendar(seen, year, sunday.month, sunday.day)
    thanksgiving = _nth_in_other(seen, "thursday", partial(_part_of_year, month="november", year=year), "4")
    return thanksgiving if name == "thanksgiving" else Period.around(thanksgiving.end)


@_reads("(?:q[1-4] |h[12] |this |next )?(?:fy|fiscal(?: year)?|financial year) ?['’0-9]*(?: q[1-4]| h[12])?")
def _fiscal_period(_seen: Seen) -> Period:
    raise Refusal("Fiscal years differ from company to company. Give the calendar date.", "June 30")
