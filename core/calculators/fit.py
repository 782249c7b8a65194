"""Lognormal or Pareto: which shape some past cases favour, the open question of "On Priors"."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.inference import Lognormal, Pareto
from core.odds import from_bits
from core.refusal import require

FEWEST_CASES = 3
MOST_CASES = 500


@dataclass(frozen=True)
class Fits:
    """The likeliest prior of each shape, and the chance of the lognormal shape from even odds."""

    lognormal: Lognormal
    pareto: Pareto
    lognormal_chance: float


def fit(cases: Sequence[float]) -> Fits:
    """Both shapes by maximum likelihood, and the exact Bayes factor between them.

    In logs the shapes are a normal and a shifted exponential. Under the prior dμ dσ / σ on both, n logs
    with squared deviations S and a total T above their least have the marginal likelihoods
    Γ((n − 1)/2) / (2 √n (πS)^((n − 1)/2)) and Γ(n − 1) / (n T^(n − 1)).

    >>> found = fit([1, 10, 100])
    >>> round(found.lognormal.median), round(found.lognormal_chance, 3)
    (10, 0.554)
    """
    n = len(cases)
    require(
        FEWEST_CASES <= n <= MOST_CASES, f"Telling shapes apart takes {FEWEST_CASES} to {MOST_CASES} cases."
    )
    least = min(cases)
    require(least > 0, f"Lognormal and Pareto describe amounts above zero, and one case is {least:g}.")
    logs = np.log(np.array(cases) / least)
    require(logs.max() > 1e-9, "Those cases are all the same, so they show no shape.")
    mean, sd = float(logs.mean()), float(logs.std())
    normal = math.lgamma((n - 1) / 2) - math.log(2 * n**0.5) - (n - 1) / 2 * math.log(math.pi * n * sd**2)
    exponential = math.lgamma(n - 1) - math.log(n) - (n - 1) * math.log(n * mean)
    return Fits(
        Lognormal(least * math.exp(mean), sd / math.log(10)),
        Pareto(least * 2**mean, 1 / mean),
        from_bits((normal - exponential) / math.log(2)),
    )
