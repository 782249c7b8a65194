"""One spelling for each of the many ways to write a date, so that the rules that read it stay small."""

import re

from bot.language.dates.zones import zone_named
from bot.language.tokens.numbers import NUMBER_WORDS

MONTHS = ["january", "february", "march", "april", "may", "june", "july", "august", "september"]
MONTHS += ["october", "november", "december"]
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

_UNITS = ("minute", "hour", "day", "workday", "week", "fortnight", "month", "quarter", "year", "decade")
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_FILLER = "the of o'clock o’clock calendar around about approx approximately roughly sometime circa"
# Each usual spelling, and after its colon the others.
_SYNONYMS = """
    1:a,an 30th:thirtieth september:sept tuesday:tues wednesday:weds thursday:thur,thurs today:tonight
    tomorrow:tmrw,tmr,tomorow,tommorow,tommorrow this:current coming:upcoming last:previous,final
    minute:min,mins hour:hr,hrs workday:weekday,weekdays week:wk,wks month:mo,mos quarter:qtr year:yr,yrs
    start:beginning,starting,commencing end:ending mid:middle noon:midday christmas:xmas 5pm:cob,eob
    by:until,till,til,through,thru in:during and:& plus:+
"""
_SPELLING = (
    {name[:3]: name for name in MONTHS + WEEKDAYS}
    | dict.fromkeys(_FILLER.split(), "")
    | {"penultimate": "2th last"}
    | {f"{name}s": name for name in (*_UNITS, *WEEKDAYS)}
    | {f"eo{unit[0]}": f"end {unit}" for unit in ("day", "week", "month", "quarter", "year")}
    | {word: str(number) for word, number in NUMBER_WORDS.items()}
    | {word: f"{number}th" for number, word in enumerate(_ORDINALS.split(), 1)}
    | {word: usual for usual, words in re.findall(r"(\S+):(\S+)", _SYNONYMS) for word in words.split(",")}
)
_UNCHANGED = """next past early late close business working couple half now ago later time yesterday weekend
    midnight morning afternoon evening night am pm p q h fy fiscal new eve easter halloween thanksgiving
    black same date point minus"""
_OTHER_WORDS = {*_SPELLING.values(), *_UNCHANGED.split()}
_LETTER_UNITS = {"h": "hour", "d": "day", "w": "week", "y": "year"}
_SPLITS = re.compile(
    r"[,()~]|(?<=[a-z])['’]s\b|(?<=s)['’]|(?<=[a-z])[.-]|(?<=[0-9])-(?=[a-z])|[.!?]+$"
    r"|(?<=[a-z]{3})(?=[0-9])|(?<=[0-9])(?=[a-z]{3})|(?<=[0-9])\.(?= )"
)
# "In the next month" runs from today, where "next month" is the calendar's.
_ROLLING = re.compile(r"\b(?:in|within|over|for) the (next|last|coming) (?=(?:week|month|year|hour)$)")
_PHRASES = [
    (r"\b([ap]) m\b", r"\1m"),
    (r"(?<=[0-9])(?:st|nd|rd)\b", "th"),
    (r"(?<=[0-9])th (?:to|from) last\b", "th last"),
    (r"\b([0-9]+) and 1 half (\w+)|\b([0-9]+) (\w+) and 1 half$", r"\1\3.5 \2\4"),
    (r"\b([2-9])0 ([1-9])\b(?= (?:hour|day|week|month|year))|\b([23])0 ([1-9]th)", r"\1\2\3\4"),
    (r"\b(?:close|end) business(?: day)?\b", "5pm"),
    (r"\b(?:business|working|work) day\b", "workday"),
    (r"\b(?:1 )?couple\b", "2"),
    (r"\bhalf 1 (?=[a-z])", "0.5 "),
    (r"\b(?:no later than|on or before|at or before|up to|up by)\b", "by"),
    (r"\b(?:prior to|ahead|earlier than)\b", "before"),
    (r"\bthis (?=coming|past)", ""),
    (r"\b(?:this )?same (?=\w+ (?:next|last) )", "this "),
    (r"\bthis (?:time|date|point) (?=next|last)", "this day "),
    (r"\bthis time (?=tomorrow)", ""),
    (r"(?<!this )(?<!next )(?<!last )\b(day|month|quarter|year) end\b", r"end \1"),
    (r"\b([1-4])th (?=quarter|half)(.)[a-z]+|\b([1-4])([qh])\b(?= [0-9']{3})", r"\2\4\1\3"),
    (r"\b([1-4])q(?=[0-9]{2}|\b)", r"q\1 "),
    (r"\b(q[1-4]|h[12])[/-]?(?=['’0-9])", r"\1 "),
    (r"\b([0-9]{4})[/-]?(?=[qh][1-4])", r"\1 "),
]


def respell(text: str) -> str:
    """Lower-case words and numbers, each in its usual spelling, without punctuation or filler.

    Every ordinal ends in "th".

    >>> respell("The 31st of Mar., 2040"), respell("EOQ"), respell("a couple of wks")
    ('31th march 2040', 'end quarter', '2 week')
    """
    text = _ROLLING.sub(r"\1 1 ", text.lower()).replace("+", " + ")
    words = " ".join(filter(None, map(_usual, _SPLITS.sub(" ", text).split())))
    for pattern, usual in _PHRASES:
        words = re.sub(pattern, usual, words)
    return words.strip()


def could_be_in_date(word: str) -> bool:
    """A quick test that spares most words of a sentence from being tried as part of a date."""
    stem = re.split("[^a-z]", word.lower(), maxsplit=1)[0]
    if not stem:
        return word == "+" or any(map(str.isdecimal, word[:2]))
    return stem in _SPELLING or stem in _OTHER_WORDS or zone_named(word) is not None


def _usual(word: str) -> str:
    if word[:-1].isdecimal() and word[-1] in _LETTER_UNITS:
        return f"{word[:-1]} {_LETTER_UNITS[word[-1]]}"
    return _SPELLING.get(word, word)
