import math

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

from core.inference import (
    Beta,
    Lognormal,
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
    surprise,
)
from core.refusal import Refusal
from tests.core.inference.cases import LEVELS, Problem, answer, error

Z95 = special.ndtri(0.95)


def trusted(*args, **kwargs):
    return Reading(*args, doubt=0, **kwargs)


@pytest.mark.parametrize("value", [1e6, 1e9, 1e15, 1e40, 1e100])
def test_gross_conflict_meets_in_the_middle(value):
    middle, reach = value / 2, Z95 / math.sqrt(2)
    got = answer(Problem(Normal(0, 1), (trusted(value, 1),)))
    assert error(got, (middle - reach, middle, middle + reach, middle)) < 1e-12


@pytest.mark.parametrize("distance", [1e6, 1e15, 1e40])
def test_a_far_tail_is_exponential(distance):
    exponential = [-math.log1p(-p) / distance for p in LEVELS] + [1 / distance]
    assert error(answer(Problem(Normal(-distance, 1), lower=0)), exponential) < 1e-10


def test_a_peak_thinner_than_a_float_keeps_its_mass():
    posterior = Posterior(Student(1, 0, 1), (trusted(1e40, 0.5, df=1),))
    assert posterior.sf(1e20) == approx(2 / 3, rel=1e-10)


def test_mass_nearer_to_one_than_a_float_is_counted():
    assert Posterior(Beta(0.001, 0.001), (Trials(3, 3),)).mean == approx(3.001 / 3.002, rel=1e-11)


def test_a_slowly_converging_mean():
    assert Posterior(Pareto(1, 1.0001), lower=2).mean == approx(20002, rel=1e-9)


@pytest.mark.parametrize(
    ("problem", "finite"),
    [
        (Problem(from_cases([3, 9, 4])), False),
        (Problem(from_cases([3, 9, 4]), upper=1e6), True),
        (Problem(from_cases([3, 9, 4]), (Reading(5, 1),)), False),
        (Problem(from_cases([3, 9, 4]), (trusted(5, 1, df=1),)), True),
        (Problem(from_cases([3, 9, 4]), (trusted(5, 1, df=3, oom=True),)), False),
        (Problem(Pareto(1, 1), (trusted(5, 1, df=3, oom=True),)), True),
        (Problem(Student(1, 0, 1), upper=5), False),
        (Problem(Mixture((Normal(0, 1), Pareto(1, 0.5)), (1, 1)), lower=0), False),
        (Problem(Mixture((Normal(0, 1), Pareto(1, 0.5)), (1, 1)), upper=9), True),
        (Problem(Mixture((Normal(0, 1), Pareto(1, 0.5)), (1, 0)), lower=0), True),
    ],
)
def test_the_tails_decide_whether_there_is_a_mean(problem, finite):
    assert (Posterior(*problem).mean is not None) == finite


def test_tiny_chances_keep_their_digits():
    posterior = Posterior(Normal(0, 5), (trusted(0, 3.75),))
    assert posterior.sf(90) == approx(special.ndtr(-30), rel=1e-10, abs=0)
    assert posterior.cdf(-90) == approx(special.ndtr(-30), rel=1e-10, abs=0)
    assert (posterior.sf(1e100), posterior.cdf(math.inf), posterior.cdf(-math.inf)) == (0, 1, 0)


def test_density_is_normalised_and_zero_where_ruled_out():
    got = Posterior(Normal(0, 1), lower=0).logpdf([-1, 1])
    assert got == approx([-math.inf, stats.halfnorm.logpdf(1)])
    assert Posterior(Normal(0, 1), (trusted(2e6, 1),)).logpdf(1e6) == approx(-math.log(math.pi) / 2, rel=1e-9)


@pytest.mark.parametrize("value", [2, 7, 50])
def test_junk_chance_is_bayes_rule(value):
    junk = 0.05 * stats.cauchy.pdf(value, scale=10 * math.sqrt(2))
    genuine = 0.95 * stats.norm.pdf(value, scale=math.sqrt(2))
    chances = Posterior(Normal(0, 1), (Reading(value, 1), trusted(0, 1e9))).junk_chances
    assert chances == approx((junk / (junk + genuine), 0), rel=1e-9)


def test_a_date_before_an_estimates_origin_makes_it_junk():
    prior = from_range(20_005, None, 20_050, log=True, origin=20_000)
    posterior = Posterior(prior, (Reading(20_040, 0.1, oom=True, origin=20_020),), upper=20_020)
    assert posterior.junk_chances == approx((1,))
    assert posterior.quantiles(LEVELS) == approx(Posterior(prior, upper=20_020).quantiles(LEVELS), rel=1e-13)


