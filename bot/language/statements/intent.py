"""Whether a line in a thread was meant for the bot, or only opens like a statement: "step 2 is done".

Four things are weighed, and the least sure decides: what follows the statement, its figures, its tone, and
for the rules that take free text, its wording. What is talk here goes on to the sentence reader.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from bot.language import dates
from bot.language.grammar.values import Amount, Spelled, days_in
from bot.language.statements import managing
from bot.language.statements.clause import Clause
from bot.language.statements.formula_words import formula_at
from bot.language.statements.gate import straight_after
from bot.language.statements.options import stranger_in
from bot.language.statements.points import is_weekday
from bot.language.statements.units import foreign_unit
from bot.language.tokens.english import (
    COMPARATIVES,
    JOKING,
    PAUSES,
    PRONOUNS,
    REASONS,
    SMALL_WORDS,
    VERBS,
    words_in,
)
from bot.language.tokens.lexer import Word, text_at
from core.kinds import KINDS


class Intent(IntEnum):
    """How surely a line is a statement."""

    TALK = 0
    UNSURE = 1
    MEANT = 2


TALK, UNSURE, MEANT = Intent


class _Followed(NamedTuple):
    """A rule's intent when nothing follows it, when a separate remark does, and when words run on."""

    alone: Intent
    remark: Intent
    run_on: Intent


_COMMANDS = words_in(
    "why table chart sensitivity undo still_my_view reveal delete_question catch_up unconditional"
) | words_in("slide similar_questions my_score show_reasons reveal_risks next_round stop_repeating")
_DEEDS = words_in("withdraw reopen owner")
_LINKS = words_in("depends_on said_to_depend only_if")
_ONLY_ALONE = words_in("strength_alone bare_factor chance_between suppose repeat")
_BEFORE_A_REMARK = words_in(
    "forecast point_forecast trust unsigned_bits change_kind evidence_without_strength evidence_without_x"
) | {"change_scale"}
_WITHOUT_A_KEYWORD = words_in("bare_bits rating bare_evidence_about impression_of even_prior add_option")
_FOLLOWED = {
    **dict.fromkeys(_COMMANDS | _ONLY_ALONE, _Followed(MEANT, TALK, TALK)),
    **dict.fromkeys(_DEEDS, _Followed(MEANT, UNSURE, TALK)),
    **dict.fromkeys(_BEFORE_A_REMARK, _Followed(MEANT, MEANT, TALK)),
    **dict.fromkeys(("resolved", "loose_rating"), _Followed(UNSURE, UNSURE, TALK)),
    **dict.fromkeys(_LINKS, _Followed(MEANT, UNSURE, TALK)),  # Q3 is also a quarter
    "formula_forecast": _Followed(MEANT, MEANT, TALK),
    "formula_prior": _Followed(MEANT, MEANT, UNSURE),
    **dict.fromkeys(("impression_of", "payoff", "choose"), _Followed(MEANT, MEANT, UNSURE)),
    "not_yet": _Followed(UNSURE, TALK, TALK),
}
"""Any other rule opens with a keyword that a label may run straight on from."""
_SENTENCE_GOES_ON = VERBS | COMPARATIVES | words_in("of to though if when")
_NEW_SUBJECTS = words_in("we we're they they're he she the")
_PROGRESS = words_in("done complete completed finished left remaining now next")
_CLOCK = re.compile(r"(?i)\d ?[ap]m\b|\d:\d\d|\bnoon")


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
        return all(word.text in PAUSES or word.text in ("?", "please") for word in self.words)

    @property
    def questioned(self) -> bool:
        """Whether the line is put as a question: `prior 20%?` or `prior 20%, right?`."""
        return 0 < len(self.words) <= 4 and any(word.text == "?" for word in self.words[-2:])

    @property
    def set_off(self) -> bool:
        """Whether what follows is a separate remark, and not the rest of a sentence about something else."""
        return self.alone or self.next in PAUSES | REASONS or self.words[0].kind == "LINK"


