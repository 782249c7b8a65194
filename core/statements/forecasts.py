"""A person's own answer to a question."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field

from core.statements.base import View
from core.statements.beliefs import Chance, Range, Shares
from core.statements.formulas import Formula

Belief = Annotated[Chance | Shares | Range | Formula, Field(discriminator="type")]


class Forecast(View):
    """A person's own answer. Their latest one stands.

    It never changes by itself, so a formula in it keeps what other questions said when it was given.
    """

    fixes_kind = True

    type: Literal["forecast"] = "forecast"
    belief: Belief

    def renumbered(self, numbers: Mapping[int, int]) -> Self:
        """Itself, since it follows no other question."""
        return self


class Withdraw(View):
    """`withdraw`: the person has no forecast from now on."""

    fits_any_kind = True

    type: Literal["withdraw"] = "withdraw"
