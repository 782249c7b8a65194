"""Wordless marks for the messages and commands that have been seen, so that repeats change nothing."""

import json
from collections.abc import Collection
from typing import NamedTuple

from bot.store.database import Database

DELETED = 1e18
"""The version of a deleted message, which nothing can follow."""


class Mark(NamedTuple):
    """The latest version of a message that was seen, and the latest that was not refused."""

    thread: str | None
    seen: float
    applied: float
    question: int | None


class Messages:
    """A message's key is its timestamp, and a command's is its trigger ID. A version is a time."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, channel: str, key: str) -> Mark | None:
        """The mark, if it has been seen."""
        sql = "select thread, seen, applied, question from messages where channel = ? and key = ?"
        row = self._db.run(sql, channel, key).fetchone()
        return Mark(*row) if row else None

    def put(self, channel: str, key: str, mark: Mark) -> None:
        """Set the mark."""
        self._db.run("insert or replace into messages values (?, ?, ?, ?, ?, ?)", channel, key, *mark)

    def still_in(self, channel: str, thread: str, keys: Collection[str]) -> set[str]:
        """Those of some keys that are replies in a thread, and not known to be deleted."""
        return set(
            self._db.column(
                "select key from messages where channel = ? and key in (select value from json_each(?))"
                " and thread = ? and seen < ?",
                *(channel, json.dumps(list(keys)), thread, DELETED),
            )
        )
