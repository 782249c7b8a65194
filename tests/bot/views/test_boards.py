"""Scores, worked by hand, and the board and the record that show them."""

import math
import re

import pytest
from scipy import stats

from core.scores import TEAM, TRAIL
from tests.support import quarter

TEN_DAYS = "closes: Jan 18 2031 12:00"
T95 = stats.t(3).ppf(0.95)


def near(value):
    return pytest.approx(value, rel=1e-3, abs=1e-3)


def results(team, card):
    found = team.store.scores.find([team.channel.id], question=team.question(card).id)
    return {row.who.removeprefix("U0").lower(): row.result for row in found}


def rows(board):
    """Each name's cells: rank, score, Brier and so on."""
    cells = [re.split(r"\s{2,}", line.strip()) for line in board.splitlines()]
    return {row[1].removesuffix(" (you)"): [row[0], *row[2:]] for row in cells if row[4:] and row[0] != "#"}


def settle(team, *lines, ask="Will it ship?", outcome="yes"):
    card = team.ask(ask)
    team.talk(card, *lines)
    team.wait(1)
    team.talk(card, f"ana: resolve {outcome}")
    return card


def test_yes_no_scores_follow_the_time_that_each_forecast_stood(team):
    card = team.ask(f"Will it ship? {TEN_DAYS}")
    team.talk(card, "ana: prior 50%", "ana: 80%", "ben: 40%")
    team.wait(5)
    team.talk(card, "ben: 80%")
    team.wait(9)
    team.talk(card, "ana: resolve yes")
    ana, ben, trail = map(results(team, card).get, ("ana", "ben", TRAIL))
    assert (ana.score.peer, ben.score.peer) == (near(50 * math.log(2)), near(-50 * math.log(2)))
    assert (ana.score.brier, ben.score.brier, trail.score.brier) == (near(0.04), near(0.2), near(0.25))
    assert trail.score.peer == near(50 * math.log(0.5 / math.sqrt(0.32)) + 50 * math.log(0.5 / 0.8))
    assert ben.calls == [(0.4, True, near(0.5)), (0.8, True, near(0.5))]


def density(low, high, x):
    return stats.t(3, math.log(low * high) / 2, math.log(high / low) / 2 / T95).pdf(math.log(x)) / x


