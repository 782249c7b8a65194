"""When a digest is due, from the `when` rule of `grammar/commands.lark`."""

from collections.abc import Sequence
from typing import Any

from lark import Tree

from bot.requests import ScheduleDigest
from core.refusal import require

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_EVERY = {"day": "daily", "week": "weekly", "month": "monthly"}
_DAYS_IN_EVERY_MONTH = 28


def schedule(parts: Sequence[Tree[Any]], zone: str | None) -> ScheduleDigest:
    """A schedule from its parts in any order. A weekday alone means weekly, and a date monthly."""
    given: dict[str, list[str]] = {}
    for part in parts:
        monthly = given.get("every") in (["monthly"], ["month"]) and "day_of_month" not in given
        names = {"figure": "day_of_month" if monthly else "time", "last_day": "day_of_month"}
        name = names.get(part.data, str(part.data))
        require(name not in given, "A digest has one day and one time.")
        given[name] = [str(child) for child in part.children if child is not None]
    implied = "weekly" if "weekday" in given else "monthly" if "day_of_month" in given else ""
    (every,) = given.get("every", [implied])
    every = _EVERY.get(every, every)
    require(every in _EVERY.values(), "A digest is `daily`, `weekly`, `monthly` or `off`.")
    fits = implied in ("", every) and not {"weekday", "day_of_month"} <= given.keys()
    require(fits, f"That day does not fit a {every} digest.")
    hour, minute = _time(given.get("time", ["9"]))
    fields = {"every": every, "day": _day(given), "hour": hour, "minute": minute, "zone": zone}
    return ScheduleDigest.model_validate(fields)


def _day(given: dict[str, list[str]]) -> int:
    if "weekday" in given:
        return _WEEKDAYS.index(given["weekday"][0][:3]) + 1
    written = given.get("day_of_month", ["1"])
    day = _whole(written[0]) if written else ScheduleDigest.LAST_DAY
    cause = f"Pick a day that every month has, from 1 to {_DAYS_IN_EVERY_MONTH}, or `last`."
    require(1 <= day <= _DAYS_IN_EVERY_MONTH or day == ScheduleDigest.LAST_DAY, cause)
    return day


def _time(words: list[str]) -> tuple[int, int]:
    half = words[-1] if words and words[-1] in ("am", "pm") else ""
    figures = [_whole(word) for word in words if word != half]
    hour, minute = figures[0] if figures else 12, figures[1] if figures[1:] else 0
    require(0 <= hour < (13 if half else 24) and 0 <= minute < 60, "That is not a time on the clock.")
    return {"am": hour % 12, "pm": hour % 12 + 12, "": hour}[half], minute


def _whole(digits: str) -> int:
    return int(digits) if digits.isdigit() and len(digits) < 3 else -1
