"""Telling a new question's title from a line about a question that exists."""

from bot.language.reading import Context, Moment
from bot.language.sentences import prose
from bot.language.statements import mistakes
from bot.language.statements.clause import quote
from bot.language.tokens.text import Said
from bot.language.tokens.words import VERBS, Word
from core import limits
from core.refusal import Refusal
from core.statements import Ask

_FIRST_PERSON = frozenset({"i", "i'd", "i'm", "my", "maybe", "probably"})


def refuse_without_question(line: Said, words: list[Word], moment: Moment) -> None:
    """`70%` or `evidence 3x` belongs to a question, and should not become one."""
    if any(word.text == "?" for word in words[3:]) or len(line.text) > limits.TITLE_LENGTH:
        return
    figures = all(word.kind in ("NUMBER", "SIGN") for word in words)
    spoken = words[0].text in _FIRST_PERSON and prose.forecast_in(line.mask, False)
    ruled_out = line.mask.lower().startswith(("rule out ", "base rate "))
    if figures or (spoken and spoken.sure) or ruled_out or _is_statement(line.text, moment):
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
        worded = claims and "%" not in texts and texts[0] not in mistakes.OPENERS
    return worded and not _is_statement(line.text[words[0].start :], moment)


def _is_statement(text: str, moment: Moment) -> bool:
    contexts = (Context(Ask(kind=kind), None, moment, direct=False) for kind in ("yesno", "number", "date"))
    return any(mistakes.opens_a_statement(text, context) for context in contexts)
