"""The trail of a number or date question. Dates are days since 1970-01-01 00:00 UTC."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from core.refusal import require
from core.statements.base import (
    Citation,
    Magnitude,
    Model,
    Positive,
    Probability,
    Rateable,
    Reference,
    Remark,
    StartingPoint,
    TrailLine,
)
from core.statements.beliefs import Range
from core.statements.formulas import Formula


class Family(Model):
    """`lognormal median 1 sigma 0.5`. `saved_as` is its name, if it came from the channel's priors."""

    type: Literal["family"] = "family"
    name: Literal["normal", "student", "uniform", "beta", "lognormal", "pareto", "lomax"]
    parameters: dict[str, Magnitude]
    saved_as: str = ""


class PastCases(Model):
    """`12, 15, 31, 9`, in order. With `trend`, their line is extended. Durations count from `origin`.

    A trend that is `weighed` may be straight or curved. In the first release, positive cases made it curved.
    """

    type: Literal["past cases"] = "past cases"
    cases: tuple[Magnitude, ...]
    trend: bool = False
    origin: float = 0
    unit: str = ""
    weighed: bool = False


Shape = Annotated[Range | Family | PastCases | Formula, Field(discriminator="type")]


class NumberStart(StartingPoint):
    """`prior 10 to 50`, `prior normal mean 0 sd 1`, `base rate 12, 15, 31` or `trend 410, 455, 500`."""

    type: Literal["number start"] = "number start"
    role: Literal["prior", "base rate"]
    source: Shape

    def references(self) -> list[Reference]:
        """Those of its formula."""
        return self.source.references() if isinstance(self.source, Formula) else []


class NumberEvidence(Rateable):
    """`evidence 3x higher`: news that makes the odds of beating the starting median `ratio` to 1.

    Above 1 is higher or later, and below 1 is lower or sooner.
    """

    type: Literal["number evidence"] = "number evidence"
    ratio: Magnitude

    @model_validator(mode="after")
    def _not_proof(self) -> Self:
        require(
            self.ratio > 0,
            "A ratio must be above zero. If one side is impossible, `rule out` says so.",
            "evidence 10x lower",
        )
        return self

    @property
    def leaning(self) -> bool:
        """Whether it points higher or later."""
        return self.ratio > 1


class Estimate(TrailLine):
    """`estimate 13 ± 1`: a noisy measurement, which is junk with chance `doubt`.

    `spread` is one standard deviation, or the scale if there is a `df`. With `oom` it is in log10 of the
    distance from `origin`. `level` is the confidence level that was typed, if the width came from one.
    """

    type: Literal["estimate"] = "estimate"
    value: Magnitude
    spread: Magnitude
    df: Positive | None = None
    oom: bool = False
    origin: float = 0
    level: Probability | None = None
    doubt: Probability = 0.05
    unit: str = ""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        require(self.spread > 0, "The ± of an estimate must be above zero.", "estimate 13 ± 1")
        require(
            not self.oom or self.value > self.origin,
            "An estimate in orders of magnitude must be above zero.",
            "estimate -3 ± 1",
        )
        require(self.doubt < 1, "With `doubt 100%` an estimate says nothing.", "estimate 13 ± 1 doubt 50%")
        return self

    @property
    def facts(self) -> float:
        """The value, or for a date the day. Two people can copy one result with different margins."""
        return self.value // 1 if self.origin else self.value


class Observed(TrailLine):
    """`observed 7/20`: binomial counts, for a share or a proportion between 0 and 1."""

    type: Literal["observed"] = "observed"
    successes: Magnitude
    trials: Positive

    @model_validator(mode="after")
    def _possible(self) -> Self:
        require(
            0 <= self.successes <= self.trials,
            f"There cannot be {self.successes:g} successes in {self.trials:g} trials.",
            "observed 7/20",
        )
        return self

    @property
    def facts(self) -> tuple[float, float]:
        """Both counts."""
        return self.successes, self.trials


class RuleOutSide(TrailLine):
    """`rule out below 40`, `rule out before Apr 1`."""

    type: Literal["rule out side"] = "rule out side"
    side: Literal["below", "above"]
    bound: Magnitude


class Trust(Remark):
    """`trust e2`: that estimate is not junk."""

    type: Literal["trust"] = "trust"

    def cites(self) -> list[Citation]:
        """The estimate."""
        return [Citation(self.target, Estimate, "an estimate")]
