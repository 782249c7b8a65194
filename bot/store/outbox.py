"""Jobs waiting to be done, written in the same transaction as whatever caused them."""

import json
import logging
import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.store.database import Database
from bot.store.jobs import Job, Post, UpdateCard, may_hold_words, place
from bot.store.urgency import Urgency, rank

log = logging.getLogger(__name__)

TERMINAL = "terminal"
"""The terminal chat's channel, whose jobs never go to Slack."""

_ATTEMPTS_IN_LANE = 4
_PARKED = "parked"
_UNREADABLE = "unreadable"
UNREADABLE_KEPT_DAYS = 7
_HEADS = (
    "select (select id from outbox where lane = lanes.lane order by urgency, id limit 1)"
    " from (select distinct lane from outbox) as lanes where lane not in (select value from json_each(?))"
)


class Queued(NamedTuple):
    """A job in the outbox. `unsure` means that an earlier try may have got through."""

    id: int
    lane: str
    generation: int
    channel: str
    created: float
    attempts: int
    unsure: bool
    urgency: Urgency
    due: float
    job: Job


_JOB: TypeAdapter[Job] = TypeAdapter(Job)
_QUEUED = TypeAdapter(Queued)


class Backlog(NamedTuple):
    """The jobs that wait for Slack, when the oldest was queued, and the last error of the most tried."""

    waiting: int
    oldest: float | None
    error: str | None


