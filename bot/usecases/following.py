"""Passing a change on to the questions that build on it. This runs after the acknowledgement."""

from bot.requests import LinkNews
from bot.store import Store
from bot.store.jobs import Post, UpdateCard
from bot.usecases.entries.appending import Batch, follow_up
from core import linked_parts, links
from core import statements as s
from core.attention import BIG_MOVE
from core.entry import NOBODY
from core.question import Question


def pass_on(store: Store, id: int) -> None:
    """Bring a question, and all that follow it, up to date with their parts and conditions.

    Each comes after its own parts, so a change that reaches it by two ways makes one move. Each has its own
    transaction, so that nobody waits long for the lock, and doing it all again changes nothing.
    """
    above = store.links.above(id)
    conditional = [each for each in store.links.dependants(id) if each not in above]
    for dependant in [*conditional, *above]:  # a decision builds on the questions that it voids and reopens
        if question := store.questions.get(dependant):
            trial = _changes(store, question)
            trial.before.extended(trial.entries)  # the slow sums are done with no lock, and remembered
        with store.write(durable=False):
            if question := store.questions.get(dependant):
                _save(_changes(store, question))


def _changes(store: Store, question: Question) -> Batch:
    """The entries that would bring a question up to date."""
    now = store.clock()
    batch = Batch(store, question, author=NOBODY, source=links.SOURCE, at=now, written=now)
    if (condition := question.condition) and (not question.resolution or question.is_voided_by_condition):
        _follow(batch, condition.question)
        was_lost, is_lost = question.has_lost_condition, batch.question.has_lost_condition
        if question.resolution and not is_lost:
            batch.append(s.Reopen())
        elif is_lost and not was_lost:
            batch.append(s.Resolve(outcome="ambiguous"))
    for id in question.following:
        if not batch.question.resolution or store.questions.get(id) is None:
            _follow(batch, id)
    return batch


def _save(batch: Batch) -> None:
    if not batch.entries:
        return
    store, after = batch.store, batch.save()
    follow_up(batch, after)
    store.outbox.add(after.channel, UpdateCard(question=after.id))
    if _is_news(batch.before, after) and store.questions.card(after.id):
        position = after.latest.position
        news = Post(key=f"links Q{after.id} {position}", look=LinkNews(position=position), question=after.id)
        store.outbox.add(after.channel, news)


def _follow(batch: Batch, id: int) -> None:
    """Freeze what another question says now, if that has changed. One that has gone keeps its last value."""
    question, part = batch.question, batch.store.questions.get(id)
    last = question.trail.followed[id]
    if last.gone or part is None or part.channel != question.channel:
        follow = last.model_copy(update={"gone": True})
    else:
        follow = links.frozen(part, batch.store.clock())
        follow = follow if id in question.parts else links.outcome_only(follow)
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
