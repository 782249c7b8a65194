"""Results of resolved questions: worked out when first read, and again if their entries change."""

import json
import math
import sqlite3
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from bot.store.database import Database
from bot.store.questions import Questions
from core import rounds
from core.question import Question
from core.results import Result, known_at, results
from core.scores import TEAM, TRAIL, standing

_RESULT = TypeAdapter(Result)
_POINTS, _WEIGHT, _BRIER, _PRESENCE = (
    f"json_extract(result, '$.score.{name}')" for name in ("points", "weight", "brier", "presence")
)
_LAST_CLOCK_CHANGE = 1e11  # far enough ahead, and still on Python's calendar
_HELD = "json_extract(result, '$.held')"
_TAGGED = "exists (select 1 from questions q, json_each(q.tags) where q.id = question and value = ?)"


class Scored(NamedTuple):
    """One forecaster's result on one question. `who` is a person, `TEAM` or `TRAIL`."""

    question: int
    who: str
    result: Result
    private: bool


class Total(NamedTuple):
    """One forecaster's results, added up. In `brier`, a question counts by how long they were in it."""

    questions: int
    points: float
    weight: float
    brier: float | None
    held: int
    ranges: int

    @property
    def standing(self) -> float | None:
        """The figure that ranks a board. None for someone who has never had anyone to be compared with."""
        return standing(self.points, self.weight) if self.weight else None


class Scope(NamedTuple):
    """Which results to read.

    `since` and `until` are times on the clock in `zone`, and go by when a question closed, or was known if
    that came sooner. `entered_by` goes by when it was resolved. Results on anonymous questions are only
    read for one `who`, who must be the viewer.
    """

    channels: Collection[str]
    question: int | None = None
    who: str | None = None
    since: float | None = None
    until: float | None = None
    tag: str | None = None
    entered_by: float | None = None
    zone: str = "UTC"


def _on_the_clock(at: float | None, zone: str) -> float | None:
    """A moment as the time that a zone's clocks showed, so that March 31 is one day for everyone."""
    if at is None:
        return None
    offset = datetime.fromtimestamp(min(max(at, 0), _LAST_CLOCK_CHANGE), ZoneInfo(zone)).utcoffset()
    return at + (offset.total_seconds() if offset else 0)


def _ended(question: Question) -> float | None:
    """The last second before it closed or was known. A deadline of March 31 is the first instant of April."""
    return _on_the_clock(min(known_at(question), question.closes or math.inf) - 1, question.zone)


class ScoreCache:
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
            shared = {"question": id, "channel": question.channel, "private": question.ask.anonymous}
            found = rounds.own_results(question) if question.ask.anonymous else results(question)
            rows = [
                dict(shared, who=who, ended=_ended(question), result=_RESULT.dump_json(result).decode())
                for who, result in found.items()
            ]
            with self._db.write(durable=False):
                sql = "update questions set unscored = 0 where id = ? and revision = ?"
                if self._db.run(sql, id, revision).rowcount:
                    self._db.run("delete from scores where question = ?", id)
                    self._db.insert("scores", *rows)

    def _select(self, columns: str, scope: Scope, rest: str, *more: object) -> sqlite3.Cursor:
        self.bring_up_to_date(scope.channels)
        tests = {
            "question = ?": scope.question,
            "who = ?": scope.who,
            "private = ?": False if scope.who is None else None,
            "ended >= ?": _on_the_clock(scope.since, scope.zone),
            "ended < ?": _on_the_clock(scope.until, scope.zone),
            _TAGGED: scope.tag,
            "(select resolved from questions where id = question) <= ?": scope.entered_by,
        }
        given = {sql: value for sql, value in tests.items() if value is not None}
        # A plus sign keeps SQLite off the channel's index, when a question's or a person's is narrower.
        channel = "channel" if scope.question is None and scope.who is None else "+channel"
        where = " and ".join([f"{channel} in (select value from json_each(?))", *given])
        values = json.dumps(list(scope.channels)), *given.values(), *more
        return self._db.run(f"select {columns} from scores where {where} {rest}", *values)

    def find(
        self, channels: Collection[str], *, question: int | None = None, who: str | None = None
    ) -> list[Scored]:
        """Results in some channels, by when their questions ended, oldest first."""
        scope = Scope(channels, question, who)
        rows = self._select("question, who, result, private", scope, "order by ended, question")
        return [
            Scored(id, who, _RESULT.validate_json(text), bool(private)) for id, who, text, private in rows
        ]

    def totals(self, scope: Scope) -> dict[str, Total]:
        """Everyone's total."""
        brier = f"sum({_BRIER} * {_PRESENCE}) / sum(iif({_BRIER} is null, 0, {_PRESENCE}))"
        columns = f"count(*), total({_POINTS}), total({_WEIGHT}), {brier}"
        columns += f", coalesce(sum({_HELD}), 0), count({_HELD})"
        rows = self._select(f"who, {columns}", scope, f"and {_POINTS} is not null group by +who")
        return {who: Total(*total) for who, *total in rows}

    def questions(self, scope: Scope) -> int:
        """How many questions have results."""
        return int(self._select("count(distinct question)", scope, "").fetchone()[0])

    def trail_leads(self, scope: Scope) -> list[float]:
        """By how much the trail beat the team, on each question on which both had people to be compared with.

        Each is judged on the time that it had a number, so a trail begun late is not counted out.
        """
        lead = f"sum(iif(who = '{TRAIL}', 1, -1) * {_POINTS} / {_WEIGHT})"
        rest = f"and +who in (?, ?) and {_WEIGHT} > 0 group by question having count(*) = 2"
        return [round(row[0], 6) for row in self._select(lead, scope, rest, TEAM, TRAIL)]
