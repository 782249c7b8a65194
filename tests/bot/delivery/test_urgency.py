"""What a person is waiting for goes first, and finds Slack's rate limits unspent."""

import pytest

from bot import requests as r
from bot.delivery import headroom
from bot.store import Store
from bot.store.jobs import Post, PostCard, Route, UpdateCard
from tests.support.team import Team

NEVER = float("inf")


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "oddsmith.db")
    yield store
    store.db.close()


def queue_routine_work(store, channel, questions):
    with store.write():
        for count, id in enumerate(questions):
            store.outbox.add(channel, Post(key=f"reminder {count}", look=r.Reminder(), question=id))
            store.outbox.add(channel, UpdateCard(question=id))


def test_a_card_goes_before_a_receipt_and_both_before_500_reminders(store):
    queue_routine_work(store, "C1", range(500))
    receipt = Post(key="receipt", look=r.Receipt(source="1.0"), question=7)
    card = PostCard(question=500, asker=Route(person="U1"))
    store.outbox.add("C1", receipt)
    store.outbox.add("C1", card)
    store.outbox.add("C1", UpdateCard(question=499), awaited=True)
    order = []
    for _ in range(3):
        (first,) = store.outbox.ready(NEVER, [], 1)
        order.append(first.job)
        store.outbox.finish(first)
    assert order == [UpdateCard(question=499), card, receipt]


def test_routine_updates_leave_part_of_every_minute_free_and_are_never_starved(store, monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(headroom, "monotonic", lambda: now[0])
    store.outbox.add("C1", UpdateCard(question=1))
    store.outbox.add("C1", UpdateCard(question=2), awaited=True)
    awaited, routine = store.outbox.ready(NEVER, [], 2)
    room, sent = headroom.Headroom(), []
    for second in range(600):
        now[0] += 1
        if second >= 300:
            assert room.claim(awaited) == 0
        while not room.claim(routine):
            sent.append(second)
    assert max(len([at for at in sent if start <= at < start + 60]) for start in range(600)) <= 36
    assert len([at for at in sent if at < 300]) >= 140
    assert len([at for at in sent if at >= 400]) == 20


def test_under_slacks_limits_people_are_served_while_routine_work_waits(slack, tmp_path):
    team = Team(slack, tmp_path / "oddsmith.db", paced=True)
    team.start()
    cards = [team.ask(f"Will team {number} ship?") for number in range(60)]
    team.patient, slack.server.limited = False, True
    queue_routine_work(team.store, team.channel.id, range(1, 61))
    slack.wait_for(lambda: len(slack.server.accepted.get(("chat.update", None), ())) >= 30, timeout=30)
    team.ben.reply(cards[-1], "prior 20%")
    team.ana.command(team.channel, "Will it rain?")
    slack.wait_for(lambda: len(slack.cards(team.channel)) == 61, timeout=30)
    slack.wait_for(lambda: team.receipts(cards[-1]) and "Written reasons 20%" in cards[-1].text, timeout=30)
    assert team.store.outbox.backlog().waiting > 60
    team.stop()
