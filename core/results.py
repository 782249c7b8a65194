"""What a resolved question says about each forecaster, the team, the trail and each piece of evidence."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from core import deadlines, evidence, quantity
from core.entry import AnyEntry, Entry, Interval, Value
from core.inference import Distribution, Posterior
from core.kinds import YesNo
from core.moves import as_of
from core.odds import to_bits
from core.options import catch_all
from core.question import VIEWS, Question
from core.refusal import Refusal
from core.scores import LEAST_WEIGHT, HeldForecast, Score, brier, score
from core.statements import Forecast, Outcome, Resolve, Retract, Shares
from core.trail import Trail

TEAM, TRAIL = "#team", "#trail"
"""Scored beside the people. No person's ID can start with `#`."""

_FLEETING = 0.05
"""Forecasts taken back within this share of a question's life say nothing of their author's calibration."""

Spell = tuple[float, float, Entry[Any]]
Call = tuple[float, bool, float]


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
    return deadlines.known_at(question.ask, question.resolution)


def _ends(steps: Sequence[tuple[Any, ...]]) -> list[float]:
    """When each step gives way to the next, for steps that start with their time."""
    return [step[0] for step in steps[1:]] + [math.inf] * bool(steps)


def _spells(question: Question) -> Iterator[Spell]:
    """Each forecast with the time for which it stood. Edits and retractions count from their own moment."""
    views = {e.position: e for e in question.entries if type(e.statement) in VIEWS}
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
                yield start, end, top


def _shares(value: Value) -> tuple[float, ...]:
    assert not isinstance(value, Interval)
    return value if isinstance(value, tuple) else (value, 1 - value)


def _happened(outcome: Outcome) -> int:
    return outcome if isinstance(outcome, int) else ("yes", "no").index(outcome)


def _density(given: Distribution | Posterior, never: float, outcome: Outcome) -> float:
    if isinstance(outcome, str):
        return never
    return (1 - never) * math.exp(min(690, float(given.logpdf(outcome))))


def support(question: Question, trail: Trail) -> float | None:
    """The probability, or the density, that a trail gives to what happened."""
    assert question.resolution
    outcome = question.resolution.statement.outcome
    try:
        if isinstance(value := question.kind.trail(trail), Interval):
            found = quantity.infer(trail)
            return _density(found.posterior, found.never, outcome) if found else None
    except Refusal:
        return None
    return None if value is None else _shares(value)[_happened(outcome)]


def _discrete_stands(question: Question, spells: list[Spell], happened: int) -> list[HeldForecast]:
    def stand(who: str, start: float, end: float, value: Value) -> HeldForecast:
        shares = _shares(question.kind.widened(value))
        return HeldForecast(who, start, end, shares[happened], brier(shares, happened))

    stands = [
        stand(e.author, start, end, question.kind.value(e.statement.belief)) for start, end, e in spells
    ]
    history = question.history()
    for (start, team, trail), end in zip(history, _ends(history), strict=True):
        stands += [stand(who, start, end, v) for who, v in ((TEAM, team), (TRAIL, trail)) if v is not None]
    return stands


def _density_stands(question: Question, spells: list[Spell], outcome: Outcome) -> list[HeldForecast]:
    stands = []
    for start, end, entry in (spell for spell in spells if spell[0] < spell[1]):
        belief = entry.statement.belief
        stands.append(
            HeldForecast(entry.author, start, end, _density(*quantity.blend([belief], [1]), outcome))
        )
    changes = [(s.start, 1, s.who, s.p) for s in stands] + [(s.end, 0, s.who, 0) for s in stands]
    members: dict[str, float] = {}
    ordered = sorted(changes)
    for (start, joins, who, p), end in zip(ordered, _ends(ordered), strict=True):
        members.pop(who, None)
        if joins:
            members[who] = p
        if members and start < end:
            stands.append(HeldForecast(TEAM, start, end, math.fsum(members.values()) / len(members)))
    last = {entry.trail: entry for entry in question.entries}  # every entry with this value had these lines
    marks = {v: support(question, question.before(e.position + 1).trail) for v, e in last.items() if v}
    history = question.history()
    for (start, _, trail), end in zip(history, _ends(history), strict=True):
        if trail and (mark := marks[trail]) is not None:
            stands.append(HeldForecast(TRAIL, start, end, mark))
    return stands


