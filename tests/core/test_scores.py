import math
from itertools import pairwise
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.scores import HeldForecast, brier, score, standing

DUEL = 100 * math.log(9)


def says(who, p, start=0, end=math.inf):
    return HeldForecast(who, start, end, p, (1 - p) ** 2 if p <= 1 else None)


def scored(*stands, opened=0, closes=10, known_at=10, options=2, rivals=()):
    return score(stands, opened=opened, closes=closes, known_at=known_at, options=options, rivals=rivals)


def histories(names, ps):
    def history(who, changes):
        starts = [*sorted(changes), math.inf]
        return [says(who, changes[a], a, b) for a, b in pairwise(starts) if changes[a] is not None]

    changes = st.dictionaries(st.integers(0, 9), st.none() | ps, max_size=4)
    return st.tuples(*[changes] * len(names)).map(
        lambda drawn: [stand for pair in zip(names, drawn, strict=True) for stand in history(*pair)]
    )


def peer_day_by_day(who, people, rivals, options):
    total = 0
    for day in range(10):
        now = {s.who: s.p for s in people if s.start <= day < s.end}
        own = next((s.p for s in people + rivals if s.who == who and s.start <= day < s.end), None)
        if own is not None and len(now) > 1:
            low, high = (0.001, 0.999) if options else (fmean(now.values()) / 100, math.inf)
            others = [math.log(min(max(p, low), high)) for name, p in now.items() if name != who]
            total += math.log(min(max(own, low), high)) - fmean(others)
    return total * (10 if options else 5)


@pytest.mark.parametrize(
    ("options", "ps"), [(2, st.floats(0, 1)), (None, st.sampled_from([1e-200, 1e-9, 0.004, 0.3, 2, 1e90]))]
)
@settings(max_examples=100)
@given(data=st.data())
def test_peer_scores_match_the_definition_and_people_s_add_up_to_zero(options, ps, data):
    people = data.draw(histories(["ana", "ben", "cy", "dee"], ps))
    rivals = data.draw(histories(["team", "trail"], ps))
    scores, alone = scored(*people, options=options, rivals=rivals), scored(*people, options=options)
    assert scores.keys() == {stand.who for stand in people + rivals}
    for who, found in scores.items():
        assert found.peer == pytest.approx(peer_day_by_day(who, people, rivals, options), abs=1e-6)
    assert {who: s.peer for who, s in alone.items()} == pytest.approx({w: scores[w].peer for w in alone})
    assert sum(s.peer for s in alone.values()) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("p", "options", "expected"),
    [(0.9, 2, 84.79969066), (0.1, 2, -232.19280949), (0.25, 4, 0), (0.5, 4, 50), (0, 2, -896.57842847)],
)
def test_baseline(p, options, expected):
    assert scored(says("ana", p), options=options)["ana"].baseline == pytest.approx(expected)


def test_brier_runs_from_zero_to_one_for_any_number_of_options():
    assert (brier([0, 1, 0], 1), brier([0, 1, 0], 2), brier([0.5, 0.5], 0)) == (0, 1, 0.25)


def test_brier_is_averaged_over_the_time_that_forecasts_stood():
    ana = scored(says("ana", 0.5, 6), says("ana", 0.1, 9))["ana"]
    assert (ana.brier, ana.coverage) == pytest.approx((0.75 * 0.25 + 0.25 * 0.81, 0.4))


def test_of_two_forecasts_in_one_instant_the_later_counts():
    assert scored(says("ana", 0.1), says("ana", 0.9)) == scored(says("ana", 0.9))


def test_scores_stop_at_the_close_or_the_outcome():
    stands = says("ana", 0.9), says("ben", 0.1), says("ben", 1, 5), says("cy", 1, 5)
    early = scored(*stands, known_at=5)
    assert early.keys() == {"ana", "ben"}
    assert (early["ben"].peer, early["ben"].coverage) == pytest.approx((-DUEL / 2, 0.5))
    assert scored(*stands, known_at=99) == scored(*stands)


def test_without_a_deadline_the_window_ends_at_the_outcome():
    assert scored(says("ana", 0.9, 2), closes=None) == scored(says("ana", 0.9, 2))


def test_a_solo_question_cannot_move_a_board():
    for found in scored(says("ana", 0.9), rivals=[says("trail", 0.2)]).values():
        assert (found.peer, found.points, found.weight, found.coverage) == (0, 0, 0, 1)


def test_time_alone_has_no_weight():
    assert scored(says("ana", 0.9), says("ben", 0.1, 7))["ana"].weight == pytest.approx(0.3)


def test_people_who_agree_tie_at_plain_zero():
    scores = scored(*(says(str(n), 0.37, n) for n in range(7)))
    assert {str(found.points) for found in scores.values()} == {"0.0"}


def test_an_early_end_to_a_far_deadline_is_a_quarter_of_a_question_on_the_board():
    ana = scored(says("ana", 0.9), says("ben", 0.1), closes=1e9)["ana"]
    assert (ana.coverage, ana.presence, ana.weight, ana.points) == pytest.approx((1e-8, 1, 0.25, DUEL / 4))


@pytest.mark.parametrize(("closes", "weight"), [(None, 1), (0, 1), (10, 0.25)])
def test_resolved_in_the_instant_asked(closes, weight):
    scores = scored(says("ana", 0.9), says("ben", 0.1), says("cy", 1, 1), closes=closes, known_at=0)
    assert scores.keys() == {"ana", "ben"}
    assert (scores["ana"].points, scores["ana"].brier) == pytest.approx((DUEL * weight, 0.01))


@pytest.mark.parametrize("known_at", [-5, 0, 2, 3])
def test_nobody_scores_on_an_outcome_that_was_already_known(known_at):
    assert scored(says("ana", 0.9, 3), known_at=known_at) == {}


def test_a_missed_number_is_floored_at_a_hundredth_of_the_team_s_density():
    ben = scored(says("ana", 4), HeldForecast("ben", 0, 10, 0.0), options=None)["ben"]
    assert (ben.peer, ben.baseline, ben.brier) == (pytest.approx(50 * math.log(0.02 / 4)), None, None)


def test_densities_at_the_ends_of_floating_point_tie():
    for density in (0, math.inf):
        assert scored(says("ana", density), says("ben", density), options=None)["ana"].peer == 0


def test_a_long_good_record_outranks_one_lucky_question():
    assert standing(20 * 20, 20) > standing(60, 1) > standing(0, 0) == 0 > standing(-60, 1)
