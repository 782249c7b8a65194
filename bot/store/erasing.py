"""Erasing words and questions, from the record and from the bot's posts."""

from collections.abc import Collection, Sequence

from bot.store import Store
from bot.store.jobs import Unpost, UpdateCard
from bot.store.messages import is_timestamp
from bot.store.outbox import TERMINAL
from bot.store.posts import about, words_of
from core.entry import AnyEntry
from core.question import Question
from core.statements import Ask, Criteria, Retract, Title


def redraw(store: Store, subjects: Sequence[str]) -> None:
    """Have every post that shows these subjects drawn again."""
    for channel, post in store.posts.showing(subjects):
        store.outbox.add(channel, post)


def redraw_dependants(store: Store, question: Question) -> None:
    """Have the cards that show a question's title, and whether it is hidden, drawn again."""
    for id in store.links.dependants(question.id):
        store.outbox.add(question.channel, UpdateCard(question=id))


def words_to_erase(question: Question) -> set[int]:
    """The positions of entries that still have words which must go.

    Those are the words that were edited out, and retracted words whose writer has no message to delete.
    """
    retractions = [entry.statement for entry in question.entries if type(entry.statement) is Retract]
    edited = {retraction.position for retraction in retractions if retraction.cause == "edited"}
    undone = {retraction.position for retraction in retractions if retraction.cause == "retracted"}
    undone -= {e.position for e in question.entries if e.position in undone and _is_in_slack(question, e)}
    return (edited | undone) & {entry.position for entry in question.entries if entry.text or entry.label}


def _is_in_slack(question: Question, entry: AnyEntry) -> bool:
    return question.channel != TERMINAL and is_timestamp(entry.source)


def replaced_for_good(question: Question, new: AnyEntry) -> set[int]:
    """The positions of the earlier titles or criteria whose words a new entry erases.

    A reply in Slack erases none, because deleting that reply must bring the earlier words back.
    """
    if not isinstance(new.statement, Title | Criteria) or _is_in_slack(question, new):
        return set()
    sort = Criteria if isinstance(new.statement, Criteria) else Ask | Title
    earlier = (entry for entry in question.entries if entry.position < new.position)
    return {entry.position for entry in earlier if isinstance(entry.statement, sort) and entry.label}


def erase_words(store: Store, id: int, positions: Collection[int]) -> None:
    """Erase some entries' words."""
    if (question := store.questions.get(id)) and question.title.position in positions:
        redraw_dependants(store, question)
    store.questions.erase(id, positions)
    redraw(store, [words_of(id, position) for position in positions])


def replace_words(store: Store, id: int, position: int, text: str, label: str) -> None:
    """Erase an entry's words, and give it these in their place."""
    erase_words(store, id, [position])
    store.questions.put_words(id, position, text, label)


def delete_question(store: Store, question: Question) -> None:
    """Delete a question with its card. A post with nothing left to show is deleted when it is redrawn."""
    redraw(store, [about(question.id)])
    if card := store.questions.card(question.id):
        store.outbox.add(question.channel, Unpost(ts=card))
    store.pass_on(question)
    store.questions.delete(question.id)
