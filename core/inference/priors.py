"""Priors made from what people know: a family by name, or a 90% range."""

import math

import numpy as np

from core.inference.bells import Bell, moved, standard_quantile
from core.inference.bounded import Beta, Uniform
from core.inference.distribution import Distribution
from core.inference.named_bells import Lognormal, Normal, Student
from core.inference.power_laws import Lomax, Pareto
from core.refusal import require

FAMILIES: dict[str, type[Distribution]] = {
    family.__name__.lower(): family for family in (Normal, Student, Uniform, Beta, Lognormal, Pareto, Lomax)
}
HEAVY_DF = 3.0
with np.errstate(all="ignore"):
    _AT_95 = {df: float(standard_quantile(np.array(0.95), df)) for df in (None, HEAVY_DF)}


def from_range(
    low: float,
    median: float | None,
    high: float,
    *,
    log: bool,
    origin: float = 0.0,
    ceiling: float = math.inf,
    heavy: bool = False,
) -> Bell:
    """The bell with these 5th, 50th and 95th percentiles: normal, or if `heavy`, Student-t with 3 df.

    With `log` it is in the logarithm of x − origin, or with a `ceiling` too, in the log-odds between the two.

    >>> from_range(10, None, 40, log=True).quantile([0.05, 0.5, 0.95]).round(9).tolist()
    [10.0, 20.0, 40.0]
    >>> from_range(20, None, 80, log=True, ceiling=100, heavy=True).quantile([0.05, 0.5]).round(9).tolist()
    [20.0, 50.0]
    """
    require(low != high, "A range needs two different ends.")
    require(low < high, "That range is backwards: the low end comes first.")
    require(median is None or low < median < high, "The middle value must lie between the two ends.")
    require(not log or low > origin, "A lognormal range must start above zero.")
    require(high < ceiling, "That spread is too narrow to work with.")
    df = HEAVY_DF if heavy else None

    def distance(start: float, end: float) -> float:
        gap = end - start
        return math.log1p(gap / (start - origin)) + math.log1p(gap / (ceiling - end)) if log else gap

    if median is not None:
        below, above = distance(low, median), distance(median, high)
    else:
        below = above = distance(low, high) / 2
        if not log:
            median = (low + high) / 2
        elif ceiling == math.inf:
            median = origin + math.sqrt((low - origin) * (high - origin))
        else:
            median = float(moved(low, below, origin, ceiling))
    return Bell(median, below / _AT_95[df], above / _AT_95[df], df, origin if log else None, ceiling)
