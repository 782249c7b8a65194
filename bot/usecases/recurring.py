"""Asking the next round of a recurring question, or pausing a series that nobody answers."""

from collections.abc import Sequence

from bot.language.reading import Line
from bot.requests import SeriesPaused
from bot.store import Store
from bot.store.jobs import Post, PostCard, UpdateCard
from bot.store.timers import AskAgain, Timer
from bot.usecases import scheduling
from bot.usecases.entries.appending import Batch
from core import limits, precedents
from core import statements as s
from core.entry import NOBODY, Entry
from core.question import Question

SOURCE = "series"
UNANSWERED_ROUNDS = 3
_WHILE_UNCONFIRMED = 3600


def ask_again(store: Store, timer: Timer[AskAgain], now: float) -> None:
    """Ask one round, however many were missed."""
    task = timer.task
    ids = store.catalogue.rounds(task.channel, task.series)[: limits.PRECEDENTS]
    rounds, plan = list(filter(None, map(store.questions.get, ids))), scheduling.plan_of(store, task)
    if not rounds or not plan or not plan.statement.schedule:
        return
    newest = rounds[0]
    if store.questions.is_unconfirmed(newest.id):
        store.timers.set(timer._replace(due=now + _WHILE_UNCONFIRMED))
        return
    if not newest.title.label or _is_abandoned(rounds):
        _pause(store, newest, plan.statement, now)
    else:
        _ask(store, rounds, plan.statement, now)
    store.outbox.add(task.channel, UpdateCard(question=newest.id))


def _is_abandoned(rounds: Sequence[Question]) -> bool:
    last = rounds[:UNANSWERED_ROUNDS]
    return len(last) == UNANSWERED_ROUNDS and not any(map(_is_wanted, last))


def _is_wanted(question: Question) -> bool:
    """Whether someone has answered a round, or has set its schedule anew, as after a pause."""
    is_answered = any(isinstance(e.statement, s.Private | s.TrailLine | s.Remark) for e in question.said)
    return is_answered or sum(isinstance(entry.statement, s.Repeat) for entry in question.entries) > 1


def _pause(store: Store, newest: Question, plan: s.Repeat, now: float) -> None:
    batch = Batch(store, newest, author=NOBODY, source=SOURCE, at=now, written=now)
    batch.append(plan.model_copy(update={"paused": True}))
    position = batch.save().latest.position
    key = f"paused Q{newest.id} {position}"
    store.outbox.add(newest.channel, Post(key=key, look=SeriesPaused(), question=newest.id))


def _ask(store: Store, rounds: Sequence[Question], plan: s.Repeat, now: float) -> None:
    """Copy the newest round. Its words keep their authors, so that they go if those are forgotten."""
    last, every = rounds[0], plan.schedule
    assert every
    periods = scheduling.periods_until(every, plan.closes, now)
    closes = scheduling.periods_on(every, plan.closes, periods + plan.ahead)
    changes = {
        "closes": closes,
        "zone": last.zone,
        "tags": last.tags,
        "unit": last.unit,
        "hidden_until": None,
    }
    if last.ask.hidden_until and last.ask.closes:
        changes["hidden_until"] = max(now, closes - (last.ask.closes - last.ask.hidden_until))
    title, ask = last.title.label, last.ask.model_copy(update=changes)
    entries: list[Entry[s.Statement]] = [
        Entry(0, last.title.author, now, now, SOURCE, ask, None, title, title)
    ]
    if (criteria := last.criteria) and criteria.label:
        entries.append(
            Entry(1, criteria.author, now, now, SOURCE, s.Criteria(), None, criteria.text, criteria.label)
        )
    question = Question(store.questions.create(last.channel, now), last.channel, entries)
    store.questions.append(question, len(entries))
    batch = Batch(store, question, author=NOBODY, source=SOURCE, at=now, written=now)
    batch.append(plan)
    if last.owner != question.owner:
        batch.append(s.Owner(user=last.owner))
    if start := precedents.base_rate(question, rounds, now):
        batch.append(start, 1, Line(start, "", "earlier rounds"))
    store.outbox.add(last.channel, PostCard(question=question.id))
    scheduling.schedule(store, batch.save())
