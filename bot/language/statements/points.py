"""Numbers with units, and dates, as points on a question's scale. Dates are days since 1970 UTC."""

import re
from collections.abc import Container, Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from lark import Token

from bot.language import dates
from bot.language.dates.words import MONTHS, WEEKDAYS, respell
from bot.language.grammar.values import Amount, days_in
from bot.language.reading import Moment
from bot.language.tokens.lexer import Word
from core.entry import DAY
from core.refusal import Refusal, require

Point = Amount | Token

_LONGEST_DATE = 9
_NEVER_IN_A_DATE = frozenset(
    {"to", "until", "and", "or", "±", "%", "never", "median", "most", "because", "..", "...", "->", "(", ":"}
)
_YEAR = re.compile(r"\b(?:19|2\d)\d\d\b")
_ORDINAL = re.compile(r"(?i)(?:the )?(\d\d?)(?:st|nd|rd|th)")
_DAY_OF_MONTH = re.compile(r"(?<![\w/.-])\d\d?(?:st|nd|rd|th)?(?![\w/.-])")
_JUST_PASSED_DAYS = 30
_HALF_A_YEAR = 183


class Measured(NamedTuple):
    """Some points in one unit. `origin` is where a logarithmic scale starts: zero, or for dates, now."""

    values: list[float]
    unit: str = ""
    origin: float = 0


def spot_date(
    mask: str, now: float, words: Sequence[Word], at: int, allowed: Container[str], keyword: bool
) -> tuple[str, str, int] | None:
    """The longest date that starts here. Which day it is can wait, so talk never needs a time zone."""
    if "DATE" not in allowed or (keyword and words[at].kind != "NUMBER"):
        return None
    reach = words[at : at + _LONGEST_DATE]
    length = next((i for i, word in enumerate(reach) if word.text in _NEVER_IN_A_DATE), len(reach))
    for stop in range(at + length, at, -1):
        text = mask[words[at].start : words[stop - 1].end]
        if _could_be_one_date(words[at:stop]) and _is_date(text, now):
            return "DATE", text, stop
    return None


def _is_date(text: str, now: float) -> bool:
    try:
        return dates.period(text, Moment(now, lambda: ZoneInfo("UTC"))) is not None
    except Refusal:
        return True


def _could_be_one_date(words: Sequence[Word]) -> bool:
    """A number, a length of time and the range `Mar 1-15` are not, though `dates` can read each."""
    if words[-1].kind == "SIGN" or any(
        month.kind == "WORD" and day.kind == "NUMBER" and dash.text == "-"
        for month, day, dash in zip(words, words[1:], words[2:], strict=False)
    ):
        return False
    if words[0].kind != "NUMBER" or len(words) > 2:
        return True
    return days_in(words[1].text) is None if len(words) == 2 else bool(_YEAR.fullmatch(words[0].text))


def in_one_unit(amounts: Sequence[Amount], preferred: str) -> Measured:
    """Lengths of time are converted to the preferred unit, or the last one named. Other units are labels."""
    units = [amount.unit for amount in amounts if amount.unit]
    if not (units and all(map(days_in, units))):
        require(len(set(units)) < 2, f"That mixes {' and '.join(dict.fromkeys(units))}. Use one unit.")
        return Measured([amount.value for amount in amounts], units[0] if units else "")
    unit = preferred if days_in(preferred) else units[-1]
    values, named = [], units[-1]
    for amount in reversed(amounts):
        named = amount.unit or named
        values.append(amount.value * ((days_in(named) or 1) / (days_in(unit) or 1)))
    return Measured(values[::-1], unit)


def in_days(amounts: Sequence[Amount]) -> list[float]:
    """Lengths of time. With no unit they are days."""
    values, unit, _ = in_one_unit(amounts, "days")
    require(unit in ("", "days"), "This is a date question. It takes dates or lengths of time.")
    return values


def period(text: str, moment: Moment) -> tuple[float, float]:
    """The next such day or period, unless one has just passed: on 3 March, `Mar 1` is not a year away."""
    found = dates.period(text, moment)
    if found is None:
        raise Refusal(f"`{text}` is not a date that I can read.")
    if found[0] - moment.now > _HALF_A_YEAR * DAY and not any(map(days_in, text.lower().split())):
        last = dates.period(text, moment, past=True)
        found = last if last and moment.now - last[1] < _JUST_PASSED_DAYS * DAY else found
    return found[0] / DAY, found[1] / DAY


