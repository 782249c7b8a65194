"""Probabilities, outcomes, channels and titles, as they are written in a spreadsheet's cells."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from bot.files.spreadsheets.table import tidy
from core import limits
from core.refusal import Refusal, require
from core.statements import Chance

Answer = Literal["yes", "no", "ambiguous"]

_NUMBER = re.compile(r"(%?)([-+]?(?:\d{1,30}\.?\d{0,60}|\.\d{1,60})(?:e[-+]?\d{1,3})?)(%?)", re.ASCII)
_SCALE = "A probability runs from 0 to 1, or from 0% to 100% with a % sign"
_NOTHING = {"", "-", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan", "\\n"}
_ANSWERS: dict[Answer, str] = {
    "yes": "yes y true t 1 1.0 1,0",
    "no": "no n false f 0 0.0 0,0",
    "ambiguous": "ambiguous annulled",
}


def is_blank(text: str) -> bool:
    """Whether a cell holds nothing, or one of the usual signs for nothing."""
    return text.casefold() in _NOTHING


@lru_cache(maxsize=4096)
def chance(text: str) -> Chance:
    """A probability.

    >>> chance("0,7").p, chance("70 %").p
    (0.7, 0.7)
    """
    text = unicodedata.normalize("NFKC", text)
    parts = _NUMBER.fullmatch("".join(text.lower().split()).replace(",", ".").replace("−", "-"))
    if not parts:
        raise Refusal(f"That is not a number. {_SCALE}.")
    number, percent = Decimal(parts[2]), bool(parts[1] or parts[3])
    p = float(number / 100 if percent else number)
    advice = f": write {number}% or {number / 100}" if not percent and 1 < p <= 100 else ""
    require(0 <= p <= 1, f"{_SCALE}{advice}.")
    return Chance(p=abs(p))


def answer(text: str) -> Answer | None:
    """How a question was resolved, if it was."""
    found = next((word for word, forms in _ANSWERS.items() if text.casefold() in forms.split()), None)
    require(found or is_blank(text), "An outcome is yes, no, ambiguous or empty.")
    return found


def is_true(text: str) -> bool:
    """A cell that is true or false."""
    true, false = (text.casefold() in _ANSWERS[word].split() for word in ("yes", "no"))
    require(true or false or is_blank(text), "It must be true, false or empty.")
    return true


def title(text: str) -> str:
    """A question's title."""
    text = tidy(text)
    require(0 < len(text) <= limits.TITLE_LENGTH, f"A title has 1 to {limits.TITLE_LENGTH} characters.")
    return text


def channel(text: str) -> str:
    """A channel's ID."""
    require(
        re.fullmatch(r"[\w-]{1,80}", text),
        "A channel is given by its ID, such as C0123456789, which Slack shows at the foot of its details.",
    )
    return text
