"""Figures that can be read in more than one way, such as `2 to 5M`, and figures in the wrong unit.

Each way is the same clause with other values in it, so nothing is parsed again.
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from lark import Tree

from bot.language.grammar.values import Amount, Spelled, days_in, span
from bot.language.statements.clause import Clause
from bot.language.statements.estimates import is_relative
from bot.language.tokens.numbers import power_of, scale_of
from bot.language.tokens.text import quote

Figure = TypeVar("Figure", Amount, Spelled)

_SIGNS = frozenset("%$€£")
_SCALED_UNIT = re.compile(r"[$€£] ?(k|m|mm|bn?)|(thousand|million|billion)s?", re.IGNORECASE)
_DOTTED = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_FAR_OFF, _NEAR = 2, 1
"""In orders of magnitude from the present answer."""


class Variants(NamedTuple):
    """The ways to read a clause, best first, and what to ask if there are several."""

    question: str
    clauses: list[Clause]


def variants(clause: Clause) -> Variants:
    """The first doubt about a clause's figures, or else the clause alone."""
    if clause.context.ask.kind != "number":
        return _one_or_all(clause) or Variants("", [clause])
    found = _shared_scale(clause) or _count_of_cases(clause) or _points_or_share(clause) or _dotted(clause)
    found = found or _percent_of_a_share(clause) or _scale_left_out(clause) or Variants("", [clause])
    return Variants(found.question, [_in_question_scale(each) for each in found.clauses])


def figures(clause: Clause, sort: type[Figure]) -> list[Figure]:
    """The figures of one sort in a clause's rule, and in a median that follows it."""
    values = [*clause.parts, *(each.values[0] for each in clause.every("median"))]
    return [value for value in _leaves(values) if isinstance(value, sort)]


def _leaves(values: list[Any]) -> Iterator[Any]:
    for value in values:
        yield from _leaves(value.children) if isinstance(value, Tree) else (value,)


def _with(clause: Clause, sort: type[Figure], change: Callable[[Figure], Figure]) -> Clause:
    def changed(value: Any) -> Any:
        if isinstance(value, Tree):
            return Tree(value.data, [changed(child) for child in value.children])
        return change(value) if isinstance(value, sort) else value

    modifiers = [each._replace(values=list(map(changed, each.values))) for each in clause.modifiers]
    return replace(clause, parts=list(map(changed, clause.parts)), modifiers=modifiers)


def _times_ten_to(clause: Clause, power: int, amounts: list[Amount]) -> Clause:
    places = {span(each.digits) for each in amounts}
    return _with(
        clause, Amount, lambda a: a._replace(power=a.power + power) if span(a.digits) in places else a
    )


def _one_or_all(clause: Clause) -> Variants | None:
    """`1` is 1% or certainty, unless it is a count or stands among other percentages."""
    chances = figures(clause, Spelled)
    if len(chances) != 1 or not (chances[0].unmarked and chances[0].first == "1" and not chances[0].second):
        return None
    if clause.context.ask.kind == "choice" and clause.rule == "base_rate":
        return None
    ways = [Spelled(chances[0].first.update(value=digits), percent=True) for digits in ("1", "100")]
    return Variants("Is that 1% or 100%?", [_with(clause, Spelled, lambda _, way=way: way) for way in ways])  # type: ignore[misc]


def _shared_scale(clause: Clause) -> Variants | None:
    """`2 to 5 million` may start at two or at two million, unless the present answer settles it."""
    amounts = figures(clause, Amount)
    if not any(Tree("", list(clause.parts)).find_data("range")) or not amounts:
        return None
    last = max(amounts, key=lambda each: abs(each.value))
    power = scale_of(last.digits)
    bare = [
        each for each in amounts if not scale_of(each.digits) and 0 < abs(each.value) * 10**power < last.value
    ]
    if not (power and bare):
        return None
    shared = _times_ten_to(clause, power, bare)
    typical = clause.context.typical()
    if _question_scale(clause) or (typical and _orders_apart(typical, last.value) < _NEAR):
        return Variants("", [shared])
    return Variants(f"Where does that range start, at {quote(bare[0].digits)}?", [shared, clause])


def _count_of_cases(clause: Clause) -> Variants | None:
    """In `12, 15, 31, 3 quarters` the last number may only count the others."""
    if clause.rule not in ("base_rate", "trend"):
        return None
    *others, last = figures(clause, Amount)
    at = next(i for i, word in enumerate(clause.words) if word.start == span(last.digits)[0])
    has_noun = any(word.kind == "WORD" for word in clause.words[at + 1 : at + 2])
    in_time = days_in(last.unit) and days_in(clause.context.ask.unit)
    if (
        not (last.digits == str(len(others)) != "1" and clause.words[at - 1].text == "," and has_noun)
        or in_time
    ):
        return None
    fewer = replace(clause, parts=[Tree("cases", list(others))], stop=at - 1)
    return Variants(f"Is {last.digits} how many cases there are, or one of them?", [fewer, clause])


