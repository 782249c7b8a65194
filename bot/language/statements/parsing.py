"""From a line to a clause, with the grammar of its question's kind. A slip is mended among the tokens."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from bot.language.grammar.parser import Phrase
from bot.language.reading import Context
from bot.language.statements.clause import Clause
from bot.language.statements.dialects import DIALECTS, dialect_of
from bot.language.statements.modifiers import Modifier, modifiers
from bot.language.statements.options import Options, emoji_in
from bot.language.tokens.english import PAUSES, SMALL_WORDS, words_in
from bot.language.tokens.lexer import Word, joined, one_slip, split, split_keeping, unquoted
from bot.language.tokens.text import TextLine
from core import limits

UNMISTAKABLE = ("prior", "base rate", "evidence", "rule out")
FORECASTS = ("forecast", "point_forecast", "formula_forecast")

_TOO_EVERYDAY = words_in("""
    not_yet trust why what_if table still_my_view resolved criteria reveal delete_question owner
    add_option catch_up closes title tags chance_of chance_between depends_on only_if unconditional choose
    slide similar_questions my_score show_reasons reveal_risks next_round premortem reason
    repeat stop_repeating base_rate_like
""")
"""Rules whose words are so common in talk that a line is only theirs if it is typed exactly."""
_NUMBERED = re.compile(
    r"(?i)\W*(?:(?:path|risk) +\d\d?(?:: |[.)]? )|step +\d\d?(?::|[.)]? | - )) *(?=~?\d[\d.]* ?%)"
)
_SIGNS_OF_A_FIGURE = words_in("+ - ~ $ € £")
_SHORT_LINE = 24


@cache
def keywords() -> list[str]:
    """The words that open a statement of any kind, even one that is misspelt or cannot be read.

    They are the names of the grammars' rules, where a rule opens with its name, and a decomposition's parts.
    """
    found = set(DIALECTS["yesno"].grammar().spellings("PART"))
    for parser in (dialect.grammar() for dialect in DIALECTS.values()):
        names = (rule.replace("_", " ") for rule in parser.rules("line") - _TOO_EVERYDAY)
        found.update(name for name in names if parser.may_open("line", split(name)))
    return sorted(found)


class Parsed(NamedTuple):
    """A line, its words, and the statement that it opens with, if any."""

    said: TextLine
    words: Sequence[Word]
    clause: Clause | None


def parsed(said: TextLine, context: Context) -> Parsed:
    """A line as the grammar reads it. Said to the bot, one that is all in quotes is read without them."""
    words = words_of(said, context) if len(said.text) <= limits.LINE_LENGTH else []
    if context.direct and len(words) > 2 and words[-1].text == '"' and not any(unquoted(words)):
        return parsed(TextLine.of(said.text[words[0].end : words[-1].start].replace('"', "")), context)
    return Parsed(said, words, _parse(said, words, context) if words else None)


def words_of(said: TextLine, context: Context) -> list[Word]:
    """A line's words, with any emoji that name an option."""
    return split_keeping(said, emoji_in(context.ask.options))


def _parse(said: TextLine, words: Sequence[Word], context: Context) -> Clause | None:
    """The statement that a line opens with, as it was typed or else with one slip mended."""
    if numbering := _NUMBERED.match(said.mask):  # `Step 1: 80% design`
        unnumbered = [words[0], *(word for word in words if word.start >= numbering.end())]
        return _clause(said, unnumbered, context, mended=True)
    if clause := _clause(said, words, context):
        return clause
    for mended in _respelled(words):
        if clause := _clause(said, mended, context, mended=True):
            return clause
    for mended, figures_end in _reordered(words):
        clause = _clause(said, mended, context, mended=True)
        if clause and figures_end in clause.used(*(each.name for each in clause.modifiers)):
            return clause
    return None


def _clause(
    said: TextLine, words: Sequence[Word], context: Context, *, mended: bool = False
) -> Clause | None:
    lead_in = dialect_of(context).grammar().read("lead_in", words)
    phrase = _opening(said, words, lead_in.stop, context) if lead_in else None
    if phrase is None or phrase.tree.data not in FORECASTS:
        lead_in, phrase = None, _opening(said, words, 0, context)
    if phrase is None:
        return None
    found = modifiers_after(said, words, phrase.stop, context)
    rule, lead = str(phrase.tree.data), str(lead_in.tree.data) if lead_in else ""
    return Clause(said, context, words, rule, phrase.tree.children, phrase.stop, found, lead, mended)


