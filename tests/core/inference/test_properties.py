import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from core.inference import (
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
    summary,
)
from tests.core.inference.cases import LEVELS, Problem, answer, error
from tests.core.inference.drawn import drawn


def sizes(low, high):
    return st.floats(low, high).map(lambda power: 10**power)


places = st.integers(-5000, 5000).map(lambda n: n / 100)
measurements = st.lists(st.tuples(places, sizes(-2, 2)), min_size=2, max_size=6)


def pooled(pairs):
    precision = sum(sd**-2 for _, sd in pairs)
    return sum(value / sd**2 for value, sd in pairs) / precision, precision**-0.5


@given(measurements)
def test_normal_readings_pool_by_precision(pairs):
    problem = Problem(Normal(*pairs[0]), tuple(Reading(*pair, doubt=0) for pair in pairs[1:]))
    assert error(answer(problem), summary(Normal(*pooled(pairs)))) < 1e-9


@given(st.lists(st.tuples(places, sizes(-2, 0.5)), min_size=2, max_size=6))
def test_orders_of_magnitude_pool_by_precision(pairs):
    readings = tuple(Reading(10**power, sd, oom=True, doubt=0) for power, sd in pairs[1:])
    power, sigma = pooled(pairs)
    problem = Problem(Lognormal(10 ** pairs[0][0], pairs[0][1]), readings)
    assert error(answer(problem), summary(Lognormal(10**power, sigma))) < 1e-9


@given(sizes(-1.5, 4), sizes(-1.5, 4), st.integers(0, 10**6), st.integers(1, 10**6))
def test_counts_add_to_a_beta(a, b, successes, failures):
    problem = Problem(Beta(a, b), (Trials(successes, successes + failures),))
    assert error(answer(problem), summary(Beta(a + successes, b + failures))) < 1e-9


@given(places, sizes(-2, 2), sizes(-2, 2))
def test_evidence_is_the_predictive_density(value, sd, noise):
    posterior = Posterior(Normal(0, sd), (Reading(value, noise, doubt=0),))
    expected = Normal(0, math.hypot(sd, noise)).logpdf(value)
    assert posterior.log_evidence == pytest.approx(expected, rel=1e-12, abs=1e-10)


PRIORS = [
    lambda unit: Normal(3 * unit, 2 * unit),
    lambda unit: Student(1.5, -unit, unit),
    lambda unit: Uniform(-unit, 9 * unit),
    lambda unit: Lognormal(unit, 1),
    lambda unit: Pareto(unit, 0.9),
    lambda unit: Lomax(unit, 2),
]


@given(st.sampled_from(PRIORS), measurements, sizes(-95, 95))
def test_units_do_not_matter(prior, pairs, unit):
    def in_units(unit):
        readings = [Reading(value * unit, sd * unit, df=3) for value, sd in pairs]
        return answer(Problem(prior(unit), (*readings, Reading(4 * unit, 0.5, oom=True)), lower=0))

    assert error(in_units(unit), [x and x * unit for x in in_units(1)]) < 1e-9


@given(st.integers(0, 10**5), st.randoms())
def test_order_of_evidence_does_not_matter(seed, random):
    problem = drawn(seed)
    shuffled = tuple(random.sample(problem.observations, len(problem.observations)))
    assert error(answer(problem._replace(observations=shuffled)), answer(problem)) < 1e-9


@given(st.integers(0, 10**5))
def test_chances_agree_with_quantiles(seed):
    posterior = Posterior(*drawn(seed))
    for level, x in zip(LEVELS, posterior.quantiles(LEVELS), strict=True):
        step = 1e-9 * abs(x) + 1e-300
        assert posterior.cdf(x - step) <= level + 1e-10
        assert posterior.sf(x + step) <= 1 - level + 1e-10
    assert sum(posterior.part_weights) == pytest.approx(1)


@given(st.floats(-30, 30))
def test_a_rule_out_keeps_the_tail_mass(bound):
    assert Posterior(Normal(0, 1), lower=bound).log_evidence == pytest.approx(
        special.log_ndtr(-bound), abs=1e-10
    )


@given(sizes(0.5, 2.8), st.lists(st.tuples(sizes(-1, 1), st.floats(0, 5)), min_size=2, max_size=4))
def test_no_peak_hides_when_a_reading_conflicts_with_every_part(sigmas, shapes):
    parts = tuple(Normal(math.sqrt(sigmas**2 + extra) * math.hypot(sd, 1), sd) for sd, extra in shapes)
    logs = [float(Normal(part.mean, math.hypot(part.sd, 1)).logpdf(0)) for part in parts]
    posterior = Posterior(Mixture(parts, (1,) * len(parts)), (Reading(0, 1, doubt=0),))
    assert posterior.part_weights == pytest.approx(special.softmax(logs), abs=1e-9)
