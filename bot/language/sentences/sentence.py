"""A message as the model has sorted it, and the figures that the lexer finds where the model points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from bot import model
from bot.language.grammar.parser import grammar
from bot.language.grammar.values import Spelled
from bot.language.reading import Context, Meaning
from bot.language.sentences.numerals import with_digits
from bot.language.statements import gate
from bot.language.statements.parsing import words_of
from bot.language.tokens.english import JOKING
from bot.language.tokens.lexer import Word, joined, text_at
from bot.language.tokens.text import TextLine
from bot.model.sorting import Act, Marks, Sorting
from core import limits

MARKED = 0.4
"""The chance from which a figure is taken to be part of the statement."""
SURELY = 0.93
"""The chance from which it surely is. One that is under `1 - SURELY` surely is not."""


class Figure(NamedTuple):
    """What the grammar read in `words[at:stop]`, and what the model made of it."""

    value: Any
    at: int
    stop: int
    marks: Marks

    @property
    def weight(self) -> float:
        """The chance that it is part of the statement, whichever event it speaks of."""
        return self.marks.same + self.marks.opposite


class Found(NamedTuple):
    """What a sentence may mean, best first. If it is `plain`, its figures leave no doubt about the first.

    If it is `vague`, it has no figures, and these are only some values to pick from.
    """

    meanings: Sequence[Meaning] = ()
    plain: bool = False
    question: str = ""
    vague: bool = False


@dataclass(frozen=True)
class Sentence:
    """Some text that is not in the exact language."""

    said: TextLine
    context: Context
    sorting: Sorting

    @classmethod
    def of(cls, said: TextLine, context: Context) -> "Sentence | None":
        """The sorted text. None if it is empty or too long to be a statement, or if there is no model."""
        if not said.mask.strip() or len(said.text) > limits.LINE_LENGTH:
            return None
        ask, aside = context.ask, context.after_aside
        sorting = model.sort(
            said.text, title=context.title, kind=ask.kind, options=ask.options, after_aside=aside
        )
        return cls(said, context, sorting) if sorting else None

    @cached_property
    def words(self) -> list[Word]:
        """Its words, with all numbers in digits."""
        fractions = self.context.ask.kind in ("yesno", "choice")
        return with_digits(words_of(self.said, self.context), fractions=fractions)

    def chance_of(self, *acts: Act) -> float:
        """The chance that it does one of these things."""
        return sum(self.sorting.acts[act] for act in acts)

    @property
    def strongest_mark(self) -> float:
        """How surely the model points at any word at all."""
        return max((word.marks.same + word.marks.opposite for word in self.sorting.words), default=0)

    def figure(self, value: Any, at: int, stop: int) -> Figure:
        """A value with the marks of the words that it was read from."""
        return Figure(value, at, stop, self.sorting.marks(self.words[at].start, self.words[stop - 1].end))

    def chances(self) -> Iterator[Figure]:
        """Each figure that could be a chance or a count. "From 60% to 75%" is two, unless both are marked."""
        words, reached = self.words, 0
        for at, word in enumerate(words):
            if at < reached or word.kind != "NUMBER" or (at and joined(words[at - 1], word)):
                continue
            phrase = grammar(starts=("amount", "chance")).read("chance", words, at)
            if phrase is None:
                continue
            chance, reached = phrase.tree, phrase.stop
            if chance.form == "between" or chance.joint == "to":
                last = max(i for i in range(at, reached) if words[i].kind == "NUMBER")
                if min(self.figure(None, i, i + 1).weight for i in (at, last)) < MARKED:
                    reached = at + 1 + (text_at(words, at + 1) == "%")
                    chance = Spelled(chance.first, percent=chance.percent)
            yield self.figure(chance, at, reached)._replace(marks=self.figure(None, at, at + 1).marks)

    def leaves_no_doubt(self, chosen: Sequence[Figure]) -> bool:
        """Whether the model surely means these figures and no others, and nothing round them changes them.

        A figure after a question may answer that, and not the card.
        """
        inside = {at for figure in chosen for at in range(figure.at, figure.stop)}
        numbers = [at for at, word in enumerate(self.words) if word.kind == "NUMBER" and at not in inside]
        if any(self.figure(None, at, at + 1).weight > 1 - SURELY for at in numbers):
            return False
        following = self.words[chosen[-1].stop :]
        is_asked = any(word.text == "?" for word in self.words[: chosen[-1].stop + 3])
        is_a_joke = any(word.text in JOKING for word in following)
        is_changed = gate.straight_after(following) or gate.condition_in(following)
        is_pasted = any(line and not any(map(str.isalpha, line)) for line in self.said.mask.split("\n")[1:])
        return all(figure.marks.same >= SURELY for figure in chosen) and not (
            is_asked or is_a_joke or is_changed or is_pasted
        )