def intent(clause: Clause, rest: Rest) -> Intent:
    """How surely a clause is a statement, given what follows it."""
    if clause.rule == "reason" and not (clause.context.direct and clause.context.ask.anonymous):
        return TALK
    if clause.context.direct:
        return _said_to_the_bot(clause, rest)
    if clause.rule == "premortem":  # a risk is refused in a thread, with the reason
        return (
            MEANT if len(clause.words) == clause.stop or clause.words[clause.stop - 1].text == ":" else TALK
        )
    if clause.rule == "repeat" and not clause.after.strip("?"):
        return TALK
    if clause.rule == "suppose" and _may_be_a_quarter(clause):
        return TALK
    if clause.rule in ("criteria", "closes", "title", "tags") or managing.resolves_on_a_condition(clause):
        return _by_wording(clause, rest)
    return min(_by_what_follows(clause, rest), _by_figures(clause, rest), _by_tone(clause, rest))


def _may_be_a_quarter(clause: Clause) -> bool:
    """Where people forecast, "Q3 50%" is about another question only if this one builds on that."""
    return KINDS[clause.context.ask.kind].is_forecast and int(clause.parts[0][1:]) not in clause.context.parts


def _said_to_the_bot(clause: Clause, rest: Rest) -> Intent:
    """Nearly all is meant. But "undo that commit" is not `undo`, nor "resolve never mind" an outcome."""
    if (clause.rule in _COMMANDS and not rest.alone) or (clause.rule in _DEEDS and not rest.set_off):
        return TALK
    if clause.rule in ("resolve", "resolved", "choose") and not managing.resolves_on_a_condition(clause):
        return MEANT if rest.set_off and not rest.questioned else UNSURE
    is_a_remark = clause.rule in ("title", "tags") and clause.after.partition(" ")[0] in VERBS - {"will"}
    return UNSURE if is_a_remark and clause.words[-1].text != "?" else MEANT


def _by_what_follows(clause: Clause, rest: Rest) -> Intent:
    followed = _FOLLOWED.get(clause.rule, _Followed(MEANT, MEANT, MEANT))
    if rest.alone or (clause.rule in _DEEDS and rest.next in REASONS):
        return followed.alone
    if clause.rule in _LINKS and any(word.kind == "QUESTION" for word in rest.words[:3]):
        return MEANT  # a list that its builder could not take
    if clause.rule == "forecast" and (straight_after(rest.words) or stranger_in(rest.words)):
        is_glued = rest.words[0].start == clause.end and " " not in clause.typed(rest.words[:2])
        if is_glued or rest.next == "->":  # a version or a telephone number, or an update from 60% to 45%
            return TALK
        if straight_after(rest.words) or clause.context.ask.options:
            return MEANT
    if clause.rule == "point_forecast" and not clause.parts[1]:
        return TALK
    is_dated = clause.rule in ("resolve", "resolved") and managing.AS_OF.match(clause.after)
    return followed.remark if rest.set_off or is_dated else min(followed.run_on, _as_a_label(clause, rest))


def _as_a_label(clause: Clause, rest: Rest) -> Intent:
    """Whether words that run on are a label, unlike those in "step 80% done" and "+3 dB louder"."""
    if clause.rule in _WITHOUT_A_KEYWORD:
        names_it = clause.rule == "impression_of" and rest.next in PRONOUNS | {"for", "against"}
        if rest.next in _SENTENCE_GOES_ON or text_at(rest.words, 1) == "than" or names_it:
            return TALK
        return UNSURE if rest.next in SMALL_WORDS - _NEW_SUBJECTS else MEANT
    if clause.rule == "resolve":  # "resolve no conflicts by hand", "resolve 3 tickets first"
        words_after = len(clause.words) - clause.stop
        counts = isinstance(clause.parts[0], Amount) and words_after > (1 if clause.stop <= 2 else 0)
        return TALK if counts or clause.parts[0] == "no" else UNSURE
    if clause.rule == "payoff" and rest.words[0].kind == "WORD" and not formula_at(clause.words, clause.stop):
        return TALK
    if clause.rule in ("decomposed", "linked") and rest.next in VERBS | _PROGRESS:
        return TALK
    lacks_a_spread = clause.rule == "estimate" and not clause.parts[1]
    if (lacks_a_spread or clause.rule == "chance_of") and len(rest.words) > (2 if rest.questioned else 1):
        return TALK
    if clause.words[clause.stop - 1].text in SMALL_WORDS - {"no", "for"} and clause.context.ask.options:
        return TALK  # with an option called A, "rule out a delay"
    is_own = clause.rule == "searched" and any(word.text in ("my", "for") for word in rest.words)
    is_a_list = clause.rule == "rule_out" and rest.next in ("and", "or")
    return UNSURE if rest.next in VERBS or is_own or is_a_list else MEANT


