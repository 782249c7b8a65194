"""What the bot says about repeated news: in a receipt, and in a private offer when a repeat is likely."""

from collections.abc import Iterator, Sequence
from typing import Any

from bot.blocks import Json, Message, Row, actions, bold, button, link, message
from bot.language.news.repeats import likely_repeat
from bot.requests import LikelyRepeats
from bot.views.audience import Audience
from bot.views.words.figures import times
from bot.views.words.lines import Wording
from core import limits
from core import statements as s
from core.entry import AnyEntry, Entry
from core.evidence import limited_bits, stated_bits
from core.question import Question

REGROUP = "regroup"
"""The action of "Same news" and of its opposite. The value is a question, a line's position and, for
"Same news", the position of the line that it repeats."""
_MOST_SHOWN = 10


def _named(audience: Audience, question: Question, line: AnyEntry) -> Row:
    words = audience.label(question, line)
    whose = audience.name(line.author) + (f": “{words}”" if words else "")
    return [link(f"e{line.number}", audience.url(question, line)), f" ({whose})"]


def counted_once(wording: Wording, repeat: AnyEntry, whose: str) -> Row:
    """Which line a repeat was taken for, and what follows from that. `whose` rating it is, if evidence."""
    question = wording.question
    first = question.trail.repeated[repeat.number]
    named = _named(wording.audience, question, first)
    if not isinstance(repeat.statement, s.Rateable):
        return [" · the same as ", *named, ", so it counts once"]
    limit = f", which can be at most {times(limits.RATING)}" if _is_past_the_limit(repeat, first) else ""
    now = f" · e{first.number} is now {wording.plainly(first)}"
    return [" · the same news as ", *named, f", so it counts as {whose} rating of that{limit}", now]


def _is_past_the_limit(repeat: Entry[Any], first: Entry[Any]) -> bool:
    stated = stated_bits(repeat.statement)
    return limited_bits(stated, stated_bits(first.statement)) != stated


def promotions(before: Question, after: Question, among: str | None = None) -> Iterator[Row]:
    """The repeats whose first line has gone or changed: all of them, or those `among` one message's lines."""
    for line in after.trail.promoted_since(before.trail)[:_MOST_SHOWN]:
        if among is None or line.source == among:
            first = before.trail.repeated[line.number].number
            what = f"what e{first} said before" if after.line(first or 0) else f"e{first}, which is gone"
            yield [bold(f"e{line.number}"), f" repeated {what}, so it now counts by itself."]


def objections(question: Question, lines: Sequence[AnyEntry]) -> list[Json]:
    """A button for each of these lines that stands as a repeat."""
    repeated = question.trail.repeated
    repeats = [line for line in lines if line.number in repeated and line.position not in question.retracted]
    return [
        button(f"e{line.number} is different: count it too", REGROUP, f"{question.id} {line.position}")
        for line in repeats[:_MOST_SHOWN]
    ]


def likely_repeats(audience: Audience, question: Question, look: LikelyRepeats) -> Message | None:
    """Ask whether some new lines repeat earlier ones. None if that is unlikely for them all."""
    rows, buttons = list[Row](), list[Json]()
    new = [line for line in question.trail.lines if line.position in look.positions]
    for line in [] if question.resolution else new:
        if other := likely_repeat(question, line):
            first = question.trail.repeated.get(other.number, other)
            rows.append([bold(f"e{line.number}"), " sounds like ", *_named(audience, question, first), "."])
            caption = f"Same news: e{line.number}" if len(new) > 1 else "Same news"
            buttons.append(button(caption, REGROUP, f"{question.id} {line.position} {first.position}"))
    if not rows:
        return None
    why = f"Both count on Q{question.id} for now. If they are the same news, it should count only once."
    return message(*rows, [why], then=[actions([*buttons, button("They are different", "dismiss", "-")])])


def regrouped(question: Question, number: int | None) -> Message:
    """What takes the place of a private button once it has been clicked."""
    if first := question.trail.repeated.get(number):
        return message([f"e{number} is the same news as e{first.number}, so it now counts once."])
    return message([f"e{number} now counts as an entry of its own."])
