"""Parsers built from the files in `grammar/`, which read as much of a line as they can.

A statement is followed by free words, so a parser takes the longest run of words that makes a phrase and
says where it stopped. The grammars' terminals match whole words, which the lexer has already cut.
"""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedToken

from bot.language.grammar.values import Values
from bot.language.tokens.english import words_in
from bot.language.tokens.lexer import Word, joined, text_at
from bot.language.tokens.numbers import LONGEST_IN_WORDS, NUMBER_WORDS, in_words

_LONGEST_DEAD_END = 12
_NO_UNITS = frozenset({"am", "pm", "st", "nd", "rd", "th", "ish", "x", "e"})
_BEFORE_A_COUNT = words_in("for over within in of last past next every to excluding")
_AFTER_A_COUNT = words_in("in out of to percent tries attempts")

Spotter = Callable[[Sequence[Word], int, Container[str], bool], tuple[str, str, int] | None]
"""Finds what only the question can tell, such as an option's name. It is given the words, a position, the
terminals that may come next and whether a keyword fits there, and gives a terminal, its text and its end."""


class Phrase(NamedTuple):
    """What was read, and the position of the first word after it."""

    tree: Any
    stop: int


class Grammar:
    """One LALR parser, from the shared rules in `values.lark` and the files named."""

    def __init__(self, names: Sequence[str], starts: Sequence[str]) -> None:
        folder = files("bot.language") / "grammar"
        source = "\n".join((folder / f"{name}.lark").read_text("utf-8") for name in ("values", *names))
        self._lark = Lark(source, parser="lalr", lexer="basic", start=list(starts), transformer=Values())
        self._patterns = [(each.name, re.compile(each.pattern.to_regexp())) for each in self._lark.terminals]
        self._keywords = lru_cache(maxsize=4096)(self._match)
        self._openers = {start: self._parser(start).choices() for start in starts}

    def _parser(self, start: str) -> Any:
        return self._lark.parse_interactive(start=start)

    def read(
        self, start: str, words: Sequence[Word], at: int = 0, spot: Spotter | None = None
    ) -> Phrase | None:
        """The longest phrase that begins at a position."""
        if at >= len(words) or not self._next(words, at, self._openers[start], spot):
            return None
        parser = self._parser(start)
        fed: list[tuple[Token, int]] = []
        try:
            while at < len(words) and (step := self._next(words, at, parser.choices(), spot)):
                parser.feed_token(step[0])
                fed.append(step)
                at = step[1]
            if "$END" in parser.choices() and ends_a_word(words, at):
                return Phrase(parser.feed_eof(), at)
        except UnexpectedToken:
            pass
        return self._back_up(start, words, fed)

    def rules(self, start: str) -> set[str]:
        """The names of the trees that a phrase can be."""
        names = set()
        for rule in (each for each in self._lark.rules if each.origin.name == start):
            is_a_group = not rule.alias and len(rule.expansion) == 1
            names |= self.rules(rule.expansion[0].name) if is_a_group else {str(rule.alias or start)}
        return names

    def spellings(self, terminal: str) -> list[str]:
        """The words of a terminal that only lists some."""
        return re.findall("[a-z]+", self._lark.get_terminal(terminal).pattern.value)

    def may_open(self, start: str, words: Sequence[Word]) -> bool:
        """Whether a phrase can begin with all of these words."""
        parser = self._parser(start)
        for at in range(len(words)):
            if not (step := self._next(words, at, parser.choices(), None)):
                return False
            parser.feed_token(step[0])
        return True

    def _back_up(self, start: str, words: Sequence[Word], fed: list[tuple[Token, int]]) -> Phrase | None:
        """Give back words that only looked like more of the phrase, as "in" does in `30% in Europe`."""
        for count in range(len(fed), max(len(fed) - _LONGEST_DEAD_END, 0), -1):
            stop = fed[count - 1][1]
            parser = self._parser(start)
            try:
                for token, _ in fed[:count]:
                    parser.feed_token(token)
                if "$END" in parser.choices() and ends_a_word(words, stop):
                    return Phrase(parser.feed_eof(), stop)
            except UnexpectedToken:
                continue
        return None

    def _next(
        self, words: Sequence[Word], at: int, allowed: Mapping[str, object], spot: Spotter | None
    ) -> tuple[Token, int] | None:
        word = words[at]
        terminal, text, stop = self._terminal(words, at, allowed), word.text, at + 1
        if "NUMBER" in allowed and (spelled := _spelled_number(words, at)):
            terminal, (text, stop) = "NUMBER", spelled
        if spot and (spotted := spot(words, at, allowed, terminal is not None)):
            terminal, text, stop = spotted
        return (Token(terminal, text, word.start, end_pos=words[stop - 1].end), stop) if terminal else None

    def _terminal(self, words: Sequence[Word], at: int, allowed: Mapping[str, object]) -> str | None:
        word = words[at]
        if word.kind in ("WORD", "SIGN"):
            for name in self._keywords(word.text):
                if name in allowed:
                    return name
        if word.kind == "WORD" and "UNIT" in allowed and at and joined(words[at - 1], word):
            return None if word.text in _NO_UNITS else "UNIT"
        return word.kind if word.kind in allowed else None

    def _match(self, text: str) -> list[str]:
        return [name for name, pattern in self._patterns if pattern.fullmatch(text)]


def _spelled_number(words: Sequence[Word], at: int) -> tuple[str, int] | None:
    """The digits and the end of a number in words, but only inside a phrase such as "for three years"."""
    if not at or (words[at].text not in NUMBER_WORDS and words[at].text != "a"):
        return None
    found = in_words([word.text for word in words[at : at + LONGEST_IN_WORDS]])
    if found and (words[at - 1].text in _BEFORE_A_COUNT or text_at(words, at + found[1]) in _AFTER_A_COUNT):
        return str(found[0]), at + found[1]
    return None


def ends_a_word(words: Sequence[Word], stop: int) -> bool:
    """Whether a phrase may stop here, and not halfway through `v2` or `5kg`."""
    return stop == len(words) or not joined(words[stop - 1], words[stop])


@cache
def grammar(*names: str, starts: tuple[str, ...] = ("start",)) -> Grammar:
    """The parser for some grammar files, built when it is first needed.

    >>> from bot.language.tokens.lexer import split
    >>> tree, stop = grammar(starts=("amount",)).read("amount", split("-$1.5k or so"))
    >>> tree.value, tree.unit, stop
    (-1500.0, '$', 3)
    """
    return Grammar(names, starts)
