"""Answers in words, in each question's own terms."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from bot.blocks import Row, bold, clip
from bot.views.words import figures
from bot.views.words.figures import number, percent
from core.entry import DAY, Interval
from core.question import Question
from core.statements import Chance, Outcome

_SHOWN_OPTIONS = 5
_NOISE = 1e-9
"""A number this small beside its own uncertainty is zero, but for rounding."""


class Terms(ABC):
    """How one question's values read. Each method takes values of that question's kind."""

    _sides = "yes", "no"
    _favours = "likelier if"

    def __init__(self, question: Question, now: float) -> None:
        self.question, self.now = question, now

    def axis(self) -> str:
        """What a chart's heights are in."""
        return "%"

    @abstractmethod
    def brief(self, value: Any) -> str:
        """A value in a few words."""

    @abstractmethod
    def curves(self, value: Any) -> dict[str, float]:
        """A value as the named heights that a history chart follows."""

    def headline(self, value: Any) -> Row:
        """A value at the top of a card."""
        return [bold(self.brief(value))]

    def side(self, bits: float) -> str:
        """What evidence of so many bits makes likelier."""
        up, down = self._sides
        return up if bits > 0 else down

    def lean(self, bits: float) -> str:
        """A likelihood ratio in plain words."""
        if abs(bits) < 1e-9:
            return "No news either way"
        arrow = "▲" if bits > 0 else "▼"
        return f"{arrow} {figures.times(2 ** min(abs(bits), 1000))} {self._favours} {self.side(bits)}"

    def spread(self, beliefs: Sequence[Any]) -> str:
        """How far several people's forecasts range, if that can be said briefly."""
        return ""

    def move(self, before: Any, after: Any) -> str:
        """From one value to the next. Either may be missing."""
        if after is None:
            return "no number yet" if before is None else f"{self.brief(before)} → no number"
        if before is None or before == after:
            return f"{'now' if before is None else 'still'} {self.brief(after)}"
        return self._change(before, after)

    def _change(self, before: Any, after: Any) -> str:
        return f"{self.brief(before)} → {self.brief(after)}"

    def outcome(self, outcome: Outcome) -> str:
        """What happened."""
        return str(outcome).capitalize()


class _YesNo(Terms):
    def brief(self, value: float) -> str:
        return percent(value)

    def curves(self, value: float) -> dict[str, float]:
        return {"": min(max(100 * value, 0.1), 99.9)}

    def spread(self, beliefs: Sequence[Chance]) -> str:
        low, high = (percent(end(belief.p for belief in beliefs)) for end in (min, max))
        return "" if low == high else f"from {low} to {high}"


class _Choice(Terms):
    def _share(self, value: Sequence[float], option: int) -> str:
        """Only an option that the trail has eliminated, or left alone, is certain."""
        trail = self.question.latest.trail
        return percent(value[option], certain=isinstance(trail, tuple) and trail[option] == value[option])

    def _name(self, option: int) -> str:
        return clip(self.question.ask.options[option], 30)

    def _leaders(self, value: Sequence[float], most: int) -> str:
        order = sorted(range(len(value)), key=lambda option: -value[option])
        if len(set(value)) == 1:
            return f"even, {percent(value[0])} each"
        shown = order if len(order) <= most + 1 else order[:most]
        rest = [f"{len(order) - len(shown)} others {percent(sum(value[k] for k in order[most:]))}"]
        return " · ".join(
            [f"{self._name(k)} {self._share(value, k)}" for k in shown] + rest * (shown != order)
        )

    def brief(self, value: Sequence[float]) -> str:
        return self._leaders(value, 2)

    def headline(self, value: Sequence[float]) -> Row:
        first, dot, rest = self._leaders(value, _SHOWN_OPTIONS).partition(" · ")
        return [bold(first), dot + rest]

    def curves(self, value: Sequence[float]) -> dict[str, float]:
        latest = self.question.kind.widened(self.question.headline or value)
        leaders = sorted(range(len(latest)), key=lambda option: -latest[option])[:_SHOWN_OPTIONS]
        shares = self._padded(value)
        return {self.question.ask.options[option]: 100 * shares[option] for option in leaders}

    def _padded(self, value: Sequence[float]) -> Sequence[float]:
        """An answer as it was shown, with nothing for the options that have been added since."""
        return [*value, *[0.0] * (len(self.question.ask.options) - len(value))]

    def _change(self, before: Sequence[float], after: Sequence[float]) -> str:
        before, after = self.question.kind.widened(before), self.question.kind.widened(after)
        option = max(range(len(after)), key=lambda k: (round(abs(after[k] - before[k]), 9), after[k]))
        return f"{self._name(option)} {self._share(before, option)} → {self._share(after, option)}"

    def outcome(self, outcome: Outcome) -> str:
        return self.question.ask.options[outcome] if isinstance(outcome, int) else super().outcome(outcome)


