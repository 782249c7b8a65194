"""One question as it is typed: its title, then perhaps a forecast, and its settings."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice, pairwise

from bot.language.commands.schedules import schedule_in
from bot.language.dates import is_date
from bot.language.questions.option_lists import PERCENT, options_in_title, possible_options
from bot.language.questions.title_dates import time_limits
from bot.language.questions.titles import CLAIM, kind_of
from bot.language.tokens.english import any_of
from bot.language.tokens.text import TextLine
from core.refusal import Refusal, require

_KEYS = (
    dict.fromkeys(("options", "option", "choices", "answers"), "options")
    | dict.fromkeys(("closes", "close", "closing", "deadline", "due", "ends"), "closes")
    | dict.fromkeys(("criteria", "resolves", "resolution"), "criteria")
    | {"tags": "tags", "tag": "tags", "kind": "kind", "type": "kind", "unit": "unit", "units": "unit"}
    | {"hidden": "hidden", "hide": "hidden", "private": "hidden", "forecast": "forecast"}
    | {"scale": "scale", "anonymous": "hidden"}
    | dict.fromkeys(("repeat", "repeats", "recurring"), "repeat")
)
LINKS = ("only if", "depends on")
"""The lines about other questions that can come with a question. Each is the key of a setting."""
_FLAGS = ("", "hidden", "visible", "premortem")
"""The keys of the settings that need no value, and that of what comes before any setting."""
_HAVE_SHORT_VALUES = ("closes", "kind", "unit", "scale", "hidden until")
LINK = re.compile(r"(?:https?://|www\.)\S+")
_NAMELESS = r"anon(?:ymous(?:ly)?)?|(?:no|without) names"
HIDING = rf"(?:hid(?:den|e)|(?:private|secret|confidential)(?:ly)?|{_NAMELESS}|blind|(?:do not|don'?t) show)"
_FORECASTS = "(?:forecasts?|answers|votes|predictions|results|guesses|question)"
_WHAT = rf"(?: (?:it|this|them|the|all|our|everyone's|{_FORECASTS}))*"
_HIDE = (
    rf"(?:please |pls |and |but )?(?:(?:keep|make|mark|with){_WHAT} |{_FORECASTS}(?: are)? )?{HIDING}{_WHAT}"
)
_PERIOD = any_of(r"(?:week|work)?days? weeks? fortnight months? quarter (?:mon|tue|wed|thu|fri|sat|sun)\w*")
_OFTEN = any_of("daily (?:bi)?weekly fortnightly monthly quarterly (?:week|mon|tues|wednes|thurs|fri)days")
_EVERY = rf"(?:(?:every|each) (?:(?:other|second|two|[0-9]+) )?{_PERIOD}|(?:on )?{_OFTEN})\b"
_REPEATS = (
    r"(?:please )?(?:repeat(?:s|ed|ing)?|recur(?:s|ring)?|ask(?: it| this| me)?(?: again)?)(?: it| this)?"
)
_OPENING_SCHEDULE = re.compile(rf"(?i)(?:{_REPEATS} )?({_EVERY}(?:[^:,?]|:[0-9]){{0,30}})[:,] +(?=.*\?)")
_OPENING_ANONYMOUS = re.compile(
    rf"(?i)[(\[]?(?:{_NAMELESS})(?: question| round)?(?:[:\])] *| (?=will ))(?=\w.*\?)"
)
_THEN_A_DEADLINE = re.compile(r"(?i)([0-9.]+ ?%),? ((?:by|before) .+?)\.?")
_TRIES_TO_REPEAT = re.compile(
    r"(?i)[-( ]*(?:(?:please )?(?:repeat|recur)(?:s|ring|ing)?\b ?(?P<said>.{0,40}?)"
    rf"|(?P<bare>(?:{_EVERY}|every|each|once a)\b.{{0,14}}?|on the .* (?:every|each) \w+))[.!) ]*"
)
"""Words after a question that are a try at a schedule. They are read or refused, and never join the title."""
_SETTING = re.compile(
    rf"(?<![^\s?,;(])(?:(?P<key>{'|'.join(_KEYS)}) *+[:=]"
    # In "Pricing at scale: will it pay?" the word is part of the title.
    r"(?:(?<!scale:)|(?= *(?:plain|share|count|percent|proportion|whole|integer|\w+ *$)))"
    r"|(?P<criteria>(?=resolves? ++(?:if|iff|only|yes|no|when|once|to|as|by|on|per|according|based|using)\b))"
    r"|(?=(?P<link>only if|depends on) (?:not )?q[0-9]+(?:[ .]*$|,| and | is | [0-9]| hidden| \w+:))"
    rf"|(?P<repeat>{_REPEATS} (?={_EVERY}|{_PERIOD}\b|every |on the )|(?={_EVERY}(?![^?]*\?)))"
    rf"|(?P<flag>{_HIDE} ++until\b:?|closes(?= )"
    rf"|(?:{_HIDE}(?:,? (?:please|pls|thanks|for now|rounds?))*|visible|(?:with a )?pre-?mortem)"
    rf"(?=[ ,;.!)]*+(?:$|[0-9~#]|\w+ *[:=]|"
    rf"(?:hidden|visible|anonymous|premortem|closes|resolves?|i)\b|{_REPEATS} |{_EVERY}))))",
    re.IGNORECASE,
)
_SURELY_HIDES = re.compile(rf"(?i).*\b(?:{_FORECASTS}|please|pls|(?<=\w )hidden)\b")
_OPENS_QUESTION = re.compile(r"\W*(?:will|when|how|which|who|what|where|is|are|does|do|can)\b", re.IGNORECASE)
ASK = re.compile(
    r"(?i)(?:ask|new|create|add|(?:(?:ask|new|create|add) )?(?:a )?(?:new )?(?:question|forecast|prediction))"
    r"(?: *: *| +(?=[\"“]?(?:will|when|how|which|who|what) ))"
)
"""Words before a title that only say that it is one."""
HASHTAG = r"(?<![^\s(])#[^\W\d][\w-]*"
_OPENS_FORECAST = re.compile(
    r" *(?:(?:about|around|roughly|maybe|probably|between|from) +)?[~≈<>+$€£.-]* ?[0-9]"
    r"| *(?:i'?d|i'?m|i (?:would|am|think|guess|say)|my \w+|prior|base rate|evidence)\b.*[0-9]"
    r"| *(?:fifty.fifty|(?:a )?(?:coin.?flip|toss.?up)|even odds)\W*$"
    r"|[^%(?]{1,40}(?<!over )(?<!under )(?<!above )(?<!below )(?<!than )(?<!least )\b[0-9.]+ ?%\W*$",
    re.IGNORECASE,
)
_COUNTS_THINGS = re.compile(r"[0-9]+ (?!because|since|percent|ish)[a-z]+(?: [a-z']+){2}(?!.*\bto [0-9])")
_LINKING = r"is|are|was|were|be|been|stays?|remains?|kept|go|goes|went|or|to|not|still|well|\w+ly"
_LEADS_TO_ADJECTIVE = re.compile(rf"(?i)(?:\b(?:{_LINKING})|'s|'re|n't) +$")
_LAST_PERCENT = re.compile(rf"(?<![^\s(])\(?({PERCENT})\)? *$")
_AN_AMOUNT = re.compile(r"[0-9./]+(?: (?:hour|day|week|month|year)s?)?")
_YES_OR_NO = "(?i)yes|no|true|false|on|off|until"
_LAST_TAGS = re.compile(rf"(?:{HASHTAG}[ ,]*)+$")
_QUOTED = re.compile(r"""["“'‘]([^"“”]+|.+\?)["”'’](\??)""")


