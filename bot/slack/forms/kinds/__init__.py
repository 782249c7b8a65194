"""What the forms ask about each kind of question: its starting points, its evidence and its outcome."""

from bot.slack.forms.kinds.base import KindForms
from bot.slack.forms.kinds.discrete import ChoiceForms, DecisionForms, YesNoForms
from bot.slack.forms.kinds.quantity import DateForms, NumberForms
from core import statements as s

KIND_FORMS: dict[s.KindName, type[KindForms]] = {
    "yesno": YesNoForms,
    "choice": ChoiceForms,
    "number": NumberForms,
    "date": DateForms,
    "decision": DecisionForms,
}


def forms_for(ask: s.Ask) -> KindForms:
    """The forms for a question's kind."""
    return KIND_FORMS[ask.kind](ask)
