"""A weighted average of distributions: several starting points, or a team's forecasts."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce

import numpy as np
from scipy import special

from core.inference.bells import LOG_ROOT_TAU, Bell, moved, normal_means, standard_quantile
from core.inference.distribution import FAST, Decay, Distribution, Factor, Landmark, Lump
from core.inference.named_bells import NamedBell
from core.inference.points import Array, Points
from core.inference.roots import solve
from core.inference.tails import log_student_tail
from core.refusal import require


@dataclass(frozen=True)
class Mixture(Distribution):
    """The truth follows one of `parts`, with chances in proportion to `weights`.

    >>> Mixture((Bell(0, 1, 1), Bell(1000, 1, 1)), (1, 1)).quantile(0.5).round(9).item()
    500.0
    """

    parts: tuple[Distribution, ...]
    weights: tuple[float, ...]

    def __post_init__(self) -> None:
        require(len(self.parts) == len(self.weights) > 0, "A mixture needs one weight for each part.")
        require(
            min(self.weights) >= 0 and 0 < sum(self.weights) < math.inf,
            "Weights cannot be negative, and one must be above zero.",
        )

    @cached_property
    def _live(self) -> "_Parts":
        """The parts that have any weight."""
        weights = np.array(self.weights, dtype=float)
        parts = [part for part, weight in zip(self.parts, self.weights, strict=True) if weight]
        shares = weights[weights > 0] / weights.sum()
        forms = (part.bell if isinstance(part, NamedBell) else part for part in parts)
        bells = [form for form in forms if isinstance(form, Bell)]
        alike = len(bells) == len(parts) and len({bell.df for bell in bells}) == 1
        return _BellParts(bells, shares) if alike else _Parts(parts, shares)

    @cached_property
    def support(self) -> tuple[float, float]:
        """From the lowest part's start to the highest part's end."""
        lows, highs = zip(*(part.support for part in self._live.parts), strict=True)
        return min(lows), max(highs)

    @property
    def curves(self) -> tuple[Factor, ...]:
        """Those of every part."""
        return tuple(curve for part in self._live.parts for curve in part.curves)

    @property
    def lumps(self) -> tuple[Lump, ...]:
        """Those of every part."""
        return tuple(lump for part in self.parts for lump in part.lumps)

    def landmarks(self) -> list[Landmark]:
        """Those of every part."""
        return [landmark for part in self._live.parts for landmark in part.landmarks()]

    def decay(self, side: int) -> Decay:
        """That of the heaviest part."""
        reaching = (part for part in self._live.parts if math.isinf(part.support[side > 0]))
        return min((part.decay(side) for part in reaching), default=FAST)

    def log_at(self, points: Points) -> Array:
        """The log density."""
        return reduce(np.logaddexp, self.log_terms(points, None))

    def log_around(self, points: Points, focus: float) -> tuple[float, Array]:
        """The log density, less the constant of the part that is highest at the focus."""
        return self._level(focus), reduce(np.logaddexp, self.log_terms(points, focus))

    def _level(self, focus: float) -> float:
        highest = max(self._live.parts, key=lambda part: float(part.logpdf(focus)))
        return highest.log_around(Points.at(focus), focus)[0]

    def log_terms(self, points: Points, focus: float | None) -> Iterator[Array]:
        """The log of each part's weighted density; with a focus, less the constant of `log_around`."""
        level = 0.0 if focus is None else self._level(focus)
        for part, weight in zip(self.parts, self.weights, strict=True):
            own, rest = part.log_near(points, focus)
            if own < 2 * level:  # the focus is far from where this part matters
                own, rest = 0.0, part.log_at(points)
            yield part.within(points, rest + (own - level) + np.log(weight / sum(self.weights)))

    def expectation(self) -> float | None:
        """The weighted mean of the parts' means."""
        means = self._live.means()
        return None if means is None else float(self._live.shares @ means)

    def _tail(self, x: Array, side: int) -> Array:
        tails = [part.sf(x) if side > 0 else part.cdf(x) for part in self._live.parts]
        return np.asarray(np.minimum(np.tensordot(self._live.shares, tails, axes=1), 1))

    def _log_tails(self, points: Points) -> tuple[Array, Array]:
        tails = (np.array(part.log_tails(points)) for part in self._live.parts)
        weighted = (tail + math.log(share) for tail, share in zip(tails, self._live.shares, strict=True))
        below, above = reduce(np.logaddexp, weighted)
        return below, above

    def _quantile(self, p: Array) -> Array:
        return np.reshape([self._live.quantile(float(each)) for each in p.flat], p.shape)


