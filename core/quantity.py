"""From the lines of a number or date trail to a posterior."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import fmean
from typing import Any

from scipy import special

from core import evidence, inference, limits
from core.entry import DAY, Entry, Interval
from core.formulas.inputs import awaited
from core.inference import Distribution, Mixture, Posterior, Reading, Trials
from core.inference.distribution import require_finite
from core.inference.priors import HEAVY_DF
from core.inference.table import Tabulated
from core.refusal import Refusal, require
from core.scales import PLAIN, Scale, Side
from core.statements import (
    Estimate,
    Family,
    Formula,
    NotYet,
    NumberStart,
    Observed,
    Range,
    RuleOutSide,
    Shape,
    Trust,
)
from core.trail import Trail

_posterior = lru_cache(maxsize=32)(Posterior)
_CAUCHY_POWER = 2
_LEVELS = (0.05, 0.5, 0.95)
_MIDDLE_LEVELS = tuple((percent + 0.5) / 100 for percent in range(1, 99))


def blend(shapes: Sequence[Shape], weights: Sequence[float], scale: Scale) -> tuple[Distribution, float]:
    """The mean of some distributions given that it happens, and the mean chance that it never does.

    Only ranges and formulas speak of `never`; the other shapes leave it as those have it.
    """
    own = [scale.never(shape) if isinstance(shape, Range | Formula) else None for shape in shapes]
    stated = [(n, w) for n, w in zip(own, weights, strict=True) if n is not None]
    never = math.fsum(n * w for n, w in stated) / math.fsum(w for _, w in stated) if stated else 0
    if len(shapes) == 1:
        return scale.distribution(shapes[0]), never
    given = [w * (1 - (never if n is None else n)) for n, w in zip(own, weights, strict=True)]
    total = math.fsum(given)
    return Mixture(tuple(map(scale.distribution, shapes)), tuple(w / total for w in given)), never


def summary(shapes: Sequence[Shape], scale: Scale) -> Interval:
    """One distribution, or the plain mean of several, as an answer. It has a mean only on the plain scale."""
    given, never = blend(shapes, [1] * len(shapes), scale)
    if scale is PLAIN:
        low, median, high, mean = inference.summary(given)
        return Interval(given.value_at(low), given.value_at(median), given.value_at(high), mean, never)
    low, median, high = (scale.answer(given.value_at(x)) for x in given.quantile(_LEVELS).tolist())
    require_finite(high)
    return Interval(low, median, high)


def at_90_percent(stated: Range, level: float, scale: Scale) -> Range:
    """The 90% range of the distribution for which the stated ends hold some other share."""
    scale.require_within(*stated.points)
    df = HEAVY_DF if stated.heavy else None
    wider = inference.stretched(scale.distribution(stated), half_width(0.9, df) / half_width(level, df))
    assert wider is not None
    low, high = map(scale.answer, wider.quantile([0.05, 0.95]).tolist())
    return Range.model_validate(dict(stated) | {"low": low, "high": high})


def shifted(shape: Family | Range, factor: float) -> Family | Range:
    """The same shape with its median multiplied, and its spread kept in orders of magnitude."""
    require(factor > 0, "A prior can only be multiplied by a number above zero.")
    if isinstance(shape, Range):
        ends = {end: value * factor for end in ("low", "median", "high") if (value := getattr(shape, end))}
        return Range(**shape.model_dump() | ends)
    require(shape.name != "beta", "A beta prior lies between 0 and 1, so it cannot be multiplied.")
    scaled = {k: v if k in ("df", "sigma", "alpha") else v * factor for k, v in shape.parameters.items()}
    return Family(name=shape.name, parameters=scaled)


@dataclass(frozen=True)
class Inference:
    """A trail as a prior, observations and bounds. `lines` are the observations' entries, in order.

    The prior, the bounds and the posterior are on the scale's line. Evidence is either a `shift`, the sum of
    the `shift_of` each piece, or for a start that `Scale.leans`, a `lean`, the sum of their bits.
    """

    prior: Distribution
    prior_never: float
    observations: tuple[Reading | Trials, ...]
    lines: tuple[Entry[Any], ...]
    lower: float
    upper: float
    shift: float
    lean: float
    scale: Scale

    def moved(self, bits: Iterable[float], *, leans: bool) -> "Inference":
        """The same with evidence of these strengths."""
        if leans:
            return replace(self, lean=math.fsum(bits))
        return replace(self, shift=math.fsum(map(shift_of, bits)))

    @property
    def bounds(self) -> tuple[float, float]:
        """`lower` and `upper`, moved out of any of the prior's lumps."""
        return self.prior.clear_of(self.lower, below=True), self.prior.clear_of(self.upper, below=False)

    @cached_property
    def posterior(self) -> Posterior:
        """The answer, given that it happens."""
        return _posterior(self.prior, self.observations, *self.bounds, self.shift, self.lean)

    def answers(self, levels: Sequence[float]) -> list[float]:
        """The answers that the truth is at or below with these chances."""
        return [self.scale.answer(self.prior.value_at(x)) for x in self.posterior.quantiles(levels)]

    @property
    def may_never_happen(self) -> bool:
        """An upper bound says that it will happen by then, which rules `never` out too."""
        return bool(self.prior_never) and self.upper == math.inf

    @cached_property
    def never(self) -> float:
        """The chance of never."""
        if not self.may_never_happen:
            return 0
        whole = _posterior(self.prior, self.observations, -math.inf, math.inf, self.shift, self.lean)
        return self.never_given(self.posterior.log_evidence - whole.log_evidence)

    def never_given(self, log_surviving: float) -> float:
        """The prior's `never` n becomes n / (n + (1−n)·S), S being the share of dates not ruled out."""
        if not self.may_never_happen:
            return 0
        surviving = math.exp(min(0, log_surviving))
        return self.prior_never / (self.prior_never + (1 - self.prior_never) * surviving)

    @cached_property
    def interval(self) -> Interval:
        """The posterior's summary."""
        low, median, high = self.answers(_LEVELS)
        mean = self.posterior.mean
        is_of_answers = isinstance(self.prior, Tabulated) and self.posterior.untouched
        if mean is not None and self.scale is not PLAIN and not is_of_answers:
            is_coarse = high - low < 10 * self.scale.grain
            if is_coarse or self.posterior.cdf(self.scale.low) + self.posterior.sf(self.scale.high) > 1e-6:
                mean = None  # the line's mean is not the answer's
        return Interval(low, median, high, mean, self.never)

    def trusting(self, number: int | None) -> "Inference":
        """The same, if the estimate with this number is not junk."""
        observations = tuple(
            replace(seen, doubt=0) if line.number == number and isinstance(seen, Reading) else seen
            for line, seen in zip(self.lines, self.observations, strict=True)
        )
        return replace(self, observations=observations)

    def junk(self) -> dict[int | None, float]:
        """Each observation's chance of being junk, by its line's number."""
        return {e.number: p for e, p in zip(self.lines, self.posterior.junk_chances, strict=True)}

    def median_wait(self, now: float) -> float:
        """How much longer until it is as likely as not to have happened, given that it has not by now."""
        later = replace(self, lower=max(self.lower, now))
        if later.never >= 0.5:
            return math.inf
        return later.posterior.quantiles((0.5 / (1 - later.never),))[0] - now

    def delay_is_bad_news(self, now: float) -> bool:
        """Whether waiting a little longer would make the rest of the wait longer, not shorter."""
        wait = self.median_wait(now)
        step = min(wait, self.interval.median - now) / 50
        return wait == math.inf or self.median_wait(now + step) > wait

    def under(self, change: Callable[[Distribution], Distribution | None]) -> "Inference | None":
        """The same evidence under a changed prior, if the change makes sense for it."""
        prior = change(self.prior)
        return replace(self, prior=prior) if prior else None


