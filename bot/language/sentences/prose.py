"""Forecasts inside ordinary sentences.

A number is recorded only when its clause is, from end to end, a known way to give one's own probability,
and the rest of the message leaves that reading alone. One that merely might be a forecast is offered.
"""

import re
from dataclasses import dataclass

from bot.language.sentences.attachments import Attachment
from bot.language.sentences.claims import Claim, might_be_forecast
from bot.language.sentences.mentions import Mention, mentions
from bot.language.sentences.stances import Stance, is_filler
from bot.language.sentences.unowned import is_unowned
from bot.language.tokens.vocabulary import (
    BOUND,
    CHANCE,
    CONDITION,
    HEDGE,
    LINKING,
    REPORTING,
    any_of,
    has,
    without_reason,
)
from core import limits

_NO_CONDITION = (
    r"\bif (?:i ha(?:d|ve) to \w+|you ask me|pressed|pushed|forced|anything|i am (?:being )?honest)"
)
_OLD_FORECAST = r"\b(?:(?:up |down )?from|was) [0-9.]+%"
_SUPPOSING = any_of("if suppose imagine assume assuming pretend ^say let_us_say")
_TAKEN_BACK = any_of(r"""
    kidding joking jk joke sarcas\w+ scratch_that never_mind nvm ignore no_longer not_any_?more was_wrong
    except (?:that|this|which)_(?:is|was)_(?:for|about|only) (?:other|wrong)_(?:question|thread)
    ^(?:not|no|nope|s)$ (?:lower|higher|less|more)(?:_than_that|_now|$) too_(?:high|low) actually
""")
_ANOTHER_TIME = any_of(
    r"yesterday ago last_\w+ earlier originally previously normally usually before back_then"
)
_GIVES_REASON = any_of(
    "given after based_on considering because since now_that having in_light_of thanks_to due_to"
)
_OWN_DOINGS = any_of(r"(?:i|my)(?!_was_at|_said|_think) ^\w+(?:ed|ing) ^(?:got|did|read|forgot)")
_INVITES_A_NUMBER = any_of(r"""
    (?:un)?likely possible risk might may could ask\w* wants? wanted propos\w+ offer\w* quoted suggest\w+
""")
_NARROWS = any_of(f"""
    for on by in at of with that against no not never only just said says per according as(?!_we|_the|_it)
    {LINKING.replace(" ", "_")} (?:we|it|they)_(?:will|do|does|miss|slip|fail)
""")


@dataclass(frozen=True)
class Found:
    """A probability of yes. If `sure` it may be recorded; if not, it is only offered to its writer."""

    p: float
    sure: bool
    label: str


def forecast_in(line: str, direct: bool) -> Found | None:
    """The writer's own forecast in a line of plain text, or None for talk. If `direct`, nothing is talk.

    >>> forecast_in("Revenue is up 20%, so I'm at 65%", direct=False).p
    0.65
    >>> forecast_in("70% chance we slip", direct=False).sure, forecast_in("I'm 80% done", direct=False)
    (False, None)
    """
    if len(line) > limits.LINE_LENGTH:
        return None
    claims = [Claim.of(number) for number in mentions(line)]
    possible = [claim for claim in claims if might_be_forecast(claim)]
    if not possible:
        figures = claims if direct else [claim for claim in claims if claim.number.form == "stated"]
        lone = len(figures) == 1 and (direct or (figures[0].p < 1 and is_unowned(figures[0].number)))
        return Found(figures[0].p, False, line) if lone else None
    # The last word stands, unless it is about something else: "60%, or 90% if they sign".
    unqualified = [
        claim for claim in possible if claim.attachment not in (Attachment.TOPIC, Attachment.EVENT)
    ]
    chosen = (unqualified or possible)[-1]
    sure = (
        all(claim.p == chosen.p for claim in possible)
        and (_is_plain_answer(chosen) if direct else _is_plain_remark(chosen))
        and not any(
            doubt(chosen) for doubt in (_is_conditional, _is_for_another_time, _is_narrowed, _is_disowned)
        )
    )
    return Found(chosen.p, sure, _label(line, chosen.number))


def _is_plain_answer(claim: Claim) -> bool:
    """Said to the bot, a number needs no stance. A bare 1 could be 1% or certainty."""
    number = claim.number
    attached = claim.attachment in (Attachment.FREE, Attachment.YES, Attachment.MINE, Attachment.VERDICT)
    return attached and not (number.form == "bare" and number.p == 0.01)


