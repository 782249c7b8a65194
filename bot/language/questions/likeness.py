"""How alike two questions are, by their titles.

"Will Atlas ship by June?" is a precedent for "Will Beacon ship by May?", and not for "Will Atlas be sold?".
So names, dates and figures are taken out, and what is compared is the sort of thing that is asked.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bot import model
from bot.language.dates.words import MONTHS, WEEKDAYS
from bot.language.statements.gate import SETBACK
from bot.language.tokens.english import SMALL_WORDS, words_in
from bot.language.tokens.text import masked, without_links

_ALIKE = 0.62
"""The likeness of two sorts of question from which one is a precedent for the other."""
_STEM = 4
_OF_TIME = {*MONTHS, *WEEKDAYS, *(month[:3] for month in MONTHS)} | words_in("""
    today tomorrow day days week weeks month months quarter year end start mid next last within until
    during eod eow eom eoq eoy st nd rd th
""")
_SAYS_NOTHING = SMALL_WORDS | words_in("how many much least than get")
_EVENTS = {
    "ship": r"ship(?:s|ped)?|launch(?:es|ed)?|released?|deploy(?:s|ed)?|deliver(?:s|ed)?|live|rollout",
    "finish": r"finish(?:es|ed)?|completed?|done|ready",
    "hire": r"hired?|recruit(?:ed)?",
    "sign": r"sign(?:s|ed)?(?! up| off)|deal",
    "renew": r"renew(?:s|ed|al)?",
    "approved": r"approved?|approval|accept(?:s|ed)?|funded|sign(?:s|ed)? off",
    "outage": r"outages?|incidents?|downtime",
    "experiment": r"experiment|a/b",
}
"""What teams ask about most, in the words that they use. The model does not know that these mean the same."""
_EVENT = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _EVENTS.items()))
_BAD = re.compile(rf"{SETBACK}|\b(?:outages?|incidents?|downtime|quits?|den(?:y|ied))\b")
_DOWNWARD = re.compile(
    r"\b(?:down|below|under|less|fewer|falls?|drops?|decreases?|shrinks?|cuts?|lower|reduced?"
    r"|avoid|prevent|without|zero|no)\b|<"
)
_SPAN = re.compile(r"\b(?:(?:to)?day|week|month|quarter|year)\b")
_AN_AMOUNT = re.compile(r"\W*(?:how (?!long|soon)|what)")
_WORD = re.compile(r"[^\W_]+(?:['.-][^\W_]+)*")
_A_PERIOD = re.compile(r"(?i)[qh][1-4]|fy[0-9]*")


class Subject(NamedTuple):
    """A title taken apart: the `sort` of thing that it asks, and its `names` and figures."""

    sort: str
    stems: frozenset[str]
    names: frozenset[str]
    events: frozenset[str]
    is_a_setback: bool
    """Whether yes is bad news. It is not for "Will churn stay below 3%?"."""
    is_downward: bool
    span: str
    """The length of time over which an amount is counted, if it says."""
    words: frozenset[str]
    """All that it says but for dates, in any case and order, and with one name for each usual event."""
    times: frozenset[str]

    def overlap(self, other: "Subject") -> float:
        """The share of their words that both have."""
        return len(self.stems & other.stems) / (len(self.stems | other.stems) or 1)

    def may_be_alike(self, other: "Subject") -> bool:
        """Whether both point the same way, and count over the same time. The model hardly notices either."""
        same_span = self.span == other.span or not (self.span and other.span)
        return same_span and (self.is_a_setback, self.is_downward) == (other.is_a_setback, other.is_downward)

    def has_same_events(self, other: "Subject") -> bool:
        """Whether both ask about one of the usual events, and the same one."""
        return bool(self.events) and self.events == other.events and self.may_be_alike(other)


@lru_cache(maxsize=8192)
def subject_of(title: str) -> Subject:
    """Take a title apart. The key is its words, so erased ones are never found.

    >>> subject = subject_of("Will Atlas v2 pass its security review by March 31?")
    >>> subject.sort, sorted(subject.names)
    ('pass security review', ['atlas', 'v2'])
    """
    plain_title = masked(without_links(title))
    words, lower = _WORD.findall(plain_title), plain_title.lower()
    has_capitals_throughout = sum(word.islower() and word not in _SAYS_NOTHING for word in words) == 0
    sort, names, times = list[str](), set[str](), set[str]()
    for at, word in enumerate(words):
        plain = word.casefold().removesuffix("'s")
        if _is_of_time(plain, [each.casefold() for each in words[max(at - 1, 0) : at + 2]]):
            times.add(plain)
        elif plain not in _SAYS_NOTHING:
            is_a_name = at > 0 and word.istitle() and not has_capitals_throughout
            (names.add if is_a_name or any(map(str.isdigit, word)) else sort.append)(plain)
    is_an_amount, is_downward = _AN_AMOUNT.match(lower), bool(_DOWNWARD.search(lower))
    span = _SPAN.search(lower) if is_an_amount else None
    return Subject(
        sort=" ".join(sort),
        stems=frozenset(word[:_STEM] for word in sort),
        names=frozenset(names),
        events=frozenset(() if is_an_amount else map(_event_in, _EVENT.finditer(lower))),
        is_a_setback=bool(_BAD.search(lower)) and not is_downward,
        is_downward=is_downward,
        span=span[0].removeprefix("to") if span else "",
        words=frozenset(_EVENT.sub(_event_in, word).removesuffix("s") for word in (*sort, *names)),
        times=frozenset(times),
    )


def _event_in(found: re.Match[str]) -> str:
    return found.lastgroup or ""


def _is_of_time(word: str, beside: Sequence[str]) -> bool:
    """Whether a word is part of a date. A figure is, if it stands by a month or a quarter, or is a year."""
    if not word[0].isdigit():
        return word in _OF_TIME or bool(_A_PERIOD.fullmatch(word))
    is_a_year = re.fullmatch("20[0-9]{2}", word) and beside[0] in ("in", "by", "of", "before")
    return bool(is_a_year) or any(each in _OF_TIME or _A_PERIOD.fullmatch(each) for each in beside)


def alike(subject: Subject, others: Sequence[Subject]) -> list[bool]:
    """Whether each asks the same sort of thing: by the model or, if that is missing, by shared words."""
    sorts = list({other.sort for other in others} - {subject.sort, ""}) if subject.sort else []
    likeness = model.likeness(subject.sort, sorts) if sorts else []
    if likeness is None:
        return [subject.overlap(other) >= _ALIKE and subject.may_be_alike(other) for other in others]
    close = {
        subject.sort,
        *(sort for sort, score in zip(sorts, likeness, strict=True) if score >= _ALIKE),
    } - {""}
    return [other.sort in close and subject.may_be_alike(other) for other in others]
