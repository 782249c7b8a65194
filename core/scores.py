"""Scores for a resolved question of any kind, and the figure that ranks a board.

The baseline and peer scores are Metaculus's (scoring/score_math.py in github.com/Metaculus/metaculus).
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TEAM, TRAIL = "#team", "#trail"
"""Scored beside the people. No person's ID can start with `#`."""

EDGE = 0.001
DENSITY_LIMITS = (1e-300, 1e300)
DENSITY_FLOOR = 0.01
LEAST_WEIGHT = 0.25
SHRINKAGE = 3.0

Floats = NDArray[np.float64]


class ForecastMark(NamedTuple):
    """The probability, or the density, that a forecast gave to what happened, and its Brier score."""

    p: float
    brier: float | None = None


class HeldForecast(NamedTuple):
    """A forecast and its mark. It stood until `end` (that may be infinite) or its author's next one."""

    who: str
    start: float
    end: float
    p: float
    brier: float | None = None


@dataclass(frozen=True)
class Score:
    """How one forecaster did on one question.

    Attributes:
        peer: 100 ln(p ÷ the others' geometric mean), averaged over the scheduled window; absence scores 0.
        baseline: 100 ln(K p) ÷ ln K for K options, averaged likewise. None for a density.
        brier: The Brier score, averaged over the time that their forecasts stood.
        coverage: The share of the scheduled window for which they had a forecast.
        presence: The same as a share of the time until the outcome was known: the one to show people.
        points: What a board adds up: `peer`, scaled up if the question ended in its first quarter.
        weight: How much of a question `points` rests on. Time with under two people counts for nothing.
    """

    peer: float
    baseline: float | None
    brier: float | None
    coverage: float
    presence: float
    points: float
    weight: float


def brier(shares: Sequence[float], happened: int) -> float:
    """Return ½ Σ (share − outcome)², from 0 (perfect) to 1, given the index of the option that happened.

    This is Brier's score halved, so that with two options it is the familiar (p − outcome)².

    >>> round(brier([0.7, 0.3], happened=0), 4)
    0.09
    """
    return sum((share - (option == happened)) ** 2 for option, share in enumerate(shares)) / 2


def mean_of(people: Sequence[HeldForecast]) -> list[HeldForecast]:
    """The team as a forecaster whose density is the mean of its members', as they come and go."""
    lasting = [held for held in people if held.start < held.end]
    changes = sorted(
        [(h.start, True, h.who, h.p) for h in lasting] + [(h.end, False, h.who, 0) for h in lasting]
    )
    members: dict[str, float] = {}
    team = []
    for (start, joins, who, p), (end, *_) in pairwise(changes):
        members.pop(who, None)
        if joins:
            members[who] = p
        if members and start < end:
            team.append(HeldForecast(TEAM, start, end, math.fsum(members.values()) / len(members)))
    return team


def standing(total_peer: float, total_coverage: float) -> float:
    """Return a board's figure, Σ points ÷ (Σ weight + 3), from the sums of someone's `Score`s.

    It is their mean peer score had they also tied on three more questions. Metaculus shrinks with 30,
    which a team that resolves a few questions a month would take most of a year to outweigh.

    >>> standing(60, 1), standing(360, 9)
    (15.0, 30.0)
    """
    return total_peer / (total_coverage + SHRINKAGE)


def score(
    forecasts: Sequence[HeldForecast],
    *,
    opened: float,
    closes: float | None,
    known_at: float,
    options: int | None,
    rivals: Sequence[HeldForecast] = (),
    least_weight: float = LEAST_WEIGHT,
) -> dict[str, Score]:
    """Score everyone who had a forecast between the opening and the close or the outcome, if sooner.

    `options` is None where `p` is a density. `rivals`, such as the Team and the Trail, are compared with
    the people, and change nobody else's score. On a board it counts as at least `least_weight` of a question.

    >>> forecasts = [HeldForecast("ana", 0, math.inf, 0.9), HeldForecast("ben", 0, math.inf, 0.1)]
    >>> ana = score(forecasts, opened=0, closes=10, known_at=5, options=2)["ana"]
    >>> round(ana.peer, 2), round(ana.baseline, 2), ana.coverage, ana.presence
    (109.86, 42.4, 0.5, 1.0)
    """
    deadline = known_at if closes is None else closes
    ended = min(known_at, deadline)
    people = _within(forecasts, opened, ended)
    everyone = people + _within(rivals, opened, ended)
    if not everyone:
        return {}
    lived = (ended - opened) / (deadline - opened) if deadline > opened else 1.0
    leads, contested = _leads(everyone, len(people), densities=options is None)
    rows: dict[str, list[int]] = defaultdict(list)
    for row, held in enumerate(everyone):
        rows[held.who].append(row)
    return {
        who: _total(
            [everyone[row] for row in own],
            lead=sum(leads[row] for row in own),
            contested=sum(contested[row] for row in own),
            lived=lived,
            stake=max(lived, least_weight),
            options=options,
        )
        for who, own in rows.items()
    }


