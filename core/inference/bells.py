"""Normal and Student-t curves, in a number or in its logarithm."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from core.inference.distribution import (
    FAST,
    Decay,
    Distribution,
    Landmark,
    require_finite,
    require_positive,
    require_shapes,
)
from core.inference.points import Array, Points
from core.inference.tails import log_complement, log_student_tail
from core.refusal import require

LARGEST_SIGMA = 100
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

    They are normal, or Student-t if there is a `df`. With an `origin` they are bells in ln(x − origin).
    """

    median: float
    below: float
    above: float
    df: float | None = None
    origin: float | None = None

    def __post_init__(self) -> None:
        require_finite(self.median, self.below, self.above)
        require(
            min(self.below, self.above) > 0 and (self.origin is None or self.median > self.origin),
            "That spread is too narrow to work with.",
        )

    @property
    def support(self) -> tuple[float, float]:
        """Everything above the origin."""
        return -math.inf if self.origin is None else self.origin, math.inf

    def landmarks(self) -> list[Landmark]:
        """The peak, and the origin."""
        width = min(self.below, self.above) * math.sqrt(min(self.df or 1, 1))
        uneven = self.below != self.above
        if self.origin is None:
            return [Landmark(self.median, width, uneven)]
        reach = self.median - self.origin
        # A narrow lognormal has died away well short of its origin, so there is no need to look closer.
        dead = reach * math.exp(-1 - 9 * self.below) if self.df is None and self.below < 3 else 0
        return [Landmark(self.median, min(width, 0.5) * reach, uneven), Landmark(self.origin, dead, True)]

    def decay(self, side: int) -> Decay:
        """A power law if there is a `df`; in logs, barely faster than 1/x."""
        if self.df is None:
            return FAST
        return Decay(self.df + 1) if self.origin is None else Decay(1, self.df + 1)

    def deviation(self, points: Points, start: float) -> Array:
        """How far the points lie beyond `start`, in the bell's own coordinate."""
        gap = points.minus(start)
        return gap if self.origin is None else points.log_ratio(self.origin, start - self.origin, gap)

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
        if self.df is not None or focus <= self.support[0]:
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

    @np.errstate(over="ignore")
    def expectation(self) -> float | None:
        """The sum of the two halves' partial means."""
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
        return log_height if self.origin is None else log_height - points.log_distance(self.origin)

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
        return self.origin + (self.median - self.origin) * np.exp(z * self._spread(z))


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


class NamedBell(Distribution):
    """A bell under the parameters that people know it by."""

    @property
    @abstractmethod
    def bell(self) -> Bell:
        """The same distribution in the general form."""

    @property
    def support(self) -> tuple[float, float]:
        """The bell's support."""
        return self.bell.support

    def landmarks(self) -> list[Landmark]:
        """The bell's landmarks."""
        return self.bell.landmarks()

    def decay(self, side: int) -> Decay:
        """The bell's decay."""
        return self.bell.decay(side)

    def log_at(self, points: Points) -> Array:
        """The log density."""
        return self.bell.log_at(points)

    def log_around(self, points: Points, focus: float) -> tuple[float, Array]:
        """The log density, as a constant and a remainder."""
        return self.bell.log_around(points, focus)

    def expectation(self) -> float | None:
        """The bell's mean."""
        return self.bell.expectation()

    def _tail(self, x: Array, side: int) -> Array:
        return self.bell._tail(x, side)

    def _log_tails(self, points: Points) -> tuple[Array, Array]:
        return self.bell._log_tails(points)

    def _quantile(self, p: Array) -> Array:
        return self.bell._quantile(p)


@dataclass(frozen=True)
class Normal(NamedBell):
    """`normal mean 0 sd 1`."""

    mean: float
    sd: float

    def __post_init__(self) -> None:
        require_finite(self.mean)
        require_positive(sd=self.sd)

    @cached_property
    def bell(self) -> Bell:
        """The general form."""
        return Bell(self.mean, self.sd, self.sd)


@dataclass(frozen=True)
class Student(NamedBell):
    """`student df 3 loc 0 scale 1`."""

    df: float
    loc: float
    scale: float

    def __post_init__(self) -> None:
        require_finite(self.loc)
        require_shapes(df=self.df)
        require_positive(scale=self.scale)

    @cached_property
    def bell(self) -> Bell:
        """The general form."""
        return Bell(self.loc, self.scale, self.scale, self.df)


@dataclass(frozen=True)
class Lognormal(NamedBell):
    """`lognormal median 1 sigma 0.5`, with sigma in orders of magnitude."""

    median: float
    sigma: float

    def __post_init__(self) -> None:
        require_positive(median=self.median, sigma=self.sigma)
        require(
            self.sigma <= LARGEST_SIGMA, f"`sigma` is in orders of magnitude, and at most {LARGEST_SIGMA}."
        )

    @cached_property
    def bell(self) -> Bell:
        """The general form."""
        return Bell(self.median, self.sigma * LN10, self.sigma * LN10, origin=0.0)
