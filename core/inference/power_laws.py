"""Pareto and Lomax: one curve, starting at its scale or at zero."""

import math
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from core.inference.distribution import Decay, Distribution, Landmark, require_positive
from core.inference.points import Array, Points
from core.inference.tails import LOG_TINY, log_complement
from core.refusal import require

SMALLEST_ALPHA = 0.005


@dataclass(frozen=True)
class PowerLaw(Distribution):
    """P(X > x) = (1 + (x − start) / scale)^−alpha, for x from `start` on."""

    median: float
    alpha: float

    def __post_init__(self) -> None:
        require_positive(median=self.median, alpha=self.alpha)
        require(
            self.alpha >= SMALLEST_ALPHA,
            f"With `alpha` below {SMALLEST_ALPHA:g} the tail is too heavy to work with.",
        )

    @property
    @abstractmethod
    def scale(self) -> float:
        """The scale that puts half of the mass below the median."""

    def landmarks(self) -> list[Landmark]:
        """The start, where the density is highest."""
        return [Landmark(self.support[0], self.scale / (1 + self.alpha), corner=True)]

    def decay(self, side: int) -> Decay:
        """The density falls by one power more than the survival function."""
        return Decay(self.alpha + 1)

    def log_at(self, points: Points) -> Array:
        """The log density."""
        return math.log(self.alpha) - math.log(self.scale) - (self.alpha + 1) * self._log_growth(points)

    def expectation(self) -> float | None:
        """It is start + scale / (alpha − 1), for alpha above 1."""
        return self.support[0] + self.scale / (self.alpha - 1) if self.alpha > 1 else None

    def _log_growth(self, points: Points) -> Array:
        start = self.support[0]
        return points.log_ratio(start - self.scale, self.scale, points.minus(start))

    def _tail(self, x: Array, side: int) -> Array:
        log_survival = -self.alpha * self._log_growth(Points.at(x))
        return np.exp(log_survival) if side > 0 else -np.expm1(log_survival)

    def _log_tails(self, points: Points) -> tuple[Array, Array]:
        above = -self.alpha * self._log_growth(points)
        at_the_start = points.log_distance(self.support[0]) + math.log(self.alpha) - math.log(self.scale)
        return np.where(at_the_start < LOG_TINY, at_the_start, log_complement(above)), above

    def _quantile(self, p: Array) -> Array:
        return self.support[0] + self.scale * np.expm1(-np.log1p(-p) / self.alpha)


@dataclass(frozen=True)
class Pareto(PowerLaw):
    """`pareto median 1 alpha 2`, which starts at median / 2^(1/alpha).

    >>> Pareto(8, 0.5).support
    (2.0, inf)
    """

    @property
    def scale(self) -> float:
        """The least possible value."""
        return self.median / math.pow(2, 1 / self.alpha)

    @property
    def support(self) -> tuple[float, float]:
        """From the scale up."""
        return self.scale, math.inf


@dataclass(frozen=True)
class Lomax(PowerLaw):
    """`lomax median 1 alpha 2`, which starts at 0."""

    @property
    def scale(self) -> float:
        """It is median / (2^(1/alpha) − 1)."""
        return self.median / math.expm1(math.log(2) / self.alpha)

    @property
    def support(self) -> tuple[float, float]:
        """From zero up."""
        return 0.0, math.inf
