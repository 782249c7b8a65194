"""Saying something about a question: the one path that replies, commands, buttons and forms all take."""

from collections.abc import Sequence
from typing import Any

from bot.blocks import BUTTON_LABEL, actions, clip, command_button, message, say
from bot.language.reading import Line
from bot.requests import Amend, Chart, DeleteQuestion, MyScore, PageRequest, Receipt, Show, WhatIf
from bot.store.erasing import delete_question, erase_words, redraw
from bot.store.jobs import Post, PostCard, React, ReadArrows
from bot.store.posts import receipt_key
from bot.usecases import recalculating, recurring, scheduling
from bot.usecases.act import Act
from bot.usecases.announcing import announce_deletion
from bot.usecases.entries import anonymity, confirming, edits, repeating, resuming, rules
from bot.usecases.entries.appending import follow_up, refresh_card, retracted_by
from bot.usecases.entries.draft import Draft
from bot.usecases.turn import ReplyMode, Turn
from bot.views.audience import no_such_question
from bot.views.replies import answers
from core import amendments, arrows
from core import statements as s
from core.entry import AnyEntry, Entry
from core.question import Question
from core.refusal import Refusal, require

_MOST_OFFERED = 5
_LONGEST_OFFERED = 300
"""Even with every character escaped, a line of this length fits in a button."""


def open_question(act: Act, id: int) -> Question:
    """A question of the channel that the person is acting in."""
    question = act.store.questions.get(id)
    if question is None or question.channel != act.channel:
        raise no_such_question(id)
    act.question = id
    return question


def record(
    turn: Turn,
    question: Question,
    lines: Sequence[Line],
    earlier: Sequence[AnyEntry] = (),
    *,
    warned: bool = False,
) -> None:
    """Store what some lines say, and queue all that follows from them.

    Their writer has been `warned` if a form has said already what a hidden question does not hide.
    """
    if question.resolution and any(isinstance(line.meaning, s.Reopen) for line in lines):
        stored, question = question, recalculating.afresh(turn.store, question)
        recalculating.keep(turn.store, stored, question)
    draft = Draft(turn, question)
    follow_edit(turn, question)
    earlier = [entry for entry in earlier if not arrows.is_arrowed(entry)]
    if earlier:
        if edits.says_the_same(lines, earlier):
            return
        lines = edits.revise(turn, draft, lines, earlier)
    resuming.take_up(turn, question, lines)
    anonymity.check_message(turn, question, lines)
    draft.say(lines)
    confirming.ask_first(turn, question, lines, warned=warned)
    posted = False
    if draft.entries:
        question = draft.save()
        refresh_card(turn.store, question)
        posted = _acknowledge(turn, question, draft.entries, lines, edited=bool(earlier))
        follow_up(draft, question)
        if question.series and question.resolution != draft.before.resolution:
            recurring.pass_outcome_on(turn.store, question)
        if turn.mode is not ReplyMode.SILENT:
            repeating.look_for_repeats(turn.store, turn.route, question, draft.fresh)
        if turn.person.id in question.forecasts and turn.person.id not in draft.before.forecasts:
            scheduling.start_nudging(turn.store, turn.person)
    if draft.silenced:
        _silence(turn, question, draft.silenced)
    if any(isinstance(line.meaning, DeleteQuestion) for line in lines):
        _delete(turn, question)
    elif pages := {line.meaning: line.text for line in lines if isinstance(line.meaning, PageRequest)}:
        first, *others = pages
        _show_page(turn, question, first, privately=posted)
        if others:
            _offer_pages(turn, question, [pages[page] for page in others])


def _silence(turn: Turn, question: Question, entries: Sequence[AnyEntry]) -> None:
    """Erase the words of entries whose numbers can no longer be taken back, and say so."""
    erase_words(turn.store, question.id, [entry.position for entry in entries])
    refresh_card(turn.store, question)
    state = "resolved" if question.resolution else "closed"
    names = dict.fromkeys(f"e{e.number}" if e.number else f"your {e.statement.type}" for e in entries)
    turn.tell(
        say(f"Q{question.id} is {state}, so the number stays. I erased the words of {', '.join(names)}.")
    )


def follow_edit(turn: Turn, question: Question) -> None:
    """After an edit, read the message's arrows again, so that its evidence gets the new words."""
    if turn.is_edit:
        store, job = turn.store, ReadArrows(ts=turn.key)
        entries = arrows.MessageEntries(question, turn.key)
        counted = entries.ever_arrowed or store.arrows.on(question.id, turn.key)
        if counted or store.outbox.waiting(job, turn.channel):
            store.outbox.add(turn.channel, job)


