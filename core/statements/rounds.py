"""Hiding and revealing: hidden forecasts, anonymous rounds and premortems."""

from typing import Literal

from core.statements.base import Managing, Private
from core.statements.forecasts import Belief


class Reveal(Managing):
    """`reveal`: ends the hiding of forecasts, or a round of an anonymous question.

    A round's forecasts are frozen in `shown`, with nothing left to tell whose each is or when it came.
    """

    type: Literal["reveal"] = "reveal"
    shown: tuple[Belief, ...] = ()


class NextRound(Managing):
    """`next round`: hides an anonymous question's forecasts again, and asks everyone for a new one."""

    type: Literal["next round"] = "next round"


class Premortem(Managing):
    """`premortem`: starts collecting unnamed risks."""

    type: Literal["premortem"] = "premortem"


class RevealRisks(Managing):
    """`reveal risks`: ends a premortem."""

    type: Literal["reveal risks"] = "reveal risks"


class Reason(Private):
    """`reason: …` in an anonymous round, or a `risk` in a premortem. The words are the entry's label."""

    fits_any_kind = True

    type: Literal["reason"] = "reason"
    risk: bool = False
