"""What has been seen, and how likely that was under each truth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from core.inference.bells import LN10, Bell, standard_cdf
from core.inference.bounded import Beta, Percent
from core.inference.distribution import (
    FAST,
    FLAT,
    Decay,
    Distribution,
    Factor,
    Landmark,
    require_finite,
    require_positive,
)
from core.inference.points import Array, Points
from core.refusal import require

JUNK_WIDTH = 10
_NARROWEST = 1e-6
"""Bounds that leave less than this part of a tail are too close for news to move anything between them."""
SCORE_AT_AN_END = 3.0


@dataclass(frozen=True)
class Reading(Factor):
    """A measurement with normal noise, or Student-t noise if there is a `df`. It is junk with chance `doubt`.

    With `oom` the noise is in log10(value − origin). As a factor, it is the likelihood of a genuine reading.
    If the truth is `clipped`, whatever lies below zero stands for zero, so an `oom` reading can apply.
    `far_junk` is for a prior whose upper tail is heavier than a Cauchy's: see `Doubted`.
    """

    value: float
    spread: float
    df: float | None = None
    oom: bool = False
    origin: float = 0.0
    doubt: float = 0.05
    clipped: bool = False
    far_junk: bool = False

    def __post_init__(self) -> None:
        require_finite(self.value, self.origin)
        require(0 < self.spread < math.inf, "The ± of an estimate must be above zero.", "estimate 13 ± 1")
        if self.df is not None:
            require_positive(df=self.df)
        require(0 <= self.doubt < 1, "`doubt` must be at least 0% and below 100%.")
        require(not self.oom or self.value > self.origin, "An `oom` estimate must be above zero.")

    @cached_property
    def noise(self) -> Bell:
        """The noise about the value. Being symmetric, its height at a truth is that truth's likelihood."""
        spread = self.spread * LN10 if self.oom else self.spread
        return Bell(self.value, spread, spread, self.df, self.origin if self.oom else None)

    @property
    def support(self) -> tuple[float, float]:
        """With `oom`, only truths beyond the origin."""
        return self.noise.support

    def landmarks(self) -> list[Landmark]:
        """Those of the noise."""
        return self.noise.landmarks()

    def decay(self, side: int) -> Decay:
        """That of the noise, without the 1/x that makes a bell in logs a density."""
        power, log_power = self.noise.decay(side)
        return Decay(power - self.oom, log_power)

    def log_at(self, points: Points) -> Array:
        """The log likelihood."""
        return self.noise.log_height(points)

    def log_around(self, points: Points, focus: float) -> tuple[float, Array]:
        """The log likelihood, as a constant and a remainder."""
        return self.noise.log_height_around(points, focus)


@dataclass(frozen=True)
class Trials(Factor):
    """Binomial counts, whose likelihood is the Beta(s + 1, n − s + 1) density over n + 1.

    If the truth is `in_percent`, whatever lies beyond 0 or 100 stands for that end.
    """

    successes: float
    trials: float
    in_percent: bool = False

    def __post_init__(self) -> None:
        require(
            0 <= self.successes <= self.trials and 0 < self.trials < math.inf,
            f"There cannot be {self.successes:g} successes in {self.trials:g} trials.",
            "observed 7/20",
        )

    @classmethod
    def pooled(cls, counts: Sequence["Trials"]) -> tuple["Trials", float]:
        """Several counts as one, and the log of the constant that turns its likelihood into theirs.

        >>> both, log_factor = Trials.pooled([Trials(1, 2), Trials(1, 1)])  # 2x(1 − x)·x against 3x²(1 − x)
        >>> both.successes, both.trials, round(math.exp(log_factor), 9)
        (2.0, 3.0, 0.666666667)
        """
        successes, trials = np.array([(each.successes, each.trials) for each in counts], dtype=float).T
        hits, total = float(successes.sum()), float(trials.sum())
        log_factor = float(_log_choose(trials, successes).sum() - _log_choose(total, hits))
        return cls(hits, total, counts[0].in_percent), log_factor

    @cached_property
    def _shape(self) -> Beta | Percent:
        beta = Beta(self.successes + 1, self.trials - self.successes + 1)
        return Percent(beta) if self.in_percent else beta

    @property
    def support(self) -> tuple[float, float]:
        """A proportion. In percent, it goes on past an end which the counts allow."""
        if not self.in_percent:
            return self._shape.support
        return 0.0 if self.successes else -math.inf, 100.0 if self.successes < self.trials else math.inf

    def landmarks(self) -> list[Landmark]:
        """The ends, and the observed share."""
        return self._shape.landmarks()

    def log_at(self, points: Points) -> Array:
        """The log likelihood."""
        whole = self._shape.support[1]
        logs = self._shape.log_at(points) - math.log((self.trials + 1) / whole)
        if not self.in_percent:
            return logs
        inside = (points.minus(0.0) >= 0) & (points.minus(whole) <= 0)
        return np.where(inside, logs, 0.0)

    def decay(self, side: int) -> Decay:
        """It is constant past an end."""
        return FLAT if math.isinf(self.support[side > 0]) else FAST


def _log_choose(n: Array | float, k: Array | float) -> Array:
    return np.asarray(-np.log1p(n) - special.betaln(k + 1, n - k + 1))


Observation = Reading | Trials


