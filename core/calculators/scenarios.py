"""Weighted ways for the terms to make their total, on a fixed lattice in place of random draws.

Each term in turn takes up the slack while the others run over their own distributions given the total.
The turns are blended by the balance heuristic of multiple importance sampling, so that it does not matter
which term is the outlier, or which is too narrow to take up any slack.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.calculators.convolution import Pair
from core.calculators.terms import Floats, Imprecise, Term

_POINTS = 2**17
_GENERATOR = (1, 59147, 16583, 11441)  # a rank-1 lattice, picked term by term for a small P₂ error
_CELLS_PER_PANEL = 24
_TWO_POINT_GAUSS = np.array([-1, 1]) / np.sqrt(3)
_AGREEMENT = 3e-3


@dataclass(frozen=True)
class Marginal:
    """One term given the total, as a fine histogram. `log_z` is the log density of the total."""

    starts: Floats
    widths: Floats
    masses: Floats
    mean: float
    deviation: float
    log_z: float

    @classmethod
    def of(cls, pair: Pair, total: float) -> "Marginal":
        """The first term of a pair, given their total."""
        totals = np.array([total])
        cells = pair.integrate(totals, error=1e-7)[1].cut(_CELLS_PER_PANEL)
        widths, swapped = cells.high - cells.low, cells.row == 1
        logs = pair.log_joint(cells, _TWO_POINT_GAUSS, totals) + np.log(widths / 2)[:, None]
        if not logs.size:
            raise Imprecise
        masses = np.exp(logs - logs.max())
        log_z, masses = logs.max() + np.log(masses.sum()), masses / masses.sum()
        x = np.where(swapped[:, None], total - cells.at(_TWO_POINT_GAUSS), cells.at(_TWO_POINT_GAUSS))
        for end in filter(None, pair.a.support):
            if masses[abs(x / end - 1) < 1e-11].sum() > 1e-3:
                raise Imprecise  # two infinite peaks meet at this total
        mean = (x * masses).sum()
        starts = np.where(swapped, total - cells.high, cells.low)
        order = np.lexsort((np.where(swapped, -cells.low, cells.low), starts))
        deviation = (abs(x - mean) * masses).sum()
        mean = mean if abs(mean) > 1e-6 * deviation else 0.0  # not rounding error, such as 7e-17
        return cls(starts[order], widths[order], masses.sum(axis=1)[order], mean, deviation, log_z)

    def quantiles(self, levels: Floats) -> tuple[Floats, Floats]:
        """The values at some levels, and 1 / density at each."""
        ends = np.cumsum(self.masses)
        cell = np.searchsorted(ends, levels)
        spacing = self.widths[cell] / self.masses[cell]
        return self.starts[cell] + self.widths[cell] - (ends[cell] - levels) * spacing, spacing

    def slack(self, x: Floats) -> Floats:
        """How well the term takes up slack at x: 1 / density, and no less than rounding there requires."""
        spacings = self.widths / np.maximum(self.masses, 1e-100)
        return np.maximum(spacings[np.searchsorted(self.starts[1:], x, side="right")], 1e-9 * abs(x))


@dataclass(frozen=True)
class Scenarios:
    """A row of `values` for each term, with a column for each scenario. The `weights` add up to 1."""

    values: Floats
    weights: Floats

    def chances(self, terms: NDArray[np.intp], counted: NDArray[np.bool_] | bool = True) -> Floats:
        """For each term, the weight of the counted scenarios that name it."""
        return np.bincount(terms, self.weights * counted, len(self.values)).astype(float)


def scenarios(terms: Sequence[Term], marginals: Sequence[Marginal], total: float) -> Scenarios:
    """The scenarios. Their weights must add up to the density of the total that quadrature found."""
    steps = np.arange(_POINTS)
    orders = [(steps * multiplier + multiplier // 3) % _POINTS for multiplier in _GENERATOR]
    tables = [_table(*each, (steps + 0.5) / _POINTS) for each in zip(terms, marginals, strict=True)]
    values, weights = np.empty((len(terms), len(terms), _POINTS)), np.empty((len(terms), _POINTS))
    for taker, (term, marginal) in enumerate(zip(terms, marginals, strict=True)):
        sums = np.zeros((3, _POINTS))
        for other, order in zip((i for i in range(len(terms)) if i != taker), orders, strict=False):
            columns = tables[other].take(order, axis=1)
            values[other, taker] = columns[0]
            sums += columns
        rest = values[taker, taker] = total - sums[0]
        weights[taker] = np.exp(sums[1] + term.logpdf(rest) - marginal.log_z)
        weights[taker] /= _POINTS * (1 + sums[2] / marginal.slack(rest))
    weights[~np.isfinite(weights)] = 0
    if not abs(weights.sum() - 1) < _AGREEMENT:
        raise Imprecise
    return Scenarios(values.reshape(len(terms), -1), weights.ravel() / weights.sum())


def _table(term: Term, marginal: Marginal, levels: Floats) -> Floats:
    """At each level: the term's value, the log of its importance weight, and its slack."""
    x, spacing = marginal.quantiles(levels)
    return np.array([x, term.logpdf(x) + np.log(spacing), marginal.slack(x)])
