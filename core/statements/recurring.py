"""Asking a question again and again."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from core.refusal import require
from core.statements.base import Managing, Model

Every = Literal["daily", "weekdays", "weekly", "fortnightly", "monthly", "quarterly"]


class Schedule(Model):
    """When something recurs. `day` is the ISO weekday (Monday is 1), or the day of the month."""

    LAST_DAY: ClassVar = 31
    """Stands for the last day of any month."""

    every: Every
    day: Annotated[int, Field(ge=1, le=31)] = 1
    hour: Annotated[int, Field(ge=0, lt=24)] = 9
    minute: Annotated[int, Field(ge=0, lt=60)] = 0
    zone: str | None = None

    @model_validator(mode="after")
    def _day_fits(self) -> Self:
        require(self.day <= 7 or self.every in ("monthly", "quarterly"), "A week has seven days.")
        return self


class Repeat(Managing):
    """`repeat weekly`, or with no schedule, `stop repeating`. The latest one in a series stands.

    The rest is worked out as the entry is made. Questions with the same `series` are its rounds. Each closes
    when its title says, or when the next round is asked, or at `closes` shifted by whole periods. In the
    last case, `ahead` whole periods lie between asking a round and its deadline.
    """

    type: Literal["repeat"] = "repeat"
    schedule: Schedule | None
    paused: bool = False
    series: str = ""
    deadlines: Literal["title", "next round", "shifted"] = "next round"
    closes: float = 0
    ahead: Annotated[int, Field(ge=0, le=100)] = 0
