"""`fit` and `sigma`, which both end in a prior to paste."""

import numpy as np
import pytest
from scipy.special import logsumexp

from core.calculators.fit import fit
from core.calculators.sigma import sigma_for
from core.inference import Lognormal, Pareto

LEVELS = (np.arange(400) + 0.5) / 400


def test_a_lognormal_is_recognised():
    found = fit(Lognormal(30, 0.5).quantile(LEVELS).tolist())
    assert (found.lognormal.median, found.lognormal.sigma) == pytest.approx((30, 0.5), rel=0.005)
    assert found.lognormal_chance > 0.999


def test_a_pareto_is_recognised():
    found = fit(Pareto(30, 1.5).quantile(LEVELS).tolist())
    assert (found.pareto.median, found.pareto.alpha) == pytest.approx((30, 1.5), rel=0.005)
    assert found.lognormal_chance < 0.001


def test_the_chance_of_each_shape_agrees_with_a_grid_over_its_parameters():
    cases = [3, 8, 120, 15, 4, 40]
    logs = np.log(cases)[:, None, None]
    places = logs.min() + (np.arange(-1500, 1500)[:, None] + 0.5) / 50
    scales = np.geomspace(0.05, 100, 100)
    z = (logs - places) / scales
    normal = logsumexp((-(z**2) / 2 - np.log(scales * np.sqrt(2 * np.pi))).sum(axis=0))
    exponential = logsumexp(np.where(z > 0, -z - np.log(scales), -np.inf).sum(axis=0))
    assert fit(cases).lognormal_chance == pytest.approx(1 / (1 + np.exp(exponential - normal)), abs=1e-3)


@pytest.mark.parametrize(
    ("estimate", "spread", "median", "worth"),
    [(11, 0.3, 1, 7), (2, 0.5, 100, 10), (1e40, 2, 1, 1e4), (11, 0.8, 1, 20)],
)
def test_the_width_found_gives_that_posterior_mean(estimate, spread, median, worth):
    sigma = sigma_for(estimate, spread, median, worth)
    powers = np.linspace(-30, 50, 40001)
    weights = np.exp(
        -(((powers - np.log10(median)) / sigma) ** 2 + ((powers - np.log10(estimate)) / spread) ** 2) / 2
    )
    assert np.average(10**powers, weights=weights) == pytest.approx(worth, rel=1e-9)
