"""The area under a product of factors, by adaptive Chebyshev quadrature in log space."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from core.inference.distribution import FLAT, Factor, Landmark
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
DEGREES = np.arange(ORDER + 1.0)
TO_LAST_TERMS = TO_SERIES[:, -4:].copy()
BEFORE = (np.arange(ORDER) - 1).clip(0, ORDER - 3)

TOLERANCE = 1e-13
ACCURACY = 1e-9
STRAINED = 1e-13  # the noise of a conflict of about 15 sigma
ROUNDING = 4 * float(np.finfo(float).eps)
NOTHING = -1e300
LOG_NEGLIGIBLE = -600.0  # exp is far slower where it underflows
MOST_ROUNDS = 400
MOST_PANELS = 20_000
MOST_WORK = 2_000_000

TOO_WIDE = "That is so wide that its mean is too large to work with."
INACCURATE = "These numbers are too extreme for an accurate answer. Check their sizes and their ±."


class Samples(NamedTuple):
    """The integrands at each panel's nodes: the density and, if wanted, the density times the size of x."""

    table: Array
    logs: Array
    rounding: Array


@dataclass(frozen=True)
class Area:
    """A product of factors, sampled finely enough to integrate. It is exp(level) times what `logs` hold."""

    factors: Sequence[Factor]
    landmarks: Sequence[Landmark]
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
    def _mass_before(self) -> list[float]:
        return [0.0, *self.masses[:-1].cumsum().tolist()]

    @cached_property
    def points(self) -> Points:
        """Where the samples are."""
        return self.panels.locate(NODES)[0]

    @property
    def noise(self) -> float:
        """The relative error that rounding leaves in the density."""
        return float(self.masses @ self.rounding)

    def is_sharp(self) -> bool:
        """Whether rounding is harmless: slight, or, once in focus, confined to digits past the accuracy."""
        if self.noise <= ACCURACY or self.focus is None:
            return self.noise <= ACCURACY
        left, right = self.quantile(0.01), self.quantile(0.99)
        return min(self.noise, 1) * (right - left) <= ACCURACY * min(abs(left), abs(right))

    def share(self, log_shares: Array) -> float:
        """The average of a share, given by its logs at `points`."""
        shares = np.exp(np.fmin(log_shares, 0))
        return min(float(((self._scaled[1] * shares) @ WEIGHTS).sum()), 1.0)

    def shares_between(self, edges: Array) -> Array:
        """The share of the area from each edge to the next. It is integrated afresh, to keep its digits."""
        low, *inner, high = edges.tolist()
        if low >= high:
            return np.zeros(len(edges) - 1)
        cuts = [Landmark(edge, math.inf, corner=True) for edge in inner]
        part = _refine(self.factors, [*self.landmarks, *cuts], (low, high), focus=self.focus)
        anchors, sides = part.panels.anchor[:, 0], part.panels.side[:, 0]
        stretches = np.where(sides > 0, edges.searchsorted(anchors, "right"), edges.searchsorted(anchors)) - 1
        masses = np.bincount(stretches, part.masses, len(edges) - 1)
        return np.asarray(masses / masses.sum() * math.exp(min(part.log_size - self.log_size, 0)))

    def mean(self) -> float:
        """The average of x."""
        home = self.panels.anchor[self.masses.argmax()].item()
        logs = self.logs - self.logs.max() + self.points.log_distance(home)
        top = logs.max()
        unit = np.exp(top + np.log(self._scaled[1].max()))
        moments = np.copysign(np.exp(logs - top), self.points.minus(home)) @ WEIGHTS * unit
        mean = float(home + moments.sum())
        in_doubt = np.where(self.panels.outermost(), 1, np.minimum(self.rounding, 1))
        error = np.abs(moments - self.masses * moments.sum()) @ in_doubt / ACCURACY
        require(math.isfinite(mean), TOO_WIDE)
        require(error <= abs(mean) or error <= self.quantile(0.95) - self.quantile(0.05), INACCURATE)
        return mean

    def quantile(self, p: float) -> float:
        """The x with a share p of the area to its left; the middle, if rounding leaves a stretch of them."""
        edges, slack = self._mass_before, TOLERANCE * min(p, 1 - p)
        first, last = (bisect_left(edges, share, lo=1) - 1 for share in (p - slack, p + slack))
        if first == last:
            return self._cut(first, p - edges[first])
        if first + 1 == last:
            return self.panels.place(first, 1)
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
        """The highest sample, and the width of its panel."""
        index, node = divmod(int(self.logs.argmax()), ORDER)
        left, place, right = (self.panels.place(index, x) for x in (-1, NODES[node], 1))
        return Landmark(place, max(math.ulp(place), right - left), corner=True)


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
    landmarks = landmarks_of(factors)
    area = _refine(factors, landmarks, (low, high), for_mean=for_mean)
    if area.logs.max() <= NOTHING:
        return None
    if area.noise > STRAINED and (peaks := _peaks_by_part(factors, low, high)):
        landmarks += peaks
        area = _refine(factors, landmarks, (low, high), for_mean=for_mean)
    earlier_noise = math.inf
    while not area.is_sharp():
        peak = area.peak()
        require(area.noise < earlier_noise / 1000 and math.isfinite(peak.place), INACCURATE)
        earlier_noise = area.noise
        area = _refine(factors, [*landmarks, peak], (low, high), focus=peak.place, for_mean=for_mean)
    require(area.masses[area.panels.outermost()].sum() <= ACCURACY, INACCURATE)
    return area


