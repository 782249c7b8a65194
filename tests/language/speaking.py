"""Saying lines to the reader at a fixed moment: noon UTC on 15 January 2040."""

from datetime import UTC, datetime
from operator import attrgetter
from zoneinfo import ZoneInfo

import pytest

from bot.blocks import escape
from bot.language.lines import read
from bot.language.reading import Context, Moment, Unsure
from core.refusal import Refusal
from core.statements import Ask, Family

NOW = datetime(2040, 1, 15, 12, tzinfo=UTC).timestamp()
TODAY = NOW / 86400
MOMENT = Moment(NOW, lambda: ZoneInfo("UTC"))
KINDS = ("yesno", "choice", "number", "date")
HEALTH = Family(name="lognormal", parameters={"median": 1, "sigma": 0.5})


def context(
    kind="yesno", *, direct=False, closes=NOW + 100 * 86400, moment=MOMENT, written="", share=False, **ask
):
    if kind == "choice":
        ask.setdefault("options", ("Acme", "Globex", "Other"))
    return Context(
        Ask(kind=kind, **ask),
        closes,
        moment,
        direct,
        unit=ask.get("unit", written),
        proportion=lambda: share,
        count_tag=lambda tag: (4, 23) if tag == "launch" else (0, 0),
        saved_prior={"health": HEALTH}.get,
    )


def say(text, kind="yesno", **how):
    return read(escape(text), context(kind, **how))


def one(text, kind="yesno", **how):
    (line,) = say(text, kind, **how)
    return line


def offered(text, kind="yesno", **how):
    with pytest.raises(Unsure) as caught:
        say(text, kind, **how)
    return [choice.text for choice in caught.value.choices]


def refused(text, kind="yesno", **how):
    with pytest.raises(Refusal) as caught:
        say(text, kind, **how)
    return caught.value


def day(year, month, of_month, hour=12):
    return datetime(year, month, of_month, hour, tzinfo=UTC).timestamp() / 86400


def assert_fields(meaning, fields):
    for path, expected in fields.items():
        found = attrgetter(path)(meaning)
        assert found == (expected if isinstance(expected, str) else pytest.approx(expected)), path
