"""What a resolved question says about each forecaster, the team, the trail and each piece of evidence."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

from core import deadlines
from core.calibration import Call
from core.entry import AnyEntry, Entry, Value
from core.moves import as_of
from core.question import Question
from core.scores import LEAST_WEIGHT, TEAM, TRAIL, HeldForecast, Score, score
from core.statements import Forecast, Outcome, Resolve, Retract, View
from core.trail import Trail

_FLEETING = 0.05
"""Forecasts taken back within this share of a question's life say nothing of their author's calibration."""


class Tenure(NamedTuple):
    """The time for which a forecast was its author's standing one."""

    start: float
    end: float
    entry: Entry[Any]


@dataclass(frozen=True)
class Result:
    """One forecaster's result on one question.

    `calls` are (probability, whether it happened, share of the question) for calibration.
    `rated` is (the trail's bits without the lines that they rated, the bits that they gave, whether yes).
    `held` is whether their last 90% interval held the outcome.
    """

    score: Score | None = None
    held: bool | None = None
    calls: list[Call] = field(default_factory=list)
    rated: tuple[float, float, bool] | None = None


def known_at(question: Question) -> float:
    """When the outcome of a resolved question was known."""
    assert question.resolution
    return deadlines.known_at(question.kind, question.resolution)


def _ends(steps: Sequence[tuple[Any, ...]]) -> list[float]:
    """When each step gives way to the next, for steps that start with their time."""
    return [step[0] for step in steps[1:]] + [math.inf] if steps else []


def _tenures(question: Question) -> Iterator[Tenure]:
    """Each forecast with the time for which it stood. Edits and retractions count from their own moment."""
    views = {e.position: e for e in question.entries if isinstance(e.statement, View)}
    changes: dict[str, list[tuple[float, int, Entry[Any]]]] = defaultdict(list)
    for entry in question.entries:
        target = views.get(entry.statement.position if type(entry.statement) is Retract else entry.position)
        if target:
            changes[target.author].append((max(entry.at, target.at), entry.position, target))
    for own in changes.values():
        own.sort(key=lambda change: change[:2])
        live: dict[int, Entry[Any]] = {}
        top: Entry[Any] | None = None
        for (start, position, target), end in zip(own, _ends(own), strict=True):
            if position == target.position:
                live[position] = target
                top = target if top is None or target.recency > top.recency else top
            else:
                live.pop(target.position, None)
                top = max(live.values(), key=lambda entry: entry.recency, default=None)
            if top and type(top.statement) is Forecast:
                yield Tenure(start, end, top)


def _outside(forecasts: list[HeldForecast], pauses: Sequence[tuple[float, float]]) -> list[HeldForecast]:
    """What is left of some forecasts without the pauses."""
    for start, end in pauses:
        before = [held._replace(end=min(held.end, start)) for held in forecasts if held.start < start]
        after = [held._replace(start=max(held.start, end)) for held in forecasts if held.end > end]
        forecasts = before + after
    return forecasts


def _points(result: Result) -> float:
    return result.score.points if result.score else math.inf


def results(question: Question) -> dict[str, Result]:
    """Everyone's result. There are none unless the question is resolved, and not as ambiguous.

    Whoever moved the deadline gets no more than they would have had it stayed.
    """
    if not question.resolution or (resolve := question.resolution.statement).outcome == "ambiguous":
        return {}
    found = _results(question, resolve, resolve.scored_until or question.closes, resolve.pauses)
    if resolve.first_until and (movers := deadlines.movers(question.entries)):
        unmoved = _results(question, resolve, resolve.first_until, ())
        for who in movers & found.keys() & unmoved.keys():
            found[who] = min(found[who], unmoved[who], key=_points)
    return found


def _results(
    question: Question, resolve: Resolve, closes: float | None, pauses: Sequence[tuple[float, float]]
) -> dict[str, Result]:
    """Everyone's result over one window. A question that outlasted its first deadline counts in full."""
    outcome, known = resolve.outcome, known_at(question)
    ended = known if closes is None else min(known, closes)
    kind, tenures = question.kind, [tenure for tenure in _tenures(question) if tenure.start <= ended]
    people = [
        HeldForecast(entry.author, start, end, *kind.mark(entry.statement.belief, outcome))
        for start, end, entry in tenures
    ]
    scores = score(
        _outside(people, pauses),
        rivals=_outside(_rivals(question, people, outcome), pauses),
        opened=question.opened,
        closes=closes,
        known_at=known,
        options=kind.outcome_count,
        least_weight=1 if known > (resolve.first_until or math.inf) else LEAST_WEIGHT,
    )
    meant = {entry.author for _, end, entry in tenures if end >= ended}
    meant |= {who for who, own in scores.items() if own.presence >= _FLEETING}
    calls: dict[str, list[Call]] = defaultdict(list)
    last_beliefs = {}
    for start, end, entry in tenures:
        if entry.author in meant:
            last_beliefs[entry.author] = belief = entry.statement.belief
            if (stood := min(end, ended) - start) > 0:
                calls[entry.author] += [(p, true, stood) for p, true in kind.calls(belief, outcome)]
    closing, ending = as_of(question, ended).latest, as_of(question, known)
    last_words = {who: kind.value(belief) for who, belief in last_beliefs.items()}
    held = {
        who: kind.holds(value, outcome)
        for who, value in (last_words | {TEAM: closing.team, TRAIL: closing.trail}).items()
        if value is not None
    }
    rated = kind.rated(ending.trail, ending.latest.trail, outcome)
    return {
        who: Result(scores.get(who), held.get(who), _as_one_question(calls[who]), rated.get(who))
        for who in scores.keys() | rated.keys()
    }


def _rivals(question: Question, people: list[HeldForecast], outcome: Outcome) -> list[HeldForecast]:
    steps = question.history()
    history = [
        (start, end, team, trail) for (start, team, trail), end in zip(steps, _ends(steps), strict=True)
    ]
    stages = cache(partial(_stages, question))  # only some kinds need them
    return question.kind.rivals(people, history, lambda value: stages()[value], outcome)


def _stages(question: Question) -> dict[Value | None, Trail]:
    """For each number that the trail has had, the trail as it last stood with that number."""
    ends = {entry.trail: end for end, entry in enumerate(question.entries, 1)}
    stage, stages = Question(question.id, question.channel, question.entries[:1]), {}
    for value in sorted(ends, key=ends.__getitem__):
        stage = stage.after(*question.entries[len(stage.entries) : ends[value]])
        stages[value] = stage.trail
    return stages


def _as_one_question(calls: list[Call]) -> list[Call]:
    """Weights that add up to 1, so that updating often does not count a question many times."""
    total = math.fsum(stood for *_, stood in calls)
    return [(p, happened, stood / total) for p, happened, stood in calls]


def contributions(question: Question, most: int) -> list[tuple[AnyEntry, float]]:
    """Evidence from the most helpful to the most misleading, in bits of support for what happened.

    Each line is judged by leaving it out, which is slow, so only the `most` latest are.
    """
    assert question.resolution
    kind, trail, outcome = question.kind, question.trail, question.resolution.statement.outcome
    whole = kind.support(trail, outcome)
    if not whole:
        return []
    lines = trail.evidence[-most:]
    left_out = zip(lines, kind.supports((trail.without(e.number) for e in lines), outcome), strict=True)
    return sorted(((e, math.log2(whole / rest)) for e, rest in left_out if rest), key=lambda pair: -pair[1])
