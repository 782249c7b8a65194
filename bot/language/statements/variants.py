"""Figures on a number question that can be read in more than one way, such as `2 to 5M`.

Each way is the same clause with other amounts in it, so nothing is parsed again.
"""

import math
import re
from dataclasses import replace
from typing import NamedTuple

from lark import Tree

from bot.language.grammar.values import Amount, days_in, span
from bot.language.statements.clause import Clause
from bot.language.statements.estimates import is_relative
from bot.language.statements.units import in_question_scale, question_scale
from bot.language.tokens.numbers import scale_of

_DOTTED = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_SAME_SCALE = "Are those numbers all on the same scale?"
_FAR_OFF, _NEAR = 2, 1
"""In orders of magnitude from the present answer."""


class Variants(NamedTuple):
    """The ways to read a clause, best first, and what to ask if there are several."""

    question: str
    clauses: list[Clause]


def variants(clause: Clause) -> Variants:
    """The first doubt about a clause's figures, or else the clause alone."""
    amounts = clause.figures(Amount) if clause.dialect.numeric else []
    of_shares = _percent_of_a_share, _fraction_of_a_share, _points_or_share
    doubts = (_shared_scale, _count_of_cases, *of_shares, _dotted, _scale_left_out)
    for doubt in doubts if amounts else ():
        if found := doubt(clause, amounts):
            return Variants(found.question, list(map(in_question_scale, found.clauses)))
    return Variants("", [in_question_scale(clause)])


def _times_ten_to(clause: Clause, power: int, amounts: list[Amount]) -> Clause:
    changed = {span(each.digits): each._replace(power=each.power + power) for each in amounts}
    return clause.with_amounts(lambda each: changed.get(span(each.digits), each))


def _shared_scale(clause: Clause, amounts: list[Amount]) -> Variants | None:
    """`2 to 5 million` may start at two or at two million, unless the present answer settles it."""
    last = max(amounts, key=lambda each: abs(each.value))
    power = scale_of(last.digits)
    only_the_spread = clause.has("spread") and last is amounts[1] and not scale_of(amounts[0].digits)
    if power and only_the_spread and amounts[0].value:  # `13 ± 1k`
        return Variants(_SAME_SCALE, [_times_ten_to(clause, power, amounts[:1]), clause])
    bare = [a for a in amounts if not scale_of(a.digits) and 0 < abs(a.value) * 10**power < abs(last.value)]
    if not (power and bare and (clause.has("range") or clause.has("cases"))):
        return None
    shared, typical = _times_ten_to(clause, power, bare), clause.context.typical()
    if question_scale(clause) or (typical and _orders_apart(typical, last.value) < _NEAR):
        return Variants("", [shared])
    return Variants(_SAME_SCALE, [shared, clause])


def _count_of_cases(clause: Clause, amounts: list[Amount]) -> Variants | None:
    """In `12, 15, 31, 3 quarters` the last number may only count the others."""
    *others, last = amounts
    text, (start, end) = clause.said.mask, span(last.digits)
    counts = (
        last.digits == str(len(others)) != "1" and text[:start].endswith(", ") and text[end:][1:2].isalpha()
    )
    if not (clause.has("cases") and counts) or (days_in(last.unit) and days_in(clause.context.ask.unit)):
        return None
    stop = sum(word.start < start for word in clause.words) - 1
    fewer = replace(clause, parts=[Tree("cases", list(others))], stop=stop)
    return Variants(f"Is {last.digits} how many cases there are, or one of them?", [fewer, clause])


