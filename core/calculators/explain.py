"""Which parts of a sum made it what it was: one big cause, or many small ones.

The question is from "Too Much Good News is Bad News". Given that independent parts add up to s, part i has
density fᵢ(x) g(s − x) / Z, g being the density of the sum of the others. That gives the expected values
by quadrature. Which part is largest depends on all of them at once, and is left to `scenarios`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from core.calculators.convolution import Pair
from core.calculators.scenarios import Marginal, Scenarios, scenarios
from core.calculators.sums import added
from core.calculators.terms import Effort, Floats, Imprecise, Term, terms_of
from core.inference import Distribution
from core.refusal import require

MOST_PARTS = 5
_AGREEMENT = 2e-4

Cause = Literal["ordinary", "one", "many"]


@dataclass(frozen=True)
class ExplainedPart:
    """One part: its median beforehand and, given the total, its mean and its chances."""

    usual: float
    expected: float
    largest: float
    """The chance that it is the largest part."""
    sole_cause: float
    """The chance that it alone is why the total is far from usual."""


@dataclass(frozen=True)
class Explanation:
    """The parts' shares, the expected size of whichever is largest, and what sort of total this is."""

    shares: tuple[ExplainedPart, ...]
    expected_largest: float
    cause: Cause

    @property
    def usual(self) -> float:
        """The total if every part were at its median."""
        return math.fsum(share.usual for share in self.shares)


def explain(total: float, parts: Sequence[Distribution]) -> Explanation:
    """What each of some independent parts probably was, given their total.

    >>> from core.inference import Normal
    >>> found = explain(10, [Normal(0, 1), Normal(0, 2)])
    >>> [round(share.expected, 4) for share in found.shares], found.cause
    ([2.0, 8.0], 'many')
    """
    require(2 <= len(parts) <= MOST_PARTS, f"I can explain a total of 2 to {MOST_PARTS} parts.")
    least, most = (sum(part.support[side] for part in parts) for side in (0, 1))
    require(total > least, f"Those parts always add up to more than {least:g}, so not to {total:g}.")
    require(total < most, f"Those parts always add up to less than {most:g}, so not to {total:g}.")
    with np.errstate(all="ignore"):
        terms, effort = terms_of(parts, total)
        marginals = _marginals(terms, total, effort)
        possible = scenarios(terms, marginals, total)
        usual = np.array([term.centre for term in terms])
        largest = possible.chances(possible.values.argmax(axis=0))
        sole, ordinary = _sole_causes(parts, usual, total, possible)
    columns = np.column_stack([usual, [marginal.mean for marginal in marginals], largest, sole])
    return Explanation(
        tuple(ExplainedPart(*row) for row in columns.tolist()),
        float((possible.values.max(axis=0) * possible.weights).sum()),
        "ordinary" if ordinary else "one" if sole.sum() > 0.5 else "many",
    )


def _marginals(terms: Sequence[Term], total: float, effort: Effort) -> list[Marginal]:
    """Each term against the sum of the others. They must agree on Z, and their means must make the total."""

    @cache
    def sum_of(group: tuple[int, ...]) -> Term:
        if len(group) == 1:
            return terms[group[0]]
        return added(sum_of(group[:2][: len(group) - 1]), sum_of(group[2:] or group[1:]), effort)

    everyone = range(len(terms))
    others = [sum_of(tuple(j for j in everyone if j != i)) for i in everyone]
    marginals = [Marginal.of(Pair(*two, effort), total) for two in zip(terms, others, strict=True)]
    gap = abs(math.fsum(marginal.mean for marginal in marginals) - total)
    size = sum(marginal.deviation for marginal in marginals) + 1e-8 * abs(total)
    if not (np.ptp([marginal.log_z for marginal in marginals]) < _AGREEMENT and gap < _AGREEMENT * size):
        raise Imprecise
    return marginals


def _sole_causes(
    parts: Sequence[Distribution], usual: Floats, total: float, possible: Scenarios
) -> tuple[Floats, bool]:
    """Each part's chance of being the one cause, and whether the total is too ordinary to need one.

    The excess is the total less the parts' medians. It is ordinary within their 95th percentiles, added in
    quadrature. A part is the one cause if it carries 90% of the excess, or if it carries half and the
    others together are within their 84th percentiles.
    """
    excess = total - usual.sum()
    levels = np.array([0.84, 0.95] if excess > 0 else [0.16, 0.05])
    near, far = abs(np.array([part.quantile(levels) for part in parts]).T - usual)
    spread_of_others = np.array([math.hypot(*np.delete(near, i)) for i in range(len(parts))])
    moves = (possible.values - usual[:, None]) * np.sign(excess)
    mover, left = moves.argmax(axis=0), abs(excess) - moves.max(axis=0)
    alone = left < np.clip(spread_of_others, 0.1 * abs(excess), 0.5 * abs(excess))[mover]
    return possible.chances(mover, alone), abs(excess) < math.hypot(*far)
