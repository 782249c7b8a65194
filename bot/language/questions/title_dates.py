"""Finding the deadline among the words of a title.

April may be a colleague, 2030 a head count and "2 weeks" the length of a trial, so a date counts only
where the words on both sides make it the time by which the question is settled.
"""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from bot.language.dates import deadline, is_date, period
from bot.language.dates.words import MONTHS, WEEKDAYS, could_be_in_date, respell
from bot.language.questions.titles import LIST, QUANTITY
from bot.language.reading import Moment
from bot.language.tokens.english import any_of, words_in
from bot.language.tokens.text import masked

_LONGEST_DATE = 9
_MOST_TRIES = 12
_MONTH = f"(?:{'|'.join(MONTHS)})"
_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
_CONNECTIVES = words_in(", the of on in at by from after before around about and to")

_DATED = rf"(?:{QUANTITY}\b|{LIST})"
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
_SHORT_MONTH = rf"\b(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)}|sept)\b"
_YEARLY = rf"(?!.*(?:this|next|coming)).*(?:{_MONTH}|[qh][1-4]|[0-9]/[0-9]|end year|christmas|easter|thanksg)"
_TO = "(?: ?- ?| (?:to|and|through|until) )"
_UNTIL = any_of("(?<!or_)before prior_to ahead_of")
_BY = any_of("by before until till through thru within no_later_than prior_to ahead_of")
_IN = any_of("in during for over on at as_of")
_WINDOW = rf"(?:{_IN}|within) (?:the )?(?:\w+ )?(?:day|week|month|quarter|year)s?"
_CHANGE = any_of("cut grow drop fall rise shrink reduce increase decrease improve raise lower")
_CLAUSE_GOES_ON = any_of(r"""
    $ [^\w'$€£%] (?:and|or|but|if|unless|when|with|without|as|at|in|on|to|for|per|by|than|then|given)\b
    (?:assuming|despite|while|so|according|vs|versus|across|instead|deadline)\b
""")
_NO_NOUN = rf"(?:{_CLAUSE_GOES_ON}|(?:will|would|is|are|be|do|does|we|i|the|a|this|before)\b)"
_THE = "(?: the)?$"
_ANYTHING = ""

# Each row is a form of date, what must come before it and what after. Only the first form that fits counts.
_USES: list[tuple[str, list[tuple[str, str]]]] = [
    (r".*\b(?:fy|fiscal|financial|ago).*|[0-9]+\.[0-9]+\.[0-9]{2}|[0-9.]+ (?:minute|hour)(?:.* minute)?", []),
    (r"(?:this|next|coming|today|tomorrow)\b.*|.* from (?:now|today)", [(_ANYTHING, _ANYTHING)]),
    (
        rf"[0-9.]+ (?!{_MONTH}|[ap]m)[a-z]+(?:(?: and| plus)? [0-9.]+ [a-z]+)*(?: time)?",
        [(r"\b(?:in|within|in (?:less than|under))$", rf"(?!before){_NO_NOUN}")],
    ),
    (
        "[0-9]{4}s?",
        [
            (rf"^(?!.*\b{_CHANGE}\b).*\b{_BY}{_THE}", _NO_NOUN),
            (rf"\b(?:{_BY}|in|during|for){_THE}", rf"(?<=\b2[01][0-9]{{2}} )(?:{_NO_NOUN}|\w*[^s]\b)"),
            (_ANYTHING, rf"(?<=\b20[0-9]{{2}} )(?:(?!\w+s\b){QUANTITY}\b|{LIST})"),
        ],
    ),
    ("[0-9]+/[0-9]+", [(rf"\b(?:before|on|until)$|^(?!.*\b{_CHANGE}\b).*\bby$", _ANYTHING)]),
    ("[0-9]+(?:st|nd|rd|th)|weekend", [(rf"\b(?:{_BY}|on) the$", _NO_NOUN)]),
    ("[0-9:. ]+(?:[ap]m)?|noon|midnight", [(rf"\b{_BY}$", _ANYTHING)]),
    (
        "day|week|month|quarter|half|year|decade",
        [(r"\bwithin the$", _NO_NOUN), (r"\bbefore the$", "ends|is (?:out|over|up)")],
    ),
    (
        "april|may|june|august|january",
        [(rf"\b(?:{_BY}|in|during)$|(?:^how|^what|{_DATED}).* for$", _ANYTHING), (_ANYTHING, _DATED)],
    ),
    (_WEEKDAY, [(rf"\b(?:{_BY}|{_IN})$", _ANYTHING), (r"(?<!\bthe)(?<!\bto)(?<!\bwe)$", _CLAUSE_GOES_ON)]),
    (
        f"{_MONTH}|q[1-4]|h[12]",
        [(rf"\b(?:{_BY}|{_IN})$", _ANYTHING), (rf"\b(?:{_BY}|{_IN}) the$", _NO_NOUN), (_ANYTHING, _DATED)],
    ),
    (".*", [(rf"\b(?:{_BY}|{_IN}){_THE}", _ANYTHING), (_ANYTHING, f"{_CLAUSE_GOES_ON}|{_DATED}")]),
]
_ELSEWHERE = any_of(r"""
    after since from between starting beginning beyond past vs\.? versus (?<!later_)(?<!less_)than
    compared_(?:to|with) as like every each per beat exceed match top an? last
    (?:announced|started|opened|filed|reported)_(?:on|in)
""")
_PART_OF_MORE = r"(?:of|after|from|since|following|fiscal|(?:plus|minus|\+) (?:a few|several|some))\b|fy"
_SIDE_CLAUSE = r"\b(?:if|given|assuming|unless|provided|though|once|since)\b(?:(?!\bwill\b|\bhow\b)[^,])*$"


