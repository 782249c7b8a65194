"""The one gate: what a builder did not use is a label, unless it could change what the line means."""

import re
from collections.abc import Sequence
from itertools import groupby, takewhile

from bot.language.grammar.values import days_in
from bot.language.reading import Context, Meaning
from bot.language.statements.clause import Built, Clause
from bot.language.statements.dialects import dialect_of
from bot.language.statements.modifiers import EVERYDAY, SHARES
from bot.language.statements.options import Options, stranger_in, unknown
from bot.language.tokens.english import CONDITIONS, PAUSES, REASONS, SMALL_WORDS, words_in
from bot.language.tokens.lexer import Word, text_at, unquoted
from bot.language.tokens.numbers import NUMBER_WORDS
from core import statements as s
from core.refusal import Refusal, require
from core.statements.formulas import BETWEEN_NAMES

_OPERATORS = words_in("* / ^ ÷ + ± % ‰")
_ARITHMETIC = words_in("x plus minus times divided multiplied")
_OPERATORS_BEFORE_A_FIGURE = _ARITHMETIC | words_in(
    "-> = < > <= >= .. & and or to vs versus less give mean average avg median mode sd min max"
)
_BEFORE_A_FIGURE = words_in("$ € £ ~ - + by or take of is = : about around even maybe perhaps possibly")
_ORDINALS = words_in("st nd rd th")

# Patterns over the unused words, in which N is any number and O is any option.
_END = r"(?= [,;.!:()]|$)"
_CORRECTION = (
    r"\b(?:wait|actually|edit|correction|sorry|i mean|make (?:that|it))(?: \S+){0,2} (?:N|O|yes|no)\b"
    r"|\b(?:more like|closer to) (?:[$€£~] )?N"
)
_MULTIPLIED = rf"^\W*((?:doubled|tripled|trebled|halved|squared|twice){_END})"
_ONLY_IF = f"{'|'.join(CONDITIONS)}|long as|subject to|but only (?:with|after|when|once)"
_CONDITION = rf"^[^:.!]*?\b((?:{_ONLY_IF})\b)|^\W*((?:once|when)\b)"
_ANOTHER_EVENT = r"^\W*((?:that (?:we|they|it|he|she)|by|before|within|(?:for|on) q\d+|q\d+ = N)\b)"
_ANOTHER = rf"(?:[,;.(-]|\b(?:but|and|or)) (?:no |(?!(?:{'|'.join(SMALL_WORDS)}) )\S+ ){{0,3}}"
_ANOTHER_CHANCE = rf"{_ANOTHER}N (?:%|/ N)(?: \w+)?{_END}"
_ANOTHER_RANGE = rf"{_ANOTHER}N (?:\S+ )?(?:to|-) (?:\S )?N(?: %)?(?: \w+)?{_END}"
_ANOTHER_RATIO = rf"{_ANOTHER}N x(?: \w+)?{_END}"
_ANOTHER_CASE = rf"^[^:]*?([,;] (?:\S )?N)|^\W*((?:and|then|plus)(?: \S+){{0,2}} N{_END})"
_CASES_LEFT_OUT = rf"\b(?:not counting|except|apart from|without|ignoring)(?: \S+){{0,3}} N{_END}"
_ANOTHER_LEVEL = r"\b(?:iqr|(?:inter)?quartiles?)\b"
_ANOTHER_POINT = (
    r"^\W*(?:but |and |with an? )?((?:(?:best|worst) case|at (?:best|worst|most|least)|capped|tail|cent\w+ed)"
    rf"(?: \S+){{0,2}} N(?: \S+)?{_END})"
)
_A_THRESHOLD = r"^(than (?:\S+ )?N)"
_ANOTHER_SHARE = rf"^\W*(?:and |but )?((?:the )?rest\b|O(?: \S+){{0,3}}{_END})"
_MORE_ARITHMETIC = r"^[^,;:.]*?([*÷]|[x/+] (?:[$€£(] )?N (?:\S+ )?(?:to|-)|[x@] [$€£] N)"
_SCALE = r"^\W*((?:in )?(?:thousands|millions|billions|k|m|mm|bn)\b)"
_PERIOD = r"^\W*(per (?!the|our)|(?:p \. a|pa|biweekly|fortnightly|every|each)\b)"
_OTHER_START = (
    rf"^\W*((?:starting|after|following|or never)\b|(?:late|early|later|earlier|sooner){_END})"
    r"|^((?:behind|ahead of|(?:later|earlier|sooner|longer) than)\b)"
)
_A_DIFFERENCE = r"^(?:\w+ )?((?:(?:more|less|fewer|higher|lower) than|on top of|in addition|extra)\b)"
_PERIODS = {"hour": "hourly", "day": "daily", "week": "weekly", "month": "monthly", "year": "yearly|annually"}
SETBACK = (
    r"n['’]t\b|\b(?:not|never|late|los(?:e|es|t|ing)"
    r"|(?:slip|miss|fail|delay|postpon|cancel|reject|churn)\w*)\b"
)
_OF_THE_RECORD = words_in("last past data history records since ago old")
_OF_NEVER = words_in("never chance cancel cancelled canceled")
_NEARBY = 4


