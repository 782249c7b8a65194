"""What an edited message takes back, and which of its lines are said again."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from bot.language.reading import Line
from bot.language.tokens.text import typed
from bot.requests import RetractLine, Undo
from bot.store.erasing import redraw, replace_words
from bot.store.jobs import UpdateCard
from bot.store.posts import about
from bot.usecases.entries import rules
from bot.usecases.entries.draft import Draft
from bot.usecases.turn import Turn
from bot.views.replies import answers
from core import arrows
from core import statements as s
from core.amendments import as_forecast, as_said
from core.entry import NOBODY, AnyEntry
from core.question import Question


def says_the_same(lines: Sequence[Line], earlier: Sequence[AnyEntry]) -> bool:
    """Whether an edit left every recorded line as it was."""
    latest = [entry for entry in earlier if entry.at == earlier[-1].at and _was_typed(entry)]
    return [line.text for line in lines] == [entry.text for entry in latest]


def _was_typed(entry: AnyEntry) -> bool:
    """Whether an entry stands for a line, even if its words are erased. The bot adds some retractions."""
    if entry.author == NOBODY:
        return False
    return not isinstance(entry.statement, s.Retract) or entry.statement.cause == "retracted"


def revise(turn: Turn, draft: Draft, lines: Sequence[Line], earlier: Sequence[AnyEntry]) -> list[Line]:
    """Take back a message's `earlier` entries, and return the lines to say in their place.

    What has been obeyed is not done twice, what was retracted stays out, and one-click corrections hold.
    """
    question = draft.before
    standing = [entry for entry in earlier if entry.position not in question.retracted]
    old = [entry for entry in standing if entry.statement.retractable]
    for entry in old:
        if isinstance(entry.statement, s.Title | s.Criteria):
            rules.require_manager(turn, question, "change this question")
        rules.require_changeable(turn, question, entry.statement)
        draft.take_back(entry, "edited")
    actions = {
        _action_key(entry): entry for entry in standing if _was_typed(entry) and entry not in old
    }.values()
    if any(_is_dropped(question, action, lines) for action in actions):
        turn.tell(answers.ALREADY_DONE)
    settled = [*actions, *_retracted_by_hand(question, earlier)]
    fresh = [line for line in lines if not any(_repeats(question, line, entry) for entry in settled)]
    return [_as_amended(question, line, old, earlier) for line in fresh]


def _action_key(entry: AnyEntry) -> object:
    """A key shared by actions that override each other, as a later `closes` does an earlier one."""
    return entry.statement if isinstance(entry.statement, s.Retract | s.AddOption) else type(entry.statement)


def _retracted_by_hand(question: Question, earlier: Sequence[AnyEntry]) -> list[AnyEntry]:
    retractions = (e.statement for e in question.entries if isinstance(e.statement, s.Retract))
    positions = {retraction.position for retraction in retractions if retraction.cause == "retracted"}
    return [entry for entry in earlier if entry.position in positions]


def _rated(entry: AnyEntry) -> int | None:
    return entry.statement.target if isinstance(entry.statement, s.Rating) else None


def _repeats(question: Question, line: Line, entry: AnyEntry) -> bool:
    if isinstance(entry.statement, s.Retract) and isinstance(line.meaning, RetractLine):
        target = question.at_position(entry.statement.position)
        return target is not None and line.meaning.number in (target.number, _rated(target))
    undone = isinstance(entry.statement, s.Retract) and isinstance(line.meaning, Undo)
    return undone or line.text == entry.text or line.meaning == as_said(entry.statement)


def _is_dropped(question: Question, action: AnyEntry, lines: Sequence[Line]) -> bool:
    """Whether the edit neither repeats something that was done nor puts another in its place."""
    if any(_repeats(question, line, action) for line in lines):
        return False
    replaced = any(type(line.meaning) is type(action.statement) for line in lines)
    return not replaced or isinstance(action.statement, s.AddOption)


def _as_amended(question: Question, line: Line, old: Sequence[AnyEntry], earlier: Sequence[AnyEntry]) -> Line:
    for entry in old:
        if entry.number and line.meaning == _as_typed(entry.number, earlier):
            return replace(line, meaning=entry.statement)
    if isinstance(line.meaning, s.Estimate) and any(isinstance(e.statement, s.Forecast) for e in old):
        guess = as_forecast(line.meaning, question.kind.scale)
        if any(entry.statement == guess for entry in old):
            return replace(line, meaning=guess)
    return line


def _as_typed(number: int, earlier: Sequence[AnyEntry]) -> s.Statement | None:
    """What a line meant before any one-click corrections.

    A correction keeps its message's `written`, while the retraction just before it has the click's.
    """
    meant = counted = None
    for before, entry in pairwise([earlier[0], *earlier]):
        if entry.number == number:
            clicked = before.at == entry.at and before.written != entry.written
            if not clicked and as_said(entry.statement) != counted:
                meant = as_said(entry.statement)
            counted = as_said(entry.statement)
    return meant


def erase_edited_out(turn: Turn, id: int, text: str) -> None:
    """Erase the words that a message no longer has from the entries that outlast its edit.

    Those are its actions (such as `resolve`), its retracted lines, and all of its lines if the edit was
    refused. A former owner cannot cut words out of the title or criteria that everyone forecasts on.
    """
    store, left = turn.store, _words(typed(text))
    with store.write():
        mark, question = store.messages.get(turn.channel, turn.key), store.questions.get(id)
        if not question or not mark or mark.seen != turn.version:
            return
        for entry in question.entries:
            if entry.source != turn.key or entry.at == turn.at or arrows.is_arrowed(entry):
                continue
            manages = turn.person.id == question.owner or turn.person.admin
            if entry in (question.title, question.criteria) and not manages:
                continue
            if not _words(entry.text) <= left:
                replace_words(store, id, entry.position, _only(left, entry.text), _only(left, entry.label))
                store.outbox.add(turn.channel, UpdateCard(question=id))
            if isinstance(entry.statement, s.Tags) and entry.statement.tags != question.tags:
                tags = tuple(tag for tag in entry.statement.tags if _words(tag) <= left)
                if tags != entry.statement.tags:
                    store.questions.restate(id, entry.position, s.Tags(tags=tags))
                    redraw(store, [about(id)])


def _only(left: set[str], text: str) -> str:
    """Text with a gap for each run of words that are not `left`.

    >>> _only({"they", "signed"}, "They have not signed"), _only({"they"}, "Acme signed")
    ('They … signed', '')
    """
    runs = groupby(text.split(), key=lambda word: word != "…" and _words(word) <= left)
    shown = " ".join(" ".join(words) if kept else "…" for kept, words in runs)
    return shown if _words(shown) else ""


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))
