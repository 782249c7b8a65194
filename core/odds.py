"""Probabilities as bits (duobels): the log2 of the odds, in which evidence simply adds."""

import math

_JUST_ABOVE_ZERO = 1e-300
_JUST_BELOW_ONE = math.nextafter(1, 0)


def uncertain(p: float) -> float:
    """The nearest probability that is not 0 or 1, which rounding alone must never produce."""
    return min(max(p, _JUST_ABOVE_ZERO), _JUST_BELOW_ONE)


def to_bits(p: float) -> float:
    """log2(p / (1 − p)), from Gerdes, "Likelihood calculation with duobels".

    >>> to_bits(0.8)
    2.0...
    """
    p = uncertain(p)
    return math.log2(p / (1 - p))


def from_bits(bits: float) -> float:
    """The probability whose odds are 2^bits.

    >>> from_bits(-2)
    0.2
    """
    smaller = 2 ** -abs(bits)
    return uncertain((1 if bits > 0 else smaller) / (1 + smaller))
