"""A line whose opening has been parsed, and what its builder can ask about the words that follow."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn, TypeVar

from bot.language.grammar.parser import Grammar, Spotter
from bot.language.grammar.values import Spelled, number
from bot.language.reading import Choice, Context, Unsure
from bot.language.statements.modifiers import Modifier, modifiers
from bot.language.tokens.text import Said
from bot.language.tokens.words import COMPARATIVES, PAUSES, REASONS, VERBS, Word, quoted
from bot.requests import Request
from core.refusal import Refusal
from core.statements import Statement

Meaning = Statement | Request
Builder = TypeVar("Builder", bound=Callable[..., Meaning])

_CONTINUATIONS = frozenset({"to", "vs", "versus", "or", "/", "*", "^", "+", "x"})
_AFTERTHOUGHTS = frozenset({"i think", "i guess", "i reckon", "i'd say", "or so", "for me"})
_PART_OF_A_NAME = frozenset({"independent", "trusted"})


class Talk(Exception):
    """The line began like a statement, but it is conversation."""


class Builders(dict[str, Callable[..., Meaning]]):
    """The function for each rule of a grammar. It is given the clause, then the rule's parts."""

    def add(self, builder: Builder) -> Builder:
        """Register a function for the rule that has its name."""
        self[builder.__name__] = builder
        return builder


def quote(text: str) -> str:
    """A person's words in backticks, cut short if they are long."""
    text = " ".join(text[:200].replace("`", " ").split())
    return f"`{text}`" if len(text) <= 60 else f"`{text[:59]}…`"


def percent(p: float) -> str:
    """A probability as it would be typed."""
    return f"{100 * p:.12g}%"


def rounded(p: float) -> str:
    """A probability as it is shown: rounded, but never to 0% or 100%.

    >>> rounded(9 / 11), rounded(0.99999), rounded(1 / 3000)
    ('81.8%', '99.999%', '0.0333%')
    """
    tail = float(f"{100 * min(p, 1 - p):.3g}")
    return f"{tail if p < 0.5 else 100 - tail:.12g}%"


