"""A prior, times what has been seen, within what has not been ruled out."""

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from core.inference.distribution import Distribution, Factor, Lump, has_mean, require_finite
from core.inference.mixture import Mixture
from core.inference.observations import Doubted, Lean, Observation, Outdone, Reading, Tilt, Trials
from core.inference.points import Array, Points
from core.inference.quadrature import INACCURATE, TOO_WIDE, Area, integrate
from core.refusal import Refusal, require

BULK = special.ndtr([-1.0, 0.0, 1.0])
RULED_OUT = "That rules out every value that was still possible."


class Posterior:
    """Bayes' rule for a number: p(x | seen) ∝ prior(x) · Π likelihood(x), for x from `lower` to `upper`.

    A `shift` is news that points up or down, which multiplies it by a `Tilt` as well. A `lean` is such news
    in bits, and multiplies it by a `Lean`.

    >>> from core.inference import Normal
    >>> belief = Posterior(Normal(10, 2), (Reading(13, 1, doubt=0),))
    >>> round(belief.mean, 9), [round(x, 3) for x in belief.quantiles([0.05, 0.5, 0.95])]
    (12.4, [10.929, 12.4, 13.871])
    """

    @np.errstate(all="ignore")
    def __init__(
        self,
        prior: Distribution,
        observations: tuple[Observation, ...] = (),
        lower: float = -math.inf,
        upper: float = math.inf,
        shift: float = 0.0,
        lean: float = 0.0,
    ) -> None:
        self.prior = prior
        self.observations = observations
        self._low, self._high = possible(prior, observations, lower, upper)
        self._factors, self._log_factor = factors_of(prior, observations)
        if shift:
            self._factors.append(Tilt(prior, shift))
        if lean:
            self._factors.append(Lean(prior, lean, lower, upper))
        self.untouched = len(self._factors) == 1 and (self._low, self._high) == prior.support
        self._has_mean = all(
            math.isfinite(end) or has_mean(*(factor.decay(side) for factor in self._factors))
            for side, end in ((-1, self._low), (1, self._high))
        )
        area = integrate(self._factors, self._low, self._high, for_mean=self._has_mean)
        if area is None:
            raise Refusal(INACCURATE if _reaches(prior, self._low, self._high) else RULED_OUT)
        self._area: Area = area

    @property
    def lumps(self) -> tuple[Lump, ...]:
        """Those of the prior."""
        return self.prior.lumps

    @property
    def log_evidence(self) -> float:
        """The log of ∫ prior · likelihoods from `lower` to `upper`."""
        return self._area.level + self._area.log_size + self._log_factor

    @np.errstate(all="ignore")
    def quantiles(self, ps: Iterable[float]) -> tuple[float, ...]:
        """The values that the truth is below with these chances."""
        if self.untouched:
            values = self.prior.quantile(list(ps)).tolist()
        else:
            values = [min(max(self._area.quantile(p), self._low), self._high) for p in ps]
        require_finite(*values)
        return tuple(values)

    @cached_property
    @np.errstate(all="ignore")
    def mean(self) -> float | None:
        """The mean, or None if the tails make it infinite or undefined."""
        if not self._has_mean:
            return None
        mean = self.prior.expectation() if self.untouched else self._area.mean()
        return _checked(mean if mean is None else min(max(mean, self._low), self._high))

    def cdf(self, x: float) -> float:
        """The chance of x or less."""
        return float(self.chances([-math.inf, x])[0])

    def sf(self, x: float) -> float:
        """The chance of more than x."""
        return float(self.chances([x, math.inf])[0])

    @np.errstate(all="ignore")
    def chances(self, edges: ArrayLike) -> Array:
        """The chance of lying between each of some rising edges and the next."""
        within = np.clip(np.asarray(edges, dtype=float), self._low, self._high)
        if within.tolist() == [self._low, self._high]:
            return np.ones(1)
        return self._area.shares_between(within)

    @np.errstate(all="ignore")
    def logpdf(self, x: ArrayLike) -> Array:
        """The log of the density, at a float or an array."""
        points = Points.at(x)
        logs = sum(factor.log_near(points, self._area.focus)[1] for factor in self._factors)
        return points.between(self._low, self._high, np.asarray(logs - self._area.log_size))

    @cached_property
    @np.errstate(all="ignore")
    def junk_chances(self) -> tuple[float, ...]:
        """For each observation, the chance that it is junk, given all of them."""
        area = self._area
        return tuple(
            area.share(seen.log_junk - seen.log_at(area.points)) if isinstance(seen, Doubted) else 0.0
            for seen in (_likelihood(each, self.prior) for each in self.observations)
        )

    @cached_property
    @np.errstate(all="ignore")
    def part_weights(self) -> tuple[float, ...]:
        """For each part of a mixture prior, the chance that it is right. Any other prior is one part."""
        if not isinstance(self.prior, Mixture):
            return (1.0,)
        area = self._area
        _, whole = self.prior.log_near(area.points, area.focus)
        return tuple(area.share(term - whole) for term in self.prior.log_terms(area.points, area.focus))


