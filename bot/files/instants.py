"""Instants as RFC 3339 text, with every digit kept."""

import math
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import lru_cache

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_RFC_3339 = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)(\.\d{1,40})?(Z|[+-]\d\d:\d\d)", re.ASCII)


@lru_cache(maxsize=1024)  # an export writes most instants three times
def written(at: float) -> str:
    """Seconds since 1970 as a time in UTC.

    >>> written(0), written(1700000000.25), written(1700000000.1234567)
    ('1970-01-01T00:00:00Z', '2023-11-14T22:13:20.250000Z', '2023-11-14T22:13:20.1234567Z')
    """
    whole = math.floor(at)
    fraction = "" if at == whole else f"{Decimal(repr(at)) - whole:f}"[1:].ljust(7, "0")
    return f"{(_EPOCH + timedelta(seconds=whole)).isoformat()[:19]}{fraction}Z"


def read(text: object) -> float:
    """The instant that `written` wrote. Raises `ValueError` for anything but RFC 3339.

    >>> read("2023-11-14T22:13:20.1234567Z")
    1700000000.1234567
    >>> read("1970-01-01 01:00:00+01:00")
    0.0
    """
    if not isinstance(text, str) or not (parts := _RFC_3339.fullmatch(text)):
        raise ValueError("this is not an RFC 3339 time, such as 2031-01-08T12:00:00Z")
    whole = int(datetime.fromisoformat(parts[1] + parts[3]).timestamp())
    return float(whole + Decimal(parts[2] or 0))
