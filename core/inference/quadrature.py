"""The area under a product of factors, by adaptive Chebyshev quadrature in log space."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from core.inference.distribution import Factor, Landmark
from core.inference.panels import Panels
from core.inference.points import Array, Points
from core.inference.roots import solve
from core.refusal import Refusal, require

ORDER = 32
NODES = chebyshev.chebpts1(ORDER)
TO_SERIES = np.linalg.inv(chebyshev.chebvander(NODES, ORDER - 1)).T
TO_AREA_SERIES = chebyshev.chebint(TO_SERIES, lbnd=-1, axis=1)
TO_AREAS = TO_AREA_SERIES @ chebyshev.chebvander(NODES, ORDER).T
WEIGHTS = TO_AREA_SERIES.sum(axis=1)
DEGREES = np.arange(ORDER + 1)
GAPS = np.diff([-1, *NODES, 1])
ONWARD, BACKWARD = GAPS[2:] / GAPS[1:-1], GAPS[:-2] / GAPS[1:-1]

TOLERANCE = 1e-13
ACCURACY = 1e-9
ROUNDING = 4 * float(np.finfo(float).eps)
NOTHING = -1e300
MOST_ROUNDS = 400
MOST_PANELS = 20_000
MOST_WORK = 3_000_000

INACCURATE = "These numbers are too extreme for an accurate answer. Check their sizes and their ±."


class Samples(NamedTuple):
    """The integrands at each panel's nodes: the density and, if wanted, the density times the size of x."""

    table: Array
    logs: Array
    rounding: Array


@dataclass(frozen=True)
class Area:
    """A product of factors, sampled finely enough to integrate. It is exp(level) times what `logs` hold."""

    panels: Panels
    logs: Array
    rounding: Array
    level: float
    focus: float | None

    @cached_property
    def _scaled(self) -> tuple[float, Array]:
        top = self.logs.max()
        heights = np.exp(self.logs - top)
        total = (heights @ WEIGHTS).sum()
        return float(top + np.log(total)), heights / total

    @property
    def log_size(self) -> float:
        """The log of the area, less `level`."""
        return self._scaled[0]

    @cached_property
    def masses(self) -> Array:
        """Each panel's share of the area."""
        return np.asarray(self._scaled[1] @ WEIGHTS)

    @cached_property
    def points(self) -> Points:
        """Where the samples are."""
        return self.panels.locate(NODES)[0]

    @property
    def noise(self) -> float:
        """The relative error that rounding leaves in the density."""
        return float(self.masses @ self.rounding)

    def share(self, log_shares: Array) -> float:
        """The average of a share, given by its logs at `points`."""
        shares = np.exp(np.fmin(log_shares, 0))
        return min(float(((self._scaled[1] * shares) @ WEIGHTS).sum()), 1.0)

    def share_between(self, factors: Sequence[Factor], low: float, high: float) -> float:
        """The share of the area in a stretch, integrated afresh so that a tiny share keeps its digits."""
        if low >= high:
            return 0.0
        landmarks = [*_landmarks(factors), *([] if self.focus is None else [self.peak()])]
        part = _refine(factors, Panels.covering(landmarks, low, high), self.focus, for_mean=False)
        return math.exp(min(part.log_size - self.log_size, 0))

    def mean(self) -> float:
        """The average of x."""
        logs = self.logs - self.logs.max() + self.points.log_distance(0.0)
        top = logs.max()
        moments = (np.exp(logs - top) * np.sign(self.points.minus(0.0))) @ WEIGHTS
        sizes = np.abs(moments)
        require(sizes[self.panels.outermost()].sum() <= ACCURACY * sizes.sum(), INACCURATE)
        return float(moments.sum() * self._scaled[1].max() * np.exp(top / 2) * np.exp(top / 2))

    def quantile(self, p: float) -> float:
        """The x with a share p of the area to its left; the middle, if rounding leaves a stretch of them."""
        edges = np.concatenate([[0], self.masses.cumsum()])
        slack = TOLERANCE * min(p, 1 - p)
        first, last = (edges.searchsorted([p - slack, p + slack]) - 1).clip(0, len(self.panels) - 1)
        if first == last:
            return self._cut(first, p - edges[first])
        return (self._cut(first, p - slack - edges[first]) + self._cut(last, p + slack - edges[last])) / 2

    def _cut(self, index: int, mass: float) -> float:
        """The x in one panel that has this much of the panel's mass to its left."""
        heights = self._scaled[1][index] / self.masses[index]
        share = float(mass / self.masses[index])
        series = heights @ TO_AREA_SERIES
        slopes = series * DEGREES

        def excess(node: float) -> tuple[float, float]:
            angle = math.acos(node)
            angles = DEGREES * angle
            return float(series @ np.cos(angles)) - share, float(slopes @ np.sin(angles)) / math.sin(angle)

        guess = float(np.interp(share, heights @ TO_AREAS, NODES))
        return self.panels.place(index, solve(excess, -1.0, 1.0, guess))

    def peak(self) -> Landmark:
        """The highest sample, and the distance between its neighbours."""
        index, node = divmod(int(self.logs.argmax()), ORDER)
        left, place, right = (self.panels.place(index, x) for x in (-1, NODES[node], 1))
        require(math.isfinite(right - left), INACCURATE)
        return Landmark(place, max(right - left, math.ulp(place)), corner=True)


