"""What delivery needs of Slack, or of the terminal, and the ways in which that can fail."""

from typing import Protocol

from bot.blocks import Attachment, Message
from bot.store.jobs import Route
from bot.store.people import Person


class Later(Exception):
    """Try again, after `wait` seconds if that is known. If `unsure`, it may have got through."""

    def __init__(self, error: str | None, wait: float | None = None, *, unsure: bool = False) -> None:
        super().__init__(error)
        self.error, self.wait, self.unsure = error, wait, unsure


class Unfamiliar(Later):
    """Slack named an error that we do not know. It may pass, or it may not."""


class Rejected(Exception):
    """Trying again would not help. `error` is Slack's name for what went wrong."""

    def __init__(self, error: str) -> None:
        super().__init__(error)
        self.error = error


class Gone(Rejected):
    """The message no longer exists, or can no longer be changed."""


class Unreachable(Rejected):
    """The bot is not in the channel or may not post there, or it is archived."""


class Forbidden(Rejected):
    """The app lacks a permission, until an admin grants it."""


class Messenger(Protocol):
    """Sends the bot's messages to Slack or to the terminal."""

    def post(self, channel: str, thread: str | None, message: Message, key: str) -> str:
        """Post a message, marked with a key, and return its timestamp."""

    def find(self, channel: str, thread: str | None, key: str, since: float) -> str | None:
        """The timestamp of the message marked with a key, if it was posted after all."""

    def update(self, channel: str, ts: str, message: Message) -> None:
        """Change a message."""

    def delete(self, channel: str, ts: str) -> None:
        """Delete a message."""

    def whisper(self, route: Route, message: Message) -> None:
        """Show a message to one person."""

    def react(self, channel: str, ts: str, emoji: str, *, on: bool) -> None:
        """Put a reaction on a message, or take it off."""

    def upload(self, channel: str, thread: str | None, attachment: Attachment) -> None:
        """Share a file."""

    def show_home(self, person: str, message: Message) -> None:
        """Fill someone's Home tab."""

    def direct_channel(self, person: str) -> str:
        """Someone's DM with the bot."""

    def channels_of(self, person: str) -> list[str]:
        """The channels that someone is in right now."""

    def profile(self, person: str) -> Person:
        """Someone's name, time zone and role, as far as they are known."""
