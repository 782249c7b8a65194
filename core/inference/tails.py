"""The logs of tail chances, which keep their digits where the chances themselves would underflow."""

import math

import numpy as np
from scipy import special

from core.inference.points import Array

TINY = 1e-280
LOG_TINY = math.log(TINY)
_TERMS = 8


@np.errstate(all="ignore")
def log_complement(log_p: Array) -> Array:
    """The log of 1 − p, whether p is near 0 or near 1.

    >>> log_complement(np.array(-1e-30)).round(6).item(), round(math.log(1e-30), 6)
    (-69.077553, -69.077553)
    """
    return np.where(log_p > -1, np.log(-np.expm1(log_p)), np.log1p(-np.exp(log_p)))


def log_far_beta(a: float, b: float, log_x: Array, log_rest: Array) -> Array:
    """The log of a Beta(a, b)'s chance below x, far out in that tail. `log_rest` is the log of 1 − x.

    It is the continued fraction of DLMF 8.17.22, of which a few terms are enough there.

    >>> round(log_far_beta(2, 1, np.array(-1000.0), np.array(0.0)).item(), 9)
    -2000.0
    """
    x, fraction = np.exp(log_x), np.ones_like(log_x)
    for m in reversed(range(_TERMS)):
        even = (m + 1) * (b - m - 1) / ((a + 2 * m + 1) * (a + 2 * m + 2))
        odd = -(a + m) * (a + b + m) / ((a + 2 * m) * (a + 2 * m + 1))
        fraction = 1 + odd * x / (1 + even * x / fraction)
    return np.asarray(a * log_x + b * log_rest - math.log(a) - special.betaln(a, b) - np.log(fraction))


def log_student_tail(df: float, t: Array, log_t: Array) -> Array:
    """The log of the chance that Student's t is above t ≥ 0. `log_t` stays exact where t overflows."""
    logs = np.array(np.log(special.stdtr(df, -t)))
    far = (logs < LOG_TINY) | (t > 1e100)
    if far.any():
        log_odds = math.log(df) - 2 * log_t[far]
        logs[far] = log_far_beta(df / 2, 0.5, special.log_expit(log_odds), special.log_expit(-log_odds))
        logs[far] -= math.log(2)
    return logs


def log_beta_tail(a: float, b: float, log_x: Array, log_rest: Array) -> Array:
    """The log of a Beta(a, b)'s chance below x. `log_rest` is the log of 1 − x."""
    x, rest = np.exp(log_x), np.exp(log_rest)
    logs = np.log(np.where(x < rest, special.betainc(a, b, x), special.betaincc(b, a, rest)))
    logs = np.where(rest < TINY, log_complement(log_far_beta(b, a, log_rest, log_x)), logs)
    return np.where((logs < LOG_TINY) | (x < TINY), log_far_beta(a, b, log_x, log_rest), logs)
