"""What the words before a number say about whose it is."""

import re
from enum import Enum, auto

from bot.language.tokens.vocabulary import (
    CHANCE,
    FORECAST,
    HEDGE,
    LINKING,
    MY,
    OPINION,
    QUESTION,
    REPORTING,
    any_of,
    has,
)


class Stance(Enum):
    """How a clause leads up to its number."""

    NAMED = auto()  # my forecast is, updating to
    JUDGING = auto()  # I'd say
    PLACED = auto()  # I'm at
    LOOSE = auto()  # I would rather start at, lowering to
    IMPERSONAL = auto()  # it looks like
    NONE = auto()  # nothing but filler
    OTHER = auto()  # churn is, ben said, I was at

    @property
    def plain(self) -> bool:
        """Whether the whole clause is a known way to give one's own probability."""
        return self in (Stance.NAMED, Stance.JUDGING, Stance.PLACED)

    @property
    def personal(self) -> bool:
        """Whether the writer is its subject."""
        return self.plain or self is Stance.LOOSE


_REACH = 160
_PLEASANTRY = any_of("""
    (?:good|fair)_points? fair_enough fair true agreed thanks right yes so and but though here that_said
    all_things_considered to_be_honest for_what_it_is_worth for_me this_morning
""")
_FILLER = any_of("""
    about around roughly approximately approx circa like more_like something_like somewhere near nearly
    almost close_to closer_to between just only still now currently right_now for_now today honestly
    personally really actually probably prob definitely absolutely basically essentially literally overall
    also even already then anyway ok okay well yeah yep hm+ um+ eh meh ugh oh alright fine sure tbh imo imho
    fwiw btw again slightly a_bit a_little a_touch a_lot way all_the_way further solid firm mere
    no_wait wait_no wait sorry oops scratch_that or_rather i_meant?
    cautious generous on_balance on_reflection at_this_point after_all for_the_record in_the_end all_in_all
    a an
""")
_MOVE = (
    any_of("""
    updat revis mov shift bump nudg rais lower dropp? reduc increas decreas adjust chang cutt? upp go com
    edg tick trimm? shad downgrad upgrad round switch
""")
    + "(?:e|ed|ing)?"
)
_HOLD = any_of("stay stick hold remain keep settl land") + "(?:e|ing)?"
_RATE = any_of("putt? giv pegg? plac rat call estimat assign ascrib") + "(?:e|ing)?"
_CHOOSE = any_of("go(?:ing)?_(?:with|for) guessing saying thinking leaning(?:_towards?|_to)? predicting")
_BELIEVE = any_of("think thinking guess guessing reckon believe feel figure suppose say saying estimate")
_I = "i(?: am going to| am| would| will| have| shall)?"
_I_THINK = f"(?:{_I} {_BELIEVE}(?: that)?)"
_THE_CHANCE = f"(?:the |our )?{CHANCE}(?: of (?:yes|this|that|it)(?: happening)?)?"
_IT = "(?:it|this|this 1|that|yes)"
_TO = r"(?: up(?:wards?)?| down(?:wards?)?| higher| lower)?(?: from \S+)?(?: up| down)? to"

_GUESS = any_of("guess estimate bet answer vote gut gut_feel(?:ing)?")

_WHOLE_CLAUSES = {
    Stance.NAMED: [
        f"{MY} {FORECAST}(?: here| on this| for this)?(?: {LINKING}|(?: has)? {_MOVE}s?)?(?: at|{_TO}| =)?",
        f"(?:{_I} )?(?:{_MOVE}|{_HOLD}|{_RATE}) (?:{MY} (?:{FORECAST}|{_GUESS})|myself)(?: at|{_TO})",
        f"{_I} {_RATE} {_THE_CHANCE}(?: at| as)?",
        f"{_I_THINK} {_THE_CHANCE} {LINKING}(?: at)?",
        f"(?:{_I} )?(?:updat|revis)(?:e|ing){_TO}",
        "(?:you can |please )?(?:put|mark|count|pencil|lock) me(?: down| in)?(?: at| for| as)?",
    ],
    Stance.JUDGING: [
        f"{_I_THINK}? ?{_I} (?:say|guess|reckon|predict|forecast|estimate|lean|have to say|{_CHOOSE})",
        f"{_I_THINK}? ?{_I} {_RATE} {_IT}(?: at| as)?",
        f"{_I_THINK}? ?{_I} {_HOLD}(?: steady| put)? (?:at|with|to|on)",
        f"{MY} {_GUESS}(?: here)?(?: {LINKING}| says)?(?: at| on|{_TO}| =)?",
        f"i think|(?:{_I} )?(?:updated|revised){_TO}",
    ],
    Stance.PLACED: [
        f"{_I_THINK}? ?i am(?: sitting| coming in)?(?: at|{_TO})",
        f"{_I_THINK}? ?i (?:am|will|have|am going to) {_MOVE}{_TO}",
        f"(?:(?:that|this|which|it) )?(?:puts|leaves|moves|brings|takes|gets|bumps|drops) me(?: at|{_TO})",
    ],
    Stance.LOOSE: [
        rf"(?=\S+ing )(?:{_MOVE}(?: mine)?{_TO}|{_HOLD}(?: steady)? (?:at|with))",
        f"(?:going to |let us )?{_CHOOSE}|going to say|make mine|{_I_THINK} we (?:have|stand)",
        ".* (?:rounding|updating|revising)(?: up| down)? to",
    ],
}
# "I'm up 10%" and "raising my forecast 5%" are steps, not levels.
_A_STEP = rf"\b(?:(?<!put )(?:up|down)|by|(?:rais|lower|bump|cut|increas|decreas|reduc)\w* {MY} \w+)$"
_UNASSERTED = (
    rf"(?:not|never|wish|doubt|when|whenever|every time|what if|^{QUESTION}|{REPORTING})(?: \S+){{0,3}}$"
)

