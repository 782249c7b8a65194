"""Which way a piece of evidence points and how strongly, in words."""

from typing import NamedTuple

from bot.language.statements.strengths import IMPRESSION_BITS
from bot.views.words.figures import times

GRADES = ("weak", "moderate", "strong", "very strong")
NO_NEWS = "No news either way"


class Pull(NamedTuple):
    """Evidence of so many `bits`, which are below zero if it points down. `toward` is such as "for yes".

    >>> Pull(2, "for yes").sentence, Pull(-0.5, "against").sentence
    ('▲ Strong evidence for yes (4×)', '▼ Weak evidence against (1.41×)')
    """

    bits: float
    toward: str

    @property
    def is_news(self) -> bool:
        """Whether it points anywhere."""
        return abs(self.bits) > 1e-9

    @property
    def arrow(self) -> str:
        """Up or down."""
        return "▲" if self.bits > 0 else "▼"

    @property
    def ratio(self) -> str:
        """How many times it multiplies or divides the odds."""
        return times(2 ** min(abs(self.bits), 1000))

    @property
    def grade(self) -> str:
        """The nearest of the words in which a strength can be typed."""
        size = min(abs(self.bits), IMPRESSION_BITS[GRADES[-1]])
        return min(GRADES, key=lambda grade: abs(IMPRESSION_BITS[grade] - size))

    @property
    def heading(self) -> str:
        """Its direction alone, to open a row."""
        return f"{self.arrow} {self.toward[0].upper()}{self.toward[1:]}"

    @property
    def sentence(self) -> str:
        """Its strength and direction, and then the figure that is used."""
        if not self.is_news:
            return NO_NEWS
        return f"{self.arrow} {self.grade.capitalize()} evidence {self.toward} ({self.ratio})"