@dataclass(frozen=True)
class TitleDate:
    """A date in a title, with the title's lower-case words before it and its own words after."""

    before: str
    written: str
    after: str
    year_from: str = ""
    """An earlier date that gives this one its year, as in "Q4 2040 (Oct 13 - Oct 24)"."""

    @property
    def is_deadline(self) -> bool:
        """Whether it comes after "by", "before" or the like."""
        return self._follows(_BY)

    @property
    def rank(self) -> tuple[bool, ...]:
        """The main clause beats a condition. Then come "as of", "by", brackets, "in" and a bare date."""
        as_of = self._follows("as (?:of|at)") and self.written.lower() != "today"
        within = self._follows(_IN) or self.written.lower().startswith(("this", "next"))
        main = not re.search(_SIDE_CLAUSE, self.before)
        return main, as_of, self.is_deadline, self.before.endswith(("(", "[")), within

    @property
    def phrase(self) -> str:
        """The date as it would be given after `closes:`."""
        if self._follows(_UNTIL) and not self.after.startswith(("ends", "is o", "is up")):
            return f"before {self.written}"
        return f"in the {self.written}" if self._follows("(?:in|within|over|for) the") else self.written

    def end(self, moment: Moment, year: str, *, looks_back: bool) -> float:
        """The deadline that it sets."""
        year = self.year_from or year
        if looks_back and not year and (last := period(self.phrase, moment, past=True)):
            return last[1]
        return deadline(self.phrase, seen_from(year, self.written, moment)) or 0

    def _follows(self, lead: str) -> bool:
        return bool(re.search(rf"\b{lead}{_THE}", self.before[-30:]))


def seen_from(year: str, written: str, moment: Moment) -> Moment:
    """The moment from which to read a date, so that "March 31" falls in that year. "Friday" stays near."""
    start = period(year, moment) if re.match(_YEARLY, respell(written)) else None
    return replace(moment, now=start[0]) if start else moment


def deadline_in(title: str, moment: Moment, year: str = "") -> float | None:
    """The deadline that a plain title names, unless it has passed. Of equally firm ones, the latest.

    >>> from zoneinfo import ZoneInfo
    >>> moment = Moment(now=0, zone=lambda: ZoneInfo("UTC"))
    >>> deadline_in("Will April sign by January 10?", moment) / 86400, deadline_in("Will April sign?", moment)
    (10.0, None)
    """
    found = time_limits(title)
    looks_back = bool(re.match(r"(?i)(?:how \w+ (?:\w+ )?|what |who )?(?:did|was|were)\b", title))
    for rank in sorted({date.rank for date in found}, reverse=True):
        latest = max(date.end(moment, year, looks_back=looks_back) for date in found if date.rank == rank)
        if latest > moment.now:
            return latest
    return None


def fixed_date_in(title: str) -> str:
    """A date in a title that means the same day whenever it is read, as "Friday" does not.

    >>> fixed_date_in("Will v2 ship by March 31?"), fixed_date_in("Will we deploy by Friday 5pm?")
    ('March 31', '')
    """
    written = (date.written for date in time_limits(masked(title)))
    fixed = (each for each in written if re.match(f"{_YEARLY}|.*[0-9]{{4}}", respell(each)))
    return next(fixed, "")


