"""Slow, exact answers by brute force in extended precision, sharing no arithmetic with the engine."""

import math
from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from core.inference import (
    Beta,
    Distribution,
    Lognormal,
    Lomax,
    Mixture,
    Normal,
    Observation,
    Pareto,
    Student,
    Trials,
    Uniform,
)
from core.inference.bells import Bell
from tests.core.inference.cases import Answer, Problem

Wide = NDArray[np.longdouble]
Curve = Callable[[Any], Any]

NODES, WEIGHTS = np.polynomial.legendre.leggauss(10)
STEPS = np.longdouble(2) ** np.concatenate(
    [np.arange(-1000, -60), np.arange(-60, 60, 0.25), np.arange(60, 1000)]
)


def log_bell(z: Any, df: float | None, xp: Any) -> Any:
    """The log density of a standard normal or Student-t."""
    if df is None:
        return -z * z / 2 - math.log(math.tau) / 2
    return _log_height(df) - (df + 1) / 2 * xp.log1p(z * z / df)


@cache
def _log_height(df: float) -> float:
    return math.lgamma((df + 1) / 2) - math.lgamma(df / 2) - math.log(df * math.pi) / 2


def textbook(prior: Distribution, xp: Any) -> tuple[Curve, list[float]]:
    """The log density, which may be anything outside the support, and the places where it has detail."""
    match prior:
        case Normal(mean, sd):
            return lambda x: log_bell((x - mean) / sd, None, xp) - math.log(sd), [mean]
        case Student(df, loc, scale):
            return lambda x: log_bell((x - loc) / scale, df, xp) - math.log(scale), [loc]
        case Lognormal(median, sigma):
            s = sigma * math.log(10)
            return lambda x: log_bell(xp.log(x / median) / s, None, xp) - xp.log(s * x), [0, median]
        case Uniform(lo, hi):
            return lambda x: 0 * x - math.log(hi - lo), [lo, hi]
        case Beta(a, b):
            area = float(special.betaln(a, b))
            return lambda x: (a - 1) * xp.log(x) + (b - 1) * xp.log1p(-x) - area, [0, 1]
        case Pareto(median, alpha):
            start = median / 2 ** (1 / alpha)
            return lambda x: math.log(alpha / start) - (alpha + 1) * xp.log(x / start), [start]
        case Lomax(median, alpha):
            scale = median / (2 ** (1 / alpha) - 1)
            return lambda x: math.log(alpha / scale) - (alpha + 1) * xp.log1p(x / scale), [0]
        case Bell():
            return _two_halves(prior, xp), [
                prior.median,
                *filter(math.isfinite, (prior.origin or 0, prior.ceiling)),
            ]
        case Mixture():
            return _blend(prior, xp), [place for part in prior.parts for place in textbook(part, xp)[1]]
    raise TypeError(prior)


def _two_halves(bell: Bell, xp: Any) -> Curve:
    if bell.ceiling < math.inf:
        middle_log_odds = math.log((bell.median - bell.support[0]) / (bell.ceiling - bell.median))

    def curve(x: Any) -> Any:
        spread = xp.where(x < bell.median, bell.below, bell.above)
        if bell.origin is None:
            return log_bell((x - bell.median) / spread, bell.df, xp) - xp.log(spread)
        reach = x - bell.origin
        if bell.ceiling < math.inf:
            room, whole = bell.ceiling - x, bell.ceiling - bell.origin
            z = (xp.log(reach) - xp.log(room) - middle_log_odds) / spread
            return log_bell(z, bell.df, xp) - xp.log(spread * reach * room / whole)
        return log_bell(xp.log(reach / (bell.median - bell.origin)) / spread, bell.df, xp) - xp.log(
            spread * reach
        )

    return curve


