"""The terminal's `Messenger`. It cannot redraw a card, so an update prints the lines that have changed."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.text import Text

from bot.blocks import Attachment, Message
from bot.delivery.messenger import Gone, Rejected
from bot.store import Store
from bot.store.jobs import TICK, Route
from bot.store.outbox import TERMINAL
from bot.store.people import Person
from bot.terminal import drawing
from bot.terminal.drawing import Button, inert, ticked
from bot.terminal.transcript import Transcript
from bot.usecases.threads.arrows import UP
from bot.usecases.threads.reply import Reply
from bot.usecases.threads.rereading import ThreadSummary

_MICROSECONDS_APART = 10


class Screen:
    """Gathers what there is to show until it is taken. The newest `buttons` shown count from 1."""

    def __init__(self, store: Store, folder: Path) -> None:
        self._store, self._folder = store, folder
        self.transcript = Transcript()
        self.buttons: list[Button] = []
        self.speaker = ""
        self.newest_card: str | None = None
        self.waiting: list[RenderableType] = []
        self._new_buttons: list[Button] = []
        self._card_lines: dict[str, set[str]] = {}
        self._card_news: list[RenderableType] = []
        self._microseconds = 0

    def stamp(self) -> str:
        """A timestamp like Slack's, later than any before it."""
        self._microseconds = max(self._microseconds + _MICROSECONDS_APART, round(self._store.clock() * 1e6))
        return "{}.{:06}".format(*divmod(self._microseconds, 10**6))

    def take(self) -> list[RenderableType]:
        """Return and clear what is waiting to be printed, with the changes to cards last."""
        shown = self.waiting + self._card_news
        self.buttons = self._new_buttons or self.buttons
        self.waiting, self._card_news, self._new_buttons = [], [], []
        return shown

    def note(self, text: str) -> None:
        """A dim remark of the chat's own, with backticks around what to type."""
        self.waiting.append(_indented(ticked(text, "dim")))

    def show(self, message: Message, only_for: str | None = None) -> None:
        """A whole message. One that can be answered from, such as a card, gets a frame."""

        def number(button: Button) -> int:
            self._new_buttons.append(button._replace(only_for=only_for))
            return len(self._new_buttons)

        body = Group(*(line for block in message.blocks for line in drawing.lines(block, number)))
        is_card = any(block["type"] == "input" for block in message.blocks)
        self.waiting.append(Panel(body, border_style="blue", expand=False) if is_card else _indented(body))

    def show_card(self, ts: str, card: Message) -> None:
        """Show a whole card, and remember its lines so that an update can show only what has changed."""
        self._card_lines[ts] = {line.plain for line in _headlines(card)}
        self.show(card)

    def post(self, channel: str, thread: str | None, message: Message, key: str) -> str:
        """Show a message."""
        ts = self.stamp()
        if key.startswith("card "):
            self.newest_card = ts
            self.show_card(ts, message)
        else:
            self.show(message)
        return ts

    def update(self, channel: str, ts: str, message: Message) -> None:
        """Show the lines of a card that have changed, or the whole of any other message again."""
        id = self._store.questions.in_thread(channel, ts)
        if id is None:
            return self.show(message)
        lines, before = list(_headlines(message)), self._card_lines.get(ts, set())
        self._card_lines[ts] = {line.plain for line in lines}
        news = (Text.assemble((f"Q{id} │ ", "blue"), line) for line in lines if line.plain not in before)
        self._card_news += map(_indented, news)

    def find(self, channel: str, thread: str | None, key: str, since: float) -> str | None:
        """Find no post, because nothing that an earlier chat showed is still on the screen."""
        return None

    def delete(self, channel: str, ts: str) -> None:
        """Do nothing, because a terminal cannot take back what it has printed."""

    def whisper(self, route: Route, message: Message) -> None:
        """Show a message whose buttons are for one person, and say who if it is not the speaker."""
        if message.text and route.person != self.speaker:
            self.note(f"For {route.person} alone, who can answer after `/as {route.person}`:")
        if message.text:
            self.show(message, route.person)

    def react(self, channel: str, ts: str, emoji: str, *, on: bool) -> None:
        """Show the tick, or once for the pair of them, the arrows that the bot offers."""
        if on and emoji == TICK:
            self.waiting.append(_indented(Text("✓ Recorded", "green")))
        elif on and emoji == UP:
            arrow = f"/arrow {self.transcript.number(ts)}"
            self.note(f"🔼 🔽 That looks like news. `{arrow} up` or `{arrow} down` counts it as evidence.")

    def upload(self, channel: str, thread: str | None, attachment: Attachment) -> None:
        """Save a file in the working folder, under a name that is still free."""
        name = Path(attachment.name)
        for copy in itertools.count(1):
            path = self._folder / (name.name if copy == 1 else f"{name.stem}-{copy}{name.suffix}")
            try:
                path.touch(0o600, exist_ok=False)
                path.write_bytes(attachment.content)
            except FileExistsError:
                continue
            except OSError as error:
                return self.note(f"I could not save `{path}`: {error.strerror}.")
            return self.waiting.append(_indented(inert(f"Saved {path}")))

    def show_home(self, person: str, message: Message) -> None:
        """Show someone's Home tab."""
        self.show(message, person)

    def direct_channel(self, person: str) -> str:
        """There is only the one channel."""
        return TERMINAL

    def channels_of(self, person: str) -> list[str]:
        """Nobody here is in any of Slack's channels."""
        return [TERMINAL]

    def profile(self, person: str) -> Person:
        """Someone who has spoken here."""
        return self._store.people.get(person)

    def replies(self, channel: str, thread: str) -> list[Reply]:
        """There is no history to read. An empty list would mean that every reply had been deleted."""
        raise Rejected("no_history")

    def tallies(self, channel: str, since: str) -> list[ThreadSummary]:
        """There is no history to look through."""
        return []

    def fetch(self, channel: str, ts: str) -> Reply:
        """A reply of this sitting."""
        if reply := self.transcript.get(ts):
            return reply
        raise Gone("message_not_found")


def _indented(body: RenderableType) -> Padding:
    return Padding(body, (0, 0, 0, 2), expand=False)


def _headlines(card: Message) -> Iterator[Text]:
    """The lines with a card's numbers and hint. Changes to its title or trail are shown by receipts."""
    for block in card.blocks[1:]:
        if block["type"] == "rich_text":
            yield from (line for line in drawing.lines(block, lambda _: 0) if not line.plain.startswith(" "))
