"""Counting a reply as evidence by reacting to it with an arrow.

A reaction's event has no text and may come in any order, so it only has the message read again. Whatever
differs from the last reading is then recorded.
"""

from collections.abc import Callable, Sequence
from functools import partial

from bot.blocks import Message, say
from bot.store import Store
from bot.store.arrows import Arrow
from bot.store.forgetting import is_alias
from bot.store.jobs import React, ReadArrows, Route, Tell
from bot.usecases.entries import anonymity, rules
from bot.usecases.entries.recording import open_question
from bot.usecases.threads.arrow_ratings import ArrowRatings
from bot.usecases.threads.reply import Reply
from bot.usecases.turn import Turn
from bot.views.replies import answers
from bot.views.replies.arrows import Favour, counted, which_option
from core.arrows import MessageEntries
from core.refusal import require

UP, DOWN = "arrow_up_small", "arrow_down_small"
STRONG_UP, STRONG_DOWN = "arrow_double_up", "arrow_double_down"
RATIOS = {UP: 2**0.5, DOWN: 2**-0.5, STRONG_UP: 4.0, STRONG_DOWN: 0.25}
"""The likelihood ratio of each arrow: that of weak evidence, or of strong."""


def suggest(turn: Turn) -> None:
    """Put the two small arrows on a reply that looks like news, so that one click counts it."""
    for emoji in UP, DOWN:
        turn.store.outbox.add(turn.channel, React(ts=turn.key, emoji=emoji))


def ask_which_option(turn: Turn) -> None:
    """Ask the writer of a reply that looks like news which option it favours, unless it counts already."""
    assert turn.question and turn.thread
    question = open_question(turn, turn.question)
    if not MessageEntries(question, turn.key).arrowed:
        turn.tell(which_option(question, Favour(question.id, turn.thread, turn.key, turn.person.id, "")))


def look_at(store: Store, channel: str, ts: str) -> None:
    """Queue a job that fetches a message and records its arrows."""
    with store.write():
        store.outbox.add(channel, ReadArrows(ts=ts))


def differ(store: Store, id: int, ts: str, arrows: Sequence[Arrow]) -> bool:
    """Whether these are not the arrows that a message had when it was last read."""
    before = store.arrows.on(id, ts)
    return _in_order_given(before, arrows) != before


def _in_order_given(before: Sequence[Arrow], found: Sequence[Arrow]) -> list[Arrow]:
    """The arrows that were `found`, in the order in which they were given: new ones come last.

    Slack still names someone who has been forgotten here. Their arrow is known as the first of its kind
    that is nobody else's, and keeps their alias.
    """
    kept, new = [], [arrow for arrow in found if arrow not in before]
    for arrow in before:
        alike = [other for other in new if other.emoji == arrow.emoji]
        if arrow in found:
            kept.append(arrow)
        elif is_alias(arrow.person) and alike:
            kept.append(arrow)
            new.remove(alike[0])
    return kept + new


def _latest(arrows: Sequence[Arrow]) -> dict[str, str]:
    """Of each person's arrows, the last that they gave is the one that counts."""
    return {arrow.person: arrow.emoji for arrow in arrows}


def reconcile(store: Store, id: int, message: Reply) -> None:
    """Record how a message's words and arrows have changed since it was last read."""
    with store.write():
        if (question := store.questions.get(id)) is None:
            return
        before = store.arrows.on(id, message.ts)
        arrows = _in_order_given(before, message.arrows)
        store.arrows.put(id, message.ts, arrows)
        ratings = ArrowRatings(store, question, message)
        ratings.reword()
        for rating in ratings.lift_misplaced():
            again = partial(
                ratings.give, rating.author, rating.statement.strength.ratio, rating.statement.option
            )
            _attempt(store, message, rating.author, again)
        was, now = _latest(before), _latest(arrows)
        for person, emoji in now.items():
            if emoji != was.get(person):
                _attempt(
                    store,
                    message,
                    person,
                    partial(_record_arrow, store, ratings, message, Arrow(person, emoji)),
                )
        for person in sorted(was.keys() - now.keys()):
            if ratings.take_off(person) and question.resolution:
                _tell(store, message, person, say(f"Q{id} is resolved, so its numbers no longer change."))


def _record_arrow(store: Store, ratings: ArrowRatings, message: Reply, arrow: Arrow) -> None:
    """Record an arrow. On a choice question it needs an option, which a change of strength keeps."""
    question, ratio = ratings.question, RATIOS[arrow.emoji]
    rules.require_forecast(question, "That arrow was not counted.")
    anonymity.require_named(question, "That arrow was not counted.")
    require(
        message.author,
        "That arrow was not counted, because arrows count people's replies as evidence. "
        "Put it on the reply that has the news, or write one.",
    )
    if not question.ask.options:
        ratings.give(arrow.person, ratio)
        return
    earlier = ratings.require_rateable(arrow.person).ratings.get(arrow.person)
    if earlier and (earlier.statement.strength.ratio > 1) == (ratio > 1):
        ratings.give(arrow.person, ratio, earlier.statement.option)
        return
    ratings.take_off(arrow.person)
    asked = Favour(question.id, message.thread, message.ts, message.author, arrow.emoji)
    _tell(store, message, arrow.person, which_option(question, asked, against=ratio < 1))


def _tell(store: Store, message: Reply, person: str, answer: Message) -> None:
    thread = None if message.thread == message.ts else message.thread
    route = Route(person=person, channel=message.channel, thread=thread)
    store.outbox.add(message.channel, Tell(route=route, message=answer))


def _attempt(store: Store, message: Reply, person: str, work: Callable[[], object]) -> None:
    """Record one person's arrow. If it is refused, only they are told, and other people's still count."""
    result = answers.or_mistake(work)
    if isinstance(result, Message):
        _tell(store, message, person, result)


def favour(turn: Turn, click: Favour) -> None:
    """Count a message for the option that someone picked, or against it. Its words are fetched afterwards."""
    store, question = turn.store, open_question(turn, click.question)
    require(click.option in question.ask.options, "That is no longer one of the question's options.")
    require(
        not click.emoji or _latest(store.arrows.on(question.id, click.ts)).get(turn.person.id) == click.emoji,
        "You have changed that arrow or taken it off since, so nothing was recorded.",
    )
    look_at(store, turn.channel, click.ts)
    ratings = ArrowRatings(store, question, Reply(turn.channel, click.thread, click.ts, click.writer, "", 0))
    ratio = RATIOS[click.emoji or UP]
    number = ratings.give(turn.person.id, ratio, question.ask.options.index(click.option))
    turn.tell(counted(number, click.option, against=ratio < 1))
