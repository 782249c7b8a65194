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
    net nrr ndr (?:revenue|dollar)_(?:retention|churn) currency exchange usd eur gbp relative versus vs
    compared target plan budget quota goal forecast estimate capacity gdp baseline benchmark par price list
    original normal usual average core nav growth profit income (?:last|previous)_\w+'s levels?
    (?:interest|pipeline|debt|dividend)_coverage
""")
_NOT_THE_SHARE_ITSELF = any_of(r"gap margin lead(?=_be) spread costs? worth value per (?:close|trade)_at")
_SUBJECT_ENDS = r"\b(?:after|if|once|when)\b(?<!^if)"
_HOW_MANY = (
    r"\b(?:how many|(?<!\ba )number of|count of)\b(?P<things>.*)"
    r"|\b(?<!of the )(?:head|\w+ )count(?= (?:be|in|on|at|by|for)\b|\W*$)"
)
_THINGS_END = r" (?:will|would|in|by|at|on|do|does|are|is|can|next|this|before|during|from)\b"
_PLURAL = r"\b(?:\w{2,}s|people|staff|children|\w*men|folk|crew|police|aircraft|fish|sheep|of (?:us|them))\b"
_MEASURES = any_of(r"""
    (?:milli|micro|nano)?seconds minutes hours days weeks months quarters years decades sprints hrs mins secs
    (?:kilo|centi|milli)?(?:met(?:re|er)s|grams|lit(?:re|er)s) kilos kgs kms miles feet inches yards acres
    hectares tonnes tons pounds lbs ounces gallons barrels degrees \w*bytes \w*bits \w*watts volts amps knots
    decibels calories [fqrt]ps [kmg]bps dollars euros cents bucks bitcoins? credits percent(?:age)? points
    bps ftes? deviations sigmas places orders_of hundreds? thousands? millions? billions? dozens? [kmb]
    times_\w+
""")
_NOT_WHOLE = any_of(r"""
    average[ds]? mean median typical(?:ly)? per net rate[ds]? rating ratio expected gain ahead behind par
    how_much how_long hourly daily weekly monthly stars_out (?:app|play)_store cover
    (?:an?|each)_(?:hour|minute|day|week|month|second)(?!_(?:after|before|from|into|later)) by(?=\W*$)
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
    if unit in ("", "people", "users", "units") and not is_signed(title) and _is_a_count(words):
        return "count"
    return "plain"


def _is_a_count(words: str) -> bool:
    """Whether it asks how many there are of some things, which are in the plural and are not a measure."""
    counted = re.search(_HOW_MANY, words if "how many" in words else re.split(_SUBJECT_ENDS, words)[0])
    if not counted or re.search(rf"\b{_NOT_WHOLE}(?!\w)", words):
        return False
    things = re.split(_THINGS_END, counted["things"] or "")[0]
    if not things.strip(" ?"):
        return True
    return bool(re.search(_PLURAL, things)) and not re.search(rf"\b{_MEASURES}(?!\w)|[/%]", things)


def _is_a_share(words: str, *, in_percent: bool) -> bool:
    if asked := re.search(_ASKS_FOR_A_PART, words):
        whole = re.split(r"\b(?:will|would|is|are|do|does)\b", words[asked.end() :])[0]
        return not re.search(rf"\b{_CAN_PASS_THE_WHOLE}\b", whole)
    subject = re.split(_SUBJECT_ENDS, words)[0]
    doubts = rf"\b(?:{_CAN_PASS_THE_WHOLE}|{_NOT_THE_SHARE_ITSELF}|how (?:many|long))\b"
    if is_signed(words) or re.search(doubts, subject):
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
