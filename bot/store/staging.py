"""An import is built in a scratch database and then copied across, so that the write lock is held briefly."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store import Store
from bot.store.archive import Beginning
from core.question import Question
from core.refusal import require

_NOT_COPIED = ("id", "channel", "revision", "card", "box")
_OF_A_QUESTION = ("entries", "words", "scores")
_NUMBER_IN_KEY = re.compile(r"^((?:[a-z]+ )?Q)([0-9]{1,18})\b")
_CHANGED = "The questions changed while the file was being read, so nothing was imported. Run it again."


class Staging:
    """Holds an import's questions, scores, marks and posts in `scratch`, until `landing` copies them."""

    def __init__(self, store: Store, scratch: Store) -> None:
        self._store, self.scratch = store, scratch
        self._before = set(store.catalogue.find(None))
        self._already_here: dict[int, Beginning] = {}
        self._wanted: list[int] = []
        self._staged: list[int] = []
        self.authors: set[str] = set()

    def add(
        self, question: Question, *, replacing: Beginning | None = None, number: int | None = None
    ) -> None:
        """Stage and score a question. It replaces a stored one, or else gets `number` if that is free."""
        id = self.scratch.questions.create(question.channel, question.opened, number)
        self.scratch.questions.append(Question(id, question.channel, question.entries), len(question.entries))
        self.scratch.scores.bring_up_to_date([question.channel])
        self._staged.append(id)
        self.authors.update(entry.author for entry in question.entries)
        if replacing:
            self._already_here[id] = replacing
        elif number:
            self._wanted.append(number)

    def same(self, number: int, stored: Beginning) -> None:
        """Note that a file's question is here already, perhaps under another number."""
        self._already_here[number] = stored

    @contextmanager
    def landing(self, last_number: int = 0) -> Iterator[dict[int, int]]:
        """Copy everything in one transaction, which the block joins. Gives each staged number's final one.

        New numbers come after `last_number` too.
        """
        db = self._store.db
        self.scratch.db.tables.conn.commit()
        db.run("attach ? as staged", str(self.scratch.db.path))
        db.run("pragma cache_size = -30000")  # KiB: enough that few index pages are written twice
        try:
            with db.write():
                self._require_unchanged()
                numbers = self._numbers(last_number)
                self._copy_questions(numbers)
                self._copy_marks_and_posts(numbers)
                yield numbers
        finally:
            db.run("drop table if exists temp.moves")
            db.run("detach staged")
        db.scrub()

    def _require_unchanged(self) -> None:
        now = {beginning.id: beginning for beginning in self._store.archive.beginnings()}
        require(all(now.get(stored.id) == stored for stored in self._replaced()), _CHANGED)
        if fresh := {(b.channel, b.source) for b in now.values() if b.id not in self._before}:
            staged = {(b.channel, b.source) for b in self.scratch.archive.beginnings()}
            require(fresh.isdisjoint(staged), _CHANGED)

    def _replaced(self) -> list[Beginning]:
        return [self._already_here[id] for id in self._staged if id in self._already_here]

    def _numbers(self, last_number: int) -> dict[int, int]:
        taken = set(self._store.catalogue.find(None))
        numbers = {id: stored.id for id, stored in self._already_here.items()}
        numbers |= {id: id for id in self._wanted if id not in taken}
        last = max([last_number, self._store.archive.last_number(), *numbers.values()])
        for id in self._staged:
            if id not in numbers:
                numbers[id] = last = last + 1
        self._store.archive.reserve_numbers(last)
        return numbers

    def _columns(self, table: str, *, without: tuple[str, ...]) -> list[str]:
        return [name for name in self._store.db.table(table).columns_dict if name not in without]

    def _copy_questions(self, numbers: dict[int, int]) -> None:
        db, names = self._store.db, self._columns("questions", without=_NOT_COPIED)
        copied = ", ".join(names)
        db.run("create temp table moves (old integer primary key, new integer)")
        db.insert("temp.moves", *({"old": old, "new": new} for old, new in numbers.items()))
        # A running bot may remember a deleted question of the same number, so its revision must not recur.
        db.run(
            f"insert into main.questions (id, channel, revision, {copied})"
            f" select new, channel, random() >> 16, {copied} from staged.questions join moves on old = id"
            f" where true on conflict (id) do update set revision = revision + 1, ({copied})"
            f" = ({', '.join(f'excluded.{name}' for name in names)})"
        )
        replaced = json.dumps([stored.id for stored in self._replaced()])
        for table in _OF_A_QUESTION:
            db.table(table).delete_where("question in (select value from json_each(?))", [replaced])
            columns = ", ".join(self._columns(table, without=("question",)))
            db.run(
                f"insert into main.{table} (question, {columns})"
                f" select new, {columns} from moves cross join staged.{table} on question = old"
            )

    def _copy_marks_and_posts(self, numbers: dict[int, int]) -> None:
        db, moved = self._store.db, {old: new for old, new in numbers.items() if old != new}
        db.tables.conn.create_function("rekeyed", 1, partial(_rekeyed, moved))
        db.tables.conn.create_function("redrawn", 1, partial(_redrawn, moved))
        key, job, post, subject = "key", "job", "post", "subject"
        if moved:
            key, job, post, subject = "rekeyed(key)", "redrawn(job)", "rekeyed(post)", "rekeyed(subject)"
        db.run(
            "insert into main.messages (channel, key, thread, seen, applied, question, aside)"
            " select channel, key, thread, seen, applied, coalesce(new, question), aside"
            " from staged.messages left join moves on old = question where true"
            " on conflict (channel, key) do update"
            " set seen = max(seen, excluded.seen), applied = max(applied, excluded.applied)"
        )
        posts = f"select {key}, channel, ts, {job} from staged.posts"
        db.run(f"insert or ignore into main.posts (key, channel, ts, job) {posts}")
        quotes = f"select {post}, {subject} from staged.quotes"
        db.run(f"insert or ignore into main.quotes (post, subject) {quotes}")


def _rekeyed(moved: dict[int, int], key: str) -> str:
    """A post's key or subject, with its question's new number.

    >>> _rekeyed({3: 40}, "receipt Q3 17.5"), _rekeyed({3: 40}, "Q3.1"), _rekeyed({3: 40}, "Q31")
    ('receipt Q40 17.5', 'Q40.1', 'Q31')
    """
    return _NUMBER_IN_KEY.sub(lambda found: f"{found[1]}{moved.get(int(found[2]), found[2])}", key)


def _redrawn(moved: dict[int, int], text: str) -> str:
    """A post's job, with its questions' new numbers."""
    job = json.loads(text)
    job |= {"key": _rekeyed(moved, job["key"]), "question": moved.get(job["question"], job["question"])}
    if "questions" in (look := job["look"][1]):
        look["questions"] = [moved.get(id, id) for id in look["questions"]]
    return json.dumps(job, separators=(",", ":"))


@contextmanager
def staging(store: Store) -> Iterator[Staging]:
    """A place to build an import. The store is untouched until its `landing`."""
    with TemporaryDirectory(prefix="oddsmith-") as tmp, Store(Path(tmp, "staged.db"), store.clock) as scratch:
        scratch.db.run("pragma synchronous = off")
        scratch.db.run("begin")
        yield Staging(store, scratch)
