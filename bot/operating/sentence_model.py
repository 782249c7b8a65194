"""Loading and fetching the sentence model, and what to say when it is missing."""

from pathlib import Path

import click

from bot import model
from bot.model import base


def missing_model(folder: Path | None) -> str:
    """What is wrong, and the cure."""
    place = f" in {folder}" if folder else ""
    return (
        f"The sentence model{place} is missing or damaged, so only exact lines are read. "
        "Run `oddsmith fetch-model`, then start the bot again."
    )


def load_model(folder: Path | None) -> None:
    """Load the model, or say on standard error how to get it."""
    if not model.load(folder):
        click.echo(missing_model(folder), err=True)


def fetch_model(folder: Path | None) -> Path:
    """Download the base model unless it is here already. Returns its folder."""
    if found := base.find(folder):
        return found
    click.echo(f"Fetching the sentence model, {base.REPOSITORY}, from Hugging Face (91 MB, once)…", err=True)
    return base.download(folder)
