"""Lines that no rule reads, but that were plainly meant as statements."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from bot.language.examples import with_options
from bot.language.reading import Context
from bot.language.statements.dialects import dialect_of
from bot.language.statements.families import FAMILIES
from bot.language.statements.formula_words import formula_at
from bot.language.statements.options import Options, stranger_in, unknown
from bot.language.statements.parsing import UNMISTAKABLE, keyword_of
from bot.language.tokens.english import PAUSES, REASONS, SMALL_WORDS, words_in
from bot.language.tokens.lexer import Word, text_at
from bot.language.tokens.text import TextLine
from core.kinds import KINDS
from core.refusal import Refusal, require
from core.statements import Ask

_IN_A_FIGURE = words_in("x to vs of in bit bits")


def refuse_attempt(said: TextLine, words: Sequence[Word], context: Context) -> None:
    """Refuse a statement for another kind of question, or one whose figures are in no form that is known."""
    ask, (keyword, rest) = context.ask, keyword_of(words)
    rest = rest[1:] if text_at(rest, 0) == ":" else rest
    texts, takes = [word.text for word in rest], dialect_of(context).takes()
    if ask.options:
        _refuse_change_of_options(said, ask)
    if not KINDS[ask.kind].is_forecast:
        _refuse_unknown_option(said, words, context)
        _refuse_forecast(words, context)
    elif ask.options and keyword in (*UNMISTAKABLE, "searched"):
        is_one_name = keyword == "rule out" and 0 < len(rest) < 3 and SMALL_WORDS.isdisjoint(texts)
        if name := rest if is_one_name else stranger_in(rest):
            raise unknown(said, name, ask.options)
    if keyword in UNMISTAKABLE:
        has_figures = _opens_with_figures(rest) or (stranger_in(rest) and texts.count("%") > 1)
        require(not has_figures, f"I can't read its numbers. {takes}")
    if keyword == "prior" and text_at(rest, 0) in FAMILIES:
        is_a_sentence = len(rest) >= 8 or not SMALL_WORDS.isdisjoint(texts)
        require(is_a_sentence, f"That distribution needs each of its parameters, with a number. {takes}")
    only_figures = all(word.kind in ("NUMBER", "SIGN") or word.text in _IN_A_FIGURE for word in rest)
    is_statement = (keyword and ((only_figures and "of" not in texts) or "±" in texts[:4])) or (
        only_figures and texts[1:] == ["%"]
    )
    is_bits = only_figures and texts[:1] in (["+"], ["-"]) and texts[-1] in ("bit", "bits")
    require(not ((is_statement and _opens_with_figures(rest)) or is_bits), takes)


def _refuse_change_of_options(said: TextLine, ask: Ask) -> None:
    if added := re.fullmatch(r"(?i)(?:please )?add (.+) (?:as an?|to the) (?:option|choice)s?\W*", said.text):
        raise Refusal("To add an option, put its name last.", f"add option {added[1]}")
    named = re.fullmatch(r"(?i)(?:please )?(?:remove|delete|drop) (?:the )?option:? (.+?)\.?", said.text)
    is_removal = named and named[1].lower() in map(str.lower, ask.options)
    instead = with_options("rule out Acme", ask) if KINDS[ask.kind].is_forecast else ""
    require(not is_removal, "An option cannot be removed.", instead)


def _refuse_unknown_option(said: TextLine, words: Sequence[Word], context: Context) -> None:
    """Refuse a payoff or a choice that names no option."""
    options, texts = context.ask.options, [word.text for word in words]
    if "=" in texts[1:4]:
        at = texts.index("=")
        is_a_sum = formula_at(words, at + 1) and SMALL_WORDS.isdisjoint(texts[:at])
        if is_a_sum and words[0].kind == "WORD":
            raise unknown(said, words[:at], options)
    if texts[:1] == ["choose"] and 1 < len(words) < 4 and SMALL_WORDS.isdisjoint(texts):
        name = said.mask[words[1].start :]
        if context.direct or name[0].isupper() or get_close_matches(name.title(), options):
            raise unknown(said, words[1:], options)


def _refuse_forecast(words: Sequence[Word], context: Context) -> None:
    """Refuse what a choice question would take: `Buy 60%`, "I'd say 70%" or `rule out Buy`."""
    spot, (keyword, rest) = Options(context.ask.options, direct=False).spot, keyword_of(words)
    lead_in = dialect_of(context).grammar().read("lead_in", words)
    at = lead_in.stop if lead_in and lead_in.tree.data == "clear" else 0
    if at < len(words) and (named := spot(words, at, {"OPTION"}, False)):
        at = named[2]
    ending = words[at + 2 : at + 3]
    ends = not ending or ending[0].text in PAUSES | REASONS or spot(ending, 0, {"OPTION"}, False)
    is_a_forecast = at and text_at(words, at + 1) == "%" and ends
    is_for_a_choice = keyword in UNMISTAKABLE and len(rest) == 1 and spot(rest, 0, {"OPTION"}, False)
    require(not (is_a_forecast or is_for_a_choice), dialect_of(context).takes())


def _opens_with_figures(words: Sequence[Word]) -> bool:
    """Whether a number comes first, and is not just counting something: "prior 2 launches slipped"."""
    at = next((i for i, word in enumerate(words[:3]) if word.kind != "SIGN"), None)
    if at is None or words[at].kind != "NUMBER":
        return False
    after_a_dash = at > 0 and words[at - 1].text == "-" and words[at - 1].end < words[at].start
    following = words[at + 1 : at + 2]
    return not after_a_dash and (
        not following or following[0].kind == "SIGN" or following[0].text in _IN_A_FIGURE
    )
