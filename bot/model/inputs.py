"""A question and a message, as the row of pieces that the model reads. Training uses the same code."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from tokenizers import Tokenizer

from bot.model.base import TOKENIZER

# The most pieces that are read of each part. A word is usually one piece.
TITLE_PIECES = 40
OPTION_PIECES = 24
MESSAGE_PIECES = 160

OPENING, SEPARATOR = 101, 102
"""The base model's [CLS] and [SEP]."""

Item = TypeVar("Item")

_KINDS = {"yesno": "whether", "choice": "which", "number": "number", "date": "date"}
_WORD = re.compile(
    r"""(?P<link>https?://[^\s|>]+)
      | (?P<mention><@[^\s>]+>|(?<!\w)@[^\W\d]\w*)
      | (?P<emoji>:(?:[a-z][a-z0-9_+-]{0,60}|[+-]1):)
      | (?P<digits>[0-9]+)
      | (?P<letters>[^\W0-9_]+)
      | (?P<break>\n\s*)
      | \S""",
    re.VERBOSE,
)
_STAND_INS = {"link": "link", "mention": "@ sam", "break": "¶"}
_PLAIN_PUNCTUATION = str.maketrans("‘’“”–−×", "''\"\"--x")


class Piece(NamedTuple):
    """One of the base model's word pieces, with the place and the stem of the word that it is part of."""

    id: int
    start: int = 0
    end: int = 0
    stem: str = ""


class ModelInput(NamedTuple):
    """The question's pieces and then, from `first` on, the message's.

    A piece's role is 0 in the question and 1 in the message, plus 2 if its word is in both.
    """

    pieces: list[Piece]
    roles: list[int]
    first: int


class Vocabulary:
    """Divides text into the base model's pieces."""

    def __init__(self, base: Path) -> None:
        tokenizer = Tokenizer.from_file(base / TOKENIZER)
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._word_ids = lru_cache(maxsize=4096)(self.ids)

    def ids(self, text: str) -> list[int]:
        """The pieces of a text, as the base model divides it."""
        whole = text.encode(errors="replace").decode()  # JSON can carry half of a character
        return self._tokenizer.encode(whole, add_special_tokens=False, encode_special_tokens=True).ids

    def row(
        self, text: str, *, title: str, kind: str, options: Sequence[str], after_aside: bool
    ) -> ModelInput:
        """Lay out `[CLS] kind title options [SEP] flag message [SEP]`."""
        question = [
            Piece(OPENING),
            *self._signal(_KINDS[kind]),
            *self._pieces(title, TITLE_PIECES),
            *self._pieces("".join(f"; {option}" for option in options), OPTION_PIECES),
            Piece(SEPARATOR),
        ]
        message = [
            *self._signal("aside" if after_aside else "reply"),
            *self._pieces(text.rstrip(), MESSAGE_PIECES),
            Piece(SEPARATOR),
        ]
        shared = {piece.stem for piece in question} & {piece.stem for piece in message} - {""}
        roles = [2 if piece.stem in shared else 0 for piece in question]
        roles += [3 if piece.stem in shared else 1 for piece in message]
        return ModelInput(question + message, roles, len(question))

    def _signal(self, word: str) -> list[Piece]:
        return [Piece(number) for number in self._word_ids(word)]

    def _pieces(self, text: str, most: int) -> list[Piece]:
        """Of a text that is too long, the start and the end."""
        pieces = []
        for word in _ends(list(_WORD.finditer(text)), most):
            stem = word[0][:4].lower() if word.lastgroup == "letters" and len(word[0]) > 2 else ""
            pieces += [Piece(number, *word.span(), stem) for number in self._word_ids(_plain(word))]
        return _ends(pieces, most)


def _ends(items: list[Item], most: int) -> list[Item]:
    if len(items) <= most:
        return items
    return items[: most // 2] + items[-most // 2 :]


def _plain(word: re.Match[str]) -> str:
    """A word without the detail that has no bearing on what the message does."""
    if word.lastgroup in _STAND_INS:
        return _STAND_INS[word.lastgroup]
    if word.lastgroup == "emoji":
        return word[0][:-1].replace("_", " ")
    if word.lastgroup == "digits":
        return _typical(word[0])
    return word[0].lower().translate(_PLAIN_PUNCTUATION)


def _typical(digits: str) -> str:
    """A common number of the same size and roundness, so that the model cannot learn particular ones.

    >>> [_typical(digits) for digits in ("7", "70", "72", "100", "418", "1998")]
    ['7', '70', '75', '100', '450', '2015']
    """
    if re.fullmatch(r"19\d\d|20[0-4]\d", digits) and digits != "2000":
        return "2015"
    if not digits[1:].strip("0"):
        return digits[:6]
    return f"{digits[0]}5".ljust(min(len(digits), 6), "0")
