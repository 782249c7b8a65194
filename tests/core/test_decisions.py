"""A decision's numbers, against closed forms."""

import math
import random
from dataclasses import replace

import pytest
from scipy import stats

from core import decisions
from core import statements as s
from core.entry import Entry, Prospect, Prospects
from core.kinds import Decision
from core.refusal import Refusal
from core.trail import Trail
from tests.bot.language.speaking import one

OPTIONS = ("Build", "Buy", "Wait")
KIND = Decision(s.Ask(kind="decision", options=OPTIONS))
Z = stats.norm.ppf(0.95)
SEEDS = range(8)


def trail(*texts, **chances):
    """Payoffs, and what their questions say: a chance, an outcome, or None."""
    lines = [
        Entry(n, f"U{n}", n, n, "", one(text, "decision", options=OPTIONS, direct=True).meaning, n)
        for n, text in enumerate(texts, 1)
    ]
    followed = {
        int(name[1:]): s.Follow(
            part=s.Reference(question=int(name[1:])),
            outlook=s.Outlook(shares=(p, 1 - p) if isinstance(p, float) else ()),
            outcome=p if isinstance(p, str) else None,
        )
        for name, p in chances.items()
    }
    return replace(Trail.of(lines, ()), followed=followed)


def payoffs(*texts, **chances):
    return KIND.payoffs(trail(*texts, **chances))


def worths(*texts, **chances):
    return [doubt.worth for doubt in decisions.doubts(payoffs(*texts, **chances))]


def normal_loss(gap, sd):
    """E max(0, X) for a normal X with mean −|gap|."""
    z = abs(gap) / sd
    return sd * (stats.norm.pdf(z) - z * stats.norm.sf(z))


@pytest.mark.parametrize("seed", SEEDS)
def test_two_normal_payoffs(seed):
    pick = random.Random(seed).randint
    (a, b), (c, d) = ((-pick(10, 99), pick(10, 99)) for _ in range(2))
    both = payoffs(f"Build = {a} to {b}", f"Buy = {c} to {d}")
    build, buy = decisions.prospects(both).values()
    gap, sds = (a + b - c - d) / 2, ((b - a) / 2 / Z, (d - c) / 2 / Z)
    assert (build.mean, build.q05, build.q95) == pytest.approx(((a + b) / 2, a, b), abs=0.01)
    assert build.best == pytest.approx(stats.norm.cdf(gap / math.hypot(*sds)), abs=0.002)
    assert build.best + buy.best == pytest.approx(1)
    found = {doubt.option: doubt.worth for doubt in decisions.doubts(both)}
    for option, sd in enumerate(sds):
        assert found.get(option, 0) == pytest.approx(normal_loss(gap, sd), abs=0.002 * max(sds))


@pytest.mark.parametrize("seed", SEEDS)
def test_two_bets(seed):
    pick = random.Random(seed)
    p, q = pick.uniform(0.1, 0.9), pick.uniform(0.1, 0.9)
    dear, cheap = pick.randint(101, 150), pick.randint(10, 100)
    both = payoffs(f"Build = Q1 * 1000 - {dear}", f"Buy = Q2 * 1000 - {cheap}", Q1=p, Q2=q)
    means = 1000 * p - dear, 1000 * q - cheap
    build, buy = decisions.prospects(both).values()
    assert (build.mean, buy.mean) == pytest.approx(means, abs=0.02)
    assert build.best == pytest.approx(p * (1 - q), abs=0.001)

    def worth(chance, cost, other):
        return chance * max(1000 - cost, other) + (1 - chance) * max(-cost, other) - max(means)

    found = {doubt.input.key: doubt.worth for doubt in decisions.doubts(both)}
    assert found == pytest.approx({1: worth(p, dear, means[1]), 2: worth(q, cheap, means[0])}, abs=0.2)
    flips = {flip.doubt.input.key: flip for flip in decisions.flips(both, 5)}
    exact = {1: (means[1] + dear) / 1000, 2: (means[0] + cheap) / 1000}
    assert {key: flip.threshold for key, flip in flips.items()} == pytest.approx(exact, abs=0.0005)
    assert (flips[1].above, flips[2].above) == (means[0] < means[1], means[0] > means[1])
    assert {flip.rival for flip in flips.values()} == {means.index(min(means))}


