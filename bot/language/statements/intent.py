"""Whether a line in a thread was meant for the bot, or only opens like a statement: "step 2 is done".

What is taken for talk here goes on to the sentence reader.
"""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

from lark import Tree

from bot.language.grammar.values import Amount, Spelled, days_in
from bot.language.statements import managing
from bot.language.statements.clause import Clause
from bot.language.statements.gate import straight_after
from bot.language.statements.modifiers import BETWEEN_SHARES, SHARES
from bot.language.statements.options import stranger_in
from bot.language.statements.points import is_weekday
from bot.language.statements.variants import figures, foreign_unit
from bot.language.tokens.english import COMPARATIVES, PAUSES, PRONOUNS, REASONS, SMALL_WORDS, VERBS, words_in
from bot.language.tokens.lexer import Word, text_at


class Intent(IntEnum):
    """How surely a line is a statement."""

    TALK = 0
    UNSURE = 1
    MEANT = 2


TALK, UNSURE, MEANT = Intent

ONLY_ALONE = words_in("why table chart sensitivity undo still_my_view reveal delete_question catch_up")
"""The rules that nothing may follow, even when they are said to the bot."""
_PROGRESS = words_in("done complete completed finished left remaining now next")
_JOKING = words_in("lol lmao haha jk kidding")
_QUESTION_WORDS = words_in("will which when how what who where by")
_CLOCK = re.compile(r"(?i)\d ?[ap]m\b|\d:\d\d|\bnoon")
_OPENING_HOURS = re.compile(rf"{_CLOCK.pattern}|^at |\b(?:today|tonight|tomorrow)\b")


class Rest(NamedTuple):
    """The words that follow a statement and its modifiers."""

    words: Sequence[Word]

    @property
    def next(self) -> str:
        """The first of them, or nothing."""
        return text_at(self.words, 0)

    @property
    def alone(self) -> bool:
        """Whether nothing follows but punctuation."""
        return all(word.text in PAUSES or word.text == "?" for word in self.words)

    @property
    def questioned(self) -> bool:
        """Whether the line is put as a question: `prior 20%?` or `prior 20%, right?`."""
        return 0 < len(self.words) <= 4 and any(word.text == "?" for word in self.words[-2:])

    @property
    def set_off(self) -> bool:
        """Whether what follows is a separate remark, and not the rest of a sentence about something else."""
        return self.alone or self.next in PAUSES | REASONS or self.words[0].kind == "LINK"

    @property
    def compares(self) -> bool:
        """Whether the numbers measure something else, as in "3 dB louder" or "2x as slow as before"."""
        following = [word.text for word in self.words[:3]]
        return self.next in COMPARATIVES or following[1:2] == ["than"] or following[::2] == ["as", "as"]


def intent(clause: Clause, rest: Rest) -> Intent:
    """How surely a clause is a statement, given what follows it."""
    if clause.rule in ONLY_ALONE and not (rest.alone or clause.after.lower().strip(", ") == "please"):
        return TALK
    if clause.context.direct:
        return _either(clause.rule not in ("withdraw", "reopen", "not_yet") or rest.set_off)
    if rest.next == "?" and (not rest.alone or rest.words[-1].text == "!"):  # "rule out Acme? seems early"
        return TALK
    if foreign_unit(clause) or (clause.mended and _is_inflected(clause, rest)):
        return TALK
    found = _BY_RULE.get(clause.rule, _keyword)(clause, rest)
    if found is MEANT and clause.rule not in ("title", "chance_of") and _is_doubtful(clause, rest):
        return UNSURE
    return found


def _is_doubtful(clause: Clause, rest: Rest) -> bool:
    """Questioned, hedged, joking, without a percent sign, or the first to be given in a unit of time."""
    ask = clause.context.ask
    unmarked = ask.kind == "yesno" and any(each.unmarked for each in figures(clause, Spelled))
    timed = ask.kind == "number" and not ask.unit and any(days_in(a.unit) for a in figures(clause, Amount))
    return (
        rest.questioned or clause.lead_in == "hedged" or clause.words[-1].text in _JOKING or unmarked or timed
    )


def _is_inflected(clause: Clause, rest: Rest) -> bool:
    """A real word, as in "estimated 10 to 15 people", is a slip only if figures follow and no label."""
    keyword, word = (
        clause.words[0].text,
        clause.said.mask[clause.words[0].start : clause.words[0].end].lower(),
    )
    inflected = word in (f"{keyword}d", f"{keyword}s", f"{keyword}r", keyword[:-1])
    return inflected and (not rest.alone or len(clause.words) == 1)


def _either(is_meant: object, otherwise: Intent = TALK) -> Intent:
    return MEANT if is_meant else otherwise


