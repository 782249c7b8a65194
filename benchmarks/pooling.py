"""Measure the team number, and the methods it was chosen over, on real forecasters drawn into teams.

    python benchmarks/pooling.py FOLDER [--seed N] [--teams N]

FOLDER has a subfolder per data set, each with questions.csv (question_id, closes, resolved_at, outcome as
1 or 0, and optionally cluster) and forecasts.csv (question_id, forecaster, at, probability).
"""

import csv
import hashlib
import math
import random
import statistics
import timeit
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from core.pooling import Voice, bounds, leaning, pool, pool_options, recency

TEAM_SIZES, REGULAR, QUORUM, INSTANTS, RESAMPLES = (5, 10), 25, 3, 8, 2000
CHANNEL = ""
Floats = NDArray[np.float64]


class Question(NamedTuple):
    """A resolved question, with its forecasts in order of time."""

    cluster: str
    closes: float
    resolved_at: float
    happened: bool
    forecasts: list[tuple[str, Voice]]


class Record(NamedTuple):
    """Sums over resolved questions: the Brier score saved against the team, and a fit of boldness."""

    questions: float = 0
    saved: float = 0
    slope: float = 0
    curvature: float = 0

    @property
    def boldness(self) -> float:
        """The factor on log-odds that the record suggests: a Newton step, shrunk toward 1."""
        return math.exp(2 * self.slope / (self.curvature + 10))


class Moment(NamedTuple):
    """What a team knew at one time: its forecasts, oldest first, and the records frozen into them."""

    voices: list[Voice]
    ps: list[float]
    records: list[Record]
    channel: Record
    closes: float


def logit(p: float, edge: float = 0.001) -> float:
    """Return the log-odds of a probability kept `edge` away from certainty."""
    return math.log(max(min(p, 1 - edge), edge) / min(max(1 - p, edge), 1 - edge))


def expit(x: float) -> float:
    """Return the probability that has these log-odds."""
    return (1 + math.tanh(x / 2)) / 2


def fatebook(m: Moment) -> float:
    """Take the geometric mean of odds."""
    return expit(statistics.fmean([logit(p, 0.0001) for p in m.ps]))


def neyman_roughgarden(m: Moment) -> float:
    """Extremize the mean log-odds by a factor that grows with the team."""
    n = len(m.ps)
    factor = n * (math.sqrt(3 * n * (n - 1) + 1) - 2) / (n * (n - 1) - 1)
    return expit(factor * statistics.fmean([logit(p, 0.01) for p in m.ps]))


def around_median(m: Moment) -> float:
    """Clip log-odds to 1.5 either side of the median, and extremize by 1.6."""
    xs, weights = [logit(p) for p in m.ps], recency(m.voices)
    median = statistics.median(xs)
    xs = [min(max(x, median - 1.5), median + 1.5) for x in xs]
    mean = statistics.fmean(xs, weights)
    variance = statistics.fmean([(x - mean) ** 2 for x in xs], weights)
    return bounded(m, 1.6 * mean / math.sqrt(1 + 0.3 * variance))


def bounded(m: Moment, log_odds: float) -> float:
    """Keep a probability within the team number's bounds."""
    low, high = bounds(m.ps)
    return min(max(expit(log_odds), low), high)


def reweighted(m: Moment, boosts: Sequence[float]) -> float:
    """Pool with each weight multiplied by exp(boost)."""
    weights = [weight * math.exp(boost) for weight, boost in zip(recency(m.voices), boosts, strict=True)]
    total = sum(weights)
    return bounded(m, leaning(m.ps, [weight / total for weight in weights]))


def restated(m: Moment, xs: Sequence[float]) -> float:
    """Pool other log-odds in the place of what people said."""
    return bounded(m, leaning([expit(x) for x in xs], recency(m.voices)))


def by_staleness(m: Moment) -> float:
    """Discount a forecast by the share of its remaining time that had passed when the newest arrived."""
    return reweighted(m, [(v.at - m.voices[-1].at) / max(m.closes - v.at, 1) for v in m.voices])


