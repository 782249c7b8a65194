"""What a question's wording says about its answer: its kind, its event, and whether it has a sign."""

import re
import textwrap

from bot.language.dates import is_date
from bot.language.questions.units import unit_of
from bot.language.tokens.english import any_of
from core import limits
from core.refusal import require
from core.statements import KindName

AUXILIARY = r"(?:will|won't|would|is|are|was|were|do|does|did|can|could|should|shall|may|might|has|have)\b"
QUANTITY = any_of(r"""
    number count total amount percent(?:age)? share fraction proportion rate ratio price cost value valuation
    size score revenue sales profits? earnings margin churn retention conversions? growth lift uplift change
    increase decrease difference effect impact average mean median latency uptime headcount budget spend burn
    runway bookings sign-?ups traffic turnout attendance temperature inflation gdp arr mrr nps dau mau p9\d
    volumes? output yield usage throughput duration time_to_\w+ cash balance income ebitda cac ltv csat wau
    weight height length rank
""")
_COUNTED = any_of(r"""
    users customers subscribers visitors attendees orders tickets bugs downloads installs hires
    leads incidents deals_closed (?:day|week|month)s_(?:until|to)_.+
""")
LIST = r"\b(?:predictions|forecasts|bets|questions|goals|okrs|risks)\b"
BOUND = r"(?:\b(?:above|below|over|under|than|least|most|hit|reach|exceed|beat)|[<>≤≥]=?) ?[$€£]?[0-9]"
_VERB = any_of("""
    is are will won't has goes on_time on_track launches passes reaches misses finishes gets ships wins stays
    hits beats signs renews lands closes happens fails slips leaves quits resigns joins doubles grows falls
    drops rises exceeds remains breaks makes loses accepts approves works arrives
""")
CLAIM = rf"\b{_VERB}\b|{BOUND}"
"""A verb or a bound, which makes some words true or false."""
_NO_AMOUNT = any_of(r"""
    ^(?:an?|any|no|record)\b [$€£][0-9]*[1-9] [0-9](?:%|[km]\b|\+) ^(?!20[0-9]{2}_)[0-9,.]+_
    \b(?:up|down|flat|above|below|under|than|higher|lower|more|fewer|positive|negative)\b
    \b(?:approved|signed|done|met|cut|ready|frozen)\b (?:crease|change)_(?:by|before|this|next)\b
""")
_ENDS_A_NOUN = r"(?:\W*$| ?[(\[,?]| (?:of|in|on|at|for|by|per|from|during|as|this|next|today|q[1-4]|20..)\b)"
_NO_QUANTITY = r"(?:name|colou?r|theme|outcome|result|winner|decision|verdict|next|weather|cause|biggest|top)"
_NO_MEASURING = "(?:cause|drive|happen|we (?:name|call|do))"
_OPENINGS: list[tuple[str, KindName]] = [
    (r"how (?:likely|probable|confident|sure)\b", "yesno"),
    (r"what(?:'?s| is| are)?(?: the| our)? (?:chances?|odds|probability|likelihood)\b", "yesno"),
    (rf"when(?:'s\b|'ll\b|\?|$| (?:exactly |in \S+ )?{AUXILIARY})", "date"),
    (r"(?:what|which) (?:date|day|week|month|quarter|year)\b", "date"),
    (r"how soon\b|how (?:much )?long(?:er)? (?:until|till|before)\b", "date"),
    (r"what(?:'s| is| will)(?: be)? (?:the|our) (?:\S+ ){0,2}date\b|(?:\S+ )?date of\b|eta\b", "date"),
    (rf"(?!{AUXILIARY}|wh|how)(?:\S+ ){{1,3}}(?:date|eta)(?:\?|$| for\b)", "date"),
    (rf"how (?!{AUXILIARY})\w|(?:number|percentage|share|total|count) of\b(?!.*\bwill\b)", "number"),
    (rf"what\b(?! (?:will|would) {_NO_MEASURING}\b).*(?:\b{QUANTITY}\b|%)", "number"),
    (rf"what {AUXILIARY}.*\b(?:worth|close at|trade at|weigh|earn|raise|pay|charge)\b", "number"),
    (rf"what (?:will|would)(?!.*\b{_NO_QUANTITY}\b).* be\b(?! \w+ed\b)", "number"),
    (rf"(?:which|whom?|whose|what|why)\b|(?:where|how) {AUXILIARY}", "choice"),
    (AUXILIARY, "yesno"),
]
_CHANGE = (
    r"\b(?:(?:up)?lift|changes?|delta|difference|effect|impact|increase|decrease|grow|growth|shrink|gain|drop"
    r"|rise|fall|improve(?:ment)?|reduc(?:e|tion)|move|shift|swing|boost|decline|differ|return)\b"
)
_COMPARISON = (
    r"\bby how m|\bhow much (?:more|less|worse|\w{3,6}er (?:will|would|is))\b|\bmany (?:more|fewer)\b"
)
_AN_AMOUNT = (
    r"\bhow (?:long|many (?!percent|points|basis|pp|%))"
    r"|\b(?:cost|take|spend|pay)(?:[?,]|$| (?:us|in|to|by)\b)"
)
_PRONOUN = "(?:we|i|it|they|you|he|she|there)(?: be)?"
_BEFORE_A_DEADLINE = "by|before|in|on|within|until|during|this|next"
_EVENT_LENGTH = 46
_EMOJI = re.compile(r":(?:[a-z+-][a-z0-9_+'-]{0,80}|100):")
_PART_OF_AN_EMOJI = re.compile(r":skin-tone-[2-6]:|\u200d.|[\ufe0f\U0001f3fb-\U0001f3ff]")


