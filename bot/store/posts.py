"""The bot's own messages, and whose words and names they show, so that an erasure can reach them."""

import json
from collections.abc import Collection

from bot.store.database import Queries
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


class Posts(Queries):
    """A post's subjects are its own key, people's IDs, `words_of` entries and what it is `about`."""

    def ts(self, key: str) -> str | None:
        """Where the post with this key is, if it has been posted."""
        ts: str | None = self._db.one("select ts from posts where key = ?", key)
        return ts

    def is_at(self, channel: str, ts: str) -> bool:
        """Whether a message is one of these posts."""
        return self._db.table("posts").count_where("channel = ? and ts = ?", [channel, ts]) > 0

    def put(self, channel: str, ts: str, job: Post, subjects: Collection[str]) -> None:
        """Note a post and what it now shows."""
        self.forget(job.key)
        self._db.insert("posts", {"key": job.key, "channel": channel, "ts": ts, "job": job.model_dump_json()})
        self._db.insert("quotes", *({"post": job.key, "subject": each} for each in (job.key, *subjects)))

    def forget(self, key: str) -> None:
        """Note that a post is gone."""
        self._db.run("delete from posts where key = ?", key)

    def showing(self, subjects: Collection[str]) -> list[tuple[str, Post]]:
        """The posts that show any of these subjects: each one's channel, and the job that redraws it."""
        quoting = "key in (select post from quotes where subject in (select value from json_each(?)))"
        rows = self._db.run(f"select channel, job from posts where {quoting}", json.dumps(list(subjects)))
        return [(channel, Post.model_validate_json(job)) for channel, job in rows]
