"""Reading fields that hold a figure. Any other text in one is refused, so that none is silently dropped."""

import re
from typing import Any

from lark import Token

from bot.language.grammar.parser import grammar
from bot.language.grammar.values import Amount, days_in
from bot.language.tokens.lexer import split
from bot.language.tokens.text import masked
from core import limits
from core.refusal import Refusal, require


def _whole(rule: str, text: str, cause: str) -> Any:
    words = split(masked(text))
    phrase = grammar(starts=("amount", "chance")).read(rule, words)
    if not phrase or phrase.stop != len(words):
        raise Refusal(cause)
    return phrase.tree


def chance(text: str) -> float:
    """A probability.

    >>> chance("80"), chance("0.8"), chance("4 in 5")
    (0.8, 0.8, 0.8)
    """
    return float(_whole("chance", text, "Give just a chance, such as 30%.").p)


def possible(text: str) -> float:
    """A probability above zero."""
    p = chance(text)
    require(p, "0% would be proof, not evidence. Give a small chance, such as 1%.")
    return p


def number(text: str, cause: str = "Give just a number, such as 1,200 or 3.5k.") -> Amount:
    """A number, with any sign and unit."""
    amount: Amount = _whole("amount", text, cause)
    require(abs(amount.value) <= limits.LARGEST, f"A number can be at most {limits.LARGEST:g} in size.")
    return amount


def margin(text: str) -> Amount:
    """The number after a ±, which people often type too."""
    return number(re.sub(r"^(?:±|\+ ?/? ?-)", "", text))


def count(text: str) -> float:
    """A whole number of cases."""
    cause = "Give a whole number, such as 12."
    amount = number(text, cause)
    require(amount.value >= 0 and amount.value.is_integer() and not amount.unit, cause)
    return amount.value


def trials(text: str) -> float:
    """A count that is not zero."""
    cases = count(text)
    require(cases, "A base rate needs at least one past case.")
    return cases


def duration(text: str) -> Amount:
    """A length of time, with its unit."""
    has_unit = re.search(r"\d", text) and days_in(margin(text).unit)
    require(has_unit, "Give a length of time, such as 10 days or 2 weeks.")
    return margin(text)


def day(text: str) -> Token:
    """A day from the calendar."""
    return Token("DATE", text)


def cases(text: str) -> list[Amount]:
    r"""Numbers in a list or a pasted column.

    >>> [each.value for each in cases("1,200, 900\n1.5k; 40 50")]
    [1200.0, 900.0, 1500.0, 40.0, 50.0]
    """
    parts = re.split(r"[\n;\t]|,\s|,(?!\d{3}\b)|(?<=\d) +(?=[1-9$€£+-])", text)
    numbers = [number(part) for part in parts if part.strip()]
    require(len(numbers) > 1, "Give at least two past cases, with commas between them.")
    return numbers
