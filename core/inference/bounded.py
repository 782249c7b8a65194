"""Distributions with two ends."""

import math
import sys
from dataclasses import dataclass

import numpy as np
from scipy import special

from core.inference.bells import LOG_ROOT_TAU
from core.inference.distribution import Distribution, Landmark, require_finite, require_shapes
from core.inference.points import Array, Points
from core.inference.tails import log_beta_tail
from core.refusal import require


@dataclass(frozen=True)
class Uniform(Distribution):
    """`uniform lo 0 hi 10`."""

    lo: float
    hi: float

    def __post_init__(self) -> None:
        require_finite(self.hi - self.lo)
        require(self.lo < self.hi, "`lo` must be below `hi`.", "prior uniform lo 0 hi 10")

    @property
    def support(self) -> tuple[float, float]:
        """From `lo` to `hi`."""
        return self.lo, self.hi

    def landmarks(self) -> list[Landmark]:
        """The two ends."""
        return [Landmark(end, self.hi - self.lo, corner=True) for end in self.support]

    def log_at(self, points: Points) -> Array:
        """The log density."""
        return np.full_like(points.offset, -math.log(self.hi - self.lo))

    def expectation(self) -> float:
        """The midpoint."""
        return (self.lo + self.hi) / 2

    def _tail(self, x: Array, side: int) -> Array:
        return (self.hi - x if side > 0 else x - self.lo) / (self.hi - self.lo)

    def _log_tails(self, points: Points) -> tuple[Array, Array]:
        log_width = math.log(self.hi - self.lo)
        return points.log_distance(self.lo) - log_width, points.log_distance(self.hi) - log_width

    def _quantile(self, p: Array) -> Array:
        return self.lo * (1 - p) + self.hi * p


@dataclass(frozen=True)
class Beta(Distribution):
    """`beta a 1 b 1`."""

    a: float
    b: float

    def __post_init__(self) -> None:
        require_shapes(a=self.a, b=self.b)

    @property
    def support(self) -> tuple[float, float]:
        """From 0 to 1."""
        return 0.0, 1.0

    def landmarks(self) -> list[Landmark]:
        """The two ends, and the bulk."""
        p, q = self._shares
        bulk = Landmark(p, math.sqrt(p * q) / math.sqrt(self.a + self.b + 1))
        return [Landmark(0.0, 0, corner=True), Landmark(1.0, 0, corner=True), bulk]

    def log_at(self, points: Points) -> Array:
        """The log density, written about the mean p so that huge counts do not cancel.

        With q = 1 − p and n = a + b, it is (x/p)^(a−1) · ((1−x)/q)^(b−1) · √(n / 2πpq), times the
        corrections to Stirling's formula for the three gamma functions in B(a, b).

        >>> np.exp(Beta(2, 1).logpdf(0.25)).round(12).item()
        0.5
        """
        (p, q), n = self._shares, self.a + self.b
        gap = points.minus(p) if p < q else points.minus(1.0, -q)
        height = (math.log(n) - math.log(p * q)) / 2 - LOG_ROOT_TAU
        height += _stirling_error(n) - _stirling_error(self.a) - _stirling_error(self.b)
        logs = np.full_like(gap, height)
        if self.a != 1:
            logs += (self.a - 1) * points.log_ratio(0.0, p, gap)
        if self.b != 1:
            logs += (self.b - 1) * points.log_ratio(1.0, q, -gap)
        return logs

    def expectation(self) -> float:
        """The share a / (a + b)."""
        return self._shares[0]

    @property
    def _shares(self) -> tuple[float, float]:
        return self.a / (self.a + self.b), self.b / (self.a + self.b)

    def _tail(self, x: Array, side: int) -> Array:
        return np.asarray((special.betaincc if side > 0 else special.betainc)(self.a, self.b, x))

    def _log_tails(self, points: Points) -> tuple[Array, Array]:
        log_x, log_rest = points.log_distance(0.0), points.log_distance(1.0)
        return log_beta_tail(self.a, self.b, log_x, log_rest), log_beta_tail(self.b, self.a, log_rest, log_x)

    def _quantile(self, p: Array) -> Array:
        x = special.betaincinv(self.a, self.b, p)
        return np.where(x <= sys.float_info.min, 0.0, x)  # scipy stops at the smallest normal float


@dataclass(frozen=True)
class Percent(Distribution):
    """A beta in percent, from 0 to 100."""

    fraction: Beta

    @property
    def support(self) -> tuple[float, float]:
        """From 0 to 100."""
        return 0.0, 100.0

    def landmarks(self) -> list[Landmark]:
        """Those of the beta."""
        return [Landmark(100 * at, 100 * width, corner) for at, width, corner in self.fraction.landmarks()]

    def log_at(self, points: Points) -> Array:
        """The log density."""
        return self.fraction.log_at(points.over(100)) - math.log(100)

    def expectation(self) -> float:
        """That of the beta."""
        return 100 * self.fraction.expectation()

    def _tail(self, x: Array, side: int) -> Array:
        return self.fraction._tail(x / 100, side)

    def _log_tails(self, points: Points) -> tuple[Array, Array]:
        return self.fraction._log_tails(points.over(100))

    def _quantile(self, p: Array) -> Array:
        return 100 * self.fraction._quantile(p)


def _stirling_error(n: float) -> float:
    """What Stirling's formula leaves out of ln Γ(n)."""
    if n > 100:
        return (1 / 12 - (1 / 360 - 1 / 1260 / n / n) / n / n) / n
    return math.lgamma(n) - (n - 0.5) * math.log(n) + n - LOG_ROOT_TAU
