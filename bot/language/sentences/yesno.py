"""Forecasts, reference classes and outcomes in a sentence about a yes/no question."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from bot.language.grammar.values import Spelled
from bot.language.sentences.sentence import MARKED, Figure, Found, Sentence
from bot.language.statements.yesno import split_as_odds
from bot.language.tokens.lexer import text_at
from bot.language.tokens.numbers import number
from core.refusal import Refusal
from core.statements import Chance, Counts, Forecast, Resolve, Start

_SCALE = {"+": (0.8, 0.6, 0.95), "-": (0.2, 0.4, 0.05), "=": (0.5, 0.4, 0.6)}
"""What to pick from, for someone who leans one way but gives no figure."""
_OF_A_WHOLE = ("in", "of", "out of", "in every", "of the")
_SHARES = (
    dict.fromkeys(("none", "no", "neither", "never", "nobody"), 0.0)
    | {"half": 0.5}
    | dict.fromkeys(("all", "every", "each", "both", "always"), 1.0)
)
"""Words that give a count as a share of its class."""
_LEAST_FIT = 0.02
_WORTH_A_BUTTON = 0.02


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
            in_doubt = figure.marks.opposite > _WORTH_A_BUTTON * figure.weight
            ways += _turned(figure) if in_doubt else _turned(figure)[:1]
    best: Spelled = figures[0].value
    is_odd = best.numbers == [100] or (best.unmarked and best.numbers[-1] in (1, 100))
    plain = sentence.leaves_no_doubt(figures[:1]) and not is_odd and (best.form != "odds" or bool(best.side))
    beliefs = [Forecast(belief=each) for each in dict.fromkeys(ways) if isinstance(each, Chance)]
    return Found(beliefs, plain)


def _scale(sentence: Sentence) -> Found:
    """The usual chances for the way that the writer leans, and one for the next likeliest way."""
    first, second, _ = sorted(_SCALE, key=sentence.sorting.leans.__getitem__, reverse=True)
    scale = list(_SCALE[first])
    scale.insert(1 if sentence.sorting.leans[second] > 0.35 else 3, _SCALE[second][0])
    beliefs = [Forecast(belief=Chance(p=p)) for p in scale]
    return Found(
        beliefs, question="Put a number on that? Pick your chance of yes, or type your own.", vague=True
    )


def _ranked(sentence: Sentence) -> list[Figure]:
    """The figures that could be probabilities, likeliest first. The 10 of "70% ± 10" could not."""
    figures = []
    for figure in sentence.chances:
        if text_at(sentence.words, figure.at - 1) in ("±", "plus", "minus"):
            continue
        with suppress(Refusal):
            _probability(figure.value)
            figures.append(figure)
    return sorted(figures, key=lambda figure: figure.weight, reverse=True)


def _probability(chance: Spelled) -> float:
    """A figure's probability. "60-40" is a split, like `60/40`."""
    first, last = chance.numbers[0], chance.numbers[-1]
    return split_as_odds(chance._replace(joint="/") if first > last and chance.joint == "-" else chance).p


def start(sentence: Sentence) -> Found:
    """The writer's own prior, or the count or rate of past cases that best fits the marks, each way round."""
    rates = [figure for figure in _ranked(sentence) if figure.weight > MARKED / 2]
    if sentence.is_a_prior:  # only one way, so that the same figure as a forecast can come second
        return Found([Start(role="prior", source=_turned(figure)[0]) for figure in rates[:1]])
    fit, successes, trials = max(_counts(sentence), key=lambda count: count[0], default=(0, 0, 0))
    rate = next((figure for figure in rates if not figure.value.unmarked), None)
    ways: list[Chance | Counts] = []
    if fit > (MARKED / 4 if rate else _LEAST_FIT):
        ways = either_way(Counts(successes=successes, trials=trials), 1, 0)
    elif rate:
        ways = _turned(rate)
    return Found([Start(role="base rate", source=each) for each in ways])


def _turned(figure: Figure) -> list[Chance | Counts]:
    return either_way(Chance(p=_probability(figure.value)), figure.marks.same, figure.marks.opposite)


def _counts(sentence: Sentence) -> Iterator[tuple[float, float, float]]:
    """Each count that two figures could make, as its fit to their marks, its successes and its trials.

    They may be a part and the whole ("7 of our last 10", "we ran six, and none slipped") or the two sides
    ("12 stayed and 4 left"). "All six" and "both" are their own wholes. Numbers that the model did not
    read fit nothing, and are left out because a long paste has millions of pairs.
    """
    numbers, shares = [], []
    for at, word in enumerate(sentence.words):
        typed = sentence.said.mask[word.start : word.end].lower()
        if typed in _SHARES:
            shares.append(sentence.figure(_SHARES[typed], at))
        elif word.kind == "NUMBER" and text_at(sentence.words, at + 1) not in ("%", "percent"):
            numbers.append(sentence.figure(number(word.text), at))
    numbers = [each for each in numbers if each.value.is_integer() and any(each.marks)]
    parts = [(part, part.value, whole.value, whole.marks.total) for part, whole in permutations(numbers, 2)]
    for share in shares:
        parts += [(share, share.value * whole.value, whole.value, whole.marks.total) for whole in numbers]
        if text_at(sentence.words, share.at) in ("both", "neither"):
            parts.append((share, share.value * 2, 2, MARKED))
    for part, count, size, fit in parts:
        if count <= size > 0:
            yield fit * part.marks.same, count, size
            yield fit * part.marks.opposite, size - count, size
    for yes, no in permutations(numbers, 2):
        between = sentence.words[min(yes.at, no.at) + 1 : max(yes.at, no.at)]
        is_of_a_whole = len(between) <= 2 and " ".join(word.text for word in between) in _OF_A_WHOLE
        if (size := yes.value + no.value) and not is_of_a_whole:
            yield yes.marks.same * no.marks.opposite, yes.value, size


def outcome(sentence: Sentence) -> Found:
    """Yes and no, the likelier first."""
    leans, ways = sentence.sorting.leans, [Resolve(outcome="yes"), Resolve(outcome="no")]
    return Found(ways if leans["+"] >= leans["-"] else ways[::-1])
