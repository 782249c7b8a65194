"""An import is built in a scratch database and then copied across, so that the write lock is held briefly."""

import json
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store import Store
from bot.store.archive import Archive, Beginning
from core.question import Question
from core.refusal import require

_COPIED = (
    "opened",
    "touched",
    "closes",
    "resolved",
    "outcome",
    "owner",
    "tags",
    "title_position",
    "unscored",
)
_OF_A_QUESTION = ("entries", "words", "scores")
_NUMBER_IN_KEY = re.compile(r"^((?:[a-z]+ )?Q)([0-9]{1,18})\b")
_CHANGED = "The questions changed while the file was being read, so nothing was imported. Run it again."


class Staging:
    """Questions, with their scores, and any marks and posts that were put in `scratch`, waiting to land."""

    def __init__(self, store: Store, scratch: Store) -> None:
        self._store, self.scratch = store, scratch
        self._before = set(store.catalogue.find(None))
        self._twins: dict[int, Beginning] = {}
        self._wanted: list[int] = []
        self._staged: list[int] = []
        self.authors: set[str] = set()

    def add(
        self, question: Question, *, replacing: Beginning | None = None, number: int | None = None
    ) -> None:
        """Stage and score a question: in place of a stored one, or as a new one that would like a number."""
        id = self.scratch.questions.create(question.channel, question.opened, number)
        self.scratch.questions.append(Question(id, question.channel, question.entries), len(question.entries))
        self.scratch.scores.bring_up_to_date([question.channel])
        self._staged.append(id)
        self.authors.update(entry.author for entry in question.entries)
        if replacing:
            self._twins[id] = replacing
        elif number:
            self._wanted.append(number)

    def same(self, number: int, stored: Beginning) -> None:
        """Note that a file's question is here already, perhaps under another number."""
        self._twins[number] = stored

    @contextmanager
    def landing(self, last_number: int = 0) -> Iterator[dict[int, int]]:
        """Copy everything in one transaction, which the block joins. Gives each staged number's final one.

        New numbers come after `last_number` too.
        """
        db = self._store.db
        self.scratch.db.tables.conn.commit()
        db.run("attach ? as staged", str(self.scratch.db.path))
        db.run("pragma cache_size = -100000")  # KiB: enough that no index page is written twice
        try:
            with db.write():
                self._require_unchanged()
                numbers = self._numbers(last_number)
                self._copy_questions(numbers)
                self._copy_places(numbers)
                yield numbers
        finally:
            db.run("drop table if exists temp.moves")
            db.run("detach staged")
        db.scrub()

    def _require_unchanged(self) -> None:
        now = {beginning.id: beginning for beginning in Archive(self._store.db).beginnings()}
        require(
            all(now.get(self._twins[id].id) == self._twins[id] for id in self._staged if id in self._twins),
            _CHANGED,
        )
        if fresh := {(b.channel, b.source) for b in now.values() if b.id not in self._before}:
            require(
                fresh.isdisjoint((b.channel, b.source) for b in Archive(self.scratch.db).beginnings()),
                _CHANGED,
            )

    def _numbers(self, last_number: int) -> dict[int, int]:
        db, taken = self._store.db, set(self._store.catalogue.find(None))
        numbers = {id: twin.id for id, twin in self._twins.items()}
        numbers |= {id: id for id in self._wanted if id not in taken}
        last = max([last_number, Archive(db).last_number(), *numbers.values()])
        for id in self._staged:
            if id not in numbers:
                numbers[id] = last = last + 1
        Archive(db).reserve_numbers(last)
        return numbers

    def _copy_questions(self, numbers: dict[int, int]) -> None:
        db, copied = self._store.db, ", ".join(_COPIED)
        db.run("create temp table moves (old integer primary key, new integer)")
        db.tables.conn.executemany("insert into temp.moves values (?, ?)", numbers.items())
        # A running bot may remember a deleted question of the same number, so its revision must not recur.
        db.run(
            f"insert into main.questions (id, channel, revision, {copied})"
            f" select new, channel, random() >> 16, {copied} from staged.questions join moves on old = id"
            f" where true on conflict (id) do update set revision = revision + 1, ({copied})"
            f" = ({', '.join(f'excluded.{column}' for column in _COPIED)})"
        )
        replaced = json.dumps([self._twins[id].id for id in self._staged if id in self._twins])
        for table in _OF_A_QUESTION:
            db.run(f"delete from main.{table} where question in (select value from json_each(?))", replaced)
            columns = ", ".join(column.name for column in db.tables[table].columns[1:])
            db.run(
                f"insert into main.{table} select new, {columns} from moves cross join staged.{table}"
                " on question = old"
            )

    def _copy_places(self, numbers: dict[int, int]) -> None:
        db, moved = self._store.db, {old: new for old, new in numbers.items() if old != new}
        db.tables.conn.create_function("rekeyed", 1, partial(_rekeyed, moved))
        db.tables.conn.create_function("redrawn", 1, partial(_redrawn, moved))
        key, job, post, subject = (
            ("rekeyed(key)", "redrawn(job)", "rekeyed(post)", "rekeyed(subject)")
            if moved
            else ("key", "job", "post", "subject")
        )
        db.run(
            "insert into main.messages"
            " select channel, key, thread, seen, applied, coalesce(new, question), aside"
            " from staged.messages left join moves on old = question where true"
            " on conflict (channel, key) do update"
            " set seen = max(seen, excluded.seen), applied = max(applied, excluded.applied)"
        )
        db.run(f"insert or ignore into main.posts select {key}, channel, ts, {job} from staged.posts")
        db.run(f"insert or ignore into main.quotes select {post}, {subject} from staged.quotes")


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
    with TemporaryDirectory(prefix="oddsmith-") as folder:
        scratch = Store(Path(folder, "staged.db"), store.clock)
        with closing(scratch.db):
            scratch.db.run("pragma synchronous = off")
            scratch.db.run("begin")
            yield Staging(store, scratch)
