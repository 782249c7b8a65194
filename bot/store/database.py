"""The SQLite file: opening it safely, transactions, backups and wiping erased words.

Code that runs before Slack is acknowledged, or for each row of an import, uses `run` and `insert`.
Elsewhere, plain reads and writes go through `table`, and SQL is kept for joins and for updates of many rows.
"""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import sqlite_utils
from sqlite_utils.db import Table

from bot.store.schema import migrations
from core.refusal import Refusal, UnusableFile, require

BUSY_SECONDS = 1.5
"""How long a write waits for another. Short, so that a failure can still be reported within Slack's 3 s."""
OLDEST_SQLITE = (3, 34)
"""That of RHEL 9 and Debian 11. No statement may need a newer one."""
_PRAGMAS = (
    "page_size = 2048",  # for a new file: a reply changes a dozen pages, which are synced before its ack
    "synchronous = full",
    "secure_delete = on",
    "foreign_keys = on",
    "cache_size = -400",  # KiB: each of some 30 connections has a cache, stale once another writes
)


def require_usable_sqlite() -> None:
    """Refuse an SQLite that cannot run our statements."""
    cure = "Use a Python with a newer one, such as conda-forge's, or the Docker image."
    require(
        sqlite3.sqlite_version_info >= OLDEST_SQLITE,
        f"This Python has SQLite {sqlite3.sqlite_version}, which is too old: "
        f"Oddsmith needs {OLDEST_SQLITE[0]}.{OLDEST_SQLITE[1]} or newer. {cure}",
    )
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.execute("select json('1')")
        except sqlite3.OperationalError:
            raise Refusal(f"This Python's SQLite was built without JSON. {cure}") from None


@cache
def _insert_sql(table: str, columns: tuple[str, ...], replace: bool) -> str:
    verb = "insert or replace" if replace else "insert"
    return f"{verb} into {table} ({', '.join(columns)}) values (:{', :'.join(columns)})"


class _PerThread(threading.local):
    db: sqlite_utils.Database | None = None
    durable = True


class Database:
    """One file, with a connection for each thread, so that a long read never delays a write."""

    def __init__(self, path: Path) -> None:
        require_usable_sqlite()
        self.path = path
        self.after_commit: Callable[[], None] = lambda: None
        self.after_rollback: Callable[[], None] = lambda: None
        self.after_failure: Callable[[Exception], None] = lambda _: None
        self._thread = _PerThread()
        self._opened: list[sqlite_utils.Database] = []
        self._writing = threading.Lock()
        self._holds_erased_words = True
        if not path.exists():
            path.touch(0o600)  # SQLite gives its side files the same mode
        self._migrate()

    @property
    def tables(self) -> sqlite_utils.Database:
        """This thread's connection, opened on first use."""
        if self._thread.db is None:
            connection = sqlite3.connect(
                self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            for pragma in _PRAGMAS:
                connection.execute(f"pragma {pragma}")
            self._thread.db = sqlite_utils.Database(connection, execute_plugins=False)
            self._opened.append(self._thread.db)
        return self._thread.db

    def _migrate(self) -> None:
        applied = {migration.name for migration in migrations.applied(self.tables)}
        if not applied and set(self.tables.table_names()) - {"_sqlite_migrations"}:
            raise UnusableFile(self.path, "is some other program's database. Set ODDSMITH_DB to a new file.")
        known = {migration.name for migration in migrations.pending(sqlite_utils.Database(memory=True))}
        if applied - known:
            raise UnusableFile(
                self.path, "was written by a newer Oddsmith, and has been left untouched. Upgrade to open it."
            )
        self.run("pragma journal_mode = wal")
        if applied != known:
            if applied:
                self.back_up(self.path.with_name(f"{self.path.name}.before-{min(known - applied)}"))
            migrations.apply(self.tables)

    def table(self, name: str) -> Table:
        """A table with the methods of sqlite-utils. Its writes join the open transaction, if there is one.

        Avoid `upsert`, which creates and drops a trial table, and `ignore=True` on a table without a rowid,
        which fails on a duplicate.
        """
        return Table(self.tables, name)

    def insert(self, table: str, *rows: dict[str, Any], replace: bool = False) -> None:
        """Insert rows by column name, without the schema lookups and savepoint that `Table.insert` adds."""
        if rows:
            self.tables.conn.executemany(_insert_sql(table, tuple(rows[0]), replace), rows)

    def run(self, sql: str, *values: Any) -> sqlite3.Cursor:
        """Run one statement."""
        return self.tables.conn.execute(sql, values)

    def one(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        row = self.run(sql, *values).fetchone()
        return row[0] if row else None

    def column(self, sql: str, *values: Any) -> list[Any]:
        """The first column of every row."""
        return [row[0] for row in self.run(sql, *values)]

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[None]:
        """A transaction, which is on the disk when the block ends. Inside another, it joins that one.

        Without `durable` it survives a crash but not a power cut, and does not wait for the disk.
        """
        connection = self.tables.conn
        if connection.in_transaction:
            yield
            return
        if not self._writing.acquire(timeout=BUSY_SECONDS):
            self.after_failure(locked := sqlite3.OperationalError("database is locked"))
            raise locked
        changes = connection.total_changes
        try:
            if durable != self._thread.durable:
                connection.execute(f"pragma synchronous = {'full' if durable else 'normal'}")
                self._thread.durable = durable
            # A use case reads and then writes. After a plain `begin`, which is what sqlite-utils' `atomic`
            # issues, that write would fail at once if another process had written in between.
            connection.execute("begin immediate")
            yield
            connection.commit()
        except BaseException as error:
            if isinstance(error, sqlite3.DatabaseError):
                self.after_failure(error)
            if connection.total_changes != changes:
                self.after_rollback()
            connection.rollback()
            raise
        finally:
            self._writing.release()
        self.after_commit()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads that all see the same moment. Nothing may be written inside."""
        self.run("begin")
        try:
            yield
        finally:
            self.tables.conn.rollback()

    def erased(self) -> None:
        """Note that words were deleted, of which the write-ahead log still has a copy."""
        self._holds_erased_words = True

    def scrub(self) -> bool:
        """Empty the write-ahead log if it holds erased words. False if a reader is in the way for now."""
        if self._holds_erased_words:
            with self._writing:
                self.run("pragma busy_timeout = 0")
                try:
                    self._holds_erased_words = bool(self.one("pragma wal_checkpoint(truncate)"))
                finally:
                    self.run(f"pragma busy_timeout = {int(1000 * BUSY_SECONDS)}")
        return not self._holds_erased_words

    def rewrite(self, wait_seconds: float = BUSY_SECONDS) -> None:
        """Rewrite the whole file, because rows that have moved between pages leave copies behind."""
        self.run(f"pragma busy_timeout = {int(1000 * wait_seconds)}")
        self.run("vacuum")

    def back_up(self, to: Path) -> None:
        """Write a consistent copy, readable by its owner only, while others go on writing."""
        to.touch(0o600)
        to.chmod(0o600)
        with closing(sqlite3.connect(to)) as copy:
            self.tables.conn.backup(copy)
            copy.execute("pragma journal_mode = delete")

    def close(self) -> None:
        """Close every thread's connection."""
        while self._opened:
            self._opened.pop().close()


class Queries:
    """The base of the classes that each read and write one part of the database."""

    def __init__(self, db: Database) -> None:
        self._db = db
