"""Edits, deletions, repeats and messages out of order."""

import itertools

import pytest


def test_an_edit_keeps_the_number_and_corrects_the_receipt(team):
    card = team.ask()
    team.ana.reply(card, "prior 20%")
    message = team.ben.reply(card, "evidence 30x")
    team.ana.reply(card, "evidence 1x given e2")
    message.edit("evidence 3x")
    assert [line.number for line in team.question(card).trail.lines] == [1, 2, 3]
    assert len(team.receipts(card)) == 3
    assert (
        team.receipts(card)[1]
        == "e2 · ▲ Strong evidence for yes (3×) · written reasons 88% → 43% (corrected)\nWhy?"
    )


def test_lines_that_an_edit_leaves_alone_keep_their_numbers(team):
    card = team.ask()
    message = team.ana.reply(card, "prior 20%\nevidence 2x one\nevidence 3x two")
    message.edit("prior 20%\nevidence 5x new\nevidence 3x two\nevidence 2x one")
    assert {line.label: line.number for line in team.question(card).trail.evidence} == {
        "one": 2,
        "two": 3,
        "new": 4,
    }


def test_an_edit_into_a_mistake_leaves_the_trail_and_says_so(team):
    card = team.ask()
    team.ana.reply(card, "prior 20%").edit("prior 150%")
    assert team.trail(card) == 0.2
    assert "earlier version" in team.told(team.ana)


def test_talk_can_be_edited_into_a_forecast_and_back(team):
    card = team.ask()
    message = team.ben.reply(card, "let me think")
    message.edit("60%")
    assert (team.forecasts(card), message.reactions) == ({"ben": 0.6}, ["white_check_mark"])
    message.edit("never mind, wrong thread")
    assert (team.forecasts(card), message.reactions) == ({}, [])


def test_correcting_an_old_forecast_does_not_displace_a_newer_one(team):
    card = team.ask()
    old = team.ben.reply(card, "10%")
    new = team.ben.reply(card, "60%")
    old.edit("15%")
    assert team.forecasts(card) == {"ben": 0.6}
    new.delete()
    assert team.forecasts(card) == {"ben": 0.15}


def test_a_late_forecast_does_not_displace_a_newer_one(team):
    card = team.ask()
    late = team.ben.reply(card, "10%", deliver=False)
    team.ben.reply(card, "60%")
    late.delivery.deliver()
    assert team.forecasts(card) == {"ben": 0.6}


@pytest.mark.parametrize(
    ("edits", "trail"),
    [(["prior 30%", "prior 40%"], 0.4), (["prior 30%", None], None), (["prior 30%", "prior 400%"], 0.3)],
)
def test_the_last_version_stands_in_any_order_of_events(team, edits, trail):
    for order in itertools.permutations(range(3)):
        card = team.ask()
        message = team.ana.reply(card, "prior 20%", deliver=False)
        events = [message.delivery]
        events += [message.edit(text, False) if text else message.delete(False) for text in edits]
        for index in order + order:
            assert events[index].deliver().acked
        assert team.trail(card) == trail, order


def test_an_unfurl_changes_nothing(team):
    card = team.ask()
    message = team.ana.reply(card, "evidence 3x https://example.com/report")
    entries, calls = team.question(card).entries, len(team.slack.calls)
    message.unfurl()
    assert (team.question(card).entries, len(team.slack.calls)) == (entries, calls)


def test_editing_an_undo_does_not_undo_again(team):
    card = team.ask()
    undo = team.talk(card, "ana: prior 20%", "ana: evidence 3x", "ana: undo")
    undo.edit("Undo")
    assert team.trail(card) == 0.2


def test_after_resolution_neither_edits_nor_deletions_change_a_number(team):
    card = team.ask()
    forecast, prior = team.ben.reply(card, "10% because Quokka"), team.ben.reply(card, "prior 20%")
    resolution = team.ana.reply(card, "resolve yes")
    prior.edit("prior 90%")
    forecast.delete()
    resolution.delete()
    assert (team.trail(card), team.forecasts(card)) == (0.2, {"ben": 0.1})
    assert team.question(card).resolution
    assert "Quokka" not in str(team.question(card).entries)
    team.ana.reply(card, "reopen")
    assert team.forecasts(card) == {}


