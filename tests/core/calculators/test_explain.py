import math

import numpy as np
import pytest
from scipy.special import ndtr

from core.calculators.explain import explain
from core.calculators.terms import Imprecise
from core.inference import FAMILIES, Beta, Lognormal, Lomax, Normal, Pareto, Student, Uniform, from_range
from core.refusal import Refusal
from tests.core.calculators.references import REFERENCES

CAUSES = {"conspiracy": "many", "catastrophe": "one", "ordinary sum": "ordinary"}


def expected(found):
    return [share.expected for share in found.shares]


def largest(found):
    return [share.largest for share in found.shares]


@pytest.mark.parametrize("case", REFERENCES["attribution"], ids=lambda case: case["id"])
def test_references(case):
    found = explain(case["sum"], [FAMILIES[part["family"]](**part["params"]) for part in case["components"]])
    assert expected(found) == pytest.approx(case["reference"]["mean"], rel=1e-6)
    assert largest(found) == pytest.approx(case["reference"]["p_largest"], abs=1.5e-4)
    assert found.expected_largest == pytest.approx(case["reference"]["mean_of_max"], rel=2e-5)
    if case["regime"] in CAUSES:
        assert found.cause == CAUSES[case["regime"]]


@pytest.mark.parametrize(
    ("total", "sds"),
    [
        (-40, [1, 2, 3]),
        (1000, [1, 2, 3, 4]),
        (1e4, [1, 2]),
        (5e5, [1e-3, 10, 1e4]),
        (3e-99, [1e-100, 2e-100]),
    ],
)
def test_normals_share_the_excess_by_their_variances(total, sds):
    variances = np.square(sds)
    found = explain(total, [Normal(0, sd) for sd in sds])
    assert expected(found) == pytest.approx(
        total * variances / variances.sum(), rel=1e-5, abs=1e-6 * min(sds)
    )


def test_two_narrow_parts_compete_beside_a_vast_one():
    found = explain(-300, [Normal(5, 0.001), Normal(5.001, 0.001), Student(3, 0, 1000)])
    assert largest(found) == pytest.approx([ndtr(-(0.5**0.5)), ndtr(0.5**0.5), 0], abs=2e-4)


@pytest.mark.parametrize("total", [1e9, 1e40])
def test_a_far_outlier_goes_to_each_power_law_by_the_weight_of_its_tail(total):
    tails = [Pareto(1, 2), Pareto(2, 2), Lomax(1, 2)]
    weights = np.array([part.scale**2 for part in tails])
    found = explain(total, [*tails, Normal(7, 1)])
    assert largest(found) == pytest.approx([*weights / weights.sum(), 0], abs=2e-4)
    assert (found.shares[3].expected, found.cause) == (pytest.approx(7), "one")


def test_a_total_just_above_the_least_is_spread_evenly_over_a_simplex():
    found = explain(1e-9, [Uniform(0, 1), Lomax(5, 2), Beta(2, 1)])
    assert expected(found) == pytest.approx([0.25e-9, 0.25e-9, 0.5e-9], rel=1e-5, abs=0)


def test_a_low_outlier_has_one_cause_that_is_not_the_largest():
    found = explain(-50, [Normal(0, 1), Student(3, 0, 1)])
    assert (found.cause, round(found.shares[1].sole_cause), round(found.shares[0].largest)) == ("one", 1, 1)


def test_bounded_and_lopsided_parts_agree_with_a_grid():
    parts, levels = (
        [Beta(0.5, 2), Uniform(-1, 2), from_range(0.2, 0.4, 3, log=True)],
        (np.arange(1500) + 0.5) / 1500,
    )
    a, c = (grid.ravel() for grid in np.meshgrid(parts[0].quantile(levels), parts[2].quantile(levels)))
    values = np.array([a, 1.5 - a - c, c])
    weights = np.exp(parts[1].logpdf(values[1]))
    weights /= weights.sum()
    found = explain(1.5, parts)
    assert expected(found) == pytest.approx(values @ weights, abs=5e-4)
    assert largest(found) == pytest.approx(np.bincount(values.argmax(axis=0), weights), abs=5e-4)


def test_order_and_units_make_no_difference():
    found = explain(30, [Lognormal(2, 0.4), Student(3, 1, 2), Uniform(0, 9)])
    turned = explain(30e6, [Uniform(0, 9e6), Student(3, 1e6, 2e6), Lognormal(2e6, 0.4)])
    assert np.array(expected(turned)[::-1]) / 1e6 == pytest.approx(expected(found), rel=1e-5)
    assert largest(turned)[::-1] == pytest.approx(largest(found), abs=1e-4)


def test_a_mean_of_zero_is_not_shown_as_rounding_error():
    assert expected(explain(0, [Student(1, 0, 1)] * 3)) == [0, 0, 0]


@pytest.mark.parametrize(
    ("total", "parts"),
    [
        (1e40, [Normal(0, 1), Normal(0, 2)]),
        (1, [Beta(0.1, 0.1), Normal(0, 1)]),
        (1, [Beta(0.5, 2), Beta(2, 0.5)]),
        (1e15, [Normal(1e15, 0.01), Normal(0, 1)]),
        (5, [Lognormal(1, 90), Normal(0, 1)]),
    ],
)
def test_what_is_out_of_reach_gets_no_number(total, parts):
    with pytest.raises(Imprecise):
        explain(total, parts)


@pytest.mark.parametrize(("total", "cause"), [(0, "more than 0"), (math.pi, "less than 3")])
def test_an_impossible_total_is_refused(total, cause):
    with pytest.raises(Refusal, match=cause):
        explain(total, [Uniform(0, 1), Uniform(0, 2)])
