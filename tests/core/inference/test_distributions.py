import math

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

from core.inference import (
    FAMILIES,
    Beta,
    Lognormal,
    Lomax,
    Mixture,
    Normal,
    Pareto,
    Posterior,
    Reading,
    Student,
    Trials,
    Uniform,
    from_cases,
    from_range,
    heavier_tailed,
    stretched,
    summary,
)
from core.refusal import Refusal
from tests.core.inference.cases import LEVELS, Problem, answer, error

TWINS = [
    (Normal(3, 2), stats.norm(3, 2)),
    (Student(2.5, -1, 4), stats.t(2.5, -1, 4)),
    (Uniform(2, 7), stats.uniform(2, 5)),
    (Beta(0.4, 300), stats.beta(0.4, 300)),
    (Lognormal(5, 0.5), stats.lognorm(0.5 * math.log(10), scale=5)),
    (Pareto(2, 2), stats.pareto(2, scale=math.sqrt(2))),
    (Lomax(1, 2), stats.lomax(2, scale=1 / (math.sqrt(2) - 1))),
    (from_cases([-1, 0, 4]), stats.t(2, 1, math.sqrt(7 * 4 / 3))),
    (from_cases([-1, 1, 1, 3], trend=True), stats.t(2, 4, 1)),
]
OTHERS = [
    from_range(1, 2, 9, log=False),
    from_range(20_001, 20_030, 20_040, log=True, origin=20_000),
    from_cases([0, 3, 9, 4]),
    from_cases([30, 21, 9, 0], trend=True),
    from_cases([12, 15, 31, 9, 22]),
    Mixture((Uniform(0, 1), Pareto(3, 2), Student(3, -4, 1), Beta(2, 2)), (1, 2, 3, 4)),
    Mixture((from_range(1, 2, 30, log=True), from_range(-5, None, 5, log=False)), (2, 1)),
]


@pytest.mark.parametrize(("ours", "theirs"), TWINS)
def test_families_match_scipy(ours, theirs):
    ps = np.array([1e-4, 0.05, 0.5, 0.9, 0.9999])
    xs = np.append(theirs.ppf(ps), [-50, 50])
    assert ours.quantile(ps) == approx(theirs.ppf(ps), rel=1e-9)
    assert ours.cdf(xs) == approx(theirs.cdf(xs), rel=1e-9)
    assert ours.logpdf(xs) == approx(theirs.logpdf(xs), rel=1e-9)
    assert ours.support == approx(theirs.support())
    assert summary(ours)[3] == approx(theirs.mean())


@pytest.mark.parametrize("prior", OTHERS + [ours for ours, _ in TWINS])
def test_closed_forms_match_quadrature(prior):
    idle = (Reading(0, 1e100, doubt=1 - 1e-12),)
    assert error(summary(prior), answer(Problem(prior, idle))) < 1e-10
    assert Posterior(prior).log_evidence == approx(0, abs=1e-11)
    assert prior.cdf(prior.quantile(LEVELS)) == approx(LEVELS, rel=1e-10)


@pytest.mark.parametrize("log", [False, True])
def test_a_range_has_its_percentiles(log):
    assert summary(from_range(1000, 1500, 5000, log=log, origin=900))[:3] == approx(
        (1000, 1500, 5000), rel=1e-13
    )


def test_positive_cases_are_predicted_in_logs_from_the_origin():
    logs = np.log([12, 15, 31, 9, 22])
    expected = 100 + np.exp(stats.t.ppf(LEVELS, 4, logs.mean(), logs.std(ddof=1) * math.sqrt(1.2)))
    assert error(summary(from_cases([12, 15, 31, 9, 22], origin=100)), (*expected, None)) < 1e-10


def test_cases_with_a_zero_are_cut_at_the_origin():
    assert from_cases([0, 3, 9], origin=7).support == (7, math.inf)


