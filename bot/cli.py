"""The `oddsmith` command. Each subcommand imports what it needs, so that `--help` is instant."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from bot.operating.failures import ExplainedCommands

FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _read_text_as_saved() -> None:
    """Piped input may have a byte-order mark and any line ending. Output is UTF-8 in any locale."""
    if not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict", newline=None)  # type: ignore[union-attr]
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]


@click.group(cls=ExplainedCommands)
@click.version_option(package_name="oddsmith")
def main() -> None:
    """A Slack bot for team forecasting. Settings come from the environment or from ./.env."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our arrays are small, and events have threads


@main.command()
@click.pass_context
def start(ctx: click.Context) -> None:
    """Serve Slack if its tokens are set, or else chat."""
    from bot.settings import Settings

    settings = Settings()
    ctx.invoke(serve if settings.slack_bot_token or settings.slack_app_token else chat)


@main.command()
@click.option("--as", "name", metavar="NAME", help="Who you are. By default, your login name.")
def chat(name: str | None) -> None:
    """Open a forecasting channel in the terminal, with no Slack."""
    from bot.operating.sentence_model import load_model
    from bot.settings import Settings
    from bot.terminal.session import run_chat

    _read_text_as_saved()
    settings = Settings()
    load_model(settings.oddsmith_model)
    run_chat(settings, name)


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on, over HTTP.")
@click.option("--port", default=3000, show_default=True, type=click.IntRange(0, 65535), help="Its port.")
def serve(host: str, port: int) -> None:
    """Run the bot in Slack.

    It uses Socket Mode if SLACK_APP_TOKEN is set, and otherwise listens for signed HTTP requests.
    """
    from bot.operating.serving import serve_until_stopped
    from bot.settings import Settings

    serve_until_stopped(Settings(), host, port)


@main.command()
@click.option("--format", "form", type=click.Choice(["json", "csv"]), default="json", show_default=True)
def export(form: str) -> None:
    """Write every channel's questions to standard output."""
    from bot.files.exports.export import write_csv, write_json
    from bot.operating.opening import store_or_empty
    from bot.settings import Settings

    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    with store_or_empty(Settings().oddsmith_db) as store:
        (write_json if form == "json" else write_csv)(store, sys.stdout)
    sys.stdout.flush()


@main.command()
@click.argument("period", nargs=-1)
@click.option(
    "--channel", required=True, help="The Slack channel's ID, or `terminal` for the chat's questions."
)
@click.option("--tag", default="", help="Only the questions with this tag.")
def report(period: tuple[str, ...], channel: str, tag: str) -> None:
    """Write a channel's report to standard output, as one web page.

    PERIOD is written as in Slack, such as "last quarter" or 2031. Without one, it covers all time.
    """
    from bot.operating.reporting import report_for
    from bot.settings import Settings

    click.echo(report_for(Settings(), channel, " ".join(period), tag), nl=False)


def _pairs(_: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """The two sides of each use of an option. A heading or a value may itself hold an equals sign."""
    pairs: dict[str, str] = {}
    for value in values:
        left, sign, right = value.partition("=") if option.name == "columns" else value.rpartition("=")
        if not sign or pairs.setdefault(left.strip(), right.strip()) != right.strip():
            raise click.BadParameter(f"write {option.metavar}, once for each. {value!r} is not that.")
    return pairs


@main.command("import")
@click.argument("file", type=EXISTING_FILE)
@click.option("--channel", help="The ID of the Slack channel that the questions go to.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADING",
    callback=_pairs,
    help="The column that holds a field, as in question=Title. Give it once for each field.",
)
@click.option("--forecaster", metavar="NAME", help="Whose forecasts they are, in rows that name nobody.")
@click.option("--questions", type=EXISTING_FILE, help="The file of questions, if FILE has only their IDs.")
@click.option(
    "--outcome",
    "outcomes",
    multiple=True,
    metavar="VALUE=MEANING",
    callback=_pairs,
    help="What an outcome in the file means: yes, no, ambiguous or open.",
)
@click.option("--percent", is_flag=True, help="Read probabilities with no % sign as 0 to 100.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="How to read 03/04/2024.")
@click.option("--skip-bad-rows", is_flag=True, help="Import the sound rows, and list the others.")
@click.option("--names", type=EXISTING_FILE, help="A file that gives each name's Slack ID.")
@click.option("--zone", help="The time zone of dates that name none, such as Europe/London.")
@click.option("--unshared", is_flag=True, help="Also import the questions that were shared with nobody.")
def import_(file: Path, **options: Any) -> None:
    """Read questions and forecasts from FILE: a CSV, or Oddsmith's JSON.

    If the file needs options, this prints the command that would probably work.
    """
    from bot.files.importing import import_file
    from bot.files.spreadsheets.options import ImportOptions
    from bot.operating.progress import progress_bar
    from bot.settings import Settings
    from bot.store import Store

    with Store(Settings().oddsmith_db) as store, progress_bar("Importing") as progress:
        summary = import_file(store, file, ImportOptions(**options), progress)
    click.echo(summary)


@main.command()
def setup() -> None:
    """Create the Slack app, save its tokens in .env, and fetch the sentence model."""
    from bot.operating.setup import set_up
    from bot.settings import Settings

    _read_text_as_saved()
    set_up(Settings())


@main.command("fetch-model")
@click.option("--quiet", is_flag=True, help="Say nothing if it is here already.")
def fetch_model(quiet: bool) -> None:
    """Download the model that reads sentences, unless it is here already.

    It goes into the folder that ODDSMITH_MODEL names, or else into Hugging Face's cache.
    """
    from bot.operating import sentence_model
    from bot.settings import Settings

    folder = sentence_model.fetch_model(Settings().oddsmith_model)
    if not quiet:
        click.echo(f"The sentence model is in {folder}.")


@main.command()
def doctor() -> None:
    """Say what is wrong and how to mend it, changing nothing."""
    from bot.operating.doctor import Doctor
    from bot.settings import Settings

    healthy = True
    for well, words in Doctor(Settings()).examine():
        click.echo(f"{click.style('ok   ', fg='green') if well else click.style('WRONG', fg='red')} {words}")
        healthy &= well
    sys.exit(0 if healthy else 1)


@main.command()
@click.argument("file", type=FILE)
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, force: bool) -> None:
    """Copy the database to FILE, even while the bot serves."""
    from bot.operating.backups import back_up
    from bot.settings import Settings

    back_up(Settings().oddsmith_db, file, overwrite=force)
    click.echo(f"Backed up to {file}.")


@main.command()
@click.argument("file", type=EXISTING_FILE)
def restore(file: Path) -> None:
    """Put the backup FILE in the database's place."""
    from bot.operating import backups
    from bot.settings import Settings

    click.echo(backups.restore(file, Settings().oddsmith_db))


@main.command()
@click.argument("user")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def forget(user: str, yes: bool) -> None:
    """Erase a person's words and name for good.

    USER is a Slack member ID, or a name that only one person has. Their numbers stay, under a random name.
    """
    from bot.operating.forget import forget_person
    from bot.settings import Settings

    forget_person(Settings().oddsmith_db, user, confirmed=yes)
