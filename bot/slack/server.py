"""The running bot: the Bolt app, the outbox's threads, and Socket Mode or HTTP."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Self

from slack_bolt import App, BoltRequest, BoltResponse
from slack_bolt.error import BoltUnhandledRequestError
from slack_bolt.middleware import Middleware

from bot.blocks import Json
from bot.delivery.messenger import Later, Rejected
from bot.delivery.pace import CARD_GAPS
from bot.logs import log_fault
from bot.settings import Settings
from bot.slack.api import Api
from bot.slack.clock import Clock
from bot.slack.errors import DEAD_TOKEN, UNTRUSTED, UNTRUSTED_CURE
from bot.slack.listeners import Listeners
from bot.slack.signed_http import listening
from bot.slack.socket_mode import SocketMode
from bot.slack.workspace import SlackWorkspace
from bot.store import Store
from bot.worker.courier import Courier
from bot.worker.dispatcher import Dispatcher
from core.refusal import Refusal, require

THREADS = 16
_ERRORS_ONLY = logging.getLogger("bolt")  # it would warn that SLACK_BOT_TOKEN is set as well as a client
_ERRORS_ONLY.setLevel(logging.ERROR)


class _Events(Middleware):
    """Checks the clock before each request, and hands an event straight to its listener.

    Bolt would prepare dozens of arguments for each listener that it tries, and these take only the event.
    Its later middleware would also drop the bot's own events, and so hide the deletion of a card.
    """

    def __init__(self, check_clock: Callable[[], None], listeners: Listeners) -> None:
        self._check_clock, self._listeners = check_clock, listeners.by_event()

    def process(
        self, *, req: BoltRequest, resp: BoltResponse, next: Callable[[], BoltResponse]
    ) -> BoltResponse:
        self._check_clock()
        event = req.body.get("event", {})
        if listener := self._listeners.get(event.get("type")):
            listener(event)
            return BoltResponse(status=200, body="")
        return next()


class Server:
    """The bot, which serves Slack for the length of a `with` block."""

    def __init__(
        self, settings: Settings, store: Store, host: str, port: int, gaps: Sequence[float] = CARD_GAPS
    ) -> None:
        if not settings.slack_bot_token:
            raise Refusal("SLACK_BOT_TOKEN is not set. Run `oddsmith setup`.")
        require(
            settings.slack_app_token or settings.slack_signing_secret,
            "Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP. Run `oddsmith setup`.",
        )
        self._settings, self._store, self._running = settings, store, ExitStack()
        self.host, self.port = host, port
        self._socket: SocketMode | None = None
        token, url = settings.slack_bot_token.get_secret_value(), settings.slack_api_url
        self._api, self._quick = Api(token, url, timeout=15), Api(token, url, timeout=1)
        self._clock = Clock(store.clock)
        bot_user = self._identify()["user_id"]
        store.clock = store.outbox.clock = self._clock
        workspace = SlackWorkspace(store, self._quick, self._api, bot_user, settings.oddsmith_command)
        courier = Courier(store, workspace.messenger, workspace.command, gaps)
        self.dispatcher = Dispatcher(courier, self.check_clock)
        self._api.reconnected = self.dispatcher.missed_something
        self.listeners = Listeners(workspace)
        self._app = self._bolt_app()

    def _identify(self) -> Json:
        """Check the token, the clock, and that this database is this workspace's."""
        try:
            identity = self._api.call("auth_test")
            self._clock.set(self._api.time())
        except (Later, Rejected) as error:
            require(error.error != UNTRUSTED, UNTRUSTED_CURE)
            if isinstance(error, Later) and error.error not in DEAD_TOKEN:
                cause = f"Slack could not be reached ({error.error or 'ratelimited'})."
            else:
                cause = f"Slack did not accept SLACK_BOT_TOKEN ({error})."
            raise Refusal(f"{cause} Run `oddsmith doctor`.") from None
        require(
            self._store.workspace("team") in (None, identity["team_id"]),
            f"{self._store.db.path} belongs to another Slack workspace. Set ODDSMITH_DB to a new file.",
        )
        with self._store.write():
            self._store.set_workspace("team", identity["team_id"])
            self._store.set_workspace("url", identity["url"])
            self._store.set_workspace("user", identity["user_id"])
        return identity

    def check_clock(self) -> None:
        """If the machine's clock has leapt, ask Slack for the time. If that fails, the next check asks."""
        if leap := self._clock.leap():
            with suppress(Later, Rejected):
                self._clock.set(self._quick.time())
                if leap < 0:
                    with self._store.write():
                        self._store.outbox.recover()  # retries are timed by the machine's clock

    def _bolt_app(self) -> App:
        secret = self._settings.slack_signing_secret
        app = App(
            name="oddsmith",
            logger=_ERRORS_ONLY,
            client=self._api.client,
            signing_secret=secret.get_secret_value() if secret else "unused in Socket Mode",
            before_authorize=_Events(self.check_clock, self.listeners),  # but after the signature is checked
            process_before_response=True,  # by default Bolt acknowledges first, and a crash loses the event
            raise_error_for_unhandled_request=True,
            attaching_function_token_enabled=False,  # only workflow steps and AI assistants need these two
            attaching_conversation_kwargs_enabled=False,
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

    def troubles(self) -> list[str]:
        """What keeps the bot from its work right now, with the cures."""
        connections = [self._api.trouble, self._socket.trouble if self._socket else None]
        return [*filter(None, connections), *self.dispatcher.health.troubles()]

    def _health(self) -> tuple[bool, str]:
        """Whether the bot is serving, and why. Unreadable jobs are mentioned, but do not count against it."""
        if troubles := self.troubles():
            return False, "\n".join(troubles)
        if unreadable := self._store.outbox.unreadable():
            return True, f"Serving, but unreadable jobs were set aside: {len(unreadable)}."
        return True, "ok"

    def __enter__(self) -> Self:
        with ExitStack() as running:
            self.dispatcher.start()
            running.callback(self.dispatcher.stop)
            if token := self._settings.slack_app_token:
                on_reconnect = self.dispatcher.missed_something
                self._socket = SocketMode(self._app, token.get_secret_value(), THREADS, on_reconnect)
                running.enter_context(self._socket.connected())
            else:
                http = listening(self._app, self.host, self.port, THREADS, self._health)
                self.port = running.enter_context(http)
            self._running = running.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()
