"""The mentions, channels, emoji and addresses in people's words, as those words are stored."""

import re
from collections.abc import Iterator
from typing import Any

from rich.emoji import Emoji

LONGEST_ADDRESS = 3000
"""Slack refuses a link whose address has more characters than this."""

PERSON = re.compile(r"(?<![\w/])@(?P<person>[UW](?=[A-Z]*\d|[A-Z]{8})[A-Z0-9]+)(?![\w…])")
CHANNEL = re.compile(r"(?<![\w/])#(?P<channel>[CG](?=[A-Z]*\d)[A-Z0-9]{4,})(?![\w…])")
SHORTCODE = re.compile(r":(?:[a-z]|\d{1,3}[a-z]{2})[a-z0-9_+'-]{0,80}:|(?<!\d):(?:[+-]1|100|1234):")
_ENDINGS = "com|org|net|io|app|dev|ai|co|edu|gov|uk|de|fr|eu"
"""What makes a bare name such as `linear.app` an address. Any other address is stored with its `http://`."""
_ADDRESS = (
    r"(?<![\w./@-])(?i:https?://[\w.:-]+|www\.[\w.-]+|"
    rf"(?:[a-z0-9-]{{1,63}}\.){{1,4}}(?:{_ENDINGS})(?![\w-]|\.\w))"
    r"(?:[/?#@…][^\s<>\"“”`]*)?"
)
_MARKUP = re.compile(
    rf"(?P<address>{_ADDRESS})|{PERSON.pattern}|{CHANNEL.pattern}|(?P<emoji>{SHORTCODE.pattern})"
)
_SKIN_TONE = re.compile(r"(?<=:):skin-tone-\d:")
_NOT_AS_IT_READS = re.compile(r"…|^(?:\w+://)?[^/]*@")
"""An address that was cut short, or one such as `https://bank.com@thief.com`."""


def whole_up_to(text: str, most: int, *, addresses: bool = False) -> int:
    """Where to cut text without splitting a mention or emoji. With `addresses`, those stay whole too."""
    for found in _MARKUP.finditer(text[: most + LONGEST_ADDRESS]):
        if found.start() < most < found.end():
            if not found["address"]:
                return found.start() or most
            if addresses and len(found[0]) <= LONGEST_ADDRESS:
                return found.end()
    return most


def is_address(text: str) -> bool:
    """Whether the whole of some text would be drawn as a link."""
    return bool(re.fullmatch(_ADDRESS, text))


def with_emoji(text: str) -> str:
    """Replace emoji names with their characters. A workspace's own emoji have none, and keep their names.

    >>> with_emoji("Ship :rocket: :our-logo:")
    'Ship 🚀 :our-logo:'
    """
    return Emoji.replace(_SKIN_TONE.sub("", text))


def _without_punctuation(address: str) -> str:
    """Drop the punctuation that follows an address. A `)` stays if the address holds its `(`."""
    while address[-1] in ".,;:!?'’*]" or (address[-1] == ")" and address.count(")") > address.count("(")):
        address = address[:-1]
    return address


def _pieces(text: str) -> Iterator[str | dict[str, Any]]:
    done = 0
    for found in _MARKUP.finditer(text):
        piece, end = None, found.end()
        if found["emoji"]:
            piece = {"type": "emoji", "name": found[0].strip(":")}
        elif found["channel"]:
            piece = {"type": "channel", "channel_id": found["channel"]}
        elif found["address"] and len(found[0]) <= LONGEST_ADDRESS and not _NOT_AS_IT_READS.search(found[0]):
            address = _without_punctuation(found[0])
            piece, end = {"type": "link", "url": address}, found.start() + len(address)
            if not address.lower().startswith(("http://", "https://")):
                piece |= {"url": f"http://{address}", "text": address}
        if piece:
            yield text[done : found.start()]
            yield piece
            done = end
    yield text[done:]


def elements(span: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A span of rich text, with an element for each channel, emoji and address. A link reads as its address.

    >>> [element["type"] for element in elements({"type": "text", "text": "See https://x.org/a :eyes:"})]
    ['text', 'link', 'text', 'emoji', 'text']
    """
    if span["type"] != "text":
        yield span
        return
    style = {"style": span["style"]} if "style" in span else {}
    for piece in _pieces(_SKIN_TONE.sub("", span["text"])):
        if isinstance(piece, str):
            yield span | {"text": piece}
        else:
            yield piece | style if piece["type"] == "link" else piece
