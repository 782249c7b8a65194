"""Ranges on a number or a date question, and the forecasts that they make."""

from collections.abc import Sequence
from typing import Any

from lark import Tree

from bot.language.grammar.values import Amount, Spelled, days_in
from bot.language.reading import Context
from bot.language.statements.clause import Built, Clause
from bot.language.statements.dialects import quantity_of
from bot.language.statements.points import Point
from bot.language.tokens.numbers import number
from core.quantity import at_90_percent
from core.refusal import require
from core.statements import Forecast, Range

RANGE_LEVEL = 0.9
LEVELS = ("level", "lone_level")
SHAPES = ("normal", "lognormal")
OF_A_RANGE = (*LEVELS, *SHAPES, "median", "never", "never_after")
"""The modifiers that a range takes."""
_WIDTHS = (1.25, 2)
"""For someone who gives one number: how many times too low or too high it might be."""
_SHORTEST_PERIOD_DAYS = 6


def forecast(clause: Clause, tree: Tree[Any]) -> Built:
    """`10 to 50` or `Mar 1 to Jun 1`."""
    inferred = bool(clause.every("median", *LEVELS))
    return clause.built(Forecast(belief=stated_range(clause, tree)), *OF_A_RANGE, inferred=inferred)


def ranges_around(context: Context, point: Point) -> list[Range]:
    """A narrow and a wide range to offer for a single number or date. A month is a range by itself."""
    dialect = quantity_of(context)
    (middle,), unit, origin = dialect.measure([point])
    dialect.scale.require_within(middle)
    size = middle - origin
    has_room = size > 0 if dialect.dated else size not in (0, dialect.scale.high)
    require(has_room, "A forecast is a range that you are 90% sure of.")
    ranges = []
    if not isinstance(point, Amount):
        start, end = dialect.bound(point, start=True), dialect.bound(point, start=False)
        if end - start > _SHORTEST_PERIOD_DAYS and start > origin:
            ranges.append(Range(low=start + 0.5, high=end - 0.5, log=True, origin=origin, heavy=True))
    for width in _WIDTHS:
        low, high = (origin + end for end in dialect.scale.around(size, width))
        log = dialect.usually_log(low)
        ranges.append(Range(low=low, high=high, log=log, origin=origin, unit=unit, heavy=True))
    return ranges


def stated_range(clause: Clause, tree: Any) -> Range:
    """A 90% interval, with any median, confidence level and chance of never that follow it."""
    points = tree.children
    if median := clause.one("median"):
        require(len(points) == 2, "That range has its median twice.")
        points = with_middle(clause.context, points, median.values[0])
    found, level = interval(clause.context, points, shape_of(clause)), stated_level(clause)
    if level and level != RANGE_LEVEL:
        found = at_90_percent(found, level, clause.dialect.scale)
    never = clause.one("never", "never_after")
    if never is None:
        return found
    require(clause.dialect.dated, "`never` is for a date question.")
    chance = never.values[-1] if never.name == "never" else Spelled(never.values[0], percent=True)
    return Range.model_validate(dict(found) | {"never": chance.p})


def with_middle(context: Context, ends: Sequence[Point], middle: Point) -> list[Point]:
    """In `1 to 4 weeks, median 14 days`, the low end has the high end's unit and not the middle's."""
    low, high = ends
    if isinstance(low, Amount) and isinstance(high, Amount):
        asked = context.ask.unit
        high = high._replace(unit=high.unit or low.unit or (asked if days_in(asked) else ""))
        low = low._replace(unit=low.unit or high.unit)
    return [low, middle, high]


def interval(context: Context, points: Sequence[Point], shape: str = "") -> Range:
    """In logs when both ends are positive, unless a sign, the question or the `shape` says otherwise.

    Its tails are heavy, unless a `shape` is named.
    """
    dialect = quantity_of(context)
    (low, *median, high), unit, origin = dialect.measure(points)
    require(not dialect.dated or low > origin or low > high, "A range of dates must start after now.")
    signed = any(isinstance(point, Amount) and point.sign for point in points)
    log = shape == "lognormal" if shape else dialect.usually_log(low, signed=signed)
    found = Range(
        low=low,
        median=median[0] if median else None,
        high=high,
        log=log,
        origin=origin,
        unit=unit,
        heavy=not shape,
        named=bool(shape),
    )
    dialect.scale.require_distinct(found)
    return found


def shape_of(clause: Clause) -> str:
    """`normal` or `lognormal`, if the line says which."""
    found = clause.one(*SHAPES)
    return found.name if found else ""


def stated_level(clause: Clause) -> float | None:
    """The confidence level that the line gives, if any."""
    found = clause.one(*LEVELS)
    return checked_level(found.values[0]) if found else None


def checked_level(digits: str) -> float:
    """A confidence level from its percentage."""
    level = number(digits, -2)
    require(0.01 <= level < 0.99999999, "A confidence level must be from 1% to just under 100%.")
    return level
