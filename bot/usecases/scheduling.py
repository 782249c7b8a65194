"""Setting timers. `routine.py` carries them out."""

import math
from datetime import datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim

from bot.language.dates.periods import later
from bot.requests import ScheduleDigest
from bot.store import Store
from bot.store.people import Person
from bot.store.timers import (
    AskAgain,
    PostDigest,
    Remind,
    RevealRound,
    SendCheckIn,
    SendNudge,
    ShowForecasts,
    Timer,
)
from bot.usecases import reminding
from core.entry import Entry
from core.question import Question
from core.statements import Every, Repeat, Schedule

DEFAULT_DIGEST = ScheduleDigest(every="weekly")
NUDGE_TIMES = Schedule(every="weekdays", hour=10)
_FIRST_OVERLAP = 60
"""Seconds by which a first summary reaches back, to take in the question that set its schedule."""
PERIODS: dict[Every, str] = {
    "daily": "day",
    "weekdays": "day",
    "weekly": "week",
    "fortnightly": "fortnight",
    "monthly": "month",
    "quarterly": "quarter",
}


def next_time(plan: Schedule | None, after: float, zone: str = "UTC") -> float:
    """The next time on the clock. Across a daylight-saving change, each comes exactly once.

    A fortnightly schedule gives every week's, since only its user knows which weeks are meant.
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


def periods_on(plan: Schedule, start: float, count: int, unit: str = "") -> float:
    """The same time on the clock, so many of a schedule's periods later, or of some other `unit`."""
    then = datetime.fromtimestamp(start, ZoneInfo(plan.zone or "UTC"))
    return later(then, count, unit or PERIODS[plan.every]).timestamp()


def periods_until(plan: Schedule, start: float, at: float) -> int:
    """How many periods on from `start` is the first time that comes after `at`."""
    count = 0
    while periods_on(plan, start, count) <= at:
        count += 1
    return count


def schedule(store: Store, question: Question) -> None:
    """Set a question's timers to match its deadline, its hiding, its series and the days that it expects."""
    reminding.watch_medians(store, question)
    if question.closes is None or question.resolution:
        store.timers.clear(Remind(question=question.id))
    else:
        store.timers.set(Timer(Remind(question=question.id), question.closes))
    if question.ask.hidden_until and question.hidden(store.clock()) and not question.rounds:
        task = RevealRound if question.ask.anonymous else ShowForecasts
        store.timers.set(Timer(task(question=question.id), question.ask.hidden_until))
    if question.repeat:
        schedule_series(store, AskAgain(channel=question.channel, series=question.repeat.statement.series))


def plan_of(store: Store, task: AskAgain) -> Entry[Repeat] | None:
    """The entry that last set the schedule of a series, or stopped it."""
    question = store.questions.get(store.catalogue.latest_plan(task.channel, task.series) or 0)
    return question.repeat if question else None


def schedule_series(store: Store, task: AskAgain) -> None:
    """Set when a recurring question is next asked: at the first chance after its newest round's period."""
    entry, timer = plan_of(store, task), store.timers.get(task)
    newest = next(
        filter(None, map(store.questions.get, store.catalogue.rounds(task.channel, task.series))), None
    )
    if (
        entry is None
        or newest is None
        or (plan := entry.statement.schedule) is None
        or entry.statement.paused
    ):
        return store.timers.clear(task)
    asked = max(newest.opened, (timer and timer.last) or 0)  # that round may have been deleted since
    closes = entry.statement.closes
    ends = periods_on(plan, closes, periods_until(plan, closes, asked))
    return store.timers.set(Timer(task, next_time(plan, max(ends - 1, entry.at)), asked))


def schedule_digest(store: Store, channel: str, plan: ScheduleDigest, zone: str) -> None:
    """Set when a channel gets its summary. The next one still covers the time since the last."""
    plan, now = plan.model_copy(update={"zone": zone}), store.clock()
    store.channels.change(channel, digest=plan)
    timer = store.timers.get(PostDigest(channel=channel))
    last = timer.last if timer else now - _FIRST_OVERLAP
    store.timers.set(Timer(PostDigest(channel=channel), next_time(plan.schedule, now), last))


def schedule_check_in(store: Store, channel: str, tag: str, plan: Schedule | None) -> None:
    """Set when a channel's people are asked to check in on a tag, or with no plan, stop that."""
    task, plans = SendCheckIn(channel=channel, tag=tag), dict(store.channels.settings(channel).check_ins)
    timer = store.timers.get(task)
    if plan:
        plans[tag] = plan
        store.timers.set(Timer(task, next_time(plan, store.clock()), timer and timer.last))
    else:
        plans.pop(tag, None)
        store.timers.clear(task)
    store.channels.change(channel, check_ins=plans)


def start_nudging(store: Store, person: Person) -> None:
    """Start looking, each weekday morning, at whether someone's forecasts need another look."""
    task = SendNudge(person=person.id)
    if not store.timers.get(task):
        store.timers.set(Timer(task, next_time(NUDGE_TIMES, store.clock(), person.zone)))