class _Parts:
    """Distributions side by side, asked the same thing one after another."""

    def __init__(self, parts: Sequence[Distribution], shares: Array) -> None:
        self.parts = parts
        self.shares = shares

    def means(self) -> Array | None:
        means = [part.expectation() for part in self.parts]
        return None if None in means else np.array(means)

    def quantiles(self, p: float) -> Array:
        return np.array([part.quantile(p) for part in self.parts])

    def tails(self, x: float) -> tuple[Array, Array, Array]:
        """For each part: 1 if x is past its median, else 0; the log of its lesser tail; its log density."""
        below, above, log_density = np.array([(d.cdf(x), d.sf(x), d.logpdf(x)) for d in self.parts]).T
        return (above < below).astype(float), np.log(np.minimum(below, above)), log_density

    def quantile(self, p: float) -> float:
        """The mixture's quantile, which lies among those of its parts."""
        own = self.quantiles(p)
        order = own.argsort()
        low, high = float(own[order[0]]), float(own[order[-1]])
        if low == high or not 0 < p < 1:
            return low if p < 0.5 else high
        start = float(own[order[self.shares[order].cumsum().searchsorted((1 + 2 * p) / 4)]])
        largest = sys.float_info.max
        low, high, start = (min(max(x, -largest), largest) for x in (low, high, start))
        x = solve(partial(self._excess, p), low, high, start)
        return x if abs(x) < largest / 2 else x * math.inf

    def _excess(self, p: float, x: float) -> tuple[float, float]:
        """A measure of how far the cdf at x is above p, and its slope.

        The cdf is the weight of the parts that x has passed, less their upper tails, plus the others' lower
        tails. Between far-apart parts the first term can be p itself, and only the tails' ratio is left.
        """
        passed, log_tails, log_densities = self.tails(x)
        surplus = float(self.shares @ passed) - p
        if abs(surplus) > 1e-14 * p:
            value = surplus + float(self.shares @ ((1 - 2 * passed) * np.exp(log_tails)))
            lesser = min(p, 1 - p)
            return value / lesser, float(self.shares @ np.exp(log_densities)) / lesser
        logs = np.log(self.shares) + np.array([log_tails, log_densities])
        (behind, fall), (ahead, rise) = (np.logaddexp.reduce(logs[:, passed == k], axis=1) for k in (1, 0))
        if behind == ahead == -math.inf:
            return x - self._middle_of_gap(passed), 1.0
        return float(ahead - behind), float(np.exp(rise - ahead) + np.exp(fall - behind))

    def _middle_of_gap(self, passed: Array) -> float:
        """Halfway from the parts passed to the rest, across a stretch where no part has any mass."""
        starts, ends = self.quantiles(1e-15)[passed == 0], self.quantiles(1 - 1e-15)[passed == 1]
        return float(starts.min() + ends.max()) / 2


class _BellParts(_Parts):
    """Ranges whose tails are alike, asked all at once."""

    def __init__(self, bells: Sequence[Bell], shares: Array) -> None:
        super().__init__(bells, shares)
        rows = [
            (b.median, b.below, b.above, math.nan if b.origin is None else b.origin, b.ceiling) for b in bells
        ]
        self.median, self.below, self.above, self.origin, self.ceiling = np.array(rows, dtype=float).T.copy()
        self.df = bells[0].df
        self.in_logs = ~np.isnan(self.origin)
        self.reach, self.room = self.median - self.origin, self.ceiling - self.median

    def means(self) -> Array | None:
        if self.df is None and np.isinf(self.ceiling).all():
            return normal_means(self.median, self.below, self.above, self.origin)
        return super().means()

    def quantiles(self, p: float) -> Array:
        deviation = standard_quantile(np.array(p), self.df) * (self.below if p < 0.5 else self.above)
        in_logs = moved(self.median, deviation, self.origin, self.ceiling)
        return np.where(self.in_logs, in_logs, self.median + deviation)

    def tails(self, x: float) -> tuple[Array, Array, Array]:
        gap, distance, left = x - self.median, np.maximum(x - self.origin, 0), np.maximum(self.ceiling - x, 0)
        passed = gap > 0
        spread = np.where(passed, self.above, self.below)
        size = np.abs(gap)
        in_logs = np.log1p(size / np.minimum(distance, self.reach))
        in_logs += np.log1p(size / np.minimum(left, self.room))
        z = np.where(self.in_logs, in_logs, size) / spread
        log_slope = np.log(np.where(self.in_logs, 1 / distance + 1 / left, 1) / spread)
        if self.df is None:
            log_tail, log_height = special.log_ndtr(-z), -0.5 * z * z - LOG_ROOT_TAU
        else:
            log_area = special.betaln(0.5, self.df / 2) + math.log(self.df) / 2
            log_tail = log_student_tail(self.df, z, np.log(z))
            log_height = -(self.df + 1) / 2 * np.log1p(z * z / self.df) - log_area
        return passed.astype(float), log_tail, np.fmax(log_height + log_slope, -np.inf)