def _by_tone(clause: Clause, rest: Rest) -> Intent:
    """A line may be asked, hedged or a joke. "Estimated 10 to 15 people" is no slip for `estimate`."""
    _, keyword, start, end = clause.words[0]
    first = clause.said.mask[start:end].lower()
    is_inflected = first in (f"{keyword}d", f"{keyword}s", f"{keyword}r", keyword[:-1])
    if is_inflected and (not rest.alone or len(clause.words) == 1):
        return TALK
    if rest.next == "?" and (not rest.alone or rest.words[-1].text == "!"):  # "rule out Acme? seems early"
        return TALK
    if clause.rule == "why" and rest.next in ("...", "!"):
        return TALK
    is_asked = rest.questioned or (not rest.words and clause.words[-1].text == "?")
    if is_asked and clause.rule != "chance_of":
        return TALK if clause.rule in _COMMANDS | _DEEDS | {"resolved", "not_yet"} else UNSURE
    is_a_joke = clause.words[-1].text in JOKING and rest.next not in REASONS
    return UNSURE if clause.lead_in == "hedged" or is_a_joke else MEANT


def _by_figures(clause: Clause, rest: Rest) -> Intent:
    """Figures that people also type for other reasons are offered if they stand alone, and else are talk."""
    dialect, chances = clause.dialect, clause.figures(Spelled)
    if foreign_unit(clause) or (clause.rule == "not_yet" and dialect.numeric):
        return TALK
    if clause.rule in ("resolve", "resolved"):
        if managing.sets_a_time_limit(clause) or _CLOCK.search(clause.said.mask, 0, clause.end + 3):
            return TALK
        if text_at(clause.words, 1) in ("at", "about", "around", "roughly", "approx", "approximately", "~"):
            return UNSURE
    if dialect.numeric or dialect.dated:
        return _quantity(clause, rest)
    is_bare = len(chances) == 1 and (not clause.lead_in or chances[0].joint == ":")
    if clause.rule == "forecast" and is_bare and not stranger_in(rest.words):
        found = _bare_chance(chances[0])
    elif clause.rule == "decomposed" and _numbers_a_step(clause):
        return TALK
    elif clause.rule in ("prior", "searched", "searched_of", "forecast") and len(chances) == 1:
        found = UNSURE if chances[0].unmarked or (chances[0].joint == "of" and not rest.set_off) else MEANT
    else:
        are_counts = dialect.ask.options and (
            clause.rule == "base_rate" or sum(c.numbers[0] for c in chances) == 100
        )
        return UNSURE if any(each.unmarked for each in chances) and not are_counts else MEANT
    is_sentence = not (rest.alone or rest.next in REASONS) if clause.rule == "forecast" else not rest.set_off
    return TALK if found is UNSURE and is_sentence else found


def _bare_chance(chance: Spelled) -> Intent:
    """`70`, `100%`, `1:1` and `3/4` may be chances, but `9 to 5`, `9/11` and `10:30` are not."""
    first, last = chance.numbers[0], chance.numbers[-1]
    is_a_split = first + last == 100
    if chance.form == "odds" and not chance.side:
        if _CLOCK.fullmatch(f"{chance.first[-1]}{chance.joint}{chance.second}") and first < 24 and last < 60:
            return UNSURE if first == 1 and last >= 10 else TALK
        if chance.joint == "to" and last != 1:
            return TALK if min(first, last) > 2 and not is_a_split else UNSURE
        return UNSURE if first == last else MEANT
    if chance.form == "fraction":
        is_a_date = chance.joint == "/" and first <= 12 and 10 < last <= 31 and last % 5 > 0
        if is_a_date or (first > last and not is_a_split):
            return TALK
        return UNSURE if chance.joint in ("/", "of") and not first == last == 50 else MEANT
    if not (chance.percent or chance.side) and (last > 100 or first > last):
        return TALK
    return UNSURE if chance.unmarked or first == 100 or (first == 0 and not chance.percent) else MEANT


