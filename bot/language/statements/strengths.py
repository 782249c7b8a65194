"""How strong evidence is, from the rules of `grammar/strengths.lark`."""

from typing import Any

from lark import Tree

from bot.language.tokens.numbers import number
from core.refusal import require
from core.statements import Likelihoods, Ratio

IMPRESSION_BITS = {"weak": 0.5, "moderate": 1, "strong": 2, "very strong": 3, "very weak": 0.25}
_MOST_BITS = 1000


def impression(name: str, *, against: bool = False) -> Ratio:
    """The ratio that `weak` or `strong` stands for."""
    bits = IMPRESSION_BITS.get(name, 1)
    return Ratio(ratio=2.0 ** (-bits if against else bits), impression=True)


def strength(tree: Tree[Any], *, against: bool = False) -> Ratio | Likelihoods:
    """A strength as stated. `against` points it toward no, so `-2 bits against` is not a double negative."""
    parts: list[Any] = tree.children
    if tree.data == "impression":
        return impression(" ".join(parts), against=against)
    if tree.data == "likelihoods":
        if_yes, if_no = parts[0].p, parts[1].p
        require(
            not against or if_yes <= if_no,
            "The first chance is the one if yes, so these numbers point to yes, but the line says against.",
        )
        return Likelihoods(if_yes=if_yes, if_no=if_no)
    stated = Ratio(ratio=_ratio(str(tree.data), parts))
    return Ratio(ratio=1 / stated.ratio) if against and stated.ratio > 1 else stated


def as_ratio(strength: Ratio | Likelihoods) -> Ratio:
    """The factor on the odds."""
    return strength if isinstance(strength, Ratio) else Ratio(ratio=strength.if_yes / strength.if_no)


def chance_of_log_odds(tree: Tree[Any]) -> float:
    """The probability that `-6.6 duobels` or `-20 dB` stands for."""
    odds = _ratio("bits", list(map(str, tree.children)))
    return odds / (1 + odds)


def _ratio(rule: str, parts: list[str]) -> float:
    if rule == "quotient":
        require(
            number(parts[1]),
            "A zero on one side is proof, not evidence. If it is certain, resolve the question.",
        )
        return number(parts[0]) / number(parts[1])
    if rule == "bits":
        sign, digits, unit = parts
        size = min(number(digits), _MOST_BITS) * (-1 if sign == "-" else 1)
        return float(10 ** (size / 10) if unit.startswith(("db", "deci")) else 2**size)
    return number(parts[0])
