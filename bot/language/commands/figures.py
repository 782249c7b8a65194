"""Reading a calculator's line with `grammar/calculators.lark`. Every word must be accounted for."""

from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

from bot.language.grammar.parser import grammar
from bot.language.grammar.values import Amount
from bot.language.statements.points import Measured, in_one_unit
from bot.language.statements.ranges import checked_level
from bot.language.tokens.english import words_in
from bot.language.tokens.lexer import Word, split
from bot.language.tokens.text import quote
from core.refusal import Refusal, require

_STARTS = ("figures", "total", "part", "before", "step")
_CLOSING = words_in('. ? ! , ; ... ) "')


def phrases(
    text: str, first: str, others: str, expected: str, is_filler: Callable[[Word, Word], bool] | None = None
) -> list[tuple[Any, str]]:
    """A phrase of the rule `first` and any of the rule `others`, each with its text.

    Filler, which is judged with the word before it, may stand between them. Anything else is refused.
    """
    parser, words = grammar("shapes", "number", "strengths", "calculators", starts=_STARTS), split(text)
    found: list[tuple[Any, str]] = []
    at = 0
    while any(word.text not in _CLOSING for word in words[at:]):
        if found and is_filler and is_filler(words[at - 1], words[at]):
            at += 1
        elif (others or not found) and (phrase := parser.read(others if found else first, words, at)):
            found.append((phrase.tree, text[words[at].start : words[phrase.stop - 1].end]))
            at = phrase.stop
        else:
            wanted = f"{expected}, or the line to end," if found else "a number"
            raise Refusal(f"I expected {wanted} at {quote(text[words[at].start :])}.")
    require(found, "That needs some numbers.")
    return found


class Figures(NamedTuple):
    """Some numbers, their ±, how many standard deviations that is, and the numbers that have names."""

    numbers: list[Amount]
    spread: Amount
    deviations: float
    named: dict[str, Amount]


def figures(text: str, *names: str, oom: bool = False) -> Figures:
    """A list with a ±, or else one number with a ± and these named numbers in any order."""
    ((tree, _),) = phrases(
        text, "figures", "", " or ".join(f"`{name}`" for name in names) or "numbers and then just one `±`"
    )
    require(len(tree.children) > 1, "That needs `±` and one standard deviation.")
    numbers, (spread, in_oom, level), *settings = (part.children for part in tree.children)
    require(len(numbers) == 1 or not names, "Give one number before the `±`.")
    require(oom or not in_oom, "Give the `±` in the same units as the other numbers, not in `oom`.")
    require(in_oom or not oom, "That needs `oom` (orders of magnitude) after the ±.")
    named: dict[str, Amount] = {}
    for name, amount in settings:
        require(name in names, f"This calculator takes no `{name}`.")
        require(name not in named, f"`{name}` is there twice.")
        named[name] = amount
    deviations = NormalDist().inv_cdf(0.5 + checked_level(level.children[0]) / 2) if level else 1
    return Figures(numbers, spread, deviations, named)


def in_first_unit(amounts: Sequence[Amount]) -> Measured:
    """The values in the first unit named. Among several units, a bare number could be in any of them."""
    units = list(dict.fromkeys(amount.unit for amount in amounts if amount.unit))
    measured = in_one_unit(amounts, "".join(units[:1]))
    unclear = len(units) > 1 and any(amount.value and not amount.unit for amount in amounts)
    require(not unclear, f"That mixes {' and '.join(units)}, so give every number its unit.")
    return measured
