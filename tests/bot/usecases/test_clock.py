"""The bot's clock jumps a year ahead and back, while Slack's stays right."""

from contextlib import contextmanager

import pytest

from core.results import results
from tests.support.team import DAY


@contextmanager
def a_year_ahead(team):
    team.machine_error = 365 * DAY
    team.wait()
    yield
    team.machine_error = 0
    team.wait()


@contextmanager
def misdating(team):
    """What is stored meanwhile is dated a year ahead, as it can be in a database from the first release."""
    right = team.store.clock
    team.store.clock = lambda: right() + 365 * DAY
    team.wait()
    yield
    team.store.clock = right
    team.wait()


def by_thread(team, card, text):
    team.ben.reply(card, text)


def by_command(team, card, text):
    team.run(team.ben, f"Q1 {text}")


def by_box(team, card, text):
    team.ben.type_in(card, text)


@pytest.mark.parametrize("later", [by_thread, by_command, by_box])
@pytest.mark.parametrize("misdated", [by_command, by_box])
def test_later_forecasts_replace_a_misdated_one(team, misdated, later):
    card = team.ask("Will it ship?")
    with misdating(team):
        misdated(team, card, "10%")
    for percent in 20, 30:
        later(team, card, f"{percent}%")
        assert team.forecasts(card) == {"ben": percent / 100}
    later(team, card, "undo")
    assert team.forecasts(card) == {"ben": 0.2}


def test_a_form_replaces_a_misdated_starting_point_and_title(team):
    card = team.ask("Will it ship?")
    with misdating(team):
        team.run(team.ana, "Q1 prior 10%")
        team.run(team.ana, "Q1 title: Will it sail?")
    team.run(team.ana, "Q1 prior 20%")
    assert team.trail(card) == pytest.approx(0.2)
    team.ana.click(card, "Edit…")
    team.ana.modal.fill("Question", "Will it fly?").submit()
    assert "Will it fly?" in card.text


def test_replies_keep_their_own_order_afterwards(team):
    card = team.ask("Will it ship?")
    oldest = team.ben.reply(card, "5%")
    with misdating(team):
        by_box(team, card, "10%")
    late = team.ben.reply(card, "20%", deliver=False)
    team.ben.reply(card, "30%")
    late.delivery.deliver()
    oldest.edit("6%")
    assert team.forecasts(card) == {"ben": 0.3}


def test_a_command_follows_a_reply_though_our_clock_is_behind(team):
    card = team.ask("Will it ship?")
    team.store.clock = lambda: team.clock() - 30
    by_thread(team, card, "10%")
    by_command(team, card, "20%")
    assert team.forecasts(card) == {"ben": 0.2}


def test_a_misdated_resolution_still_stops_forecasts(team):
    card = team.ask("Will it ship?")
    with misdating(team):
        team.run(team.ana, "Q1 resolve yes")
    by_thread(team, card, "99%")
    assert not team.forecasts(card)


def test_every_timer_comes_back(team):
    card = team.ask("Will it ship? closes: Mar 9 2031 hidden until Feb 1 2031")
    by_box(team, card, "10%")
    timers = "select task, subject, due from timers"
    before = team.store.db.run(timers).fetchall()
    assert {task for task, *_ in before} == {"deadline", "reveal", "digest", "nudge"}
    with misdating(team):
        assert "Closed" in card.words
    assert team.store.db.run(timers).fetchall() == before
    assert "Closes Mar 9" in card.words and "hidden" in card.text


def test_the_next_summary_is_a_new_message(team):
    card = team.ask("Will it ship? 30%")
    with misdating(team):
        pass
    before = len(team.slack.messages(team.channel))
    team.talk(card, "ben: 90%")
    team.wait(7)
    assert len(team.slack.messages(team.channel)) == before + 1


def test_a_forecast_that_followed_a_misdated_one_is_nudged_on_time(team):
    card = team.ask("Will it ship?")
    with misdating(team):
        by_box(team, card, "10%")
    by_box(team, card, "20%")
    team.wait(15)
    assert "You said 20% on Jan 8" in team.ben.dms[-1].words


@pytest.mark.parametrize("slack_answers", [True, False])
def test_what_is_done_during_a_jump_is_dated_and_scored_rightly(team, slack_answers):
    if not slack_answers:
        team.slack.fail("auth.test", 500, times=999)
    with a_year_ahead(team):
        card = team.ask("Will it ship?")
        team.ana.type_in(card, "50%")
        for text in "90%", "10%", "undo":
            by_box(team, card, text)
    assert [entry.at for entry in team.question(card).entries] == pytest.approx([team.clock()] * 5, abs=30)
    team.slack.server.failures.clear()
    team.wait(20)
    team.talk(card, "ana: resolve yes")
    assert results(team.question(card))["U0BEN"].score.points == pytest.approx(58.8, abs=0.1)


@pytest.mark.parametrize("restart", [False, True])
def test_a_jump_reveals_nothing_and_reminds_nobody(team, restart):
    card = team.ask("Will it ship? closes: Mar 9 2031 hidden until Feb 1 2031")
    by_box(team, card, "13%")
    with a_year_ahead(team):
        if restart:
            team.restart()
            team.wait()
        assert "13%" not in card.words + team.run(team.cy, "Q1")
    assert team.slack.messages(team.channel) == [card]
    assert not team.receipts(card) and not team.ben.dms


def test_a_leap_that_slack_confirms_is_believed_before_the_next_command(team):
    team.ask("Will it ship by Jan 10?")
    team.clock.offset += 5 * DAY
    assert "closed on Jan 10" in team.run(team.ben, "Q1 90%")