def test_a_lognormal_cost_has_a_break_even_and_the_worth_of_a_call_option():
    both = payoffs("Build = 300 - (50 to 200)", "Buy = 150")
    sigma = math.log(2) / Z
    mean, d = 100 * math.exp(sigma**2 / 2), math.log(100 / 150) / sigma
    assert decisions.prospects(both)[0].mean == pytest.approx(300 - mean, abs=0.01)
    (flip,), (doubt,) = decisions.flips(both, 5), decisions.doubts(both)
    assert (flip.rival, flip.above) == (1, True)
    assert (flip.threshold, flip.reach) == pytest.approx((150, stats.norm.cdf(d)), rel=0.001)
    assert doubt.worth == pytest.approx(mean * stats.norm.cdf(d + sigma) - 150 * stats.norm.cdf(d), rel=0.002)


def test_a_middling_option_can_lose_its_lead_on_either_side():
    three = payoffs("Build = Q1 * 200 - 100", "Buy = Q1 * 100 - 30", "Wait = 0", Q1=0.55)
    found = [(flip.rival, flip.above, round(flip.threshold, 3)) for flip in decisions.flips(three, 5)]
    assert found == [(0, True, 0.7), (2, False, 0.3)]


def test_knowing_one_related_part_tells_of_the_other():
    sd = 100 / Z
    found = worths("Build = (-100 to 100) + (-100 to 100) related 50%", "Buy = 0")
    assert found == pytest.approx([normal_loss(0, 1.5 * sd)] * 2, rel=0.005)


@pytest.mark.parametrize("shared", ["Q1 * 100", "10 to 90 users"])
def test_what_both_options_share_is_one_draw_and_is_not_worth_knowing(shared):
    texts = f"Build = {shared} + 5", f"Buy = {shared}"
    assert [each.best for each in KIND.trail(trail(*texts, Q1=0.5)).options] == [1, 0]
    assert worths(*texts, Q1=0.5) == decisions.flips(payoffs(*texts, Q1=0.5), 5) == []


@pytest.mark.parametrize("names", [("", ""), ("salaries", "licences")])
def test_ranges_that_only_have_the_same_figures_are_drawn_apart(names):
    found = worths(f"Build = -100 to 100 {names[0]}", f"Buy = -100 to 100 {names[1]}")
    assert found == pytest.approx([normal_loss(0, 100 / Z)] * 2, rel=0.005)


def test_constants_are_exact_and_a_tie_is_shared():
    found = KIND.trail(trail("Build = 0.1", "Buy = 0.1", "Wait = -3"))
    assert found.options == (Prospect(0.1, 0.1, 0.1, 0.5),) * 2 + (Prospect(-3, -3, -3, 0),)


def test_a_settled_question_is_no_longer_a_doubt():
    texts = "Build = Q1 * 100", "Buy = 60"
    assert KIND.trail(trail(*texts, Q1="yes")).options[0] == Prospect(100, 100, 100, 1)
    assert worths(*texts, Q1="yes") == []


def test_the_latest_payoff_stands_and_one_that_waits_is_left_out():
    found = KIND.trail(trail("Buy = 1", "Build = Q1 * 5", "Buy = 2", Q1=None))
    assert found == Prospects((None, Prospect(2, 2, 2, 1)))
    assert KIND.trail(trail("Build = Q1 * 5", Q1=None)) is None


def test_payoffs_in_two_currencies_are_refused():
    with pytest.raises(Refusal, match="Use one unit"):
        KIND.trail(trail("Build = $5", "Buy = €4"))


def test_a_new_leader_is_a_big_move_however_small():
    before, after, further = (KIND.trail(trail("Build = -100 to 100", f"Buy = {x}")) for x in (-1, 1, 3))
    assert KIND.distance(before, after) > 1.5 > 0.1 > KIND.distance(after, further) > 0
