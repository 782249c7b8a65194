"""A formula's values as a distribution, to which evidence can be applied as to any other."""

import math
from functools import lru_cache

import numpy as np
from scipy import special

from core.formulas.draws import sample
from core.inference.distribution import Lump
from core.inference.points import Array
from core.inference.table import Tabulated
from core.refusal import require
from core.statements import Formula

_LEVELS = special.ndtr(np.linspace(-2, 2, 29) * special.ndtri(0.95))
"""Where the first knots go. The 5%, 50% and 95% points are among them."""
_FEWEST = 0.002
_MOST_LUMPS = 100
_LUMP_WIDTH = 0.002
"""How widely the chance of one exact value is spread, as a share of the 90% interval's width."""
_MISFIT = 0.002
_REFINEMENTS = 8
_TRACE = 0.01
"""How much of a draw each stretch between knots is given, so that none is impossible."""
_LOGS_FROM = 1.5


@lru_cache(maxsize=512)
def tabulated(formula: Formula, low: float, high: float, *, whole: bool) -> tuple[Tabulated, float]:
    """A formula's distribution given that it happens, and the chance that it never does.

    Values beyond `low` and `high` count as those ends. With `whole`, they are rounded.
    """
    values = sample(formula)
    happens = values[: np.searchsorted(values, math.inf)]
    require(len(happens) > _FEWEST * len(values), "By that formula the date almost surely never comes.")
    median = happens[len(happens) // 2]
    require(
        low <= median <= high,
        f"That formula comes to about {median:,.4g}, which this question's scale does not allow.",
    )
    answers = happens.clip(low, high)
    if whole and answers[-1] - answers[0] < _MOST_LUMPS:
        answers = np.ceil(answers - 0.5)
        lumps = [Lump(value - 0.5, value, value + 0.5) for value in np.unique(answers).tolist()]
    else:
        lumps = _lumps(answers)
    table = _fitted(_spread(answers, lumps), lumps, float(answers.mean()))
    return table, 1 - len(happens) / len(values)


def _lumps(values: Array) -> list[Lump]:
    """The values that at least 1% of draws give exactly, each with a narrow stretch to stand for it."""
    count = len(values)
    candidates = np.unique(values[:: max(count // (2 * _MOST_LUMPS), 1)])
    ties = np.searchsorted(values, candidates, "right") - np.searchsorted(values, candidates)
    found = candidates[ties * _MOST_LUMPS >= count]
    width = values[int(0.95 * count)] - values[int(0.05 * count)] or values[-1] - values[0]
    half = min(
        _LUMP_WIDTH * (width or abs(values[0]) / 1000 or 1) / 2, np.diff(found).min(initial=np.inf) / 3
    )
    half = max(half, 1e-9 * np.abs(found).max(initial=0))
    return [Lump(float(value - half), value, float(value + half)) for value in found.tolist()]


def _spread(values: Array, lumps: list[Lump]) -> Array:
    """The values with those of each lump spread evenly over its stretch, so that they have a density."""
    if not lumps:
        return values
    spread = values.copy()
    for lump in lumps:
        first, stop = np.searchsorted(values, lump.value), np.searchsorted(values, lump.value, "right")
        spread[first:stop] = np.linspace(lump.start, lump.end, stop - first + 2)[1:-1]
    return np.sort(spread)


def _fitted(values: Array, lumps: list[Lump], mean: float) -> Tabulated:
    """The table through some quantiles, with further knots wherever it strays from the values' own cdf."""
    edges = [edge for lump in lumps for edge in (lump.start, lump.end)]
    knots = np.unique([*values[(_LEVELS * len(values)).astype(int)], *edges])
    in_logs = bool(min(values[0], knots[0]) > 0 and knots[-1] > _LOGS_FROM * knots[0])
    for _ in range(_REFINEMENTS):
        traces = _TRACE * np.arange(1, len(knots) + 1)
        levels = (_rank(values, knots) + traces) / (len(values) + traces[-1] + _TRACE)
        table = Tabulated(knots, special.ndtri(levels), in_logs, mean, tuple(lumps))
        checks = (knots[:-1, None] + np.outer(np.diff(knots), [0.25, 0.5, 0.75])).ravel()
        strays = np.abs(table.cdf(checks) - _rank(values, checks) / len(values)) > _MISFIT
        if not strays.any():
            break
        knots = np.union1d(knots, checks[strays])
    return table


def _rank(values: Array, places: Array) -> Array:
    """How many values lie below each place, with half of any that lie on it."""
    return (np.searchsorted(values, places) + np.searchsorted(values, places, "right")) / 2
