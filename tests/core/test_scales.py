"""Heavy tails, shares, counts and trends, against scipy's distributions and sums over a grid."""

import math
import random

import numpy as np
import pytest
from scipy import integrate, special, stats

from core import quantity
from core import statements as s
from core.entry import Entry
from core.inference import Posterior, Reading
from core.inference.observations import Doubted
from core.kinds import Number
from core.scales import PLAIN, SCALES
from core.trail import Trail

T3 = stats.t(3)
SHARE, COUNT = (Number(s.Ask(kind="number", scale=name)) for name in ("share", "count"))
AMOUNT = Number(s.Ask(kind="number"))


def typed(*points):
    low, *median, high = points
    return s.Range(low=low, median=median[0] if median else None, high=high, log=low > 0, heavy=True)


def cases(*values, trend=False):
    return s.PastCases(cases=values, trend=trend, weighed=trend)


def trail_of(*said):
    lines = []
    for number, each in enumerate(said, 1):
        if not isinstance(each, s.TrailLine):
            each = s.NumberStart(role="base rate", source=each)
        lines.append(Entry(number, "ana", number, number, str(number), each, number))
    return Trail.of(lines, [])


def ends(value):
    return value.q05, value.median, value.q95


def t3_between(low, high):
    return stats.t(3, (low + high) / 2, (high - low) / 2 / T3.ppf(0.95))


def grid_quantiles(x, density):
    below = (density.cumsum() - density / 2) / density.sum()
    return np.interp([0.05, 0.5, 0.95], below, x)


def test_a_typed_range_is_student_t_and_a_stored_one_stays_normal():
    in_logs = t3_between(math.log(10), math.log(50))
    assert AMOUNT.mark(typed(10, 50), 300.0).p == pytest.approx(in_logs.pdf(math.log(300)) / 300)
    assert AMOUNT.mark(typed(-2, 4), 30.0).p == pytest.approx(t3_between(-2, 4).pdf(30))
    stored = s.Range.model_validate({"low": -2, "high": 4, "log": False})
    assert AMOUNT.mark(stored, 9.0).p == pytest.approx(stats.norm(1, 3 / stats.norm.ppf(0.95)).pdf(9))


def test_a_far_miss_is_not_decided_by_a_hair():
    wider, narrower = (AMOUNT.mark(typed(10, high), 100.0).p for high in (21, 20))
    assert 0 < 50 * math.log(wider / narrower) < 15


def test_a_surprise_may_be_true_but_a_miracle_is_junk():
    surprise = quantity.infer(trail_of(typed(100, 200), s.Estimate(value=400, spread=10)), PLAIN)
    miracle = quantity.infer(trail_of(typed(-2, 4), s.Estimate(value=50, spread=1)), PLAIN)
    assert surprise.junk()[2] < 0.7 < 0.95 < miracle.junk()[2]
    assert miracle.trusting(2).interval.median == pytest.approx(49.9, abs=0.05)


@pytest.mark.parametrize("ends", [(10, 50), (100, 200), (1, 1000)])
def test_a_wilder_estimate_is_never_more_believable(ends):
    estimates = (s.Estimate(value=ends[1] * 10.0**power, spread=1) for power in (1, 2, 3, 6, 12))
    chances = [quantity.infer(trail_of(typed(*ends), each), PLAIN).junk()[2] for each in estimates]
    assert chances == sorted(chances) and chances[-1] > 0.5


def test_junk_that_is_spread_further_is_still_a_distribution():
    def density(z):
        return math.exp(Doubted(Reading(z, 0.1, doubt=0.5, far_junk=True), (0, 0, 0)).log_junk) / 0.5

    near, _ = integrate.quad(density, -math.inf, 1)
    far, _ = integrate.quad(lambda log_z: math.exp(log_z) * density(math.exp(log_z)), 0, 100)
    beyond = 0.25 / (1 + 200 / math.pi)
    assert near + far + beyond == pytest.approx(1)


