"""Whole tables at a time, for export and for matching an import."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from bot.store.database import Queries
from bot.store.messages import Mark


class Beginning(NamedTuple):
    """The facts by which an import recognises a stored question. `end` is when forecasts stopped."""

    id: int
    revision: int
    channel: str
    source: str
    written: float
    closes: float | None
    end: float


class Archive(Queries):
    """Reads whole tables in a fixed order, so that equal records give equal exports."""

    def last_number(self) -> int:
        """The highest number that a question has had, even if it was deleted since."""
        return self._db.one("select seq from sqlite_sequence where name = 'questions'") or 0

    def reserve_numbers(self, last: int) -> None:
        """Give no new question a number up to this one."""
        last = max(last, self.last_number())
        counters = self._db.table("sqlite_sequence")
        counters.delete_where("name = 'questions'")
        counters.insert({"name": "questions", "seq": last})

    def created(self) -> str:
        """When the file was first made, to the microsecond. Its backups have the same."""
        return str(self._db.one("select applied_at from _sqlite_migrations where name = 'm001_first'"))

    def last_touched(self) -> float:
        """When the newest entry was made."""
        return self._db.one("select max(touched) from questions") or 0

    def deleted_questions(self) -> set[tuple[str, int]]:
        """The channel and number of each deleted question, as shown by the marks of its messages."""
        gone = "applied >= 0 and question not in (select id from questions)"
        rows = self._db.table("messages").rows_where(gone, select="distinct channel, question")
        return {(row["channel"], row["question"]) for row in rows}

    def beginnings(self) -> list[Beginning]:
        """The beginning of every question."""
        rows = self._db.run(
            "select id, revision, channel, source, written, closes,"
            " min(coalesce(closes, 1e18), coalesce(resolved, 1e18))"
            " from questions cross join entries on question = id and position = 0 order by id"
        )
        return [Beginning(*row) for row in rows]

    def most_options(self, channel: str | None) -> int:
        """How many options the widest question has, in one channel or with None in all."""
        most: int | None = self._db.one(
            "select max(width) from (select coalesce(max(json_array_length(statement, '$.options')), 0)"
            " + sum(type = 'add option') as width from questions cross join entries on question = id"
            " where type in ('ask', 'kind', 'add option') and channel = coalesce(?, channel) group by id)",
            channel,
        )
        return most or 0

    def channels(self) -> list[str]:
        """The channels that have settings or saved priors."""
        return self._db.column("select id from channels union select channel from priors order by 1")

    def channels_with_questions(self) -> list[str]:
        """The channels in which something has been asked."""
        return self._db.column("select distinct channel from questions order by 1")

    def people(self) -> list[str]:
        """Everyone of whom something is known."""
        return self._db.column("select id from people order by id")

    def nudged(self, question: int) -> dict[str, int]:
        """For each person, the position of the forecast that they were last nudged about."""
        rows = self._db.table("nudged").rows_where("question = ?", [question], order_by="person")
        return {row["person"]: row["position"] for row in rows}

    def marks(self) -> Iterator[tuple[str, str, Mark]]:
        """The channel, key and mark of every message that has been seen."""
        for row in self._db.table("messages").rows_where(order_by="channel, key"):
            mark = Mark(row["thread"], row["seen"], row["applied"], row["question"], bool(row["aside"]))
            yield row["channel"], row["key"], mark

    def posts(self) -> Iterator[dict[str, Any]]:
        """The bot's own messages: where each is, how to draw it, and what it shows."""
        for row in self._db.table("posts").rows_where(order_by="key"):
            shows = self._db.column("select subject from quotes where post = ? order by subject", row["key"])
            yield {"channel": row["channel"], "ts": row["ts"], "job": json.loads(row["job"]), "shows": shows}