def landmarks_of(factors: Sequence[Factor]) -> list[Landmark]:
    """The landmarks of all the factors."""
    return [landmark for factor in factors for landmark in factor.landmarks()]


def _peaks_by_part(factors: Sequence[Factor], low: float, high: float) -> list[Landmark]:
    """Where the firm factors drag each part of the first to. In their sum, one's skirt can hide another."""
    parts, firm = factors[0].curves, [factor for factor in factors[1:] if factor.decay(1) != FLAT]
    if len(parts) == 1 or not firm:
        return []
    peaks = []
    for part in parts:
        start, end = max(low, part.support[0]), min(high, part.support[1])
        if start < end:
            peaks.append(_refine([part, *firm], landmarks_of([part, *firm]), (start, end)).peak())
    return [peak for peak in peaks if math.isfinite(peak.place)]


def _refine(
    factors: Sequence[Factor],
    landmarks: Sequence[Landmark],
    ends: tuple[float, float],
    *,
    focus: float | None = None,
    for_mean: bool = False,
) -> Area:
    """The area between two ends, on panels that start from the landmarks."""
    panels = Panels.covering(landmarks, *ends)
    budget = min(MOST_PANELS, MOST_WORK // sum(len(factor.curves) for factor in factors)) - len(panels)
    require(budget >= 0, "That is too many far-apart numbers to work with at once. Retract some.")
    level, samples = _sample(factors, panels, focus, for_mean)
    samples = smoothed(samples, lambda pieces: _sample(factors, pieces, focus, for_mean)[1], budget)
    order = Panels(samples.table).order()
    table, logs, rounding = (column[order] for column in samples)
    return Area(factors, landmarks, Panels(table), logs[:, 0], rounding, level, focus)


def smoothed(samples: Samples, sample: Callable[[Panels], Samples], budget: int) -> Samples:
    """Split every panel that is too rough, all at once, until none is. At most `budget` more are sampled."""
    for _ in range(MOST_ROUNDS):
        rough = _too_rough(samples)
        if not rough.any():
            return samples
        pieces = Panels(samples.table[rough]).split(4)
        budget -= len(pieces)
        if budget < 0:
            break
        finer = sample(pieces)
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
    both = np.concatenate([logs, logs + log_size], axis=1).reshape(-1, 2, ORDER)
    return level, Samples(panels.table, both, rounding)


def _too_rough(samples: Samples) -> NDArray[np.bool_]:
    """The panels whose error could matter, and is more than rounding explains.

    A panel's error is the size of its last Chebyshev coefficients, scaled to the highest that it could reach.
    """
    shape, logs = samples.logs.shape[:2], samples.logs.reshape(-1, ORDER)
    tops, bottoms, ceilings = (each.reshape(shape) for each in _extremes(logs))
    heights = np.exp(np.maximum(logs - tops.reshape(-1, 1), LOG_NEGLIGIBLE))
    masses = (heights @ WEIGHTS).reshape(shape)
    errors = np.abs(heights @ TO_LAST_TERMS).sum(axis=1).reshape(shape)
    top, rounding = tops.max(axis=0), samples.rounding[:, None]
    matters = errors * np.exp(ceilings - top) > TOLERANCE * (masses * np.exp(tops - top)).sum(axis=0)
    blurred = (errors <= np.minimum(rounding, 0.03) * masses) | (tops - bottoms <= rounding)
    return np.asarray((matters & ~blurred).any(axis=1))


def _extremes(logs: Array) -> tuple[Array, Array, Array]:
    """Each row's highest and lowest sample, and the most that a peak between its nodes could reach.

    A peak is a parabola in logs, which tops its best sample by less than half the fall to the nodes around
    it. A row that falls to nothing is the far side of a peak, and hides none.
    """
    rows, best = np.arange(len(logs)), logs.argmax(axis=1)
    tops, bottoms = logs[rows, best], logs[rows, logs.argmin(axis=1)]
    around = np.minimum(logs[rows, BEFORE[best]], logs[rows, BEFORE[best] + 2])
    return tops, bottoms, np.where(bottoms > NOTHING, tops + (tops - around) / 2, tops)
