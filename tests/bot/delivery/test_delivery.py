"""What happens when Slack, the network or the disk misbehaves."""

import sqlite3
from contextlib import closing

import pytest

from bot.delivery import pace
from bot.store import database
from bot.worker import courier

both_transports = pytest.mark.parametrize("team", ["http", "socket"], indirect=True)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(courier, "FIRST_RETRY", 0.01)
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.2)


def calls(team, method):
    return [call for call in team.slack.calls if call.method == method]


@both_transports
def test_every_event_can_come_three_times(team):
    card = team.ask()
    for text in "prior 20%", "evidence 3x", "why", "prior 150%", "70", "60%":
        message = team.ben.reply(card, text)
        assert message.delivery.redeliver().redeliver().acked
    assert (len(team.receipts(card)), len(team.ben.whispers), len(team.question(card).entries)) == (3, 2, 4)


@both_transports
def test_a_retry_may_be_the_only_delivery(team):
    card = team.ask()
    with team.slack.offline() as missed:
        team.ben.reply(card, "60%")
    missed[0].redeliver()
    assert team.forecasts(card) == {"ben": 0.6}


def test_a_mention_of_the_bot_counts_once(team):
    card = team.ask()
    message = team.ben.reply(card, "evidence 3x told <@U0BOT>", raw=True, deliver=False)
    mention = team.slack.event(message.delivery.body["event"] | {"type": "app_mention"})
    assert mention.deliver().acked and message.delivery.deliver().acked and mention.deliver().acked
    assert len(team.receipts(card)) == 1


def test_the_bots_own_activity_starts_no_loop(team):
    team.slack.echo = True
    card = team.ask()
    team.talk(card, "ana: prior 20%", "ana: why")
    team.slack.wait_for(lambda: team.slack._courier._work_queue.empty())
    team.settle()
    assert len(team.receipts(card)) == 2


@pytest.mark.parametrize("how", ["drop", 500, "internal_error"])
def test_an_uncertain_post_is_neither_lost_nor_repeated(team, how):
    team.slack.fail("chat.postMessage", how)
    card = team.ask()
    team.slack.fail("chat.postMessage", how)
    team.ana.reply(card, "prior 20%")
    assert (len(team.slack.cards(team.channel)), len(team.receipts(card))) == (1, 1)


def test_replies_under_an_unconfirmed_card_are_caught_up(team):
    team.patient = False
    team.slack.fail("chat.postMessage", "drop")
    team.slack.fail("conversations.history", 0.3)
    team.ana.command(team.channel, "Will it rain?")
    (card,) = team.slack.wait_for(lambda: team.slack.cards(team.channel))
    team.ben.reply(card, "60%")
    team.settle()
    assert team.forecasts(card) == {"ben": 0.6}


def test_retry_after_is_obeyed_and_holds_up_nothing_else(team):
    card = team.ask()
    team.patient = False
    team.slack.fail("chat.postMessage", 429)
    team.ana.reply(card, "prior 20%\nevidence 3x")
    team.slack.wait_for(lambda: "43%" in card.text and len(calls(team, "chat.postMessage")) == 2)
    team.ana.reply(card, "evidence 2x")
    team.settle(within=2)
    _, refused, retried, _ = calls(team, "chat.postMessage")
    assert retried.at - refused.at >= team.slack.retry_after
    assert [receipt[:2] for receipt in team.receipts(card)] == ["e1", "e3"]


def test_one_failing_message_steps_aside(team):
    card = team.ask()
    team.patient = False
    team.slack.fail("chat.postMessage", 500, times=5)
    team.talk(card, "ana: prior 20%", "ana: evidence 3x")
    team.settle()
    assert [receipt[:2] for receipt in team.receipts(card)] == ["e2", "e1"]