def _blend(mixture: Mixture, xp: Any) -> Curve:
    parts = [(textbook(p, xp)[0], *p.support, w) for p, w in zip(mixture.parts, mixture.weights, strict=True)]
    return lambda x: reduce(
        xp.logaddexp,
        [
            xp.where((low < x) & (x < high), curve(x) + math.log(w), -math.inf)
            for curve, low, high, w in parts
        ],
    )


def likelihood(seen: Observation, bulk: Callable[[float], list[float]], xp: Any) -> Curve:
    """The log likelihood. `bulk` gives the prior's Φ(−1), ½ and Φ(1) quantiles above a floor."""
    if isinstance(seen, Trials):
        whole, failures = 100 if seen.in_percent else 1, seen.trials - seen.successes
        return lambda x: seen.successes * xp.log(x / whole) + failures * xp.log1p(-x / whole)

    def measured(x: Any) -> Any:
        return xp.log10(x - seen.origin) if seen.oom else x

    def genuine(x: Any) -> Any:
        z = (measured(x) - measured(seen.value)) / seen.spread
        return xp.fmax(log_bell(z, seen.df, xp) - math.log(seen.spread), -math.inf)

    if not seen.doubt:
        return genuine
    low, centre, high = map(measured, bulk(seen.origin if seen.oom else -math.inf))
    scale = 10 * math.hypot((high - low) / 2, seen.spread)
    junk = log_bell((measured(seen.value) - centre) / scale, 1, xp) + math.log(seen.doubt / scale)
    return lambda x: xp.logaddexp(genuine(x) + math.log1p(-seen.doubt), junk)


class Mesh:
    """A density summed over thousands of cells that shrink geometrically toward each given place.

    Its mean is that of `answer`, a function of the coordinate in which it is laid out.
    """

    def __init__(
        self, curves: list[Curve], places: list[float], low: float, high: float, answer: Curve = np.asarray
    ) -> None:
        self.curves = curves
        places = [*places, *filter(math.isfinite, (low, high))]
        edges = np.concatenate([_around(place) for place in set(places)])
        edges = np.unique(edges.clip(low, high))
        for _ in range(12):
            x, logs = self._sample(edges[:-1], edges[1:])
            tops = logs.max(axis=1)
            heavy = tops + np.log(np.diff(edges))
            near_top = np.convolve(heavy > heavy.max() - 80, [1, 1, 1], "same") > 0
            steep = near_top & (tops - logs.min(axis=1) > 3) & (np.diff(edges) > 1e-16 * abs(edges[1:]))
            if not steep.any():
                break
            cuts = edges[:-1][steep, None] + np.diff(edges)[steep, None] * np.arange(1, 8) / 8
            edges = np.union1d(edges, cuts)
        x, logs = self._sample(edges[:-1], edges[1:])
        self.edges, self.top = edges, logs.max()
        masses = np.exp(logs - self.top) * WEIGHTS * np.diff(edges)[:, None] / 2
        self.below = np.concatenate([[0], masses.sum(axis=1).cumsum()])
        self.moments = np.where(masses > 0, masses * answer(x), 0).sum(axis=1) / self.below[-1]

    def _sample(self, starts: Wide, ends: Wide) -> tuple[Wide, Wide]:
        x = starts[:, None] + (ends - starts)[:, None] * (1 + NODES) / 2
        logs = sum(curve(x) for curve in self.curves)
        return x, np.where(np.isfinite(logs), logs, -np.inf)

    def quantile(self, p: float) -> float:
        """By bisection within its cell."""
        cell = int(self.below.searchsorted(p * self.below[-1])) - 1
        start = low = self.edges[cell : cell + 1]
        high = self.edges[cell + 1 : cell + 2]
        for _ in range(55):
            middle = (low + high) / 2
            mass = np.exp(self._sample(start, middle)[1] - self.top) @ WEIGHTS * (middle - start) / 2
            low, high = (middle, high) if self.below[cell] + mass < p * self.below[-1] else (low, middle)
        return float(low[0])

    def mean(self) -> float | None:
        """None if the farthest cells still add to it."""
        far = abs(self.edges[1:]) > 1e290
        converged = abs(self.moments[far]).sum() <= 1e-12 * abs(self.moments).sum()
        return float(self.moments.sum()) if converged and np.isfinite(self.moments.sum()) else None


