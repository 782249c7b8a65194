import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.calculators.shrink import NormalMixture, shrink, tweedie
from tests.core.calculators.references import REFERENCES


def prior_of(case):
    return NormalMixture(
        *np.array([[n["weight"], n["mean"], n["sd"]] for n in case["signal_mixture"]], float).T
    )


@pytest.mark.parametrize("case", REFERENCES["tweedie"], ids=lambda case: case["id"])
def test_the_formula_on_a_given_prior(case):
    results, means, variances = np.array([list(row.values()) for row in case["rows"]]).T
    found, sds = tweedie(prior_of(case), results, case["noise_sd"])
    assert found == pytest.approx(means, abs=1e-12)
    assert sds**2 == pytest.approx(variances, abs=1e-12)


@pytest.mark.parametrize("case", REFERENCES["tweedie"], ids=lambda case: case["id"])
def test_the_fitted_prior_wins_most_of_what_knowing_the_true_one_would(case):
    random, prior, noise, errors = np.random.default_rng(0), prior_of(case), case["noise_sd"], np.zeros(3)
    for _ in range(10):
        group = random.choice(2, 60, p=prior.weights)
        truths = random.normal(prior.means[group], prior.sds[group])
        results = random.normal(truths, noise)
        guesses = np.array([results, shrink(results.tolist(), noise)[0], tweedie(prior, results, noise)[0]])
        errors += ((guesses - truths) ** 2).sum(axis=1)
    raw, fitted, ideal = errors
    assert raw - fitted > 0.7 * (raw - ideal)


@settings(max_examples=20)
@given(st.lists(st.floats(-1e4, 1e4), min_size=3, max_size=12))
def test_results_keep_their_order_and_range_and_none_is_known_exactly(results):
    means, sds = shrink(sorted(results), 1)
    assert np.all(np.diff([min(results), *means, max(results)]) > -1e-6)
    assert np.all(sds > 0.1)


def test_order_and_units_make_no_difference():
    results = np.array([2, 1, -1, 8, 0.5])
    moved, _ = shrink((1e6 + 40 * results[::-1]).tolist(), 40)
    assert (moved[::-1] - 1e6) / 40 == pytest.approx(shrink(results.tolist(), 1)[0])


def test_far_outliers_are_believed_and_do_not_stop_the_rest_from_shrinking():
    means, _ = shrink([-1, -0.5, 0, 0, 0.5, 1, 40, 900], 1)
    assert means[-2:] == pytest.approx([40, 900], abs=0.1)
    assert max(abs(means[:6])) < 0.5