def _numbers_a_step(clause: Clause) -> bool:
    """As in "step 2", "step 2 of 3", "step 1: 3 people" or "path #4"."""
    role, source = clause.parts
    if isinstance(source, Spelled):
        is_of_few = source.joint in ("of", ":") and source.numbers[-1] < 10 and not clause.modifiers
        return source.unmarked or (role == "step" and is_of_few and clause.said.mask[source.end - 2] == " ")
    if source.data == "tagged":
        return not clause.context.count_tag(text_at(clause.words, clause.stop))[1]
    return bool(role == "step" and not source.children[1])


def _quantity(clause: Clause, rest: Rest) -> Intent:
    """Not a score of 3-1, a `+1`, nor the days or hours at which someone can meet."""
    dialect, amounts = clause.dialect, clause.figures(Amount)
    lengths = [days for each in amounts if (days := days_in(each.unit))]
    if dialect.numeric and lengths and not dialect.ask.unit:  # the first unit of time binds everyone after it
        return UNSURE
    if clause.rule not in ("forecast", "point_forecast"):
        return MEANT
    if lengths and dialect.dated and max(lengths) < 1:
        return UNSURE
    typed = clause.said.mask[: clause.end]
    if clause.lead_in or (clause.rule == "point_forecast" and clause.parts[1]):
        return MEANT
    if clause.rule == "point_forecast":
        is_a_day = not amounts and re.search(r"\d", typed) and not re.fullmatch(r"[\d/.]{1,5}", typed)
        is_a_number = amounts and not (amounts[0].sign or amounts[0].value == 100)
        return MEANT if is_a_day or (is_a_number and (dialect.numeric or "%" in typed)) else TALK
    points, is_dashed = clause.parts[0].children, "to" not in typed.lower()
    if all(map(is_weekday, points)):
        return UNSURE if rest.alone and not rest.questioned else TALK
    if len(amounts) < len(points):
        return TALK if _CLOCK.search(typed) else MEANT
    if dialect.dated and not lengths and (is_dashed or not rest.alone):
        return TALK
    return TALK if is_dashed and points[0].value >= points[-1].value and len(typed) < 10 else MEANT


def _by_wording(clause: Clause, rest: Rest) -> Intent:
    """`title`, `tags`, `closes` and `resolves` are everyday words, unless a colon follows."""
    keyword, after = clause.words[0].text, clause.after
    words = [word for word in clause.words[1:] if word.kind != "SIGN"]
    asks, texts = clause.words[-1].text == "?", [word.text for word in words]
    if text_at(clause.words, 1) == ":" and keyword in ("criteria", "closes", "title", "tags", "tag"):
        return MEANT
    if clause.rule == "title":
        if keyword == "retitle" or (
            asks and len(words) > 2 and texts[0] in ("will", "which", "when", "how", "what", "who")
        ):
            return MEANT
        return UNSURE if after[:1].isupper() or (asks and len(words) > 2 and texts[0] in VERBS) else TALK
    if any(word.text == "?" for word in clause.words[:-1]) or (asks and clause.rule != "closes"):
        return TALK
    if clause.rule == "tags":
        is_a_list = len(after.replace(",", " ").split()) in (after.count(",") + 1, after.count("#"))
        is_a_sentence = "@" in after or not SMALL_WORDS.isdisjoint(texts) or (words[3:] and not is_a_list)
        if is_a_sentence or not words:
            return TALK
        is_a_verb = re.fullmatch(r"\w+(ed|ing)", after)
        return MEANT if is_a_list and keyword == "tags" and not is_a_verb else UNSURE
    if clause.rule == "closes":
        is_unread, is_remarked = len(rest.words) == len(clause.words) - 1, rest.next in (",", "(")
        if (is_unread and not dates.is_date(after)) or (keyword != "closes" and not re.search(r"\d", after)):
            return TALK
        if is_remarked and _CLOCK.search(after):
            return TALK  # "closes at 5pm, the cafeteria"
        return UNSURE if keyword != "closes" or asks or is_remarked else MEANT
    if managing.states_criteria(clause):
        return {"resolves": MEANT, "resolve": UNSURE if clause.rule == "resolve" else TALK}.get(keyword, TALK)
    answers = not words or words[0].kind == "NUMBER" or texts[0] in words_in("yes no y n maybe never")
    names = bool(clause.context.ask.options) and SMALL_WORDS.isdisjoint(texts)
    return MEANT if keyword == "resolve" and len(words) < 2 and (answers or names) else TALK
