"""The team number: each person's latest forecast, pooled into one.

docs/team-number.md has the measurements behind the constants.
"""

import math
from collections import Counter
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

METHOD = (
    "The team number averages everyone's latest odds, counting newer forecasts more and capping any far "
    "bolder than the middle one, then leans further the more people agree, but never past what they said."
)

EDGE = 0.001
REACH = math.log(3)
DISCORD = 0.3
BOLDNESS = 2.1
PAIR_BOLDNESS = 1.3
"""Neyman and Roughgarden's factor for two people, whom 2.1 would often turn into just the bolder one."""
CROWD = 5


class Voice(NamedTuple):
    """One person's latest probability, and when they gave it."""

    p: float
    at: float


def pool(voices: Sequence[Voice]) -> float:
    """Pool one or more forecasts of a yes/no question: their `leaning`, kept within their `bounds`.

    >>> pool([Voice(0.73, at=0)])
    0.73
    >>> round(pool([Voice(0.5, at=1), Voice(0.5, at=2), Voice(0.5, at=3), Voice(1.0, at=4)]), 3)
    0.695
    """
    return _pool([voice.p for voice in voices], recency(voices))[0]


def pool_options(ballots: Sequence[Sequence[Voice]]) -> tuple[float, ...]:
    """Pool each option, then bring the total to 1 by moving shares toward the team's average.

    Every option lists the same people in the same order, and each person's shares add up to 1. Dividing
    by the total instead could lift an option above what anyone gave it: here the third, to 44%.

    >>> ana, ben = (0.3, 0.3, 0.4), (0.2, 0.4, 0.4)
    >>> [round(p, 3) for p in pool_options([[Voice(a, 0), Voice(b, 0)] for a, b in zip(ana, ben)])]
    [0.25, 0.35, 0.4]
    """
    weights = recency(ballots[0])
    options = [[voice.p for voice in voices] for voices in ballots]
    shares, lows, highs = zip(*(_pool(ps, weights) for ps in options), strict=True)
    if all(ps.count(ps[0]) == len(ps) for ps in options):
        return shares
    means = [sum(map(mul, weights, ps)) for ps in options]
    bounded_means = [min(max(mean, low), high) for mean, low, high in zip(means, lows, highs, strict=True)]
    # The last resort is for five or more people so scattered that no shares within bounds add up to 1.
    for targets in (bounded_means, lows, highs, means):
        shares = _toward_whole(shares, targets)
    return shares


def recency(voices: Sequence[Voice]) -> list[float]:
    """Weigh the i-th oldest forecast by exp(√i), as Metaculus does; simultaneous ones share equally.

    >>> [round(weight, 2) for weight in recency([Voice(0.5, at=9), Voice(0.5, at=1), Voice(0.5, at=1)])]
    [0.45, 0.27, 0.27]
    """
    times = [voice.at for voice in voices]
    shared, total = dict.fromkeys(times, 0.0), 0.0
    for rank, at in enumerate(sorted(times), start=1):
        weight = math.exp(math.sqrt(rank))
        shared[at] += weight
        total += weight
    tied = Counter(times)
    return [shared[at] / tied[at] / total for at in times]


def leaning(ps: Sequence[float], weights: Sequence[float]) -> float:
    """Return 2.1 × mean ÷ √(1 + 0.3 × variance) of the weighted log-odds of `ps`, or 1.3 × for a pair.

    Each is first capped at ±(|median| + ln 3). Nobody counts as more than three times surer than the
    middle person, yet a dissenter can weigh as much as anyone in the majority.

    >>> round(leaning([0.5, 0.5, 0.999], [1 / 3] * 3), 2)
    0.74
    """
    ranked, middle = sorted(ps), len(ps) // 2
    median = (_log_odds(ranked[middle]) + _log_odds(ranked[~middle])) / 2
    cap = min(abs(median) + REACH, _log_odds(1))
    least, most = _probability(-cap), _probability(cap)
    xs = [-cap if p <= least else cap if p >= most else math.log(p / (1 - p)) for p in ps]
    weighted = list(map(mul, weights, xs))
    mean = sum(weighted)
    variance = sum(map(mul, weighted, xs)) - mean**2
    return (BOLDNESS if len(ps) > 2 else PAIR_BOLDNESS) * mean / math.sqrt(1 + DISCORD * variance)


def bounds(ps: Sequence[float]) -> tuple[float, float]:
    """Return the range of the forecasts; with five or more, less the lowest and the highest."""
    ranked = sorted(ps)
    return (ranked[1], ranked[-2]) if len(ranked) >= CROWD else (ranked[0], ranked[-1])


def _pool(ps: Sequence[float], weights: Sequence[float]) -> tuple[float, float, float]:
    """Return the pooled probability, and its lower and upper bound."""
    low, high = bounds(ps)
    return min(max(_probability(leaning(ps, weights)), low), high), low, high


def _toward_whole(shares: tuple[float, ...], targets: Sequence[float]) -> tuple[float, ...]:
    """Move the shares toward those targets that bring their total nearer to 1, and no further than needed."""
    missing = 1 - sum(shares)
    if abs(missing) < 1e-12:
        return shares
    goals = list(map(max if missing > 0 else min, shares, targets))
    room = sum(goals) - sum(shares)
    if abs(room) <= abs(missing):
        return tuple(goals)
    return tuple(share + (goal - share) * missing / room for share, goal in zip(shares, goals, strict=True))


def _log_odds(p: float) -> float:
    p = min(max(p, EDGE), 1 - EDGE)
    return math.log(p / (1 - p))


def _probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))
