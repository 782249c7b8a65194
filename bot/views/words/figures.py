"""Numbers and dates as people read them."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"))
_IN_A_LIST = 5
_CURRENCIES = "$€£¥₹"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CALENDAR = (-62e9, 253e9)  # seconds: about the years 5 to 9987


def percent(p: float, *, certain: bool = False) -> str:
    """A probability. It reads 0% or 100% only if it is exactly that and may be `certain`.

    >>> [percent(p) for p in (0.4286, 0.078, 0.0004, 0.995, 1)]
    ['43%', '7.8%', '0.04%', '99.5%', '>99.99%']
    """
    if certain and p in (0, 1):
        return f"{p:.0%}"
    edge = min(p, 1 - p)
    if edge < 0.0000999:
        return "<0.01%" if p < 0.5 else ">99.99%"
    places = 0 if edge >= 0.0995 else 1 if edge >= 0.00995 else 2
    return f"{round(100 * p, places):g}%"


def number(x: float, digits: int = 3, unit: str = "") -> str:
    """A quantity, to so many significant digits.

    >>> number(12345.6), number(-2.5e6, unit="$"), number(0.01234, unit="%"), number(1e40)
    ('12,300', '-$2.5M', '0.0123%', '1e40')
    """
    size = float(f"{abs(x):.{digits}g}")
    scale, suffix = next((pair for pair in _SUFFIXES if size >= pair[0] and digits <= 4), (1, ""))
    if size and not 1e-4 <= size < 1e15:
        mantissa, _, exponent = f"{size:.{digits - 1}e}".partition("e")
        text = f"{float(mantissa):.15g}e{int(exponent)}"
    else:
        text = f"{size / scale:,.15g}{suffix}"
    sign = "-" if x < 0 else ""
    if unit in _CURRENCIES:
        return f"{sign}{unit}{text}"
    return f"{sign}{text}{unit}" if unit == "%" else f"{sign}{text} {unit}"


def digits_for(x: float, width: float, least: int = 3) -> int:
    """The significant digits that a number deserves, given an uncertainty of this width.

    >>> digits_for(2.7831, 2.4, least=2), digits_for(1234.5012, 0.0016)
    (2, 8)
    """
    if not x or width <= 0:
        return 3
    return min(15, max(least, 2 + math.floor(math.log10(abs(x))) - math.floor(math.log10(width))))


def times(ratio: float) -> str:
    """A likelihood ratio, turned to be at least 1.

    >>> times(1 / 3), times(8.333)
    ('3×', '8.3×')
    """
    ratio = max(ratio, 1 / ratio)
    return number(ratio, 2 if 1.5 <= ratio < 10 else 3) + "×"


def bits(b: float) -> str:
    """Signed bits.

    >>> bits(1.585), bits(-1)
    ('+1.6 bits', '−1 bit')
    """
    size = f"{round(abs(b), 1 if abs(b) >= 0.1 else 2):g}"
    return f"{'−' if b < 0 else '+'}{size} {'bit' if size == '1' else 'bits'}"


def signed(score: float) -> str:
    """A board's figure.

    >>> signed(12.34), signed(-0.01), signed(-3)
    ('+12.3', '0.0', '−3.0')
    """
    return f"{score:+.1f}".replace("-", "−") if round(score, 1) else "0.0"


def count(n: float, one: str, many: str = "") -> str:
    """`1 person`, `5 people`."""
    return f"{n:,.10g} {one if n == 1 else many or one + 's'}"


def in_a_list(names: Sequence[str]) -> str:
    """The first few of some names, with commas and an "and"."""
    *others, last = names if len(names) <= _IN_A_LIST else [*names[:4], f"{len(names) - 4} more"]
    return f"{', '.join(others)} and {last}" if others else last


def local(at: float, zone: str) -> datetime:
    """An instant on someone's clock. Heavy tails can pass the calendar's end, and stop there."""
    return (_EPOCH + timedelta(seconds=min(max(at, _CALENDAR[0]), _CALENDAR[1]))).astimezone(ZoneInfo(zone))


def day(at: float, zone: str, now: float) -> str:
    """`Mar 31`, with the year unless it is this one."""
    if at >= _CALENDAR[1]:
        return "beyond the year 9000"
    when = local(at, zone)
    return f"{when:%b} {when.day}" + ("" if when.year == local(now, zone).year else f", {when.year}")


def last_day(end: float, zone: str, now: float) -> str:
    """A deadline, given as the first instant after it: the day, and the time unless it is midnight."""
    when = local(end, zone)
    return day(end - 1, zone, now) + (f" at {when:%H:%M %Z}" if when.hour or when.minute else "")


def duration(days: float) -> str:
    """A span, in the largest unit that it fills twice or fits exactly."""
    for length, unit in (365.25, "year"), (365.25 / 12, "month"), (7, "week"), (1, "day"):
        if days >= 2 * length or days == length:
            return count(float(f"{days / length:.2g}"), unit)
    return count(float(f"{days * 24:.2g}"), "hour")
