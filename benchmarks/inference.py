"""Accuracy and speed of the inference engine, beside scipy's quad and squigglepy.

    python -m benchmarks.inference [--seed N] [--drawn N]

Prints the tables of docs/inference.md.
"""

import argparse
import math
import platform
import statistics
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import accumulate, pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np
import squigglepy as sq  # type: ignore[import-untyped]
from scipy import integrate, optimize

from benchmarks.inference_reference import exact, integrand
from core.inference import (
    Beta,
    Distribution,
    Lognormal,
    Mixture,
    Normal,
    Reading,
    Student,
    Uniform,
    from_range,
    summary,
)
from core.inference.posterior import _bulk
from core.refusal import Refusal
from tests.core.inference.cases import LEVELS, Answer, Problem, answer, error, worked_cases
from tests.core.inference.drawn import TYPICAL, drawn

DRAWS = 100_000
# quad calls its integrand one float at a time, where numpy's functions would slow it several times over.
SCALAR = SimpleNamespace(
    log=lambda x: math.log(x) if x > 0 else -math.inf,
    log10=lambda x: math.log10(x) if x > 0 else -math.inf,
    log1p=math.log1p,
    fmax=max,
    where=lambda condition, yes, no: yes if condition else no,
    logaddexp=lambda a, b: a if b == -math.inf else max(a, b) + math.log1p(math.exp(-abs(a - b))),
)


def with_engine(problem: Problem) -> Answer:
    """Our answer, with nothing remembered from an earlier run."""
    _bulk.cache_clear()
    return answer(problem)


def with_quad(problem: Problem) -> Answer:
    """By `quad` and `brentq`, split at every centre and rescaled so that the density does not underflow."""
    curves, places, low, high = integrand(problem, SCALAR)
    edges = sorted({low, high, *(place for place in places if low < place < high)})
    finite = list(filter(math.isfinite, edges))
    probes = [*finite, *((a + b) / 2 for a, b in pairwise(finite)), finite[-1] + 1, finite[0] - 1]
    top = max(sum(curve(x) for curve in curves) for x in probes if low < x < high)

    def density(x: float) -> float:
        log = -top
        for curve in curves:
            log += curve(x)
        return math.exp(log)

    def area(start: float, end: float, curve: Callable[[float], float] = density) -> float:
        return float(integrate.quad(curve, start, end, epsabs=0, epsrel=1e-9, limit=200)[0])

    below = [0, *accumulate(area(*span) for span in pairwise(edges))]

    def quantile(p: float) -> float:
        span = int(np.searchsorted(below, p * below[-1])) - 1
        start, end = edges[span : span + 2]

        def excess(x: float) -> float:
            if math.isinf(start):
                return below[span + 1] - area(x, end) - p * below[-1]
            return below[span] + area(start, x) - p * below[-1]

        return float(optimize.brentq(excess, *_bracket(excess, start, end), xtol=1e-300, rtol=1e-10))

    mean = sum(area(*span, lambda x: x * density(x)) for span in pairwise(edges)) / below[-1]
    return quantile(0.05), quantile(0.5), quantile(0.95), mean


def _bracket(excess: Callable[[float], float], start: float, end: float) -> tuple[float, float]:
    """Finite ends, found by widening an open side fourfold at a time."""
    if math.isfinite(end - start):
        return start, end
    home, side = (start, 1) if math.isinf(end) else (end, -1)
    reach = next(4.0**k for k in range(100) if side * excess(home + side * 4.0**k) > 0)
    return home, home + side * reach


def with_squigglepy(problem: Problem) -> Answer:
    """By drawing from the prior with squigglepy, and weighing each draw by its likelihood."""
    curves, _, low, high = integrand(problem)
    x = np.sort(_draws(problem.prior, DRAWS))
    x = x[(low < x) & (x < high)]
    logs = sum((curve(x) for curve in curves[1:]), np.zeros_like(x))
    weights = np.exp(logs - logs.max())
    q05, median, q95 = x[weights.cumsum().searchsorted(np.array(LEVELS) * weights.sum())]
    return q05, median, q95, np.average(x, weights=weights)


