"""What a run of results shows: ranks, whether ranges are wide enough, and whether one rival beats another."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Literal

from scipy.special import bdtr, stdtr

PROMISED = 0.9
ENOUGH_RANGES = 5
ENOUGH_CONTESTS = 5
_ONE_SIDED_ALARMS = 0.05


def ranks(standings: Mapping[str, float]) -> dict[str, int]:
    """Places, best first. Figures that read the same to one decimal share theirs.

    >>> ranks({"ana": 2.04, "ben": 5.0, "cy": 1.96, "dee": -1.0})
    {'ben': 1, 'ana': 2, 'cy': 2, 'dee': 4}
    """
    first_with: dict[float, int] = {}
    order = sorted(standings, key=lambda who: (-round(standings[who], 1), who))
    return {who: first_with.setdefault(round(standings[who], 1), n) for n, who in enumerate(order, 1)}


def range_fault(held: int, ranges: int) -> Literal["narrow", "wide"] | None:
    """Whether 90% intervals hold too seldom or too often, by an exact binomial test at 5% on each side.

    >>> range_fault(5, 10), range_fault(8, 10), range_fault(30, 30)
    ('narrow', None, 'wide')
    """
    if ranges < ENOUGH_RANGES:
        return None
    if bdtr(held, ranges, PROMISED) < _ONE_SIDED_ALARMS:
        return "narrow"
    return "wide" if bdtr(ranges - held, ranges, 1 - PROMISED) < _ONE_SIDED_ALARMS else None


def beyond_luck(leads: Sequence[float]) -> bool:
    """Whether one rival's leads over another, one to a question, differ from zero on average.

    This is Student's paired test, t = mean ÷ (s ÷ √n), at 5% on each side.

    >>> beyond_luck([30, 10, 25, -5, 20]), beyond_luck([30, -25, 25, -5, 20])
    (True, False)
    """
    if len(leads) < ENOUGH_CONTESTS or not (mean := fmean(leads)):
        return False
    error = stdev(leads) / math.sqrt(len(leads))
    return not error or bool(stdtr(len(leads) - 1, -abs(mean) / error) < _ONE_SIDED_ALARMS)
