"""The density of a sum, g(y) = ∫ a(x) b(y − x) dx, to a small relative error however far out y is.

Everything is in logs. Each integral is cut at x = y/2, and each half runs over whichever term is nearer
zero, so an ordinary term keeps its digits beside one of 1e40.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import NDArray

from core.calculators.terms import Effort, Floats, Term

_NODES, _WEIGHTS = legendre.leggauss(8)
_ROUGHNESS = np.linalg.inv(legendre.legvander(_NODES, 7))[-2:].T
_QUADRATURE_ERROR = 3e-5  # of the last Legendre terms; Gauss's rule is exact to twice their degree
_ROUNDS = 30
_NOTHING = -1e300


@dataclass(frozen=True)
class Stretches:
    """Stretches of x, each in one `row`. Row 2k is total k with a at x; row 2k + 1 has b at x."""

    row: NDArray[np.intp]
    low: Floats
    high: Floats

    def at(self, nodes: Floats) -> Floats:
        """Nodes between −1 and 1, moved into each panel."""
        return self.low[:, None] + (self.high - self.low)[:, None] * (nodes + 1) / 2

    def only(self, chosen: NDArray[np.bool_]) -> "Stretches":
        """Some of the panels."""
        return Stretches(self.row[chosen], self.low[chosen], self.high[chosen])

    def cut(self, pieces: int) -> "Stretches":
        """Each panel in equal pieces."""
        edges = self.at(np.linspace(-1, 1, pieces + 1))
        return Stretches(self.row.repeat(pieces), edges[:, :-1].ravel(), edges[:, 1:].ravel())

    @classmethod
    def joined(cls, groups: list["Stretches"]) -> "Stretches":
        """Several groups as one."""
        return cls(*map(np.concatenate, zip(*((g.row, g.low, g.high) for g in groups), strict=True)))


@dataclass(frozen=True)
class Pair:
    """Two independent terms."""

    a: Term
    b: Term
    effort: Effort

    def log_joint(self, panels: Stretches, nodes: Floats, totals: Floats) -> Floats:
        """The log of a(x) b(y − x), or of b(x) a(y − x), at each panel's nodes."""
        near = panels.at(nodes)
        self.effort.spend(near.size)
        far, swapped = totals[panels.row // 2, None] - near, panels.row[:, None] % 2 == 1
        logs = self.a.logpdf(np.where(swapped, far, near)) + self.b.logpdf(np.where(swapped, near, far))
        return np.where(np.isfinite(logs), logs, _NOTHING)

    def integrate(self, totals: Floats, error: float = _QUADRATURE_ERROR) -> tuple[Floats, Stretches]:
        """The log density of each total, and the Gauss-Legendre panels that it took."""
        panels = Stretches.joined([_half(self.a, self.b, totals, 0), _half(self.b, self.a, totals, 1)])
        floor = -2 * self.effort.depth - math.log(self.a.reach)
        settled, finished = np.full(len(totals), _NOTHING), []
        for rounds_left in reversed(range(_ROUNDS)):
            logs, which = self.log_joint(panels, _NODES, totals), panels.row // 2
            logs += np.log((panels.high - panels.low) / 2)[:, None]
            top, fall = logs.max(axis=1), np.ptp(logs, axis=1)
            heights = np.exp(logs - top[:, None])
            masses = top + np.log(heights @ _WEIGHTS)
            whole = _log_added(settled, which, masses)[which]
            # Where the log falls steeply, a far higher peak may hide between two nodes.
            doubt = np.where(fall > 15, 0.1 * fall, np.log(abs(heights @ _ROUGHNESS).sum(axis=1)))
            rough = top + doubt > np.maximum(whole, floor) + math.log(error)
            rough &= (panels.high - panels.low > 1e-13 * abs(panels.low)) & (rounds_left > 0)
            settled = _log_added(settled, which[~rough], masses[~rough])
            finished.append(panels.only(~rough))
            if not rough.any():
                break
            panels = panels.only(rough).cut(3)
        return settled, Stretches.joined(finished)


def _half(near: Term, far: Term, totals: Floats, side: int) -> Stretches:
    """Panels between both terms' landmarks, for the x that are nearer zero than y − x is."""
    y = totals[:, None]
    low = np.maximum(np.maximum(near.landmarks[0], y - far.landmarks[-1]), np.where(y < 0, y / 2, -np.inf))
    high = np.minimum(np.minimum(near.landmarks[-1], y - far.landmarks[0]), np.where(y < 0, np.inf, y / 2))
    edges = np.hstack([np.tile(near.landmarks, (len(y), 1)), y - far.landmarks])
    edges = np.sort(np.clip(edges, low, high))
    row, column = np.nonzero(np.diff(edges))
    return Stretches(2 * row + side, edges[row, column], edges[row, column + 1])


def _log_added(logs: Floats, which: NDArray[np.intp], more: Floats) -> Floats:
    """Logs of sums, after each of `more` is added to the sum that `which` names."""
    top = logs.copy()
    np.maximum.at(top, which, more)
    return top + np.log(np.exp(logs - top) + np.bincount(which, np.exp(more - top[which]), len(logs)))
