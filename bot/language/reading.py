"""What the language is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from bot.requests import Request
from core.statements import Ask, Family, Range, Statement


@dataclass(frozen=True)
class Moment:
    """When something was typed. `zone` is called only if a date needs it, so its use can be noticed."""

    now: float
    zone: Callable[[], ZoneInfo]


@dataclass(frozen=True)
class Context:
    """All that a line's meaning may depend on. `direct` is the card's box or a command: nothing is talk."""

    ask: Ask
    closes: float | None
    moment: Moment
    direct: bool
    unit: str = ""
    """A number question's unit: as asked, or else the first in which anyone wrote."""
    proportion: Callable[[], bool] = lambda: False
    """Whether a number question's trail is a share between 0 and 1, as under a beta prior."""
    count_tag: Callable[[str], tuple[int, int]] = lambda _tag: (0, 0)
    """Of the channel's resolved yes/no questions with a tag: how many were yes, and how many there are."""
    saved_prior: Callable[[str], Family | Range | None] = lambda _name: None


@dataclass(frozen=True)
class Line:
    """One understood line. `text` is the line as typed and `label` its free words, both as plain text.

    `interpreted` means that the reading is worth showing back: a forecast given as odds, or in a sentence.
    """

    meaning: Statement | Request
    text: str
    label: str = ""
    interpreted: bool = False


@dataclass(frozen=True)
class Choice:
    """One button of an offer. Clicking it says `text` directly, in place of the whole message."""

    caption: str
    text: str


class Unsure(Exception):
    """The message might be a statement. Nothing is recorded, and its author alone gets these choices."""

    def __init__(self, question: str, *choices: Choice) -> None:
        super().__init__(question)
        self.question = question
        self.choices = choices


class Unconfirmed(Unsure):
    """The message was understood, but what it would do needs its author's word first."""