def test_a_deletion_that_breaks_the_trail_is_obeyed_and_explained(team):
    card = team.ask()
    team.talk(card, "ana: path 70% exclusive")
    replacement = team.talk(card, "ana: path 20% exclusive replaces e1")
    team.talk(card, "ana: path 50%")
    replacement.delete()
    assert team.trail(card) is None
    assert "come to 120%" in card.words
    team.ana.reply(card, "retract e1")
    assert team.trail(card) == 0.5


def test_an_accepted_offer_belongs_to_its_message(team):
    card = team.ask()
    message = team.ben.reply(card, "70")
    offer = team.ben.whispers[-1]
    team.ben.click(offer, "70%").redeliver()
    assert team.forecasts(card) == {"ben": 0.7}
    assert len(team.question(card).entries) == 2
    assert offer.gone
    message.delete()
    assert team.forecasts(card) == {}


def test_an_offer_lapses_when_its_message_is_corrected(team):
    card = team.ask()
    message = team.ben.reply(card, "70")
    offer = team.ben.whispers[-1]
    message.edit("20%")
    team.ben.click(offer, "70%")
    assert team.forecasts(card) == {"ben": 0.2}


def test_an_offer_can_be_turned_down(team):
    card = team.ask()
    team.ben.reply(card, "70")
    offer = team.ben.whispers[-1]
    team.ben.click(offer, "No, leave it")
    assert offer.gone
    assert team.forecasts(card) == {}


def test_broadcasts_and_files_count_and_other_bots_do_not(team):
    card = team.ask()
    team.ana.reply(card, "10%", broadcast=True)
    team.ben.reply(card, "20%", file="plan.pdf")
    team.slack.other_bot(team.channel, "90%", thread=card)
    team.slack.other_bot(team.channel, "90%", thread=card, classic=True)
    assert team.forecasts(card) == {"ana": 0.1, "ben": 0.2}


def test_an_edit_does_not_bring_back_what_was_retracted(team):
    card = team.ask()
    message = team.ben.reply(card, "prior 20%\nevidence 100x rumour")
    team.ana.reply(card, "retract e2")
    message.edit("prior 25%\nevidence 100x rumor")
    assert team.trail(card) == 0.25


def test_a_late_undo_takes_back_what_came_before_it(team):
    card = team.ask()
    team.talk(card, "ben: prior 20%", "ben: evidence 30x wrong")
    undo = team.ben.reply(card, "undo", deliver=False)
    team.ben.reply(card, "evidence 3x right")
    undo.delivery.deliver()
    assert team.trail(card) == pytest.approx(3 / 7)


def test_a_deadline_follows_its_messages_last_version_but_not_past_a_newer_one(team):
    card = team.ask()
    message = team.ana.reply(card, "closes Apr 15")
    message.edit("closes Jan 20")
    message.edit("closes Apr 15")
    assert "Closes Apr 15" in card.words
    team.ana.reply(card, "closes May 1")
    message.edit("closes Apr 16")
    assert "Closes May 1" in card.words
    assert "that one stands" in team.told(team.ana)


def test_editing_a_retraction_says_that_the_first_one_stands(team):
    card = team.ask()
    team.talk(card, "ana: prior 20%\nevidence 2x\nevidence 3x", "ana: retract e2").edit("retract e3")
    assert team.trail(card) == 0.2
    assert "cannot take back" in team.told(team.ana)


def test_a_former_owner_cannot_edit_the_criteria_away(team):
    card = team.ask()
    criteria = team.talk(card, "ana: resolves if it is generally available")
    team.ana.reply(card, "owner @ben")
    criteria.edit("never mind")
    assert "generally available" in card.words


def test_what_was_said_before_a_resolution_counts_though_it_arrives_after(team):
    card = team.ask("Will it rain? 50%")
    prior, late = team.ben.reply(card, "prior 20%"), team.ben.reply(card, "99%", deliver=False)
    edit = prior.edit("never mind", deliver=False)
    team.wait(days=1)
    team.ana.reply(card, "resolve yes")
    late.delivery.deliver()
    edit.deliver()
    assert team.trail(card) is None
    assert "🏆 ben" in "".join(team.receipts(card))


def test_an_edit_after_a_resolution_changes_nothing_when_both_are_caught_up(team):
    card = team.ask()
    forecast = team.ben.reply(card, "10%")
    with team.slack.offline():
        team.ana.reply(card, "resolve yes")
        team.wait(days=1)
        forecast.edit("99%")
    team.restart()
    assert team.forecasts(card) == {"ben": 0.1}
