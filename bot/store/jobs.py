"""What the outbox can be asked to do. Public jobs name what to draw, and hold nobody's words."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer

from bot import requests
from bot.blocks import Message
from bot.requests import PageRequest
from core.statements import Model

TICK = "white_check_mark"


def _request_from_json(stored: Any) -> Any:
    return getattr(requests, stored[0]).model_validate(stored[1]) if isinstance(stored, list) else stored


StoredPageRequest = Annotated[
    PageRequest,
    PlainSerializer(lambda look: [type(look).__name__, look.model_dump(mode="json")]),
    BeforeValidator(_request_from_json),
]


class Route(Model):
    """Where to answer one person. With no `channel` it is their DM. `replace` overwrites what they click."""

    person: str
    channel: str | None = None
    thread: str | None = None
    response_url: str | None = None
    replace: bool = False


class PostCard(Model):
    """Post a question's card. If the bot is not in the channel, `asker` is told."""

    type: Literal["post card"] = "post card"
    question: int
    asker: Route | None = None


class UpdateCard(Model):
    """Bring a card up to date."""

    type: Literal["update card"] = "update card"
    question: int


class Post(Model):
    """Make the message with this key show a page: in a question's thread, a person's DM, or the channel."""

    type: Literal["post"] = "post"
    key: str
    look: StoredPageRequest
    question: int | None = None
    thread: str | None = None
    person: str | None = None


class Unpost(Model):
    """Delete one of the bot's messages."""

    type: Literal["unpost"] = "unpost"
    ts: str


class Tell(Model):
    """Say something to one person alone."""

    type: Literal["tell"] = "tell"
    route: Route
    message: Message


class ShowLook(Model):
    """Draw a page for one person alone."""

    type: Literal["show"] = "show"
    route: Route
    look: StoredPageRequest
    question: int | None = None

    @property
    def is_for_the_channel(self) -> bool:
        """Whether it is a picture with nobody's words in it. Any other file goes to the person's DM."""
        return isinstance(self.look, requests.Chart) and not self.look.slide


class React(Model):
    """Put one of the bot's reactions on a message, or take it off."""

    type: Literal["react"] = "react"
    ts: str
    on: bool = True
    emoji: str = TICK


class ReadArrows(Model):
    """Read a message again, for its arrows and its words."""

    type: Literal["read arrows"] = "read arrows"
    ts: str


class ReadThreads(Model):
    """Read a question's threads for whatever was missed."""

    type: Literal["catch up"] = "catch up"
    question: int


class Survey(Model):
    """Look through a channel for the threads that have changed, so that they are read first."""

    type: Literal["survey"] = "survey"


class PassOn(Model):
    """Bring a question, and all that build on it, up to date with their parts."""

    type: Literal["pass on"] = "pass on"
    question: int


Job = Annotated[
    (PostCard | UpdateCard | Post | Unpost | Tell | ShowLook | React)
    | (ReadArrows | ReadThreads | Survey | PassOn),
    Field(discriminator="type"),
]


def may_hold_words(job: Job) -> bool:
    """Whether a job must be wiped from the log once it is done. Wiping slows the next commits.

    A private answer may quote someone, or hold what they asked for. Those that follow an entry only name it.
    """
    if isinstance(job, ShowLook):
        return not isinstance(job.look, requests.Receipt | requests.LikelyRepeats)
    return isinstance(job, Tell)


def place(job: Job, channel: str) -> tuple[str, str | None]:
    """A job's lane and key.

    A lane's jobs run in order, and lanes never wait for each other. Only one job with a key is queued.
    """
    match job:
        case PostCard():
            return channel, f"post card {job.question}"
        case UpdateCard():
            return f"card {job.question}", f"update card {job.question}"
        case Post():
            return channel, f"post {job.key}"
        case Unpost():
            return channel, None
        case Tell() | ShowLook():
            return f"{channel} {job.route.person}", None
        case React():
            return f"{channel} reactions", None
        case ReadArrows():
            return f"{channel} arrows", f"read arrows {channel} {job.ts}"
        case ReadThreads():
            return "catch up", f"catch up {job.question}"
        case Survey():
            return "survey", f"survey {channel}"
        case PassOn():
            return f"{channel} links", f"pass on {job.question}"
