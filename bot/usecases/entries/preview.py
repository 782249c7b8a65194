"""Trying lines out without storing them, for `what if` and for forms."""

from collections.abc import Sequence

from bot.blocks import Message, Row, bold, message, note
from bot.language.messages import lines_in
from bot.language.reading import Line, Unsure
from bot.requests import PageRequest, Suppose
from bot.usecases.act import TRIAL, Act
from bot.usecases.entries.draft import Draft
from bot.usecases.entries.recording import open_question
from bot.usecases.hearing import context_for
from bot.views.audience import Audience
from bot.views.replies.receipts import told
from bot.views.words.figures import percent
from bot.views.words.values import terms_for
from core.refusal import Refusal, require
from core.statements import Reveal, RevealRisks
from core.units import CHANCE


def _trial(audience: Audience) -> Act:
    assert audience.viewer
    store = audience.store
    return Act(store, store.people.get(audience.viewer), audience.channel, TRIAL, audience.now)


def what_if(audience: Audience, id: int, text: str) -> Message:
    """The preview of the line that followed `what if`."""
    act = _trial(audience)
    try:
        rows = preview(audience, id, lines_in(text, context_for(act, open_question(act, id), direct=True)))
    except Unsure as unsure:
        raise Refusal(unsure.offer.question, f"what if {unsure.offer.suggestions[0].text}") from None
    return message([bold(f"What if, on Q{id}")], *rows, then=[note("Only a preview: nothing was stored.")])


def preview(audience: Audience, id: int, lines: Sequence[Line]) -> list[Row]:
    """The receipt that the viewer would get for saying these lines, or the refusal."""
    act = _trial(audience)
    question = open_question(act, id)
    draft = Draft(act, question)
    if len(lines) == 1 and isinstance(lines[0].meaning, Suppose):
        return _supposing(audience, draft, lines[0].meaning)
    draft.say(lines)
    require(
        draft.entries and not any(isinstance(line.meaning, PageRequest) for line in lines),
        "`what if` previews a forecast or a line of the trail.",
        "what if evidence 3x",
    )
    seen = draft.before.extended(draft.entries).seen_by(audience.viewer, audience.now)
    require(
        seen.hidden(audience.now) == question.hidden(audience.now)
        and not any(isinstance(entry.statement, Reveal | RevealRisks) for entry in draft.entries),
        "That would reveal the forecasts, so it cannot be previewed.",
    )
    first = draft.entries[0].position
    return told(audience, seen.before(first), [entry for entry in seen.entries if entry.position >= first])


def _supposing(audience: Audience, draft: Draft, supposed: Suppose) -> list[Row]:
    """How a question would move if one that it follows had another chance."""
    question, id, p = draft.before, supposed.question, supposed.p
    require(not question.resolution, f"Q{question.id} is resolved, so its numbers no longer change.")
    used = (each for line in question.trail.lines for each in line.statement.references())
    is_used = any(each.question == id and each.option is None for each in used)
    require(
        is_used and question.trail.followed[id].unit == CHANCE,
        f"Q{id} is not a yes/no question that Q{question.id} builds on.",
    )
    follow = question.trail.followed[id].supposing(None, p)
    draft.append(follow if 0 < p < 1 else follow.model_copy(update={"outcome": "yes" if p else "no"}))
    move = terms_for(question, audience.now).move(question.latest.trail, draft.question.trail_value())
    return [[f"With Q{id} at {percent(p, certain=True)}: {move}"]]
