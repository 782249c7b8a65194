"""Questions and their entries."""

import json
import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import TypeAdapter

from bot.store.database import Database
from core.entry import AnyEntry, Entry, Value
from core.question import Question
from core.statements import Statement

_STATEMENT: TypeAdapter[Statement] = TypeAdapter(Statement)
_VALUE: TypeAdapter[Value] = TypeAdapter(Value)
_KEPT_IN_MEMORY = 256


def _value_json(value: Value | None) -> str | None:
    return None if value is None else _VALUE.dump_json(value).decode()


def _entry(row: Sequence[Any]) -> AnyEntry:
    position, author, at, written, source, statement, number, text, label, team, trail = row
    team, trail = (value and _VALUE.validate_json(value) for value in (team, trail))
    statement = _STATEMENT.validate_json(statement)
    return Entry(position, author, at, written, source, statement, number, text, label, team, trail)


def _row(question: int, entry: AnyEntry) -> dict[str, Any]:
    return {
        "question": question,
        "position": entry.position,
        "number": entry.number,
        "author": entry.author,
        "at": entry.at,
        "written": entry.written,
        "source": entry.source,
        "type": entry.statement.type,
        "statement": entry.statement.model_dump_json(),
        "team": _value_json(entry.team),
        "trail": _value_json(entry.trail),
    }


class Questions:
    """Loads and appends. Recently used questions stay folded in memory until their revision changes."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._folded: OrderedDict[int, tuple[int, Question]] = OrderedDict()
        self._folding = threading.Lock()
        db.after_rollback = self._forget

    def _forget(self) -> None:
        with self._folding:
            self._folded.clear()

    def _remember(self, revision: int, question: Question) -> None:
        with self._folding:
            self._folded[question.id] = revision, question
            self._folded.move_to_end(question.id)
            if len(self._folded) > _KEPT_IN_MEMORY:
                self._folded.popitem(last=False)

    def get(self, id: int, *, keep: bool = True) -> Question | None:
        """A question, with nothing concealed. Views get theirs from an `Audience` instead.

        A pass over a whole channel does not `keep` what it loads, which would push out the questions in use.
        """
        row = self._db.run("select revision, channel from questions where id = ?", min(id, 2**62)).fetchone()
        if row is None:
            return None
        revision, question = self._folded.get(id, (None, None))
        if question is None or revision != row[0]:
            rows = self._db.run(
                "select position, author, at, written, source, statement, number, coalesce(text, ''),"
                " coalesce(label, ''), team, trail from entries left join words using (question, position)"
                " where question = ? order by position",
                id,
            ).fetchall()
            if not rows:  # deleted between the two reads
                return None
            question = Question(id, row[1], [_entry(r) for r in rows])
        if keep:
            self._remember(row[0], question)
        return question

    def create(self, channel: str, opened: float, id: int | None = None) -> int:
        """A number for a new question, which must get its first entries in the same transaction."""
        sql = "insert into questions (id, channel, opened) values (?, ?, ?)"
        return self._db.run(sql, id, channel, opened).lastrowid or 0

    def append(self, question: Question, count: int) -> None:
        """Store a question's newest entries."""
        new = question.entries[-count:]
        self._db.insert("entries", *(_row(question.id, entry) for entry in new))
        for entry in new:
            self.put_words(question.id, entry.position, entry.text, entry.label)
        resolution = question.resolution
        self._db.run(
            "update questions set revision = revision + 1, touched = max(coalesce(touched, 0), ?),"
            " closes = ?, owner = ?, tags = ?, title_position = ? where id = ?",
            *(max(e.at for e in new), question.closes, question.owner, json.dumps(question.tags)),
            *(question.title.position, question.id),
        )
        revision = self._db.one("select revision from questions where id = ?", question.id)
        if resolution or any(e.statement.type == "reopen" for e in new):
            self._db.run(
                "update questions set resolved = ?, outcome = ?, unscored = 1 where id = ?",
                *((resolution.at, str(resolution.statement.outcome)) if resolution else (None, None)),
                question.id,
            )
        self.note_links(question)
        self._remember(revision, question)

    def note_links(self, question: Question) -> None:
        """Copy from a question's entries which others it follows."""
        if question.trail.followed:
            self._db.run("delete from links where question = ?", question.id)
            parts = question.parts
            rows = (
                {"question": question.id, "part": id, "counted": id in parts} for id in question.following
            )
            self._db.insert("links", *rows)

    def put_words(self, id: int, position: int, text: str, label: str) -> None:
        """Store the words, if there are any, of an entry that has none."""
        if text or label:
            self._db.insert("words", {"question": id, "position": position, "text": text, "label": label})

    def erase(self, id: int, positions: Iterable[int]) -> None:
        """Erase some entries' words for good."""
        self._db.run(
            "delete from words where question = ? and position in (select value from json_each(?))",
            *(id, json.dumps(list(positions))),
        )
        self._db.run("update questions set revision = revision + 1 where id = ?", id)
        self._erased()

    def reword(self, id: int, positions: Sequence[int], words: str) -> None:
        """Give some entries other words, and erase those that they had."""
        self.erase(id, positions)
        for position in positions:
            self.put_words(id, position, words, words)

    def restate(self, id: int, position: int, statement: Statement) -> None:
        """Erase names from an entry's statement. They must be ones on which no number depends."""
        sql = "update entries set statement = ? where question = ? and position = ?"
        self._db.run(sql, statement.model_dump_json(), id, position)
        self.erase(id, [])

    def delete(self, id: int) -> None:
        """Remove a question with all that was said about it. Its number is not used again."""
        self._db.run("delete from questions where id = ?", id)
        self._erased()

    @property
    def erasures(self) -> int:
        """How many erasures there have been. It is stored, so that each counts only once it is committed."""
        return int(self._db.one("select value from workspace where name = 'erasures'") or 0)

    def _erased(self) -> None:
        self._db.insert("workspace", {"name": "erasures", "value": self.erasures + 1}, replace=True)
        self._db.erased()

    def card(self, id: int) -> str | None:
        """The timestamp of a question's card, if it has one."""
        card: str | None = self._db.one("select card from questions where id = ?", id)
        return card

    def set_card(self, id: int, ts: str | None) -> None:
        """Note where the card is, or that it is gone. Replies under an earlier card still count."""
        self._db.run("update questions set card = ? where id = ?", ts, id)
        if ts:
            sql = "insert or ignore into threads (channel, ts, question) select channel, ?, id from questions"
            self._db.run(f"{sql} where id = ?", ts, id)

    def is_unconfirmed(self, id: int) -> bool:
        """Whether a restored question may have been deleted since, so that it is not listed or posted."""
        return bool(self._db.one("select 1 from unconfirmed where question = ?", id))

    def unconfirm(self, id: int) -> None:
        """Note that a restored question may have been deleted since."""
        self._db.table("unconfirmed").insert({"question": id}, ignore=True)

    def confirm(self, id: int) -> None:
        """Note that a question is wanted: its card is still there, or someone has taken it up again."""
        self._db.run("delete from unconfirmed where question = ?", id)

    def in_thread(self, channel: str, ts: str) -> int | None:
        """The question whose card starts this thread."""
        sql = "select question from threads where channel = ? and ts = ?"
        id: int | None = self._db.one(sql, channel, ts)
        return id

    def threads(self, id: int) -> list[str]:
        """Every thread that a question has had."""
        return self._db.column("select ts from threads where question = ?", id)
