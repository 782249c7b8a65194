"""Shares, past winners and outcomes in a sentence about a choice question."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from bot.language.grammar.values import Spelled
from bot.language.sentences.sentence import MARKED, Figure, Found, Sentence
from bot.language.statements.choice import REST, chances, shares, tally
from bot.language.statements.options import Options
from bot.language.tokens.english import PAUSES, REASONS, SMALL_WORDS
from bot.language.tokens.lexer import text_at
from core.statements import ChoiceStart, Forecast, Resolve

_FAVOURITE = (0.6, 0.8)
"""What to pick from, for someone who names a favourite but gives no figure."""
_TOSS_UP = 0.45
_ANYTHING_BUT = re.compile(r"(?:\b(?:not|against|except|other than|any\w+ but)|n't(?: be)?)$")
_LOSES = re.compile(
    r"(?:(?:will|would|is|does|to|drops?|pulls?) )?(?:\w+n't|not|los(?:e|es|ing)|fails?|out)\b(?! los| fail)"
)
_WINS_OR_LOSES = "Is that the chance that it wins, or that it does not? Pick the one that you mean."
_THE_REST = ("rest", "others", "else", "field")
_NEAR, _FURTHEST = 2, 8
"""How many words may stand between an option and its figure: for an entry, and for an offer."""


class _Pairing(NamedTuple):
    """Each option's figure. `gaps` counts the words between each name and the figure that it was given."""

    given: dict[int, Spelled]
    gaps: list[int]


def forecast(sentence: Sentence) -> Found:
    """Each marked figure with the option beside it, or for a favourite alone, shares to pick from."""
    count, figures, mentions = len(sentence.context.ask.options), _marked(sentence), _mentions(sentence)
    if not figures:
        return _favourite(_likeliest(mentions), count)
    rest_on = _rest_on(figures, mentions)
    if rest_on is not None:
        mentions = [each for each in mentions if each.value not in (REST, rest_on)]
    pairings = _pairings(sentence, figures, mentions)
    beliefs = [Forecast(belief=shares(chances(each.given), count, rest_on)) for each in pairings]
    if len(set(beliefs)) != 1:
        return Found(beliefs)
    given, gaps = pairings[0]
    if len(given) == len(mentions) == 1 and REST not in given and _is_said_to_lose(sentence, mentions[0]):
        turned = {option: round(1 - p, 14) for option, p in chances(given).items()}
        both = [Forecast(belief=shares(turned, count)), *beliefs]
        is_low = max(turned.values()) > 0.5  # "Acme won't win, 10%" gives the chance that it does
        return Found(both[::-1] if is_low else both, question=_WINS_OR_LOSES)
    is_clear = len(gaps) == len(figures) and max(gaps) <= _NEAR and all(m.value in given for m in mentions)
    return Found(beliefs[:1], is_clear and sentence.leaves_no_doubt(figures))


def _is_said_to_lose(sentence: Sentence, option: Figure) -> bool:
    """Whether the words beside an option deny it, as in "anyone but Acme" or "Acme won't win"."""
    before = " ".join(word.text for word in sentence.words[max(option.at - 2, 0) : option.at])
    clause = takewhile(lambda word: word.text not in PAUSES | REASONS, sentence.words[option.stop :])
    after = " ".join([word.text for word in clause if word.kind == "WORD"][:3])
    return bool(_ANYTHING_BUT.search(before) or _LOSES.match(after))


def _favourite(named: Sequence[int], count: int) -> Found:
    picks = [{named[0]: p} for p in _FAVOURITE] if named else []
    if len(named) > 1:
        picks.insert(1, dict.fromkeys(named[:2], _TOSS_UP if count > 2 else 0.5))
    beliefs = [Forecast(belief=shares(pick, count)) for pick in picks]
    return Found(beliefs, question="Put numbers on that? Pick one of these, or type your own.", vague=True)


def start(sentence: Sentence) -> Found:
    """How often each option has won before."""
    count, figures, mentions = len(sentence.context.ask.options), _marked(sentence), _mentions(sentence)
    totals: list[Figure] = []
    for figure in sentence.chances:
        if figure.marks.total > MARKED > figure.weight:  # but the 5 of "Acme won 5" is Acme's
            is_a_count = any(0 <= figure.at - each.stop <= 1 for each in mentions)
            (figures if is_a_count else totals).append(figure)
    pairings = _pairings(sentence, sorted(figures, key=lambda figure: figure.at), mentions)
    if not pairings:
        return Found()
    given = pairings[0].given
    if totals and all(each.form == "single" and not each.percent for each in given.values()):
        total = totals[-1].value.first
        given = {option: each._replace(joint="of", second=total) for option, each in given.items()}
    if sentence.is_a_prior:
        return Found([ChoiceStart(role="prior", source=shares(chances(given), count))])
    return Found([ChoiceStart(role="base rate", source=tally(given, count) or shares(chances(given), count))])