def shape_of(start: NumberStart, trail: Trail) -> Shape:
    """A starting point's shape. A formula is given what the questions in it now say."""
    return start.source.given(trail.followed) if isinstance(start.source, Formula) else start.source


def usable_starts(trail: Trail) -> list[Entry[NumberStart]]:
    """The starting points, less any formula that is waiting for a question to have a number."""
    shapes = ((line, shape_of(line.statement, trail)) for line in trail.having(NumberStart))
    return [line for line, shape in shapes if not (isinstance(shape, Formula) and awaited(shape))]


def _share_within_one(prior: Distribution) -> float:
    return float(prior.cdf(1) - prior.cdf(0))


def is_proportion(trail: Trail) -> bool:
    """Whether the trail is about a share between 0 and 1, so that `25%` would be a hundred times too much."""
    shapes = [shape_of(line.statement, trail) for line in trail.having(NumberStart)]
    if any(getattr(shape, "unit", "") == "%" for shape in shapes):
        return False
    try:
        within = bool(shapes) and all(_share_within_one(PLAIN.distribution(s)) > 0.9 for s in shapes)
    except Refusal:  # such as cases that only a count can have
        within = False
    return within or bool(trail.having(Observed))


def held(trail: Trail, scale: Scale) -> list[Entry[Estimate]]:
    """Estimates of zero or less, when every start is a range that was only assumed to be positive."""
    shapes = [line.statement.source for line in trail.having(NumberStart)]
    if scale is not PLAIN or not shapes:
        return []
    if not all(type(s) is Range and s.log and not s.origin for s in shapes):
        return []
    return [line for line in trail.having(Estimate) if line.statement.value <= 0]


def half_width(level: float, df: float | None) -> float:
    """Half of a central interval, in standard deviations, or for a Student-t, in units of its scale.

    >>> round(half_width(0.95, None), 3), round(half_width(0.95, 3), 3)
    (1.96, 3.182)
    """
    tail = (1 + level) / 2
    return float(special.ndtri(tail) if df is None else special.stdtrit(df, tail))


