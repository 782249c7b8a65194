"""Reads the labelled messages. `labels.md` describes the format."""

import re
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from bot.model.sorting import ACTS

FOLDER = Path(__file__).with_name("messages")
ANY_TITLE = "*"
"""In place of a title: the labels hold under any question of that kind."""
MARKS = ("none", "same", "opposite", "total")

LINE = re.compile(rf"({'|'.join(ACTS)})([-+=]?) \| (.+)")
_MARKED = re.compile(r"\[!(?P<opposite>[^][{}]+)\]|\[(?P<same>[^][{}]+)\]|\{(?P<total>[^][{}]+)\}")


class Figure(NamedTuple):
    """A marked place in a message's text."""

    start: int
    end: int
    mark: str


@dataclass(frozen=True)
class Message:
    """One labelled message, with its question. `marked` is its text with the brackets still in.

    `wish` is "+" if people hope for a yes or a higher answer, "-" if they fear it, and "" if that is unknown.
    """

    writer: str
    kind: str
    title: str
    options: tuple[str, ...]
    wish: str
    after_aside: bool
    act: str
    lean: str
    marked: str

    @property
    def text(self) -> str:
        """The message as it was typed."""
        return _MARKED.sub(lambda found: found[found.lastgroup], self.marked)

    @property
    def figures(self) -> list[Figure]:
        """The marked places in `text`."""
        figures, removed = [], 0
        for found in _MARKED.finditer(self.marked):
            start, length = found.start() - removed, len(found[found.lastgroup])
            figures.append(Figure(start, start + length, found.lastgroup))
            removed += len(found[0]) - length
        return figures

    @property
    def setting(self) -> dict[str, object]:
        """What the model is told besides the text."""
        return {
            "title": self.title,
            "kind": self.kind,
            "options": self.options,
            "after_aside": self.after_aside,
        }

    @property
    def held_out(self) -> bool:
        """One question in ten is never trained on. Adding messages does not change which."""
        name = self.marked if self.title == ANY_TITLE else self.title
        return zlib.crc32(name.encode()) % 10 == 0


def read_messages() -> list[Message]:
    """Every message. A file's name, up to its last hyphen, says who wrote it."""
    return [message for file in sorted(FOLDER.glob("*.txt")) for message in _read(file)]


def hosted(messages: list[Message], random: Random) -> list[Message]:
    """The messages, with a question drawn for each one that could stand under any."""
    hosts = defaultdict(list)
    for message in messages:
        if message.title != ANY_TITLE:
            hosts[message.kind, ""].append(message)
            hosts[message.kind, message.wish].append(message)
    placed = []
    for message in messages:
        host = random.choice(hosts[message.kind, message.wish]) if message.title == ANY_TITLE else message
        placed.append(replace(message, title=host.title, options=host.options, wish=host.wish))
    return placed


def _read(file: Path) -> list[Message]:
    messages, writer = [], file.stem.rpartition("-")[0]
    for number, line in enumerate(file.read_text("utf-8").splitlines(), start=1):
        if line.startswith("# "):
            heading, title, *listed = line[2:].split(" | ")
            kind = heading.rstrip("+-")
            options = tuple(listed[0].split("; ")) if listed else ()
            wish = "-" if kind == "date" else heading.removeprefix(kind)
            after_aside = False
        elif found := LINE.fullmatch(line):
            act, lean, marked = found.groups()
            marked = marked.replace("\\n", "\n")
            messages.append(Message(writer, kind, title, options, wish, after_aside, act, lean, marked))
            after_aside = act == "aside"
        elif line.strip():
            raise ValueError(f"{file}, line {number}, is neither a question nor a labelled message.")
    return messages
