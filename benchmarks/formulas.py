"""Accuracy and speed of formulas, beside squigglepy at the same accuracy.

    OPENBLAS_NUM_THREADS=1 python -m benchmarks.formulas [--seed N] [--drawn N]

Prints the table of docs/formulas.md.
"""

import argparse
import operator
import platform
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import astuple
from functools import partial, reduce
from statistics import median
from typing import Any, NamedTuple

import numpy as np
import squigglepy as sq  # type: ignore[import-untyped]
from scipy import special
from scipy.stats import qmc

from core import quantity
from core.formulas.tabulating import tabulated
from core.inference.points import Array
from core.scales import PLAIN
from core.statements import Follow
from tests.support.formulas import event, formula

LEVELS = np.array([0.05, 0.5, 0.95])
GOAL = 0.003
MOST_INPUTS = 12
Z95 = special.ndtri(0.95)
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Case(NamedTuple):
    """One formula as text, in squigglepy, and as a function of independent normals."""

    text: str
    theirs: Any
    exact: Callable[[Iterator[Array]], Array]


def joined(sign: str, *cases: Case) -> Case:
    """Some cases with an operator between them."""
    combine = OPERATORS[sign]
    return Case(
        f"({f' {sign} '.join(case.text for case in cases)})",
        reduce(combine, (case.theirs for case in cases)),
        lambda normals: reduce(combine, (case.exact(normals) for case in cases)),
    )


class Maker:
    """Draws one formula of a sort. `parts` are the yes/no questions that it refers to."""

    def __init__(self, rng: random.Random) -> None:
        self.rng, self.parts = rng, list[Follow]()

    def range(self, widest: float = 6) -> Case:
        """A lognormal whose high end is up to so many times its low end."""
        low = self.rng.randint(10, 99)
        high = round(low * widest ** self.rng.uniform(0.15, 1))
        middle, sigma = np.log(low * high) / 2, np.log(high / low) / 2 / Z95
        return Case(f"({low} to {high})", sq.lognorm(low, high), lambda z: np.exp(middle + sigma * next(z)))

    def chance(self) -> Case:
        """A yes/no question."""
        p = self.rng.randint(55, 90) / 100
        self.parts.append(event(p))
        return Case(f"Q{len(self.parts)}", sq.binomial(1, p), lambda z: 1.0 * (next(z) < special.ndtri(p)))

    def several(self, sign: str, least: int, most: int, make: Callable[[], Case] | None = None) -> Case:
        """Some ranges, or other terms, with an operator between them."""
        return joined(sign, *((make or self.range)() for _ in range(self.rng.randint(least, most))))

    def product(self, widest: float = 6) -> Case:
        """Two or three ranges multiplied."""
        return self.several("*", 2, 3, partial(self.range, widest))

    def gamble(self) -> Case:
        """What is won if a question comes true."""
        return joined("*", self.chance(), self.range(), self.range())


SORTS: dict[str, Callable[[Maker], Case]] = {
    "Product of 3 to 6 ranges": lambda m: m.several("*", 3, 6),
    "Sum of 3 to 12 ranges": lambda m: m.several("+", 3, 12),
    "Product less a product": lambda m: joined("-", m.product(), m.product()),
    "Product over a sum": lambda m: joined("/", m.product(), m.several("+", 2, 4)),
    "Sum of 2 to 4 products": lambda m: m.several("+", 2, 4, m.product),
    "The same, with ranges up to 50× wide": lambda m: m.several("+", 2, 4, partial(m.product, 50)),
    "Yes/no payoffs less a cost": lambda m: joined("-", m.several("+", 1, 3, m.gamble), m.range()),
}


def timed(work: Callable[[], Any], repeats: int) -> tuple[Array, float]:
    """A result, and the least processor time that it took, in milliseconds."""
    times = []
    for _ in range(repeats):
        tabulated.cache_clear()
        start = time.process_time()
        result = work()
        times.append(1000 * (time.process_time() - start))
    return np.array(result), min(times)


def trial(case: Case, parts: list[Follow], normals: Array) -> tuple[float, float, float, float, float]:
    """Our error and time, and squigglepy's error, time and number of draws.

    It gets the draws with which its least certain quantile is within the goal 19 times in 20.
    """
    below, truth, above = np.quantile(case.exact(iter(normals)), [LEVELS - 0.002, LEVELS, LEVELS + 0.002])
    width = truth[-1] - truth[0]
    errors_of_one_draw = np.sqrt(LEVELS * (1 - LEVELS)) * (above - below) / 0.004 / width
    draws = round((1.96 * errors_of_one_draw.max() / GOAL) ** 2)
    ours, our_time = timed(lambda: astuple(quantity.summary([formula(case.text, *parts)], PLAIN))[:3], 3)
    theirs, their_time = timed(lambda: np.quantile(sq.sample(case.theirs, n=draws), LEVELS), 1)
    our_error, their_error = (np.abs(found - truth).max() / width for found in (ours, theirs))
    return our_error, our_time, their_error, their_time, draws


def row(title: str, trials: list[tuple[float, float, float, float, float]]) -> str:
    """One line of the table."""
    errors, times, their_errors, their_times, draws = zip(*trials, strict=True)
    ratios = [theirs / ours for ours, theirs in zip(times, their_times, strict=True)]
    within = [f"{sum(error <= GOAL for error in each)}/{len(each)}" for each in (errors, their_errors)]
    ours = f"{within[0]} | {max(errors):.2%} | {median(times):.1f} ms"
    theirs = f"{within[1]} | {round(median(draws), -4):,.0f} | {median(their_times):.0f} ms"
    return f"| {title} | {ours} | {theirs} | {median(ratios):.0f}× ({min(ratios):.1f}×) |"


def main() -> None:
    """Print the table. The truth is from 2²² points that SciPy has scrambled in its own way."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1_000_000)
    parser.add_argument("--drawn", type=int, default=10, help="how many formulas of each sort to draw")
    options = parser.parse_args()
    sq.set_seed(options.seed)
    rng, everything = random.Random(options.seed), []
    uniforms = qmc.Sobol(MOST_INPUTS, seed=options.seed).random_base2(22)
    normals = special.ndtri(uniforms.T + 2**-31, order="C")
    print(f"Python {platform.python_version()} on {platform.machine()}\n")
    print("| Formulas | Within 0.3% | Worst | Time", end=" ")
    print("| squigglepy within 0.3% | Its draws | Its time | Faster (least) |")
    print("|---|---|---|---|---|---|---|---|")
    for title, sort in SORTS.items():
        makers = [Maker(rng) for _ in range(options.drawn)]
        trials = [trial(sort(maker), maker.parts, normals) for maker in makers]
        everything += trials
        print(row(title, trials))
    print(row("All", everything))


if __name__ == "__main__":
    main()
