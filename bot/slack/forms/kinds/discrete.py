"""The forms of questions that end in one of a few ways."""

from dataclasses import replace

from bot.language.reading import Context, Meaning
from bot.language.statements import choice
from bot.slack.forms import readers
from bot.slack.forms.form import Field
from bot.slack.forms.kinds.base import AMBIGUOUS, KindForms, gut_feeling, text_field
from bot.slack.forms.phrasings import Phrasing, option_field
from bot.views.forms.fields import radio
from core import statements as s
from core.kinds.decision import NOT_FORECAST
from core.refusal import Refusal

_GUESSES = "Guesses are fine. If the two are the same, the answer does not move."


def _one_of(answer: Field) -> list[Phrasing]:
    return [Phrasing("", [answer], lambda _, answer: s.Resolve(outcome=answer), "outcome")]


class YesNoForms(KindForms):
    """For a yes/no question."""

    caption = "Yes or no"
    start_example = "base rate 4/23 past releases"
    evidence_example = "evidence 80% vs 40% load test passed"
    outcome_example = "resolve yes"
    evidence_prompt = "How do you want to weigh it?"

    def starts(self) -> list[Phrasing]:
        def counted(_context: Context, trials: float, successes: float) -> Meaning:
            return s.Start(role="base rate", source=s.Counts(successes=successes, trials=trials))

        trials = text_field("trials", "How many such cases were there?", "23", readers.trials)
        successes = text_field("successes", "In how many was the answer yes?", "4", readers.count)
        share = text_field("share", "How often is the answer yes in such cases?", "20%", readers.chance)
        return [
            Phrasing("I can count them", [trials, successes], counted, "successes"),
            Phrasing(
                "I know a percentage", [share], lambda _, p: s.Start(role="base rate", source=s.Chance(p=p))
            ),
        ]

    def evidence(self) -> list[Phrasing]:
        def weighed(_context: Context, if_yes: float, if_no: float) -> Meaning:
            return s.Evidence(strength=s.Likelihoods(if_yes=if_yes, if_no=if_no))

        if_yes = text_field(
            "if_yes", "If the answer is yes, how likely were we to see this?", "80%", readers.possible
        )
        if_no = text_field("if_no", "And if the answer is no?", "40%", readers.possible, _GUESSES)
        return [
            Phrasing("With two rough chances", [if_yes, if_no], weighed),
            Phrasing("By gut feeling", [gut_feeling("yes", "no")], lambda _, felt: s.Evidence(strength=felt)),
        ]

    def outcomes(self) -> list[Phrasing]:
        answers = radio({"yes": "Yes", "no": "No", "ambiguous": AMBIGUOUS})
        return _one_of(Field("outcome", "What was the answer?", answers))


class ChoiceForms(KindForms):
    """For a choice question."""

    caption = "One of several options"
    start_example = "base rate Acme 2, Globex 2"
    evidence_example = "evidence 3x for Acme"
    outcome_example = "resolve Acme"

    def starts(self) -> list[Phrasing]:
        def tally(_context: Context, *counts: float) -> Meaning:
            return s.ChoiceStart(role="base rate", source=s.Tally(counts=tuple(each or 0 for each in counts)))

        counts = [
            replace(
                text_field(f"count{at}", f"How many times was it {option}?", "0", readers.count),
                optional=True,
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
        if_so = text_field(
            "if_so", "If that is the answer, how likely were we to see this?", "80%", readers.possible
        )
        if_not = text_field(
            "if_not", "And if the answer is another option?", "40%", readers.possible, _GUESSES
        )
        return [
            Phrasing("It makes an option more or less likely", [option, if_so, if_not], weighed),
            Phrasing(
                "It rules an option out", [option], lambda _, at: s.RuleOutOptions(options=(at,)), "option"
            ),
        ]

    def outcomes(self) -> list[Phrasing]:
        return _one_of(option_field(self.ask, "outcome", "What was the answer?", {"ambiguous": AMBIGUOUS}))


class DecisionForms(ChoiceForms):
    """Its card opens the forms in `deciding.py`. These are only reached from before its kind was changed."""

    caption = "A decision between options"

    def starts(self) -> list[Phrasing]:
        raise Refusal(NOT_FORECAST)

    evidence = starts
