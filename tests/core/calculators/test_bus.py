import pytest

from core.calculators.bus import Bus
from tests.core.calculators.references import REFERENCES


@pytest.mark.parametrize("case", REFERENCES["just_arrived"])
def test_just_arrived(case):
    bus = Bus(0, 1, case["T"])
    for row in case["rows"]:
        outlook = bus.outlook(row["t"], since=row["t"])
        assert (outlook.gone, outlook.wait) == pytest.approx((row["p_missed"], row["wait"]), rel=1e-12)
    assert list(bus.bad_news() or ()) == pytest.approx(case["turning_points"], rel=1e-9)


@pytest.mark.parametrize("row", REFERENCES["waited_since"])
def test_waited_since_in_other_units(row):
    outlook = Bus(30, 4, 30 + 4 * row["T"]).outlook(30 + 4 * row["t"], since=30 + 4 * row["arrived"])
    assert (outlook.gone, outlook.wait / 4) == pytest.approx((row["p_missed"], row["wait"]), rel=1e-12)


@pytest.mark.parametrize(
    "row", [*REFERENCES["known_not_missed"], {"t": 1e9, "wait": 1e-9}, {"t": -99, "wait": 99}]
)
def test_known_not_missed(row):
    assert Bus(0, 1).outlook(row["t"], since=row["t"]).wait == pytest.approx(row["wait"], rel=1e-11, abs=0)


def test_being_later_is_bad_news_only_if_the_next_bus_is_far_enough_off():
    least = REFERENCES["least_gap_for_bad_news"]
    assert Bus(0, 1, least - 1e-6).bad_news() is None
    first, last = Bus(0, 1, least + 1e-6).bad_news()
    assert 0 < last - first < 0.01


def test_two_tails_too_small_for_floats_are_still_compared():
    assert Bus(0, 1, 100).outlook(50, since=-50).gone == pytest.approx(0.5)
