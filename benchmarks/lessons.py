"""How often `me` catches a miscalibrated forecaster, and how often it wrongly blames or praises one.

python -m benchmarks.lessons
"""

import random
from collections import Counter
from collections.abc import Callable

from scipy.special import expit, logit

from core.calibration import lesson

RECORDS = 2000
TRUTHS: dict[str, Callable[[float], float]] = {
    "calibrated": lambda p: p,
    "twice too sure": lambda p: expit(logit(p) / 2),
    "half as sure as is right": lambda p: expit(logit(p) * 2),
    "odds twice too high": lambda p: p / (2 - p),
}


def verdicts(questions: int, truth: Callable[[float], float], records: int) -> Counter[str | None]:
    """The lessons of forecasters who say 5%, 10%, … 95% at random, when `truth` gives the real chance."""
    dice, found = random.Random(1), Counter[str | None]()
    chances = [(k / 20, truth(k / 20)) for k in range(1, 20)]
    for _ in range(records):
        learned = lesson([(p, dice.random() < real, 1) for p, real in dice.choices(chances, k=questions)])
        found[learned.verdict if learned else None] += 1
    return found


def main() -> None:
    """Print the share of records that get each verdict."""
    for name, truth in TRUTHS.items():
        for questions in 10, 30, 50, 100:
            found = verdicts(questions, truth, RECORDS).most_common()
            shares = ", ".join(f"{verdict or 'no lesson'} {n / RECORDS:.1%}" for verdict, n in found)
            print(f"{name}, {questions} questions: {shares}")


if __name__ == "__main__":
    main()