@pytest.mark.parametrize("ratios", [(3,), (3, 3, 3), (10, 1 / 4), (1 / 100,)])
def test_evidence_on_a_heavy_range_multiplies_the_odds_of_beating_its_median(ratios):
    found = quantity.infer(trail_of(typed(10, 40), *(s.NumberEvidence(ratio=r) for r in ratios)), PLAIN)
    assert found.posterior.sf(20) / found.posterior.cdf(20) == pytest.approx(math.prod(ratios))
    assert 2 < found.interval.q05 < found.interval.q95 < 100


@pytest.mark.parametrize(("lower", "upper"), [(60, math.inf), (1e9, math.inf), (-math.inf, 0.01), (15, 90)])
@pytest.mark.parametrize("ratio", [3, 1 / 10])
def test_evidence_acts_on_what_has_not_been_ruled_out(lower, upper, ratio):
    prior = PLAIN.distribution(typed(10, 50))
    (median,) = Posterior(prior, (), lower, upper).quantiles([0.5])
    moved = Posterior(prior, (), lower, upper, lean=math.log2(ratio))
    assert moved.sf(median) == pytest.approx(ratio / (1 + ratio), rel=1e-6)


def test_a_trimmed_mean_stands_in_unless_the_tail_was_chosen():
    expected = t3_between(math.log(10), math.log(50))
    low, high = expected.ppf([0.01, 0.99])
    mean = expected.expect(np.exp, lb=low, ub=high, conditional=True)
    assert quantity.trimmed_mean(trail_of(typed(10, 50)), PLAIN) == pytest.approx(mean, rel=0.005)
    pareto = s.Family(name="pareto", parameters={"median": 1, "alpha": 0.9})
    assert quantity.trimmed_mean(trail_of(pareto), PLAIN) is None


def test_a_share_meets_counts_in_log_odds():
    found = SHARE.trail(trail_of(typed(2, 6), s.Observed(successes=30, trials=1000)))
    z = np.linspace(-8, 0, 200_001)
    p = special.expit(z)
    density = t3_between(*special.logit([0.02, 0.06])).pdf(z) * stats.binom.pmf(30, 1000, p)
    assert ends(found) == pytest.approx(grid_quantiles(100 * p, density), rel=1e-6)
    assert found.mean == pytest.approx(np.average(100 * p, weights=density), rel=1e-8)


def test_a_beta_on_a_share_is_in_percent():
    flat = s.Family(name="beta", parameters={"a": 1, "b": 1})
    found = SHARE.trail(trail_of(flat, s.Observed(successes=7, trials=20)))
    assert ends(found) == pytest.approx(100 * stats.beta(8, 14).ppf([0.05, 0.5, 0.95]))


def test_a_clean_sweep_makes_100_percent_likelier_and_one_failure_rules_it_out():
    def chance_of_all(*seen):
        return quantity.infer(trail_of(typed(90, 100), *seen), SCALES["share"]).posterior.sf(100)

    assert chance_of_all() == pytest.approx(0.05)
    assert chance_of_all(s.Observed(successes=50, trials=50)) > 0.1
    assert chance_of_all(s.Observed(successes=49, trials=50)) == 0


def test_an_outcome_at_the_end_of_a_share_favours_the_nearer_forecast():
    marks = [SHARE.mark(typed(*each), 100.0).p for each in [(10, 30), (50, 95), (90, 100), (95, 100, 100)]]
    assert 0 < marks[0] < marks[1] < marks[2] < marks[3] < math.inf


def _figures(dice, kind, how_many):
    if kind is SHARE:
        pool = [0, 100, *(round(dice.uniform(0, 100), 1) for _ in range(8))]
    else:
        pool = [0, 1, 2, 3, *(dice.randrange(10 ** dice.randint(1, 5)) for _ in range(4))]
    return dice.sample(sorted(set(pool)), how_many)


