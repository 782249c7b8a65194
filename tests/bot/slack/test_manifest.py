"""The manifest asks for what the code uses, and nothing else."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from slack_sdk import WebClient

import bot.slack
from bot.operating.manifest import create_link, manifest, scopes
from bot.settings import Settings
from core.refusal import Refusal
from tests.support.fake_slack.web_api import SCOPES
from tests.support.team import Team

SOURCE = "\n".join(path.read_text("utf-8") for path in Path(bot.slack.__file__).parent.rglob("*.py"))
EVENTS = manifest()["settings"]["event_subscriptions"]["bot_events"]
HISTORY = {"channels:history", "groups:history", "im:history"}
MEMBERSHIP = {"channels:read", "groups:read"}  # the bot knows for itself who is in its DMs
BY_CHANNEL = {
    **dict.fromkeys(["conversations.history", "conversations.replies"], HISTORY),
    **dict.fromkeys(["conversations.info", "conversations.members", "users.conversations"], MEMBERSHIP),
}


def methods_called():
    families = (
        "auth|apps|bookmarks|chat|conversations|files|pins|reactions|search|team|usergroups|users|views"
    )
    names = {name.replace("_", ".") for name in re.findall(rf'"((?:{families})_\w+)"', SOURCE)}
    names = {name for name in names if hasattr(WebClient, name.replace(".", "_"))}
    return {"files.completeUploadExternal" if name == "files.upload.v2" else name for name in names}


def test_the_scopes_are_exactly_those_of_the_methods_called():
    needed = {"commands"}
    for method in methods_called():
        needed |= BY_CHANNEL.get(method) or {SCOPES[method]}
    assert scopes() == needed - {None}


def test_the_events_are_exactly_those_listened_for(team):
    assert {event.partition(".")[0] for event in EVENTS} == set(team.server.listeners.by_event())
    assert {f"{event.partition('.')[2]}:history" for event in EVENTS if "." in event} == HISTORY


def test_the_shortcuts_and_the_command_are_those_listened_for():
    features = manifest()["features"]
    assert {s["callback_id"] for s in features["shortcuts"]} == set(
        re.findall(r'\.shortcut\("(\w+)"', SOURCE)
    )
    (command,) = features["slash_commands"]
    assert command["command"] == Settings.model_fields["oddsmith_command"].default
    assert command["should_escape"]


@pytest.mark.parametrize("place", ["public", "private", "dm"])
def test_the_bot_works_with_only_what_the_manifest_grants(slack, tmp_path, place):
    slack.scopes, slack.subscriptions = scopes(), set(EVENTS)
    team = Team(slack, tmp_path / "oddsmith.db")
    team.start()
    try:
        channel = team.ana.dm if place == "dm" else slack.channel(place, private=place == "private")
        card = team.ask(channel=channel)
        team.talk(card, "ana: base rate 4/23", "ana: 70%")
        team.ana.click(card, "Why?")
        team.run(team.ana, "export", channel)
        team.ana.open_home()
        team.restart()
        assert team.forecasts(card) == {"ana": 0.7}
        assert [call.method for call in slack.calls if call.error == "missing_scope"] == []
    finally:
        team.stop()


def test_the_link_holds_the_manifest_with_the_chosen_command():
    sent = json.loads(parse_qs(urlsplit(create_link("/odds")).query)["manifest_json"][0])
    assert sent["features"]["slash_commands"][0]["command"] == "/odds"
    assert sent["oauth_config"] == manifest()["oauth_config"]


@pytest.mark.parametrize("command", ["forecast", "/two words", "/Odds", "/" + "x" * 32])
def test_a_command_that_slack_could_not_send_is_refused(command):
    with pytest.raises(Refusal, match="ODDSMITH_COMMAND"):
        create_link(command)
