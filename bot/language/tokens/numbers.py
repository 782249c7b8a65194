"""Numbers as people write them, in digits or in words."""

import re
from collections.abc import Sequence

from core import limits
from core.refusal import require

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
      | \ *(?:thousand|grand|million|mil|billion|trillion)\b
      | \ +(?:k|m|bn)\b(?![\ :=]*[0-9])
    )?""",
    re.VERBOSE | re.IGNORECASE,
)
_POWERS = {"k": 3, "thousand": 3, "grand": 3, "m": 6, "b": 9, "t": 12}
_SMALL = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
NUMBER_WORDS = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | _MULTIPLIERS
)
LONGEST_IN_WORDS = 30
_OUT_OF_RANGE = f"Numbers must be between {limits.SMALLEST:g} and {limits.LARGEST:g} in size."


def power_of(scale: str) -> int:
    """The power of ten that `k`, `M` or `billion` stands for, or 0."""
    scale = scale.strip().lower()
    return _POWERS.get(scale) or _POWERS.get(scale[:1], 0)


def scale_of(text: str) -> int:
    """The power of ten that a number's suffix gives it."""
    match = NUMBER.match(text)
    return power_of(match["scale"] or "") if match else 0


def number(text: str, power: int = 0) -> float:
    """The value of a NUMBER, times a power of ten.

    >>> number("3,000"), number("70,5", -2), number("1.5k"), number("2 million")
    (3000.0, 0.705, 1500.0, 2000000.0)
    """
    match = NUMBER.match(text)
    assert match
    digits = match["digits"].replace("'", "").replace(" ", "")
    whole, comma, last = digits.rpartition(",")
    if comma and (len(last) < 3 or whole == "0"):
        digits = f"{whole.replace('.', '')}.{last}"
    digits = digits.replace("." if digits.count(".") > 1 else ",", "")
    power += int(match["exponent"] or 0) + power_of(match["scale"] or "")
    value = float(f"{digits}e{power}")
    require(limits.SMALLEST <= value <= limits.LARGEST or not digits.strip("0."), _OUT_OF_RANGE)
    return value


def digits(value: float) -> str:
    """A number in full if it could have been typed, and else to four figures.

    >>> digits(1234567), digits(0.705), digits(2 / 3), digits(1e40)
    ('1,234,567', '0.705', '0.6667', '1e40')
    """
    is_typed = f"{value:.10g}" == f"{value:.14g}"
    return f"{float(f'{value:.{10 if is_typed else 4}g}'):,.15g}".replace("e+", "e")


def in_words(words: Sequence[str]) -> tuple[int, int] | None:
    """The number that some words open with, and how many of them it takes.

    >>> in_words("two thousand one hundred and twenty - five people".split()), in_words(["five", "six"])
    ((2125, 8), (5, 1))
    """
    thousands = group = length = 0
    room = 100  # what is added next must be smaller: "twenty five" is one number, and "five six" is two
    for at, word in enumerate(words):
        value = NUMBER_WORDS.get(word)
        if value is None:
            joins = (word == "-" and room == 10) or (word == "and" and length and room == 100)
            if (joins and at == length) or (word == "a" and at == 0):
                continue
            break
        if word in _MULTIPLIERS:
            group, room = (group or 1) * value, 100
            if value >= 1000:
                thousands, group = thousands + group, 0
        elif value < room and (length or not at):
            group, room = group + value, 10 if value >= 20 else 0
        else:
            break
        length = at + 1
    return (thousands + group, length) if length else None
