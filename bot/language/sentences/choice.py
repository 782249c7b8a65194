"""Shares, past winners and outcomes in a sentence about a choice question."""

from collections.abc import Sequence

from bot.language.grammar.values import Spelled
from bot.language.sentences.sentence import MARKED, Figure, Found, Sentence
from bot.language.statements import choice
from bot.language.statements.options import Options
from bot.language.tokens.english import SMALL_WORDS
from core.statements import ChoiceStart, Forecast, Resolve

_FAVOURITE = (0.6, 0.8)
"""What to pick from, for someone who names a favourite but gives no figure."""
_TOSS_UP = 0.45
_REST = ("rest", "others", "else", "field")
_FURTHEST = 8


def forecast(sentence: Sentence) -> Found:
    """Each marked figure with the option beside it, or for a favourite alone, shares to pick from."""
    options, figures = len(sentence.context.ask.options), _marked(sentence)
    given, is_clear = _paired(sentence, figures)
    if given:
        belief = choice.shares(choice.chances(given), options)
        return Found([Forecast(belief=belief)], is_clear and sentence.leaves_no_doubt(figures))
    if figures:
        return Found()
    named = list(dict.fromkeys(each.value for each in _named(sentence) if each.value != choice.REST))
    ways = [{named[0]: p} for p in _FAVOURITE] if named else []
    if len(named) > 1:
        ways.insert(1, dict.fromkeys(named[:2], _TOSS_UP if options > 2 else 0.5))
    beliefs = [Forecast(belief=choice.shares(way, options)) for way in ways]
    return Found(beliefs, question="Put numbers on that? Pick one of these, or type your own.")


def start(sentence: Sentence) -> Found:
    """How often each option has won before."""
    options, (given, _) = len(sentence.context.ask.options), _paired(sentence, _marked(sentence))
    if not given:
        return Found()
    if sentence.chance_of("prior") > sentence.chance_of("class"):
        return Found([ChoiceStart(role="prior", source=choice.shares(choice.chances(given), options))])
    source = choice.tally(given, options) or choice.shares(choice.chances(given), options)
    return Found([ChoiceStart(role="base rate", source=source)])


def outcome(sentence: Sentence) -> Found:
    """The options that are named, the one that the model marks first."""
    named = dict.fromkeys(each.value for each in _named(sentence) if each.value != choice.REST)
    return Found([Resolve(outcome=option) for option in list(named)[:3]])


def _marked(sentence: Sentence) -> list[Figure]:
    """The marked figures. "60/30/10" is three figures, though the grammar reads a fraction."""
    figures = []
    for figure in sentence.chances():
        chance: Spelled = figure.value
        second = sentence.figure(Spelled(chance.second or chance.first), figure.stop - 1, figure.stop)
        is_two = chance.joint == "/" and second.weight > MARKED and chance.numbers[1] > 10
        figures += [figure._replace(value=Spelled(chance.first)), second] if is_two else [figure]
    return [figure for figure in figures if figure.weight > MARKED]


def _named(sentence: Sentence) -> list[Figure]:
    """Each mention of an option, the likeliest to matter first, and otherwise in order."""
    words, options = sentence.words, Options(sentence.context.ask.options, direct=False)
    found: list[Figure] = []
    for at, word in enumerate(words):
        spotted = options.spot(words, at, {"OPTION"}, False) if not found or at >= found[-1].stop else None
        if spotted and " " not in spotted[1] and not (spotted[2] == at + 1 and word.text in SMALL_WORDS):
            found.append(sentence.figure(int(spotted[1]), at, spotted[2]))
        elif word.text in _REST:
            found.append(sentence.figure(choice.REST, at, at + 1))
    return sorted(found, key=lambda mention: mention.weight < MARKED)


def _paired(sentence: Sentence, figures: Sequence[Figure]) -> tuple[dict[int, Spelled], bool]:
    """What each option was given, and whether the names clearly all come before their figures or all after.

    If one figure is left with no name, and one option with no figure, they belong together.
    """
    mentions, options = sorted(_named(sentence), key=lambda each: each.at), len(sentence.context.ask.options)
    ways = [_beside(figures, mentions, step) for step in (-1, 1)]
    other, best = sorted(ways, key=lambda way: (len(way), -sum(gap for _, gap in way.values())))
    given = {option: figures[index].value for option, (index, _) in best.items()}
    left = [each.value for index, each in enumerate(figures) if index not in {i for i, _ in best.values()}]
    unnamed = [option for option in range(options) if option not in given]
    if len(left) == len(unnamed) and (len(left) == 1 or not given):
        return given | dict(zip(unnamed, left, strict=True)), False
    is_clear = len(other) < len(best) and all(gap < 3 for _, gap in best.values())
    return ({}, False) if left else (given, is_clear)


def _beside(figures: Sequence[Figure], mentions: Sequence[Figure], step: int) -> dict[int, tuple[int, int]]:
    """For each option named just before (-1) or after (1) a figure: which figure, and the words between."""
    found = {}
    for index, figure in enumerate(figures):
        neighbour = figures[index + step] if 0 <= index + step < len(figures) else None
        gaps = {
            each.at - figure.stop if step > 0 else figure.at - each.stop: each.value
            for each in mentions
            if neighbour is None or (neighbour.at - each.at) * step > 0
        }
        if near := [gap for gap in gaps if 0 <= gap <= _FURTHEST]:
            found[gaps[min(near)]] = index, min(near)
    return found
