"""Which of a formula's inputs matter most: how far its range would shrink if one of them were known."""

from functools import lru_cache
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
    """An input, and the share by which the formula's 90% interval would narrow, on average, once known."""

    input: Input
    shrink: float


@lru_cache(maxsize=64)
def influences(formula: Formula) -> list[Influence]:
    """Each input that is still uncertain, the weightiest first.

    An input is held at each of 20 values in turn. If the inputs are related, the others move with it.
    A count's interval can stay the same for several inputs, and those go by the standard deviation.
    """
    draws = Draws([formula])
    scores = draws.scores(_POINTS)
    width, deviation = _spread(draws.values(scores)[0][None])
    if not deviation:
        return []
    found = []
    for place, key in enumerate(draws.keys):
        each = next(each for each in draws.inputs[0] if each.key == key)
        if each.said and each.said.is_settled:
            continue
        pull = draws.related * (_FOUND_OUT - scores[place]) if draws.related else 0
        given = [_FOUND_OUT if at == place else row + pull for at, row in enumerate(scores)]
        narrower, left = _spread(draws.values(given)[0])
        shrink = max(0, 1 - narrower / width) if width else 0
        found.append((-round(shrink, 2), left, place, Influence(each, shrink)))
    return [influence for *_, influence in sorted(found)]


def _spread(rows: Array) -> tuple[float, float]:
    """The mean over some rows of the 90% interval's width and of the standard deviation, never aside."""
    spreads = []
    for row in np.sort(rows):
        happens = row[: np.searchsorted(row, np.inf)]
        if count := len(happens):
            spreads.append(
                (happens[int(0.95 * count)] - happens[int(0.05 * count)], np.std(happens - row[0]))
            )
    width, deviation = np.mean(spreads, axis=0) if spreads else (0, 0)
    return float(width), float(deviation)
