"""Numbers, chances and lengths of time as they were spelled: the rules of `grammar/values.lark`.

Reading one never refuses, since the line may yet be talk. Asking for its value may.
"""

from typing import Any, Literal, NamedTuple

from lark import Token, Transformer, Tree, v_args

from bot.language.tokens.numbers import digits, number
from core.refusal import require
from core.units import CURRENCIES, DAYS

_PERIODS = (
    {spelling: name for name in DAYS for spelling in (name, name[:-1], name[:-1] + "ly")}
    | dict.fromkeys(("sec", "secs"), "seconds")
    | dict.fromkeys(("min", "mins"), "minutes")
    | dict.fromkeys(("h", "hr", "hrs"), "hours")
    | dict.fromkeys(("d", "daily"), "days")
    | dict.fromkeys(("w", "wk", "wks"), "weeks")
    | dict.fromkeys(("mo", "mos"), "months")
    | dict.fromkeys(("y", "yr", "yrs", "annum", "annual", "annually"), "years")
    | {"century": "centuries"}
)
_SIGNS = {"+": "+", "-": "-", "minus": "-", "negative": "-"}


def days_in(unit: str) -> float | None:
    """The length of a unit of time, or None if it is some other unit."""
    return DAYS.get(_PERIODS.get(unit, ""))


def with_unit(value: float, unit: str) -> str:
    """A number as it would be typed. A unit that the grammar would not read back is left out."""
    sign, size = "-" if value < 0 else "", digits(abs(value))
    if unit in CURRENCIES:
        return f"{sign}{unit}{size}"
    suffix = unit if unit == "%" else f" {unit}" if days_in(unit) else ""
    return f"{sign}{size}{suffix}"


def span(token: Token) -> tuple[int, int]:
    """Where a token stands in its line."""
    return token.start_pos or 0, token.end_pos or 0


class Amount(NamedTuple):
    """`-$1.5k`, `+2%`, `3 weeks`. `unit` is a currency sign, `%`, a time word in the plural, or empty.

    `power` is a power of ten that the digits leave out, as those of the 2 in `2 to 5M` do.
    """

    sign: str
    digits: Token
    unit: str
    power: int = 0

    @property
    def value(self) -> float:
        """The number. Its unit is only a label."""
        size = number(self.digits, self.power)
        return -size if self.sign == "-" and size else size


class Spelled(NamedTuple):
    """A probability as `70%`, `0.7`, `60-70%`, `1 in 5` or `3:1 against`."""

    first: Token
    joint: str = ""
    second: Token | None = None
    percent: bool = False
    side: str = ""

    @property
    def form(self) -> Literal["single", "between", "fraction", "odds"]:
        """Which spelling it is. With no percent sign, `3 to 1` and `1 to 4` are odds; `60 to 70` is not."""
        if self.second is None:
            return "single"
        if self.joint in ("/", "in", "of", "out", "per"):
            return "fraction"
        if self.joint == ":" or self.side:
            return "odds"
        if self.percent or self.joint != "to" or "." in self.first:
            return "between"
        return "odds" if self.first == "1" or number(self.first) > number(self.second) else "between"

    @property
    def numbers(self) -> list[float]:
        """Its one or two numbers, as typed."""
        return [number(part) for part in (self.first, self.second) if part is not None]

    @property
    def unmarked(self) -> bool:
        """Whether it could only be a percentage that has lost its sign, like `70` or `60-70`."""
        return self.form in ("single", "between") and not self.percent and max(self.numbers) >= 1

    @property
    def end(self) -> int:
        """Where its last number ends in the line."""
        return span(self.second or self.first)[1]

    @property
    def p(self) -> float:
        """The probability. A range gives its midpoint, and odds are for unless they say `against`."""
        parts = self.numbers
        require(not (self.unmarked and parts == [1]), "Is that 1% or 100%? Add the % sign.")
        if self.form in ("fraction", "odds"):
            whole = parts[1] if self.form == "fraction" else sum(parts)
            require(whole > 0, "That divides by zero.")
            parts = [(parts[1] if self.side == "against" else parts[0]) / whole]
        elif self.percent or self.unmarked:
            parts = [number(part, -2) for part in (self.first, self.second) if part is not None]
        require(parts[0] <= parts[-1], "That range is backwards: the low end comes first.")
        require(
            parts[-1] <= 1, f"A probability must be between 0% and 100%, and this is {100 * parts[-1]:g}%."
        )
        return parts[0] if len(parts) == 1 else float(f"{sum(parts) / 2:.15g}")


class Duration(NamedTuple):
    """`3 years`, `a month`, `week`."""

    digits: Token | None
    period: str

    @property
    def days(self) -> float:
        """Its length, a year being 365.25 days and a month a twelfth of that."""
        return (number(self.digits) if self.digits else 1) * DAYS[_PERIODS[self.period]]


@v_args(inline=True)
class Values(Transformer[Token, Any]):
    """Turns the shared rules into values as they are read. Every other rule stays a tree."""

    def amount(self, sign: str | None, currency: str | None, digits: Token, unit: Token | None) -> Amount:
        """A number with its sign and unit."""
        after = "" if unit is None or unit.type == "UNIT" else "%" if unit.type == "PERCENT" else str(unit)
        return Amount(_SIGNS.get(sign or "", ""), digits, str(currency or _PERIODS.get(after, after)))

    def plain(self, digits: Token, unit: Token | None) -> Amount:
        """A number in a list without commas, where a dash would not be a minus."""
        return self.amount(None, None, digits, unit)

    def single(self, first: Token, percent: Token | None) -> Spelled:
        """`70%` or `0.7`."""
        return Spelled(first, percent=percent is not None)

    def between(
        self, first: Token, _first: Token | None, joint: str, second: Token, _second: Token
    ) -> Spelled:
        """`60-70%`."""
        return Spelled(first, str(joint), second, percent=True)

    def pair(self, first: Token, joint: str, second: Token, side: str | None = None) -> Spelled:
        """`1 in 5`, `3:1 against` or `60 to 70`."""
        return Spelled(first, str(joint), second, side=str(side or ""))

    def duration(self, digits: Token | None, period: str) -> Duration:
        """A length of time."""
        return Duration(digits, str(period))

    def half(self, period: str) -> Duration:
        """`half a year`."""
        return Duration(Token("NUMBER", "0.5"), str(period))

    def bits(self, *parts: Token) -> Tree[Any]:
        """`+2 bits`, with its sign in one spelling."""
        return Tree("bits", [_SIGNS.get(parts[0], "+"), *parts[-2:]])

    def log_odds(self, *parts: Any) -> Tree[Any]:
        """`-6.6 duobels` as a starting point, where the plus sign may be left out."""
        return parts[0] if len(parts) == 1 else Tree("bits", ["", *parts])

    def odds_of_sign(self, seen: Token, unseen: Token) -> Spelled:
        """One side of `6:1 vs 0.02:1`."""
        return Spelled(seen, ":", unseen)

    def odds_versus(self, if_yes: Spelled, if_no: Spelled) -> Tree[Any]:
        """`6:1 vs 0.02:1` is two chances, each written as odds."""
        return Tree("likelihoods", [if_yes, if_no])

    def no_first(self, if_no: Spelled, if_yes: Spelled) -> Tree[Any]:
        """`30% if no, 90% if yes`, in the usual order."""
        return Tree("likelihoods", [if_yes, if_no])
