"""Answers in words, in each question's own terms."""

import math
from collections.abc import Sequence

from bot.blocks import Row, bold, clip
from bot.views.words import figures, means
from bot.views.words.figures import number, percent
from bot.views.words.prospects import DecisionTerms
from bot.views.words.terms import ONE_CLICK_OPTIONS, Terms, WayIn
from core.entry import DAY, Interval
from core.kinds import Choice
from core.question import Question
from core.statements import Chance, Estimate, KindName, Outcome

_SHOWN_OPTIONS = 5
_NOISE = 1e-9
"""A number this small beside its own uncertainty is zero, but for rounding."""


class _YesNo(Terms):
    way_in = WayIn("I'd say 70%", "It happened 3 of the last 10 times", "for or against")
    likely = " likely"

    def rank(self, value: float) -> float:
        return -value

    def one_click_outcomes(self) -> Sequence[str]:
        return ("No", "Yes") if self.question.eliminations else ("Yes", "No")

    def brief(self, value: float) -> str:
        """Only a failed part makes it 0%, and that part may have been reopened or retracted since."""
        return percent(value, certain=not value and bool(self.question.trail.followed))

    def toward(self, bits: float) -> str:
        return "for yes" if bits > 0 else "against"

    def trend(self, before: float, after: float) -> str:
        return f"{'📈 Up' if after > before else '📉 Down'} from {self.brief(before)}"

    def curves(self, value: float) -> dict[str, float]:
        return {"": min(max(100 * value, 0.1), 99.9)}

    def spread(self, beliefs: Sequence[Chance]) -> str:
        low, high = (percent(end(belief.p for belief in beliefs)) for end in (min, max))
        return "" if low == high else f"from {low} to {high}"


class _Choice(Terms):
    way_in = WayIn("I'd give Acme 60%", "Acme won 5 of the last 8, and Globex 3", "for or against an option")

    def rank(self, value: Sequence[float]) -> float:
        return -max(value)

    def one_click_outcomes(self) -> Sequence[str]:
        options = self.question.ask.options
        return options if len(options) <= ONE_CLICK_OPTIONS else ()

    def _share(self, value: Sequence[float], *options: int) -> str:
        """Only an option that the trail has eliminated, or left alone, is certain."""
        assert isinstance(self.question.kind, Choice)
        possible = self.question.kind.possible(self.question.trail)
        is_certain = sum(possible) == 1 or not any(possible[option] for option in options)
        return percent(sum(value[option] for option in options), certain=is_certain)

    def _name(self, option: int) -> str:
        return clip(self.question.ask.options[option], 30)

    def _leaders(self, value: Sequence[float], most: int) -> str:
        order = sorted(range(len(value)), key=lambda option: -value[option])
        if len(set(value)) == 1:
            return f"even, {percent(value[0])} each"
        shown = order if len(order) <= most + 1 else order[:most]
        parts = [f"{self._name(k)} {self._share(value, k)}" for k in shown]
        if rest := order[len(shown) :]:
            parts.append(f"{len(rest)} others {self._share(value, *rest)}")
        return " · ".join(parts)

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

    def _mover(self, before: Sequence[float], after: Sequence[float]) -> int:
        return max(range(len(after)), key=lambda k: (round(abs(after[k] - before[k]), 9), after[k]))

    def trend(self, before: Sequence[float], after: Sequence[float]) -> str:
        before, after = self.question.kind.widened(before), self.question.kind.widened(after)
        option = self._mover(before, after)
        mark, way = ("📈", "up") if after[option] > before[option] else ("📉", "down")
        return f"{mark} {self._name(option)} is {way} from {self._share(before, option)}"

    def called(self, value: Sequence[float], outcome: Outcome) -> str:
        assert isinstance(outcome, int)
        return f"{self._name(outcome)} {self._share(self._padded(value), outcome)}"

    def _change(self, before: Sequence[float], after: Sequence[float]) -> str:
        before, after = self.question.kind.widened(before), self.question.kind.widened(after)
        option = self._mover(before, after)
        return f"{self._name(option)} {self._share(before, option)} → {self._share(after, option)}"

    def outcome(self, outcome: Outcome) -> str:
        return self.question.ask.options[outcome] if isinstance(outcome, int) else super().outcome(outcome)


