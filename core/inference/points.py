"""Places on the number line, held more finely than one float can."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


class Points:
    """Each x is `anchor + offset`, and the sum is never formed.

    So 1e40 + 0.1 differs from 1e40, and 1 − 1e-30 from 1. `log_offset`, the log of the offset's size,
    stays exact where the offset itself would overflow or underflow.

    >>> Points(np.array(1e40), np.array(0.1), np.log(np.array(0.1))).minus(1e40).item()
    0.1
    """

    LOG_RANGE = (-700.0, 690.0)

    def __init__(self, anchor: Array, offset: Array, log_offset: Array) -> None:
        self.anchor = anchor
        self.offset = offset
        self.log_offset = log_offset
        self._log_distances: dict[float, Array] = {}

    @classmethod
    def at(cls, x: ArrayLike) -> Self:
        """Ordinary floats as points."""
        anchor = np.asarray(x, dtype=float)
        return cls(anchor, np.zeros_like(anchor), np.full_like(anchor, -np.inf))

    def over(self, unit: float) -> "Points":
        """The same points, counted in some unit."""
        return Points(self.anchor / unit, self.offset / unit, self.log_offset - math.log(unit))

    def minus(self, place: float, further: float = 0.0) -> Array:
        """The signed gap x − (place + further)."""
        return (self.anchor - place - further) + self.offset

    def log_distance(self, place: float) -> Array:
        """The log of |x − place|."""
        if place not in self._log_distances:
            is_offset = (self.anchor == place) | (self.log_offset > self.LOG_RANGE[1])
            rounded = np.log(np.abs(self.minus(place)))
            self._log_distances[place] = np.where(is_offset, self.log_offset, rounded)
        return self._log_distances[place]

    def log_ratio(self, origin: float, reach: float, gap: Array) -> Array:
        """The log of |x − origin| / reach, given `gap`, the amount by which the one exceeds the other."""
        excess = gap / reach
        return np.where(np.abs(excess) < 0.5, np.log1p(excess), self.log_distance(origin) - math.log(reach))

    def between(self, low: float, high: float, logs: Array) -> Array:
        """The logs at the points from low to high, and −∞ at the rest and where a log is undefined."""
        if low > -math.inf:
            logs = np.where(self.minus(low) >= 0, logs, -np.inf)
        if high < math.inf:
            logs = np.where(self.minus(high) <= 0, logs, -np.inf)
        return np.fmax(logs, -np.inf)
