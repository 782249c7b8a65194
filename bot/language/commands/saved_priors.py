"""What follows `priors save` and `priors delete`: a name, and the shape to keep under it."""

import re

from bot import requests
from bot.blocks import escape
from bot.language.grammar.values import number
from bot.language.lines import read
from bot.language.reading import Choice, Context, Moment, Unsure
from bot.language.tokens.words import split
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
        (line,) = read(escape(f"prior {shape}"), Context(Ask(kind="number"), None, moment, direct=True))
    except Unsure as unsure:
        choices = (
            Choice(each.caption, f"priors save {name}{each.text.removeprefix('prior')}")
            for each in unsure.choices
        )
        raise Unsure(unsure.question, *choices) from None
    except Refusal as refusal:
        raise Refusal(refusal.cause.partition("`. ")[2]) from None
    source = line.meaning.source if isinstance(line.meaning, NumberStart) else None
    assert isinstance(source, Family | Range)
    return requests.SavePrior(name=name, shape=source)


def delete(text: str) -> requests.DeletePrior:
    """`health`."""
    name, more = _named(text)
    require(not more, "Delete one prior at a time.", f"priors delete {name}")
    return requests.DeletePrior(name=name)


def _named(text: str) -> tuple[str, str]:
    found = NAME.match(text)
    require(found, "Name the prior.")
    assert found
    require(len(found[0]) <= limits.TAG_LENGTH, f"A name can have at most {limits.TAG_LENGTH} characters.")
    return found[0].casefold(), text[found.end() :].strip(" :=")
