"""Working out an expression from values for its inputs, with care for units and for dates.

A percentage is held as a fraction. A date is in days since 1970, and is infinite if it never comes.
"""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple, assert_never

import numpy as np

from core import limits
from core import statements as s
from core.inference.points import Array
from core.refusal import require
from core.statements.formulas import Operator
from core.units import CHANCE, CURRENCIES, DATE, DAYS, reduced


class Measure(NamedTuple):
    """A value for each draw, and their unit: one that `reduced` gives, `DATE` or `CHANCE`."""

    values: Array
    unit: str = ""


def typed(values: Array, unit: str) -> Measure:
    """Values in a unit as people write it, such as `%` or `$k`."""
    plain, size = reduced(unit)
    return Measure(values if size == 1 else values * size, plain)


@np.errstate(all="ignore")
def measure(formula: s.Formula, inputs: Iterator[Measure]) -> Measure:
    """What a formula's expression gives. `inputs` has one for each range and reference, left to right."""
    return _Evaluation(inputs, formula.origin).of(formula.expression)


def evaluate(formula: s.Formula, inputs: Iterator[Measure]) -> Array:
    """The same, in the formula's own unit."""
    values, unit = measure(formula, inputs)
    if formula.origin:
        values = _as_date(Measure(values, unit), formula.origin)
    else:
        require(unit != DATE, "That formula gives a date, and a number is needed here.")
        size = _size_in(unit, reduced(formula.unit)[0]) / formula.per
        values = values if size == 1 else values * size
    largest = np.abs(values[values != np.inf] if unit == DATE else values).max(initial=0)
    require(largest <= limits.LARGEST, "That formula leads to numbers too large to work with.")
    return values


class _Evaluation:
    """One pass through an expression, which remembers the terms that have names."""

    def __init__(self, inputs: Iterator[Measure], origin: float) -> None:
        self._inputs, self._origin = inputs, origin
        self._named: dict[int, Measure] = {}

    def of(self, term: s.Expression) -> Measure:
        match term:
            case s.Constant():
                return typed(np.array(term.value), term.unit)
            case s.Range() | s.Reference():
                return next(self._inputs)
            case s.Named():
                self._named[term.name] = self.of(term.term)
                return self._named[term.name]
            case s.Again():
                return self._named[term.name]
            case s.RollUp():
                return self._rolled_up(term.function, [self.of(each) for each in term.terms])
            case s.Chain():
                result = self.of(term.terms[0])
                for operator, each in zip(term.operators, term.terms[1:], strict=True):
                    combine = _sum if operator in "+-" else _product
                    result = combine(result, operator, self.of(each))
                return result
            case _:
                assert_never(term)

    def _rolled_up(self, function: str, terms: list[Measure]) -> Measure:
        if function == "count":
            require(all(term.unit == CHANCE for term in terms), "`count of` takes only yes/no questions.")
            return Measure(reduce(np.add, (term.values for term in terms)))
        require(
            all(term.unit == DATE or term.unit in DAYS for term in terms),
            f"`{function} of` takes only date questions and lengths of time.",
        )
        pick = np.maximum if function == "latest" else np.minimum
        if all(term.unit in DAYS for term in terms):
            return Measure(reduce(pick, (_in_days(term) for term in terms)), "days")
        require(self._origin or all(term.unit == DATE for term in terms), "That mixes dates and lengths.")
        return Measure(reduce(pick, (_as_date(term, self._origin) for term in terms)), DATE)


def unit_of(term: s.Expression) -> str:
    """The unit of an expression, as far as its own figures tell."""
    match term:
        case s.Constant() | s.Range():
            return term.unit
        case s.Named():
            return unit_of(term.term)
        case s.Chain():
            unit = unit_of(term.terms[0])
            for operator, other in zip(term.operators, map(unit_of, term.terms[1:]), strict=True):
                unit = (unit or other) if operator in "+-" else _unit_of_product(unit, operator, other)
            return unit
    return ""


def _unit_of_product(left: str, operator: Operator, right: str) -> str:
    """Money stays money, as in `$100 * 20 hours`. A length of time survives only beside plain numbers."""
    left, right = ("" if unit == CHANCE else unit for unit in (left, right))
    if left == right == "%":
        return "%"
    if operator == "/":
        is_scaled = right in ("", "%") or (left in CURRENCIES and right in DAYS)
        return left if is_scaled and left != "%" else ""
    money = [unit for unit in (left, right) if unit in CURRENCIES]
    units = money or [unit for unit in (left, right) if unit in DAYS]
    return units[0] if len(units) == 1 else ""


def _product(left: Measure, operator: Operator, right: Measure) -> Measure:
    require(DATE not in (left.unit, right.unit), "A date cannot be multiplied or divided.")
    unit = _unit_of_product(left.unit, operator, right.unit)
    if operator == "*":
        return Measure(left.values * right.values, unit)
    require(
        right.values.min() > 0 or right.values.max() < 0,
        "That divides by something that may be zero, so the answer could be any size at all. "
        "Divide only by what is sure to stay on one side of zero.",
    )
    are_lengths = left.unit in DAYS and right.unit in DAYS
    return Measure(_in_days(left) / _in_days(right) if are_lengths else left.values / right.values, unit)


def _sum(left: Measure, operator: Operator, right: Measure) -> Measure:
    combine = np.add if operator == "+" else np.subtract
    if left.unit == DATE and right.unit == DATE:
        require(operator == "-", "Two dates cannot be added. Use `latest of`, or add a length of time.")
        gaps = left.values - right.values
        require(np.isfinite(gaps).all(), "One of those dates may never come, so there is no gap to measure.")
        return Measure(gaps, "days")
    if left.unit == DATE:
        return Measure(combine(left.values, _in_days(right)), DATE)
    if right.unit == DATE:
        require(operator == "+", "A date can only be taken from another date.")
        return Measure(_in_days(left) + right.values, DATE)
    unit = next((each for each in (left.unit, right.unit) if each not in ("", CHANCE)), "")
    units = {left.unit, right.unit}
    require(
        units.isdisjoint(DAYS) or units <= DAYS.keys(),
        "That adds a length of time to something else. Give each length its unit, as in `2 to 6 weeks`.",
    )
    require(
        CHANCE not in units or unit in ("", "%"), "A yes/no question is 1 or 0. Multiply it by an amount."
    )
    size = _size_in(right.unit, unit)
    return Measure(combine(left.values, right.values if size == 1 else right.values * size), unit)


def _size_in(unit: str, wanted: str) -> float:
    """How many of the wanted unit one of a unit is. Hours may be only a factor in a cost, and count as 1."""
    if unit in DAYS and wanted in DAYS:
        return DAYS[unit] / DAYS[wanted]
    fits = unit in ("", CHANCE, wanted) or not wanted or unit in DAYS
    require(fits, f"That mixes `{wanted}` and `{unit}`. Use one unit.")
    return 1


def _in_days(length: Measure) -> Array:
    require(length.unit in DAYS, "With dates, say what length of time is meant, as in `2 to 6 weeks`.")
    return length.values * DAYS[length.unit]


def _as_date(measure: Measure, origin: float) -> Array:
    return measure.values if measure.unit == DATE else origin + _in_days(measure)
