"""Statements that do not lie one to a line: two on one line, one over several, and pasted figures."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from bot.language.grammar.values import Spelled
from bot.language.reading import Context
from bot.language.statements.clause import Clause
from bot.language.statements.dialects import dialect_of
from bot.language.statements.intent import Rest
from bot.language.statements.parsing import FORECASTS, Parsed, keywords, only_modifies, parsed
from bot.language.tokens.english import CONDITIONS, REASONS, VERBS, words_in
from bot.language.tokens.lexer import text_at, unquoted
from bot.language.tokens.text import TextLine

_BREAKS = words_in("; . , and or then also plus")
_STRENGTHS = words_in("weak moderate strong very")
_SIDES = words_in("below under before above over after < > less more")
_FREE_TEXT = words_in("what_if title criteria tags closes add_option change_kind premortem reason repeat")
_LISTED = {"evidence": (";",)} | dict.fromkeys(("base", "path", "risk", "step"), (";", ",", "and"))
_AFTER_A_FIGURE = words_in("% / x of in")
_JOINT = re.compile(r"(?:[ ;.,]|\b(?:and|or|then|also|plus)\b){1,12}$")
_ARITHMETIC = re.compile(r"[*/÷^] ?(?:\d*\.\d+\b.*|[\d.]+ ?[%x]?)|[+-] ?[\d.]+ ?%")
_ARITHMETIC_ON_RANGES = re.compile(rf"{_ARITHMETIC.pattern}|[*/÷×] ?[$€£(]*\d.*")
_MOST_JOINED = 25
_MOST_PIECES = 10


def statements_among(lines: Sequence[TextLine], context: Context) -> Iterator[Parsed]:
    """A message's lines. In a thread, bare figures under a heading or in a list are pasted data."""
    found = _joined(lines, context)
    is_list = len(found) > 1 and sum(map(_is_bare_figure, found)) > 1
    for above, line in zip([None, *found], found, strict=False):
        is_headed = above is not None and _is_heading(above, context)
        is_data = (is_list or is_headed) and _is_bare_figure(line) and not context.direct
        yield Parsed(line.said, [], None) if is_data else line


def _joined(lines: Sequence[TextLine], context: Context) -> list[Parsed]:
    """The lines, with one that only continues the statement above, such as `never 10%`, joined to it."""
    found: list[Parsed] = []
    count = 0
    for said in lines:
        line, above = parsed(said, context), found[-1].clause if found else None
        more = _continuation(above, line) if above and count < _MOST_JOINED else ""
        if above and more:
            found[-1] = parsed(TextLine.of(f"{above.said.text}, {more}", above.said.bullet), context)
        else:
            found.append(line)
        count = count + 1 if more else 0
    return found


def _continuation(above: Clause, line: Parsed) -> str:
    """A line's text, if it belongs to the one above. Outside a list, the star of `* 0.5` is no bullet."""
    if _continues(above, line):
        return line.said.text
    as_typed = line.said.bullet + line.said.text
    pattern = _ARITHMETIC_ON_RANGES if above.rule == "formula_prior" or above.has("range") else _ARITHMETIC
    return as_typed if not above.said.bullet and pattern.fullmatch(as_typed) else ""


def _continues(above: Clause, line: Parsed) -> bool:
    """Options listed one to a line are one forecast, and not each a forecast that replaces the last."""
    if above.context.ask.options and line.clause and line.clause.rule == "forecast":
        opens_a_list = above.rule in ("prior", "base_rate") and len(above.figures(Spelled)) == 1
        return (above.rule == "forecast" or opens_a_list) and not line.clause.lead_in
    if line.clause and line.clause.rule != "point_forecast":
        return False
    is_a_condition = text_at(line.words, 0) in CONDITIONS and above.rule in FORECASTS
    return is_a_condition or only_modifies(line.said, line.words, above.context)


def _is_heading(line: Parsed, context: Context) -> bool:
    """Whether a line of talk names the figures under it. "My forecast:" does not make them talk."""
    is_lead_in = dialect_of(context).grammar().read("lead_in", line.words) is not None
    return line.clause is None and line.said.mask.rstrip().endswith(":") and not is_lead_in


def _is_bare_figure(line: Parsed) -> bool:
    """Whether a line is a number or a range, with no word to say that it is a forecast."""
    if not (REASONS | VERBS).isdisjoint(word.text for word in line.words):
        return False
    if line.clause is None:
        return len(line.words) == 2 and line.words[1].text == "%"
    clause = line.clause
    is_short = len(line.words) <= clause.stop + 1 or Rest(line.words[clause.stop :]).set_off
    return clause.rule in FORECASTS and is_short and not (clause.lead_in or clause.context.ask.options)


def cut_apart(line: Parsed) -> list[TextLine]:
    """The pieces of a line in which further statements may begin, or nothing."""
    if line.clause is None or line.clause.rule in _FREE_TEXT or line.clause.mended:
        return []
    text, cuts = line.said.text, list(_cuts(line.clause))[:_MOST_PIECES]
    starts = [(0, ""), *cuts, (len(text), "")]
    pieces = [keyword + text[start:end] for (start, keyword), (end, _) in pairwise(starts)]
    return [TextLine.of(_JOINT.sub("", piece)) for piece in pieces] if cuts else []


def _cuts(clause: Clause) -> Iterator[tuple[int, str]]:
    """Where another statement may begin, and the keyword that it would share with the first."""
    words, opener = clause.words, clause.words[0].text
    keyword = {"base": "base rate", "ruled": "rule out", "rule": "rule out"}.get(opener, opener)
    for at, word in unquoted(words):
        before = text_at(words, at - 1)
        if at < clause.stop or before in _STRENGTHS:
            continue
        apart = before in _BREAKS or at == clause.stop
        if _opens_another(clause, at, apart):
            yield word.start, ""
        elif apart and word.text in _SIDES and keyword == "rule out":
            yield word.start, "rule out "
        elif word.kind == "NUMBER" and text_at(words, at + 1) in _AFTER_A_FIGURE and opener in _openers():
            if before in _LISTED.get(opener, ()):
                yield word.start, f"{keyword} "
            elif before == ";":
                yield word.start, ""


def _opens_another(clause: Clause, at: int, apart: bool) -> bool:
    """After a forecast, `because base rate 3/10` is only a reason."""
    word, ahead = clause.words[at].text, clause.words[at : at + 8]
    if not any(each.kind in ("NUMBER", "ENTRY") or each.text == "evidence" for each in ahead):
        return False
    if word in ("prior", "base", "evidence", "rule") and clause.rule not in FORECASTS:
        return True
    if word in ("i", "i'd", "i'm"):
        return clause.words[at - 1].text in (";", ".") and clause.rule not in FORECASTS
    is_bits = word in ("+", "-") and text_at(ahead, 2).startswith(("bit", "duobel", "db"))
    return apart and (word in _openers() or is_bits)


@cache
def _openers() -> frozenset[str]:
    """The words that a statement can begin with."""
    return _STRENGTHS | {keyword.split()[0] for keyword in keywords()}