KINDS = {
    "yesno": ("Will it ship?", "80%", "40%", "yes", 100 * math.log(2), "no", 100 * math.log(1 / 3)),
    "choice": (
        *("Who wins? options: Acme, Globex, Other", "Acme 60%, Globex 30%", "Acme 20%, Globex 60%"),
        *("Acme", 100 * math.log(3), "Globex", 100 * math.log(1 / 2)),
    ),
    "number": (
        *("How much is it?", "10 to 40", "20 to 80"),
        *("20", 50 * math.log(density(10, 40, 20) / density(20, 80, 20))),
        *("50", 50 * math.log(density(10, 40, 50) / density(20, 80, 50))),
    ),
    "date": (
        *("When will it ship?", "Jan 18 to Feb 17", "Jan 28 to Mar 29"),
        *("Jan 28", 50 * math.log(density(10, 40, 20) / density(20, 80, 20))),
        *("Feb 27", 50 * math.log(density(10, 40, 50) / density(20, 80, 50))),
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_reopening_and_backdating_rescore(team, kind):
    ask, first, second, outcome, peer, other_outcome, other_peer = KINDS[kind]
    card = team.ask(f"{ask} {TEN_DAYS}")
    team.talk(card, f"ana: {first}", f"ben: {second}")
    team.wait(60)
    team.talk(card, f"ana: resolve {outcome}")
    assert results(team, card)["ana"].score.peer == near(peer)
    assert rows(team.run(team.cy, "scores"))["ana"][1] == f"{peer / 4:+.1f}"

    team.talk(card, "ana: reopen")
    assert not results(team, card) and not rows(team.run(team.cy, "scores"))
    team.talk(card, f"ana: resolve {other_outcome}")
    assert results(team, card)["ana"].score.peer == near(other_peer)

    team.talk(card, f"ana: resolve {other_outcome} on Jan 12")
    assert results(team, card)["ana"].score.peer == near(0.45 * other_peer)
    assert results(team, card)["ben"].score.peer == near(-0.45 * other_peer)


def test_what_came_after_the_outcome_was_known_does_not_count(team):
    card = team.ask()
    team.talk(card, "ana: prior 50%", "ana: 60%", "ben: 60%", "ben: evidence 2x early sign")
    team.wait(5)
    team.talk(card, "ben: 99%", "cy: 99%", "cy: evidence 50x it is out", "ana: resolve yes on Jan 10")
    found = results(team, card)
    assert "cy" not in found and found["ben"].score.peer == 0
    assert found["ben"].rated == (near(0), near(1), True)


def test_ranges_hold_or_miss_for_people_the_team_and_the_trail(team):
    lines = "ana: prior 100 to 200", "ana: 10 to 40", "ben: 40 to 80", "cy: 41 to 50"
    card = settle(team, *lines, ask="How many signups?", outcome="40")
    held = {who: result.held for who, result in results(team, card).items()}
    assert held == {"ana": True, "ben": True, "cy": False, TEAM: True, TRAIL: False}
    board = rows(team.run(team.ana, "scores"))
    assert (board["ana"][-1], board["cy"][-1], board["Written reasons"][-1]) == ("1/1", "0/1", "0/1")


def test_a_typo_that_was_undone_is_no_part_of_a_record(team):
    settle(team, "ana: 70%")
    card = settle(team, "ben: 60%", "ana: 7%", "ana: undo")
    assert results(team, card)["ana"].calls == []
    assert rows(team.run(team.ana, "scores"))["ana"][2] == "0.090"


def test_ties_share_a_rank_and_a_lone_forecaster_has_none(team):
    settle(team, "ana: 80%", "ben: 80%", "cy: 20%")
    settle(team, "dee: 99%")
    settle(team, "ana: 1%", "cy: 99%", outcome="ambiguous")
    text = team.run(team.cy, "scores")
    assert {who: cells[0] for who, cells in rows(text).items()} == {
        **{"ana": "1", "ben": "1", "The team": "3", "cy": "4", "dee": "–"}
    }
    assert rows(text)["cy"][1:] == [f"−{25 * math.log(4):.1f}", "0.640", "1"]
    assert "2 resolved questions" in text and "cy (you)" in text


def test_the_board_by_period_and_tag(team):
    settle(team, "ana: 80%", "ben: 20%", ask="Will it ship? tags: launch")
    team.wait(until="2031-04-10T12:00:00+00:00")
    settle(team, "cy: 80%", "dee: 20%", ask="Will they sign? tags: sales")

    def after(caption):
        team.ana.click(team.ana.whispers[-1], caption)
        return rows(team.told(team.ana)).keys() - {"The team"}

    assert len(rows(team.run(team.ana, "scores"))) == 5
    assert after("This quarter") == {"cy", "dee"}
    assert after("Last quarter") == {"ana", "ben"}
    assert after("#sales") == set() and "Nothing that fits" in team.told(team.ana)
    assert after("All time") == {"cy", "dee"}
    assert after("All tags") == {"ana", "ben", "cy", "dee"}


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "UTC", "America/Los_Angeles"])
def test_a_question_belongs_to_the_quarter_in_which_it_closed_wherever_the_reader_is(team, zone):
    asker = team.slack.person("eve", zone="America/Los_Angeles")
    late, early = team.ask("Will it ship by March 31?", by=asker), team.ask("Will they sign by June 30?")
    team.talk(late, "ana: 80%", "ben: 20%")
    team.talk(early, "cy: 80%", "dee: 20%")
    team.wait(until="2031-04-04T12:00:00+00:00")
    team.talk(late, "eve: resolve no")
    team.talk(early, "ana: resolve yes")
    reader = team.slack.person("fay", zone=zone)
    assert rows(team.run(reader, "scores last quarter")).keys() == {"ana", "ben", "The team"}
    assert rows(team.run(reader, "scores this quarter")).keys() == {"cy", "dee", "The team"}


@pytest.mark.parametrize(
    ("prior", "verdict"), [("90%", "reasoning beats your gut"), ("20%", "gut beats your written reasoning")]
)
def test_the_board_says_whether_reasoning_beats_the_gut(team, prior, verdict):
    for n in range(5):
        if n == 1:
            assert "No clear winner yet" in team.run(team.ana, "scores")
        settle(team, f"ana: prior {prior}", f"ana: {55 + n}%", "ben: 60%")
    assert verdict in team.run(team.ana, "scores")


def test_the_viewer_is_shown_however_far_down(team):
    names = [f"p{n}" for n in range(25)]
    settle(team, *(f"{name}: {95 - 3 * n}%" for n, name in enumerate(names)))
    board = rows(team.run(team.slack.person("p23"), "scores"))
    assert board["p23"][0] == "25" and "p22" not in board and "p0" in board