def _around(place: float) -> Wide:
    return np.concatenate([place - STEPS, [place], place + STEPS])


class Integrand(NamedTuple):
    """The logs of prior and likelihoods, the places where they have detail, and the ends of the truth."""

    curves: list[Curve]
    places: list[float]
    low: float
    high: float


def _is_heavy_in_logs(bell: Bell) -> bool:
    """Whether it has mass nearer to its ends than even extended precision can tell from them."""
    return bell.df == 3 and bell.origin is not None


def _coordinate(bell: Bell) -> tuple[Curve, Curve]:
    """From x to a bell's own logarithm or log-odds, counted from its median; and back."""
    start, end = bell.support
    reach = bell.median - start
    if end == math.inf:
        return lambda x: np.log((x - start) / reach), lambda u: start + reach * np.exp(u)
    odds = reach / (end - bell.median)
    return (
        lambda x: np.log(np.divide(x - start, end - x) / odds),
        lambda u: start + (end - start) / (1 + np.exp(-u) / odds),
    )


@cache
@np.errstate(all="ignore")
def _bulk(prior: Distribution, floor: float) -> list[float]:
    if isinstance(prior, Bell) and _is_heavy_in_logs(prior) and floor <= prior.support[0]:
        low, _, high = special.stdtrit(prior.df, special.ndtr([-1, 0, 1]))
        return [float(_coordinate(prior)[1](u)) for u in (low * prior.below, 0, high * prior.above)]
    density, places = textbook(prior, np)
    mesh = Mesh([density], places, max(floor, prior.support[0]), prior.support[1])
    return [mesh.quantile(p) for p in special.ndtr([-1, 0, 1])]


def integrand(problem: Problem, xp: Any = np) -> Integrand:
    """The problem as plain formulas, in numpy's functions or in those of `xp`."""
    prior, observations, lower, upper = problem
    density, places = textbook(prior, xp)
    curves = [density, *(likelihood(seen, partial(_bulk, prior), xp) for seen in observations)]
    low, high = max(lower, prior.support[0]), min(upper, prior.support[1])
    for seen in observations:
        if isinstance(seen, Trials):
            whole = 100 if seen.in_percent else 1
            low, high = max(low, 0), min(high, whole)
            places.append(whole * seen.successes / seen.trials)
        else:
            places += [seen.value, seen.origin] if seen.oom else [seen.value]
    return Integrand(curves, places, low, high)


@np.errstate(all="ignore")
def exact(problem: Problem) -> Answer:
    """The 5th, 50th and 95th percentiles and the mean."""
    bell = problem.prior
    if isinstance(bell, Bell) and _is_heavy_in_logs(bell):
        return _exact_in_logs(bell, integrand(problem))
    mesh = Mesh(*integrand(problem))
    return mesh.quantile(0.05), mesh.quantile(0.5), mesh.quantile(0.95), mesh.mean()


def _exact_in_logs(bell: Bell, whole: Integrand) -> Answer:
    to_own, to_x = _coordinate(bell)

    def log_density(u: Any) -> Any:
        spread = np.where(u < 0, bell.below, bell.above)
        return log_bell(u / spread, bell.df, np) - np.log(spread) + sum(f(to_x(u)) for f in whole.curves[1:])

    places = [u for u in map(to_own, whole.places) if math.isfinite(u)]
    mesh = Mesh([log_density], places, to_own(whole.low), to_own(whole.high), to_x)
    low, median, high = (float(to_x(mesh.quantile(p))) for p in (0.05, 0.5, 0.95))
    return low, median, high, mesh.mean()
