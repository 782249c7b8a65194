"""Arithmetic on the options of a choice question."""

import math
import statistics
from collections.abc import Sequence

_CATCH_ALLS = {
    *("other", "others", "another", "any other", "something else", "someone else", "somewhere else"),
    *("anything else", "anyone else", "neither", "none of these", "none of the above"),
}


def catch_all(names: Sequence[str]) -> int | None:
    """The position of the option, such as `Other`, that stands for all those which are not listed."""
    return next((k for k, name in enumerate(names) if name.casefold() in _CATCH_ALLS), None)


def widened_shares(shares: tuple[float, ...], names: Sequence[str]) -> tuple[float, ...]:
    """Shares that were given before the last options were added, with a share for each of those too.

    The added options and the catch-all split its share evenly. With no catch-all, each added option gets
    what an even guess would give it, and the rest shrink in proportion.

    >>> widened_shares((0.5, 0.5), ["Acme", "Other", "Initech"])
    (0.5, 0.25, 0.25)
    >>> widened_shares((0.75, 0.25), ["Acme", "Globex", "Initech", "Hooli"])
    (0.375, 0.125, 0.25, 0.25)
    """
    added = len(names) - len(shares)
    if not added:
        return shares
    other = catch_all(names[: len(shares)])
    if other is None:
        return tuple(share * len(shares) / len(names) for share in shares) + (1 / len(names),) * added
    part = shares[other] / (added + 1)
    return (*shares[:other], part, *shares[other + 1 :]) + (part,) * added


def widened_likelihoods(likelihoods: tuple[float, ...], names: Sequence[str]) -> tuple[float, ...]:
    """Likelihoods that were given before the last options were added, with one for each of those too.

    An added option is treated as the catch-all was. With none it gets 1, as the options that the evidence
    did not name do, or if it named them all, their geometric mean.

    >>> widened_likelihoods((3, 1), ["Acme", "Globex", "Initech"])
    (3, 1, 1.0)
    """
    added = len(names) - len(likelihoods)
    if not added:
        return likelihoods
    other = catch_all(names[: len(likelihoods)])
    if other is not None:
        likelihood = likelihoods[other]
    else:
        likelihood = 1.0 if 1 in likelihoods else statistics.geometric_mean(likelihoods)
    return likelihoods + (likelihood,) * added


def among(shares: Sequence[float], possible: Sequence[bool]) -> tuple[float, ...]:
    """Shares given that one of the possible options happens. All are zero if those had no chance.

    >>> among((0.5, 0.375, 0.125), (False, True, True))
    (0.0, 0.75, 0.25)
    """
    kept = tuple(share if alive else 0.0 for share, alive in zip(shares, possible, strict=True))
    total = math.fsum(kept)
    return tuple(share / total for share in kept) if total else kept


def median(rows: Sequence[tuple[float, ...]]) -> tuple[float, ...]:
    """The median, in logs, of several people's likelihoods for each option.

    Likelihoods have a common factor, so each person's are first divided by their own median.

    >>> [round(x, 9) for x in median([(4, 1, 1), (1, 4, 1)])]
    [2.0, 2.0, 1.0]
    """
    if len(rows) == 1:
        return rows[0]
    logs = [[math.log(likelihood) for likelihood in row] for row in rows]
    centred = [[log - statistics.median(row) for log in row] for row in logs]
    return tuple(math.exp(statistics.median(column)) for column in zip(*centred, strict=True))
