"""Worked examples with exact results, each played as a conversation through the real Bolt app."""

import io
import json
from datetime import datetime, timedelta

import pytest

from bot.files.exports.export import write_json
from tests.support import DATA

FILES = ("yesno", "choice", "ranges", "talk", "team")
CASES = [
    pytest.param(case, id=f"{name}: {case['name']}")
    for name in FILES
    for case in json.loads(DATA.joinpath(f"{name}.json").read_text("utf-8"))
]


def play(team, card, lines):
    sent = {}
    for number, line in enumerate(lines, 1):
        head, _, text = line.partition(": ")
        match head.split():
            case ["edit", earlier]:
                sent[int(earlier)].edit(text)
            case ["delete", earlier]:
                sent[int(earlier)].delete()
            case ["redeliver", earlier]:
                sent[int(earlier)].redeliver()
            case [who, "/forecast"]:
                team.slack.person(who).command(team.channel, f"Q1 {text}")
            case [who]:
                sent[number] = team.slack.person(who).reply(card, text)


def assert_close(got, want, scale=0):
    if isinstance(want, dict):
        width = want["q95"] - want["q05"] if isinstance(want.get("q05"), int | float) else 0
        assert "q05" in want or got.keys() == want.keys()
        for key, value in want.items():
            assert_close(got[key], value, width if width and (key == "mean" or want["q05"] <= 0) else 0)
    elif isinstance(want, int | float):
        assert got == pytest.approx(want, rel=1e-8, abs=1e-8 * scale)
    else:
        assert got == want


@pytest.mark.parametrize("case", CASES)
def test_worked_example(team, case):
    card, team.patient = team.ask(case["ask"]), False
    calls = len(team.slack.calls)
    play(team, card, case["lines"])
    team.settle()
    write_json(team.store, out := io.StringIO())
    (question,) = json.loads(out.getvalue())["questions"]
    for key, want in case["expect"].items():
        match key:
            case "forecasts":
                assert_close(question[key], {f"U0{who.upper()}": value for who, value in want.items()})
            case "closes" if want:
                assert str((datetime.fromisoformat(question[key]) - timedelta(seconds=1)).date()) == want
            case "silent":
                assert [call.method for call in team.slack.calls[calls:] if call.method != "users.info"] == []
            case "told":
                assert team.slack.person(want).whispers
            case "team_between":
                assert want[0] <= question["team"] <= want[1]
            case _:
                assert_close(question[key], want)
