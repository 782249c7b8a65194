"""A formula as a starting point or a forecast, on a number or a date question."""

from lark import Token

from bot.language.grammar.values import span
from bot.language.statements.clause import Built, Clause
from bot.language.statements.expressions import Read, read_formula
from bot.language.statements.formula_words import formula_at
from core import statements as s
from core.entry import DAY
from core.formulas.arithmetic import unit_of
from core.formulas.draws import at_the_medians
from core.statements.formulas import parts_of
from core.units import CURRENCIES, DAYS, reduced

_FAR_OFF = 10


def formula_prior(clause: Clause, token: Token) -> Built:
    """`prior 20k to 40k users * 2% to 5% conversion * $30 to $50`."""
    formula, names = formula_of(clause, token)
    start = s.NumberStart(role="prior", source=formula, weight=clause.number("weight", 1))
    return clause.built(start, "weight")._replace(names=names)


def formula_forecast(clause: Clause, token: Token) -> Built:
    """The same with no keyword. In a thread, arithmetic that may be about something else is only offered."""
    formula, names = formula_of(clause, token)
    is_meant = clause.context.direct or clause.lead_in or _is_an_answer(clause, formula)
    built = clause.built(s.Forecast(belief=formula), inferred=True)
    return built._replace(names=names, doubt="" if is_meant else "Is that your forecast?")


def formula_of(clause: Clause, token: Token) -> Read:
    """The formula that a spotter has made one terminal of."""
    at = next(at for at, word in enumerate(clause.words) if word.start == span(token)[0])
    phrase = formula_at(clause.words, at)
    assert phrase is not None
    origin = clause.context.moment.now / DAY if clause.dialect.dated else 0
    return read_formula(phrase.tree, clause.said, clause.context, origin)


def _is_an_answer(clause: Clause, formula: s.Formula) -> bool:
    """A roll-up is. So are several ranges that come to the question's unit, and to about its size."""
    parts = list(parts_of(formula.expression))
    if any(isinstance(part, s.RollUp) for part in parts):
        return True
    if formula.references() or sum(isinstance(part, s.Range) for part in parts) < 2:
        return False
    if clause.dialect.dated:
        return True
    unit, asked = unit_of(formula.expression), reduced(clause.context.ask.unit)[0]
    if (unit in DAYS) != (asked in DAYS) or (asked in CURRENCIES and unit != asked):
        return False
    typical, size = clause.context.typical(), abs(at_the_medians(formula))
    return not typical or abs(typical) / _FAR_OFF < size < abs(typical) * _FAR_OFF
