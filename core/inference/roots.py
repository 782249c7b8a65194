"""Newton's method, kept inside a bracket."""

import math
from collections.abc import Callable

TINY = 1e-300


def solve(rising: Callable[[float], tuple[float, float]], low: float, high: float, x: float) -> float:
    """Where a rising function crosses zero, starting from x. It returns its value and its slope.

    Values should be of the order of 1.
    A step that leaves the bracket, or is not half the one before last, gives way to bisection.

    >>> round(solve(lambda x: (x * x - 2, 2 * x), 0, 2, 1), 12)
    1.414213562373
    """
    earlier = last = math.inf
    for attempt in range(400):
        value, slope = rising(x)
        if value == 0:
            break
        low, high = (x, high) if value < 0 else (low, x)
        step = value / slope if 0 < slope < math.inf else math.inf
        target = x - step
        settled = abs(value) < 1e-15 or (abs(value) < 1e-8 and abs(step) <= 1e-9 * abs(x))
        if settled and low <= target <= high:
            return target
        if not low < target < high or abs(step) > earlier / 2:
            target = _middle(low, high, by_magnitude=attempt % 2 == 1)
        if not low < target < high:
            break
        earlier, last, x = last, abs(target - x), target
    return x


def _middle(low: float, high: float, *, by_magnitude: bool) -> float:
    """Halving magnitudes as well as lengths soon closes even a bracket from 1e-100 to 1e100."""
    if by_magnitude and low < 0 < high:
        return 0.0
    if by_magnitude and (high > 4 * low >= 0 or low < 4 * high <= 0):
        size = math.sqrt(max(abs(low), TINY)) * math.sqrt(max(abs(high), TINY))
        return math.copysign(size, low + high)
    return low / 2 + high / 2
