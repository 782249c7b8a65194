"""The sum of two terms as a term of its own, tabulated so that it can be added to again."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import chebyshev

from core.calculators.convolution import Pair, Stretches
from core.calculators.terms import Effort, Floats, Term, ladder

_KNOTS = chebyshev.chebpts2(9)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_KNOTS, 8)).T
_ERROR = 2e-5
_ROUNDS = 24
_FIRST_CUTS = np.concatenate([-(3.0 ** np.arange(20)), 3.0 ** np.arange(20)])


@dataclass(frozen=True)
class _Axis:
    """A coordinate t in which a power law, in a tail or at an end of the support, is a straight line."""

    to_t: Callable[[Floats], Floats]
    to_y: Callable[[Floats], Floats]

    @classmethod
    def over(cls, low: float, high: float, centre: float, step: float) -> "_Axis":
        if math.isinf(low):
            return cls(lambda y: np.arcsinh((y - centre) / step), lambda t: centre + step * np.sinh(t))
        if math.isinf(high):
            return cls(lambda y: np.log(y - low), lambda t: low + np.exp(t))
        return cls(lambda y: np.log((y - low) / (high - y)), lambda t: low + (high - low) / (1 + np.exp(-t)))


def added(a: Term, b: Term, effort: Effort) -> Term:
    """The term a + b. Its log density is in Chebyshev pieces, each cut until it fits."""
    support = (a.support[0] + b.support[0], a.support[1] + b.support[1])
    centre, step, reach = a.centre + b.centre, max(a.step, b.step), min(a.reach, b.reach) / 4
    axis = _Axis.over(*support, centre, step)
    ends = np.clip(a.landmarks[[0, -1]] + b.landmarks[[0, -1]], -reach, reach)
    inner = np.where(ends == support, a.landmarks[[1, -2]] + b.landmarks[[1, -2]], ends)
    cuts = _first_cuts(axis, inner, centre, step, np.add.outer(a.support, b.support).ravel())
    edges, series = _pieces(Pair(a, b, effort), axis, cuts)

    def logpdf(y: Floats) -> Floats:
        t = np.clip(axis.to_t(np.clip(y, *inner)), edges[0], edges[-1])
        piece = np.searchsorted(edges[1:-1], t)
        within = 2 * (t - edges[piece]) / np.diff(edges)[piece] - 1
        return np.asarray(chebyshev.chebval(within, series.take(piece, axis=1), tensor=False))

    rungs = ladder(centre, step, support, reach)
    rungs = rungs[(inner[0] < rungs) & (rungs < inner[1])]
    landmarks = np.unique(np.concatenate([ends, rungs, np.clip(axis.to_y(edges[1:-1]), *inner)]))
    return Term(logpdf, support, centre, step, reach, landmarks)


def _first_cuts(axis: _Axis, ends: Floats, centre: float, step: float, corners: Floats) -> Floats:
    """Cuts in t: ever wider from the centre, and wherever two ends of supports meet in a corner."""
    first, last, middle, stepped = axis.to_t(np.array([*ends, centre, centre + step / 2]))
    cuts = np.concatenate([middle + 2 * (stepped - middle) * _FIRST_CUTS, axis.to_t(corners)])
    return np.unique([first, last, *cuts[(first < cuts) & (cuts < last)]])


def _pieces(pair: Pair, axis: _Axis, cuts: Floats) -> tuple[Floats, Floats]:
    """The edges of pieces that fit, and a column of Chebyshev coefficients for each."""
    pieces = Stretches(np.zeros(len(cuts) - 1, np.intp), cuts[:-1], cuts[1:])
    depth, starts, fitted = pair.effort.depth, [], []
    for rounds_left in reversed(range(_ROUNDS)):
        y = axis.to_y(pieces.at(_KNOTS))
        logs = pair.integrate(y.ravel())[0].reshape(y.shape)
        logs = np.maximum(logs, -3 * depth - math.log(pair.a.reach))
        series, width = logs @ _TO_SERIES, y[:, -1] - y[:, 0]
        rough = abs(series[:, -2:]).sum(axis=1) > _ERROR
        matters = (logs.max(axis=1) + np.log(width) > -depth) & (width > 1e-10 * abs(y[:, 0]))
        again = rough & matters & (rounds_left > 0)
        # A piece that does not fit could overshoot wildly, so it is left flat.
        series[rough] = np.outer(np.median(logs[rough], axis=1), np.eye(len(_KNOTS))[0])
        starts.append(pieces.low[~again])
        fitted.append(series[~again])
        if not again.any():
            break
        pieces = pieces.only(again).cut(3)
    edges = np.concatenate(starts)
    return np.append(np.sort(edges), cuts[-1]), np.concatenate(fitted)[edges.argsort()].T.copy()