def kind_asked(title: str) -> KindName | None:
    """The kind that its first questioning clause calls for, if it has one.

    >>> kind_asked("When we launch, how many will sign up?"), kind_asked("Will we know who won?")
    ('number', 'yesno')
    """
    words = re.sub(r"\bWHO\b(?=.*[a-z])", "W.H.O.", title).lower().replace("# of ", "number of ")
    for clause in re.split(r"[,:;.\])] | - ", words):
        opening = re.sub(r"^\W*(?:(?:so|and|by|in|on|at|to|for|of|until|about|roughly) )*", "", clause)
        if kind := next((kind for pattern, kind in _OPENINGS if re.match(pattern, opening)), None):
            return kind
    return "number" if re.search(r"\bhow (?:many|much)\b", words) else None


def kind_of(title: str) -> KindName:
    """With no question word, a title that only names a quantity or a unit asks for a number.

    >>> kind_of("Revenue in March?"), kind_of("Revenue above $2M in March?")
    ('number', 'yesno')
    """
    if kind := kind_asked(title):
        return kind
    subject = re.split(r"\b(?:after|if|once|when)\b(?<!^if)", title.lower())[0]
    measured = unit_of(title) or re.search(rf"\b(?:{QUANTITY}|{_COUNTED}){_ENDS_A_NOUN}", subject)
    return "number" if measured and not re.search(f"{CLAIM}|{_NO_AMOUNT}", subject) else "yesno"


def is_signed(title: str) -> bool:
    """Whether a number question asks for a change or a lift, which may be below zero.

    >>> is_signed("How much lift will it give?"), is_signed("How many users will change plans?")
    (True, False)
    """
    words = title.lower()
    if re.search(_COMPARISON, words):
        return True
    asked_for = re.split(r"\b(?:after|before|if|once|when|following|given|despite)\b(?<!^if)", words)[0]
    asked_for = re.sub(r"^if [^,]*,|\b(?:this|next|in|by) fall\b", "", asked_for)
    return bool(re.search(_CHANGE, asked_for)) and not re.search(_AN_AMOUNT, words)


def check_length(title: str) -> None:
    """Refuse a title that is too long to the eye. Slack spells 🎉 as `:tada:`, but it is one character."""
    seen = _EMOJI.sub("e", _PART_OF_AN_EMOJI.sub("", title[: limits.LINE_LENGTH]))
    fits = len(seen) <= limits.TITLE_LENGTH and len(title) <= limits.LINE_LENGTH
    require(fits, f"A title can have at most {limits.TITLE_LENGTH} characters.")


def event_of(title: str) -> str:
    """The question's event in a few words, for a button's caption. With a subject, it stays a question.

    >>> event_of("Will we launch on time, by December 31?"), event_of("Will Northwind churn at renewal?")
    ('launch on time', 'Will Northwind churn at renewal?')
    """
    opening = rf"(?i)^(?:.*?[,:] )??(?:{AUXILIARY} {_PRONOUN} |(?={AUXILIARY} )|{_PRONOUN} (?:will )?)"
    words = re.sub(opening, "", title.partition("?")[0].strip(' "“”*_.')).split()
    for start in range(1, len(words)):
        if re.fullmatch(_BEFORE_A_DEADLINE, words[start]):
            ends = [end for end in range(start + 2, len(words) + 1) if is_date(" ".join(words[start:end]))]
            if ends:
                del words[start : ends[-1]]
                break
    event = " ".join(words).strip(" ,")
    if re.match(AUXILIARY, event, re.IGNORECASE):
        event += "?"
    return textwrap.shorten(event, _EVENT_LENGTH, placeholder="…")
