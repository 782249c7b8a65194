"""Failures that an operator can mend, put in words."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import click

from core.refusal import Refusal


def database_trouble(error: sqlite3.Error) -> str:
    """What went wrong with the database, and the cure."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_BUSY) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return (
            f"The file is damaged, or is not a database ({error}). "
            "Check its name, or put a backup in its place with `oddsmith restore FILE`."
        )
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return "Another program holds the database locked. Try again when it has finished."
    return (
        f"The database cannot be used ({error}). "
        "Check that ODDSMITH_DB and its folder are writable, and that the disk has room."
    )


@contextmanager
def explained() -> Iterator[None]:
    """Turn a refusal, or trouble with a file, into one line and exit status 1."""
    try:
        yield
    except Refusal as refusal:
        raise click.ClickException(
            refusal.cause + (refusal.example and f" For example: {refusal.example}")
        ) from None
    except sqlite3.DatabaseError as error:
        raise click.ClickException(database_trouble(error)) from None
    except UnicodeDecodeError:
        raise click.ClickException("The input or .env is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        if error.errno == errno.EPIPE:
            click.echo("Error: The output was closed before everything was written.", err=True)
            raise  # click keeps Python quiet about it at exit
        raise click.ClickException(
            f"{error.filename or 'Cannot go on'}: {error.strerror or error}."
        ) from None
