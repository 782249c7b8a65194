"""Trying lines out without storing them, for `what if` and for forms."""

from collections.abc import Sequence

from bot.blocks import Row
from bot.language.messages import lines_in
from bot.language.reading import Line
from bot.requests import PageRequest
from bot.store.jobs import Route
from bot.usecases.draft import Draft
from bot.usecases.hearing import context_for
from bot.usecases.recording import open_question
from bot.usecases.turn import Turn
from bot.views.audience import Audience
from bot.views.replies.receipts import told
from core.refusal import require


def _turn(audience: Audience) -> Turn:
    assert audience.viewer
    store, route = audience.store, Route(person=audience.viewer)
    return Turn(store, store.people.get(audience.viewer), audience.channel, "preview", audience.now, route)


def what_if(audience: Audience, id: int, text: str) -> list[Row]:
    """The preview of the line that followed `what if`."""
    turn = _turn(audience)
    return preview(audience, id, lines_in(text, context_for(turn, open_question(turn, id), direct=True)))


def preview(audience: Audience, id: int, lines: Sequence[Line]) -> list[Row]:
    """The receipt that the viewer would get for saying these lines, or the refusal."""
    turn = _turn(audience)
    question = open_question(turn, id)
    draft = Draft(turn, question)
    draft.say(lines)
    require(
        draft.entries and not any(isinstance(line.meaning, PageRequest) for line in lines),
        "`what if` previews a forecast or a line of the trail.",
        "what if evidence 3x",
    )
    seen = question.extended(draft.entries).seen_by(audience.viewer, audience.now)
    require(
        seen.hidden(audience.now) == question.hidden(audience.now),
        "That would reveal the forecasts, so it cannot be previewed.",
    )
    first = draft.entries[0].position
    return told(audience, seen.before(first), [entry for entry in seen.entries if entry.position >= first])
