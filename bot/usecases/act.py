"""Who is doing something, where and when: all that reading a line and checking the rules need to know."""

from dataclasses import KW_ONLY, dataclass, field
from zoneinfo import ZoneInfo

from bot.language.reading import Moment
from bot.store import Store
from bot.store.people import Person
from bot.usecases.entries.ordering import in_order

TRIAL = "trial"
"""The key of an act that is only being tried out, for a preview or to see whether it would be allowed."""


@dataclass
class Act:
    """Something that a person does. It has no way to answer them: a `Turn` adds that.

    `key` names the message or command, and becomes the source of its entries. `thread` is set if it is a
    reply in one, and `version` tells its edits apart. `question` is set once the act has opened one.
    """

    store: Store
    person: Person
    channel: str
    key: str
    at: float
    _: KW_ONLY
    thread: str | None = None
    version: float = 0
    question: int | None = None
    used_zone: bool = False
    """Whether a date has been read in the person's time zone."""
    _written: dict[int, float] = field(default_factory=dict, init=False)

    @property
    def written(self) -> float:
        """When the message was first sent, which gives its place among the question's entries."""
        id = self.question or 0
        sent = float(self.key) if self.thread else self.at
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
