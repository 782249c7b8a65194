"""What the bot has to do later, and when. `usecases/routine.py` carries out each task."""

from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from pydantic import Field, TypeAdapter

from bot.store.database import Queries
from core.statements import Model


class _Task(Model):
    """Something to do. It is stored whole, as its timer's payload."""

    @property
    def subject(self) -> str:
        """What tells this task from others of its type."""
        return " ".join(str(value) for name, value in self if name != "type")


class QuestionTask(_Task):
    """Something to do about one question."""

    question: int

    @property
    def subject(self) -> str:
        """The question's number."""
        return str(self.question)


class Remind(QuestionTask):
    """Show that a question has closed, and ask for its outcome."""

    type: Literal["deadline"] = "deadline"


class ShowForecasts(QuestionTask):
    """Update a card whose forecasts are no longer hidden."""

    type: Literal["reveal"] = "reveal"


class AskIfHappened(QuestionTask):
    """Show that the day in a date question's headline has passed, and ask whether it has happened."""

    type: Literal["median"] = "median"


class AskToResolve(QuestionTask):
    """Ask the owner to resolve a question one of whose parts has failed."""

    type: Literal["failed part"] = "failed part"


class ShowTrailPassed(QuestionTask):
    """Update a card on which the trail's day has passed."""

    type: Literal["trail median"] = "trail median"


class CheckNumbers(QuestionTask):
    """See whether today's rules give a question the numbers that are stored."""

    type: Literal["check"] = "check"


class Reread(QuestionTask):
    """Read a question's threads for anything that was missed."""

    type: Literal["reread"] = "reread"


class RevealRound(QuestionTask):
    """End the first round of an anonymous question that was hidden until a set time."""

    type: Literal["reveal round"] = "reveal round"


class ChannelTask(_Task):
    """Something to do in one channel."""

    channel: str


class PostDigest(ChannelTask):
    """Post a channel's summary."""

    type: Literal["digest"] = "digest"


class AskAgain(ChannelTask):
    """Ask the next round of a recurring question."""

    type: Literal["ask again"] = "ask again"
    series: str


class SendCheckIn(ChannelTask):
    """Ask people to check in on a tag. Its timer's `last` is when they were last asked."""

    type: Literal["check in"] = "check in"
    tag: str


class PostCheckIn(ChannelTask):
    """Post the table that ends a check-in. Its timer's `last` is the time that the table compares with."""

    type: Literal["check-in table"] = "check-in table"
    tag: str


class SendNudge(_Task):
    """Tell someone which of their forecasts need another look."""

    type: Literal["nudge"] = "nudge"
    person: str


Task = (
    Remind
    | AskToResolve
    | ShowForecasts
    | AskIfHappened
    | ShowTrailPassed
    | CheckNumbers
    | Reread
    | RevealRound
    | PostDigest
    | AskAgain
    | SendCheckIn
    | PostCheckIn
    | SendNudge
)
_PAYLOAD = TypeAdapter[Task](Annotated[Task, Field(discriminator="type")])
T_co = TypeVar("T_co", bound=Task, covariant=True)


class Timer(NamedTuple, Generic[T_co]):
    """A task and when it is `due`. `last` is when it last ran, or for a `Reread` when it was planned."""

    task: T_co
    due: float
    last: float | None = None


class Timers(Queries):
    """A timer is moved on in the transaction that queues its work, so the work is done exactly once."""

    def _where(self, condition: str, *values: object) -> list[Timer[Any]]:
        rows = self._db.run(f"select payload, due, last from timers where {condition}", *values)
        return [Timer(_PAYLOAD.validate_json(payload), due, last) for payload, due, last in rows]

    def get(self, task: Task) -> Timer[Task] | None:
        """A task's timer, if it is set."""
        found = self._where("task = ? and subject = ?", task.type, task.subject)
        return found[0] if found else None

    def set(self, timer: Timer[Task]) -> None:
        """Set a timer, in place of any with the same type of task and the same subject."""
        task = timer.task
        row = {"task": task.type, "subject": task.subject, "payload": task.model_dump_json()}
        self._db.insert("timers", row | {"due": timer.due, "last": timer.last}, replace=True)

    def clear(self, task: Task) -> None:
        """Cancel a task's timer."""
        self._db.run("delete from timers where task = ? and subject = ?", task.type, task.subject)

    def of_type(self, kind: type[T_co]) -> list[Timer[T_co]]:
        """The timers of one type of task, the soonest first."""
        return self._where("task = ? order by due", kind.model_fields["type"].default)

    def move(self, old: str, new: str) -> None:
        """Follow a channel whose ID has changed."""
        for timer in self._where("json_extract(payload, '$.channel') = ?", old):
            self.clear(timer.task)
            self.set(timer._replace(task=timer.task.model_copy(update={"channel": new})))

    def ahead(self, last_after: float, nudge_after: float) -> list[Timer[Task]]:
        """The timers that last ran after one time, and the nudges that are due after another."""
        return self._where("last > ? or task = 'nudge' and due > ?", last_after, nudge_after)

    def due(self, now: float) -> list[Timer[Task]]:
        """The timers whose time has come, oldest first."""
        return self._where("due <= ? order by due", now)
