"""The arrows that each message had when it was last read, so that each is acted on once."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.store.database import Database


class Arrow(NamedTuple):
    """One person's reaction to a message."""

    person: str
    emoji: str


class Arrows:
    """Arrows by question and message, in the order in which they were first seen."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def on(self, question: int, ts: str) -> list[Arrow]:
        """The arrows on one message."""
        sql = "select person, emoji from arrows where question = ? and ts = ? order by place"
        return [Arrow(*row) for row in self._db.run(sql, question, ts)]

    def by_message(self, question: int) -> dict[str, list[Arrow]]:
        """The arrows on each of a question's messages that has any."""
        sql = "select distinct ts from arrows where question = ? order by ts"
        return {ts: self.on(question, ts) for ts in self._db.column(sql, question)}

    def put(self, question: int, ts: str, arrows: Sequence[Arrow]) -> None:
        """Note the arrows that a message has now."""
        self._db.run("delete from arrows where question = ? and ts = ?", question, ts)
        for place, arrow in enumerate(arrows):
            self._db.run("insert into arrows values (?, ?, ?, ?, ?)", question, ts, place, *arrow)
