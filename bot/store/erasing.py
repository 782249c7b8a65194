"""Erasing words and questions, from the record and from the bot's posts."""

import re
from collections.abc import Collection, Sequence

from bot.store import Store
from bot.store.jobs import Unpost
from bot.store.outbox import TERMINAL
from bot.store.posts import about, words_of
from core.entry import AnyEntry
from core.question import Question
from core.statements import Retract

_TIMESTAMP = re.compile(r"[0-9]+\.[0-9]+")


def redraw(store: Store, subjects: Sequence[str]) -> None:
    """Have every post that shows these subjects drawn again."""
    for channel, post in store.posts.showing(subjects):
        store.outbox.add(channel, post)


def words_to_erase(question: Question) -> set[int]:
    """The positions of entries that still have words which must go.

    Those are the words that were edited out, and retracted words whose writer has no message to delete.
    """
    causes = {
        (e.statement.position, e.statement.cause) for e in question.entries if type(e.statement) is Retract
    }
    found = set()
    for entry in question.entries:
        edited, retracted = (entry.position, "edited") in causes, (entry.position, "retracted") in causes
        if (entry.text or entry.label) and (edited or (retracted and not _is_in_slack(question, entry))):
            found.add(entry.position)
    return found


def _is_in_slack(question: Question, entry: AnyEntry) -> bool:
    """A message is known by its timestamp. The box, a form and a command are known by a trigger's ID."""
    return question.channel != TERMINAL and bool(_TIMESTAMP.fullmatch(entry.source))


def erase_words(store: Store, id: int, positions: Collection[int]) -> None:
    """Erase some entries' words."""
    store.questions.erase(id, positions)
    redraw(store, [words_of(id, position) for position in positions])


def replace_words(store: Store, id: int, position: int, text: str, label: str) -> None:
    """Erase an entry's words, and give it these in their place."""
    erase_words(store, id, [position])
    if text or label:
        store.db.run("insert into words values (?, ?, ?, ?)", id, position, text, label)


def delete_question(store: Store, question: Question) -> None:
    """Delete a question with its card. A post with nothing left to show is deleted when it is redrawn."""
    redraw(store, [about(question.id)])
    if card := store.questions.card(question.id):
        store.outbox.add(question.channel, Unpost(ts=card))
    store.questions.delete(question.id)
