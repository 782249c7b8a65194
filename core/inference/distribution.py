"""What the engine needs to know of a prior or a likelihood."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core.inference.points import Array, Points
from core.refusal import require

SMALLEST_SHAPE = 1e-4


class Landmark(NamedTuple):
    """A place where a curve changes within `width`. At a `corner` it may jump; at width 0, blow up."""

    place: float
    width: float
    corner: bool = False


class Lump(NamedTuple):
    """A single `value` that has a chance of its own. That chance is spread from `start` to `end`."""

    start: float
    value: float
    end: float


class Decay(NamedTuple):
    """A tail that falls like |x|^−power · (log |x|)^−log_power. Heavier tails sort first."""

    power: float
    log_power: float = 0.0


FAST = Decay(math.inf)
FLAT = Decay(0.0)


def has_mean(*decays: Decay) -> bool:
    """Whether ∫ x·f(x) dx converges in a tail where f is a product of factors with these decays.

    By Bertrand's test it does if the powers sum to more than 2, or to 2 with log powers above 1.

    >>> has_mean(Decay(2)), has_mean(Decay(2), Decay(0, 4))
    (False, True)
    """
    return (math.fsum(d.power for d in decays), math.fsum(d.log_power for d in decays)) > (2, 1)


def require_positive(**parameters: float) -> None:
    """Refuse any parameter that is not a finite number above zero."""
    for name, value in parameters.items():
        require(0 < value < math.inf, f"`{name}` must be above zero, not {value:g}.")


def require_shapes(**parameters: float) -> None:
    """Refuse an exponent so near zero that nearly all of the mass lies past the range of floats."""
    require_positive(**parameters)
    for name, value in parameters.items():
        require(value >= SMALLEST_SHAPE, f"`{name}` must be at least {SMALLEST_SHAPE:g}, not {value:g}.")


def require_finite(*values: float) -> None:
    """Refuse a number that has overflowed."""
    require(all(map(math.isfinite, values)), "That leads to numbers too large to work with.")


class Factor(ABC):
    """One term of prior × likelihood × likelihood × …, as a function of the truth."""

    @property
    def support(self) -> tuple[float, float]:
        """The ends of the stretch outside which it is zero."""
        return -math.inf, math.inf

    @property
    def curves(self) -> "tuple[Factor, ...]":
        """The curves that it adds up, without their weights."""
        return (self,)

    @abstractmethod
    def landmarks(self) -> list[Landmark]:
        """Every peak, corner and singularity."""

    @abstractmethod
    def log_at(self, points: Points) -> Array:
        """Its log at points within its support."""

    def log_around(self, points: Points, focus: float) -> tuple[float, Array]:
        """`log_at` as a constant and a remainder, where the constant would drown the detail near `focus`."""
        return 0.0, self.log_at(points)

    def log_near(self, points: Points, focus: float | None) -> tuple[float, Array]:
        """`log_around` if there is a focus, and otherwise `log_at` with no constant."""
        return (0.0, self.log_at(points)) if focus is None else self.log_around(points, focus)

    def decay(self, side: int) -> Decay:
        """How it falls toward side·∞, if its support reaches that far."""
        return FAST

    def within(self, points: Points, logs: Array) -> Array:
        """The logs at the points within the support, and −∞ at the rest."""
        return points.between(*self.support, logs)


class Distribution(Factor):
    """A belief about a number. Its methods take floats or arrays."""

    @property
    def lumps(self) -> tuple[Lump, ...]:
        """The single values that have a chance of their own."""
        return ()

    def value_at(self, x: float) -> float:
        """The value that a place stands for, which is itself unless it is in a lump."""
        return next((lump.value for lump in self.lumps if lump.start <= x <= lump.end), x)

    def clear_of(self, bound: float, *, below: bool) -> float:
        """A bound, moved out of any lump so that only the values strictly below or above it are cut off."""
        for lump in self.lumps:
            if lump.start < bound < lump.end:
                is_on_it = math.isclose(bound, lump.value)
                return lump.start if (below if is_on_it else bound < lump.value) else lump.end
        return bound

    @np.errstate(all="ignore")
    def logpdf(self, x: ArrayLike) -> Array:
        """The log of the density."""
        points = Points.at(x)
        return self.within(points, self.log_at(points))

    @np.errstate(all="ignore")
    def cdf(self, x: ArrayLike) -> Array:
        """The chance of x or less."""
        return self._tail(np.clip(np.asarray(x, dtype=float), *self.support), -1)

    @np.errstate(all="ignore")
    def sf(self, x: ArrayLike) -> Array:
        """The chance of more than x, accurate when it is tiny."""
        return self._tail(np.clip(np.asarray(x, dtype=float), *self.support), 1)

    @np.errstate(all="ignore")
    def chances(self, edges: ArrayLike) -> Array:
        """The chance of lying between each of some rising edges and the next.

        Where that is too slight a part of its tail to find by subtraction, the density is as good.
        """
        edges = np.asarray(edges, dtype=float)
        below, above, widths = self.cdf(edges), self.sf(edges), np.diff(edges)
        up_to, onward = below[1:], above[:-1]
        chances = np.where(up_to < onward, up_to - below[:-1], onward - above[1:])
        slight = (chances <= 1e-6 * np.minimum(up_to, onward)) & np.isfinite(widths)
        if slight.any():
            by_density = np.exp(self.logpdf(edges[:-1] + widths / 2)) * widths
            chances = np.where(slight, np.minimum(by_density, 1), chances)
        return chances

    @np.errstate(all="ignore")
    def quantile(self, p: ArrayLike) -> Array:
        """The x whose `cdf` is p."""
        return self._quantile(np.asarray(p, dtype=float))

    def log_tails(self, points: Points) -> tuple[Array, Array]:
        """The logs of the chances below and above each point, however small they are."""
        (below, above), (low, high) = self._log_tails(points), self.support
        before, beyond = points.minus(low) <= 0, points.minus(high) >= 0
        below = np.where(before, -np.inf, np.where(beyond, 0.0, below))
        above = np.where(beyond, -np.inf, np.where(before, 0.0, above))
        return below, above

    @abstractmethod
    def _log_tails(self, points: Points) -> tuple[Array, Array]:
        """The same, for points within the support."""

    @abstractmethod
    def expectation(self) -> float | None:
        """The mean: None if it is infinite or undefined, and inf if it is finite but overflows."""

    @abstractmethod
    def _tail(self, x: Array, side: int) -> Array:
        """The mass between x, which is within the support, and side·∞."""

    @abstractmethod
    def _quantile(self, p: Array) -> Array: ...
