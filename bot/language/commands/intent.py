"""What is meant by text that is no command: a new question, a line about an old one, or a search for help.

A question is posted for the whole channel to see, so text becomes one only if it reads as one.
"""

import re

from bot.language.dates import is_date
from bot.language.examples import topics
from bot.language.questions.outlines import ASK, asks, has_setting
from bot.language.questions.title_dates import time_limits
from bot.language.questions.titles import BOUND, CLAIM, kind_of
from bot.language.reading import Moment
from bot.language.statements.lines import opens_a_statement
from bot.language.tokens.english import any_of
from bot.language.tokens.lexer import one_slip, split
from bot.language.tokens.text import Said

_FUTURE = re.compile(r"\b(?:will|won't|gonna|going to|\w+'ll)\b")
_OWN_VIEW = re.compile(r"\W*(?:(?:i|i'd|i'm|my|maybe|probably|about|around|rule out|base rate)\b|[0-9])")
_FORECAST = re.compile(r"(?:rule out|base rate) .*|(?:(?:i\S*|my|maybe|probably) .{0,16}?)?[0-9.]+ ?%.{0,9}")
_REQUEST = re.compile(r"(?:please|remind|nudge|ping|notify|tell|snooze)\b|\w+ (?:me\b|my\b|@|q[0-9])")
_ABOUT_THE_BOT = any_of(r"""
    your? oddsmith bot commands? syntax help list questions? forecasts? predictions? scores scoring my_score
    leaderboard brier digests? nudges? remind settings stats summary tutorial base_rates? priors? evidence
    q(?:[5-9]|[0-9]{2,}) (?:how|where)_(?:(?:do|can|should|would)_(?:i|we)|to) ^(?:can|could|am)_i(?!.*[0-9])
    (?:is|does|what's|use)_(?:this|that|it)(?:_thing|_work\w*|_on|_for|_do|_mean|_possible|\W*$) is_winning
    ^(?:this|that|it)(?:_is|'s) ^(?:is_)?(?:anyone|anything|nothing) (?:is|'s)_due trail
    ^(?:hi|hey|hello|thanks|thank|ok|test|testing|due|closing|report|recap|status|thoughts|odds|update)
""")
_COMMAND_FOR = {
    "help": "help tutorial guide manual docs usage instructions commands examples",
    "me": "calibration profile record",
    "scores": "scores score leaderboard stats statistics rank ranking rankings standings winning results",
    "export": "export download csv backup",
    "help nudges": "nudge nudges remind reminder reminders ping notify notifications mute unsubscribe stop",
    "settings": "settings config configure preferences setup",
    "digest now": "digest summary summarise summarize report recap",
    "help resolve": "resolve delete remove cancel edit rename reopen",
    "list mine": "mine my",
    "list": "list questions forecasts predictions open show status pending active due overdue closing",
}


def reads_as_question(line: Said) -> bool:
    """Whether a line asks or claims something about the world, and is not addressed to the bot.

    >>> [reads_as_question(Said.of(text)) for text in ("v2 ships by March 31", "how does this work?")]
    [True, False]
    """
    text = " ".join(line.mask.lower().split()).strip("\"'")
    dates = [date for date in time_limits(text) if not re.search("last|past|yesterday", date.written)]
    length, claims = len(text.split()), bool(re.search(CLAIM, text))
    if ASK.match(text) or has_setting(line):
        return True
    if _REQUEST.match(text) and not asks(line):
        return False
    if _FUTURE.search(text):
        return length > 2 or text.endswith("?")
    if re.search(rf"\b{_ABOUT_THE_BOT}(?!\w)", text):
        named = any(not date.written.startswith(("this", "to")) for date in dates)
        if "?" in text and not re.search(r"\b(?:my|me|you|i)\b", text):
            return named or bool(re.search(BOUND, text))
        return claims and any(date.is_deadline for date in dates)
    if asks(line):
        return length > 2 or ("?" in text and (length > 1 or kind_of(text) != "yesno"))
    dated = bool(dates) and not is_date(text)
    return dated or (claims and length > 1) or (text.startswith("we ") and length > 2)


def opens_with_quarter(lines: list[Said], after: str, moment: Moment) -> bool:
    """Whether Q1 to Q4 begins a title or a heading, as in "Q3 revenue?". `after` is the rest of its line."""
    rest = re.sub(r"^20[0-9]{2}:? +(?!to |and |or )(?=[a-z])", "", Said.of(after).mask.lower().strip())
    if not rest[:1].isalpha() or _OWN_VIEW.match(rest) or opens_a_statement(rest, moment):
        return False
    if "%" in rest.partition("?")[0] and not re.search(f"{CLAIM}|\\(%", rest):
        return False
    if "?" in rest and not _FUTURE.search(rest):
        remark = re.match(rf"(?:{_ABOUT_THE_BOT}|yes|no|so|and|wh\w+|is|are)\b(?!.*(?: or |{BOUND}))", rest)
        return has_setting(lines[0]) or (not remark and reads_as_question(lines[0]))
    limited = any(date.is_deadline for date in time_limits(rest))
    introduces = rest.endswith(":") or any(asks(line) and _FUTURE.search(line.mask.lower()) for line in lines)
    return limited or has_setting(lines[0]) or bool(_FUTURE.search(rest)) or (introduces and len(lines) > 1)


def is_about_a_question(line: Said, moment: Moment) -> bool:
    """Whether it is a line such as `70%` or `evidence 3x`, which lacks only its question's number."""
    words = split(line.mask)
    if any(word.text == "?" for word in words[3:]):
        return False
    if all(word.kind in ("NUMBER", "SIGN") for word in words) or opens_a_statement(line.text, moment):
        return True
    return bool(_FORECAST.fullmatch(line.mask.lower().strip()))


def nearest_command(line: Said) -> str:
    """The command most likely to be wanted, or else help.

    >>> [nearest_command(Said.of(text)) for text in ("share scores", "resolve Q12 yes", "what is evidence?")]
    ['scores', 'Q12 resolve yes', 'help evidence']
    """
    text, words = line.mask.lower(), split(line.mask)
    if reference := re.search(r"(?i) (?:(?:on|for) )?(q[0-9]+)\b", line.text):
        rest = line.text.replace(reference[0], "", 1)
        return f"{reference[1]} {'' if re.match('(?i)show|open|view|see|wh[ae]', rest) else rest}".strip()
    if len(words) > 1 and words[0].text in ("find", "lookup"):
        return f"search {line.text[words[1].start :]}"
    named = [
        each.name for each in topics() if re.search(rf"\b(?:{'|'.join((each.name, *each.aliases))})\b", text)
    ]
    if named and re.match(r"how (?:do|can|to)|what (?:is|are|does) (?!my|our|the)", text):
        return f"help {named[-1]}"
    for command, names in _COMMAND_FOR.items():
        if any(word.text in names.split() for word in words):
            return command
    slips = (
        command for command, names in _COMMAND_FOR.items() if any(one_slip(text, n) for n in names.split())
    )
    return next(slips, f"help {named[-1]}" if named else "help")