def test_junk_is_judged_by_the_prior_beyond_the_origin():
    low, centre, high = np.log10(10 * special.ndtr([-1, 0, 1]))
    junk = 0.05 * stats.cauchy.pdf(-3, centre, 10 * math.hypot((high - low) / 2, 0.1))
    genuine = 0.95 * math.log(10) * 1e-3 * math.exp((0.1 * math.log(10)) ** 2 / 2) / 10
    posterior = Posterior(Uniform(-10, 10), (Reading(1e-3, 0.1, oom=True),), lower=0)
    assert posterior.junk_chances == approx((junk / (junk + genuine),), rel=1e-9)


def test_evidence_reweighs_the_parts():
    posterior = Posterior(Mixture((Normal(0, 3), Normal(10, 3)), (3, 1)), (trusted(8, 4),))
    weights = stats.norm.pdf(8, [0, 10], 5) * [3, 1]
    assert posterior.part_weights == approx(weights / weights.sum(), rel=1e-10)


def test_a_median_in_a_gap_is_its_middle():
    posterior = Posterior(Mixture((Uniform(0, 1), Uniform(9, 10)), (1, 1)), (trusted(5, 1),))
    assert posterior.quantiles([0.5]) == approx((5,))


def test_a_median_at_a_jump_in_density_is_exact():
    prior = from_range(1, 100, 1e9, log=False)
    assert Posterior(prior, lower=-1e6).quantiles([0.5]) == approx((100,), rel=1e-12)


def test_counts_cut_a_wider_prior_to_a_proportion():
    assert Posterior(Uniform(-5, 5), (Trials(7, 20),)).mean == approx(8 / 22, rel=1e-12)


@pytest.mark.parametrize("value", [0, 3, -20, 60])
def test_surprise_is_the_predictive_tail(value):
    assert surprise(Normal(0, 3), Reading(value, 4)) == approx(
        2 * special.ndtr(-abs(value) / 5), rel=1e-6, abs=0
    )


def test_surprise_in_orders_of_magnitude_and_under_heavy_tails():
    assert surprise(Lognormal(1, 0.3), Reading(10, 0.4, oom=True)) == approx(2 * special.ndtr(-2))
    assert surprise(Student(0.2, 0, 1), Reading(0, 1, df=0.1)) == approx(1)


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        (Problem(Normal(0, 1), lower=2, upper=2), "rules out every value"),
        (Problem(Uniform(0, 1), lower=2), "rules out every value"),
        (Problem(Mixture((Uniform(0, 1), Uniform(5, 6)), (1, 1)), (), 2, 3), "rules out every value"),
        (Problem(Normal(5, 1), (Reading(5, 1, oom=True),)), "can be negative"),
        (Problem(Uniform(2, 3), (Trials(1, 2),)), "between 0 and 1"),
        (Problem(Normal(-1e12, 1), (trusted(1e12, 1),)), "too extreme"),
        (Problem(Normal(0, 1e-100), (trusted(1e100, 1e-100),)), "too extreme"),
        (Problem(Pareto(1, 1 + 1e-11), lower=2), "too extreme"),
        (Problem(Lognormal(1, 30), lower=1), "mean is too large"),
        (Problem(Student(0.001, 0, 1), lower=0), "too large"),
    ],
)
def test_refusals_name_their_cause(problem, cause):
    with pytest.raises(Refusal, match=cause):
        answer(problem)


def test_the_chances_between_edges_are_each_stretchs_own():
    belief, exact = Posterior(Normal(0, 2), lower=-1), stats.truncnorm(-0.5, math.inf, scale=2)
    edges = [-math.inf, -3, -1, 0, 0.001, 2.5, 9, math.inf]
    assert belief.chances(edges) == pytest.approx(np.diff(exact.cdf(edges)), rel=1e-9)
    assert belief.chances([40, 41]) == pytest.approx([exact.sf(40) - exact.sf(41)], rel=1e-9, abs=0)
    assert belief.chances([-5, -4, -3]).tolist() == [0, 0]


def test_several_counts_give_the_product_of_their_likelihoods():
    counts = (3, 10), (0, 4), (45, 50)
    belief = Posterior(Beta(2, 3), tuple(Trials(*each) for each in counts))
    ways = math.prod(math.comb(trials, successes) for successes, trials in counts)
    assert belief.quantiles([0.05, 0.95]) == pytest.approx(stats.beta(50, 19).ppf([0.05, 0.95]), rel=1e-10)
    assert math.exp(belief.log_evidence) == pytest.approx(
        ways * special.beta(50, 19) / special.beta(2, 3), rel=1e-10, abs=0
    )
