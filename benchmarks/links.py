"""What 100 dependent questions cost the acknowledgement of a change: `python -m benchmarks.links`."""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tests.support.fake_slack import FakeSlack
from tests.support.team import Clock, Team

DEPENDANTS = 100
ROUNDS = 15


def _ack(team: Team, card: Any, text: str) -> float:
    """The milliseconds that a reply waits for its acknowledgement."""
    delivery = team.ben.reply(card, text, deliver=False).delivery
    start = time.perf_counter()
    delivery.deliver()
    return 1000 * (time.perf_counter() - start)


def _measure(team: Team) -> dict[str, list[float]]:
    lone, part = team.ask("Will nothing follow this?"), team.ask("Will legal sign? 50%")
    for n in range(DEPENDANTS):
        last = team.ask(f"Will launch {n} happen? depends on Q2")
    team.patient = False
    times: dict[str, list[float]] = {"alone": [], "followed": [], "meanwhile": [], "cards": []}
    for n in range(ROUNDS):
        times["alone"].append(_ack(team, lone, f"{40 + n}%"))
        team.settle()
        start = time.perf_counter()
        times["followed"].append(_ack(team, part, f"{30 + 2 * n}%"))
        time.sleep(0.02)
        times["meanwhile"].append(_ack(team, lone, f"{60 + n}%"))
        team.settle()
        times["cards"].append(1000 * (time.perf_counter() - start))
        assert team.trail(last) == team.question(part).headline
    return times


def main() -> None:
    """Print the median and the slowest of each time. The fake Slack has no rate limit here."""
    with TemporaryDirectory() as folder, FakeSlack(Clock()) as slack:
        team = Team(slack, Path(folder, "oddsmith.db"))
        team.start()
        try:
            for name, times in _measure(team).items():
                print(f"{name}: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")
        finally:
            team.stop()


if __name__ == "__main__":
    main()
