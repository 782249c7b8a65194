"""Reading a calculator's line from left to right, where every word must be accounted for."""

from collections.abc import Container, Sequence
from statistics import NormalDist
from typing import Any
from zoneinfo import ZoneInfo

from bot.language.grammar.parser import grammar
from bot.language.grammar.values import Amount
from bot.language.reading import Context, Moment
from bot.language.statements.points import Measured, in_one_unit
from bot.language.tokens.lexer import split, text_at
from bot.language.tokens.text import quote
from core.refusal import Refusal, require
from core.statements import Ask

SEPARATORS = frozenset({",", ";", "and", "then"})
_OOM = frozenset({"oom", "ooms"})
_PHRASES = ("amount", "chance", "family", "range", "ratio", "likelihoods")
NO_QUESTION = Context(Ask(kind="number"), None, Moment(0, lambda: ZoneInfo("UTC")), direct=True)


class Cursor:
    """A place among the words of some plain text."""

    def __init__(self, text: str) -> None:
        self.text, self.words, self.at = text, split(text), 0
        self._grammar = grammar("shapes", "number", "strengths", starts=_PHRASES)

    @property
    def next(self) -> str:
        """The next word, or nothing at the end."""
        return text_at(self.words, self.at)

    def take(self, keywords: Container[str]) -> str:
        """Pass the next word and give it, if it is one of these."""
        word = self.next if self.next in keywords else ""
        self.at += bool(word)
        return word

    def skip(self, keywords: Container[str]) -> None:
        """Pass any run of these words."""
        while self.take(keywords):
            pass

    def maybe(self, phrase: str) -> Any:
        """Pass a phrase of the grammar that threads use and give it, or None if there is none here."""
        if (found := self._grammar.read(phrase, self.words, self.at)) is None:
            return None
        self.at = found.stop
        return found.tree

    def amount(self, what: str) -> Amount:
        """The number that must come next."""
        self.skip({"=", ":", "~", "is", "at", "about"})
        found: Amount | None = self.maybe("amount")
        if found is None:
            raise self.stuck(what)
        return found

    def amounts(self) -> list[Amount]:
        """A list of numbers, parted by commas, spaces or line breaks."""
        self.skip({"[", "("})
        found = [self.amount("a list of numbers")]
        while True:
            self.skip(SEPARATORS)
            if (amount := self.maybe("amount")) is None:
                self.skip({"]", ")"})
                return found
            found.append(amount)

    def spread(self, *, oom: bool = False) -> tuple[Amount, float]:
        """A ± and how many standard deviations it is: one, unless a level such as `95% CI` follows."""
        self.skip({",", "("})
        if not self.take({"±", "sd", "se"}):
            raise self.stuck("`±` and one standard deviation")
        spread = self.amount("a number after the `±`")
        in_oom = self.words[self.at - 1].text in _OOM or bool(self.take(_OOM))
        require(oom or not in_oom, "Give the `±` in the same units as the other numbers, not in `oom`.")
        if oom and not in_oom:
            raise self.stuck("`oom` (orders of magnitude) after the ±")
        self.skip({"("})
        if not self.next[:1].isdigit():
            return spread, 1
        start, level = self.at, self.amount("a level")
        if level.unit != "%" or not 1 <= level.value < 100 or not self.take({"ci", "confidence"}):
            self.at = start
            raise self.stuck("a level such as `95% CI`")
        self.skip({"interval", ")"})
        return spread, NormalDist().inv_cdf(0.5 + level.value / 200)

    def since(self, start: int) -> str:
        """The text from an earlier place to here."""
        return self.text[self.words[start].start : self.words[self.at - 1].end]

    def stuck(self, what: str) -> Refusal:
        """The refusal for when something else was expected here."""
        if not self.next:
            return Refusal(f"That needs {what}.")
        return Refusal(f"I expected {what} at {quote(self.text[self.words[self.at].start :])}.")

    def finish(self) -> None:
        """Refuse if anything but punctuation is left."""
        self.skip({".", "?", "!", ",", ";", "...", ")", '"'})
        if self.next:
            raise self.stuck("the line to end")


def in_first_unit(amounts: Sequence[Amount]) -> Measured:
    """The values in the first unit named. Among several units, a bare number could be in any of them."""
    units = list(dict.fromkeys(amount.unit for amount in amounts if amount.unit))
    measured = in_one_unit(amounts, "".join(units[:1]))
    unclear = len(units) > 1 and any(amount.value and not amount.unit for amount in amounts)
    require(not unclear, f"That mixes {' and '.join(units)}, so give every number its unit.")
    return measured
