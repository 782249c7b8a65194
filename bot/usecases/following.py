"""Passing a change on to the questions that build on it. This runs after the acknowledgement."""

from collections.abc import Callable
from functools import lru_cache, partial

from bot.store import Store
from bot.store.jobs import UpdateCard
from bot.usecases.entries.appending import Batch
from core import limits, links
from core import statements as s
from core.entry import NOBODY
from core.question import Question

SOURCE = "links"
"""The source of the entries that a change elsewhere makes."""

Freeze = Callable[[Question], s.Follow]


def pass_on(store: Store, id: int) -> None:
    """Bring a question, and all that build on it, up to date with their parts.

    Each comes after its own parts, so a change that reaches it by two ways makes one move. Each has its own
    transaction, so that nobody waits long for the lock, and doing it all again changes nothing.
    """
    freeze = lru_cache(maxsize=2 * limits.PARTS)(partial(links.frozen, now=store.clock()))
    for dependant in store.links.above(id):
        with store.write(durable=False):
            if question := store.questions.get(dependant):
                _update(store, question, freeze)


def _changes(store: Store, question: Question, freeze: Freeze) -> list[s.Follow]:
    """What its parts say that a question has not frozen yet. A resolved one only notes those that go."""
    changes = []
    for id in question.live_parts:
        last, part = question.trail.followed[id], store.questions.get(id)
        if part is None or part.channel != question.channel:
            changes.append(last.model_copy(update={"gone": True}))
        elif not question.resolution and freeze(part) != last:
            changes.append(freeze(part))
    return changes


def _update(store: Store, question: Question, freeze: Freeze) -> None:
    now = store.clock()
    batch = Batch(store, question, author=NOBODY, source=SOURCE, at=now, written=now)
    for change in _changes(store, question, freeze):
        batch.append(change)
    if batch.entries:
        batch.save()
        store.outbox.add(question.channel, UpdateCard(question=question.id))
