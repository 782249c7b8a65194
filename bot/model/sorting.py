"""What the model makes of one message. The labels are explained in `training/labels.md`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

Act = Literal["talk", "aside", "forecast", "guess", "class", "prior", "news", "outcome"]
ACTS: tuple[Act, ...] = get_args(Act)
LEANS = ("+", "-", "=")


class Marks(NamedTuple):
    """The chances that a figure is about the question's event, about its opposite, or the size of a class.

    What remains of 1 is the chance that it is no part of the statement.
    """

    same: float
    opposite: float
    total: float


class MarkedWord(NamedTuple):
    """A word's place in the message, and its marks. A rare word is read in parts, and has one for each."""

    start: int
    end: int
    marks: Marks


@dataclass(frozen=True)
class Sorting:
    """What a message does, which way it leans, and which of its figures matter.

    The chances in `acts` sum to 1. So do those in `leans`, which mean something only for a guess, news or an
    outcome.
    """

    acts: Mapping[Act, float]
    leans: Mapping[str, float]
    words: Sequence[MarkedWord] = ()

    def marks(self, start: int, end: int) -> Marks:
        """The mean marks of the words that overlap `text[start:end]`, or zeros if the model read none.

        >>> words = [MarkedWord(0, 2, Marks(1, 0, 0)), MarkedWord(2, 3, Marks(0.5, 0.5, 0))]
        >>> Sorting({}, {}, words).marks(0, 3)
        Marks(same=0.75, opposite=0.25, total=0.0)
        """
        found = [word.marks for word in self.words if word.start < end and start < word.end]
        if not found:
            return Marks(0.0, 0.0, 0.0)
        return Marks(*(sum(chances) / len(found) for chances in zip(*found, strict=True)))
