"""The uncertain inputs of formulas. Each is a rising function of one standard normal, its score."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from scipy import special

from core import statements as s
from core.formulas.arithmetic import Measure, typed
from core.inference import from_range
from core.inference.points import Array
from core.refusal import Refusal
from core.statements.formulas import parts_of
from core.statements.links import SCORES
from core.units import CHANCE, DATE


class Input(NamedTuple):
    """A range, or a reference with what its question says. Those with the same `key` share a draw.

    The key is a question's number, or else the formula's place among those drawn and the range's within it.
    `name` is where its name is in its entry's label, if it has one.
    """

    key: Hashable
    term: s.Range | s.Reference
    said: s.Follow | None = None
    name: int | None = None

    @property
    def is_smooth(self) -> bool:
        """Whether its value changes with its score by degrees, and never by a jump."""
        if self.said is None or self.said.is_settled:
            return True
        return bool(self.said.outlook.quantiles) and not self.said.outlook.never and not self.said.whole

    def at(self, scores: Array) -> Measure:
        """Its values at these scores."""
        if isinstance(self.term, s.Range):
            return typed(_of_range(self.term, scores), self.term.unit)
        assert self.said is not None
        if self.said.unit == CHANCE:
            return Measure(_of_event(self.term, self.said, scores), CHANCE)
        values = _of_quantity(self.said, scores)
        return Measure(values, DATE) if self.said.unit == DATE else typed(values, self.said.unit)


def awaited(formula: s.Formula) -> list[int]:
    """The questions in a formula that have no number yet."""
    numbered = {
        said.part.question
        for said in formula.known
        if said.is_settled or said.outlook.quantiles or said.outlook.shares
    }
    return sorted({reference.question for reference in formula.references()} - numbered)


def inputs_of(formula: s.Formula, place: int = 0) -> list[Input]:
    """A formula's ranges and references, from left to right. `place` tells its ranges from others'."""
    for id in awaited(formula):
        raise Refusal(f"Q{id} has no number yet, so the formula cannot be worked out.")
    known = {said.part.question: said for said in formula.known}
    found: list[Input] = []
    for part in parts_of(formula.expression):
        if isinstance(part, s.Range):
            found.append(Input((place, len(found)), part))
        elif isinstance(part, s.Reference):
            found.append(Input(part.question, part, known[part.question]))
        elif isinstance(part, s.Named) and isinstance(part.term, s.Range | s.Reference):
            found[-1] = found[-1]._replace(name=part.name)
    return found


def _of_range(shape: s.Range, scores: Array) -> Array:
    """A normal or a lognormal, whose tails are thin enough for products and their means to be finite."""
    bell = from_range(shape.low, shape.median, shape.high, log=shape.log)
    spread = bell.above if bell.above == bell.below else np.where(scores < 0, bell.below, bell.above)
    values: Array = scores * spread
    if shape.log:
        np.exp(values, out=values)
        values *= bell.median
    else:
        values += bell.median
    return values


def _of_event(reference: s.Reference, said: s.Follow, scores: Array) -> Array:
    """1 where what a reference names comes true, and else 0."""
    if said.is_settled:
        return np.full_like(scores, said.chance(reference))
    is_drawn = outcomes(said, scores) == (reference.option or 0)
    return np.asarray(is_drawn != reference.negated, dtype=float)


def outcomes(said: s.Follow, scores: Array) -> Array:
    """The position of the outcome that each score draws. Yes, or the first option, takes the highest."""
    bounds = special.ndtri(np.cumsum(said.outlook.shares[:-1]).clip(max=1))
    return np.asarray(np.searchsorted(bounds, -scores, "right"))


def _of_quantity(said: s.Follow, scores: Array) -> Array:
    """Its frozen distribution, held at its 0.1% and 99.9% points. `never` takes the highest scores."""
    if said.is_settled:
        return np.full_like(scores, np.inf if said.outcome == "never" else said.outcome)
    outlook = said.outlook
    if outlook.never:
        levels = special.ndtr(scores) / (1 - outlook.never)
        return np.where(levels < 1, np.interp(special.ndtri(levels), SCORES, outlook.quantiles), np.inf)
    values = np.interp(scores, SCORES, outlook.quantiles)
    return np.asarray(np.round(values) if said.whole else values)
