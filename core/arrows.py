"""What the arrows on a message have put in a question's record.

The message is one piece of evidence, whose source is the message. Each arrow is a rating of it, under a
source of its own.
"""

from typing import Any

from core.entry import AnyEntry, Entry
from core.question import Question
from core.statements import Rateable, Rating, Retract

_SUFFIX = " arrows"


def source_for(message: str) -> str:
    """The source of the ratings that a message's arrows give."""
    return message + _SUFFIX


def message_of(entry: AnyEntry) -> str | None:
    """The message that an entry's arrow is on, if an arrow made the entry."""
    if entry.source.endswith(_SUFFIX):
        return entry.source.removesuffix(_SUFFIX)
    return entry.source if is_arrowed(entry) else None


def is_arrowed(entry: AnyEntry) -> bool:
    """Whether an entry is a message that arrows count as evidence, and not a line that its author typed."""
    return isinstance(entry.statement, Rateable) and entry.statement.arrowed


class MessageEntries:
    """One message's entries. Any that is taken back is left out, even if that waits for a reopening."""

    def __init__(self, question: Question, message: str) -> None:
        causes = {
            e.statement.position: e.statement.cause for e in question.entries if type(e.statement) is Retract
        }
        lines = [entry for entry in question.entries if entry.source == message and entry.number]
        standing = [line for line in lines if line.position not in causes]
        self.ever_arrowed = [line for line in lines if is_arrowed(line)]
        self.arrowed = [line for line in standing if is_arrowed(line)]
        self.typed = [line for line in standing if not is_arrowed(line)]
        self.retracted_by_hand = [line for line in lines if causes.get(line.position) == "retracted"]
        self.ratings: dict[str, Entry[Any]] = {
            entry.author: entry
            for entry in question.entries
            if entry.source == source_for(message)
            and type(entry.statement) is Rating
            and entry.position not in causes
        }

    @property
    def evidence(self) -> list[AnyEntry]:
        """What an arrow can rate: the writer's typed evidence or, if they typed no line, the message."""
        lines = self.typed or self.arrowed
        return [e for e in lines if isinstance(e.statement, Rateable)]

    def ratings_of(self, line: AnyEntry) -> list[Entry[Any]]:
        """The arrows that rate one line."""
        return [rating for rating in self.ratings.values() if rating.statement.target == line.number]

    @property
    def unsupported(self) -> list[AnyEntry]:
        """The message's evidence, if it has lost its last arrow."""
        return [line for line in self.arrowed if not self.ratings_of(line)]

    @property
    def misplaced(self) -> list[Entry[Any]]:
        """The arrows whose evidence has been changed for something else by an edit."""
        settled = {line.number for line in self.evidence + self.retracted_by_hand}
        return [rating for rating in self.ratings.values() if rating.statement.target not in settled]
