import itertools
import math

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core.entry import DAY
from core.pooling import pool, pool_options, recency

chances = st.integers(0, 20).map(lambda n: n / 20) | st.integers(0, 10**5).map(lambda n: n / 10**5)
days = st.integers(0, 90).map(lambda n: n * DAY)
teams = st.lists(st.tuples(chances, days), min_size=1, max_size=12)


@st.composite
def choices(draw):
    options = draw(st.integers(2, 6))
    counts = st.lists(st.integers(0, 9), min_size=options, max_size=options).filter(any)
    return [[count / sum(own) for count in own] for own in draw(st.lists(counts, min_size=1, max_size=8))]


def pooled(voices):
    ps, times = zip(*voices, strict=True)
    return pool(ps, recency(times, 0))


def pool_people(people):
    """Each person speaks five days after the one before."""
    return pool_options(people, recency([5 * DAY * turn for turn in range(len(people))], 0))


def chance_of(odds):
    return odds / (1 + odds)


@given(chances, st.lists(days, min_size=1, max_size=8))
def test_one_forecaster_or_a_unanimous_team_gets_exactly_their_number(p, moments):
    assert pooled([(p, at) for at in moments]) == p


@settings(max_examples=300)
@given(teams)
def test_it_is_strictly_inside_the_range_when_people_disagree(voices):
    low, high = min(voices)[0], max(voices)[0]
    assume(low < high)
    assert low < pooled(voices) < high


@given(teams)
def test_the_opposite_question_gives_the_complement(voices):
    assert pooled([(1 - p, at) for p, at in voices]) == pytest.approx(1 - pooled(voices), abs=1e-9)


@given(st.lists(st.tuples(chances, st.integers(1, 3600)), min_size=2, max_size=9), st.randoms())
def test_the_order_within_one_sitting_does_not_matter(voices, dice):
    ps, gaps = zip(*voices, strict=True)
    times = list(itertools.accumulate(gaps))
    shuffled = dice.sample(ps, len(ps))
    assert pooled(zip(shuffled, times, strict=True)) == pooled(zip(ps, times, strict=True))


@settings(max_examples=500)
@given(teams, chances)
def test_with_the_times_fixed_it_never_falls_when_someone_raises_theirs(voices, other):
    (p, at), *rest = voices
    lower, higher = (pooled([(end(p, other), at), *rest]) for end in (min, max))
    assert lower <= higher + 1e-12


def test_one_certain_voice_cannot_drag_three_even_ones_of_its_sitting_past_70_percent():
    assert pool([0.5, 0.5, 0.5, 1], [1] * 4) == pytest.approx(chance_of(math.exp(1.5 * 2 / 4)))


def test_the_half_life_is_two_weeks_or_the_questions_age():
    assert recency([0, 7 * DAY], 0) == pytest.approx([0.5**0.5, 1])
    assert recency([0, 50 * DAY, 100 * DAY], 0) == pytest.approx([0.5, 0.5**0.5, 1])


def test_the_newer_of_two_opposed_forecasts_prevails():
    assert pooled([(0.8, 0), (0.2, DAY)]) < 0.5 < pooled([(0.2, 0), (0.8, DAY)])


@pytest.mark.parametrize(
    ("log_odds", "expected"),
    [
        ([-1, 0.5, 4], 1.5 * (-1 + 0.5 + 2.5) / 3),  # clipped, and then the full lean
        ([1, 2], 1.75),  # halfway to the boldest
        ([1, 1, 1, 2, 3], 1.8),  # halfway to the second boldest
        ([1, 1, 1, 1, 2], 1.2),  # and never back from the mean
    ],
)
def test_the_formula_on_worked_examples(log_odds, expected):
    ps = [chance_of(math.exp(x)) for x in log_odds]
    assert pool(ps, [1] * len(ps)) == pytest.approx(chance_of(math.exp(expected)))


@settings(max_examples=300)
@given(choices())
def test_options_add_up_to_one_and_each_is_strictly_inside_its_range(people):
    shares = pool_people(people)
    assert sum(shares) == pytest.approx(1)
    for share, option in zip(shares, zip(*people, strict=True), strict=True):
        assert min(option) < share < max(option) or share == pytest.approx(min(option)) == max(option)


@settings(max_examples=500)
@given(choices(), st.lists(st.floats(0, 1), min_size=5, max_size=5))
def test_an_option_never_falls_when_someone_moves_chance_to_it_from_the_others(people, kept):
    others = [share * part for share, part in zip(people[0][1:], kept, strict=False)]
    raised = [max(1 - sum(others), people[0][0]), *others]
    assert pool_people([raised, *people[1:]])[0] >= pool_people(people)[0] - 1e-9


@given(choices(), st.integers(1, 6))
def test_a_unanimous_team_gets_exactly_its_own_shares(people, size):
    assert pool_people([people[0]] * size) == tuple(people[0])


@given(choices())
def test_the_order_of_options_does_not_matter(people):
    assert pool_people([own[::-1] for own in people])[::-1] == pytest.approx(pool_people(people))


@given(teams)
def test_two_options_are_a_yes_no_question(voices):
    yes, _ = pool_options([(p, 1 - p) for p, _ in voices], recency([at for _, at in voices], 0))
    assert yes == pytest.approx(pooled(voices))


@pytest.mark.parametrize("options", [2, 3, 5, 20])
def test_one_certain_voice_cannot_drag_an_option_past_70_percent(options):
    even, certain = [0.5] + [0.5 / (options - 1)] * (options - 1), [1] + [0] * (options - 1)
    assert 0.5 < pool_options([even, even, even, certain], [1] * 4)[0] < 0.7


def test_five_people_each_certain_of_a_different_option_split_it():
    people = [[float(who == option) for option in range(5)] for who in range(5)]
    assert pool_options(people, [1] * 5) == pytest.approx([0.2] * 5)
