"""When something recurs, from the rules of `grammar/schedule.lark`."""

import calendar
from collections.abc import Sequence
from typing import Any

from lark import Tree

from bot.language import dates
from bot.language.grammar.parser import grammar
from bot.language.tokens.lexer import split
from bot.language.tokens.text import quote
from core.refusal import Refusal, require
from core.statements import Schedule

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_EVERY = {
    **dict.fromkeys(("day", "morning", "1 day"), "daily"),
    **dict.fromkeys(("weekday", "workday", "business", "working"), "weekdays"),
    **dict.fromkeys(("week", "1 week", "7 day"), "weekly"),
    **dict.fromkeys(("fortnight", "biweekly", "2 week", "14 day"), "fortnightly"),
    **dict.fromkeys(("month", "1 month"), "monthly"),
    **dict.fromkeys(("quarter", "3 month"), "quarterly"),
}
_BY_WEEKDAY, _BY_DATE = ("weekly", "fortnightly"), ("monthly", "quarterly")
_DAYS_IN_EVERY_MONTH = 28
_LATEST_BARE_AFTERNOON = 6
"""Nobody means three in the morning by "at 3"."""
_HOW_OFTEN = "Say how often: `daily`, `weekdays`, `weekly`, `fortnightly`, `monthly` or `quarterly`."


def schedule_in(text: str) -> Schedule | None:
    """The schedule that the whole of a text gives, perhaps with a time zone after it.

    >>> schedule_in("every other Friday at 4pm in Europe/Paris")
    Schedule(every='fortnightly', day=5, hour=16, minute=0, zone='Europe/Paris')
    """
    words = split(text)
    if not (phrase := grammar("schedule", starts=("schedule",)).read("schedule", words)):
        return None
    after = text[words[phrase.stop - 1].end :].strip(" .!,").removeprefix("in ").strip("() ")
    zone = dates.zone_named(after) if after else None
    return schedule(phrase.tree.children, zone.key if zone else None) if zone or not after else None


def required_schedule(text: str, example: str) -> Schedule:
    """The same, but a text that is no schedule is refused."""
    if found := schedule_in(text):
        return found
    raise Refusal(
        f"{quote(text)} is not a schedule that I can read. {_HOW_OFTEN}" if text else _HOW_OFTEN, example
    )


def schedule(parts: Sequence[Tree[Any]], zone: str | None) -> Schedule:
    """A schedule from its parts in any order. A weekday alone means weekly, and a date monthly."""
    given = _named(parts)
    implied = _BY_WEEKDAY if "weekday" in given else _BY_DATE if "day_of_month" in given else ()
    (every,) = given.get("every", implied[:1] or [""])
    require(every in _EVERY.values(), _HOW_OFTEN)
    fits = (not implied or every in implied) and not {"weekday", "day_of_month"} <= given.keys()
    require(fits, f"That day does not fit `{every}`.")
    hour, minute = _time(given.get("time", ["9"]))
    fields = {"every": every, "day": _day(given), "hour": hour, "minute": minute, "zone": zone}
    return Schedule.model_validate(fields)


def _named(parts: Sequence[Tree[Any]]) -> dict[str, list[str]]:
    """The words of each part, by its name."""
    given: dict[str, list[str]] = {}

    def give(name: str, words: list[str]) -> None:
        require(name not in given, "A schedule has one day and one time.")
        given[name] = words

    for part in parts:
        words = [str(child) for child in part.children if child is not None]
        match part.data:
            case "every":
                give("every", [_EVERY.get(words[0], words[0])])
            case "every_few":
                give("every", [_EVERY.get(" ".join(words).removesuffix("s"), "")])
            case "every_other":
                give("every", ["fortnightly"])
                if words:
                    give("weekday", words)
            case "figure":
                is_a_date = given.get("every", [""])[0] in _BY_DATE and "day_of_month" not in given
                give("day_of_month" if is_a_date else "time", words)
            case name:
                give("day_of_month" if name == "last_day" else str(name), words)
    return given


def _day(given: dict[str, list[str]]) -> int:
    if "weekday" in given:
        return _WEEKDAYS.index(given["weekday"][0][:3]) + 1
    written = given.get("day_of_month", ["1"])
    day = _whole(written[0]) if written else Schedule.LAST_DAY
    cause = f"Pick a day that every month has, from 1 to {_DAYS_IN_EVERY_MONTH}, or `last`."
    require(1 <= day <= _DAYS_IN_EVERY_MONTH or day == Schedule.LAST_DAY, cause)
    return day


def _time(words: list[str]) -> tuple[int, int]:
    half = words[-1] if words and words[-1] in ("am", "pm") else ""
    figures = [_whole(word) for word in words if word != half]
    hour, minute = figures[0] if figures else 12, figures[1] if figures[1:] else 0
    require(0 <= hour < (13 if half else 24) and 0 <= minute < 60, "That is not a time on the clock.")
    if not half and len(figures) == 1 and 1 <= hour <= _LATEST_BARE_AFTERNOON:
        half = "pm"
    return {"am": hour % 12, "pm": hour % 12 + 12, "": hour}[half], minute


def _whole(digits: str) -> int:
    return int(digits) if digits.isdigit() and len(digits) < 3 else -1


def written(plan: Schedule) -> str:
    """A schedule in words that read back as the same.

    >>> written(Schedule(every="weekly", day=5)), written(Schedule(every="monthly", day=31, zone="UTC"))
    ('every Friday at 09:00', 'monthly on the last day at 09:00, UTC')
    """
    if plan.every in _BY_WEEKDAY:
        days = f"every {'other ' if plan.every == 'fortnightly' else ''}{calendar.day_name[plan.day - 1]}"
    elif plan.every in _BY_DATE:
        days = f"{plan.every} on " + ("the last day" if plan.day == plan.LAST_DAY else f"day {plan.day}")
    else:
        days = "every day" if plan.every == "daily" else "every weekday"
    return f"{days} at {plan.hour:02}:{plan.minute:02}" + (f", {plan.zone}" if plan.zone else "")
