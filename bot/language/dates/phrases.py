"""Days, times and periods as people write them, read on the writer's clock.

Each function wants the whole text to be a date, and gives None for anything else. A date that is
ambiguous or does not exist is refused.
"""

import re
from collections.abc import Callable
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from bot.language.dates.periods import DAY, Period
from bot.language.dates.rules import LENGTH, Seen, rule_for
from bot.language.dates.words import WEEKDAYS, respell
from bot.language.dates.zones import zone_named
from bot.language.reading import Moment
from core.refusal import Refusal, require

_LONGEST = 100
_LEAP_YEAR_GAP = 8
_SECONDS_PER_DAY = 86400
_RECENT_DAYS = 4
_TIMESTAMP = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})t([0-9:]{5,8})(?:\.[0-9]+)?(z|[+-][0-9:]{2,5})?$")
_LEAD = re.compile(r"(?:(?:by|before|on|in|at|for|over|as|due|within(?! [0-9]))(?: |$))*")
_PART = re.compile(r"(end|start|early|mid|late)(?: in)? ")
_TIME = re.compile(
    r"(?:^| )(?:(?:at|by|@) )?(?:(?P<name>noon|midnight|end day|morning|afternoon|evening|night)"
    r"|(?P<hour>[0-9]{1,2})(?:[:.](?P<minute>[0-9]{2}))? ?(?P<half>[ap]m)"
    r"|(?P<hour24>[0-9]{1,2}):(?P<minute24>[0-9]{2})(?::(?P<second>[0-9]{2}))?)(?: on)?(?= |$)"
)
_LENGTH_OF_TIME = re.compile(r"(?:in|within) (?:next )?[0-9.]* ?(?:hour|workday|day|week|month|year)\b")
_WEEKDAY_FIRST = re.compile(f"({'|'.join(WEEKDAYS)}) (?=.*[0-9])")


class _Phrase(NamedTuple):
    """A date taken apart: "by Friday 5pm PT" has a lead, a rule, a time and a zone."""

    rule: Callable[[Seen], Period]
    lead: list[str]
    part: str
    time: timedelta | None
    weekday: str
    zone: tzinfo | None

    def span(self, seen: Seen) -> Period:
        span = self.rule(seen).part(self.part) if self.part else self.rule(seen)
        if self.time is None:
            return span
        instant = span.part("end").start + self.time
        return Period(instant, instant)

    def cutoff(self, span: Period) -> float:
        # "Before the end of March" leaves all of March.
        return (span.start if "before" in self.lead and self.part != "end" else span.end).timestamp()


def deadline(text: str, moment: Moment) -> float | None:
    """The first instant after the day or period named, or with "before", the instant that it begins.

    >>> moment = Moment(now=0, zone=lambda: zone_named("UTC"))
    >>> deadline("by the end of January", moment) / 86400, deadline("before Jan 31", moment) / 86400
    (31.0, 30.0)
    """
    phrase = _take_apart(text)
    return phrase.cutoff(_nearest(phrase, text, moment, past=False)) if phrase else None


def period(text: str, moment: Moment, *, past: bool = False) -> tuple[float, float] | None:
    """Its first instant and the first after it. With `past`, "March" and "90 days" look back."""
    if not (phrase := _take_apart(text)):
        return None
    span = _nearest(phrase, text, moment, past=past)
    return span.start.timestamp(), span.end.timestamp()


def day(text: str, moment: Moment, *, past: bool = False) -> float | None:
    """Its noon, in days since 1970 UTC. A period means its middle day, unless "by" or "before" it."""
    if not (phrase := _take_apart(text)):
        return None
    span = _nearest(phrase, text, moment, past=past)
    named = span.part("end" if "by" in phrase.lead else "mid").start
    if phrase.cutoff(span) < span.end.timestamp():
        named = span.start - DAY
    return named.replace(hour=12, minute=0, second=0, microsecond=0).timestamp() / _SECONDS_PER_DAY


def gone_by(text: str, moment: Moment) -> tuple[float, float] | None:
    """The period in which something happened. One that is still to come is refused.

    So is a day that comes round again sooner than it last did: on 21 February, "Feb 25" is not last year's.
    """
    last, coming = period(text, moment, past=True), period(text, moment)
    if last is None or coming is None:
        return None
    cause = f"`{text.strip()}` is still to come, so it has not happened."
    require(last[0] <= moment.now, cause)
    if moment.now - last[1] > max(coming[0] - moment.now, _RECENT_DAYS * _SECONDS_PER_DAY) and coming != last:
        then = datetime.fromtimestamp(last[0], moment.zone())
        raise Refusal(f"{cause} For the last one, write `{then:%b} {then.day} {then.year}`.")
    return last


