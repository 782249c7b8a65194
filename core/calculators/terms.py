"""The terms of a sum, each with landmarks that show a quadrature where to look."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.inference import Distribution
from core.refusal import Refusal

Floats = NDArray[np.float64]

_LADDER = 4.0 ** np.arange(400)
_RESOLUTION = 1e-9
_NEGLIGIBLE = 1e-9
_MARGIN = 30
_EVALUATIONS = 5_000_000


class Imprecise(Refusal):
    """The answer could not be had to the accuracy that is shown."""

    def __init__(self) -> None:
        super().__init__(
            "I can't work that out accurately, so I won't give a number. The total is too far from what "
            "those parts can do, or their shapes are too extreme. Try fewer parts, or less extreme ones."
        )


@dataclass(frozen=True)
class Term:
    """A density that peaks within a `step` of `centre`, if it has a peak, and matters out to `reach`.

    It is smooth between its `landmarks`, and is taken as zero outside them.
    """

    logpdf: Callable[[Floats], Floats]
    support: tuple[float, float]
    centre: float
    step: float
    reach: float
    landmarks: Floats


@dataclass
class Effort:
    """How hard to look: down to a mass of e^−`depth`, with so many `evaluations` left."""

    depth: float
    evaluations: int = _EVALUATIONS

    def spend(self, evaluations: int) -> None:
        """Count some work, and give up once there has been too much."""
        self.evaluations -= evaluations
        if self.evaluations < 0:
            raise Imprecise


def ladder(centre: float, step: float, support: tuple[float, float], reach: float) -> Floats:
    """Points whose distances from the centre, and from each end of the support, grow fourfold."""
    rungs = [np.array([centre, *support, -reach, reach]), centre - step * _LADDER, centre + step * _LADDER]
    for end in filter(math.isfinite, support):
        gaps = (centre - end) / _LADDER
        rungs.append(end + gaps[abs(gaps) > _RESOLUTION * abs(end)])
    points = np.unique(np.concatenate(rungs))
    return points[(points >= max(support[0], -reach)) & (points <= min(support[1], reach))]


def terms_of(parts: Sequence[Distribution], total: float) -> tuple[list[Term], Effort]:
    """The parts as terms, each cut off where it can no longer matter to this total."""
    low, centres, high = np.array([part.quantile(np.array([0.16, 0.5, 0.84])) for part in parts]).T
    steps = np.minimum(centres - low, high - centres)
    reach = 1e6 * (abs(total) + abs(low).sum() + abs(high).sum())
    if not (reach < 1e150 and np.all(steps > _RESOLUTION * abs(centres))):
        raise Imprecise
    room = min(abs(total - sum(part.support[side] for part in parts)) for side in (0, 1))
    finest = 1e-6 * min(room, steps.min())
    terms = [_term(*each, reach, finest) for each in zip(parts, centres, steps, strict=True)]
    depth = len(terms) * _surprise(terms, total) + math.log(reach) - math.log(finest) + _MARGIN
    return [_trimmed(term, depth) for term in terms], Effort(depth)


def _term(part: Distribution, centre: float, step: float, reach: float, finest: float) -> Term:
    points = ladder(centre, step, part.support, reach)
    for end, below in zip(part.support, (0, 1), strict=True):
        gaps, beyond = abs(points - end), abs(part.cdf(points) - below)
        if math.isfinite(end) and beyond[gaps > 0][-below] > 1e-3 and abs(end) < reach:
            raise Imprecise  # so much mass hugs this end that floats cannot tell it apart
        points = points[(gaps == 0) | (gaps > finest) | (beyond > _NEGLIGIBLE)]
    return Term(part.logpdf, part.support, centre, step, reach, points)


def _log_masses(term: Term) -> Floats:
    """Roughly, the mass between each landmark and the next."""
    return term.logpdf((term.landmarks[1:] + term.landmarks[:-1]) / 2) + np.log(np.diff(term.landmarks))


def _span(term: Term, masses: Floats, depth: float, spare: int = 0) -> Floats:
    """The landmarks around all masses above e^−depth, and some to spare on each side."""
    kept = np.flatnonzero(masses >= min(-depth, masses.max()))
    return term.landmarks[max(kept[0] - spare, 0) : kept[-1] + 2 + spare]


def _surprise(terms: Sequence[Term], total: float) -> float:
    """How far into their tails, in nats, the terms must all go to make the total between them."""
    masses = [_log_masses(term) for term in terms]
    for depth in 2.0 ** np.arange(2, 34):
        spans = [_span(term, mass, depth) for term, mass in zip(terms, masses, strict=True)]
        if sum(span[0] for span in spans) < total < sum(span[-1] for span in spans):
            return float(depth)
    raise Imprecise


def _trimmed(term: Term, depth: float) -> Term:
    return replace(term, landmarks=_span(term, _log_masses(term), depth, spare=1))
