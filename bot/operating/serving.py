"""`oddsmith serve`: one server to a database, until it is told to stop."""

import gc
import logging
import signal
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bot.logs import start_logging
from bot.settings import Settings
from bot.slack.server import Server
from bot.store import Store
from core.refusal import Refusal, require

log = logging.getLogger(__name__)


@contextmanager
def only_server(database: Path) -> Iterator[None]:
    """Hold the right to serve `database`. The lock is SQLite's, so it is portable and dies with the process."""
    real = database.resolve()
    lock = real.with_name(f"{real.name}.lock")
    with closing(sqlite3.connect(lock, timeout=0, isolation_level=None)) as connection:
        try:
            connection.executescript("pragma journal_mode = off; begin exclusive")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise Refusal(
                f"Another `oddsmith serve` is already running on {database}. Stop it first."
            ) from None
        lock.chmod(0o600)
        yield


def serve_until_stopped(settings: Settings, host: str, port: int) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    require(settings.slack_bot_token, "SLACK_BOT_TOKEN is not set. Run `oddsmith setup`.")
    stop = threading.Event()
    for number in signal.SIGTERM, signal.SIGINT:
        signal.signal(number, lambda *_: stop.set())
    start_logging()
    sys.setswitchinterval(0.001)  # so that an ack does not wait long behind a chart or an export
    with only_server(settings.oddsmith_db):
        store = Store(settings.oddsmith_db)
        with closing(store.db):
            server = Server(settings, store, host, port)
            gc.freeze()
            with server:
                stop.wait()
    log.info("Stopped.")
