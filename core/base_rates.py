"""Where a yes/no trail starts: reference classes and priors averaged, with what any parts come to."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core import borrowing, classes, parts
from core.entry import Entry
from core.odds import uncertain
from core.refusal import require
from core.statements import Counts, Events, NotYet, Start
from core.waiting import Wait


class Anchor(NamedTuple):
    """A prior or a class as it counts. `lender` is any larger class that gave it a first guess."""

    line: Entry[Start]
    p: float
    weight: float
    lender: Entry[Start] | None = None


@dataclass(frozen=True)
class Opening:
    """The start `p`, and how it came about.

    `whole_weight` is what the parts weighed against the anchors. `bound` is the part that the start was held
    to, if the average went past it.
    """

    p: float
    anchors: Sequence[Anchor]
    whole: parts.Whole | None = None
    whole_weight: float = 0
    bound: parts.Bound | None = None


def lenders(lines: Sequence[Entry[Start]]) -> list[Entry[Start]]:
    """The largest counts and the longest watches. Ties go by their figures, so that order never matters."""
    counts: list[tuple[tuple[float, ...], Entry[Start]]] = []
    watches: list[tuple[tuple[float, ...], Entry[Start]]] = []
    for line in lines:
        source = line.statement.source
        if isinstance(source, Counts) and not line.statement.is_part:
            counts.append(((source.cases, source.tries, *classes.beta(source)), line))
        elif isinstance(source, Events) and not line.statement.is_part:
            watches.append(((source.observed_days, source.count, classes.imagined_days(source)), line))
    return [
        line
        for sized in (counts, watches)
        for _, line in heapq.nlargest(borrowing.MOST_LENDERS, sized, key=lambda pair: pair[0])
    ]


def anchor(line: Entry[Start], largest: Sequence[Entry[Start]]) -> Anchor:
    """One line's probability and weight beside the trail's `lenders`, before any `not yet`."""
    start, source = line.statement, line.statement.source
    p = classes.chance(start)
    weight = start.weight * (classes.class_weight(source.cases) if isinstance(source, Counts) else 1)
    rivals = [] if start.is_part else largest
    if borrowed := borrowing.borrowed(source, [rival.statement.source for rival in rivals]):
        adjusted = uncertain(borrowed.p) * math.prod(start.adjustments)
        if adjusted < 1:  # otherwise its writer meant the adjustment for the class as it stood alone
            return Anchor(line, adjusted, weight, rivals[borrowed.lender])
    return Anchor(line, p, weight)


def _require_uncertain(p: float, last: Start) -> None:
    require(
        0 < p < 1,
        "A starting point cannot be 0% or 100%: no evidence could ever move it.",
        f"{last.role} {'1%' if classes.chance(last) < 0.5 else '99%'}",
    )


def _combined(anchors: Sequence[Anchor], whole: parts.Whole | None) -> Opening:
    """The weighted arithmetic mean, so that no single choice of class decides, within the parts' bounds."""
    if whole and not anchors:
        return Opening(whole.p, anchors, whole, 1)
    total, weight = math.fsum(a.p * a.weight for a in anchors), math.fsum(a.weight for a in anchors)
    if whole is None:
        return Opening(total / weight, anchors)
    pull = whole.weight_down if whole.p < total / weight else whole.weight_up
    mean = (total + pull * whole.p) / (weight + pull)
    if whole.ceiling and mean > whole.ceiling.p:
        return Opening(whole.ceiling.p, anchors, whole, pull, whole.ceiling)
    if whole.floor and mean < whole.floor.p:
        return Opening(whole.floor.p, anchors, whole, pull, whole.floor)
    return Opening(mean, anchors, whole, pull)


def opening(
    lines: Sequence[Entry[Start]], not_yet: Entry[NotYet] | None = None, linked: Sequence[Entry[Start]] = ()
) -> Opening:
    """The start that one or more lines make. `linked` parts are other questions, and so may be certain."""
    largest = lenders(lines)
    anchors = [anchor(line, largest) for line in lines if not line.statement.is_part]
    pieces = [line for line in lines if line.statement.is_part]
    for each in anchors:
        _require_uncertain(each.p, each.line.statement)
    if pieces:
        _require_uncertain(parts.whole(pieces, Wait()).p, pieces[-1].statement)
    pieces += linked
    wait = Wait(not_yet, frozenset(line.position for line in linked))
    waited = [each._replace(p=wait.answer(each.p, each.line)) for each in anchors]
    found = _combined(waited, parts.whole(pieces, wait) if pieces else None)
    if not_yet and not linked:
        require(found.p > 0, "No time is left for it to happen in.", "resolve no")
        require(found.p < 1, "No time is left for anything to go wrong in.", "resolve yes")
    return found
