"""Normal and Student-t curves, in a number, in its logarithm or in its log-odds."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from core.inference.distribution import FAST, Decay, Distribution, Landmark, require_finite
from core.inference.points import Array, Points
from core.inference.quadrature import integrate
from core.inference.tails import log_complement, log_student_tail
from core.refusal import require

LN10 = math.log(10)
LOG_ROOT_TAU = math.log(math.tau) / 2


def standard_cdf(z: Array, df: float | None) -> Array:
    """The cdf of a standard normal, or of Student's t if there is a `df`."""
    return np.asarray(special.ndtr(z) if df is None else special.stdtr(df, z))


def standard_quantile(p: Array, df: float | None) -> Array:
    """The inverse of `standard_cdf`.

    Far out in a Student tail it inverts the power law P(T > t) = (√df / t)^df / (df · B(df/2, ½)),
    which the incomplete beta function tends to, because scipy's inverse stops short of overflow.

    >>> standard_quantile(np.array(0.75), 1).round(12).item()
    1.0
    """
    if df is None:
        return np.asarray(special.ndtri(p))
    log_size = -(np.log(np.minimum(p, 1 - p) * df) + special.betaln(df / 2, 0.5)) / df
    far = np.sign(p - 0.5) * math.sqrt(df) * np.exp(log_size)
    return np.where(log_size > 20, far, np.where(p == 0.5, 0.0, special.stdtrit(df, p)))


@dataclass(frozen=True)
class Bell(Distribution):
    """Two half bells of mass ½ that meet at `median`, with the spreads `below` and `above`.

    They are normal, or Student-t if there is a `df`. With an `origin` they are bells in ln(x − origin),
    and with a `ceiling` as well, in the log-odds ln((x − origin) / (ceiling − x)).
    """

    median: float
    below: float
    above: float
    df: float | None = None
    origin: float | None = None
    ceiling: float = math.inf

    def __post_init__(self) -> None:
        require_finite(self.median, self.below, self.above)
        require(
            min(self.below, self.above) > 0 and self.support[0] < self.median < self.ceiling,
            "That spread is too narrow to work with.",
        )

    @property
    def support(self) -> tuple[float, float]:
        """Everything from the origin to the ceiling."""
        return -math.inf if self.origin is None else self.origin, self.ceiling

    def landmarks(self) -> list[Landmark]:
        """The peak, the origin and the ceiling."""
        width = min(self.below, self.above) * math.sqrt(min(self.df or 1, 1))
        uneven = self.below != self.above
        if self.origin is None:
            return [Landmark(self.median, width, uneven)]
        reach, room = self.median - self.origin, self.ceiling - self.median
        # A narrow lognormal has died away well short of its origin, so there is no need to look closer.
        dead = reach * math.exp(-1 - 9 * self.below) if self.df is None and self.below < 3 else 0
        peak = Landmark(self.median, min(width, 0.5) * min(reach, room), uneven)
        top = [Landmark(self.ceiling, 0, True)] if room < math.inf else []
        return [peak, Landmark(self.origin, dead, True), *top]

    def decay(self, side: int) -> Decay:
        """A power law if there is a `df`; in logs, barely faster than 1/x."""
        if self.df is None:
            return FAST
        return Decay(self.df + 1) if self.origin is None else Decay(1, self.df + 1)

    def deviation(self, points: Points, start: float) -> Array:
        """How far the points lie beyond `start`, in the bell's own coordinate."""
        gap = points.minus(start)
        if self.origin is None:
            return gap
        growth = points.log_ratio(self.origin, start - self.origin, gap)
        if self.ceiling == math.inf:
            return growth
        return growth - points.log_ratio(self.ceiling, self.ceiling - start, -gap)

    def log_height(self, points: Points) -> Array:
        """The log density per unit of the bell's own coordinate."""
        deviation = self.deviation(points, self.median)
        spread = self._spread(deviation)
        if self.df is None:
            return -0.5 * (deviation / spread) ** 2 - (np.log(spread) + LOG_ROOT_TAU)
        width = spread * math.sqrt(self.df)
        squared = (deviation / width) ** 2
        fall = np.log1p(squared)
        if squared.max(initial=0) > 1e30:
            size = points.log_distance(self.median) if self.origin is None else np.log(np.abs(deviation))
            fall = np.where(squared > 1e30, 2 * (size - np.log(width)), fall)
        return np.asarray(-(self.df + 1) / 2 * fall - (np.log(width) + self._log_student_area))

    def log_height_around(self, points: Points, focus: float) -> tuple[float, Array]:
        """`log_height`, split by −(z + δ)²/2 = −z²/2 − δ(z + δ/2), where z belongs to the focus."""
        if self.df is not None or not self.support[0] < focus < self.ceiling:
            return 0.0, self.log_height(points)
        start = self.deviation(Points.at(focus), self.median)
        spread = self._spread(start)
        z, step = start / spread, self.deviation(points, focus) / spread
        level = float(-z * z / 2)
        rest = -step * (z + step / 2) - (np.log(spread) + LOG_ROOT_TAU)
        same_half = self._spread(self.deviation(points, self.median)) == spread
        return level, np.where(same_half, rest, self.log_height(points) - level)

    def log_at(self, points: Points) -> Array:
        """The log density."""
        return self._per_unit(self.log_height(points), points)

    def log_around(self, points: Points, focus: float) -> tuple[float, Array]:
        """The log density, as a constant and a remainder."""
        level, rest = self.log_height_around(points, focus)
        return level, self._per_unit(rest, points)

    @np.errstate(all="ignore")
    def expectation(self) -> float | None:
        """The sum of the two halves' partial means. In log-odds it has no closed form."""
        if self.ceiling < math.inf:
            area = integrate([self], *self.support, for_mean=True)
            return area.mean() if area else self.median
        if self.df is None:
            origin = math.nan if self.origin is None else self.origin
            return float(normal_means(*np.array([self.median, self.below, self.above, origin])))
        if self.origin is not None or self.df <= 1:
            return None
        half_mean = math.sqrt(self.df) / (self.df - 1) * math.exp(-self._log_student_area)
        return self.median + (self.above - self.below) * half_mean

    @cached_property
    def _log_student_area(self) -> float:
        return float(special.betaln(0.5, (self.df or math.inf) / 2))

    def _per_unit(self, log_height: Array, points: Points) -> Array:
        if self.origin is None:
            return log_height
        logs = log_height - points.log_distance(self.origin)
        if self.ceiling == math.inf:
            return logs
        return logs + (math.log(self.ceiling - self.origin) - points.log_distance(self.ceiling))

    def _spread(self, deviation: Array) -> Array | float:
        return self.below if self.below == self.above else np.where(deviation < 0, self.below, self.above)

    def _tail(self, x: Array, side: int) -> Array:
        deviation = self.deviation(Points.at(x), self.median)
        return standard_cdf(-side * deviation / self._spread(deviation), self.df)

    def _log_tails(self, points: Points) -> tuple[Array, Array]:
        deviation = self.deviation(points, self.median)
        size, spread = np.abs(deviation), self._spread(deviation)
        if self.df is None:
            lesser = special.log_ndtr(-size / spread)
        else:
            log_size = points.log_distance(self.median) if self.origin is None else np.log(size)
            lesser = log_student_tail(self.df, size / spread, log_size - np.log(spread))
        greater = log_complement(lesser)
        return np.where(deviation < 0, lesser, greater), np.where(deviation < 0, greater, lesser)

    def _quantile(self, p: Array) -> Array:
        z = standard_quantile(p, self.df)
        if self.origin is None:
            return self.median + z * self._spread(z)
        return moved(self.median, z * self._spread(z), self.origin, self.ceiling)


