"""`/healthz` and `doctor` say what is wrong, and one bad row stops nothing."""

import http.client
import sqlite3
import ssl
import subprocess
import time
from contextlib import closing

import pytest

from bot.operating import bulletin
from bot.operating.doctor import Doctor
from bot.slack.server import Server
from bot.store import Store, database
from bot.worker import courier, dispatcher, health
from core.refusal import Refusal
from tests.support.fake_slack.server import Server as FakeServer
from tests.support.team import Team

pytestmark = pytest.mark.faulty


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(courier, "FIRST_RETRY", 0.01)
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.1)
    monkeypatch.setattr(dispatcher, "PROBE_EVERY", 0.05)
    monkeypatch.setattr(health, "REMEMBERED_FOR", 0.5)


def healthz(team):
    with closing(http.client.HTTPConnection("127.0.0.1", team.server.port)) as bot:
        bot.request("GET", "/healthz")
        answer = bot.getresponse()
        return f"{answer.status} {answer.read().decode()}"


def until_healthz_says(team, words):
    deadline = time.monotonic() + 10
    while words not in healthz(team):
        assert time.monotonic() < deadline, healthz(team)
        time.sleep(0.02)


def diagnosis(team):
    if team.server:
        bulletin.publish(team.path, team.server.troubles())
    return " ".join(finding.words for finding in Doctor(team.settings()).examine() if not finding.well)


@pytest.mark.parametrize(
    "damage",
    [
        "job = 'not JSON'",
        "job = cast(x'fffe' as text)",
        """job = '{"type": "from the future"}'""",
        """job = '{"type": "post", "key": "k", "look": ["NoSuchLook", {}]}'""",
        "attempts = 'many'",
        "due = 'soon'",
    ],
)
def test_an_unreadable_row_is_set_aside_and_reported(team, damage):
    card = team.ask()
    with team.store.write():
        team.store.db.run(
            "insert into outbox (id, lane, key, channel, job, created) values (900, ?, ?, ?, ?, 0)",
            *(team.channel.id, "update card 1", team.channel.id, '{"type": "update card", "question": 1}'),
        )
        team.store.db.run(f"update outbox set {damage} where id = 900")
    team.ana.reply(card, "prior 20%")
    team.restart()
    assert "Written reasons 20%" in card.text
    assert len(team.receipts(card)) == 1
    assert healthz(team) == "200 Serving, but unreadable jobs were set aside: 1."
    assert "cannot be read (rows 900)" in diagnosis(team)
    team.wait(days=8)
    until_healthz_says(team, "200 ok")


def test_failing_writes_are_reported_while_they_last(team):
    assert (healthz(team), diagnosis(team)) == ("200 ok", "")
    with closing(sqlite3.connect(team.path)) as other:
        other.execute("begin immediate")
        until_healthz_says(team, "503 Writing to the database fails (database is locked)")
        assert "Writing to the database fails" in diagnosis(team)
    until_healthz_says(team, "200 ok")


def test_delivery_that_keeps_failing_is_reported_while_it_lasts(team):
    card = team.ask()
    team.patient = False
    team.slack.fail("chat.postMessage", "org_login_required", times=99)
    team.ana.reply(card, "prior 20%")
    until_healthz_says(team, "503 Delivery has stopped (org_login_required)")
    assert "Delivery has stopped" in diagnosis(team)
    team.slack.server.failures.clear()
    until_healthz_says(team, "200 ok")


def test_delivery_that_stands_still_is_reported(team, monkeypatch):
    monkeypatch.setattr(health, "STALLED_AFTER", 0.3)
    team.patient = False
    team.slack.fail("chat.postMessage", 429, times=99)
    team.ana.command(team.channel, "Will it rain?")
    until_healthz_says(team, "503 Delivery has stopped: jobs are waiting")


def test_a_refused_websocket_is_not_called_connected(slack, tmp_path, caplog):
    caplog.set_level("INFO", "bot")
    team = Team(slack, tmp_path / "oddsmith.db", "socket")
    assert diagnosis(team) == ""
    slack.sockets.refusing = True
    assert "The WebSocket to Slack did not open" in diagnosis(team)
    store = Store(team.path)
    with closing(store.db), Server(team.settings(), store, "127.0.0.1", 0) as team.server:
        assert "Connected" not in caplog.text
        assert "The WebSocket to Slack did not open" in diagnosis(team)
        slack.sockets.refusing = False
        slack.wait_for(lambda: not team.server.troubles(), timeout=20)
        assert "Connected" in caplog.text


def test_an_untrusted_certificate_is_not_blamed_on_the_token(slack, tmp_path):
    pem = tmp_path / "self-signed.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1"
    subprocess.run([*request.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context, secured = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), FakeServer(slack)
    context.load_cert_chain(pem)
    secured.socket = context.wrap_socket(secured.socket, server_side=True)
    secured.thread.start()
    slack.api_url = secured.url.replace("http:", "https:") + "/api/"
    team, store = Team(slack, tmp_path / "oddsmith.db"), Store(tmp_path / "oddsmith.db")
    with closing(store.db), pytest.raises(Refusal, match=r"does not trust the certificate.*SSL_CERT_FILE"):
        Server(team.settings(), store, "127.0.0.1", 0)
    assert "does not trust the certificate" in diagnosis(team)
    secured.stop()


@pytest.mark.parametrize("error", ["missing_scope", "no_permission"])
def test_a_missing_permission_is_reported_and_loses_nothing(team, error):
    card = team.ask()
    team.patient = False
    team.slack.fail("chat.postMessage", error, times=9999)
    team.talk(card, "ben: prior 20%", "ana: resolve yes")
    team.cy.command(team.channel, "Will it rain?")
    until_healthz_says(team, f"503 Slack refuses the bot's messages ({error})")
    team.slack.wait_for(lambda: "Resolved" in card.text)
    assert error in healthz(team) and error in diagnosis(team)
    team.slack.server.failures.clear()
    until_healthz_says(team, "200 ok")
    team.slack.wait_for(lambda: len(team.receipts(card)) == len(team.slack.cards(team.channel)) == 2)


def test_a_verdict_waits_while_its_channel_is_read_only(team):
    card = team.ask()
    team.slack.fail("chat.postMessage", "restricted_action_read_only_channel")
    team.talk(card, "ana: resolve yes")
    team.restart()
    assert len(team.receipts(card)) == 1
