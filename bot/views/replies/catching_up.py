"""What a thread holds that the trail does not, in the words that Slack's form and the terminal share."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.blocks import Message, actions, clip, message, prose, say
from bot.language.reading import Line
from bot.language.tokens.text import typed
from bot.views.audience import Audience
from bot.views.replies.repeats import objections
from bot.views.words.figures import count
from bot.views.words.values import TERMS
from core.question import Question
from core.statements import Ask

_LONGEST_QUOTATION = 200


class Candidate(NamedTuple):
    """One way to record a reply: as some `lines`, or else as news that points `up` or down."""

    caption: str
    lines: tuple[Line, ...] = ()
    up: bool = True
    option: int | None = None


class Finding(NamedTuple):
    """A reply that could be recorded. `seen` is its version, and `ask` the question, when it was read."""

    thread: str
    ts: str
    writer: str
    text: str
    seen: float
    ask: Ask
    choices: Sequence[Candidate]


class Findings(NamedTuple):
    """Those `listed`, how many `more` there are, and how many other people have a forecast `waiting`."""

    listed: Sequence[Finding]
    more: int
    waiting: int


def directions(ask: Ask) -> list[Candidate]:
    """The ways in which news can point."""
    if not ask.options:
        up, down = TERMS[ask.kind].pointing
        return [Candidate(f"News that points {up}"), Candidate(f"News that points {down}", up=False)]
    return [
        Candidate(f"News {side} {name}", up=side == "for", option=option)
        for side in ("for", "against")
        for option, name in enumerate(ask.options)
    ]


def quotation(audience: Audience, finding: Finding) -> str:
    """Who wrote a reply, and how it begins."""
    return f"{audience.name(finding.writer)}: “{clip(typed(finding.text), _LONGEST_QUOTATION)}”"


def opening(findings: Findings) -> str:
    """What to make of the list."""
    if not findings.listed:
        return "I found nothing in the thread to add to the card."
    return "These replies are not recorded yet. Pick those that should count. News counts as your weak arrow."


def remarks(findings: Findings) -> list[str]:
    """What the list leaves out."""
    said = []
    if findings.more:
        how = "Record these and catch up again, or put an arrow on any reply that has news."
        said.append(f"There are {findings.more} more than fit here. {how}")
    if findings.waiting:
        who = "1 other person has" if findings.waiting == 1 else f"{findings.waiting} other people have"
        said.append(f"{who} a forecast in the thread that is not recorded. Only they can record it.")
    return said


def recorded(question: Question, messages: Collection[str]) -> Message:
    """The private answer to a submission, which says if any of its messages were repeats."""
    words = f"Recorded {count(len(messages), 'message')} on Q{question.id}. `why` shows the reasons."
    buttons = objections(question, [line for line in question.trail.with_repeats if line.source in messages])
    if not buttons:
        return say(words)
    return message(prose(f"{words} Those that repeat earlier news count only once."), then=[actions(buttons)])
