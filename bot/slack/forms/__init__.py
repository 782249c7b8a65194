"""Modals and message shortcuts. Each ends in statements or a request that could have been typed."""

from slack_bolt import App

from bot.slack.forms.modals import Modals, open_form
from bot.slack.forms.shortcuts import Shortcuts
from bot.slack.workspace import SlackWorkspace

__all__ = ["open_form", "register"]


def register(app: App, workspace: SlackWorkspace) -> None:
    """Attach the listeners for forms and shortcuts."""
    modals, shortcuts = Modals(workspace), Shortcuts(workspace)
    app.action("field")(modals.changed)
    app.action("delete")(modals.delete_clicked)
    app.view("form")(modals.submitted)
    app.shortcut("use_as_evidence")(shortcuts.use_as_evidence)
    app.shortcut("forecast_this")(shortcuts.forecast_this)