def label(clause: Clause, built: Built) -> str:
    """The writer's own words: all of the line that its builder did not use."""
    used = sorted((word for word in built.used if word.end), key=lambda word: word.start)
    gaps = zip([word.end for word in used], [*(word.start for word in used[1:]), None], strict=True)
    pieces = [clause.said.words(start, end) for start, end in gaps]
    if clause.mended:  # not the "is" of `prior is 20%`, nor the 1 of `Step 1: 80%`
        pieces[:-1] = [each for each in pieces[:-1] if not (each.isdigit() or each.lower() in SMALL_WORDS)]
    return BETWEEN_NAMES.join(filter(None, (*built.names, " ".join(filter(None, pieces)))))


def unplaced(clause: Clause, built: Built) -> Sequence[Word]:
    """Unused words that may belong to the statement: an operator, a figure or a condition.

    Those that certainly belong to it, but cannot be read, are refused.
    """
    meaning, following = built.meanings[0], clause.words[clause.stop :]
    runs = [list(run) for used, run in groupby(following, key=built.used.__contains__) if not used]
    if not runs or isinstance(meaning, s.Title | s.Criteria | s.Reason):
        return []
    rest = [word for run in runs for word in run]
    _refuse_unused_modifiers(clause, built)
    _refuse_unread_parts(clause, meaning, rest)
    if runs[-1][-1] == clause.words[-1] and [word.text for word in runs[-1]] == ["-"]:
        return runs[-1]
    options = clause.context.ask.options
    for run in runs:
        if options and isinstance(meaning, s.Forecast | s.ChoiceStart) and (name := stranger_in(run)):
            raise unknown(clause.said, name, options)
        if stray := straight_after(run):
            return stray
    return _first_match([_CORRECTION, _MULTIPLIED, *_telltales(meaning, clause.context)], rest, options)


def straight_after(words: Sequence[Word]) -> Sequence[Word]:
    """The operator, condition or figure that some words open with, as far as the end of its clause.

    A figure that counts something is a label after a colon, and a sentence after a full stop or a bracket.
    """
    at = next((i for i, word in enumerate(words) if word.text not in PAUSES or word.text == '"'), len(words))
    pauses, first = {word.text for word in words[:at]}, text_at(words, at)
    figure = at + 1 if first in _OPERATORS_BEFORE_A_FIGURE else at
    while text_at(words, figure) in _BEFORE_A_FIGURE and (figure > at or words[figure].kind == "SIGN"):
        figure += 1
    is_reference = figure < len(words) and words[figure].kind in ("QUESTION", "ENTRY")
    if first in _OPERATORS_BEFORE_A_FIGURE:
        is_in_words = first in _ARITHMETIC and text_at(words, figure) in NUMBER_WORDS
        has_a_figure = is_reference or is_in_words or (_is_figure(words, figure) and first != "and")
        return _to_the_pause(words, at) if has_a_figure or at + 1 == len(words) else []
    if _is_figure(words, figure) or (is_reference and figure + 1 == len(words)):
        said_of_it = {word.text for word in _to_the_pause(words, figure) if word.kind == "WORD"}
        needed = 1 if ":" in pauses else 2 if pauses & {".", "...", "!", "("} else len(words)
        return [] if len(said_of_it - _OPERATORS_BEFORE_A_FIGURE) >= needed else _to_the_pause(words, at)
    return _to_the_pause(words, at) if first in _OPERATORS | CONDITIONS else []


def _is_figure(words: Sequence[Word], at: int) -> bool:
    return at < len(words) and words[at].kind == "NUMBER" and text_at(words, at + 1) not in _ORDINALS


def _to_the_pause(words: Sequence[Word], at: int) -> Sequence[Word]:
    ends = (i for i in range(at + 1, len(words)) if words[i].text in PAUSES - {"-"})
    return words[at : next(ends, len(words))]


def condition_in(words: Sequence[Word]) -> Sequence[Word]:
    """A condition in the same sentence, before any reason: "70%, but only if legal signs"."""
    return _first_match([_CONDITION], words, ())


def another_event_in(words: Sequence[Word]) -> Sequence[Word]:
    """An event or a deadline that a chance is given for: "70% that we miss", or "70%, by June"."""
    return _first_match([_ANOTHER_EVENT], words, ())


def another_measure_in(words: Sequence[Word], context: Context) -> Sequence[Word]:
    """What makes a range something other than the answer itself: "after the audit", or "per day"."""
    return _first_match(_other_measures(context), words, ())


def _other_measures(context: Context) -> list[str]:
    """A rate counts as one unless the question names the same period."""
    if dialect_of(context).dated:
        return [_OTHER_START, _ANOTHER_LEVEL]
    asked = f"{context.title} {context.ask.unit}".lower()
    rates = [
        rf"^(?:\w+ )?((?:(?:per|an?|each|every|/) {period}\b|(?:{adverb}){_END}))"
        for period, adverb in _PERIODS.items()
        if not re.search(f"{period}|{adverb}|{adverb[:-2]}", asked)
    ]
    return [_A_DIFFERENCE, _ANOTHER_LEVEL, *rates]


