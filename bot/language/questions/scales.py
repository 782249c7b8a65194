"""The scale on which a number question asks for its answer. When in doubt, it is plain."""

import re

from bot.language.questions.titles import is_signed
from bot.language.tokens.english import any_of
from core.refusal import Refusal
from core.statements import ScaleName

_NAMES: dict[ScaleName, str] = {
    "plain": "plain|any(?: number)?|none|unbounded",
    "share": "share|percent(?:age)?|proportion|%",
    "count": "counts?|whole(?: numbers?)?|integer",
}
_PART = r"(?:\b(?:percent(?:age)?|per cent|share|fraction|proportion|portion)|%)"
_ASKS_FOR_A_PART = rf"(?:(?<!by )\bwhat|\bhow many|\bhow (?:big|large) a) {_PART} of\b"
_NAMES_A_PART = rf"(?:^|[:,] |\bthe ){_PART} of\b|\b(?:market|vote|seat) share\b|\bshare of (?:the )?vot"
_RATES = any_of(r"""
    conversion churn retention renewal open click click-?through bounce win close pass response reply
    completion occupancy vacancy attendance no-show acceptance approval activation adoption participation
    success abandonment unsubscribe opt-(?:in|out) unemployment graduation survival
""")
_SHARES_IF_IN_PERCENT = any_of(r"""
    convert conversion churn renew(?:al)? retention occupancy unemployment uptime availability turnout
    coverage accuracy precision recall attrition ctr csat discount vote
    (?:error|failure|defect|scrap|refund|hit|crash|crash-free|default)_rate
""")
_CAN_PASS_THE_WHOLE = any_of(r"""
    net nrr ndr (?:revenue|dollar)_retention currency exchange usd eur gbp relative versus vs compared
    target plan budget quota goal forecast estimate capacity gdp baseline benchmark par price
    (?:last|previous)_\w+'s levels?
""")
_HOW_MANY = r"\b(?:how many|number of|count of)\b((?: [\w'%-]+){0,3})|\b(?:head|\w+ )count\b(?! as\b| to)"
_MEASURES = any_of(r"""
    (?:milli|micro|nano)?seconds minutes hours days weeks months quarters years decades sprints ms
    (?:kilo|centi|milli)?(?:met(?:re|er)s|grams|lit(?:re|er)s) kilos kg km miles feet inches yards acres
    hectares tonnes tons pounds lbs ounces gallons barrels degrees \w*bytes [kmgtp]i?b \w*watts [kmg]wh?
    dollars euros cents pence bitcoins? btc eth percent(?:age)? % points pp bps ftes? stars_out x
    times_(?:\w+er|as|more|less|over|the|our) orders_of hundreds? thousands? millions? billions? dozens?
""")
_NOT_WHOLE = any_of(r"""
    average[ds]? mean median per net rate ratio expected gain ahead behind how_much how_long
    (?:a|each)_(?:day|week|month|second)(?!_(?:after|before|from|into|later)) by(?=\W*$)
""")


def scale_of(title: str, unit: str) -> ScaleName:
    """The scale that a title in this unit calls for.

    >>> scale_of("What share of trials will convert?", ""), scale_of("What will growth be, in %?", "%")
    ('share', 'plain')
    >>> scale_of("How many incidents in May?", ""), scale_of("How many incidents per week?", "")
    ('count', 'plain')
    """
    words = title.lower().replace("# of ", "number of ")
    if unit in ("", "%") and _is_a_share(words, in_percent=unit == "%"):
        return "share"
    counted = re.search(_HOW_MANY, words)
    if not counted or unit not in ("", "people", "users", "units") or is_signed(title):
        return "plain"
    things = re.split(r" (?:will|would|in|by|at|on|do|does|are|is)\b", counted[1] or "")[0]
    is_measured = re.search(rf" {_MEASURES}(?!\w)", things) or re.search(rf"\b{_NOT_WHOLE}(?!\w)", words)
    return "plain" if is_measured else "count"


def _is_a_share(words: str, *, in_percent: bool) -> bool:
    if asked := re.search(_ASKS_FOR_A_PART, words):
        whole = re.split(r"\b(?:will|would|is|are|do|does)\b", words[asked.end() :])[0]
        return not re.search(rf"\b{_CAN_PASS_THE_WHOLE}\b", whole)
    subject = re.split(r"\b(?:after|if|once|when)\b(?<!^if)", words)[0]
    if is_signed(words) or re.search(rf"\b{_CAN_PASS_THE_WHOLE}\b|\bhow (?:many|long)\b", subject):
        return False
    if re.search(rf"{_NAMES_A_PART}|\b{_RATES} rate\b", subject):
        return True
    return in_percent and bool(re.search(rf"\b{_SHARES_IF_IN_PERCENT}\b", subject))


def named_scale(name: str) -> ScaleName:
    """The scale that someone has named."""
    for scale, names in _NAMES.items():
        if re.fullmatch(names, name.lower()):
            return scale
    raise Refusal("A number's scale is `plain`, `share` or `count`.", "Incidents in May? scale: count")
