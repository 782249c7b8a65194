"""Results of resolved questions: worked out when first read, and again if their entries change."""

import json
from collections.abc import Collection
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.store.database import Database
from bot.store.questions import Questions
from core.results import Result, known_at, results

_RESULT = TypeAdapter(Result)


class Scored(NamedTuple):
    """One forecaster's result on one question. `who` is a person, `TEAM` or `TRAIL`."""

    question: int
    who: str
    known_at: float
    result: Result


class Scores:
    """Scoring can be slow, so it is never part of the write that resolves a question."""

    def __init__(self, db: Database, questions: Questions) -> None:
        self._db, self._questions = db, questions

    def bring_up_to_date(self, channels: Collection[str]) -> None:
        """Score whatever has been resolved, reopened or changed since it was last scored."""
        for id, revision in self._db.run(
            "select id, revision from questions indexed by questions_unscored"
            " where unscored and channel in (select value from json_each(?))",
            json.dumps(list(channels)),
        ).fetchall():
            if (question := self._questions.get(id)) is None:
                continue
            rows = [
                (id, who, question.channel, known_at(question), _RESULT.dump_json(result).decode())
                for who, result in results(question).items()
            ]
            with self._db.write(durable=False):
                sql = "update questions set unscored = 0 where id = ? and revision = ?"
                if self._db.run(sql, id, revision).rowcount:
                    self._db.run("delete from scores where question = ?", id)
                    self._db.tables.conn.executemany("insert into scores values (?, ?, ?, ?, ?)", rows)

    def find(
        self,
        channels: Collection[str],
        *,
        question: int | None = None,
        who: str | None = None,
        since: float | None = None,
        until: float | None = None,
    ) -> list[Scored]:
        """Results in some channels, by when the outcome was known, oldest first."""
        self.bring_up_to_date(channels)
        tests = {"question = ?": question, "who = ?": who, "known_at >= ?": since, "known_at < ?": until}
        given = {sql: value for sql, value in tests.items() if value is not None}
        by_channel = "channel" if question is None and who is None else "+channel"  # else the other index
        rows = self._db.run(
            "select question, who, known_at, result from scores where "
            + " and ".join([f"{by_channel} in (select value from json_each(?))", *given])
            + " order by known_at, question",
            *(json.dumps(list(channels)), *given.values()),
        )
        return [Scored(id, who, at, _RESULT.validate_json(result)) for id, who, at, result in rows]
