"""What resolved questions say about a new one that is like them: a base rate, and how late they ran."""

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from core import statements as s
from core.entry import DAY, Interval
from core.kinds.base import Past
from core.question import Question
from core.refusal import Refusal


def _past(question: Question) -> Past | None:
    if question.resolution is None or (outcome := question.resolution.statement.outcome) == "ambiguous":
        return None
    return Past(question.ask, question.unit, question.opened, outcome)


def can_teach(earlier: Question, question: Question) -> bool:
    """Whether an earlier question's outcome is one that this question could have too."""
    past = _past(earlier)
    if past is None or past.ask.kind != question.ask.kind or earlier.id == question.id:
        return False
    return question.kind.case(past, question.unit) is not None


def base_rate(question: Question, earlier: Sequence[Question], now: float) -> s.Statement | None:
    """The starting point that earlier questions give, unless their outcomes are too few or too alike."""
    teachers = sorted((each for each in earlier if can_teach(each, question)), key=lambda each: each.opened)
    cases = [question.kind.case(past, question.unit) for past in map(_past, teachers) if past]
    try:
        start = question.kind.base_rate(cases, question.unit, now) if cases else None
        if start:
            question.kind.require_fit(start)
    except Refusal:
        return None
    return start


class Lateness(NamedTuple):
    """Of so many `questions`, how many were `late`, and by how many `days` at the median of those."""

    questions: int
    late: int
    days: float


def _lateness(delays: Sequence[float]) -> Lateness | None:
    late = [days for days in delays if days >= 1]
    return Lateness(len(delays), len(late), median(late)) if late else None


def _first_expected(question: Question) -> float | None:
    """The middle of a date question's headline, a day after it first had one, when opinions were in."""
    headlines = [(at, team or trail) for at, team, trail in question.history() if team or trail]
    early = [value for at, value in headlines if at <= headlines[0][0] + DAY]
    return early[-1].median if early and isinstance(early[-1], Interval) else None


def overruns(earlier: Sequence[Question]) -> Lateness | None:
    """How much later than first expected the outcomes of some date questions came. None if none was late."""
    delays = []
    for question in earlier:
        past = _past(question)
        if (
            past
            and math.isfinite(question.kind.known_by(past.outcome))
            and (day := _first_expected(question))
        ):
            delays.append(float(past.outcome) - day)
    return _lateness(delays)


def postponements(earlier: Sequence[Question]) -> Lateness | None:
    """How far the deadlines of some questions were put back. None if none was."""
    return _lateness([(q.closes - q.ask.closes) / DAY for q in earlier if q.closes and q.ask.closes])
