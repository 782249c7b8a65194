"""Each kind of question as the language sees it: its grammar, its builders, and how its answers are typed."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import ClassVar, NamedTuple

from lark import Token

from bot.language import dates
from bot.language.grammar.parser import Grammar, Spotter, grammar
from bot.language.grammar.values import Amount, days_in, with_unit
from bot.language.reading import Context
from bot.language.statements.formula_words import spot_formula
from bot.language.statements.options import Options, listed, position
from bot.language.statements.points import (
    Measured,
    Point,
    days_named,
    in_days,
    in_one_unit,
    period,
    spot_date,
)
from bot.language.tokens.numbers import digits
from bot.language.tokens.text import TextLine, quote
from core.entry import DAY
from core.refusal import require
from core.scales import SCALES
from core.statements import KindName, Outcome, PastCases

_LAST_DAY = 375_000


class Hints(NamedTuple):
    """The text in a card's empty box, and three typical replies, which are read at start-up to warm up."""

    placeholder: str
    replies: tuple[str, str, str]


class Dialect(ABC):
    """One kind's way of speaking, in the context of one message.

    `grammars` are its files in `grammar/`, and `builders` the modules here that have a function for each of
    their rules. `called` is a pattern for what may follow `kind:`. `lines` and `outcomes` tell someone who
    made a mistake what it takes, and `directions` are the words for evidence that points up and down.
    """

    name: ClassVar[str]
    called: ClassVar[str]
    grammars: ClassVar[tuple[str, ...]]
    builders: ClassVar[tuple[str, ...]]
    lines: ClassVar[str]
    outcomes: ClassVar[str]
    hints: ClassVar[Hints]
    directions = ("", "against")
    numeric = False
    """Whether its points are plain numbers, which may have a scale, a unit or a named distribution."""
    dated = False
    """Whether its points are days, or lengths of time from now."""
    resolving = "resolve"
    """The word before one of its own outcomes."""

    def __init__(self, context: Context) -> None:
        self.context, self.ask, self.moment = context, context.ask, context.moment
        self.scale = SCALES[self.ask.scale]

    @classmethod
    def grammar(cls) -> Grammar:
        """Its parser."""
        return grammar("managing", "strengths", *cls.grammars, starts=("line", "modifier", "lead_in"))

    def takes(self) -> str:
        """What it can be told, as a sentence."""
        lines = self.lines.format(options=listed(self.ask.options))
        return f"This is a {self.name} question, which takes {lines}."

    def spotter(self, said: TextLine) -> Spotter | None:
        """What finds its dates or options among a line's words."""
        return None

    @abstractmethod
    def outcome(self, result: Point) -> Outcome:
        """The outcome that its grammar's `outcome` rule has read."""

    def written(self, value: float, unit: str) -> str:
        """An outcome or a point, as it would be typed."""
        return with_unit(value, unit)

    def local(self, days: float) -> datetime:
        """An instant on the writer's clock."""
        return datetime.fromtimestamp(days * DAY, self.moment.zone())

    def written_day(self, days: float) -> str:
        """The day of an instant, as it would be typed."""
        day = self.local(days)
        return f"{day:%b} {day.day} {day.year}"


class YesNoDialect(Dialect):
    """Chances of one event."""

    name, called = "yes/no", r"yes\W*(?:or )?no|y/n|binary|bool(?:ean)?"
    grammars, builders = ("yesno",), ("yesno", "evidence")
    lines, outcomes = "a chance, `prior`, `base rate` or `evidence`", "`yes`, `no`"
    hints = Hints("Your forecast, such as 70%", ("70%", "base rate 3/10", "evidence 3x load test passed"))

    def outcome(self, result: Point) -> Outcome:
        """Yes or no."""
        return "yes" if result in ("yes", "true") else "no"


class ChoiceDialect(Dialect):
    """Chances of options, which are typed by name and stored by position."""

    name, called = "choice", r"(?:multi(?:ple)?\W*)?choice|options?"
    grammars, builders = ("choice",), ("choice",)
    lines, outcomes = "chances, `prior`, `base rate`, `evidence` or `rule out` for {options}", "{options}"
    hints = Hints("Acme 60%, Globex 30%", ("Acme 60%", "evidence 3x for Acme", "rule out Globex"))

    def spotter(self, said: TextLine) -> Spotter:
        """What finds its options."""
        return Options(self.ask.options, direct=False).spot

    def outcome(self, result: Point) -> Outcome:
        """An option's position."""
        return position(str(result), self.ask.options)

    def written(self, value: float, unit: str) -> str:
        """An option's name."""
        return self.ask.options[int(value)]


class DecisionDialect(ChoiceDialect):
    """What each option would bring, and which is chosen."""

    name, called = "decision", "decision|decide"
    grammars, builders = ("decision",), ("decision",)
    hints = Hints(
        "A line such as Acme = $50k to $200k",
        ("Acme = Q7 * $1M - $300k", "Globex = $50k to $200k", "choose Acme"),
    )
    resolving = "choose"

    def takes(self) -> str:
        """What it can be told, and where forecasts go."""
        return (
            f"This is a decision, which takes a payoff or `choose` for {listed(self.ask.options)}. "
            "Forecasts and evidence go on the questions in its payoffs."
        )


