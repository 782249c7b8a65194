"""The team number: each person's latest forecast, pooled into one."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

METHOD = (
    "The team number averages everyone's latest odds, counting newer forecasts more and reining in outliers, "
    "then leans further the more people agree, but never past what they said."
)

EDGE = 0.001
REACH = 1.5
DISCORD = 0.3
BOLDNESS = 1.6
CROWD = 5


class Voice(NamedTuple):
    """One person's latest probability, and when they gave it."""

    p: float
    at: float


def pool(voices: Sequence[Voice]) -> float:
    """Pool one or more forecasts of a yes/no question.

    >>> pool([Voice(0.73, at=0)])
    0.73
    """
    return _pool([voice.p for voice in voices], _weights(voices))


def pool_options(ballots: Sequence[Sequence[Voice]]) -> tuple[float, ...]:
    """Pool each option and renormalise. Every option lists the same people in the same order."""
    shares = [[voice.p for voice in voices] for voices in ballots]
    if all(min(option) == max(option) for option in shares):
        return tuple(option[0] for option in shares)
    weights = _weights(ballots[0])
    pooled = [_pool(option, weights) for option in shares]
    if not any(pooled):
        pooled = [sum(option) for option in shares]
    total = sum(pooled)
    return tuple(share / total for share in pooled)


def _weights(voices: Sequence[Voice]) -> list[float]:
    by_time, older = {}, 0
    for at, tied in sorted(Counter(voice.at for voice in voices).items()):
        by_time[at] = sum(math.exp(math.sqrt(older + n + 1)) for n in range(tied)) / tied
        older += tied
    weights = [by_time[voice.at] for voice in voices]
    total = sum(weights)
    return [weight / total for weight in weights]


def _log_odds(p: float) -> float:
    p = min(max(p, EDGE), 1 - EDGE)
    return math.log(p / (1 - p))


def _pool(ps: Sequence[float], weights: Sequence[float]) -> float:
    ranked, n = sorted(ps), len(ps)
    low, high = (ranked[1], ranked[-2]) if n >= CROWD else (ranked[0], ranked[-1])
    if low == high:
        return low
    median = (_log_odds(ranked[n // 2]) + _log_odds(ranked[(n - 1) // 2])) / 2
    xs = [min(max(_log_odds(p), median - REACH), median + REACH) for p in ps]
    mean = sum(w * x for w, x in zip(weights, xs, strict=True))
    variance = sum(w * (x - mean) ** 2 for w, x in zip(weights, xs, strict=True))
    pooled = 1 / (1 + math.exp(-BOLDNESS * mean / math.sqrt(1 + DISCORD * variance)))
    return min(max(pooled, low), high)
