"""Our own JSON export, read back as typed data. Nothing in it is taken on trust."""

from collections.abc import Iterable
from typing import IO, Annotated, Any, Self, TextIO, TypeVar
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    model_validator,
)

from bot.files import instants
from bot.files.exports import records
from bot.files.own_json import streaming
from bot.files.recognising import MAKE_A_CSV
from bot.files.spool import Spool
from bot.files.spreadsheets.table import shown, tidy
from bot.files.spreadsheets.times import FIRST_YEAR, LAST_YEAR
from bot.store.channels import ChannelSettings
from bot.store.jobs import Post
from core import limits
from core.entry import DAY
from core.refusal import Refusal, require
from core.scales import PLAIN
from core.statements import Family, Range, Statement

M = TypeVar("M", bound=BaseModel)

MALFORMED = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)
"""What code that trusts its data raises when given data that the bot would never have stored."""

_LONGEST_MESSAGE = 40_000
_YEAR = 365.2425 * DAY


def in_calendar(at: float) -> float:
    """An instant that every view can show."""
    require(
        FIRST_YEAR - 1 <= 1970 + at / _YEAR <= LAST_YEAR + 2, f"Years run from {FIRST_YEAR} to {LAST_YEAR}."
    )
    return at


def known_zone(key: str) -> str:
    """The IANA name of a time zone."""
    try:
        return ZoneInfo(key).key
    except (LookupError, OSError, ValueError):
        raise Refusal(f"{shown(key)} is not the IANA name of a time zone.") from None


def _long_list(value: object) -> Spool[Any]:
    if not isinstance(value, Spool):
        raise ValueError("Input should be a valid list")
    return value


Instant = Annotated[float, BeforeValidator(instants.read), AfterValidator(in_calendar)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Number = Annotated[int, Field(ge=1, le=10**9)]
Key = Annotated[str, Field(min_length=1, max_length=300)]
Who = Annotated[str, Field(max_length=300, pattern="^[^#]")]
Timestamp = Annotated[str, Field(pattern=r"^[0-9]{1,12}\.[0-9]{1,9}$")]
Words = Annotated[str, Field(max_length=_LONGEST_MESSAGE)]
LongList = Annotated[list[Any] | Spool[Any], PlainValidator(_long_list)]


class ExportedRecord(BaseModel):
    """Fields that follow from the others, such as `history`, are not read."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True, arbitrary_types_allowed=True)


class EntryRecord(ExportedRecord):
    """An entry. Its values are read once the question's kind is known."""

    position: Count
    number: Number | None
    who: Who
    at: Instant
    written: Instant
    source: Key
    text: Words
    label: Words
    statement: Statement
    team: Any
    trail: Any


class QuestionRecord(ExportedRecord):
    """A question, and where it is in Slack."""

    id: Number
    channel: Key
    entries: list[EntryRecord] = Field(min_length=1)
    card: Timestamp | None = None
    threads: list[Timestamp] = []
    nudged: dict[Who, Count] = {}
    arrows: dict[Timestamp, list[tuple[Who, Key]]] = {}


class ChannelRecord(ExportedRecord):
    """A channel's choices."""

    id: Key
    settings: ChannelSettings
    priors: dict[Key, Family | Range] = Field(max_length=limits.SAVED_PRIORS)

    @model_validator(mode="after")
    def _usable(self) -> Self:
        for shape in self.priors.values():
            PLAIN.distribution(shape)
        for schedule in self.settings.check_ins.values():
            known_zone(schedule.zone or "UTC")
        if plan := self.settings.digest:
            known_zone(plan.zone or "UTC")
            days = 7 if plan.every == "weekly" else 31
            require(
                1 <= plan.day <= days and 0 <= plan.hour < 24 and 0 <= plan.minute < 60,
                "The summary is due on a day, or at a time, that does not exist.",
            )
        return self


class PersonRecord(ExportedRecord):
    """A person's name and choices. Whether they are an admin is for Slack to say, never a file."""

    id: Who
    name: Annotated[str, Field(max_length=300)] = ""
    zone: Annotated[Key, AfterValidator(known_zone)] = "UTC"
    nudges: bool = True
    target: Count = 0


class MarkRecord(ExportedRecord):
    """The mark of a message that was seen."""

    channel: Key
    key: Key
    thread: Key | None
    seen: float
    applied: float
    question: Number | None
    aside: bool = False


class PostRecord(ExportedRecord):
    """One of the bot's messages."""

    channel: Key
    ts: Timestamp
    job: Post
    shows: list[Annotated[str, Field(max_length=1000)]]


class TraceRecord(ExportedRecord):
    """The salted hash of someone who has been forgotten."""

    salt: Key
    digest: Key
    at: float


class Workspace(ExportedRecord):
    """The Slack workspace that the export came from."""

    team: Key | None = None
    url: Annotated[Key, Field(pattern=r"^https?://[\w.:-]+/?$")] | None = None


class Document(ExportedRecord):
    """A whole export. Its long lists are checked an item at a time, as they are used."""

    workspace: Workspace = Workspace()
    last_question: Count = 0
    questions: LongList
    channels: list[ChannelRecord] = []
    people: list[PersonRecord] = []
    messages: LongList = []
    posts: LongList = []
    forgotten: list[TraceRecord] = []


def checked(model: type[M], data: object, where: str) -> M:
    """Some data as a model, or a refusal that names the place, the value and the cause."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
        value = "missing" if first["type"] == "missing" else shown(str(first["input"]))
        reason = first["ctx"]["error"] if first["type"] == "value_error" else first["msg"]
        cause = "" if first["type"] == "missing" else f" {reason}."
        raise Refusal(tidy(f"`{(where + path).lstrip('.')[:100]}` is {value}.{cause[:300]}")) from None
    except Refusal as refusal:
        raise Refusal(f"In `{where or 'channels or people'}`: {refusal.cause}") from None
    except MALFORMED:
        raise Refusal(f"`{where or 'channels'}` holds something that Oddsmith does not write.") from None


def read(parts: Iterable[TextIO], spare: IO[bytes]) -> Document:
    """The export in the parts of a file. Its long lists are kept in `spare`, which must stay open."""
    wanted, long = ("format", "version", *Document.model_fields), ("questions", "messages", "posts")
    data = streaming.fields(parts, wanted, long, spare)
    require(
        data.get("format") == records.FORMAT,
        f"This JSON is not from `oddsmith export` or `/forecast export json`. "
        f"It seems to be another tool's. {MAKE_A_CSV}",
    )
    require(
        data.get("version") in (records.VERSION, str(records.VERSION)),
        f"The export's format version is {shown(str(data.get('version')))}, and this Oddsmith reads "
        f"version {records.VERSION}. Upgrade to import it.",
    )
    return checked(Document, data, "")