@dataclass(eq=False)
class Outline:
    """A title, each setting's value as typed, and the lines that they came from."""

    title: str
    settings: dict[str, str] = field(default_factory=dict)
    line: TextLine = field(default=TextLine("", ""))
    more_lines: list[str] = field(default_factory=list)
    heading: "Outline | None" = None

    def set(self, key: str, value: str) -> None:
        """Give a setting. Only criteria and tags may be given in several places."""
        if key in ("criteria", "tags") and key in self.settings:
            value = f"{self.settings.pop(key)} {value}"
        require(self.settings.get(key, value) == value, f"That question has `{key}` twice.")
        self.settings[key] = value

    def take(self, line: TextLine) -> bool:
        """Take in a later line, unless it is a question or a heading of its own."""
        start = len(line.mask) - len(line.mask.lstrip())
        last, options = next(reversed(self.settings), ""), self.settings.get("options", "")
        wants_options = not last and kind_of(self.title) == "choice" and not options_in_title(self.title)
        lists_options = wants_options or (last == "options" and options[-1:] in "\n")
        is_option = lists_options and re.fullmatch(rf"(?i)(?!hid){HIDING}", line.mask)
        setting = None if is_option else _SETTING.match(line.mask, start)
        if (setting and (_key_of(setting) == "criteria" or not asks(line))) or _LAST_TAGS.match(line.mask):
            _add_settings(self, line, start)
            return True
        if asks(line) or line.mask.rstrip().endswith(":"):
            return False
        if lists_options:
            self.settings["options"] = f"{options}{line.text}\n"
        elif self._is_answered_by(line):
            _add_settings(self, line, start)
        elif last == "criteria" and (self.title.endswith("?") or line.mask.startswith(("http", "www."))):
            self.settings[last] += f" {line.text}"
        else:
            _refuse_misspelt_key(line.mask)
            return False
        return True

    def _is_answered_by(self, line: TextLine) -> bool:
        answers = self.title.endswith("?") and not re.search(CLAIM, line.mask)
        return bool(_LAST_PERCENT.match(line.mask)) or (answers and _is_forecast(line.mask, self))


