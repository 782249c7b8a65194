"""Errors that pass, and errors that nobody has seen before, lose nothing."""

import pytest

from bot.worker import courier

PASSING = [
    *("rate_limited", "message_limit_exceeded", "org_login_required", "update_failed"),
    *("external_channel_migrating", "a_name_from_next_year"),
]


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(courier, "FIRST_RETRY", 0.001)


@pytest.mark.parametrize("error", PASSING)
def test_a_verdict_and_its_card_outlast_a_passing_error(team, error):
    card = team.ask("Will it rain? 30%")
    for method in "chat.postMessage", "chat.update":
        team.slack.fail(method, error, times=2)
    team.ana.reply(card, "resolve yes")
    assert "Resolved" in card.words
    assert len(team.receipts(card)) == 1


def test_an_unfamiliar_error_that_lasts_is_tried_seldom_but_never_dropped(team, monkeypatch):
    monkeypatch.setattr(courier, "UNFAMILIAR_TRIES", 3)
    card = team.ask("Will it rain? 30%")
    team.slack.fail("chat.postMessage", "a_name_from_next_year", times=4)
    team.ana.reply(card, "resolve yes")
    assert not team.receipts(card)
    team.restart()
    assert len(team.receipts(card)) == 1


def test_the_asker_hears_why_a_card_is_late(team):
    team.slack.fail("chat.postMessage", "message_limit_exceeded", times=7)
    team.ask()
    (whisper,) = [whisper for whisper in team.ana.whispers if "message_limit_exceeded" in whisper.words]
    assert "Q1 is saved" in whisper.words