class Amounts(Terms):
    """Numbers, in the question's unit."""

    way_in = WayIn("I'd guess between 10 and 50", "The last three were 12, 15 and 31", "for higher or lower")
    team_method = "The team number averages everyone's latest range, so disagreement makes it wider."
    on_calendar = False
    pointing = _sides = "higher", "lower"
    _favours = "for"

    def rank(self, value: Interval) -> float:
        """By the trail's median, which allows for the noise in estimates."""
        trail = self.question.latest.trail
        return -(trail if isinstance(trail, Interval) else value).median

    def comparison(self, parts: list[str]) -> list[str]:
        """Also the latest estimate as it was given, and the trail's mean."""
        trail = self.question.latest.trail
        if not isinstance(trail, Interval):
            return parts
        latest = self.question.trail.having(Estimate)[-1:]
        raw = [f"raw estimate {self.amount(line.statement.value)}" for line in latest]
        return [*raw, *parts, f"reasons' mean {means.briefly(self.question, trail)}"]

    def mean(self, value: Interval) -> str:
        """A sentence about the trail's mean, where that is of use."""
        return means.sentence(self.question, value)

    def scale(self) -> str:
        """What it takes."""
        return "" if self.on_calendar else f"The answer can be {self.question.kind.scale.takes}"

    def beyond(self, side: str, bound: float) -> str:
        """Everything below or above a bound."""
        return f"{side} {self.outcome(bound)}"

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
        ends = [(value.q05, below), (value.median, min(below, above)), (value.q95, above)]
        scale = self.question.kind.scale
        # A count shows its last digit if that matters, and a share is not rounded up to 100%.
        ends = [(x, min(max(width, scale.grain), 10 * (scale.high - x))) for x, width in ends]
        return [self.amount(0 if abs(x) < noise else x, width) for x, width in ends]

    def _change(self, before: Interval, after: Interval) -> str:
        if self.brief(before) == self.brief(after):
            return f"still {self.brief(after)}"
        return f"{self.middle(before)} → {self.brief(after)}"

    def trend(self, before: Interval, after: Interval) -> str:
        """By the median, if that is what moved."""
        if self.middle(before) == self.middle(after) or percent(before.never) != percent(after.never):
            return f"↕️ Changed from {self.brief(before)}"
        return self._shift(before, after)

    def _shift(self, before: Interval, after: Interval) -> str:
        return f"{'📈 Up' if after.median > before.median else '📉 Down'} from {self.middle(before)}"

    def middle(self, value: Interval) -> str:
        """The median alone."""
        return self._parts(value)[1]

    def _never(self, value: Interval) -> str:
        return f", never {percent(value.never)}" if value.never else ""

    def brief(self, value: Interval) -> str:
        """The median and the 90% interval."""
        low, median, high = self._parts(value)
        ends = "" if value.q05 == value.q95 else f" ({low} to {high})"
        return f"{median}{ends}{self._never(value)}"

    def headline(self, value: Interval) -> Row:
        """The same, spelled out."""
        low, median, high = self._parts(value)
        never = f" if it happens; {percent(value.never)} that it never does" if value.never else ""
        ends = "at least 90% likely" if value.q05 == value.q95 else f"90% likely between {low} and {high}"
        return [bold(median), f", {ends}{never}"]

    def curves(self, value: Interval) -> dict[str, float]:
        """The median."""
        return {"": value.median}

    def outcome(self, outcome: Outcome) -> str:
        """The number, in full."""
        return (
            super().outcome(outcome) if isinstance(outcome, str) else number(outcome, 12, self.question.unit)
        )


class _Dates(Amounts):
    way_in = WayIn("I'd guess 2 to 6 weeks", "The last three took 12, 15 and 31 days", "for later or sooner")
    on_calendar = True
    pointing = _sides = "later", "sooner"

    def rank(self, value: Interval) -> float:
        return value.median

    def comparison(self, parts: list[str]) -> list[str]:
        return parts

    def mean(self, value: Interval) -> str:
        return ""

    def beyond(self, side: str, bound: float) -> str:
        """A bound is at midnight, so it is named by the day on the side that is left."""
        return (
            f"before {self.amount(bound + 1e-5)}" if side == "below" else f"after {self.amount(bound - 1e-5)}"
        )

    def axis(self) -> str:
        return "days after asking"

    def amount(self, x: float, width: float = 0) -> str:
        return figures.day(x * DAY, self.question.zone, self.now)

    def size(self, x: float) -> str:
        return figures.duration(x)

    def _shift(self, before: Interval, after: Interval) -> str:
        days = after.median - before.median
        return f"📅 Moved {self.size(max(1, round(abs(days))))} {self.side(days)}"

    def curves(self, value: Interval) -> dict[str, float]:
        return {"": value.median - self.question.opened / DAY}

    def outcome(self, outcome: Outcome) -> str:
        return super().outcome(outcome) if isinstance(outcome, str) else self.amount(outcome)


TERMS: dict[KindName, type[Terms]] = {
    "yesno": _YesNo,
    "choice": _Choice,
    "number": Amounts,
    "date": _Dates,
    "decision": DecisionTerms,
}


def terms_for(question: Question, now: float) -> Terms:
    """The wording for a question's kind."""
    return TERMS[question.ask.kind](question, now)
