"""Cutting a command into questions, and each question into its title and its settings."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice, pairwise

from bot.blocks import escape
from bot.language.dates import is_date
from bot.language.questions.option_lists import without_forecast
from bot.language.questions.titles import kind_of
from bot.language.reading import Choice, Unsure
from bot.language.sentences.prose import forecast_in
from bot.language.statements.clause import quote
from bot.language.tokens.text import Said, said
from core import limits
from core.refusal import Refusal, require

_KEYS = {
    name: key
    for key, names in {
        "options": "options option choices answers",
        "closes": "closes close closing deadline due ends",
        "tags": "tags tag",
        "kind": "kind type",
        "unit": "unit units",
        "hidden": "hidden hide",
        "criteria": "criteria resolves resolution",
        "forecast": "forecast",
    }.items()
    for name in names.split()
}
_SETTING = re.compile(
    rf"(?<![^\s?,;(])(?:(?P<key>{'|'.join(_KEYS)}) *+[:=]"
    r"|(?P<criteria>(?=resolves? ++(?:if|iff|only|yes|no|when|once|to|as|by|on|per|according|based|using)\b))"
    r"|(?P<flag>hidden ++until\b:?|closes(?= )"
    r"|(?:hidden|visible)(?=[ ,;.)]*+(?:$|[0-9~#]|\w+ *[:=]|(?:hidden|visible|closes|resolves?|i)\b))))",
    re.IGNORECASE,
)
_OPENS_QUESTION = re.compile(r"\W*(?:will|when|how|which|who|what|where|is|are|does|do|can)\b", re.IGNORECASE)
_OPENS_FORECAST = re.compile(
    r" *(?:(?:about|around|roughly|maybe|probably|between|from) +)?[~≈<>+$€£.-]* ?[0-9]"
    r"| *(?:i'?d|i'?m|i (?:would|am|think|guess|say)|my \w+|prior|base rate|evidence)\b.*[0-9]",
    re.IGNORECASE,
)
_COUNTS_THINGS = re.compile(r"[0-9]+ (?!because|since|percent|ish)[a-z]+(?: [a-z']+){2}(?!.*\bto [0-9])")
_LEADS_TO_ADJECTIVE = re.compile(
    r"(?i)(?:\b(?:is|are|was|were|be|been|stays?|remains?|kept|not|still|well|\w+ly)|'s|'re) +$"
)
_LAST_PERCENT = re.compile(r"(?<![^\s(])\(?(~?[0-9][0-9.,-]{0,12} ?%)\)? *$")
_LINK = re.compile(r"(?:https?://|www\.)\S+")


@dataclass
class Draft:
    """A title, and each setting's value as typed."""

    title: str
    settings: dict[str, str] = field(default_factory=dict)

    def set(self, key: str, value: str) -> None:
        """Give a setting, which may be given once. Criteria may take several sentences."""
        if key == "criteria" and key in self.settings:
            value = f"{self.settings.pop(key)} {value}"
        require(key not in self.settings, f"That question has `{key}` twice.")
        self.settings[key] = value


def drafts(slack_text: str) -> list[Draft]:
    r"""The questions of a command, one per line. Lines that only add to a question join the one above.

    >>> drafts("Will v2 ship? 70% hidden\ntags: launch")
    [Draft(title='Will v2 ship?', settings={'forecast': '70%', 'hidden': 'yes', 'tags': 'launch'})]
    """
    lines = list(islice(said(slack_text, direct=True), limits.LINES_PER_MESSAGE + 1))
    require(
        len(lines) <= limits.LINES_PER_MESSAGE,
        f"A command can have at most {limits.LINES_PER_MESSAGE} lines.",
    )
    found: list[Draft] = []
    remarks: list[Said] = []
    for line in lines:
        require(
            len(line.text) <= limits.LINE_LENGTH,
            f"A line can have at most {limits.LINE_LENGTH:,} characters.",
        )
        if line.mask.strip() and not (found and _joins(found[-1], line)):
            follows_question = any("?" in _LINK.sub("", draft.title) for draft in found)
            if found and not _asks(line) and (follows_question or _LINK.fullmatch(line.mask)):
                remarks.append(line)
            found.append(_draft(line))
    if remarks:
        raise _criteria_or_questions(lines, remarks)
    require(found, "A question needs some words.", "Will v2 ship by March 31?")
    most = limits.QUESTIONS_PER_COMMAND
    require(len(found) <= most, f"One command can ask at most {most} questions.")
    for draft in found:
        options, forecast = without_forecast(draft.settings.get("options", ""))
        if forecast:
            draft.settings["options"] = options
            draft.set("forecast", forecast)
        for key, value in draft.settings.items():
            require(
                value, f"`{key}:` needs something after it.", "Will v2 ship? closes: March 31  tags: launch"
            )
    return found


