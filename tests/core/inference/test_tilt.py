"""News that points up or down, against closed forms and a plain sum over the prior's normal score."""

import math

import numpy as np
import pytest
from scipy import integrate, special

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
    from_cases,
    from_range,
)
from tests.core.inference.drawn import drawn

LEVELS = np.array([0.05, 0.5, 0.95])
SHAPES = {
    "normal": Normal(3, 2),
    "cauchy": Student(1, 0, 1),
    "student": Student(200, -5, 0.1),
    "lognormal": Lognormal(10, 2),
    "skewed range": from_range(10, 12, 50, log=True),
    "dates": from_range(22_010, None, 22_100, log=True, origin=22_000),
    "uniform": Uniform(0, 10),
    "beta": Beta(2, 5),
    "beta with poles": Beta(0.2, 0.4),
    "narrow beta": Beta(3e4, 7e4),
    "pareto": Pareto(5, 0.7),
    "lomax": Lomax(5, 2),
    "past cases": from_cases([12, 15, 31, 9]),
    "cases with a zero": from_cases([0, 2, 5]),
    "falling trend": from_cases([9, 7, 2, 0], trend=True),
    "mixture": Mixture((Normal(0, 1), Uniform(-1, 7), Lognormal(30, 0.3)), (1, 2, 0.5)),
    "mixture of huge numbers": Mixture((Lognormal(5e19, 0.1), Lomax(4e19, 1.5)), (1, 1)),
    "mixture with a gap": Mixture((Uniform(0, 1), Pareto(100, 3)), (1, 2)),
}


def closed_form(prior, shift, lower=-math.inf, upper=math.inf):
    """The prior's normal score is a normal about the shift, cut where the bounds fall."""
    low = special.ndtr(special.ndtri(prior.cdf(lower)) - shift)
    high = special.ndtr(-special.ndtri(prior.sf(upper)) - shift)
    return prior.quantile(special.ndtr(special.ndtri(low + (high - low) * LEVELS) + shift))


def assert_close(got, wanted):
    slack = 1e-9 * (wanted[-1] - wanted[0]) if wanted[0] <= 0 else 0
    assert got == pytest.approx(wanted, rel=1e-8, abs=slack)


@pytest.mark.parametrize("shift", [-3, -0.6745, 1e-6, 0.2167, 2])
@pytest.mark.parametrize("name", SHAPES)
def test_alone_it_moves_the_normal_score_and_keeps_the_total(name, shift):
    belief = Posterior(SHAPES[name], shift=shift)
    assert_close(belief.quantiles(LEVELS), closed_form(SHAPES[name], shift))
    assert belief.log_evidence == pytest.approx(0, abs=1e-9)
    assert belief.sf(SHAPES[name].quantile(0.5).item()) == pytest.approx(special.ndtr(shift), rel=1e-8)


@pytest.mark.parametrize("seed", range(60))
def test_it_is_right_within_any_bounds(seed):
    prior, rng = drawn(seed).prior, np.random.default_rng(seed)
    shift, (lower, upper) = rng.normal(), prior.quantile(np.sort(rng.random(2))).tolist()
    for bounds in (lower, math.inf), (-math.inf, upper), (lower, upper):
        assert_close(
            Posterior(prior, (), *bounds, shift).quantiles(LEVELS), closed_form(prior, shift, *bounds)
        )


@pytest.mark.parametrize("shift", [-60, -9, 9, 60])
def test_a_great_deal_of_it_is_still_exact(shift):
    z = special.ndtri(LEVELS) + shift
    assert_close(Posterior(Normal(3, 2), shift=shift).quantiles(LEVELS), 3 + 2 * z)
    assert_close(Posterior(Lognormal(1, 0.1), shift=shift).quantiles(LEVELS), 10 ** (0.1 * z))
    assert_close(
        Posterior(Pareto(2**0.02, 50), shift=shift).quantiles(LEVELS), np.exp(-special.log_ndtr(-z) / 50)
    )
    for prior in Student(100, 0, 1), Beta(40, 60), from_cases([0, *range(1, 60)]):
        if prior.support[0] < 0 or shift > -10:
            assert Posterior(prior, shift=shift).log_evidence == pytest.approx(0, abs=1e-8)


def test_with_an_estimate_a_normal_prior_stays_normal():
    belief = Posterior(Normal(10, 2), (Reading(13, 1, doubt=0),), shift=0.5)
    mean = (11 / 4 + 13) / (1 / 4 + 1)
    assert_close(belief.quantiles(LEVELS), mean + special.ndtri(LEVELS) * math.sqrt(0.8))
    assert belief.mean == pytest.approx(mean, rel=1e-10)


@pytest.mark.parametrize("name", SHAPES)
def test_it_multiplies_whatever_else_has_been_seen(name):
    prior, shift = SHAPES[name], 0.9
    low, value, high = prior.quantile([0.2, 0.4, 0.8]).tolist()
    seen = (Trials(3, 10),) if isinstance(prior, Beta) else (Reading(value, (high - low) / 3),)
    plain, tilted = Posterior(prior, seen), Posterior(prior, seen, shift=shift)

    def density(z):
        x = prior.quantile(special.ndtr(z))
        return (
            math.exp(plain.logpdf(x) - prior.logpdf(x) - (z - shift) ** 2 / 2) if 0 < prior.cdf(x) < 1 else 0
        )

    ends = [-6.5, *special.ndtri(prior.cdf(tilted.quantiles(LEVELS))), 7.5]
    parts = [
        integrate.quad(density, *ends[k : k + 2], epsabs=1e-10, epsrel=1e-10, limit=200)[0] for k in range(4)
    ]
    assert np.cumsum(parts)[:3] / sum(parts) == pytest.approx(LEVELS, abs=2e-9)


@pytest.mark.parametrize(
    ("prior", "shift", "has_mean"),
    [
        (Pareto(1, 1), 0.5, False),
        (Pareto(1, 1), -0.5, True),
        (Pareto(1, 1.5), 0.5, True),
        (Pareto(1, 0.9), -3, False),
        (Student(1, 0, 1), -0.5, False),
    ],
)
def test_it_decides_the_mean_only_of_a_tail_that_was_on_the_edge(prior, shift, has_mean):
    assert (Posterior(prior, shift=shift).mean is not None) == has_mean


def test_an_outcome_at_the_very_end_of_the_prior_has_an_ordinary_density():
    for shift in -1, 1:
        assert abs(Posterior(Uniform(0, 1), shift=shift).logpdf(0.0)) < 5
