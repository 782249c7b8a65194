"""The unit in which a number question asks for its answer."""

import re

_SIGNS = {
    "pp": "percentage points?|pp",
    "%": "%|percent(?:age)?|per cent",
    "$": r"(?:us)?\$|(?:us )?dollars|usd",
    "€": "€|euros?|eur",
    "£": "£|gbp|pounds sterling",
    "¥": "¥|yen|jpy",
    "₹": "₹|rupees|inr",
}
_SCALES = {"k": "thousands?|'?000'?s?|k", "M": "millions?|mm|mn|mio|m", "bn": "billions?|bn|b"}
_SCALE_NAMES = {"k": "thousands", "M": "millions", "bn": "billions"}
_LEAD = r"(?:\b(?:in|what|how many|how much|as a|the) |[(\[]|, |^)"
_TIME = "seconds|minutes|hours|days|weeks|months|quarters|years"
_ASKS_FOR = r"(?:(?:how many|number of) (?:[a-z]+ )??|[(\[](?:in )?|, in |how long.* in )"
_IN_TIME = re.compile(rf"{_ASKS_FOR}({_TIME})\b(?!-)")
_MEASURE = re.compile(
    r"(?i)(?:[(\[](?:in )?|, in )(ms|secs?|mins?|hrs?|[kmgt]i?b|[km]g|[kcm]m|m|[kmg]wh?|°[cf]|[brqf]ps"
    r"|mph|lbs|ftes?|pts|points|tonnes|tons|miles|metres|meters|litres|liters|units|users|people)(?:[)\]]|\??$)"
)
_NOT_IN_DAYS = (
    r"\bbe\W*$|\b(?:load|respond|render|boot|compile|run|query|request|build|ci|tests?|meeting|call|talk|demo"
    r"|keynote|stand-?up|all-hands|interview|flight|drive|commute|outage|down|downtime|queue)\b"
)


def unit_of(title: str) -> str:
    """The scale, sign or measure that a title names, if it does.

    "How long" is in days, unless it is about something brief or a size: then the first answer sets the unit.

    >>> unit_of("Revenue, in millions of euros?"), unit_of("How many will take the 20% discount?")
    ('€M', '')
    """
    words = title.lower()
    if named := scale_in(title) or _sign_in(words):
        return named
    if measure := _IN_TIME.search(words) or _MEASURE.search(title):
        return measure[1]
    return "days" if "how long" in words and not re.search(_NOT_IN_DAYS, words) else ""


def scale_in(title: str) -> str:
    """`$k`, `€M`, `£bn` and the like, or with no such currency, `thousands`, `millions` or `billions`."""
    words = title.lower()
    for scale, names in _SCALES.items():
        for sign in "$€£":
            money = f"(?:{_SIGNS[sign]})"
            either_way = rf"{money},? ?(?:in )?(?:{names})|(?:{names})(?: of|,)? ?{money}"
            if re.search(rf"(?:{_LEAD}| )(?<![0-9] )(?:{either_way})(?![\w,.]?\w)", words):
                return sign + scale
        name = _SCALE_NAMES[scale]
        in_brackets = re.search(rf"[(\[](?:in )?(?!mm?\b)(?i:{names})[)\]]", title)
        if in_brackets or re.search(rf"(?:\bin |[(\[]|, ){name}\b|(?:how many |[(\[]){name}?\b", words):
            sign = _sign_in(words)
            return sign + scale if sign in ("$", "€", "£") else name
    return ""


def _sign_in(words: str) -> str:
    patterns = {sign: rf"{_LEAD}(?:{names})(?![\w$]| [0-9])" for sign, names in _SIGNS.items()}
    return next((sign for sign, pattern in patterns.items() if re.search(pattern, words)), "")
