"""Setting timers. `routine.py` carries them out."""

from collections.abc import Iterator

from bot.language.dates.recurrence import next_time
from bot.language.questions.series import next_round
from bot.requests import ScheduleDigest
from bot.store import Store
from bot.store.people import Person
from bot.store.timers import (
    AskAgain,
    PostCheckIn,
    PostDigest,
    Remind,
    RevealRound,
    SendCheckIn,
    SendNudge,
    ShowForecasts,
    Timer,
)
from bot.usecases import reminding
from core.entry import DAY, Entry
from core.question import Question
from core.statements import Repeat, Schedule

DEFAULT_DIGEST = ScheduleDigest(every="weekly")
NUDGE_TIMES = Schedule(every="weekdays", hour=10)
_FIRST_OVERLAP = 60
"""Seconds by which a first summary reaches back, to take in the question that set its schedule."""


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
    if question.series:
        schedule_series(store, AskAgain(channel=question.channel, series=question.series))


def rounds_of(store: Store, channel: str, series: str) -> Iterator[Question]:
    """The questions of a series, newest first. Each is loaded only when it is reached."""
    return filter(None, map(store.questions.get, store.catalogue.rounds(channel, series)))


def plan_of(store: Store, channel: str, series: str) -> Entry[Repeat] | None:
    """The entry that last set the schedule of a series, or stopped it."""
    question = store.questions.get(store.catalogue.latest_plan(channel, series) or 0)
    return question.repeat if question else None


def schedule_series(store: Store, task: AskAgain) -> None:
    """Set when a recurring question is next asked. Rounds that a wrong clock dated ahead do not count."""
    now, entry, timer = store.clock(), plan_of(store, task.channel, task.series), store.timers.get(task)
    last = next((q for q in rounds_of(store, task.channel, task.series) if q.opened < now + DAY), None)
    if entry is None or last is None or entry.statement.schedule is None or entry.statement.paused:
        return store.timers.clear(task)
    asked = max(last.opened, (timer and timer.last) or 0)  # that round may have been deleted since
    return store.timers.set(Timer(task, next_round(entry.statement, last, asked, min(entry.at, now)), asked))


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
        store.timers.clear(PostCheckIn(channel=channel, tag=tag))
    store.channels.change(channel, check_ins=plans)


def start_nudging(store: Store, person: Person) -> None:
    """Start looking, each weekday morning, at whether someone's forecasts need another look."""
    task = SendNudge(person=person.id)
    if not store.timers.get(task):
        store.timers.set(Timer(task, next_time(NUDGE_TIMES, store.clock(), person.zone)))
