"""How strong evidence is, from the rules of `grammar/strengths.lark`."""

from typing import Any

from lark import Tree

from bot.language.grammar.values import number
from bot.language.statements.clause import Clause
from core.refusal import require
from core.statements import Likelihoods, Ratio

IMPRESSION_BITS = {"weak": 0.5, "moderate": 1, "strong": 2, "very strong": 3, "very weak": 0.25}
_MOST_BITS = 1000


def strength(clause: Clause, tree: Tree[Any], *, against: bool = False) -> Ratio | Likelihoods:
    """A strength as stated. `against` points it toward no, so `-2 bits against` is not a double negative."""
    if tree.data == "likelihoods":
        if_yes, if_no = map(clause.probability, tree.children)  # type: ignore[arg-type]
        require(
            not against or if_yes <= if_no,
            "The first chance is the one if yes, so these numbers point to yes, but the line says against.",
        )
        return Likelihoods(if_yes=if_yes, if_no=if_no)
    ratio = Ratio(
        ratio=_ratio(str(tree.data), list(map(str, tree.children))), impression=tree.data == "impression"
    )
    return ratio.model_copy(update={"ratio": 1 / ratio.ratio}) if against and ratio.ratio > 1 else ratio


def as_ratio(strength: Ratio | Likelihoods) -> Ratio:
    """The factor on the odds."""
    return strength if isinstance(strength, Ratio) else Ratio(ratio=strength.if_yes / strength.if_no)


def _ratio(rule: str, parts: list[str]) -> float:
    if rule == "impression":
        return float(2 ** IMPRESSION_BITS.get(" ".join(parts), 1))
    if rule == "quotient":
        require(
            number(parts[1]),
            "A zero on one side is proof, not evidence. If it is certain, resolve the question.",
        )
        return number(parts[0]) / number(parts[1])
    if rule == "bits":
        size = min(number(parts[-2]), 3 * _MOST_BITS) * (-1 if parts[0] == "-" else 1)
        return float(
            10 ** (size / 10)
            if parts[-1].startswith(("db", "deci"))
            else 2 ** max(-_MOST_BITS, min(size, _MOST_BITS))
        )
    return number(parts[0])
