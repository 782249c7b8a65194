"""Telling a modifier (`doubt 10%`, `independent`) from the same words used in a label.

A modifier with a number counts wherever it stands. One that is only a word counts straight after the
statement's numbers, or at the end of a clause unless it plainly belongs to that clause ("back to normal").
Nothing in double quotes is a modifier.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bot.language.grammar.parser import Grammar, Phrase, Spotter
from bot.language.tokens.words import COMPARATIVES, NEGATIONS, REASONS, SMALL_WORDS, Word, joined

_ONLY_WORDS = frozenset(
    {"independent", "exclusive", "trusted", "against", "supporting", "every", "oom", "normal", "lognormal"}
)
_MUST_END_A_CLAUSE = frozenset({"normal", "lognormal", "lone_for", "lone_level", "each"})
_MUST_COME_FIRST = frozenset({"lone_for", "lone_level", "each"})
_ALSO_VERBS = frozenset({"doubt", "detect", "never", "weight", "adjust"})
_GAPS = frozenset(",;()")


@dataclass
class Modifier:
    """One that was found. `first` means that no word of the label stands before it."""

    name: str
    values: list[Any]
    at: int
    stop: int
    first: bool = False
    ends_clause: bool = False
    taken: bool = False


def modifiers(
    grammar: Grammar, words: Sequence[Word], start: int, spot: Spotter | None = None
) -> list[Modifier]:
    """The modifiers among the words from a position on."""
    candidates = list(_candidates(grammar, words, start, spot))
    starts = {each.at for each in candidates}
    kept, reached = [], start
    for each in candidates:
        while reached < each.at and words[reached].text in _GAPS:
            reached += 1
        each.first = reached == each.at
        each.ends_clause = each.stop in starts or _ends_clause(words, each.stop)
        if _counts(each, words, start):
            kept.append(each)
            reached = each.stop if each.first else reached
    return kept


def _candidates(grammar: Grammar, words: Sequence[Word], at: int, spot: Spotter | None) -> Iterator[Modifier]:
    quoted = False
    while at < len(words):
        quoted ^= words[at].text == '"'
        inside = quoted or (at and joined(words[at - 1], words[at]))
        phrase = None if inside else _read(grammar, words, at, spot)
        if phrase:
            yield Modifier(str(phrase.tree.data), phrase.tree.children, at, phrase.stop)
        at = phrase.stop if phrase else at + 1


def _read(grammar: Grammar, words: Sequence[Word], at: int, spot: Spotter | None) -> Phrase | None:
    """The modifier at a position. In `overlaps e2 30% of tests failed`, the share belongs to the label."""
    phrase = grammar.read("modifier", words, at, spot) if grammar.opens("modifier", words[at]) else None
    if phrase and phrase.tree.data == "overlaps" and phrase.tree.children[1] and phrase.stop < len(words):
        following = words[phrase.stop].text
        if following == "of" or following in COMPARATIVES:
            return grammar.read("modifier", words[: phrase.stop - 1], at)
    return phrase


def _ends_clause(words: Sequence[Word], stop: int) -> bool:
    if stop == len(words):
        return True
    word = words[stop]
    hyphen = word.text == "-" and word.start == words[stop - 1].end
    return (word.kind in ("SIGN", "LINK") and not hyphen) or word.text in REASONS


def _counts(found: Modifier, words: Sequence[Word], start: int) -> bool:
    following = words[found.stop].text if found.stop < len(words) else ""
    if (found.name in _MUST_END_A_CLAUSE and not found.ends_clause) or following == "ago":
        return False
    if found.name in _MUST_COME_FIRST:
        return found.first
    if found.name in _ONLY_WORDS:
        before = [word.text for word in words[max(start, found.at - 3) : found.at]]
        if found.first or (found.name == "independent" and before == [":"]):
            return True
        return found.ends_clause and before[-1] not in SMALL_WORDS and NEGATIONS.isdisjoint(before)
    if found.name in _ALSO_VERBS and not (found.first or found.ends_clause):
        return following != "of" and words[found.at - 1].text not in SMALL_WORDS
    return True