def days_named(points: Sequence[Point], moment: Moment) -> list[float]:
    """Dates that may share their month (`Mar 1 to 15`) or their year (`Mar 1 to Jun 1 2040`)."""
    texts = [_spelled_out(point, points) for point in points]
    year = datetime.fromtimestamp(moment.now, UTC).year
    texts = [re.sub(r"(?i)(?<=\w) next year$", f" {year + 1}", text) for text in texts]
    dated = [i for i, text in enumerate(texts) if _YEAR.search(text)]
    anchor = dated[-1] if dated else 0
    values = {anchor: _noon(texts[anchor], moment, anchor, len(texts))}
    for i in (*range(anchor + 1, len(texts)), *range(anchor - 1, -1, -1)):
        step = 1 if i > anchor else -1
        values[i], beside = _noon(texts[i], moment, i, len(texts)), values[i - step]
        if is_weekday(texts[i]) and step > 0 and values[i] < beside:
            values[i] = _noon(texts[i], Moment(beside * DAY, moment.zone), i, len(texts))
        elif i not in dated and not is_weekday(texts[i]) and (dated or values[i] < beside):
            nearest = _in_the_year_beside(texts[i], beside, step, moment)
            if nearest and (dated or nearest[1] - beside < _HALF_A_YEAR):
                values[i] = _noon(nearest[0], moment, i, len(texts))
    return [values[i] for i in range(len(texts))]


def is_weekday(point: Point | str) -> bool:
    """Whether it is only a day of the week."""
    return isinstance(point, str) and respell(point.lower()) in WEEKDAYS


def _in_the_year_beside(text: str, beside: float, step: int, moment: Moment) -> tuple[str, float] | None:
    """The date with the year that puts it next after another, or with a step of -1, last before it."""
    year = datetime.fromtimestamp(beside * DAY, UTC).year
    for candidate in (f"{text} {year}", f"{text} {year + step}"):
        found = dates.day(candidate, moment)
        if found is not None and (found - beside) * step > 0:
            return candidate, found
    return None


def _spelled_out(point: Point, points: Sequence[Point]) -> str:
    if not isinstance(point, Amount):
        return _in_the_month_beside(point, points)
    if days_in(point.unit):
        return f"in {point.digits} {point.unit}"
    date = next(str(each) for each in points if not isinstance(each, Amount))
    text, count = _DAY_OF_MONTH.subn(point.digits, date)
    require(count == 1 and not (point.unit or point.sign), f"`{point.digits}` is not a date that I can read.")
    return text


def _in_the_month_beside(point: Token, points: Sequence[Point]) -> str:
    """In `3rd to 28th March`, the 3rd is in March. In `28th to 3rd March`, the 28th is in February."""
    ordinal = _ORDINAL.fullmatch(point)
    for at, other in enumerate(points):
        day = isinstance(other, str) and not _ORDINAL.fullmatch(other) and _DAY_OF_MONTH.search(other)
        if not (ordinal and day):
            continue
        step = 1 if points.index(point) > at else -1
        if (int(ordinal[1]) - int(day[0].rstrip("stndrh"))) * step >= 0:
            return day.string.replace(day[0], ordinal[1], 1)
        if months := [MONTHS.index(word) for word in respell(day.string).split() if word in MONTHS]:
            return f"{ordinal[1]} {MONTHS[(months[0] + step) % 12]}"
    return str(point)


def _noon(text: str, moment: Moment, place: int, count: int) -> float:
    """Noon of a day. In a longer period, a range starts on the first day and ends on the last."""
    start, end = period(text, moment)
    within = (start + end) / 2
    if count > 1 and end - start > 1.5:
        if place == 0 and start * DAY > moment.now:
            within = start + 0.5
        elif place == count - 1:
            within = end - 0.5
    day = datetime.fromtimestamp(within * DAY, moment.zone())
    return day.replace(hour=12, minute=0, second=0, microsecond=0).timestamp() / DAY
