"""Doing the slow sums behind some lines before the write lock is taken."""

from collections.abc import Sequence
from contextlib import suppress

from bot.language.reading import Line, Unsure
from bot.language.statements.expressions import formula_in
from bot.usecases.act import TRIAL, Act
from bot.usecases.entries.draft import Draft
from core.refusal import Refusal
from core.statements import Parts


def rehearse(act: Act, id: int, lines: Sequence[Line]) -> None:
    """Say the lines that have formulas or parts, and store nothing.

    That freezes the questions in them and works the formulas out. Both are remembered, so that recording the
    same lines is quick. Any mistake is left for the recording to report.
    """
    slow = [line for line in lines if formula_in(line.meaning) or isinstance(line.meaning, Parts)]
    if slow and (question := act.store.questions.get(id)) and question.channel == act.channel:
        with suppress(Refusal, Unsure):
            draft = Draft(Act(act.store, act.person, act.channel, TRIAL, act.at), question)
            draft.say(slow)
            draft.before.extended(draft.entries)
