"""Which messages and commands have been seen, so that a repeat changes nothing. No words are kept."""

import re
from typing import NamedTuple

from bot.store.database import Queries
from bot.store.posts import about

DELETED = 1e18
"""The version of a deleted message, which nothing can follow."""
_IN_THREAD = "from messages indexed by messages_in_thread where channel = ? and thread = ? and seen < 1e18"


def is_timestamp(key: str) -> bool:
    """A message is known by its timestamp. The box, a form and a command are known by a trigger's ID."""
    return bool(re.fullmatch(r"[0-9]+\.[0-9]{6}", key))


class Mark(NamedTuple):
    """The latest version of a message that was seen, and the latest that was not refused.

    A reply is an `aside` if it asks about something other than its thread's question.
    """

    thread: str | None
    seen: float
    applied: float
    question: int | None
    aside: bool = False


class Messages(Queries):
    """A message's key is its timestamp, and a command's is its trigger ID. A version is a time."""

    def get(self, channel: str, key: str) -> Mark | None:
        """The mark, if it has been seen."""
        sql = "select thread, seen, applied, question, aside from messages where channel = ? and key = ?"
        row = self._db.run(sql, channel, key).fetchone()
        return Mark._make((*row[:-1], bool(row[-1]))) if row else None

    def put(self, channel: str, key: str, mark: Mark) -> None:
        """Set the mark."""
        self._db.insert("messages", {"channel": channel, "key": key, **mark._asdict()}, replace=True)

    def follows_aside(self, channel: str, thread: str, ts: str) -> bool:
        """Whether the last undeleted reply before this one in a thread asked about something else."""
        sql = f"select aside {_IN_THREAD} and key < ? order by key desc limit 1"
        return bool(self._db.one(sql, channel, thread, ts))

    def in_thread(self, channel: str, thread: str) -> set[str]:
        """People's replies in a thread that are not known to be deleted."""
        return set(self._db.column(f"select key {_IN_THREAD}", channel, thread))

    def ours_in_thread(self, question: int, thread: str) -> set[str]:
        """The bot's posts in a thread. A post whose job names no thread is under the card of its time."""
        return set(
            self._db.column(
                "select ts from quotes join posts on key = post where subject = ?"
                " and json_extract(job, '$.question') = ? and ? = coalesce(json_extract(job, '$.thread'),"
                " (select max(t.ts) from threads t where t.question = ? and t.ts < posts.ts))",
                *(about(question), question, thread, question),
            )
        )
