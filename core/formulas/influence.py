"""Which of a formula's inputs matter most: how far its range would shrink if one of them were known."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy import special

from core.formulas.arithmetic import Measure, evaluate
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
@np.errstate(all="ignore")
def influences(formula: Formula) -> list[Influence]:
    """Each input that is still uncertain, the weightiest first.

    An input is held at each of 20 values in turn. If the inputs are related, the others move with it.
    """
    draws = Draws([formula])
    (inputs,) = draws.inputs
    scores = dict(zip(draws.keys, draws.scores(_POINTS), strict=True))
    usual = [each.at(scores[each.key]) for each in inputs]

    def given(known: Input) -> Iterator[Measure]:
        pull = draws.related * (_FOUND_OUT - scores[known.key])
        for each, unmoved in zip(inputs, usual, strict=True):
            if each.key == known.key:
                yield each.at(_FOUND_OUT)
            else:
                yield each.at(scores[each.key] + pull) if draws.related else unmoved

    spread = _width if all(each.is_smooth for each in inputs) else _deviation
    whole, found = _mean(spread, evaluate(formula, iter(usual))), []
    for key in draws.keys:
        known = next(each for each in inputs if each.key == key)
        if whole and not (known.said and known.said.is_settled):
            found.append(Influence(known, max(0, 1 - _mean(spread, evaluate(formula, given(known))) / whole)))
    return sorted(found, key=lambda influence: -influence.shrink)


def _width(ordered: Array) -> float:
    return float(ordered[int(0.95 * len(ordered))] - ordered[int(0.05 * len(ordered))])


def _deviation(ordered: Array) -> float:
    """For a formula with jumps in it, whose 90% interval leaps whenever a chance passes 5%."""
    return float(np.std(ordered - ordered[0]))


def _mean(spread: Callable[[Array], float], rows: Array) -> float:
    """The average spread of some rows of values, leaving out the dates that never come."""
    happening = (row[: np.searchsorted(row, np.inf)] for row in np.sort(np.atleast_2d(rows)))
    spreads = [spread(row) for row in happening if len(row)]
    return fmean(spreads) if spreads else 0