def integrate(factors: Sequence[Factor], low: float, high: float, *, for_mean: bool = False) -> Area | None:
    """The area under the factors' product from low to high, or None if there is none.

    When factors conflict so grossly that rounding blurs their product, it is sampled again around its peak.

    >>> from core.inference import Normal
    >>> with np.errstate(all="ignore"):
    ...     round(math.exp(integrate([Normal(0, 1)], 0, math.inf).log_size), 12)
    0.5
    """
    if low >= high:
        return None
    landmarks = _landmarks(factors)
    area = _refine(factors, Panels.covering(landmarks, low, high), None, for_mean)
    if area.logs.max() <= NOTHING:
        return None
    for _ in range(2):
        if area.noise > ACCURACY / 100:
            peak = area.peak()
            area = _refine(factors, Panels.covering([*landmarks, peak], low, high), peak.place, for_mean)
    require(area.masses[area.panels.outermost()].sum() <= ACCURACY, INACCURATE)
    if area.noise > ACCURACY:
        left, right = area.quantile(0.01), area.quantile(0.99)
        require(min(area.noise, 1) * (right - left) <= ACCURACY * min(abs(left), abs(right)), INACCURATE)
    return area


def _landmarks(factors: Sequence[Factor]) -> list[Landmark]:
    return [landmark for factor in factors for landmark in factor.landmarks()]


def _refine(factors: Sequence[Factor], panels: Panels, focus: float | None, for_mean: bool) -> Area:
    """Split every panel that is too rough, all at once, until none is."""
    level, samples = _sample(factors, panels, focus, for_mean)
    spent = len(panels)
    for _ in range(MOST_ROUNDS):
        rough = _too_rough(samples)
        if not rough.any():
            order = Panels(samples.table).order()
            table, logs, rounding = (column[order] for column in samples)
            return Area(Panels(table), logs[:, 0], rounding, level, focus)
        pieces = Panels(samples.table[rough]).split(4)
        spent += len(pieces)
        if spent > min(MOST_PANELS, MOST_WORK / len(factors)):
            break
        _, finer = _sample(factors, pieces, focus, for_mean)
        samples = Samples(*(np.concatenate([a[~rough], b]) for a, b in zip(samples, finer, strict=True)))
    raise Refusal(INACCURATE)


def _sample(
    factors: Sequence[Factor], panels: Panels, focus: float | None, for_mean: bool
) -> tuple[float, Samples]:
    """The integrands' logs, less a constant that is returned with them."""
    points, logs = panels.locate(NODES)
    level, sizes = 0.0, np.abs(logs)
    for factor in factors:
        constant, term = factor.log_near(points, focus)
        level += constant
        logs += term
        sizes += np.abs(term)
    logs = np.fmax(logs, NOTHING)
    rounding = ROUNDING * np.fmin(sizes[np.arange(len(logs)), logs.argmax(axis=1)], -NOTHING)
    if not for_mean:
        return level, Samples(panels.table, logs[:, None], rounding)
    log_size = np.maximum(np.log(np.abs(points.anchor) + np.abs(points.offset)), points.log_offset)
    log_size = np.where(points.anchor == 0, points.log_offset, log_size)
    return level, Samples(panels.table, np.stack([logs, logs + log_size], axis=1), rounding)


def _too_rough(samples: Samples) -> NDArray[np.bool_]:
    """The panels whose error could matter, and is more than rounding explains.

    A panel's error is the size of its last Chebyshev coefficients. Those of a peak that falls between nodes
    say nothing of its height, so each panel is taken to be as high as its slopes, continued, could reach.
    """
    logs, rounding = samples.logs, samples.rounding[:, None]
    tops = logs.max(axis=2)
    heights = np.exp(logs - tops[..., None]).reshape(-1, ORDER)
    masses = (heights @ WEIGHTS).reshape(tops.shape)
    errors = np.abs(heights @ TO_SERIES[:, -4:]).sum(axis=1).reshape(tops.shape)
    rises = logs[..., 1:] - logs[..., :-1]
    ceilings = np.maximum(logs[..., 1:] + rises * ONWARD, logs[..., :-1] - rises * BACKWARD).max(axis=2)
    top = tops.max(axis=0)
    totals = (masses * np.exp(tops - top)).sum(axis=0)
    matters = errors * np.exp(np.maximum(ceilings, tops) - top) > TOLERANCE * totals
    blurred = (errors <= np.minimum(rounding, 0.03) * masses) | (tops - logs.min(axis=2) <= rounding)
    return np.asarray((matters & ~blurred).any(axis=1))
