"""Measure the team number against two published formulas, on real forecasters drawn into teams.

    python benchmarks/pooling.py FOLDER [--seed N] [--teams N]

FOLDER has a subfolder per data set, each with questions.csv (question_id, opened, closes, resolved_at,
outcome as 1 or 0, and optionally cluster) and forecasts.csv (question_id, forecaster, at, probability).
"""

import csv
import math
import random
import statistics
import timeit
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from core.pooling import pool, pool_options, recency

TEAM_SIZES, REGULAR, QUORUM, INSTANTS, RESAMPLES = (5, 10), 25, 3, 8, 2000
METHODS = "Fatebook", "Oddsmith", "Neyman–Roughgarden"
Floats = NDArray[np.float64]


class Forecast(NamedTuple):
    """One person's probability, and when they gave it."""

    who: str
    at: float
    p: float


class Question(NamedTuple):
    """A resolved question, with its forecasts in order of time."""

    cluster: str
    opened: float
    ended: float
    happened: bool
    forecasts: list[Forecast]


def mean_odds(chances: Sequence[float], *, edge: float, factor: float) -> float:
    """Take the geometric mean of odds, kept `edge` away from certainty, to the power `factor`."""
    kept = [min(max(p, edge), 1 - edge) for p in chances]
    return 1 / (1 + math.exp(-factor * statistics.fmean(math.log(p / (1 - p)) for p in kept)))


def answers(standing: Sequence[Forecast], opened: float) -> list[float]:
    """Pool some forecasts by each of `METHODS`."""
    chances, n = [forecast.p for forecast in standing], len(standing)
    extremizing = n * (math.sqrt(3 * n * (n - 1) + 1) - 2) / (n * (n - 1) - 1)
    return [
        mean_odds(chances, edge=0.0001, factor=1),
        pool(chances, recency([forecast.at for forecast in standing], opened)),
        mean_odds(chances, edge=0.01, factor=extremizing),
    ]


def read(folder: Path) -> list[Question]:
    """Read one data set."""

    def rows(name: str) -> list[dict[str, str]]:
        return list(csv.DictReader((folder / name).read_text(encoding="utf-8").splitlines(keepends=True)))

    def seconds(text: str) -> float:
        return datetime.fromisoformat(text).timestamp()

    forecasts = defaultdict(list)
    for f in sorted(rows("forecasts.csv"), key=lambda f: seconds(f["at"])):
        forecast = Forecast(f["forecaster"], seconds(f["at"]), float(f["probability"]))
        forecasts[f["question_id"]].append(forecast)
    return [
        Question(
            q.get("cluster") or q["question_id"],
            seconds(q["opened"]),
            min(seconds(q["closes"]), seconds(q["resolved_at"])),
            q["outcome"] == "1",
            forecasts[q["question_id"]],
        )
        for q in rows("questions.csv")
    ]


def in_teams(questions: list[Question], teams: int, dice: random.Random) -> Iterator[Question]:
    """Draw teams of regulars who tend to share questions; yield the questions that three of each forecast."""
    answered = defaultdict(set)
    for number, question in enumerate(questions):
        for forecast in question.forecasts:
            answered[forecast.who].add(number)
    for size in TEAM_SIZES * teams:
        overlap = {who: 0 for who in sorted(answered) if len(answered[who]) >= REGULAR}
        team = set()
        for _ in range(size):
            (member,) = dice.choices(list(overlap), [shared**2 + 1e-9 for shared in overlap.values()])
            team.add(member)
            overlap = {w: n + len(answered[w] & answered[member]) for w, n in overlap.items() if w != member}
        for question in questions:
            theirs = [forecast for forecast in question.forecasts if forecast.who in team]
            if len({forecast.who for forecast in theirs}) >= QUORUM:
                yield question._replace(forecasts=theirs)


def moments(q: Question) -> Iterator[tuple[list[Forecast], int]]:
    """Look at evenly spaced instants from the third forecaster on; yield each state and how often it held."""
    start = sorted({f.who: f.at for f in reversed(q.forecasts)}.values())[QUORUM - 1]
    step = (q.ended - start) / INSTANTS
    heard = Counter(sum(f.at <= start + (i + 0.5) * step for f in q.forecasts) for i in range(INSTANTS))
    for count, instants in heard.items():
        yield list({f.who: f for f in q.forecasts[:count]}.values()), instants


def losses(folder: Path, teams: int, seed: int) -> Floats:
    """Return the Brier loss, with a row for each cluster of questions and a column for each method."""
    total: dict[str, Floats] = defaultdict(lambda: np.zeros(len(METHODS)))
    for q in in_teams(read(folder), teams, random.Random(seed)):
        for standing, instants in moments(q):
            total[q.cluster] += instants * (np.array(answers(standing, q.opened)) - q.happened) ** 2
    return np.array([total[cluster] for cluster in sorted(total)])


def report(sets: dict[str, Floats]) -> None:
    """Print the percent of Fatebook's loss saved, with 90% intervals from resampling clusters."""
    dice, saved, resampled = np.random.default_rng(0), [], []
    for loss in sets.values():
        saved.append(100 * (1 - loss.sum(0) / loss.sum(0)[0]))
        draws = dice.multinomial(len(loss), np.full(len(loss), 1 / len(loss)), RESAMPLES) @ loss
        resampled.append(100 * (1 - draws / draws[:, :1]))
    means, spread = np.mean(saved, axis=0), np.percentile(np.mean(resampled, axis=0), [5, 95], axis=0)
    print("Method", *(f"{name} ({len(loss)})" for name, loss in sets.items()), "Mean", sep=" | ")
    for i, name in enumerate(METHODS[1:], 1):
        mean = f"{means[i]:.1f} ({spread[0, i]:.1f} to {spread[1, i]:.1f})"
        print(name, *(f"{one[i]:.1f}" for one in saved), mean, sep=" | ")


def report_speed() -> None:
    """Print the time to pool a small team, and a large one with many options."""
    people = np.random.default_rng(0).dirichlet(np.ones(20), size=200).tolist()
    for name, run in (
        ("5 people", lambda: pool(people[0][:5], recency(range(5), 0))),
        ("200 people, 20 options", lambda: pool_options(people, recency(range(200), 0))),
    ):
        print(f"{name}: {min(timeit.repeat(run, number=5, repeat=50)) / 5 * 1e6:.0f} µs")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seed", default=3, help="Seeds the drawing of teams.")
@click.option("--teams", default=50, help="Teams of each size from each data set.")
def main(folder: Path, seed: int, teams: int) -> None:
    """Report on accuracy, and then on speed."""
    sets = {f.parent.name: losses(f.parent, teams, seed) for f in sorted(folder.glob("*/questions.csv"))}
    if not sets:
        raise click.UsageError(f"No subfolder of {folder} has a questions.csv.")
    report(sets)
    report_speed()


if __name__ == "__main__":
    main()
