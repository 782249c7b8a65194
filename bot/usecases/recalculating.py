"""Bringing open questions up to today's rules, and saying so once.

Nothing records which rules a number came from. Whenever older numbers may have arrived, each unresolved
question gets a timer, and is worked out afresh when that runs or before its next entry, if sooner.
"""

from collections.abc import Collection

from bot.language.news.repeats import overlooked_repeats
from bot.requests import Recalculated
from bot.store import Store
from bot.store.jobs import Post, UpdateCard
from bot.store.timers import CheckNumbers, Timer
from core.question import Question
from core.recalculation import recalculated


def plan(store: Store, channels: Collection[str] | None = None) -> None:
    """Have the unresolved questions of some channels checked, or those of all."""
    now = store.clock()
    for id in store.catalogue.find(channels, resolved=False):
        store.timers.set(Timer(CheckNumbers(question=id), now))


def up_to_date(store: Store, question: Question) -> Question:
    """The question as it will be once any check that is waiting has been made. Nothing is stored."""
    if question.resolution or not store.timers.get(CheckNumbers(question=question.id)):
        return question
    return afresh(store, question)


def afresh(store: Store, question: Question) -> Question:
    """The question under today's rules, with any repeats among the first release's lines counted once."""
    return recalculated(question, store.clock(), overlooked_repeats(question))


def keep(store: Store, stored: Question, checked: Question) -> None:
    """Store the entry that a check has added, if any, and show it without holding up what people ask for."""
    if checked is not stored:
        id, position = checked.id, checked.latest.position
        store.questions.append(checked, 1)
        store.pass_on(checked)
        if store.questions.card(id):
            notice = Post(
                key=f"recalculated Q{id} {position}", look=Recalculated(position=position), question=id
            )
            store.outbox.add(checked.channel, UpdateCard(question=id))
            store.outbox.add(checked.channel, notice)
    store.timers.clear(CheckNumbers(question=checked.id))