def _acknowledge(
    turn: Turn, question: Question, entries: Sequence[AnyEntry], lines: Sequence[Line], *, edited: bool
) -> bool:
    """Tick a plain forecast in the thread, and give the rest a receipt. True if that is posted for all."""
    store, said = turn.store, [e for e in entries if e.text]
    views = [e for e in said if _is_a_view(question, e)]
    others = [e for e in said if e not in views and not isinstance(e.statement, s.Resolve)]
    hidden = question.hidden(store.clock()) or question.ask.anonymous
    receipt = Receipt(source=turn.key, spelled_out=not turn.thread)
    if turn.thread:
        explain = bool(views) and (
            any(line.interpreted for line in lines) or any(not _is_plain(e.statement) for e in views)
        )
        public = bool(others) or (explain and not hidden)
        if public and not store.channels.settings(turn.channel).receipts:
            public = any(_must_be_announced(entry.statement) for entry in others)
        if edited or (said and not public):
            store.outbox.add(turn.channel, React(ts=turn.key, on=bool(said) and not public))
        if hidden and any(isinstance(e.statement, s.Forecast) for e in views):
            turn.tell(answers.THREAD_IS_VISIBLE)
        repeats = any(entry.number in question.trail.repeated for entry in said)
        if (hidden and explain) or (repeats and not public):
            turn.show(receipt, question.id)
    else:
        public = bool(others) or (
            not hidden and any(e.label and type(e.statement) is not s.Reason for e in views)
        )
        turn.show(receipt, question.id)
    post = Post(
        key=receipt_key(question.id, turn.key), look=receipt, question=question.id, thread=turn.thread
    )
    if public or (edited and store.posts.ts(post.key)):
        store.outbox.add(turn.channel, post)
    return public


def _is_a_view(question: Question, entry: AnyEntry) -> bool:
    """Whether an entry is someone's forecast or unnamed reason, or takes one back."""
    return isinstance((retracted_by(question, entry) or entry).statement, s.Private)


def _must_be_announced(statement: s.Statement) -> bool:
    """Whether a statement gets a receipt even where receipts are off, as it removes or redefines things."""
    if isinstance(statement, s.TrailLine):
        return statement.replaces is not None
    return not isinstance(statement, s.Remark)


def _is_plain(statement: s.Statement) -> bool:
    return isinstance(statement, s.Withdraw) or (
        isinstance(statement, s.Forecast) and isinstance(statement.belief, s.Chance | s.Shares)
    )


def _show_page(turn: Turn, question: Question, look: PageRequest, *, privately: bool) -> None:
    """Show a page: in the thread if it was asked for there and may be public, otherwise privately."""
    if isinstance(look, Show) and not turn.store.questions.card(question.id):
        turn.store.outbox.add(turn.channel, PostCard(question=question.id, asker=turn.route))
        scheduling.schedule(turn.store, question)
    elif turn.thread and not privately and not isinstance(look, WhatIf | Chart | Show | MyScore):
        key = f"look Q{question.id} {turn.key}"
        turn.store.outbox.add(
            turn.channel, Post(key=key, look=look, question=question.id, thread=turn.thread)
        )
    else:
        turn.show(look, question.id)


def _offer_pages(turn: Turn, question: Question, texts: Sequence[str]) -> None:
    """Offer a button for each further page that a message asked for, since only the first is shown."""
    buttons = [
        command_button(clip(text, BUTTON_LABEL), f"Q{question.id} {text}")
        for text in texts[:_MOST_OFFERED]
        if len(text) <= _LONGEST_OFFERED
    ]
    words = f"I show one thing for each message, and yours asked for {len(texts):,} more."
    turn.tell(message([words], then=[actions(buttons)] if buttons else []))


def amend(turn: Turn, id: int, request: Amend) -> None:
    """Make one of the changes that a receipt offers."""
    question = open_question(turn, id)
    line = question.line(request.number)
    if line is None:
        raise Refusal(f"e{request.number} has been withdrawn.")
    require(
        turn.person.id in (line.author, question.owner),
        f"Only its author or the asker can change e{request.number}.",
    )
    statement = amendments.offered(question, line).get(request.change)
    if request.change == "guess" and isinstance(line.statement, s.Estimate):
        statement = _as_forecast(turn, question, line)
    if statement is None:
        raise Refusal(f"e{request.number} has changed since, so that no longer applies.")
    draft = Draft(turn, question)
    draft.amend(line, statement)
    refresh_card(turn.store, draft.save())
    redraw(turn.store, [receipt_key(id, line.source)])
    turn.show(Receipt(source=line.source), id)


def _as_forecast(turn: Turn, question: Question, estimate: Entry[Any]) -> s.Forecast:
    """The forecast to put in place of an estimate that was only its writer's guess."""
    require(
        turn.person.id == estimate.author,
        f"Only whoever wrote e{estimate.number} can make it their forecast.",
    )
    require(
        all(view.written <= estimate.written for view in question.views_of(estimate.author)),
        "You have forecast since, and that forecast stands. If this was a guess, take it out of the trail.",
        f"retract e{estimate.number}",
    )
    scheduling.start_nudging(turn.store, turn.person)
    return amendments.as_forecast(estimate.statement, question.kind.scale)


def _delete(turn: Turn, question: Question) -> None:
    rules.require_manager(turn, question, "delete this question")
    confirming.ask_before_deleting(turn, question)
    announce_deletion(turn, question)
    recurring.before_deleting(turn.store, question)
    delete_question(turn.store, question)
    turn.tell(say(f"Q{question.id} is deleted."))