def summary(distribution: Distribution) -> tuple[float, float, float, float | None]:
    """The 5th, 50th and 95th percentiles and the mean, from closed forms.

    >>> from core.inference import Pareto
    >>> summary(Pareto(2, 1))[1::2]
    (2.0, None)
    """
    low, median, high = distribution.quantile([0.05, 0.5, 0.95]).tolist()
    require_finite(low, median, high)
    return low, median, high, _checked(distribution.expectation())


@np.errstate(all="ignore")
def surprise(prior: Distribution, reading: Reading) -> float:
    """The two-sided chance, under the prior, of a genuine reading at least this far out.

    >>> from core.inference import Normal
    >>> round(surprise(Normal(0, 3), Reading(9.8, 4)), 3)
    0.05
    """
    low, high = max(prior.support[0], reading.support[0]), prior.support[1]
    above, below = (integrate([prior, Outdone(reading, side)], low, high) for side in (1, -1))
    if above is None or below is None:
        return 0.0
    log_odds = (above.level - below.level) + (above.log_size - below.log_size)
    return float(2 * special.expit(-abs(log_odds)))


def _checked(mean: float | None) -> float | None:
    require(mean is None or math.isfinite(mean), TOO_WIDE)
    return mean


def factors_of(prior: Distribution, observations: tuple[Observation, ...]) -> tuple[list[Factor], float]:
    """The prior and the likelihoods, with any counts pooled, and the log of the constant which that drops."""
    factors = [prior, *(_likelihood(seen, prior) for seen in observations if not isinstance(seen, Trials))]
    if counts := [seen for seen in observations if isinstance(seen, Trials)]:
        totals, log_factor = Trials.pooled(counts)
        return [*factors, totals], log_factor
    return factors, 0.0


def possible(
    prior: Distribution, observations: tuple[Observation, ...], lower: float, upper: float
) -> tuple[float, float]:
    """The ends of the stretch where the truth can lie."""
    low, high = max(lower, prior.support[0]), min(upper, prior.support[1])
    require(low < high, RULED_OUT)
    for counted in (seen for seen in observations if isinstance(seen, Trials)):
        low, high = max(low, counted.support[0]), min(high, counted.support[1])
        require(
            _reaches(prior, low, high),
            RULED_OUT
            if counted.in_percent
            else "Counts measure a proportion between 0 and 1, and this number cannot be in that range.",
        )
    in_logs = [seen for seen in observations if isinstance(seen, Reading) and seen.oom]
    needs_positive = any(seen.origin == 0 and not seen.clipped for seen in in_logs)
    require(
        not needs_positive or not _reaches(prior, low, min(high, 0.0)),
        "An estimate in orders of magnitude needs a number that is above zero, and this one can be negative.",
        "rule out below 0",
    )
    return max([low, *(seen.origin for seen in in_logs if not seen.doubt)]), high


def _reaches(prior: Distribution, low: float, high: float) -> bool:
    """Whether the prior has any mass, however little, between low and high."""
    if isinstance(prior, Mixture):
        return any(
            w and _reaches(part, low, high) for part, w in zip(prior.parts, prior.weights, strict=True)
        )
    return max(low, prior.support[0]) < min(high, prior.support[1])


@lru_cache(maxsize=256)
def _likelihood(seen: Observation, prior: Distribution) -> Factor:
    """Remembered, since scoring a question works out a posterior for each step of its trail."""
    if isinstance(seen, Trials) or not seen.doubt:
        return seen
    return Doubted(seen, _bulk(prior, max(seen.support[0], prior.support[0])))


@lru_cache(maxsize=256)
def _bulk(prior: Distribution, floor: float) -> tuple[float, ...]:
    """The prior's Φ(−1), ½ and Φ(1) quantiles, given that the truth is above the floor."""
    require(floor < prior.support[1], "The prior allows nothing as late or as large as that estimate.")
    lost = float(prior.cdf(floor)) if floor > prior.support[0] else 0.0
    if lost > 0.999:
        return Posterior(prior, lower=floor).quantiles(BULK)
    return tuple(prior.quantile(lost + (1 - lost) * BULK).tolist())
