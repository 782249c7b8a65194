"""Lines that no rule reads, but that were plainly meant as statements: slips, mix-ups and other orders."""

from collections.abc import Iterator
from dataclasses import replace

from bot.language.reading import Context, Line, Unsure
from bot.language.statements.clause import Talk, offer, quote
from bot.language.statements.options import listed
from bot.language.statements.parsing import MODIFIERS, build, parse
from bot.language.statements.portions import stray_portion
from bot.language.tokens.text import Said
from bot.language.tokens.words import PAUSES, SMALL_WORDS, Word, one_slip, split
from core.refusal import Refusal
from core.statements import Ask, Forecast, KindName, TrailLine

_KEYWORDS = (
    *("prior", "base rate", "evidence", "searched", "estimate", "observed", "rule out", "resolve"),
    *("retract", "withdraw", "reopen", "sensitivity", "trend", "path", "risk", "step", "undo", "chart"),
)
OPENERS = frozenset(keyword.split()[0] for keyword in _KEYWORDS)
_UNMISTAKABLE = ("prior", "base rate", "evidence", "rule out")
_FLAGS = frozenset({"independent", "exclusive", "trusted"})
_FAMILIES = frozenset({"normal", "student", "uniform", "beta", "lognormal", "pareto", "lomax"})
_FIRST_PARAMETERS: tuple[list[str], ...] = ([], ["mean"], ["median"], ["df"], ["lo"], ["sd"])
_REPORTS = frozenset({"shows", "suggests", "says", "indicates", "points"})
_SHORT_LINE = 24
_KINDS: dict[KindName, str] = {"yesno": "yes/no", "choice": "choice", "number": "number", "date": "date"}


def takes(ask: Ask) -> str:
    """What a question of this kind can be told."""
    lines = {
        "yesno": "a chance, `prior`, `base rate` or `evidence`",
        "choice": f"chances, `prior`, `base rate`, `evidence` or `rule out` for {listed(ask.options)}",
        "number": "a range, `prior`, `base rate`, `estimate` or `rule out`",
        "date": "a range of dates, `prior`, `base rate`, `estimate` or `rule out`",
    }
    return f"This is a {_KINDS[ask.kind]} question, which takes {lines[ask.kind]}."


def recorded(text: str, context: Context) -> Line | None:
    """The line as the grammar alone would take it, without any question asked."""
    said = Said.of(text)
    parsed = parse(said, split(said.mask), context)
    try:
        return build(*parsed) if parsed and parsed[0].tree.data != "what_if" else None
    except (Talk, Refusal, Unsure):
        return None


def opens_a_statement(text: str, context: Context) -> bool:
    """Whether the grammar would record the line, ask about it or refuse it: anything but let it pass."""
    said = Said.of(text)
    parsed = parse(said, split(said.mask), context)
    try:
        return parsed is not None and (parsed[0].tree.data == "what_if" or bool(build(*parsed)))
    except (Refusal, Unsure):
        return True
    except Talk:
        return False


def _opening(words: list[Word]) -> tuple[str, list[Word]]:
    """The keyword that the line opens with, and the words after it."""
    for length in (1, 2):
        if (keyword := " ".join(word.text for word in words[:length])) in _KEYWORDS:
            return keyword, words[length:]
    return "", words


def offer_spelling(said: Said, words: list[Word], context: Context) -> None:
    """`evidnce 3x`. A real word, as in "estimated 10 to 15 people", is a slip only if no label follows."""
    if _opening(words)[0] or (len(words) > 2 and not any(word.kind != "WORD" for word in words[1:6])):
        return
    for length in range(1, min(len(words), 2) + 1):
        typed = " ".join(word.text for word in words[:length])
        for keyword in _KEYWORDS:
            if not one_slip(typed, keyword) or (
                len(keyword) < 6 and keyword != "prior" and sorted(typed) != sorted(keyword)
            ):
                continue
            corrected = keyword + said.text[words[length - 1].end :]
            line = recorded(corrected, context)
            inflected = typed in (f"{keyword}d", f"{keyword}s", f"{keyword}r", keyword[:-1])
            if line and not (inflected and (line.label or length == len(words))):
                offer(corrected)


def refuse_attempt(said: Said, words: list[Word], context: Context) -> None:
    """A statement for another kind of question, or one whose numbers are in no form that is known."""
    keyword, rest = _opening(words)
    if context.ask.kind == "choice":
        _refuse_stranger(said, keyword, rest, context)
    rest = rest[1:] if rest and rest[0].text == ":" else rest
    if _fits_another_kind(said, words, keyword, context):
        raise Refusal(takes(context.ask))
    if keyword in _UNMISTAKABLE and _opens_with_figures(rest):
        raise Refusal(f"I can't read its numbers. {takes(context.ask)}")
    texts = [word.text for word in rest]
    if keyword in _UNMISTAKABLE and stray_portion(rest) and texts.count("%") > 1:
        raise Refusal(takes(context.ask))
    if keyword == "prior" and texts and texts[0] in _FAMILIES and texts[1:2] in _FIRST_PARAMETERS:
        raise Refusal(f"That distribution needs each of its parameters, with a number. {takes(context.ask)}")


