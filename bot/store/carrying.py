"""What a backup takes from the database that it replaces, so that no question's record is wound back."""

import json

from bot.store import Store
from bot.store.erasing import delete_question, replace_words
from bot.store.forgetting import forget_again, is_alias
from bot.store.jobs import Post
from bot.store.messages import DELETED
from bot.store.timers import PostDigest, SendNudge
from core import statements as s
from core.entry import AnyEntry
from core.question import Question

_AMONG = "in (select value from json_each(?))"
_JOBS_QUESTION = "iif(json_valid(job), json_extract(job, '$.question'), null)"


def carry_over(backup: Store, replaced: Store) -> set[int]:
    """Bring a backup's questions up to date, and repeat in it what has been erased. Returns those updated.

    The two may be unrelated, or the backup may be the newer, so mere absence never counts as deletion.
    """
    backup.archive.reserve_numbers(replaced.archive.last_number())
    if not _are_related(backup, replaced):
        return set()
    deleted, current, aliases = replaced.archive.deleted_questions(), set(), dict[str, str]()
    for question in filter(None, map(backup.questions.get, backup.catalogue.find(None))):
        other = replaced.questions.get(question.id)
        if other and _identity(other.entries[0]) == _identity(question.entries[0]):
            aliases |= _aliases(question, other)
            if set(map(_identity, other.said)) < set(map(_identity, question.said)):
                _repeat_erasures(backup, replaced, question, other)
            else:
                current.add(question.id)
        elif (question.channel, question.id) in deleted:
            delete_question(backup, question)
    forget_again(backup, replaced.forgotten.traces(), aliases)
    _copy_questions(backup, replaced, current)
    _copy_marks(backup, replaced, deleted)
    _copy_channel_posts(backup, replaced)
    _copy_routines(backup, replaced)
    return current


def _are_related(backup: Store, replaced: Store) -> bool:
    """Whether they began as one file, or have seen the same message, as after an export and an import."""
    if backup.archive.created() == replaced.archive.created():
        return True
    return any(replaced.messages.get(channel, key) for channel, key, _ in backup.archive.marks())


def _identity(entry: AnyEntry) -> tuple[object, ...]:
    """What identifies an entry in any copy. Its number may differ, and so may a forgotten author."""
    return entry.source, entry.at, entry.statement.type


def _aliases(question: Question, other: Question) -> dict[str, str]:
    """The aliases that people in a question have in its other copy."""
    twins, names = {_identity(entry): entry for entry in other.entries if not _is_shared(entry)}, {}
    for entry in question.entries:
        twin = twins.get(_identity(entry))
        if twin and is_alias(twin.author) and not is_alias(entry.author):
            names[entry.author] = twin.author
    return names


def _is_shared(entry: AnyEntry) -> bool:
    """Whether several people's entries may have this one's identity, as the arrows on one message do."""
    return isinstance(entry.statement, s.Rating | s.Retract)


def _repeat_erasures(backup: Store, replaced: Store, question: Question, other: Question) -> None:
    """Erase from a backup that has more entries the words that the other copy has lost since."""
    twins = {_identity(entry): entry for entry in other.entries}
    kept = {(entry.source, entry.text, entry.label) for entry in other.entries}
    for entry in question.entries:
        twin = twins.get(_identity(entry))
        if twin and (entry.text or entry.label) and (entry.source, entry.text, entry.label) not in kept:
            ours = backup.messages.get(question.channel, entry.source)
            theirs = replaced.messages.get(question.channel, entry.source)
            if not (ours and theirs and theirs.seen < ours.seen):
                replace_words(backup, question.id, entry.position, twin.text, twin.label)


def _copy(backup: Store, replaced: Store, table: str, where: str, *values: object) -> None:
    """Put some of a table's rows in place of the backup's. A job gets a new place in the queue."""
    rows = replaced.db.table(table).rows_where(where, values)
    if table == "outbox":
        rows = (row | {"id": None} for row in rows)
    backup.db.table(table).delete_where(where, values)
    backup.db.table(table).insert_all(rows, replace=True)


def _copy_questions(backup: Store, replaced: Store, questions: set[int]) -> None:
    """Take questions whole: their entries, the messages that were read, and what is or will be posted."""
    ids = json.dumps(sorted(questions))
    _copy(backup, replaced, "questions", f"id {_AMONG}", ids)
    for table in replaced.db.tables.tables:
        if "question" in table.columns_dict:
            _copy(backup, replaced, table.name, f"question {_AMONG}", ids)
    theirs = f"{_JOBS_QUESTION} {_AMONG}"
    _copy(backup, replaced, "posts", theirs, ids)
    _copy(backup, replaced, "quotes", f"post in (select key from posts where {theirs})", ids)
    _copy(backup, replaced, "outbox", theirs, ids)
    _copy(backup, replaced, "timers", f"json_extract(payload, '$.question') {_AMONG}", ids)


def _copy_routines(backup: Store, replaced: Store) -> None:
    """Copy the timers of summaries and nudges, so that those sent since are not sent again."""
    for nudge in replaced.timers.of_type(SendNudge):
        backup.timers.set(nudge)
    for digest in backup.timers.of_type(PostDigest):
        channel = digest.task.channel
        same_plan = backup.channels.settings(channel).digest == replaced.channels.settings(channel).digest
        if same_plan and (timer := replaced.timers.get(digest.task)):
            backup.timers.set(timer)


def _copy_marks(backup: Store, replaced: Store, deleted: set[tuple[str, int]]) -> None:
    """Copy the marks of what was deleted, so that it is not read again and the next restore knows of it."""
    for channel, key, mark in replaced.archive.marks():
        is_gone = (channel, mark.question) in deleted and not backup.questions.get(mark.question or 0)
        if mark.seen == DELETED or is_gone:
            backup.messages.put(channel, key, mark)


def _copy_channel_posts(backup: Store, replaced: Store) -> None:
    """Copy the summaries, reminders and announcements posted since, so that later erasures reach them."""
    for post in replaced.archive.posts():
        job = Post.model_validate(post["job"])
        if job.question is None:
            backup.posts.put(post["channel"], post["ts"], job, set(post["shows"]) - {job.key})
            backup.outbox.cancel(job, post["channel"])
            if replaced.outbox.waiting(job, post["channel"]):
                backup.outbox.add(post["channel"], job)
