"""Steps, risks and paths that are other questions, as the plain parts that they now amount to."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

from core import limits
from core.entry import Entry
from core.odds import uncertain
from core.refusal import require
from core.statements import Chance, Follow, Parts, Reference, Start
from core.trail import Trail


class Part(NamedTuple):
    """One question as a part: the line that names it, and what it last said."""

    line: Entry[Parts]
    reference: Reference
    follow: Follow

    @property
    def role(self) -> str:
        """Whether it is a step, a risk or a path."""
        return self.line.statement.role

    @property
    def p(self) -> float | None:
        """Its chance, if it has one. Only its outcome can make that 0 or 1."""
        p = self.follow.chance(self.reference)
        return p if p is None or self.follow.is_settled else uncertain(max(p, limits.SMALLEST))

    @property
    def is_fatal(self) -> bool:
        """Whether it is a step that has failed, or a risk that has struck."""
        return (self.role, self.follow.came_true(self.reference)) in (("step", False), ("risk", True))


def parts(trail: Trail) -> list[Part]:
    """A trail's linked parts. One that is named twice counts once, as its latest line has it."""
    if not trail.followed:
        return []
    found = {}
    for line in sorted(trail.having(Parts), key=lambda line: line.recency):
        for each in line.statement.parts:
            found[each.question, each.option] = Part(line, each, trail.followed[each.question])
    return list(found.values())


def fatal(trail: Trail) -> list[Part]:
    """The parts that leave the question no chance."""
    return [part for part in parts(trail) if part.is_fatal]


def as_starts(trail: Trail) -> list[Entry[Start]]:
    """A plain line for each question that is a part. One with no number yet is left out.

    Options of one question cannot happen together, so their chances add up.
    """
    by_question: dict[int, list[Part]] = defaultdict(list)
    for part in parts(trail):
        by_question[part.reference.question].append(part)
    starts = []
    for id, (first, *others) in by_question.items():
        ways = {(part.role, part.reference.negated) for part in (first, *others)}
        require(
            not others or ways in ({("path", False)}, {("risk", False)}),
            f"Several options of Q{id} can only be parts if all are paths, or all are risks.",
        )
        if first.p is not None:
            p = min(1, math.fsum(part.p or 0 for part in (first, *others)))
            line: Entry[Any] = first.line
            start = Start(role=line.statement.role, source=Chance(p=p), weight=line.statement.weight)
            starts.append(replace(line, statement=start))
    return starts
