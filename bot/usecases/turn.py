"""Taking one message, command or click: once only, all or nothing, and with its private answers."""

import sqlite3
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from typing import TypeVar

from bot.blocks import FormButton, Message
from bot.language.reading import Offer, Unsure
from bot.requests import PageRequest, Receipt
from bot.store.jobs import Route, ShowLook, Tell
from bot.store.messages import Mark
from bot.usecases.act import Act
from bot.views.replies import answers
from bot.views.replies.offers import OfferOrigin, shape_of

Read = TypeVar("Read")


class Abandoned(Exception):
    """Undoes a turn without marking it as seen, so that a form can show its errors and be sent again."""


_FAULT = answers.Fault(
    "reading or recording something", answers.NOT_UNDERSTOOD, (sqlite3.Error, Abandoned, Unsure)
)
"""A bug is answered and not retried, since it would only recur. A failure of the database is retried."""


class ReplyMode(Enum):
    """What becomes of a turn's private answers."""

    QUEUED = auto()
    """They are sent through the outbox."""
    RETURNED = auto()
    """They are left in `Turn.answers` for the caller, as for the acknowledgement of a slash command."""
    NO_CONFIRMATIONS = auto()
    """Confirmations are dropped and the rest are queued, because the Home tab shows the result anyway."""
    SILENT = auto()
    """They are dropped, because the message was answered before and is only being checked again."""


@dataclass
class Turn(Act):
    """An act whose person is waiting for an answer, which goes along `route`. It takes effect only once."""

    route: Route
    _: KW_ONLY
    mode: ReplyMode = ReplyMode.QUEUED
    confirmed: bool = False
    """Whether the person has already said that they are sure."""
    replaces_entries: bool = False
    """Whether this edits a message that has entries, which still stand if the edit is not recorded."""
    aside: bool = False
    """Whether the message asks about something other than its thread's question."""
    if_silent: Message | None = None
    """What to say if the turn has no other answer."""
    form: FormButton | None = None
    """A form for the caller to open, where the answers are `RETURNED`."""
    answers: list[Message] = field(default_factory=list)
    answered: bool = False
    _offered: bool = False

    def tell(self, message: Message) -> None:
        """Say something to this person alone."""
        if self.mode is not ReplyMode.NO_CONFIRMATIONS:
            self.answers.append(message)
        self.answered = True

    def show(self, look: PageRequest, question: int | None = None) -> None:
        """Have something drawn for this person alone."""
        is_needless = self.mode is ReplyMode.NO_CONFIRMATIONS and isinstance(look, Receipt)
        if self.mode is not ReplyMode.SILENT and not is_needless:
            self.store.outbox.add(self.channel, ShowLook(route=self.route, look=look, question=question))
        self.answered = True

    def offer(self, offer: Offer) -> None:
        """Ask this person what they meant. Their click counts as the next version of the message."""
        shape = shape_of(self.store.questions.get(self.question or 0))
        origin = OfferOrigin(self.question, self.key, self.thread, self.version, shape)
        self.answers.append(answers.offer(offer, origin, earlier_stands=self.replaces_entries))
        self.answered = self._offered = True

    def take(self, work: Callable[[], None]) -> bool:
        """Do the work, all or nothing and only once. False if it was refused, and the person told why."""
        return self.take_after(lambda: None, lambda _: work())

    def take_after(self, read: Callable[[], Read], work: Callable[[Read], None]) -> bool:
        """Like `take`, but with a slow step that runs first, outside the write lock, and feeds the work."""

        def attempt() -> None:
            if self._is_new():
                found = read()
                with self.store.write():
                    if self._is_new():
                        work(found)
                        self._conclude(applied=not self._offered)

        try:
            mistake = answers.or_mistake(attempt, _FAULT, earlier_stands=lambda: self.replaces_entries)
            if mistake is None:
                return True
            self.answers = [mistake]
        except Unsure as unsure:
            self.answers = []
            self.offer(unsure.offer)
        with self.store.write():
            if self._is_new():
                self._conclude(applied=False)
        return False

    def _is_new(self) -> bool:
        """Whether this version of the message has not been seen, and no later one has been recorded."""
        mark = self.store.messages.get(self.channel, self.key)
        return mark is None or (self.version > mark.applied and self.version != mark.seen)

    def _conclude(self, *, applied: bool) -> None:
        """Mark the version as seen, and queue the answers. One that has been edited since needs none."""
        messages = self.store.messages
        mark = messages.get(self.channel, self.key) or Mark(self.thread, self.version, -1, self.question)
        if applied and self.used_zone and not self.person.fetched:
            self.tell(answers.ZONE_ASSUMED)
        if applied and self.if_silent and not self.answered:
            self.tell(self.if_silent)
        if not applied and mark.seen > self.version:
            self.answers = []
        seen = max(self.version, mark.seen)
        recorded = self.version if applied else mark.applied
        messages.put(self.channel, self.key, Mark(self.thread, seen, recorded, self.question, self.aside))
        if self.mode in (ReplyMode.QUEUED, ReplyMode.NO_CONFIRMATIONS):
            for message in self.answers:
                self.store.outbox.add(self.channel, Tell(route=self.route, message=message))
