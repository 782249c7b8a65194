"""Telling a person's guess from a measurement, when either is entered as an `estimate`."""

import re

from bot.language.tokens.english import any_of
from bot.language.tokens.text import links, masked
from core.statements import Estimate

_GUESSES = any_of("guess guesstimate gut hunch feeling instinct intuition opinion")
_ADMITS = re.compile(
    rf"^\W*(?:(?:just|only|a|an|pure|best|rough|wild|educated) )*(?:{_GUESSES}|guessing)\b"
    rf"|\bmy (?:\w+ )?{_GUESSES}\b|\bjust (?:a {_GUESSES}|guessing)\b|\bgut feel"
    r"|^\W*i(?:'d| would)? (?:think|guess|reckon|feel|say)\W*$|\btop of my head\b"
)
_SOURCES = any_of("""
    measur survey poll test trial pilot experiment study sampl count data dashboard report model benchmark
    audit quote invoice billing log analytic metric reading sensor regression simulat tracker ledger a/b
""")
_MEASURED = re.compile(rf"\b{_SOURCES}|\bn ?= ?\d")


def _names_a_source(label: str) -> bool:
    return bool(links(label) or _MEASURED.search(label.casefold()))


def may_be_a_guess(estimate: Estimate, label: str) -> bool:
    """Whether nothing shows that an estimate was measured: no source, confidence level, `df` or `trusted`."""
    return not (estimate.level or estimate.df or estimate.doubt == 0 or _names_a_source(label))


def admits_a_guess(label: str) -> bool:
    """Whether an estimate's label calls it the writer's own guess.

    >>> admits_a_guess("my best guess"), admits_a_guess("survey, so better than my guess")
    (True, False)
    """
    return bool(_ADMITS.search(masked(label).casefold())) and not _names_a_source(label)
