"""Several formulas worked out on the same draws, and one formula worked out until it is accurate."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from core import limits
from core.formulas.arithmetic import evaluate, measure
from core.formulas.inputs import Input, inputs_of
from core.formulas.points import COUNT, MOST_ROUNDS, normal_scores
from core.inference.points import Array
from core.refusal import require
from core.statements import Formula

_PILOT = 2048
_BLOCKS = 16
_LEVELS = np.array([0.05, 0.5, 0.95])
_NEARBY = 0.005
_ERROR = 0.0012
"""The standard error to reach, as a share of the 90% interval's width."""
_MOST_WORK = 200
"""Rounds times inputs."""


class Draws:
    """The same draws for some formulas: a question that several of them refer to has one value in each draw.

    `keys` are the distinct inputs' keys. Scores have a row for each, and any two rows have the correlation
    `related`, which is the highest that a formula gives. `inputs` can give the formulas' inputs other keys.

    >>> from core.statements import Range
    >>> draws = Draws([Formula(expression=Range(low=10, high=40, log=True))])
    >>> (samples,) = draws.values(draws.scores())
    >>> np.quantile(samples, [0.05, 0.5, 0.95]).round(2).tolist()
    [10.0, 20.0, 40.0]
    """

    def __init__(self, formulas: Sequence[Formula], inputs: Sequence[list[Input]] = ()) -> None:
        self.formulas = formulas
        self.inputs = inputs or [inputs_of(formula, place) for place, formula in enumerate(formulas)]
        self.keys: list[Hashable] = list(dict.fromkeys(each.key for own in self.inputs for each in own))
        self.related = max((formula.related for formula in formulas), default=0)
        require(
            len(self.keys) <= limits.FORMULA_INPUTS,
            f"Formulas can have up to {limits.FORMULA_INPUTS} ranges and questions between them.",
        )

    @property
    def dimensions(self) -> int:
        """How many independent normals a draw takes: one for each input, and any that they share."""
        return len(self.keys) + (1 if self.related else 0)

    def scores(self, count: int = COUNT) -> Array:
        """The inputs' scores in the first `count` draws."""
        return self.correlated(normal_scores(self.dimensions, count))

    def correlated(self, normals: Array) -> Array:
        """√ρ·shared + √(1 − ρ)·own, where the shared normal is the first row."""
        if not self.related:
            return normals
        return np.asarray(math.sqrt(self.related) * normals[0] + math.sqrt(1 - self.related) * normals[1:])

    @np.errstate(all="ignore")
    def values(self, scores: Array | Sequence[Array]) -> list[Array]:
        """Each formula's value in each draw. A date that never comes is infinite."""
        rows = dict(zip(self.keys, scores, strict=True))
        shape = np.broadcast_shapes((1,), *(row.shape for row in scores))
        return [
            np.broadcast_to(evaluate(formula, (each.at(rows[each.key]) for each in own)), shape)
            for formula, own in zip(self.formulas, self.inputs, strict=True)
        ]


def unit_given(formula: Formula) -> str:
    """The unit of a formula's expression, now that those of the questions in it are known."""
    return measure(formula, (each.at(np.zeros(1)) for each in inputs_of(formula))).unit


def at_the_medians(formula: Formula) -> float:
    """A formula's value with every input at its median, which is a quick guide to its size."""
    return evaluate(formula, (each.at(np.zeros(1)) for each in inputs_of(formula))).item()


def sample(formula: Formula) -> Array:
    """A formula's values in rising order, from as many rounds as its 5%, 50% and 95% points need."""
    draws = Draws([formula])
    if not draws.keys:
        return draws.values([])[0].repeat(COUNT)
    mirror = _mirror(draws)

    def values(round: int) -> Array:
        normals = normal_scores(draws.dimensions, round=round)
        if mirror is not None:
            along = mirror @ normals
            for row, weight in zip(normals, mirror, strict=True):
                row -= weight * along
        return draws.values(draws.correlated(normals))[0]

    first = values(0)
    ordered = np.sort(first)
    rounds = min(_rounds_needed(first, ordered), MOST_ROUNDS, _MOST_WORK // draws.dimensions)
    return np.sort(np.concatenate([first, *map(values, range(1, rounds))])) if rounds > 1 else ordered


def _mirror(draws: Draws) -> Array | None:
    """The v for which z − v(v·z) turns the first coordinate into the direction in which the formula rises.

    A reflection leaves independent normals as they were, and the points are most even along an axis. So a
    product of lognormals or a sum of normals, which varies in one direction only, comes out almost exactly.
    An input that jumps is left on its own axis, where the points count it exactly.
    """
    jumping = {each.key for each in draws.inputs[0] if not each.is_smooth}
    smooth = np.flatnonzero([key not in jumping for key in draws.keys]) + (1 if draws.related else 0)
    if len(smooth) < 2:
        return None
    normals = normal_scores(draws.dimensions, _PILOT)
    (values,) = draws.values(draws.correlated(normals))
    low, median, high = np.sort(values)[[_PILOT // 50, _PILOT // 2, -_PILOT // 50]]
    if not low < high < math.inf:
        return None
    slope = np.zeros(draws.dimensions)
    slope[smooth] = normals[smooth] @ ((values.clip(low, high) - median) / (high - low))
    slope[smooth[0]] += math.copysign(np.linalg.norm(slope), slope[smooth[0]])
    return np.asarray(slope * math.sqrt(2 / (slope @ slope)))


def _rounds_needed(values: Array, ordered: Array) -> int:
    """How many rounds bring the quantiles' error down to `_ERROR`, judged by how a round's blocks differ."""
    count = int(np.searchsorted(ordered, math.inf))
    if not count:
        return 1
    below, at, above = (ordered[((_LEVELS + step) * count).astype(int)] for step in (-_NEARBY, 0, _NEARBY))
    if at[0] == at[-1]:
        return 1
    blocks = values.reshape(_BLOCKS, -1)
    shares = np.array([[np.count_nonzero(block <= x) for block in blocks] for x in at]) * _BLOCKS / count
    errors = shares.std(axis=1, ddof=1) / math.sqrt(_BLOCKS) * (above - below) / (2 * _NEARBY)
    return math.ceil(float(errors.max() / (at[-1] - at[0]) / _ERROR) ** 2)
