"""The units in a line on a number question, held against the question's own."""

from bot.language.grammar.values import Amount, days_in
from bot.language.statements.clause import Clause
from bot.language.tokens.numbers import scale_of
from core.units import power_in


def question_scale(clause: Clause) -> int:
    """The power of ten in a unit such as `$k` or `millions`."""
    return power_in(clause.context.ask.unit)


def in_question_scale(clause: Clause) -> Clause:
    """On a question in `$k`, both `$45k` and `45` are 45."""
    asked, unit = question_scale(clause), clause.context.ask.unit

    def converted(amount: Amount) -> Amount:
        in_full = scale_of(amount.digits) or amount.power >= asked
        power = amount.power - asked if in_full else amount.power
        return amount._replace(power=power, unit=unit if amount.unit in unit else amount.unit)

    return clause.with_amounts(converted) if asked else clause


def foreign_unit(clause: Clause) -> str:
    """A unit in the clause that is not the question's: "2-3 days" says nothing about a price."""
    unit = clause.context.ask.unit
    amounts = clause.figures(Amount) if unit else []
    if amounts and clause.has("spread") and amounts[1].unit == "%":  # `$400 ± 10%`
        del amounts[1]
    for written in filter(None, (amount.unit for amount in amounts)):
        if bool(days_in(written)) != bool(days_in(unit)) and written not in unit.lower().split():
            return written
        if unit[0] in "%$€£" and written != unit[0]:
            return written
    return ""
