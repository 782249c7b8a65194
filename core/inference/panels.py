"""Where to look: the number line cut into panels that widen with the distance from each landmark."""

import math
from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.inference.distribution import Landmark
from core.inference.points import Array, Points

RUNGS = (0.0, 1.5, 3.0, 6.0, 12.0, 24.0, *(48 * 8.0**k for k in range(14)))
HORIZON = RUNGS[-2] / 2
FIRST_PANEL = 3


class Panels:
    """Stretches of the line, each on one `side` of an `anchor`, from `start` to `end` in a coordinate t.

    The distance from the anchor is t itself in a `linear` panel, and otherwise exp(t). Each is a column.
    """

    def __init__(self, table: Array) -> None:
        self.table = table
        self.anchor, self.side, self.linear, self.start, self.end = table.T[:, :, None]

    @classmethod
    def covering(cls, landmarks: Sequence[Landmark], low: float, high: float) -> Self:
        """Panels from low to high. Every anchor takes the half of each gap that is next to it."""
        anchors = _anchors(landmarks, low, high)
        places, widths = np.array([landmark[:2] for landmark in landmarks]).T
        scales = np.maximum(widths, np.abs(np.subtract.outer(anchors, places)))
        finest = np.where(scales > 0, scales, np.inf).min(axis=1).tolist()
        singular = {landmark.place for landmark in landmarks if landmark.width == 0}
        befores, afters = [low, *anchors[:-1]], [*anchors[1:], high]
        rows = []
        for before, anchor, after, scale in zip(befores, anchors, afters, finest, strict=True):
            for side, gap in ((-1, anchor - before), (1, after - anchor)):
                if gap > 0:
                    rows += [(anchor, side, *span) for span in _arm(gap / 2, scale, anchor in singular)]
        return cls(np.array(rows, dtype=float))

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, which: NDArray[np.bool_] | NDArray[np.intp]) -> "Panels":
        return Panels(self.table[which])

    def split(self, pieces: int) -> "Panels":
        """Each panel cut into equal pieces."""
        edges = self.start + (self.end - self.start) * (np.arange(pieces + 1) / pieces)
        edges[:, -1:] = self.end
        table = self.table.repeat(pieces, axis=0)
        table[:, 3], table[:, 4] = edges[:, :-1].ravel(), edges[:, 1:].ravel()
        return Panels(table)

    def order(self) -> NDArray[np.intp]:
        """The panels' indices from left to right."""
        anchor, side, linear, start, _ = self.table.T
        return np.lexsort((side * start, -side * linear, side, anchor))

    def locate(self, nodes: Array) -> tuple[Points, Array]:
        """The points at nodes that run from −1 to 1, left to right, in each panel; and ln dx/dnode there."""
        half = (self.end - self.start) / 2
        t = self.start + half * (1 + self.side * nodes)
        distance, stretch = np.exp(t.clip(*Points.LOG_RANGE)), np.log(half) + t
        linear = self.linear.nonzero()[0]
        distance[linear], stretch[linear] = t[linear], np.log(half[linear])
        t[linear] = np.log(t[linear])
        return Points(self.anchor, self.side * distance, t), stretch

    def place(self, index: int, node: float) -> float:
        """The x at one node of one panel, rounded to a float."""
        anchor, side, linear, start, end = self.table[index].tolist()
        t = start + (end - start) / 2 * (1 + side * node)
        return float(anchor + side * (t if linear else np.exp(t)))

    def outermost(self) -> NDArray[np.bool_]:
        """Which panels are the last before infinity, or before a singularity."""
        return np.asarray((self.linear == 0) & (np.abs(self.start + self.end) > 2 * HORIZON))[:, 0]


def _anchors(landmarks: Sequence[Landmark], low: float, high: float) -> list[float]:
    """The ends, the corners, and each peak that has no other anchor within its width."""
    inside = [landmark for landmark in landmarks if low < landmark.place < high]
    anchors = sorted({*filter(math.isfinite, (low, high)), *(mark.place for mark in inside if mark.corner)})
    for place, width, _ in sorted(inside, key=lambda landmark: (landmark.width, landmark.place)):
        index = bisect(anchors, place)
        if all(abs(place - neighbour) > width for neighbour in anchors[max(index - 1, 0) : index + 1]):
            anchors.insert(index, place)
    return anchors


def _arm(length: float, scale: float, singular: bool) -> list[tuple[bool, float, float]]:
    """The (linear, start, end) of the panels that reach `length` from an anchor whose detail is `scale`."""
    near = min(FIRST_PANEL * scale, length)
    start, end = math.log(near), math.log(length)
    if math.isinf(length):
        edges = [start + rung for rung in RUNGS]
    elif near < length:
        rungs = RUNGS[: bisect(RUNGS, (end - start) / 2.5)]
        edges = [start + rung for rung in rungs] + [end - rung for rung in reversed(rungs)]
    else:
        edges = [start]
    if singular:
        edges = [start - rung for rung in RUNGS[:0:-1]] + edges
    spans = [(False, *pair) for pair in pairwise(edges)]
    return spans if singular else [(True, 0.0, near), *spans]