def _is_plain_remark(claim: Claim) -> bool:
    number = claim.number
    if claim.attachment not in (Attachment.FREE, Attachment.YES, Attachment.MINE):
        return False
    if (number.asked and not number.later) or has(HEDGE, f"{number.before} {without_reason(number.after)}"):
        return False
    if claim.names_chance:
        believed = claim.stance.plain or (
            claim.stance is Stance.IMPERSONAL and number.before.startswith("i ")
        )
        return believed and number.form != "bare" and _leads_in(claim)
    # "Updating to 0.9" is as likely a version.
    figure = number.form == "stated" or (number.form == "decimal" and not number.moves)
    own = claim.stance.plain or (claim.stance is Stance.NONE and claim.attachment is Attachment.MINE)
    return (
        own
        and figure
        and number.p < 1
        and not claim.may_be_a_measure
        and _leads_in(claim)
        and _trails_off(claim)
    )


def _leads_in(claim: Claim) -> bool:
    """Whether what comes first is a reason. In "the tests are flaky, I'd say 30%" it is the topic."""
    number = claim.number
    lead_in = re.sub(_NO_CONDITION, "", f"{number.preceding} {number.earlier}").strip()
    if is_filler(lead_in) or (number.link == ":" and not number.preceding and not claim.under_other_heading):
        return True
    if (
        number.preceding.endswith("?")
        or claim.under_other_heading
        or has(f"{CHANCE} (?:of|that|we|it)", lead_in)
    ):
        return False
    if number.link == "but":
        # A contrast keeps the subject, so it must be with another forecast: "Ben is at 90%, but I'd say 70%".
        return has("still", number.before) or bool(re.search(r"\b(?:at|says|said) [0-9.]+%$", number.earlier))
    if number.link in ("so", "hence", "therefore") or re.match("which|that|this", number.before):
        # "I've read six chapters, so I'm at 60%" is progress.
        progress = claim.stance is Stance.PLACED and has(_OWN_DOINGS, number.earlier)
        return not progress and not has(_INVITES_A_NUMBER, number.earlier)
    if re.match(rf"{_GIVES_REASON}\b", number.earlier):
        return True
    return (
        claim.stance is Stance.NAMED
        and number.link != "and"
        and not re.match(rf"{_NARROWS}\b", number.earlier)
    )


def _trails_off(claim: Claim) -> bool:
    """After "I'm at 80%", anything but "because" may show it to be progress or working hours."""
    rest = re.sub(_OLD_FORECAST, "", f"{claim.number.after} {claim.number.later}")
    if claim.stance is not Stance.PLACED:
        return True
    return is_filler(without_reason(rest).replace("on this", "")) and not has("i|my|leave|sick|ill", rest)


def _is_conditional(claim: Claim) -> bool:
    number = claim.number
    sentence = re.sub(_NO_CONDITION, "", f"{number.earlier} {number.before} {number.after} {number.later}")
    return (
        has(CONDITION, sentence)
        or has(_SUPPOSING, re.sub(_NO_CONDITION, "", number.preceding))
        or has(rf"^(?:but |only |that is )*{CONDITION}\b(?!.* i (?:will|would))", number.following)
    )


def _is_for_another_time(claim: Claim) -> bool:
    """As in "last week, I'd say 70%" and "I'll update to 90% after the demo"."""
    number = claim.number
    still_holds = number.link in ("so", "but") or has(
        f"{_GIVES_REASON}|now", f"{number.earlier} {number.before}"
    )
    promised = has("will|would (?:go|move|update|revise)", number.before) and has(
        "after|following", number.after
    )
    return promised or (has(_ANOTHER_TIME, number.earlier) and not still_holds)


def _is_narrowed(claim: Claim) -> bool:
    """Whether it is only a bound, or the sentence goes on to say what it is the chance of."""
    number = claim.number
    rest = re.sub(f"^(?:but|and|or|though) |{_OLD_FORECAST}", "", number.later).strip()
    clause = f"{number.before} {without_reason(number.after)}"
    return (
        has(BOUND, clause)
        or any(sign in clause for sign in "<>≤≥")
        or has(f"^{BOUND}$|^{_NARROWS}", rest)
        or "%" in without_reason(rest)
    )


def _is_disowned(claim: Claim) -> bool:
    """Whether it is passed on for someone else, taken back, or at odds with "it won't happen"."""
    number = claim.number
    return (
        has(rf"{REPORTING}|post|forward\w*", number.preceding)
        or has(_TAKEN_BACK, number.later)
        or has(_TAKEN_BACK, number.following)
        or (
            claim.p > 0.5
            and has("will not|unlikely|no way|no chance", f"{number.preceding} {number.earlier}")
        )
    )


def _label(line: str, number: Mention) -> str:
    reason = re.match(r"(?i)[ ,;:-]*(?:because|since|as)\b(?! of) *(.+)", line[number.end :])
    return reason[1] if reason else line