def _opening(said: TextLine, words: Sequence[Word], at: int, context: Context) -> Phrase | None:
    parser, names = dialect_of(context).grammar(), context.ask.options
    if not names:
        return parser.read("line", words, at, dialect_of(context).spotter(said))
    # An option may be called "Evidence" or "50". If its name leads nowhere, the word is a keyword after all.
    first = parser.read("line", words, at, Options(names, direct=context.direct).spot)
    if first and (first.stop == len(words) or first.tree.data == "payoff"):
        return first
    second = parser.read("line", words, at, Options(names, direct=context.direct, before_keywords=False).spot)
    return second if second and (not first or second.stop > first.stop) else first


def modifiers_after(said: TextLine, words: Sequence[Word], at: int, context: Context) -> list[Modifier]:
    """The modifiers among a line's words from a position on."""
    return modifiers(dialect_of(context).grammar(), words, at, dialect_of(context).spotter(said))


def only_modifies(said: TextLine, words: Sequence[Word], context: Context) -> bool:
    """Whether a line is nothing but modifiers, such as `never 10%` or `against`."""
    found = modifiers_after(said, words, 0, context) if len(words) <= _SHORT_LINE else []
    if not found or found[0].words[0] != words[0] or found[0].doubtful:
        return False
    covered = {word for each in found for word in each.words}
    return found[0].name not in ("lone_level", "lone_for", "also") and all(
        w in covered or w.kind == "SIGN" for w in words
    )


def keyword_of(words: Sequence[Word]) -> tuple[str, Sequence[Word]]:
    """The keyword that a line opens with, if any, and the words after it."""
    for length in (1, 2):
        if (keyword := " ".join(word.text for word in words[:length])) in keywords():
            return keyword, words[length:]
    return "", words


def _respelled(words: Sequence[Word]) -> Iterator[list[Word]]:
    """`evidnce 3x`. In a short keyword only two letters swapped are a slip, since `stop` is a word too."""
    if keyword_of(words)[0] or (len(words) > 2 and all(word.kind == "WORD" for word in words[1:6])):
        return
    for length in range(1, min(len(words), 2) + 1):
        typed = " ".join(word.text for word in words[:length])
        for keyword in keywords():
            swapped = sorted(typed) == sorted(keyword)
            if one_slip(typed, keyword) and (len(keyword) > 5 or keyword == "prior" or swapped):
                start, end = words[0].start, words[length - 1].end
                yield [*(Word("WORD", part, start, end) for part in keyword.split()), *words[length:]]


def _reordered(words: Sequence[Word]) -> Iterator[tuple[list[Word], Word]]:
    """`evidence: load test passed, 3x` with its figures first, and the last of those that must be read."""
    if words[0].text in ("independent", "exclusive", "trusted") and len(words) > 2:
        yield [*words[1:], Word("SIGN", ",", 0, 0), words[0]], words[1]
    keyword, rest = keyword_of(words)
    if not keyword or not rest or rest[0].kind == "NUMBER" or len(words) > _SHORT_LINE:
        return
    last = next((word for word in reversed(rest) if word.text not in PAUSES), rest[-1])
    for at in range(1, len(rest)):
        word, before = rest[at], rest[at - 1]
        opens = word.kind == "NUMBER" or word.text in _SIGNS_OF_A_FIGURE
        if opens and not joined(before, word) and _may_come_first(keyword, rest[:at]):
            yield [*words[: len(words) - len(rest)], *rest[at:], Word("SIGN", ",", 0, 0), *rest[:at]], last


def _may_come_first(keyword: str, between: Sequence[Word]) -> bool:
    """Whether words before the figures are a label, and not a sentence such as "risk dropped 20%"."""
    texts = [word.text for word in between]
    if texts[0] in ("is", "of") and len(texts) < 3:
        return keyword in UNMISTAKABLE
    could_be_a_sentence = texts if keyword not in UNMISTAKABLE else set(texts[:1]) - {"for"}
    if not SMALL_WORDS.isdisjoint(could_be_a_sentence):
        return False
    is_a_verb = texts[0].endswith(("ed", "ows", "ests", "ays", "ates"))
    brief = len(texts) < (9 if keyword == "evidence" else 3) and keyword != "prior" and not is_a_verb
    return brief or texts[-1] in PAUSES
