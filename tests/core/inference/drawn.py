"""Problems drawn at random, of every kind that people can type."""

import math

import numpy as np

from core.inference import (
    Beta,
    Lognormal,
    Lomax,
    Mixture,
    Normal,
    Pareto,
    Reading,
    Student,
    Trials,
    Uniform,
    from_cases,
    from_range,
)
from core.scales import PLAIN, SCALES
from core.statements import PastCases, Range
from tests.core.inference.cases import Problem


def drawn(seed):
    rng = np.random.default_rng(seed)
    return [_number, _number, _number, _number, _proportion, _date][rng.integers(6)](rng)


def _size(rng, low, high):
    """Log-uniform from 10^low to 10^high."""
    return float(10 ** rng.uniform(low, high))


def _prior(rng, unit):
    centre, width = unit * _size(rng, -1, 1), unit * _size(rng, -1, 1)
    choices = [
        Normal(centre * rng.normal(), width),
        Student(rng.choice([0.5, 1, 1.5, 2, 3, 10, 200]).item(), centre * rng.normal(), width),
        Uniform(centre - width * rng.integers(2).item(), centre + width),
        Lognormal(centre, _size(rng, -1.5, 0.6)),
        Pareto(centre, rng.choice([0.5, 0.9, 1.1, 1.5, 2, 3, 20]).item()),
        Lomax(centre, rng.choice([0.5, 0.9, 1.1, 1.5, 2, 3, 20]).item()),
        from_range(centre, centre + width * rng.uniform(0.05, 0.95), centre + width, log=rng.random() < 0.5),
        from_cases(centre * rng.lognormal(0, 0.5, rng.integers(8, 20)), trend=rng.random() < 0.5),
    ]
    return choices[rng.integers(len(choices))]


def _reading(rng, value, spread, **more):
    df = [None, None, None, 1, 3, 30][rng.integers(6)]
    return Reading(value, spread, df, doubt=[0, 0, 0.05, 0.3][rng.integers(4)], **more)


def _number(rng):
    unit = _size(rng, -40, 40) if rng.random() < 0.3 else 1.0
    parts = tuple(_prior(rng, unit) for _ in range(rng.choice([1, 1, 1, 2, 4])))
    prior = Mixture(parts, tuple(rng.uniform(0.2, 2, len(parts)).tolist())) if parts[1:] else parts[0]
    readings = []
    for _ in range(rng.choice([0, 1, 1, 1, 2, 3, 6])):
        if prior.support[0] >= 0 and rng.random() < 0.5:
            value = unit * _size(rng, -2, rng.choice([2, 30]))
            readings.append(_reading(rng, value, _size(rng, -2, 0.4), oom=True))
        else:
            value = unit * _size(rng, -1, 2.5) * rng.choice([1, 1, 1, -1]).item()
            readings.append(_reading(rng, value, unit * _size(rng, rng.choice([-1, -1, -4]), 1.5)))
    problem = Problem(prior, tuple(readings))
    cut = float(prior.quantile([rng.random(), 1 - _size(rng, -9, -1)][rng.integers(2)]))
    sides = [{"lower": cut}, {"upper": cut}, {"lower": cut, "upper": cut + abs(cut) * _size(rng, -6, 1)}]
    return problem._replace(**sides[rng.integers(3)]) if rng.random() < 0.35 or not readings else problem


def _proportion(rng):
    trials = math.ceil(_size(rng, 0, 6))
    seen = [Trials(min(int(trials * _size(rng, -4, 0)), trials - 1), trials)]
    seen += [_reading(rng, rng.random(), _size(rng, -3, 0)) for _ in range(rng.integers(3))]
    lower = rng.random() if rng.random() < 0.2 else -math.inf
    return Problem(Beta(_size(rng, -1, 3), _size(rng, -1, 3)), tuple(seen), lower)


def _date(rng):
    def written():
        return 20_000 + rng.uniform(0, 60)

    def interval(origin):
        wait = _size(rng, 0, 2.5)
        return from_range(origin + wait, None, origin + wait * _size(rng, 0.05, 1), log=True, origin=origin)

    parts = tuple(interval(written()) for _ in range(rng.integers(1, 4)))
    origins = [written() for _ in range(rng.integers(4))]
    readings = [
        _reading(rng, o + _size(rng, 0, 2.5), _size(rng, -1.5, 0), oom=True, origin=o) for o in origins
    ]
    return Problem(
        Mixture(parts, tuple(rng.uniform(0.2, 2, len(parts)).tolist())),
        tuple(readings),
        20_000 + _size(rng, 0, 2.5),
    )


def _typed(low, high, median=None):
    return Range(low=low, median=median, high=high, log=low > 0, heavy=True)


def _estimates(rng, prior, least=1):
    """Measurements near the prior's bulk, now and then a surprise, with the usual doubt."""
    low, high = prior.quantile([0.05, 0.95]).tolist()
    truth = float(prior.quantile(rng.uniform(0.002, 0.998)))
    spreads = [(high - low) * _size(rng, -1.5, -0.3) for _ in range(rng.integers(least, 3))]
    return tuple(Reading(truth + spread * rng.normal(), spread) for spread in spreads)


def typed_range(seed):
    """A range, as it is read on the plain scale, and an estimate or two."""
    rng = np.random.default_rng(seed)
    low = _size(rng, 0, 4)
    prior = PLAIN.distribution(_typed(low if rng.random() < 0.7 else -low, low * _size(rng, 0.1, 1)))
    return Problem(prior, _estimates(rng, prior))


def share(seed):
    """A range on a share, and counts or estimates."""
    rng = np.random.default_rng(seed)
    low = rng.uniform(1, 80)
    prior = SCALES["share"].distribution(_typed(low, rng.uniform(low + 2, 99)))
    if rng.random() < 0.4:
        return Problem(prior, _estimates(rng, prior))
    trials = math.ceil(_size(rng, 1, 4))
    successes = np.clip(rng.binomial(trials, prior.quantile(rng.random()) / 100), 1, trials - 1)
    return Problem(prior, (Trials(int(successes), trials, in_percent=True), *_estimates(rng, prior, least=0)))


def count(seed):
    """A small count, of which some have been seen already, before it is rounded."""
    rng = np.random.default_rng(seed)
    high = int(rng.integers(3, 20))
    cases = PastCases(cases=(0, high, *rng.integers(0, high, 6).tolist()))
    prior = SCALES["count"].distribution([_typed(0, high, 0), _typed(1, high), cases][rng.integers(3)])
    return Problem(prior, _estimates(rng, prior), lower=int(rng.integers(3)) + 0.5)


TYPICAL = {"typed ranges": typed_range, "shares": share, "counts": count}
