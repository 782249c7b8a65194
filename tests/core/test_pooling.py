import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.pooling import Voice, pool, pool_options

chances = st.one_of(st.floats(0, 1), st.integers(0, 20).map(lambda n: n / 20))
times = st.integers(0, 4)
teams = st.lists(st.builds(Voice, chances, times), min_size=1, max_size=12)


@st.composite
def choices(draw):
    options = draw(st.integers(2, 6))
    counts = st.lists(st.integers(0, 9), min_size=options, max_size=options).filter(any)
    return [[count / sum(own) for count in own] for own in draw(st.lists(counts, min_size=1, max_size=8))]


def in_turn(*ps):
    return [Voice(p, at) for at, p in enumerate(ps)]


def pool_people(people):
    return pool_options([in_turn(*option) for option in zip(*people, strict=True)])


@given(chances, st.lists(times, min_size=1, max_size=8))
def test_one_forecaster_or_a_unanimous_team_gets_exactly_their_number(p, moments):
    assert pool([Voice(p, at) for at in moments]) == p


@given(teams)
def test_it_stays_in_range_and_in_a_crowd_is_never_just_the_boldest(voices):
    ps = sorted(voice.p for voice in voices)
    inner = ps[1:-1] if len(ps) >= 5 else ps
    assert inner[0] <= pool(voices) <= inner[-1]


@given(teams)
def test_the_opposite_question_gives_the_complement(voices):
    assert pool([Voice(1 - p, at) for p, at in voices]) == pytest.approx(1 - pool(voices), abs=1e-9)


@given(teams, st.randoms())
def test_forecasts_of_the_same_instant_weigh_the_same(voices, dice):
    assert pool(dice.sample(voices, len(voices))) == pytest.approx(pool(voices))


@given(teams)
def test_only_the_order_of_times_matters(voices):
    assert pool([Voice(p, 1.8e9 + at**3) for p, at in voices]) == pool(voices)


def test_one_certain_voice_cannot_drag_three_even_ones_past_70_percent():
    for moments in itertools.product(range(4), repeat=4):
        assert 0.5 < pool([Voice(p, at) for p, at in zip((0.5, 0.5, 0.5, 1), moments, strict=True)]) < 0.7


def test_the_newer_of_two_opposed_forecasts_prevails():
    assert pool(in_turn(0.8, 0.2)) < 0.5 < pool(in_turn(0.2, 0.8))


def test_the_formula_on_a_worked_example():
    cap = math.log(0.6 / 0.4) + math.log(3)
    xs = [math.log(0.3 / 0.7), math.log(0.6 / 0.4), cap]
    mean = sum(xs) / 3
    odds = math.exp(2.1 * mean / math.sqrt(1 + 0.3 * sum((x - mean) ** 2 for x in xs) / 3))
    assert pool([Voice(p, 0) for p in (0.3, 0.6, 0.99)]) == pytest.approx(odds / (1 + odds))


@settings(max_examples=200)
@given(choices())
def test_options_add_up_to_one_and_each_stays_in_range(people):
    pooled = pool_people(people)
    options = [sorted(option) for option in zip(*people, strict=True)]
    inner = [option[1:-1] for option in options]
    if len(people) >= 5 and sum(o[0] for o in inner) <= 1 <= sum(o[-1] for o in inner):
        options = inner
    assert sum(pooled) == pytest.approx(1)
    assert all(o[0] - 1e-12 <= share <= o[-1] + 1e-12 for share, o in zip(pooled, options, strict=True))


@given(choices(), st.integers(1, 6))
def test_a_unanimous_team_gets_exactly_its_own_shares(people, size):
    assert pool_people([people[0]] * size) == tuple(people[0])


@given(choices())
def test_the_order_of_options_does_not_matter(people):
    assert pool_people([own[::-1] for own in people])[::-1] == pytest.approx(pool_people(people))


@given(teams)
def test_two_options_are_a_yes_no_question(voices):
    yes, _ = pool_options([voices, [Voice(1 - p, at) for p, at in voices]])
    assert yes == pytest.approx(pool(voices))


@pytest.mark.parametrize("options", [2, 3, 5, 20])
def test_one_certain_voice_cannot_drag_an_option_past_70_percent(options):
    even, certain = [0.5] + [0.5 / (options - 1)] * (options - 1), [1] + [0] * (options - 1)
    for people in itertools.permutations([even, even, even, certain]):
        assert 0.5 < pool_people(people)[0] < 0.7


def test_five_people_each_certain_of_a_different_option_split_it():
    ballots = [[Voice(float(who == option), 0) for who in range(5)] for option in range(5)]
    assert pool_options(ballots) == pytest.approx([0.2] * 5)


def test_a_pair_who_differ_get_more_than_the_bolder_ones_number():
    assert 0.7 < pool([Voice(0.85, at=1), Voice(0.6, at=2)]) < 0.8
