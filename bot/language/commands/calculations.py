"""The text after `/forecast calc`, as a typed calculation."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from bot.language.commands.figures import figures, in_first_unit, phrases
from bot.language.examples import topics
from bot.language.grammar.values import Spelled, days_in
from bot.language.reading import Asked, Context, Moment, Tagged
from bot.language.statements.families import family
from bot.language.statements.formula_words import spot_formula
from bot.language.statements.formulas import whole_formula
from bot.language.statements.ranges import interval
from bot.language.statements.strengths import chance_of_log_odds, strength
from bot.language.tokens.english import NEGATIONS, words_in
from bot.language.tokens.lexer import Word, one_slip, split
from bot.language.tokens.text import plain
from core import limits
from core.inference import FAMILIES, Distribution
from core.refusal import Refusal, require
from core.scales import PLAIN
from core.statements import Ask, Family, Formula, Likelihoods
from core.statements.formulas import BETWEEN_NAMES

COMMAND = "/forecast calc "


class OddsStep(NamedTuple):
    """One piece of evidence: its likelihood ratio, and the words that gave it."""

    ratio: float
    words: str


class Bayes(NamedTuple):
    """A starting chance and the evidence that moves it."""

    prior: float
    steps: tuple[OddsStep, ...]


class Duobels(NamedTuple):
    """The table."""


class Explain(NamedTuple):
    """A total, and the independent parts that made it."""

    total: float
    parts: tuple[Distribution, ...]
    names: tuple[str, ...]


class Shrink(NamedTuple):
    """Results that each have normal noise with the same standard deviation."""

    results: tuple[float, ...]
    noise: float
    unit: str = ""


class Fit(NamedTuple):
    """Past cases."""

    cases: tuple[float, ...]


class Sigma(NamedTuple):
    """An estimate with its spread in log10, what it feels worth, and the prior's median."""

    estimate: float
    spread: float
    worth: float
    median: float


class BusWait(NamedTuple):
    """A bus that is `due`, give or take `sd`, and has not been seen between `since` and `now`."""

    due: float
    sd: float
    next_one: float | None
    now: float
    since: float
    unit: str = ""


class Arithmetic(NamedTuple):
    """A formula, and the label that names its parts."""

    formula: Formula
    label: str


Calculation = Bayes | Duobels | Explain | Shrink | Fit | Sigma | BusWait

_NO_QUESTION = Context(Ask(kind="number"), None, Moment(0, lambda: ZoneInfo("UTC")), direct=True)
_NOT_IN_A_LABEL = NEGATIONS | words_in("negative absent against vs versus doubt overlaps given false + - x")
_OF_BAYES = words_in("prior vs versus bit bits duobel duobels db evidence against")
_BETWEEN_STEPS = words_in(", ; and then evidence")
_BETWEEN_PARTS = words_in("= : as from + plus , and")


def read_calculation(
    text: str, tagged: Tagged = _NO_QUESTION.tagged, asked: Asked = _NO_QUESTION.asked
) -> Calculation | Arithmetic:
    """What to calculate, from Slack's text. A mistake is refused with an example of the same calculator.

    >>> read_calculation("shrink 1.5k, 2k, 900 +/- 300")
    Shrink(results=(1500.0, 2000.0, 900.0), noise=300.0, unit='')
    """
    if len(text) > limits.LINE_LENGTH:
        raise Refusal(f"A line can have up to {limits.LINE_LENGTH:,} characters.", example_of("fit"))
    line = plain(text).strip('"')
    name = "".join(takewhile(str.isalpha, line)).lower()
    reader: Callable[[str], Calculation | Arithmetic]
    if name in _READERS:
        reader, line = _READERS[name], line[len(name) :].lstrip(" \n:")
    elif _is_arithmetic(line, asked):
        reader, name = (
            partial(_arithmetic, context=replace(_NO_QUESTION, tagged=tagged, asked=asked)),
            "arithmetic",
        )
    elif line and name in ("", "prior"):
        reader = _bayes
    else:
        raise _unknown(name)
    try:
        return reader(line)
    except Refusal as refusal:
        raise Refusal(refusal.cause, example_of(name)) from None


