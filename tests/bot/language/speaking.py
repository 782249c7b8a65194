"""Saying lines to the reader at a fixed moment: noon UTC on 15 January 2040."""

from datetime import UTC, datetime
from operator import attrgetter
from zoneinfo import ZoneInfo

import pytest

from bot.blocks import escape
from bot.language.messages import read, refusal_of
from bot.language.reading import Context, Mistake, Moment, Offer, Talk, Understood
from core.statements import WITH_OPTIONS, Ask, Family

NOW = datetime(2040, 1, 15, 12, tzinfo=UTC).timestamp()
TODAY = NOW / 86400
MOMENT = Moment(NOW, lambda: ZoneInfo("UTC"))
KINDS = ("yesno", "choice", "number", "date")
TITLES = {
    "yesno": "Will v2 ship on time?",
    "choice": "Which vendor wins?",
    "number": "How many signups will we get?",
    "date": "When will v2 ship?",
    "decision": "Which vendor should we pick?",
}
HEALTH = Family(name="lognormal", parameters={"median": 1, "sigma": 0.5})
OTHERS = {id: Ask() for id in (1, 2, 3, 6, 7, 8)} | {
    4: Ask(kind="choice", options=("Acme", "Globex", "Other")),
    5: Ask(kind="number"),
}
"""The channel's other questions."""


def context(
    kind="yesno",
    *,
    direct=False,
    closes=NOW + 100 * 86400,
    moment=MOMENT,
    share=False,
    typical=None,
    title="",
    id=0,
    after_aside=False,
    **ask,
):
    if kind in WITH_OPTIONS:
        ask.setdefault("options", ("Acme", "Globex", "Other"))
    return Context(
        Ask(kind=kind, **ask),
        closes,
        moment,
        direct,
        title=title or TITLES[kind],
        id=id,
        after_aside=after_aside,
        typical=lambda: typical,
        proportion=lambda: share,
        count_tag=lambda tag: (4, 23) if tag == "launch" else (0, 0),
        saved_prior={"health": HEALTH}.get,
        asked=OTHERS.get,
    )


def reading(text, kind="yesno", **how):
    return read(escape(text), context(kind, **how))


def say(text, kind="yesno", **how):
    """The lines that would be recorded, or none for talk."""
    found = reading(text, kind, **how)
    assert isinstance(found, Understood | Talk), (text, found)
    return list(found.lines) if isinstance(found, Understood) else []


def one(text, kind="yesno", **how):
    (line,) = say(text, kind, **how)
    return line


def offer(text, kind="yesno", **how):
    found = reading(text, kind, **how)
    assert isinstance(found, Offer), (text, found)
    return found


def offered(text, kind="yesno", **how):
    return [suggestion.text for suggestion in offer(text, kind, **how).suggestions]


def captions(text, kind="yesno", **how):
    return [suggestion.caption for suggestion in offer(text, kind, **how).suggestions]


def meanings(text, kind="yesno", **how):
    return [suggestion.lines[0].meaning for suggestion in offer(text, kind, **how).suggestions]


def refused(text, kind="yesno", **how):
    found = reading(text, kind, **how)
    assert isinstance(found, Mistake) or (how.get("direct") and isinstance(found, Talk)), (text, found)
    return refusal_of(found, text, context(kind, **how))


def day(year, month, of_month, hour=12):
    return datetime(year, month, of_month, hour, tzinfo=UTC).timestamp() / 86400


def assert_fields(meaning, fields):
    for path, expected in fields.items():
        found = attrgetter(path)(meaning)
        assert found == (expected if isinstance(expected, str) else pytest.approx(expected)), path
