"""Telling a thread that its question's numbers have changed because the rules did."""

from bot.blocks import Message, Row, bold, message, tip
from bot.requests import Recalculated
from bot.views.audience import Audience
from bot.views.words.standing import given
from bot.views.words.values import terms_for
from core.question import Question
from core.statements import Recalculate


def recalculated(audience: Audience, question: Question, look: Recalculated) -> Message | None:
    """The numbers before and after, or None if the change is hidden or too small to show."""
    entry = question.at_position(look.position)
    if entry is None or not isinstance(entry.statement, Recalculate):
        return None
    before = question.before(look.position)
    after, lines = before.after(entry), list[Row]()
    terms = terms_for(after, audience.now)
    for name, was, now, label in (
        ("Team", before.latest.team, entry.team, given(after)),
        ("Evidence trail", before.latest.trail, entry.trail, ""),
    ):
        old, new = ("no number" if value is None else terms.brief(value) for value in (was, now))
        if old != new:
            lines.append([f"{name}: {old} → ", bold(new), label])
    if not lines:
        return None
    opening = f"I now work out some numbers in a better way, and that has moved Q{question.id}."
    closing = "Nobody's forecast or evidence has changed. Reply `why` to see the working."
    return message([opening], *lines, then=[tip(closing)])
