"""A formula as a starting point or a forecast, on a number or a date question."""

from lark import Token

from bot.language.grammar.values import span
from bot.language.reading import Context
from bot.language.statements.clause import Built, Clause
from bot.language.statements.dialects import dialect_of
from bot.language.statements.expressions import Read, read_formula
from bot.language.statements.formula_words import formula_at
from bot.language.tokens.lexer import split
from bot.language.tokens.numbers import number
from bot.language.tokens.text import TextLine, quote
from core import statements as s
from core.entry import DAY
from core.formulas.arithmetic import unit_of
from core.formulas.draws import at_the_medians
from core.refusal import Refusal, require
from core.statements.formulas import parts_of
from core.units import CURRENCIES, DAYS, reduced

_FAR_OFF = 10


def formula_prior(clause: Clause, token: Token) -> Built:
    """`prior 20k to 40k users * 2% to 5% conversion * $30 to $50`."""
    formula, names = formula_of(clause, token)
    require(
        any(isinstance(part, s.Range | s.Reference) for part in parts_of(formula.expression)),
        "Every part of that is a single number, so it leaves no room for doubt. Make at least one a range.",
    )
    start = s.NumberStart(role="prior", source=formula, weight=clause.number("weight", 1))
    return clause.built(start, "weight", "related")._replace(names=names)


def formula_forecast(clause: Clause, token: Token) -> Built:
    """The same with no keyword. In a thread, arithmetic that may be about something else is only offered."""
    formula, names = formula_of(clause, token)
    is_meant = clause.context.direct or clause.lead_in or _is_an_answer(clause, formula)
    built = clause.built(s.Forecast(belief=formula), "related", inferred=True)
    return built._replace(names=names, doubt="" if is_meant else "Is that your forecast?")


def formula_of(clause: Clause, token: Token) -> Read:
    """The formula that a spotter has made one terminal of."""
    at = next(at for at, word in enumerate(clause.words) if word.start == span(token)[0])
    phrase = formula_at(clause.words, at, clause.context.asked)
    assert phrase is not None
    formula, names = read_formula(phrase.tree, clause.said, clause.context, _origin(clause.context))
    if related := clause.one("related"):  # set off from the formula, as in brackets or on the next line
        formula = s.Formula.model_validate(dict(formula) | {"related": number(related.values[0], -2)})
    return Read(formula, names)


def whole_formula(text: str, context: Context) -> Read:
    """A text that must be a formula and nothing else, as in a form's field."""
    said = TextLine.of(text)
    words = split(said.mask)
    require(words, "Give a formula, such as `20 to 40 * 3`.")
    phrase = formula_at(words, 0, context.asked)
    stop = phrase.stop if phrase else 0
    if phrase is None or any(word.text not in (".", "?", "=") for word in words[stop:]):
        raise Refusal(f"I can't read the formula from {quote(text[words[stop].start :])} on.")
    return read_formula(phrase.tree, said, context, _origin(context))


def _origin(context: Context) -> float:
    return context.moment.now / DAY if dialect_of(context).dated else 0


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
