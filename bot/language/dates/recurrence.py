"""When a schedule next comes round, and the same day and time some periods later."""

import math
from datetime import datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim
from dateutil.relativedelta import relativedelta

from bot.language.dates.periods import DAY
from core.statements import Every, Schedule

_PERIODS: dict[Every, relativedelta] = {
    "daily": relativedelta(days=1),
    "weekdays": relativedelta(days=1),
    "weekly": relativedelta(weeks=1),
    "fortnightly": relativedelta(weeks=2),
    "monthly": relativedelta(months=1),
    "quarterly": relativedelta(months=3),
}


def next_time(plan: Schedule | None, after: float, zone: str = "UTC") -> float:
    """The next time on the clock. Across a daylight-saving change, each comes exactly once.

    A fortnightly schedule gives every week's, so that it can start in either. `time_after` skips one.
    """
    if plan is None:
        return math.inf
    day = "L" if plan.day == plan.LAST_DAY else plan.day
    days: dict[Every, str] = {
        "daily": "* * *",
        "weekdays": "* * 1-5",
        "weekly": f"* * {day}",
        "fortnightly": f"* * {day}",
        "monthly": f"{day} * *",
        "quarterly": f"{day} {'3,6,9,12' if day == 'L' else '1,4,7,10'} *",
    }
    start = datetime.fromtimestamp(after, ZoneInfo(plan.zone or zone))
    times = CronSim(f"{plan.minute} {plan.hour} {days[plan.every]}", start)
    return next(due for time in times if (due := time.timestamp()) > after)


def time_after(plan: Schedule, last: float) -> float:
    """When a schedule that last ran at some time is next due."""
    due = next_time(plan, last)
    return next_time(plan, due) if plan.every == "fortnightly" else due


def shifted(deadline: float, zone: str, every: Every, periods: int) -> float:
    """A deadline some periods later, on the same clock. The last day of a month stays the last.

    >>> end_of_february = 59 * 86400
    >>> shifted(end_of_february, "UTC", "monthly", 1) / 86400
    90.0
    """
    last_second, step = datetime.fromtimestamp(deadline - 1, ZoneInfo(zone)), _PERIODS[every] * periods
    if _PERIODS[every].months and (last_second + DAY).day == 1:
        step += relativedelta(day=31)
    return (last_second + step).timestamp() + 1
