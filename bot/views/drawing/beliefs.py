"""What the picture of a number or a date shows: its curves, and its estimates."""

import math
from typing import NamedTuple

from bot.views.drawing import reasons
from bot.views.drawing.canvas import Canvas
from bot.views.drawing.lettering import wrapped
from bot.views.drawing.page import INK, MUTED, TEAM, TRAIL
from core import quantity
from core.inference import Distribution, Posterior
from core.question import Question
from core.recalculation import team_is_narrowed
from core.refusal import Refusal
from core.scales import Scale
from core.statements import Estimate, Observed

_LEVELS = (0.01, 0.05, 0.5, 0.95, 0.99)
_SHOWN_ESTIMATES, _ON_A_SLIDE = 8, 5
_LARGEST = 1e300


class Belief(NamedTuple):
    """A curve, and its quantiles at `_LEVELS`."""

    name: str
    colour: str
    shape: Distribution | Posterior
    quantiles: tuple[float, ...]


class Bar(NamedTuple):
    """A row under the curves: a middle value and its 90% interval."""

    name: str
    colour: str
    low: float
    middle: float
    high: float


def _quantile(shape: Distribution | Posterior, level: float) -> float:
    """A heavy tail can pass the largest number, and is drawn as stopping short of it."""
    try:
        x = shape.quantiles([level])[0] if isinstance(shape, Posterior) else float(shape.quantile(level))
    except Refusal:
        x = math.copysign(math.inf, level - 0.5)
    x = next((lump.value for lump in shape.lumps if lump.start <= x <= lump.end), x)
    return min(max(x, -_LARGEST), _LARGEST)


def beliefs_of(question: Question) -> list[Belief]:
    """The prior, the trail and the team, as far as the question has them."""
    shapes: list[tuple[str, str, Distribution | Posterior]] = []
    scale = question.kind.scale
    if question.latest.trail is not None and (found := quantity.infer(question.trail, scale)):
        if question.trail.evidence:
            shapes.append(("Prior", MUTED, found.prior))
        shapes.append(("Reasons", TRAIL, found.posterior))
    if question.latest.team is not None:
        ranges = question.pooled
        cuts = question.trail if team_is_narrowed(question) else None
        team, _ = quantity.team_belief(ranges, cuts, scale)  # type: ignore[arg-type]
        shapes.append(("Team", TEAM, team))
    return [
        Belief(name, colour, shape, tuple(scale.answer(_quantile(shape, p)) for p in _LEVELS))
        for name, colour, shape in shapes
    ]


def _reading(seen: Estimate | Observed, scale: Scale) -> tuple[float, float, float]:
    if isinstance(seen, Observed):
        rate = seen.successes / seen.trials * (100 if scale.name == "share" else 1)
        return rate, rate, rate
    reach = seen.spread * quantity.half_width(0.9, seen.df)
    if not seen.oom:
        return seen.value - reach, seen.value, seen.value + reach
    size, factor = seen.value - seen.origin, 10 ** min(reach, 100)
    return seen.origin + size / factor, seen.value, seen.origin + size * factor


def estimates_of(canvas: Canvas) -> list[Bar]:
    """The latest estimates. One that is more likely junk than not says so."""
    question, scale = canvas.question, canvas.question.kind.scale
    found = quantity.infer(question.trail, scale) if question.latest.trail is not None else None
    junk = found.junk() if found else {}
    lines = [line for line in question.trail.evidence if isinstance(line.statement, Estimate | Observed)]
    bars = []
    for line in lines[-(_ON_A_SLIDE if canvas.slide else _SHOWN_ESTIMATES) :]:
        gist = canvas.legible(canvas.wording.said(line).gist.removeprefix("Estimate "), 34)
        doubted = junk.get(line.number, 0) > 0.5
        name = (reasons.words_of(canvas, line) or gist) if canvas.slide else f"e{line.number}: {gist}"
        name = "".join(wrapped(name, 1.8 if canvas.slide else 2.6, 9)) + (
            " (probably junk)" if doubted else ""
        )
        bars.append(Bar(name, MUTED if doubted else INK, *_reading(line.statement, scale)))
    return bars
