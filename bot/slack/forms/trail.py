"""The forms that add to a question's trail: a base rate, and evidence."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from bot.blocks import escape, note
from bot.language.grammar.values import Amount
from bot.language.reading import Context, Line, Meaning
from bot.language.statements import choice, estimates, quantity, ranges
from bot.language.statements.dialects import quantity_of
from bot.language.statements.lines import from_fields
from bot.language.statements.points import Point
from bot.language.statements.printing import line_for
from bot.language.statements.strengths import impression
from bot.language.tokens.text import links, typed
from bot.slack.forms import readers
from bot.slack.forms.form import Field, Form, FormState, Values, blaming
from bot.slack.forms.phrasings import Phrasing, chosen, option_field, say
from bot.usecases import rules
from bot.usecases.act import Act
from bot.usecases.confirming import NOT_HIDDEN
from bot.usecases.hearing import context_for
from bot.usecases.turn import Turn
from bot.views.forms.fields import box, calendar, radio, select
from bot.views.forms.modal import heading
from core import statements as s

_LONGEST_LABEL = 500

_STRENGTHS = ("weak", "moderate", "strong", "very strong")
_MARGINS = {
    "95% CI": "Almost surely within it (a 95% interval, as on dashboards)",
    "sd": "Within it about two times in three (one standard deviation)",
}
_GUESSES = "Guesses are fine. If the two are the same, the answer does not move."


def _typed(name: str, label: str, example: str, read: Callable[[str], Any], hint: str = "") -> Field:
    return Field(name, label, box(example, most=100), hint, read)


def _point(ask: s.Ask, name: str, label: str, example: str, hint: str = "") -> Field:
    """A number, or on a date question a day."""
    if ask.kind == "date":
        return Field(name, label, calendar(), hint, readers.day)
    return _typed(name, label, example, readers.number, hint)


def _gut_feeling(up: str, down: str) -> Field:
    """Eight steps, from a very strong sign of one thing to a very strong sign of the other."""
    steps = {f"{name.capitalize()} sign of {up}": impression(name) for name in reversed(_STRENGTHS)}
    steps |= {f"{name.capitalize()} sign of {down}": impression(name, against=True) for name in _STRENGTHS}
    element = select({caption: caption for caption in steps})
    return Field("impression", "Which way does it point, and how strongly?", element, read=steps.get)


def _yesno_starts(_ask: s.Ask) -> list[Phrasing]:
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


def _choice_starts(ask: s.Ask) -> list[Phrasing]:
    def tally(_context: Context, *counts: float) -> Meaning:
        return s.ChoiceStart(role="base rate", source=s.Tally(counts=tuple(each or 0 for each in counts)))

    counts = [
        replace(_typed(f"count{at}", f"How many times was it {option}?", "0", readers.count), optional=True)
        for at, option in enumerate(ask.options)
    ]
    level = s.ChoiceStart(role="prior", source=choice.shares({}, len(ask.options)))
    return [
        Phrasing("I can count them", counts, tally, "count0"),
        Phrasing("Nothing, so start with every option level", [], lambda _: level),
    ]


def _past_cases(context: Context, cases: Sequence[Amount]) -> Meaning:
    def start(amounts: Sequence[Amount]) -> Meaning:
        return s.NumberStart(role="base rate", source=quantity_of(context).past_cases(amounts))

    return from_fields(context, "base_rate", cases, start)


def _rough_range(context: Context, low: Point, high: Point, never: float = 0) -> Meaning:
    def start(ends: Sequence[Point]) -> Meaning:
        shape = dict(ranges.interval(context, ends)) | {"never": never or 0}
        return s.NumberStart(role="prior", source=s.Range.model_validate(shape))

    return from_fields(context, "prior", [low, high], start)


def _quantity_starts(ask: s.Ask) -> list[Phrasing]:
    dated = ask.kind == "date"
    label = "How long did each take?" if dated else "What was the number each time?"
    example = "3 weeks, 5 weeks, 12 weeks" if dated else "12, 15, 31, 9, 22"
    hint = "Counted from a point like the one we are at today." if dated else "Oldest first."
    low, high = ("earlier than", "later than") if dated else ("less than", "more than")
    ends = [
        _point(ask, "low", f"I would be surprised if it were {low}", "10", "About a 1 in 20 chance."),
        _point(ask, "high", f"I would be surprised if it were {high}", "50", "Also about 1 in 20."),
    ]
    never = replace(_typed("never", "Chance that it never happens", "10%", readers.chance), optional=True)
    past = Field("cases", label, box(example, tall=True), hint, readers.cases)
    return [
        Phrasing("I can list them", [past], _past_cases, "cases"),
        Phrasing("Only a rough range", [*ends, never] if dated else ends, _rough_range, "low"),
    ]


def _yesno_evidence(_ask: s.Ask) -> list[Phrasing]:
    def weighed(_context: Context, if_yes: float, if_no: float) -> Meaning:
        return s.Evidence(strength=s.Likelihoods(if_yes=if_yes, if_no=if_no))

    if_yes = _typed(
        "if_yes", "If the answer is yes, how likely were we to see this?", "80%", readers.possible
    )
    if_no = _typed("if_no", "And if the answer is no?", "40%", readers.possible, _GUESSES)
    return [
        Phrasing("With two rough chances", [if_yes, if_no], weighed),
        Phrasing("By gut feeling", [_gut_feeling("yes", "no")], lambda _, felt: s.Evidence(strength=felt)),
    ]


def _choice_evidence(ask: s.Ask) -> list[Phrasing]:
    def weighed(_context: Context, option: int, if_so: float, if_not: float) -> Meaning:
        return s.ChoiceEvidence(likelihoods=choice.for_each({option: if_so}, if_not, len(ask.options)))

    option = option_field(ask, "option", "Which option is it about?", {})
    if_so = _typed("if_so", "If that is the answer, how likely were we to see this?", "80%", readers.possible)
    if_not = _typed("if_not", "And if the answer is another option?", "40%", readers.possible, _GUESSES)
    return [
        Phrasing("It makes an option more or less likely", [option, if_so, if_not], weighed),
        Phrasing("It rules an option out", [option], lambda _, at: s.RuleOutOptions(options=(at,)), "option"),
    ]


def _estimate(context: Context, value: Point, margin: Amount, meant: str) -> Meaning:
    level = None if meant == "sd" else 0.95
    return from_fields(
        context, "estimate", [value, margin], lambda both: estimates.measured(context, *both, level=level)
    )


def _limit(context: Context, limit: Point, word: str) -> Meaning:
    def rule_out(points: Sequence[Point]) -> Meaning:
        side, bound = quantity.side_of(context, word, points[0])
        return s.RuleOutSide(side=side, bound=bound)

    return from_fields(context, "rule_out", [limit], rule_out)


def _quantity_evidence(ask: s.Ask) -> list[Phrasing]:
    dated = ask.kind == "date"
    up, down = ("later", "sooner") if dated else ("higher", "lower")
    example, read = ("2 weeks", readers.duration) if dated else ("2", readers.margin)
    measured = [
        _point(ask, "value", f"What {'day' if dated else 'number'} does it point to?", "13"),
        _typed("margin", "Give or take how much?", example, read),
        Field("meant", "How sure is that margin?", radio(_MARGINS, "95% CI")),
    ]
    sides = {side: f"Anything {side} it" for side in (("before", "after") if dated else ("below", "above"))}
    limit = [
        _point(ask, "bound", "Where is the limit?", "40"),
        Field("side", "What is now impossible?", radio(sides)),
    ]
    feeling = _gut_feeling(up, down)
    phrasings = [
        Phrasing(f"It points {up} or {down}", [feeling], lambda _, felt: s.NumberEvidence(ratio=felt.ratio)),
        Phrasing("It is an estimate or a measurement", measured, _estimate, "margin"),
        Phrasing(f"It rules some {'dates' if dated else 'numbers'} out", limit, _limit, "bound"),
    ]
    waiting = Phrasing("It shows that this has not happened yet", [], lambda now: s.NotYet(closes=now.closes))
    return [*phrasings, waiting] if dated else phrasings


def _adding(
    state: FormState, title: str, example: str, words: Field, ask_how: str, phrasings: Sequence[Phrasing]
) -> Form:
    question, (phrasing, fields) = state.question, chosen(state, ask_how, phrasings)

    def line(act: Act, values: Values) -> Line:
        context, label = context_for(act, question, direct=True), typed(escape(values["words"]))
        meaning = phrasing.build(context, *phrasing.given(values))
        if isinstance(meaning, s.Evidence):
            meaning = meaning.model_copy(update={"links": links(f"{label} {state.quote.link}")})
        said = line_for(meaning, label, context)
        return replace(said, text=f"{said.text} {state.quote.link}".strip())

    def submit(turn: Turn, values: Values) -> None:
        with blaming(phrasing.blamed):
            say(turn, question.id, line(turn, values), warned=True)

    warnings = [note(f"🔒 {NOT_HIDDEN}")] if question.hidden(state.audience.now) else []
    return Form(
        title,
        "Add",
        f"Q{question.id} {example}",
        [words, *(replace(each, live=True) for each in fields)],
        submit,
        permit=lambda turn: rules.require_unresolved(turn, question),
        line=line,
        above=[heading(state.audience, question), *warnings],
    )


def base_rate(state: FormState) -> Form:
    """A starting point, from similar cases."""
    ask = state.question.ask
    phrasings, example = {
        "yesno": (_yesno_starts, "base rate 4/23 past releases"),
        "choice": (_choice_starts, "base rate " + ", ".join(f"{name} 2" for name in ask.options[:2])),
        "number": (_quantity_starts, "base rate 12, 15, 31"),
        "date": (_quantity_starts, "base rate 3 weeks, 5 weeks, 12 weeks"),
    }[ask.kind]
    words = Field(
        "words", "Which past cases are like this one?", box("Our past releases", most=_LONGEST_LABEL)
    )
    form = _adding(
        state,
        "Add a base rate",
        example,
        replace(words, optional=True),
        "What do you know of them?",
        phrasings(ask),
    )
    why = note(
        "A base rate is how things like this usually turn out. Evidence then moves the answer from there."
    )
    return replace(form, above=[*form.above, why])


def evidence(state: FormState) -> Form:
    """Something seen, and how much it tells."""
    ask, quote = state.question.ask, state.quote
    phrasings, example = {
        "yesno": (_yesno_evidence, "evidence 80% vs 40% load test passed"),
        "choice": (_choice_evidence, f"evidence 3x for {''.join(ask.options[:1])}"),
        "number": (_quantity_evidence, "estimate 13 ± 2"),
        "date": (_quantity_evidence, "estimate Apr 15 ± 2 weeks"),
    }[ask.kind]
    element = box("The load test passed", quote.words, tall=bool(quote.words), most=_LONGEST_LABEL)
    words = Field("words", "What did you see or learn?", element, scope=quote.scope)
    ask_how = "How do you want to weigh it?" if ask.kind == "yesno" else "What does it tell us?"
    return _adding(state, "Add evidence", example, words, ask_how, phrasings(ask))
