"""The width of a prior, worked back from what an estimate feels worth, as in "On Priors"."""

import math

from core.refusal import require

WIDEST = 9


def posterior(estimate: float, spread: float, median: float, sigma: float) -> tuple[float, float]:
    """The log10 of the posterior median and mean, for a lognormal prior and a trusted `oom` estimate.

    The estimate has weight w = σ² / (σ² + s²) in log10, and the mean is w s² ln(10) / 2 above the median.

    >>> [round(10**power, 2) for power in posterior(100, spread=0.5, median=1, sigma=0.5)]
    [10.0, 13.93]
    """
    weight = (sigma / math.hypot(sigma, spread)) ** 2
    middle = math.log10(median) + weight * math.log10(estimate / median)
    return middle, middle + weight * spread**2 * math.log(10) / 2


def sigma_for(estimate: float, spread: float, median: float, worth: float) -> float:
    """The σ at which that posterior mean is `worth`. The mean's log is linear in w, so there is just one.

    >>> round(sigma_for(11, spread=0.3, median=1, worth=7), 3)
    0.504
    """
    require(min(estimate, median, worth) > 0, "The estimate, its worth and the median must be above zero.")
    require(0 < spread <= WIDEST, f"The ± must be above zero, and at most {WIDEST} orders of magnitude.")
    wanted = math.log10(worth / median)
    furthest = math.log10(estimate / median) + spread**2 * math.log(10) / 2
    require(
        min(0, furthest) < wanted < max(0, furthest),
        f"No width makes it worth {worth:g}. The narrowest prior makes it worth the median, {median:g}, "
        f"and the widest {median * 10**furthest:.3g}. Pick a worth between those.",
    )
    return spread * math.sqrt(wanted / (furthest - wanted))
