"""`oddsmith serve`: one server to a database, until it is told to stop."""

import gc
import logging
import signal
import sys
import threading

from bot.logs import start_logging
from bot.operating import bulletin
from bot.operating.memory import give_back_large_blocks
from bot.operating.opening import without_a_server
from bot.operating.sentence_model import load_model
from bot.operating.tokens import APP, BOT
from bot.operating.warming import warm_up
from bot.settings import Settings, require_command_name
from bot.slack.server import Server
from bot.store import Store
from core.refusal import require

log = logging.getLogger(__name__)


def serve_until_stopped(settings: Settings, host: str, port: int) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    require(settings.slack_bot_token, "SLACK_BOT_TOKEN is not set. Run `oddsmith setup`.")
    for kind, token in (BOT, settings.slack_bot_token), (APP, settings.slack_app_token):
        if token:
            kind.require_shape(token.get_secret_value())
    require_command_name(settings.oddsmith_command)
    stop = threading.Event()
    for number in signal.SIGTERM, signal.SIGINT:
        signal.signal(number, lambda *_: stop.set())
    start_logging()
    sys.setswitchinterval(0.001)  # so that an ack does not wait long behind a chart or an export
    give_back_large_blocks()
    with without_a_server(settings.oddsmith_db), Store(settings.oddsmith_db) as store:
        load_model(settings.oddsmith_model)
        server = Server(settings, store, host, port)
        warm_up()
        gc.freeze()
        with server:
            while not stop.is_set():
                bulletin.publish(settings.oddsmith_db, server.troubles())
                stop.wait(bulletin.EVERY)
            bulletin.withdraw(settings.oddsmith_db)
    log.info("Stopped.")