def by_moves(m: Moment) -> float:
    """Stretch each person's departure from those who spoke before them, to undo anchoring."""
    xs, times = [logit(p) for p in m.ps], [voice.at for voice in m.voices]
    earlier = [xs[: bisect_left(times, at)] or [x] for x, at in zip(xs, times, strict=True)]
    return restated(m, [x + 0.2 * (x - statistics.fmean(seen)) for x, seen in zip(xs, earlier, strict=True)])


METHODS: dict[str, Callable[[Moment], float]] = {
    "Fatebook": fatebook,
    "Oddsmith": lambda m: pool(m.voices),
    "Neyman–Roughgarden": neyman_roughgarden,
    "Clip around the median": around_median,
    "+ weights from records": lambda m: reweighted(m, [20 * r.saved / (r.questions + 10) for r in m.records]),
    "+ each person's calibration": lambda m: restated(
        m, [logit(p) * r.boldness for p, r in zip(m.ps, m.records, strict=True)]
    ),
    "+ the channel's calibration": lambda m: bounded(
        m, m.channel.boldness * leaning(m.ps, recency(m.voices))
    ),
    "+ who moved after whom": by_moves,
    "+ staleness": by_staleness,
}


def read(folder: Path) -> list[Question]:
    """Read one data set."""

    def rows(name: str) -> list[dict[str, str]]:
        return list(csv.DictReader((folder / name).read_text(encoding="utf-8").splitlines(keepends=True)))

    def seconds(text: str) -> float:
        return datetime.fromisoformat(text).timestamp()

    forecasts = defaultdict(list)
    for f in sorted(rows("forecasts.csv"), key=lambda f: seconds(f["at"])):
        forecasts[f["question_id"]].append(
            (f["forecaster"], Voice(float(f["probability"]), seconds(f["at"])))
        )
    return [
        Question(
            q.get("cluster") or q["question_id"],
            seconds(q["closes"]),
            seconds(q["resolved_at"]),
            q["outcome"] == "1",
            forecasts[q["question_id"]],
        )
        for q in rows("questions.csv")
    ]


def channels(questions: list[Question], teams: int, dice: random.Random) -> Iterator[list[Question]]:
    """Draw teams of regulars who tend to share questions; yield the questions that three of each forecast."""
    answered = defaultdict(set)
    for number, question in enumerate(questions):
        for who, _ in question.forecasts:
            answered[who].add(number)
    for size in TEAM_SIZES * teams:
        overlap = {who: 0 for who in sorted(answered) if len(answered[who]) >= REGULAR}
        team = set()
        for _ in range(size):
            (member,) = dice.choices(list(overlap), [shared**2 + 1e-9 for shared in overlap.values()])
            team.add(member)
            overlap = {w: n + len(answered[w] & answered[member]) for w, n in overlap.items() if w != member}
        theirs = [q._replace(forecasts=[f for f in q.forecasts if f[0] in team]) for q in questions]
        yield [q for q in theirs if len(dict(q.forecasts)) >= QUORUM]


def ledger(questions: list[Question]) -> Callable[[str, float], Record]:
    """Return a look-up of a person's or the channel's record on questions resolved strictly before a time."""
    times: dict[str, list[float]] = defaultdict(list)
    totals: dict[str, list[Record]] = defaultdict(lambda: [Record()])
    for q in sorted(questions, key=lambda q: q.resolved_at):
        said = {who: logit(voice.p, 0.01) for who, voice in q.forecasts}
        usual = statistics.fmean([(expit(x) - q.happened) ** 2 for x in said.values()])
        for who, x in (said | {CHANNEL: statistics.fmean(said.values())}).items():
            p = expit(x)
            row = 1, usual - (p - q.happened) ** 2, x * (q.happened - p), x * x * p * (1 - p)
            times[who].append(q.resolved_at)
            totals[who].append(Record(*(a + b for a, b in zip(totals[who][-1], row, strict=True))))
    return lambda who, at: totals[who][bisect_left(times[who], at)]


