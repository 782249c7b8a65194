"""Adding entries to a question. Nothing here needs a person, or checks who may say what.

Inside a transaction, fill a `Batch` and `save` it. Then call `refresh_card`, and also `follow_up` if the
entries may resolve the question or move its deadline.
"""

from typing import Literal

from bot.language.reading import Line
from bot.requests import Verdict
from bot.store import Store
from bot.store.erasing import erase_words, redraw, redraw_dependants, replaced_for_good, words_to_erase
from bot.store.jobs import PassOn, Post, PostCard, UpdateCard
from bot.store.posts import receipt_key
from bot.usecases import recalculating, reminding, scheduling
from core import arrows
from core import statements as s
from core.entry import NOBODY, AnyEntry, Entry
from core.question import Question

Withdrawal = Literal["edited", "deleted", "unarrowed"]
"""Why an entry is taken back, when nobody has typed a retraction."""


class Batch:
    """New entries for one question, which are stored all together or not at all.

    `author`, `source`, `at` and `written` go into each `Entry`. If the question is waiting to be
    recalculated, that comes first, so that these entries are not blamed for the move.
    """

    def __init__(
        self, store: Store, question: Question, *, author: str, source: str, at: float, written: float
    ) -> None:
        self.store = store
        self._stored = question
        self.before = recalculating.up_to_date(store, question)
        self.entries: list[AnyEntry] = []
        self._stamp = author, at, written, source
        self._question = self.before
        self._folded = 0

    @property
    def question(self) -> Question:
        """The question with the entries so far."""
        if self._folded < len(self.entries):
            self._question = self._question.after(*self.entries[self._folded :])
            self._folded = len(self.entries)
        return self._question

    @property
    def next_position(self) -> int:
        """The position that the next entry will have."""
        return self.before.latest.position + 1 + len(self.entries)

    def append(self, statement: s.Statement, number: int | None = None, line: Line | None = None) -> None:
        """Add an entry. A line of the trail needs a `number`, and one that was typed has its `line`."""
        words = (line.text, line.label) if line else ("", "")
        self.entries.append(Entry(self.next_position, *self._stamp, statement, number, *words))

    def take_back(self, entry: AnyEntry, cause: Withdrawal) -> None:
        """Withdraw an earlier entry."""
        self.append(s.Retract(position=entry.position, cause=cause))

    def save(self) -> Question:
        """Store the entries, and erase the words that they take back. Impossible numbers are refused."""
        question = self.before.extended(self.entries)
        recalculating.keep(self.store, self._stored, self.before)
        self.store.questions.append(question, len(self.entries))
        self.store.pass_on(question)
        if (question.title.position, question.revealed) != (self.before.title.position, self.before.revealed):
            redraw_dependants(self.store, question)
        reminding.watch_medians(self.store, question)
        self._redraw_repeats(question)
        reminding.watch_parts(self.store, self.before, question)
        if positions := self._words_to_erase(question):
            erase_words(self.store, question.id, positions)
            return self.store.questions.get(question.id) or question
        return question

    def _redraw_repeats(self, question: Question) -> None:
        """Redraw the receipts of repeats that have come to count by themselves."""
        if promoted := question.trail.promoted_since(self.before.trail):
            redraw(self.store, [receipt_key(question.id, line.source) for line in promoted])

    def _words_to_erase(self, question: Question) -> set[int]:
        retracts = any(isinstance(entry.statement, s.Retract) for entry in self.entries)
        positions = words_to_erase(question) if retracts else set()
        for entry in self.entries:
            positions |= replaced_for_good(question, entry)
        return positions


def retracted_by(question: Question, entry: AnyEntry) -> AnyEntry | None:
    """The entry that this one takes back, if it is a retraction."""
    return question.at_position(entry.statement.position) if isinstance(entry.statement, s.Retract) else None


def refresh_card(store: Store, question: Question) -> None:
    """Have the question's card updated, or posted if there is none."""
    job = UpdateCard if store.questions.card(question.id) else PostCard
    store.outbox.add(question.channel, job(question=question.id), awaited=True)


def _timing(question: Question) -> object:
    return question.closes, bool(question.resolution), question.repeat


def _refresh_newest_round(store: Store, question: Question) -> None:
    """The newest card of a series shows its schedule and its last few outcomes."""
    if question.repeat:
        newest = store.catalogue.rounds(question.channel, question.repeat.statement.series)[0]
        store.outbox.add(question.channel, UpdateCard(question=newest))


def follow_up(batch: Batch, question: Question) -> None:
    """Bring the verdict, the receipts of arrows and the timers up to date with a saved batch."""
    store, before = batch.store, batch.before
    for resolution in filter(None, (before.resolution, question.resolution)):
        key = f"verdict Q{question.id} {resolution.at}"
        verdict = Post(key=key, look=Verdict(position=resolution.position), question=question.id)
        is_new = resolution.position > before.latest.position and resolution.author != NOBODY
        if is_new or store.posts.ts(key) or store.outbox.waiting(verdict, question.channel):
            store.outbox.add(question.channel, verdict)
    for entry in batch.entries:
        target = retracted_by(before, entry)
        if target and (ts := arrows.message_of(target)):
            redraw(store, [receipt_key(question.id, ts)])
    if _timing(before) != _timing(question):
        scheduling.schedule(store, question)
        _refresh_newest_round(store, question)
    if before.resolution and not question.resolution and question.following:
        store.outbox.add(question.channel, PassOn(question=question.id))  # it missed their changes
