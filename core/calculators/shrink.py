"""Empirical Bayes: what many noisy results, taken together, say about each one's true value."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from core.calculators.terms import Floats
from core.refusal import require

FEWEST_RESULTS = 3
MOST_RESULTS = 100
_MOST_GROUPS = 4
_ROUNDS = 60
_WIDEST = 1e12


@dataclass(frozen=True)
class NormalMixture:
    """A prior of several normals."""

    weights: Floats
    means: Floats
    sds: Floats

    def log_shares(self, results: Floats, noise: float) -> Floats:
        """For each result and each normal, the log of that normal's part in the result's density."""
        spreads = np.hypot(self.sds, noise)
        z = (results[:, None] - self.means) / spreads
        return np.asarray(np.log(self.weights) - np.log(spreads * math.sqrt(math.tau)) - z**2 / 2)


def tweedie(prior: NormalMixture, results: Floats, noise: float) -> tuple[Floats, Floats]:
    """The mean and standard deviation of each true value, by Tweedie's formula.

    With f the density of results, the mean is x + σ² (log f)′(x), as in "Too Much Good News is Bad News".
    The variance is σ² times its slope, σ² (1 + σ² (log f)″(x)), which cannot be negative.

    >>> tweedie(NormalMixture(np.ones(1), np.zeros(1), np.ones(1)), np.array([4.0]), noise=1)[0].round(9)
    array([2.])
    """
    belongs = softmax(prior.log_shares(results, noise), axis=1)
    spreads = np.hypot(prior.sds, noise)
    pulls = (prior.means - results[:, None]) * (noise / spreads) ** 2
    pull = (belongs * pulls).sum(axis=1)
    variances = (noise * prior.sds / spreads) ** 2 + (pulls - pull[:, None]) ** 2
    return results + pull, np.sqrt((belongs * variances).sum(axis=1))


def shrink(results: Sequence[float], noise: float) -> tuple[Floats, Floats]:
    """Tweedie's formula under priors fitted to the results themselves, in units of the noise.

    The priors are mixtures of 1 to 4 normals, and their answers are averaged by their BIC weights.

    >>> shrink([2, 1, -1, 8, 0.5], noise=1)[0].round(1)
    array([ 1.5,  0.9, -0.4,  7.9,  0.6])
    """
    require(
        FEWEST_RESULTS <= len(results) <= MOST_RESULTS,
        f"Shrinking learns from the results as a group, so it takes {FEWEST_RESULTS} to {MOST_RESULTS}.",
    )
    require(noise > 0, "The ± must be above zero.")
    middle = float(np.median(results))
    scaled = (np.array(results) - middle) / noise
    require(
        np.ptp(scaled) < _WIDEST, "That ± is under a trillionth of the results' range: nothing to shrink."
    )
    priors = [_improved(groups, scaled) for groups in _first_guesses(scaled)]
    trust = softmax([_score(prior, scaled) for prior in priors])
    means, sds = np.array([tweedie(prior, scaled, noise=1) for prior in priors]).swapaxes(0, 1)
    mean = trust @ means
    variances = sds**2 + [_doubt_about_centres(prior, scaled) for prior in priors] + (means - mean) ** 2
    return middle + noise * mean, noise * np.sqrt(trust @ variances)


def _score(prior: NormalMixture, results: Floats) -> float:
    """Minus half the Bayesian information criterion, with three parameters for each normal."""
    likelihood = np.logaddexp.reduce(prior.log_shares(results, 1), axis=1).sum()
    return float(likelihood - 1.5 * len(prior.weights) * math.log(len(results)))


def _doubt_about_centres(prior: NormalMixture, results: Floats) -> Floats:
    """A centre fitted to n results is uncertain itself, which adds 1 / (n (1 + τ²)) to their variances."""
    belongs = softmax(prior.log_shares(results, 1), axis=1)
    return np.asarray(belongs @ (1 / (np.maximum(belongs.sum(axis=0), 1) * (1 + prior.sds**2))))


def _first_guesses(results: Floats) -> Iterator[Floats]:
    """Ways to group the results: as one, at the widest gaps, at quantiles, and as a core with outliers."""
    ordered, distances = np.sort(results), abs(results - np.median(results))
    gaps = ((ordered[1:] + ordered[:-1]) / 2)[np.argsort(-np.diff(ordered), kind="stable")]
    groupings = [np.zeros(len(results)), distances > np.quantile(distances, 0.75)]
    for groups in range(2, min(_MOST_GROUPS, len(results) - 1) + 1):
        for cuts in gaps[: groups - 1], np.quantile(results, np.arange(1, groups) / groups):
            groupings.append(np.searchsorted(np.sort(cuts), results))
    for grouping in np.unique(groupings, axis=0):
        yield (grouping[:, None] == np.unique(grouping)).astype(float)


def _improved(belongs: Floats, results: Floats) -> NormalMixture:
    """Expectation-maximisation, with the likelihood multiplied by each normal's sd τ.

    Plain maximum likelihood often gives τ = 0 on a short list, and so claims to know every value exactly.
    For n results with squared deviations S, v = 1 + τ² then solves (n − 1) v² − (S + n) v + S = 0.
    """
    for _ in range(_ROUNDS):
        counts = belongs.sum(axis=0) + 1e-12
        means = results @ belongs / counts
        squares = (belongs * (results[:, None] - means) ** 2).sum(axis=0)
        n = np.maximum(counts, 2)
        variances = (squares + n + np.sqrt((squares - n) ** 2 + 4 * squares)) / (2 * (n - 1))
        mixture = NormalMixture(counts / len(results), means, np.sqrt(variances - 1))
        belongs = softmax(mixture.log_shares(results, 1), axis=1)
    return mixture
