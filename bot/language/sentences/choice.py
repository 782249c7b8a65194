"""Shares, past winners and outcomes in a sentence about a choice question."""

import re
from collections.abc import Sequence
from itertools import pairwise

from bot.language.grammar.values import Spelled
from bot.language.sentences.sentence import MARKED, Figure, Found, Sentence
from bot.language.statements import choice
from bot.language.statements.options import Options
from bot.language.tokens.english import SMALL_WORDS
from bot.language.tokens.lexer import Word, text_at
from core.statements import ChoiceStart, Forecast, Resolve

_FAVOURITE = (0.6, 0.8)
"""What to pick from, for someone who names a favourite but gives no figure."""
_TOSS_UP = 0.45
_REST = ("rest", "others", "else", "field")
_FURTHEST = 8


def forecast(sentence: Sentence) -> Found:
    """Each marked figure with the option beside it, or for a favourite alone, shares to pick from."""
    options, figures = len(sentence.context.ask.options), _marked(sentence)
    if figures:
        ways, is_clear = _pairings(sentence, figures)
        rest_on = _rest_on(sentence)
        beliefs = [Forecast(belief=choice.shares(choice.chances(way), options, rest_on)) for way in ways]
        is_whole = rest_on is not None or all(word.text != "rest" for word in sentence.words)
        return Found(beliefs, is_clear and is_whole and sentence.leaves_no_doubt(figures))
    named = list(dict.fromkeys(each.value for each in _named(sentence) if each.value != choice.REST))
    picks = [{named[0]: p} for p in _FAVOURITE] if named else []
    if len(named) > 1:
        picks.insert(1, dict.fromkeys(named[:2], _TOSS_UP if options > 2 else 0.5))
    beliefs = [Forecast(belief=choice.shares(pick, options)) for pick in picks]
    return Found(beliefs, question="Put numbers on that? Pick one of these, or type your own.", vague=True)


def start(sentence: Sentence) -> Found:
    """How often each option has won before."""
    options, figures = len(sentence.context.ask.options), _marked(sentence)
    totals: list[Figure] = []
    for figure in sentence.chances():
        if figure.marks.total > MARKED > figure.weight:  # but the 5 of "Acme won 5" is Acme's
            is_a_count = any(0 <= figure.at - each.stop <= 1 for each in _named(sentence))
            (figures if is_a_count else totals).append(figure)
    ways, _ = _pairings(sentence, sorted(figures, key=lambda figure: figure.at))
    if not ways:
        return Found()
    given = ways[0]
    if totals and all(each.form == "single" and not each.percent for each in given.values()):
        total = totals[-1].value.first
        given = {option: each._replace(joint="of", second=total) for option, each in given.items()}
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
        is_two = chance.joint == "/" and second.weight > MARKED
        figures += [figure._replace(value=Spelled(chance.first)), second] if is_two else [figure]
    return [figure for figure in figures if figure.weight > MARKED]


def _named(sentence: Sentence) -> list[Figure]:
    """Each mention of an option, the likeliest to matter first, and otherwise in order."""
    words, options = sentence.words, Options(sentence.context.ask.options, direct=False)
    found: list[Figure] = []
    for at, word in enumerate(words):
        if found and at < found[-1].stop:
            continue
        spotted = options.spot(words, at, {"OPTION"}, False)
        if spotted and " " not in spotted[1] and not (spotted[2] == at + 1 and word.text in SMALL_WORDS):
            found.append(sentence.figure(int(spotted[1]), at, spotted[2]))
        elif word.text in _REST:
            found.append(sentence.figure(choice.REST, at, at + 1))
        elif len(short_for := _shortened(word.text, sentence.context.ask.options)) == 1 and _by_a_figure(
            words, at
        ):
            found.append(sentence.figure(short_for[0], at, at + 1))
    return sorted(found, key=lambda mention: mention.weight < MARKED)


def _shortened(word: str, names: Sequence[str]) -> list[int]:
    """The options that a word may be short for, as "sf" is for Salesforce and "barty" for Bartholomew."""
    if not word.isalpha() or word in SMALL_WORDS:
        return []
    in_order = re.compile(rf"\b(?:{'.*'.join(word[:8])}|{word[:4]})")
    return [at for at, name in enumerate(names) if in_order.search(name.lower())]


def _by_a_figure(words: Sequence[Word], at: int) -> bool:
    return any(word.kind == "NUMBER" for word in words[max(at - 2, 0) : at + 2])


def _rest_on(sentence: Sentence) -> int | None:
    """The option in "rest on Globex"."""
    for rest, named in pairwise(sorted(_named(sentence), key=lambda each: each.at)):
        if (
            rest.value == choice.REST
            and named.at - rest.stop < 3
            and not _by_a_figure(sentence.words, named.stop)
        ):
            return int(named.value)
    return None


def _pairings(sentence: Sentence, figures: Sequence[Figure]) -> tuple[list[dict[int, Spelled]], bool]:
    """What each option was given, if the names come before their figures and if they come after.

    Figures with no name go to the options with no figure, in order. Also, whether the first way is clear.
    """
    mentions, options = _named(sentence), len(sentence.context.ask.options)
    if (rest_on := _rest_on(sentence)) is not None:
        mentions = [each for each in mentions if each.value not in (choice.REST, rest_on)]
    if each_of_the_rest := figures and _is_for_each(sentence, figures[-1]):
        mentions = [each for each in mentions if each.value != choice.REST]
    sides = [_beside(figures, mentions, step) for step in (-1, 1)]
    sides.sort(key=lambda side: (-len(side), sum(gap for _, gap in side.values())))
    ways: list[dict[int, Spelled]] = []
    for side in sides if len(sides[0]) == len(sides[1]) else sides[:1]:
        given = {option: figures[index].value for option, (index, _) in side.items()}
        given |= _given_to_each(sentence, figures, mentions)
        left = [each.value for index, each in enumerate(figures) if index not in dict(side.values())]
        unnamed = [option for option in range(options) if option not in given and option != rest_on]
        left = left * len(unnamed) if each_of_the_rest and left == [figures[-1].value] else left
        if (
            len(left) in (0, len(unnamed))
            and (way := given | dict(zip(unnamed, left, strict=False))) not in ways
        ):
            ways.append(way)
    is_named = len(sides[0]) == len(figures) and all(gap < 3 for _, gap in sides[0].values())
    is_whole = len(ways) == 1 and all(each.value in ways[0] for each in mentions if each.value != choice.REST)
    return [way for way in ways if way], is_named and is_whole


def _is_for_each(sentence: Sentence, figure: Figure) -> bool:
    return text_at(sentence.words, figure.stop) in ("each", "apiece")


def _given_to_each(
    sentence: Sentence, figures: Sequence[Figure], mentions: Sequence[Figure]
) -> dict[int, Spelled]:
    """The options in "Acme and Globex at 40% each"."""
    given: dict[int, Spelled] = {}
    for since, figure in zip([0, *(each.stop for each in figures)], figures, strict=False):
        named = {each.value for each in mentions if since <= each.at < figure.at} - {choice.REST}
        if len(named) > 1 and _is_for_each(sentence, figure):
            given |= dict.fromkeys(named, figure.value)
    return given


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
