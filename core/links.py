"""Freezing what one question says, for the questions that build on it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from weakref import WeakKeyDictionary

from core.entry import AnyEntry
from core.question import Question
from core.refusal import Refusal, require
from core.statements import Follow, Formula, Outlook, Reference

SOURCE = "links"
"""The source of the entries that a change to another question makes."""
_NUMBERED = re.compile(r"\b[Qq]([0-9]{1,9})\b")
_FROZEN = WeakKeyDictionary[Question, dict[bool, Follow]]()
"""Freezing a distribution is slow, so it is kept for each version of a question, hidden or not."""


def frozen(part: Question, now: float) -> Follow:
    """What a question now says to its whole channel. While its forecasts are hidden, that is its trail."""
    known, hidden = _FROZEN.setdefault(part, {}), part.hidden(now)
    if hidden not in known:
        known[hidden] = _freeze(part.seen_by(None, now))
    return known[hidden]


def _freeze(seen: Question) -> Follow:
    outcome = seen.resolution.statement.outcome if seen.resolution else None
    outlook = _outlook(seen) if outcome in (None, "ambiguous") else Outlook()
    return Follow(
        part=Reference(question=seen.id),
        outlook=outlook,
        outcome=outcome,
        unit=seen.kind.unit_in_formulas(seen.unit),
        whole=bool(seen.kind.scale.grain),
    )


def filled_in(formula: Formula, find: Callable[[int], Question], now: float) -> Formula:
    """A formula with what the questions in it now say, for one that will not follow them."""
    said = {}
    for reference in formula.references():
        part = find(reference.question)
        require_answer(part, reference, as_event=False)
        said[part.id] = frozen(part, now)
    return formula.given(said)


def require_answer(part: Question, reference: Reference, *, as_event: bool) -> None:
    """Refuse a reference that has no one value, or `as_event`, one that cannot come true or false."""
    options = part.ask.options
    if reference.option is not None:
        require(0 <= reference.option < len(options), f"Q{part.id} has no such option.")
    elif as_event or reference.negated:
        require(
            "yes" in part.kind.outcome_words,
            f"Q{part.id} is a {part.kind.name} question. That needs a yes/no question, or one option.",
        )
    elif options:
        raise Refusal(
            f"Q{part.id} has several options, so it has no one value. Name one: `Q{part.id} is {options[0]}`."
        )


def outcome_only(follow: Follow) -> Follow:
    """What is kept of a condition. Its chance does not matter to the question that it is the condition of."""
    return follow.model_copy(update={"outlook": Outlook()})


def _outlook(question: Question) -> Outlook:
    if question.headline is None:
        return Outlook()
    pooled = question.pooled if question.latest.team is not None else []
    try:
        return question.kind.outlook(question.headline, pooled, question.trail)
    except Refusal:  # its far tails are too large to work with
        return Outlook()


def renumbered(question: Question, numbers: Mapping[int, int]) -> Question:
    """A question whose parts have been given other numbers.

    A part that is not among the `numbers` gets a negative one, which no question can ever have.
    """
    known = {id for entry in question.entries for id in entry.statement.question_numbers()}
    lowest = min([0, *known])
    moves = {id: numbers.get(id, id if id < 0 else lowest - id) for id in known}
    return Question(question.id, question.channel, [_moved(entry, moves) for entry in question.entries])


def _moved(entry: AnyEntry, moves: Mapping[int, int]) -> AnyEntry:
    """In its words, only the questions that its statement names change, since `Q3` may also be a quarter."""
    named = {id: moves[id] for id in entry.statement.question_numbers() if moves[id] != id}

    def spelled(old: re.Match[str]) -> str:
        if (new := named.get(int(old[1]))) is None:
            return old[0]
        return f"Q{new}" if new > 0 else "Q?"

    text, label = (_NUMBERED.sub(spelled, words) for words in (entry.text, entry.label))
    return replace(entry, statement=entry.statement.renumbered(moves), text=text, label=label)