def outcome(sentence: Sentence) -> Found:
    """The options that are named, the one that the model marks first."""
    return Found([Resolve(outcome=option) for option in _likeliest(_mentions(sentence))[:3]])


def _marked(sentence: Sentence) -> list[Figure]:
    """The marked figures. "60/30/10" is three figures, though the grammar reads a fraction."""
    figures = []
    for figure in sentence.chances:
        chance: Spelled = figure.value
        second = sentence.figure(Spelled(chance.second or chance.first), figure.stop - 1, figure.stop)
        is_two = chance.joint == "/" and second.weight > MARKED
        figures += [figure._replace(value=Spelled(chance.first)), second] if is_two else [figure]
    return [figure for figure in figures if figure.weight > MARKED]


def _mentions(sentence: Sentence) -> list[Figure]:
    """Each mention of an option or of the rest, in order."""
    words, names = sentence.words, sentence.context.ask.options
    options = Options(names, direct=False)
    found: list[Figure] = []
    for at, word in enumerate(words):
        if (found and at < found[-1].stop) or (word.text, text_at(words, at + 1)) == ("other", "than"):
            continue
        spotted = options.spot(words, at, {"OPTION"}, False)
        is_by_a_figure = any(each.kind == "NUMBER" for each in words[max(at - 2, 0) : at + 2])
        if spotted and " " not in spotted[1] and not (spotted[2] == at + 1 and word.text in SMALL_WORDS):
            found.append(sentence.figure(int(spotted[1]), at, spotted[2]))
        elif word.text in _THE_REST:
            found.append(sentence.figure(REST, at))
        elif is_by_a_figure and len(short_for := _shortened(word.text, names)) == 1:
            found.append(sentence.figure(short_for[0], at))
    return found


def _likeliest(mentions: Sequence[Figure]) -> list[int]:
    """The options that are mentioned, those that the model marks first."""
    in_order = sorted(mentions, key=lambda mention: mention.weight < MARKED)
    return list(dict.fromkeys(each.value for each in in_order if each.value != REST))


def _shortened(word: str, names: Sequence[str]) -> list[int]:
    """The options that a word may be short for, as "sf" is for Salesforce and "barty" for Bartholomew."""
    if not word.isalpha() or word in SMALL_WORDS:
        return []
    in_order = re.compile(rf"\b(?:{'.*'.join(word[:8])}|{word[:4]})")
    return [at for at, name in enumerate(names) if in_order.search(name.lower())]


def _rest_on(figures: Sequence[Figure], mentions: Sequence[Figure]) -> int | None:
    """The option in "rest on Globex", which has no figure of its own."""
    for rest, named in pairwise(mentions):
        has_a_figure = any(0 <= figure.at - named.stop < _NEAR for figure in figures)
        if rest.value == REST and named.at - rest.stop <= _NEAR and not has_a_figure:
            return int(named.value)
    return None


def _pairings(sentence: Sentence, figures: Sequence[Figure], mentions: Sequence[Figure]) -> list[_Pairing]:
    """The names may come before their figures or after them. Whichever pairs more, the closer first."""
    both = [_paired(sentence, figures, mentions, names_first=first) for first in (True, False)]
    most = max(len(each.gaps) for each in both)
    best = [each for each in both if len(each.gaps) == most and each.given]
    return sorted(best, key=lambda each: sum(each.gaps))


def _paired(
    sentence: Sentence, figures: Sequence[Figure], mentions: Sequence[Figure], *, names_first: bool
) -> _Pairing:
    """Each figure goes to the nearest name on one side. Those with none go to the other options, in order."""
    edges = [0, *(figure.at for figure in figures), len(sentence.words)]
    between = [[each for each in mentions if start <= each.at < stop] for start, stop in pairwise(edges)]
    given: dict[int, Spelled] = {}
    gaps, nameless = [], []
    for figure, before, after in zip(figures, between, between[1:], strict=False):
        if text_at(sentence.words, figure.stop) in ("each", "apiece"):  # "Acme and Globex at 40% each"
            sharing = {each.value for each in before} - {REST}
            if len(sharing) < 2:
                sharing = set(range(len(sentence.context.ask.options))) - set(given)
            given |= dict.fromkeys(sharing, figure.value)
            continue
        nearest = before[-1:] if names_first else after[:1]
        gap = min((max(figure.at - each.stop, each.at - figure.stop) for each in nearest), default=None)
        if gap is None or gap > _FURTHEST:
            nameless.append(figure.value)
        else:
            given[nearest[0].value] = figure.value
            gaps.append(gap)
    others = [option for option in range(len(sentence.context.ask.options)) if option not in given]
    if nameless and len(nameless) != len(others):
        return _Pairing({}, gaps)
    return _Pairing(given | dict(zip(others, nameless, strict=False)), gaps)
