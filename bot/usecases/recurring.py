"""Asking the next round of a recurring question, pausing it, and keeping its newest round up to date."""

from collections.abc import Sequence
from itertools import islice

from bot.language.questions import series
from bot.language.questions.title_dates import fixed_date_in
from bot.language.reading import Line
from bot.requests import SeriesPaused
from bot.store import Store
from bot.store.jobs import Post, PostCard, UpdateCard
from bot.store.timers import AskAgain, Timer
from bot.usecases import scheduling
from bot.usecases.entries.appending import Batch
from core import limits, precedents
from core import statements as s
from core.entry import NOBODY, AnyEntry, Entry
from core.question import Question

SOURCE = "series"
UNANSWERED_ROUNDS = 3
_WHILE_UNCONFIRMED = 3600


def _latest_rounds(store: Store, channel: str, name: str) -> list[Question]:
    return list(islice(scheduling.rounds_of(store, channel, name), limits.PRECEDENTS))


def _batch(store: Store, question: Question) -> Batch:
    now = store.clock()
    return Batch(store, question, author=NOBODY, source=SOURCE, at=now, written=now)


def ask_again(store: Store, timer: Timer[AskAgain], now: float) -> None:
    """Ask one round, however many were missed."""
    channel, name = timer.task.channel, timer.task.series
    rounds, plan = _latest_rounds(store, channel, name), scheduling.plan_of(store, channel, name)
    if not rounds or not plan or not plan.statement.schedule:
        return
    newest = rounds[0]
    if store.questions.is_unconfirmed(newest.id):
        store.timers.set(timer._replace(due=now + _WHILE_UNCONFIRMED))
        return
    if not newest.title.label or fixed_date_in(newest.title.label) or _is_abandoned(rounds):
        _pause(store, newest, plan.statement)
    else:
        _ask(store, rounds, plan.statement, now)
    store.outbox.add(channel, UpdateCard(question=newest.id))


def _is_abandoned(rounds: Sequence[Question]) -> bool:
    last = rounds[:UNANSWERED_ROUNDS]
    return len(last) == UNANSWERED_ROUNDS and not any(map(_is_wanted, last))


def _is_wanted(question: Question) -> bool:
    """Whether someone has answered a round, or has set its schedule anew, as after a pause."""
    is_answered = any(isinstance(e.statement, s.Private | s.TrailLine | s.Remark) for e in question.said)
    return is_answered or sum(isinstance(entry.statement, s.Repeat) for entry in question.entries) > 1


def _pause(store: Store, newest: Question, plan: s.Repeat) -> None:
    batch = _batch(store, newest)
    batch.append(plan.model_copy(update={"paused": True}))
    key = f"paused Q{newest.id} {batch.save().latest.position}"
    store.outbox.add(newest.channel, Post(key=key, look=SeriesPaused(), question=newest.id))


def _copy(last: Question, closes: float, now: float) -> list[AnyEntry]:
    """A round's first entries. The words keep their authors, so that they go if those are forgotten."""
    revealed = None
    if last.ask.hidden_until and last.ask.closes:
        revealed = max(now, closes - (last.ask.closes - last.ask.hidden_until))
    changes = {"closes": closes, "zone": last.zone, "tags": last.tags, "unit": last.unit}
    ask, title = last.ask.model_copy(update=changes | {"hidden_until": revealed}), last.title.label
    entries: list[AnyEntry] = [Entry(0, last.title.author, now, now, SOURCE, ask, None, title, title)]
    if (old := last.criteria) and old.label:
        entries.append(Entry(1, old.author, now, now, SOURCE, s.Criteria(), None, old.text, old.label))
    return entries


def _ask(store: Store, rounds: Sequence[Question], plan: s.Repeat, now: float) -> None:
    last = rounds[0]
    entries = _copy(last, series.deadline(plan, last, now), now)
    question = Question(store.questions.create(last.channel, now), last.channel, entries)
    store.questions.append(question, len(entries))
    batch = _batch(store, question)
    batch.append(plan)
    if last.owner != question.owner:
        batch.append(s.Owner(user=last.owner))
    _start_from_the_record(batch, rounds)
    store.outbox.add(last.channel, PostCard(question=question.id))
    scheduling.schedule(store, batch.save())


def _start_from_the_record(batch: Batch, earlier: Sequence[Question]) -> None:
    """Give a round its base rate, or bring that up to date, unless someone has retracted it."""
    question = batch.question
    own = next((e for e in reversed(question.entries) if e.number and e.source == SOURCE), None)
    causes = {
        e.statement.position: e.statement.cause for e in question.entries if type(e.statement) is s.Retract
    }
    start, number = precedents.base_rate(question, earlier, question.opened), question.last_number + 1
    if own:
        if causes.get(own.position) == "retracted" or (own.statement == start and own.position not in causes):
            return
        if own.position not in causes:
            batch.take_back(own, "edited")
    if start:
        batch.append(start, own.number if own else number, Line(start, "", "earlier rounds"))


def pass_outcome_on(store: Store, question: Question) -> None:
    """Count an outcome that was entered or changed after the next round had been asked."""
    newest, *earlier = _latest_rounds(store, question.channel, question.series)
    if newest.id != question.id and newest.status(store.clock()) == "open":
        _start_from_the_record(batch := _batch(store, newest), earlier)
        if batch.entries:
            batch.save()


def before_deleting(store: Store, question: Question) -> None:
    """Hand the standing schedule to the newest other round, so that a stopped series stays stopped."""
    plan = scheduling.plan_of(store, question.channel, question.series)
    others = (
        q for q in scheduling.rounds_of(store, question.channel, question.series) if q.id != question.id
    )
    if plan and (newest := next(others, None)):
        if plan == question.repeat:
            (batch := _batch(store, newest)).append(plan.statement)
            batch.save()
        store.outbox.add(newest.channel, UpdateCard(question=newest.id))
