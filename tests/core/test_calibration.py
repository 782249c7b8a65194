import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.lessons import TRUTHS, verdicts
from core.calibration import bins, evidence_strength, lesson


def said(p, times, happened):
    return [(p, n < happened, 1) for n in range(times)]


def evidence(count, worth, dice):
    rated = [(dice.gauss(0, 1), dice.choice([-2, -1, 1, 2])) for _ in range(count)]
    return [(rest, bits, dice.random() < 1 / (1 + 2 ** -(rest + worth * bits))) for rest, bits in rated]


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans(), st.floats(1e-12, 1))))
def test_no_forecast_is_lost_and_intervals_hold_their_frequency(records):
    found = bins(records)
    assert sum(b.count for b in found) == len(records)
    assert all(0 <= b.interval[0] <= b.happened <= b.interval[1] <= 1 for b in found)


def test_every_percentage_is_inside_its_bin_and_mirrors_its_opposite():
    for percent in range(101):
        (one,), (other,) = bins([(percent / 100, True, 1)]), bins([(1 - percent / 100, False, 1)])
        assert one.low <= percent / 100 <= one.high
        assert one.low == pytest.approx(1 - other.high)


def test_updating_often_does_not_narrow_the_interval():
    (often,), (once,) = bins([(0.7, True, 0.1)] * 10), bins([(0.7, True, 1), (0.7, False, 0)])
    assert often.interval == pytest.approx(once.interval)


@pytest.mark.parametrize(
    ("p", "happened", "verdict"),
    [
        (0.9, 28, "overconfident"),
        (0.1, 12, "overconfident"),
        (1.0, 36, "overconfident"),
        (0.0, 4, "overconfident"),
        (0.6, 36, "underconfident"),
        (0.4, 4, "underconfident"),
        (0.5, 8, "too high"),
        (0.5, 32, "too low"),
        (0.8, 32, "calibrated"),
    ],
)
def test_the_lesson_names_the_fault(p, happened, verdict):
    found = lesson(said(p, 40, happened))
    assert found.verdict == verdict
    assert (found.bin.said, found.bin.happened) == pytest.approx((p, happened / 40))


def test_the_lesson_is_the_best_supported_gap_rather_than_the_widest():
    found = lesson(said(0.9, 100, 70) + said(0.6, 100, 60) + said(0.5, 5, 0))
    assert (found.bin.low, found.bin.high, found.either_way) == (0.85, 0.95, False)


def test_both_sides_together_show_what_neither_does_alone():
    found = lesson(said(0.8, 15, 9) + said(0.2, 15, 6))
    assert (found.verdict, found.either_way, found.bin.count) == ("overconfident", True, 30)


@pytest.mark.parametrize(
    "records", [[], said(0.9, 9, 0), said(0.7, 20, 14), said(0.5, 100, 50) + said(1, 1, 0)]
)
def test_too_little_data_gives_neither_blame_nor_praise(records):
    assert lesson(records) is None


def test_the_calibrated_are_praised_and_blamed_about_one_time_in_ten():
    found = verdicts(150, TRUTHS["calibrated"], 400)
    assert found["calibrated"] >= 0.8 * 400
    assert 400 - found["calibrated"] - found[None] <= 0.13 * 400


@pytest.mark.parametrize(("questions", "caught"), [(30, 0.45), (100, 0.84)])
def test_someone_twice_too_sure_is_caught_in_time_and_hardly_ever_praised(questions, caught):
    found = verdicts(questions, TRUTHS["twice too sure"], 400)
    assert found["overconfident"] >= caught * 400
    assert found["calibrated"] <= 0.05 * 400


@pytest.mark.parametrize(
    "records",
    [
        said(0.5, 200, 100),
        said(0.55, 100, 55),
        said(0.99, 40, 40),
        said(0.7, 100, 50) + said(0.3, 100, 10) + said(0.8, 100, 95) + said(0.2, 100, 35),
    ],
)
def test_no_praise_where_a_fault_could_not_have_shown_or_faults_cancel(records):
    found = lesson(records)
    assert found is None or found.verdict != "calibrated"


def test_guessers_are_found_out_and_never_praised():
    found = verdicts(60, lambda p: 0.5, 100)
    assert found["overconfident"] >= 95
    assert found["calibrated"] == 0


@pytest.mark.parametrize("worth", [-0.5, 0.5, 1, 2])
def test_nine_strength_intervals_in_ten_hold_the_truth(worth):
    dice = random.Random(2)
    fits = [evidence_strength(evidence(150, worth, dice)) for _ in range(100)]
    assert 82 <= sum(fit.interval[0] < worth < fit.interval[1] for fit in fits) <= 97


def test_evidence_that_always_pointed_the_right_way_has_a_finite_strength():
    assert 1 < evidence_strength([(0, 1, True), (0, -1, False)] * 15).multiplier < 8


@pytest.mark.parametrize(
    "records",
    [[(0, 2, False)] * 5, [(0, 0, True)] * 50, [(0, math.inf, True)] * 50, [(0, 0.01, True)] * 50],
)
def test_uninformative_evidence_has_no_strength(records):
    assert evidence_strength(records) is None
