"""Where a yes/no trail starts: worked figures, and the rules that any lines must keep."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import base_rates, borrowing
from core import statements as s
from core.entry import DAY, Entry
from core.refusal import Refusal

CLOSES = 180 * DAY
seeded = settings(derandomize=True, max_examples=150)


def line(role, source, **fields):
    source = s.Chance(p=source) if isinstance(source, float) else source
    return s.Start(role=role, source=source, **fields)


def counted(successes, trials, guess=None, **fields):
    stated = {} if guess is None else {"first_guess": guess, "guess_stated": True}
    return s.Counts(successes=successes, trials=trials, **stated, **fields)


def opening(*starts, waited=None, quiet_is_yes=False):
    lines = [Entry(n, "ana", 0, 0, str(n), start, n) for n, start in enumerate(starts, 1)]
    said = s.NotYet(closes=CLOSES, quiet_is_yes=quiet_is_yes)
    not_yet = None if waited is None else Entry(99, "ana", waited * DAY, waited * DAY, "99", said, 99)
    return base_rates.opening(lines, not_yet)


def start(*starts, **wait):
    return opening(*starts, **wait).p


def classes(*sources):
    return [line("base rate", source) for source in sources]


chances = st.floats(0.01, 0.99)
sizes = st.sampled_from([1, 3, 10, 40, 300, 5000])
counts = sizes.flatmap(lambda n: st.builds(counted, st.integers(0, n), st.just(n), st.none() | chances))
rates = st.builds(s.Rate, p=st.floats(0.01, 0.3), period_days=st.just(30), span_days=st.floats(151, 300))
weights = st.sampled_from([0.1, 1, 1, 7])
waits = st.fixed_dictionaries({"waited": st.none() | st.floats(0, 150), "quiet_is_yes": st.booleans()})


def lines(*roles, sources=chances | counts | rates):
    return st.builds(line, st.sampled_from(roles), sources, weight=weights)


rare = st.builds(line, st.sampled_from(["risk", "path"]), st.floats(0.01, 0.2), exclusive=st.just(True))
trails = st.lists(lines("base rate", "step", "risk", "path") | rare, min_size=1, max_size=6)


def start_if_sound(*starts, **wait):
    """None where exclusive parts come to more than 100%."""
    try:
        return start(*starts, **wait)
    except Refusal as refusal:
        assert "Exclusive" in refusal.cause
        return None


@seeded
@given(trails, waits, st.data())
def test_the_order_of_lines_never_matters(starts, wait, data):
    shuffled = data.draw(st.permutations(starts))
    assert start_if_sound(*shuffled, **wait) == pytest.approx(start_if_sound(*starts, **wait))


@seeded
@given(trails, lines("step", "risk"), waits)
def test_a_further_step_or_risk_never_helps(starts, further, wait):
    after = start_if_sound(*starts, further, **wait)
    assert after is None or after <= start(*starts, **wait) + 1e-12


@seeded
@given(trails, lines("path"), lines("path"), waits)
def test_a_further_path_never_hurts(starts, first, further, wait):
    after = start_if_sound(*starts, first, further, **wait)
    assert after is None or after >= start(*starts, first, **wait) - 1e-12


@seeded
@given(trails, chances, weights)
def test_the_start_never_exceeds_a_step_or_what_a_risk_leaves(starts, p, weight):
    for part in line("step", p, weight=weight), line("risk", 1 - p, weight=weight):
        assert (start_if_sound(*starts, part) or 0) <= p + 1e-12


def opposite(said):
    """The same line on the opposite question, where a way to no is a way to yes."""
    source = said.source
    if said.role == "risk":
        return said.model_copy(update={"role": "path"})
    if isinstance(source, s.Chance):
        return line(said.role, 1 - source.p, weight=said.weight)
    guess = 1 - source.first_guess if source.guess_stated else None
    return line(said.role, counted(source.failures, source.trials, guess), weight=said.weight)


@seeded
@given(
    st.lists(lines("base rate", sources=chances | counts) | lines("risk"), min_size=1, max_size=6),
    st.none() | st.floats(0, 150),
)
def test_the_opposite_question_gives_the_rest_of_the_chance(starts, waited):
    p = start(*starts, waited=waited, quiet_is_yes=True)
    assert start(*map(opposite, starts), waited=waited) == pytest.approx(1 - p, abs=1e-9)


@pytest.mark.parametrize(
    ("starts", "expected"),
    [
        ([("step", 0.8), ("step", 0.7), ("risk", 0.1)], 0.504),
        ([("step", 0.8), ("risk", 0.1), ("path", 0.5), ("path", 0.5)], 0.54),
        ([("base rate", counted(7, 10)), ("step", 0.7), ("step", 0.01)], 0.01),
        ([("base rate", 0.9), ("risk", 0.6)], 0.4),
        ([("base rate", 0.7), ("step", 0.8), ("step", 0.7)], 0.63),
        ([("base rate", 0.2), ("risk", 0.1)], 0.2),
        ([("base rate", 0.1), ("path", 0.6)], 0.6),
        ([("base rate", 0.5), ("path", 0.1)], 0.5),
    ],
)
def test_parts_make_one_whole(starts, expected):
    assert start(*(line(*each) for each in starts)) == pytest.approx(expected)


def test_waiting_is_good_news_for_a_risk_and_bad_for_a_path_or_steps():
    monthly = s.Rate(p=0.1, period_days=30, span_days=180)
    assert start(line("risk", monthly)) == pytest.approx(0.9**6)
    assert start(line("risk", monthly), waited=150) == pytest.approx(0.9)
    assert start(line("path", monthly), waited=150) == pytest.approx(0.1)
    assert start(line("step", 0.8), line("step", 0.8), waited=90) == pytest.approx(0.4)
    assert start(line("step", 0.5), line("path", monthly), waited=150) == pytest.approx(0.05)
    assert start(line("prior", 0.64), waited=90, quiet_is_yes=True) == pytest.approx(0.8)
    exclusive = [line("risk", p, exclusive=True) for p in (0.16, 0.2)]
    assert start(*exclusive, waited=90) == pytest.approx(0.8)


@pytest.mark.parametrize(("role", "advice"), [("risk", "go wrong"), ("path", "happen in")])
def test_waiting_to_the_end_settles_it(role, advice):
    with pytest.raises(Refusal, match=advice):
        start(line(role, 0.3), waited=180)


def test_a_small_class_takes_its_first_guess_from_a_much_larger_one():
    small, large = opening(*classes(counted(0, 3), counted(1, 1000))).anchors
    assert (small.lender, large.lender) == (large.line, None)
    assert small.p == pytest.approx(1 / (3 + 501), rel=0.01)


@pytest.mark.parametrize(
    ("small", "expected"),
    [
        (line("base rate", counted(0, 3, guess=0.5)), 0.2),
        (line("base rate", counted(0, 3, first_guess=0.25)), 1 / 7),
        (line("base rate", counted(9, 10)), 10 / 12),
        (line("base rate", counted(0, 3, tries=2)), 1 / 3),
        (line("base rate", counted(0, 200)), 1 / 202),
    ],
)
def test_a_class_keeps_its_own_answer_if_guessed_at_odds_unlike_or_not_small(small, expected):
    assert opening(small, *classes(counted(1, 1000))).anchors[0].p == pytest.approx(expected)


def test_parts_neither_lend_nor_borrow():
    assert opening(*classes(counted(0, 3)), line("risk", counted(1, 1000))).anchors[0].p == 0.2
    assert opening(*classes(counted(1, 1000)), line("step", counted(0, 3))).whole.p == pytest.approx(0.2)


def test_an_adjustment_never_carries_a_borrowed_guess_past_certainty():
    small = line("base rate", counted(3, 3), adjustments=(1.2,))
    assert opening(small, *classes(counted(990, 1000))).anchors[0].p == pytest.approx(0.96)


def test_the_borrowed_guess_comes_in_gradually():
    found = [opening(*classes(counted(0, 10), counted(0, n))).anchors[0].p for n in range(10, 400)]
    assert found[0] == 1 / 12 and found[-1] < 0.005
    assert all(0.9 * before < after <= before for before, after in pairwise(found))


def test_a_short_watch_takes_its_first_guess_from_a_long_one():
    short = s.Events(count=0, observed_days=365, span_days=365)
    long = s.Events(count=1, observed_days=365_000, span_days=365)
    assert start(*classes(short, long)) == pytest.approx(0.002, rel=0.02)


def test_a_small_tally_takes_its_first_guess_from_a_much_larger_one():
    small, large = s.Tally(counts=(2, 1, 0)), s.Tally(counts=(600, 399, 1))
    assert borrowing.tally_shares(large, [small, large]) == pytest.approx((601 / 1003, 400 / 1003, 2 / 1003))
    assert borrowing.tally_shares(small, [small, large])[2] == pytest.approx(0.002, rel=0.05)
    as_yes_or_no = borrowing.borrowed(counted(1, 3), [counted(20, 100)]).p
    assert borrowing.tally_shares(s.Tally(counts=(1, 2)), [s.Tally(counts=(20, 80))]) == pytest.approx(
        (as_yes_or_no, 1 - as_yes_or_no)
    )


def test_first_guesses_give_the_figures_of_the_essay():
    assert start(*classes(counted(0, 0, guess=0.25))) == 0.25
    assert start(*classes(counted(0, 45, guess=0.25))) == pytest.approx(1 / 49)
    assert start(*classes(counted(45, 45, guess=0.75))) == pytest.approx(48 / 49)
    terms = s.Events(count=0, observed_days=45 * 1461, span_days=1461, first_guess=0.25)
    assert start(*classes(terms)) == pytest.approx(1 / 49)


def test_a_first_guess_stored_by_the_first_release_keeps_its_meaning():
    assert start(*classes(counted(3, 4, first_guess=0.8))) == pytest.approx(4 / 5.25)


extremes = st.sampled_from([1e-100, 1e-9, 1, 1e9, 1e100])
wild = st.builds(
    lambda n, share: counted(max(n * share, 1e-100) if share else 0, n),
    extremes,
    st.sampled_from([0, 0.5, 1]),
)
wild |= st.builds(s.Events, count=extremes, observed_days=extremes, span_days=extremes)


@seeded
@given(st.lists(wild, min_size=2, max_size=3))
def test_classes_of_any_size_give_a_probability_or_a_refusal(sources):
    try:
        assert 0 < start(*classes(*sources)) <= 1
    except Refusal as refusal:
        assert "0% or 100%" in refusal.cause