def asks(line: TextLine) -> bool:
    """Whether a line has a question mark outside its links, or opens as a question does."""
    return "?" in LINK.sub("", line.mask) or bool(_OPENS_QUESTION.match(line.mask) or ASK.match(line.mask))


def has_setting(line: TextLine) -> bool:
    """Whether a line gives a setting by name, as in `closes: Friday`."""
    return any(setting["key"] for setting in _SETTING.finditer(line.mask))


def outline_of(typed: TextLine) -> Outline:
    """The question that a line opens."""
    opening = ASK.match(typed.mask)
    line = TextLine.of(unquoted(typed.text[opening.end() if opening else 0 :]))
    end = _after_question_mark(line.mask) or _before_settings(line.mask)
    outline = Outline(line.words(0, end), line=typed)
    if nameless := _OPENING_ANONYMOUS.match(outline.title):
        outline.title = outline.title[nameless.end()].upper() + outline.title[nameless.end() + 1 :]
        outline.settings |= {"hidden": "yes", "anonymous": "yes"}
    if (every := _OPENING_SCHEDULE.match(outline.title)) and schedule_in(every[1]):
        outline.title = outline.title[every.end()].upper() + outline.title[every.end() + 1 :]
        outline.set("repeat", every[1])
    if "?" not in line.mask:
        outline.title = _without_tags(outline, outline.title)
    _add_settings(outline, line, end)
    percent = _LAST_PERCENT.search(outline.title)
    if percent and "?" not in line.mask and "forecast" not in outline.settings:
        title = outline.title[: percent.start()].rstrip()
        if title.endswith(tuple(',.:-–—"”')) or percent[0].startswith("(") or _ends_in_date(title):
            outline.title, outline.settings["forecast"] = title.rstrip(" ,:-–—"), percent[1]
    outline.title = unquoted(outline.title)
    return outline


def unquoted(text: str) -> str:
    """The text without quotation marks around all of it."""
    quoted = _QUOTED.fullmatch(text)
    return quoted[1] + quoted[2] if quoted else text


def _key_of(setting: re.Match[str]) -> str:
    flag = (setting["flag"] or "").lower()
    if setting["repeat"] is not None:
        return "repeat"
    if flag.endswith("mortem"):
        return "premortem"
    if re.search(HIDING, flag):
        return "hidden until" if "until" in flag else "hidden"
    return _KEYS.get((setting["key"] or "").lower()) or flag or (setting["link"] or "criteria").lower()


