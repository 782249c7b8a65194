"""What the bot does by itself, on time and exactly once: reminders, reveals, summaries, rounds and nudges."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from bot.language.dates.recurrence import next_time
from bot.requests import Digest, Nudge, Welcome
from bot.store import Store
from bot.store.erasing import redraw_dependants
from bot.store.jobs import Post, PostCard, UpdateCard
from bot.store.outbox import TERMINAL
from bot.store.timers import (
    AskAgain,
    AskIfHappened,
    AskToResolve,
    ChannelTask,
    CheckNumbers,
    PostCheckIn,
    PostDigest,
    QuestionTask,
    Remind,
    Reread,
    RevealRound,
    SendCheckIn,
    SendNudge,
    ShowForecasts,
    ShowTrailPassed,
    Task,
    Timer,
)
from bot.usecases import check_ins, recalculating, recurring, reminding, scheduling
from bot.usecases.entries import anonymity
from bot.usecases.entries.appending import refresh_card
from bot.usecases.threads import rereading
from core.attention import STALE_AFTER, needs_another_look
from core.entry import DAY
from core.question import Question

NUDGE_REST = 3 * DAY
MOST_NUDGED = 8
_LONGEST_NUDGE_WAIT = 8 * DAY
_CLOCK_DRIFT = 600
"""Seconds by which the clock may be set back without any timer being moved."""


def run_due(store: Store, only: str | None = None) -> None:
    """Queue the work of every timer that is due, or of `only` one channel's.

    After an outage, one run stands for all those missed.
    """
    now = store.clock()
    if misdated := store.timers.ahead(now + _CLOCK_DRIFT, now + _LONGEST_NUDGE_WAIT):
        with store.write():
            store.outbox.recover()  # its retries were timed by the same clock
            for timer in misdated:
                if _take(store, timer):
                    HANDLERS[type(timer.task)].reset(store, timer, now)
    due = [timer for timer in store.timers.due(now) if not only or _channel_of(store, timer.task) == only]
    for kind, handler in HANDLERS.items():
        if timers := [timer for timer in due if isinstance(timer.task, kind)]:
            handler.run(store, timers, now)


def _take(store: Store, timer: Timer[Task]) -> bool:
    """Clear a timer in order to act on it. False if it has been moved since it was read."""
    if store.timers.get(timer.task) != timer:
        return False
    store.timers.clear(timer.task)
    return True


def _question_of(store: Store, task: Task) -> Question | None:
    return store.questions.get(task.question) if isinstance(task, QuestionTask) else None


def _channel_of(store: Store, task: Task) -> str | None:
    if isinstance(task, ChannelTask):
        return task.channel
    question = _question_of(store, task)
    return question.channel if question else None


def _remind(store: Store, timers: list[Timer[Remind]], now: float) -> None:
    """Show on their cards that questions have closed, and ask for their outcomes."""
    questions = [_question_of(store, timer.task) for timer in timers]
    with store.write():
        closed = []
        for timer, question in zip(timers, questions, strict=True):
            if _take(store, timer) and question:
                again = reminding.next_reminder(question.closes or now, now)
                store.timers.set(timer._replace(due=again, last=now))
                store.outbox.add(question.channel, UpdateCard(question=question.id))
                if not store.questions.is_unconfirmed(question.id):
                    closed.append(question)
        reminding.remind(store, closed, now)


def _ask_if_happened(store: Store, timers: list[Timer[AskIfHappened]], now: float) -> None:
    """Show on their cards that expected days have passed, and ask. A closed question has its reminders."""
    questions = [_question_of(store, timer.task) for timer in timers]
    with store.write():
        overdue = []
        for timer, question in zip(timers, questions, strict=True):
            if _take(store, timer) and question:
                store.timers.set(timer._replace(due=math.inf, last=now))
                store.outbox.add(question.channel, UpdateCard(question=question.id))
                if question.status(now) == "open" and store.questions.threads(question.id):
                    overdue.append(question)
        reminding.remind(store, overdue, now)


def _ask_to_resolve(store: Store, timers: list[Timer[AskToResolve]], now: float) -> None:
    with store.write():
        questions = (_question_of(store, timer.task) for timer in timers if _take(store, timer))
        reminding.remind(
            store, [each for each in questions if each and store.questions.threads(each.id)], now
        )


def _check_numbers(store: Store, timers: list[Timer[CheckNumbers]], _now: float) -> None:
    for timer in timers:
        question = _question_of(store, timer.task)
        checked = question and recalculating.up_to_date(store, question)  # slow, so outside the write
        with store.write(durable=False):
            if not question or not checked:
                store.timers.clear(timer.task)
            elif (stored := _question_of(store, timer.task)) and stored.entries == question.entries:
                recalculating.keep(store, question, checked)
                reminding.watch_medians(store, checked)


def _update_card(store: Store, timer: Timer[ShowForecasts | ShowTrailPassed], now: float) -> None:
    if question := _question_of(store, timer.task):
        store.outbox.add(question.channel, UpdateCard(question=question.id))
        store.pass_on(question)
        redraw_dependants(store, question)
        store.timers.set(timer._replace(due=math.inf, last=now))  # in case the clock is wrong
        reminding.watch_medians(store, question)


def _reset_question(store: Store, timer: Timer[Task], _now: float) -> None:
    if question := _question_of(store, timer.task):
        store.outbox.add(question.channel, UpdateCard(question=question.id))
        scheduling.schedule(store, question)


def _reveal_round(store: Store, timer: Timer[RevealRound], now: float) -> None:
    if question := _question_of(store, timer.task):
        if question.hidden(now) and not question.rounds:
            anonymity.reveal_on_time(store, question, timer.task.type)
        refresh_card(store, question)


def _reread(store: Store, timer: Timer[Reread], _now: float) -> None:
    if question := _question_of(store, timer.task):
        rereading.read_now(store, question.id, question.channel)


def _reset_reread(store: Store, timer: Timer[Reread], now: float) -> None:
    wait = timer.due - (timer.last or now)
    store.timers.set(timer._replace(due=now + wait, last=now))


def _post_digest(store: Store, timer: Timer[PostDigest], now: float) -> None:
    channel = timer.task.channel
    _reset_digest(store, timer, now)
    following = store.timers.get(timer.task)
    look = Digest(since=timer.last or 0, until=now, span=following and (timer.due, following.due))
    store.outbox.add(channel, Post(key=f"digest {channel} {now}", look=look))


def _reset_digest(store: Store, timer: Timer[PostDigest], now: float) -> None:
    plan = store.channels.settings(timer.task.channel).digest or scheduling.DEFAULT_DIGEST
    store.timers.set(timer._replace(due=next_time(plan.schedule, now), last=now))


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


def _send_nudges(store: Store, timers: list[Timer[SendNudge]], now: float) -> None:
    for timer in timers:
        id = timer.task.person
        stale = _stale(store, id, now)  # this is slow, so it stays out of the write
        with store.write():
            if not _take(store, timer):
                continue
            for question in stale:
                store.people.note_nudge(id, question.id, question.forecasts[id].position)
            if stale:
                look = Nudge(questions=tuple(question.id for question in stale))
                store.outbox.add(id, Post(key=f"nudge {id} {now}", look=look, person=id))
            rested = now + NUDGE_REST if stale else now
            due = next_time(scheduling.NUDGE_TIMES, rested, store.people.get(id).zone)
            store.timers.set(timer._replace(due=due))


def _reset_nudge(store: Store, timer: Timer[SendNudge], _now: float) -> None:
    scheduling.start_nudging(store, store.people.get(timer.task.person))


def _reset_series(store: Store, timer: Timer[AskAgain], _now: float) -> None:
    scheduling.schedule_series(store, timer.task)


def _reset_check_in(store: Store, timer: Timer[SendCheckIn | PostCheckIn], _now: float) -> None:
    channel, tag = timer.task.channel, timer.task.tag
    scheduling.schedule_check_in(store, channel, tag, store.channels.settings(channel).check_ins.get(tag))


_Step = Callable[[Store, Timer[Any], float], None]
_Run = Callable[[Store, list[Timer[Any]], float], None]


def _each(step: _Step) -> _Run:
    """Run timers one at a time, each in the transaction that takes it."""

    def run(store: Store, timers: list[Timer[Any]], now: float) -> None:
        for timer in timers:
            with store.write():
                if _take(store, timer):
                    step(store, timer, now)

    return run


class Handler(NamedTuple):
    """How one type of task is carried out. Both functions are also given the time now."""

    run: _Run
    """Does the work of the timers that are due. It must `_take` each in the transaction that does so."""
    reset: _Step
    """Sets a timer afresh, because it was set by a clock that has since gone back."""


HANDLERS: dict[type[Task], Handler] = {
    Remind: Handler(_remind, _reset_question),
    ShowForecasts: Handler(_each(_update_card), _reset_question),
    RevealRound: Handler(_each(_reveal_round), _reset_question),
    AskIfHappened: Handler(_ask_if_happened, _reset_question),
    AskToResolve: Handler(_ask_to_resolve, _reset_question),
    ShowTrailPassed: Handler(_each(_update_card), _reset_question),
    Reread: Handler(_each(_reread), _reset_reread),
    PostCheckIn: Handler(_each(check_ins.post_table), _reset_check_in),
    PostDigest: Handler(_each(_post_digest), _reset_digest),
    AskAgain: Handler(_each(recurring.ask_again), _reset_series),
    SendCheckIn: Handler(_each(check_ins.send), _reset_check_in),
    SendNudge: Handler(_send_nudges, _reset_nudge),
    CheckNumbers: Handler(_check_numbers, _reset_question),
}


def catch_up(store: Store, channel: str | None = None) -> None:
    """Have every live thread read again, or those of one channel."""
    with store.write(durable=False):
        rereading.plan(store, rereading.live(store, channel))


def unposted(store: Store, channel: str) -> Iterator[Question]:
    """Questions that were asked in a channel, not imported into it, and have no card."""
    for id in store.catalogue.without_card(channel):
        if question := store.questions.get(id):
            yield question


def welcome(store: Store, channel: str) -> None:
    """Introduce the bot to a channel that it has been invited to, unless that has questions already."""
    if not store.catalogue.find([channel]):
        with store.write():
            store.outbox.add(channel, Post(key=f"welcome {channel}", look=Welcome()))


def rejoin(store: Store, channel: str) -> None:
    """The bot can use a channel again: post what it could not, and bring the rest up to date."""
    with store.write():
        store.outbox.unpark(channel)
        for question in unposted(store, channel):
            store.outbox.add(channel, PostCard(question=question.id))
        for id in rereading.live(store, channel):
            store.outbox.add(channel, UpdateCard(question=id))
        catch_up(store, channel)
