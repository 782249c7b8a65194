"""The running bot: the Bolt app, the outbox's threads, and Socket Mode or HTTP."""

import logging
import threading
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import Any, Self
from wsgiref.types import StartResponse, WSGIEnvironment

from slack_bolt import App, BoltResponse
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_bolt.error import BoltUnhandledRequestError
from slack_sdk.errors import SlackApiError
from waitress import wasyncore
from waitress.server import create_server

from bot.delivery.courier import Courier
from bot.delivery.dispatcher import Dispatcher
from bot.delivery.messenger import Later, Rejected
from bot.delivery.pace import CARD_GAPS
from bot.logs import log_fault
from bot.settings import Settings
from bot.slack.api import Api
from bot.slack.directory import Directory
from bot.slack.door import Door
from bot.slack.listeners import Listeners
from bot.slack.messenger import SlackMessenger
from bot.store import Store
from bot.views.blocks import Json
from core.refusal import Refusal, require

log = logging.getLogger(__name__)

LARGEST_REQUEST = 1_000_000
LISTENER_THREADS = 16


class Server:
    """Serves from entering its context until leaving it."""

    def __init__(
        self, settings: Settings, store: Store, host: str, port: int, gaps: Sequence[float] = CARD_GAPS
    ) -> None:
        if not settings.slack_bot_token:
            raise Refusal("SLACK_BOT_TOKEN is not set. Run `oddsmith setup`.")
        require(
            settings.slack_app_token or settings.slack_signing_secret,
            "Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP. `oddsmith setup` does it.",
        )
        self._settings, self._store, self._running = settings, store, ExitStack()
        self.host, self.port = host, port
        token, url = settings.slack_bot_token.get_secret_value(), settings.slack_api_url
        self._api, quick = Api(token, url, timeout=15), Api(token, url, timeout=1)
        identity = self._identify()
        door = Door(store, quick, Directory(store, quick), settings.oddsmith_command)
        self.dispatcher = Dispatcher(
            Courier(store, SlackMessenger(self._api, door.directory), door.command, gaps)
        )
        self._api.reconnected = self.dispatcher.missed_something
        self.listeners = Listeners(door, SlackMessenger(quick, door.directory), identity["user_id"])
        self._app = self._bolt_app()

    def _identify(self) -> Json:
        """Check the token, and that this database is this workspace's."""
        try:
            identity = self._api.call("auth_test")
        except (Later, Rejected) as error:
            raise Refusal(f"Slack did not accept SLACK_BOT_TOKEN ({error}). Run `oddsmith doctor`.") from None
        require(
            self._store.workspace("team") in (None, identity["team_id"]),
            f"{self._store.db.path} belongs to another Slack workspace. Set ODDSMITH_DB to a new file.",
        )
        with self._store.write():
            self._store.set_workspace("team", identity["team_id"])
            self._store.set_workspace("url", identity["url"])
        return identity

    def _bolt_app(self) -> App:
        secret = self._settings.slack_signing_secret
        app = App(
            name="oddsmith",
            client=self._api.client,
            signing_secret=secret.get_secret_value() if secret else "unused in Socket Mode",
            process_before_response=True,  # by default Bolt acknowledges first, and a crash loses the event
            ignoring_self_events_enabled=False,  # it would hide the deletion of a card
            raise_error_for_unhandled_request=True,
        )
        self.listeners.register(app)

        @app.error
        def failed(error: Exception, body: Json) -> BoltResponse:
            if isinstance(error, BoltUnhandledRequestError):
                if body.get("type") == "app_rate_limited":
                    self.dispatcher.missed_something()
                return BoltResponse(status=200, body="")
            log_fault(error, "an event")
            self.dispatcher.missed_something()
            return BoltResponse(status=500, body="")

        return app

    def __enter__(self) -> Self:
        with self._running as starting:
            self.dispatcher.start()
            starting.callback(self.dispatcher.stop)
            if self._settings.slack_app_token:
                self._connect_socket(self._settings.slack_app_token.get_secret_value())
            else:
                self._listen()
            self._running = starting.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def _connect_socket(self, app_token: str) -> None:
        handler = SocketModeHandler(self._app, app_token, concurrency=LISTENER_THREADS, ping_interval=5)
        self._running.callback(handler.close)
        greeted = threading.Event()

        def on_message(_client: object, message: Json, _raw: object) -> None:
            if message.get("type") == "hello":
                if greeted.is_set():
                    self.dispatcher.missed_something()
                greeted.set()

        handler.client.message_listeners.append(on_message)
        try:
            handler.connect()  # type: ignore[no-untyped-call]
        except SlackApiError as error:
            raise Refusal(f"Slack did not accept SLACK_APP_TOKEN ({error.response['error']}).") from None
        log.info("Connected to Slack in Socket Mode.")

    def _listen(self) -> None:
        events, sockets = SlackRequestHandler(self._app), dict[int, Any]()

        def site(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            if environ["PATH_INFO"] != "/healthz":
                return events(environ, start_response)
            start_response("503 Token refused" if self._api.token_is_dead else "200 OK", [])
            return [b"Slack refuses the bot token\n" if self._api.token_is_dead else b"ok\n"]

        try:
            server: Any = create_server(
                site,
                sockets,
                host=self.host,
                port=self.port,
                threads=LISTENER_THREADS,
                max_request_body_size=LARGEST_REQUEST,
            )
        except OSError as error:
            raise Refusal(f"Cannot listen on {self.host}:{self.port}: {error.strerror}.") from None
        self.port = int(server.effective_port)
        loop = threading.Thread(target=server.run, daemon=True)
        loop.start()

        def stop() -> None:
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
            loop.join()

        self._running.callback(stop)
        log.info("Listening on http://%s:%s/slack/events", self.host, self.port)
