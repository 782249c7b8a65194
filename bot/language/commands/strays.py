"""Telling a new question's title from a line about a question that exists."""

from bot.language.reading import Moment
from bot.language.statements.lines import opens_a_statement
from bot.language.statements.parsing import keyword_of
from bot.language.tokens.english import VERBS
from bot.language.tokens.lexer import Word
from bot.language.tokens.text import Said, quote
from core import limits
from core.refusal import Refusal

_FIRST_PERSON = frozenset({"i", "i'd", "i'm", "my", "maybe", "probably"})


def refuse_without_question(line: Said, words: list[Word], moment: Moment) -> None:
    """`70%` or `evidence 3x` belongs to a question, and should not become one."""
    if any(word.text == "?" for word in words[3:]) or len(line.text) > limits.TITLE_LENGTH:
        return
    figures = all(word.kind in ("NUMBER", "SIGN") for word in words)
    spoken = words[0].text in _FIRST_PERSON and any(word.text == "%" for word in words[:6])
    ruled_out = line.mask.lower().startswith(("rule out ", "base rate "))
    if figures or spoken or ruled_out or opens_a_statement(line.text, moment):
        raise Refusal(
            f"{quote(line.text)} is about a question. Put its number first, or reply in its thread.",
            f"Q12 {line.text[:100]}",
        )


def is_title(line: Said, words: list[Word], moment: Moment) -> bool:
    """Whether the words after Q1 to Q4 make it a quarter, as in "Q3 revenue above 2M?"."""
    words = [word for word in words if word.text not in (":", "-", ",")]
    texts = [word.text for word in words]
    if len(words) < 2 or texts[0] in _FIRST_PERSON:
        return False
    if "?" in texts:
        worded = sum(word.kind == "WORD" for word in words[: texts.index("?")]) > 1 or texts[1] in "<>"
    else:
        claims = not (VERBS | {"by", "options"}).isdisjoint(texts[1:])
        worded = claims and "%" not in texts and not keyword_of(words)[0]
    return worded and not opens_a_statement(line.text[words[0].start :], moment)