def examples() -> dict[str, str]:
    """Lines to put after `calc`, and what each gives."""
    (topic,) = (topic for topic in topics() if topic.name == "calc")
    return {example.line.removeprefix("calc "): example.means for example in topic.examples}


def example_of(name: str) -> str:
    """The first example of a calculator, or else of all."""
    lines = list(examples())
    if name == "arithmetic":
        return COMMAND + next(line for line in lines if "*" in line)
    return COMMAND + next((line for line in lines if line.startswith(name)), lines[0])


def _unknown(name: str) -> Refusal:
    for known in _READERS:
        if one_slip(name, known):
            return Refusal(f"There is no calculator `{name}`. Did you mean `{known}`?", example_of(known))
    listed = "\n".join(f"`{line}`: {gives}" for line, gives in examples().items())
    return Refusal(f"Put one of these after `{COMMAND.strip()}`:\n{listed}", example_of(""))


def _is_arithmetic(text: str, asked: Asked) -> bool:
    """Whether it is a formula, even one with a mistake, and not a chance such as `1/1000` or `60-70%`."""
    words = split(text)
    texts = {word.text for word in words}
    if not words or not texts.isdisjoint(_OF_BAYES):
        return False
    if (
        spot_formula(text, words, 0, {"FORMULA"}, False, dated=False, asked=asked)
        or words[0].kind == "QUESTION"
    ):
        return True
    return words[0].kind != "WORD" and not texts.isdisjoint("*÷") and texts.isdisjoint("x,")


def _arithmetic(text: str, context: Context) -> Arithmetic:
    formula, names = whole_formula(text, context)
    return Arithmetic(formula, BETWEEN_NAMES.join(names))


def _bayes(text: str) -> Bayes:
    opens_with_evidence = re.match(r"(?i)\D*[\d.,]+(?<!,) ?%? ?(?:vs|versus|x|×)(?!\w)", text)
    require(not opens_with_evidence, "Begin with the chance before any evidence.")
    expected = "evidence such as `80% vs 10%`, `not 80% vs 10%`, `3x` or `+2 bits`"
    (prior, _), *steps = phrases(text, "before", "step", expected, _is_between_steps)
    start = prior.p if isinstance(prior, Spelled) else chance_of_log_odds(prior)
    return Bayes(start, tuple(OddsStep(_ratio(tree), words) for tree, words in steps))


def _is_between_steps(before: Word, word: Word) -> bool:
    """Words after a step may say what it was, short of any that could change what it means."""
    is_a_label = (
        before.text not in _BETWEEN_STEPS and word.kind != "NUMBER" and word.text not in _NOT_IN_A_LABEL
    )
    return is_a_label or word.text in _BETWEEN_STEPS


def _ratio(step: Any) -> float:
    *absent, tree, against = step.children
    require(not (any(absent) and against), "Say `not` or `against`, but not both.")
    stated = strength(tree, against=bool(against))
    if isinstance(stated, Likelihoods):
        stated = Likelihoods(if_yes=stated.if_yes, if_no=stated.if_no, absent=any(absent))
    if_yes, if_no = stated.seen
    return if_yes / if_no


def _duobels(text: str) -> Duobels:
    require(text.lower().strip(".?!,; ") in ("", "table"), "The table of duobels takes nothing after it.")
    return Duobels()


def _explain(text: str) -> Explain:
    """Each part is read as it is after `prior`, but a range keeps thin tails, since they are the point."""
    lengths = {days_in(word.text) for word in split(text)} - {None}
    require(len(lengths) < 2, "Give the total and all its parts in the same unit of time.")
    expected = f"a range such as `10 to 50`, a family ({', '.join(FAMILIES)}) with numbers"
    (total, _), *parts = phrases(
        _spaced_sum(text), "total", "part", expected, lambda _, word: word.text in _BETWEEN_PARTS
    )
    shapes, names = [], []
    for tree, words in parts:
        shape = family(tree) if tree.data == "family" else interval(_NO_QUESTION, tree.children)
        thin = shape if isinstance(shape, Family) else shape.model_copy(update={"heavy": False})
        shapes.append(PLAIN.distribution(thin))
        names.append(shape.name if isinstance(shape, Family) else words)
    return Explain(total.value, tuple(shapes), tuple(names))


