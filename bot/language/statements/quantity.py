"""The statements of a number or a date question, from the rules of `grammar/quantity.lark`."""

import math
from typing import Any, Literal, NoReturn

from lark import Token, Tree

from bot.language.grammar.values import Amount, Spelled, number, span
from bot.language.reading import Choice, Unsure
from bot.language.statements import ranges, yesno
from bot.language.statements.clause import Builders, Clause, quote
from bot.language.statements.families import family
from bot.language.statements.points import (
    Point,
    bound,
    in_days,
    in_one_unit,
    measure,
    today,
)
from bot.language.statements.ranges import (
    RANGE_LEVEL,
    about_a_date,
    checked_level,
    interval,
    stated_level,
    stated_range,
    with_middle,
)
from bot.language.statements.sources import name
from bot.language.statements.units import in_question_unit, is_share
from bot.requests import ChanceOf
from core.quantity import half_width
from core.refusal import Refusal, require
from core.statements import (
    Estimate,
    Family,
    NumberStart,
    Observed,
    PastCases,
    Range,
    RuleOutSide,
    Shape,
    Trust,
)

builders = Builders(ranges.builders, not_yet=yesno.not_yet)

_USUAL_DOUBT = Estimate.model_fields["doubt"].default
_MOST_SKEW = 0.1
_ONE_SIDE = "`chance` takes one side. Ask for the chance above each end, and subtract."
_BELOW = frozenset({"below", "under", "before", "by", "<", "<=", "less", "fewer", "earlier", "sooner"})


@builders.add
def prior(clause: Clause, tree: Tree[Any]) -> NumberStart:
    """`prior 10 to 50` or `prior normal mean 0 sd 1`."""
    if tree.data == "range":
        return _start(clause, "prior", stated_range(clause, tree.children))  # type: ignore[arg-type]
    _require_number(clause)
    return _start(clause, "prior", in_question_unit(clause, tree, family(tree)))


@builders.add
def prior_around(clause: Clause, point: Point, spread: Tree[Any]) -> NumberStart:
    """`prior 30 ± 5`, a normal, or `prior 30 ± 0.5 oom`, a lognormal."""
    _require_number(clause)
    found = _measurement(clause, point, spread, doubt=0)
    require(not (found.oom and found.df), "A prior in orders of magnitude cannot have a `df`.")
    if found.oom:
        shape = Family(name="lognormal", parameters={"median": found.value, "sigma": found.spread})
    elif found.df:
        shape = Family(name="student", parameters={"df": found.df, "loc": found.value, "scale": found.spread})
    else:
        shape = Family(name="normal", parameters={"mean": found.value, "sd": found.spread})
    return _start(clause, "prior", shape)


@builders.add
def named_prior(clause: Clause) -> NumberStart:
    """`prior named health`, as the channel has it saved now."""
    _require_number(clause)
    saved_as = name(clause, "Name one of the channel's saved priors.").casefold()
    shape = clause.context.saved_prior(saved_as)
    if shape is None:
        raise Refusal(
            f"This channel has no prior saved as {quote(saved_as)}. The `priors` command lists them."
        )
    if isinstance(shape, Family):
        shape = shape.model_copy(update={"saved_as": saved_as})
    return _start(clause, "prior", shape)


@builders.add
def base_rate(clause: Clause, tree: Tree[Any], *, trend: bool = False) -> NumberStart:
    """`base rate 12, 15, 31`. On a date question the cases are lengths of time from now."""
    amounts: list[Any] = tree.children
    listed = clause.said.mask[span(amounts[0].digits)[0] : clause.end]
    require(
        ";" in listed or ", " not in listed or not any("," in each.digits[-3:] for each in amounts),
        "I can't tell which commas part the numbers. Put a space after each, or use `;`.",
    )
    if about_a_date(clause):
        cases = PastCases(cases=tuple(in_days(amounts)), trend=trend, origin=today(clause), unit="days")
    else:
        values, unit, _ = in_one_unit(amounts, clause.context.ask.unit)
        cases = PastCases(cases=tuple(values), trend=trend, unit=unit)
    return _start(clause, "base rate", cases)


@builders.add
def trend(clause: Clause, tree: Tree[Any]) -> NumberStart:
    """`trend 410, 455, 500`."""
    return base_rate(clause, tree, trend=True)


@builders.add
def estimate(clause: Clause, point: Point, spread: Tree[Any] | None) -> Estimate:
    """`estimate 13 ± 1`."""
    if spread is None:
        clause.talk_if(
            not (clause.set_off or clause.garbled or clause.next_word == "[") and len(clause.rest) > 1
        )
        raise Refusal("An estimate needs its uncertainty, as a ± or a range.")
    return _measurement(clause, point, spread, doubt=_doubt(clause))


@builders.add
def estimate_between(clause: Clause, tree: Tree[Any]) -> Estimate:
    """`estimate 5 to 20`: a 90% interval, in orders of magnitude unless it may be negative."""
    points: list[Any] = tree.children
    require(len(points) == 2, "An estimate is a range with two ends, or a value with a ±.")
    level = stated_level(clause)
    clause.take("oom")
    return _estimate_from(clause, interval(clause, points), level)


