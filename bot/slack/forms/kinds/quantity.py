"""The forms of number and date questions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bot.language.grammar.values import Amount
from bot.language.reading import Context, Meaning
from bot.language.statements import estimates, quantity, ranges
from bot.language.statements.dialects import dialect_of, quantity_of
from bot.language.statements.lines import from_fields
from bot.language.statements.points import Point
from bot.slack.forms import readers
from bot.slack.forms.form import Field
from bot.slack.forms.formula import from_parts
from bot.slack.forms.kinds.base import AMBIGUOUS, KindForms, gut_feeling, text_field
from bot.slack.forms.phrasings import Phrasing
from bot.views.forms.fields import box, calendar, radio
from core import statements as s

_MARGINS = {
    "95% CI": "Almost surely within it (a 95% interval, as on dashboards)",
    "sd": "Within it about two times in three (one standard deviation)",
}
_UNJUDGED = Phrasing(AMBIGUOUS, [], lambda _: s.Resolve(outcome="ambiguous"))


def _past_cases(context: Context, cases: Sequence[Amount]) -> Meaning:
    def start(amounts: Sequence[Amount]) -> Meaning:
        return s.NumberStart(role="base rate", source=quantity_of(context).past_cases(amounts))

    return from_fields(context, "base_rate", cases, start)


def _with_range(
    build: Callable[[s.Range], Meaning], context: Context, low: Point, high: Point, never: float = 0
) -> Meaning:
    def meaning(ends: Sequence[Point]) -> Meaning:
        shape = dict(ranges.interval(context, ends)) | {"never": never or 0}
        return build(s.Range.model_validate(shape))

    return from_fields(context, "prior", [low, high], meaning)


_rough_range = partial(_with_range, lambda shape: s.NumberStart(role="prior", source=shape))
_guess = partial(_with_range, lambda shape: s.Forecast(belief=shape))


def _estimate(context: Context, value: Point, margin: Amount, meant: str) -> Meaning:
    level = None if meant == "sd" else 0.95
    return from_fields(
        context, "estimate", [value, margin], lambda both: estimates.measured(context, *both, level=level)
    )


def _sample(_context: Context, trials: float, successes: float) -> Meaning:
    return s.Observed(successes=successes, trials=trials)


def _limit(context: Context, limit: Point, word: str) -> Meaning:
    def rule_out(points: Sequence[Point]) -> Meaning:
        side, bound = quantity.side_of(context, word, points[0])
        return s.RuleOutSide(side=side, bound=bound)

    return from_fields(context, "rule_out", [limit], rule_out)


def _measured(context: Context, result: Point) -> Meaning:
    return from_fields(
        context, "resolve", [result], lambda one: s.Resolve(outcome=dialect_of(context).outcome(*one))
    )


class NumberForms(KindForms):
    """For a number question."""

    caption = "A number"
    start_example = "base rate 12, 15, 31"
    evidence_example = "estimate 13 ± 2"
    outcome_example = "resolve 1200"

    _formula = "20k to 40k users * 2% to 5% conversion * $30 to $50"
    _noun, _plural = "number", "numbers"
    _surprises = "less than", "more than"
    _directions = "higher", "lower"
    _sides = "below", "above"
    _margin = text_field("margin", "Give or take how much?", "2", readers.margin)
    _past = Field(
        "cases",
        "What was the number each time?",
        box("12, 15, 31, 9, 22", tall=True),
        "Oldest first.",
        readers.cases,
    )
    _beyond_the_range: Sequence[Field] = ()

    def _point(self, name: str, label: str, example: str, hint: str = "") -> Field:
        return text_field(name, label, example, readers.number, hint)

    def _ends(self) -> list[Field]:
        low, high = self._surprises
        return [
            self._point("low", f"I would be surprised if it were {low}", "10", "About a 1 in 20 chance."),
            self._point("high", f"I would be surprised if it were {high}", "50", "Also about 1 in 20."),
            *self._beyond_the_range,
        ]

    def starts(self) -> list[Phrasing]:
        return [
            Phrasing("I can list them", [self._past], _past_cases, "cases"),
            Phrasing("Only a rough range", self._ends(), _rough_range, "low"),
            from_parts(self._formula),
        ]

    def evidence(self) -> list[Phrasing]:
        up, down = self._directions
        measured = [
            self._point("value", f"What {self._noun} does it point to?", "13"),
            self._margin,
            Field("meant", "How sure is that margin?", radio(_MARGINS, "95% CI")),
        ]
        limit = [
            self._point("bound", "Where is the limit?", "40"),
            Field(
                "side",
                "What is now impossible?",
                radio({side: f"Anything {side} it" for side in self._sides}),
            ),
        ]
        feeling = gut_feeling(up, down)
        ways = [
            Phrasing(
                f"It points {up} or {down}", [feeling], lambda _, felt: s.NumberEvidence(ratio=felt.ratio)
            ),
            Phrasing("It is a measurement, or an estimate from data", measured, _estimate, "margin"),
            Phrasing(f"It rules some {self._plural} out", limit, _limit, "bound"),
            Phrasing("It is my own guess, so make it my forecast", self._ends(), _guess, "low"),
        ]
        if self.ask.scale == "share":
            trials = text_field("trials", "How many were in the sample?", "1,000", readers.trials)
            successes = text_field(
                "successes", "How many of them count toward the share?", "30", readers.count
            )
            ways.append(Phrasing("It is a sample that we counted", [trials, successes], _sample, "successes"))
        return ways

    def outcomes(self) -> list[Phrasing]:
        value = self._point("outcome", "What was the number?", "1,200")
        return [Phrasing("We know the number", [value], _measured, "outcome"), _UNJUDGED]


class DateForms(NumberForms):
    """For a date question, which takes days from a calendar."""

    caption = "A date"
    start_example = "base rate 3 weeks, 5 weeks, 12 weeks"
    evidence_example = "estimate Apr 15 ± 2 weeks"
    outcome_example = "resolve yesterday"

    _formula = "1 to 2 weeks design + 3 to 6 weeks build"
    _noun, _plural = "day", "dates"
    _surprises = "earlier than", "later than"
    _directions = "later", "sooner"
    _sides = "before", "after"
    _margin = text_field("margin", "Give or take how much?", "2 weeks", readers.duration)
    _past = Field(
        "cases",
        "How long did each take?",
        box("3 weeks, 5 weeks, 12 weeks", tall=True),
        "Counted from a point like the one we are at today.",
        readers.cases,
    )
    _beyond_the_range = (
        replace(text_field("never", "Chance that it never happens", "10%", readers.chance), optional=True),
    )

    def _point(self, name: str, label: str, example: str, hint: str = "") -> Field:
        return Field(name, label, calendar(), hint, readers.day)

    def evidence(self) -> list[Phrasing]:
        waiting = Phrasing(
            "It shows that this has not happened yet", [], lambda now: s.NotYet(closes=now.closes)
        )
        return [*super().evidence(), waiting]

    def outcomes(self) -> list[Phrasing]:
        day = self._point("outcome", "On which day did it happen?", "")
        never = Phrasing("It will never happen", [], lambda _: s.Resolve(outcome="never"))
        return [Phrasing("It happened", [day], _measured, "outcome"), never, _UNJUDGED]
