"""Opening the database for tools that must not create one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store import Store


@contextmanager
def store_or_empty(path: Path) -> Iterator[Store]:
    """The store at `path`, or an empty one that leaves nothing behind."""
    with TemporaryDirectory() as scratch:
        store = Store(path if path.exists() else Path(scratch, "empty.db"))
        with closing(store.db):
            yield store
