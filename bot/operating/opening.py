"""Opening the database for tools that must not create one, or must not change it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store import Store
from core.refusal import Refusal, UnusableFile, require


def beside(database: Path, suffix: str) -> Path:
    """A file that belongs to a database. Like SQLite's own, it lies beside the target of a symlink."""
    real = database.resolve()
    return real.with_name(real.name + suffix)


def require_database(path: Path) -> None:
    """Refuse to go on without a database."""
    require(path.is_file(), f"There is no database at {path}. Go to the bot's folder, or set ODDSMITH_DB.")


@contextmanager
def store_or_empty(path: Path) -> Iterator[Store]:
    """Open the store at `path`. If there is none, use an empty temporary one instead of creating it."""
    with TemporaryDirectory() as folder, Store(path if path.exists() else Path(folder, "empty.db")) as store:
        yield store


def copy_checked(database: Path, to: Path) -> None:
    """Copy one moment of a database of any version, without migrating it. A damaged one is refused."""
    # Read-only keeps a log that is there from being folded in, but would leave a new one behind.
    mode = "ro" if beside(database, "-wal").exists() else "rw"
    to.touch(0o600)
    with (
        closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode={mode}", uri=True)) as original,
        closing(sqlite3.connect(to)) as copy,
    ):
        original.backup(copy)
        copy.execute("pragma journal_mode = delete")
        require(
            copy.execute("pragma integrity_check(1)").fetchone() == ("ok",),
            f"{database} is damaged. Put a backup in its place with `oddsmith restore FILE`.",
        )


@contextmanager
def trial_copy(database: Path) -> Iterator[Store]:
    """A store on a copy of the database that is thrown away. It is refused if the original would be."""
    with TemporaryDirectory() as scratch:
        copy_checked(database, copy := Path(scratch, "copy.db"))
        try:
            store = Store(copy)
        except UnusableFile as unusable:
            raise UnusableFile(database, unusable.trouble) from None
        with store:
            yield store


@contextmanager
def without_a_server(database: Path) -> Iterator[None]:
    """Keep any other `serve` off a database. SQLite's lock is portable, and ends with the process."""
    lock = beside(database, ".lock")
    require(lock.parent.is_dir(), f"The folder {lock.parent} does not exist. Create it, or set ODDSMITH_DB.")
    with closing(sqlite3.connect(lock, timeout=0, isolation_level=None)) as connection:
        try:
            connection.executescript("pragma journal_mode = off; begin exclusive")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise Refusal(f"`oddsmith serve` is already running on {database}. Stop it first.") from None
        lock.chmod(0o600)
        yield