def _refuse_stranger(said: Said, keyword: str, rest: list[Word], context: Context) -> None:
    name = stray_portion(rest) if keyword in (*_UNMISTAKABLE, "searched", "") else []
    if keyword == "rule out" and 0 < len(rest) < 3 and SMALL_WORDS.isdisjoint(word.text for word in rest):
        name = rest
    elif not keyword and name:
        following = rest[len(name) + 1 :]
        remainder = next((word for word in following if word.kind != "SIGN"), None)
        name = name if remainder and recorded(said.text[remainder.start :], context) else []
    if name:
        typed = said.text[name[0].start : name[-1].end]
        raise Refusal(f"{quote(typed)} is not one of the options: {listed(context.ask.options)}.")


def _fits_another_kind(said: Said, words: list[Word], keyword: str, context: Context) -> bool:
    texts = [word.text for word in words[:4]]
    if not (
        "evidence" in texts
        or (any(word.kind == "NUMBER" for word in words[:5]) and (keyword or words[0].kind != "WORD"))
    ):
        return False
    for kind in ("yesno", "number"):
        if kind != context.ask.kind:
            line = recorded(said.text, replace(context, ask=Ask(kind=kind), direct=False))
            if line and isinstance(line.meaning, Forecast):
                return kind == "yesno" or context.ask.kind == "date"
            if line and (
                not line.label
                or (
                    isinstance(line.meaning, TrailLine)
                    and (not keyword or keyword in _UNMISTAKABLE or "±" in texts)
                )
            ):
                return True
    return False


def _opens_with_figures(words: list[Word]) -> bool:
    """Whether a number comes first, and is not just counting something: "prior 2 launches slipped"."""
    at = next((i for i, word in enumerate(words[:3]) if word.kind != "SIGN"), None)
    if (
        at is None
        or words[at].kind != "NUMBER"
        or (at and words[at - 1].text == "-" and words[at - 1].end < words[at].start)
    ):
        return False
    following = words[at + 1 : at + 2]
    return not following or following[0].kind == "SIGN" or following[0].text in ("x", "to", "vs", "of", "in")


def offer_reordering(said: Said, words: list[Word], context: Context) -> None:
    """`evidence: load test passed, 3x` or `prior is 20%`: the numbers are there, but do not come first."""
    for text in _reorderings(said, words) if len(words) <= _SHORT_LINE else ():
        line = recorded(text, context)
        if line and isinstance(line.meaning, TrailLine):
            offer(text)


def _reorderings(said: Said, words: list[Word]) -> Iterator[str]:
    if words[0].text in _FLAGS and len(words) > 2:
        yield f"{said.text[words[1].start :]}, {words[0].text}"
    keyword, rest = _opening(words)
    at = next(
        (
            i
            for i, word in enumerate(rest)
            if word.kind == "NUMBER"
            and (not i or rest[i - 1].end < word.start or rest[i - 1].kind == "SIGN")
            and (not i or rest[i - 1].text not in MODIFIERS)
        ),
        0,
    )
    if not (keyword and at):
        return
    while (
        at > 1 and rest[at - 1].text in ("+", "-", "~", "$", "€", "£") and rest[at - 1].end == rest[at].start
    ):
        at -= 1
    between = [word.text for word in rest[:at]]
    free = [
        word
        for word in rest[at:]
        if word.kind == "WORD"
        and word.text not in ("x", "to", "vs", "of", "in", "out", "against", "bit", "bits")
    ]
    if between in (["is"], ["of"], ["-"], ["is", "about"], ["is", "~"]):
        if not free and (keyword in _UNMISTAKABLE or between == ["-"]):
            yield f"{keyword} {said.text[rest[at].start :]}"
        return
    set_apart = (
        between[-1] in PAUSES
        or rest[at - 1].kind == "ENTRY"
        or between[-1] in _FLAGS
        or between[0] in MODIFIERS
    )
    leads_on = between[0] in SMALL_WORDS and not (between[0] in ("for", "of") and keyword != "risk")
    verb = between[0].endswith("ed") or between[0] in _REPORTS
    brief = len(between) < (9 if keyword == "evidence" else 3) and keyword != "prior" and not verb
    if (
        not (leads_on or free)
        and (set_apart or brief)
        and (keyword in _UNMISTAKABLE or SMALL_WORDS.isdisjoint(between))
    ):
        label = said.words(words[len(words) - len(rest) - 1].end, rest[at].start)
        numbers = said.text[rest[at].start :].rstrip(".)")
        yield f"{keyword} {numbers}{' ' if between[0] == 'against' else ': '}{label}"
