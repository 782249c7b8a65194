"""Comparing options by their payoffs, all on the same draws, and finding what could change the answer."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import special

from core.entry import Prospect
from core.formulas.draws import Draws
from core.formulas.inputs import Input, awaited, inputs_of, outcomes
from core.inference.points import Array
from core.statements import Formula, Outlook, Payoff, Range, Reference
from core.statements.links import SCORES
from core.units import CHANCE

Payoffs = tuple[Payoff, ...]
"""Payoffs whose formulas know what their questions say."""

_BINS = 128
_NOISE = 1e-3
"""A difference under this share of the payoffs' standard deviation may come from the draws alone."""
_DRAWS_FOR_A_FLIP = 2**14
_PRECISION = 1e-4
_TRIAL_DRAWS = 1024
_STAND_IN = Outlook(shares=(0.5, 0.5), quantiles=(math.pi,) * len(SCORES))
"""For a question that has no number yet. Nothing that people subtract from it will leave zero."""
_CHANCES = (-6.0, 0.0, 6.0)
"""As normal scores: next to none, even, and next to certain."""
_HELD_AT = tuple(SCORES[::16])


class Doubt(NamedTuple):
    """An uncertain input, the first option whose payoff has it, and the most that knowing it is worth."""

    input: Input
    option: int
    worth: float


class Flip(NamedTuple):
    """The `rival` option takes the lead if an input goes past `threshold`, upward if `above`.

    For a yes/no question or an option, the threshold is its chance. Otherwise it is a value in `unit`.
    `reach` is how near that is: 1 less the change in the chance, or the probability of such a value.
    `spread` is how widely a value may vary, and so how finely its threshold is worth stating.
    """

    doubt: Doubt
    rival: int
    threshold: float
    unit: str
    above: bool
    reach: float
    spread: float


def _inputs(payoff: Payoff) -> Iterator[Input]:
    """A payoff's inputs. A range shares its draw with any other that has the same name and figures."""
    marks = dict(enumerate(payoff.marks))
    for each in inputs_of(payoff.formula, payoff.option):
        if isinstance(each.term, Range) and each.name is not None and each.name in marks:
            yield each._replace(key=(marks[each.name], each.term))
        else:
            yield each


def _draws(payoffs: Payoffs) -> Draws:
    return Draws([payoff.formula for payoff in payoffs], [list(_inputs(payoff)) for payoff in payoffs])


def try_out(formula: Formula) -> None:
    """Refuse a formula that would be faulty whatever its questions came to, as when it mixes units."""
    waiting = awaited(formula)
    known = (
        said.model_copy(update={"outlook": _STAND_IN}) if said.part.question in waiting else said
        for said in formula.known
    )
    draws = Draws([formula.model_copy(update={"known": tuple(known)})])
    draws.values(draws.scores(_TRIAL_DRAWS))


@lru_cache(maxsize=256)
def prospects(payoffs: Payoffs) -> dict[int, Prospect]:
    """Each option's expected value, 90% range and chance of turning out best. A tied draw is shared."""
    draws = _draws(payoffs)
    values = np.array(draws.values(draws.scores()))
    winners = values == values.max(axis=0)
    chances = (winners / winners.sum(axis=0)).mean(axis=1)
    found = {}
    for payoff, row, best in zip(payoffs, np.sort(values), chances, strict=True):
        low, high = row[int(0.05 * len(row))], row[int(0.95 * len(row))]
        mean = row[0] + (row - row[0]).mean()  # so that a constant stays exactly itself
        found[payoff.option] = Prospect(float(mean), float(low), float(high), float(best))
    return found


def are_level(one: Prospect, other: Prospect) -> bool:
    """Whether two expected values are too close for the draws to tell them apart."""
    width = max(one.q95 - one.q05, other.q95 - other.q05)
    return math.isclose(one.mean, other.mean, abs_tol=_NOISE * width / 4)


@lru_cache(maxsize=64)
def doubts(payoffs: Payoffs) -> list[Doubt]:
    """The inputs that are worth knowing before choosing, the most valuable first.

    The worth of X is its expected value of perfect information, E[max E(payoff | X)] − max E(payoff).
    The draws are grouped by X, into its outcomes or 128 equally likely ranges, and the best option
    is picked within each group.
    """
    draws = _draws(payoffs)
    scores = draws.scores()
    values = np.array(draws.values(scores))
    values -= values[values.mean(axis=1).argmax()]
    least = _NOISE * values.std(axis=1).max()
    by_draw = np.ascontiguousarray(values.T)
    found = {}
    for payoff, own in zip(payoffs, draws.inputs, strict=True):
        for each in own:
            if each.key not in found and not (each.said and each.said.is_settled):
                groups = _groups(each, scores[draws.keys.index(each.key)])
                gains = _sums_by_group(by_draw, groups).max(axis=1)
                found[each.key] = Doubt(each, payoff.option, float(gains.sum()) / len(groups))
    return sorted((each for each in found.values() if each.worth > least), key=lambda each: -each.worth)