def test_with_the_board_off_nobody_else_is_on_it(team):
    settle(team, "ana: prior 50%", "ben: 80%", "cy: 20%")
    team.run(team.ana, "settings board off")
    text = team.run(team.ben, "scores")
    assert "ben (you)" in text and "Written reasons" in text and not re.search(r"\bcy\b", text)
    assert "The board" not in team.run(team.ben, "digest now")


def test_another_channel_has_its_own_board_but_my_record_spans_both(team):
    settle(team, "ana: 80%", "ben: 20%")
    other = team.slack.channel("other")
    assert not rows(team.run(team.ana, "scores", other))
    assert "1 resolved question" in team.run(team.ana, "me", other)
    team.slack.remove(team.channel, "ana")
    assert "None of your forecasts" in team.run(team.ana, "me", other)


def test_my_record_counts_down_to_a_lesson(team):
    for n in range(12):
        if n == 3:
            assert "at least 7 more" in team.run(team.ana, "me")
        settle(team, "ana: 90%", outcome="yes" if n % 2 else "no")
    text = team.run(team.ana, "me")
    assert "When you say 90% it happens 50% of the time" in text
    assert "When you said about 90%, it happened 50% of the time (12 forecasts)." in text


def test_five_resolved_questions_get_a_plain_sentence_and_a_way_to_the_picture(team):
    for said, outcome in (80, "yes"), (90, "yes"), (70, "no"), (10, "no"):
        settle(team, f"ana: {said}%", outcome=outcome)
    choice = "Who wins? options: Acme, Globex, Initech"
    settle(team, "ana: Acme 70%, Globex 20%", ask=choice, outcome="Acme")
    text = team.run(team.ana, "me")
    assert "So far you have been 80% sure on average, and right 80% of the time." in text
    assert "It is early days" in text and "Brier" not in text
    *blocks, buttons = team.ana.whispers[-1].blocks
    assert [button["value"] for button in buttons["elements"]] == ["me chart"]
    assert "data_visualization" not in {block["type"] for block in blocks}


def test_a_record_of_a_few_ranges_says_how_many_held(team):
    for outcome in 15, 30:
        settle(team, "ana: 10 to 20", ask="How many?", outcome=outcome)
    assert "So far 1 of your 2 ranges held the outcome." in team.run(team.ana, "me")


def test_a_longer_record_earns_praise_and_a_chart_that_it_can_do_without(team):
    for said, yeses in (10, 1), (30, 4), (70, 8), (90, 11):
        for n in range(12):
            settle(team, f"ana: {said}%", outcome="yes" if n < yeses else "no")
    assert "You are well calibrated" in team.run(team.ana, "me")
    said, happened = team.ana.whispers[-1].blocks[1]["chart"]["series"]
    assert [point["value"] for point in said["data"]] == [10, 30, 70, 90]
    assert [point["value"] for point in happened["data"]] == [8, 33, 67, 92]
    team.slack.refuse_charts = True
    assert "about 70%, it happened 67% of the time (12 forecasts)" in team.run(team.ana, "me")


def test_ranges_that_keep_missing_are_a_lesson(team):
    for outcome in 15, 30, 5, 16, 50:
        settle(team, "ana: 10 to 20", ask="How many?", outcome=outcome)
    assert "too narrow. 2 of 5 held" in team.run(team.ana, "me")


def test_overrated_evidence_is_a_lesson(team):
    for n in range(18):
        lines = "ana: prior 50%\nevidence 16x a hunch\n75%"
        settle(team, lines, outcome="yes" if n % 5 else "no")
    assert "Your evidence is half as strong as you rate it" in team.run(team.ana, "me")


def test_a_simulated_quarter(team):
    cards = quarter.play(team, questions=12, days=56)
    assert {team.question(card).ask.kind for card in cards} == {"yesno", "choice", "number", "date"}
    for card in filter(lambda card: team.question(card).resolution, cards):
        people = [result.score for who, result in results(team, card).items() if who[0] != "#"]
        assert sum(score.peer for score in people if score) == near(0)
    board = rows(team.run(team.ana, "scores"))
    scores = [float(cells[1].replace("−", "-")) for cells in board.values()]
    assert {"The team", "Written reasons"} < board.keys() and scores == sorted(scores, reverse=True)
    summaries = [m.words for m in team.slack.messages(team.channel) if m.text.startswith("Forecasts since")]
    assert len(summaries) == 8 and all(len(words.split()) < 300 for words in summaries)
