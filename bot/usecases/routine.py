"""What the bot does by itself, on time and exactly once: reminders, reveals, summaries and nudges."""

import math
from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim

from bot.requests import Digest, Nudge, Reminder, ScheduleDigest
from bot.store import Store
from bot.store.jobs import CatchUp, Post, PostCard, UpdateCard
from bot.store.outbox import TERMINAL
from bot.store.people import Person
from bot.store.timers import Timer
from core.attention import STALE_AFTER, needs_another_look
from core.entry import DAY
from core.question import Question

DEFAULT_DIGEST = ScheduleDigest(every="weekly")
_FIRST_OVERLAP = 60
"""Seconds by which a first summary reaches back, to take in the question that set its schedule."""
FIRST_REPEAT = 3 * DAY
"""An unanswered reminder is repeated after this long, and then each time the wait so far has doubled."""
NUDGE_TIMES = "0 10 * * 1-5"
NUDGE_REST = 3 * DAY
MOST_NUDGED = 8
STILL_DISCUSSED = 14 * DAY
"""For how long after its resolution a thread is still read for deletions that were missed."""


def _next(cron: str, zone: str, after: float) -> float:
    """The next time on someone's clock. Across a daylight-saving change, each comes exactly once."""
    times = CronSim(cron, datetime.fromtimestamp(after, ZoneInfo(zone)))
    return next(due for time in times if (due := time.timestamp()) > after)


def _next_digest(plan: ScheduleDigest, after: float) -> float:
    if plan.every == "off":
        return math.inf
    day = "L" if plan.day == plan.LAST_DAY else plan.day
    days = {"daily": "* * *", "weekly": f"* * {plan.day}", "monthly": f"{day} * *"}[plan.every]
    return _next(f"{plan.minute} {plan.hour} {days}", plan.zone or "UTC", after)


def schedule(store: Store, question: Question) -> None:
    """Set a question's timers to match its deadline and its hiding."""
    subject = str(question.id)
    if question.closes is None or question.resolution:
        store.timers.clear("deadline", subject)
    else:
        store.timers.set(Timer("deadline", subject, question.closes))
    if question.ask.hidden_until and question.hidden(store.clock()):
        store.timers.set(Timer("reveal", subject, question.ask.hidden_until))


def schedule_digest(store: Store, channel: str, plan: ScheduleDigest, zone: str) -> None:
    """Set when a channel gets its summary. The next one still covers the time since the last."""
    plan, now = plan.model_copy(update={"zone": zone}), store.clock()
    store.channels.change(channel, digest=plan)
    timer = store.timers.get("digest", channel)
    last = timer.last if timer else now - _FIRST_OVERLAP
    store.timers.set(Timer("digest", channel, _next_digest(plan, now), last))


def start_nudging(store: Store, person: Person) -> None:
    """Start looking, each weekday morning, at whether someone's forecasts need another look."""
    if not store.timers.get("nudge", person.id):
        store.timers.set(Timer("nudge", person.id, _next(NUDGE_TIMES, person.zone, store.clock())))


def run_due(store: Store, only: str | None = None) -> None:
    """Queue the work of every timer that is due, or of `only` one channel's.

    After an outage, one run stands for all those missed.
    """
    now = store.clock()
    for timer in store.timers.due(now):
        if only and _channel_of(store, timer) != only:
            continue
        # This is slow, so it stays out of the write.
        stale = _stale(store, timer.subject, now) if timer.task == "nudge" else []
        with store.write():
            if store.timers.get(timer.task, timer.subject) != timer:
                continue
            store.timers.clear(timer.task, timer.subject)
            if timer.task == "digest":
                _digest(store, timer, now)
            elif timer.task == "nudge":
                _nudge(store, timer, stale, now)
            elif question := store.questions.get(int(timer.subject)):
                store.outbox.add(question.channel, UpdateCard(question=question.id))
                if timer.task == "deadline":
                    _remind(store, timer, question, now)


def _channel_of(store: Store, timer: Timer) -> str | None:
    if timer.task in ("deadline", "reveal"):
        question = store.questions.get(int(timer.subject))
        return question.channel if question else None
    return timer.subject if timer.task == "digest" else None


def _remind(store: Store, timer: Timer, question: Question, now: float) -> None:
    key = f"reminder Q{question.id} {now}"
    store.outbox.add(question.channel, Post(key=key, look=Reminder(), question=question.id))
    store.timers.set(timer._replace(due=now + max(FIRST_REPEAT, now - (question.closes or now)), last=now))


def _digest(store: Store, timer: Timer, now: float) -> None:
    plan = store.channels.settings(timer.subject).digest or DEFAULT_DIGEST
    look = Digest(since=timer.last or 0, until=now)
    store.outbox.add(timer.subject, Post(key=f"digest {timer.subject} {timer.due}", look=look))
    store.timers.set(timer._replace(due=_next_digest(plan, now), last=now))


def _stale(store: Store, person: str, now: float) -> list[Question]:
    if not store.people.get(person).nudges:
        return []
    asked, found = store.people.nudged(person), []
    for id in store.catalogue.forecast_by(person, now, fresh_after=now - STALE_AFTER):
        question = store.questions.get(id)
        if not question or question.channel == TERMINAL or not store.questions.card(id):
            continue
        if needs_another_look(question, person, now) and asked.get(id) != question.forecasts[person].position:
            found.append(question)
        if len(found) == MOST_NUDGED:
            break
    return found


def _nudge(store: Store, timer: Timer, stale: list[Question], now: float) -> None:
    person = store.people.get(timer.subject)
    for question in stale:
        store.people.note_nudge(person.id, question.id, question.forecasts[person.id].position)
    if stale:
        look = Nudge(questions=tuple(question.id for question in stale))
        store.outbox.add(person.id, Post(key=f"nudge {person.id} {timer.due}", look=look, person=person.id))
    store.timers.set(timer._replace(due=_next(NUDGE_TIMES, person.zone, now + NUDGE_REST * bool(stale))))


def catch_up(store: Store, channel: str | None = None) -> None:
    """Have every live thread read again, or those of one channel."""
    with store.write(durable=False):
        for id, where in store.catalogue.with_threads(store.clock() - STILL_DISCUSSED):
            if where != TERMINAL and channel in (None, where):
                store.outbox.add(where, CatchUp(question=id))


def unposted(store: Store, channel: str) -> Iterator[Question]:
    """Questions that were asked in a channel, not imported into it, and have no card."""
    for id in store.catalogue.without_card(channel):
        if question := store.questions.get(id):
            yield question


def rejoin(store: Store, channel: str) -> None:
    """The bot can use a channel again: post what it could not, and bring the rest up to date."""
    with store.write():
        store.outbox.unpark(channel)
        for question in unposted(store, channel):
            store.outbox.add(channel, PostCard(question=question.id))
        for id, where in store.catalogue.with_threads(store.clock() - STILL_DISCUSSED):
            if where == channel:
                store.outbox.add(channel, UpdateCard(question=id))
        catch_up(store, channel)
