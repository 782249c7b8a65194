"""Noticing that a question's stored numbers came from rules that have since changed."""

import math
from collections.abc import Mapping
from dataclasses import astuple, replace

from core.entry import NOBODY, Entry, Interval, Prospects, Value
from core.question import Question
from core.refusal import Refusal
from core.statements import Recalculate

_TOLERANCE = 1e-6
"""Anything closer is rounding, which differs between machines and between versions of libraries."""


def same(one: Value | None, other: Value | None) -> bool:
    """Whether two answers differ only by rounding.

    >>> same(0.3, 0.1 + 0.2), same(0.3, 0.31), same(0.3, None)
    (True, False, False)
    """
    if isinstance(one, Interval) and isinstance(other, Interval):
        gaps = one.q05 - other.q05, one.median - other.median, one.q95 - other.q95
        return max(map(abs, gaps)) <= _TOLERANCE * (one.q95 - one.q05) and same(one.never, other.never)
    if isinstance(one, Prospects) and isinstance(other, Prospects):
        return same(astuple(one), astuple(other))
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, float | int) and isinstance(other, float | int):
        return math.isclose(one, other, rel_tol=_TOLERANCE)
    return one is other


def _fresh_team(question: Question) -> Value | None:
    try:
        return question.team_value()
    except Refusal:
        return question.latest.team


def is_outdated(question: Question) -> bool:
    """Whether today's rules give other numbers than those stored. No forecast may have been concealed."""
    stored = question.latest
    return not (same(stored.team, _fresh_team(question)) and same(stored.trail, question.trail_value()))


def recalculated(question: Question, now: float, repeats: Mapping[int, int]) -> Question:
    """The question with one more entry, which holds today's numbers. Itself, if it has them already.

    `repeats` has the `same_as` of each line, by its position, that has only now been found to be a repeat.
    """
    if not repeats and not is_outdated(question):
        return question
    stored, said = question.latest, Recalculate(repeats=tuple(repeats.items()))
    entry = Entry(stored.position + 1, NOBODY, now, now, f"recalculation {now}", said)
    team, trail = _fresh_team(question), question.after(entry).trail_value()
    entry = replace(
        entry,
        team=stored.team if same(stored.team, team) else team,
        trail=stored.trail if same(stored.trail, trail) else trail,
    )
    return question.after(entry)


def team_is_narrowed(question: Question) -> bool:
    """Whether the stored team number leaves out what has been ruled out. The first release's did not."""
    team, beliefs = question.latest.team, question.pooled
    return (
        team is not None
        and question.kind.overrules(question.trail, beliefs)
        and same(team, _fresh_team(question))
    )
