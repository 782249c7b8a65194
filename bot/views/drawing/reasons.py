"""The messages that moved a trail most, as notes beside its picture."""

from typing import NamedTuple

from bot.views.drawing.canvas import Canvas
from bot.views.drawing.page import Note
from bot.views.words import formulas
from bot.views.words.links import news_of
from core.entry import AnyEntry, Value
from core.moves import Step, is_passed_on, steps
from core.question import Question
from core.statements import Follow, StartingPoint

HEADING = "The reasons that counted most"
_MOST = 5
_ONE_LINE = 34  # characters


class SlideReason(NamedTuple):
    """A message's main line, the trail's number before it, and how many lines the message has."""

    line: AnyEntry
    before: Value | None
    lines: int


def biggest(question: Question) -> list[SlideReason]:
    """The start, and the messages that moved the trail most, in the order in which they came."""
    messages: dict[tuple[str, float], list[Step]] = {}
    for step in steps(question, "trail"):
        if (step[0].number or is_passed_on(step[0])) and step[0].trail is not None:
            messages.setdefault((step[0].source, step[0].at), []).append(step)
    found = []
    for lines in sorted(messages.values(), key=lambda lines: (lines[0][1] is not None, -lines[0][2]))[:_MOST]:
        line, before, _ = min(lines, key=lambda step: isinstance(step[0].statement, StartingPoint))
        found.append(SlideReason(line, before, len(lines)))
    return sorted(found, key=lambda reason: reason.line.position)


def words_of(canvas: Canvas, line: AnyEntry) -> str:
    """A line's label, or that of a repeat of it, if the picture may show people's words."""
    question = canvas.question
    labelled = next(
        (each for each in (line, *question.trail.repeats.get(line.number, ())) if each.label), line
    )
    return canvas.quoted(formulas.label_of(canvas.wording.audience, question, labelled))


def note(canvas: Canvas, reason: SlideReason, change: str, badge: str = "") -> Note:
    """A reason's words or else its number, what it counts as, and the `change` that followed it."""
    line, audience = reason.line, canvas.wording.audience
    change = canvas.legible(change)
    if isinstance(line.statement, Follow):
        part = audience.followed(canvas.question, line.statement.part.question)
        title = canvas.quoted(audience.title(part)) if part else ""
        return Note(news_of(line.statement) + (title and f": {title}"), [change], badge)
    gist = canvas.legible(canvas.wording.said(line).gist)
    if reason.lines > 1:
        gist += f", and {reason.lines - 1} more"
    if words := words_of(canvas, line):
        is_short = change and len(gist + change) <= _ONE_LINE
        return Note(words, [f"{gist} · {change}"] if is_short else [gist, change], badge)
    return Note(gist if canvas.slide else f"e{line.number}: {gist}", [change], badge)
