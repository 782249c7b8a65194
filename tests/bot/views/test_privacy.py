"""Who sees what, and what is kept."""

import hashlib
import hmac
import http.client
import json
import logging
import time
from contextlib import closing

import pytest

from bot import logs
from bot.slack.server import Server
from bot.slack.signed_http import LARGEST_REQUEST
from core.refusal import Refusal
from tests.support.fake_slack.block_kit import nodes

LOOKS = ("Q1", "Q1 why", "Q1 what if 50%", "Q1 what if reveal", "Q1 what if resolve yes", "Q1 chart", "list")


def everything_shown(team, person):
    """All that the bot has shown in the channel, and to one person."""
    public = [m for m in team.channel.messages.values() if m.from_bot]
    surfaces = [*public, *person.whispers, *person.dms, *filter(None, [person.home])]
    return json.dumps([[surface.words, surface.data.get("text"), surface.blocks] for surface in surfaces])


def on_disk(team):
    while not team.store.db.scrub():
        time.sleep(0.01)
    return b"".join(file.read_bytes() for file in team.path.parent.iterdir())


def test_hidden_forecasts_reach_nobody_else(team):
    card = team.ask("Will we renew Acme? hidden")
    team.ben.type_in(card, "37% because Quokka")
    team.cy.command(team.channel, "Q1 37%")
    team.cy.command(team.channel, "Q1 undo")
    team.talk(card, "ana: prior 20%", "ana: why")
    for text in (*LOOKS, "search Quokka", "scores", "digest now", "me", "export", "export json"):
        team.run(team.ana, text)
    team.ana.open_home()
    team.wait(days=20)
    assert "1 forecast, hidden" in card.words
    assert "37%" not in everything_shown(team, team.ana)
    assert "0 questions" in everything_shown(team, team.ana)
    assert not any(b"0.37" in file.content or b"Quokka" in file.content for file in team.slack.files)
    assert "Your forecast: 37%" in team.run(team.ben, "Q1")


@pytest.mark.parametrize("ending", ["reveal", "resolve yes", None])
def test_hiding_ends_on_request_on_resolution_or_on_its_date(team, ending):
    card = team.ask("Will we renew Acme? hidden until Feb 1")
    team.ben.type_in(card, "37%")
    assert "37%" not in card.text
    team.ana.reply(card, ending) if ending else team.wait(days=30)
    assert "Team 37%" in card.text


def test_typing_a_hidden_forecast_in_the_thread_draws_a_warning_and_no_echo(team):
    card = team.ask("How many signups? hidden")
    team.ben.reply(card, "10 to 40")
    assert any("everyone can read this thread" in whisper.words for whisper in team.ben.whispers)
    assert team.receipts(card) == []


def test_another_channels_question_does_not_exist(team):
    secret = team.slack.channel("secret", private=True, members=["ana"])
    card = team.ask("Will we buy Zebracorp? 50%", channel=secret)
    team.ask("Will it rain?")
    missing = team.run(team.ana, "Q9").replace("Q9", "Q1")
    for text in "Q1", "Q1 why", "Q1 10%", "Q1 nonsense", "Q1 delete question", "compare Q1 Q2":
        assert team.run(team.ana, text) == missing
    for text in "list all", "search buy", "digest now", "scores":
        team.run(team.dee, text)
    team.dee.open_home()
    assert "Zebracorp" not in everything_shown(team, team.dee)
    assert team.forecasts(card) == {"ana": 0.5}


def test_a_click_is_checked_after_its_sender_has_left(team):
    secret = team.slack.channel("secret", private=True, members=["ana", "ben"])
    card = team.ask(channel=secret)
    typed = team.ben.type_in(card, "10%", deliver=False)
    team.slack.remove(secret, "ben")
    typed.deliver()
    assert team.forecasts(card) == {}


def test_guests_and_people_from_other_workspaces_take_part(team):
    card = team.ask()
    team.slack.person("gus", guest=True).reply(card, "30%")
    team.slack.person("eve", external=True).type_in(card, "40")
    assert team.forecasts(card) == {"gus": 0.3, "eve": 0.4}


def test_peoples_text_neither_pings_nor_hides_an_address(team):
    card = team.ask("Will @channel like <!here> & <https://evil.example|the wiki>?")
    team.ben.reply(card, "prior 20% <!everyone> <@U0CY> <https://evil.example|bank>", raw=True)
    team.ben.type_in(card, "60% because <!channel> <https://evil.example|bank>")
    team.talk(card, "ana: why", "ana: title <!here> now?", "ana: resolve yes")
    team.run(team.ana, "list all")
    shown = [m for m in team.channel.messages.values() if m.from_bot] + team.ana.whispers + team.ben.whispers
    assert not any("<" in message.text for message in shown)
    blocks = json.dumps([message.blocks for message in shown])
    links = [node for m in shown for node in nodes(m.blocks) if "evil" in node.get("url", "")]
    assert links and not any("text" in link for link in links)
    assert '"type": "user"' not in blocks