_NOT_AN_OPINION = any_of(r"""
    not never was were had did got said told thought saw took made gave went found spent paid heard
    (?!(?:updat|revis|mov|shift|settl|land|inclin|tempt|convinc|bump|nudg|lower|rais|dropp)ed)\w{2,}ed
    see(?:ing)?(?!_(?:it|this)) get(?:ting)? need(?:ing)?(?!_to) want(?!_to) own owe pay(?:ing)? spend(?:ing)?
    us(?:e|ing) offer(?:ing)? hear(?:ing)? read(?:ing)? measur\w+ show(?:ing|s)?(?=$) sav(?:e|ing) charg\w+
    tak(?:e|ing) agree work(?:ing)? runn?(?:ing)? hit(?:ting)? sett?(?:ing)? remember recall aim(?:ing)?
    ask(?:ing)? try(?:ing)? test(?:ing)? add(?:ing)? cap(?:ping)? los(?:e|ing) (?<!gut_)feel(?=$) by wish hope
    doubt disagree nowhere
""")
_SOMEONE_ELSE = any_of("(?<!in_)the our my your their his her we you they he she is are has says")
_OF_ITS_OWN_ACCORD = (
    rf"(?:^|\b(?:it|this|this 1|that|there) )(?:{LINKING}|be|is looking)(?: to be| to me)?"
    r"(?: likely| at| more| pretty much)?$"
    rf"|\b{CHANCE}\b(?:.* {LINKING})?(?: at| of|{_TO}| =)?$|^(?:\w+ )?(?:forecast|prediction|p yes|p)(?: =)?$"
    rf"|^(?:let us |we can )?(?:say|call it|make (?:it|that))$|\bmakes (?:it|this)$|\bgoing(?: with)?$"
    r"|^(?:\w+ )?(?:gut(?: feel\w*)?|hunch|guess|mine)(?: says| is)?$|^(?:for me|me|at|(?:up |down )?to)$"
    rf"|^\w+ mine{_TO}$|^(?:somewhere )?in the$"
    rf"|^(?:\w+ly|definit\w+|likely|good|total)$|^(?:{_MOVE}|{_HOLD})(?:{_TO}| at| with)$"
)


def stance(before: str) -> Stance:
    """How these words lead up to a number.

    >>> [stance(words).name for words in ("i would honestly say about", "churn is", "i was at")]
    ['JUDGING', 'OTHER', 'OTHER']
    """
    words = _without_filler(before)
    if not words:
        return Stance.NONE
    for kind, clauses in _WHOLE_CLAUSES.items():
        if re.fullmatch("|".join(clauses), words):
            return kind
    return Stance.OTHER if re.search(_A_STEP, words) else _by_subject(words)


def is_filler(words: str) -> bool:
    """Whether they say nothing of substance, like "ok, good point"."""
    return not re.sub(rf"\b{_PLEASANTRY}\b|@\w+|[? ]", "", _without_filler(words)) and len(words) <= _REACH


def _without_filler(words: str) -> str:
    return " ".join(re.sub(rf"\b(?:{_FILLER}|{HEDGE})\b|[<>≤≥]=?", "", words[-_REACH:]).split())


def _by_subject(words: str) -> Stance:
    """For any other clause, what counts is the subject nearest the number, and whether its verb is a fact."""
    words = re.sub("^(?=(?:reckon|think|guess) )", "i ", words)
    if own := re.search(rf"\b(?:i|me|{MY} (?:{FORECAST}|{OPINION}))\b(?!.*\bi\b)(.*)", words):
        if own[0].startswith("i") and has(_UNASSERTED, words[: own.start()].strip()):
            return Stance.OTHER
        if belief := re.match(f"{_I_THINK} (.+)", own[0]):
            return _by_subject(belief[1])
        predicate = own[1]
        if re.match(f"{_I} {_RATE} ", own[0]):
            return Stance.LOOSE
        if has(_NOT_AN_OPINION, re.sub("not (?:moving|budging)", "", predicate)):
            return Stance.OTHER
        if own[0].startswith("my") or not has(_SOMEONE_ELSE, predicate):
            return Stance.LOOSE
    if has(_NOT_AN_OPINION, " ".join(words.split()[-4:])) and not has(CHANCE, words):
        return Stance.OTHER
    if re.search(_OF_ITS_OWN_ACCORD, words):
        return Stance.IMPERSONAL
    subjectless = re.fullmatch(
        rf"\w+ing(?: {_IT}| in| up| down| good| comfortable)*(?: at| to| with)?", words
    )
    return Stance.IMPERSONAL if subjectless else Stance.OTHER
