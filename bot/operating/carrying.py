"""What a backup must learn from the database that it replaces, so that nothing erased comes back."""

from bot.store import Store
from bot.store.archive import Archive
from bot.store.erasing import delete_question, replace_words
from bot.store.forgetting import forget, is_alias
from bot.store.jobs import Post, UpdateCard
from bot.store.messages import DELETED, Mark
from bot.usecases import replies
from core import statements as s
from core.entry import AnyEntry
from core.question import Question


def carry_over(backup: Store, replaced: Store) -> set[int]:
    """Repeat in a backup what has been erased since. Returns the questions that both of them hold.

    The two may be unrelated, or the backup may be the newer, so mere absence never counts as deletion.
    """
    Archive(backup.db).reserve_numbers(Archive(replaced.db).last_number())
    related, deleted = _are_related(backup, replaced), Archive(replaced.db).deleted_questions()
    shared, recorded, aliases = set(), set[str](), dict[str, str]()
    for question in filter(None, map(backup.questions.get, backup.catalogue.find(None))):
        later = replaced.questions.get(question.id)
        if later and _identity(later.entries[0]) == _identity(question.entries[0]):
            shared.add(question.id)
            aliases |= _forgotten(question, later)
            _follow_card(backup, replaced, question, later)
            _repeat_erasures(backup, replaced, question, later)
            recorded |= {entry.source for entry in later.entries}
        elif related and (question.channel, question.id) in deleted:
            delete_question(backup, question)
    for id, alias in aliases.items():
        forget(backup, backup.people.get(id), alias)
    if related:
        _copy_marks(backup, replaced, deleted, shared, recorded)
        _copy_posts(backup, replaced, shared)
        _copy_nameless_arrows(backup, replaced, shared)
        _drop_profiles(backup, replaced)
    return shared


def _are_related(backup: Store, replaced: Store) -> bool:
    """Whether they began as one file, or have seen the same message, as after an export and an import."""
    if Archive(backup.db).created() == Archive(replaced.db).created():
        return True
    return any(replaced.messages.get(mark["channel"], mark["key"]) for mark in Archive(backup.db).marks())


def _identity(entry: AnyEntry) -> tuple[object, ...]:
    """What tells an entry in any copy. Its position may differ, and its author may have been forgotten."""
    return entry.source, entry.written, entry.at, entry.statement.type, entry.number


def _forgotten(question: Question, later: Question) -> dict[str, str]:
    """The aliases that people in a question have been given since."""
    twins, names = {_identity(entry): entry for entry in later.entries}, []
    for entry in question.entries:
        if twin := twins.get(_identity(entry)):
            names.append((entry.author, twin.author))
            if isinstance(entry.statement, s.Owner) and isinstance(twin.statement, s.Owner):
                names.append((entry.statement.user, twin.statement.user))
    return {was: now for was, now in names if is_alias(now) and not is_alias(was)}


def _follow_card(backup: Store, replaced: Store, question: Question, later: Question) -> None:
    """Take over any newer card, and have it redrawn unless it is known to show what the backup holds."""
    id, update = question.id, UpdateCard(question=question.id)
    for ts in sorted(set(replaced.questions.threads(id)) - set(backup.questions.threads(id))):
        backup.questions.set_card(id, ts)
    differs = later.entries != question.entries or replaced.outbox.waiting(update, question.channel)
    if differs and backup.questions.card(id):
        backup.outbox.add(question.channel, update)


def _repeat_erasures(backup: Store, replaced: Store, question: Question, later: Question) -> None:
    twins = {_identity(entry): entry for entry in later.entries}
    kept = {(entry.source, entry.text, entry.label) for entry in later.entries}
    for entry in question.entries:
        twin = twins.get(_identity(entry))
        if twin and (entry.text or entry.label) and (entry.source, entry.text, entry.label) not in kept:
            ours, theirs = (
                store.messages.get(question.channel, entry.source) for store in (backup, replaced)
            )
            if not (ours and theirs and theirs.seen < ours.seen):
                replace_words(backup, question.id, entry.position, twin.text, twin.label)
    for entry in later.entries:
        if isinstance(entry.statement, s.Retract) and entry.statement.cause == "deleted":
            replies.deleted(backup, question.channel, entry.source, None, entry.at)


def _copy_marks(
    backup: Store, replaced: Store, deleted: set[tuple[str, int]], shared: set[int], recorded: set[str]
) -> None:
    """Erased messages and talk are then not read again, and the next restore learns of the same deletions."""
    for row in Archive(replaced.db).marks():
        channel, key, mark = row.pop("channel"), row.pop("key"), Mark(**row)
        is_talk = mark.question in shared and key not in recorded and not backup.messages.get(channel, key)
        is_gone = (channel, mark.question) in deleted and not backup.questions.get(mark.question or 0)
        if mark.seen == DELETED or is_talk or is_gone:
            backup.messages.put(channel, key, mark)


def _copy_posts(backup: Store, replaced: Store, shared: set[int]) -> None:
    """Replies that are read again then get no second receipt, and later erasures reach the first."""
    for post in Archive(replaced.db).posts():
        job = Post.model_validate(post["job"])
        if (job.question is None or job.question in shared) and not backup.posts.ts(job.key):
            backup.posts.put(post["channel"], post["ts"], job, set(post["shows"]) - {job.key})
            if replaced.outbox.waiting(job, post["channel"]):
                backup.outbox.add(post["channel"], job)


def _copy_nameless_arrows(backup: Store, replaced: Store, shared: set[int]) -> None:
    """Slack still names whoever gave them. Unless they are known, they would be recorded in that name."""
    for id in shared:
        for ts, arrows in replaced.arrows.by_message(id).items():
            known = backup.arrows.on(id, ts)
            backup.arrows.put(id, ts, known + [a for a in arrows if is_alias(a.person) and a not in known])


def _drop_profiles(backup: Store, replaced: Store) -> None:
    """Someone who has been forgotten may have had only a profile when the backup was made."""
    for id in set(Archive(backup.db).people()) - set(Archive(replaced.db).people()):
        backup.db.run(
            "delete from people where id = ? and not exists (select 1 from entries where author = ?)", id, id
        )
