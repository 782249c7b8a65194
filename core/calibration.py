"""Whether things happen as often as someone says, and whether their evidence is as strong as they rate it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit, logit

Z90 = 1.6448536269514722
BINS = 11
ENOUGH_FOR_A_LESSON = 10
ENOUGH_IN_A_BIN = 5
ENOUGH_FOR_PRAISE = 30
Z99 = 2.5758293035489004
FAR_OFF = 3.0  # standard deviations
SUREST = 0.999
LEAST_GAP = 0.05
ENOUGH_EVIDENCE = 15
STRENGTHS = np.linspace(-4, 8, 601)
STRENGTH_PRIOR_SD = 2.0
WIDEST_STRENGTH = 1.5
_FULL_GROUP = 10  # questions
_WIDER_CUTS = (0, 0.15, 0.35, 0.65, 0.85, 1), (0, 0.35, 0.65, 1)

Verdict = Literal["overconfident", "underconfident", "too high", "too low", "calibrated"]
Call = tuple[float, bool, float]
"""A probability, whether it came true, and the share of one question that it stands for."""
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Bin:
    """The `count` forecasts from `low` to `high`, which together rest on `weight` questions.

    `said` is their mean, and `happened` how often they came true, with a 90% `interval`.
    """

    low: float
    high: float
    count: int
    weight: float
    said: float
    happened: float

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's interval, (f + z²/2n ± z √(f(1 − f)/n + z²/4n²)) ÷ (1 + z²/n), with n the weight.

        >>> [round(end, 2) for end in Bin(0.85, 0.95, 10, 10, said=0.9, happened=0.7).interval]
        [0.44, 0.87]
        """
        f, n, z2 = self.happened, self.weight, Z90**2
        centre, reach = f * n + z2 / 2, Z90 * math.sqrt(f * (1 - f) * n + z2 / 4)
        return max(min((centre - reach) / (n + z2), f), 0.0), min(max((centre + reach) / (n + z2), f), 1.0)


@dataclass(frozen=True)
class Lesson:
    """A verdict, and the forecasts that show it: "when you say `bin.said` it happens `bin.happened`".

    With `either_way`, a 20% that it will happen was counted as an 80% that it will not.
    """

    verdict: Verdict
    bin: Bin
    either_way: bool = False


@dataclass(frozen=True)
class Strength:
    """What someone's bits of evidence were worth: 1 as rated, 0.5 half that, below 0 misleading."""

    multiplier: float
    interval: tuple[float, float]
    count: int


def bins(records: Iterable[Call]) -> list[Bin]:
    """Sort (p, happened, weight) records into the bins around 0%, 10%, … 100%, and return those in use.

    One question's weights should add up to at most 1. A record with no weight never stood, and is left out.
    A forecast on an edge goes to the bin further from 50%, so opposite questions give a mirror image.

    >>> [(b.low, b.high, b.count) for b in bins([(0.35, False, 1), (0.3, True, 1), (1.0, True, 1)])]
    [(0.25, 0.35, 2), (0.95, 1.0, 1)]
    """
    found: list[list[Bin]] = [[] for _ in range(BINS)]
    for p, happened, weight in records:
        if weight > 0:
            steps = int(round(abs(p - 0.5) * 10, 9) + 0.5)
            index = BINS // 2 + (steps if p > 0.5 else -steps)
            low, high = max(2 * index - 1, 0) / 20, min(2 * index + 1, 20) / 20
            found[index].append(Bin(low, high, 1, weight, p, float(happened)))
    return [_merge(parts) for parts in found if parts]


def grouped(found: Sequence[Bin], most: int) -> list[Bin]:
    """Bins joined into at `most` so many groups, and into fewer while the average group would be thin.

    >>> thin = bins([(0.1, False, 1), (0.7, True, 1), (0.9, False, 1)])
    >>> [(b.low, b.high, b.count) for b in grouped(thin, BINS)]
    [(0.05, 0.15, 1), (0.65, 0.95, 2)]
    """
    groups, enough = list(found), round(sum(b.weight for b in found), 6) / _FULL_GROUP
    for cuts in _WIDER_CUTS:
        if len(groups) > min(most, enough):
            parts = ([b for b in found if low <= b.low < high] for low, high in pairwise(cuts))
            groups = [_merge(part) for part in parts if part]
    return groups


def leanings(questions: Iterable[Sequence[Call]]) -> Bin | None:
    """How sure someone was of the answers that they made more likely than not, and how often those came true.

    Each question's calls are given apart. A yes/no question's share one outcome, and under 50% they back No.

    >>> found = leanings([[(0.2, False, 1)], [(0.6, False, 0.5), (0.4, True, 0.5)], [(0.5, True, 1)]])
    >>> found.weight, found.said, found.happened
    (2.0, 0.7, 0.5)
    """
    backed: list[Call] = []
    for calls in questions:
        sides = list(calls)
        if len({happened for _, happened, _ in calls}) == 1:
            sides += [(1 - p, not happened, weight) for p, happened, weight in calls]
        total = math.fsum(weight for p, _, weight in sides if p > 0.5)
        backed += [(p, happened, weight / total) for p, happened, weight in sides if p > 0.5 and weight]
    return _merge(bins(backed)) if backed else None


