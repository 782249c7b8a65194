"""A person's own answer to a question."""

from typing import Annotated, Literal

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


class Withdraw(View):
    """`withdraw`: the person has no forecast from now on."""

    fits_any_kind = True

    type: Literal["withdraw"] = "withdraw"
