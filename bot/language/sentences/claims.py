"""Which numbers in a message might be their writer's forecast. All the others are talk."""

import re
from dataclasses import dataclass

from bot.language.sentences.attachments import Attachment, attachment
from bot.language.sentences.mentions import Mention
from bot.language.sentences.stances import Stance, stance
from bot.language.tokens.vocabulary import (
    CHANCE,
    CONDITION,
    FORECAST,
    HEDGE,
    LINKING,
    MEASURE,
    MY,
    OPINION,
    QUESTION,
    REPORTING,
    SURPRISE,
    any_of,
    has,
    without_reason,
)

_MOOD = any_of("""
    (?:un|im)?(?:likely|probable) optimistic pessimistic doubtful confident hopeful s[ck]eptical
    bullish bearish
""")
HEADING = any_of(r"""
    update edit correction fwiw imo tl_?dr bottom_line overall verdict honestly ok okay me mine final_answer
    (?:my_)?(?:\w+_)?(?:forecast|guess|take|estimate|prediction|call|gut|probability|odds|number|confidence)
""")
_OF_CHANCE = (Attachment.MINE, Attachment.YES, Attachment.NO, Attachment.EVENT, Attachment.SURE)


@dataclass(frozen=True)
class Claim:
    """A number, with what its own clause makes of it."""

    number: Mention
    stance: Stance
    attachment: Attachment

    @classmethod
    def of(cls, number: Mention) -> "Claim":
        """Read the clause. "My guess: 70%", "very likely (90%)" and "it looks 50/50" are personal too."""
        leads = stance(number.before)
        if leads is Stance.NONE and re.fullmatch(f"{MY} (?:{FORECAST}|{OPINION})|me", number.earlier):
            leads = Stance.JUDGING
        judged = (number.even or number.after.startswith("to me")) and has(LINKING, number.before)
        felt = leads is Stance.NONE and has(_MOOD, number.earlier)
        attached = attachment(number.after)
        endorsed = attached is Attachment.VERDICT and number.before.startswith("i think")
        seen = has(f"^{CHANCE}", number.after) and number.before.startswith("i see")
        if not leads.personal and (judged or felt or endorsed or seen):
            leads = Stance.LOOSE
        return cls(number, leads, attached)

    @property
    def p(self) -> float:
        """The probability of yes, so 30% for "70% it doesn't"."""
        return round(1 - self.number.p, 10) if self.attachment is Attachment.NO else self.number.p

    @property
    def names_chance(self) -> bool:
        """Whether the clause says outright that this is a probability."""
        return has(f"{CHANCE}|credence|likely|yes$|^p", f"{self.number.before} {self.number.after}".strip())

    @property
    def under_other_heading(self) -> bool:
        """Whether it follows a colon, as in "Ben: …" or "Coverage: …", that may make it something else."""
        return self.number.link == ":" and not re.fullmatch(HEADING, self.number.earlier)

    @property
    def may_be_a_measure(self) -> bool:
        """Whether the message names some quantity and leaves it without a figure, so that this may be it."""
        number = self.number
        before = f"{number.preceding} {number.earlier} {number.before}"
        if number.link in ("so", "but") or number.before.startswith("which"):
            before = re.split(r"\d%", before)[-1]
        return has(MEASURE, f"{before} {without_reason(f'{number.after} {number.later}')}")


def might_be_forecast(claim: Claim) -> bool:
    """Whether it is worth at least an offer."""
    number = claim.number
    if claim.attachment is Attachment.THING or claim.stance is Stance.OTHER:
        return False
    if _is_question(claim) or _is_reported(claim) or _is_emphasis(claim):
        return False
    if number.form == "bare":
        return _is_bare_forecast(claim)
    if claim.attachment in _OF_CHANCE or claim.names_chance:
        return True
    if claim.stance.plain:
        return not (claim.attachment is Attachment.TOPIC and has(MEASURE, number.after))
    if claim.may_be_a_measure or (
        number.form == "decimal" and claim.stance is Stance.IMPERSONAL and number.moves
    ):
        return False
    if claim.stance is Stance.NONE and claim.attachment is not Attachment.VERDICT:
        stands_alone = claim.attachment is Attachment.FREE or has(f"{CONDITION}|me", number.after)
        aside = claim.under_other_heading or number.link in ("(", "[", "and")
        return stands_alone and not aside and not has(SURPRISE, f"{number.earlier} {number.before}")
    return True


def _is_question(claim: Claim) -> bool:
    """A rising "maybe 60%?" is a hedge, and "I'd say 70%, and you?" asks something else."""
    number = claim.number
    if not number.asked or (number.later and claim.stance.plain):
        return False
    inverted = any(re.match(rf"{QUESTION}\b", words) for words in (number.earlier, number.before))
    return inverted or not (claim.stance.personal or has(HEDGE, number.before))


def _is_reported(claim: Claim) -> bool:
    number = claim.number
    if claim.stance.personal:
        quoted = (
            claim.under_other_heading and len(number.earlier.split()) == 1 and not has(_MOOD, number.earlier)
        )
        return quoted or has(f"(?<!that ){REPORTING}(?: me)?$", number.earlier)
    if number.later.startswith("according to") and not has("my", number.later):
        return True
    lead_in = "" if number.link in ("but", "so") else number.earlier
    words = f"{lead_in} {number.before.removeprefix('say')} {without_reason(number.after)}"
    return has(
        REPORTING,
        re.sub(r"\b(?:i (?:would |will )?sa(?:y|id)|that said|let us say|gut says)\b", "", words),
    )


def _is_emphasis(claim: Claim) -> bool:
    """Mostly "100%" only means "entirely"."""
    number = claim.number
    if number.p < 1 or claim.names_chance:
        return False
    return not (claim.stance.plain or number.after.startswith("to me")) or has("give|think", number.before)


def _is_bare_forecast(claim: Claim) -> bool:
    """With no % sign, "I'd say 70" and "maybe 60ish" may be forecasts, but "I'd say 3" is a count."""
    number = claim.number
    if claim.attachment in (Attachment.YES, Attachment.EVENT) and has(f"^{CHANCE}", number.after):
        return True
    percent = round(100 * number.p, 6)
    if claim.attachment is not Attachment.FREE or claim.may_be_a_measure or 0 < percent < 15:
        return False
    if claim.stance.plain:
        return True
    if claim.stance is Stance.LOOSE:
        return percent % 5 == 0 and has(
            "(?:with|giv(?:e|ing) \\w+|(?:me|am) at|(?:up|down|rounding) to)$", number.before
        )
    tentative = has("maybe|perhaps|probably|around|about|like|say", number.before)
    return percent % 5 == 0 and tentative and not number.preceding and len(number.earlier) <= len("honestly")