@builders.add
def estimate_within(clause: Clause, point: Point, level: Token, _sign: Token, tree: Tree[Any]) -> Estimate:
    """`estimate 2 (95% CI 0.5 to 3.5)`: normal, or in orders of magnitude, whichever has 2 in the middle."""
    points: list[Any] = tree.children
    require(len(points) == 2, "An interval has two ends.")
    ends = interval(clause, with_middle(clause, points, point))
    value = ends.median or 0
    shapes = [ends.model_copy(update={"log": log}) for log in (False, True)[: 1 + (ends.low > ends.origin)]]
    found = min(
        (_estimate_from(clause, shape, checked_level(level)) for shape in shapes),
        key=lambda each: abs(each.value - value),
    )
    require(
        abs(found.value - value) <= _MOST_SKEW * (ends.high - ends.low),
        "That value is far from the middle of its interval. Give only the interval, or a value with a ±.",
    )
    return found.model_copy(update={"value": value})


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


@builders.add
def observed(clause: Clause, counts: Spelled) -> Observed:
    """`observed 7/20`."""
    _require_number(clause)
    return Observed(successes=counts.numbers[0], trials=counts.numbers[1])


@builders.add
def rule_out(clause: Clause, side: Tree[Any], point: Point) -> RuleOutSide:
    """`rule out below 40` or `rule out before Apr 1`."""
    which, value = _side(clause, str(side.children[0]), point)
    return RuleOutSide(side=which, bound=value)


@builders.add
def chance_of(clause: Clause, side: Tree[Any], point: Point) -> ChanceOf:
    """`chance above 30`."""
    if clause.next_word in ("and", "but", "or") and any(word.kind == "NUMBER" for word in clause.rest[:4]):
        raise Refusal(_ONE_SIDE)
    clause.talk_if(not clause.alone and len(clause.rest) > 1 + clause.questioned)
    which, value = _side(clause, str(side.children[0]), point)
    return ChanceOf(side=which, bound=value)


@builders.add
def chance_between(clause: Clause, _tree: Tree[Any]) -> NoReturn:
    """`chance between 5 and 15`."""
    clause.talk_if(not clause.alone and len(clause.rest) > 1 + clause.questioned)
    raise Refusal(_ONE_SIDE)


@builders.add
def trust(clause: Clause, entry: Token) -> Trust:
    """`trust e2`."""
    clause.talk_if(not clause.set_off)
    return Trust(target=int(entry[1:]))


def _require_number(clause: Clause) -> None:
    require(
        not about_a_date(clause), "That is for a number question. This one takes dates or lengths of time."
    )


def _start(clause: Clause, role: Literal["prior", "base rate"], source: Shape) -> NumberStart:
    return NumberStart(role=role, source=source, weight=clause.number("weight", 1))


def _side(clause: Clause, word: str, point: Point) -> tuple[Literal["below", "above"], float]:
    value = bound(clause, point, start=word in _BELOW - {"by", "<="})
    return "below" if word in _BELOW else "above", value


def _measurement(clause: Clause, point: Point, tree: Tree[Any], *, doubt: float) -> Estimate:
    width: Any = tree.children[0]
    level, df, oom = stated_level(clause), _df(clause), clause.take("oom") is not None
    if oom:
        (value,), unit, origin = measure(clause, [point])
        spread = width.value
    elif not about_a_date(clause):
        assert isinstance(point, Amount)
        (value, spread), unit, origin = _with_its_width(clause, point, width)
    else:
        if isinstance(point, Amount):
            point, width = (
                point._replace(unit=point.unit or width.unit),
                width._replace(unit=width.unit or point.unit),
            )
        (value,), unit, origin = measure(clause, [point])
        (spread,) = in_days([width])
    spread /= half_width(level, df) if level else 1
    return Estimate(
        value=value, spread=spread, df=df, oom=oom, origin=origin, level=level, doubt=doubt, unit=unit
    )


def _with_its_width(clause: Clause, point: Amount, width: Amount) -> tuple[list[float], str, float]:
    """A value and its ±. In `2 ± 1%` the sign is a label, but in `$400 ± 10%` it is a share of the value."""
    ask = clause.context.ask
    if (
        width.unit == "%"
        and point.unit != "%"
        and not (point.sign or ask.signed or ask.unit in ("%", "pp") or is_share(clause))
    ):
        share = abs(point.value) * width.value / 100
        if point.unit or ask.unit or not point.digits[-1].isdigit():
            (value,), unit, _ = measure(clause, [point])
            return [value, abs(value) * width.value / 100], unit, 0
        end = span(point.digits)[1]
        raise Unsure(
            f"Is that ± {width.digits} percentage points, or {width.digits}% of {point.digits}?",
            Choice("Percentage points", clause.rewritten(end, end, "%")),
            Choice(f"± {share:g}", clause.rewritten(span(width.digits)[0], clause.end, f"{share:.12g}")),
        )
    return measure(
        clause, [point._replace(unit=point.unit or width.unit), width._replace(unit=width.unit or point.unit)]
    )


def _doubt(clause: Clause) -> float:
    trusted = clause.take("trusted")
    doubt = clause.chance("doubt", 0 if trusted else _USUAL_DOUBT)
    require(
        not (trusted and trusted.ends_clause and doubt), "An estimate cannot be both trusted and doubted."
    )
    return doubt


def _df(clause: Clause) -> float | None:
    found = clause.take("df")
    require(not found or number(found.values[0]) > 0, "`df` must be above zero.")
    return number(found.values[0]) if found else None
