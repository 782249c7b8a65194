"""What is meant by text that is no command: a new question, a line about an old one, or a search for help.

A question is posted for the whole channel to see, so text becomes one only if it reads as one.
"""

import re

from bot.language.dates import is_date
from bot.language.examples import topics
from bot.language.questions.outlines import ASK, asks, has_setting
from bot.language.questions.title_dates import time_limits
from bot.language.questions.titles import AUXILIARY, BOUND, CLAIM
from bot.language.reading import Moment
from bot.language.statements.lines import opens_a_statement
from bot.language.tokens.english import SMALL_WORDS, any_of, words_in
from bot.language.tokens.lexer import one_slip, split
from bot.language.tokens.text import TextLine

KEYWORDS = words_in("help list search compare scores calc export priors settings digest nudges target report")
_FUTURE = re.compile(r"\b(?:will|won't|gonna|going to|\w+'ll)\b")
_OWN_VIEW = re.compile(r"\W*(?:(?:i|i'd|i'm|my|maybe|probably|about|around|rule out|base rate)\b|[0-9])")
_FORECAST = re.compile(
    r"(?:rule out|base rate) .*|resolve \S+(?: \S+)?|(?:(?:i\S*|my|maybe|probably) .{0,16}?)?[0-9.]+ ?%.{0,9}"
    rf"|(?![^%]*(?:\b{AUXILIARY}|{CLAIM}))(?:[^\s%]+ ){{1,2}}[0-9.]+ ?%(?:,.*| because.*)?"
)
_REQUEST = re.compile(r"(?:please|remind|nudge|ping|notify|tell|snooze)\b|\w+ (?:me\b|my\b|@|q[0-9])")
_ORDERS_ONE = re.compile(
    r"(?:poll|vote) (?:for|on)\b|(?:create|make|start|open|add|post|set|schedule|run|new)(?: up| an?| new)*"
    r" (?:poll|vote|survey|question|forecast|prediction|bet|card|reminder|digest)s?\b(?! by\b)"
)
_MANAGES = re.compile(
    r"(?:extend|postpone|push|move|change|set|update|edit|rename|close|reopen|delete|remove|cancel|hide|reveal"
    r"|show|send|share)(?: back| out| the| this| that| all| our| last)* (?:deadline|(?:due|clos\w+) date"
    r"|question|forecast|prediction|card|score|leaderboard|digest|check.?in)s?\b"
    r"|(?:export|download|import)\b.*\b(?:excel|xlsx?|csv|json|pdf|(?:spread)?sheets?|everything|forecasts)\b"
)
_TO_THE_BOT = rf"(?!(?:is|are) the )(?:{AUXILIARY}|(?:wh\w+|how|hi|hey|hello|thanks?|this|that|it|any\w*)\b)"
_ABOUT_THE_BOT = any_of(r"""
    your? oddsmith bot commands? syntax help list questions? forecasts? predictions? scores scoring my_score
    leaderboard brier digests? nudges? remind settings stats summary tutorial base_rates? priors? evidence
    q(?:[5-9]|[0-9]{2,}) (?:how|where)_(?:(?:do|can|should|would)_(?:i|we)|to) ^(?:can|could|am)_i(?!.*[0-9])
    ^(?:how|what|where|which)(?:_\w+)?_(?:am|was|did|do|have)_i (?:i|we|\w+one)_(?:predict|forecast)\w*
    (?:next|last|the)_check.?in(?=\W*$)
    (?:is|does|what's|use)_(?:this|that|it)(?:_thing|_work\w*|_on|_for|_do|_mean|_possible|\W*$) is_winning
    ^(?:this|that|it)(?:_is|'s) ^(?:is_)?(?:anyone|anything|nothing) (?:is|'s)_due trail
    ^(?:hi|hey|hello|thanks|thank|ok) ^(?:test|testing|due|closing|report|recap|status|thoughts|odds|update)
""")
_COMMAND_FOR = {
    "help": "help tutorial guide manual docs usage instructions commands examples",
    "me": "calibration calibrated accurate accuracy doing profile record",
    "scores": "scores score leaderboard stats statistics rank ranking rankings standings winning results",
    "export": "export download csv backup",
    "help nudges": "nudge nudges remind reminder reminders ping notify notifications mute unsubscribe stop",
    "settings": "settings check config configure preferences setup",
    "digest now": "digest summary summarise summarize recap",
    "report": "report retro retrospective",
    "check in": "checkin okr okrs",
    "help resolve": "resolve delete remove cancel edit rename reopen extend postpone deadline",
    "list mine": "mine my predict predicted",
    "list": "list questions forecasts predictions open show status pending active due overdue closing",
}


