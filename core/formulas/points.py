"""The fixed points at which every formula is worked out, so that the same input gives the same answer.

They are Sobol's, which fill space far more evenly than random draws do, with Owen's nested scrambling.
The seeds are for `RandomState`, whose stream NumPy promises never to change.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import special

from core import limits
from core.inference.points import Array

_BITS = 16
COUNT = 2**_BITS
"""How many points a round has."""
MOST_ROUNDS = 16
_DIMENSIONS = limits.FORMULA_INPUTS + 1
_BATCHES = 16


@cache
def _sobol() -> NDArray[np.uint16]:
    """The unscrambled points as whole numbers. Each column holds every number below `COUNT` once."""
    from scipy.stats import qmc

    sobol = qmc.Sobol(_DIMENSIONS, scramble=False)
    batches = [(sobol.random(COUNT // _BATCHES) * COUNT).astype(np.uint16) for _ in range(_BATCHES)]
    return np.concatenate(batches)


@cache
def _scrambled(dimension: int) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    """A column with its halves swapped at random, then each half's, and so on; and a mask for each round."""
    coin = np.random.RandomState(dimension)
    order = np.zeros(1, np.uint16)
    for _ in range(_BITS):
        swapped = coin.randint(2, size=len(order), dtype=np.uint16)
        order = np.column_stack([2 * order + swapped, 2 * order + 1 - swapped]).ravel()
    return order[_sobol()[:, dimension]], coin.randint(COUNT, size=MOST_ROUNDS, dtype=np.uint16)


@cache
def _scores_by_rank() -> Array:
    return np.asarray(special.ndtri((np.arange(COUNT) + 0.5) / COUNT))


def normal_scores(dimensions: int, count: int = COUNT, round: int = 0) -> Array:
    """A round's first `count` points, with a row of standard normals for each dimension.

    Any first 2ⁿ points are evenly spread. Each round flips other binary digits, so its errors are its own.

    >>> scores = normal_scores(3)
    >>> scores.shape, scores.std(axis=1).round(3).tolist()
    ((3, 65536), [1.0, 1.0, 1.0])
    """
    scores = np.empty((dimensions, count))
    for dimension, row in enumerate(scores):
        ranks, masks = _scrambled(dimension)
        _scores_by_rank().take(ranks[:count] ^ masks[round], out=row, mode="wrap")
    return scores