def _keyword(clause: Clause, rest: Rest) -> Intent:
    """A label may run straight on from `evidence 3x`, though not as in "base rate 20% is too low"."""
    return _either(rest.next not in VERBS, UNSURE)


def _alone(clause: Clause, rest: Rest) -> Intent:
    """Neither "why?" nor "why 2019" is a command, and `not yet` is also an everyday answer."""
    if not rest.alone or rest.questioned or (clause.rule == "why" and rest.next in ("...", "!")):
        return _either(rest.next in (",", "please") and not rest.questioned and clause.rule in ONLY_ALONE)
    if clause.rule == "not_yet":
        return TALK if clause.context.ask.kind == "number" else _either(clause.every("replaces"), UNSURE)
    return _either(not (clause.rule == "why" and len(clause.words[-1].text) > 3 and clause.parts))


def _set_off(clause: Clause, rest: Rest) -> Intent:
    return _either(rest.set_off)


def _with_a_reason(clause: Clause, rest: Rest) -> Intent:
    """`reopen`, but not "reopen the ticket"."""
    if rest.questioned or not rest.set_off:
        return TALK
    return _either(rest.alone or rest.next in REASONS, UNSURE)


def _bare_strength(clause: Clause, rest: Rest) -> Intent:
    """`+2 bits customer signed` and `3x for Acme`, but not "+2 bits of feedback" or "E2 2x slower"."""
    if rest.set_off or rest.next in ("they", "they're", "he", "she", "we", "we're"):
        return MEANT
    if (
        rest.compares
        or rest.next in VERBS | {"of"}
        or (clause.rule == "impression_of" and rest.next in PRONOUNS)
    ):
        return TALK
    is_impression = any(isinstance(part, Tree) and part.data == "impression" for part in clause.parts)
    if is_impression and (clause.rule == "rating" or clause.parts[-1] is None or len(clause.parts) == 1):
        return TALK
    return _either(clause.rule in ("bare_bits", "rating"), UNSURE)


def _forecast(clause: Clause, rest: Rest) -> Intent:
    """A figure by itself, or with a remark. One that runs on into a sentence is the other reader's."""
    stray = straight_after(rest.words)
    if stray and (
        rest.next == "->" or (rest.words[0].start == clause.end and " " not in clause.typed(rest.words[:2]))
    ):
        return TALK  # an update such as "60% -> 45%", or a version, a score or a telephone number
    listing = rest.next in BETWEEN_SHARES and clause.context.ask.options and stranger_in(rest.words)
    if not (rest.set_off or stray or listing):
        return TALK
    if clause.context.ask.kind == "yesno":
        return (
            MEANT
            if clause.lead_in and clause.parts[0].form != "odds"
            else _bare_chance(clause.parts[0], rest)
        )
    return _shares(clause, rest) if clause.context.ask.options else _range(clause, rest)


