"""What an edited message takes back, and which of its lines are said again."""

from collections.abc import Sequence
from dataclasses import replace

from bot.language.reading import Line
from bot.requests import RetractLine, Undo
from bot.usecases import rules
from bot.usecases.draft import Draft
from bot.views import answers
from core import statements as s
from core.entry import AnyEntry
from core.question import RETRACTABLE, Question


def says_the_same(lines: Sequence[Line], earlier: Sequence[AnyEntry]) -> bool:
    """Whether an edit changed only talk."""
    return [line.text for line in lines] == [e.text for e in earlier if e.at == earlier[-1].at and e.text]


def revise(draft: Draft, lines: Sequence[Line], earlier: Sequence[AnyEntry]) -> list[Line]:
    """Take back a message's `earlier` entries, and return the lines to say in their place.

    What has been obeyed is not done twice, what was retracted stays out, and one-click corrections hold.
    """
    turn, question = draft.turn, draft.before
    standing = [entry for entry in earlier if entry.position not in question.retracted]
    old = [entry for entry in standing if isinstance(entry.statement, RETRACTABLE)]
    for entry in old:
        if isinstance(entry.statement, s.Title | s.Criteria):
            rules.require_manager(turn, question, "change this question")
        rules.require_changeable(turn, question, entry.statement)
    draft.take_back(old, "edited")
    deeds = {_deed(entry): entry for entry in standing if entry.text and entry not in old}.values()
    if any(_is_dropped(question, deed, lines) for deed in deeds):
        turn.tell(answers.ALREADY_DONE)
    settled = [*deeds, *_retracted_by_hand(question, earlier)]
    fresh = [line for line in lines if not any(_repeats(question, line, entry) for entry in settled)]
    return [_as_amended(line, old, earlier) for line in fresh]


def _deed(entry: AnyEntry) -> object:
    """Of a message's deeds of one sort, only the last is in force. Some are each of their own sort."""
    return entry.statement if isinstance(entry.statement, s.Retract | s.AddOption) else type(entry.statement)


def _retracted_by_hand(question: Question, earlier: Sequence[AnyEntry]) -> list[AnyEntry]:
    retractions = (e.statement for e in question.entries if isinstance(e.statement, s.Retract))
    positions = {retraction.position for retraction in retractions if retraction.cause == "retracted"}
    return [entry for entry in earlier if entry.position in positions]


def _repeats(question: Question, line: Line, entry: AnyEntry) -> bool:
    if isinstance(entry.statement, s.Retract) and isinstance(line.meaning, RetractLine):
        target = question.at_position(entry.statement.position)
        return target is not None and target.number == line.meaning.number
    undone = isinstance(entry.statement, s.Retract) and isinstance(line.meaning, Undo)
    return undone or line.text == entry.text or line.meaning == entry.statement


def _is_dropped(question: Question, deed: AnyEntry, lines: Sequence[Line]) -> bool:
    """Whether the edit neither repeats something that was done nor puts another in its place."""
    if any(_repeats(question, line, deed) for line in lines):
        return False
    replaced = any(type(line.meaning) is type(deed.statement) for line in lines)
    return not replaced or isinstance(deed.statement, s.AddOption)


def _as_amended(line: Line, old: Sequence[AnyEntry], earlier: Sequence[AnyEntry]) -> Line:
    for entry in old:
        as_typed = next(e for e in earlier if (e.number, e.text) == (entry.number, entry.text))
        if entry.number and line.meaning == as_typed.statement:
            return replace(line, meaning=entry.statement)
    return line
