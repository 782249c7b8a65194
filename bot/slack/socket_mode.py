"""Receiving from Slack over a WebSocket, which is reconnected whenever it drops."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk.errors import SlackApiError
from slack_sdk.socket_mode.builtin.connection import Connection

from bot.blocks import Json
from bot.slack.errors import UNTRUSTED, UNTRUSTED_CURE, name_of
from core.refusal import Refusal, require

log = logging.getLogger(__name__)

PING_SECONDS = 2
"""The SDK notices a dropped socket only after about six pings."""
_LONGEST_WAIT = 60


def _not_opened(errors: list[Exception]) -> str:
    """Why a WebSocket did not open. The SDK raises nothing, and reports only some causes to a listener."""
    name = name_of(errors[-1]) if errors else "the handshake was refused"
    if name == UNTRUSTED:
        return UNTRUSTED_CURE
    return (
        f"The WebSocket to Slack did not open ({name}), so no events can arrive. "
        "Let this machine open WebSockets to *.slack.com through any firewall or proxy, or use HTTP."
    )


def require_socket(url: str, proxy: str | None) -> None:
    """Open a WebSocket and close it at once, or refuse with the cure."""
    errors: list[Exception] = []
    silent = logging.Logger("socket", logging.CRITICAL)
    connection = Connection(url, silent, proxy=proxy, on_error_listener=errors.append)
    connection.connect()
    opened = connection.is_active()
    connection.close()
    require(opened, _not_opened(errors))


class SocketMode:
    """Feeds an app while `connected`. `trouble` says why no events can arrive, if none can."""

    def __init__(self, app: App, token: str, threads: int, on_reconnect: Callable[[], None]) -> None:
        self._client = SocketModeHandler(
            app, token, auto_reconnect_enabled=False, concurrency=threads, ping_interval=PING_SECONDS
        ).client
        self._on_reconnect, self._stopping = on_reconnect, threading.Event()
        self._errors: list[Exception] = []
        self._greeted = False
        self.trouble: str | None = None
        self._client.message_listeners.append(self._on_message)
        self._client.on_error_listeners.append(self._errors.append)

    @contextmanager
    def connected(self) -> Iterator[None]:
        """Connect, and keep trying for the length of a block whenever there is no connection."""
        try:
            try:
                self._client.connect()
            except SlackApiError as error:
                raise Refusal(f"Slack did not accept SLACK_APP_TOKEN ({error.response['error']}).") from None
            self._note_outcome()
            threading.Thread(target=self._stay_connected, daemon=True).start()
            yield
        finally:
            self._stopping.set()
            self._client.close()

    def _on_message(self, _client: object, message: Json, _raw: object) -> None:
        if message.get("type") == "hello":
            if self.trouble or not self._greeted:
                log.info("Connected to Slack in Socket Mode.")
            if self.trouble or self._greeted:
                self._on_reconnect()
            self._greeted, self.trouble = True, None

    def _stay_connected(self) -> None:
        """The SDK's own reconnecting is off, because its thread dies the first time that a try fails."""
        wait = soon = PING_SECONDS / 4
        while not self._stopping.wait(wait):
            if not self._client.is_connected():
                try:
                    self._client.connect_to_new_endpoint()
                except Exception as error:
                    self._errors.append(error)
                self._note_outcome()
            wait = soon if self._client.is_connected() else min(2 * wait, _LONGEST_WAIT)

    def _note_outcome(self) -> None:
        if not self._client.is_connected() and not self._stopping.is_set():
            self.trouble = _not_opened(self._errors)
            log.warning("%s Trying again.", self.trouble)
        self._errors.clear()
