"""A parsed line, as a builder is given it, and what a builder gives back.

A rule's builder is the pure function that has the rule's name, in one of the modules that the question's
dialect lists. It is given the clause, and then the rule's parts.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from lark import Tree

from bot.language.grammar.values import Amount, Spelled
from bot.language.reading import Context, Meaning
from bot.language.statements.dialects import Dialect, dialect_of
from bot.language.statements.modifiers import SHARES, Modifier
from bot.language.tokens.lexer import Word
from bot.language.tokens.numbers import number
from bot.language.tokens.text import TextLine, quote
from core.refusal import require


class Built(NamedTuple):
    """What a line means, and the words that were used to tell. The gate looks at all the others.

    If it can be read in more than one way, `doubt` is what to ask its writer. `inferred` means that it
    holds more than was typed, such as the shares of options that were not named. `names` are those of a
    formula's parts, with which its label opens.
    """

    meanings: tuple[Meaning, ...]
    used: frozenset[Word]
    doubt: str = ""
    inferred: bool = False
    names: tuple[str, ...] = ()


Figure = TypeVar("Figure", Amount, Spelled)


@dataclass(frozen=True)
class Clause:
    """`words[:stop]` matched a grammar's `rule`, and `modifiers` were found among the others.

    `lead_in` is "clear" after "I'd say" and "hedged" after "maybe". `mended` means that a keyword had to be
    respelled or the words reordered, so the line can only be offered.
    """

    said: TextLine
    context: Context
    words: Sequence[Word]
    rule: str
    parts: Sequence[Any]
    stop: int
    modifiers: Sequence[Modifier] = ()
    lead_in: str = ""
    mended: bool = False

    @property
    def dialect(self) -> Dialect:
        """How its question's kind is spoken."""
        return dialect_of(self.context)

    @property
    def end(self) -> int:
        """Where the rule's words end in the line."""
        return self.words[self.stop - 1].end

    @property
    def after(self) -> str:
        """All that follows the rule's words, as plain text."""
        return " ".join(self.said.mask[self.end :].split()).strip(":= ").rstrip(".!")

    def figures(self, sort: type[Figure]) -> list[Figure]:
        """The figures of one sort in its rule, and in any median or further share."""
        values = [*self.parts, *(value for each in self.every("median", *SHARES) for value in each.values)]
        return list(Tree("", values).scan_values(lambda value: isinstance(value, sort)))

    def has(self, rule: str) -> bool:
        """Whether one of its parts is of this rule, such as a `range`."""
        return any(isinstance(part, Tree) and part.data == rule for part in self.parts)

    def with_amounts(self, change: Callable[[Amount], Amount]) -> "Clause":
        """The clause with other amounts in place of its own."""

        def changed(value: Any) -> Any:
            if isinstance(value, Tree):
                return Tree(value.data, list(map(changed, value.children)))
            return change(value) if isinstance(value, Amount) else value

        modifiers = [each._replace(values=list(map(changed, each.values))) for each in self.modifiers]
        return replace(self, parts=list(map(changed, self.parts)), modifiers=modifiers)

    def typed(self, words: Sequence[Word]) -> str:
        """Some of the words as they were typed, in backticks."""
        return quote(self.said.text[words[0].start : words[-1].end])

    def every(self, *names: str) -> list[Modifier]:
        """The modifiers with these names."""
        return [each for each in self.modifiers if each.name in names]

    def one(self, *names: str) -> Modifier | None:
        """A modifier that may be given only once."""
        found = self.every(*names)
        for other in found[1:]:
            require(
                (other.name, other.values) == (found[0].name, found[0].values),
                f"It says both {self.typed(found[0].words)} and {self.typed(other.words)}. Keep one.",
            )
        return found[0] if found else None

    def number(self, name: str, default: float) -> float:
        """The number that a modifier gives."""
        found = self.one(name)
        return number(found.values[0]) if found else default

    def chance(self, name: str, default: float) -> float:
        """The probability that a modifier gives."""
        found = self.one(name)
        return float(found.values[0].p) if found else default

    def used(self, *modifiers: str, until: int = 0) -> frozenset[Word]:
        """The rule's words, those of the modifiers named, and any others before the offset `until`."""
        words = [*self.words[: self.stop], *(word for each in self.every(*modifiers) for word in each.words)]
        return frozenset(words).union(word for word in self.words if word.start < until)

    def built(self, meaning: Meaning, *modifiers: str, until: int = 0, inferred: bool = False) -> Built:
        """One meaning, which used the rule's words and these modifiers."""
        return Built((meaning,), self.used(*modifiers, until=until), inferred=inferred)

    def in_doubt(self, question: str, meanings: Sequence[Meaning], *modifiers: str) -> Built:
        """Meanings for the writer to choose from or confirm, best first."""
        return Built(tuple(meanings), self.used(*modifiers), question)
