"""How far a question's numbers have moved since some moment, and what moved them."""

import math
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from core import links
from core.entry import AnyEntry, Value
from core.question import Question
from core.statements import Follow, Forecast, Recalculate, StartingPoint

Side = Literal["team", "trail"]
Step = tuple[AnyEntry, Value | None, float]

NOTICEABLE = 0.3
"""For a probability, from 50% to 55%. For a number, a thirteenth of its 90% interval."""
_SUSPECTS = 12


class Move(NamedTuple):
    """One of the two numbers, then and now."""

    side: Side
    before: Value
    after: Value
    size: float


def as_of(question: Question, at: float) -> Question:
    """The question as it stood at some time after it was asked."""
    first, *rest = question.entries
    earlier = [first, *takewhile(lambda entry: entry.at <= at, rest)]
    if len(earlier) == len(question.entries):
        return question
    return Question(question.id, question.channel, earlier)


def trail_after(question: Question, entry: AnyEntry) -> Value | None:
    """The trail's number when an entry was made or, if it had none yet, the first that it got."""
    later = (e.trail for e in question.entries if e.position >= entry.position)
    return next((trail for trail in later if trail is not None), None)


def is_passed_on(entry: AnyEntry) -> bool:
    """Whether an entry holds a change to a part, and so was not caused by anything said here."""
    return entry.source == links.SOURCE and isinstance(entry.statement, Follow)


def _last_recalculation(question: Question, side: Side) -> AnyEntry | None:
    """The latest entry at which new rules moved a number. That is nobody's doing, so moves start after it."""
    found = None
    for last, entry in pairwise(question.entries):
        if isinstance(entry.statement, Recalculate) and getattr(entry, side) != getattr(last, side):
            found = entry
    return found


def _starting_value(question: Question, side: Side, since: float) -> Value | None:
    """The number at `since`. One that first appeared later counts from the first evidence or change of mind.

    Until then, it only shifts because opening opinions are still coming in.
    """
    if (fresh := _last_recalculation(question, side)) and fresh.at > since:
        return fresh.team if side == "team" else fresh.trail
    spoken: set[str] = set()
    for last, entry in pairwise(question.entries):
        forecast = isinstance(entry.statement, Forecast)
        evidence = entry.number and not isinstance(entry.statement, StartingPoint)
        revises = last.at <= since or evidence or is_passed_on(entry) or (forecast and entry.author in spoken)
        value: Value | None = getattr(last, side)
        if entry.at > since and revises and value is not None:
            return value
        if forecast:
            spoken.add(entry.author)
    return None


def moves(question: Question, since: float) -> list[Move]:
    """The team's move and the trail's, where they are big enough to mention."""
    found = []
    sides: tuple[Side, ...] = ("team", "trail")
    for side in sides:
        before, after = _starting_value(question, side, since), getattr(question.latest, side)
        if before is not None and after is not None:
            found.append(Move(side, before, after, question.kind.move_size(before, after)))
    return [move for move in found if move.size >= NOTICEABLE]


def steps(question: Question, side: Side) -> Iterator[Step]:
    """Each entry that still stands, with the number before its message and how far the message moved it."""
    before: Value | None = None
    for last, entry in pairwise(question.entries):
        if (entry.source, entry.at) != (last.source, last.at):
            before = getattr(last, side)
        if entry.position not in question.retracted:
            after = getattr(entry, side)
            known = before is not None and after is not None
            yield entry, before, question.kind.move_size(before, after) if known else 0


def _left_of_move(question: Question, move: Move, line: AnyEntry) -> float:
    without = question.kind.trail_if_sound(question.trail.without(line.number))
    return math.inf if without is None else question.kind.move_size(move.before, without)


def _part_behind(question: Question, move: Move, recent: list[Step]) -> AnyEntry | None:
    """The change to a part that did most for a move, if such changes made at least half of it."""
    size, gains = question.kind.move_size, []
    for entry, before, _ in recent:
        if is_passed_on(entry):
            gains.append((size(before, move.after) - size(getattr(entry, move.side), move.after), entry))
    if sum(gain for gain, _ in gains) < move.size / 2:
        return None
    return max(gains, key=lambda pair: pair[0])[1]


def cause(question: Question, move: Move, since: float) -> AnyEntry | None:
    """The new line without which least of the trail's move would be left, or what made most of the team's.

    If parts made most of it, this is a `Follow`. None if it came from something else, such as a withdrawal.
    """
    recent = [step for step in steps(question, move.side) if step[0].at > since and step[2]]
    if fresh := _last_recalculation(question, move.side):
        recent = [step for step in recent if step[0].position > fresh.position]
    if followed := _part_behind(question, move, recent):
        return followed
    if move.side == "team":
        gains = [
            (question.kind.move_size(before, move.after) - question.kind.move_size(e.team, move.after), e)
            for e, before, _ in recent
            if isinstance(e.statement, Forecast) or e in question.eliminations
        ]
    else:
        standing = {line.position for line in question.trail.lines}
        lines = [entry for entry, *_ in sorted(recent, key=lambda s: -s[2]) if entry.position in standing]
        gains = [(move.size - _left_of_move(question, move, line), line) for line in lines[:_SUSPECTS]]
    gain, entry = max(gains, key=lambda pair: pair[0], default=(0, None))
    return entry if gain > 0 else None
