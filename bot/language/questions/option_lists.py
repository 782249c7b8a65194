"""A new question's list of options, and the forecast that may be mixed up with it."""

import re

from bot.language.dates import is_date
from bot.language.questions.titles import CLAIM, kind_asked, kind_of
from bot.language.tokens.english import any_of
from core import limits

_SEPARATORS = (r"\n", ";", r"\|", ",", " / ", r" (?:or|vs\.?) ", "/")
_STATE = any_of("""
    A[KLRZ] C[AOT] DE FL GA HI I[ADLN] K[SY] M[ADEINOST] N[CDEHJMV] O[HKR] PA RI S[CD] T[NX] UT V[AT] W[AIVY]
""")
_BEFORE_A_STATE = re.compile(rf"(?<=[a-z]),(?= {_STATE}(?:\.|$|,| or))")
_INNER_COMMA = re.compile(
    r"(?<=[0-9]),(?=[0-9]{3}\b)|,(?= (?:Inc|Ltd)\b)"
    r"|(?:(?<=[a-z] [0-9])|(?<=[a-z] [0-9]{2})|(?<=[0-9](?:st|nd|rd|th))),(?= 20[0-9]{2}\b)"
)
"""The comma in "1,000", "Acme, Inc." or "March 3, 2040"."""
_HELD_COMMA = "\0"
_OPEN_END = any_of(
    "more less fewer above below over under up down higher lower better worse greater longer older newer"
)
_ONWARDS = any_of("later earlier sooner after before beyond")
_OPPOSITES = re.compile(rf"(?i){_OPEN_END} or {_OPEN_END}")
_OPEN_ENDED = re.compile(rf"(?i)(?!{_OPEN_END} or).* or (?:{_OPEN_END}|{_ONWARDS}|so|equivalent|similar)")
_LAST_TWO = re.compile(r'(?i)([^"“(]+?) (?:(?<!\0 )or |and (?=(?:others?|neither|none)$))(.+)')
_LISTS_IN_A_CHOICE = (
    r"[(\[]([^()\[\]]+)[)\]]\W*$",
    r"(?:\?[\"”]?|:| [-–—]) +([^?]+)\??$",
    r"(?i)\b(?:(?:which|one|out) of|between|among) (.+?)(?:,? (?:will|is|wins|gets|who|which)\b|\?|$)",
    r"(?i)^([^:?]+?)(?:[:,?]| [-–—]) (?:who|which|what)\b",
    r"[(\[]([^()\[\]]+(?:,| or )[^()\[\]]+)[)\]]",
    r"(?i)\b(?:who|which|what|where)\b[^,]*, ([^?]+ or [^?]+)\??$",
)
_AFTER_A_COLON = r"(?::| [-–—]) +([^?:]+ or [^?:]+)\??$"
_ALL_OF_IT = r"(?i)^([^?:]+ (?:or|vs\.?) [^?:]+?)(?: (?:to|for|in|on|this|next|today|tomorrow)\b.*)?\?$"
_SHORT = r"(?:(?:on|the) (?=[a-z])|[A-Z]\w* (?=[A-Z]))?[^\s,?]++"
_LONGER = r"(?![A-Z]\w* [a-z]+\?)(?:[^\s,]+ ){0,2}?[^\s,?]++"
_ENDS_IN_ALTERNATIVES = re.compile(
    rf"(?:^|, )(?i:will|would|is|are|do|does|did)(?: [^\s,]+)+? "
    rf"({_SHORT}(?:(?:, {_LONGER})+,? or {_LONGER}| or {_SHORT}))"
    r"(?: (?:in|on|this|next) [^,?]+)?\?$"
)
_NO_OPTION = r"(?i)^(?:yes|no|not|more|less|so|(?:by|before|as of|per|if|..cluding|according) .*)$|\bwill\b"
_SHARES = re.compile(r"(?:[^,\n%]*[^\s:0-9<>=,%-]:? +[0-9.]{1,6} ?%(?:[,;\n]|$))++")
_BOUND = re.compile(r"(?i)\b(?:under|over|above|below|than|to|least|most|up|down|by|about|exactly)$")
PERCENT = r"~?[0-9][0-9.,-]{0,12} ?%"
_AROUND_A_SHARE = rf"\(?{PERCENT}\)?,?(?: and )?"
_LEAD_IN = r"(?:i(?:'d|’d| would)? (?:say|think|guess) )?"


def options_in(listed: str) -> tuple[str, ...]:
    """Split at the strongest separator used, so that "Acme, Inc.; Globex" and "1,000" stay whole.

    >>> options_in("Acme, Globex or Other"), options_in("none, one, two or more")
    (('Acme', 'Globex', 'Other'), ('none', 'one', 'two or more'))
    >>> options_in("Portland, OR or Austin, TX")
    ('Portland, OR', 'Austin, TX')
    """
    listed = _INNER_COMMA.sub(_HELD_COMMA, listed)
    if len(_BEFORE_A_STATE.findall(listed)) > 1:  # one alone may be an option, as in "Google, MS or Amazon"
        listed = _BEFORE_A_STATE.sub(_HELD_COMMA, listed)
    for separator in _SEPARATORS:
        option = rf'(?:"[^"]*+"|“[^”]*+”)?+(?:\([^()]*+\)|(?!{separator}).)*+'
        parts = [part for part in re.findall(rf" *+({option})(?:{separator})?", listed) if part]
        if len(parts) > 1:
            break
    if len(parts) > 1:
        last = re.sub("^(?:or|and) ", "", parts.pop())
        in_a_sentence = separator.startswith(",") and not re.search(r" or .*,|, (?:or|and) ", listed)
        two = in_a_sentence and not _OPEN_ENDED.fullmatch(last.strip()) and _LAST_TWO.fullmatch(last.strip())
        parts += two.groups() if two else [last]
    return tuple(name for part in parts if (name := part.replace(_HELD_COMMA, ",").strip(' ,"“”')))


