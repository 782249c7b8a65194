"""Fields that hold numbers. Each must be just that, so nothing typed in one can change the rest of a line."""

import re
from typing import Any

from bot.language.grammar.parser import grammar
from bot.language.grammar.values import Amount, Spelled, days_in
from bot.language.statements.printing import percent
from bot.language.tokens.lexer import split
from bot.language.tokens.text import masked
from core.refusal import require


def _whole(rule: str, text: str, cause: str) -> Any:
    words = split(masked(text))
    phrase = grammar(starts=("amount", "chance")).read(rule, words)
    require(phrase and phrase.stop == len(words), cause)
    assert phrase
    return phrase.tree


def chance(text: str) -> str:
    """A probability, as a percentage.

    >>> chance("80"), chance("0.8"), chance("4 in 5")
    ('80%', '80%', '80%')
    """
    spelled: Spelled = _whole("chance", text, "Give just a chance, such as 30%.")
    require(spelled.p <= 1, "A chance cannot be more than 100%.")
    return percent(spelled.p)


def possible(text: str) -> str:
    """A probability above zero."""
    read = chance(text)
    require(read != "0%", "0% would be proof, not evidence. Give a small chance, such as 1%.")
    return read


def _amount(text: str, cause: str) -> Amount:
    amount: Amount = _whole("amount", text, cause)
    return amount


def number(text: str) -> str:
    """A number, with any sign and unit.

    >>> number("-$1.5k"), number("+2 %"), number("3,000"), number("2 wks")
    ('-$1500', '+2%', '3000', '2 weeks')
    """
    amount = _amount(text, "Give just a number, such as 1,200 or 3.5k.")
    digits, unit = f"{abs(amount.value):.15g}".replace("e+", "e"), amount.unit
    if days_in(unit):
        return f"{amount.sign}{digits} {unit}"
    return f"{amount.sign}{digits}%" if unit == "%" else f"{amount.sign}{unit}{digits}"


def margin(text: str) -> str:
    """The number after a ±, which people often type too."""
    return number(re.sub(r"^(?:±|\+ ?/? ?-)", "", text))


def count(text: str) -> str:
    """A whole number of cases."""
    cause = "Give a whole number, such as 12."
    amount = _amount(text, cause)
    require(amount.value >= 0 and amount.value.is_integer() and not amount.unit, cause)
    return f"{amount.value:.0f}"


def trials(text: str) -> str:
    """A count that is not zero."""
    read = count(text)
    require(read != "0", "A base rate needs at least one past case.")
    return read


def duration(text: str) -> str:
    """A length of time, with its unit."""
    cause = "Give a length of time, such as 10 days or 2 weeks."
    read = margin(text) if re.search(r"\d", text) else ""
    require(days_in(read.partition(" ")[2]), cause)
    return read


def cases(text: str) -> str:
    r"""Numbers in a list or a pasted column.

    >>> cases("1,200, 900\n1.5k; 40 50")
    '1200, 900, 1500, 40, 50'
    """
    parts = re.split(r"[\n;\t]|,\s|,(?!\d{3}\b)|(?<=\d) +(?=[1-9$€£+-])", text)
    numbers = [number(part) for part in parts if part.strip()]
    require(len(numbers) > 1, "Give at least two past cases, with commas between them.")
    return ", ".join(numbers)
