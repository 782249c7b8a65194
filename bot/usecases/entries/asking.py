"""New questions."""

from collections.abc import Sequence

from bot.language.reading import Line
from bot.store.erasing import delete_question
from bot.store.jobs import PostCard
from bot.usecases import routine, scheduling
from bot.usecases.entries.draft import Draft
from bot.usecases.turn import Turn
from core.entry import Entry
from core.question import Question
from core.statements import Ask


def ask(turn: Turn, lines: Sequence[Line]) -> Question:
    """Open a question from its `Ask` line and any that came with it, and have its card posted."""
    store, (first, *rest) = turn.store, lines
    assert isinstance(first.meaning, Ask)
    settings = store.channels.settings(turn.channel)
    hidden = first.meaning.hidden
    if hidden is None:
        hidden = settings.hidden or first.meaning.hidden_until is not None
    statement = first.meaning.model_copy(update={"hidden": hidden})
    _drop_unposted_twin(turn, first.label)
    entry = Entry(0, turn.person.id, turn.at, turn.at, turn.key, statement, None, first.text, first.label)
    question = Question(store.questions.create(turn.channel, turn.at), turn.channel, [entry])
    store.questions.append(question, 1)
    draft = Draft(turn, question)
    draft.say(rest)
    if draft.entries:
        question = draft.save()
    store.outbox.add(turn.channel, PostCard(question=question.id, asker=turn.route))
    scheduling.schedule(store, question)
    if question.forecasts:
        scheduling.start_nudging(store, turn.person)
    if settings.digest is None:
        scheduling.schedule_digest(store, turn.channel, scheduling.DEFAULT_DIGEST, turn.person.zone)
    return question


def _drop_unposted_twin(turn: Turn, title: str) -> None:
    """Delete an earlier try whose card was never posted, as when the bot had not yet been invited."""
    store = turn.store
    for twin in routine.unposted(store, turn.channel):
        untouched = all(entry.source == twin.entries[0].source for entry in twin.entries)
        same = twin.owner == turn.person.id and twin.title.label == title
        if same and untouched and not store.outbox.waiting(PostCard(question=twin.id), turn.channel):
            delete_question(store, twin)
