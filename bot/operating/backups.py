"""`oddsmith backup` and `oddsmith restore`. Neither ever leaves half a file in place of a whole one."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.operating.opening import beside, copy_checked, require_database, trial_copy, without_a_server
from core.refusal import require

SQLITE_SUFFIXES = ("", "-wal", "-shm", "-journal")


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


def restore(backup: Path, database: Path) -> Path | None:
    """Put a backup in the database's place. Returns where the database that was there has been moved.

    Its write-ahead log moves with it. Left behind, SQLite would replay that over the backup.
    """
    require(not (database.exists() and backup.samefile(database)), f"{backup} is the live database itself.")
    require(backup.stat().st_size, f"{backup} is empty.")
    real, aside = database.resolve(), beside(database, f".replaced-{time.time_ns() // 1000}")
    with without_a_server(database), TemporaryDirectory(dir=real.parent) as scratch:
        with trial_copy(backup) as store:
            store.db.back_up(copy := Path(scratch, "copy.db"))
        for suffix in SQLITE_SUFFIXES:
            if (old := beside(real, suffix)).exists():
                old.rename(beside(aside, suffix))
        copy.rename(real)
    return aside if aside.exists() else None
