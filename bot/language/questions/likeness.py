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

ALIKE = 0.62
"""The likeness of two sorts of question from which one is a precedent for the other."""
_SAME = 0.85
_STEM = 4
_OF_TIME = {*MONTHS, *WEEKDAYS, *(month[:3] for month in MONTHS)} | words_in("""
    today tomorrow day days week weeks month months quarter year end start mid next last within until
    during sprint eod eow eom eoq eoy st nd rd th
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
_DOWNWARD = re.compile(
    rf"{SETBACK}|\b(?:down|below|under|less|fewer|falls?|drops?|decreases?|shrinks?|quits?)\b"
)
_AN_AMOUNT = re.compile(r"\W*(?:how (?!long|soon)|what)")
_WORD = re.compile(r"[^\W_]+(?:['.-][^\W_]+)*")
_A_PERIOD = re.compile(r"(?i)[qh][1-4]|20[0-9]{2}|fy[0-9]*")


class Subject(NamedTuple):
    """A title taken apart: the `sort` of thing that it asks, and its `names` and figures."""

    sort: str
    stems: frozenset[str]
    names: frozenset[str]
    events: frozenset[str]
    is_a_setback: bool

    def overlap(self, other: "Subject") -> float:
        """The share of their words that both have."""
        return len(self.stems & other.stems) / (len(self.stems | other.stems) or 1)

    def has_same_events(self, other: "Subject") -> bool:
        """Whether both ask about one of the usual events, and the same one."""
        return bool(self.events) and self.events == other.events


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
    sort, names = list[str](), set[str]()
    for at, word in enumerate(words):
        plain = word.casefold().removesuffix("'s")
        beside = {each.casefold() for each in words[max(at - 1, 0) : at + 2]}
        if plain in _OF_TIME or _A_PERIOD.fullmatch(word) or (word[0].isdigit() and beside & _OF_TIME):
            continue
        is_a_name = at > 0 and word.istitle() and not has_capitals_throughout
        if plain not in _SAYS_NOTHING:
            (names.add if is_a_name or any(map(str.isdigit, word)) else sort.append)(plain)
    stems = frozenset(word[:_STEM] for word in sort)
    events = () if _AN_AMOUNT.match(lower) else (found.lastgroup or "" for found in _EVENT.finditer(lower))
    return Subject(" ".join(sort), stems, frozenset(names), frozenset(events), bool(_DOWNWARD.search(lower)))


def alike(subject: Subject, others: Sequence[Subject]) -> list[bool]:
    """Whether each of some others asks the same sort of thing. This runs the model."""
    return _reach(ALIKE, subject, others)


def same(subject: Subject, others: Sequence[Subject]) -> list[bool]:
    """Whether each of some others asks the very same, of the same names and figures."""
    found = _reach(_SAME, subject, others)
    return [
        close and other.names == subject.names and other.is_a_setback == subject.is_a_setback
        for close, other in zip(found, others, strict=True)
    ]


def _reach(least: float, subject: Subject, others: Sequence[Subject]) -> list[bool]:
    """Whether each is at least this alike: by the model, or if that is missing, by their shared words."""
    sorts = list({other.sort for other in others} - {subject.sort, ""}) if subject.sort else []
    likeness = model.likeness(subject.sort, sorts) if sorts else []
    if likeness is None:
        return [subject.overlap(other) >= least for other in others]
    close = {sort for sort, score in zip(sorts, likeness, strict=True) if score >= least}
    return [bool(other.sort) and (other.sort == subject.sort or other.sort in close) for other in others]
