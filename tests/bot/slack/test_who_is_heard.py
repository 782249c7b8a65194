"""People who post through an integration, bots, and group DMs."""

import pytest


@pytest.mark.parametrize("live", [True, False])
def test_a_person_posting_through_an_integration_is_heard_and_no_bot_is(team, live):
    team.slack.echo = True
    card = team.ask()
    team.ben.reply(card, "70%", via_app=True, deliver=live)
    team.slack.other_bot(team.channel, "20%", card)
    team.slack.other_bot(team.channel, "30%", card, classic=True)
    team.slack.bot_says(team.channel, {"text": "40%"}, card.ts)
    if not live:
        team.restart()
    assert team.forecasts(card) == {"ben": 0.7}


def test_their_edits_and_the_arrows_on_their_messages_count(team):
    card = team.ask()
    team.ben.reply(card, "prior 10%", via_app=True).edit("prior 20%")
    team.cy.react(team.ben.reply(card, "Lemur", via_app=True), "arrow_double_up")
    team.cy.react(team.slack.other_bot(team.channel, "Build passed", card), "arrow_double_up")
    assert team.trail(card) == pytest.approx(0.5)


def test_they_can_address_the_bot(team):
    team.ben.post(team.channel, "@oddsmith list", via_app=True)
    assert "No open questions" in team.told(team.ben)


@pytest.mark.faulty
def test_their_message_is_not_lost_while_slack_cannot_say_who_they_are(team):
    card = team.ask()
    team.slack.fail("users.info", 500)
    message = team.ben.reply(card, "70%", via_app=True)
    assert not message.delivery.acked
    message.redeliver()
    assert team.forecasts(card) == {"ben": 0.7}


@pytest.mark.parametrize("text", ["Will it rain? 30%", ""])
def test_a_question_in_a_group_dm_gets_advice_that_can_be_followed(team, text):
    answer = team.run(team.ana, text, team.ana.group_dm_with(team.ben, team.cy))
    assert "Ask it in a channel" in answer and text in answer and "/invite" not in answer
    assert not team.store.catalogue.find(None)


def test_other_commands_work_in_a_group_dm(team):
    assert "Nudges are on" in team.run(team.ana, "nudges on", team.ana.group_dm_with(team.ben, team.cy))
