"""Measurements of a number or a date, and other values with a ±, from `grammar/quantity.lark`."""

import math
from typing import Any

from lark import Token, Tree

from bot.language.grammar.values import Amount
from bot.language.reading import Context
from bot.language.statements import ranges
from bot.language.statements.clause import Built, Clause
from bot.language.statements.dialects import quantity_of
from bot.language.statements.points import Point, in_days
from bot.language.statements.ranges import LEVELS, RANGE_LEVEL, SHAPES, checked_level, stated_level
from core.quantity import half_width
from core.refusal import Refusal, require
from core.statements import Estimate, Forecast, Range

OF_A_SPREAD = (*LEVELS, "df", "oom")
_USUAL_DOUBT = Estimate.model_fields["doubt"].default
_MOST_SKEW = 0.1


def point_forecast(clause: Clause, point: Point, spread: Tree[Any] | None) -> Built:
    """`30` or `30 ± 5`, where a range is needed."""
    context = clause.context
    if spread is None:
        is_percent = isinstance(point, Amount) and point.unit == "%"
        require(
            not is_percent or context.ask.unit == "%" or context.ask.signed,
            f"This is a {clause.dialect.name} question, so a forecast is a range that you are 90% sure of.",
        )
        around = [Forecast(belief=each) for each in ranges.ranges_around(context, point)]
        return clause.in_doubt(
            "A forecast is a range that you are 90% sure of. Pick one, or type your own.", around
        )
    found = measurement(clause, point, spread, _USUAL_DOUBT)
    low, high = found.value - found.spread, found.value + found.spread
    if found.oom or found.level or found.df or (found.origin and low <= found.origin):
        return clause.in_doubt("Is that a measurement?", [found], *OF_A_SPREAD)
    scale = clause.dialect.scale
    scale.require_within(found.value)
    low, high = max(low, scale.low), min(high, scale.high)
    log = quantity_of(context).usually_log(low)
    belief = Range(low=low, high=high, log=log, origin=found.origin, unit=found.unit, heavy=True)
    scale.require_distinct(belief)
    return clause.in_doubt("Is that your forecast, or a measurement?", [Forecast(belief=belief), found])


def estimate(clause: Clause, point: Point, spread: Tree[Any] | None) -> Built:
    """`estimate 13 ± 1`."""
    if spread is None:
        raise Refusal("An estimate needs its uncertainty, as a ± or a range.")
    return _built(clause, measurement(clause, point, spread, _doubt(clause)))


def estimate_between(clause: Clause, tree: Any) -> Built:
    """`estimate 5 to 20`: a 90% interval, in orders of magnitude unless it may be negative or is a share."""
    require(len(tree.children) == 2, "An estimate is a range with two ends, or a value with a ±.")
    shape = ranges.shape_of(clause) or ("normal" if clause.context.ask.scale == "share" else "")
    ends = ranges.interval(clause.context, tree.children, shape)
    return _built(clause, _estimate_from(clause, ends, stated_level(clause)), *SHAPES)


def estimate_within(clause: Clause, point: Point, level: Token, _sign: Token, tree: Any) -> Built:
    """`estimate 2 (95% CI 0.5 to 3.5)`: normal, or in orders of magnitude, whichever has 2 in the middle."""
    require(len(tree.children) == 2, "An interval has two ends.")
    ends = ranges.interval(clause.context, ranges.with_middle(clause.context, tree.children, point))
    value = ends.median or 0
    logs = (False, True) if ends.low > ends.origin else (False,)
    shapes = [
        _estimate_from(clause, ends.model_copy(update={"log": log}), checked_level(level)) for log in logs
    ]
    found = min(shapes, key=lambda each: abs(each.value - value))
    require(
        abs(found.value - value) <= _MOST_SKEW * (ends.high - ends.low),
        "That value is far from the middle of its interval. Give only the interval, or a value with a ±.",
    )
    return _built(clause, found.model_copy(update={"value": value}))


def _built(clause: Clause, found: Estimate, *modifiers: str) -> Built:
    return clause.built(found, "doubt", "trusted", *OF_A_SPREAD, *modifiers)


def _estimate_from(clause: Clause, ends: Range, level: float | None) -> Estimate:
    df = _df(clause)
    if ends.log:
        low, high = ends.low - ends.origin, ends.high - ends.origin
        value, half = ends.origin + math.sqrt(low * high), math.log10(high / low) / 2
    else:
        value, half = (ends.low + ends.high) / 2, (ends.high - ends.low) / 2
    return Estimate(
        value=value,
        spread=half / half_width(level or RANGE_LEVEL, df),
        df=df,
        oom=ends.log,
        origin=ends.origin,
        level=level,
        doubt=_doubt(clause),
        unit=ends.unit,
    )


def measurement(clause: Clause, point: Point, spread: Any, doubt: float) -> Estimate:
    """A value with its ±, and the modifiers that say how to read that."""
    level, df, oom = stated_level(clause), _df(clause), clause.one("oom") is not None
    return measured(clause.context, point, spread.children[0], level=level, df=df, oom=oom, doubt=doubt)


def measured(
    context: Context,
    point: Point,
    width: Amount,
    *,
    level: float | None = None,
    df: float | None = None,
    oom: bool = False,
    doubt: float = _USUAL_DOUBT,
) -> Estimate:
    """A value and its ±. In `2% ± 1%` the second sign is a label, but in `$400 ± 10%` it is a share."""
    if oom or not isinstance(point, Amount):
        (value,), unit, origin = quantity_of(context).measure([point])
        spread = width.value if oom else in_days([width])[0]
    elif is_relative(context, point, width):
        (value,), unit, origin = quantity_of(context).measure([point])
        spread = abs(value - origin) * width.value / 100
    else:
        both = [point._replace(unit=point.unit or width.unit), width._replace(unit=width.unit or point.unit)]
        (value, spread), unit, origin = quantity_of(context).measure(both)
        spread = in_days(both)[1] if origin else spread
    spread /= half_width(level, df) if level else 1
    return Estimate(
        value=value, spread=spread, df=df, oom=oom, origin=origin, level=level, doubt=doubt, unit=unit
    )


def is_relative(context: Context, point: Amount, width: Amount) -> bool:
    """Whether a ± in percent is a share of the value, and not percentage points."""
    in_percent = point.unit == "%" or point.sign or context.ask.signed or context.ask.unit in ("%", "pp")
    return width.unit == "%" and not in_percent


def _doubt(clause: Clause) -> float:
    trusted = clause.one("trusted")
    doubt = clause.chance("doubt", 0 if trusted else _USUAL_DOUBT)
    require(
        not (trusted and trusted.ends_clause and doubt), "An estimate cannot be both trusted and doubted."
    )
    return doubt


def _df(clause: Clause) -> float | None:
    require(clause.number("df", 1) > 0, "`df` must be above zero.")
    return clause.number("df", 0) or None