def _shrink(text: str) -> Shrink:
    results, spread, deviations, _ = figures(_spaced_list(text))
    if spread.unit == "%":
        require(any(each.unit for each in results), "Give the `±` in the results' own units.")
    (*values, noise), unit, _ = in_first_unit([*results, spread])
    return Shrink(tuple(values), noise / deviations, unit)


def _fit(text: str) -> Fit:
    ((tree, _),) = phrases(_spaced_list(text), "figures", "", "another number")
    require(len(tree.children) == 1, "Give only the past cases, with no `±`.")
    return Fit(tuple(in_first_unit(tree.children[0].children).values))


def _sigma(text: str) -> Sigma:
    (estimate,), spread, deviations, given = figures(text, "worth", "median", oom=True)
    require("worth" in given, "Say what the estimate is `worth` to you, once you allow for its noise.")
    require("median" in given, "Say what your prior's `median` is: the worth of an ordinary one.")
    (value, worth, median), *_ = in_first_unit([estimate, given["worth"], given["median"]])
    return Sigma(value, spread.value / deviations, worth, median)


def _wait(text: str) -> BusWait:
    on_clock = re.search(r"\d:\d|\d ?[ap]?m\b", text)
    require(not on_clock, "Give times as plain numbers, such as minutes after it is due.")
    (due,), spread, deviations, given = figures(text, "next", "now", "since")
    require("now" in given, "Say what time it is `now`, on the same clock.")
    if "since" in given:
        require("next" in given, "With `since` you may have missed it, so say when the `next` one comes.")
    (middle, sd, *values), unit, _ = in_first_unit([due, spread, *given.values()])
    times = dict(zip(given, values, strict=True))
    now = times["now"]
    return BusWait(middle, sd / deviations, times.get("next"), now, times.get("since", now), unit)


def _spaced_list(text: str) -> str:
    """A list in which commas alone part the numbers, with spaces put in so that `2,1` is not 2.1.

    >>> _spaced_list("2,1,-1,8"), _spaced_list("1,5; 2,5"), _spaced_list("1,000 2,000")
    ('2, 1, -1, 8', '1,5; 2,5', '1,000 2,000')
    """
    require(not re.search(r"\d-\.?\d", text), "A dash between two numbers could be a range or a minus.")
    runs = [run.strip(",") for run in re.split(r"[\s;]+", re.split(r"±|\+ ?/? ?-", text)[0].strip())]
    unclear = "I can't tell which commas part the numbers. Put a space after those that do, or use `;`."
    if len(runs) > 1 and not any(word.text == "," for run in runs for word in split(run)):
        require(";" in text or ", " not in text or not any("," in run[-3:] for run in runs), unclear)
        return text
    require(not any(re.search(r",0\d", run) for run in runs), unclear)
    return re.sub(r",(?=\S)", ", ", text)


def _spaced_sum(text: str) -> str:
    """A sum in which `+ -3` cannot be read as `±3`, nor `(0,1)` as one number.

    >>> _spaced_sum("normal(0,1) + -3 to 4")
    'normal(0, 1) plus -3 to 4'
    """
    text = re.sub(r"\([-\d.,]+\)", lambda numbers: numbers[0].replace(",", ", "), text)
    return re.sub(r"\+ -", "plus -", text)


_READERS: dict[str, Callable[[str], Calculation]] = {
    "bayes": _bayes,
    "duobel": _duobels,
    "duobels": _duobels,
    "explain": _explain,
    "shrink": _shrink,
    "fit": _fit,
    "sigma": _sigma,
    "wait": _wait,
}
