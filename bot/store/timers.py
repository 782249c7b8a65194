"""When each summary, reminder, nudge and slow reading is next due."""

from typing import Literal, NamedTuple

from bot.store.database import Database

Task = Literal["deadline", "reveal", "digest", "nudge", "reread"]


class Timer(NamedTuple):
    """A task for a question, a channel or a person. `last` is when it last ran, or a reading was planned."""

    task: Task
    subject: str
    due: float
    last: float | None = None


class Timers:
    """A timer is moved on in the transaction that queues its work, so the work is done exactly once."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, task: Task, subject: str) -> Timer | None:
        """A timer, if it is set."""
        row = self._db.run("select * from timers where task = ? and subject = ?", task, subject).fetchone()
        return Timer(*row) if row else None

    def set(self, timer: Timer) -> None:
        """Set or move a timer."""
        self._db.run("insert or replace into timers values (?, ?, ?, ?)", *timer)

    def clear(self, task: Task, subject: str) -> None:
        """Cancel a timer."""
        self._db.run("delete from timers where task = ? and subject = ?", task, subject)

    def subjects(self, task: Task) -> list[str]:
        """Whose timers for a task are set, the soonest first."""
        return self._db.column("select subject from timers where task = ? order by due", task)

    def ahead(self, last_after: float, nudge_after: float) -> list[Timer]:
        """The timers that last ran after one time, and the nudges that are due after another."""
        sql = "select * from timers where last > ? or task = 'nudge' and due > ?"
        return [Timer(*row) for row in self._db.run(sql, last_after, nudge_after)]

    def due(self, now: float) -> list[Timer]:
        """The timers whose time has come, oldest first."""
        return [Timer(*row) for row in self._db.run("select * from timers where due <= ? order by due", now)]
