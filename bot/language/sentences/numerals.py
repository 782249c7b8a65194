"""Numbers in running text, respelled as the grammar's digits: "a month or two", "sixty-ish", "a third"."""

from collections.abc import Sequence

from bot.language.grammar.values import days_in
from bot.language.tokens.lexer import Word, text_at
from bot.language.tokens.numbers import LONGEST_IN_WORDS, in_words, number, power_of

_COUNTS = {"couple": 2, "once": 1, "twice": 2}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_SCALES = ("k", "grand", "thousand", "mil", "million", "billion")


def with_digits(words: Sequence[Word], *, fractions: bool) -> list[Word]:
    """The words, with each number as one NUMBER. With `fractions`, "two thirds" is a percentage."""
    found: list[Word] = []
    at = 0
    while at < len(words):
        word, texts = words[at], [each.text for each in words[at : at + LONGEST_IN_WORDS]]
        share = _fraction(texts) if fractions and not (word.text == "half" and _whole(texts)) else None
        if spelled := share or _whole(texts):
            value, length = spelled
            end = words[at + length - 1].end
            found.append(Word("NUMBER", f"{value:.15g}", word.start, end))
            found += [Word("SIGN", "%", end, end)] if share else []
            at += length
            continue
        is_a_suffix = word.text in ("ish", "s") and at > 0 and words[at - 1].end == word.start
        if texts[:2] == ["per", "cent"]:
            found.append(word._replace(kind="SIGN", text="%"))
        elif not (
            is_a_suffix
            or texts[:2] == ["-", "ish"]
            or (word.text == "cent" and text_at(words, at - 1) == "per")
        ):
            found.append(word)
        at += 1
    return found


def _whole(texts: list[str]) -> tuple[float, int] | None:
    """The number that some words open with, unless it is in digits already, and how many words it takes."""
    first, second, third = [*texts, "", ""][:3]
    if first == "half" and second in ("a", "an") and (days_in(third) or third in _SCALES):
        return (0.5, 2) if days_in(third) else (0.5 * 10 ** power_of(third), 3)
    article = int(first == "a")
    if texts[article : article + 1] and texts[article] in _COUNTS:
        value, length = float(_COUNTS[texts[article]]), article + 1
        length += texts[length : length + 1] == ["of"]
        if texts[length : length + 1] == ["hundred"]:
            value, length = 100 * value, length + 1
    elif (spelled := in_words(texts)) or (
        first.removesuffix("ish") != first and (spelled := in_words([first.removesuffix("ish")]))
    ):
        value, length = spelled
    elif first in ("a", "an") and (days_in(second) or second in _SCALES):
        value, length = 1, 1
    elif first.isdigit() and len(first) < 4 and texts[1:4] == ["and", "a", "half"]:
        value, length = number(first), 1
    else:
        return None
    if texts[length : length + 3] == ["and", "a", "half"]:
        value, length = value + 0.5, length + 3
    if texts[length : length + 1] and texts[length] in _SCALES:
        value, length = value * 10 ** power_of(texts[length]), length + 1
    return value, length


def _fraction(texts: list[str]) -> tuple[float, int] | None:
    """The percentage in "half", "a third" or "three-quarters"."""
    count, length = (1, 1) if texts[0] == "a" else in_words(texts[:1]) or (1, 0)
    length += length > 0 and texts[1:2] == ["-"]
    part = "".join(texts[length : length + 1])
    whole = _PARTS.get(part.removesuffix("s") if count > 1 else part)
    return (100 * count / whole, length + 1) if whole and count < whole and (length or whole == 2) else None
