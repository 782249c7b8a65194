"""`oddsmith forget`: ask, erase, wipe the file, and say what is left for a person to do."""

import glob
import sys
import time
from pathlib import Path

import click

from bot.operating.opening import require_database
from bot.store import Store
from bot.store.forgetting import forget, person_called
from bot.views.words.figures import count
from core.refusal import require

_WAIT_SECONDS = 30


def forget_person(database: Path, user: str, *, confirmed: bool) -> None:
    """Erase someone, whether or not the bot is serving."""
    require_database(database)
    with Store(database) as store:
        person = person_called(store, user)
        if not confirmed:
            require(sys.stdin.isatty(), "This cannot be undone. Run it in a terminal, or add --yes.")
            click.confirm(f"Erase the words and name of {person.name!r} ({person.id}) for good?", abort=True)
        done = forget(store, person)
        click.echo(
            f"Erased their name and {count(done.lines, 'line')}, in {count(done.questions, 'question')}."
        )
        click.echo("No number has changed. The bot redraws its cards and posts when it is running.")
        if done.untitled:
            click.echo(
                f"They wrote the titles of {_listed(done.untitled)}. Give each a new one with `title …`."
            )
        if done.naming:
            click.echo(f"Their name is also typed, as a plain word or an option, in {_listed(done.naming)}.")
        real = database.resolve()
        beside_it = real.parent.glob(f"{glob.escape(real.name)}.*")
        copies = sorted(path.name for path in beside_it if path.suffix not in (".lock", ".health"))
        also = f", such as {', '.join(copies)}" if copies else ""
        click.echo(f"Still holding their words: their own messages in Slack, exports and backups{also}.")
        _wipe(store)


def _listed(questions: list[int]) -> str:
    return ", ".join(f"Q{id}" for id in questions)


def _wipe(store: Store) -> None:
    """Rewrite the file and empty its log, so that neither has a copy of the erased words."""
    store.db.rewrite(_WAIT_SECONDS)
    give_up = time.monotonic() + _WAIT_SECONDS
    while not store.db.scrub():
        require(
            time.monotonic() < give_up,
            "Another program is reading the database, so the erased words are still in its files. "
            "Close that program and restart the bot, which wipes them.",
        )
        time.sleep(0.05)