def _without_tags(outline: Outline, text: str) -> str:
    """Take the hashtags at the end of some text as tags."""
    if tags := _LAST_TAGS.search(text):
        outline.set("tags", tags[0])
        return text[: tags.start()].rstrip(" ,;")
    return text


def _after_question_mark(mask: str) -> int | None:
    """A second question mark is the title's too, unless a forecast or a setting has come between."""
    marks = [mark.end() for mark in re.finditer(r'\?++[!)"\']?+(?![\w-]++=)', mask)]
    for mark, next_mark in pairwise(marks):
        between = mask[mark:next_mark].lstrip()
        if _OPENS_FORECAST.match(between) or _SETTING.search(between):
            return mark
    return marks[-1] if marks else None


def _before_settings(mask: str) -> int:
    """With no question mark, "the bug stays hidden" is all title."""
    for setting in islice(_SETTING.finditer(mask), len(_KEYS)):
        title = mask[: setting.start()]
        is_plain = setting["key"] or (title and (setting["repeat"] or _SURELY_HIDES.match(setting[0])))
        if is_plain or title.endswith(("  ", ", ", ". ", "% ")) or _ends_in_date(title):
            return setting.start()
    return len(mask)


def _ends_in_date(text: str) -> bool:
    lead = re.search(r".*\b(?:by|before|in|on|within|(?=this|next))\b(.+)", text[-60:], re.IGNORECASE)
    return bool(lead and is_date(lead[1]))


def _add_settings(outline: Outline, line: TextLine, start: int) -> None:
    """Take what follows the title: perhaps a forecast or more of the title, then settings."""
    key = ""
    for setting in _SETTING.finditer(line.mask, start):
        if _is_setting(setting, key, line.mask[start : setting.start()]):
            _add(outline, key, line, start, setting.start())
            key, start = _key_of(setting), setting.end()
            if re.search(_NAMELESS, setting[0].lower()):
                outline.settings["anonymous"] = "yes"
    _add(outline, key, line, start, len(line.text))


def _is_setting(setting: re.Match[str], open_key: str, so_far: str) -> bool:
    """A word such as "hidden" may just as well belong to a reason, an option or the criteria."""
    describes = _LEADS_TO_ADJECTIVE.search(so_far[-20:])
    if setting["key"] or (_SURELY_HIDES.match(setting[0]) and not describes):
        return True
    if setting["repeat"] == "":
        return _is_bare_schedule(setting, open_key, so_far)
    if not setting["flag"]:
        return open_key != "criteria"
    ends_a_list = re.fullmatch(r"\D+, ", so_far) and re.fullmatch(f"(?!hid){HIDING}", setting[0])
    if open_key == "options" or (ends_a_list and not open_key):
        return so_far.rstrip()[-1:] not in ",;" and not describes and setting["flag"].islower()
    if open_key in ("", "forecast") and _key_of(setting).startswith("hidden"):
        return not describes
    if open_key in ("", "criteria", "forecast"):
        return not so_far.strip() or bool(re.search(r"(?i)(?:[0-9%,;. ]|[0-9][km]) $", so_far[-3:]))
    return bool(so_far.strip()) or open_key != "tags"


def _is_bare_schedule(setting: re.Match[str], open_key: str, so_far: str) -> bool:
    """Words such as "weekly" or "every Monday" may also be part of a reason, an option or a tag."""
    if not so_far.strip():
        return open_key in _FLAGS
    if open_key == "tags":
        return setting.string[setting.start() :].lower().startswith(("every", "each"))
    follows_a_figure = re.search(r"[0-9%,;.] *$", so_far) and not re.search("(?i)because|since", so_far)
    return open_key in _HAVE_SHORT_VALUES or bool(follows_a_figure and open_key in ("forecast", *_FLAGS))


