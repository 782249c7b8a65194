"""Every statement and command, written once in `examples.toml`. Help, the manual and the tests read it."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from textwrap import shorten
from typing import Literal

from core.statements import Ask, KindName

OPTIONS = ("Acme", "Globex", "Other")
"""The options that the choice examples are written for."""
_LONGEST_NAME = 40
_SIMILAR = {"evidence": "estimate", "estimate": "evidence", "weak": "strong", "moderate": "strong"}


@dataclass(frozen=True)
class Example:
    """A line to type and what it means. A "command" follows the slash command; the rest are thread replies.

    `gives` names the class of its meaning, and `fields` some values within it, by their dotted paths.
    """

    line: str
    means: str
    kind: KindName | Literal["command"]
    gives: str
    fields: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Topic:
    """One page of help. `name` is what follows `help`, and `aliases` are other words that lead to it."""

    name: str
    title: str
    summary: str
    aliases: tuple[str, ...]
    examples: tuple[Example, ...]


@cache
def topics() -> tuple[Topic, ...]:
    """The whole language, in the order in which to learn it."""
    pages = tomllib.loads((files("bot.language") / "examples.toml").read_text("utf-8"))
    return tuple(
        Topic(
            name,
            page["title"],
            page["summary"],
            tuple(page["aliases"]),
            tuple(Example(**{"kind": page["kind"]} | example) for example in page["examples"]),
        )
        for name, page in pages.items()
    )


def with_options(line: str, ask: Ask) -> str:
    """An example in the names of a question's own options.

    >>> with_options("Acme 5, Globex 2, Other 0", Ask(kind="choice", options=("Red", "Blue")))
    'Red 5, Blue 2'
    """
    if len(ask.options) == 2:
        line = re.sub(r", Other \S+$", "", line)
        line = re.sub(r"(Acme (\d+)%, Globex )\d+", lambda pair: f"{pair[1]}{100 - int(pair[2])}", line)
    names = {name: _shortened(own, ask.options) for name, own in zip(OPTIONS, ask.options, strict=False)}
    return re.sub("|".join(OPTIONS), lambda found: names.get(found[0], found[0]), line)


def _shortened(name: str, options: tuple[str, ...]) -> str:
    """The first words of a long name, if no other begins with them, so that a hint need not be cut off."""
    start = shorten(name, _LONGEST_NAME, placeholder="", break_on_hyphens=False)
    alike = [option for option in options if option.casefold().startswith(start.casefold())]
    return start if len(alike) == 1 else name


def example_like(line: str, ask: Ask) -> str:
    """A line that works on this question, and opens as the given one does if any can."""
    fitting = [each.line for topic in topics() for each in topic.examples if each.kind == ask.kind]
    opening = _opening(line)
    similar = _SIMILAR.get(opening)
    alike = (each for word in (opening, similar) for each in fitting if word and _opening(each) == word)
    return with_options(next(alike, fitting[0]), ask)


def command_like(word: str) -> str:
    """The fullest example of a command, or nothing."""
    lines = (each.line for topic in topics() for each in topic.examples if each.kind == "command")
    return max((line for line in lines if _opening(line).startswith(word[:4])), key=len, default="")


def _opening(line: str) -> str:
    found = re.match(r"\W*([a-z]*)", line[:40].lower())
    return found[1] if found else ""