def test_a_refused_message_or_a_dead_channel_blocks_nothing(team):
    other = team.slack.channel("other")
    card, elsewhere = team.ask(), team.ask(channel=other)
    team.slack.fail("chat.postMessage", "restricted_action_thread_locked", channel=team.channel)
    team.slack.fail("chat.postMessage", 500, times=99, channel=other)
    team.patient = False
    team.ana.reply(elsewhere, "prior 10%")
    team.talk(card, "ana: prior 20%", "ana: evidence 3x")
    team.slack.wait_for(lambda: team.receipts(card))
    assert team.receipts(card)[0].startswith("e2")


def test_a_burst_on_one_card_collapses_into_few_updates(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(pace, "monotonic", lambda: now[0])
    pacer, sent, waiting = pace.Pace(pace.CARD_GAPS), [], False
    for tick in range(2000):
        now[0] = tick / 100
        waiting |= tick < 1000 and tick % 20 == 0  # 50 forecasts in 10 seconds
        if waiting and not pacer.wait(1):
            pacer.sent(1)
            sent.append(now[0])
            waiting = False
    assert sent == [0, 1, 3, 7, 12]


def test_changes_made_while_a_card_updates_are_not_lost(team):
    card = team.ask()
    team.patient = False
    team.slack.fail("chat.update", 0.3)
    for percent in range(10, 20):
        team.ben.reply(card, f"{percent}%")
    team.settle()
    assert "Team 19%" in card.text
    assert len(calls(team, "chat.update")) < 10


def history_of_a_week(team):
    card = team.ask()
    for percent in 20, 30, 50, 40:
        team.wait(days=1)
        team.ben.reply(card, f"{percent}%")
    team.ben.reply(card, "why")
    return team.slack.thread(card)[-1]


def test_history_is_slacks_own_chart(team):
    (chart,) = [b for b in history_of_a_week(team).blocks if b["type"] == "data_visualization"]
    assert [point["value"] for point in chart["chart"]["series"][0]["data"]] == [20, 30, 50, 40]


def test_a_refused_chart_is_left_out(team):
    team.slack.refuse_charts = True
    why = history_of_a_week(team)
    assert "Team 40%" in why.text
    assert "The workings" in why.words and "History" not in why.words


def test_a_message_refused_for_its_size_goes_as_text(team):
    card = team.ask()
    team.slack.fail("chat.postMessage", "msg_blocks_too_long")
    team.ana.reply(card, "prior 20%")
    assert "Start at 20%" in team.receipts(card)[0]


@pytest.mark.parametrize("heard", [True, False])
@pytest.mark.parametrize("has_replies", [True, False])
def test_a_deleted_card_is_posted_again_with_its_data(team, heard, has_replies):
    card = team.ask("Will it rain? 30%")
    if has_replies:
        team.ben.reply(card, "hello")
    card.delete(deliver=heard)
    team.ben.command(team.channel, "Q1 prior 20%")
    (new,) = team.slack.cards(team.channel)
    assert new is not card
    assert "Team 30% · Written reasons 20%" in new.text
    team.ben.reply(new, "evidence 3x")
    assert team.trail(new) == pytest.approx(3 / 7)


def test_an_archived_channel_keeps_its_data_and_resumes(team):
    card = team.ask("Will it rain by Friday? 30%")
    team.slack.archive(team.channel)
    team.wait(days=7)
    assert team.store.outbox.backlog()[0] == 0
    team.slack.unarchive(team.channel)
    assert "Closed Jan 10" in card.words


def test_a_removed_bot_catches_up_when_invited_back(team):
    card = team.ask()
    team.slack.remove(team.channel)
    team.ben.reply(card, "60%")
    team.restart()
    assert team.forecasts(card) == {}
    team.slack.invite(team.channel)
    assert "Team 60%" in card.text


def test_a_channel_keeps_its_questions_when_its_id_changes(team):
    card = team.ask()
    message = team.ana.reply(card, "prior 20%")
    team.run(team.ana, "settings board off")
    team.slack.change_id(team.channel)
    message.edit("prior 30%")
    assert "Written reasons 30%" in card.text
    assert "Will v2 ship" in team.run(team.ben, "list")
    assert not team.store.channels.settings(team.channel.id).board


@pytest.mark.faulty
def test_a_revoked_token_loses_nothing(team, caplog):
    card = team.ask()
    message = team.ana.reply(card, "prior 20%", deliver=False)
    assert team.slack.revoke().acked
    assert message.delivery.deliver().acked
    assert "oddsmith doctor" in caplog.text
    team.slack.revoked = False
    team.restart()
    assert "Written reasons 20%" in card.text
    assert len(team.receipts(card)) == 1


@pytest.mark.faulty
@both_transports
def test_when_the_database_is_locked_nothing_is_acknowledged_in_silence(team, monkeypatch):
    monkeypatch.setattr("tests.support.fake_slack.transports.DEADLINE", 1.5)
    card = team.ask()
    team.ben.reply(card, "hello")
    with closing(sqlite3.connect(team.path)) as other:
        other.execute("begin immediate")
        message = team.ben.reply(card, "60%")
        assert not message.delivery.acked
        assert "Q1 prior 20%" in team.run(team.ben, "Q1 prior 20%")
        team.ben.type_in(card, "65% because")
        assert "could not save" in team.told(team.ben)
        assert "65% because" in team.told(team.ben)
    team.slack.wait_for(lambda: "Team 60%" in card.text)


@pytest.mark.faulty
def test_a_write_that_fails_halfway_leaves_nothing(team, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    card = team.ask()
    with monkeypatch.context() as patch:
        patch.setattr(team.store.outbox, "add", full)
        message = team.ana.reply(card, "prior 20%")
        assert not message.delivery.acked
        assert team.trail(card) is None
    message.redeliver()
    assert [line.number for line in team.question(card).trail.lines] == [1]


def test_catching_up_takes_each_change_at_its_own_time(team):
    card = team.ask()
    edited, deleted = team.ana.reply(card, "prior 20%"), team.ana.reply(card, "evidence 9x Quokka")
    team.stop()
    with team.slack.offline():
        for n in range(12):
            team.ben.reply(card, f"chatter {n}")
        team.clock.offset += 3600
        late = team.ben.reply(card, "60%")
        team.clock.offset += 3600
        edited.edit("prior 30%")
        deleted.delete()
        edited_at = team.clock()
    team.clock.offset += 3600
    team.start()
    question = team.question(card)
    assert "Team 60% · Written reasons 30%" in card.text
    assert question.forecasts[team.ben.id].at == float(late.ts)
    assert question.line(1).at == pytest.approx(edited_at, abs=2)
    assert question.latest.at == pytest.approx(team.clock(), abs=30)
    assert "Quokka" not in str(question.entries)
    team.restart()
    assert team.question(card).entries == question.entries


@pytest.mark.parametrize("how", ["missing_scope", "thread_not_found", 500])
def test_a_failed_or_partial_reading_deletes_nothing(team, how):
    card = team.ask()
    team.talk(card, "ana: prior 50%", *["ana: +0.1 bits"] * 8)
    before = team.question(card).entries
    team.slack.fail("conversations.replies", how, after=1)
    team.restart()
    assert team.question(card).entries == before


@pytest.mark.parametrize("team", ["socket"], indirect=True)
def test_a_refreshed_socket_catches_up(team):
    card = team.ask()
    with team.slack.offline():
        team.ben.reply(card, "60%")
    team.slack.disconnect()
    team.slack.wait_for(lambda: "Team 60%" in card.text, timeout=20)


@pytest.mark.parametrize("team", ["socket"], indirect=True)
def test_a_dropped_socket_reconnects_through_failures_and_catches_up(team, monkeypatch):
    monkeypatch.setattr("bot.slack.socket_mode.PING_SECONDS", 0.3)
    team.restart()
    card = team.ask()
    team.slack.fail("apps.connections.open", 500, times=2)
    team.slack.drop_socket()
    with team.slack.offline():
        team.ben.reply(card, "60%")
    team.slack.wait_for(lambda: "Team 60%" in card.text, timeout=30)
    assert team.cy.reply(card, "60%").delivery.acked


def test_everything_is_acknowledged_while_every_worker_is_stuck(team):
    cards = [team.ask(channel=team.slack.channel(f"room{n}")) for n in range(14)]
    team.patient = False
    team.slack.fail("chat.update", 1.0, times=14)
    assert all(team.ben.reply(card, "60%").delivery.acked for card in cards)
    team.ben.click(cards[0], "Add evidence")
    assert team.ben.modal


def test_an_expired_response_url_falls_back_to_an_ephemeral_message(team):
    team.slack.fail("response_url", "expired_url")
    assert "No open questions" in team.run(team.ana, "list")


@pytest.mark.faulty
def test_a_fault_of_ours_is_admitted_and_blocks_no_later_message(team, monkeypatch):
    card = team.ask()
    with monkeypatch.context() as patch:
        patch.setattr("bot.usecases.hearing.read", lambda *_: 1 / 0)
        assert team.ben.reply(card, "60%").delivery.acked
    assert "did not record" in team.told(team.ben)
    team.ben.reply(card, "65%")
    assert team.forecasts(card) == {"ben": 0.65}


def test_a_card_from_after_a_restored_backup_acts_on_no_other_question(team):
    orphan = team.ask("Will it rain?")
    team.stop()
    team.path.unlink()
    team.start()
    card = team.ask("Will it snow?")
    team.ben.type_in(orphan, "90%")
    assert "no longer in my records" in team.told(team.ben)
    assert team.forecasts(card) == {}


def test_a_chart_is_shared_as_a_file_once_and_never_through_a_block(team):
    card = team.ask("Will it rain? 30%")
    team.slack.files_ready = False
    team.slack.fail("files.completeUploadExternal", "drop")
    team.ana.reply(card, "chart")
    assert len(team.slack.files) == 1
    assert "did not confirm" in team.told(team.ana)
    assert "slack_file" not in str([call.args for call in team.slack.calls])


def test_a_slow_slack_does_not_hold_up_a_shortcuts_acknowledgement(team):
    team.ask()
    for method in "views.open", "conversations.info", "users.conversations", "views.update":
        team.slack.fail(method, 0.8)
    assert team.ana.shortcut("use_as_evidence", team.ben.post(team.channel, "Load test passed")).acked
    team.slack.wait_for(lambda: team.ana.modal and "Which question" in team.ana.modal.words, timeout=10)


@pytest.mark.faulty
def test_a_message_is_not_sent_again_because_its_sending_could_not_be_noted(team, monkeypatch):
    finish, failures = team.store.outbox.finish, [sqlite3.OperationalError("disk is full")] * 2

    def failing(queued):
        if failures:
            raise failures.pop()
        finish(queued)

    monkeypatch.setattr(team.store.outbox, "finish", failing)
    team.run(team.ana, "list")
    assert (failures, len(team.ana.whispers)) == ([], 1)


def test_a_missed_edit_in_the_same_second_as_a_seen_one_is_caught_up_quietly(team):
    card = team.ask()
    team.wait(until="2031-01-09T12:00:00+00:00")
    twice, offered = team.ana.reply(card, "prior 20%"), team.ben.reply(card, "hm")
    team.wait(until="2031-01-09T13:00:00+00:00")
    seen = twice.edit("prior 30%", deliver=False)
    twice.edit("prior 40%", deliver=False)
    seen.deliver()
    offered.edit("70")
    team.ben.click(team.ben.whispers[-1], "70%")
    whispers = len(team.ben.whispers)
    team.wait(days=1)
    team.restart()
    assert (team.trail(card), team.forecasts(card), len(team.ben.whispers)) == (0.4, {"ben": 0.7}, whispers)
