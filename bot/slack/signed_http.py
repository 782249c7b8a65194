"""Receiving from Slack over HTTP. Bolt checks each request's signature and age."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from slack_bolt import App
from slack_bolt.adapter.wsgi import SlackRequestHandler
from waitress import wasyncore
from waitress.server import create_server

from core.refusal import Refusal

log = logging.getLogger(__name__)

LARGEST_REQUEST = 1_000_000


@contextmanager
def listening(
    app: App, host: str, port: int, threads: int, health: Callable[[], tuple[bool, str]]
) -> Iterator[int]:
    """Feed an app from `/slack/events` for the length of a block, which is given the port."""
    events, sockets = SlackRequestHandler(app), dict[int, Any]()

    def site(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] != "/healthz":
            return events(environ, start_response)
        serving, words = health()
        start_response("200 OK" if serving else "503 Unavailable", [("Content-Type", "text/plain")])
        return [words.encode()]

    try:
        server: Any = create_server(
            site, sockets, host=host, port=port, threads=threads, max_request_body_size=LARGEST_REQUEST
        )
    except (OSError, ValueError) as error:
        raise Refusal(f"Cannot listen on {host}:{port}: {error}") from None
    listeners = [each for each in sockets.values() if hasattr(each, "effective_port")]  # one for each address
    loop = threading.Thread(target=server.run, daemon=True)
    loop.start()
    log.info("Listening on http://%s:%s/slack/events", host, listeners[0].effective_port)
    try:
        yield int(listeners[0].effective_port)
    finally:
        server.task_dispatcher.shutdown()
        listeners[0].trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        loop.join()
