"""A distribution that is known only at some points, as a formula's is."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from core.inference.bells import LOG_ROOT_TAU
from core.inference.distribution import Distribution, Landmark, Lump
from core.inference.points import Array, Points


@dataclass(frozen=True, eq=False)
class Tabulated(Distribution):
    """The cdf is Φ(z), where z rises smoothly through the `scores` at the `knots`, and goes straight on.

    So its tails are a normal's, or `in_logs` a lognormal's. Between knots z is a rational quadratic, which
    never turns back and can be inverted exactly (Gregory and Delbourgo, 1982).

    >>> normal = Tabulated(np.array([8.0, 10.0, 12.0]), np.array([-1.0, 0.0, 1.0]), in_logs=False, mean=10)
    >>> normal.quantile(0.95).round(3).item(), normal.cdf(11).round(4).item()
    (13.29, 0.6915)
    """

    knots: Array
    scores: Array
    in_logs: bool
    mean: float | None
    spikes: tuple[Lump, ...] = ()

    @cached_property
    def _widths(self) -> Array:
        gaps = np.diff(self.knots)
        return np.log1p(gaps / self.knots[:-1]) if self.in_logs else gaps

    @cached_property
    def _secants(self) -> Array:
        return np.diff(self.scores) / self._widths

    @cached_property
    def _slopes(self) -> Array:
        """The slope of z at each knot: the harmonic mean of the secants on its two sides."""
        secants = self._secants
        return np.concatenate([secants[:1], 2 / (1 / secants[:-1] + 1 / secants[1:]), secants[-1:]])

    @property
    def support(self) -> tuple[float, float]:
        """Above zero if it is in logs."""
        return 0.0 if self.in_logs else -math.inf, math.inf

    @property
    def lumps(self) -> tuple[Lump, ...]:
        """The single values that have a chance of their own."""
        return self.spikes

    def landmarks(self) -> list[Landmark]:
        """Every knot, and zero if it is in logs."""
        gaps = np.diff(self.knots)
        widths = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
        marks = [
            Landmark(*pair, corner=True) for pair in zip(self.knots.tolist(), widths.tolist(), strict=True)
        ]
        return [*marks, Landmark(0, 0, corner=True)] if self.in_logs else marks

    def _score(self, points: Points) -> tuple[Array, Array]:
        """Z at some points, and its slope along x or log x."""
        piece = np.searchsorted(self.knots[1:-1], points.minus(0))
        start = self.knots[piece]
        gap = (points.anchor - start) + points.offset
        if self.in_logs:
            excess = gap / start
            gap = np.where(np.abs(excess) < 0.5, np.log1p(excess), points.log_distance(0) - np.log(start))
        width, secant = self._widths[piece], self._secants[piece]
        first, last = self._slopes[piece], self._slopes[piece + 1]
        t = np.clip(gap / width, 0, 1)
        bend = t * (1 - t)
        divisor = secant + (first + last - 2 * secant) * bend
        rise = secant * width * (secant * t * t + first * bend) / divisor
        slope = (secant / divisor) ** 2 * (last * t * t + 2 * secant * bend + first * (1 - t) ** 2)
        return self.scores[piece] + rise + slope * (gap - t * width), slope

    def log_at(self, points: Points) -> Array:
        """The log density."""
        z, slope = self._score(points)
        logs = np.log(slope) - z * z / 2 - LOG_ROOT_TAU
        return np.asarray(logs - points.log_distance(0) if self.in_logs else logs)

    def expectation(self) -> float | None:
        """The mean of the values that it was made from."""
        return self.mean

    def _log_tails(self, points: Points) -> tuple[Array, Array]:
        z, _ = self._score(points)
        return special.log_ndtr(z), special.log_ndtr(-z)

    def _tail(self, x: Array, side: int) -> Array:
        z, _ = self._score(Points.at(x))
        return np.asarray(special.ndtr(-side * np.where(np.isinf(x), x, z)))

    def _quantile(self, p: Array) -> Array:
        z = special.ndtri(p)
        piece = np.searchsorted(self.scores[1:-1], z)
        width, secant = self._widths[piece], self._secants[piece]
        first, last = self._slopes[piece], self._slopes[piece + 1]
        beyond = z - np.clip(z, self.scores[0], self.scores[-1])
        share = np.clip((z - self.scores[piece]) / (secant * width), 0, 1)
        b = first - share * (first + last - 2 * secant)
        t = 2 * secant * share / (b + np.sqrt(np.maximum(b * b + 4 * (secant - b) * secant * share, 0)))
        gap = t * width + beyond / secant
        return np.asarray(self.knots[piece] * np.exp(gap) if self.in_logs else self.knots[piece] + gap)
