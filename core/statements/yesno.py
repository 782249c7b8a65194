"""The trail of a yes/no question."""

from collections.abc import Hashable
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from core.refusal import require
from core.statements.base import (
    Citation,
    Magnitude,
    Model,
    Positive,
    Probability,
    Rateable,
    Remark,
    StartingPoint,
    TrailLine,
    require_named,
)
from core.statements.beliefs import Chance


def _uncertain(guess: float) -> float:
    require(0 < guess < 1, "A first guess must be above 0% and below 100%.", "base rate 0/45 first guess 25%")
    return guess


FirstGuess = Annotated[Probability, AfterValidator(_uncertain)]


class Counts(Model):
    """`49/58 excluding 5 first guess 25% over 3 tries`. With `tag`, counted from resolved questions.

    With `guess_stated`, a first guess above 50% is the mirror image of one below. Version 0.1.0 never set it.
    """

    type: Literal["counts"] = "counts"
    successes: Magnitude
    trials: Magnitude
    excluding: Magnitude = 0
    first_guess: FirstGuess = 0.5
    tries: Positive = 1
    tag: str = ""
    guess_stated: bool = False

    @property
    def cases(self) -> float:
        """How many cases count."""
        return self.trials - self.excluding

    @property
    def failures(self) -> float:
        """How many of those were not successes."""
        return max(self.cases - self.successes, 0)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        failures = self.trials - self.successes
        require(
            self.successes >= 0 and failures >= 0,
            f"There cannot be {self.successes:g} successes in {self.trials:g} cases.",
            "base rate 3/10",
        )
        require(
            0 <= self.excluding <= failures,
            f"`excluding` drops failures, and there are only {failures:g}.",
            "base rate 49/58 excluding 5",
        )
        require(
            self.trials or self.guess_stated,
            "With no cases yet, a base rate needs a first guess.",
            "base rate 0/0 first guess 25%",
        )
        require(self.cases or self.guess_stated, "That excludes every case.", "base rate 49/58 excluding 5")
        return self


class Rate(Model):
    """`5.1% per year for 3 years`: a chance in each period, over a span."""

    type: Literal["rate"] = "rate"
    p: Probability
    period_days: Positive
    span_days: Positive


class Events(Model):
    """`3 in 10 years for 1 year`: events counted over some time, and the span ahead.

    `first_guess` is the chance, before counting, of an event within `guess_days`, or else within that span.
    """

    type: Literal["events"] = "events"
    count: Magnitude
    observed_days: Positive
    span_days: Positive
    first_guess: FirstGuess | None = None
    guess_days: Positive | None = None

    @model_validator(mode="after")
    def _possible(self) -> Self:
        require(self.count >= 0, "A count cannot be negative.", "base rate 3 in 10 years for 1 year")
        return self


Source = Annotated[Chance | Counts | Rate | Events, Field(discriminator="type")]


class Start(StartingPoint):
    """`prior 20%`, `base rate 49/58`, or one part of a decomposition."""

    type: Literal["start"] = "start"
    role: Literal["prior", "base rate", "path", "risk", "step"]
    source: Source
    adjustments: tuple[Positive, ...] = ()
    exclusive: bool = False

    @property
    def source_name(self) -> str:
        """The tag whose questions it counts, if any."""
        return self.source.tag if isinstance(self.source, Counts) else ""

    @property
    def is_part(self) -> bool:
        """Whether it is one part of a decomposition, and not an answer to the whole question."""
        return self.role in ("path", "risk", "step")

    @property
    def span_days(self) -> float | None:
        """The time that it covers, if it is a rate over time."""
        return self.source.span_days if isinstance(self.source, Rate | Events) else None