class Doubted(Factor):
    """A reading that may be junk: (1 − doubt) · genuine likelihood + doubt · junk density.

    Junk is Cauchy about the prior's median, with scale 10·hypot(h, s): h is half the distance between the
    prior's Φ(−1) and Φ(1) quantiles and s the reading's spread, all in logs for an `oom` reading.
    `bulk` is those three quantiles, in order.

    Junk needs a heavier tail than the prior, or the wilder a reading was, the more it would be believed.
    So with `far_junk`, the quarter of it that is z > 1 scales above the median is spread further, as
    1 / (2π z (1 + (2/π) ln z)²).

    >>> junk = Doubted(Reading(0, 4, doubt=0.5), (-3, 0, 3)).log_junk
    >>> math.isclose(math.exp(junk), 0.5 / (math.pi * 50))
    True
    """

    def __init__(self, reading: Reading, bulk: tuple[float, ...]) -> None:
        self.reading = reading
        places = np.array([*bulk, reading.value])
        low, centre, high, value = (np.log(places - reading.origin) if reading.oom else places).tolist()
        require(math.isfinite(high - low), "The prior is too wide to judge whether an estimate is junk.")
        scale = JUNK_WIDTH * math.hypot((high - low) / 2, reading.noise.above)
        gap = value - centre
        if reading.far_junk and not reading.oom and gap > scale:
            log_z = math.log(gap) - math.log(scale)
            log_density = -math.log(2 * math.pi * gap) - 2 * math.log1p(2 / math.pi * log_z)
        else:
            log_density = math.log(scale / math.pi) - 2 * math.log(math.hypot(scale, gap))
        self.log_junk = math.log(reading.doubt) + log_density
        self._landmarks = reading.landmarks()

    def landmarks(self) -> list[Landmark]:
        """Those of the reading."""
        return self._landmarks

    def decay(self, side: int) -> Decay:
        """Junk is as likely under any truth, so it tames no tail."""
        return FLAT

    def log_at(self, points: Points) -> Array:
        """The log likelihood."""
        genuine = self.reading.within(points, self.reading.log_at(points))
        log_odds = genuine + (math.log1p(-self.reading.doubt) - self.log_junk)
        # Several times quicker than np.logaddexp, and exact to 1e-17.
        return np.asarray(self.log_junk + np.maximum(np.log1p(np.exp(log_odds.clip(-40, 40))), log_odds))


class Tilt(Factor):
    """News that points up or down: exp(δ·z − δ²/2), where z = Φ⁻¹(F(x)) and F is the prior's cdf.

    Under the prior z is a standard normal, and this moves its mean to δ, which is the `shift`.
    """

    def __init__(self, prior: Distribution, shift: float) -> None:
        self.prior = prior
        self.shift = shift

    def landmarks(self) -> list[Landmark]:
        """The prior's ends, toward which z grows without bound."""
        return [Landmark(end, 0, corner=True) for end in self.prior.support if math.isfinite(end)]

    def decay(self, side: int) -> Decay:
        """Over a power-law prior it changes more slowly than any power of x, but faster than any of log x."""
        return Decay(0.0, -math.copysign(math.inf, side * self.shift))

    def log_at(self, points: Points) -> Array:
        """The log of the factor. It is finite at the prior's ends, so that an outcome there has a score."""
        below, above = self.prior.log_tails(points)
        size = -special.ndtri_exp(np.minimum(below, above))
        size = np.where(np.isinf(size), SCORE_AT_AN_END, size)
        return self.shift * (np.where(below < above, -size, size) - self.shift / 2)


class Lean(Factor):
    """News that points up or down, for a prior with heavy tails: r^(2·F(x)).

    F is the cdf of what is left of the prior between `lower` and `upper`, so the news acts on what is still
    possible. Alone, it makes the odds of beating the median of that r to 1. Unlike a `Tilt` it is bounded, so
    a few pieces of vague news cannot carry the answer far out along a tail.
    """

    def __init__(self, prior: Distribution, bits: float, lower: float, upper: float) -> None:
        self.prior = prior
        below, above = _log_tails_at(prior, lower, upper)
        # F is worked out from the smaller tail, which keeps its digits however far out the bounds are.
        self._from_above = above[0] < below[1]
        self._log_tail, log_beyond = above if self._from_above else below[::-1]
        self._left = -np.expm1(log_beyond - self._log_tail)
        self._slope = 2 * math.log(2) * (bits if self._from_above else -bits)

    def landmarks(self) -> list[Landmark]:
        """None but the prior's own."""
        return []

    def decay(self, side: int) -> Decay:
        """It levels off on both sides."""
        return FLAT

    def log_at(self, points: Points) -> Array:
        """The log of the factor, less its highest value."""
        below, above = self.prior.log_tails(points)
        if not self._left > _NARROWEST:
            return np.zeros_like(below)
        passed = -np.expm1((above if self._from_above else below) - self._log_tail) / self._left
        return np.asarray(self._slope * passed.clip(0, 1) - max(self._slope, 0))


def _log_tails_at(prior: Distribution, lower: float, upper: float) -> tuple[list[float], list[float]]:
    """The logs of the prior's mass below each of two bounds, and of that above each."""
    below, above = [-math.inf, 0.0], [0.0, -math.inf]
    for index, bound in enumerate((lower, upper)):
        if prior.support[0] < bound < prior.support[1]:
            below[index], above[index] = map(float, prior.log_tails(Points.at(bound)))
    return below, above


class Outdone(Factor):
    """The chance that a genuine reading would fall further toward side·∞ than this one did."""

    def __init__(self, reading: Reading, side: int) -> None:
        self.noise = reading.noise
        self.side = side

    def landmarks(self) -> list[Landmark]:
        """Those of the noise."""
        return self.noise.landmarks()

    def log_at(self, points: Points) -> Array:
        """The log of that chance, floored where it no longer matters."""
        z = self.noise.deviation(points, self.noise.median) / self.noise.above
        return np.log(standard_cdf(self.side * z.clip(-1e100, 1e100), self.noise.df) + 1e-100)
