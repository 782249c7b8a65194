"""One spelling for each of the many ways to write a date, so that the rules that read it stay small."""

import re

from bot.language.dates.zones import zone_named
from bot.language.tokens.vocabulary import NUMBER_WORDS

MONTHS = [
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
]
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

_SYNONYMS = {
    "": "the of o'clock o’clock calendar around about approx approximately roughly sometime circa",
    "1": "a an",
    "1st": "first",
    "2nd": "second",
    "3rd": "third",
    "4th": "fourth",
    "september": "sept",
    "tuesday": "tues",
    "wednesday": "weds",
    "thursday": "thur thurs",
    "today": "tonight",
    "tomorrow": "tmrw tmr tomorow tommorow tommorrow",
    "this": "current",
    "coming": "upcoming",
    "last": "previous final",
    "minute": "minutes min mins",
    "hour": "hours hr hrs",
    "day": "days",
    "workday": "workdays weekdays",
    "week": "weeks wk wks",
    "fortnight": "fortnights",
    "month": "months mo mos",
    "quarter": "quarters qtr",
    "year": "years yr yrs",
    "decade": "decades",
    "start": "beginning",
    "mid": "middle",
    "noon": "midday",
    "christmas": "xmas",
    "by": "until till til through thru",
    "in": "during",
    "end day": "eod",
    "end week": "eow",
    "end month": "eom",
    "end quarter": "eoq",
    "end year": "eoy",
    "5pm": "cob eob",
}
_SPELLING = (
    {name[:3]: name for name in MONTHS + WEEKDAYS}
    | {word: str(number) for word, number in NUMBER_WORDS.items()}
    | {word: usual for usual, words in _SYNONYMS.items() for word in words.split()}
)
_UNCHANGED = (
    "next past early late end close business working couple half now ago later time yesterday weekend "
    "midnight morning afternoon evening night am pm p q h fy fiscal new eve easter halloween "
    "thanksgiving black"
)
_OTHER_WORDS = {*_SPELLING.values(), *_UNCHANGED.split()}
_LETTER_UNITS = {"h": "hour", "d": "day", "w": "week", "y": "year"}
_SPLITS = re.compile(
    r"[,()~]|(?<=[a-z])['’]s\b|(?<=s)['’]|(?<=[a-z])[.-]|(?<=[0-9])-(?=[a-z])|[.!?]+$"
    r"|(?<=[a-z]{3})(?=[0-9])|(?<=[0-9])(?=[a-z]{3})|(?<=[0-9])\.(?= )"
)
# "In the next month" runs from today, where "next month" is the calendar's.
_ROLLING = re.compile(r"\b(?:in|within|over|for) the (next|last|coming) (?=(?:week|month|year|hour)$)")
_PHRASES = [
    (re.compile(pattern), usual)
    for pattern, usual in [
        (r"\b([ap]) m\b", r"\1m"),
        (r"\b([2-9])0 ([1-9])\b(?= (?:hour|day|week|month|year))", r"\1\2"),
        (r"\b(?:close|end) business(?: day)?\b", "5pm"),
        (r"\b(?:business|working|work) day\b", "workday"),
        (r"\b(?:1 )?couple\b", "2"),
        (r"\bhalf 1 (?=[a-z])", "0.5 "),
        (r"\b(?:no later than|on or before|at or before|up to|up by)\b", "by"),
        (r"\b(?:prior to|ahead|earlier than)\b", "before"),
        (r"\bthis (?=coming|past)", ""),
        (r"(?<!this )(?<!next )(?<!last )\b(day|month|quarter|year) end\b", r"end \1"),
        (r"\b([1-4])(?:st|nd|rd|th) (?=quarter|half)(.)[a-z]+|\b([1-4])([qh])\b(?= [0-9']{3})", r"\2\4\1\3"),
        (r"\b([1-4])q(?=[0-9]{2}|\b)", r"q\1 "),
        (r"\b(q[1-4]|h[12])[/-]?(?=['’0-9])", r"\1 "),
        (r"\b([0-9]{4})[/-]?(?=[qh][1-4])", r"\1 "),
    ]
]


def respell(text: str) -> str:
    """Lower-case words and numbers, each in its usual spelling, without punctuation or filler.

    >>> respell("The 31st of Mar., 2040"), respell("EOQ"), respell("a couple of wks")
    ('31st march 2040', 'end quarter', '2 week')
    """
    text = _ROLLING.sub(r"\1 1 ", text.lower())
    words = " ".join(filter(None, map(_usual, _SPLITS.sub(" ", text).split())))
    for pattern, usual in _PHRASES:
        words = pattern.sub(usual, words)
    return words.strip()


def could_be_in_date(word: str) -> bool:
    """A quick test that spares most words of a sentence from being tried as part of a date."""
    stem = re.split("[^a-z]", word.lower(), maxsplit=1)[0]
    if not stem:
        return any(map(str.isdecimal, word[:2]))
    return stem in _SPELLING or stem in _OTHER_WORDS or zone_named(word) is not None


def _usual(word: str) -> str:
    if word[:-1].isdecimal() and word[-1] in _LETTER_UNITS:
        return f"{word[:-1]} {_LETTER_UNITS[word[-1]]}"
    return _SPELLING.get(word, word)
