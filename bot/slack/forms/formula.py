"""The way of giving a starting point as a formula."""

from bot.language.statements.formulas import whole_formula
from bot.slack.forms.form import Field
from bot.slack.forms.phrasings import Phrasing
from bot.views.forms.fields import box
from core.statements import NumberStart
from core.statements.formulas import BETWEEN_NAMES

_LONGEST = 1000
_HINT = "Use + - * / and brackets. A part is a number, a range that you are 90% sure of, or a question: Q6."


def from_parts(example: str) -> Phrasing:
    """A field for a formula, which is read as it would be after `prior`."""
    return Phrasing(
        "I can work it out from its parts",
        [Field("formula", "How do the parts add up?", box(example, most=_LONGEST), _HINT)],
        lambda context, text: NumberStart(role="prior", source=whole_formula(text, context).formula),
        "formula",
        names=lambda context, text: BETWEEN_NAMES.join(whole_formula(text, context).names),
    )
