"""The units that arithmetic knows about. Any other is only a label."""

import re

YEAR = 365.25
DAYS = {
    "seconds": 1 / 86400,
    "minutes": 1 / 1440,
    "hours": 1 / 24,
    "days": 1.0,
    "weeks": 7.0,
    "fortnights": 14.0,
    "months": YEAR / 12,
    "quarters": YEAR / 4,
    "years": YEAR,
    "decades": 10 * YEAR,
    "centuries": 100 * YEAR,
}
CURRENCIES = ("$", "€", "£")
DATE = "date"
CHANCE = "chance"
"""The unit of the 1 or 0 that a yes/no question or an option is in a formula."""
_SCALED = re.compile(r"[$€£] ?(k|m|mm|bn?)|(thousand|million|billion)s?", re.IGNORECASE)
_POWERS = {"k": 3, "t": 3, "m": 6, "b": 9}


def power_in(unit: str) -> int:
    """The power of ten in a unit such as `$k` or `millions`, or 0."""
    found = _SCALED.fullmatch(unit)
    return _POWERS[(found[1] or found[2])[0].lower()] if found else 0


def reduced(unit: str) -> tuple[str, float]:
    """A unit as a currency sign, `%`, a length of time or nothing; and the plain number that one of it is.

    >>> reduced("$k"), reduced("%"), reduced("weeks"), reduced("users")
    (('$', 1000.0), ('%', 0.01), ('weeks', 1.0), ('', 1.0))
    """
    if unit == "%":
        return unit, 0.01
    plain = unit[0] if unit.startswith(CURRENCIES) else unit if unit in DAYS else ""
    return plain, 10.0 ** power_in(unit)


def without_words(unit: str) -> str:
    """A unit with only what arithmetic uses of it. The rest is someone's words.

    >>> without_words("$k"), without_words("$ per seat"), without_words("seats")
    ('$k', '$', '')
    """
    return unit if power_in(unit) else reduced(unit)[0]
