"""Arithmetic on the options of a choice question."""

import math
import statistics
from collections.abc import Sequence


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