def _asks(line: Said) -> bool:
    return "?" in _LINK.sub("", line.mask) or bool(_OPENS_QUESTION.match(line.mask))


def _criteria_or_questions(lines: list[Said], remarks: list[Said]) -> Unsure:
    """Lines under a question that ask nothing may be notes on it. A link alone is never a question."""
    as_criteria, as_questions = [], []
    for above, line in pairwise([lines[0], *lines]):
        noted, separate = f"resolves as noted: {line.text}", line.text
        if line in remarks:
            end = len(_draft(line).title)
            separate = (
                noted if _LINK.fullmatch(line.mask) else f"{line.text[:end].rstrip('.')} ?{line.text[end:]}"
            )
            separate = separate if _LINK.search(line.mask) else separate.replace(" ?", "?", 1)
        as_questions.append(separate)
        as_criteria.append(noted if line in remarks and above not in remarks else line.text)
    ways = {"\n".join(as_questions): "Ask them separately", "\n".join(as_criteria): "Make it the criteria"}
    return Unsure(
        f"{quote(remarks[0].text)} is not a question. Does it belong to the one above?",
        *(Choice(caption, escape(text)) for text, caption in reversed(ways.items())),
    )


def _joins(above: Draft, line: Said) -> bool:
    """Add the line to the question above, unless it is a question of its own."""
    start = len(line.mask) - len(line.mask.lstrip())
    setting = _SETTING.match(line.mask, start)
    asks = _asks(line)
    if setting and (
        setting["criteria"] is not None or not asks or _KEYS.get((setting["key"] or "").lower()) == "criteria"
    ):
        _add_settings(above, line, start)
        return True
    if asks:
        return False
    last = next(reversed(above.settings), "")
    listing = last == "options" and (not above.settings[last] or above.settings[last].endswith("\n"))
    if listing or (not above.settings and kind_of(above.title) == "choice"):
        above.settings["options"] = f"{above.settings.get('options', '')}{line.text}\n"
    elif _is_forecast(line.mask, above) and (above.title.endswith("?") or _LAST_PERCENT.match(line.mask)):
        _add_settings(above, line, start)
    elif last == "criteria" and (above.title.endswith("?") or _LINK.fullmatch(line.mask)):
        above.settings[last] += f" {line.text}"
    else:
        _refuse_misspelt_key(line.mask)
        return False
    return True


def _draft(line: Said) -> Draft:
    end = _after_question_mark(line.mask) or _before_settings(line.mask)
    draft = Draft(line.words(0, end))
    _add_settings(draft, line, end)
    if (
        "?" not in line.mask
        and "forecast" not in draft.settings
        and (percent := _LAST_PERCENT.search(draft.title))
    ):
        title = draft.title[: percent.start()].rstrip()
        if title.endswith(tuple(",.:-–—")) or percent[0].startswith("(") or _ends_in_date(title):
            draft.title, draft.settings["forecast"] = title.rstrip(" ,:-–—"), percent[1]
    return draft


def _after_question_mark(mask: str) -> int | None:
    """A second question mark is the title's too, unless a forecast or a setting has come between."""
    marks = [mark.end() for mark in re.finditer(r'\?++[!)"]?+(?![\w-]++=)', mask)]
    for mark, next_mark in pairwise(marks):
        between = mask[mark:next_mark].lstrip()
        if _OPENS_FORECAST.match(between) or _SETTING.search(between):
            return mark
    return marks[-1] if marks else None


def _before_settings(mask: str) -> int:
    """With no question mark, "the bug stays hidden" is all title."""
    for setting in islice(_SETTING.finditer(mask), len(_KEYS)):
        title = mask[: setting.start()]
        if setting["key"] or title.endswith(("  ", ", ", ". ", "% ")) or _ends_in_date(title):
            return setting.start()
    return len(mask)


