"""What every kind's forms have, and the fields that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from bot.language.statements.strengths import impression
from bot.slack.forms.form import Field
from bot.slack.forms.phrasings import Phrasing
from bot.views.forms.fields import box, select
from core import statements as s

_STRENGTHS = ("weak", "moderate", "strong", "very strong")
AMBIGUOUS = "It cannot be judged, so score nobody"


def text_field(name: str, label: str, example: str, read: Callable[[str], Any], hint: str = "") -> Field:
    """A short box, whose text is given to `read`."""
    return Field(name, label, box(example, most=100), hint, read)


def gut_feeling(up: str, down: str) -> Field:
    """Eight steps, from a very strong sign of one thing to a very strong sign of the other."""
    steps = {f"{name.capitalize()} sign of {up}": impression(name) for name in reversed(_STRENGTHS)}
    steps |= {f"{name.capitalize()} sign of {down}": impression(name, against=True) for name in _STRENGTHS}
    element = select({caption: caption for caption in steps})
    return Field("impression", "Which way does it point, and how strongly?", element, read=steps.get)


class KindForms(ABC):
    """The phrasings that each form offers, and a line to type if the form will not open."""

    caption: str
    """The kind, as a choice in the form that asks a question."""
    start_example: str
    evidence_example: str
    outcome_example: str
    evidence_prompt = "What does it tell us?"

    def __init__(self, ask: s.Ask) -> None:
        self.ask = ask

    @abstractmethod
    def starts(self) -> list[Phrasing]:
        """The ways to give a starting point."""

    @abstractmethod
    def evidence(self) -> list[Phrasing]:
        """The ways to give evidence."""

    @abstractmethod
    def outcomes(self) -> list[Phrasing]:
        """The ways to say how it turned out."""
