"""Jobs waiting to be done, written in the same transaction as whatever caused them."""

import json
from collections.abc import Callable, Collection
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.store.database import Database
from bot.store.jobs import Job, ShowLook, Tell, place

JOB: TypeAdapter[Job] = TypeAdapter(Job)

TERMINAL = "terminal"
"""The terminal chat's channel, whose jobs never go to Slack."""

_PATIENCE = 4
_PARKED = "parked"
_HEADS = "id in (select min(id) from outbox group by lane) and lane not in (select value from json_each(?))"


class Queued(NamedTuple):
    """A job in the outbox. `unsure` means that an earlier try may have got through."""

    id: int
    lane: str
    generation: int
    channel: str
    created: float
    attempts: int
    unsure: bool
    job: Job


class Outbox:
    """The queue. A job leaves it only when it is done or given up."""

    def __init__(self, db: Database, clock: Callable[[], float]) -> None:
        self._db, self._clock = db, clock

    def add(self, channel: str, job: Job) -> None:
        """Queue a job. If its twin is waiting it collapses into that; if running, that runs again."""
        self._db.run(
            "insert into outbox (lane, key, channel, job, created) values (?, ?, ?, ?, ?)"
            " on conflict (key) do update set generation = generation + 1, due = iif(error = ?, 0, due)",
            *(*place(job, channel), channel, job.model_dump_json(), self._clock(), _PARKED),
        )

    def waiting(self, job: Job, channel: str) -> bool:
        """Whether this job's twin is in the queue."""
        return bool(self._db.one("select 1 from outbox where key = ?", place(job, channel)[1]))

    def ready(self, now: float, busy: Collection[str], most: int, only: str | None = None) -> list[Queued]:
        """The first job of each lane that is due and not busy: for `only` one channel, or else for Slack."""
        rows = self._db.run(
            "select id, lane, generation, channel, created, attempts, unsure, job from outbox"
            f" where {_HEADS} and due <= ? and channel {'=' if only else '!='} ? order by id limit ?",
            *(json.dumps(list(busy)), now, only or TERMINAL, most),
        )
        return [Queued._make((*row[:-1], JOB.validate_json(row[-1]))) for row in rows]

    def next_due(self, now: float) -> float | None:
        """When the next job that is waiting out a delay is due."""
        due: float | None = self._db.one("select min(due) from outbox where due > ?", now)
        return due

    def finish(self, queued: Queued) -> None:
        """Take a job off the queue, unless it was asked for again while it ran."""
        done = self._db.run(
            "delete from outbox where id = ? and generation = ?", queued.id, queued.generation
        )
        if not done.rowcount:
            self._db.run("update outbox set attempts = 0, unsure = 0, error = null where id = ?", queued.id)
        if isinstance(queued.job, Tell | ShowLook):
            self._db.erased()

    def postpone(self, queued: Queued, due: float, *, error: str | None = None, unsure: bool = False) -> None:
        """Try again later. An `error` is a failed attempt; after several, the job leaves its lane."""
        lane = f"aside {queued.id}" if error and queued.attempts >= _PATIENCE else queued.lane
        self._db.run(
            "update outbox set lane = ?, due = ?, attempts = attempts + ?, error = coalesce(?, error),"
            " unsure = unsure or ? where id = ?",
            *(lane, due, error is not None, error, unsure, queued.id),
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

    def backlog(self) -> tuple[int, float | None, str | None]:
        """How many jobs wait unparked, when the oldest was queued, and the last error of the most tried."""
        count, oldest = self._db.run(
            "select count(*), min(created) from outbox where channel != ? and error is not ?",
            TERMINAL,
            _PARKED,
        ).fetchone()
        return count, oldest, self._db.one("select error from outbox order by attempts desc limit 1")
