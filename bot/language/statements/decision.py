"""The statements of a decision, from the rules of `grammar/decision.lark`."""

import zlib
from collections.abc import Sequence

from lark import Token

from bot.language.statements.clause import Built, Clause
from bot.language.statements.expressions import read_formula
from bot.language.statements.formula_words import formula_at
from bot.language.statements.options import position
from core.formulas.arithmetic import unit_of
from core.refusal import Refusal, require
from core.statements import Constant, Formula, Named, Payoff, Range, Resolve
from core.units import CURRENCIES, DAYS


def payoff(clause: Clause, option: Token) -> Built:
    """`Buy = Q7 * $1M - ($50k to $200k)`."""
    phrase = formula_at(clause.words, clause.stop, clause.context.asked)
    if phrase is None:
        raise Refusal("After `=`, give what that option would bring: a number, a range or a formula.")
    require(
        all(word.text != "=" for word in clause.words[phrase.stop :]), "Give each payoff a line of its own."
    )
    formula, names = read_formula(phrase.tree, clause.said, clause.context)
    require(
        not (formula.unit in CURRENCIES and unit_of(formula.expression) in (*DAYS, "%")),
        f"The payoffs are in `{formula.unit}`, and that is in `{unit_of(formula.expression)}`. "
        "Multiply it by what one is worth.",
    )
    meaning = Payoff(
        option=position(option, clause.context.ask.options), formula=formula, marks=marks_of(names)
    )
    doubt = "Is that what this option would bring?" if _may_be_talk(clause, formula) else ""
    return Built((meaning,), frozenset(clause.words[: phrase.stop]), doubt, names=names)


def _may_be_talk(clause: Clause, formula: Formula) -> bool:
    """In a thread, "Build = 3 engineers" and "Build = 6 months" say what it takes, and not what it brings."""
    whole = formula.expression
    counts_things = (
        isinstance(whole, Named) and isinstance(whole.term, Constant | Range) and not whole.term.unit
    )
    is_a_length = formula.unit in DAYS and not clause.context.ask.unit
    return not clause.context.direct and (counts_things or is_a_length)


def marks_of(names: Sequence[str]) -> tuple[int, ...]:
    """A checksum of each name, too short to give the name away."""
    return tuple(zlib.crc32(name.casefold().encode()) % 256 for name in names)


def choose(clause: Clause, option: Token) -> Built:
    """`choose Buy because it is ready now`. The reason is the label."""
    require(
        not any(each.first for each in clause.every("also")),
        "Choose one option. To take none of them, `resolve ambiguous`.",
    )
    return clause.built(Resolve(outcome=clause.dialect.outcome(option)))