class NumberDialect(Dialect):
    """Ranges of points on a scale. Unless a kind says otherwise, the points are numbers with a unit."""

    name, called = "number", r"num(?:ber|eric(?:al)?)?|quantity"
    grammars, builders = ("shapes", "quantity", "number"), ("quantity", "ranges", "estimates", "formulas")
    lines, outcomes = "a range, `prior`, `base rate`, `evidence`, `estimate` or `rule out`", "a number"
    hints = Hints("Your 90% range, such as 10 to 50", ("10 to 50", "base rate 12, 15, 31", "estimate 13 ± 1"))
    directions = ("higher", "lower")
    numeric = True

    def spotter(self, said: TextLine) -> Spotter:
        """What finds its formulas."""
        return partial(spot_formula, said.mask, dated=self.dated, asked=self.context.asked)

    def outcome(self, result: Point) -> Outcome:
        """A number."""
        require(result != "never", "Only a date question can resolve as `never`.")
        return self.measure([result]).values[0]

    def measure(self, points: Sequence[Point]) -> Measured:
        """Points in rising order, such as the ends of a range."""
        return in_one_unit([point for point in points if isinstance(point, Amount)], self.ask.unit)

    def bound(self, point: Point, *, start: bool) -> float:
        """Where a point starts or ends, which for a number is the same."""
        return self.measure([point]).values[0]

    def past_cases(self, amounts: Sequence[Amount], *, trend: bool = False) -> PastCases:
        """What the answer was in similar cases."""
        values, unit, _ = self.measure(amounts)
        return PastCases(cases=tuple(values), trend=trend, weighed=trend, unit=unit)

    def usually_log(self, low: float, *, signed: bool = False) -> bool:
        """Whether a range from `low` is lognormal if its line does not say. `signed` ends make it normal."""
        return low > 0 and not (signed or self.ask.signed)

    def written_side(self, side: str, bound: float) -> str:
        """All that is below or above a bound, as it would be typed."""
        return f"{side} {self.written(bound, self.ask.unit)}"


class DateDialect(NumberDialect):
    """Ranges of days since 1970 UTC, typed as dates or as lengths of time from now."""

    name, called = "date", "date|when"
    grammars = ("shapes", "quantity", "date")
    lines = "a range of dates, `prior`, `base rate`, `evidence`, `estimate` or `rule out`"
    outcomes = "a date, `never`"
    hints = Hints(
        "Your 90% range, such as Mar 1 to Jun 1", ("2 to 6 weeks", "base rate 12, 15, 31 days", "not yet")
    )
    directions = ("later", "sooner")
    numeric, dated = False, True

    def spotter(self, said: TextLine) -> Spotter:
        """What finds its formulas and its dates."""
        formula, date = super().spotter(said), partial(spot_date, said.mask, self.moment.now)
        return lambda *place: formula(*place) or date(*place)

    def outcome(self, result: Point) -> Outcome:
        """A day that has come, or never."""
        require(isinstance(result, Token), "This is a date question, so it resolves to a date, or `never`.")
        if (text := str(result)) == "never":
            return "never"
        dates.gone_by(text, self.moment)
        day, today = dates.day(text, self.moment, past=True), dates.day("today", self.moment)
        assert day is not None and today is not None
        require(day <= today, f"{quote(text)} is not over yet. Name the day on which it happened.")
        return day

    def measure(self, points: Sequence[Point]) -> Measured:
        """Dates, or lengths of time from now, in rising order."""
        amounts, now = [point for point in points if isinstance(point, Amount)], self.moment.now / DAY
        if len(amounts) == len(points):
            require(
                any(days_in(amount.unit) for amount in amounts),
                "This is a date question. It takes dates, or lengths of time such as `2 to 6 weeks`.",
            )
            values = [now + days for days in in_days(amounts)]
        else:
            values = days_named(points, self.moment)
        require(all(abs(value) < _LAST_DAY for value in values), "That is too far away to be a date.")
        return Measured(values, origin=now)

    def bound(self, point: Point, *, start: bool) -> float:
        """The start or the end of the day or period named."""
        if isinstance(point, Amount):
            return super().bound(point, start=start)
        return period(point, self.moment)[0 if start else 1]

    def past_cases(self, amounts: Sequence[Amount], *, trend: bool = False) -> PastCases:
        """How long similar cases took, to be counted from now."""
        cases, now = tuple(in_days(amounts)), self.moment.now / DAY
        return PastCases(cases=cases, trend=trend, weighed=trend, origin=now, unit="days")

    def usually_log(self, low: float, *, signed: bool = False) -> bool:
        """Always, since a date can slip much further than it can be brought forward."""
        return True

    def written(self, value: float, unit: str) -> str:
        """A day that was named is its noon. Any other point was a length of time."""
        ahead = value - self.moment.now / DAY
        is_named = f"{self.local(value + 1e-6):%H:%M:%S}" == "12:00:00"
        return self.written_day(value) if is_named or not 0 <= ahead <= 2 else f"{digits(24 * ahead)} hours"

    def written_side(self, side: str, bound: float) -> str:
        """A bound is a midnight, so the day named is the one that it begins or ends."""
        if side == "below":
            return f"before {self.written_day(bound + 1e-5)}"
        return f"after {self.written_day(bound - 1e-5)}"


DIALECTS: dict[KindName, type[Dialect]] = {
    "yesno": YesNoDialect,
    "choice": ChoiceDialect,
    "number": NumberDialect,
    "date": DateDialect,
    "decision": DecisionDialect,
}


def dialect_of(context: Context) -> Dialect:
    """The way of speaking for a message's question."""
    return DIALECTS[context.ask.kind](context)


def quantity_of(context: Context) -> NumberDialect:
    """The same, for the rules that only a question with ranges has."""
    dialect = dialect_of(context)
    assert isinstance(dialect, NumberDialect)
    return dialect