def _drawn(seed, kind):
    """A start or two, and some news which is sure to leave something possible."""
    dice = random.Random(seed)
    starts = [
        typed(*sorted(_figures(dice, kind, dice.choice([2, 3])))),
        cases(*_figures(dice, kind, 4)),
        cases(*_figures(dice, kind, 4), trend=True),
    ]
    news = [
        s.Estimate(value=_figures(dice, kind, 1)[0], spread=dice.uniform(0.5, 20)),
        s.NumberEvidence(ratio=dice.choice([3, 1 / 5])),
        s.RuleOutSide(side="below", bound=dice.choice([0, 1, 3])),
    ]
    if kind is SHARE:
        news.append(s.Observed(successes=dice.choice([0, 7, 20]), trials=20))
    return dice.sample(starts, dice.randint(1, 2)) + dice.sample(news, dice.randint(0, 3))


def _mirrored(said):
    match said:
        case s.Range():
            return typed(*(100 - each for each in reversed(said.points)))
        case s.PastCases():
            return cases(*(100 - each for each in said.cases), trend=said.trend)
        case s.Estimate():
            return s.Estimate(value=100 - said.value, spread=said.spread)
        case s.NumberEvidence():
            return s.NumberEvidence(ratio=1 / said.ratio)
        case s.RuleOutSide():
            return s.RuleOutSide(side="above", bound=100 - said.bound)
    return s.Observed(successes=said.trials - said.successes, trials=said.trials)


@pytest.mark.parametrize("seed", range(40))
def test_renewal_and_churn_are_one_belief(seed):
    renewal = trail_of(*(said := _drawn(seed, SHARE)))
    churn = trail_of(*map(_mirrored, said))
    assert [100 - x for x in reversed(ends(SHARE.trail(churn)))] == pytest.approx(
        ends(SHARE.trail(renewal)), abs=1e-7
    )
    for outcome in 0.0, 37.5, 100.0:
        assert SHARE.support(churn, 100 - outcome) == pytest.approx(SHARE.support(renewal, outcome), rel=1e-6)


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("kind", [SHARE, COUNT], ids=["share", "count"])
def test_answers_are_on_the_scale_in_order_and_the_same_whoever_spoke_first(seed, kind):
    said = _drawn(seed, kind)
    found = quantity.infer(trail_of(*said), kind.scale)
    low, median, high = ends(found.interval)
    assert kind.scale.low <= low <= median <= high <= kind.scale.high
    assert kind is SHARE or all(x.is_integer() for x in (low, median, high))
    assert found.posterior.cdf(kind.scale.edge("below", 0)) == 0
    assert kind is COUNT or found.posterior.sf(kind.scale.edge("above", 100)) == 0
    assert ends(kind.trail(trail_of(*reversed(said)))) == pytest.approx((low, median, high), abs=1e-7)
    higher = kind.trail(trail_of(*said, s.NumberEvidence(ratio=3)))
    assert all(
        after >= before - 1e-7 for before, after in zip((low, median, high), ends(higher), strict=True)
    )


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("kind", [SHARE, COUNT], ids=["share", "count"])
def test_a_range_gives_back_its_ends_and_a_team_lies_among_its_members(seed, kind):
    dice = random.Random(seed)
    ranges = [typed(*sorted(_figures(dice, kind, dice.choice([2, 3])))) for _ in range(4)]
    for each in ranges:
        assert ends(kind.value(each))[::2] == pytest.approx((each.low, each.high), abs=1e-9)
    team, members = quantity.blend(ranges, [1] * 4, kind.scale)[0], list(map(kind.scale.distribution, ranges))
    for p in 0.05, 0.5, 0.95:
        assert np.mean([each.cdf(team.quantile(p)) for each in members]) == pytest.approx(p, abs=1e-9)


@pytest.mark.parametrize("start", [typed(0, 0, 3), typed(1, 5), typed(2, 2), cases(0, 0, 1, 0, 3, 0)])
def test_the_chances_of_the_whole_numbers_add_up_to_one(start):
    found = quantity.infer(trail_of(start, s.NumberEvidence(ratio=2)), COUNT.scale)
    chances = [COUNT.scale.weight(found.posterior, count) for count in range(12)]
    assert min(chances) > 0
    assert sum(chances) + found.posterior.sf(11.5) == pytest.approx(1)


