"""The arrows that each message had when it was last read, so that each is acted on once."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.store.database import Queries


class Arrow(NamedTuple):
    """One person's reaction to a message."""

    person: str
    emoji: str


class Arrows(Queries):
    """Arrows by question and message, in the order in which they were first seen."""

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
        table, message = self._db.table("arrows"), {"question": question, "ts": ts}
        table.delete_where("question = :question and ts = :ts", message)
        table.insert_all({**message, "place": place, **arrow._asdict()} for place, arrow in enumerate(arrows))
