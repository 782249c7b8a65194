"""A message as the model has sorted it, and the figures that the lexer finds where the model points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from bot import model
from bot.language.grammar.parser import grammar
from bot.language.grammar.values import Spelled
from bot.language.reading import Context, Meaning
from bot.language.sentences.numerals import with_digits
from bot.language.statements import gate
from bot.language.statements.dialects import NumberDialect, dialect_of
from bot.language.statements.parsing import words_of
from bot.language.tokens.english import JOKING
from bot.language.tokens.lexer import Word, joined, text_at
from bot.language.tokens.text import TextLine
from bot.model.sorting import Act, Marks, Sorting
from core import limits
from core.kinds import KINDS

MARKED = 0.4
"""The chance from which a figure is taken to be part of the statement."""
SURELY = 0.92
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
        if not KINDS[ask.kind].is_forecast:
            return None  # the model knows only forecasts, classes, news and outcomes
        sorting = model.sort(
            said.text, title=context.title, kind=ask.kind, options=ask.options, after_aside=aside
        )
        return cls(said, context, sorting) if sorting else None

    @cached_property
    def words(self) -> list[Word]:
        """Its words, with all numbers in digits."""
        has_ranges = isinstance(dialect_of(self.context), NumberDialect)
        return with_digits(words_of(self.said, self.context), fractions=not has_ranges)

    def chance_of(self, *acts: Act) -> float:
        """The chance that it does one of these things."""
        return sum(self.sorting.acts[act] for act in acts)

    @property
    def is_a_prior(self) -> bool:
        """Whether it is more like the writer's own starting point than like a record of past cases."""
        return self.chance_of("prior") > self.chance_of("class")

    def figure(self, value: Any, at: int, stop: int | None = None) -> Figure:
        """A value with the marks of the word, or the words, that it was read from."""
        stop = stop or at + 1
        return Figure(value, at, stop, self.sorting.marks(self.words[at].start, self.words[stop - 1].end))

    @cached_property
    def chances(self) -> list[Figure]:
        """Each figure that could be a chance or a count. "From 60% to 75%" is two, unless it is a range."""
        words, parser = self.words, grammar(starts=("amount", "chance"))
        found: list[Figure] = []
        for at, word in enumerate(words):
            if (
                word.kind != "NUMBER"
                or (found and at < found[-1].stop)
                or (at and joined(words[at - 1], word))
            ):
                continue
            if phrase := parser.read("chance", words, at):
                figure = self.figure(phrase.tree, at)._replace(stop=phrase.stop)
                found.append(self._first_of_two(figure) or figure)
        return found

    def _first_of_two(self, figure: Figure) -> Figure | None:
        """The first end of what the grammar took for a range, if an end is unmarked or it runs down."""
        chance: Spelled = figure.value
        if chance.form != "between" and chance.joint != "to":
            return None
        last = max(at for at in range(figure.at, figure.stop) if self.words[at].kind == "NUMBER")
        runs_down = chance.percent and chance.joint == "to" and chance.numbers[0] > chance.numbers[1]
        if min(figure.weight, self.figure(None, last).weight) >= MARKED and not runs_down:
            return None
        length = 2 if text_at(self.words, figure.at + 1) == "%" else 1
        return figure._replace(value=Spelled(chance.first, percent=chance.percent), stop=figure.at + length)

    def leaves_no_doubt(self, chosen: Sequence[Figure]) -> bool:
        """Whether the model surely means these figures and no others, and nothing round them changes them.

        A figure after a question may answer that, and not the card.
        """
        inside = {at for figure in chosen for at in range(figure.at, figure.stop)}
        numbers = [at for at, word in enumerate(self.words) if word.kind == "NUMBER" and at not in inside]
        if any(self.figure(None, at).weight > 1 - SURELY for at in numbers):
            return False
        following = self.words[chosen[-1].stop :]
        is_asked = any(word.text == "?" for word in self.words[: chosen[-1].stop + 3])
        is_a_joke = any(word.text in JOKING for word in following)
        is_changed = gate.straight_after(following) or gate.condition_in(following)
        is_pasted = any(line and not any(map(str.isalpha, line)) for line in self.said.mask.split("\n")[1:])
        return all(figure.marks.same >= SURELY for figure in chosen) and not (
            is_asked or is_a_joke or is_changed or is_pasted
        )
