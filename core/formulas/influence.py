"""Which of a formula's inputs matter most: how far its range would shrink if one of them were known."""

from collections.abc import Callable
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy import special

from core.formulas.draws import Draws
from core.formulas.inputs import Input
from core.inference.points import Array
from core.statements import Formula

_POINTS = 2048
_FOUND_OUT = special.ndtri((np.arange(20) + 0.5) / 20)[:, None]
"""Equally likely scores that an input may turn out to have."""


class Influence(NamedTuple):
    """An input, and the share by which the formula's range would narrow, on average, once known."""

    input: Input
    shrink: float


@lru_cache(maxsize=64)
def influences(formula: Formula) -> list[Influence]:
    """Each input that is still uncertain, the weightiest first.

    An input is held at each of 20 values in turn. If the inputs are related, the others move with it.
    """
    draws = Draws([formula])
    scores, inputs = draws.scores(_POINTS), {each.key: each for each in reversed(draws.inputs[0])}
    spread = _width if all(each.is_smooth for each in inputs.values()) else _deviation
    whole, found = _mean(spread, draws.values(scores)[0][None]), []
    for place, key in enumerate(draws.keys):
        said = inputs[key].said
        if whole and not (said and said.is_settled):
            pull = draws.related * (_FOUND_OUT - scores[place]) if draws.related else 0
            given = [_FOUND_OUT if at == place else row + pull for at, row in enumerate(scores)]
            found.append(Influence(inputs[key], max(0, 1 - _mean(spread, draws.values(given)[0]) / whole)))
    return sorted(found, key=lambda influence: -influence.shrink)


def _width(ordered: Array) -> float:
    return float(ordered[int(0.95 * len(ordered))] - ordered[int(0.05 * len(ordered))])


def _deviation(ordered: Array) -> float:
    """For a formula with jumps in it, whose 90% interval leaps whenever a chance passes 5%."""
    return float(np.std(ordered - ordered[0]))


def _mean(spread: Callable[[Array], float], rows: Array) -> float:
    """The average spread of some rows of values, leaving out the dates that never come."""
    happening = (row[: np.searchsorted(row, np.inf)] for row in np.sort(rows))
    spreads = [spread(row) for row in happening if len(row)]
    return fmean(spreads) if spreads else 0
