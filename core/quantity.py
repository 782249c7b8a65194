"""From the lines of a number or date trail to a posterior."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from scipy import special

from core import evidence, inference, limits
from core.entry import DAY, Entry, Interval
from core.inference import Distribution, Mixture, Posterior, Reading, Trials
from core.refusal import require
from core.statements import (
    Estimate,
    Family,
    NotYet,
    NumberStart,
    Observed,
    PastCases,
    Range,
    RuleOutSide,
    Shape,
    Trust,
)
from core.trail import Trail

_posterior = lru_cache(maxsize=32)(Posterior)


def distribution(shape: Shape) -> Distribution:
    """The distribution that a range, a named family or some past cases stand for."""
    match shape:
        case Range():
            return inference.from_range(
                shape.low, shape.median, shape.high, log=shape.log, origin=shape.origin
            )
        case PastCases():
            return inference.from_cases(shape.cases, trend=shape.trend, origin=shape.origin)
        case Family():
            return inference.FAMILIES[shape.name](**shape.parameters)


def blend(shapes: Sequence[Shape], weights: Sequence[float]) -> tuple[Distribution, float]:
    """The mean of some distributions given that it happens, and the mean chance that it never does.

    Only ranges speak of `never`; the other shapes leave it as the ranges have it.
    """
    stated = [(s.never, w) for s, w in zip(shapes, weights, strict=True) if type(s) is Range]
    never = math.fsum(n * w for n, w in stated) / math.fsum(w for _, w in stated) if stated else 0
    if len(shapes) == 1:
        return distribution(shapes[0]), never
    given = [w * (1 - getattr(s, "never", never)) for s, w in zip(shapes, weights, strict=True)]
    total = math.fsum(given)
    return Mixture(tuple(map(distribution, shapes)), tuple(w / total for w in given)), never


def summary(shapes: Sequence[Shape]) -> Interval:
    """One distribution, or the plain mean of several, as an answer."""
    given, never = blend(shapes, [1] * len(shapes))
    return Interval(*inference.summary(given), never)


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

    `shift` is the sum of the `shift_of` each piece of evidence.
    """

    prior: Distribution
    prior_never: float
    observations: tuple[Reading | Trials, ...]
    lines: tuple[Entry[Any], ...]
    lower: float
    upper: float
    shift: float

    @cached_property
    def posterior(self) -> Posterior:
        """The answer, given that it happens."""
        return _posterior(self.prior, self.observations, self.lower, self.upper, self.shift)

    @cached_property
    def never(self) -> float:
        """The chance of never: n / (n + (1−n)·S), S being the share of dates not ruled out.

        An upper bound says that it will happen by then, which rules `never` out too.
        """
        if not self.prior_never or self.upper < math.inf:
            return 0
        whole = _posterior(self.prior, self.observations, -math.inf, math.inf, self.shift)
        surviving = math.exp(min(0, self.posterior.log_evidence - whole.log_evidence))
        return self.prior_never / (self.prior_never + (1 - self.prior_never) * surviving)

    @cached_property
    def interval(self) -> Interval:
        """The posterior's summary."""
        low, median, high = self.posterior.quantiles((0.05, 0.5, 0.95))
        return Interval(low, median, high, self.posterior.mean, self.never)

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


def _share_within_one(prior: Distribution) -> float:
    return float(prior.cdf(1) - prior.cdf(0))


def is_proportion(trail: Trail) -> bool:
    """Whether the trail is about a share between 0 and 1, so that `25%` would be a hundred times too much."""
    shapes = [line.statement.source for line in trail.having(NumberStart)]
    if any(getattr(shape, "unit", "") == "%" for shape in shapes):
        return False
    return bool(trail.having(Observed)) or (
        bool(shapes) and all(_share_within_one(distribution(s)) > 0.9 for s in shapes)
    )