class Outbox:
    """The queue. A job leaves it only when it is done or given up."""

    def __init__(self, db: Database, clock: Callable[[], float]) -> None:
        self._db, self.clock = db, clock

    def add(self, channel: str, job: Job, *, awaited: bool = False) -> None:
        """Queue a job, unless one with the same key is waiting. If that one is running, it runs again.

        A card is `awaited` if someone has just changed it, and then it goes ahead of routine work.
        """
        posted = isinstance(job, Post) and bool(self._db.one("select 1 from posts where key = ?", job.key))
        lane, key = place(job, channel)
        urgency, lane = rank(job, channel, lane, awaited=awaited, posted=posted)
        self._db.run(
            "insert into outbox (lane, key, urgency, channel, job, created) values (?, ?, ?, ?, ?, ?)"
            " on conflict (key) do update set generation = generation + 1,"
            " due = iif(error = ? or excluded.urgency < urgency, 0, due),"
            " lane = iif(excluded.urgency < urgency, excluded.lane, lane),"
            " urgency = min(urgency, excluded.urgency)",
            *(lane, key, urgency, channel, job.model_dump_json(), self.clock(), _PARKED),
        )

    def waiting(self, job: Job, channel: str) -> bool:
        """Whether a job with the same key is in the queue."""
        return bool(self._db.one("select 1 from outbox where key = ?", place(job, channel)[1]))

    def cancel(self, job: Job, channel: str) -> None:
        """Take the job with the same key off the queue."""
        self._db.table("outbox").delete_where("key = ?", [place(job, channel)[1]])

    def drop_private_answers(self) -> None:
        """Take every answer to one person off the queue."""
        private = "json_valid(job) and json_extract(job, '$.type') in ('tell', 'show')"
        self._db.table("outbox").delete_where(private)

    def is_held_up(self, id: int, error: str) -> bool:
        """Whether a job is still in the queue, with this as its last error."""
        return self._db.table("outbox").count_where("id = ? and error = ?", [id, error]) > 0

    def ready(self, now: float, busy: Collection[str], most: int, only: str | None = None) -> list[Queued]:
        """The first job of each lane that is due and not busy: for `only` one channel, or else for Slack."""
        rows = self._db.run(
            "select id, lane, generation, channel, created, attempts, unsure, urgency, due, cast(job as blob)"
            f" from outbox where id in ({_HEADS}) and (due <= ? or typeof(due) != 'real')"
            f" and error is not ? and channel {'=' if only else '!='} ? order by urgency > ?, id limit ?",
            *(json.dumps(list(busy)), now, _UNREADABLE, only or TERMINAL, Urgency.CORRECTION, most),
        ).fetchall()
        found = []
        for row in rows:
            try:
                found.append(_QUEUED.validate_python((*row[:-1], _JOB.validate_json(row[-1]))))
            except Exception:  # whatever is wrong with it, the others must go on
                self._set_aside(row[0])
                return self.ready(now, busy, most, only)
        return found

    def _set_aside(self, id: int) -> None:
        """Take an unreadable job out of its lane. It is made valid JSON, since queries look inside jobs.

        A card's update is queued afresh, since its key says all that it held.
        """
        with self._db.write(durable=False):
            key, channel = self._db.run("select key, channel from outbox where id = ?", id).fetchone()
            self._db.run(
                "update outbox set lane = 'aside ' || id, key = null, due = 0, created = ?, error = ?,"
                " job = iif(json_valid(job), job, json_quote(cast(job as text))) where id = ?",
                *(self.clock(), _UNREADABLE, id),
            )
            if card := re.fullmatch(r"update card (\d+)", str(key)):
                self.add(channel, UpdateCard(question=int(card[1])))
        log.error("Job %s in the outbox cannot be read, and is set aside. Run `oddsmith doctor`.", id)

    def unreadable(self) -> list[int]:
        """The jobs that were set aside because they cannot be read."""
        return self._db.column("select id from outbox where error = ? order by id", _UNREADABLE)

    def drop_old_unreadable(self) -> None:
        """Delete the jobs that were set aside long ago, since they may hold someone's words."""
        since = self.clock() - UNREADABLE_KEPT_DAYS * 86400
        with self._db.write(durable=False):
            sql = "delete from outbox where error = ? and created < ?"
            if self._db.run(sql, _UNREADABLE, since).rowcount:
                self._db.erased()

    def next_due(self, now: float) -> float | None:
        """When the next job that is waiting out a delay is due."""
        sql = "select min(due) from outbox where due > ? and typeof(due) = 'real'"
        due: float | None = self._db.one(sql, now)
        return due

    def finish(self, queued: Queued) -> None:
        """Take a job off the queue, unless it was asked for again while it ran."""
        sql = "delete from outbox where id = ? and generation = ?"
        if not self._db.run(sql, queued.id, queued.generation).rowcount:
            self._db.run("update outbox set attempts = 0, unsure = 0, error = null where id = ?", queued.id)
        if may_hold_words(queued.job):
            self._db.erased()

    def postpone(self, queued: Queued, due: float, *, error: str | None = None, unsure: bool = False) -> None:
        """Try again later. An `error` is a failed attempt; after several, the job leaves its lane.

        A job that became more urgent while it ran does not wait.
        """
        lane = f"aside {queued.id}" if error and queued.attempts >= _ATTEMPTS_IN_LANE else None
        self._db.run(
            "update outbox set lane = coalesce(?, lane), due = iif(urgency < ?, 0, ?),"
            " attempts = attempts + ?, error = coalesce(?, error), unsure = unsure or ? where id = ?",
            *(lane, queued.urgency, due, error is not None, error, unsure, queued.id),
        )

    def park(self, queued: Queued, until: float) -> None:
        """Set a job aside while its channel is out of reach."""
        sql = "update outbox set lane = 'aside ' || id, due = ?, error = ? where id = ?"
        self._db.run(sql, until, _PARKED, queued.id)

    def unpark(self, channel: str) -> None:
        """A channel is back: its parked jobs are due."""
        self._db.run("update outbox set due = 0 where channel = ? and error = ?", channel, _PARKED)

    def recover(self) -> None:
        """After a restart, anything in the queue may have been sent already, and is due at once."""
        self._db.run("update outbox set unsure = 1, due = 0")

    def backlog(self) -> Backlog:
        """What is waiting, apart from the jobs that are parked or unreadable."""
        waiting = "from outbox where channel != ? and coalesce(error, '') not in (?, ?)"
        values = TERMINAL, _PARKED, _UNREADABLE
        count, oldest = self._db.run(f"select count(*), min(created + 0) {waiting}", *values).fetchone()
        return Backlog(count, oldest, self._db.one(f"select error {waiting} order by attempts desc", *values))

    def expects_progress(self) -> bool:
        """Whether any job for Slack is still in its lane, and so should be done soon."""
        sql = "select 1 from outbox where channel != ? and lane not like 'aside %'"
        return bool(self._db.one(sql, TERMINAL))

    def failing_since(self, before: float) -> str | None:
        """The error of a job that was queued before some time, and has failed ever since."""
        sql = "select error from outbox where attempts > ? and created < ? and error not in (?, ?)"
        error: str | None = self._db.one(sql, _ATTEMPTS_IN_LANE, before, _PARKED, _UNREADABLE)
        return error
