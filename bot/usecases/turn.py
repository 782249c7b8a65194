"""One thing that one person did, and the one place where a mistake becomes an answer."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar
from zoneinfo import ZoneInfo

from bot.blocks import Message
from bot.language.reading import Moment, Offer, Unsure
from bot.logs import log_fault
from bot.requests import PageRequest, Receipt
from bot.store import Store
from bot.store.jobs import Route, ShowLook, Tell
from bot.store.messages import Mark
from bot.store.people import Person
from bot.usecases.ordering import in_order
from bot.views.replies import answers
from bot.views.replies.offers import OfferOrigin, shape_of
from core.refusal import Refusal

Read = TypeVar("Read")


class Abandoned(Exception):
    """Undoes a turn and leaves it untaken, for a door that shows the trouble in its own way."""


@dataclass
class Turn:
    """Who acted, where and when.

    `key` names the message or command, and `thread` is set if it is a reply in one. `version` tells a
    message's edits apart. Private `answers` are queued along `route`, unless the door `answers_itself`.
    Someone who `sees_the_result` anyway, as on the Home tab, gets no confirmation. A message
    that is only being checked again goes `unanswered`.
    """

    store: Store
    person: Person
    channel: str
    key: str
    at: float
    route: Route
    thread: str | None = None
    version: float = 0
    confirmed: bool = False
    answers_itself: bool = False
    sees_the_result: bool = False
    unanswered: bool = False
    question: int | None = None
    replaces_entries: bool = False
    answers: list[Message] = field(default_factory=list)
    answered: bool = False
    if_silent: Message | None = None
    """What to say if the turn has no other answer."""
    aside: bool = False
    """Whether the message asks about something other than its thread's question."""
    _offered: bool = False
    used_zone: bool = False
    _written: dict[int, float] = field(default_factory=dict, init=False)

    @property
    def written(self) -> float:
        """When the message was first sent, which gives its place among the question's entries."""
        id, sent = self.question or 0, float(self.key) if self.thread else self.at
        if id not in self._written and (question := self.store.questions.get(id)):
            now = self.store.clock()
            self._written[id] = in_order(question, self.key, sent, now, in_thread=bool(self.thread))
        return self._written.get(id, sent)

    @property
    def is_edit(self) -> bool:
        """Whether this is a later version of a reply in a thread."""
        return bool(self.thread) and self.version > float(self.key)

    @property
    def moment(self) -> Moment:
        """The time and zone in which to read dates."""
        return Moment(self.at, self._zone)

    def _zone(self) -> ZoneInfo:
        self.used_zone = True
        return ZoneInfo(self.person.zone)

    def tell(self, message: Message) -> None:
        """Say something to this person alone."""
        if not self.sees_the_result:
            self.answers.append(message)
        self.answered = True

    def show(self, look: PageRequest, question: int | None = None) -> None:
        """Have something drawn for this person alone."""
        if not (self.unanswered or (self.sees_the_result and isinstance(look, Receipt))):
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
        """The same, for work on something that is read first, while others may still write."""
        try:
            if not self._is_news(self.store.messages.get(self.channel, self.key)):
                return True
            found = read()
            with self.store.write():
                if self._is_news(mark := self.store.messages.get(self.channel, self.key)):
                    work(found)
                    self._conclude(mark, applied=not self._offered)
            return True
        except Refusal as refusal:
            self.answers = [answers.mistake(refusal, earlier_stands=self.replaces_entries)]
        except (sqlite3.Error, Abandoned):
            raise
        except Unsure as unsure:
            self.answers = []
            self.offer(unsure.offer)
        except Exception as error:  # a fault of ours: trying again would only meet it again
            log_fault(error, "reading or recording something")
            self.answers = [answers.NOT_UNDERSTOOD]
        with self.store.write():
            if self._is_news(mark := self.store.messages.get(self.channel, self.key)):
                self._conclude(mark, applied=False)
        return False

    def _is_news(self, mark: Mark | None) -> bool:
        return mark is None or (self.version > mark.applied and self.version != mark.seen)

    def _conclude(self, mark: Mark | None, *, applied: bool) -> None:
        """Mark the version as seen, and queue the answers. One that has been edited since needs none."""
        mark = mark or Mark(self.thread, self.version, -1, self.question)
        if applied and self.used_zone and not self.person.fetched:
            self.tell(answers.ZONE_ASSUMED)
        if applied and self.if_silent and not self.answered:
            self.tell(self.if_silent)
        if not applied and mark.seen > self.version:
            self.answers = []
        seen, latest = max(self.version, mark.seen), self.version if applied else mark.applied
        self.store.messages.put(
            self.channel, self.key, Mark(self.thread, seen, latest, self.question, self.aside)
        )
        if not (self.answers_itself or self.unanswered):
            for message in self.answers:
                self.store.outbox.add(self.channel, Tell(route=self.route, message=message))