def reads_as_question(line: TextLine) -> bool:
    """Whether a line asks or claims something about the world, and is not addressed to the bot.

    >>> [reads_as_question(TextLine.of(text)) for text in ("v2 ships by March 31", "how does this work?")]
    [True, False]
    """
    text = " ".join(line.mask.lower().split()).strip("\"'")
    dates = [date for date in time_limits(text) if not re.search("last|past|yesterday", date.written)]
    length, claims = len(text.split()), bool(re.search(CLAIM, text))
    if ASK.match(text) or has_setting(line):
        return True
    if _ORDERS_ONE.match(text) or (_REQUEST.match(text) and not asks(line)):
        return False
    if _FUTURE.search(text):
        return length > 2 or text.endswith("?")
    if _MANAGES.match(text) and not (claims or "?" in text):
        return False
    if about_bot := re.search(rf"\b{_ABOUT_THE_BOT}(?!\w)", text):
        personal, limited = re.search(r"\b(?:my|me|your?|i)\b", text), any(each.is_deadline for each in dates)
        own = _own_words(text.replace(about_bot[0], ""))
        worldly = re.search(r" |(?:ed|done|ready|met|sent)$", own) and not re.match(_TO_THE_BOT, text)
        if "?" in text and not personal:
            named = any(not date.written.startswith(("this", "to")) for date in dates)
            return bool(named or worldly or re.search(BOUND, text))
        return limited and (claims or bool(worldly and not personal))
    if asks(line):
        return length > 2 or ("?" in text and (length > 1 or bool(_own_words(text))))
    dated = bool(dates) and not is_date(text)
    return dated or (claims and length > 1) or (text.startswith("we ") and length > 2)


def _own_words(text: str) -> str:
    """The words that are not small, of a date, or a command's, however it is spelt."""
    known = SMALL_WORDS | words_in(" ".join(["next why how huh hmm resolved closed", *_COMMAND_FOR.values()]))
    words = [word for word in re.findall(r"[^\W\d][\w']+", text) if word not in known and not is_date(word)]
    return " ".join(word for word in words if not any(one_slip(word, name) for name in KEYWORDS))


def plainly_asks(lines: list[TextLine]) -> bool:
    """Whether a question mark, a setting or a heading's colon shows that these are new questions."""
    return lines[0].mask.endswith(":") or any(asks(line) or has_setting(line) for line in lines)


def opens_with_quarter(lines: list[TextLine], after: TextLine, moment: Moment) -> bool:
    """Whether Q1 to Q4 begins a title or a heading, as in "Q3 revenue?". `after` is the rest of its line."""
    rest = re.sub(r"^20[0-9]{2}:? +(?!to |and |or )(?=[a-z])", "", after.mask.lower().strip())
    if not rest[:1].isalpha() or _OWN_VIEW.match(rest) or opens_a_statement(rest, moment):
        return False
    if len(split(lines[0].mask)) == 1 and not plainly_asks(lines):
        return False
    if "%" in rest.partition("?")[0] and not re.search(f"{CLAIM}|\\(%", rest):
        return False
    if "?" in rest and not _FUTURE.search(rest):
        remark = re.match(rf"(?:{_ABOUT_THE_BOT}|yes|no|so|and|wh\w+|is|are)\b(?!.*(?: or |{BOUND}))", rest)
        return has_setting(lines[0]) or (not remark and reads_as_question(lines[0]))
    limited = any(date.is_deadline for date in time_limits(rest))
    introduces = rest.endswith(":") or any(asks(line) and _FUTURE.search(line.mask.lower()) for line in lines)
    return limited or has_setting(lines[0]) or bool(_FUTURE.search(rest)) or (introduces and len(lines) > 1)


def is_about_a_question(line: TextLine, moment: Moment) -> bool:
    """Whether it is a line such as `70%` or `evidence 3x`, which lacks only its question's number."""
    words = split(line.mask)
    if any(word.text == "?" for word in words[3:]):
        return False
    if all(word.kind in ("NUMBER", "SIGN") for word in words) or opens_a_statement(line.text, moment):
        return True
    return bool(_FORECAST.fullmatch(line.mask.lower().strip()))


def nearest_command(line: TextLine) -> str:
    """The command most likely to be wanted, or else help.

    >>> [nearest_command(TextLine.of(text)) for text in ("share scores", "resolve Q12 yes")]
    ['scores', 'Q12 resolve yes']
    >>> nearest_command(TextLine.of("what is evidence?"))
    'help evidence'
    """
    text, words = line.mask.lower(), split(line.mask)
    if reference := re.search(r"(?i) (?:(?:on|for) )?(q[0-9]+)\b", line.text):
        rest = line.text.replace(reference[0], "", 1)
        return f"{reference[1]} {'' if re.match('(?i)show|open|view|see|wh[ae]', rest) else rest}".strip()
    if len(words) > 1 and words[0].text in ("find", "lookup"):
        return f"search {line.text[words[1].start :]}"
    names = {topic.name: "|".join((topic.name, *topic.aliases)) for topic in topics()}
    named = [name for name, spellings in names.items() if re.search(rf"\b(?:{spellings})\b", text)]
    if named and re.match(r"how (?:do|can|to)|what (?:is|are|does) (?!my|our|the)", text):
        return f"help {named[-1]}"
    commands = [(name, command) for command, names in _COMMAND_FOR.items() for name in names.split()]
    exact = [command for name, command in commands if any(word.text == name for word in words)]
    slips = [command for name, command in commands if one_slip(text, name)]
    return next(iter(exact + slips), f"help {named[-1]}" if named else "help")
