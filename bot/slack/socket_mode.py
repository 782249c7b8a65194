"""Receiving from Slack over a WebSocket, and never going deaf."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk.errors import SlackApiError
from slack_sdk.socket_mode.builtin import SocketModeClient

from bot.blocks import Json
from core.refusal import Refusal

log = logging.getLogger(__name__)

PING_SECONDS = 2
"""The SDK notices a dropped socket only after about six pings."""
_LONGEST_WAIT = 60


def _stay_connected(client: SocketModeClient, stopping: threading.Event) -> None:
    """The SDK's own reconnecting is off, because its thread dies the first time that a try fails."""
    wait = soon = PING_SECONDS / 4
    while not stopping.wait(wait):
        try:
            client.connect_to_new_endpoint()  # does nothing while connected
        except Exception as error:
            log.warning("Could not reconnect to Slack (%s). Trying again.", type(error).__name__)
        wait = soon if client.is_connected() else min(2 * wait, _LONGEST_WAIT)


@contextmanager
def connected(app: App, token: str, threads: int, on_reconnect: Callable[[], None]) -> Iterator[None]:
    """Feed an app from Socket Mode for the length of a block."""
    handler = SocketModeHandler(
        app, token, auto_reconnect_enabled=False, concurrency=threads, ping_interval=PING_SECONDS
    )
    greeted, stopping = threading.Event(), threading.Event()

    def on_message(_client: object, message: Json, _raw: object) -> None:
        if message.get("type") == "hello":
            if greeted.is_set():
                on_reconnect()
            greeted.set()

    handler.client.message_listeners.append(on_message)
    try:
        try:
            handler.client.connect()
        except SlackApiError as error:
            raise Refusal(f"Slack did not accept SLACK_APP_TOKEN ({error.response['error']}).") from None
        threading.Thread(target=_stay_connected, args=(handler.client, stopping), daemon=True).start()
        log.info("Connected to Slack in Socket Mode.")
        yield
    finally:
        stopping.set()
        handler.client.close()
