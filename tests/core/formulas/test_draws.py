"""Formulas against closed forms."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from core.formulas.draws import Draws, sample
from core.formulas.influence import influences
from core.refusal import Refusal
from tests.support.formulas import event, formula, normal, points

Z = special.ndtri([0.05, 0.5, 0.95])


def assert_close(samples, exact):
    assert np.abs(points(samples) - exact).max() <= 0.003 * (exact[2] - exact[0])


@given(
    st.lists(
        st.tuples(st.integers(1, 999), st.integers(2, 20), st.sampled_from("*/")), min_size=1, max_size=7
    )
)
def test_a_product_of_lognormals_is_lognormal(parts):
    text = "1 " + " ".join(f"{op} {low} to {low * times}" for low, times, op in parts)
    middle = sum(math.log(low * times**0.5) * (1 if op == "*" else -1) for low, times, op in parts)
    sigma = math.hypot(*(math.log(times) / (2 * Z[2]) for _, times, _ in parts))
    assert_close(sample(formula(text)), np.exp(middle + sigma * Z))


@given(
    st.lists(st.tuples(st.integers(1, 99), st.integers(0, 99)), min_size=2, max_size=12), st.integers(0, 100)
)
def test_a_sum_of_normals_is_normal_however_related(parts, related):
    text = " + ".join(f"(-{below} to {above})" for below, above in parts) + f" related {related}%"
    sds, rho = np.array([sum(part) / (2 * Z[2]) for part in parts]), related / 100
    sd = math.sqrt((1 - rho) * (sds @ sds) + rho * sds.sum() ** 2)
    assert_close(sample(formula(text)), sum(above - below for below, above in parts) / 2 + sd * Z)


@given(st.lists(st.floats(0, 1).map(lambda p: round(p, 3)), min_size=1, max_size=12))
def test_a_count_is_poisson_binomial(chances):
    text = "count of " + ", ".join(f"Q{id + 1}" for id in range(len(chances)))
    exact = np.ones(1)
    for p in chances:
        exact = np.convolve(exact, [1 - p, p])
    counts = sample(formula(text, *map(event, chances))).astype(int)
    assert np.bincount(counts, minlength=len(exact)) / len(counts) == pytest.approx(exact, abs=0.005)


def test_related_events_keep_their_chances_and_happen_together():
    both = sample(formula("Q1 * Q2 related 30%", event(0.5), event(0.5)))
    assert both.mean() == pytest.approx(0.25 + math.asin(0.3) / (2 * math.pi), abs=0.001)
    assert sample(formula("Q1 + Q2 related 30%", event(0.9), event(0.2))).mean() == pytest.approx(
        1.1, abs=0.001
    )


def test_the_same_input_gives_the_same_answer():
    text = "(20k to 90k) * (1% to 5%) * (30 to 50) - (5k to 20k) - (1k to 30k)"
    first = sample(formula(text))
    sample(formula("1 to 2 * 3 to 4"))
    assert np.array_equal(first, sample(formula(text)))
    assert points(first) == pytest.approx([-15_175, 18_300, 95_400], abs=330)


def test_a_question_or_a_name_used_twice_is_one_draw_and_a_range_typed_twice_is_two():
    assert_close(sample(formula("3 * Q1 - Q1", normal(10, 2))), 20 + 4 * Z)
    assert not sample(formula("(1 to 9) big spenders - big spenders")).any()
    assert_close(sample(formula("(-1 to 1) - (-1 to 1)")), Z / Z[2] * math.sqrt(2))


def test_several_formulas_share_their_questions_and_not_their_ranges():
    draws = Draws([formula("Q1 * 10 + (1 to 2)", event(0.3)), formula("Q1 * 10 + (1 to 2)", event(0.3))])
    one, other = draws.values(draws.scores())
    assert np.array_equal(one > 10, other > 10)
    assert (one > other).mean() == pytest.approx(0.5, abs=0.002)


@pytest.mark.parametrize(
    "text", ["10 / (-1 to 1)", "1 / (0 to 5)", "1 to 2 / 0", "5 / Q1", "1 / ((1 to 3) - 2)"]
)
def test_dividing_by_what_may_be_zero_is_refused(text):
    with pytest.raises(Refusal, match="may be zero"):
        sample(formula(text, event(0.99)))


def test_the_latest_never_comes_if_either_does_not_and_the_earliest_only_if_both_do_not():
    dates = normal(100, 10, "date", never=0.2), normal(100, 10, "date", never=0.1)
    latest, earliest = (sample(formula(f"{f} of Q1, Q2", *dates, origin=50)) for f in ("latest", "earliest"))
    assert np.isinf(latest).mean() == pytest.approx(0.28, abs=0.001)
    assert np.isinf(earliest).mean() == pytest.approx(0.02, abs=0.001)
    assert_close(latest[np.isfinite(latest)], 100 + 10 * special.ndtri(np.sqrt([0.05, 0.5, 0.95])))


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("2 weeks + 7 days", "days", 21),
        ("50% * 20%", "%", 10),
        ("30 / 120", "%", 25),
        ("Q1 * 200", "", 60),
        ("Q2 + $5k", "$k", 45),
        ("10 + 20", "$k", 30),
        ("3 people * 2 weeks * $4k", "$", 24_000),
        ("2 - 1 - 1 + 8 / 2 / 2", "", 2),
        ("-(2 + 3) * -2", "", 10),
    ],
)
def test_units_and_the_order_of_operations(text, unit, value):
    parts = normal(0, 1, unit="%", outcome=30.0), normal(0, 1, unit="$k", outcome=40.0)
    assert sample(formula(text, *parts, unit=unit))[0] == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("$1 to $2 + €3", "mixes"),
        ("$1 to $2 + 3 weeks", "adds a length of time"),
        ("(1 to 2) + 3 weeks", "adds a length of time"),
        ("Q1 * 2", "cannot be multiplied"),
        ("Q1 + Q1", "cannot be added"),
        ("Q1 + 2 days", "gives a date"),
        ("count of Q1", "only yes/no"),
        ("Q2 + 1", "Q2 has no number"),
        ("1e90 * 1e20 to 1e30", "too large"),
    ],
)
def test_what_makes_no_sense_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        sample(formula(text, normal(100, 1, "date")))


@pytest.mark.parametrize(("related", "left"), [(0, [3 / 5, 4 / 5]), (100, [0, 0])])
def test_knowing_one_of_two_normals_leaves_what_the_other_adds(related, left):
    found = influences(formula(f"(-4 to 4) + (-3 to 3) related {related}%"))
    assert [1 - each.shrink for each in found] == pytest.approx(left, abs=0.01)
    assert related or found[0].input.term.high == 4
