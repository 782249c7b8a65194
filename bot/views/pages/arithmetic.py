"""The reply to a formula in `calc`."""

import numpy as np

from bot.blocks import Message, Row, bold, grid, message, tip
from bot.language.commands.calculations import Arithmetic
from bot.views.audience import Audience
from bot.views.words import figures
from bot.views.words.formulas import dependence, influence_table, matters_most, ranked
from core import links
from core.entry import DAY
from core.formulas.draws import sample, unit_given
from core.refusal import require
from core.statements import Formula
from core.units import CHANCE, DATE, reduced


def arithmetic(audience: Audience, typed: Arithmetic) -> Message:
    """A formula's range, and what it would help to know. Questions count as they now stand."""
    formula = links.filled_in(typed.formula, audience.question, audience.now)
    unit = unit_given(formula)
    if unit == DATE:
        formula = formula.model_copy(update={"origin": audience.now / DAY})
    elif unit != CHANCE:
        formula = formula.model_copy(update={"unit": unit, "per": reduced(unit)[1]})
    lines = [_answer(audience, formula)]
    if not ranked(formula):
        return message(*lines)
    lines.append([matters_most(formula, typed.label)])
    small = f"Each range is a 90% interval. {dependence(formula, advising=True)}"
    return message(*lines, then=[grid(influence_table(formula, typed.label)), tip(small)])


def _answer(audience: Audience, formula: Formula) -> Row:
    values = sample(formula)
    happens = values[np.isfinite(values)]
    require(len(happens), "That date never comes.")
    low, median, high = np.quantile(happens, [0.05, 0.5, 0.95], method="inverted_cdf").tolist()
    zone = audience.store.people.get(audience.viewer or "").zone

    def shown(x: float) -> str:
        if formula.origin:
            return figures.day(x * DAY, zone, audience.now)
        digits = figures.digits_for(x, high - low) if happens[0] < happens[-1] else 10
        is_noise = abs(x) < (high - low) / 1000 and happens[0] < 0
        return figures.number(0 if is_noise else x, digits, formula.unit)

    if values[0] == values[-1]:
        return [bold(shown(median))]
    row: Row = [bold(shown(median)), f"  90% likely between {shown(low)} and {shown(high)}"]
    if len(happens) < len(values):
        return [
            *row,
            f" if it happens; {figures.percent(1 - len(happens) / len(values))} that it never does.",
        ]
    return [*row, "." if formula.origin else f". The mean is {shown(float(happens.mean()))}."]
