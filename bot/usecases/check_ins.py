"""Check-ins on a schedule: asking people for their forecasts on a tag, and then posting one table."""

import math

from bot.language.dates.recurrence import time_after
from bot.requests import CheckInCall, CheckInTable
from bot.store import Store
from bot.store.jobs import Post
from bot.store.outbox import TERMINAL
from bot.store.people import is_slack_id
from bot.store.timers import PostCheckIn, SendCheckIn, Timer
from core.entry import DAY
from core.question import Question

TIME_TO_ANSWER = DAY


def _open_at(store: Store, channel: str, tag: str, at: float) -> list[Question]:
    found = filter(None, map(store.questions.get, store.catalogue.find([channel], tag=tag, live_after=at)))
    return [q for q in found if min(q.closes or math.inf, q.resolution.at if q.resolution else math.inf) > at]


def _forecasters(store: Store, questions: list[Question]) -> set[str]:
    """Those who forecast some questions or, if one repeats, its round before."""
    people = {who for question in questions for who in question.forecasts}
    for question in questions:
        rounds = store.catalogue.rounds(question.channel, question.series) if question.series else []
        if before := store.questions.get(next((id for id in rounds if id < question.id), 0)):
            people |= before.forecasts.keys()
    return people


def _call(channel: str, tag: str, person: str, at: float) -> Post:
    look = CheckInCall(channel=channel, tag=tag)
    return Post(key=f"check in {channel} {tag} {person} {at}", look=look, person=person)


def send(store: Store, timer: Timer[SendCheckIn], now: float) -> None:
    """Ask everyone once, however many times were missed."""
    channel, tag = timer.task.channel, timer.task.tag
    if not (plan := store.channels.settings(channel).check_ins.get(tag)):
        return
    due = time_after(plan, now)
    store.timers.set(Timer(timer.task, due, now))
    people = _forecasters(store, _open_at(store, channel, tag, now))
    for id in sorted(people):
        if store.people.get(id).nudges and (channel == TERMINAL or is_slack_id(id)):
            store.outbox.add(TERMINAL if channel == TERMINAL else id, _call(channel, tag, id, now))
    if people:
        last = store.timers.get(task := PostCheckIn(channel=channel, tag=tag))
        store.timers.set(Timer(task, min(now + TIME_TO_ANSWER, (now + due) / 2), last.last if last else now))


def _attendance(store: Store, channel: str, tag: str, sent: float) -> tuple[set[str], set[str]]:
    """Who has been asked or has answered anyway, and who has answered. Someone who left got no call."""
    questions = _open_at(store, channel, tag, sent)
    answered = {who for q in questions for who, entry in q.forecasts.items() if entry.at >= sent}
    calls = {id: _call(channel, tag, id, sent) for id in _forecasters(store, questions)}
    asked = {id for id, call in calls.items() if store.posts.ts(call.key) or store.outbox.waiting(call, id)}
    return asked | answered, answered


def post_table(store: Store, timer: Timer[PostCheckIn], now: float) -> None:
    """Post the table. It compares with the last one or, the first time, with when people were asked."""
    channel, tag = timer.task.channel, timer.task.tag
    if sending := store.timers.get(SendCheckIn(channel=channel, tag=tag)):
        asked, answered = map(len, _attendance(store, channel, tag, sending.last or now))
        look = CheckInTable(tag=tag, since=timer.last or now, until=now, asked=asked, answered=answered)
        store.outbox.add(channel, Post(key=f"check-in table {channel} {tag} {now}", look=look))
        store.timers.set(Timer(timer.task, math.inf, now))


def end_if_complete(store: Store, channel: str, tag: str) -> None:
    """Post the table straight away, if a check-in is under way and everyone has answered."""
    task = PostCheckIn(channel=channel, tag=tag)
    table, sending = store.timers.get(task), store.timers.get(SendCheckIn(channel=channel, tag=tag))
    if table and sending and table.due < math.inf:
        asked, answered = _attendance(store, channel, tag, sending.last or 0)
        if asked == answered:
            post_table(store, Timer(task, table.due, table.last), store.clock())
