"""The trail of a choice question. Options are named by their position in the question."""

import statistics
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from core.refusal import require
from core.statements.base import (
    Magnitude,
    Model,
    Rateable,
    StartingPoint,
    TrailLine,
    require_named,
    require_one_each,
)
from core.statements.beliefs import Shares


class Tally(Model):
    """`Acme 5, Globex 2, Other 0`: how often each option has come up."""

    type: Literal["tally"] = "tally"
    counts: tuple[Magnitude, ...]

    @model_validator(mode="after")
    def _counted(self) -> Self:
        require(min(self.counts) >= 0, "A count cannot be negative.")
        require(sum(self.counts) > 0, "A base rate needs at least one past case.", "prior even")
        return self


class ChoiceStart(StartingPoint):
    """`prior Acme 50%`, `prior even` or `base rate Acme 5, Globex 2`."""

    type: Literal["choice start"] = "choice start"
    role: Literal["prior", "base rate"]
    source: Annotated[Shares | Tally, Field(discriminator="type")]

    def require_options(self, options: tuple[str, ...]) -> None:
        """It needs a share or a count for each."""
        source = self.source
        require_one_each(options, source.shares if isinstance(source, Shares) else source.counts)


class ChoiceEvidence(Rateable):
    """How likely something seen is under each option, up to a common factor: `3x for Acme` is (3, 1, 1)."""

    type: Literal["choice evidence"] = "choice evidence"
    likelihoods: tuple[Magnitude, ...]

    @model_validator(mode="after")
    def _not_proof(self) -> Self:
        require(
            min(self.likelihoods) > 0,
            "Evidence cannot be zero for an option. If the option is impossible, `rule out` says so.",
        )
        return self

    def require_options(self, options: tuple[str, ...]) -> None:
        """It needs a likelihood for each."""
        require_one_each(options, self.likelihoods)

    @property
    def leaning(self) -> int:
        """The first of the options that it favours most."""
        return self.likelihoods.index(max(self.likelihoods))

    @property
    def subject(self) -> int | None:
        """The option that it singles out, if it treats all the others alike."""
        usual = 1 if 1 in self.likelihoods else statistics.median_low(self.likelihoods)
        unusual = [option for option, likelihood in enumerate(self.likelihoods) if likelihood != usual]
        return unusual[0] if len(unusual) == 1 else None


class RuleOutOptions(TrailLine):
    """`rule out Acme`."""

    type: Literal["rule out options"] = "rule out options"
    options: tuple[int, ...]

    def require_options(self, options: tuple[str, ...]) -> None:
        """Those that it names must be there."""
        require_named(options, *self.options)
