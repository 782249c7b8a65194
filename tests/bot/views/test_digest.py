"""The periodic summary: when it goes out, and what it holds."""

import json
import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.store.timers import PostDigest
from bot.usecases import routine

MONDAY = "2031-01-13T09:00:01+00:00"
LATER = "closes: Dec 31 2031"


def summaries(team, channel=None):
    return [m for m in team.slack.messages(channel or team.channel) if m.text.startswith("Forecasts since")]


def next_week(team):
    """The words of the coming week's summary, if it has one."""
    before = len(summaries(team))
    team.wait(7)
    return "".join(message.words for message in summaries(team)[before:])


def test_it_is_on_by_default_on_monday_morning_in_the_first_askers_zone(team):
    team.ana.zone = "Asia/Tokyo"
    team.ask()
    team.wait(until="2031-01-13T08:59:00+09:00")
    assert not summaries(team)
    team.wait(until="2031-01-13T09:00:01+09:00")
    (summary,) = summaries(team)
    assert "New\nQ1 Will v2 ship by March 31?" in summary.words
    team.ben.click(summary, "Open questions")
    assert "1 open question" in team.told(team.ben)


@pytest.mark.parametrize(
    ("schedule", "due"),
    [
        ("daily 16:30", "2031-01-08T16:30:00+00:00"),
        ("weekly fri 16:00 Europe/Paris", "2031-01-10T16:00:00+01:00"),
        ("monthly", "2031-02-01T09:00:00+00:00"),
        ("monthly last", "2031-01-31T09:00:00+00:00"),
    ],
)
def test_schedules(team, schedule, due):
    team.ask()
    team.run(team.ana, f"digest {schedule}")
    team.wait(until=(datetime.fromisoformat(due) - timedelta(minutes=1)).isoformat())
    assert not summaries(team)
    team.wait(until=due)
    assert len(summaries(team)) == 1


def test_off_stays_off_and_turning_it_on_again_loses_nothing(team):
    team.run(team.ana, "digest off")
    team.ask()
    assert not next_week(team)
    team.restart()
    team.run(team.ana, "digest weekly")
    assert "Q1" in next_week(team)


@pytest.mark.parametrize("zone", ["America/New_York", "Europe/Berlin"])
@pytest.mark.parametrize("time", ["01:30", "02:30", "09:00"])
@pytest.mark.parametrize("season", [0, 1])
def test_once_a_day_across_daylight_saving_changes(team, zone, time, season):
    eves = {"America/New_York": ((3, 7), (10, 31)), "Europe/Berlin": ((3, 28), (10, 24))}
    start = datetime(2031, *eves[zone][season], 12, tzinfo=ZoneInfo(zone))
    team.wait(until=start.isoformat())
    team.run(team.ana, f"digest daily {time} {zone}")
    for _ in range(3):
        team.ask(f"Will it ship? {LATER}")
        last = team.store.timers.get(PostDigest(channel=team.channel.id)).last
        runs = set()
        for _ in range(48):
            team.wait(1 / 48)
            runs.add(team.store.timers.get(PostDigest(channel=team.channel.id)).last)
        assert len(runs - {last}) == 1
    sent = [datetime.fromtimestamp(float(m.ts), ZoneInfo(zone)) for m in summaries(team)]
    assert [at.date() for at in sent] == [start.date() + timedelta(n) for n in (1, 2, 3)]
    assert f"{sent[0]:%H:%M}" == f"{sent[2]:%H:%M}" == time


def test_once_across_restarts_and_a_long_outage(team):
    team.ask(f"Will it ship? {LATER}")
    team.stop()
    team.clock.set("2031-02-12T15:00:00+00:00")
    for _ in range(2):
        team.start()
        team.wait()
        team.stop()
    assert len(summaries(team)) == 1
    team.start()
    team.ask(f"Will it sell? {LATER}")
    team.wait(until="2031-02-17T09:00:01+00:00")
    assert len(summaries(team)) == 2 and "Q1" not in summaries(team)[1].words


def test_once_if_the_bot_stops_between_queueing_and_sending(team):
    team.ask()
    store = team.store
    team.stop()
    team.clock.set(MONDAY)
    store = type(store)(team.path, team.clock)
    routine.run_due(store)
    store.db.close()
    team.start()
    team.wait()
    assert len(summaries(team)) == 1


@pytest.mark.parametrize("trouble", ["drop", 500])
def test_once_when_slack_fails(team, trouble):
    team.ask()
    team.slack.fail("chat.postMessage", trouble)
    team.wait(until=MONDAY)
    team.wait(1)
    assert len(summaries(team)) == 1


def test_the_biggest_moves_come_with_their_causes(team):
    small, big, gut, sure = (team.ask(f"Will {name} ship? {LATER}") for name in "ABCD")
    team.talk(small, "ana: prior 50%")
    team.talk(big, "ana: prior 20%")
    team.talk(gut, "ana: 30%", "ben: 30%")
    team.talk(sure, "ana: prior 99%")
    next_week(team)
    team.talk(small, "ben: evidence 1.05x a rumour")
    team.talk(big, "ben: evidence 4x load test passed", "cy: evidence 5x against flu", "cy: evidence 3x demo")
    team.talk(big, "dee: evidence 3.5x signed off")
    team.talk(gut, "ana: 32%", "ben: 70% because QA is done")
    team.talk(sure, "ben: evidence 3x on track")
    words = next_week(team)
    assert "Written reasons: 20% → 68% · ▲ For yes (strong): load test passed · ben · e2" in words
    assert "Team: 30% → " in words and "ben said 70%: because QA is done" in words
    assert words.index("Q2") < words.index("Q3") and "Q1" not in words and "Q4" not in words


