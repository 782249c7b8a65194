"""What all statements share."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

from core import limits
from core.refusal import require


def _in_range(number: float) -> float:
    require(
        number == 0 or limits.SMALLEST <= abs(number) <= limits.LARGEST,
        f"Numbers must be between {limits.SMALLEST:g} and {limits.LARGEST:g} in size.",
    )
    return number


def _a_probability(p: float) -> float:
    require(0 <= p <= 1, f"A probability must be between 0% and 100%, and this is {100 * p:g}%.")
    return _in_range(p)


def _above_zero(number: float) -> float:
    require(number > 0, f"That needs a number above zero, and this is {number:g}.")
    return _in_range(number)


Magnitude = Annotated[float, AfterValidator(_in_range)]
Probability = Annotated[float, AfterValidator(_a_probability)]
Positive = Annotated[float, AfterValidator(_above_zero)]


class Model(BaseModel):
    """Immutable typed data. Impossible values raise `Refusal` as it is built."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class TrailLine(Model):
    """A statement that takes a number (e1, e2, …) and counts toward the trail."""

    replaces: int | None = None


class StartingPoint(TrailLine):
    """A trail line that evidence moves away from. Starting points are averaged."""

    role: str
    weight: Positive = 1


class Rateable(TrailLine):
    """Evidence, whose strength is the median of people's ratings.

    If it is `arrowed`, it is a message that was given arrows. Its strength as written is then only the
    first arrow's, and is not its author's rating.
    """

    arrowed: bool = False
