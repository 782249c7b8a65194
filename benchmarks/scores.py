"""Check the scores against Metaculus's own test cases, and time them on a crowded question.

    python benchmarks/scores.py FILE

FILE is JSON. Under "metaculus" it lists "baseline", "baseline_spot", "peer" and "peer_spot" cases, taken from
tests/unit/test_scoring/test_score_math.py in github.com/Metaculus/metaculus.
"""

import json
import math
import random
import timeit
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import click

from core.scores import HeldForecast, score

TOLERANCE = 1e-7
Case = dict[str, Any]


def chance_given(forecast: Case, bucket: int) -> tuple[float, int | None]:
    """Return what a forecast gave to the outcome, and how many options it had to choose from."""
    if "p_yes" in forecast:
        return forecast["p_yes"] if bucket else 1 - forecast["p_yes"], 2
    if "cdf" in forecast:
        cdf = [0, *forecast["cdf"], 1]
        return cdf[bucket + 1] - cdf[bucket], None
    shares = forecast["p_options"]
    # An option that was added later is scored as the last one, "Other".
    return shares[-1] if shares[bucket] is None else shares[bucket], len(shares) - shares.count(None)


def window(case: Case) -> dict[str, Any]:
    """Return a case's times; a spot score is that of a question which lasts for an instant."""
    if "spot_day" in case:
        return dict.fromkeys(("opened", "closes", "known_at"), case["spot_day"])
    return {
        "opened": case["open_day"],
        "closes": case["scheduled_close_day"],
        "known_at": case["actual_close_day"],
    }


def flat(case: Case) -> HeldForecast:
    """Return the flat forecast that Metaculus's baseline for a number question compares with."""
    inner, bounds = len(case["forecasts"][0]["cdf"]) - 1, case["open_bounds"]
    p = (1 - 0.05 * bounds) / inner if 0 < case["resolution_bucket"] <= inner else 0.05
    return HeldForecast("flat", -math.inf, math.inf, p)


def errors(case: Case, rule: str) -> Iterator[float]:
    """Yield how far each forecast's score and coverage are from Metaculus's.

    Number questions have no baseline score here. Metaculus's equals a peer score against a flat forecast.
    """
    stands, options = [], None
    for who, forecast in enumerate(case["forecasts"]):
        p, options = chance_given(forecast, case["resolution_bucket"])
        end = math.inf if forecast["end_day"] is None else forecast["end_day"]
        stands.append(HeldForecast(str(who), forecast["start_day"], end, p))
    duel = rule == "baseline" and options is None
    for stand, expected in zip(stands, case["expected"], strict=True):
        field = [stand, flat(case)] if duel else stands
        ours = score(field, options=options, **window(case)).get(stand.who)
        yield abs((getattr(ours, "peer" if duel else rule) if ours else 0) - expected["score"])
        yield abs((ours.coverage if ours else 0) - expected["coverage"])


def report_speed() -> None:
    """Print the time to score a usual question and a crowded one."""
    dice = random.Random(0)
    for size, people in ((20, 8), (5000, 200)):
        stands = [
            HeldForecast(str(n % people), dice.random(), math.inf, dice.random() ** 4) for n in range(size)
        ]
        for kind, options in (("yes/no", 2), ("number", None)):
            run = partial(score, stands, opened=0, closes=1, known_at=1, options=options)
            seconds = min(timeit.repeat(run, number=1, repeat=10))
            print(f"{size} forecasts by {people} people, {kind}: {seconds * 1000:.2f} ms")


@click.command(help=__doc__)
@click.argument("file", type=click.File(encoding="utf-8"))
def main(file: IO[str]) -> None:
    """Count the matches in each group of cases, and fail if any case differs."""
    groups, differing = json.load(file)["metaculus"], 0
    for group in ("baseline", "baseline_spot", "peer", "peer_spot"):
        worst = [max(errors(case, group.removesuffix("_spot"))) for case in groups[group]]
        matches = sum(error < TOLERANCE for error in worst)
        differing += len(worst) - matches
        print(f"{group}: {matches} of {len(worst)} match, largest error {max(worst):.1e}")
    report_speed()
    if differing:
        raise click.ClickException(f"{differing} cases differ.")


if __name__ == "__main__":
    main()
