"""Freezing what one question says, for the questions that build on it."""

from collections.abc import Mapping
from dataclasses import replace

from core.question import Question
from core.refusal import Refusal
from core.statements import Follow, Outlook, Reference

SOURCE = "links"
"""The source of the entries that a change to another question makes."""


def frozen(part: Question, now: float) -> Follow:
    """What a question now says to its whole channel. While its forecasts are hidden, that is its trail."""
    seen = part.seen_by(None, now)
    outcome = seen.resolution.statement.outcome if seen.resolution else None
    outlook = _outlook(seen) if outcome in (None, "ambiguous") else Outlook()
    scale = seen.kind.scale.name
    return Follow(
        part=Reference(question=part.id),
        kind=seen.ask.kind,
        outlook=outlook,
        outcome=outcome,
        unit="%" if scale == "share" else seen.unit,
        whole=scale == "count",
    )


def outcome_only(follow: Follow) -> Follow:
    """What is kept of a condition. Its chance does not matter to the question that it is the condition of."""
    return follow.model_copy(update={"outlook": Outlook()})


def _outlook(question: Question) -> Outlook:
    if question.headline is None:
        return Outlook()
    pooled = question.forecasts.values() if question.latest.team is not None else []
    try:
        return question.kind.outlook(question.headline, [e.statement.belief for e in pooled], question.trail)
    except Refusal:  # its far tails are too large to work with
        return Outlook()


def renumbered(question: Question, numbers: Mapping[int, int]) -> Question:
    """A question whose parts have been given other numbers.

    A part that is not among the `numbers` gets a negative one, which no question can ever have.
    """
    known = question.trail.followed
    lowest = min([0, *known])
    moves = {id: numbers.get(id, id if id < 0 else lowest - id) for id in known}
    entries = [replace(entry, statement=entry.statement.renumbered(moves)) for entry in question.entries]
    return Question(question.id, question.channel, entries)
