"""A message in a thread, as Slack or the terminal hands it to the use cases."""

from typing import NamedTuple

from bot.store.arrows import Arrow


class Reply(NamedTuple):
    """One version of a person's message. `version` is when it was sent or last edited.

    If it is `rough`, Slack gave only the second of the edit, in which there may have been several.
    Its `arrows` are only known when it has been fetched. A fetched message that is not a person's reply
    has no `author`, and a thread's first message is its own `thread`.
    """

    channel: str
    thread: str
    ts: str
    author: str
    text: str
    version: float
    rough: bool = False
    arrows: tuple[Arrow, ...] = ()
