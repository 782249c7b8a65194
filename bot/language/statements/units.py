"""The units in a line on a number question, held against the question's own."""

from typing import Any

from lark import Tree

from bot.language.grammar.values import Amount, days_in, number, span
from bot.language.reading import Choice, Unsure
from bot.language.statements.clause import Clause, quote
from core.refusal import Refusal, require
from core.statements import Family

_SIGNS = frozenset("%$€£")
_LENGTHS = frozenset({"mean", "sd", "loc", "scale", "lo", "hi", "median"})


def check_before(clause: Clause, tree: Tree[Any]) -> None:
    """Stop at a unit that is not the question's: "2-3 days" says nothing about a price."""
    amounts = _amounts(tree)
    if any(tree.find_data("cases")):
        _ask_about_count(clause, amounts)
    shares = [width for spread in tree.find_data("spread") for width in _amounts(spread) if width.unit == "%"]
    unit = clause.context.ask.unit
    for amount in amounts:
        if not any(amount is share for share in shares) and _clashes(amount.unit, unit):
            clause.talk_if(True)
            raise Refusal(f"This question is in {quote(unit)}, and that is in {quote(amount.unit)}.")


def check_after(clause: Clause, tree: Tree[Any]) -> None:
    """Ask about a statement whose unit would change the question's scale."""
    amounts = _amounts(tree) + [
        each.values[0] for each in clause.modifiers if each.name == "median" and each.taken
    ]
    written = {amount.unit for amount in amounts}
    if "%" in written and is_share(clause):
        line = _as_shares(clause, tree, amounts)
        raise Unsure(
            f"This question is a share between 0 and 1. Did you mean {quote(line)}?", Choice("Yes", line)
        )
    if not clause.context.ask.unit and any(map(days_in, written)) and tree.data != "chance_of":
        clause.confirm()


def is_share(clause: Clause) -> bool:
    """Whether 25% has to be written 0.25 on this question."""
    ask = clause.context.ask
    return not ask.signed and ask.unit != "%" and clause.context.proportion()


def in_question_unit(clause: Clause, tree: Tree[Any], shape: Family) -> Family:
    """`normal mean 21 days sd 7 days` on a question in weeks."""
    written = {days for amount in _amounts(tree) if (days := days_in(amount.unit))}
    require(len(written) < 2, "Give the parameters in one unit of time.")
    asked = days_in(clause.context.ask.unit)
    factor = written.pop() / asked if written and asked else 1
    parameters = {key: value * (factor if key in _LENGTHS else 1) for key, value in shape.parameters.items()}
    return shape.model_copy(update={"parameters": parameters})


def _amounts(tree: Tree[Any]) -> list[Amount]:
    return list(tree.scan_values(lambda value: isinstance(value, Amount)))


def _clashes(written: str, unit: str) -> bool:
    if not (written and unit) or written in unit.lower().split():
        return False
    if days_in(written):
        return not days_in(unit)
    return unit in _SIGNS or bool(days_in(unit))


def _ask_about_count(clause: Clause, cases: list[Amount]) -> None:
    """In `12, 15, 31, 3 quarters` the last number may only count the others."""
    *others, last = cases
    start = span(last.digits)[0]
    before = clause.said.text[:start].rstrip()
    noun = days_in(last.unit) or (clause.rest and clause.rest[0].kind == "WORD")
    counts = last.digits == str(len(others)) and len(others) > 1 and before.endswith(",")
    if noun and counts and not (days_in(last.unit) and days_in(clause.context.ask.unit)):
        rest = clause.said.text[start:]
        raise Unsure(
            f"Is {last.digits} one of the cases, or how many there are?",
            Choice("How many there are", f"{before[:-1]}: {rest}"),
            Choice("One of the cases", f"{before[:-1]} and {rest}"),
        )


def _as_shares(clause: Clause, tree: Tree[Any], amounts: list[Amount]) -> str:
    """The line with its percentages as decimals. In `20 to 30%` the sign is for both numbers."""
    if any(tree.find_data("family")) or clause.take("oom"):
        amounts = [amount for amount in amounts if amount.unit == "%"]
    elif any(tree.find_data("spread")) and not amounts[0].unit and amounts[0].value < 1:
        amounts = amounts[1:]
    line = clause.said.text
    for amount in sorted(amounts, key=lambda each: span(each.digits), reverse=True):
        start, end = span(amount.digits)
        if amount.unit == "%":
            end = next(word.end for word in clause.words if word.start >= end)
        line = f"{line[:start]}{number(amount.digits, -2):.12g}{line[end:]}"
    return line
