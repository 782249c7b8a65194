"""Trying lines out without storing them, for `what if` and for forms."""

from bot.blocks import Row
from bot.language.messages import lines_in
from bot.requests import Look
from bot.store.jobs import Route
from bot.usecases.draft import Draft
from bot.usecases.hearing import context_for
from bot.usecases.recording import open_question
from bot.usecases.turn import Turn
from bot.views.audience import Audience
from bot.views.receipts import told
from core.refusal import require


def preview(audience: Audience, id: int, text: str) -> list[Row]:
    """The receipt that the viewer would get for saying this, or the refusal."""
    assert audience.viewer
    store, route = audience.store, Route(person=audience.viewer)
    turn = Turn(store, store.people.get(audience.viewer), audience.channel, "preview", audience.now, route)
    question = open_question(turn, id)
    lines = lines_in(text, context_for(turn, question, direct=True))
    draft = Draft(turn, question)
    draft.say(lines)
    require(
        draft.entries and not any(isinstance(line.meaning, Look) for line in lines),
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