def _sums_by_group(rows: Array, groups: Array) -> Array:
    """The sum of the rows in each group. A sparse product adds up all the columns in one pass."""
    from scipy import sparse  # it is slow to import, and most commands never get here

    membership = sparse.csc_array((np.ones(len(groups)), groups, np.arange(len(groups) + 1)))
    return np.asarray(membership @ rows)


def _groups(each: Input, scores: Array) -> Array:
    """For each draw, the number of what would be learned about an input."""
    if each.said and each.said.unit == CHANCE:
        return outcomes(each.said, scores)
    return np.asarray(special.ndtr(scores) * (_BINS - 1e-9)).astype(int)


@lru_cache(maxsize=64)
def flips(payoffs: Payoffs, most: int) -> list[Flip]:
    """Where the lead changes hands as one input moves, for the `most` valuable inputs. Nearest first."""
    draws, now = _draws(payoffs), prospects(payoffs)
    leader = max(range(len(payoffs)), key=lambda place: now[payoffs[place].option].mean)
    scores = draws.scores(_DRAWS_FOR_A_FLIP)
    found = [
        flip
        for doubt in doubts(payoffs)[:most]
        for each in _for_each_option(draws, doubt)
        for flip in _flips(payoffs, draws, scores, leader, each)
    ]
    return sorted(found, key=lambda flip: -flip.reach)


def _for_each_option(draws: Draws, doubt: Doubt) -> list[Doubt]:
    """A doubt about a question, once for each of its options that a payoff names, and never negated."""
    if not isinstance(term := doubt.input.term, Reference):
        return [doubt]
    references = (each for formula in draws.formulas for each in formula.references())
    options = dict.fromkeys(each.option for each in references if each.question == term.question)
    terms = (Reference(question=term.question, option=option) for option in options)
    return [doubt._replace(input=doubt.input._replace(term=each)) for each in terms]


def _flips(payoffs: Payoffs, draws: Draws, scores: Array, leader: int, doubt: Doubt) -> Iterator[Flip]:
    """Give a yes/no question or an option the chance Φ(x), or hold any other input at the score x.

    Only the payoffs that have the input are worked out again.
    """
    key, unmoved = doubt.input.key, np.array([each.mean() for each in draws.values(scores)])
    places = [place for place, own in enumerate(draws.inputs) if any(each.key == key for each in own)]
    moved = Draws([draws.formulas[place] for place in places], [draws.inputs[place] for place in places])
    rows, at = scores[[draws.keys.index(each) for each in moved.keys]], moved.keys.index(key)
    as_it_is, unit = doubt.input.at(rows[at])

    def level(x: float) -> float:
        return float(special.ndtr(x) if unit == CHANCE else doubt.input.at(np.array([x])).values[0])

    def means(x: float) -> Array:
        if unit == CHANCE:
            values = _supposing(moved, doubt.input, level(x)).values(rows)
        else:
            held = rows.copy()
            held[at] = x
            values = moved.values(held)
        expected = unmoved.copy()
        expected[places] = [each.mean() for each in values]
        return expected

    def lead(x: float) -> float:
        expected = means(x)
        return float(expected[leader] - np.delete(expected, leader).max())

    for x, toward_loss in _crossings(lead, _CHANCES if unit == CHANCE else _HELD_AT):
        threshold, beyond = level(x - 2 * _PRECISION * toward_loss), level(x + 0.5 * toward_loss)
        rival = payoffs[means(x + 0.01 * toward_loss).argmax()].option
        reach = 1 - abs(threshold - as_it_is.mean()) if unit == CHANCE else special.ndtr(-x * toward_loss)
        if math.isfinite(threshold) and rival != payoffs[leader].option:
            yield Flip(doubt, rival, threshold, unit, beyond > threshold, float(reach), level(1) - level(-1))


def _supposing(draws: Draws, event: Input, p: float) -> Draws:
    """The same draws, but with another chance for one yes/no question or option."""
    assert event.said and isinstance(event.term, Reference)
    said = event.said.supposing(event.term.option, p)
    inputs = [
        [each._replace(said=said) if each.key == event.key else each for each in own] for own in draws.inputs
    ]
    return Draws(draws.formulas, inputs)


def _crossings(lead: Callable[[float], float], grid: tuple[float, ...]) -> Iterator[tuple[float, float]]:
    """Each point at which a lead runs out, and 1 if it is lost above that point or −1 if below."""
    from scipy import optimize  # it is slow to import, and most commands never get here

    for (left, on_left), (right, on_right) in pairwise((x, lead(x)) for x in grid):
        if (on_left < 0) != (on_right < 0):
            yield optimize.brentq(lead, left, right, xtol=_PRECISION, disp=False), -1 if on_left < 0 else 1
