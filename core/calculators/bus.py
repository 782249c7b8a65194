"""Waiting for a bus that may have gone, from "Too Much Good News is Bad News"."""

import math
from dataclasses import dataclass

from scipy.special import erfcx, expit, log_ndtr

from core.refusal import require

_FAR = 40


@dataclass(frozen=True)
class BusOutlook:
    """The chance that the bus has gone, and the expected wait: overall, and if it has not."""

    gone: float
    wait: float
    wait_if_coming: float


@dataclass(frozen=True)
class Bus:
    """A bus that comes at a normal time. With no `next_one`, it is known not to have gone."""

    due: float
    sd: float
    next_one: float | None = None

    def __post_init__(self) -> None:
        require(self.sd > 0, "The ± must be above zero.")
        require(self.next_one is None or self.next_one > self.due, "The `next` bus must be after this one.")

    def outlook(self, now: float, since: float) -> BusOutlook:
        """For someone who has seen no bus from t₀ to t, with the next one at T.

        It has gone with chance F(t₀) / (F(t₀) + 1 − F(t)). For a standard normal the wait is
        (F(t₀) T + f(t)) / (F(t₀) + 1 − F(t)) − t.

        >>> round(Bus(0, 1, next_one=5).outlook(now=0, since=0).wait, 3)
        2.899
        """
        require(since <= now, "`since` is when you began to wait, so it can't be after `now`.")
        z = (now - self.due) / self.sd
        require(max(abs(z), (now - since) / self.sd) < 1e100, "Those times are too far apart for that ±.")
        coming = self.sd * _mean_excess(z)
        if self.next_one is None:
            return BusOutlook(0, coming, coming)
        require(now <= self.next_one, "`now` is after the `next` bus, so that one has gone too.")
        log_odds = log_ndtr((since - self.due) / self.sd) - log_ndtr(-z)
        gone = float(expit(log_odds))
        return BusOutlook(gone, gone * (self.next_one - now) + float(expit(-log_odds)) * coming, coming)

    def bad_news(self) -> tuple[float, float] | None:
        """The times between which getting to the stop later means a longer wait: f(t) (T − t) > 1.

        >>> [round(time, 2) for time in Bus(0, 1, next_one=5).bad_news()]
        [-1.37, 0.97]
        """
        if self.next_one is None:
            return None
        gap = (self.next_one - self.due) / self.sd
        if _log_rise(-2 / (gap + math.hypot(gap, 2)), gap) <= 0:
            return None
        first, last = (self.due + self.sd * _turn(z, gap) for z in (-_FAR, min(gap - 2, _FAR)))
        return first, last


def _mean_excess(z: float) -> float:
    """E[a − z | a > z] = f(z) / (1 − F(z)) − z. Far out that cancels, and its limit 1/z is closer."""
    return 1 / z if z > 1e4 else math.sqrt(2 / math.pi) / float(erfcx(z / math.sqrt(2))) - z


def _log_rise(z: float, gap: float) -> float:
    return math.log((gap - z) / math.sqrt(math.tau)) - z * z / 2


def _turn(z: float, gap: float) -> float:
    """Newton's method. The function is concave, so from outside a root it cannot overshoot."""
    for _ in range(50):
        z += _log_rise(z, gap) / (z + 1 / (gap - z))
    return z
