"""The one lexer: a line cut into numbers, words, references and signs. Nothing that was typed is dropped."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from bot.language.tokens.numbers import NUMBER
from bot.language.tokens.text import EMOJI, TextLine
from bot.markup import with_emoji

_WORD = re.compile(
    rf"""(?P<NUMBER>{NUMBER.pattern})
      | (?P<LINK>(?:https?://|www\.)[^\s<>]+)
      | (?P<ENTRY>e[0-9]{{1,9}}\b) | (?P<QUESTION>q[0-9]{{1,9}}\b) | (?P<MENTION>@\w(?:[\w.-]*\w)?)
      | (?P<WORD>[^\W\d_]+(?:'[^\W\d_]+)?)
      | (?P<SIGN>\+\ ?/?\ ?- | -- | \.\.\.? | -+> | => | [<>]= | \S)""",
    re.VERBOSE | re.IGNORECASE,
)
_TO_A_NEGATIVE = re.compile(r"(-[\d.,]+%?)--(?=\d)")
"""`-10--5`, where the two dashes are not one long one."""
_SPELLINGS = {"--": "-", "×": "x", "…": "...", "≈": "~", "≤": "<=", "≥": ">="} | dict.fromkeys(
    ("→", "-->", "=>"), "->"
)


class Word(NamedTuple):
    """A token in lower case, and where it stands in the line.

    `kind` is NUMBER, WORD, SIGN, LINK, MENTION, EMOJI, ENTRY (`e2`) or QUESTION (`Q6`).
    """

    kind: str
    text: str
    start: int
    end: int


def split(mask: str) -> list[Word]:
    """Cut a masked line into words.

    >>> [word.text for word in split("Evidence 1.5k× +/-2 * Q6, given e2")]
    ['evidence', '1.5k', 'x', '±', '2', '*', 'q6', ',', 'given', 'e2']
    """
    mask = _TO_A_NEGATIVE.sub(r"\1→-", mask) if "--" in mask else mask
    return [_word(match) for match in _WORD.finditer(mask)]


def _word(match: re.Match[str]) -> Word:
    kind, text = match.lastgroup or "", match[0].lower()
    if kind == "SIGN":
        text = "±" if len(text) > 1 and text[0] == "+" else _SPELLINGS.get(text, text)
    return Word(kind, text, *match.span())


def split_keeping(said: TextLine, emoji: Collection[str]) -> list[Word]:
    """The words of a line, and among them these emoji, which would otherwise be only decoration."""
    words = split(said.mask)
    if not emoji:
        return words
    kept = [word for word in emoji_words(said.text) if word.text in emoji]
    return sorted([*words, *kept], key=lambda word: word.start)


def emoji_words(text: str) -> list[Word]:
    """Each emoji as its character, so that 👍, `:+1:` and `:thumbsup:` are one word."""
    found = ((with_emoji(each[0]).strip("\ufe0f\u200d"), each) for each in EMOJI.finditer(text))
    return [Word("EMOJI", character, *each.span()) for character, each in found if character]


def unquoted(words: Sequence[Word]) -> Iterator[tuple[int, Word]]:
    """Each word outside double quotes, with its position. What stands inside them is only ever a label."""
    inside = False
    for at, word in enumerate(words):
        if word.text == '"':
            inside = not inside
        elif not inside:
            yield at, word


def text_at(words: Sequence[Word], at: int) -> str:
    """The text of the word at a position, or nothing beyond either end."""
    return words[at].text if 0 <= at < len(words) else ""


def joined(left: Word, right: Word) -> bool:
    """Whether two words are one to the eye, like the halves of `v2` or `5kg`."""
    return left.end == right.start and {left.kind, right.kind}.isdisjoint(("SIGN", "EMOJI"))


def one_slip(word: str, keyword: str) -> bool:
    """Whether one letter added, dropped, changed or swapped turns the word into the keyword.

    >>> one_slip("priro", "prior"), one_slip("evidnce", "evidence"), one_slip("price", "prior")
    (True, True, False)
    """
    if word == keyword or abs(len(word) - len(keyword)) > 1:
        return False
    same = next((i for i, pair in enumerate(zip(word, keyword, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return True
    word, keyword = word[same:], keyword[same:]
    return word[1:] in (keyword, keyword[1:]) or keyword[1:] == word or word[1::-1] + word[2:] == keyword
