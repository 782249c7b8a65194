"""A formula as a distribution, and what evidence does to it."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.formulas.draws import sample
from core.inference import Normal, Posterior, Reading, from_range
from core.scales import PLAIN, SCALES
from tests.support.formulas import event, formula, normal, points

PARTS = event(0.3), event(0.97), normal(10, 4), normal(3, 2, whole=True)
TERMS = st.sampled_from(
    ["Q1", "Q2", "Q3", "Q4", "7", "1e6", "(1 to 300)", "(-5 to 2)", "(1e9 to 1000000001)"]
)
FORMULAS = st.lists(st.tuples(st.sampled_from("+*"), TERMS), min_size=1, max_size=5).map(
    lambda terms: formula("1 " + " ".join(map(" ".join, terms)), *PARTS)
)


@given(FORMULAS)
def test_the_table_has_the_formulas_own_quantiles_and_mean_and_takes_evidence(said):
    values, table = sample(said), PLAIN.distribution(said)
    found = [table.value_at(x) for x in table.quantile([0.05, 0.5, 0.95]).tolist()]
    slack = 0.003 * (found[2] - found[0]) + 1e-8 * abs(found[1])
    for level, x in zip((0.05, 0.5, 0.95), found, strict=True):
        assert (values < x - slack).mean() - 1e-3 <= level <= (values <= x + slack).mean() + 1e-3
    assert table.expectation() == pytest.approx(values.mean())
    assert Posterior(table).log_evidence == pytest.approx(0, abs=1e-6)
    assert Posterior(table, shift=1).sf(float(table.quantile(0.5))) == pytest.approx(
        stats.norm.cdf(1), abs=1e-3
    )


def test_an_estimate_on_a_sum_of_normals_is_the_conjugate_update():
    prior, seen = PLAIN.distribution(formula("(-3 to 3) + (-4 to 4)")), (Reading(6, 2, doubt=0),)
    exact = Posterior(Normal(0, 5 / stats.norm.ppf(0.95)), seen).quantiles([0.05, 0.5, 0.95])
    assert Posterior(prior, seen).quantiles([0.05, 0.5, 0.95]) == pytest.approx(exact, abs=0.015)


def test_a_product_of_lognormals_has_their_density_and_scores_a_far_outcome():
    table, xs = PLAIN.distribution(formula("1 to 8 * 1 to 16")), np.geomspace(0.3, 400, 50)
    half = math.log(2) * 5 / 2
    exact = from_range(128**0.5 / math.exp(half), None, 128**0.5 * math.exp(half), log=True)
    assert table.logpdf(xs) == pytest.approx(exact.logpdf(xs), abs=0.03)
    assert PLAIN.weight(table, 1e5) > 0


def test_the_gap_between_two_outcomes_holds_nothing():
    table = PLAIN.distribution(formula("Q1 * 1000 + (1 to 2)", event(0.33)))
    assert table.sf([10, 500, 990]) == pytest.approx(0.33, abs=0.002)


def test_a_count_gives_each_whole_number_its_own_chance():
    count = SCALES["count"]
    table = count.distribution(formula("count of Q1, Q2, Q3", event(0.9), event(0.5), event(0.2)))
    assert [count.weight(table, k) for k in range(5)] == pytest.approx([0.04, 0.41, 0.46, 0.09, 0], abs=1e-3)


def test_a_share_that_runs_past_its_end_stops_there():
    said = formula("60% to 99% * 90% to 120%", unit="%")
    table = SCALES["share"].distribution(said)
    assert points(sample(said))[2] > 100
    assert table.value_at(float(table.quantile(0.95))) == 100
