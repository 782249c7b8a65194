"""Forecasts inside ordinary sentences.

A number is recorded only when its clause is, from end to end, a known way to give one's own probability,
and nothing else in the message casts doubt on that. One that merely could be a forecast is offered.
"""

import re
from dataclasses import dataclass

from bot.language.attachments import Attachment, attachment
from bot.language.mentions import Mention, mentions
from bot.language.stances import Stance, stance
from bot.language.vocabulary import (
    CONDITION,
    FORECAST,
    HEDGE,
    LINKING,
    MEASURE,
    MY,
    OPINION,
    REASON,
    REPORTING,
    any_of,
    has,
)
from core import limits

_NO_CONDITION = r"\bif (?:i ha(?:d|ve) to|you ask me|pressed|pushed|forced|anything|i am (?:being )?honest)\b"
_TAKEN_BACK = any_of(r"""
    kidding joking jk joke sarcas\w+ scratch_that never_mind nvm ignore no_longer not_any_?more was_wrong
    (?:that|this|which)_(?:is|was)_(?:for|about|only) but_(?:only|for|not) (?:other|wrong)_(?:question|thread)
""")
_PAST = any_of("yesterday last_\\w+ earlier originally previously before normally usually")
_QUESTION = any_of("""
    why what how who where which is are was were do does did can could should would will shall has have anyone
""")
_OWN_HEADING = f"{MY} (?:{FORECAST}|{OPINION})|me"
_HEADING = any_of(r"""
    update edit correction fwiw imo tl_?dr bottom_line overall verdict honestly ok okay me mine final_answer
    (?:my_)?(?:\w+_)?(?:forecast|guess|take|estimate|prediction|call|gut|probability|odds)
""")
_FRONTED_TOPIC = (
    "(?:for|as for|on|re|regarding|about|by|with|in|at|from) "
    r"(?!now|me\b|this|balance|reflection|second|what it|the record|light of|the end|that said)"
)
_FIRST_PERSON = (Stance.NAMED, Stance.OWN, Stance.MOVING, Stance.LOOSE)
_OF_CHANCE = (Attachment.YES, Attachment.NO, Attachment.EVENT, Attachment.SURE)


@dataclass(frozen=True)
class Found:
    """A probability of yes. If `sure` it may be recorded; if not, it is only offered to its writer."""

    p: float
    sure: bool
    label: str


@dataclass(frozen=True)
class _Claim:
    """A number with what its own clause makes of it."""

    number: Mention
    stance: Stance
    attachment: Attachment

    @property
    def p(self) -> float:
        return round(1 - self.number.p, 10) if self.attachment is Attachment.NO else self.number.p

    @property
    def names_chance(self) -> bool:
        """Whether the clause says outright that this is a probability."""
        said = has(
            "(?:chances?|probability|likelihood|odds|likely|yes)", f"{self.number.before} {self.number.after}"
        )
        return self.stance is Stance.NAMED or said


def forecast_in(line: str, direct: bool) -> Found | None:
    """The writer's own forecast in a line of plain text, or None for talk. If `direct`, nothing is talk.

    >>> forecast_in("Revenue is up 20%, so I'm at 65%", direct=False).p
    0.65
    >>> forecast_in("70% chance we slip", direct=False).sure, forecast_in("I'm 80% done", direct=False)
    (False, None)
    """
    if len(line) > limits.LINE_LENGTH:
        return None
    claims = [_claim(number) for number in mentions(line)]
    possible = [claim for claim in claims if _could_be_forecast(claim)]
    if not possible:
        lone = claims[0] if direct and len(claims) == 1 and claims[0].number.form != "bare" else None
        return Found(lone.p, False, line) if lone else None
    plain = [claim for claim in possible if _is_plain(claim, direct) and not _in_doubt(claim)]
    chosen = possible[-1] if not plain or possible[-1].attachment is Attachment.FREE else plain[-1]
    sure = chosen in plain and all(claim.p == chosen.p for claim in plain) and chosen is possible[-1]
    return Found(chosen.p, sure, _label(line, chosen.number))


def _hedged(words: str, hedge: str = HEDGE) -> bool:
    return has(hedge, words) or any(sign in words for sign in "<>≤≥")


def _without_reason(words: str) -> str:
    return re.split(rf"\b{REASON}\b", words, maxsplit=1)[0]


def _claim(number: Mention) -> _Claim:
    leads = stance(number.before)
    if leads is Stance.NONE and re.fullmatch(_OWN_HEADING, number.earlier):
        leads = Stance.OWN
    judged = number.after.startswith("to me") or number.even
    if leads in (Stance.OTHER, Stance.IMPERSONAL) and judged and has(LINKING, number.before):
        leads = Stance.LOOSE
    if leads is Stance.NONE and re.search(
        r"\b(?:(?:un|im)?(?:likely|probable)|optimistic|doubtful)$", number.earlier
    ):
        leads = Stance.LOOSE
    return _Claim(number, leads, attachment(number.after))