def _ends_in_date(text: str) -> bool:
    lead = re.search(r".*\b(?:by|before|in|on|within|(?=this|next))\b(.+)", text[-60:], re.IGNORECASE)
    return bool(lead and is_date(lead[1]))


def _add_settings(draft: Draft, line: Said, start: int) -> None:
    """Take what follows the title: perhaps a forecast or more of the title, then settings."""
    key = ""
    for setting in _SETTING.finditer(line.mask, start):
        if _is_setting(setting, key, line.mask[start : setting.start()]):
            _add(draft, key, line, start, setting.start())
            flag = " ".join((setting["flag"] or "").lower().rstrip(":").split())
            key, start = _KEYS.get((setting["key"] or "").lower()) or flag or "criteria", setting.end()
    _add(draft, key, line, start, len(line.text))


def _is_setting(setting: re.Match[str], open_key: str, so_far: str) -> bool:
    """A word such as "hidden" may just as well belong to a reason, an option or the criteria."""
    if setting["key"]:
        return True
    if not setting["flag"]:
        return open_key != "criteria"
    if open_key == "options":
        return (
            bool(so_far.strip())
            and not so_far.rstrip().endswith((",", ";", " or"))
            and setting["flag"].islower()
        )
    if open_key in ("", "criteria", "forecast"):
        if setting["flag"].lower().startswith("hidden") and open_key != "criteria":
            return not _LEADS_TO_ADJECTIVE.search(so_far[-20:])
        return not so_far.strip() or bool(
            re.search(r"(?:[0-9%,;.]|[0-9][km]| ) $", so_far[-3:], re.IGNORECASE)
        )
    return bool(so_far.strip()) or open_key != "tags"


def _add(draft: Draft, key: str, line: Said, start: int, end: int) -> None:
    value, mask = line.text[start:end].strip(" ,;"), line.mask[start:end].strip(" ,;")
    value = value.strip("*_` ") if key != "criteria" else value
    if (
        key in ("hidden", "visible")
        and not re.match(r"(?i)yes|no|true|false|on|off|until", mask)
        and not is_date(mask)
    ):
        draft.set(key, "yes")
        key = ""
    if not key:
        _add_unnamed(draft, value, mask)
        return
    if key in ("closes", "tags", "kind", "hidden until") and (percent := _LAST_PERCENT.search(value)):
        draft.set("forecast", percent[1])
        value = value[: percent.start()].rstrip(" ,;")
    if key == "criteria" and is_date(date := re.sub(r"(?i)^resolves? ", "", mask)):
        key, value = "closes", date
    if key in ("options", "tags"):
        _refuse_misspelt_key(mask)
    draft.set(key, value)


def _add_unnamed(draft: Draft, value: str, mask: str) -> None:
    if not mask.strip(".()"):
        return
    _refuse_misspelt_key(mask)
    if all(word.startswith("#") for word in mask.split()):
        draft.set("tags", value)
    elif _is_forecast(mask, draft):
        draft.set("forecast", value.lstrip("-–—: ") if re.match("[-:] ", mask) else value)
    else:
        draft.title += f" {value}"


def _is_forecast(mask: str, draft: Draft) -> bool:
    """Whether words after the question mark answer it. If not, they say more about what is asked."""
    words = mask.lstrip("-:( ")
    kind = "choice" if "options" in draft.settings else kind_of(draft.title)
    if is_date(words):
        return kind == "date" or words.isdecimal() or bool(re.fullmatch("[0-9]+/[0-9]+", words))
    if _OPENS_FORECAST.match(words):
        return not _COUNTS_THINGS.match(words)
    if kind == "choice":
        return bool(re.match(r"[^%]{1,80}[0-9] ?%", words))
    ends = re.split(" (?:to|and|-) ", re.sub("(?i)^(?:between|from) ", "", words), maxsplit=1)
    return (len(ends) > 1 and is_date(ends[0]) and kind != "yesno") or bool(forecast_in(words, direct=False))


def _refuse_misspelt_key(mask: str) -> None:
    for word in re.findall(r"(?<!\S)([a-z]{3,12}): ", f"{mask.lower()} ")[:3]:
        if close := get_close_matches(
            word, ["options", "closes", "tags", "kind", "hidden", "deadline"], 1, 0.75
        ):
            raise Refusal(f"`{word}:` is not a setting. Did you mean `{close[0]}:`?")