def moments(q: Question, record: Callable[[str, float], Record]) -> Iterator[tuple[Moment, int]]:
    """Look at evenly spaced instants from the third forecaster on; yield each state and how often it held."""
    start = sorted(voice.at for voice in dict(reversed(q.forecasts)).values())[QUORUM - 1]
    step = (min(q.closes, q.resolved_at) - start) / INSTANTS
    heard = Counter(sum(v.at <= start + (i + 0.5) * step for _, v in q.forecasts) for i in range(INSTANTS))
    for count, instants in heard.items():
        latest = sorted(dict(q.forecasts[:count]).items(), key=lambda forecast: forecast[1].at)
        voices, records = [v for _, v in latest], [record(who, v.at) for who, v in latest]
        yield (
            Moment(voices, [v.p for v in voices], records, record(CHANNEL, voices[-1].at), q.closes),
            instants,
        )


def losses(folder: Path, teams: int, seed: int) -> dict[str, Floats]:
    """Return each cluster's Brier loss (first row) and log loss (second), with a column per method."""
    total: dict[str, Floats] = defaultdict(lambda: np.zeros((2, len(METHODS))))
    for questions in channels(read(folder), teams, random.Random(seed)):
        record = ledger(questions)
        for q in questions:
            for moment, instants in moments(q, record):
                miss = np.abs([method(moment) - q.happened for method in METHODS.values()])
                total[q.cluster] += instants * np.array([miss**2, -np.log(np.clip(1 - miss, 0.001, 0.999))])
    return dict(sorted(total.items()))


def report(title: str, sets: dict[str, Floats]) -> None:
    """Print the percent of Fatebook's loss saved, with 90% intervals from resampling clusters."""
    dice, saved, resampled = np.random.default_rng(0), [], []
    for loss in sets.values():
        saved.append(100 * (1 - loss.sum(0) / loss.sum(0)[:, :1]))
        draws = dice.multinomial(len(loss), np.full(len(loss), 1 / len(loss)), RESAMPLES) @ loss[:, 0]
        resampled.append(100 * (1 - draws / draws[:, :1]))
    (brier, log), means = np.mean(saved, axis=0), np.mean(resampled, axis=0)
    print(f"\n{title}\nMethod", *(f"{name} ({len(loss)})" for name, loss in sets.items()), sep=" | ", end="")
    print(" | Mean | Against Oddsmith | Log loss saved")
    for i, name in list(enumerate(METHODS))[1:]:
        mean = "{:.1f} ({:.1f} to {:.1f})".format(brier[i], *np.percentile(means[:, i], [5, 95]))
        gaps = np.percentile(means[:, i] - means[:, 1], [5, 95])
        gap = "{:+.1f} ({:+.1f} to {:+.1f})".format(brier[i] - brier[1], *gaps)
        print(name, *(f"{one[0, i]:.1f}" for one in saved), mean, gap, f"{log[i]:.1f}", sep=" | ")


def report_speed() -> None:
    """Print the time to pool a small team, and a large one with many options."""
    shares = np.random.default_rng(0).dirichlet(np.ones(20), size=200).T.tolist()
    ballots = [[Voice(p, at) for at, p in enumerate(option)] for option in shares]
    for name, run in (
        ("5 people", lambda: pool(ballots[0][:5])),
        ("200 × 20", lambda: pool_options(ballots)),
    ):
        print(f"{name}: {min(timeit.repeat(run, number=5, repeat=50)) / 5 * 1e6:.0f} µs")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seed", default=3, help="Seeds the drawing of teams.")
@click.option("--teams", default=50, help="Teams of each size from each data set.")
def main(folder: Path, seed: int, teams: int) -> None:
    """Report on each half of the questions, split by a hash of their cluster, and on all of them."""
    sets = {f.parent.name: losses(f.parent, teams, seed) for f in sorted(folder.glob("*/questions.csv"))}
    if not sets:
        raise click.UsageError(f"No subfolder of {folder} has a questions.csv.")
    for title, halves in (("Held-out half", {1}), ("Tuning half", {0}), ("All questions", {0, 1})):
        part = {
            name: np.array(
                [v for k, v in loss.items() if hashlib.sha256(k.encode()).digest()[0] % 2 in halves]
            )
            for name, loss in sets.items()
        }
        report(title, part)
    print()
    report_speed()


if __name__ == "__main__":
    main()
