"""Probabilities and outcomes whose meaning depends on the rest of their column."""

from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal

from bot.files.spreadsheets import cells
from bot.files.spreadsheets.table import tidy
from core.refusal import Refusal, require
from core.statements import Chance

_MEANINGS = ("yes", "no", "ambiguous", "open")
_USUAL: dict[Decimal | str, str] = {
    Decimal(1): "yes",
    Decimal(0): "no",
    Decimal(-1): "ambiguous",  # Metaculus
    Decimal(-2): "ambiguous",
    "mkt": "ambiguous",  # Manifold's outcome for a question that was settled at a probability
    # These are only usual because they can mean the opposite, as "Lost" does for "Will we lose Acme?".
    **dict.fromkeys(
        ("achieved", "met", "hit", "done", "delivered", "shipped", "won", "passed", "success"), "yes"
    ),
    **dict.fromkeys(
        ("not achieved", "not met", "not done", "missed", "late", "slipped", "lost", "failed"), "no"
    ),
    **dict.fromkeys(("in progress", "not started", "on track", "at risk", "off track"), "open"),
    **dict.fromkeys("✅✔✓", "yes"),
    **dict.fromkeys("❌✗✘", "no"),
}


class Probabilities:
    """Reads a column of probabilities. Beside a 40, a 1 may be 1%, so it is not taken for certainty."""

    def __init__(self, column: Iterable[str], *, percent: bool) -> None:
        numbers = Counter(number for text in column if (number := cells.bare_number(text)))
        self._large = sum(count for number, count in numbers.items() if 1 < number <= 100)
        self._fractions = sum(count for number, count in numbers.items() if 0 < number < 1)
        self._percent = percent
        may_be_out_of_ten = max(numbers, default=0) <= 10
        self.look_like_percentages = self._large > 10 * self._fractions and not may_be_out_of_ten

    def read(self, text: str) -> Chance:
        """One probability."""
        number = cells.bare_number(text)
        if number and not self._percent:
            require(
                not (number == 1 and self._large) and not (0 < number < 1 and self._large > self._fractions),
                "Other rows have numbers above 1, so this may be a percentage. "
                "Write it with a % sign, or add `--percent` if all are percentages.",
            )
        return cells.chance(text, percent=self._percent)


class Outcomes:
    """Reads a column of outcomes, with the meanings that `--outcome` has `given` to some values.

    Beside a -1 or a 2, a 0 or a 1 need not be no or yes. `usual` has what such values most often mean.
    """

    def __init__(self, column: Iterable[str], given: Mapping[str, str]) -> None:
        for meaning in given.values():
            require(meaning.casefold() in _MEANINGS, "`--outcome` ends in =yes, =no, =ambiguous or =open.")
        self._given = {_key(value): meaning for value, meaning in given.items()}
        values = {key: tidy(text) for text in dict.fromkeys(column) if (key := _key(text)) not in self._given}
        others = {key for key in values if isinstance(key, Decimal) and key not in (0, 1)}
        self._coded = bool(others)
        familiar = others and all(-2 <= number < 1 for number in others)
        self.usual = {
            text: _USUAL[key]
            for key, text in values.items()
            if key in _USUAL and (familiar or isinstance(key, str))
        }

    def read(self, text: str) -> cells.Answer | None:
        """One outcome."""
        key, advice = (
            _key(text),
            "`--outcome VALUE=yes`, `=no`, `=ambiguous` or `=open` says what a value means.",
        )
        if key in self._given:
            return cells.answer(self._given[key])
        if self._coded and isinstance(key, Decimal):
            raise Refusal(
                f"The column has numbers besides 1 and 0, and tools differ in what they mean. {advice}"
            )
        try:
            return cells.answer(text)
        except Refusal as refusal:
            raise Refusal(f"{refusal.cause} {advice}") from None


def is_an_outcome(text: str) -> bool:
    """Whether a cell holds a word that tells how something turned out."""
    return _key(text) in _USUAL or _key(text) in cells.ANSWERS


def _key(text: str) -> Decimal | str:
    number = cells.bare_number(text)
    return tidy(text).casefold().rstrip("\ufe0f") if number is None else number
