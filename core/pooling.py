"""The team number: each person's latest forecast, pooled into one.

docs/team-number.md has its guarantees and its measured accuracy.
"""

import math
import statistics
from collections.abc import Sequence

from core.entry import DAY

METHOD = (
    "The team number averages everyone's latest odds, reining in outliers and counting older forecasts "
    "a little less, then leans a little further from 50%, at most halfway to the boldest voice."
)

REACH = 2.0
"""How far from the median anyone's log-odds can count."""
BOLDNESS = 1.5
CROWD = 5
SHORTEST_HALF_LIFE = 14 * DAY
SITTING = 3600.0
"""Forecasts with no longer a gap than this between them are from one sitting."""
EDGE = 0.001
_EDGE_LOG_ODDS = math.log((1 - EDGE) / EDGE)


def recency(times: Sequence[float], opened: float) -> list[float]:
    """Weigh forecasts by 2^(−age/h), with age counted back from the newest.

    The half-life h is 14 days, or the question's age at the newest forecast if that is more.
    The forecasts of one sitting are all as old as its last.

    >>> recency([0, 14 * DAY - 60, 14 * DAY], opened=0)
    [0.5, 1.0, 1.0]
    """
    newest = sitting_end = following = max(times)
    half_life = max(SHORTEST_HALF_LIFE, newest - min(opened, *times))
    weights = {}
    for at in sorted(times, reverse=True):
        if following - at > SITTING:
            sitting_end = at
        weights[at], following = 2 ** ((sitting_end - newest) / half_life), at
    return [weights[at] for at in times]


def pool(chances: Sequence[float], weights: Sequence[float]) -> float:
    """Pool one or more forecasts of a yes/no question.

    Log-odds are clipped to 2 either side of their median, and m is their weighted mean. Each person knows
    only part of what the team knows, so the result leans to 1.5 m. It goes at most halfway to the boldest
    voice, or with five or more people the second boldest, and never back from m.

    >>> round(pool([0.55, 0.65, 0.8], [1, 1, 1]), 3)
    0.743
    """
    if min(chances) == max(chances):
        return chances[0]
    stated = [_log_odds(p) for p in chances]
    median = statistics.median(stated)
    clipped = [min(max(x, median - REACH), median + REACH) for x in stated]
    mean = statistics.fmean(clipped, weights)
    side = math.copysign(1, mean)
    boldest, second, *_ = sorted((side * x for x in clipped), reverse=True)
    halfway = (abs(mean) + (second if len(chances) >= CROWD else boldest)) / 2
    leaning = max(abs(mean), min(BOLDNESS * abs(mean), halfway))
    return min(max(_probability(side * leaning), min(chances)), max(chances))


def pool_options(people: Sequence[Sequence[float]], weights: Sequence[float]) -> tuple[float, ...]:
    """Pool each option, then bring the total to 1 by moving shares toward the team's plain average.

    Only shares that this moves the right way are moved. Dividing by the total instead could take an option
    outside what anyone gave it, such as the third here.

    >>> [round(p, 3) for p in pool_options([(0.3, 0.3, 0.4), (0.2, 0.4, 0.4)], [1, 1])]
    [0.25, 0.35, 0.4]
    """
    options = list(zip(*people, strict=True))
    shares = tuple(pool(chances, weights) for chances in options)
    missing = 1 - math.fsum(shares)
    further = max if missing > 0 else min
    moves = [
        further(statistics.fmean(chances, weights) - share, 0.0)
        for chances, share in zip(options, shares, strict=True)
    ]
    room = math.fsum(moves)
    if abs(missing) < 1e-12 or abs(room) < 1e-12:
        return shares
    part = min(missing / room, 1)
    return tuple(share + part * move for share, move in zip(shares, moves, strict=True))


def _log_odds(p: float) -> float:
    """Beyond 0.1% and 99.9% the curve goes on as a straight line, so that 0% and 100% are finite."""
    lesser = min(p, 1 - p)
    size = math.log((1 - lesser) / lesser) if lesser >= EDGE else _EDGE_LOG_ODDS + 1 - lesser / EDGE
    return math.copysign(size, p - 0.5)


def _probability(log_odds: float) -> float:
    """The inverse of `_log_odds`."""
    beyond = abs(log_odds) - _EDGE_LOG_ODDS
    lesser = EDGE * (1 - beyond) if beyond > 0 else 1 / (1 + math.exp(abs(log_odds)))
    return 1 - lesser if log_odds > 0 else lesser
