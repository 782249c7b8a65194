"""A command's lines, sorted into questions, what is added to them, and the headings above them."""

import re
from itertools import pairwise

from bot.blocks import escape
from bot.language.questions.option_lists import without_forecast
from bot.language.questions.outlines import HASHTAG, HIDING, LINK, Outline, asks, outline_of
from bot.language.questions.titles import CLAIM, LIST, kind_of
from bot.language.reading import Unsure, suggest_command
from bot.language.tokens.text import quote, said, typed
from core import limits
from core.refusal import require

_MAY_ASK_TO_HIDE = re.compile(
    rf"(?i)\?.*\b{HIDING}\b|[(\[,] ?{HIDING}(?: please)?[)\]?]|^\W*{HIDING}(?: question)?(?:[:\])]| will )"
)
_SET_APART = re.compile(r".*:[*_]*|#+ .*|[*_].*[*_]")


def outlines(slack_text: str) -> list[Outline]:
    r"""The questions of a command, one per line. Lines that only add to a question join the one above.

    >>> [(each.title, each.settings) for each in outlines("Will v2 ship? 70% hidden\ntags: launch")]
    [('Will v2 ship?', {'forecast': '70%', 'hidden': 'yes', 'tags': 'launch'})]
    """
    found = _read_lines(slack_text)
    questions: list[Outline] = []
    remarks: list[Outline] = []
    heading = None
    for above, outline, below in zip([None, *found], found, [*found[1:], None], strict=False):
        if below and _is_heading(outline, above, below):
            heading = outline
            continue
        questions.append(_finished(outline, heading))
        if above and not asks(outline.line):
            follows_question = any(asks(each.line) and "?" in each.title for each in questions)
            in_list = outline.line.bullet and (above.line.bullet or above is heading)
            if (follows_question and not in_list) or LINK.fullmatch(outline.title):
                remarks.append(outline)
    if remarks:
        raise _criteria_or_questions(found, remarks)
    require(questions, "A question needs some words.", "Will v2 ship by March 31?")
    most = limits.QUESTIONS_PER_COMMAND
    require(len(questions) <= most, f"One command can ask at most {most} questions.")
    return questions


def _read_lines(slack_text: str) -> list[Outline]:
    lines = [line.strip() for line in typed(slack_text).replace("```", "").split("\n") if line.strip()]
    most, longest = limits.LINES_PER_MESSAGE, limits.LINE_LENGTH
    require(len(lines) <= most, f"A command can have at most {most} lines.")
    require(all(len(line) <= longest for line in lines), f"A line can have at most {longest:,} characters.")
    found: list[Outline] = []
    for as_typed in lines:
        (line,) = said(escape(as_typed), direct=True)
        if found and (not line.mask.strip() or found[-1].take(line)):
            found[-1].more_lines.append(as_typed)
        elif line.mask.strip():
            found.append(outline_of(line))
    return found


def _is_heading(outline: Outline, above: Outline | None, below: Outline) -> bool:
    """Whether the line introduces those below it, and is no question itself."""
    opens_list = bool(below.line.bullet) and not outline.line.bullet
    marked = opens_list or bool(_SET_APART.fullmatch(outline.line.text))
    words = outline.title.lower()
    if {"forecast", "options"} & outline.settings.keys() or (outline.line.bullet and not marked):
        return False
    if asks(outline.line):
        return marked and kind_of(words) == "choice" and " or " not in words
    if above:
        return marked and (asks(below.line) or (opens_list and bool(above.line.bullet)))
    is_question = re.search(CLAIM, words) or kind_of(words) != "yesno"
    return marked or bool(re.search(LIST, words)) or (asks(below.line) and not is_question)


def _finished(outline: Outline, heading: Outline | None) -> Outline:
    """The question with its heading's settings and tags, and with any forecast taken out of its options."""
    settings = outline.settings
    options, forecast = without_forecast(settings.get("options", ""))
    if forecast:
        settings["options"] = options
        outline.set("forecast", forecast)
    if heading:
        named = re.findall(rf"{HASHTAG}|(?<=\btagged )[\w-]+|(?<=\btag )[\w-]+", heading.title)
        tags = " ".join([*named, heading.settings.get("tags", ""), settings.get("tags", "")]).strip()
        own = (
            {"closes", "hidden", "visible", "anonymous"}
            if {"hidden", "visible"} & settings.keys()
            else {"closes"}
        )
        shared = {key: value for key, value in heading.settings.items() if key not in own}
        outline.settings, outline.heading = shared | settings | ({"tags": tags} if tags else {}), heading
    for key, value in outline.settings.items():
        require(value, f"`{key}:` needs something after it.", "Will v2 ship? closes: March 31  tags: launch")
    if not {"hidden", "hidden until", "visible"} & outline.settings.keys():
        forecast = re.split(r"\b(?:because|since)\b", settings.get("forecast", ""))[0]
        words = LINK.sub("", f"{outline.title} ? {forecast} {heading.title if heading else ''}")
        require(
            not _MAY_ASK_TO_HIDE.search(words),
            "Hide forecasts? Add a line: `hidden` or `visible`, or `anonymous` for no names at all.",
        )
    return outline


def _criteria_or_questions(found: list[Outline], remarks: list[Outline]) -> Unsure:
    """Lines under a question that ask nothing may be notes on it. A link alone is never a question."""
    as_criteria, as_questions = [], []
    for above, outline in pairwise([found[0], *found]):
        line = f"- {outline.line.text}" if outline.line.bullet else outline.line.text
        noted = separate = line
        if outline in remarks:
            noted = f"resolves as noted: {outline.line.text}"
            separate = noted if LINK.fullmatch(outline.title) else f"ask: {outline.line.text}"
        as_criteria += [line if above in remarks else noted, *outline.more_lines]
        as_questions += [separate, *outline.more_lines]
    choices = [suggest_command("Make it the criteria", "\n".join(as_criteria))]
    if not all(LINK.fullmatch(remark.title) for remark in remarks):
        choices.append(suggest_command("Ask them separately", "\n".join(as_questions)))
    return Unsure(f"{quote(remarks[0].title)} is not a question. Does it belong to the one above?", *choices)
