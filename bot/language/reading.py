"""What the readers are given, and the four things that reading a message can come to."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.requests import Command, Request
from core.statements import Ask, Family, KindName, Range, Statement

Meaning = Statement | Request
Tagged = Callable[[str, KindName], list[int]]


@dataclass(frozen=True)
class Moment:
    """When something was typed. `zone` is called only if a date needs it, so its use can be noticed."""

    now: float
    zone: Callable[[], ZoneInfo]


Asked = Callable[[int], Ask | None]
"""Finds what another question of the channel asks."""


@dataclass(frozen=True)
class Context:
    """All that a message's meaning may depend on. `direct` means that it was said to the bot itself."""

    ask: Ask
    closes: float | None
    moment: Moment
    direct: bool
    title: str = ""
    id: int = 0
    resolved: bool = False
    after_aside: bool = False
    """Whether the message before it in the thread asked about something other than the question."""
    typical: Callable[[], float | None] = lambda: None
    """The middle of a number question's present answer, as far as the writer may see it."""
    proportion: Callable[[], bool] = lambda: False
    """Whether a number question's trail is a share between 0 and 1, as under a beta prior."""
    count_tag: Callable[[str], tuple[int, int]] = lambda _tag: (0, 0)
    """Of the channel's resolved yes/no questions with a tag: how many were yes, and how many there are."""
    tagged: Tagged = lambda _tag, _kind: []
    """The channel's other questions of one kind that have a tag."""
    parts: Container[int] = ()
    """The questions that its lines use."""
    saved_prior: Callable[[str], Family | Range | None] = lambda _name: None
    asked: Asked = lambda _id: None
    """What another question asks, if it is in the same channel."""


@dataclass(frozen=True)
class Line:
    """One statement or request. `text` is the line and `label` its free words, both as plain text.

    `interpreted` means that the reading is worth showing back: a forecast given as odds, or in a sentence.
    """

    meaning: Meaning
    text: str
    label: str = ""
    interpreted: bool = False


class Suggestion(NamedTuple):
    """One button of an offer, and the lines that it records in place of the whole message."""

    caption: str
    lines: tuple[Line, ...]

    @property
    def text(self) -> str:
        """Its lines, as they could be typed."""
        return "\n".join(line.text for line in self.lines)


def suggest_command(caption: str, text: str) -> Suggestion:
    """A suggestion that runs some text as a command."""
    return Suggestion(caption, (Line(Command(text=text), text),))


@dataclass(frozen=True)
class Understood:
    """The message says these lines, and nothing in it is left in doubt."""

    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Offer:
    """The message may mean one of these, best first. None is recorded until its writer clicks.

    With `news`, it may also be evidence. With `outcome`, it reports the answer, so the offer is for whoever
    may resolve the question. With `confirms`, a click is the writer's last word, and is not questioned.
    `settled` are exact lines of the same message, which are recorded meanwhile.
    """

    question: str
    suggestions: tuple[Suggestion, ...]
    news: bool = False
    outcome: bool = False
    confirms: bool = False
    settled: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Mistake:
    """The message was meant as a statement, but `line` cannot be one. `example` would work."""

    cause: str
    example: str = ""
    line: str = ""


@dataclass(frozen=True)
class Talk:
    """The message is conversation. It may look like `news`, or be an `aside` that asks something else."""

    news: bool = False
    aside: bool = False


Reading = Understood | Offer | Mistake | Talk


class Unsure(Exception):
    """Stops a command, or undoes a turn, so that an offer can be made in its place."""

    def __init__(self, question: str, *suggestions: Suggestion, confirms: bool = False) -> None:
        super().__init__(question)
        self.offer = Offer(question, suggestions, confirms=confirms)