def _percent_of_a_share(clause: Clause, amounts: list[Amount]) -> Variants | None:
    """Under a beta prior, 25% is 0.25. In `20 to 30%` the sign is for both, but not in `0.25 ± 3%`."""
    ask, in_percent = clause.context.ask, [each for each in amounts if each.unit == "%"]
    if not in_percent or ask.signed or ask.unit == "%" or not clause.context.proportion():
        return None
    is_mixed = clause.has("family") or clause.every("oom") or (clause.has("spread") and amounts[0].value < 1)
    shares = _times_ten_to(clause, -2, in_percent if is_mixed else amounts)
    question = "This question is a share between 0 and 1. Is this what you meant?"
    return Variants(question, [shares.with_amounts(lambda each: each._replace(unit=""))])


def _fraction_of_a_share(clause: Clause, amounts: list[Amount]) -> Variants | None:
    """On a share, `0.2 to 0.5` with no sign may be fractions of 1, unless the answer is that small."""
    context, sizes = clause.context, [abs(each.value) for each in amounts]
    if context.ask.scale != "share" or any(each.unit for each in amounts) or not 0 < max(sizes) <= 1:
        return None
    typical = context.typical()
    if clause.has("family") or clause.every("oom") or (typical is not None and typical < 3 * max(sizes)):
        return None
    as_percent = clause.with_amounts(lambda each: each._replace(unit="%"))
    as_fractions = _times_ten_to(as_percent, 2, as_percent.figures(Amount))
    if re.search(r"(?i)\b(?:fraction|proportion)\b", context.title):
        return Variants("", [as_fractions])
    return Variants("This question is in percent. Which did you mean?", [as_fractions, as_percent])


def _points_or_share(clause: Clause, amounts: list[Amount]) -> Variants | None:
    """`13 ± 2%`, where nothing says whether 13 is a percentage."""
    point = amounts[0]
    has_unit = point.unit or clause.context.ask.unit or scale_of(point.digits)
    is_whole = clause.context.ask.scale == "count"
    if has_unit or is_whole or not (clause.has("spread") and is_relative(clause.context, point, amounts[1])):
        return None
    question = f"Is that ± {amounts[1].digits} percentage points, or a share of {point.digits}?"
    return Variants(question, [clause.with_amounts(lambda each: each._replace(unit="%")), clause])


def _dotted(clause: Clause, amounts: list[Amount]) -> Variants | None:
    """`1.000 to 2.500`, where no other figure shows that the dot is a decimal point."""
    dotted = [each for each in amounts if "." in each.digits]
    if not dotted or not all(_DOTTED.fullmatch(each.digits) and each.unit != "%" for each in dotted):
        return None
    question = f"Is the dot in `{dotted[0].digits}` for thousands, or a decimal point?"
    return Variants(question, [_times_ten_to(clause, 3, dotted), clause])


def _scale_left_out(clause: Clause, amounts: list[Amount]) -> Variants | None:
    """`40 to 60` where the others say `45k to 55k`, and `45,000` where the question is in thousands.

    An estimate that is far off is recorded, because the inference itself allows that it may be junk.
    """
    if clause.has("family") or clause.every("oom") or clause.rule.startswith(("chance", "estimate")):
        return None
    if clause.has("spread") and is_relative(clause.context, *amounts[:2]):
        amounts = amounts[:1]
    size = max(abs(each.value) for each in in_question_scale(clause).figures(Amount)[: len(amounts)])
    typical, asked, powers = clause.context.typical(), question_scale(clause), []
    is_bare = not any(scale_of(each.digits) for each in amounts)
    if typical is None and asked and is_bare and size >= 10**asked:
        powers = [-asked]
    elif size and typical and _orders_apart(size, typical) > _FAR_OFF:
        powers = [power for power in (3, -3, 6, -6) if _orders_apart(size * 10**power, typical) < _NEAR]
    scale = clause.dialect.scale
    powers = [power for power in powers if scale.grain <= size * 10**power <= scale.high]
    question = "That is on a different scale from the rest of this question. Which did you mean?"
    return Variants(question, [_times_ten_to(clause, powers[0], amounts), clause]) if powers else None


def _orders_apart(one: float, other: float) -> float:
    return abs(math.log10(abs(one / other)))
