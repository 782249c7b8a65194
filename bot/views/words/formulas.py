"""What is said of a formula: the input that matters most, and how its parts are taken to move together."""

from bot.language.statements.expressions import printed_term
from bot.views.words.figures import percent
from core.formulas.influence import Influence, influences
from core.formulas.inputs import Input
from core.statements import Formula

_NOTICEABLE = 0.01


def input_name(each: Input, names: dict[int, str]) -> str:
    """An input by the name that it was given, or else as it was typed."""
    typed, name = printed_term(each.term, {}), names.get(each.name) if each.name is not None else None
    return f"{typed} {name}" if name else typed


def matters_most(formula: Formula, label: str) -> str:
    """A sentence on the weightiest input, if there are several to choose from."""
    found = influences(formula)
    if len(found) < 2:
        return ""
    name = input_name(found[0].input, formula.names_in(label))
    return f"What matters most is {name}: {_if_known(found[0])}."


def _if_known(influence: Influence) -> str:
    if influence.shrink < _NOTICEABLE:
        return "but knowing it alone would hardly narrow the range"
    return f"knowing it would narrow the range by about {influence.shrink:.0%}"


def dependence(formula: Formula) -> str:
    """A sentence on whether the parts are independent, if there are several."""
    if len(influences(formula)) < 2:
        return ""
    if formula.related:
        return f"The parts are taken as {percent(formula.related, certain=True)} related."
    return "The parts are taken as independent. If they tend to move together, add `related 30%`."


def influence_table(formula: Formula, label: str, most: int = 8) -> list[list[str]]:
    """The weightiest inputs, and how far the range would narrow if each were known."""
    names = formula.names_in(label)
    rows = [[input_name(each.input, names), f"{each.shrink:.0%}"] for each in influences(formula)[:most]]
    return [["If this were known", "Range narrows by"], *rows]
