"""Finding a formula among a line's words, with `grammar/formula.lark`.

A dash also makes a range or sets off a remark, a slash also makes a fraction or a date, and `Q3` is also a
quarter. So only what could be none of those is taken for arithmetic.
"""

import re
from collections.abc import Container, Sequence
from contextlib import suppress
from itertools import takewhile

from lark import Token, Tree

from bot.language.grammar.parser import Phrase, grammar
from bot.language.grammar.values import Amount, days_in
from bot.language.reading import Asked
from bot.language.statements.options import Options
from bot.language.tokens.english import CONDITIONS, PAUSES, REASONS, SMALL_WORDS, VERBS, words_in
from bot.language.tokens.lexer import Word, text_at
from bot.language.tokens.numbers import NUMBER_WORDS, number
from core import limits
from core.refusal import Refusal

Spotted = tuple[str, str, int] | None

_OPERATORS = words_in("+ - * x times / ÷")
_IN_A_NAME = words_in("per of a an each")
_OF_ARITHMETIC = (CONDITIONS | REASONS | _OPERATORS).union(NUMBER_WORDS) | words_in("""
    to plus minus less divided multiplied squared cubed percent k m bn thousands millions billions
    related correlated weight replaces never normal lognormal median oom ci sure confident
    count latest earliest
""")
_NEVER_IN_A_NAME = _OF_ARITHMETIC | (SMALL_WORDS - _IN_A_NAME)
_LONGEST_NAME = 4
_FRACTION_IN_A_RANGE = re.compile(r"\d/[\d./]+ ?(?:to|-)|(?:to ?|\d-)[\d.]+/\d", re.IGNORECASE)


def formula_at(words: Sequence[Word], at: int, asked: Asked = lambda _id: None) -> Phrase | None:
    """The longest expression that begins at a position. It may be only a number or a range."""
    if sum(word.text == "(" for word in words) > limits.FORMULA_TERMS:
        return None
    return grammar("formula", starts=("formula",)).read("formula", words, at, _Spotter(asked).spot)


def spot_formula(
    mask: str,
    words: Sequence[Word],
    at: int,
    allowed: Container[str],
    _keyword: bool,
    *,
    dated: bool,
    asked: Asked,
) -> Spotted:
    """A whole formula as one terminal, if what begins here can only be arithmetic on something uncertain."""
    is_sign = (word.text in _OPERATORS or word.text == "of" or word.kind == "QUESTION" for word in words[at:])
    phrase = formula_at(words, at, asked) if "FORMULA" in allowed and any(is_sign) else None
    if phrase is None:
        return None
    text = mask[words[at].start : words[phrase.stop - 1].end]
    if _FRACTION_IN_A_RANGE.search(text) or not _is_arithmetic(phrase, words, at, dated=dated):
        return None
    return "FORMULA", text, phrase.stop


def _is_arithmetic(phrase: Phrase, words: Sequence[Word], at: int, *, dated: bool) -> bool:
    tree, texts = phrase.tree, [word.text for word in words[at : phrase.stop]]
    rules, amounts = {each.data for each in tree.iter_subtrees()}, amounts_in(tree)
    if rules & {"roll_up", "tagged"}:
        return True
    has_range = any(len(amounts_in(each)) > 1 for each in tree.find_data("figure"))
    is_a_start = "prior" in (text_at(words, at - 1), text_at(words, at - 2))
    if dated and not any(days_in(each.unit) for each in amounts):
        return False
    if not (has_range or "reference" in rules):
        return is_a_start and not {"*", "x", "times"}.isdisjoint(
            texts
        )  # so that its writer is told what it lacks
    operators = {each.type for each in tree.scan_values(lambda value: isinstance(value, Token))}
    if operators & {"PLUS", "TIMES"} or ("OVER" in operators and amounts):
        return True
    if "MINUS" in operators and "(" in texts:
        return True
    is_whole = "named" not in rules and text_at(words, phrase.stop) in PAUSES | REASONS | {"", "weight"}
    return is_a_start and words[at].kind == "QUESTION" and is_whole


def amounts_in(tree: Tree[Token]) -> list[Amount]:
    """The figures in some part of a formula, from left to right."""
    return list(tree.scan_values(lambda value: isinstance(value, Amount)))  # type: ignore[arg-type]


