"""What an offer's button carries: the typed statements that it records, and the message that they are for.

The bot keeps no words of a message that it has not recorded, so they travel in the button.
"""

import base64
import json
import zlib
from functools import cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from bot import requests
from bot.language.reading import Line, Meaning
from core.question import Question
from core.refusal import Refusal
from core.statements import Statement


class OfferOrigin(NamedTuple):
    """The question, and the version of a message or command, that drew an offer.

    Statements give options by their places, so `shape` says which options the question had.
    """

    question: int | None
    key: str
    thread: str | None
    version: float
    shape: int


def shape_of(question: Question | None) -> int:
    """A checksum of a question's kind and options."""
    return zlib.crc32(json.dumps([question.ask.kind, question.ask.options]).encode()) if question else 0


class Accepted(NamedTuple):
    """What a click records. With `confirms`, it is the writer's last word."""

    origin: OfferOrigin
    confirms: bool
    lines: tuple[Line, ...]


def pack(accepted: Accepted) -> str:
    """A button's value. It is compressed, because Slack allows only 2,000 characters."""
    lines = [
        [type(line.meaning).__name__, line.meaning.model_dump(mode="json"), line.text, line.label]
        for line in accepted.lines
    ]
    packed = json.dumps([accepted.origin, accepted.confirms, lines], ensure_ascii=False)
    return base64.b64encode(zlib.compress(packed.encode())).decode()


def unpack(value: str) -> Accepted:
    """What `pack` was given."""
    try:
        origin, confirms, lines = json.loads(zlib.decompress(base64.b64decode(value)))
    except (ValueError, zlib.error):
        raise Refusal("That button is out of date, so nothing was recorded. Please say it again.") from None
    said = (
        Line(_meaning(name, fields), text, label, interpreted=True) for name, fields, text, label in lines
    )
    return Accepted(OfferOrigin(*origin), confirms, tuple(said))


def _meaning(name: str, fields: dict[str, Any]) -> Meaning:
    if "type" in fields:
        return _statements().validate_python(fields)
    request: requests.Request = getattr(requests, name).model_validate(fields)
    return request


@cache
def _statements() -> TypeAdapter[Statement]:
    return TypeAdapter(Statement)
