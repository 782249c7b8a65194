"""What each step of a number or date trail gave to the outcome, without starting afresh at every step."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from core import evidence, quantity
from core.inference import Posterior
from core.inference.batch import Member, Posteriors, TrailStep
from core.quantity import Inference
from core.refusal import Refusal
from core.scales import Scale
from core.statements import NumberEvidence
from core.trail import Trail

_FEWEST, _MOST = 8, 128
"""How many steps are integrated together."""

Weigh = Callable[[Posterior | Member, float], float]
"""What a posterior and its chance of never gave to the outcome."""


def inferences(trails: Iterable[Trail], scale: Scale) -> Iterator[Inference | None]:
    """`quantity.infer` of each trail, or None if it refuses. What a trail shares with the last is kept."""
    last: Trail | None = None
    start, leans, bits = None, False, dict[int | None, float]()
    for trail in trails:
        changes = trail.changes_since(last) if last else None
        bits = evidence.counted_bits(trail) if changes is None else bits | evidence.counted_bits(changes)
        if changes is None or len(changes.having(NumberEvidence)) < len(changes.lines):
            try:
                start, leans = quantity.before_evidence(trail, scale), quantity.leans(trail, scale)
            except Refusal:
                start = None
        last = trail
        yield start.moved(bits.values(), leans=leans) if start else None


def weights(found: Iterable[Inference | None], weigh: Weigh) -> Iterator[float | None]:
    """Each inference's weight, or None if its lines cannot all hold."""
    for start, run in groupby(found, key=lambda each: each and (each.prior, each.prior_never, each.bounds)):
        steps = list(run)
        yield from _in_batches(list(filter(None, steps)), weigh) if start else [None] * len(steps)


def _in_batches(steps: Sequence[Inference], weigh: Weigh) -> list[float | None]:
    """Steps that have the same prior and bounds. A batch that is refused is halved, and tried again."""
    if len(steps) < _FEWEST:
        return [_alone(step, weigh) for step in steps]
    if len(steps) <= _MOST and (found := _together(steps, weigh)):
        return found
    half = len(steps) // 2
    return _in_batches(steps[:half], weigh) + _in_batches(steps[half:], weigh)


def _alone(step: Inference, weigh: Weigh) -> float | None:
    try:
        return weigh(step.posterior, step.interval.never)  # the interval refuses lines that cannot all hold
    except Refusal:
        return None


def _together(steps: Sequence[Inference], weigh: Weigh) -> list[float | None] | None:
    first, differences = steps[0], [TrailStep(step.observations, step.shift, step.lean) for step in steps]
    try:
        batch = whole = Posteriors(first.prior, differences, *first.bounds)
        if first.may_never_happen and first.lower > -math.inf:
            whole = Posteriors(first.prior, differences, -math.inf, math.inf)
        nevers = map(first.never_given, (batch.log_areas - whole.log_areas).tolist())
        return [weigh(Member(batch, n), never) for n, never in enumerate(nevers)]
    except Refusal:
        return None
