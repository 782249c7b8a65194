"""Reading threads again for what was missed: those that have changed first, and the rest slowly."""

from collections.abc import Callable
from typing import NamedTuple

from bot.store import Store
from bot.store.jobs import ReadThreads, Survey
from bot.store.outbox import TERMINAL
from bot.store.timers import Reread, Timer
from core.entry import DAY

STILL_DISCUSSED = 14 * DAY
"""For how long after its resolution a thread is still read for deletions that were missed."""
READ_AT_ONCE = 20
READING_GAP = 3.0
"""Seconds between slow readings. Slack allows about 50 a minute, and people's own requests need some."""


class ThreadSummary(NamedTuple):
    """What a channel's history says of a thread: how many replies it has, and the latest one's timestamp."""

    thread: str
    replies: int
    latest: str | None


def live(store: Store, channel: str | None = None) -> dict[int, str]:
    """The questions that may still get replies, and their channels, the liveliest first."""
    found = store.catalogue.with_threads(store.clock() - STILL_DISCUSSED)
    return {id: where for id, where in found if where != TERMINAL and channel in (None, where)}


def plan(store: Store, questions: dict[int, str]) -> None:
    """Have a few questions' threads read at once, or many surveyed and then read in turn.

    An edit or an arrow shows only in the thread itself, so each one gets its turn. Those still waiting from
    the last round keep their places, or frequent restarts would never reach them.
    """
    if len(questions) <= READ_AT_ONCE:
        for id, channel in questions.items():
            read_now(store, id, channel)
        return
    for channel in dict.fromkeys(questions.values()):
        store.outbox.add(channel, Survey())
    now = store.clock()
    waiting = [
        timer.task.question for timer in store.timers.of_type(Reread) if timer.task.question in questions
    ]
    for place, id in enumerate(dict.fromkeys([*waiting, *questions]), 1):
        store.timers.set(Timer(Reread(question=id), now + place * READING_GAP, now))


def read_now(store: Store, id: int, channel: str) -> None:
    """Have a question's threads read without waiting for its turn."""
    store.timers.clear(Reread(question=id))
    store.outbox.add(channel, ReadThreads(question=id))


def survey(store: Store, channel: str, tallies: Callable[[str, str], list[ThreadSummary]]) -> None:
    """Have those of a channel's threads read now whose replies are not the ones that we know of."""
    threads = {ts: id for id in live(store, channel) for ts in store.questions.threads(id)}
    if not threads:
        return
    for tally in tallies(channel, min(threads, key=float)):
        if (id := threads.get(tally.thread)) and _has_changed(store, channel, id, tally):
            with store.write(durable=False):
                read_now(store, id, channel)


def _has_changed(store: Store, channel: str, id: int, tally: ThreadSummary) -> bool:
    known = store.messages.in_thread(channel, tally.thread) | store.messages.ours_in_thread(id, tally.thread)
    return len(known) != tally.replies or (tally.latest is not None and tally.latest not in known)
