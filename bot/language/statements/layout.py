"""Statements that do not lie one to a line: two on one line, one over two lines, and pasted figures."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.language.reading import Choice, Context, Unsure
from bot.language.sentences import prose
from bot.language.sentences.claims import HEADING
from bot.language.statements import mistakes
from bot.language.statements.parsing import only_modifies, parse
from bot.language.tokens.text import Said
from bot.language.tokens.vocabulary import MEASURE, has
from bot.language.tokens.words import REASONS, VERBS, Word, split
from core import limits

_BREAKS = frozenset({";", ".", ",", "and", "or", "then", "also", "plus"})
_STRENGTHS = frozenset({"weak", "moderate", "strong", "very"})
_OPENERS = mistakes.OPENERS | _STRENGTHS | {"+", "-"}
_ALWAYS_OPENERS = frozenset({"prior", "base", "evidence", "rule"})
_SIDES = frozenset({"below", "under", "before", "above", "over", "after", "<", ">", "less", "more"})
_FREE_TEXT = frozenset({"what_if", "title", "criteria", "tags", "resolve", "resolved", "closes"})
_SENTENCE_WORDS = REASONS | VERBS
_LISTED = {"evidence": (";",)} | dict.fromkeys(("path", "risk", "step"), (";", ","))
_MOST_JOINED = 5
_BITS = re.compile(r"\d ?(?:bit|duobel|deci|db)", re.IGNORECASE)
_FIGURE = re.compile(r"[~<>$€£+\- ]*\.?\d")


def joined(lines: Iterable[Said], context: Context) -> Iterator[Said]:
    """The lines, with one that only modifies the statement above, such as `never 10%`, joined to it."""
    above, count = None, 0
    for line in lines:
        if above and count < _MOST_JOINED and _continues(above, line, context):
            above, count = Said.of(f"{above.text}, {line.text}"), count + 1
            continue
        if above:
            yield above
        above, count = line, 0
    if above:
        yield above


def _continues(above: Said, line: Said, context: Context) -> bool:
    if len(above.text) + len(line.text) > limits.LINE_LENGTH or not (words := split(line.mask)):
        return False
    return only_modifies(line, words, context) and mistakes.opens_a_statement(above.text, context)


def is_heading(line: Said) -> bool:
    """Whether a line of talk names the figures under it. "My forecast:" does not make them talk."""
    plain = line.mask.lower().strip()
    if plain.endswith(":"):
        return not (
            re.fullmatch(HEADING, plain.rstrip(": ")) or has("i|my forecast|^updat(?:e|ed|ing)", plain)
        )
    words = plain.split()[:5]
    return len(words) < 4 and VERBS.isdisjoint(words) and has(f"^{MEASURE}|{MEASURE}$", plain)


def is_bare_figure(line: Said, context: Context) -> bool:
    """Whether a line is a number or a range, with no word to say that it is a forecast."""
    if len(line.text) > limits.LINE_LENGTH or not _SENTENCE_WORDS.isdisjoint(line.mask.lower().split()):
        return False
    if _FIGURE.match(line.mask) and not _BITS.search(line.mask):
        return context.ask.kind != "choice" or not any(map(str.isalpha, line.mask))
    parsed = context.ask.kind == "date" and (words := split(line.mask)) and parse(line, words, context)
    return bool(parsed and parsed[0].tree.data in ("forecast", "point_forecast") and not parsed[1].lead_in)


def offer_split(line: Said, words: list[Word], rule: str, stop: int, context: Context) -> None:
    """Ask about a label that holds a further statement: `prior 20%; evidence 3x`."""
    cuts = [] if rule in _FREE_TEXT else list(_cuts(line, words, stop, rule))[: limits.LINES_PER_MESSAGE]
    if not cuts:
        return
    overheard = replace(context, direct=False)
    ends = [words[at].start for at, _ in cuts[1:]] + [len(line.text)]
    kept = [
        (at, keyword)
        for (at, keyword), end in zip(cuts, ends, strict=True)
        if _is_statement(keyword + _trimmed(line.text[words[at].start : end]), overheard)
    ]
    starts = [0, *(words[at].start for at, _ in kept), len(line.text)]
    keywords = ["", *(keyword for _, keyword in kept)]
    parts = [each + _trimmed(line.text[starts[i] : starts[i + 1]]) for i, each in enumerate(keywords)]
    if kept and mistakes.opens_a_statement(parts[0], context):
        label = line.text[starts[1] :].replace('"', "'")
        raise Unsure(
            f"Is that {len(parts)} statements?",
            Choice("Yes, record each", "\n".join(parts)),
            Choice("No, the rest is a label", f'{line.text[: starts[1]]}"{label}"'),
        )


def _cuts(line: Said, words: list[Word], stop: int, rule: str) -> Iterator[tuple[int, str]]:
    """Where another statement may begin, and the keyword that it would share with the first."""
    quoted = False
    anywhere = () if rule.endswith("forecast") else _ALWAYS_OPENERS  # "70% because base rate 3/10"
    for at in range(stop, len(words)):
        word, before = words[at], words[at - 1].text
        quoted ^= word.text == '"'
        if quoted or before in _STRENGTHS:
            continue
        apart = before in _BREAKS or at == stop
        if word.text in (_OPENERS if apart else anywhere) or (
            before in (";", ".") and word.text in ("i", "i'd", "i'm")
        ):
            yield at, ""
        elif apart and word.text in _SIDES and words[0].text in ("rule", "ruled"):
            yield at, "rule out "
        elif word.kind == "NUMBER" and before in _LISTED.get(words[0].text, ()):
            yield at, f"{line.text[words[0].start : words[0].end]} "


def _trimmed(part: str) -> str:
    return re.sub(r"(?:[ ;.,]|\b(?:and|or|then|also|plus)\b){1,12}$", "", part)


def _is_statement(text: str, context: Context) -> bool:
    if text[0] in "+-" and not _BITS.search(text):
        return False
    if mistakes.opens_a_statement(text, context):
        return any(map(str.isdigit, text)) or "evidence" in text.lower()
    found = context.ask.kind == "yesno" and prose.forecast_in(" ".join(Said.of(text).mask.split()), False)
    return bool(found and found.sure)
