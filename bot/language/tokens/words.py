"""A line cut into numbers, words and signs, and the kinds of English word that give talk away."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.language.tokens.vocabulary import NUMBER_WORDS

NUMBER = re.compile(
    r"""(?P<digits>
        (?<![0-9],) [1-9][0-9]{0,2} (?:,[0-9]{3}){1,33} (?:\.[0-9]+)? (?!,?[0-9])    # 3,000.5
      | [1-9][0-9]{0,2} (?:(?:\.[0-9]{3}){1,33},[0-9]{1,2} | (?:\.[0-9]{3}){2,33}) (?![.,]?[0-9])  # 3.000,5
      | [1-9][0-9]{0,2} (?:(?:'[0-9]{3}){1,33} | (?:\ 0[0-9]{2}){1,33}) (?![0-9])    # 3'000 and 3 000
      | (?<![0-9],) (?:0,[0-9]++ | [0-9]++,[0-9]{1,2}) (?![.,]?[0-9])                # 70,5
      | [0-9]++ (?:\.[0-9]++)? | (?<![\w.]) \.[0-9]++
    )
    (?:e(?P<exponent>[+-]?[0-9]{1,9}))?
    (?P<scale>
        (?:k|mm|mn|m|bn|b|tn|t)(?![^\W\d_])
      | \ *(?:thousand|million|billion|trillion)\b
      | \ +(?:k|m|bn)\b(?![\ :=]*[0-9])
    )?""",
    re.VERBOSE | re.IGNORECASE,
)
_WORD = re.compile(
    rf"""(?P<NUMBER>{NUMBER.pattern})
      | (?P<LINK>(?:https?://|www\.)[^\s<>]+)
      | (?P<ENTRY>e[0-9]{{1,9}}\b) | (?P<QUESTION>q[0-9]{{1,9}}\b) | (?P<MENTION>@\w(?:[\w.-]*\w)?)
      | (?P<WORD>[^\W\d_]+(?:'[^\W\d_]+)?)
      | (?P<SIGN>\+\ ?/?\ ?- | -- | \.\.\.? | -> | [<>]= | \S)""",
    re.VERBOSE | re.IGNORECASE,
)
_SPELLINGS = {"--": "-", "×": "x", "…": "...", "→": "->", "≈": "~", "≤": "<=", "≥": ">="}

VERBS = frozenset(
    """is isn't are aren't was wasn't were weren't has hasn't have had does doesn't did didn't do don't
    will won't would wouldn't should shouldn't could can can't might must seems seem seemed looks look
    looked feels feel felt sounds sound needs need means makes gets got goes went be been being too""".split()  # noqa: SIM905
)
PRONOUNS = frozenset(
    """i i'm i'd i've i'll we we're we've we'll you you're he she they they're it it's its this that that's
    these those me us them my our your his her their what which who here there both all any some
    each""".split()  # noqa: SIM905
)
NEGATIONS = frozenset("not no non never isn't aren't wasn't weren't can't cannot don't hardly less".split())  # noqa: SIM905
SMALL_WORDS = (
    VERBS
    | PRONOUNS
    | NEGATIONS
    | frozenset(
        """a an the to of in on at by for from with as than and or but so if when then up down out off about
        into over after before now later soon still also just very more please again yet first""".split()  # noqa: SIM905
    )
)
REASONS = frozenset({"because", "bc", "cause", "cuz", "coz", "since", "given", "based", "due"})
COMPARATIVES = frozenset(
    """more less fewer higher lower faster slower louder quieter bigger smaller larger better worse longer
    shorter cheaper stronger weaker gain growth drop increase decrease""".split()  # noqa: SIM905
)
_BEFORE_A_COUNT = frozenset(
    {"for", "over", "within", "in", "of", "last", "past", "next", "every", "to", "excluding"}
)
_AFTER_A_COUNT = frozenset({"in", "out", "of", "to", "percent", "tries", "attempts"})
PAUSES = frozenset({",", ";", ":", "-", ".", "...", "!", "(", ")", '"'})


class Word(NamedTuple):
    """A number, word or sign in lower case, and where it stands in the line."""

    kind: str
    text: str
    start: int
    end: int


def split(mask: str) -> list[Word]:
    """Cut a masked line into words.

    >>> [word.text for word in split("Evidence 1.5k× +/-2, given e2")]
    ['evidence', '1.5k', 'x', '±', '2', ',', 'given', 'e2']
    """
    return [_word(match) for match in _WORD.finditer(mask)]


def _word(match: re.Match[str]) -> Word:
    kind, text = match.lastgroup or "", match[0].lower()
    if kind == "SIGN":
        text = "±" if len(text) > 1 and text[0] == "+" else _SPELLINGS.get(text, text)
    return Word(kind, text, *match.span())


def spelled_number(words: Sequence[Word], at: int) -> tuple[str, int] | None:
    """The digits and the end of a number in words, inside a phrase such as "for three years".

    >>> spelled_number(split("1 in a million"), 2), spelled_number(split("for twenty-five years"), 1)
    (('1000000', 4), ('25', 4))
    """
    if not at or (words[at].text not in NUMBER_WORDS and words[at].text != "a"):
        return None
    value, stop = NUMBER_WORDS.get(words[at].text), at + 1
    ahead = [word.text for word in words[stop : stop + 2]] + ["", ""]
    hyphen = ahead[0] == "-"
    second = NUMBER_WORDS.get(ahead[hyphen], 0)
    if second >= 100 or (second and value and value >= 20):
        value, stop = (value or 1) * second if second >= 100 else (value or 0) + second, stop + 1 + hyphen
    following = words[stop].text if stop < len(words) else ""
    expected = words[at - 1].text in _BEFORE_A_COUNT or following in _AFTER_A_COUNT
    return (str(value), stop) if value is not None and expected else None


def quoted(words: Sequence[Word], at: int) -> bool:
    """Whether a word stands in double quotes, which make it only a word."""
    return sum(word.text == '"' for word in words[:at]) % 2 == 1


def joined(left: Word, right: Word) -> bool:
    """Whether two words are one to the eye, like the halves of `v2` or `5kg`."""
    return left.end == right.start and left.kind != "SIGN" and right.kind != "SIGN"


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
