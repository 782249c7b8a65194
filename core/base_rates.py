"""Where a yes/no trail starts: reference classes, rates and decompositions, averaged.

The methods are those of Steinhardt, "Base Rates and Reference Classes".
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scipy import special

from core.entry import DAY, Entry
from core.refusal import require
from core.statements import Chance, Counts, Events, NotYet, Rate, Source, Start

_PARTS = ("path", "risk", "step")
_MOST_TERMS = 1000


@dataclass(frozen=True)
class Anchor:
    """One starting point: a single line, or all the lines of one sort of decomposition."""

    lines: tuple[Entry[Start], ...]
    p: float
    weight: float


def class_weight(cases: float) -> float:
    """n/(n+10), so that a tiny class does not outvote a large one.

    >>> class_weight(10)
    0.5
    """
    return cases / (cases + 10)


def _beta(counts: Counts) -> tuple[float, float]:
    """The rate's Beta posterior, from a Beta(1, 1/π − 1) prior whose mean is the first guess π."""
    failures = counts.trials - counts.excluding - counts.successes
    return counts.successes + 1, failures + 1 / counts.first_guess - 1


def succession(counts: Counts) -> float:
    """Laplace's rule, (s+1)/(n+1/π). Over k tries, at least one success: 1 − B(a, b+k)/B(a, b).

    >>> succession(Counts(successes=0, trials=45, first_guess=0.25)) == 1 / 49
    True
    """
    a, b = _beta(counts)
    if counts.tries == 1:
        return a / (a + b)
    if counts.tries <= _MOST_TERMS and counts.tries % 1 == 0:  # exact where the betas would cancel
        return -math.expm1(-math.fsum(math.log1p(a / (b + i)) for i in range(int(counts.tries))))
    return -math.expm1(special.betaln(a, b + counts.tries) - special.betaln(a, b))


def rate_interval(counts: Counts) -> tuple[float, float]:
    """The 90% interval of the underlying rate."""
    low, high = special.betaincinv(*_beta(counts), (0.05, 0.95))
    return float(low), float(high)


def compound(p: float, periods: float) -> float:
    """1 − (1−p)^t: at least once in t periods.

    >>> round(compound(0.051, 3), 4)
    0.1453
    """
    return -math.expm1(periods * math.log1p(-p)) if p < 1 else 1


def _chance(source: Source) -> float:
    match source:
        case Chance():
            return source.p
        case Counts():
            return succession(source)
        case Rate():
            return compound(source.p, source.span_days / source.period_days)
        case Events():  # 1 − (T/(T+t))^(s+1), under a flat prior on the Poisson rate
            return -math.expm1(-(source.count + 1) * math.log1p(source.span_days / source.observed_days))


def chance(start: Start) -> float:
    """One line's probability, with its adjustments."""
    p = _chance(start.source) * math.prod(start.adjustments)
    require(
        p < 1 or not start.adjustments,
        f"That adjustment takes it to {100 * p:.4g}%, and a starting point must stay below 100%.",
        "base rate 15% adjust 2x",
    )
    return p


def _decomposition(role: str, lines: Sequence[Entry[Start]]) -> Anchor:
    chances = [chance(line.statement) for line in lines]
    if role == "step":
        p = math.prod(chances)
    elif any(line.statement.exclusive for line in lines):
        total = math.fsum(chances)
        require(
            total < 1 - 1e-12,
            f"Exclusive {role}s add up, and these come to {100 * total:.4g}%. They must stay below 100%.",
        )
        p = total if role == "path" else 1 - total
    else:
        log_none = math.fsum(math.log1p(-p) if p < 1 else -math.inf for p in chances)
        p = -math.expm1(log_none) if role == "path" else math.exp(log_none)
    weight = max((line.statement.weight for line in lines), key=lambda w: (abs(math.log(w)), w))
    return Anchor(tuple(lines), p, weight)


def _single(line: Entry[Start]) -> Anchor:
    start, source = line.statement, line.statement.source
    weight = class_weight(source.trials - source.excluding) if isinstance(source, Counts) else 1
    return Anchor((line,), chance(start), weight * start.weight)


def _time_left(line: Entry[Start], not_yet: Entry[NotYet]) -> float:
    """The share still to run of the time that a line covered when it was written."""
    source = line.statement.source
    end = line.at + source.span_days * DAY if isinstance(source, Rate | Events) else not_yet.statement.closes
    require(end is not None, "`not yet` needs a deadline, to know how much time is left.", "closes Mar 31")
    assert end is not None
    return 1 if not_yet.at <= line.at else max(0, end - not_yet.at) / max(end - line.at, 1e-9)


def anchors(lines: Sequence[Entry[Start]], not_yet: Entry[NotYet] | None = None) -> list[Anchor]:
    """The starting points that these lines make. After `not yet`, each p is 1 − (1−p)^f."""
    found = [_single(line) for line in lines if line.statement.role not in _PARTS]
    for role in _PARTS:
        if parts := [line for line in lines if line.statement.role == role]:
            found.append(_decomposition(role, parts))
    for anchor in found:
        last = anchor.lines[-1].statement
        require(
            0 < anchor.p < 1,
            "A starting point cannot be 0% or 100%: no evidence could ever move it.",
            f"{last.role} {'1%' if chance(last) < 0.5 else '99%'}",
        )
    if not_yet and found:
        found = [
            replace(a, p=compound(a.p, _time_left(min(a.lines, key=lambda e: e.at), not_yet))) for a in found
        ]
        require(any(a.p for a in found), "No time is left for it to happen in.", "resolve no")
    return found


def average(found: Sequence[Anchor]) -> float:
    """The weighted arithmetic mean, so that no single choice of class decides."""
    return math.fsum(a.p * a.weight for a in found) / math.fsum(a.weight for a in found)
