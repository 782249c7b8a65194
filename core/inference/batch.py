"""Many posteriors on one prior, integrated together. Scoring a trail needs one for each of its steps.

Each is a product of powers of the same few factors: 1 for the prior, 1 or 0 for an observation, and its
strength for the news. So each factor is sampled once, and one matrix product gives every posterior's samples.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import compress, groupby, pairwise
from typing import NamedTuple

import numpy as np

from core.inference.distribution import FLAT, Distribution, Factor
from core.inference.observations import Lean, Observation, Tilt
from core.inference.panels import Panels
from core.inference.points import Array, Points
from core.inference.posterior import factors_of, possible
from core.inference.quadrature import (
    ACCURACY,
    INACCURATE,
    NODES,
    NOTHING,
    ROUNDING,
    STRAINED,
    WEIGHTS,
    Samples,
    landmarks_of,
    smoothed,
)
from core.refusal import require

_HIGHEST = 1e290
"""Stands for an infinite log. It is smaller in size than `NOTHING`, so that zero times anything is zero."""
_MOST_SAMPLED = 50_000
"""Panels times steps, which keeps each array under 13 MB."""


class TrailStep(NamedTuple):
    """What differs between the posteriors of a batch. Each part is as `Posterior` takes it."""

    observations: tuple[Observation, ...]
    shift: float
    lean: float


class Posteriors:
    """The posteriors of some steps. It raises a `Refusal` if any needs the care that only `Posterior` takes.

    `log_areas` are the logs of their areas, each less a constant that does not depend on the bounds.

    >>> from core.inference import Normal
    >>> batch = Posteriors(Normal(0, 1), [TrailStep((), shift, 0) for shift in (0, 1)], -math.inf, math.inf)
    >>> batch.chances(0, math.inf).round(4).tolist()
    [0.5, 0.8413]
    """

    @np.errstate(all="ignore")
    def __init__(self, prior: Distribution, steps: Sequence[TrailStep], lower: float, upper: float) -> None:
        powers = defaultdict[Factor, Array](partial(np.zeros, len(steps)))
        start, ends = 0, set()
        for observations, run in groupby(step.observations for step in steps):
            stop = start + len(list(run))
            ends.add(possible(prior, observations, lower, upper))
            for factor, power in Counter(factors_of(prior, observations)[0]).items():
                powers[factor][start:stop] = power
            start = stop
        require(len(ends) == 1, INACCURATE)
        shifts, leans = np.array([(step.shift, step.lean) for step in steps], dtype=float).T
        for side in 1, -1:
            if (side * shifts > 0).any():
                powers[Tilt(prior, side)] = np.maximum(side * shifts, 0)
            if (side * leans > 0).any():
                powers[Lean(prior, side, lower, upper)] = np.maximum(side * leans, 0)
        self._factors, self._powers = list(powers), np.array(list(powers.values())).T
        self._low, self._high = ends.pop()
        self._densities: dict[float, Array] = {}
        self._chances: dict[tuple[float, float], Array] = {}
        self.log_areas = self._integrate(self._low, self._high)

    def logpdf(self, x: float) -> Array:
        """The log of each posterior's density at x."""
        if x not in self._densities:
            with np.errstate(all="ignore"):
                points = Points.at([x])
                logs = self._powers @ _terms(self._factors, points)[:, 0]
                self._densities[x] = points.between(self._low, self._high, logs - self.log_areas)
        return self._densities[x]

    def chances(self, low: float, high: float) -> Array:
        """Each posterior's chance of lying from low to high."""
        low, high = max(low, self._low), min(high, self._high)
        if low >= high:
            return np.zeros(len(self._powers))
        if (low, high) not in self._chances:
            self._chances[low, high] = np.exp(np.minimum(self._integrate(low, high) - self.log_areas, 0))
        return self._chances[low, high]

    @np.errstate(all="ignore")
    def _integrate(self, low: float, high: float) -> Array:
        """The log of each posterior's area from low to high, before it is scaled to 1."""
        require(low < high, INACCURATE)
        factors, powers = self._factors, self._powers
        panels = Panels.covering(landmarks_of(factors), low, high)
        budget = _MOST_SAMPLED // len(powers) - len(panels)
        require(budget >= 0, INACCURATE)
        sample = partial(_sample, factors, powers)
        samples = smoothed(sample(panels), sample, budget)
        panels, tops = Panels(samples.table), samples.logs.max(axis=(0, 2))
        masses = np.exp(samples.logs - tops[:, None]) @ WEIGHTS
        areas = masses.sum(axis=0)
        shares = masses / areas
        require(tops.min() > NOTHING and (samples.rounding @ shares).max() <= ACCURACY / 10, INACCURATE)
        require(shares[panels.outermost()].sum(axis=0).max() <= ACCURACY, INACCURATE)
        firm = [True, *(factor.decay(1) != FLAT for factor in factors[1:])]
        if len(factors[0].curves) > 1 and sum(firm) > 1:  # in a conflict, one part's skirt can hide another
            strain = _sample(list(compress(factors, firm)), powers[:, firm], panels).rounding
            require((strain @ shares).max() <= STRAINED, INACCURATE)
        return np.asarray(tops + np.log(areas))


class Member(NamedTuple):
    """One posterior of a batch, with the methods by which a scale weighs an outcome."""

    batch: Posteriors
    step: int

    def logpdf(self, x: float) -> float:
        """The log of the density."""
        return float(self.batch.logpdf(x)[self.step])

    def chances(self, edges: Sequence[float]) -> Array:
        """The chance of lying between each of some rising edges and the next."""
        return np.array([self.batch.chances(*ends)[self.step] for ends in pairwise(edges)])

    def cdf(self, x: float) -> float:
        """The chance of x or less."""
        return float(self.chances([-math.inf, x])[0])

    def sf(self, x: float) -> float:
        """The chance of more than x."""
        return float(self.chances([x, math.inf])[0])


def _terms(factors: Sequence[Factor], points: Points) -> Array:
    """The log of each factor at the points. They are all finite, so that a power of 0 leaves one out."""
    return np.minimum(np.fmax([factor.log_at(points) for factor in factors], NOTHING), _HIGHEST)


def _sample(factors: Sequence[Factor], powers: Array, panels: Panels) -> Samples:
    """Each product's logs in each panel, and the most that rounding does to any of them there."""
    points, stretch = panels.locate(NODES)
    terms = _terms(factors, points).transpose(1, 0, 2).copy()
    logs = np.maximum(powers @ terms + stretch[:, None], NOTHING)
    sizes = np.minimum(powers.max(axis=0) @ np.abs(terms) + np.abs(stretch), -NOTHING)
    rounding = ROUNDING * np.take_along_axis(sizes, logs.argmax(axis=2), axis=1).max(axis=1)
    return Samples(panels.table, logs, rounding)