class Likelihoods(Model):
    """`90% vs 30%`: the chance of a sign if yes and if no. With `absent`, the sign was not seen."""

    type: Literal["likelihoods"] = "likelihoods"
    if_yes: Probability
    if_no: Probability
    absent: bool = False

    @property
    def seen(self) -> tuple[float, float]:
        """The chance of what was actually observed, if yes and if no."""
        return (1 - self.if_yes, 1 - self.if_no) if self.absent else (self.if_yes, self.if_no)

    @model_validator(mode="after")
    def _not_proof(self) -> Self:
        require(
            min(self.seen) > 0,
            "A zero on one side is proof, not evidence. If it is certain, resolve the question.",
            "evidence 90% vs 1%",
        )
        return self


class Ratio(Model):
    """`3x`, `+2 bits`, or with `impression`, `strong evidence for`. Below 1 is against."""

    type: Literal["ratio"] = "ratio"
    ratio: Magnitude
    impression: bool = False

    @property
    def seen(self) -> tuple[float, float]:
        """In proportion to the chance of what was observed, if yes and if no."""
        return self.ratio, 1

    @model_validator(mode="after")
    def _not_proof(self) -> Self:
        require(
            self.ratio > 0,
            "A ratio must be above zero. If it is certain, resolve the question.",
            "evidence 10x against",
        )
        return self


class Evidence(Rateable):
    """Something seen, which multiplies the odds.

    Only entries from the first release have `links`, which are hashes of the addresses that they cite.
    """

    type: Literal["evidence"] = "evidence"
    strength: Annotated[Likelihoods | Ratio, Field(discriminator="type")]
    doubt: Probability = 0
    given: tuple[int, ...] = ()
    overlaps: tuple[int, ...] = ()
    overlap: Probability | None = None
    links: tuple[str, ...] = ()

    @property
    def facts(self) -> object:
        """Whether the sign was missing, since seeing it and not seeing it are different news."""
        return isinstance(self.strength, Likelihoods) and self.strength.absent

    @property
    def stands_apart(self) -> bool:
        """`given` and `overlaps` also say how it relates to other lines."""
        return self.independent or bool(self.given or self.overlaps)

    @property
    def leaning(self) -> bool:
        """Whether it points to yes."""
        if_yes, if_no = self.strength.seen
        return if_yes > if_no

    def cites(self) -> list[Citation]:
        """Also the lines that it was rated given, and those that it overlaps."""
        given = [Citation(number, TrailLine) for number in self.given]
        overlapped = [Citation(n, Evidence, "evidence, so nothing can overlap it") for n in self.overlaps]
        return super().cites() + given + overlapped


class Search(TrailLine):
    """`searched 75% detect 90%`: all the fruitless looking so far. On a choice question, for one option."""

    type: Literal["search"] = "search"
    share: Probability
    detection: Probability = 1
    option: int | None = None

    def slot(self, author: str) -> Hashable:
        """Each option has one search."""
        return "search", self.option

    def require_options(self, options: tuple[str, ...]) -> None:
        """It names an option if, and only if, there are any."""
        _require_option(options, self.option, "On a choice question, a search must name an option.")


class NotYet(TrailLine):
    """`not yet`: it has not happened as of this entry's time. `closes` is the deadline as it then stood.

    With `quiet_is_yes`, the question asks whether things stay as they are, as in "no outage by June".
    """

    type: Literal["not yet"] = "not yet"
    closes: float | None = None
    quiet_is_yes: bool = False

    def slot(self, author: str) -> Hashable:
        """Only the latest counts."""
        return "not yet"


class Rating(Remark):
    """`e3 2x`: a teammate's own likelihood ratio for that entry. On a choice question, for one option."""

    type: Literal["rating"] = "rating"
    strength: Ratio
    option: int | None = None

    def cites(self) -> list[Citation]:
        """The evidence."""
        return [Citation(self.target, Rateable, "evidence, so it has no strength to rate")]

    def require_options(self, options: tuple[str, ...]) -> None:
        """It names an option if, and only if, there are any."""
        _require_option(
            options, self.option, "On a choice question, rate evidence with an arrow on its message."
        )


def _require_option(options: tuple[str, ...], option: int | None, if_missing: str) -> None:
    if option is None:
        require(not options, if_missing)
    else:
        require_named(options, option)
