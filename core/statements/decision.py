"""The trail of a decision: what each option would bring."""

from collections.abc import Hashable
from typing import Literal

from core.statements.base import Reference, TrailLine, require_named
from core.statements.formulas import Formula


class Payoff(TrailLine):
    """`Buy = Q7 * $1M - ($50k to $200k)`. The option is named by its position in the question.

    `marks` has a small checksum of each name in the formula. The names themselves are people's words, and
    can be erased. The marks still tell that two payoffs gave a range the same name.
    """

    type: Literal["payoff"] = "payoff"
    option: int
    formula: Formula
    marks: tuple[int, ...] = ()

    def slot(self, author: str) -> Hashable:
        """Each option has one payoff, whoever wrote it."""
        return "payoff", self.option

    def references(self) -> list[Reference]:
        """The questions in its formula."""
        return self.formula.references()

    def require_options(self, options: tuple[str, ...]) -> None:
        """Its option must be there."""
        require_named(options, self.option)
