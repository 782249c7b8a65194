"""Looking after a question, and the channel's own commands."""

import pytest


@pytest.mark.parametrize(
    "line",
    ["title Will v3 ship?", "closes Apr 15", "resolves if it is out", "tags x", "owner @ben", "resolve no"],
)
def test_only_the_asker_or_an_admin_manages(team, line):
    card = team.ask()
    team.ben.reply(card, line)
    assert "Only the asker" in team.told(team.ben)
    assert len(team.question(card).entries) == 1
    team.slack.person("cy", admin=True).reply(card, line)
    assert len(team.question(card).entries) == 2
    assert "cy" in team.receipts(card)[-1]


def test_another_workspaces_admin_is_no_admin_here(team):
    card = team.ask()
    team.slack.person("eve", admin=True, external=True).reply(card, "resolve yes")
    assert not team.question(card).resolution


def test_a_change_of_meaning_is_announced_and_kept(team):
    card = team.ask()
    team.talk(card, "ana: title Will v3 ship by March 31?", "ana: closes Apr 15", "ana: owner @ben")
    assert "from “Will v2 ship by March 31?” to “Will v3 ship by March 31?”" in team.receipts(card)[0]
    assert "Closes Apr 15 · Asked by ben" in card.words
    team.ben.reply(card, "resolve no")
    assert "Resolved: No" in card.text


def test_a_question_cannot_be_handed_to_nobody(team):
    card = team.ask()
    team.ana.reply(card, "owner @nobody")
    assert "cannot tell who" in team.told(team.ana)
    assert team.question(card).owner == team.ana.id


def test_reopening_corrects_the_announcement(team):
    card = team.ask()
    team.talk(card, "ana: resolve no")
    team.ana.click(card, "Reopen")
    assert "has since been reopened" in team.receipts(card)[0]
    assert "Resolved" not in card.words


def test_after_the_deadline_anyone_resolves_with_one_click(team):
    card = team.ask()
    team.wait(until="2031-04-01T00:00:01+00:00")
    team.ben.click(card, "Resolve: Yes")
    assert "Resolved: Yes" in card.text


def test_deleting_a_question_is_confirmed_and_complete(team):
    card = team.ask()
    team.talk(card, "ben: prior 20%", "ana: delete question")
    assert not card.gone
    team.ana.click(team.ana.whispers[-1], "Delete Q1")
    assert team.slack.cards(team.channel) == []
    assert team.receipts(card) == []
    assert "no Q1" in team.run(team.ana, "Q1")
    assert team.ask().text.startswith("Q2")


def test_the_deadline_is_in_the_askers_zone(team):
    card = team.ask(by=team.slack.person("cy", zone="Asia/Tokyo"))
    team.wait(until="2031-03-31T14:59:00+00:00")
    team.ben.reply(card, "60%")
    team.wait(until="2031-03-31T15:01:00+00:00")
    team.ben.reply(card, "90%")
    assert team.forecasts(card) == {"ben": 0.6}
    assert "closed on Mar 31" in team.told(team.ben)


def test_people_are_told_what_was_assumed_when_their_profile_is_missing(team):
    team.slack.fail("users.info", 500, times=9)
    assert "UTC" in team.run(team.ana, "Will it rain by Friday?")
    assert "assumed not" in team.run(team.ben, "Q1 resolve yes")
    assert "UTC" not in team.run(team.ben, "Q1 60%")


def test_list_search_and_show(team):
    team.ana.reply(team.ask("Will Acme renew? tags: sales"), "evidence 2x Überraschung")
    team.ana.reply(team.ask("Will it rain? 30%"), "resolve no")
    assert "Acme" in team.run(team.ben, "list")
    assert "rain" not in team.run(team.ben, "list")
    assert "Resolved: No" in team.run(team.ben, "list resolved")
    assert "No open questions of yours" in team.run(team.ben, "list mine")
    assert "Acme" in team.run(team.ben, "list tag sales")
    assert "Acme" in team.run(team.ben, "search ÜBERRASCHUNG acme")
    assert "0 questions" in team.run(team.ben, "search %")
    assert "Will it rain?" in team.run(team.ben, "Q2")


def test_a_long_list_is_paged(team):
    team.ask("\n".join(f"Will thing {n} happen?" for n in range(15)))
    assert "thing 0 " not in team.run(team.ben, "list")
    team.ben.click(team.ben.whispers[-1], "Next")
    assert "thing 0 " in team.told(team.ben)


def test_settings_change_the_channels_defaults(team):
    team.run(team.ben, "settings")
    team.ben.click(team.ben.whispers[-1], "Hide forecasts")
    team.ben.click(team.ben.whispers[-1], "Use reactions")
    card = team.ask()
    message = team.ana.reply(card, "prior 20%")
    assert "hidden" in card.words
    assert (message.reactions, team.receipts(card)) == (["white_check_mark"], [])
    assert "hidden" not in team.ask("Will it rain? visible").words


def test_a_private_question_in_the_bots_dm(team):
    team.ana.post(team.ana.dm, "Will I finish the book by June?")
    team.ana.click(team.ana.whispers[-1], "Ask it")
    (card,) = team.slack.cards(team.ana.dm)
    team.ana.reply(card, "prior 20%")
    team.ana.type_in(card, "35")
    assert "Team 35% · Written reasons 20%" in card.text
    assert "no Q1" in team.run(team.ana, "Q1")


@pytest.mark.parametrize(
    ("question", "typed", "shown"),
    [
        ("Will it rain?", "70", "70%"),
        ("Which wins? options: Acme, Globex", "Acme 60%", "Acme 60%"),
        ("How many signups?", "10 to 40", "20 (10 to 40)"),
        ("When will v2 ship?", "Mar 1 to Jun 1", "(Mar 1 to Jun 1)"),
    ],
)
def test_the_box_takes_a_forecast_of_every_kind(team, question, typed, shown):
    card = team.ask(question)
    team.ben.type_in(card, typed)
    assert shown in card.text
    assert f"Recorded on Q1: {typed}" in team.told(team.ben)
    team.ben.click(card, "Withdraw my forecast")
    assert team.forecasts(card) == {}


def test_backdating_is_shown_bounded_and_changed_only_by_the_asker(team):
    card = team.ask("Will it rain by Jan 20? 30%")
    team.wait(days=20)
    assert "before the question was asked" in team.run(team.ana, "Q1 resolve yes on Jan 1")
    team.ana.reply(card, "resolve yes on Jan 15")
    assert "Resolved by ana, as of Jan 15" in team.receipts(card)[-1]
    assert "Only the asker" in team.run(team.ben, "Q1 resolve yes on Jan 9")


def test_a_replacement_is_announced_even_with_receipts_off(team):
    card = team.ask()
    team.run(team.ben, "settings receipts off")
    team.talk(card, "ana: prior 20%", "ana: evidence 3x", "ben: evidence 1x replaces e2")
    assert "replaces e2" in team.receipts(card)[-1]