def lesson(records: Sequence[Call]) -> Lesson | None:
    """Return a fault that the record shows, or that there is none, or None while it is too soon to say.

    The test of confidence is z = Σ logit(p)(y − p) ÷ √Σ logit(p)² p(1 − p), at 5% on each side. It cannot
    see someone who is too hopeful throughout, so the same test with 1 for logit(p) follows, at 1% in all.
    Finding nothing is not enough for praise: the record must also rule out being twice or half as sure as
    is right, and odds that are twice or half what they should be.

    >>> found = lesson([(0.9, n < 14, 1) for n in range(20)])
    >>> found.verdict, round(found.bin.said, 2), found.bin.happened
    ('overconfident', 0.9, 0.7)
    """
    if (questions := round(sum(weight for *_, weight in records), 6)) < ENOUGH_FOR_A_LESSON:
        return None
    said, happened, weights = np.array(records, dtype=float).T
    sureness, level = logit(said.clip(1 - SUREST, SUREST)), np.ones_like(said)

    def z(along: Floats, log_odds: Floats) -> float:
        """By how many standard deviations the outcomes lie further `along` than these odds predict."""
        p = expit(log_odds)
        variance = np.sum(weights * along**2 * p * (1 - p))
        return float(np.sum(weights * along * (happened - p)) / math.sqrt(variance)) if variance else 0

    found, confidence, bias = bins(records), z(sureness, sureness), z(level, sureness)
    if abs(confidence) > Z90 and (shown := _sureness(found, too_sure=confidence < 0)):
        return shown
    whole = _merge(found)
    if abs(bias) > Z99 and abs(whole.said - whole.happened) >= LEAST_GAP:
        return Lesson("too high" if bias < 0 else "too low", whole)
    against_each_fault = (
        z(sureness, sureness / 2),
        z(-sureness, sureness * 2),
        z(level, sureness - math.log(2)),
        z(-level, sureness + math.log(2)),
    )
    doubtful = abs(confidence) > Z90 or any(_is_shown(b) and _misfit(b) > FAR_OFF for b in found)
    if questions >= ENOUGH_FOR_PRAISE and min(against_each_fault) > Z90 and not doubtful:
        return Lesson("calibrated", whole)
    return None


def _sureness(found: Sequence[Bin], *, too_sure: bool) -> Lesson | None:
    """The forecasts that show the fault best: one bin, one side of 50%, or both sides folded together."""
    below, above = [b for b in found if b.high < 0.5], [b for b in found if b.low > 0.5]
    plain = [*below, *above, *(_merge(side) for side in (below, above) if side)]
    folded = [_merge([*map(_opposite, below), *above])] if below and above else []
    showing = [
        b for b in plain + folded if _is_shown(b) and ((b.said > b.happened) == (b.said > 0.5)) == too_sure
    ]
    if not showing:
        return None
    best = max(showing, key=_misfit)
    return Lesson("overconfident" if too_sure else "underconfident", best, either_way=best not in plain)


def evidence_strength(records: Iterable[tuple[float, float, bool]]) -> Strength | None:
    """Fit k in log₂ odds = without + k × bits to (without, bits, happened) records, one to a question.

    This is a logistic regression with an offset. The answer is the posterior median and 90% interval under
    a wide normal prior around 1, which keeps it finite when every entry pointed the right way. It is None
    until that interval is narrow, or the 99% interval leaves 1 out.

    >>> found = evidence_strength([(0, 2, n % 3 > 0) for n in range(60)])  # rated 4×, right 2 times in 3
    >>> round(found.multiplier, 1)
    0.5
    """
    rated = [record for record in records if record[1] and math.isfinite(record[0] + record[1])]
    if len(rated) < ENOUGH_EVIDENCE:
        return None
    without, bits, happened = np.array(rated, dtype=float).T
    toward_truth = (2 * happened - 1) * math.log(2) * (without + STRENGTHS[:, None] * bits)
    log_density = log_expit(toward_truth).sum(axis=1) - ((STRENGTHS - 1) / STRENGTH_PRIOR_SD) ** 2 / 2
    mass = np.exp(log_density - log_density.max())
    below = (mass.cumsum() - mass / 2) / mass.sum()
    least, low, median, high, most = np.interp([0.005, 0.05, 0.5, 0.95, 0.995], below, STRENGTHS).tolist()
    if high - low > WIDEST_STRENGTH and least < 1 < most:
        return None
    return Strength(median, (low, high), len(rated))


def _merge(parts: Sequence[Bin]) -> Bin:
    weight = sum(b.weight for b in parts)
    return Bin(
        low=min(b.low for b in parts),
        high=max(b.high for b in parts),
        count=sum(b.count for b in parts),
        weight=weight,
        said=sum(b.weight * b.said for b in parts) / weight,
        happened=sum(b.weight * b.happened for b in parts) / weight,
    )


def _opposite(b: Bin) -> Bin:
    return Bin(round(1 - b.high, 2), round(1 - b.low, 2), b.count, b.weight, 1 - b.said, 1 - b.happened)


def _is_shown(b: Bin) -> bool:
    """Whether a bin is full enough, and far enough off, to be held up as an example."""
    return b.weight >= ENOUGH_IN_A_BIN and abs(b.said - b.happened) >= LEAST_GAP


def _misfit(b: Bin) -> float:
    """By how many standard deviations what happened differs from what was said."""
    p = min(max(b.said, 1 - SUREST), SUREST)
    return abs(b.happened - b.said) * math.sqrt(b.weight / (p * (1 - p)))
