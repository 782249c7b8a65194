"""The text after `/forecast calc`, as a typed calculation."""

import re
from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import NamedTuple

from bot.language.commands.cursor import NO_QUESTION, SEPARATORS, Cursor, in_first_unit
from bot.language.examples import topics
from bot.language.grammar.values import Amount, days_in
from bot.language.statements.families import family
from bot.language.statements.ranges import interval
from bot.language.statements.strengths import strength
from bot.language.tokens.english import NEGATIONS
from bot.language.tokens.lexer import one_slip, split
from bot.language.tokens.text import plain
from core import limits
from core.inference import FAMILIES, Distribution
from core.quantity import distribution
from core.refusal import Refusal, require
from core.statements import Family, Likelihoods

COMMAND = "/forecast calc "


class Step(NamedTuple):
    """One piece of evidence: its likelihood ratio, and the words that gave it."""

    ratio: float
    words: str


class Bayes(NamedTuple):
    """A starting chance and the evidence that moves it."""

    prior: float
    steps: tuple[Step, ...]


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


class Wait(NamedTuple):
    """A bus that is `due`, give or take `sd`, and has not been seen between `since` and `now`."""

    due: float
    sd: float
    next_one: float | None
    now: float
    since: float
    unit: str = ""


Calculation = Bayes | Duobels | Explain | Shrink | Fit | Sigma | Wait

_ABSENT = frozenset({"not", "negative", "absent"})
_NOT_IN_A_LABEL = NEGATIONS | _ABSENT | {"against", "vs", "versus", "doubt", "overlaps", "given", "false"}
_ENDS_A_LABEL = SEPARATORS | _NOT_IN_A_LABEL | {"", "+", "-", "x"}


def read_calculation(text: str) -> Calculation:
    """What to calculate, from Slack's text. A mistake is refused with an example of the same calculator.

    >>> read_calculation("shrink 1.5k, 2k, 900 +/- 300")
    Shrink(results=(1500.0, 2000.0, 900.0), noise=300.0, unit='')
    """
    if len(text) > limits.LINE_LENGTH:
        raise Refusal(f"A line can have up to {limits.LINE_LENGTH:,} characters.", example_of("fit"))
    line = plain(text).strip('"')
    name = "".join(takewhile(str.isalpha, line)).lower()
    if name in _READERS:
        reader, line = _READERS[name], line[len(name) :].lstrip(" \n:")
    elif line and name in ("", "prior"):
        reader = _bayes
    else:
        raise _unknown(name)
    try:
        if name in ("shrink", "fit"):
            line = _spaced_list(line)
        cursor = Cursor(_spaced_sum(line) if name == "explain" else line)
        found = reader(cursor)
        cursor.finish()
    except Refusal as refusal:
        raise Refusal(refusal.cause, example_of(name)) from None
    return found


def examples() -> dict[str, str]:
    """Lines to put after `calc`, and what each gives."""
    (topic,) = (topic for topic in topics() if topic.name == "calc")
    return {example.line.removeprefix("calc "): example.means for example in topic.examples}


def example_of(name: str) -> str:
    """The first example of a calculator, or else of all."""
    lines = list(examples())
    return COMMAND + next((line for line in lines if line.startswith(name)), lines[0])


def _unknown(name: str) -> Refusal:
    for known in _READERS:
        if one_slip(name, known):
            return Refusal(f"There is no calculator `{name}`. Did you mean `{known}`?", example_of(known))
    listed = "\n".join(f"`{line}`: {gives}" for line, gives in examples().items())
    return Refusal(f"Put one of these after `{COMMAND.strip()}`:\n{listed}", example_of(""))


def _bayes(cursor: Cursor) -> Bayes:
    cursor.skip({"prior", ":", "=", "~"})
    if (prior := cursor.maybe("chance")) is None or cursor.next in ("vs", "versus", "x"):
        raise Refusal("Begin with the chance before any evidence.")
    start, steps = prior.p, list[Step]()
    while True:
        # Pass the words that say what a step was, short of any that could change what it means.
        while cursor.next not in _ENDS_A_LABEL and cursor.words[cursor.at].kind != "NUMBER":
            cursor.at += 1
        cursor.skip(SEPARATORS | {"evidence"})
        if not cursor.next:
            return Bayes(start, tuple(steps))
        steps.append(_step(cursor))