def time_limits(title: str) -> list[TitleDate]:
    """The dates that could limit the question. Of a range, such as "from June to July", only its end."""
    words = _words(title)
    found: list[TitleDate] = []
    at, tries, last_end, with_year = 0, 0, 0, ""
    while at < len(words) and tries < _MOST_TRIES:
        end = at
        if words[at].lower() not in _CONNECTIVES and could_be_in_date(words[at]):
            tries += 1
            end += _date_length(words[at : at + _LONGEST_DATE])
        if end > at:
            before, written = " ".join(words[:at]).lower(), " ".join(words[at:end])
            link = " ".join(words[last_end:at]).lower() if found else ""
            if link in ("or", "and", "to", "-", "through", "until"):
                first = found[-1] if link == "or" else found.pop()
                before = re.sub("(?:from|between)$", "by", first.before)
            borrows = link in ("to", "-") or before.endswith(("(", "["))
            found.append(
                TitleDate(before, written, " ".join(words[end : end + 3]), with_year if borrows else "")
            )
            last_end, with_year = end, written if re.search("[0-9]{4}", written) else with_year
        at = max(end, at + 1)
    return [date for date in found if _is_a_time_limit(date)]


def _words(title: str) -> list[str]:
    """Its words outside quotes and links, with both ends of a range of days written in full.

    "In the 30 days before June" is only "before June".
    """
    text = re.sub(
        r'"[^"]*"|https?://\S+|[.:]+(?= |$)(?<!\b[ap]\.m\.)(?! [0-9])', " ; ", title.replace(" & ", " and ")
    )
    text = re.sub(rf"\b{_WINDOW} (?=before )", "", re.sub(rf"\b{_WINDOW} end(?:ing|ed)(?: on)?", "by", text))
    days = rf"({_DAY}){_TO}({_DAY})"
    text = re.sub(rf"(?i)({_SHORT_MONTH}) {days}(?= 20|$|[,?)]| {_CLAUSE_GOES_ON})", _in_one_month, text)
    text = re.sub(rf"(?i)(?<![\w-]){days} ({_SHORT_MONTH})", r"\1 \3 - \2 \3", text)
    text = re.sub(rf"(?i)({_SHORT_MONTH}(?: {_DAY})?|\bq[1-4])-(?={_SHORT_MONTH}|q[1-4])", r"\1 - ", text)
    return re.findall(r"[^\s,;?!()\[\]]+|[,;?!()\[\]]", text)


def _in_one_month(days: re.Match[str]) -> str:
    """Both ends of "March 3 to 5". Days that run backwards stay one date, to be refused when read."""
    first, last = (int(day.lower().rstrip("stndrh")) for day in days.group(2, 3))
    return days.expand(r"\1 \2 - \1 \3") if first <= last else f"{days[1]} {first}-{last}"


def _date_length(words: list[str]) -> int:
    run = list(takewhile(lambda word: word.lower() in _CONNECTIVES or could_be_in_date(word), words))
    # In "version 2 March 31" the 2 is not the day.
    if len(run) > 2 and run[0].isdecimal() and run[2].isdecimal() and len(run[2]) <= 2:
        return 0
    lengths = (length for length in range(len(run), 0, -1) if run[length - 1].lower() not in _CONNECTIVES)
    return next((length for length in lengths if is_date(" ".join(run[:length]))), 0)


def _is_a_time_limit(date: TitleDate) -> bool:
    words, after = respell(date.written), date.after.lower()
    if re.search(rf"\b{_ELSEWHERE}(?: (?:it|we|they) \w+)?(?: {_IN})?{_THE}", date.before[-40:]):
        return False
    if re.match(_PART_OF_MORE, after) or _is_a_name(date, words):
        return False
    if not date.before and re.match("q[1-4]|h[12]", words) and not re.match(r"(?:,|or) [qh][1-4]", after):
        return True
    uses = next(uses for form, uses in _USES if re.fullmatch(form, words))
    fitting = (rest for lead, rest in uses if re.search(lead, date.before))
    return any(re.compile(rest).match(f"{words} {after}", len(words) + 1) for rest in fitting)


def _is_a_name(date: TitleDate, words: str) -> bool:
    """Whether it is "April's", "May Chen", or the rate in "100 sales in a day"."""
    if date.written.endswith("'s") and "year" not in words:
        return True
    if words in MONTHS:
        return date.after.partition(" ")[0].istitle() and not re.match(_NO_NOUN, date.after.lower())
    return bool(re.match("(?i)(?:an?|one) ", date.written) and re.search(r"[0-9]\S* \w+ in$", date.before))