def held(trail: Trail) -> list[Entry[Estimate]]:
    """Estimates of zero or less, when every start is a range that was only assumed to be positive."""
    shapes = [line.statement.source for line in trail.having(NumberStart)]
    if not shapes or not all(type(s) is Range and s.log and not s.origin for s in shapes):
        return []
    return [line for line in trail.having(Estimate) if line.statement.value <= 0]


def half_width(level: float, df: float | None) -> float:
    """Half of a central interval, in standard deviations, or for a Student-t, in units of its scale.

    >>> round(half_width(0.95, None), 3), round(half_width(0.95, 3), 3)
    (1.96, 3.182)
    """
    tail = (1 + level) / 2
    return float(special.ndtri(tail) if df is None else special.stdtrit(df, tail))


def observation(statement: Estimate | Observed, *, trusted: bool = False) -> Reading | Trials:
    """What the engine makes of an estimate or a count."""
    if isinstance(statement, Observed):
        return Trials(statement.successes, statement.trials)
    doubt = 0 if trusted else statement.doubt
    return Reading(statement.value, statement.spread, statement.df, statement.oom, statement.origin, doubt)


def shift_of(bits: float) -> float:
    """δ = Φ⁻¹(r/(1+r)) for evidence of ratio r = 2^bits. Alone, it makes the odds of beating the median r.

    >>> round(shift_of(math.log2(3)), 4), round(shift_of(-math.log2(3)), 4)
    (0.6745, -0.6745)
    """
    return math.copysign(special.ndtri(1 / (1 + 2 ** abs(bits))), bits)


def bounds(trail: Trail) -> tuple[float, float]:
    """The lowest and the highest value that have not been ruled out."""
    cuts = [line.statement for line in trail.having(RuleOutSide)]
    waited = [line.at / DAY for line in trail.having(NotYet)]
    lower = max([cut.bound for cut in cuts if cut.side == "below"] + waited, default=-math.inf)
    upper = min((cut.bound for cut in cuts if cut.side == "above"), default=math.inf)
    return lower, upper


def narrowed(forecasts: Sequence[Range], trail: Trail) -> Inference:
    """The mean of some forecasts, given only what a trail has ruled out."""
    return Inference(*blend(forecasts, [1] * len(forecasts)), (), (), *bounds(trail), 0)


def team_belief(forecasts: Sequence[Range], trail: Trail | None) -> tuple[Distribution | Posterior, float]:
    """The team's distribution given that it happens, and its `never`. With a trail, they are `narrowed`."""
    if trail is None:
        return blend(forecasts, [1] * len(forecasts))
    found = narrowed(forecasts, trail)
    return found.posterior, found.never


def infer(trail: Trail) -> Inference | None:
    """The trail's inference, or None until it has a starting point."""
    starts, (lower, upper) = trail.having(NumberStart), bounds(trail)
    require(lower < upper, "That would rule out everything. Retract the other `rule out` first.")
    seen: list[Entry[Any]] = [*trail.having(Estimate), *trail.having(Observed)]
    require(len(seen) <= limits.ESTIMATES, f"A question can hold at most {limits.ESTIMATES} estimates.")
    require(
        len(starts) <= limits.DISTRIBUTION_STARTS,
        f"A number or date question can hold at most {limits.DISTRIBUTION_STARTS} starting points.",
    )
    if not starts:
        return None
    prior, never = blend([s.statement.source for s in starts], [s.statement.weight for s in starts])
    if trail.having(Observed):
        require(
            is_proportion(trail) and _share_within_one(prior) > 0.05,
            "`observed` counts a proportion between 0 and 1, and the starting point is on another scale. "
            "Give the starting point as a proportion, or give what you saw as an `estimate`.",
            "prior 0.1 to 0.5",
        )
    waiting = {line.number for line in held(trail)}
    trusted = {remark.statement.target for remark in trail.having(Trust)}
    lines = tuple(line for line in seen if line.number not in waiting)
    observations = tuple(observation(line.statement, trusted=line.number in trusted) for line in lines)
    shift = math.fsum(map(shift_of, evidence.counted_bits(trail).values()))
    return Inference(prior, never, observations, lines, lower, upper, shift)