def _step(cursor: Cursor) -> Step:
    start, absent = cursor.at, bool(cursor.take(_ABSENT))
    tree = cursor.maybe("likelihoods") or (None if absent else cursor.maybe("ratio"))
    if tree is None:
        cursor.at = start
        raise cursor.stuck("evidence such as `80% vs 10%`, `not 80% vs 10%`, `3x` or `+2 bits`")
    stated = strength(tree, against=not absent and bool(cursor.take({"against"})))
    if isinstance(stated, Likelihoods):
        stated = Likelihoods(if_yes=stated.if_yes, if_no=stated.if_no, absent=absent)
    if_yes, if_no = stated.seen
    return Step(if_yes / if_no, cursor.since(start))


def _duobels(cursor: Cursor) -> Duobels:
    cursor.take({"table"})
    return Duobels()


def _explain(cursor: Cursor) -> Explain:
    lengths = {days_in(word.text) for word in cursor.words} - {None}
    require(len(lengths) < 2, "Give the total and all its parts in the same unit of time.")
    total = cursor.amount("the total to explain").value
    cursor.skip({"=", ":", "as", "from"})
    parts = [_part(cursor)]
    while cursor.take({"+", "plus", ",", "and"}):
        parts.append(_part(cursor))
    return Explain(total, tuple(part for _, part in parts), tuple(name for name, _ in parts))


def _part(cursor: Cursor) -> tuple[str, Distribution]:
    """A part's name, and the distribution that the same words give after `prior` in a thread."""
    start = cursor.at
    if (tree := cursor.maybe("family") or cursor.maybe("range")) is None:
        raise cursor.stuck(f"a range such as `10 to 50`, or a family ({', '.join(FAMILIES)}) with numbers")
    shape = family(tree) if tree.data == "family" else interval(NO_QUESTION, tree.children)
    return shape.name if isinstance(shape, Family) else cursor.since(start), distribution(shape)


def _settings(cursor: Cursor, *names: str) -> Mapping[str, Amount]:
    """Named numbers, in any order."""
    found: dict[str, Amount] = {}
    while True:
        cursor.skip(SEPARATORS | {")"})
        if not (name := cursor.take(names)):
            cursor.finish()
            return found
        require(name not in found, f"`{name}` is there twice.")
        found[name] = cursor.amount(f"a number after `{name}`")


def _shrink(cursor: Cursor) -> Shrink:
    signs = [word for word in cursor.words if word.text == "±"]
    require(len(signs) < 2, "Give one `±` for all the results, at the end.")
    results = cursor.amounts()
    spread, deviations = cursor.spread()
    if spread.unit == "%":
        require(any(each.unit for each in results), "Give the `±` in the results' own units.")
    (*values, noise), unit, _ = in_first_unit([*results, spread])
    return Shrink(tuple(values), noise / deviations, unit)


def _fit(cursor: Cursor) -> Fit:
    return Fit(tuple(in_first_unit(cursor.amounts()).values))


def _sigma(cursor: Cursor) -> Sigma:
    estimate = cursor.amount("the estimate")
    spread, deviations = cursor.spread(oom=True)
    given = _settings(cursor, "worth", "median")
    require("worth" in given, "Say what the estimate is `worth` to you, once you allow for its noise.")
    require("median" in given, "Say what your prior's `median` is: the worth of an ordinary one.")
    (value, worth, median), *_ = in_first_unit([estimate, given["worth"], given["median"]])
    return Sigma(value, spread.value / deviations, worth, median)


def _wait(cursor: Cursor) -> Wait:
    on_clock = re.search(r"\d:\d|\d ?[ap]?m\b", cursor.text)
    require(not on_clock, "Give times as plain numbers, such as minutes after it is due.")
    due = cursor.amount("when the bus is due")
    spread, deviations = cursor.spread()
    given = _settings(cursor, "next", "now", "since")
    require("now" in given, "Say what time it is `now`, on the same clock.")
    if "since" in given:
        require("next" in given, "With `since` you may have missed it, so say when the `next` one comes.")
    (middle, sd, *values), unit, _ = in_first_unit([due, spread, *given.values()])
    times = dict(zip(given, values, strict=True))
    now = times["now"]
    return Wait(middle, sd / deviations, times.get("next"), now, times.get("since", now), unit)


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


_READERS: dict[str, Callable[[Cursor], Calculation]] = {
    "bayes": _bayes,
    "duobel": _duobels,
    "duobels": _duobels,
    "explain": _explain,
    "shrink": _shrink,
    "fit": _fit,
    "sigma": _sigma,
    "wait": _wait,
}
