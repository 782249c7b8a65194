"""Other priors that a person might as well have chosen."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import special

from core.inference.bells import Bell, standard_quantile
from core.inference.bounded import Beta, Percent, Uniform
from core.inference.cases import CutStudent
from core.inference.distribution import SMALLEST_SHAPE, Distribution, require_positive
from core.inference.mixture import Mixture
from core.inference.named_bells import NamedBell, Student
from core.inference.power_laws import SMALLEST_ALPHA, PowerLaw
from core.inference.priors import HEAVY_DF
from core.inference.roots import solve
from core.inference.table import Tabulated


def stretched(prior: Distribution, factor: float) -> Distribution | None:
    """The prior with its median kept and its spread times `factor`, or None if there is no such prior.

    Spread is in logs for a lognormal or a power law, and in log-odds for a beta. A mixture's parts each keep
    their own median, and past cases that are cut at zero keep the one they had before the cut.

    >>> stretched(Uniform(0, 10), 2)
    Uniform(lo=-5.0, hi=15.0)
    """
    require_positive(factor=factor)
    match prior:
        case Mixture():
            return _each_part(prior, lambda part: stretched(part, factor))
        case NamedBell():
            return stretched(prior.bell, factor)
        case Bell():
            return replace(prior, below=prior.below * factor, above=prior.above * factor)
        case CutStudent():
            return replace(prior, whole=replace(prior.whole, scale=prior.whole.scale * factor))
        case PowerLaw() if prior.alpha / factor >= SMALLEST_ALPHA:
            return replace(prior, alpha=prior.alpha / factor)
        case Uniform():
            reach = (prior.hi - prior.lo) / 2 * factor
            return Uniform(prior.expectation() - reach, prior.expectation() + reach)
        case Tabulated() if not prior.lumps:
            knots, median = prior.knots, float(prior.quantile(0.5))
            knots = (
                median * (knots / median) ** factor if prior.in_logs else median + (knots - median) * factor
            )
            return replace(prior, knots=knots, mean=None)
        case Beta():
            return _stretched_beta(prior, factor)
        case Percent():
            fraction = _stretched_beta(prior.fraction, factor)
            return fraction and Percent(fraction)
    return None


def heavier_tailed(prior: Distribution) -> Distribution | None:
    """The prior with heavier tails, or None if it has two ends or is already as heavy as a Cauchy.

    A bell keeps its quartiles, and gets 3 degrees of freedom, or half of those it had if that is fewer.
    A power law keeps its median, and gets half its alpha.

    >>> heavier_tailed(Student(3, 0, 1)).df
    1.5
    """
    match prior:
        case Mixture():
            return _each_part(prior, heavier_tailed)
        case NamedBell():
            return heavier_tailed(prior.bell)
        case Bell() if prior.df is None or prior.df > 1:
            df, shrink = _fewer_degrees(prior.df)
            return replace(prior, df=df, below=prior.below * shrink, above=prior.above * shrink)
        case CutStudent() if prior.whole.df > 1:
            df, shrink = _fewer_degrees(prior.whole.df)
            return replace(prior, whole=Student(df, prior.whole.loc, prior.whole.scale * shrink))
        case PowerLaw():
            return stretched(prior, 2)
    return None


def _fewer_degrees(df: float | None) -> tuple[float, float]:
    """The new degrees of freedom, and the factor on the scale that keeps the quartiles."""
    fewer = HEAVY_DF if df is None else min(HEAVY_DF, max(df / 2, 1.0))
    quartile = np.array(0.75)
    return fewer, float(standard_quantile(quartile, df) / standard_quantile(quartile, fewer))


def _each_part(mixture: Mixture, change: Callable[[Distribution], Distribution | None]) -> Mixture | None:
    parts = tuple(change(part) or part for part in mixture.parts)
    return None if parts == mixture.parts else replace(mixture, parts=parts)


def _stretched_beta(prior: Beta, factor: float) -> Beta | None:
    """The beta of the same median whose log-odds, of variance ψ′(a) + ψ′(b), spread `factor` times as far."""
    if prior.a > prior.b:
        mirrored = _stretched_beta(Beta(prior.b, prior.a), factor)
        return mirrored and Beta(mirrored.b, mirrored.a)
    median = float(prior.quantile(0.5))
    wanted = factor**2 * special.polygamma(1, [prior.a, prior.b]).sum()

    def shape(log_b: float) -> tuple[float, float]:
        return float(special.btdtria(0.5, math.exp(log_b), median)), math.exp(log_b)

    def shortfall(log_b: float) -> tuple[float, float]:
        return float(1 - special.polygamma(1, shape(log_b)).sum() / wanted), math.nan

    start = math.log(prior.b)
    reach = 1 + 4 * abs(math.log(factor)) - math.log(max(median, 1e-100))
    log_b = solve(shortfall, start - reach, start + reach, start)
    found = abs(shortfall(log_b)[0]) < 1e-6 and min(shape(log_b)) >= SMALLEST_SHAPE
    return Beta(*shape(log_b)) if found else None
