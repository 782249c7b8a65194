"""Percentages that match no known way of forecasting, but that nothing else in the sentence accounts for.

There is no end to the ways of giving a forecast. A statistic is easier to know: it has a subject of its own,
a noun after it, or a past tense. A figure with none of those is worth an offer, though never an entry.
"""

import re

from bot.language.sentences.mentions import Mention
from bot.language.tokens.vocabulary import (
    CHANCE,
    FORECAST,
    LINKING,
    MEASURE,
    MY,
    OPINION,
    REPORTING,
    SURPRISE,
    any_of,
    has,
)

_NO_NOUN = any_of(rf"""
    {LINKING} {CHANCE} should will applies works fits it kind_of for on by until after_the because since as
    given that here now each again too or mostly mainly largely only just anyway at in_(?:case|my|light)
    if unless with to_(?:be|start|account|cover|reflect|allow)
""")
_PAST = any_of(r"""
    was were had did got went rose fell grew hit saw took made gave found spent paid heard read won lost came
    used_to (?!need\b)\w{2,}ed
""")
_DEEDS = any_of(r"""
    need\w* want\w* own owe pay\w* spend\w* sav\w+ charg\w+ offer\w* ask\w* aim\w* target\w* hop\w+ wish
    agree work\w* run\w* test\w* sell\w* buy\w* cut\w* sett?(?:ing)? turn\w* scal\w+ do ship\w* send\w*
    show\w* see(?:ing)?(?!_no|_it|_this|_a) get(?:ting)?(?!_my|_me) hear\w* remember track\w* grow\w* hitting
""")
_OTHERS = any_of("we you they he she our your their his her them us")
_RIVALS = r"\b(?:than|above|below|with|from) the (?:crowd|market|team|trail|median|consensus|others)\b"
_A_STEP = r"\b(?:up|down|by|plus|minus|another|extra|off|about to)$"
_OWN_VERB = r"(?:it|this|that|which|there)(?: \w+ly| still| now)? (?:\w+s|should|would|must)\b"
_NO_SUBJECT = any_of(r"""
    \w+ing (?:up|down)_a_\w+_to might will would can_not no_reason not_much_reason let_us \w+_to
    go say call make use
""")
_QUALIFIER = any_of(
    "just only still (?:less|more|lower|higher)_than under about around roughly maybe a an the my"
)
_DISAGREEMENT = any_of(r"""
    too_\w+ (?:high|low|steep|optimistic|pessimistic|generous|harsh|off|wrong|much|crazy|a_lot|a_stretch)$
""")
_A_FRAGMENT = rf"(?:{_QUALIFIER}(?: |$))*(?:(?<=\w )\w+)?"


def is_unowned(number: Mention) -> bool:
    """Whether a plain percentage is left over once its sentence's subject and object are accounted for.

    >>> from bot.language.sentences.mentions import mentions
    >>> [is_unowned(next(mentions(line))) for line in ("happy to sit at 75%", "rates sit at 5%")]
    [True, False]
    """
    sentence = f"{number.earlier} {number.before} {number.after} {number.later}"
    if (
        number.form != "stated"
        or number.asked
        or number.link in (":", "(", "[")
        or round(number.p, 3) != number.p
    ):
        return False
    if has(f"{MEASURE}|{SURPRISE}", f"{number.preceding} {sentence}") or not re.match(
        rf"{_NO_NOUN}\b|$", number.after
    ):
        return False
    if re.match(LINKING, number.after) and has(_DISAGREEMENT, number.after):
        return False
    before = re.sub(rf"{_RIVALS}|^i (?:think|guess|believe|expect) ", "", number.before).strip()
    if re.search(_A_STEP, before) or has(REPORTING, sentence):
        return False
    if re.search(rf"\b{MY} (?:{FORECAST}|{OPINION})\b|\b(?:my|me to|me at)$", before):
        return not has(f"was|were|had|{_OTHERS}", before)
    if own := re.search(r"\bi\b(?!.*\bi\b)(.*)", before):
        return not has(rf"{_PAST}|{_DEEDS}|{_OTHERS}|is|are|has|the \w+ (?:to|at)$", own[1])
    # With no subject of its own, a clause leans on the one before it.
    if has(f"{_PAST}|{_DEEDS}|{_OTHERS}", f"{number.earlier} {before} {number.after}"):
        return False
    if re.match(_OWN_VERB, before) or re.fullmatch(_A_FRAGMENT, before):
        return True
    return bool(re.match(rf"{_NO_SUBJECT}\b", before)) and not has(
        r"is|are|has|have|the \w+ (?:to|at)$", before
    )
