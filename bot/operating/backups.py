"""`oddsmith backup` and `oddsmith restore`. Each moves its copy into place only once it is whole."""

import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.operating.opening import beside, copy_checked, require_database, trial_copy, without_a_server
from bot.store import Store
from bot.store.carrying import carry_over
from bot.usecases.entries.resuming import resume
from core.refusal import Refusal, require

SQLITE_SUFFIXES = ("", "-wal", "-shm", "-journal")
_CARRIED = (
    "The questions that both hold keep their later entries, and whatever that database shows to have been "
    "deleted, erased or forgotten stays so."
)
_NOT_CARRIED = (
    "There was no readable database to learn from, so what was erased or undone since may be back. "
    "Run `oddsmith forget` again for anyone who was forgotten since."
)


def back_up(database: Path, to: Path, *, overwrite: bool) -> None:
    """Write a checked copy, readable by its owner only, while the bot goes on serving."""
    require_database(database)
    own_files = {beside(database, suffix) for suffix in (*SQLITE_SUFFIXES, ".lock")}
    require(
        to.resolve() not in own_files and not (to.exists() and to.samefile(database)),
        f"{to} belongs to the live database. Choose another name.",
    )
    require(not beside(to, "-wal").exists(), f"{to} is a database in use: it has a -wal file beside it.")
    require(overwrite or not to.exists(), f"{to} already exists. Choose another name, or add --force.")
    require(to.is_file() or not to.exists(), f"{to} is not an ordinary file. Choose another name.")
    target = to.resolve()
    require(target.parent.is_dir(), f"The folder {to.parent} does not exist.")
    with TemporaryDirectory(dir=target.parent) as scratch:
        copy_checked(database, copy := Path(scratch, "copy.db"))
        copy.replace(target)


def restore(backup: Path, database: Path) -> str:
    """Put a backup in the database's place, and say what was done.

    The old write-ahead log moves aside with its database. Left behind, it would be replayed over the backup.
    """
    require(not (database.exists() and backup.samefile(database)), f"{backup} is the live database itself.")
    require(backup.stat().st_size, f"{backup} is empty.")
    real, aside = database.resolve(), beside(database, f".replaced-{time.time_ns() // 1000}")
    with without_a_server(database), TemporaryDirectory(dir=real.parent) as scratch:
        with trial_copy(backup) as store:
            current = _learn_from(database, store)
            _prepare(store, current or set())
            store.db.back_up(copy := Path(scratch, "copy.db"))
        for suffix in SQLITE_SUFFIXES:
            if (old := beside(real, suffix)).exists():
                old.rename(beside(aside, suffix))
        copy.rename(real)
    moved = f" The database that it replaces is now {aside}." if aside.exists() else ""
    return f"Restored {backup}.{moved}\n{_NOT_CARRIED if current is None else _CARRIED}"


def _learn_from(database: Path, store: Store) -> set[int] | None:
    """Carry over what a database knows. Gives the questions taken from it, or None if it is unreadable."""
    if database.exists():
        unreadable = suppress(sqlite3.DatabaseError, Refusal, ValueError)
        with unreadable, trial_copy(database) as replaced, store.write():
            return carry_over(store, replaced)
    return None


def _prepare(store: Store, current: set[int]) -> None:
    """Resume the questions that may be out of date, drop stale private answers, and wipe what was erased."""
    with store.write():
        copied = store.archive.last_touched()
        for id in set(store.catalogue.find(None)) - current:
            if question := store.questions.get(id):
                resume(store, question, copied=copied, now=None)
        store.pass_on_all()
        store.outbox.drop_private_answers()
    store.db.rewrite()