class _Spotter:
    """Finds the terminals that depend on spacing, on a question's options, or on the names given so far."""

    def __init__(self, asked: Asked) -> None:
        self._asked = asked
        self._names: list[list[str]] = []

    def spot(self, words: Sequence[Word], at: int, allowed: Container[str], keyword: bool) -> Spotted:
        texts = [word.text for word in words[at : at + 2]]
        if "OPTION" in allowed:
            question = next(word.text for word in reversed(words[:at]) if word.kind == "QUESTION")
            ask = self._asked(int(question[1:]))
            return (
                Options(ask.options, direct=False).spot(words, at, allowed, keyword)
                if ask and ask.options
                else None
            )
        if "THROUGH" in allowed and _is_the_dash_of_a_range(words, at):
            return "THROUGH", "-", at + 1
        if "RELATED" in allowed and (texts[0] == "related" or texts == [",", "related"]):
            return "RELATED", "related", at + texts.index("related") + 1
        if "TAG_NAME" in allowed and words[at].kind in ("WORD", "NUMBER", "QUESTION", "ENTRY"):
            return "TAG_NAME", "", _end_of_tag(words, at)
        if "AGAIN" in allowed and (name := self._known_name(words, at)):
            return "AGAIN", " ".join(name), at + len(name)
        if "NAME" in allowed and (not keyword or texts[0] == "/") and (name := self._new_name(words, at)):
            self._names.append(name)
            return "NAME", " ".join(name), at + len(name)
        return None

    def _known_name(self, words: Sequence[Word], at: int) -> list[str]:
        found = (name for name in self._names if [w.text for w in words[at : at + len(name)]] == name)
        return max(found, key=len, default=[])

    def _new_name(self, words: Sequence[Word], at: int) -> list[str]:
        """A few plain words, which may be joined as in `sign-ups` and `/user`. More are a sentence.

        Before a sign that can only multiply or divide, they need not be so few or so plain.
        """

        def belongs(place: int) -> bool:
            word = words[place]
            if word.text not in ("-", "/"):
                return word.kind == "WORD" and word.text not in _NEVER_IN_A_NAME
            follows = place + 1 < len(words) and words[place + 1].kind == "WORD" and belongs(place + 1)
            is_joined = word.text == "/" or (follows and words[place + 1].start == words[place - 1].end + 1)
            return follows and is_joined and not self._known_name(words, place + 1)

        ahead = [word.text for word in takewhile(lambda word: word.kind == "WORD", words[at:])]
        if text_at(words, at + len(ahead)) in ("*", "÷") and _OF_ARITHMETIC.isdisjoint(ahead):
            return ahead if len(ahead) <= 2 * _LONGEST_NAME else []
        name = [words[place].text for place in takewhile(belongs, range(at, len(words)))]
        is_a_sentence = text_at(words, at + len(name)) in (VERBS | SMALL_WORDS) - REASONS - {"and"}
        is_short = sum(map(str.isalpha, name)) <= _LONGEST_NAME
        return name if is_short and not (is_a_sentence and len(name) > 1) else []


def _is_the_dash_of_a_range(words: Sequence[Word], at: int) -> bool:
    """With no spaces and before a larger number, as in `20k-40k` or `Q1-Q8`. In `1M-300k` it is a minus."""
    if words[at].text != "-" or at + 1 == len(words) or words[at + 1].start != words[at - 1].end + 1:
        return False
    if words[at - 1].kind == words[at + 1].kind == "QUESTION":
        return True
    before = [word.text for word in words[max(at - 2, 0) : at] if word.kind == "NUMBER"]
    after = [word.text for word in words[at + 1 : at + 3] if word.kind == "NUMBER"]
    with suppress(Refusal):
        return bool(before and after) and words[at + 1].text != "(" and number(before[-1]) < number(after[0])
    return False


def _end_of_tag(words: Sequence[Word], at: int) -> int:
    stop = at + 1
    while stop < len(words) and words[stop].start == words[stop - 1].end:
        if words[stop].kind == "SIGN" and words[stop].text not in ("-", "_"):
            break
        stop += 1
    return stop
