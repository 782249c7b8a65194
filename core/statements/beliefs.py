"""One person's view, in the shape that the question's kind calls for."""

import math
from typing import Literal, Self

from pydantic import model_validator

from core.refusal import require
from core.statements.base import Magnitude, Probability, Said, require_one_each


class Chance(Said):
    """`70%`."""

    type: Literal["chance"] = "chance"
    p: Probability


class Shares(Said):
    """`Acme 50%, Globex 30%`: a probability for every option, in the question's order."""

    type: Literal["shares"] = "shares"
    shares: tuple[Probability, ...]

    @model_validator(mode="after")
    def _whole(self) -> Self:
        total = math.fsum(self.shares)
        require(math.isclose(total, 1), f"The options add up to {100 * total:g}%, not 100%.")
        return self

    def require_options(self, options: tuple[str, ...]) -> None:
        """It needs a share for each."""
        require_one_each(options, self.shares)


class Range(Said):
    """`10 to 20 to 50`: the 5th, 50th and 95th percentiles of a normal, or a lognormal from `origin`.

    Dates are days since 1970-01-01 00:00 UTC, and their `origin` is the moment of writing.
    A `heavy` range has the tails of Student's t with 3 degrees of freedom; the first release's do not.
    A `named` one said `normal` or `lognormal`, and stays that on any scale.
    Points may coincide only where the question's scale allows it, as in the count `0 to 0 to 3`.
    """

    type: Literal["range"] = "range"
    low: Magnitude
    median: Magnitude | None = None
    high: Magnitude
    log: bool
    origin: float = 0
    never: Probability = 0
    unit: str = ""
    heavy: bool = False
    named: bool = False

    @property
    def points(self) -> tuple[float, ...]:
        """Its two or three values, in order."""
        return tuple(each for each in (self.low, self.median, self.high) if each is not None)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        require(self.low <= self.high, "That range is backwards: the low end comes first.")
        require(
            self.median is None or self.low <= self.median <= self.high,
            "The middle value must lie between the two ends.",
        )
        require(not self.log or self.low > self.origin, "A lognormal range must start above zero.")
        require(self.never < 1, "`never 100%` leaves no chance for the dates given.")
        return self
