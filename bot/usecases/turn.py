"""One thing that one person did, and the one place where a mistake becomes an answer."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from bot.blocks import Message
from bot.language.reading import Moment, Unsure
from bot.logs import log_fault
from bot.requests import Look, Receipt
from bot.store import Store
from bot.store.jobs import Route, ShowLook, Tell
from bot.store.messages import Mark
from bot.store.people import Person
from bot.views import answers
from core.refusal import Refusal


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
    _used_zone: bool = False

    @property
    def written(self) -> float:
        """When the message was first sent."""
        return float(self.key) if self.thread else self.at

    @property
    def moment(self) -> Moment:
        """The time and zone in which to read dates."""
        return Moment(self.at, self._zone)

    def _zone(self) -> ZoneInfo:
        self._used_zone = True
        return ZoneInfo(self.person.zone)

    def tell(self, message: Message) -> None:
        """Say something to this person alone."""
        self.answers += [message] * (not self.sees_the_result)
        self.answered = True

    def show(self, look: Look, question: int | None = None) -> None:
        """Have something drawn for this person alone."""
        if not (self.unanswered or (self.sees_the_result and isinstance(look, Receipt))):
            self.store.outbox.add(self.channel, ShowLook(route=self.route, look=look, question=question))
        self.answered = True

    def take(self, work: Callable[[], None]) -> bool:
        """Do the work, all or nothing and only once. False if it was refused, and the person told why."""
        try:
            with self.store.write():
                if self._is_news(mark := self.store.messages.get(self.channel, self.key)):
                    work()
                    if self._used_zone and not self.person.fetched:
                        self.tell(answers.ZONE_ASSUMED)
                    self._conclude(mark, self.version)
            return True
        except Refusal as refusal:
            self.answers = [answers.mistake(refusal, earlier_stands=self.replaces_entries)]
        except (sqlite3.Error, Abandoned):
            raise
        except Unsure as unsure:
            self.answers = [answers.offer(unsure, self.question, self.key, self.thread, self.version)]
        except Exception as error:  # a fault of ours: trying again would only meet it again
            log_fault(error, "reading or recording something")
            self.answers = [answers.NOT_UNDERSTOOD]
        with self.store.write():
            if self._is_news(mark := self.store.messages.get(self.channel, self.key)):
                if mark and mark.seen > self.version:  # they have edited it since
                    self.answers = []
                self._conclude(mark, mark.applied if mark else -1)
        return False

    def _is_news(self, mark: Mark | None) -> bool:
        return mark is None or (self.version > mark.applied and self.version != mark.seen)

    def _conclude(self, mark: Mark | None, applied: float) -> None:
        seen = max(self.version, mark.seen) if mark else self.version
        self.store.messages.put(self.channel, self.key, Mark(self.thread, seen, applied, self.question))
        if not (self.answers_itself or self.unanswered):
            for message in self.answers:
                self.store.outbox.add(self.channel, Tell(route=self.route, message=message))
