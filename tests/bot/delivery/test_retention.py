"""Messages that age out of Slack, with no event, stay in the record."""

import pytest

from bot.store.urgency import Urgency
from bot.usecases.threads.replies import card_lost

UP = "arrow_up_small"
REPLACED = "earlier card is no longer in Slack"


def argued(team):
    card = team.ask()
    lines = "ana: prior 20%", "ben: evidence 3x Lemur", "cy: 30%", "dee: 55%"
    return card, [team.talk(card, line) for line in lines]


@pytest.mark.parametrize("first_left", [0, 2, 3, None])
def test_a_question_outlives_its_card_and_any_part_of_its_thread(team, first_left):
    card, replies = argued(team)
    before = team.question(card).entries
    assert REPLACED not in card.words
    team.slack.age_out(team.channel, None if first_left is None else replies[first_left])
    team.restart()
    (new,) = team.slack.cards(team.channel)
    assert team.question(new).entries == before
    team.talk(new, "ben: evidence 2x")
    assert "Written reasons 60%" in new.text and "Lemur" in new.words and REPLACED in new.words
    team.restart()
    assert team.slack.cards(team.channel) == [new]


def test_a_deletion_counts_when_something_older_is_still_there(team):
    _, replies = argued(team)
    team.slack.age_out(team.channel, replies[1])
    replies[2].delete(deliver=False)
    team.restart()
    (new,) = team.slack.cards(team.channel)
    assert team.forecasts(new) == {"dee": 0.55}
    assert team.trail(new) == pytest.approx(3 / 7)


def test_where_nothing_ages_a_deletion_counts_however_old_the_message(team):
    card, replies = argued(team)
    team.wait(400)
    replies[0].delete(deliver=False)
    team.restart()
    assert not team.question(card).trail.starts


def test_replies_under_an_aged_card_still_count(team):
    card, replies = argued(team)
    team.slack.age_out(team.channel, replies[3])
    team.restart()
    team.talk(card, "ben: 10%")
    assert team.forecasts(team.slack.cards(team.channel)[0])["ben"] == 0.1


def test_arrows_stay_when_their_message_ages_out(team):
    card = team.ask()
    news = team.talk(card, "ana: prior 20%", "ben: Lemur")
    team.cy.react(news, "arrow_double_up")
    late = team.dee.react(news, UP, deliver=False)
    team.slack.age_out(team.channel, team.talk(card, "ana: thanks"))
    late.deliver()
    team.restart()
    (new,) = team.slack.cards(team.channel)
    assert team.trail(new) == pytest.approx(0.5) and "Lemur" in new.words


@pytest.mark.parametrize("refused", [False, True])
def test_an_outcome_is_announced_though_its_card_has_aged_out(team, refused):
    argued(team)
    team.slack.age_out(team.channel)
    if refused:
        team.slack.fail("chat.postMessage", "thread_not_found")
    team.run(team.ana, "Q1 resolve yes")
    (verdict,) = team.slack.messages(team.channel)
    assert verdict.words.startswith("Resolved: Yes")


def test_a_resolved_question_keeps_its_words_and_gets_no_new_card(team):
    card, _ = argued(team)
    team.talk(card, "ana: resolve yes")
    before = team.question(card).entries
    team.slack.age_out(team.channel)
    team.restart()
    assert team.store.questions.get(1).entries == before and not team.slack.messages(team.channel)


def test_questions_that_close_together_without_cards_get_one_reminder(team):
    for part in range(5):
        team.ask(f"Will part {part} ship by Jan 10?")
    team.slack.age_out(team.channel)
    team.wait(3)
    (reminder,) = team.slack.messages(team.channel)
    assert "5 questions to resolve" in reminder.words


def test_a_lone_reminder_brings_its_card_back(team):
    team.ask("Will it ship by Jan 10?")
    team.run(team.ana, "digest off")
    team.wait(3)
    team.slack.age_out(team.channel)
    team.restart()
    team.wait(4)
    (card,) = team.slack.cards(team.channel)
    assert len(team.receipts(card)) == 1


def test_a_replacement_that_nobody_waits_for_goes_behind_a_new_card(team):
    card = team.ask()
    team.server.dispatcher.stop()
    card_lost(team.store, 1, card.ts)
    (queued,) = team.store.outbox.ready(float("inf"), [], 1)
    assert queued.urgency == Urgency.ROUTINE


@pytest.mark.parametrize("outcome", ["hello", "resolve yes"])
def test_asking_for_a_card_that_has_aged_out_posts_it(team, outcome):
    card, _ = argued(team)
    team.talk(card, f"ana: {outcome}")
    team.slack.age_out(team.channel)
    team.run(team.cy, "Q1")
    (new,) = team.slack.cards(team.channel)
    assert REPLACED in new.words


def test_a_chart_is_not_said_to_be_in_a_thread_that_has_gone(team):
    argued(team)
    team.slack.age_out(team.channel)
    assert team.run(team.cy, "Q1 chart") == "It is in the channel."
    assert len(team.slack.cards(team.channel)) == 1


@pytest.mark.parametrize(
    ("error", "times"),
    [("thread_not_found", 2), ("restricted_action_thread_locked", 1), ("restricted_action_thread_locked", 3)],
)
def test_a_verdict_that_its_thread_refuses_is_posted_in_the_channel_however_late(team, error, times):
    team.ask("Will it rain? 30%")
    team.slack.fail("chat.postMessage", error, times=times)
    team.run(team.ana, "Q1 resolve yes")
    _, verdict = team.slack.messages(team.channel)
    assert verdict.words.startswith("Resolved: Yes")