def may_be_the_opposite(label: str, title: str) -> bool:
    """A rough test for when there is no model: only one of a label and its title tells of a setback.

    >>> may_be_the_opposite("slipped", "Will v2 ship?"), may_be_the_opposite("slipped", "Will it slip?")
    (True, False)
    """
    label = " ".join(takewhile(lambda word: word not in REASONS, label.lower().split()))
    if re.search(SETBACK, title.lower()):
        return bool(re.search(r"ed\b|on time", label)) and not re.search(SETBACK, label)
    return bool(re.search(SETBACK, label))


def _telltales(meaning: Meaning, context: Context) -> list[str]:
    """What could belong to this sort of statement, even deep in its label."""
    match meaning:
        case s.Forecast(belief=s.Chance()):
            return [_CONDITION, _ANOTHER_CHANCE, _ANOTHER_EVENT]
        case s.Forecast(belief=s.Range() | s.Formula()):
            return [_CONDITION, *_of_a_range(context)]
        case s.Forecast() | s.ChoiceStart():
            return [_CONDITION, _ANOTHER_SHARE]
        case s.Resolve() | s.RuleOutOptions() | s.RuleOutSide():
            return [_CONDITION]
        case s.Start(source=s.Chance()):
            return [_ANOTHER_CHANCE, _PERIOD]
        case s.Start() | s.Search():
            return [_ANOTHER_CHANCE, _CASES_LEFT_OUT]
        case s.NumberStart(source=s.PastCases()):
            return [_ANOTHER_CASE, _SCALE]
        case s.NumberStart() | s.Estimate():
            return _of_a_range(context)
        case s.Evidence() | s.NumberEvidence() | s.Rating():
            return [_ANOTHER_RATIO, _A_THRESHOLD]
        case s.ChoiceEvidence():
            return [rf"^((?:to |being )?(?:{SETBACK}){_END})", r"^\W*(?:and |but )?((?:for|against) O)"]
    return []


def _of_a_range(context: Context) -> list[str]:
    return [_ANOTHER_RANGE, _ANOTHER_POINT, _MORE_ARITHMETIC, _SCALE, *_other_measures(context)]


def _first_match(patterns: Sequence[str], words: Sequence[Word], options: tuple[str, ...]) -> Sequence[Word]:
    """The clause in which a pattern is found, outside quotes and before any reason."""
    words = list(takewhile(lambda word: word.text not in REASONS, (word for _, word in unquoted(words))))
    spot, shapes = Options(options, direct=False).spot, []
    for at, word in enumerate(words):
        is_option = options and word.text not in SMALL_WORDS and spot(words, at, {"OPTION"}, False)
        shapes.append("N" if word.kind == "NUMBER" else "O" if is_option else word.text.replace(" ", ""))
    shape = " ".join(shapes)
    for pattern in patterns:
        if found := re.search(pattern, shape):
            at = shape.count(" ", 0, found.start(found.lastindex or 0))
            return _to_the_pause(words, at + 1 if words[at].text in PAUSES else at)
    return []


def _refuse_unused_modifiers(clause: Clause, built: Built) -> None:
    is_forecast = isinstance(built.meanings[0], s.Forecast)
    for each in clause.modifiers:
        if each.name in EVERYDAY | {"also"} or each.doubtful or not built.used.isdisjoint(each.words):
            continue
        stands_out = each.first or (each.ends_clause and each.values and not is_forecast)
        if stands_out and (each.values or each.ends_clause):
            require(
                each.name not in (*SHARES, "second_factor"),
                "That has a number for a second option. Give it its own line, or put it in double quotes.",
            )
            raise Refusal(
                f"{clause.typed(each.words)} does not apply to this sort of line. "
                "To keep those words in the label, put them in double quotes."
            )


def _refuse_unread_parts(clause: Clause, meaning: Meaning, rest: Sequence[Word]) -> None:
    """A word of one of the statement's modifiers, close to a value, but in no form that is known."""
    texts = {word.text for word in rest}
    values = {word.text for word in rest if word.kind == "NUMBER" or word.text in NUMBER_WORDS}
    match meaning:
        case s.Start(source=s.Counts(tries=1)):
            keywords, example = {"tries", "attempts"} - {rest[0].text}, "over 3 tries"
        case s.Start(source=s.Rate() | s.Events()) if not (clause.every("ahead") or texts & _OF_THE_RECORD):
            keywords, example = set(filter(days_in, texts)) | {"until", "through"}, "for 3 years"
            values |= {"for", "over", "next"}
        case s.Forecast() | s.NumberStart() if clause.dialect.dated:
            keywords, example, values = set(_OF_NEVER), "never 10%", {"%"}
        case _:
            return
    for at, word in unquoted(rest):
        near = {each.text for each in rest[max(at - _NEARBY, 0) : at + _NEARBY + 1]}
        if word.text in keywords and near & values:
            raise Refusal(
                f"I can't read the part with `{word.text}`. Write it as `{example}`, "
                "or put it in double quotes if it is only a label."
            )
