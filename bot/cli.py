"""The `oddsmith` command. Each subcommand imports what it needs, so that `--help` is instant."""

import os
import sys
from pathlib import Path
from typing import Any

import click

FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Commands(click.Group):
    """Ends every failure that an operator can mend in one clear line."""

    def invoke(self, ctx: click.Context) -> Any:
        """Run the subcommand."""
        from bot.operating.failures import explained

        with explained():
            return super().invoke(ctx)


@click.group(cls=Commands)
@click.version_option(package_name="oddsmith")
def main() -> None:
    """A Slack bot for team forecasting. Settings come from the environment or from ./.env."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our arrays are small, and events have threads


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on, over HTTP.")
@click.option("--port", default=3000, show_default=True, type=click.IntRange(0, 65535), help="Its port.")
def serve(host: str, port: int) -> None:
    """Run the bot in Slack: in Socket Mode if SLACK_APP_TOKEN is set, or else over HTTP."""
    from bot.operating.serving import serve_until_stopped
    from bot.settings import Settings

    serve_until_stopped(Settings(), host, port)


@main.command()
@click.option("--format", "form", type=click.Choice(["json", "csv"]), default="json", show_default=True)
def export(form: str) -> None:
    """Write every channel's questions to standard output."""
    from bot.files.export import write_csv, write_json
    from bot.operating.opening import store_or_empty
    from bot.settings import Settings

    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    with store_or_empty(Settings().oddsmith_db) as store:
        (write_json if form == "json" else write_csv)(store, sys.stdout)
    sys.stdout.flush()


@main.command("import")
@click.argument("file", type=EXISTING_FILE)
@click.option("--channel", help="The ID of the Slack channel that the questions go to.")
@click.option("--names", type=EXISTING_FILE, help="A file that gives each name's Slack ID.")
@click.option("--zone", help="The time zone of dates that name none, such as Europe/London.")
def import_(file: Path, channel: str | None, names: Path | None, zone: str | None) -> None:
    """Read questions and forecasts from FILE."""
    from contextlib import closing

    from bot.files.importing import import_file
    from bot.operating.progress import progress_bar
    from bot.settings import Settings
    from bot.store import Store

    store = Store(Settings().oddsmith_db)
    with closing(store.db), progress_bar("Importing") as progress:
        summary = import_file(store, file, channel=channel, names=names, zone=zone, progress=progress)
    click.echo(summary)
