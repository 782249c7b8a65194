"""Telling a modifier (`doubt 10%`, `independent`) from the same words used in a label.

A modifier with a number counts wherever it stands. One that is only a word counts straight after the
statement's numbers, or at the end of a clause unless it plainly belongs to that clause ("back to normal").
Nothing in double quotes is a modifier.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bot.language.grammar.parser import Grammar, Phrase, Spotter
from bot.language.grammar.values import Spelled
from bot.language.tokens.english import COMPARATIVES, NEGATIONS, REASONS, SMALL_WORDS, VERBS, words_in
from bot.language.tokens.lexer import Word, joined, one_slip, text_at, unquoted

EVERYDAY = words_in("per every ahead against supporting lone_for lone_level normal lognormal higher lower")
"""Modifiers that are also ordinary English, and so are part of the label where a statement has no use."""
SHARES = ("named", "reversed")
"""The modifiers that give one more option its share."""
BETWEEN_SHARES = words_in(", ; . / | · • & and but then while maybe vs versus")

_KEYWORDS = ("doubt", "weight", "given", "overlaps", "replaces", "adjust", "excluding", "detect")
_ONLY_WORDS = words_in("independent exclusive trusted against supporting every oom normal lognormal")
_MUST_END_A_CLAUSE = words_in("normal lognormal lone_for lone_level")
_MUST_COME_FIRST = words_in("lone_for lone_level higher lower also")
_ALSO_VERBS = words_in("doubt detect never weight adjust")
_ALSO_ADJECTIVES = SMALL_WORDS | words_in("other others another none neither")
_GAPS = words_in(", ; ( )")
_LONGEST_ASIDE = 8
_FURTHEST = 300


class Modifier(NamedTuple):
    """One that was found. `first` means that no word of the label stands before it.

    One that is `doubtful` could as well be part of the label, so the writer is asked.
    """

    name: str
    values: list[Any]
    words: Sequence[Word]
    first: bool = True
    ends_clause: bool = True
    doubtful: bool = False


def modifiers(
    grammar: Grammar, words: Sequence[Word], start: int, spot: Spotter | None = None
) -> list[Modifier]:
    """The modifiers among the words from a position on."""
    if not (tail := words[start:]):
        return []
    phrases = dict(_phrases(grammar, [_respelled(tail, at) for at in range(len(tail))], spot))
    kept: list[Modifier] = []
    reached = 0
    for at, phrase in phrases.items():
        while reached < at and tail[reached].text in _GAPS:
            reached += 1
        ends = phrase.stop in phrases or _ends_clause(tail, phrase.stop)
        found = Modifier(
            str(phrase.tree.data), phrase.tree.children, tail[at : phrase.stop], reached == at, ends
        )
        if _counts(found, tail, at):
            follows_one = bool(kept) and kept[-1].words[-1] == tail[at - 1]
            doubtful = _respelled(tail, at) != tail[at] or _is_doubtful(found, tail, at, follows_one)
            kept.append(found._replace(doubtful=doubtful))
            reached = phrase.stop if found.first else reached
    return kept


def _respelled(words: Sequence[Word], at: int) -> Word:
    """The keyword that a word before a number is one slip from, as in `dobut 10%`; or else the word."""
    word = words[at]
    if word.kind == "WORD" and at + 1 < len(words) and words[at + 1].kind in ("NUMBER", "ENTRY"):
        for keyword in _KEYWORDS:
            if word.text[0] == keyword[0] and one_slip(word.text, keyword) and word.text != keyword[:-1]:
                return word._replace(text=keyword)
    return word


def _phrases(grammar: Grammar, words: Sequence[Word], spot: Spotter | None) -> Iterator[tuple[int, Phrase]]:
    reached = 0
    for at, word in unquoted(words):
        if at < reached or (at and joined(words[at - 1], word)):
            continue
        phrase = grammar.read("modifier", words, at, spot if at < _FURTHEST else None)
        if phrase is None or (phrase.tree.data == "also" and grammar.read("modifier", words, at + 1, spot)):
            continue  # in ", Globex 30%" the option has a share, and is not just named
        if phrase.tree.data == "overlaps" and text_at(words, phrase.stop) in COMPARATIVES | {"of"}:
            # In `overlaps e2 30% of tests failed`, the share belongs to the label.
            without_share = words[: phrase.stop - 1] if phrase.tree.children[1] else words
            phrase = grammar.read("modifier", without_share, at) or phrase
        yield at, phrase
        reached = phrase.stop


def _ends_clause(words: Sequence[Word], stop: int) -> bool:
    """Whether nothing goes on about the word before, even past "(the incumbent)" or ", meanwhile,"."""
    ahead = [word.text for word in words[stop : stop + _LONGEST_ASIDE]]
    closing = {"(": ")", ",": ","}.get(ahead[0]) if ahead else None
    if closing in ahead[1:] and text_at(words, stop + ahead.index(closing, 1) + 1) in VERBS:
        return False
    if ahead in ([], ["too"], ["as", "well"]):
        return True
    word = words[stop]
    goes_on = word.text in ("$", "€", "£") or (word.text == "-" and word.start == words[stop - 1].end)
    return (word.kind in ("SIGN", "LINK") and not goes_on) or word.text in REASONS


def _counts(found: Modifier, words: Sequence[Word], at: int) -> bool:
    following = text_at(words, at + len(found.words))
    if (found.name in _MUST_END_A_CLAUSE and not found.ends_clause) or following == "ago":
        return False
    if found.name == "also" and not found.ends_clause:  # `rule out Acme, Globex is cheaper`
        is_joined = found.words[-2].text in ("and", "or", "&")
        return found.first and is_joined and found.words[-1].text not in _ALSO_ADJECTIVES
    if found.name in _MUST_COME_FIRST:
        return found.first
    if found.name in SHARES:  # "Globex 2 days ago" is no share
        is_percent = any(isinstance(value, Spelled) and value.percent for value in found.values)
        return is_percent or _is_an_item(found, words, at)
    if found.name in _ONLY_WORDS:
        before = [word.text for word in words[max(0, at - 3) : at]]
        if found.first or (found.name == "independent" and before == [":"]):
            return True
        return found.ends_clause and before[-1] not in SMALL_WORDS and NEGATIONS.isdisjoint(before)
    if found.name in _ALSO_VERBS and not (found.first or found.ends_clause):
        return following != "of" and words[at - 1].text not in SMALL_WORDS
    return True


def _is_doubtful(found: Modifier, words: Sequence[Word], at: int, follows_one: bool) -> bool:
    if found.name in (*SHARES, "second_factor"):
        return not _is_an_item(found, words, at)
    if found.name == "also":
        return not found.ends_clause
    if found.name == "against":  # "the board voted against"
        return not (found.first or follows_one) and words[at - 1].kind == "WORD"
    return found.name in ("median", "level") and not found.first and words[at - 1].kind == "WORD"


def _is_an_item(found: Modifier, words: Sequence[Word], at: int) -> bool:
    """Whether it is an item of the line's list, and not part of a remark."""
    before = [word.text for word in words[:at]]
    opens = not at or before[-1] in BETWEEN_SHARES | {")", "-", "%"} or words[at - 1].kind == "NUMBER"
    ends = found.ends_clause or text_at(words, at + len(found.words)) in BETWEEN_SHARES
    return opens and ends and before.count("(") <= before.count(")")
