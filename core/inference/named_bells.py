"""The normal, Student-t and lognormal families, under the parameters that people know them by."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

from core.inference.bells import LN10, Bell
from core.inference.distribution import (
    Decay,
    Distribution,
    Landmark,
    require_finite,
    require_positive,
    require_shapes,
)
from core.inference.points import Array, Points
from core.refusal import require

LARGEST_SIGMA = 100


class NamedBell(Distribution):
    """A bell under the parameters that people know it by."""

    @property
    @abstractmethod
    def bell(self) -> Bell:
        """The same distribution in the general form."""

    @property
    def support(self) -> tuple[float, float]:
        """The bell's support."""
        return self.bell.support

    def landmarks(self) -> list[Landmark]:
        """The bell's landmarks."""
        return self.bell.landmarks()

    def decay(self, side: int) -> Decay:
        """The bell's decay."""
        return self.bell.decay(side)

    def log_at(self, points: Points) -> Array:
        """The log density."""
        return self.bell.log_at(points)

    def log_around(self, points: Points, focus: float) -> tuple[float, Array]:
        """The log density, as a constant and a remainder."""
        return self.bell.log_around(points, focus)

    def expectation(self) -> float | None:
        """The bell's mean."""
        return self.bell.expectation()

    def _tail(self, x: Array, side: int) -> Array:
        return self.bell._tail(x, side)

    def _log_tails(self, points: Points) -> tuple[Array, Array]:
        return self.bell._log_tails(points)

    def _quantile(self, p: Array) -> Array:
        return self.bell._quantile(p)


@dataclass(frozen=True)
class Normal(NamedBell):
    """`normal mean 0 sd 1`."""

    mean: float
    sd: float

    def __post_init__(self) -> None:
        require_finite(self.mean)
        require_positive(sd=self.sd)

    @cached_property
    def bell(self) -> Bell:
        """The general form."""
        return Bell(self.mean, self.sd, self.sd)


@dataclass(frozen=True)
class Student(NamedBell):
    """`student df 3 loc 0 scale 1`."""

    df: float
    loc: float
    scale: float

    def __post_init__(self) -> None:
        require_finite(self.loc)
        require_shapes(df=self.df)
        require_positive(scale=self.scale)

    @cached_property
    def bell(self) -> Bell:
        """The general form."""
        return Bell(self.loc, self.scale, self.scale, self.df)


@dataclass(frozen=True)
class Lognormal(NamedBell):
    """`lognormal median 1 sigma 0.5`, with sigma in orders of magnitude."""

    median: float
    sigma: float

    def __post_init__(self) -> None:
        require_positive(median=self.median, sigma=self.sigma)
        require(
            self.sigma <= LARGEST_SIGMA, f"`sigma` is in orders of magnitude, and at most {LARGEST_SIGMA}."
        )

    @cached_property
    def bell(self) -> Bell:
        """The general form."""
        return Bell(self.median, self.sigma * LN10, self.sigma * LN10, origin=0.0)
