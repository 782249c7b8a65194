"""The worked cases, and the measure of error that they are held to."""

import json
import math
from typing import Any, NamedTuple

from core.inference import FAMILIES, Distribution, Posterior, Reading, Trials
from tests.support import DATA

Answer = tuple[float, float, float, float | None]
LEVELS = (0.05, 0.5, 0.95)


class Problem(NamedTuple):
    prior: Distribution
    observations: tuple[Reading | Trials, ...] = ()
    lower: float = -math.inf
    upper: float = math.inf


def worked_cases() -> dict[str, tuple[Problem, Answer]]:
    """By name: the problem, and its exact 5th, 50th and 95th percentiles and mean."""
    cases = json.loads((DATA / "number.json").read_text())
    return {case["name"]: (_problem(case), tuple(case["expect"].values())) for case in cases}


def _problem(case: Any) -> Problem:
    seen = tuple((Trials if "trials" in fields else Reading)(**fields) for fields in case["observations"])
    bounds = {side: case[side] for side in ("lower", "upper") if side in case}
    return Problem(FAMILIES[case["family"]](**case["parameters"]), seen, **bounds)


def answer(problem: Problem) -> Answer:
    posterior = Posterior(*problem)
    low, median, high = posterior.quantiles(LEVELS)
    return low, median, high, posterior.mean


def error(got: Answer, want: Answer) -> float:
    """The worst error, relative to the value or, for the mean or a range that reaches zero, to the range."""
    if (got[3] is None) != (want[3] is None):
        return math.inf
    spread = want[2] - want[0]
    floors = [spread * (want[0] <= 0)] * 3 + [spread]
    pairs = zip(got, want, floors, strict=True)
    errors = [
        abs(g - w) / max(abs(w), floor, 1e-300) for g, w, floor in pairs if g is not None and w is not None
    ]
    return math.inf if any(map(math.isnan, errors)) else max(errors)