def _draws(prior: Distribution, n: int) -> Any:
    match prior:
        case Normal(mean, sd):
            return sq.norm(mean=mean, sd=sd) @ n
        case Student(df, loc, scale):
            return loc + scale * (sq.tdist(t=df) @ n)
        case Lognormal(median, sigma):
            return median * (sq.lognorm(norm_mean=0, norm_sd=sigma * math.log(10)) @ n)
        case Beta(a, b):
            return sq.beta(a, b) @ n
        case Uniform(lo, hi):
            return sq.uniform(lo, hi) @ n
        case Mixture(parts, weights):
            counts = [round(n * weight / sum(weights)) for weight in weights]
            return np.concatenate(list(map(_draws, parts, counts)))
    return prior.quantile(sq.uniform(0, 1) @ n)


METHODS = {"Oddsmith": with_engine, "quad + brentq": with_quad, "squigglepy": with_squigglepy}


def timed(work: Callable[[], Any], repeats: int = 3) -> tuple[Any, float]:
    """The result, or None if the method gave up, and the least processor time in milliseconds."""
    result, times = None, []
    for _ in range(repeats):
        start = time.process_time()
        with suppress(Refusal, ArithmeticError, ValueError, RuntimeError, IndexError, StopIteration):
            result = work()
        times.append(1000 * (time.process_time() - start))
    return result, min(times)


def trial(name: str, problem: Problem, truth: Answer) -> tuple[float, float]:
    """One method's error and time. Only ours is asked to know that a mean is infinite."""
    got, milliseconds = timed(partial(METHODS[name], problem))
    if got is not None and truth[3] is None and name != "Oddsmith":
        got = (*got[:3], None)
    return math.inf if got is None else error(got, truth), milliseconds


def compare(title: str, cases: list[tuple[Problem, Answer]]) -> None:
    """Print one row for each method."""
    results = [{name: trial(name, *case) for name in METHODS} for case in cases]
    for name in METHODS:
        errors, times = zip(*(result[name] for result in results), strict=True)
        right = [result[name][1] for result in results if result["quad + brentq"][0] <= 1e-8]
        counts = [sum(each <= bound for each in errors) for bound in (1e-8, 1e-2)]
        worst = f"{max(errors):.0e}" if max(errors) < 1 else "no answer, or over 100%"
        medians = [f"{statistics.median(each):.2f} ms" if each else "never" for each in (times, right)]
        print("|", " | ".join(map(str, [f"{len(cases)} {title}", name, *counts, worst, *medians])), "|")


def workloads(rng: np.random.Generator) -> dict[str, Callable[[], Any]]:
    """The largest jobs that come before an acknowledgement."""
    values, lows = rng.normal(5, 2, 100).tolist(), rng.lognormal(3, 1, 200).tolist()
    ranges = tuple(from_range(low, None, low * rng.uniform(1.5, 8), log=True, heavy=True) for low in lows)

    def estimates(spread: float) -> Callable[[], Any]:
        return partial(with_engine, Problem(Normal(0, 10), tuple(Reading(v, spread) for v in values)))

    return {
        "100 estimates that agree": estimates(2),
        "100 razor-thin estimates that disagree": estimates(1e-6),
        "Team number of 10 ranges": lambda: summary(Mixture(ranges[:10], (1,) * 10)),
        "Team number of 200 ranges": lambda: summary(Mixture(ranges, (1,) * 200)),
    }


def main() -> None:
    """Print both tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1_000_000, help="the first seed of the drawn cases")
    parser.add_argument("--drawn", type=int, default=100, help="how many cases to draw")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    sq.set_seed(options.seed)
    print(f"Python {platform.python_version()} on {platform.machine()}\n")
    print("| Cases | Method | Within 1e-8 | Within 1% | Worst error | Median time | Where quad is right |")
    print("|---|---|---|---|---|---|---|")
    compare("worked", list(worked_cases().values()))
    problems = map(drawn, range(options.seed, options.seed + options.drawn))
    compare("drawn", [(problem, exact(problem)) for problem in problems])
    for title, typical in TYPICAL.items():
        problems = map(typical, range(options.seed, options.seed + options.drawn // 4))
        compare(title, [(problem, exact(problem)) for problem in problems])
    print("\n| Job | Time |\n|---|---|")
    for job, work in workloads(np.random.default_rng(options.seed)).items():
        result, milliseconds = timed(work, repeats=10)
        print(f"| {job} | {f'{milliseconds:.1f} ms' if result else 'refused'} |")


if __name__ == "__main__":
    main()