def test_a_new_question_moves_with_evidence_but_not_with_opening_opinions(team):
    team.talk(team.ask(), "ana: prior 20%", "ben: evidence 3x load test passed")
    team.talk(team.ask("How many signups?"), "ana: prior 10 to 50", "ben: estimate 40 ± 2 the waiting list")
    team.talk(team.ask("Will it rain?"), "ana: 10%", "ben: 90%")
    moves, new = next_week(team).split("New\n")
    assert "20% → 43%" in moves and "22 → 40 " in moves and "the waiting list" in moves
    assert "Q3" in new


def test_resolutions_and_the_boards_changes(team):
    for forecasts in ("ana: 60%", "ben: 50%"), ("ana: 10%", "ben: 90%"):
        card = team.ask("Will it ship?")
        team.talk(card, *forecasts)
        team.wait(1)
        team.talk(card, "ana: resolve yes")
        words = next_week(team)
    assert "Resolved\nQ2 Will it ship?  Yes" in words and "Q1" not in words
    assert "1. ben ▲2" in words and "3. ana ▼2" in words


def test_an_abandoned_channel_falls_silent(team):
    team.talk(team.ask("Will it ship? closes: Feb 14 2031"), "ana: 60%")
    team.wait(until=MONDAY)
    weeks = [next_week(team) for _ in range(12)]
    headings = ["Gone quiet", "Closing soon", "Waiting to be resolved"]
    assert [h for words in weeks for h in headings if h in words] == headings
    assert sum(map(bool, weeks)) == 3
    assert "1 question still to resolve" in team.run(team.ana, "digest now")
    team.ask("Will it sell?")
    assert "Waiting to be resolved\nQ1" in next_week(team)


def test_hidden_forecasts_make_no_difference(team):
    seen = []
    for name, later in ("calm", []), ("busy", ["ben: 99% because I know", "ben: undo", "cy: 3%"]):
        channel = team.slack.channel(name)
        card = team.ask(f"Will it ship? {LATER} hidden", channel=channel)
        team.talk(card, "ana: prior 50%", "ben: 20%", "cy: 20%")
        seen.append((channel, card, later))
    for week in range(5):
        team.wait(7)
        for _, card, later in seen if week in (0, 2) else ():
            team.talk(card, *later, "ana: evidence 3x demo" if week else "ana: any news?")
        calm, busy = (team.run(team.cy, "digest now", channel) for channel, *_ in seen)
        assert calm == busy.replace("Q2", "Q1")
    calm, busy = ([m.text + m.words for m in summaries(team, channel)] for channel, *_ in seen)
    assert calm == [words.replace("Q2", "Q1") for words in busy]
    assert len(calm) == 2 and "20%" not in "".join(calm)


def test_erased_words_leave_it_and_the_rest_stays_as_it_was(team):
    card, other = team.ask(), team.ask("Will it sell? hidden")
    team.talk(other, "ana: 10%", "ana: 90%")
    evidence = team.talk(card, "ana: prior 20%", "ben: evidence 3x the secret deal")
    before = next_week(team)
    team.talk(card, "cy: evidence 10x later news", "ana: resolve yes")
    team.talk(other, "ana: reveal")
    team.ask("Will it last?")
    evidence.delete()
    assert "the secret deal" in before
    assert summaries(team)[0].words == before.replace(": the secret deal", "")


def test_the_preview_is_private_and_takes_nothing_from_the_summary(team):
    assert "Nothing new to report" in team.run(team.ana, "digest now")
    team.ask()
    assert "Q1" in team.run(team.ben, "digest now") and not summaries(team)
    assert "Q1" in next_week(team)
    assert "Nothing new to report" in team.run(team.ben, "digest now")


def test_it_stays_short_with_many_long_questions(team):
    title, options = "very " * 90, ", ".join(f"{'long ' * 13}{n}" for n in "abcdefgh")

    def ask(closes):
        cards = [team.ask(f"Which {title}? options: {options} closes: {closes} 2031") for _ in range(12)]
        for card in cards:
            team.talk(card, f"ana: prior even\n{'long ' * 13}a 50%")
        return cards

    ask("Jan 10"), ask("Feb 3"), ask("Dec 1")
    team.wait(6)
    team.run(team.ana, "digest off")
    team.wait(15)
    for card in ask("Dec 1"):
        team.talk(card, f"ana: evidence 9x for {'long ' * 13}b: {title}\n{'long ' * 13}b 90% because {title}")
    for card in ask("Dec 1"):
        team.talk(card, f"ana: resolve {'long ' * 13}a")
    ask("Dec 1")
    assert team.run(team.ana, "digest now").count("and 9 more") == 6
    assert len(json.dumps(team.ana.whispers[-1].blocks, ensure_ascii=False)) < 12_000


def test_a_report_is_offered_after_a_quiet_week_but_not_after_a_quiet_quarter(team):
    team.talk(team.ask("Will it snow?"), "ben: 40%")
    team.wait(until=MONDAY)
    for _ in range(28):
        team.wait(days=7)
    said = " ".join(json.dumps(message.blocks) for message in team.channel.messages.values())
    assert re.findall(r"Report on (\w+)", said) == ["January", "Q1"]


@pytest.mark.parametrize(("back", "period"), [("2031-02-12", "January"), ("2031-04-09", "Q1")])
def test_a_report_is_offered_although_the_bot_was_down_when_its_period_ended(team, back, period):
    team.talk(team.ask("Will it snow?"), "ben: 40%")
    team.wait(until=MONDAY)
    team.wait(until=f"{back}T12:00:00+00:00")
    team.wait(days=7)
    said = " ".join(json.dumps(message.blocks) for message in team.channel.messages.values())
    assert re.findall(r"Report on (\w+)", said) == [period]
