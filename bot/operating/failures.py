"""Failures that an operator can mend, put in words."""

import errno
import sqlite3
from typing import Any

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


class ExplainedCommands(click.Group):
    """A group of commands in which a refusal, or trouble with a file, ends in one line and exit status 1."""

    def invoke(self, ctx: click.Context) -> Any:
        """Run the subcommand."""
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            words = f"{refusal.cause} For example: {refusal.example}" if refusal.example else refusal.cause
        except sqlite3.DatabaseError as error:
            words = database_trouble(error)
        except UnicodeDecodeError:
            words = "The input or .env is not UTF-8 text. Save it again as UTF-8."
        except OSError as error:
            if error.errno == errno.EPIPE:
                click.echo("Error: The output was closed before everything was written.", err=True)
                raise  # click keeps Python quiet about it at exit
            words = f"{error.filename or 'Cannot go on'}: {error.strerror or error}."
        raise click.ClickException(words)
