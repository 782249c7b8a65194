"""The forms that add to a question's trail: a base rate, and evidence."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.blocks import note
from bot.language.reading import Line
from bot.slack.forms import readers
from bot.slack.forms.form import Field, Form, Sheet, Values, blaming
from bot.slack.forms.saying import Way, chosen, labelled, say
from bot.usecases import rules
from bot.usecases.turn import Turn
from bot.views.forms.fields import box, calendar, radio, select
from bot.views.forms.modal import heading
from core.statements import Ask

_LONGEST_LABEL = 500

_IMPRESSIONS = {
    f"{strength} evidence {side}": f"{strength.capitalize()} sign of {answer}"
    for side, answer, strengths in (
        ("for", "yes", ("very strong", "strong", "moderate", "weak")),
        ("against", "no", ("weak", "moderate", "strong", "very strong")),
    )
    for strength in strengths
}
_MARGINS = {
    "95% CI": "Almost surely within it (a 95% interval, as on dashboards)",
    "sd": "Within it about two times in three (one standard deviation)",
}
_GUESSES = "Guesses are fine. If the two are the same, the answer does not move."


def _typed(name: str, label: str, example: str, read: Callable[[str], str], hint: str = "") -> Field:
    return Field(name, label, box(example, most=100), hint, read)


def _point(ask: Ask, name: str, label: str, example: str, hint: str = "") -> Field:
    """A number, or on a date question a day."""
    if ask.kind == "date":
        return Field(name, label, calendar(), hint)
    return _typed(name, label, example, readers.number, hint)


def _yesno_starts(_ask: Ask) -> list[Way]:
    trials = _typed("trials", "How many such cases were there?", "23", readers.trials)
    successes = _typed("successes", "In how many was the answer yes?", "4", readers.count)
    share = _typed("share", "How often is the answer yes in such cases?", "20%", readers.chance)
    return [
        Way(
            "I can count them",
            [trials, successes],
            lambda trials, yes: f"base rate {yes}/{trials}",
            "successes",
        ),
        Way("I know a percentage", [share], "base rate {}".format, "share"),
    ]


def _portions(ask: Ask, given: Values) -> str:
    """A number for each option, after a colon if it could pass for part of a name."""
    gap = ": " if any(map(str.isdigit, "".join(ask.options))) else " "
    return ", ".join(f"{name}{gap}{value or 0}" for name, value in given.items())


def _choice_starts(ask: Ask) -> list[Way]:
    def tally(*counts: str) -> str:
        return f"base rate {_portions(ask, dict(zip(ask.options, counts, strict=True)))}"

    counts = [
        replace(_typed(f"count{at}", f"How many times was it {option}?", "0", readers.count), optional=True)
        for at, option in enumerate(ask.options)
    ]
    return [
        Way("I can count them", counts, tally, "count0"),
        Way("Nothing, so start with every option level", [], "prior even".format),
    ]


def _quantity_starts(ask: Ask) -> list[Way]:
    def between(low: str, high: str, never: str = "") -> str:
        return f"prior {low} to {high}" + (f" never {never}" if never else "")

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
        Way("I can list them", [past], "base rate {}".format, "cases"),
        Way("Only a rough range", ends + [never] * dated, between, "low"),
    ]


def _yesno_evidence(_ask: Ask) -> list[Way]:
    if_yes = _typed(
        "if_yes", "If the answer is yes, how likely were we to see this?", "80%", readers.possible
    )
    if_no = _typed("if_no", "And if the answer is no?", "40%", readers.possible, _GUESSES)
    impression = Field("impression", "Which way does it point, and how strongly?", select(_IMPRESSIONS))
    return [
        Way("With two rough chances", [if_yes, if_no], "evidence {} vs {}".format),
        Way("By gut feeling", [impression], str),
    ]


def _choice_evidence(ask: Ask) -> list[Way]:
    def likelihoods(option: str, if_so: str, if_not: str) -> str:
        rest = ask.options if any(name.casefold() == "rest" for name in ask.options) else ("rest",)
        others = {name: if_not for name in rest if name != option}
        return f"evidence {_portions(ask, {option: if_so} | others)}"

    option = Field("option", "Which option is it about?", select({name: name for name in ask.options}))
    if_so = _typed("if_so", "If that is the answer, how likely were we to see this?", "80%", readers.possible)
    if_not = _typed("if_not", "And if the answer is another option?", "40%", readers.possible, _GUESSES)
    return [
        Way("It makes an option more or less likely", [option, if_so, if_not], likelihoods),
        Way("It rules an option out", [option], "rule out {}".format, "option"),
    ]


def _quantity_evidence(ask: Ask) -> list[Way]:
    def estimate(value: str, margin: str, meant: str) -> str:
        return f"estimate {value} ± {margin}" + ("" if meant == "sd" else f" {meant}")

    dated = ask.kind == "date"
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
    return [
        Way("It is an estimate or a measurement", measured, estimate, "margin"),
        Way(
            f"It rules some {'dates' if dated else 'numbers'} out", limit, "rule out {1} {0}".format, "bound"
        ),
        *[Way("It shows that this has not happened yet", [], "not yet".format)] * dated,
    ]


def _adding(sheet: Sheet, title: str, typed: str, words: Field, ask_way: str, ways: Sequence[Way]) -> Form:
    question, (way, fields) = sheet.question, chosen(sheet, ask_way, ways)

    def line(turn: Turn, values: Values) -> Line:
        return labelled(turn, question, way.spelled(values), values["words"], sheet.quote.link)

    def submit(turn: Turn, values: Values) -> None:
        with blaming(way.blamed):
            say(turn, question.id, line(turn, values))

    return Form(
        title,
        "Add",
        f"Q{question.id} {typed}",
        [words, *(replace(each, live=True) for each in fields)],
        submit,
        permit=lambda turn: rules.require_unresolved(turn, question),
        line=lambda turn, values: line(turn, values).text,
        above=[heading(sheet.audience, question)],
    )


def base_rate(sheet: Sheet) -> Form:
    """A starting point, from similar cases."""
    ask = sheet.question.ask
    ways, typed = {
        "yesno": (_yesno_starts, "base rate 4/23 past releases"),
        "choice": (_choice_starts, "base rate " + ", ".join(f"{name} 2" for name in ask.options[:2])),
        "number": (_quantity_starts, "base rate 12, 15, 31"),
        "date": (_quantity_starts, "base rate 3 weeks, 5 weeks, 12 weeks"),
    }[ask.kind]
    words = Field(
        "words", "Which past cases are like this one?", box("Our past releases", most=_LONGEST_LABEL)
    )
    form = _adding(
        sheet, "Add a base rate", typed, replace(words, optional=True), "What do you know of them?", ways(ask)
    )
    why = note(
        "A base rate is how things like this usually turn out. Evidence then moves the answer from there."
    )
    return replace(form, above=[*form.above, why])


def evidence(sheet: Sheet) -> Form:
    """Something seen, and how much it tells."""
    ask, quote = sheet.question.ask, sheet.quote
    ways, typed = {
        "yesno": (_yesno_evidence, "evidence 80% vs 40% load test passed"),
        "choice": (_choice_evidence, f"evidence 3x for {''.join(ask.options[:1])}"),
        "number": (_quantity_evidence, "estimate 13 ± 2"),
        "date": (_quantity_evidence, "estimate Apr 15 ± 2 weeks"),
    }[ask.kind]
    element = box("The load test passed", quote.words, tall=bool(quote.words), most=_LONGEST_LABEL)
    words = Field("words", "What did you see or learn?", element, scope=quote.scope)
    ask_way = "How do you want to weigh it?" if ask.kind == "yesno" else "What does it tell us?"
    return _adding(sheet, "Add evidence", typed, words, ask_way, ways(ask))
