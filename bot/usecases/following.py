"""Passing a change on to the questions that build on it. This runs after the acknowledgement."""

from collections.abc import Callable
from functools import lru_cache, partial

from bot.requests import LinkNews
from bot.store import Store
from bot.store.jobs import Post, UpdateCard
from bot.usecases.entries.appending import Batch, follow_up
from core import limits, linked_parts, links
from core import statements as s
from core.attention import BIG_MOVE
from core.entry import NOBODY
from core.question import Question

Freeze = Callable[[Question], s.Follow]


def pass_on(store: Store, id: int) -> None:
    """Bring a question, and all that follow it, up to date with their parts and conditions.

    Each comes after its own parts, so a change that reaches it by two ways makes one move. Each has its own
    transaction, so that nobody waits long for the lock, and doing it all again changes nothing.
    """
    freeze = lru_cache(maxsize=2 * limits.PARTS)(partial(links.frozen, now=store.clock()))
    for dependant in dict.fromkeys([*store.links.above(id), *store.links.dependants(id)]):
        _freeze_ahead(store, dependant, freeze)
        with store.write(durable=False):
            if question := store.questions.get(dependant):
                _update(store, question, freeze)


def _freeze_ahead(store: Store, id: int, freeze: Freeze) -> None:
    """Freezing a distribution is slow, so `freeze` learns a question's parts before the lock is taken."""
    question = store.questions.get(id)
    if question and not question.resolution:
        for part in filter(None, map(store.questions.get, question.following)):
            freeze(part)


def _update(store: Store, question: Question, freeze: Freeze) -> None:
    now = store.clock()
    batch = Batch(store, question, author=NOBODY, source=links.SOURCE, at=now, written=now)
    if (condition := question.condition) and (not question.resolution or question.is_voided_by_condition):
        _follow(batch, condition.question, freeze)
        was_lost, is_lost = question.has_lost_condition, batch.question.has_lost_condition
        if question.resolution and not is_lost:
            batch.append(s.Reopen())
        elif is_lost and not was_lost:
            batch.append(s.Resolve(outcome="ambiguous"))
    for id in question.following:
        if not batch.question.resolution or store.questions.get(id) is None:
            _follow(batch, id, freeze)
    if not batch.entries:
        return
    after = batch.save()
    follow_up(batch, after)
    store.outbox.add(after.channel, UpdateCard(question=after.id))
    if _is_news(batch.before, after) and store.questions.card(after.id):
        position = after.latest.position
        news = Post(key=f"links Q{after.id} {position}", look=LinkNews(position=position), question=after.id)
        store.outbox.add(after.channel, news)


def _follow(batch: Batch, id: int, freeze: Freeze) -> None:
    """Freeze what another question says now, if that has changed. One that has gone keeps its last value."""
    question, part = batch.question, batch.store.questions.get(id)
    last = question.trail.followed[id]
    if last.gone or part is None or part.channel != question.channel:
        follow = last.model_copy(update={"gone": True})
    else:
        follow = freeze(part) if id in question.parts else links.outcome_only(freeze(part))
    if follow != last:
        batch.append(follow)


def _is_news(before: Question, after: Question) -> bool:
    """Whether it was voided, reopened or moved a long way. A failed part gets a reminder instead."""
    if bool(before.resolution) != bool(after.resolution):
        return True
    was, now = before.latest.trail, after.latest.trail
    if was is None or now is None or linked_parts.fatal(after.trail):
        return False
    return after.kind.move_size(was, now) >= BIG_MOVE