def _ratings(question: Question, yes: bool) -> dict[str, tuple[float, float, bool]]:
    found: dict[str, tuple[float, float, bool]] = {}
    if isinstance(question.kind, YesNo) and isinstance(trail := question.latest.trail, float):
        counted = evidence.counted_bits(question.trail)
        for number, rated in evidence.ratings(question.trail).items():
            for who, bits in rated.items():
                without, given, _ = found.get(who, (to_bits(trail), 0, yes))
                found[who] = without - counted[number], given + bits, yes
    return found


def _outside(stands: list[HeldForecast], pauses: Sequence[tuple[float, float]]) -> list[HeldForecast]:
    """What is left of some stands without the pauses."""
    for start, end in pauses:
        before = [stand._replace(end=min(stand.end, start)) for stand in stands if stand.start < start]
        after = [stand._replace(start=max(stand.start, end)) for stand in stands if stand.end > end]
        stands = before + after
    return stands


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
    spells = [spell for spell in _spells(question) if spell[0] <= ended]
    options = {"yesno": 2, "choice": len(question.ask.options)}.get(question.ask.kind)
    if options:
        stands = _discrete_stands(question, spells, _happened(outcome))
    else:
        stands = _density_stands(question, spells, outcome)
    stands = _outside(stands, pauses)
    scores = score(
        [stand for stand in stands if stand.who not in (TEAM, TRAIL)],
        rivals=[stand for stand in stands if stand.who in (TEAM, TRAIL)],
        opened=question.opened,
        closes=closes,
        known_at=known,
        options=options,
        least_weight=1 if known > (resolve.first_until or math.inf) else LEAST_WEIGHT,
    )
    meant = {entry.author for _, end, entry in spells if end >= ended}
    meant |= {who for who, own in scores.items() if own.presence >= _FLEETING}
    spells = [spell for spell in spells if spell[2].author in meant]
    calls = _calls(question, spells, _happened(outcome), ended) if options else {}
    held = {} if options or isinstance(outcome, str) else _held(as_of(question, ended), spells, outcome)
    ratings = _ratings(as_of(question, known), outcome == "yes")
    return {
        who: Result(scores.get(who), held.get(who), _as_one_question(calls.get(who, [])), ratings.get(who))
        for who in scores.keys() | ratings.keys()
    }


def _calls(question: Question, spells: list[Spell], happened: int, ended: float) -> dict[str, list[Call]]:
    """Each probability that each person gave, whether it came true, and for how long it stood."""
    calls: dict[str, list[Call]] = defaultdict(list)
    for start, end, entry in spells:
        if (stood := min(end, ended) - start) > 0:
            belief = entry.statement.belief
            said = belief.shares if isinstance(belief, Shares) else (belief.p,)
            true: int | None = happened
            if question.ask.options and happened >= len(said):  # it was added after this forecast
                true = catch_all(question.ask.options[: len(said)])
            calls[entry.author] += [(p, k == true, stood) for k, p in enumerate(said)]
    return calls


def _held(question: Question, spells: list[Spell], outcome: float) -> dict[str, bool]:
    """Whether each person's last range held the outcome, and the team's and the trail's."""
    beliefs = {entry.author: entry.statement.belief for *_, entry in spells}
    values = {who: question.kind.value(belief) for who, belief in beliefs.items()}
    last = values | {TEAM: question.latest.team, TRAIL: question.latest.trail}
    return {who: _holds(question, v, outcome) for who, v in last.items() if isinstance(v, Interval)}


def _holds(question: Question, interval: Interval, outcome: float) -> bool:
    """Whether an interval holds the outcome, its own ends included: for a date, their whole days."""
    slack = 0.5 * (question.ask.kind == "date") + 1e-9 * (interval.q95 - interval.q05)
    return interval.q05 - slack <= outcome <= interval.q95 + slack


def _as_one_question(calls: list[Call]) -> list[Call]:
    """Weights that add up to 1, so that updating often does not count a question many times."""
    total = math.fsum(stood for *_, stood in calls)
    return [(p, happened, stood / total) for p, happened, stood in calls]


def contributions(question: Question, most: int) -> list[tuple[AnyEntry, float]]:
    """Evidence from the most helpful to the most misleading, in bits of support for what happened.

    Each line is judged by leaving it out, which is slow, so only the `most` latest are.
    """
    whole = support(question, question.trail)
    if not whole:
        return []
    left_out = [
        (e, support(question, question.trail.without(e.number))) for e in question.trail.evidence[-most:]
    ]
    return sorted(((e, math.log2(whole / rest)) for e, rest in left_out if rest), key=lambda pair: -pair[1])
