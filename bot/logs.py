"""Logging that holds no tokens and none of people's text."""

import logging
import sqlite3
import traceback

log = logging.getLogger(__name__)


def log_fault(error: BaseException, during: str) -> None:
    """Log where a fault happened. Its message is left out, since that may quote a person or a token."""
    if isinstance(error, sqlite3.OperationalError):
        log.error("The database failed during %s: %s", during, error)
    else:
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s during %s\n%s", type(error).__name__, during, frames.rstrip())


def _without_details(record: logging.LogRecord) -> bool:
    """Libraries put payloads and socket addresses in their messages, so only their origin is kept."""
    if record.name.startswith("bot."):
        return True
    record.msg, record.args = "A library reported trouble in %s.%s", (record.module, record.funcName)
    record.exc_info = record.exc_text = None
    return record.levelno >= logging.WARNING and record.name != "waitress.queue"


def start_logging() -> None:
    """Send the log to standard error."""
    handler = logging.StreamHandler()
    handler.addFilter(_without_details)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