@dataclass
class Clause:
    """`words[:stop]` have been parsed. `lead_in` is "clear" after "I'd say" and "hedged" after "maybe"."""

    said: Said
    context: Context
    grammar: Grammar
    words: list[Word]
    stop: int
    spot: Spotter | None = None
    lead_in: str = ""
    interpreted: bool = False
    named: str = ""
    """Words of the label that stood among the numbers, like "outages" in `3 outages in 10 years`."""

    @cached_property
    def modifiers(self) -> list[Modifier]:
        """Every modifier after the opening, whether or not this statement has a use for it."""
        return modifiers(self.grammar, self.words, self.stop, self.spot)

    def take_all(self, *names: str) -> list[Modifier]:
        """Use the modifiers with these names, which takes them out of the label."""
        found = [each for each in self.modifiers if each.name in names]
        for each in found:
            each.taken = True
        return found

    def take(self, *names: str) -> Modifier | None:
        """Use a modifier that may be given only once."""
        found = self.take_all(*names)
        if len(found) > 1 and any(
            (each.name, each.values) != (found[0].name, found[0].values) for each in found
        ):
            one, other = (quote(self.typed(each)) for each in (found[0], found[-1]))
            raise Refusal(f"It says both {one} and {other}. Keep one.")
        return found[0] if found else None

    def ask_which(self, modifier: Modifier, question: str, yes: str, no: str) -> NoReturn:
        """Ask whether words deep in the label are a modifier."""
        as_words = self.as_words(modifier.at, modifier.stop)
        raise Unsure(question, Choice(yes, self.moved_up(modifier)), Choice(no, as_words))

    def refuse_unread(self, keywords: set[str], near: Callable[[Word], object], example: str) -> None:
        """Do not take for a label what was meant to change the numbers: a keyword close to its value."""
        rest = self.rest
        for at, word in enumerate(rest):
            if (
                word.text in keywords
                and any(map(near, rest[max(at - 4, 0) : at + 5]))
                and not quoted(rest, at)
            ):
                raise Refusal(
                    f"I can't read the part with {quote(word.text)}. Write it as {quote(example)}, "
                    "or put it in double quotes if it is only a label."
                )

    def number(self, name: str, default: float) -> float:
        """The number that a modifier gives."""
        found = self.take(name)
        return number(found.values[0]) if found else default

    def chance(self, name: str, default: float) -> float:
        """The probability that a modifier gives."""
        found = self.take(name)
        return self.probability(found.values[0]) if found else default

    def probability(self, spelled: Spelled) -> float:
        """A probability. In a thread, one without its percent sign is asked about, and `1` always is."""
        if not spelled.unmarked:
            return spelled.p
        marked = self.rewritten(spelled.end, spelled.end, "%")
        if spelled.numbers == [1]:
            certain = self.rewritten(spelled.end - len(spelled.first), spelled.end, "100%")
            raise Unsure("Did you mean 1% or 100%?", Choice("1%", marked), Choice("100%", certain))
        self.confirm(marked)
        self.interpreted = True
        return spelled.p

    def typed(self, modifier: Modifier) -> str:
        """A modifier as it was typed."""
        return self.said.text[self.words[modifier.at].start : self.words[modifier.stop - 1].end]

    def rewritten(self, start: int, end: int, text: str) -> str:
        """The line with some characters replaced."""
        return self.said.text[:start] + text + self.said.text[end:]

    def moved_up(self, modifier: Modifier) -> str:
        """The line with a modifier straight after the numbers, where it cannot be mistaken."""
        line = self.rewritten(self.words[modifier.at].start, self.words[modifier.stop - 1].end, "")
        return f"{line[: self.end]} {self.typed(modifier)}{line[self.end :]}".rstrip()

    def as_words(self, at: int, stop: int) -> str:
        """The line with some words in quotes, which keeps them in the label."""
        start, end = self.words[at].start, self.words[stop - 1].end
        return self.rewritten(start, end, f'"{self.said.text[start:end]}"')

    @property
    def end(self) -> int:
        """Where the opening ends in the line."""
        return self.words[self.stop - 1].end

    @property
    def after(self) -> str:
        """All that follows the opening, as plain text."""
        return " ".join(self.said.mask[self.end :].split()).strip(":= ").rstrip(".!")

    def _taken(self) -> list[Modifier]:
        return [each for each in self.__dict__.get("modifiers", ()) if each.taken]

    @property
    def rest(self) -> list[Word]:
        """The words that follow the opening, apart from the modifiers that have been used."""
        used = {at for each in self._taken() for at in range(each.at, each.stop)}
        return [word for at, word in enumerate(self.words[self.stop :], self.stop) if at not in used]

    @property
    def next_word(self) -> str:
        """The first of the remaining words, or nothing."""
        return next((word.text for word in self.rest), "")

    @property
    def label(self) -> str:
        """The person's own words."""
        pieces, start = [self.named], self.end
        for each in self._taken():
            if each.ends_clause or each.name not in _PART_OF_A_NAME:
                pieces.append(self.said.words(start, self.words[each.at].start))
                start = self.words[each.stop - 1].end
        return " ".join(filter(None, (*pieces, self.said.words(start))))

    @property
    def alone(self) -> bool:
        """Whether nothing follows but punctuation."""
        return all(word.text in PAUSES or word.text == "?" for word in self.rest)

    @property
    def questioned(self) -> bool:
        """Whether the line is put as a question: `prior 20%?` or `prior 20%, right?`."""
        return self.said.mask.rstrip("! ").endswith("?") and len(self.rest) <= 4

    @property
    def compares(self) -> bool:
        """Whether the numbers measure something else, as in "3 dB louder" or "2x as slow as before"."""
        following = [word.text for word in self.rest[:3]]
        return self.next_word in COMPARATIVES or following[1:2] == ["than"] or following[::2] == ["as", "as"]

    @property
    def runs_on(self) -> bool:
        """Whether a new sentence follows with no pause, as in `10 to 50 QA is behind`."""
        first, *others = self.rest
        subject = first.kind == "NUMBER" or first.text == "the" or self.said.text[first.start].isupper()
        verb = any(word.text in VERBS or word.text.endswith("ed") for word in others[:4])
        return subject and verb and first.text != "i"

    @property
    def garbled(self) -> bool:
        """Whether the numbers run on past what was read, as in `1/2/3` or `20% or 30%`."""
        last, *following = self.words[self.stop - 1 : self.stop + 2]
        if not following or any(each.at == self.stop for each in self._taken()):
            return False
        first, second = following[0], following[-1]
        if self.context.ask.kind == "date" and last.kind == "NUMBER":
            year = second if first.text == "," else first
            if year.text.isdigit() and len(year.text) > 3:
                return True
        if first.kind == "NUMBER":
            return (
                last.kind == "NUMBER" and len(first.text) == 3 and first.text.isdigit() and len(last.text) < 4
            )
        if second.kind != "NUMBER":
            return first.text == "%"
        return first.text in _CONTINUATIONS or (last.end == first.start and first.end == second.start)

    @property
    def set_off(self) -> bool:
        """Whether what follows is a separate remark, and not the rest of a sentence about something else."""
        rest = self.rest
        return not self.garbled and (
            self.alone or rest[0].text in PAUSES or rest[0].text in REASONS or rest[0].kind == "LINK"
        )

    def talk_if(self, condition: object) -> None:
        """In a thread, let the line pass as conversation."""
        if condition and not self.context.direct:
            raise Talk

    def confirm(self, line: str = "") -> None:
        """In a thread, offer the line, or a clearer one, in place of recording it."""
        if not self.context.direct:
            offer((line or self.said.text).rstrip("?! "))

    def confirm_forecast(self) -> None:
        """In a thread, take a forecast only if it is clearly the speaker's own answer."""
        rest = [word.text for word in self.rest if word.text not in PAUSES]
        if not self.set_off:
            brief = len(rest) == 1 or " ".join(rest) in _AFTERTHOUGHTS
            self.talk_if(self.garbled or not (brief or self.lead_in == "clear" or self.runs_on))
            if self.lead_in != "clear" or not brief:
                self.confirm()
        if self.lead_in == "hedged" or self.questioned:
            self.confirm()
        self.interpreted |= bool(self.lead_in)


def offer(line: str) -> NoReturn:
    """Ask whether a line is what was meant."""
    raise Unsure(f"Did you mean {quote(line)}?", Choice("Yes, record it", line))
