"""What a form is: some fields, and what to do with their values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from bot.blocks import Json
from bot.language.reading import Line, Unsure
from bot.usecases.act import Act
from bot.usecases.turn import Abandoned, Turn
from bot.views.audience import Audience
from bot.views.forms.fields import input_block
from core.question import Question
from core.refusal import Refusal

Values = Mapping[str, Any]

_IN_DOUBT = "Write the figures in full here, or reply with that line in the thread."


def one_line(text: str) -> str:
    """Text without line breaks, which would start further statements."""
    return " ".join(text.split())


@dataclass(frozen=True)
class Field:
    """One input. `read` gives its text's value, or refuses it. Changing a `live` one redraws the form.

    A field is emptied when its `scope` changes between two drawings.
    """

    name: str
    label: str
    element: Json
    hint: str = ""
    read: Callable[[str], Any] = one_line
    optional: bool = False
    live: bool = False
    scope: str = ""

    @property
    def id(self) -> str:
        """The ID of its block."""
        return f"{self.name} {self.scope}".strip()

    @property
    def block(self) -> Json:
        """Its Block Kit."""
        return input_block(
            self.id, self.label, self.element, self.hint, optional=self.optional, live=self.live
        )


@dataclass(frozen=True)
class Quote:
    """What a form takes from a message. `withheld` means that its words may not go where the form posts."""

    words: str = ""
    link: str = ""
    withheld: bool = False

    @property
    def scope(self) -> str:
        """The scope of the field that holds the words, so that it empties when they must stay behind."""
        return "own" if self.withheld else ""


@dataclass(frozen=True)
class FormState:
    """All that a form is drawn from. `entered` and `prefilled` are by field ID, and empty at first."""

    audience: Audience
    id: int
    entered: Values = field(default_factory=dict)
    prefilled: Values = field(default_factory=dict)
    quote: Quote = Quote()
    findings: str = ""
    """The key of what `catch up` found."""
    option: int | None = None
    """The option whose button opened the form."""
    tag: str = ""
    """The tag of a check-in."""

    @property
    def question(self) -> Question:
        """The question, as this person may see it."""
        return self.audience.question(self.id)


@dataclass(frozen=True)
class Form:
    """A modal. `submit` and `line` are given the values by field name; a form with a `line` previews it.

    `typed` is what to put after the command if the form will not open. `permit` refuses the wrong person.
    """

    title: str
    verb: str
    typed: str
    fields: Sequence[Field]
    submit: Callable[[Turn, Values], None]
    permit: Callable[[Act], None] | None = None
    line: Callable[[Act, Values], Line] | None = None
    above: Sequence[Json] = ()
    below: Sequence[Json] = ()

    def values(self, entered: Values) -> Values:
        """Each field's value, which is empty text if it was left empty, or else the mistakes in them all."""
        values, causes = {}, dict[str, str]()
        for each in self.fields:
            text = entered.get(each.id, "")
            try:
                with blaming(each.name):
                    values[each.name] = each.read(text) if text else ""
            except Mistakes as mistakes:
                causes |= mistakes.causes
            if not (text or each.optional):
                causes[each.name] = "This is needed."
        if causes:
            raise Mistakes(causes)
        return values


class Mistakes(Abandoned):
    """What is wrong, by field name."""

    def __init__(self, causes: Values) -> None:
        super().__init__()
        self.causes = causes


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Turn a refusal into an error beside one field. This is how every form shows a mistake."""
    try:
        yield
    except Refusal as refusal:
        raise Mistakes({name: refusal.cause}) from None
    except Unsure as unsure:
        spellings = " or ".join(f"`{choice.text}`" for choice in unsure.offer.suggestions)
        raise Mistakes({name: f"{unsure.offer.question} {spellings}? {_IN_DOUBT}"}) from None
