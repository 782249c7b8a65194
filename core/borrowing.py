"""A small class takes its first guess from much larger ones.

Laplace's rule starts from 50%, so by itself `0/3` says 20%. Beside `1/1000` that is only the first guess
talking. The small class is worked out twice, from the usual guess and from the larger classes' rate, and
Bayes's rule weighs the two answers. So one that plainly contradicts the larger class, such as `9/10`,
keeps its own answer.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scipy import special

from core import classes
from core.classes import Cases
from core.statements import Counts, Events, Source, Tally

MUCH_LARGER = 5
"""A class lends a first guess only to those that it outnumbers by more than this."""
MOST_LENDERS = 10
"""Only so many of the largest classes lend, which keeps a very long trail quick."""
_LARGEST_RATIO = 1e50

Pulls = Mapping[int, float]


class Borrowed(NamedTuple):
    """A small class's probability, and the position of the class that lent most to its first guess."""

    p: float
    lender: int


def _pulls(size: float, sizes: Mapping[int, float]) -> Pulls:
    """For each much larger class, the prior odds that its first guess is better than the usual one.

    They are (N/5n − 1)², which grows from nothing, so one more case never makes a number jump.
    """
    ratios = {place: min(other / (MUCH_LARGER * size), _LARGEST_RATIO) for place, other in sizes.items()}
    return {place: (ratio - 1) ** 2 for place, ratio in ratios.items() if ratio > 1}


def _mean(values: Mapping[int, float], pulls: Pulls) -> float:
    total = math.fsum(pulls.values())
    return math.fsum(pull / total * values[place] for place, pull in pulls.items())


def _weighed(own: float, lent: float, pulls: Pulls, log_fit: float) -> Borrowed:
    """The two answers averaged. `log_fit` is how much better the lent guess predicts the small class."""
    share = float(special.expit(math.log(math.fsum(pulls.values())) + log_fit))
    return Borrowed(share * lent + (1 - share) * own, max(pulls, key=lambda place: pulls[place]))


def _from_cases(
    seen: Cases, usual: Cases, lenders: Mapping[int, Cases], pulls: Pulls, tries: float = 1
) -> Borrowed:
    """`usual` is the first guess that the small class would have had, and `lenders` are Beta posteriors."""
    yes = _mean({place: a / (a + b) for place, (a, b) in lenders.items()}, pulls)
    no = _mean({place: b / (a + b) for place, (a, b) in lenders.items()}, pulls)
    chances, fits = [], []
    for prior in usual, classes.imagined(yes, no):
        a, b = prior[0] + seen[0], prior[1] + seen[1]
        chances.append(classes.at_least_once(a, b, tries))
        fits.append(special.betaln(a, b) - special.betaln(*prior))
    return _weighed(chances[0], chances[1], pulls, fits[1] - fits[0])


def _for_counts(counts: Counts, sources: Sequence[Source]) -> Borrowed | None:
    """Classes count the same sort of case only if they are for as many `tries`."""
    alike = {k: s for k, s in enumerate(sources) if isinstance(s, Counts) and s.tries == counts.tries}
    pulls = _pulls(counts.cases, {place: other.cases for place, other in alike.items()})
    if not pulls:
        return None
    lenders = {place: classes.beta(alike[place]) for place in pulls}
    return _from_cases((counts.successes, counts.failures), (1, 1), lenders, pulls, counts.tries)


def _for_events(events: Events, sources: Sequence[Source]) -> Borrowed | None:
    """The lent guess is one event in the lenders' mean wait. It is judged against one in the time seen."""
    alike = {place: other for place, other in enumerate(sources) if isinstance(other, Events)}
    seen = events.observed_days
    pulls = _pulls(seen, {place: other.observed_days for place, other in alike.items()})
    if not pulls:
        return None
    waits = {k: (e.observed_days + classes.imagined_days(e)) / (e.count + 1) for k, e in alike.items()}
    wait = _mean(waits, pulls)
    log_fit = math.log(wait) - math.log(seen) - (events.count + 1) * math.log((1 + wait / seen) / 2)
    return _weighed(classes.any_event(events, 0), classes.any_event(events, wait), pulls, log_fit)


def borrowed(source: Source, sources: Sequence[Source]) -> Borrowed | None:
    """A class's probability beside much larger ones. None if there are none, or it has its own first guess.

    >>> small, large = Counts(successes=0, trials=3), Counts(successes=1, trials=1000)
    >>> round(borrowed(small, [small, large]).p, 4)
    0.002
    """
    match source:
        case Counts(guess_stated=False, first_guess=0.5):
            return _for_counts(source, sources)
        case Events(first_guess=None):
            return _for_events(source, sources)
    return None


def _split(tally: Tally, option: int) -> Cases:
    return tally.counts[option], math.fsum(tally.counts[:option] + tally.counts[option + 1 :])


def tally_shares(tally: Tally, tallies: Sequence[Tally]) -> tuple[float, ...]:
    """Counts c of K options give (c+1)/(n+K), unless much larger tallies lend each option a first guess.

    >>> tally_shares(Tally(counts=(2, 0)), [])
    (0.75, 0.25)
    """
    options, cases = len(tally.counts), math.fsum(tally.counts)
    sizes = {k: math.fsum(other.counts) for k, other in enumerate(tallies) if len(other.counts) == options}
    pulls = _pulls(cases, sizes)
    if not pulls:
        return tuple((count + 1) / (cases + options) for count in tally.counts)
    shares = []
    for option in range(options):
        splits = {place: _split(tallies[place], option) for place in pulls}
        lenders = {place: (yes + 1, no + options - 1) for place, (yes, no) in splits.items()}
        shares.append(_from_cases(_split(tally, option), (1, options - 1), lenders, pulls).p)
    return tuple(share / math.fsum(shares) for share in shares)
