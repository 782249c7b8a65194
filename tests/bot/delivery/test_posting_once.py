"""A post that may have got through is looked for wherever it could have landed."""

import threading

import pytest

from bot.slack.messenger import SlackMessenger
from bot.store.jobs import PostCard, UpdateCard
from bot.store.outbox import Outbox
from bot.usecases.threads.replies import card_lost


def receipts(team):
    """The receipts for e1, in any thread or none."""
    posts = [message for message in team.channel.messages.values() if message.from_bot]
    return [post for post in posts if "e1 · " in post.words and post not in team.slack.cards(team.channel)]


def lose_the_answer(team):
    """Slack takes the next post, and the bot never hears so. It cannot look for the post until `resume`."""
    team.patient = False
    team.slack.fail("chat.postMessage", "drop")
    for method in "conversations.replies", "conversations.history":
        team.slack.fail(method, "service_unavailable", times=1000)


def resume(team):
    team.stop()
    team.slack.heal()
    team.start()


def test_a_reply_that_landed_in_the_channel_is_not_posted_again(team):
    card = team.ask()
    message = team.ana.reply(card, "prior 20%", deliver=False)
    team.slack.age_out(team.channel)
    lose_the_answer(team)
    message.delivery.deliver()
    team.slack.wait_for(lambda: receipts(team))
    resume(team)
    assert len(receipts(team)) == 1


@pytest.mark.parametrize("leaves_a_thread", [True, False])
def test_a_receipt_is_not_posted_again_under_the_card_that_replaces_its_own(team, leaves_a_thread):
    card = team.ask()
    if leaves_a_thread:
        team.slack.age_out(team.channel, team.ben.reply(card, "hello"))
    else:
        team.slack.age_out(team.channel)
    lose_the_answer(team)
    team.slack.fail("chat.update", "service_unavailable", times=1000)  # so the card's loss is learnt later
    team.ana.command(team.channel, "Q1 prior 20%")
    team.slack.wait_for(lambda: receipts(team))
    card_lost(team.store, 1, card.ts, awaited=True)
    team.slack.wait_for(lambda: team.store.questions.card(1))
    resume(team)
    assert len(receipts(team)) == len(team.slack.cards(team.channel)) == 1


def test_an_unconfirmed_post_that_is_past_editing_is_replaced(team):
    card = team.ask()
    lose_the_answer(team)
    team.ana.reply(card, "prior 20%")
    team.slack.wait_for(lambda: receipts(team) and "Written reasons 20%" in card.text)
    team.stop()
    team.slack.heal()
    team.slack.fail("chat.update", "edit_window_closed", times=2)
    team.start()
    assert len(receipts(team)) == 1


def test_a_card_that_changes_on_its_way_to_slack_is_updated_once_it_is_there(team, monkeypatch):
    part = team.ask()
    team.ana.reply(part, "prior 50%")
    team.settle()
    drawn, may_arrive, post = threading.Event(), threading.Event(), SlackMessenger.post

    def slowly(*arguments):
        drawn.set()
        may_arrive.wait(30)
        return post(*arguments)

    monkeypatch.setattr(SlackMessenger, "post", slowly)
    team.patient = False
    team.ana.command(team.channel, "Will the rest follow? depends on Q1")
    assert drawn.wait(30)
    team.ana.reply(part, "evidence 3x")
    team.slack.wait_for(lambda: team.store.questions.get(2).latest.trail == pytest.approx(0.75))
    team.slack.wait_for(lambda: not team.store.outbox.waiting(UpdateCard(question=2), team.channel.id))
    may_arrive.set()
    team.settle()
    assert "Written reasons 75%" in team.slack.cards(team.channel)[1].text


def test_a_receipt_is_posted_although_its_card_is_lost_while_its_thread_is_chosen(team, monkeypatch):
    card, waiting = team.ask(), Outbox.waiting
    team.settle()
    loss = threading.Thread(target=card_lost, args=(team.store, 1, card.ts))

    def then_lose_the_card(outbox, job, channel):
        found = waiting(outbox, job, channel)
        if isinstance(job, PostCard) and not loss.ident:
            loss.start()
            loss.join()
        return found

    monkeypatch.setattr(Outbox, "waiting", then_lose_the_card)
    team.ana.command(team.channel, "Q1 prior 50%")
    team.settle()
    assert loss.ident
    assert len(receipts(team)) == 1
