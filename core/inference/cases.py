"""Priors made from past cases: what the next one will be."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from core.inference.bells import Bell, moved, standard_quantile
from core.inference.distribution import Decay, Distribution, Landmark
from core.inference.mixture import Mixture
from core.inference.named_bells import Student
from core.inference.points import Array, Points
from core.inference.tails import log_complement
from core.refusal import require

LEAST_SCATTER = 0.05
"""Of a trend's mean step. Round figures often fit a line exactly, which the next one will not."""
_GAUSS_NODES, _GAUSS_WEIGHTS = special.roots_sh_legendre(6)


class _Fit(NamedTuple):
    """Least squares: the next value's centre, the scatter s, and the factor that makes s its scale."""

    centre: float
    scatter: float
    widening: float
    df: int


def _least_squares(values: Array, trend: bool) -> _Fit:
    n = len(values)
    centre = float(values.mean())
    residuals: Array = values - centre
    leverage, df = 1 / n, n - 1
    if trend:
        times, next_time = np.arange(n) - (n - 1) / 2, (n + 1) / 2
        slope = float(times @ residuals / (times @ times))
        centre, residuals = centre + slope * next_time, residuals - slope * times
        leverage, df = leverage + next_time**2 / float(times @ times), n - 2
    return _Fit(centre, math.sqrt(residuals @ residuals / df), math.sqrt(1 + leverage), df)


def require_enough(cases: Sequence[float], *, trend: bool, may_be_equal: bool = False) -> None:
    """Refuse cases that cannot show a spread."""
    example = "trend 410, 455, 500" if trend else "base rate 12, 15, 31"
    require(trend or len(cases) >= 2, "It takes at least two past cases to show a spread.", example)
    require(not trend or len(cases) >= 3, "It takes at least three past cases to show a trend.", example)
    require(
        may_be_equal or len(set(cases)) > 1, "Those cases are all the same, so they show no spread.", example
    )


@np.errstate(over="ignore")
def from_cases(cases: Sequence[float], *, trend: bool = False, origin: float = 0.0) -> Distribution:
    """The next of these cases, plus `origin`: in logs if all are positive, cut at zero if none is negative.

    It is the posterior predictive of a normal model under the prior 1/σ: Student-t about the mean, with
    n − 1 degrees of freedom and scale s·√(1 + 1/n). With `trend` it is about the least-squares line, with
    n − 2 and scale s·√(1 + 1/n + (t − t̄)² / Σ(tᵢ − t̄)²).

    >>> from_cases([1, 10, 100]).quantile(0.5).round(9).item()
    10.0
    """
    require_enough(cases, trend=trend)
    values, least = np.array(cases, dtype=float), min(cases)
    if least > 0:
        values = np.log1p((values - least) / least)
    fit = _least_squares(values, trend)
    require(
        not trend or fit.scatter > 1e-13 * np.abs(values).max(),
        "Those cases follow their trend exactly, so they show no spread. Give a range instead.",
        "prior 10 to 50",
    )
    scale = fit.scatter * fit.widening
    if least > 0:
        return Bell(origin + float(least * np.exp(fit.centre)), scale, scale, fit.df, origin)
    student = Student(fit.df, origin + fit.centre, scale)
    return CutStudent(student, origin) if least == 0 else student


def from_equal_cases(value: float, count: int, *, at_an_end: bool) -> Student:
    """A Cauchy about the value, within ½ of it with the chance (n + 1)/(n + 2) of Laplace's rule.

    At an end of the scale, whatever lies beyond the end counts as that value too.

    >>> from_equal_cases(0, 8, at_an_end=True).cdf(0.5).round(9).item()
    0.9
    """
    tail = 1 / (count + 2) if at_an_end else 0.5 / (count + 2)
    return Student(1, value, 0.5 * math.tan(math.pi * tail))


class CaseModel(NamedTuple):
    """The next case by one account of the earlier ones, and the log of their evidence for that account."""

    next: Bell
    log_evidence: float


def model_of(
    cases: Sequence[float],
    *,
    trend: bool,
    floor: float | None = None,
    ceiling: float = math.inf,
    grain: float = 0.0,
) -> CaseModel:
    """The predictive of `from_cases`, in x itself, in logs above a `floor`, or in log-odds up to a `ceiling`.

    The evidence is (s / J)^−df, less a constant that all such models share, where J is the geometric mean of
    the coordinate's slope at the cases: the Jacobian of Box and Cox's method. Cases that are rounded to a
    `grain` have at least the scatter of that rounding.
    """
    x = np.array(cases, dtype=float)
    least = x.min().item()
    values, slope = x, 1.0
    if floor is not None:
        values = np.log1p((x - least) / (least - floor)) + np.log1p((x - least) / (ceiling - x))
        slope = math.exp(np.log(1 / (x - floor) + 1 / (ceiling - x)).mean())
    fit = _least_squares(values, trend)
    by_steps = LEAST_SCATTER * float(np.abs(np.diff(values)).mean()) if trend else 0.0
    scatter = max(fit.scatter, by_steps, slope * grain / math.sqrt(12))
    scale = scatter * fit.widening
    median = fit.centre if floor is None else float(moved(least, fit.centre, floor, ceiling))
    return CaseModel(Bell(median, scale, scale, fit.df, floor, ceiling), -fit.df * math.log(scatter / slope))


def weighed(straight: CaseModel, curved: CaseModel) -> Mixture:
    """Two accounts of the same cases, each in proportion to its evidence."""
    log_odds = straight.log_evidence - curved.log_evidence
    weights = float(special.expit(log_odds)), float(special.expit(-log_odds))
    return Mixture((straight.next, curved.next), weights)


def from_trend(cases: Sequence[float], *, origin: float = 0.0) -> Distribution:
    """The next of a series, plus `origin`: a straight line, weighed against an exponential if it can be.

    If no case is negative, it is given that the next one is not either.

    >>> [round(weight, 4) for weight in from_trend([100, 210, 290, 405, 500, 595]).weights]
    [0.9997, 0.0003]
    """
    require_enough(cases, trend=True)
    straight = model_of(cases, trend=True)
    line = Student(len(cases) - 2, origin + straight.next.median, straight.next.above)
    if min(cases) <= 0:
        return CutStudent(line, origin) if min(cases) == 0 else line
    curved, cut = model_of(cases, trend=True, floor=0.0), CutStudent(line, origin)
    surviving = straight._replace(log_evidence=straight.log_evidence + math.log(line.sf(origin)))
    curve = replace(curved.next, median=origin + curved.next.median, origin=origin)
    return Mixture((cut, curve), weighed(surviving, curved).weights)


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
