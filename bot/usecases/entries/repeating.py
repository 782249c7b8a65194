"""Asking a writer whether their line repeats another, and taking their word for it."""

from collections.abc import Sequence

from bot.language.news.repeats import candidates
from bot.requests import LikelyRepeats
from bot.store import Store
from bot.store.erasing import redraw
from bot.store.jobs import Route, ShowLook
from bot.store.posts import receipt_key
from bot.usecases.entries.appending import refresh_card
from bot.usecases.entries.draft import Draft
from bot.usecases.turn import Turn
from bot.views.replies.repeats import regrouped
from core import arrows
from core.amendments import same_as
from core.entry import AnyEntry
from core.question import Question
from core.refusal import Refusal, require

_MOST_COMPARED = 5
"""Of one message's lines."""


def look_for_repeats(store: Store, route: Route, question: Question, lines: Sequence[AnyEntry]) -> None:
    """Have new lines compared with the others after the acknowledgement, since the model takes a moment."""
    positions = tuple(line.position for line in lines[-_MOST_COMPARED:] if candidates(question, line))
    if positions:
        look, beside = LikelyRepeats(positions=positions), route.model_copy(update={"replace": False})
        store.outbox.add(question.channel, ShowLook(route=beside, look=look, question=question.id))


def _standing(question: Question, position: int) -> AnyEntry:
    for line in question.trail.with_repeats:
        if line.position == position:
            return line
    raise Refusal("That entry has been changed or withdrawn since, so the button no longer applies.")


def _require_writer(turn: Turn, question: Question, line: AnyEntry) -> None:
    """A message that arrows made into evidence also belongs to those who gave them."""
    writers, who = {line.author}, f"whoever wrote e{line.number}"
    if arrows.is_arrowed(line):
        writers.update(arrows.MessageEntries(question, line.source).ratings)
        who += ", or gave it an arrow,"
    require(turn.person.id in writers, f"Only {who} can say whether it is the same news.")


def regroup(turn: Turn, question: Question, position: int, repeats: int | None = None) -> None:
    """Make a line a repeat of the one at the position `repeats`, or with None, an entry of its own."""
    line, draft = _standing(question, position), Draft(turn, question)
    _require_writer(turn, question, line)
    if repeats is None:
        require(line.number in question.trail.repeated, f"e{line.number} already counts by itself.")
        news, moved = None, [line]
    else:
        news, moved = _standing(question, repeats).news, [line, *question.trail.repeats.get(line.number, ())]
    for each in moved:
        draft.amend(each, same_as(each.statement, news))
    question = draft.save()
    refresh_card(turn.store, question)
    redraw(turn.store, [receipt_key(question.id, each.source) for each in moved])
    turn.tell(regrouped(question, line.number))
