"""Telling a thread that its question's numbers have changed because the rules did."""

from bot.blocks import Message, Row, actions, bold, message, tip
from bot.requests import Recalculated
from bot.views.audience import Audience
from bot.views.replies.repeats import objections
from bot.views.words.standing import given
from bot.views.words.values import terms_for
from core.question import Question
from core.statements import Recalculate

_MOST_SHOWN = 10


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
        (terms.trail_name, before.latest.trail, entry.trail, ""),
    ):
        old, new = ("no number" if value is None else terms.brief(value) for value in (was, now))
        if old != new:
            lines.append([f"{name}: {old} → ", bold(new), label])
    if not lines:
        return None
    found, firsts = dict(entry.statement.repeats), after.trail.repeated
    repeats = [line for line in after.trail.with_repeats if line.position in found and line.number in firsts]
    if repeats:
        pairs = (f"e{line.number} repeats e{firsts[line.number].number}" for line in repeats[:_MOST_SHOWN])
        more = f", and {len(repeats) - _MOST_SHOWN} more" if len(repeats) > _MOST_SHOWN else ""
        lines.append([f"The same news now counts once: {', '.join(pairs)}{more}."])
    buttons = objections(question, repeats)
    opening = f"I now work out some numbers in a better way, and that has moved Q{question.id}."
    closing = "Nobody's forecast or evidence has changed. Reply `why` to see the working."
    return message([opening], *lines, then=[tip(closing), *([actions(buttons)] if buttons else [])])
