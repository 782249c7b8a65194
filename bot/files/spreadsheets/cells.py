"""Probabilities, outcomes, channels, titles and tags, as they are written in a spreadsheet's cells."""

import re
import unicodedata
from collections.abc import Iterable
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
_TRUE, _FALSE = ("yes", "y", "true", "t"), ("no", "n", "false", "f")
ANSWERS: dict[str, Answer | None] = {
    **dict.fromkeys((*_TRUE, "right", "correct", "happened", "came true"), "yes"),
    **dict.fromkeys((*_FALSE, "wrong", "incorrect", "did not happen", "didn't happen"), "no"),
    **dict.fromkeys(
        ("ambiguous", "annulled", "cancel", "canceled", "cancelled", "void", "voided"), "ambiguous"
    ),
    **dict.fromkeys(("unknown", "unresolved", "open", "pending", "tbd", "?"), None),
}
_YES_NO = re.compile(r"binary|bool(ean)?|yes\W*(or )?no|\(a\) (yes\W+\(b\) no|no\W+\(b\) yes)\W*")
_PRIVATE = ("private", "visible_to_creator")


def is_blank(text: str) -> bool:
    """Whether a cell holds nothing, or one of the usual signs for nothing."""
    return text.casefold() in _NOTHING


@lru_cache(maxsize=4096)
def number(text: str) -> tuple[Decimal, bool] | None:
    """The number in a cell, if it holds one, and whether it has a % sign."""
    text = unicodedata.normalize("NFKC", text)
    parts = _NUMBER.fullmatch("".join(text.lower().split()).replace(",", ".").replace("−", "-"))
    return (Decimal(parts[2]), bool(parts[1] or parts[3])) if parts else None


def bare_number(text: str) -> Decimal | None:
    """The number in a cell, if it holds one with no % sign."""
    found = number(text)
    return found[0] if found and not found[1] else None


@lru_cache(maxsize=4096)
def chance(text: str, *, percent: bool = False) -> Chance:
    """A probability. With `percent`, it is a percentage even if it has no sign.

    >>> chance("0,7").p, chance("70 %").p, chance("1", percent=True).p
    (0.7, 0.7, 0.01)
    """
    if not (found := number(text)):
        raise Refusal(f"That is not a number. {_SCALE}.")
    value, percent = found[0], percent or found[1]
    p = float(value / 100 if percent else value)
    advice = f": write {value}% or {value / 100}" if not percent and 1 < p <= 100 else ""
    require(0 <= p <= 1, f"{_SCALE}{advice}.")
    return Chance(p=abs(p))


def answer(text: str) -> Answer | None:
    """How a question was resolved, if it was."""
    if (value := bare_number(text)) in (0, 1):
        return "yes" if value else "no"
    word = tidy(text).casefold()
    require(word in ANSWERS or is_blank(word), "An outcome is yes, no, ambiguous or empty.")
    return ANSWERS.get(word)


def is_true(text: str) -> bool:
    """A cell that is true or false."""
    word, value = text.casefold(), bare_number(text)
    require(word in _TRUE + _FALSE or value in (0, 1) or is_blank(text), "It must be true, false or empty.")
    return word in _TRUE or value == 1


def is_yes_no(kind: str) -> bool:
    """Whether a cell names the yes/no kind of question, or lists those two answers by letter."""
    return bool(_YES_NO.fullmatch(tidy(kind).casefold()))


def lettered(kind: str) -> dict[str, str]:
    """The answers that a cell lists by letter.

    >>> lettered("(a) Yes, (b) No")
    {'a': 'yes', 'b': 'no'}
    """
    return dict(re.findall(r"\((\w)\)\s+(\w+)", kind.casefold()))


def is_private(visibility: str) -> bool:
    """Whether a cell says that a question was shared with nobody."""
    return visibility.casefold() in _PRIVATE


def tags(names: Iterable[str]) -> tuple[str, ...]:
    """Some names as a question's tags."""
    words = ("-".join(re.findall(r"[^\s,;#]+", tidy(name).lower())) for name in names)
    return tuple(dict.fromkeys(word[: limits.TAG_LENGTH] for word in words if word))[: limits.TAGS]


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
