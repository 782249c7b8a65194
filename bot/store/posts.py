"""The bot's own messages, and whose words and names they show, so that an erasure can reach them."""

import json
from collections.abc import Collection

from bot.store.database import Database
from bot.store.jobs import Post


def receipt_key(question: int, source: str) -> str:
    """The key of the receipt for one message."""
    return f"receipt Q{question} {source}"


def words_of(question: int, position: int) -> str:
    """The subject under which a post is filed if it shows this entry's words."""
    return f"Q{question}.{position}"


def about(question: int) -> str:
    """The subject under which a post is filed if it shows anything of this question."""
    return f"Q{question}"


class Posts:
    """A post's subjects are its own key, people's IDs, `words_of` entries and what it is `about`."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def ts(self, key: str) -> str | None:
        """Where the post with this key is, if it has been posted."""
        ts: str | None = self._db.one("select ts from posts where key = ?", key)
        return ts

    def is_at(self, channel: str, ts: str) -> bool:
        """Whether a message is one of these posts."""
        return bool(self._db.one("select 1 from posts where channel = ? and ts = ?", channel, ts))

    def put(self, channel: str, ts: str, job: Post, subjects: Collection[str]) -> None:
        """Note a post and what it now shows."""
        self.forget(job.key)
        self._db.run("insert into posts values (?, ?, ?, ?)", job.key, channel, ts, job.model_dump_json())
        self._db.run(
            "insert into quotes select ?, value from json_each(?)", job.key, json.dumps([job.key, *subjects])
        )

    def forget(self, key: str) -> None:
        """Note that a post is gone."""
        self._db.run("delete from posts where key = ?", key)

    def showing(self, subjects: Collection[str]) -> list[tuple[str, Post]]:
        """The posts that show any of these subjects: each one's channel, and the job that redraws it."""
        rows = self._db.run(
            "select channel, job from posts where key in"
            " (select post from quotes where subject in (select value from json_each(?)))",
            json.dumps(list(subjects)),
        )
        return [(channel, Post.model_validate_json(job)) for channel, job in rows]