@np.errstate(all="ignore")
def normal_means(median: Array, below: Array, above: Array, origin: Array) -> Array:
    """The means of normal bells, whose origin is NaN unless they are in logs.

    A half normal of spread s adds ±s/√(2π); in logs, each half gives reach · exp(s²/2) · Φ(±s).

    >>> normal_means(*np.array([1.0, 2.0, 2.0, 0.0])).round(6).item(), round(math.exp(2), 6)
    (7.389056, 7.389056)
    """
    log_halves = np.logaddexp(*(s * s / 2 + special.log_ndtr(s) for s in (-below, above)))
    in_logs = origin + np.exp(np.log(median - origin) + log_halves)
    return np.where(np.isnan(origin), median + (above - below) / math.sqrt(math.tau), in_logs)


def moved(start: Any, step: Any, origin: Any, ceiling: Any) -> Array:
    """The x that is a `step` beyond `start` in ln((x − origin) / (ceiling − x)). The ceiling may be infinite.

    >>> moved(50, math.log(4), 0, 100).round(9).item(), moved(50, math.log(4), 0, math.inf).round(9).item()
    (80.0, 200.0)
    """
    reach, room = start - origin, ceiling - start
    with np.errstate(all="ignore"):
        under_a_ceiling = (reach + room) * special.expit(np.log(reach) - np.log(room) + step)
        return np.asarray(origin + np.where(np.isinf(room), reach * np.exp(step), under_a_ceiling))