def options_in_title(title: str) -> tuple[str, ...]:
    """The options that a title lists. "Will Ana or Ben leave?" lists none: it takes a yes or a no.

    >>> options_in_title("Which will we pick: A, B or C?"), options_in_title("Build or buy?")
    (('A', 'B', 'C'), ('Build', 'buy'))
    """
    title = _without_deadline(title)
    asked = kind_asked(title)
    places: tuple[str, ...] = _LISTS_IN_A_CHOICE if asked == "choice" else (_AFTER_A_COLON,)
    if not asked and kind_of(title) == "yesno":
        places = (_AFTER_A_COLON, r"[(\[]([^()\[\]]+ or [^()\[\]]+)[)\]]\?$", _ALL_OF_IT)
    for place in places:
        if found := re.search(place, title):
            listed = re.sub(r'(?<=["”]) (?=["“])', ", ", found[1].rstrip(". "))
            options = _in_a_sentence(re.sub("^(?!.* or )(.*) and ((?:(?!, ).)*)$", r"\1, \2", listed))
            sentence = asked != "choice" and re.search(f"{CLAIM}| by ", listed.lower())
            if len(options) > 1 and not sentence and not any(re.search(_NO_OPTION, each) for each in options):
                return options
    return ()


def possible_options(title: str) -> tuple[str, ...]:
    """The alternatives at the end of a title that is worded for a yes or a no.

    >>> possible_options("Will it go up, down or stay flat?"), possible_options("Will Ana or Ben leave?")
    (('up', 'down', 'stay flat'), ())
    """
    found = _ENDS_IN_ALTERNATIVES.search(_without_deadline(title))
    if not found:
        return ()
    options = _in_a_sentence(found[1])
    are_named = title[: found.start(1)].endswith(" be ") and all(each[0].isupper() for each in options)
    if len(options) == 2 and not (_OPPOSITES.fullmatch(found[1]) or (are_named and not is_date(options[0]))):
        return ()  # either may do, as in "Will they churn or downgrade?"
    return () if any(re.search(rf"{_NO_OPTION}|^with", each) for each in options) else options


def _in_a_sentence(listed: str) -> tuple[str, ...]:
    """A sentence's list needs its "or", so that of "Q1, Q2 or later" is no part of an option."""
    return options_in(re.sub(rf"^(?!.* or .* or )([^,]*, [^,]*)( or {_ONWARDS})$", r"\1,\2", listed))


def _without_deadline(title: str) -> str:
    found = re.search(r"(?<!\bor)(?<!:),? \(?((?:by|before) [^?()]+)\)?(?=\??$)", title)
    return title[: found.start()] + title[found.end() :] if found and is_date(found[1]) else title


def options_of(forecast: str) -> tuple[str, ...]:
    """The names in a forecast that gives each of several a share.

    >>> options_of("Acme 60% and Globex 40% because of price"), options_of("60% Acme, 40% Globex")
    (('Acme', 'Globex'), ('Acme', 'Globex'))
    """
    shares = re.sub(rf"(?i)^{_LEAD_IN}| (?:because|since)\b.*", "", forecast)
    between = [part.strip(" ,;:=./|-\n") for part in re.split(_AROUND_A_SHARE, shares)]
    names = tuple(between[:-1] if between[0] else between[1:])
    return names if len(names) > 1 and all(names) and not any(map(_BOUND.search, names)) else ()


def without_forecast(listed: str) -> tuple[str, str]:
    """The options, and the forecast that was written among them or straight after them, if any.

    >>> without_forecast("Acme, Globex, Other Acme 50%"), without_forecast("under 5%, over 5%")
    (('Acme, Globex, Other', 'Acme 50%'), ('under 5%, over 5%', ''))
    """
    if _SHARES.fullmatch(listed.strip()) and (names := options_of(listed)):
        return "\n".join(names), listed.strip().replace("\n", ", ")
    percent = listed.find("%")
    for at in range(max(percent - 2 * limits.OPTION_LENGTH, 0), percent):
        before, after = listed[:at].rstrip(" ,;.-"), listed[at:].strip()
        if listed[at].isspace() and len(options := options_in(before)) > 1:
            name = f"(?:{'|'.join(map(re.escape, options))})"
            if re.match(rf"(?i){_LEAD_IN}(?:{name}(?::| at)? +{PERCENT}|{PERCENT} {name}(?!\w))", after):
                return before, after
    return listed, ""