def test_a_count_is_scored_by_the_chance_of_the_whole_number():
    in_logs = t3_between(0, math.log(5))
    assert COUNT.mark(typed(1, 5), 0.0).p == pytest.approx(in_logs.cdf(math.log(0.5)))
    assert COUNT.mark(typed(1, 5), 3.0).p == pytest.approx(np.diff(in_logs.cdf(np.log([2.5, 3.5])))[0])
    assert COUNT.mark(typed(1, 5), 0.0).p > 100 * COUNT.mark(typed(100, 200), 0.0).p


@pytest.mark.parametrize("size", [1e4, 1e9, 1e30])
def test_a_big_count_is_as_on_the_plain_scale(size):
    start, outcome = typed(2 * size, 4 * size), 3 * size
    for trail in trail_of(start, s.Estimate(value=outcome, spread=size / 5)), trail_of(cases(size, outcome)):
        assert ends(COUNT.trail(trail)) == pytest.approx(ends(AMOUNT.trail(trail)), rel=1e-12, abs=0.5)
        assert COUNT.support(trail, outcome) == pytest.approx(AMOUNT.support(trail, outcome), rel=1e-5)


@pytest.mark.parametrize("value", [0.0, 4.0])
def test_equal_cases_recur_by_laplaces_rule(value):
    assert COUNT.support(trail_of(cases(*[value] * 6)), value) == pytest.approx(7 / 8)


def test_ruling_out_below_three_keeps_three():
    cut = trail_of(typed(1, 5), s.RuleOutSide(side="below", bound=3))
    assert COUNT.trail(cut).q05 == 3
    assert COUNT.support(cut, 2.0) == 0
    assert ends(COUNT.trail(trail_of(typed(1, 5), s.RuleOutSide(side="above", bound=0)))) == (0, 0, 0)


@pytest.mark.parametrize(
    "series", [(100, 210, 290, 405, 500, 595), (10, 14, 23, 31, 50), (50, 41, 36, 27, 24)]
)
def test_a_trend_weighs_its_two_models_by_their_evidence(series):
    x, times = np.array(series, dtype=float), np.arange(len(series))
    evidence, models = [], []
    for z in x, stats.gmean(x) * np.log(x):
        line, (squares,), *_ = np.polyfit(times, z, 1, full=True)
        evidence.append(squares ** (-(len(x) - 2) / 2))
        models.append(np.polyval(line, len(x)))
    found = PLAIN.distribution(cases(*series, trend=True))
    evidence[0] *= found.parts[0].whole.sf(0)
    assert found.weights[0] / found.weights[1] == pytest.approx(evidence[0] / evidence[1])
    assert found.parts[0].whole.loc == pytest.approx(models[0])
    assert found.parts[1].median == pytest.approx(math.exp(models[1] / stats.gmean(x)))
    rescaled = PLAIN.distribution(cases(*(1000 * x), trend=True))
    assert rescaled.weights == pytest.approx(found.weights)


def test_a_steep_exact_trend_keeps_a_modest_spread():
    low, median, high = ends(AMOUNT.trail(trail_of(cases(1, 10, 100, 1000, 10_000, trend=True))))
    assert 60_000 < low < median < high < 160_000


def test_a_stored_trend_is_still_exponential():
    series = 100, 210, 290, 405, 500, 595
    stored = s.PastCases.model_validate({"cases": series, "trend": True})
    expected = math.exp(np.polyval(np.polyfit(range(6), np.log(series), 1), 6))
    assert AMOUNT.trail(trail_of(stored)).median == pytest.approx(expected)
    assert AMOUNT.trail(trail_of(cases(*series, trend=True))).median == pytest.approx(696, abs=0.1)
