import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.language.sentences.numerals import with_digits
from bot.language.tokens.lexer import split
from bot.language.tokens.numbers import NUMBER_WORDS, in_words

NAMES = {value: word for word, value in NUMBER_WORDS.items() if word != "dozen"}


def spelled(number):
    for size in 10**6, 1000, 100:
        if number >= size:
            rest = spelled(number % size) if number % size else []
            return [
                *spelled(number // size),
                NAMES[size],
                *(["and", *rest] if size == 100 and rest else rest),
            ]
    return [NAMES[number]] if number in NAMES else [NAMES[number - number % 10], "-", NAMES[number % 10]]


@given(st.integers(0, 10**9 - 1))
def test_any_number_in_words_is_read_whole(number):
    words = spelled(number)
    assert in_words([*words, "and", "then"]) == (number, len(words))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("a month or two", "1 month or 2"),
        ("sixty-ish or 70ish", "60 or 70"),
        ("a couple of hundred k", "200k"),
        ("half a million to two and a half million", "0.5m to 2.5m"),
        ("three-quarters, or half", "75 % , or 50 %"),
        ("ten to fifteen thousand", "10 to 15k"),
        ("one chance in two", "1 in 2"),
        ("fifty fifty", "50 50"),
        ("ten per cent", "10 %"),
        ("half a percent, or a tenth of one percent", "0.5 percent , or 0.1 percent"),
        ("12 to 15 hundred", "1200 to 1500"),
        ("between two and three hundred", "between 200 and 300"),
        ("50 to two hundred", "50 to 200"),
        ("2 or 3 dozen", "24 or 36"),
        ("2-3 lakh", "200000 - 300000"),
        ("a quarter of a million to a million and a half", "0.25m to 1500000"),
        ("a week and a half, or half a day", "1.5 week , or 0.5 day"),
        ("a dozen of a kind", "12 of a kind"),
    ],
)
def test_numbers_in_running_text_become_digits(text, read):
    assert " ".join(word.text for word in with_digits(split(text), fractions=True)) == read
