"""Ending a round of an anonymous question or a premortem, the words that it shows, and its scores."""

import hashlib
from dataclasses import replace

from core import limits
from core import statements as s
from core.entry import AnyEntry
from core.question import Question
from core.results import Result, results
from core.scores import TEAM, TRAIL


def revealing(question: Question, noon: float) -> s.Reveal:
    """The reveal of this round's forecasts, in an order that tells nothing. For `noon`, see `untraceable`."""
    beliefs = (question.kind.untraceable(e.statement.belief, noon) for e in question.unrevealed)
    return s.Reveal(shown=tuple(sorted(beliefs, key=repr)))


def has_enough(question: Question) -> bool:
    """Whether so many people have answered in this round that nobody can be picked out."""
    return question.answer_count >= limits.FEWEST_UNNAMED


def own_results(question: Question) -> dict[str, Result]:
    """Each person's result on an anonymous question, for their eyes alone.

    A peer score against one other person would give that person's forecast away, so then there is none.
    """
    found = {who: result for who, result in results(question).items() if who not in (TEAM, TRAIL)}
    if sum(result.score is not None for result in found.values()) >= limits.FEWEST_UNNAMED:
        return found
    return {
        who: replace(result, score=result.score and replace(result.score, peer=0, points=0, weight=0))
        for who, result in found.items()
    }


def words_shown(question: Question, end: AnyEntry) -> list[AnyEntry]:
    """The reasons that a `Reveal` showed, or the risks that a `RevealRisks` did, shuffled.

    They are sorted by a hash of the words alone, so the order is the same each time and cannot be undone.
    """
    of_risks = isinstance(end.statement, s.RevealRisks)
    ends = question.premortems if of_risks else question.rounds
    start = max((each.position for each in ends if each.position < end.position), default=0)
    found = {
        entry.label: entry
        for entry in question.standing()
        if start < entry.position < end.position and entry.label and _is_of(entry.statement, of_risks)
    }
    return [
        found[words] for words in sorted(found, key=lambda words: hashlib.sha256(words.encode()).digest())
    ]


def _is_of(statement: s.Statement, risks: bool) -> bool:
    if isinstance(statement, s.Reason):
        return statement.risk == risks
    return isinstance(statement, s.Forecast) and not risks
