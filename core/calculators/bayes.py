"""Bayes's rule one step at a time, as in Gerdes, "Likelihood calculation with duobels"."""

import math
from collections.abc import Sequence
from itertools import accumulate

from core.odds import to_bits
from core.refusal import require

MOST_STEPS = 20


def running_bits(prior: float, ratios: Sequence[float]) -> list[float]:
    """The log2 odds at the start and after each independent likelihood ratio, whose log2 simply adds.

    >>> running_bits(0.5, [4, 1 / 8])
    [0.0, 2.0, -1.0]
    """
    require(0 < prior < 1, "No evidence could move a start of 0% or 100%.")
    require(len(ratios) <= MOST_STEPS, f"I can take up to {MOST_STEPS} pieces of evidence at once.")
    return list(accumulate(map(math.log2, ratios), initial=to_bits(prior)))
