"""Delivery to Slack."""

import hashlib
import http.client
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

from slack_sdk.webhook import WebhookClient

from bot.blocks import Attachment, Json, Message, clip, escape, rows
from bot.delivery.messenger import Gone, Later, Rejected
from bot.slack.api import Api, retry_after
from bot.slack.directory import Directory
from bot.slack.events import arrows_on, has_a_writer, is_tombstone, reply_in
from bot.store.jobs import Route
from bot.store.people import Person
from bot.usecases.threads.reply import Reply
from bot.usecases.threads.rereading import ThreadSummary

T = TypeVar("T")

_TOO_MUCH = {"invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_too_long"}
_NOTHING_TO_DO = {"already_reacted", "no_reaction", "message_not_found"}
_CLOCK_SLACK = 120
"""Seconds by which our clock may be ahead of Slack's, when looking for a post that may have got through."""
_MOST_SURVEYED = 10_000
_AS_TEXT = {"parse": "none", "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}


def body(message: Message) -> Json:
    """A message as Slack takes it."""
    return {"text": escape(clip(message.text, 750)), "blocks": message.blocks}


def _mark(key: str) -> Json:
    """The metadata by which a post is found again. The workspace can read it, so the key is hashed."""
    return {
        "event_type": "oddsmith_post",
        "event_payload": {"key": hashlib.sha256(key.encode()).hexdigest()[:24]},
    }


def _simplifying(message: Message, send: Callable[[Json], T]) -> T:
    """Send a message. If Slack refuses its blocks, send it without its chart, and then as plain text."""
    chartless = [block for block in message.blocks if block["type"] != "data_visualization"]
    versions = [message.blocks] if chartless == message.blocks else [message.blocks, chartless]
    for blocks in versions:
        try:
            return send(body(Message(message.text, blocks)))
        except Rejected as rejected:
            if rejected.error not in _TOO_MUCH:
                raise
    return send(body(Message(message.text, [rows([clip(message.text, 2000)])])))


class SlackMessenger:
    """The `ReadingMessenger` for Slack's Web API."""

    def __init__(self, api: Api, directory: Directory) -> None:
        self._api, self._directory = api, directory
        self._is_bot = {directory.bot_user: True}

    def _send(self, method: str, message: Message, **arguments: Any) -> Json:
        return _simplifying(
            message, lambda content: self._api.call(method, **content, **_AS_TEXT, **arguments)
        )

    def post(self, channel: str, thread: str | None, message: Message, key: str) -> str:
        """Post a message."""
        broadcast = True if thread and message.broadcast else None
        where = {"channel": channel, "thread_ts": thread, "reply_broadcast": broadcast}
        return str(self._send("chat_postMessage", message, metadata=_mark(key), **where)["ts"])

    def find(self, channel: str, thread: str | None, key: str, since: float) -> str | None:
        """Look for a post by its metadata. If Slack refuses to show the history, it counts as not posted."""
        method, where = ("conversations_replies", {"ts": thread}) if thread else ("conversations_history", {})
        oldest, mark = f"{since - _CLOCK_SLACK:.6f}", _mark(key)["event_payload"]
        with suppress(Rejected):
            found = self._api.pages(
                method, "messages", channel=channel, oldest=oldest, include_all_metadata=True, **where
            )
            return next((m["ts"] for m in found if m.get("metadata", {}).get("event_payload") == mark), None)
        return None

    def update(self, channel: str, ts: str, message: Message) -> None:
        """Change a message."""
        self._send("chat_update", message, channel=channel, ts=ts)

    def delete(self, channel: str, ts: str) -> None:
        """Delete a message."""
        self._api.call("chat_delete", channel=channel, ts=ts)

    def whisper(self, route: Route, message: Message) -> None:
        """Answer through the response URL while it lasts, and otherwise as an ephemeral message or a DM."""
        if route.response_url:
            with suppress(Gone):
                return self._respond(route, message)
        if message.text and route.channel:
            where = {"channel": route.channel, "thread_ts": route.thread}
            self._send("chat_postEphemeral", message, user=route.person, **where)
        elif message.text:
            self._send("chat_postMessage", message, channel=self.direct_channel(route.person))

    def _respond(self, route: Route, message: Message) -> None:
        def send(content: Json) -> None:
            try:
                answer = WebhookClient(route.response_url or "", 10, retry_handlers=[]).send_dict(content)
            except (OSError, http.client.HTTPException) as error:
                raise Later(type(error).__name__) from None
            if answer.status_code == 429:
                raise Later(None, retry_after(answer.headers))
            if error_name := next((name for name in _TOO_MUCH if name in str(answer.body)), None):
                raise Rejected(error_name)
            if answer.status_code != 200:
                raise Gone("response_url_refused")

        if not message.text:
            return send({"delete_original": True})
        where = {"response_type": "ephemeral", "replace_original": route.replace}
        thread = {"thread_ts": route.thread} if route.thread and not route.replace else {}
        return _simplifying(message, lambda content: send(content | _AS_TEXT | where | thread))

    def react(self, channel: str, ts: str, emoji: str, *, on: bool) -> None:
        """Put a reaction on a message, or take it off."""
        try:
            self._api.call(
                "reactions_add" if on else "reactions_remove", channel=channel, timestamp=ts, name=emoji
            )
        except Rejected as rejected:
            if rejected.error not in _NOTHING_TO_DO:
                raise

    def upload(self, channel: str, thread: str | None, attachment: Attachment) -> None:
        """Share a file, as a message of its own."""
        file = {"file": attachment.content, "filename": attachment.name, "title": attachment.title}
        self._api.call("files_upload_v2", channel=channel, thread_ts=thread, **file)

    def show_home(self, person: str, message: Message) -> None:
        """Fill someone's Home tab."""

        def publish(content: Json) -> Json:
            return self._api.call(
                "views_publish", user_id=person, view={"type": "home", "blocks": content["blocks"]}
            )

        _simplifying(message, publish)

    def direct_channel(self, person: str) -> str:
        """Someone's DM with the bot."""
        return str(self._api.call("conversations_open", users=person)["channel"]["id"])

    def channels_of(self, person: str) -> list[str]:
        """The channels that someone is in. If Slack will not say, none."""
        with suppress(Rejected):
            return [channel["id"] for channel in self._api.channels_of(person)]
        return []

    def profile(self, person: str) -> Person:
        """Someone's profile."""
        return self._directory.person(person)

    def is_by_a_person(self, message: Json) -> bool:
        """Whether a person wrote this. One who posts through an integration has a `bot_id`, as bots do."""
        if not has_a_writer(message):
            return False
        user = message["user"]
        if "bot_id" in message and user not in self._is_bot:
            try:
                self._is_bot[user] = bool(self._api.call("users_info", user=user)["user"].get("is_bot"))
            except Rejected:
                return False
        return not self._is_bot.get(user)

    def replies(self, channel: str, thread: str) -> list[Reply]:
        """Every message that is left in a thread."""
        messages = self._api.pages("conversations_replies", "messages", channel=channel, ts=thread)
        return [self._with_arrows(channel, message) for message in messages if not is_tombstone(message)]

    def tallies(self, channel: str, since: str) -> list[ThreadSummary]:
        """The newest threads of a channel."""
        found = self._api.pages(
            "conversations_history", "messages", channel=channel, oldest=f"{float(since) - 1:.6f}"
        )
        return [
            ThreadSummary(message["ts"], message.get("reply_count", 0), message.get("latest_reply"))
            for message in islice(found, _MOST_SURVEYED)
        ]

    def fetch(self, channel: str, ts: str) -> Reply:
        """Fetch one message with `reactions.get`, the only call that is sure to list everyone who reacted."""
        answer = self._api.call("reactions_get", channel=channel, timestamp=ts, full=True)
        if is_tombstone(answer["message"]):
            raise Gone("message_not_found")
        return self._with_arrows(channel, answer["message"])

    def _with_arrows(self, channel: str, message: Json) -> Reply:
        ts, thread = message["ts"], message.get("thread_ts") or message["ts"]
        reply = reply_in(channel, message) if self.is_by_a_person(message) else None
        reply = reply or Reply(channel, thread, ts, "", "", float(ts))
        return reply._replace(arrows=arrows_on(message, self._directory.bot_user))
