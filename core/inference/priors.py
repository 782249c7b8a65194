"""Priors made from what people know: a family by name, a 90% range, or past cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from core.inference.bells import Bell, Lognormal, Normal, Student, standard_quantile
from core.inference.bounded import Beta, Uniform
from core.inference.distribution import Decay, Distribution, Landmark
from core.inference.points import Array, Points
from core.inference.power_laws import Lomax, Pareto
from core.inference.tails import log_complement
from core.refusal import require

FAMILIES: dict[str, type[Distribution]] = {
    family.__name__.lower(): family for family in (Normal, Student, Uniform, Beta, Lognormal, Pareto, Lomax)
}
Z95 = float(special.ndtri(0.95))
_GAUSS_NODES, _GAUSS_WEIGHTS = special.roots_sh_legendre(6)


def from_range(low: float, median: float | None, high: float, *, log: bool, origin: float = 0.0) -> Bell:
    """The normal, or the lognormal in x − origin, with these 5th, 50th and 95th percentiles.

    >>> from_range(10, None, 40, log=True).quantile([0.05, 0.5, 0.95]).round(9).tolist()
    [10.0, 20.0, 40.0]
    """
    require(low != high, "A range needs two different ends.")
    require(low < high, "That range is backwards: the low end comes first.")
    require(median is None or low < median < high, "The middle value must lie between the two ends.")
    require(not log or low > origin, "A lognormal range must start above zero.")

    def spread(start: float, end: float) -> float:
        return (math.log1p((end - start) / (start - origin)) if log else end - start) / Z95

    if median is None:
        median = origin + math.sqrt((low - origin) * (high - origin)) if log else (low + high) / 2
        below = above = spread(low, high) / 2
    else:
        below, above = spread(low, median), spread(median, high)
    return Bell(median, below, above, origin=origin if log else None)


@np.errstate(over="ignore")
def from_cases(cases: Sequence[float], *, trend: bool = False, origin: float = 0.0) -> Distribution:
    """The next of these cases, plus `origin`: in logs if all are positive, cut at zero if none is negative.

    It is the posterior predictive of a normal model under the prior 1/σ: Student-t about the mean, with
    n − 1 degrees of freedom and scale s·√(1 + 1/n). With `trend` it is about the least-squares line, with
    n − 2 and scale s·√(1 + 1/n + (t − t̄)² / Σ(tᵢ − t̄)²).

    >>> from_cases([1, 10, 100]).quantile(0.5).round(9).item()
    10.0
    """
    values = np.array(cases, dtype=float)
    example = "trend 410, 455, 500" if trend else "base rate 12, 15, 31"
    require(trend or len(values) >= 2, "It takes at least two past cases to show a spread.", example)
    require(not trend or len(values) >= 3, "It takes at least three past cases to show a trend.", example)
    require(np.ptp(values) > 0, "Those cases are all the same, so they show no spread.", example)
    if values.min() > 0:
        reference = values.min()
        centre, scale, df = _predict(np.log1p((values - reference) / reference), trend)
        return Bell(origin + float(reference * np.exp(centre)), scale, scale, df, origin)
    centre, scale, df = _predict(values, trend)
    student = Student(df, origin + centre, scale)
    return CutStudent(student, origin) if values.min() == 0 else student


def _predict(values: Array, trend: bool) -> tuple[float, float, int]:
    """The centre, scale and degrees of freedom of the next value."""
    n = len(values)
    centre = float(values.mean())
    residuals: Array = values - centre
    leverage, df = 1 / n, n - 1
    if trend:
        times, next_time = np.arange(n) - (n - 1) / 2, (n + 1) / 2
        slope = float(times @ residuals / (times @ times))
        centre, residuals = centre + slope * next_time, residuals - slope * times
        leverage, df = leverage + next_time**2 / float(times @ times), n - 2
        require(
            np.abs(residuals).max() > 1e-13 * np.abs(values).max(),
            "Those cases follow their trend exactly, so they show no spread. Give a range instead.",
            "prior 10 to 50",
        )
    return centre, math.sqrt(residuals @ residuals / df * (1 + leverage)), df


@dataclass(frozen=True)
class CutStudent(Distribution):
    """A Student-t, given that it is above `floor`."""

    whole: Student
    floor: float

    def __post_init__(self) -> None:
        require(self._kept > 1e-200, "That trend runs below zero, where none of the cases can be.")

    @cached_property
    def _kept(self) -> float:
        return float(self.whole.sf(self.floor))

    @property
    def support(self) -> tuple[float, float]:
        """From the floor up."""
        return self.floor, math.inf

    def landmarks(self) -> list[Landmark]:
        """The peak and the floor."""
        return [*self.whole.landmarks(), Landmark(self.floor, self.whole.scale, corner=True)]

    def decay(self, side: int) -> Decay:
        """The same as before the cut."""
        return self.whole.decay(side)

    def log_at(self, points: Points) -> Array:
        """The log density."""
        return self.whole.log_at(points) - math.log(self._kept)

    def expectation(self) -> float | None:
        """It is loc + (df·scale² + (floor − loc)²) / (df − 1) times the density at the floor."""
        df, loc, scale = self.whole.df, self.whole.loc, self.whole.scale
        if df <= 1:
            return None
        return loc + (df * scale**2 + (self.floor - loc) ** 2) / (df - 1) * math.exp(self.logpdf(self.floor))

    def _tail(self, x: Array, side: int) -> Array:
        above = self.whole.sf(x) / self._kept
        return above if side > 0 else 1 - above

    def _log_tails(self, points: Points) -> tuple[Array, Array]:
        above = self.whole.log_tails(points)[1] - self.whole.log_tails(Points.at(self.floor))[1]
        # Just above the floor, that difference has lost its digits. There the density is integrated instead.
        df, gap = self.whole.df, points.minus(self.floor)
        smooth_within = math.hypot(self.whole.scale * math.sqrt(df), self.floor - self.whole.loc) / (df + 1)
        offsets = np.multiply.outer(gap, _GAUSS_NODES)
        heights = np.exp(self.log_at(Points(np.array(self.floor), offsets, np.log(offsets))))
        near = points.log_distance(self.floor) + np.log(heights @ _GAUSS_WEIGHTS)
        return np.where(gap < smooth_within / 10, near, log_complement(above)), above

    def _quantile(self, p: Array) -> Array:
        z = -standard_quantile((1 - p) * self._kept, self.whole.df)
        return np.maximum(self.whole.loc + self.whole.scale * z, self.floor)
