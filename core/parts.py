"""Steps, risks and paths as one starting point: every step is taken, no risk strikes, and some path works."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.classes import chance
from core.entry import Entry
from core.refusal import require
from core.statements import Start
from core.waiting import Wait

Lines = Sequence[Entry[Start]]


class Bound(NamedTuple):
    """A probability that the start cannot pass, and the line that sets it."""

    p: float
    line: Entry[Start]


@dataclass(frozen=True)
class Whole:
    """What the parts come to.

    Any list of parts may be incomplete. So against the other starting points, steps and risks can only pull
    down and paths can only pull up, each as hard as the heaviest of them. With none, that weight is 0.
    """

    lines: Lines
    p: float
    weight_down: float
    weight_up: float
    ceiling: Bound | None
    floor: Bound | None


def _log_none(lines: Lines, wait: Wait) -> float:
    """The log of the chance that none of some paths, or of some risks, happens in the time left."""
    chances = [chance(line.statement) for line in lines]
    if any(line.statement.exclusive for line in lines) and (total := math.fsum(chances)):
        require(
            total < 1 - 1e-12,
            f"Exclusive {lines[0].statement.role}s add up, and these come to {100 * total:.4g}%. "
            "They must stay below 100%.",
        )
        left = math.fsum(p * wait.left(line) for p, line in zip(chances, lines, strict=True)) / total
        return left * math.log1p(-total)
    chances = [wait.event(p, line) for p, line in zip(chances, lines, strict=True)]
    return math.fsum(math.log1p(-p) if p < 1 else -math.inf for p in chances)


def _all_steps(steps: Lines, wait: Wait) -> float:
    """The chance of taking every step.

    `not yet` does not say which are done, so together they count as one event that has not come, on the
    clock of the step with least time left. Steps that only ask for quiet each gain from the wait.
    """
    apart = {step.position for step in steps if wait.is_good_for(step)} | wait.exempt
    quiet = math.prod(wait.answer(chance(s.statement), s) for s in steps if s.position in apart)
    awaited = [step for step in steps if step.position not in apart]
    if not awaited:
        return quiet
    return quiet * wait.event(
        math.prod(chance(step.statement) for step in awaited), min(awaited, key=wait.left)
    )


def whole(lines: Lines, wait: Wait) -> Whole:
    """The product of the parts. Where there are paths, it is they that are waited for, and not the steps."""
    paths, risks, steps = (
        [e for e in lines if e.statement.role == role] for role in ("path", "risk", "step")
    )
    step_wait = Wait() if paths else wait
    clear = _all_steps(steps, step_wait) * math.exp(_log_none(risks, wait))
    ceilings = [Bound(_all_steps([step], step_wait), step) for step in steps]
    ceilings += [Bound(1 - wait.event(chance(risk.statement), risk), risk) for risk in risks]
    floors = [Bound(clear * wait.event(chance(path.statement), path), path) for path in paths]
    return Whole(
        lines=lines,
        p=clear * -math.expm1(_log_none(paths, wait)) if paths else clear,
        weight_down=max((line.statement.weight for line in steps + risks), default=0),
        weight_up=max((line.statement.weight for line in paths), default=0),
        ceiling=min(ceilings, key=lambda bound: bound.p, default=None),
        floor=max(floors, key=lambda bound: bound.p, default=None),
    )
