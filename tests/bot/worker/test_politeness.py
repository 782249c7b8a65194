"""Many questions at once: one reminder, and no rush to read their threads."""

import pytest

from bot.usecases.threads import rereading

SOON = "closes: Jan 10 2031"


def mentions(team, person, since):
    posts = [call for call in team.slack.calls[since:] if call.method == "chat.postMessage"]
    return sum(str(call.args["blocks"]).count(f"'user_id': '{person.id}'") for call in posts)


def threads_read(team, since):
    calls = team.slack.calls[since:]
    return list(dict.fromkeys(call.args["ts"] for call in calls if call.method == "conversations.replies"))


def test_reminders_that_fall_together_are_one_message(team):
    cards = [team.ask(f"Will part {n} ship? {SOON}", by=team.ben if n % 3 else team.ana) for n in range(12)]
    start = len(team.slack.calls)
    team.wait(3)
    assert (mentions(team, team.ana, start), mentions(team, team.ben, start)) == (1, 1)
    reminder = team.slack.messages(team.channel)[-1]
    assert "12 questions to resolve" in reminder.words and "4 more" in reminder.words
    assert all("Closed" in card.words for card in cards)
    block, button = reminder.controls()[0]
    team.ana.use(reminder, block, button, button)
    assert team.question(cards[0]).resolution
    team.wait(3)
    assert mentions(team, team.ben, start) == 2
    assert any("11 questions to resolve" in message.words for message in team.slack.messages(team.channel))


def test_reminders_in_many_channels_are_one_dm(team):
    for n in range(5):
        team.ask(f"Will part {n} ship? {SOON}", channel=team.slack.channel(f"room{n}"))
    start = len(team.slack.calls)
    team.wait(3)
    assert mentions(team, team.ana, start) == 1
    assert "5 questions to resolve" in team.ana.dms[-1].words


@pytest.fixture
def threads(team, monkeypatch):
    """More questions than are read at once, each with a reply. Slow readings are a minute apart."""
    monkeypatch.setattr(rereading, "READ_AT_ONCE", 2)
    monkeypatch.setattr(rereading, "READING_GAP", 60)
    cards = [team.ask(f"Will part {n} ship?") for n in range(7)]
    for card in cards:
        team.run(team.cy, f"Q{team.question(card).id} prior 50%")
    return [(card, team.talk(card, "ana: evidence 3x", "ben: 60%")) for card in cards]


def test_an_idle_restart_reads_threads_one_at_a_time(team, threads):
    start = len(team.slack.calls)
    team.restart()
    for count in range(len(threads)):
        assert len(threads_read(team, start)) == count
        team.wait(61 / 86400)
    assert threads_read(team, start) == [card.ts for card, _ in reversed(threads)]


def test_changed_threads_are_read_first_and_the_rest_in_the_end(team, threads):
    cards, replies = zip(*threads, strict=True)
    with team.slack.offline():
        team.cy.reply(cards[0], "10%")
        replies[1].delete()
        replies[2].edit("70%")
        team.cy.react(team.slack.thread(cards[3])[1], "arrow_double_up")
    start = len(team.slack.calls)
    team.restart()
    assert set(threads_read(team, start)) == {cards[0].ts, cards[1].ts}
    assert team.forecasts(cards[0])["cy"] == 0.1 and not team.forecasts(cards[1])
    team.wait(1 / 24)
    assert team.forecasts(cards[2]) == {"ben": 0.7} and team.trail(cards[3]) > 0.76


def test_frequent_restarts_still_reach_every_thread(team, threads):
    start = len(team.slack.calls)
    for _ in threads:
        team.restart()
        team.wait(61 / 86400)
    assert len(threads_read(team, start)) == len(threads)
