"""What follows `priors save` and `priors delete`: a name, and the shape to keep under it."""

import re

from bot import requests
from bot.blocks import escape
from bot.language.messages import lines_in
from bot.language.reading import Context, Moment, Unsure, suggest_command
from bot.language.tokens.lexer import split
from bot.language.tokens.numbers import number
from core import limits
from core.refusal import Refusal, require
from core.statements import Ask, Family, NumberStart, Range

NAME = re.compile(r"\w(?:[\w./-]*\w)?")
_SHIFT = re.compile(r"(?:named )?(\w[\w./-]*) (?:[x×*] ?([\d.,e+km-]+)|([\d.,e+km-]+) ?[x×])")


def save(text: str, moment: Moment) -> requests.SavePrior | requests.ShiftPrior:
    """`health lognormal median 1 sigma 0.5`, or `animals health x10`."""
    name, shape = _named(text)
    shift = _SHIFT.fullmatch(shape.casefold())
    if shift and [word.kind for word in split(shift[2] or shift[3])] == ["NUMBER"]:
        factor = number(shift[2] or shift[3])
        require(factor > 0, "The factor must be above zero.")
        return requests.ShiftPrior(name=name, source=shift[1], factor=factor)
    try:
        line, *_ = lines_in(escape(f"prior {shape}"), Context(Ask(kind="number"), None, moment, direct=True))
    except Unsure as unsure:
        shapes = [each.caption.removeprefix("prior ") for each in unsure.offer.suggestions]
        commands = [suggest_command(each, f"priors save {name} {each}") for each in shapes]
        raise Unsure(unsure.offer.question, *commands) from None
    except Refusal as refusal:  # its example would be a line for a thread
        raise Refusal(refusal.cause) from None
    source = line.meaning.source if isinstance(line.meaning, NumberStart) else None
    if not isinstance(source, Family | Range):
        raise Refusal("A saved prior is a range, or a distribution with its parameters.")
    return requests.SavePrior(name=name, shape=source)


def delete(text: str) -> requests.DeletePrior:
    """`health`."""
    name, more = _named(text)
    require(not more, "Delete one prior at a time.", f"priors delete {name}")
    return requests.DeletePrior(name=name)


def _named(text: str) -> tuple[str, str]:
    if not (found := NAME.match(text)):
        raise Refusal("Name the prior.")
    require(len(found[0]) <= limits.TAG_LENGTH, f"A name can have at most {limits.TAG_LENGTH} characters.")
    return found[0].casefold(), text[found.end() :].strip(" :=")
