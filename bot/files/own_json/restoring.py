"""Importing our own JSON: questions with their numbers as stored, and their places in Slack."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import IO

from bot.files.own_json import relinking, soundness
from bot.files.own_json.document import MALFORMED, Document, MarkRecord, PostRecord, QuestionRecord, checked
from bot.files.spool import Spool
from bot.store import Store
from bot.store.archive import Beginning
from bot.store.arrows import Arrow
from bot.store.erasing import redraw, words_to_erase
from bot.store.forgetting import forget_again
from bot.store.forgotten import Trace
from bot.store.jobs import UpdateCard
from bot.store.messages import Mark
from bot.store.people import Person
from bot.store.posts import about, words_of
from bot.store.staging import Staging
from bot.usecases import recalculating, scheduling
from bot.usecases.entries import resuming
from bot.views.audience import Audience
from core import limits
from core.entry import AnyEntry
from core.question import Question
from core.refusal import Refusal, require


class Restore:
    """Brings in one export. Whatever this database already says of a person or a channel stands.

    It keeps a `tally` for the summary, and the numbers that had to be `moved`.
    """

    def __init__(self, store: Store, staging: Staging, document: Document, spare: IO[bytes]) -> None:
        self._store, self._staging, self._document = store, staging, document
        self._stored: dict[tuple[str, str, float], list[Beginning]] = defaultdict(list)
        for beginning in store.archive.beginnings():
            self._stored[beginning.channel, beginning.source, beginning.written].append(beginning)
        self._changed: list[QuestionRecord] = []
        self._already_here: set[int] = set()
        self._erased: list[tuple[int, int]] = []
        self._linked = Spool[relinking.Linked](spare)
        self.tally: Counter[str] = Counter()
        self.moved: dict[int, int] = {}
        self._deleted = self._deleted_since()
        self._traces = {Trace(**record.model_dump()) for record in document.forgotten}
        self._forgotten_since = set(store.forgotten.traces()) - self._traces
        teams = {store.workspace("team"), document.workspace.team}
        self.foreign = len(teams - {None}) > 1
        """Whether it is from another workspace, so that its cards and threads mean nothing here."""

    def run(self, progress: Callable[[int, int], None]) -> None:
        """Check and stage everything, and then store it in one transaction."""
        document, seen = self._document, set[int]()
        for index, data in enumerate(document.questions):
            record = checked(QuestionRecord, data, f"questions[{index}]")
            require(record.id not in seen, f"Two questions are numbered Q{record.id}.")
            seen.add(record.id)
            self._stage(record, self._without_erased_words(soundness.question(record)))
            progress(index + 1, len(document.questions))
        is_new_here = not (self._already_here or self.tally["deleted"])
        if not self.foreign and (self._staging.authors or is_new_here):
            self._stage_marks_and_posts()
        forget_again(self._staging.scratch, self._forgotten_since, {})
        with self._staging.landing(document.last_question) as numbers:
            self.moved = {
                old: new for old, new in numbers.items() if old != new and old not in self._already_here
            }
            relinking.relink(self._store, self._linked, numbers)
            self._restore_people()
            self._restore_channels()
            recalculating.plan(self._store)
            if not self.foreign:
                self._restore_cards(numbers)
                erased = [place for place in self._erased if place[0] in numbers]
                redraw(self._store, [words_of(numbers[id], position) for id, position in erased])

    def _deleted_since(self) -> set[tuple[str, int]]:
        """The questions that were deleted here after the export, as shown by a message that it lacks."""
        archive = self._store.archive
        if not (gone := archive.deleted_questions()):
            return set()
        marks = (
            checked(MarkRecord, data, f"messages[{n}]") for n, data in enumerate(self._document.messages)
        )
        known = {(mark.channel, mark.key) for mark in marks}
        return gone & {(id, mark.question) for id, key, mark in archive.marks() if (id, key) not in known}

    def _was_deleted(self, question: Question) -> bool:
        """Whether the message that asked it belongs to a deleted question, perhaps of another number."""
        mark = self._store.messages.get(question.channel, question.entries[0].source)
        numbers = (mark.question, question.id) if mark else ()
        return any((question.channel, number) in self._deleted for number in numbers)

    def _is_forgotten(self, id: str) -> bool:
        return any(trace.is_of(id) for trace in self._forgotten_since)

    def _without_erased_words(self, question: Question) -> Question:
        """Drop the words that were edited out or undone, which the first release kept and exported."""
        if not (gone := words_to_erase(question)):
            return question
        self._erased += [(question.id, position) for position in gone]
        entries = [replace(e, text="", label="") if e.position in gone else e for e in question.entries]
        return Question(question.id, question.channel, entries)

    def _stage(self, record: QuestionRecord, question: Question) -> None:
        twin, stored = self._stored_copy(question)
        linked = relinking.Linked(question, stored)
        if twin and stored:
            self._already_here.add(record.id)
            question = _merged(question, stored)
            if question.entries == stored.entries:
                self.tally["known questions"] += 1
                return self._staging.same(record.id, twin)
        elif self._was_deleted(question):
            self.tally["deleted"] += 1
            return None
        try:
            soundness.try_out(Audience(self._staging.scratch, [question.channel], None, ""), question)
            self._staging.add(question, replacing=twin, number=record.id)
        except (Refusal, *MALFORMED) as error:
            raise Refusal(f"Q{record.id} could not be shown or scored. {soundness.cause(error)}") from None
        if any(map(relinking.is_link, linked.filed.entries)):
            self._linked.append(linked.unfolded())
        self.tally["updated" if stored else "questions"] += 1
        self.tally["entries"] += len(question.entries) - (len(stored.entries) if stored else 0)
        for ts, arrows in record.arrows.items():
            self._staging.scratch.arrows.put(record.id, ts, [Arrow(*arrow) for arrow in arrows])
        if record.card or record.threads:
            self._changed.append(record.model_copy(update={"entries": []}))

    def _stored_copy(self, question: Question) -> tuple[Beginning | None, Question | None]:
        """The stored question that began with the same message. One message can ask several."""
        first = question.entries[0]
        candidates = self._stored[question.channel, first.source, first.written]
        for twin in sorted(candidates, key=lambda beginning: beginning.id != question.id):
            stored = self._store.questions.get(twin.id)
            if stored and len({stored.entries[0].label, first.label} - {""}) < 2:
                candidates.remove(twin)
                return twin, stored
        return None, None

    def _stage_marks_and_posts(self) -> None:
        scratch = self._staging.scratch
        for index, data in enumerate(self._document.messages):
            mark = checked(MarkRecord, data, f"messages[{index}]")
            scratch.messages.put(
                mark.channel, mark.key, Mark(mark.thread, mark.seen, mark.applied, mark.question, mark.aside)
            )
        for index, data in enumerate(self._document.posts):
            post = checked(PostRecord, data, f"posts[{index}]")
            scratch.posts.put(post.channel, post.ts, post.job, set(post.shows) - {post.job.key})

    def _restore_people(self) -> None:
        """Add the people who are not known here, except those forgotten since the export was made."""
        known = set(self._store.archive.people())
        for record in self._document.people:
            wanted = record.id in self._staging.authors or not self._already_here
            if wanted and record.id not in known and not self._is_forgotten(record.id):
                self._store.people.put(Person(**record.model_dump()))
        for trace in self._traces:
            self._store.forgotten.put(trace)

    def _restore_channels(self) -> None:
        store, known = self._store, set(self._store.archive.channels())
        for name, value in self._document.workspace:
            if value and not self.foreign and not store.workspace(name):
                store.set_workspace(name, value)
        for record in self._document.channels:
            priors = record.priors | store.channels.priors(record.id)
            require(
                len(priors) <= limits.SAVED_PRIORS,
                f"A channel can save at most {limits.SAVED_PRIORS} priors.",
            )
            for name, shape in priors.items():
                store.channels.save_prior(record.id, name, shape)
            if record.id not in known:
                plan = None if self.foreign else record.settings.digest
                store.channels.change(record.id, **dict(record.settings) | {"digest": plan, "check_ins": {}})
                for tag, schedule in () if self.foreign else record.settings.check_ins.items():
                    scheduling.schedule_check_in(store, record.id, tag, schedule)
                if plan:
                    scheduling.schedule_digest(store, record.id, plan, plan.zone or "UTC")

    def _restore_cards(self, numbers: dict[int, int]) -> None:
        store, copied = self._store, self._staging.scratch.archive.last_touched()
        for record in self._changed:
            question = store.questions.get(id := numbers[record.id])
            assert question
            for ts in [*record.threads, record.card]:
                other = ts and store.questions.in_thread(question.channel, ts)
                require(other in (None, id), f"Q{record.id} has the same card in Slack as Q{other}.")
                store.questions.set_card(id, ts)
            for person, position in record.nudged.items():
                if not self._is_forgotten(person):
                    store.people.note_nudge(person, id, position)
            for ts, arrows in self._staging.scratch.arrows.by_message(record.id).items():
                store.arrows.put(id, ts, store.arrows.on(id, ts) or arrows)
            if record.id not in self._already_here:
                resuming.resume(store, question, copied=copied, now=store.clock())
            if record.card:
                self._resume(question, outdated=id != record.id or record.id in self._already_here)

    def _resume(self, question: Question, *, outdated: bool) -> None:
        """Set a question's timers. Buttons with its old number would act on another, so they are redrawn."""
        store = self._store
        scheduling.schedule(store, question)
        for who in () if question.resolution else question.forecasts:
            scheduling.start_nudging(store, store.people.get(who))
        if outdated:
            store.outbox.add(question.channel, UpdateCard(question=question.id))
            redraw(store, [about(question.id)])


def _mark(entry: AnyEntry) -> tuple[int, float, str, str]:
    return entry.position, entry.at, entry.source, entry.statement.type


def _merged(question: Question, stored: Question) -> Question:
    """The fuller of two copies of a question. Words that either has erased stay erased."""
    here, there = ({_mark(entry): entry for entry in copy.said} for copy in (stored, question))
    if there.keys() <= here.keys():
        return stored
    require(
        here.keys() <= there.keys(),
        f"The file's Q{question.id} is Q{stored.id} here, and each has entries that the other lacks. "
        "Take it out of the file, or import the file into a new database.",
    )
    entries = []
    for entry in question.entries:
        kept = replace(here.get(_mark(entry), entry), team=entry.team, trail=entry.trail)
        if relinking.is_link(entry):  # it keeps the file's numbers until the import has landed
            kept = replace(kept, statement=entry.statement)
        entries.append(kept if entry.text or entry.label else replace(kept, text="", label=""))
    return Question(question.id, question.channel, entries)
