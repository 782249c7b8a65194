"""Ending a round of an anonymous question or a premortem, the words that it shows, and its scores."""

import hashlib
from collections.abc import Sequence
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
    """Whether so many people have answered in an anonymous round that nobody can be picked out."""
    return question.ask.anonymous and question.answer_count >= limits.FEWEST_UNNAMED


def own_results(question: Question) -> dict[str, Result]:
    """Each person's result on an anonymous question, for their eyes alone.

    A peer score tells something of the others' forecasts, so there is none unless a round was revealed.
    """
    found = {who: result for who, result in results(question).items() if who not in (TEAM, TRAIL)}
    if question.rounds:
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
    said = [entry for entry in question.standing() if start < entry.position < end.position]
    shown = [e for e in said if isinstance(e.statement, s.Reason) and e.statement.risk == of_risks]
    found = {entry.label: entry for entry in shown + ([] if of_risks else _with_reasons(said)) if entry.label}
    return [
        found[words] for words in sorted(found, key=lambda words: hashlib.sha256(words.encode()).digest())
    ]


def _with_reasons(said: Sequence[AnyEntry]) -> list[AnyEntry]:
    """Each person's last forecast that gave a reason, unless they withdrew. One word alone is just a unit."""
    latest: dict[str, AnyEntry] = {}
    for entry in said:
        if isinstance(entry.statement, s.Withdraw):
            latest.pop(entry.author, None)
        elif isinstance(entry.statement, s.Forecast) and " " in entry.label:
            latest[entry.author] = entry
    return list(latest.values())