def is_limit(text: str) -> bool:
    """Whether it says by when, as "before Monday" and "in 3 days" do, and not on which day."""
    phrase = _take_apart(text)
    lengths = _LENGTH_OF_TIME.match(respell(text))
    return bool(phrase and (lengths or not {"by", "before", "due", "within"}.isdisjoint(phrase.lead)))


def is_length(text: str) -> bool:
    """Whether it is only a length of time, such as "2 weeks", which could count from any day."""
    return bool(re.fullmatch(LENGTH, respell(text)))


def is_date(text: str) -> bool:
    """Whether the text has the form of a date, though perhaps an ambiguous or impossible one."""
    return _take_apart(text) is not None


def _take_apart(text: str) -> _Phrase | None:
    if len(text) > _LONGEST:
        return None
    words, zone = _without_zone(" ".join(text.lower().split()))
    words = respell(words)
    lead = _LEAD.match(words)[0]  # type: ignore[index]  # it matches the empty string
    words, time, part, weekday = words.removeprefix(lead), None, "", ""
    if clock := _TIME.search(words):
        time = _time_of_day(clock)
        words = f"{words[: clock.start()]}{words[clock.end() :]}".strip() or "day"
        words = "today" if words == "this" else words
        part = "end" if clock["name"] == "end day" else ""
    rule = rule_for(words)
    if not rule and (within := _PART.match(words)):
        part, words = within[1], words[within.end() :]
        rule = rule_for(words) or rule_for(re.sub("^(?:week|month|quarter|year) ", "", words))
    if not rule and (named := _WEEKDAY_FIRST.match(words)):
        weekday, rule = named[1], rule_for(words[named.end() :])
    return _Phrase(rule, lead.split(), part, time, weekday, zone) if rule else None


def _without_zone(text: str) -> tuple[str, tzinfo | None]:
    if stamp := _TIMESTAMP.search(text):
        offset = re.fullmatch("z|[+-](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?", stamp[3] or "")
        zone = datetime.fromisoformat(f"2000-01-01T00:00{offset[0].upper()}").tzinfo if offset else None
        if zone or not stamp[3]:
            return f"{text[: stamp.start()]}{stamp[1]} {stamp[2]}", zone
    words = text.split(" ")
    for start in range(max(len(words) - 3, 1), len(words)):
        if zone := zone_named(" ".join(words[start:]).strip("().")):
            return " ".join(words[:start]), zone
    return text, None


def _time_of_day(clock: re.Match[str]) -> timedelta | None:
    """The time since midnight. Midnight, the evening and the like leave the whole day."""
    if clock["name"]:
        return timedelta(hours=12) if clock["name"] in ("noon", "morning") else None
    hour, minute = int(clock["hour"] or clock["hour24"]), int(clock["minute"] or clock["minute24"] or 0)
    if clock["half"] == "am" and hour > 12:
        return timedelta.max
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "pm" else 0)
    time = timedelta(hours=hour, minutes=minute, seconds=int(clock["second"] or 0))
    return time if minute < 60 and time <= timedelta(hours=24) else timedelta.max


def _nearest(phrase: _Phrase, text: str, moment: Moment, *, past: bool) -> Period:
    """The first occurrence that is still to end, or with `past`, the last that has begun."""
    require(phrase.time != timedelta.max, f"`{text.strip()}` is not a time on the clock.", "Friday 5pm")
    now = datetime.fromtimestamp(moment.now, phrase.zone or moment.zone())
    span = None
    for turn in range(_LEAP_YEAR_GAP + 1):
        try:
            previous, span = span, phrase.span(Seen(now, past, -turn if past else turn))
        except (ValueError, OverflowError, OSError):
            continue
        found = span.start.timestamp() <= moment.now if past else phrase.cutoff(span) > moment.now
        if found or span == previous:
            break
    if span is None or span.end.year >= 3000 or span.start.year < 1900:
        raise Refusal(f"`{text.strip()}` is not a day on the calendar, from 1900 to 2998.", "March 31")
    named, actual = phrase.weekday.title(), WEEKDAYS[span.start.weekday()].title()
    written = f"{span.start:%B} {span.start.day} {span.start.year}"
    require(named in ("", actual), f"{written} is a {actual}, not a {named}.")
    return span
