"""Forecasts, reference classes and outcomes in a sentence about a yes/no question."""

import re
from collections.abc import Iterable
from contextlib import suppress

from bot.language.grammar.values import Spelled
from bot.language.sentences.sentence import MARKED, Figure, Found, Sentence
from bot.language.statements.yesno import split_as_odds
from bot.language.tokens.english import words_in
from bot.language.tokens.lexer import text_at
from bot.language.tokens.numbers import number
from core.refusal import Refusal
from core.statements import Chance, Counts, Forecast, Resolve, Start

_SCALE = {"+": (0.75, 0.6, 0.9), "-": (0.25, 0.4, 0.1), "=": (0.5, 0.4, 0.6)}
"""What to pick from, for someone who leans one way but gives no figure."""
_EMPHATIC = words_in(
    "very almost certain certainly sure surely definitely highly extremely no zero basically"
)
_NONE = words_in("none no zero neither never nobody")
_ALL = words_in("all every each both always")
_NOT_YET_A_VIEW = re.compile(r"(?:\b(?:the|our|their)(?: [a-z]+){1,2}|\bi'll update) to$")
"""Before a figure, "raising the cap to" sets something else, and "I'll update to" may lie ahead."""
_WORTH_A_BUTTON = 0.02
_MOST = 4


def opposite(source: Chance | Counts) -> Chance | Counts:
    """The same figure, had it been about the opposite event."""
    if isinstance(source, Chance):
        return Chance(p=round(1 - source.p, 15))
    return Counts(successes=source.trials - source.successes, trials=source.trials)


def either_way(source: Chance | Counts, same: float, other: float) -> list[Chance | Counts]:
    """A figure as it stands and turned round, the likelier first."""
    return list(dict.fromkeys([source, opposite(source)] if same >= other else [opposite(source), source]))


def forecast(sentence: Sentence) -> Found:
    """The chance that the writer gives, or for one given in words, a scale to pick from."""
    figures = _ranked(sentence)
    is_a_guess = sentence.chance_of("guess") > sentence.chance_of("forecast")
    if not figures or (is_a_guess and figures[0].weight < MARKED):
        return _scale(sentence)
    ways: list[Chance | Counts] = []
    for figure in figures:
        if figure is figures[0] or figure.weight > MARKED / 2:
            chance, marks = Chance(p=_probability(figure.value)), figure.marks
            in_doubt = marks.opposite > _WORTH_A_BUTTON * figure.weight
            ways += either_way(chance, marks.same, marks.opposite) if in_doubt else [chance]
    best: Spelled = figures[0].value
    lead = " ".join(word.text for word in sentence.words[: figures[0].at])
    is_odd = (
        best.numbers == [100]
        or (best.unmarked and best.numbers[-1] in (1, 100))
        or _NOT_YET_A_VIEW.search(lead)
    )
    plain = sentence.leaves_no_doubt(figures[:1]) and not is_odd and (best.form != "odds" or bool(best.side))
    beliefs = [Forecast(belief=each) for each in dict.fromkeys(ways) if isinstance(each, Chance)]
    return Found(beliefs[:_MOST], plain)


def _scale(sentence: Sentence) -> Found:
    """The usual chances for the way that the writer leans, and one for the next likeliest way."""
    first, second, _ = sorted(_SCALE, key=sentence.sorting.leans.__getitem__, reverse=True)
    usual, mild, strong = _SCALE[first]
    is_emphatic = first != "=" and any(word.text in _EMPHATIC for word in sentence.words)
    scale = [strong, usual, mild] if is_emphatic else [usual, mild, strong]
    scale.insert(1 if sentence.sorting.leans[second] > 0.35 else 3, _SCALE[second][0])
    beliefs = [Forecast(belief=Chance(p=p)) for p in scale]
    return Found(
        beliefs, question="Put a number on that? Pick your chance of yes, or type your own.", vague=True
    )


def _ranked(sentence: Sentence) -> list[Figure]:
    """The figures that could be probabilities, likeliest first."""
    figures = []
    for figure in sentence.chances():
        with suppress(Refusal):
            _probability(figure.value)
            figures.append(figure)
    return sorted(figures, key=lambda figure: figure.weight, reverse=True)


def _probability(chance: Spelled) -> float:
    """A figure's probability. "60-40" is a split, like `60/40`."""
    first, last = chance.numbers[0], chance.numbers[-1]
    return split_as_odds(chance._replace(joint="/") if first > last and chance.joint == "-" else chance).p


def start(sentence: Sentence) -> Found:
    """A count or a rate of past cases, or the writer's own prior, each way round."""
    is_prior = sentence.chance_of("prior") > sentence.chance_of("class")
    ways = [] if is_prior else _counted(sentence)
    for figure in _ranked(sentence)[:1] if not ways else ():
        chance: Spelled = figure.value
        if figure.weight > MARKED / 2 and (is_prior or not chance.unmarked):
            ways = either_way(Chance(p=_probability(chance)), figure.marks.same, figure.marks.opposite)
            ways = ways[:1] if is_prior else ways  # so the same figure as a forecast can come second
    return Found([Start(role="prior" if is_prior else "base rate", source=each) for each in ways])


def _counted(sentence: Sentence) -> list[Chance | Counts]:
    """The count in "7 of our last 10", "we ran six, and none slipped", or "12 stayed and 4 left"."""
    figures = list(_counts(sentence))
    totals = [each for each in figures if each.marks.total > max(each.weight, MARKED)]
    counts = [each for each in figures if each.weight > max(each.marks.total, MARKED / 2)]
    if totals and not counts and text_at(sentence.words, totals[-1].at - 1) in _ALL:
        counts = [totals[-1]._replace(value="all")]
    total = _total(totals, counts)
    counts = [each for each in counts if isinstance(each.value, str) or each.value <= total]
    if not (counts and total):
        return []
    best = max(counts, key=lambda each: max(each.marks.same, each.marks.opposite))
    share = 0 if best.value in _NONE else 0.5 if best.value == "half" else 1
    count = best.value if isinstance(best.value, float) else share * total
    return either_way(Counts(successes=count, trials=total), best.marks.same, best.marks.opposite)


def _total(totals: list[Figure], counts: list[Figure]) -> float:
    """The size of the class: as stated, or the sum of its two sides. Zero if it is not given."""
    if stated := [each for each in totals if isinstance(each.value, float)]:
        return float(max(stated, key=lambda each: each.marks.total).value)
    sides = {
        each.marks.same > each.marks.opposite: each.value for each in counts if isinstance(each.value, float)
    }
    if len(sides) == 2:
        return float(sum(sides.values()))
    return 2 if any(each.value in ("both", "neither") for each in totals + counts) else 0


def _counts(sentence: Sentence) -> Iterable[Figure]:
    """Each whole number that is no percentage, and each word for all, half or none."""
    words = sentence.words
    for at, word in enumerate(words):
        is_percent = text_at(words, at + 1) in ("%", "percent")
        if word.text in _NONE | _ALL:
            yield sentence.figure(word.text, at, at + 1)
        elif word.kind == "NUMBER" and sentence.said.mask[word.start : word.end].lower() == "half":
            yield sentence.figure("half", at, at + 1)
        elif word.kind == "NUMBER" and not is_percent and number(word.text).is_integer():
            yield sentence.figure(number(word.text), at, at + 1)


def outcome(sentence: Sentence) -> Found:
    """Yes and no, the likelier first."""
    leans, ways = sentence.sorting.leans, [Resolve(outcome="yes"), Resolve(outcome="no")]
    return Found(ways if leans["+"] >= leans["-"] else ways[::-1])
