"""The chance that one starting line gives by itself: a count of cases, a rate, or events over time.

The methods are those of Steinhardt, "Base Rates and Reference Classes".
"""

import math

from scipy import special

from core.refusal import require
from core.statements import Chance, Counts, Events, Rate, Source, Start

_MOST_TERMS = 1000

Cases = tuple[float, float]
"""Successes and failures, real or imagined. Together they are the parameters of a Beta distribution."""


def class_weight(cases: float) -> float:
    """n/(n+10), so that a tiny class does not outvote a large one. A bare first guess weighs as one case.

    >>> class_weight(10)
    0.5
    """
    cases = cases or 1
    return cases / (cases + 10)


def compound(p: float, periods: float) -> float:
    """1 − (1−p)^t: at least once in t periods.

    >>> round(compound(0.051, 3), 4)
    0.1453
    """
    if p == 1:
        return 1 if periods else 0
    return -math.expm1(periods * math.log1p(-p))


def imagined(yes: float, no: float) -> Cases:
    """A first guess at odds of yes to no, as one imagined case of the rarer outcome and more of the other."""
    return yes / min(yes, no), no / min(yes, no)


def beta(counts: Counts) -> Cases:
    """The rate's Beta posterior, from a prior whose mean is the first guess."""
    guess = counts.first_guess
    yes, no = imagined(guess, 1 - guess) if counts.guess_stated else (1, 1 / guess - 1)
    return counts.successes + yes, counts.failures + no


def at_least_once(a: float, b: float, tries: float) -> float:
    """1 − B(a, b+k)/B(a, b): a success in k tries, if the rate is Beta(a, b). In one try, that is a/(a+b)."""
    if tries == 1:
        return a / (a + b)
    if tries <= _MOST_TERMS and tries % 1 == 0:  # exact where the betas would cancel
        return -math.expm1(-math.fsum(math.log1p(a / (b + i)) for i in range(int(tries))))
    return -math.expm1(special.betaln(a, b + tries) - special.betaln(a, b))


def rate_interval(counts: Counts) -> tuple[float, float]:
    """The 90% interval of the underlying rate."""
    low, high = special.betaincinv(*beta(counts), (0.05, 0.95))
    return float(low), float(high)


def imagined_days(events: Events) -> float:
    """A first guess π for a time t, as one imagined event in t(1−π)/π. With no guess, that takes no time."""
    if events.first_guess is None:
        return 0
    return (events.guess_days or events.span_days) * (1 - events.first_guess) / events.first_guess


def any_event(events: Events, more_days: float) -> float:
    """1 − (T/(T+t))^(s+1): an event in the time t ahead, after s events in a time T, real and imagined."""
    days = events.observed_days + more_days
    return -math.expm1(-(events.count + 1) * math.log1p(events.span_days / days))


def unadjusted(source: Source) -> float:
    """The probability that a line gives by itself. For a count that is Laplace's rule, (s+1)/(n+1/π).

    >>> unadjusted(Counts(successes=0, trials=45, first_guess=0.25)) == 1 / 49
    True
    """
    match source:
        case Chance():
            return source.p
        case Counts():
            return at_least_once(*beta(source), source.tries)
        case Rate():
            return compound(source.p, source.span_days / source.period_days)
        case Events():
            return any_event(source, imagined_days(source))


def chance(start: Start) -> float:
    """One line's probability by itself, with its adjustments."""
    p = unadjusted(start.source) * math.prod(start.adjustments)
    require(
        p < 1 or not start.adjustments,
        f"That adjustment takes it to {100 * p:.4g}%, and a starting point must stay below 100%.",
        "base rate 15% adjust 2x",
    )
    return p