def test_deleting_a_message_erases_its_words_everywhere(team):
    card = team.ask()
    team.ana.reply(card, "prior 20%\n50%")
    message = team.ben.reply(card, "evidence 2x Quokka https://example.com/wombat")
    message.edit("evidence 9x Quokka again https://example.com/wombat")
    team.talk(card, "ana: why", "ana: table")
    team.wait(days=7)
    team.ana.reply(card, "resolve yes")
    assert everything_shown(team, team.cy).count("Quokka") >= 4
    message.delete()
    assert "Quokka" not in everything_shown(team, team.cy)
    assert b"Quokka" not in on_disk(team)
    assert b"wombat" not in on_disk(team)


def test_talk_mistakes_and_previews_are_not_kept(team):
    card = team.ask()
    team.talk(card, "ana: prior 20%\nQuokka chatter", "ben: Quokka", "ben: maybe 60ish? Quokka")
    team.talk(card, "ben: prior 150% Quokka", "ben: what if evidence 2x Quokka")
    team.ben.post(team.channel, "70% Quokka")
    assert b"Quokka" not in on_disk(team)


def post(team, body, *, secret=None, age=0, length=None):
    stamp = str(int(time.time() - age))
    digest = hmac.new(
        (secret or team.slack.signing_secret).encode(), f"v0:{stamp}:{body}".encode(), hashlib.sha256
    )
    headers = {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": f"v0={digest.hexdigest()}"}
    headers |= {"Content-Type": "application/json", "Content-Length": length or len(body)}
    with closing(http.client.HTTPConnection("127.0.0.1", team.server.port, timeout=5)) as connection:
        connection.request("POST", "/slack/events", body, headers if secret != "" else {})
        return connection.getresponse().status


def test_http_refuses_unsigned_stale_and_oversized_requests(team):
    card = team.ask()
    event = json.dumps(team.ben.reply(card, "60%", deliver=False).delivery.body)
    assert [post(team, event, secret=""), post(team, event, secret="wrong"), post(team, event, age=600)] == [
        401
    ] * 3
    assert post(team, event, length=LARGEST_REQUEST + 1) == 413
    assert team.forecasts(card) == {}
    assert post(team, event) == 200
    assert team.forecasts(card) == {"ben": 0.6}


def test_http_does_not_start_without_a_signing_secret(team):
    settings = team.settings().model_copy(update={"slack_signing_secret": None})
    with pytest.raises(Refusal, match="SLACK_SIGNING_SECRET"):
        Server(settings, team.store, "127.0.0.1", 0)


def test_logs_hold_no_tokens_and_no_text(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    logs.start_logging()
    secret = "xoxb-" + "Quokka"
    try:
        raise ValueError(secret)
    except ValueError as error:
        logging.getLogger("slack_bolt.App").exception("body: %s", secret)
        logs.log_fault(error, "an event")
    logged = capsys.readouterr().err
    assert "ValueError during an event" in logged
    assert "A library reported trouble" in logged
    assert secret not in logged


def test_a_question_tried_between_two_people_is_not_kept(team):
    between = team.ana.dm_with(team.ben)
    team.run(team.ana, "Will it rain?", between)
    assert "Zebracorp" in team.run(team.ben, "Will Zebracorp hire me? 80%", between)
    team.run(team.ana, "list", between)
    team.ana.open_home()
    assert "Zebracorp" not in everything_shown(team, team.ana)
    assert b"Zebracorp" not in on_disk(team)


def test_an_erasure_waits_for_a_channel_that_is_out_of_reach(team):
    card, doomed = team.ask(), team.ask("Will Wombat win?")
    message = team.talk(card, "ana: prior 20%", "ben: evidence 3x Quokka")
    team.ana.reply(card, "why")
    deletion = message.delete(deliver=False)
    team.slack.fail("chat.update", "not_in_channel", times=99)
    team.slack.fail("chat.delete", "not_in_channel", times=99)
    deletion.deliver()
    team.run(team.ana, "Q2 delete question")
    team.ana.click(team.ana.whispers[-1], "Delete Q2")
    assert team.store.outbox.backlog()[0] == 0
    team.slack.heal()
    team.slack.invite(team.channel)
    assert doomed.gone
    assert "Quokka" not in everything_shown(team, team.cy)


def test_a_post_that_is_past_editing_is_deleted_rather_than_left_with_erased_words(team):
    card = team.ask()
    message = team.talk(card, "ana: prior 20%", "ben: evidence 3x Quokka")
    team.ana.reply(card, "why")
    team.slack.fail("chat.update", "edit_window_closed", times=3)
    message.delete()
    assert "Quokka" not in everything_shown(team, team.cy)
    assert "Written reasons 20%" in team.slack.cards(team.channel)[-1].text


def test_deleting_the_dm_that_asked_a_question_erases_its_title(team):
    message = team.ana.post(team.ana.dm, "Will Quokka call?")
    team.ana.click(team.ana.whispers[-1], "Ask it")
    message.delete()
    assert "Quokka" not in team.slack.cards(team.ana.dm)[0].words
    assert b"Quokka" not in on_disk(team)
