"""Finding the deadline among the words of a title.

April may be a colleague, 2030 a head count and "2 weeks" the length of a trial, so a date counts only
where the words on both sides make it the time by which the question is settled.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.language.date_words import MONTHS, WEEKDAYS, respell
from bot.language.dates import deadline, is_date, period
from bot.language.reading import Moment
from bot.language.titles import QUANTITY

_LONGEST_DATE = 9
_MOST_TRIES = 60
_TOKEN = re.compile(r"[^\s,;?!()\[\]]+|[,;?!()\[\]]")
_MONTH = f"(?:{'|'.join(MONTHS)})"
_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
_LIMITS = {"by", "before", "until", "till", "through", "thru", "within", "than", "prior", "ahead"}
_PLACES = {"in", "on", "during", "for", "at", "over", "of", "to", "and", "-"}
_OPENS_DATE = re.compile(
    rf"(?:{_MONTH}|{_WEEKDAY}|this|next|coming|last|today|tomorrow|end|start|early|mid|late|noon|midnight|close"
    r"|christmas|new|easter|halloween|thanksgiving|black|q[1-4]|h[12]|half|day|week|weekend|month|quarter|year)\b|[0-9]"
)
_JOINING = re.compile(
    r"$|[^\w'$€£%]|(?:and|or|but|if|unless|when|with|without|as|at|in|on|to|for|per|according|than|then|given|assuming"
    r"|despite|while|so|will|would|is|are|be|do|does|we|i|the|a|this|vs|versus|across|plus|by|before|deadline|instead)$"
)
_NOT_THE_DEADLINE = re.compile(
    r"\b(?:after|since|from|between|starting|beginning|beyond|past|vs\.?|versus|(?<!no later )than"
    r"|compared (?:to|with)|as|like|every|each|per|beat|exceed|match|top|a|an"
    r"|(?:announced|started|opened|filed|reported|made|set|hired) (?:on|in))"
    r"(?: (?:it|we|they) \w+)?(?: (?:in|on|at|for|during))?(?: the)?$"
)
_SIDE_CLAUSE = re.compile(
    r"\b(?:if|given|assuming|unless|provided|although|though|once|since)\b(?:(?!\b(?:will|how)\b)[^,])*$|\([^)]*$"
)
_CHANGE_VERB = re.compile(
    r"\b(?:cut|grow|drop|fall|rise|shrink|reduce|increase|decrease|improve|raise|lower)\b"
)


@dataclass(frozen=True)
class _Candidate:
    """A date in a title: `lead` is the preposition before it, and `words` its respelled form."""

    before: str
    lead: str
    written: str
    words: str
    next_word: str

    @property
    def rank(self) -> tuple[bool, int]:
        """The main clause comes before a condition; "by June" before "in June", and that before "June 3"."""
        firmness = (
            2 if self.lead in _LIMITS else int(bool(self.lead) or self.words.startswith(("this", "next")))
        )
        return not _SIDE_CLAUSE.search(self.before), firmness

    @property
    def phrase(self) -> str:
        lead = {"before": "before", "prior": "before", "ahead": "before"}.get(self.lead, "by")
        return f"{lead} {self.written}"


def deadline_in(title: str, moment: Moment) -> float | None:
    """The deadline that a plain title names, unless it has passed. Of equally firm ones, the latest.

    >>> from zoneinfo import ZoneInfo
    >>> moment = Moment(now=0, zone=lambda: ZoneInfo("UTC"))
    >>> deadline_in("Will April sign by January 10?", moment) / 86400, deadline_in("Will April sign?", moment)
    (10.0, None)
    """
    found = [candidate for candidate in _candidates(title) if _is_a_time_limit(candidate)]
    looks_back = re.match(r"(?:how \w+ (?:\w+ )?|what |who )?(?:did|was|were)\b", title, re.IGNORECASE)
    for rank in sorted({candidate.rank for candidate in found}, reverse=True):
        phrases = [candidate.phrase for candidate in found if candidate.rank == rank]
        if looks_back:
            ends = [span[1] for phrase in phrases if (span := period(phrase, moment, past=True))]
        else:
            ends = [end for phrase in phrases if (end := deadline(phrase, moment))]
        if max(ends, default=0) > moment.now:
            return max(ends)
    return None


def _candidates(title: str) -> Iterator[_Candidate]:
    """The longest date that starts at each place, from left to right."""
    tokens = _TOKEN.findall(
        re.sub(r'"[^"]*"|https?://\S+|[.:]+(?= |$)(?<!\b[ap]\.m\.)(?! [0-9])', " ; ", title)
    )
    position, tries = 0, 0
    while position < len(tokens) and tries < _MOST_TRIES:
        length = 0
        if _OPENS_DATE.match(respell(tokens[position])):
            tries += 1
            length = _date_length(tokens[position : position + _LONGEST_DATE])
        if length:
            before = " ".join(tokens[:position]).lower()
            lead = re.search(r"(?:(prior) to|(ahead) of|no later (than)|(?<!\S)(\S+?))(?: the)?$", before)
            word = lead[lead.lastindex or 0] if lead else ""
            written = " ".join(tokens[position : position + length])
            next_word = "".join(tokens[position + length : position + length + 1])
            yield _Candidate(
                before, word if word in _LIMITS | _PLACES else "", written, respell(written), next_word
            )
        position += length or 1


def _date_length(tokens: list[str]) -> int:
    reach = next((at for at, token in enumerate(tokens) if token in ";?!()[]"), len(tokens))
    lengths = (
        length for length in range(reach, 0, -1) if tokens[length - 1].lower() not in (",", "the", "of", "on")
    )
    return next((length for length in lengths if is_date(" ".join(tokens[:length]))), 0)


def _is_a_time_limit(date: _Candidate) -> bool:
    following = date.next_word.lower()
    if (
        _NOT_THE_DEADLINE.search(date.before)
        or re.match(r"fy|fiscal", following)
        or re.search(r"fy|fiscal", date.words)
    ):
        return False
    if following in ("of", "after", "from", "since", "following", "ago") or re.search(
        r"(?<!year)'s$", date.written.lower()
    ):
        return False
    if length := re.fullmatch(r"[0-9.]+ ([a-z]+)(?: time)?", date.words):
        return _is_a_wait(date, length[1]) if length[1] not in MONTHS else _is_anchored(date)
    if re.fullmatch(r"[0-9]{4}s?", date.words):
        return _is_a_year(date)
    if date.words in MONTHS:
        surname = date.next_word.istitle() and not date.before.istitle() and not _JOINING.match(following)
        a_person = date.lead in ("for", "to", "and", "of", "on", "at", "over") and date.words in (
            "april",
            "may",
            "june",
            "august",
            "january",
        )
        return (
            not surname and not a_person and _is_anchored(date) and (bool(date.lead) or date.words != "may")
        )
    if re.fullmatch(r"[0-9]+/[0-9]+|[0-9]+\.[0-9]+\.[0-9]{2}", date.words):
        fraction = date.lead == "by" and _CHANGE_VERB.search(date.before)
        return date.lead in ("by", "before", "on", "until") and "/" in date.words and not fraction
    if re.fullmatch(r"[0-9]+(?:st|nd|rd|th)|[0-9:. ]+(?:[ap]m)?|noon|midnight|weekend", date.words):
        return (
            date.lead in ("by", "before", "until", "on")
            and bool(_JOINING.match(following))
            and date.written.lower() not in ("first", "second", "third")
        )
    if re.fullmatch(r"day|week|month|quarter|half|year|last .*", date.words) and not re.search(
        _MONTH, date.words
    ):
        return (date.lead == "within" and date.before.endswith("the")) or (
            date.lead == "before" and following in ("ends", "is")
        )
    return _is_anchored(date)


def _is_a_wait(date: _Candidate, unit: str) -> bool:
    """To "ship in 2 weeks" is a deadline. "Load in 2 minutes" and "100 sales in a day" are speeds."""
    rate = (
        date.written.lower().startswith(("a ", "one "))
        and date.lead == "in"
        and re.search(r"[0-9]\S* \w+ in$", date.before)
    )
    ends = _JOINING.match(date.next_word.lower()) and date.next_word.lower() != "before"
    return date.lead in ("in", "within") and unit not in ("minute", "hour") and bool(ends) and not rate


def _is_a_year(date: _Candidate) -> bool:
    following = date.next_word.lower()
    counts = following.endswith("s") and not _JOINING.match(following)
    return (date.lead in _LIMITS | {"in", "during", "for", "of"} and not counts and date.words < "2200") or (
        not date.lead and bool(re.match(QUANTITY, following)) and not counts and date.words < "2100"
    )


def _is_anchored(date: _Candidate) -> bool:
    """With no preposition, "ship Friday" and "Q3 revenue" give a time, but "the Q3 roadmap" is a name."""
    following = date.next_word.lower()
    if date.lead in _LIMITS | {"in", "during"} or date.words.startswith(
        ("this", "next", "today", "tomorrow")
    ):
        return not (date.lead == "in" and date.before.endswith(" the") and re.fullmatch("h[12]", date.words))
    if re.match(QUANTITY, following):
        return True
    ends = bool(_JOINING.match(following)) and following not in (
        "be",
        "will",
        "is",
        "we",
        "i",
        "the",
        "a",
        "do",
    )
    return (ends or (bool(date.lead) and not date.before.endswith(" the"))) and (
        bool(date.lead) or date.words not in MONTHS
    )