class Amounts(Terms):
    """Numbers, in the question's unit."""

    _sides = "higher", "lower"
    _favours = "for"

    def axis(self) -> str:
        """What a chart's heights are in."""
        return self.question.unit

    def amount(self, x: float, width: float = 0) -> str:
        """One number, with the digits that an uncertainty of this width calls for, or as it was typed."""
        least = 4 if math.isclose(x, float(f"{x:.4g}")) else 2
        return number(x, figures.digits_for(x, width, least), self.question.unit)

    def size(self, x: float) -> str:
        """A difference between two values."""
        return self.amount(x)

    def _parts(self, value: Interval) -> list[str]:
        below, above = value.median - value.q05, value.q95 - value.median
        noise = _NOISE * below if above < 1000 * below else 0  # a wide lognormal's low end is truly tiny
        ends = (value.q05, below), (value.median, min(below, above)), (value.q95, above)
        return [self.amount(0 if abs(x) < noise else x, width) for x, width in ends]

    def _change(self, before: Interval, after: Interval) -> str:
        if self.brief(before) == self.brief(after):
            return f"still {self.brief(after)}"
        return f"{self.middle(before)} → {self.brief(after)}"

    def middle(self, value: Interval) -> str:
        """The median alone."""
        return self._parts(value)[1]

    def _never(self, value: Interval) -> str:
        return f", never {percent(value.never)}" if value.never else ""

    def brief(self, value: Interval) -> str:
        """The median and the 90% interval."""
        low, median, high = self._parts(value)
        return f"{median} ({low} to {high}){self._never(value)}"

    def headline(self, value: Interval) -> Row:
        """The same, spelled out."""
        low, median, high = self._parts(value)
        never = f" if it happens; {percent(value.never)} that it never does" if value.never else ""
        return [bold(median), f"  90% likely between {low} and {high}{never}"]

    def curves(self, value: Interval) -> dict[str, float]:
        """The median."""
        return {"": value.median}

    def outcome(self, outcome: Outcome) -> str:
        """The number, in full."""
        return (
            super().outcome(outcome) if isinstance(outcome, str) else number(outcome, 12, self.question.unit)
        )


class _Dates(Amounts):
    _sides = "later", "sooner"

    def axis(self) -> str:
        return "days after asking"

    def amount(self, x: float, width: float = 0) -> str:
        return figures.day(x * DAY, self.question.zone, self.now)

    def size(self, x: float) -> str:
        return figures.duration(x)

    def curves(self, value: Interval) -> dict[str, float]:
        return {"": value.median - self.question.opened / DAY}

    def outcome(self, outcome: Outcome) -> str:
        return super().outcome(outcome) if isinstance(outcome, str) else self.amount(outcome)


_TERMS: dict[str, type[Terms]] = {"yesno": _YesNo, "choice": _Choice, "number": Amounts, "date": _Dates}


def terms(question: Question, now: float) -> Terms:
    """The wording for a question's kind."""
    return _TERMS[question.ask.kind](question, now)