def _points_or_share(clause: Clause) -> Variants | None:
    """`13 ± 2%`, where nothing says whether 13 is a percentage."""
    if not any(Tree("", list(clause.parts)).find_data("spread")) or _is_share(clause) or clause.every("oom"):
        return None
    point, width = figures(clause, Amount)[:2]
    has_unit = point.unit or clause.context.ask.unit or scale_of(point.digits)
    if has_unit or not is_relative(clause.context, point, width):
        return None
    question = f"Is that ± {width.digits} percentage points, or {width.digits}% of {point.digits}?"
    return Variants(question, [_with(clause, Amount, lambda each: each._replace(unit="%")), clause])


def _dotted(clause: Clause) -> Variants | None:
    """`1.000 to 2.500`, where no other figure shows that the dot is a decimal point."""
    amounts = [each for each in figures(clause, Amount) if "." in each.digits]
    if not amounts or not all(_DOTTED.fullmatch(each.digits) and each.unit != "%" for each in amounts):
        return None
    question = f"Is the dot in {quote(amounts[0].digits)} for thousands, or a decimal point?"
    return Variants(question, [_times_ten_to(clause, 3, amounts), clause])


def _is_share(clause: Clause) -> bool:
    """Whether 25% has to be written 0.25 on this question."""
    ask = clause.context.ask
    return not ask.signed and ask.unit != "%" and clause.context.proportion()


def _percent_of_a_share(clause: Clause) -> Variants | None:
    """In `20 to 30%` the sign is for both numbers, but not in `0.25 ± 3%` or a family's parameters."""
    amounts, tree = figures(clause, Amount), Tree("", list(clause.parts))
    if not any(each.unit == "%" for each in amounts) or not _is_share(clause):
        return None
    if (
        any(tree.find_data("family"))
        or clause.every("oom")
        or (any(tree.find_data("spread")) and amounts[0].value < 1)
    ):
        amounts = [each for each in amounts if each.unit == "%"]
    shares = _with(_times_ten_to(clause, -2, amounts), Amount, lambda each: each._replace(unit=""))
    return Variants("This question is a share between 0 and 1. Is this what you meant?", [shares])


def _scale_left_out(clause: Clause) -> Variants | None:
    """`40 to 60` where the others say `45k to 55k`, and `45,000` where the question is in thousands."""
    amounts, asked = figures(clause, Amount), _question_scale(clause)
    if not amounts or clause.rule not in ("forecast", "point_forecast", "resolve", "resolved", "base_rate"):
        return None
    size = max(abs(each.value) for each in figures(_in_question_scale(clause), Amount))
    typical = clause.context.typical()
    if typical is None:
        powers = [-asked] if asked and size >= 10**asked else []
    elif size and typical and _orders_apart(size, typical) > _FAR_OFF:
        powers = [power for power in (3, -3, 6, -6) if _orders_apart(size * 10**power, typical) < _NEAR]
    else:
        powers = []
    if not powers:
        return None
    question = "That is on a different scale from the rest of this question. Which did you mean?"
    return Variants(question, [_times_ten_to(clause, powers[0], amounts), clause])


def _orders_apart(one: float, other: float) -> float:
    return abs(math.log10(abs(one / other)))


def _question_scale(clause: Clause) -> int:
    """The power of ten in a unit such as `$k` or `millions`."""
    found = _SCALED_UNIT.fullmatch(clause.context.ask.unit)
    return power_of(found[1] or found[2]) if found else 0


def _in_question_scale(clause: Clause) -> Clause:
    """On a question in `$k`, both `$45k` and `45` are 45."""
    asked, unit = _question_scale(clause), clause.context.ask.unit

    def converted(amount: Amount) -> Amount:
        in_full = scale_of(amount.digits) or amount.power >= asked
        power = amount.power - asked if in_full else amount.power
        return amount._replace(power=power, unit=unit if amount.unit in unit else amount.unit)

    return _with(clause, Amount, converted) if asked else clause


def foreign_unit(clause: Clause) -> str:
    """A unit in the clause that is not the question's: "2-3 days" says nothing about a price."""
    unit = clause.context.ask.unit
    if clause.context.ask.kind != "number" or not unit:
        return ""
    widths = [tree.children[0] for tree in Tree("", list(clause.parts)).find_data("spread")]
    for amount in figures(clause, Amount):
        written = amount.unit
        if not written or written in unit.lower().split() or (written == "%" and amount in widths):
            continue
        if (
            not days_in(unit)
            if days_in(written)
            else days_in(unit) or (unit[0] in _SIGNS and written != unit[0])
        ):
            return written
    return ""