def _add(outline: Outline, key: str, line: TextLine, start: int, end: int) -> None:
    value = line.text[start:end].strip(" ,;")
    if key != "criteria":
        value = value.strip("*_` ")
    if key not in ("criteria", "options", "tags"):
        value = _without_tags(outline, value)
    if key not in ("", "criteria", "options", "forecast") and "(" not in value:
        value = value.rstrip("):")
    mask = TextLine.of(value).mask.strip()
    if key in _FLAGS and key and not (re.match(_YES_OR_NO, mask) or is_date(mask)):
        outline.set(key, "yes")
        key = ""
    if not key:
        _add_unnamed(outline, value, mask)
        return
    if key in ("closes", "tags", "kind", "hidden until", "repeat", *LINKS) and (
        percent := _LAST_PERCENT.search(value)
    ):
        outline.set("forecast", percent[1])
        value = value[: percent.start()].rstrip(" ,;")
    if key == "criteria" and is_date(date := re.sub(r"(?i)^resolves? ", "", mask)):
        key, value = "closes", date
    if key in ("options", "tags"):
        _refuse_misspelt_key(mask)
    outline.set(key, value)


def _add_unnamed(outline: Outline, value: str, mask: str) -> None:
    _refuse_misspelt_key(mask)
    if tag := re.match(f"{HASHTAG} ", value):
        outline.set("tags", tag[0])
        _add_unnamed(outline, value[tag.end() :], mask[tag.end() :])
    elif both := _deadline_and_forecast(mask, outline):
        outline.set("closes", mask[both[0]].strip('"'))
        outline.set("forecast", value[both[1]])
    elif _is_forecast(mask, outline):
        outline.set("forecast", value.lstrip("-–—: ") if re.match("[-:] ", mask) else value)
    elif repeats := _TRIES_TO_REPEAT.fullmatch(mask):
        outline.set("repeat", repeats["said"] or repeats["bare"] or mask)
    elif mask.strip(".!()-"):
        outline.title += f" {value}"


def _deadline_and_forecast(mask: str, outline: Outline) -> tuple[slice, slice] | None:
    """Where each is in "by March 31, 70%" or "70% by March 31", if a date can mean nothing else."""
    if _has_options(outline) or kind_of(outline.title) in ("choice", "date") or time_limits(outline.title):
        return None
    if (both := _THEN_A_DEADLINE.fullmatch(mask)) and is_date(both[2]):
        return slice(*both.span(2)), slice(*both.span(1))
    for gap in reversed(list(islice(re.finditer(rf", +| +(?={PERCENT})", mask), 3))):
        date, rest = mask[: gap.start()].strip('"'), mask[gap.end() :]
        is_a_deadline = is_date(date) and not (_AN_AMOUNT.fullmatch(date) or re.search("(?i)today|now", date))
        if is_a_deadline and _is_forecast(rest, outline):
            return slice(gap.start()), slice(gap.end(), None)
    return None


def _has_options(outline: Outline) -> bool:
    title = outline.title
    return bool("options" in outline.settings or options_in_title(title) or possible_options(title))


def _is_forecast(mask: str, outline: Outline) -> bool:
    """Whether words after the question mark answer it. If not, they say more about what is asked."""
    words = mask.lstrip("-:( ")
    kind = "choice" if _has_options(outline) else kind_of(outline.title)
    first_end = re.split(" (?:to|and|-) ", re.sub("(?i)^(?:between|from) ", "", words))[0]
    if is_date(first_end) and not _AN_AMOUNT.fullmatch(first_end):
        return kind == "date" and not mask.startswith("(")
    if _OPENS_FORECAST.match(words):
        return not _COUNTS_THINGS.match(words)
    return kind == "choice" and bool(re.match(r"[^%]{1,80}[0-9] ?%", words))


def _refuse_misspelt_key(mask: str) -> None:
    keys = ["options", "closes", "tags", "kind", "hidden", "deadline", "repeat"]
    for word in re.findall(r"(?<!\S)([a-z]{3,12}): ", f"{mask.lower()} ")[:3]:
        if close := get_close_matches(word, keys, 1, 0.75):
            raise Refusal(f"`{word}:` is not a setting. Did you mean `{close[0]}:`?")