@pytest.mark.parametrize(
    ("parts", "median"),
    [
        ((from_range(1, None, 2, log=False), from_range(1001, None, 1002, log=False)), 501.5),
        ((from_range(1, None, 4, log=True), from_range(1e40, None, 4e40, log=True)), 2e20),
        ((Normal(0, 1), Normal(4000, 3)), 1000),
        ((Uniform(0, 1), Uniform(9, 12)), 5),
    ],
)
def test_the_median_of_two_far_apart_members_balances_their_tails(parts, median):
    assert summary(Mixture(parts, (1, 1)))[1] == approx(median, rel=1e-10)
    assert summary(Mixture(parts[::-1], (1, 1)))[1] == approx(median, rel=1e-10)


@pytest.mark.parametrize("size", [1, 2, 3, 10, 20, 200])
@pytest.mark.parametrize("scatter", [0.5, 30])
def test_team_quantiles_invert_the_cdf(size, scatter):
    lows = np.random.default_rng(size).lognormal(0, scatter, size).tolist()
    parts = tuple(from_range(low, 2 * low, 7 * low, log=bool(i % 3)) for i, low in enumerate(lows))
    team = Mixture(parts, (1,) * size)
    assert team.cdf(summary(team)[:3]) == approx(LEVELS, abs=1e-12)


def test_families_go_by_their_typed_names():
    assert len({FAMILIES["student"](df=3, loc=0, scale=1), Student(3, 0, 1)}) == 1
    assert Pareto(1, 2) != Lomax(1, 2)


@pytest.mark.parametrize("factor", [0.5, 2])
@pytest.mark.parametrize("prior", [Beta(9, 2), Beta(1, 1), *OTHERS[:2], *(ours for ours, _ in TWINS)])
def test_stretching_keeps_the_median(prior, factor):
    before, after = summary(prior), summary(stretched(prior, factor))
    assert after[1] == approx(before[1], rel=1e-9)
    assert (after[2] > before[2]) == (after[0] < before[0]) == (factor > 1)


def test_stretching_is_in_the_natural_coordinate():
    assert summary(stretched(Lognormal(5, 0.5), 2)) == approx(summary(Lognormal(5, 1)))
    wider = stretched(Beta(2, 5), 2)
    assert special.polygamma(1, [wider.a, wider.b]).sum() == approx(4 * special.polygamma(1, [2, 5]).sum())


@pytest.mark.parametrize("prior", [Normal(0, 1), Pareto(1, 3), *OTHERS])
def test_heavier_tails_are_heavier(prior):
    assert heavier_tailed(prior).quantile(0.9999) > prior.quantile(0.9999)


@pytest.mark.parametrize("prior", [Beta(1, 2), Student(1, 0, 1), Mixture((Uniform(0, 1),), (1,))])
def test_some_priors_have_no_heavier_form(prior):
    assert heavier_tailed(prior) is None


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Normal(0, -1), "`sd` must be above zero"),
        (lambda: Student(1e-30, 0, 1), "`df` must be at least"),
        (lambda: Uniform(2, 1), "`lo` must be below"),
        (lambda: Beta(0, 1), "`a` must be above zero"),
        (lambda: Lognormal(1, 1e20), "orders of magnitude"),
        (lambda: Pareto(-1, 1), "`median` must be above zero"),
        (lambda: from_range(50, None, 10, log=True), "backwards"),
        (lambda: from_range(0, None, 10, log=True), "above zero"),
        (lambda: from_cases([3]), "at least two"),
        (lambda: from_cases([3, 4], trend=True), "at least three"),
        (lambda: from_cases([0.1, 0.1, 0.1]), "all the same"),
        (lambda: from_cases([0, 1, 2], trend=True), "exactly"),
        (lambda: from_cases([100, 110, 121], trend=True), "exactly"),
        (lambda: Mixture((Normal(0, 1),), (0,)), "above zero"),
        (lambda: Reading(1, 0), "±"),
        (lambda: Reading(-1, 1, oom=True), "above zero"),
        (lambda: Trials(3, 2), "cannot be 3 successes"),
    ],
)
def test_impossible_parameters_are_refused(make, cause):
    with pytest.raises(Refusal, match=cause):
        make()