def _within(forecasts: Sequence[HeldForecast], opened: float, ended: float) -> list[HeldForecast]:
    """Cut forecasts to the question's life, and measure their times from 0 at its start to 1 at its end."""
    if ended < opened:
        return []
    forecasts = sorted(forecasts, key=lambda held: held.start)
    if ended == opened:
        latest = {s.who: s for s in forecasts if s.start <= opened <= s.end}
        return [s._replace(start=0.0, end=1.0) for s in latest.values()]
    kept, life = [], ended - opened
    replaced: dict[str, float] = {}
    for s in reversed(forecasts):
        start, end = max(s.start, opened), min(s.end, ended, replaced.get(s.who, ended))
        replaced[s.who] = s.start
        if start < end:
            kept.append(HeldForecast(s.who, (start - opened) / life, (end - opened) / life, s.p, s.brier))
    return kept[::-1]


def _total(
    own: list[HeldForecast], *, lead: float, contested: float, lived: float, stake: float, options: int | None
) -> Score:
    """Add up one person's forecasts. `lived` is the share of its scheduled window that the question ran."""
    presence = sum(s.end - s.start for s in own)
    briers = [(s.end - s.start) * s.brier for s in own if s.brier is not None]
    baseline = None
    if options is not None:
        gain = sum((s.end - s.start) * math.log(options * _probability(s.p), options) for s in own)
        baseline = 100 * gain * lived
    # Rounding keeps a tie a tie, and adding zero drops the sign of −0.0.
    peer = round((50 if options is None else 100) * lead, 9) + 0.0
    return Score(
        peer=peer * lived,
        baseline=baseline,
        brier=sum(briers) / presence if briers else None,
        coverage=presence * lived,
        presence=presence,
        points=peer * stake,
        weight=contested * stake,
    )


def _probability(p: float) -> float:
    return min(max(p, EDGE), 1 - EDGE)


class _Timeline:
    """A question's life, cut into periods in which no forecast changed. The first forecasts are people's."""

    def __init__(self, forecasts: Sequence[HeldForecast], people: int) -> None:
        starts, ends = [s.start for s in forecasts], [s.end for s in forecasts]
        edges = np.array(sorted({*starts, *ends}))
        self.people = people
        self.first, self.last = edges.searchsorted(starts), edges.searchsorted(ends)
        self.lengths: Floats = edges[1:] - edges[:-1]

    def by_period(self, values: Floats) -> Floats:
        """Sum a value per forecast over the people standing in each period."""
        n, size = self.people, len(self.lengths) + 1
        changes = np.bincount(self.first[:n], values[:n], size) - np.bincount(self.last[:n], values[:n], size)
        return changes.cumsum(dtype=np.float64)[:-1]

    def exactly_by_period(self, values: Floats) -> Floats:
        """Do the same in fractions, for values so far apart that a running float would lose the small."""
        changes = [Fraction()] * (len(self.lengths) + 1)
        for row in range(self.people):
            changes[self.first[row]] += Fraction(values[row])
            changes[self.last[row]] -= Fraction(values[row])
        return np.array([float(total) for total in accumulate(changes[:-1])])

    def by_forecast(self, values: Floats) -> Floats:
        """Sum a value per period over each forecast's periods."""
        running = np.concatenate(([0.0], values.cumsum()))
        return running[self.last] - running[self.first]


def _leads(
    forecasts: Sequence[HeldForecast], people: int, *, densities: bool
) -> tuple[list[float], list[float]]:
    """Return each forecast's ∫ ln(p ÷ the others' geometric mean) dt, and its time with two or more people.

    With G the geometric mean of all N people, the integrand is ln(p ÷ G) for a rival, and N ÷ (N − 1)
    times that for a person, who is one of the N.
    """
    timeline = _Timeline(forecasts, people)
    ps = np.clip([s.p for s in forecasts], *(DENSITY_LIMITS if densities else (EDGE, 1 - EDGE)))
    logs, count = np.log(ps), timeline.by_period(np.ones(people))
    contested = timeline.lengths * (count > 1)
    count = np.maximum(count, 2)
    personal = contested * count / (count - 1)
    total, lifts = timeline.by_period(logs), np.zeros(len(forecasts))
    if densities:
        team = np.maximum(timeline.exactly_by_period(ps) / count, DENSITY_LIMITS[0])
        floor = np.log(DENSITY_FLOOR * team)
        for row in np.flatnonzero(logs < floor.max()):
            periods = slice(timeline.first[row], timeline.last[row])
            lift = np.maximum(floor[periods] - logs[row], 0)
            lifts[row] = lift @ (personal if row < people else contested)[periods]
            if row < people:
                total[periods] += lift
    as_person, as_rival = (
        logs * timeline.by_forecast(time) - timeline.by_forecast(time * total / count) + lifts
        for time in (personal, contested)
    )
    return [*as_person[:people].tolist(), *as_rival[people:].tolist()], timeline.by_forecast(
        contested
    ).tolist()