def _bare_chance(chance: Spelled, rest: Rest) -> Intent:
    """Hold back what people also type for other reasons: `70`, `100%`, `1:1`, `3/4`, `9 to 5`, `10:30`."""
    typed = f"{chance.first}{chance.joint}{chance.second or ''}"
    first, last = chance.numbers[0], chance.numbers[-1]
    if chance.form == "odds":
        clock = not chance.side and bool(re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d", typed))
        loose = chance.joint == "to" and not chance.side
        talk = (clock and (first != 1 or last < 10)) or (
            loose and min(first, last) > 2 and first + last != 100
        )
        doubtful = clock or (not chance.side and first == last) or (loose and last != 1)
    elif chance.form == "fraction":
        is_date = chance.joint == "/" and first <= 12 and 10 < last <= 31 and last % 5 > 0
        talk = is_date or (first > last and first + last != 100)
        doubtful = chance.joint in ("/", "of") and typed != "50/50"
    else:
        talk = not chance.percent and (last > 100 or first > last)
        doubtful = chance.unmarked or (typed == "0" and not chance.percent) or first == 100
    if talk or (doubtful and not rest.alone and rest.next not in REASONS):
        return TALK
    return _either(not doubtful, UNSURE)


def _shares(clause: Clause, rest: Rest) -> Intent:
    """Shares without percent signs are sure only if they add up to 100."""
    given = figures(clause, Spelled) + [
        v for m in clause.every(*SHARES) for v in m.values if isinstance(v, Spelled)
    ]
    if len(given) > 1:
        return _either(
            not any(each.unmarked for each in given) or sum(g.numbers[0] for g in given) == 100, UNSURE
        )
    (share,) = given
    if clause.words[0].text in ("rest", "others", "else", "otherwise") or share.numbers[0] > 100:
        return _either(share.percent and share.numbers[0] > 100)
    if not (share.percent or rest.alone or share.joint == "in" or stranger_in(rest.words)):
        return TALK
    return _either(share.joint != "of" and not share.unmarked, UNSURE)


def _range(clause: Clause, rest: Rest) -> Intent:
    """Not a score of 3-1, nor the hours or weekdays at which someone can meet."""
    amounts, points = figures(clause, Amount), clause.parts[0].children
    if len(amounts) >= len(points):
        dashed = "to" not in (word.text for word in clause.words[: clause.stop])
        if (
            dashed
            and points[0].value >= points[-1].value
            and not clause.lead_in
            and "," not in clause.said.mask
        ):
            return TALK
        lengths = [days for each in amounts if (days := days_in(each.unit))]
        if clause.context.ask.kind == "date" and not lengths:
            return _either(clause.lead_in or (rest.alone and not dashed))
        return _either(clause.context.ask.kind == "number" or max(lengths) >= 1, UNSURE)
    if clause.lead_in:
        return MEANT
    if _CLOCK.search(clause.said.mask, 0, clause.end):
        return TALK
    return _either(not all(map(is_weekday, points)), UNSURE if rest.alone and not rest.questioned else TALK)


def _point(clause: Clause, rest: Rest) -> Intent:
    """`30` may be a forecast, but `+1`, `100` and `tomorrow` are everyday answers."""
    point, spread = clause.parts
    if spread or clause.lead_in or not rest.alone:
        return _either(rest.set_off if spread else rest.alone)
    if isinstance(point, Amount):
        is_a_length = clause.context.ask.kind == "date" and point.unit != "%"
        return _either(not (point.sign or point.digits == "100" or is_a_length))
    return _either(
        any(map(str.isdigit, point)) and (any(map(str.isalpha, point)) or len(point) > len("12/31"))
    )


def _prior(clause: Clause, rest: Rest) -> Intent:
    """Not "prior 2 launches slipped" or "prior even though"."""
    source = clause.parts[0] if clause.parts else None
    if rest.set_off:
        return MEANT
    if source is None:
        return _either(clause.context.ask.options and rest.next not in SMALL_WORDS | {"though"})
    if isinstance(source, Spelled) and (source.unmarked or source.joint == "of"):
        return TALK
    return UNSURE if isinstance(source, Tree) and source.data == "counted" else _keyword(clause, rest)


def _decomposed(clause: Clause, rest: Rest) -> Intent:
    """`path`, `risk` and `step` also number things: "step 2 of 3", "step 1: 3 people", "step 80% done"."""
    role, source = clause.parts
    if rest.next in VERBS | _PROGRESS or (clause.mended and rest.next == "of"):
        return TALK
    if not isinstance(source, Spelled):
        if source.data == "tagged":
            return _either(clause.context.count_tag(text_at(clause.words, clause.stop))[1])
        return _either(role != "step" or source.children[1], TALK if source.data == "counted" else UNSURE)
    if source.unmarked or (
        role == "step" and source.form == "odds" and ": " in clause.said.mask[: clause.end]
    ):
        return TALK
    if role == "step" and source.form == "fraction" and source.numbers[1] < 10 and not clause.modifiers:
        return TALK if source.joint == "of" else UNSURE
    return MEANT


def _searched(clause: Clause, rest: Rest) -> Intent:
    """Not "searched 3 drawers" or "searched 2/3 of my inbox"."""
    if any(each.unmarked for each in figures(clause, Spelled)):
        return UNSURE if rest.alone else TALK
    return _either(rest.set_off or {"my", "for"}.isdisjoint(word.text for word in rest.words), UNSURE)


def _resolve(clause: Clause, rest: Rest) -> Intent:
    """Not "resolve no conflicts by hand". `resolved yes` may only be a report, and `about 40` is rough."""
    keyword, result = clause.words[0].text, clause.parts[0]
    if text_at(clause.words, clause.stop) in managing.CRITERIA_WORDS:
        return _criteria(clause, rest)
    is_rough = isinstance(result, Amount) and clause.words[1].text not in (
        "as",
        "to",
        ":",
        "=",
        "$",
        "€",
        "£",
        "-",
        "+",
    )
    is_plain = keyword == "resolve" and not (is_rough and clause.words[1].kind != "NUMBER")
    if managing.sets_a_time_limit(clause) or _CLOCK.search(clause.said.mask, 0, clause.end + 3):
        return TALK
    if rest.set_off or managing.AS_OF.match(clause.after):
        return _either(is_plain, TALK if rest.questioned else UNSURE)
    in_a_sentence = result == "no" or (isinstance(result, Amount) and len(rest.words) > 1)
    return UNSURE if is_plain and not in_a_sentence else TALK


def _criteria(clause: Clause, rest: Rest) -> Intent:
    """`resolves if …` and `criteria: …`. `resolve` with one word that is no outcome is a mistake."""
    keyword, words = clause.words[0].text, [word for word in clause.words[1:] if word.kind != "SIGN"]
    if clause.words[-1].text == "?" or keyword not in ("criteria", "resolves", "resolve"):
        return TALK
    if keyword == "criteria":
        return _either(text_at(clause.words, 1) == ":")
    if managing.states_criteria(clause):
        return _either(keyword == "resolves", UNSURE if clause.rule == "resolve" else TALK)
    named = len(words) == 1 and words[0].text not in SMALL_WORDS and bool(clause.context.ask.options)
    answers = len(words) == 1 and (
        words[0].kind == "NUMBER" or words[0].text in ("yes", "no", "y", "n", "maybe", "never")
    )
    return _either(keyword == "resolve" and (not words or named or answers))


def _closes(clause: Clause, rest: Rest) -> Intent:
    """Not "closes the ticket" or "closes at 5pm, the cafeteria"."""
    is_keyword, is_labelled = clause.words[0].text == "closes", text_at(clause.words, 1) == ":"
    is_unread = len(rest.words) == len(clause.words) - 1
    if is_unread and not (is_keyword and (is_labelled or any(map(str.isdigit, clause.after[:20])))):
        return TALK
    if "?" in clause.said.mask.rstrip("? ") or not (
        is_keyword or is_labelled or any(map(str.isdigit, clause.after))
    ):
        return TALK
    if rest.next in (",", "(") and not is_labelled:
        return TALK if _OPENING_HOURS.search(clause.after) else UNSURE
    return _either(is_keyword and clause.words[-1].text != "?", UNSURE)


def _title(clause: Clause, rest: Rest) -> Intent:
    """`title Will v2 ship?`, but not "title looks wrong"."""
    asks = clause.words[-1].text == "?" and len(rest.words) > 3
    if rest.next == ":" or clause.words[0].text == "retitle" or (asks and rest.next in _QUESTION_WORDS):
        return MEANT
    capital = clause.said.words(clause.end)[:1].isupper()
    return UNSURE if capital or (asks and rest.next in ("is", "are", "does", "do", "can")) else TALK


def _tags(clause: Clause, rest: Rest) -> Intent:
    """`tags launch, q3`, but not "tags are broken"."""
    names, after = clause.after.lower().replace(",", " ").split(), clause.after
    is_a_list = len(names) in (after.count(",") + 1, after.count("#"))
    if text_at(clause.words, 1) == ":":
        return MEANT
    if (
        not names
        or {"?", "@"} & set(after)
        or not SMALL_WORDS.isdisjoint(names)
        or (len(names) > 3 and not is_a_list)
    ):
        return TALK
    is_a_verb = len(names) == 1 and names[0].endswith(("ed", "ing"))
    return _either(is_a_list and clause.words[0].text == "tags" and not is_a_verb, UNSURE)


_BY_RULE: dict[str, Callable[[Clause, Rest], Intent]] = {
    **dict.fromkeys((*ONLY_ALONE, "not_yet", "strength_alone", "bare_factor"), _alone),
    **dict.fromkeys(("trust", "unsigned_bits", "change_kind"), _set_off),
    **dict.fromkeys(("withdraw", "reopen", "owner"), _with_a_reason),
    **dict.fromkeys(("bare_bits", "impression_of", "rating", "bare_evidence_about"), _bare_strength),
    **dict.fromkeys(("prior", "even_prior"), _prior),
    **dict.fromkeys(("searched", "searched_of"), _searched),
    **dict.fromkeys(("resolve", "resolved"), _resolve),
    **dict.fromkeys(("chance_of", "chance_between"), lambda _, rest: _either(len(rest.words) < 3)),
    "forecast": _forecast,
    "point_forecast": _point,
    "decomposed": _decomposed,
    "criteria": _criteria,
    "closes": _closes,
    "title": _title,
    "tags": _tags,
    "loose_rating": lambda _, rest: UNSURE if rest.set_off or len(rest.words) < 3 else TALK,
    "evidence_without_x": lambda _, rest: _either(rest.next not in SMALL_WORDS - {"for"}),
    "evidence_without_strength": lambda _, rest: _either(rest.next == ":"),
    "estimate": lambda clause, rest: _either(clause.parts[1] or rest.set_off or len(rest.words) < 2),
    "rule_out": lambda clause, rest: _either(
        rest.set_off or clause.words[clause.stop - 1].text not in SMALL_WORDS
    ),
    "add_option": lambda clause, _: _either(text_at(clause.words, clause.stop) not in SMALL_WORDS - {"no"}),
}
