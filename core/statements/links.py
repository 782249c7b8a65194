"""Links to other questions, and what is frozen of those, so that the fold never has to look outside."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, FiniteFloat, model_validator
from scipy import special

from core import limits
from core.refusal import require
from core.statements.base import Managing, Model, Reference, Said, StartingPoint
from core.statements.managing import Outcome
from core.units import CHANCE

SCORES = np.linspace(special.ndtri(0.001), special.ndtri(0.999), 65)
"""The normal scores at which a distribution is frozen. They run evenly from its 0.1% point to its 99.9%."""
LEVELS: list[float] = special.ndtr(SCORES).tolist()
_Share = Annotated[float, Field(ge=0, le=1)]
"""A probability that was worked out, so that it may be smaller than any that can be typed."""


class Outlook(Model):
    """A question's headline, in the form that other questions compute with. It is empty if there is none.

    `shares` are the chances of yes and no, or of each option. `quantiles` are a number's or a date's values
    at `LEVELS`, given that it happens, and `never` is the chance that it does not.
    """

    shares: tuple[_Share, ...] = ()
    quantiles: tuple[FiniteFloat, ...] = ()
    never: _Share = 0

    @model_validator(mode="after")
    def _a_distribution(self) -> Self:
        require(
            len(self.quantiles) in (0, len(LEVELS)) and all(a <= b for a, b in pairwise(self.quantiles)),
            f"A frozen distribution is {len(LEVELS)} values in rising order.",
        )
        return self

    def at(self, levels: Sequence[float]) -> list[float]:
        """The distribution's values at other levels, interpolated on the scale of normal scores."""
        values: list[float] = np.interp(special.ndtri(levels), SCORES, self.quantiles).tolist()
        return values


class Follow(Said):
    """What another question says from now on. Nobody types it: the bot adds one whenever that changes.

    One that ended as ambiguous keeps its last `outlook`, and so does one that is `gone` from the channel.
    `unit` is what it is measured in within a formula, and a count is `whole`.
    """

    fits_any_kind = True
    retractable = False

    type: Literal["follow"] = "follow"
    part: Reference
    outlook: Outlook = Outlook()
    outcome: Outcome | None = None
    gone: bool = False
    unit: str = CHANCE
    whole: bool = False

    @property
    def is_settled(self) -> bool:
        """Whether it has a real outcome, which then counts in place of its `outlook`."""
        return self.outcome not in (None, "ambiguous")

    def chance(self, reference: Reference) -> float | None:
        """The chance of what a reference names: yes, an option, or their opposite. None if it has none."""
        if self.is_settled:
            p = float(self.outcome == ("yes" if reference.option is None else reference.option))
        elif (position := reference.option or 0) < len(self.outlook.shares):
            p = self.outlook.shares[position]
        else:
            return None
        return 1 - p if reference.negated else p

    def supposing(self, option: int | None, p: float) -> Self:
        """The same with another chance of yes, or of one option. The other outcomes share what is left."""
        at = option or 0
        others = [share + limits.SMALLEST for k, share in enumerate(self.outlook.shares) if k != at] or [1]
        shares = [share / sum(others) * (1 - p) for share in others]
        shares.insert(at, p)
        return self.model_copy(update={"outlook": Outlook(shares=tuple(shares)), "outcome": None})

    def came_true(self, reference: Reference) -> bool | None:
        """Whether what a reference names has happened. None until that is settled."""
        return self.chance(reference) == 1 if self.is_settled else None

    def voids(self, condition: Reference) -> bool:
        """Whether a condition can no longer come true, because it went the other way or was itself voided."""
        return self.outcome is not None and not self.came_true(condition)


class Parts(StartingPoint):
    """`step Q6`, `risk Q7`, `path Q4 is Acme` or `depends on Q6, Q7 and Q8`, which are steps."""

    type: Literal["parts"] = "parts"
    role: Literal["path", "risk", "step"]
    parts: tuple[Reference, ...] = Field(min_length=1)

    def references(self) -> list[Reference]:
        """Its parts."""
        return list(self.parts)

    def slot(self, author: str) -> Hashable:
        """It takes the place of a line with the same parts."""
        return frozenset((part.question, part.option) for part in self.parts)


class OnlyIf(Managing):
    """`only if Q6`: the question is voided unless that happens. `unconditional` has no `condition`."""

    type: Literal["only if"] = "only if"
    condition: Reference | None

    def references(self) -> list[Reference]:
        """Its condition."""
        return [self.condition] if self.condition else []
