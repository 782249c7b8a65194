"""What the forms ask about each kind of question: its starting points, its evidence and its outcome."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from bot.language.grammar.values import Amount
from bot.language.reading import Context, Meaning
from bot.language.statements import choice, estimates, quantity, ranges
from bot.language.statements.dialects import dialect_of, quantity_of
from bot.language.statements.lines import from_fields
from bot.language.statements.points import Point
from bot.language.statements.strengths import impression
from bot.slack.forms import readers
from bot.slack.forms.form import Field
from bot.slack.forms.formula import from_parts
from bot.slack.forms.phrasings import Phrasing, option_field
from bot.views.forms.fields import box, calendar, radio, select
from core import statements as s
from core.kinds.decision import NOT_FORECAST
from core.refusal import Refusal

_STRENGTHS = ("weak", "moderate", "strong", "very strong")
_MARGINS = {
    "95% CI": "Almost surely within it (a 95% interval, as on dashboards)",
    "sd": "Within it about two times in three (one standard deviation)",
}
_GUESSES = "Guesses are fine. If the two are the same, the answer does not move."
_AMBIGUOUS = "It cannot be judged, so score nobody"
_UNJUDGED = Phrasing(_AMBIGUOUS, [], lambda _: s.Resolve(outcome="ambiguous"))


def _typed(name: str, label: str, example: str, read: Callable[[str], Any], hint: str = "") -> Field:
    return Field(name, label, box(example, most=100), hint, read)


def _gut_feeling(up: str, down: str) -> Field:
    """Eight steps, from a very strong sign of one thing to a very strong sign of the other."""
    steps = {f"{name.capitalize()} sign of {up}": impression(name) for name in reversed(_STRENGTHS)}
    steps |= {f"{name.capitalize()} sign of {down}": impression(name, against=True) for name in _STRENGTHS}
    element = select({caption: caption for caption in steps})
    return Field("impression", "Which way does it point, and how strongly?", element, read=steps.get)


def _one_of(answer: Field) -> list[Phrasing]:
    return [Phrasing("", [answer], lambda _, answer: s.Resolve(outcome=answer), "outcome")]


class KindForms(ABC):
    """The phrasings that each form offers, and a line to type if the form will not open."""

    caption: str
    """The kind, as a choice in the form that asks a question."""
    start_example: str
    evidence_example: str
    outcome_example: str
    evidence_prompt = "What does it tell us?"

    def __init__(self, ask: s.Ask) -> None:
        self.ask = ask

    @abstractmethod
    def starts(self) -> list[Phrasing]:
        """The ways to give a starting point."""

    @abstractmethod
    def evidence(self) -> list[Phrasing]:
        """The ways to give evidence."""

    @abstractmethod
    def outcomes(self) -> list[Phrasing]:
        """The ways to say how it turned out."""


class _YesNo(KindForms):
    caption = "Yes or no"
    start_example = "base rate 4/23 past releases"
    evidence_example = "evidence 80% vs 40% load test passed"
    outcome_example = "resolve yes"
    evidence_prompt = "How do you want to weigh it?"

    def starts(self) -> list[Phrasing]:
        def counted(_context: Context, trials: float, successes: float) -> Meaning:
            return s.Start(role="base rate", source=s.Counts(successes=successes, trials=trials))

        trials = _typed("trials", "How many such cases were there?", "23", readers.trials)
        successes = _typed("successes", "In how many was the answer yes?", "4", readers.count)
        share = _typed("share", "How often is the answer yes in such cases?", "20%", readers.chance)
        return [
            Phrasing("I can count them", [trials, successes], counted, "successes"),
            Phrasing(
                "I know a percentage", [share], lambda _, p: s.Start(role="base rate", source=s.Chance(p=p))
            ),
        ]

    def evidence(self) -> list[Phrasing]:
        def weighed(_context: Context, if_yes: float, if_no: float) -> Meaning:
            return s.Evidence(strength=s.Likelihoods(if_yes=if_yes, if_no=if_no))

        if_yes = _typed(
            "if_yes", "If the answer is yes, how likely were we to see this?", "80%", readers.possible
        )
        if_no = _typed("if_no", "And if the answer is no?", "40%", readers.possible, _GUESSES)
        return [
            Phrasing("With two rough chances", [if_yes, if_no], weighed),
            Phrasing(
                "By gut feeling", [_gut_feeling("yes", "no")], lambda _, felt: s.Evidence(strength=felt)
            ),
        ]

    def outcomes(self) -> list[Phrasing]:
        answers = radio({"yes": "Yes", "no": "No", "ambiguous": _AMBIGUOUS})
        return _one_of(Field("outcome", "What was the answer?", answers))


class _Choice(KindForms):
    caption = "One of several options"
    start_example = "base rate Acme 2, Globex 2"
    evidence_example = "evidence 3x for Acme"
    outcome_example = "resolve Acme"

    def starts(self) -> list[Phrasing]:
        def tally(_context: Context, *counts: float) -> Meaning:
            return s.ChoiceStart(role="base rate", source=s.Tally(counts=tuple(each or 0 for each in counts)))

        counts = [
            replace(
                _typed(f"count{at}", f"How many times was it {option}?", "0", readers.count), optional=True
            )
            for at, option in enumerate(self.ask.options)
        ]
        level = s.ChoiceStart(role="prior", source=choice.shares({}, len(self.ask.options)))
        return [
            Phrasing("I can count them", counts, tally, "count0"),
            Phrasing("Nothing, so start with every option level", [], lambda _: level),
        ]

    def evidence(self) -> list[Phrasing]:
        def weighed(_context: Context, option: int, if_so: float, if_not: float) -> Meaning:
            return s.ChoiceEvidence(
                likelihoods=choice.for_each({option: if_so}, if_not, len(self.ask.options))
            )

        option = option_field(self.ask, "option", "Which option is it about?", {})
        if_so = _typed(
            "if_so", "If that is the answer, how likely were we to see this?", "80%", readers.possible
        )
        if_not = _typed("if_not", "And if the answer is another option?", "40%", readers.possible, _GUESSES)
        return [
            Phrasing("It makes an option more or less likely", [option, if_so, if_not], weighed),
            Phrasing(
                "It rules an option out", [option], lambda _, at: s.RuleOutOptions(options=(at,)), "option"
            ),
        ]

    def outcomes(self) -> list[Phrasing]:
        return _one_of(option_field(self.ask, "outcome", "What was the answer?", {"ambiguous": _AMBIGUOUS}))


class _Decision(_Choice):
    """Its card opens the forms in `deciding.py`. These are only reached from before its kind was changed."""

    caption = "A decision between options"

    def starts(self) -> list[Phrasing]:
        raise Refusal(NOT_FORECAST)

    evidence = starts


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


class _Number(KindForms):
    caption = "A number"
    start_example = "base rate 12, 15, 31"
    evidence_example = "estimate 13 ± 2"
    outcome_example = "resolve 1200"

    _formula = "20k to 40k users * 2% to 5% conversion * $30 to $50"
    _noun, _plural = "number", "numbers"
    _surprises = "less than", "more than"
    _directions = "higher", "lower"
    _sides = "below", "above"
    _margin = _typed("margin", "Give or take how much?", "2", readers.margin)
    _past = Field(
        "cases",
        "What was the number each time?",
        box("12, 15, 31, 9, 22", tall=True),
        "Oldest first.",
        readers.cases,
    )
    _beyond_the_range: Sequence[Field] = ()

    def _point(self, name: str, label: str, example: str, hint: str = "") -> Field:
        return _typed(name, label, example, readers.number, hint)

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
        feeling = _gut_feeling(up, down)
        ways = [
            Phrasing(
                f"It points {up} or {down}", [feeling], lambda _, felt: s.NumberEvidence(ratio=felt.ratio)
            ),
            Phrasing("It is a measurement, or an estimate from data", measured, _estimate, "margin"),
            Phrasing(f"It rules some {self._plural} out", limit, _limit, "bound"),
            Phrasing("It is my own guess, so make it my forecast", self._ends(), _guess, "low"),
        ]
        if self.ask.scale == "share":
            trials = _typed("trials", "How many were in the sample?", "1,000", readers.trials)
            successes = _typed("successes", "How many of them count toward the share?", "30", readers.count)
            ways.append(Phrasing("It is a sample that we counted", [trials, successes], _sample, "successes"))
        return ways

    def outcomes(self) -> list[Phrasing]:
        value = self._point("outcome", "What was the number?", "1,200")
        return [Phrasing("We know the number", [value], _measured, "outcome"), _UNJUDGED]


class _Date(_Number):
    caption = "A date"
    start_example = "base rate 3 weeks, 5 weeks, 12 weeks"
    evidence_example = "estimate Apr 15 ± 2 weeks"
    outcome_example = "resolve yesterday"

    _formula = "1 to 2 weeks design + 3 to 6 weeks build"
    _noun, _plural = "day", "dates"
    _surprises = "earlier than", "later than"
    _directions = "later", "sooner"
    _sides = "before", "after"
    _margin = _typed("margin", "Give or take how much?", "2 weeks", readers.duration)
    _past = Field(
        "cases",
        "How long did each take?",
        box("3 weeks, 5 weeks, 12 weeks", tall=True),
        "Counted from a point like the one we are at today.",
        readers.cases,
    )
    _beyond_the_range = (
        replace(_typed("never", "Chance that it never happens", "10%", readers.chance), optional=True),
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


KIND_FORMS: dict[s.KindName, type[KindForms]] = {
    "yesno": _YesNo,
    "choice": _Choice,
    "number": _Number,
    "date": _Date,
    "decision": _Decision,
}


def forms_for(ask: s.Ask) -> KindForms:
    """The forms for a question's kind."""
    return KIND_FORMS[ask.kind](ask)