def _could_be_forecast(claim: _Claim) -> bool:
    number = claim.number
    if claim.attachment is Attachment.THING or _is_question(claim) or _is_reported(claim):
        return False
    if number.form == "bare" and not claim.names_chance:
        return _bare_could_be_forecast(claim)
    if number.p == 1 and not claim.names_chance and claim.stance not in _FIRST_PERSON:
        return False
    if claim.stance is Stance.OTHER:
        return claim.attachment in (Attachment.VERDICT, Attachment.MINE) and bool(
            re.match("i ", number.before)
        )
    if claim.attachment in _OF_CHANCE or claim.attachment is Attachment.MINE:
        return number.p < 1 or claim.attachment is not Attachment.SURE
    if claim.stance in (Stance.NAMED, Stance.OWN) or claim.names_chance:
        return not (claim.attachment is Attachment.TOPIC and has(MEASURE, number.after))
    if _measures_something(number):
        return False
    if claim.stance is Stance.NONE and claim.attachment is not Attachment.VERDICT:
        heading = number.link != ":" or re.fullmatch(_HEADING, number.earlier)
        free = claim.attachment is Attachment.FREE or has(CONDITION, number.after)
        return bool(free and heading and number.link not in ("(", "[", "and"))
    return True


def _bare_could_be_forecast(claim: _Claim) -> bool:
    """With no % sign, "I'd say 70" and "maybe 60ish" may be forecasts; "I'd say 3" is a count or an hour."""
    number = claim.number
    percent = round(100 * number.p, 6)
    if (
        claim.attachment is not Attachment.FREE
        or _measures_something(number)
        or 0 < percent < 15
        or percent == 100
    ):
        return False
    if claim.stance in (Stance.NONE, Stance.IMPERSONAL):
        alone = not number.preceding and not has(r"\w{5,}", number.earlier)
        return (
            alone
            and percent % 5 == 0
            and has("(?:maybe|perhaps|probably|around|about|like|say)", number.before)
        )
    return claim.stance in _FIRST_PERSON and number.before != "i am"


def _is_question(claim: _Claim) -> bool:
    """A rising "maybe 60%?" is a hedge and not a question."""
    number = claim.number
    if not number.asked or (number.later and claim.stance in (Stance.NAMED, Stance.OWN)):
        return False
    opens_as_question = any(re.match(rf"{_QUESTION}\b", words) for words in (number.earlier, number.before))
    return opens_as_question or not (claim.stance in _FIRST_PERSON or _hedged(number.before))


def _is_reported(claim: _Claim) -> bool:
    number = claim.number
    if has("according to", number.before):
        return True
    if number.link in ("but", "so") or (claim.stance in _FIRST_PERSON and number.link != ":"):
        return False
    return has(
        REPORTING,
        f"{number.earlier} {_without_reason(number.after)}".replace("i would say", "").replace(
            "that said", ""
        ),
    )


def _measures_something(number: Mention) -> bool:
    """Whether the message is about some quantity that has no figure yet, so that this may be its figure."""
    before = f"{number.preceding} {number.earlier} {number.before}"
    about = re.split(r"\d%", before)[-1] if number.link in ("so", "but") else before
    return has(MEASURE, f"{about} {_without_reason(f'{number.after} {number.later}')}")


def _is_plain(claim: _Claim, direct: bool) -> bool:
    """Whether the clause gives the writer's probability of yes, and says nothing else."""
    number = claim.number
    if claim.attachment not in (Attachment.FREE, Attachment.YES, Attachment.MINE):
        return direct and claim.attachment is Attachment.VERDICT
    if direct:
        bound = _hedged(
            re.sub("maybe|perhaps|idk|dunno", "", f"{number.before} {_without_reason(number.after)}")
        )
        return not bound and not (number.form == "bare" and number.p == 0.01)
    if number.asked or _hedged(f"{number.before} {_without_reason(number.after)}"):
        return False
    if not claim.names_chance and (number.form != "stated" or number.p == 1):
        return False
    if number.form == "bare":
        return False
    if claim.stance is Stance.MOVING:
        return not (number.preceding or number.earlier)
    if claim.stance in (Stance.NONE, Stance.IMPERSONAL):
        mine = claim.attachment is Attachment.MINE and claim.stance is Stance.NONE
        return mine or (claim.attachment is Attachment.YES and number.before.startswith("i "))
    return claim.stance is not Stance.LOOSE


def _in_doubt(claim: _Claim) -> bool:
    """Whether the rest of the message makes it conditional, past, someone else's, or about something else."""
    number = claim.number
    sentence = re.sub(_NO_CONDITION, "", f"{number.earlier} {number.after} {number.later}")
    return bool(
        has(CONDITION, sentence)
        or re.match(rf"(?:but |only |that is )*{CONDITION}\b(?!.* i (?:will|would))", number.following)
        or has("(?:if|suppose|imagine|assume|assuming|pretend)", re.sub(_NO_CONDITION, "", number.preceding))
        or has(_TAKEN_BACK, f"{number.later} {number.following}")
        or _hedged(number.later if len(number.later.split()) <= 2 else "")
        or re.match(rf"{_PAST}$|{_FRONTED_TOPIC}", number.earlier)
        or re.search(rf"\b{REPORTING}$", number.earlier.removesuffix("that said"))
        or (number.link == ":" and not re.fullmatch(_HEADING, number.earlier))
        or (number.preceding.endswith("?") and not number.earlier)
        or (not claim.names_chance and _measures_something(number))
    )


def _label(line: str, number: Mention) -> str:
    reason = re.match(
        r"[ ,;:-]*(?:because|since|as(?! of))\b(?! of) *(.+)", line[number.end :], re.IGNORECASE
    )
    return reason[1] if reason else line
