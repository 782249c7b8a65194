"""Numbers in running text, respelled as the grammar's digits: "a month or two", "sixty-ish", "a third"."""

import re
from collections.abc import Sequence

from bot.language.grammar.values import days_in
from bot.language.tokens.lexer import Word, text_at
from bot.language.tokens.numbers import LONGEST_IN_WORDS, in_words, number, power_of

_COUNTS = {"couple": 2, "few": 3, "once": 1, "twice": 2}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_EVEN_ODDS = "half, even odds, evens, coin flip, coin toss, toss up, toss - up"
_EVEN = [each.split() for each in _EVEN_ODDS.split(", ")]
_GROUPS = {"dozen": 12, "hundred": 100, "lakh": 10**5, "lakhs": 10**5, "crore": 10**7, "crores": 10**7}
_SHORT_NUMBER = re.compile(r"[0-9]{1,4}|[0-9]{0,2}\.[0-9]{1,2}")
_JOINTS = ("to", "and", "or", "-")
_AND_A_HALF = ["and", "a", "half"]
_SCALES = ("k", "grand", "thousand", "mil", "million", "billion")


def with_digits(words: Sequence[Word], *, fractions: bool) -> list[Word]:
    """The words, with each number as one NUMBER. With `fractions`, "two thirds" is a percentage."""
    found: list[Word] = []
    at = 0
    while at < len(words):
        word, texts = words[at], [each.text for each in words[at : at + LONGEST_IN_WORDS]]
        whole = _part_of_one(texts)
        share = _fraction(texts) if fractions and not whole else None
        length = 1
        if spelled := whole or share or _whole(texts):
            value, length = spelled
            end = words[at + length - 1].end
            _share_group(found, value, texts[length - 1])
            found.append(Word("NUMBER", _in_digits(value, texts[length - 1]), word.start, end))
            found += [Word("SIGN", "%", end, end)] if share else []
        elif (
            texts[:3] == _AND_A_HALF
            and len(found) > 1
            and found[-2].text.isdigit()
            and days_in(found[-1].text)
        ):
            found[-2], length = found[-2]._replace(text=f"{found[-2].text}.5"), 3
        elif word.text == "cent" and text_at(words, at - 1) == "per":
            found[-1] = word._replace(kind="SIGN", text="%")
        elif not (found and found[-1].kind == "NUMBER" and _says_nothing(found[-1], word, texts)):
            found.append(word)
        at += length
    return found


def _share_group(found: list[Word], value: float, last_word: str) -> None:
    """In "two to three hundred", the hundred is for both numbers."""
    if last_word in _GROUPS and len(found) > 1 and found[-1].text in _JOINTS and found[-2].kind == "NUMBER":
        first = number(found[-2].text) * _GROUPS[last_word]
        if first < value:
            found[-2] = found[-2]._replace(text=f"{first:.15g}")


def _in_digits(value: float, last_word: str) -> str:
    """A scale stays a suffix, since in "ten to fifteen thousand" it may be for both numbers."""
    power = power_of(last_word) if last_word in _SCALES else 0
    return f"{value / 10**power:.15g}{' kmb'[power // 3].strip()}"


def _says_nothing(figure: Word, word: Word, texts: list[str]) -> bool:
    """The "ish" of "60ish", and the noun in "one chance in two", though not in "3 outages in 10 years"."""
    is_a_suffix = (word.text == "s" and figure.end == word.start) or texts[:2] == ["-", "ish"]
    _, joint, whole, unit = [*texts, "", "", ""][:4]
    is_a_share = joint == "in" and ((whole.isdigit() and len(whole) < 4) or in_words([whole]))
    is_counted = word.kind == "WORD" and word.text != "percent" and bool(is_a_share) and not days_in(unit)
    return is_a_suffix or is_counted or word.text == "ish"


def _past(texts: list[str], at: int, *optional: str) -> int:
    """The place after any one of these words, if it stands here."""
    return at + 1 if _at(texts, at) in optional else at


def _at(texts: list[str], at: int) -> str:
    return texts[at] if at < len(texts) else ""


def _whole(texts: list[str]) -> tuple[float, int] | None:
    """The number that some words open with, unless it is in digits already, and how many words it takes."""
    first, second, start = texts[0], _at(texts, 1), _past(texts, 0, "a")
    value: float
    if _at(texts, start) in _COUNTS:
        value, length = _COUNTS[texts[start]], _past(texts, start + 1, "of")
    elif spelled := in_words([first.removesuffix("ish"), *texts[1:]]):
        value, length = spelled
    elif first in ("a", "an") and (days_in(second) or second in _SCALES):
        value, length = 1, 1
    elif _SHORT_NUMBER.fullmatch(first) and (second in _GROUPS or texts[1:4] == _AND_A_HALF):
        value, length = number(first), 1
    else:
        return None
    if texts[length : length + 3] == _AND_A_HALF:
        value, length = value + _size_of(texts[length - 1]) / 2, length + 3
    for sizes in _GROUPS, _SCALES:
        if _at(texts, length) in sizes:
            value, length = value * _size_of(texts[length]), length + 1
    return value, length


def _size_of(word: str) -> int:
    """What "dozen" or "million" multiplies by, and 1 for any other word."""
    return 10 ** power_of(word) if word in _SCALES else _GROUPS.get(word, 1)


def _part_of_one(texts: list[str]) -> tuple[float, int] | None:
    """The number in "half a percent", "a quarter of a million" or "half a day"."""
    percent, length = _fraction(texts) or (0, 0)
    length = _past(texts, length, "of")
    one, unit = _at(texts, length), _at(texts, length + 1)
    if not percent or one not in ("a", "an", "one", "1"):
        return None
    if _size_of(unit) > 1:
        return percent / 100 * _size_of(unit), length + 2
    return (percent / 100, length + 1) if unit in ("percent", "per", "%") or days_in(unit) else None


def _fraction(texts: list[str]) -> tuple[float, int] | None:
    """The percentage in "half", "a third", "three-quarters" or "a coin flip"."""
    for phrase in _EVEN:
        if texts[: len(phrase)] == phrase:
            return 50, len(phrase)
    count, _ = (1, 1) if texts[0] == "a" else in_words(texts[:1]) or (0, 0)
    at = _past(texts, 1, "-")
    whole = _PARTS.get(_at(texts, at).removesuffix("s") if count > 1 else _at(texts, at), 0)
    return (100 * count / whole, at + 1) if 0 < count < whole else None
