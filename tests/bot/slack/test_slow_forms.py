"""Forms, when Slack is slow or limits its rate."""

import pytest

from tests.bot.slack.test_forms import LOAD_TEST, fill, opened, started, submitted
from tests.bot.slack.test_shortcuts import CHANCES, as_evidence, as_question, error_beside


def membership_calls(team):
    return [
        call for call in team.slack.calls if call.method in ("conversations.members", "users.conversations")
    ]


def until_form_shows(team, words):
    team.slack.wait_for(lambda: team.ben.modal and words in team.ben.modal.words, timeout=15)


def test_typing_asks_slack_nothing_about_members(team):
    form = opened(team.ben, started(team), "Add evidence")
    before = membership_calls(team)
    assert "43%" in fill(form, LOAD_TEST).words
    assert membership_calls(team) == before


def test_typing_in_a_shortcuts_form_asks_nothing_either(team):
    started(team)
    form = as_evidence(team.ben, team.cy.post(team.channel, "News"))
    fill(form, CHANCES)
    assert [call.method for call in membership_calls(team)] == ["users.conversations"]


def test_a_rate_limit_does_not_block_submitting(team):
    card = started(team)
    form = fill(as_evidence(team.ben, team.cy.post(team.channel, "News")), CHANCES)
    team.slack.fail("conversations.members", 429)
    submitted(form)
    assert team.question(card).last_number == 2


def test_a_rate_limit_lets_in_nobody_who_left_unannounced(team):
    board = team.slack.channel("board", private=True, members=["ana", "ben"])
    form = as_question(team.ben, team.ana.post(board, "Will it rain?"))
    with team.slack.offline():
        team.slack.remove(board, "ben")
    team.slack.fail("conversations.members", 429)
    assert error_beside(form, "")
    assert not team.slack.cards(board)


@pytest.mark.parametrize("seconds", [1.2, 5])
def test_a_modal_that_is_slow_to_open_is_still_filled(team, seconds):
    started(team)
    team.slack.server.slow_replies["views.open"] = seconds
    assert team.ben.shortcut("use_as_evidence", team.cy.post(team.channel, "News")).acked
    until_form_shows(team, "Which question")
    assert not team.ben.whispers


@pytest.mark.parametrize(("method", "how"), [("views.open", "drop"), ("views.update", 429)])
def test_a_lost_answer_or_a_rate_limit_strands_no_modal(team, method, how):
    started(team)
    team.slack.fail(method, how)
    team.ben.shortcut("use_as_evidence", team.cy.post(team.channel, "News"))
    until_form_shows(team, "Which question")


def test_a_form_that_is_slow_to_open_is_not_called_a_failure(team):
    card = started(team)
    team.slack.fail("views.open", 1.2)
    team.ben.click(card, "Add evidence")
    until_form_shows(team, "Add evidence")
    assert not team.ben.whispers
