"""What the words after a number say that it is a number of."""

import re
from enum import Enum, auto

from bot.language.tokens.vocabulary import (
    CHANCE,
    CONDITION,
    FORECAST,
    HEDGE,
    LINKING,
    MY,
    OPINION,
    REASON,
    any_of,
)


class Attachment(Enum):
    """What follows the number in its clause."""

    FREE = auto()  # nothing, or: for now
    MINE = auto()  # is my guess
    YES = auto()  # chance it happens
    NO = auto()  # chance it doesn't
    VERDICT = auto()  # seems right
    EVENT = auto()  # chance we slip
    SURE = auto()  # sure we'll ship
    TOPIC = auto()  # for the beta
    THING = auto()  # of users, done, growth


_ASIDE = any_of(r"""
    now for_now right_now today here still then too as_well again overall though tho tbh imo imho fwiw
    honestly personally myself really lol haha currently at_the_moment atm at_this_point so_far or_so
    give_or_take ish i_think i_guess i_reckon i_would_say (?:on|for)_(?:this|that|it)(?:_1|_question)?
    (?:up_|down_)?from_\d\S* not_\d\S* instead this_morning this_week all_the_way for_the_moment to_me
    or_thereabouts to_start(?:_with)? flat please
""")
_END = rf"(?: {_ASIDE})*(?: {REASON}\b.*)?"
_LIKELY = f"(?:{CHANCE}|likely|probable|forecast)"
_SURE = any_of("sure confident certain confidence convinced")
_HAPPENS = "(?:that )?(?:it|this|that) (?:happens|will happen|resolves yes|is yes|comes true)"
_HAPPENING = "(?:(?:of |for )?yes|to happen|of (?:it |this |that )?happening)"
_APT = any_of("right fair reasonable sensible plausible realistic correct enough good_(?:to_me|for_this)")
_PAST = any_of(r"was were had did already \S+ed")
_FUNCTION_WORD = any_of("""
    for on by with until before that at which i each everywhere only using proposition bet call either_way
    since given after considering following to_this thing camp range ballpark territory
""")

_FORMS = {
    Attachment.FREE: _END,
    Attachment.MINE: (
        f"(?: {_LIKELY})?(?: {_ASIDE})* "
        f"(?:{LINKING} {MY} (?:{FORECAST}|{OPINION})|(?:from|for) me|is where i \\w+(?: at)?){_END}"
    ),
    Attachment.YES: (f"(?: {_LIKELY}(?: {_HAPPENING}| {_HAPPENS})?|(?: for| on)? yes| {_HAPPENS}){_END}"),
    Attachment.NO: (
        rf"(?: {_LIKELY}| {_SURE})?(?: of| for| on| that)?(?: (?:it|this|we|they)(?: \S+)?)?"
        rf" (?:(?:no|against|unlikely){_END}|(?:not|never)\b(?! \d| including| counting).*)"
    ),
    Attachment.VERDICT: (rf" it is|(?: \w+ly)? {LINKING}(?: \S+){{0,2}} {_APT}\b.*| is as \S+ as i\b.*"),
    Attachment.EVENT: rf" {_LIKELY}\b.*|(?: that)? (?:we|it|they|this(?= will)) (?!{_PAST}\b).*",
    Attachment.SURE: (
        rf" {_SURE}(?:{_END}|(?: that)? (?:we|it|this|they|yes)\b(?! (?:is|are|have|has|{_PAST})\b).*"
        r"| .*\b(?:will|going to)\b.*| (?:in|about|on|of) (?:it|this|yes)\b.*)"
    ),
    Attachment.TOPIC: rf" (?:{_FUNCTION_WORD}|{CONDITION})\b.*",
}


def attachment(after: str) -> Attachment:
    """What these words attach a number to.

    >>> [attachment(words).name for words in ("for now", "chance we slip", "of users")]
    ['FREE', 'EVENT', 'THING']
    """
    words = "".join(f" {word}" for word in re.sub(rf"\b{HEDGE}\b", "", after).split()[:24])
    return next((kind for kind, form in _FORMS.items() if re.fullmatch(form, words)), Attachment.THING)