def observation(
    statement: Estimate | Observed, scale: Scale, *, trusted: bool, far_junk: bool
) -> Reading | Trials:
    """What the engine makes of an estimate or a count."""
    if isinstance(statement, Observed):
        return Trials(statement.successes, statement.trials, in_percent=scale.name == "share")
    doubt = 0 if trusted else statement.doubt
    noise = statement.spread, statement.df, statement.oom, statement.origin
    return Reading(statement.value, *noise, doubt, clipped=scale.low == 0, far_junk=far_junk)


@lru_cache(maxsize=2 * limits.TRAIL_ENTRIES)
def shift_of(bits: float) -> float:
    """δ = Φ⁻¹(r/(1+r)) for evidence of ratio r = 2^bits. Alone, it makes the odds of beating the median r.

    >>> round(shift_of(math.log2(3)), 4), round(shift_of(-math.log2(3)), 4)
    (0.6745, -0.6745)
    """
    return math.copysign(special.ndtri(1 / (1 + 2 ** abs(bits))), bits)


def leans(trail: Trail, scale: Scale) -> bool:
    """Whether the trail's evidence is a `Lean`, and not a `Tilt`."""
    return any(scale.leans(line.statement.source) for line in trail.having(NumberStart))


def bounds(trail: Trail, scale: Scale) -> tuple[float, float]:
    """The stretch of the scale's line that has not been ruled out."""

    def edges(side: Side) -> list[float]:
        cuts = (line.statement for line in trail.having(RuleOutSide))
        return [scale.edge(side, cut.bound) for cut in cuts if cut.side == side]

    waited = [line.at / DAY for line in trail.having(NotYet)]
    lower, upper = max(edges("below") + waited, default=-math.inf), min(edges("above"), default=math.inf)
    return lower, upper


def narrowed(forecasts: Sequence[Range | Formula], trail: Trail, scale: Scale) -> Inference:
    """The mean of some forecasts, given only what a trail has ruled out."""
    return Inference(
        *blend(forecasts, [1] * len(forecasts), scale), (), (), *bounds(trail, scale), 0, 0, scale
    )


def team_belief(
    forecasts: Sequence[Range | Formula], trail: Trail | None, scale: Scale
) -> tuple[Distribution | Posterior, float]:
    """The team's distribution given that it happens, and its `never`. With a trail, they are `narrowed`."""
    if trail is None:
        return blend(forecasts, [1] * len(forecasts), scale)
    found = narrowed(forecasts, trail, scale)
    return found.posterior, found.never


def infer(trail: Trail, scale: Scale) -> Inference | None:
    """The trail's inference, or None until it has a starting point."""
    start = before_evidence(trail, scale)
    return start.moved(evidence.counted_bits(trail).values(), leans=leans(trail, scale)) if start else None


def before_evidence(trail: Trail, scale: Scale) -> Inference | None:
    """The same, but for the lines that only point up or down."""
    starts, (lower, upper) = usable_starts(trail), bounds(trail, scale)
    require(lower < upper, "That would rule out everything. Retract the other `rule out` first.")
    seen: list[Entry[Any]] = [*trail.having(Estimate), *trail.having(Observed)]
    require(len(seen) <= limits.ESTIMATES, f"A question can hold at most {limits.ESTIMATES} estimates.")
    require(
        len(trail.starts) <= limits.DISTRIBUTION_STARTS,
        f"A number or date question can hold at most {limits.DISTRIBUTION_STARTS} starting points.",
    )
    if not starts:
        return None
    shapes = [shape_of(start.statement, trail) for start in starts]
    prior, never = blend(shapes, [start.statement.weight for start in starts], scale)
    if trail.having(Observed) and scale is PLAIN:
        require(
            is_proportion(trail) and _share_within_one(prior) > 0.05,
            "`observed` counts a proportion between 0 and 1, and the starting point is on another scale. "
            "Give the starting point as a proportion, or give what you saw as an `estimate`. "
            "If the answer is a percentage of a whole, the asker can say `scale share`.",
            "prior 0.1 to 0.5",
        )
    waiting = {line.number for line in held(trail, scale)}
    trusted = {remark.statement.target for remark in trail.having(Trust)}
    lines = tuple(line for line in seen if line.number not in waiting)
    far_junk = leans(trail, scale) and prior.support[1] == math.inf and prior.decay(1).power < _CAUCHY_POWER
    observations = tuple(
        observation(line.statement, scale, trusted=line.number in trusted, far_junk=far_junk)
        for line in lines
    )
    return Inference(prior, never, observations, lines, lower, upper, 0.0, 0.0, scale)


def trimmed_mean(trail: Trail, scale: Scale) -> float | None:
    """For a trail with no exact mean, the mean without its lowest and highest 1%, from 98 percentiles.

    None if its mean is infinite by choice: a named family has such a tail on purpose, and a range does not.
    """
    named = all(isinstance(line.statement.source, Family) for line in trail.having(NumberStart))
    try:
        found = infer(trail, scale)
        if found is None or (named and scale.high == math.inf and found.posterior.mean is None):
            return None
        return fmean(found.answers(_MIDDLE_LEVELS))
    except Refusal:
        return None
