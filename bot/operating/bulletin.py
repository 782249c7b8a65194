"""A file in which `serve` lists its troubles for `doctor`. They cannot go in a database that has failed."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

from bot.operating.opening import beside

EVERY = 1.0
_STALE_AFTER = 10.0
_SIZE = 4096


def publish(database: Path, troubles: list[str]) -> None:
    """Overwrite the bulletin in place and at one size, which needs no room on a full disk."""
    with suppress(OSError):
        descriptor = os.open(beside(database, ".health"), os.O_WRONLY | os.O_CREAT, 0o600)
        with os.fdopen(descriptor, "w", encoding="ascii") as file:
            file.write(json.dumps(troubles).ljust(_SIZE))


def withdraw(database: Path) -> None:
    """Remove the bulletin, when the server stops."""
    with suppress(OSError):
        beside(database, ".health").unlink()


def read(database: Path) -> list[str] | None:
    """The running server's troubles, or None if no server has spoken lately."""
    path = beside(database, ".health")
    with suppress(OSError, ValueError):
        if time.time() - path.stat().st_mtime < _STALE_AFTER:
            return list(json.loads(path.read_text(encoding="ascii")))
    return None
