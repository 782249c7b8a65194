"""Ranges, past cases and outcomes in a sentence about a number or a date question.

The figures that the model marks are put to the exact reader's builders, as if they had been typed alone.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from lark import Token, Tree

from bot.language.grammar.parser import grammar
from bot.language.grammar.values import Amount
from bot.language.reading import Meaning
from bot.language.sentences.sentence import MARKED, Figure, Found, Sentence
from bot.language.statements import gate
from bot.language.statements.clause import Clause
from bot.language.statements.dialects import dialect_of, quantity_of
from bot.language.statements.lines import Ways, ways_to_build
from bot.language.statements.parsing import modifiers_after
from bot.language.statements.points import Point, is_weekday
from bot.language.tokens.lexer import joined
from bot.language.tokens.text import TextLine
from core.refusal import Refusal
from core.statements import Forecast

_SPREADS = ("±", "give or take", "plus or minus", "plus minus", "plus / minus", "either", "each way")
_WIDEST = 100
_MOST_OUTCOMES = 3
_OF_A_RANGE = ("level", "never", "never_after")


def forecast(sentence: Sentence) -> Found:
    """Two or three points are a range, and one is the middle of some ranges to pick from."""
    figures, scale = _points(sentence), quantity_of(sentence.context)
    points = _sharing_units([figure.value for figure in figures])
    if not points:
        return Found()
    between = " ".join(word.text for word in sentence.words[figures[0].at : figures[-1].stop + 2])
    if len(points) == 2 and isinstance(points[1], Amount) and any(each in between for each in _SPREADS):
        ways = _built(sentence, figures, "point_forecast", [points[0], Tree("spread", [points[1]])])
        return Found([each for each in ways.meanings if isinstance(each, Forecast)])
    if len(points) == 1:
        ways = _built(sentence, figures, "point_forecast", [points[0], None])
        return Found(ways.meanings, question=ways.doubt)
    has_a_rival = "or" in (word.text for word in sentence.words[figures[1].stop : figures[-1].at])
    in_order = points if len(points) < 4 and not has_a_rival else [points[0], points[-1]]
    try:
        ways = _built(sentence, figures, "forecast", [Tree("range", in_order)])
    except Refusal:  # "probably 500, and surely between 300 and 900"
        if len(points) == 2 and scale.dated:
            raise
        in_order = sorted(points, key=lambda point: scale.measure([point]).values[0])
        ends = in_order if len(in_order) == 3 else [in_order[0], in_order[-1]]
        ways = _built(sentence, figures, "forecast", [Tree("range", ends)])
    ends = [abs(each.value) for each in points if isinstance(each, Amount)]
    is_too_wide = len(ends) > 1 and max(ends) > _WIDEST * min(ends) > 0  # more likely a scale that was missed
    is_changed = gate.another_measure_in(sentence.words[figures[-1].stop :], sentence.context)
    in_doubt = ways.doubt or is_too_wide or is_changed or in_order is not points
    plain = not in_doubt and sentence.leaves_no_doubt(figures)
    return Found(ways.meanings, plain, ways.doubt)


def start(sentence: Sentence) -> Found:
    """A list of past cases, or a range that the writer would start from."""
    figures = _points(sentence, lengths=not sentence.is_a_prior)
    points = _sharing_units([figure.value for figure in figures])
    if len(points) in (2, 3) and sentence.is_a_prior:
        return Found(_built(sentence, figures, "prior", [Tree("range", points)]).meanings)
    cases: list[Any] = [point for point in points if isinstance(point, Amount)]
    if len(cases) < 2:
        return Found()
    return Found(_built(sentence, figures, "base_rate", [Tree("cases", cases)]).meanings)


def number_outcome(sentence: Sentence) -> Found:
    """The number that is reported."""
    figures = sorted(_points(sentence), key=lambda figure: figure.weight, reverse=True)
    return _resolutions(sentence, [figure.value for figure in figures[:1]])


def date_outcome(sentence: Sentence) -> Found:
    """Each day that is named, whether or not the model marks it, and then today."""
    parser, spot = grammar("date", starts=("point",)), dialect_of(sentence.context).spotter(sentence.said)
    days, at = [], 0
    while at < len(sentence.words):
        phrase = parser.read("point", sentence.words, at, spot)
        if phrase and isinstance(phrase.tree, Token):
            days.append(phrase.tree)
        at = phrase.stop if phrase else at + 1
    gone_by = [f"last {day.split()[-1]}" for day in days if is_weekday(day.split()[-1])]
    return _resolutions(sentence, [Token("DATE", day) for day in (*days, *gone_by, "today")])


def _resolutions(sentence: Sentence, results: Sequence[Point]) -> Found:
    meanings: list[Meaning] = []
    for result in results:
        with suppress(Refusal):
            clause = Clause(TextLine.of(""), sentence.context, sentence.words[:1], "resolve", [result], 1)
            meanings += ways_to_build(clause).meanings
    return Found(list(dict.fromkeys(meanings))[:_MOST_OUTCOMES])


def _points(sentence: Sentence, *, lengths: bool = False) -> list[Figure]:
    """Each number or date that the model marks. A dash straight after one is not a minus."""
    words, kind = sentence.words, sentence.context.ask.kind
    parser, spot = grammar(kind, starts=("point",)), dialect_of(sentence.context).spotter(sentence.said)
    found: list[Figure] = []
    for at, word in enumerate(words):
        reached = found[-1].stop if found else 0
        is_a_dash = word.text == "-" and (
            at == reached > 0 or sentence.said.mask[word.end : word.end + 1] == " "
        )
        opens = sentence.figure(None, at, min(at + 2, len(words)) if word.kind == "SIGN" else None)
        is_listed = lengths and reached and at == reached + 1 and words[reached].text in (",", "and")
        is_marked = opens.weight >= (MARKED / 4 if is_listed else MARKED)
        if at < reached or is_a_dash or not is_marked or (at and joined(words[at - 1], word)):
            continue
        amount = parser.read("point", words, at)
        # "Three weeks from now" is also a date, but its unit may be needed by the other end of a range.
        is_an_amount = lengths or word.kind == "SIGN" or (amount and amount.tree.unit)
        if phrase := amount if is_an_amount else parser.read("point", words, at, spot):
            core = next((i for i in range(at, phrase.stop) if words[i].kind != "SIGN"), at)
            found.append(Figure(phrase.tree, at, phrase.stop, sentence.figure(None, core).marks))
    return found


def _sharing_units(points: list[Any]) -> list[Any]:
    """In "a month or two" the unit comes first. Where it comes last, the builders share it."""
    unit, shared = "", []
    last = max((i for i, point in enumerate(points) if isinstance(point, Amount) and point.unit), default=0)
    for at, point in enumerate(points):
        if isinstance(point, Amount):
            unit = point.unit or unit
            point = point._replace(unit=unit) if at > last else point
        shared.append(point)
    return shared


def _built(sentence: Sentence, figures: Sequence[Figure], rule: str, parts: Sequence[Any]) -> Ways:
    """A level such as "80% sure", or a chance of never, counts wherever it stands outside the figures."""
    said, words, context, stop = sentence.said, sentence.words, sentence.context, figures[-1].stop
    around = modifiers_after(said, words[: figures[0].at], 0, context) + modifiers_after(
        said, words, stop, context
    )
    modifiers = [each._replace(doubtful=False) for each in around if each.name in _OF_A_RANGE]
    return ways_to_build(Clause(said, context, words, rule, parts, stop, modifiers))
