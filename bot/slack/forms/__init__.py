"""Modals and message shortcuts."""

from slack_bolt import App

from bot.slack.door import Door
from bot.store.jobs import Route


def register(app: App, door: Door) -> None:
    """Attach the listeners for forms and shortcuts."""


def open_form(door: Door, form: str, question: int, route: Route, channel: str, trigger: str) -> None:
    """Open a form for someone who has been admitted to the channel."""
