"""A command's lines, sorted into questions, what is added to them, and the headings above them."""

import re
from itertools import pairwise

from bot.blocks import escape
from bot.language.dates import is_date
from bot.language.questions.option_lists import without_forecast
from bot.language.questions.outlines import ASK, HASHTAG, HIDING, LINK, Outline, asks, outline_of
from bot.language.questions.titles import CLAIM, LIST, kind_of
from bot.language.reading import Unsure, suggest_command
from bot.language.tokens.text import TextLine, quote, said, typed
from core import limits
from core.refusal import require

_MAY_ASK_TO_HIDE = re.compile(
    rf"(?i)\?.*\b{HIDING}\b|[(\[,] ?{HIDING}(?: please)?[)\]?]|^\W*{HIDING}(?: question)?(?:[:\])]| will )"
)
_SET_APART = re.compile(r".*:[*_]*|#+ .*|[*_].*[*_]")
_CHECKBOX = re.compile(r"^(?:[-*•] *|[0-9]+[.)] +)?(?:\[[ xX]?\]|☐) *(?=[^\s(])")
_FOR_ALL = re.compile(
    r"(?i)(?:all|both|everything)(?: of)?(?: these| them| the above| questions)?(?: are)?"
    r"(?: due| clos(?:es?|ing)| resolve)?[:,]? (.+)"
)
_NEXT_QUESTION = re.compile(
    r"(?:(?P<number>(?<=[?%]) +[0-9]{1,2}[.)])|(?P<figure>(?<=[0-9%])[,;.]?)|[,;]?) +"
    r"(?=(?:Will|When|How|Which|Who|What|Where|Is|Are|Does|Do|Can|Should|(?<=[?%)] )(?:will|when|how|which))"
    r" (?!or |[0-9]+ ?%[,?]|[^?]*\b(?:you|(?:some|any|every)(?:one|body))\b)[^?]+\?)"
)


def outlines(slack_text: str) -> list[Outline]:
    r"""The questions of a command, one per line. Lines that only add to a question join the one above.

    >>> [(each.title, each.settings) for each in outlines("Will v2 ship? 70% hidden\ntags: launch")]
    [('Will v2 ship?', {'forecast': '70%', 'hidden': 'yes', 'tags': 'launch'})]
    """
    lines = [line.strip() for line in typed(slack_text).replace("```", "").split("\n") if line.strip()]
    most, longest = limits.LINES_PER_MESSAGE, limits.LINE_LENGTH
    require(len(lines) <= most, f"A command can have at most {most} lines.")
    require(all(len(line) <= longest for line in lines), f"A line can have at most {longest:,} characters.")
    footer = _footer(lines[-1]) if len(lines) > 1 and re.search(r"\?|^\W", lines[-2]) else None
    found = _read_lines(lines, footer)
    questions: list[Outline] = []
    remarks: list[Outline] = []
    heading = footer
    for above, outline, below in zip([None, *found], found, [*found[1:], None], strict=False):
        if below and _is_heading(outline, above, below):
            if footer and "closes" in footer.settings:
                outline.settings.setdefault("closes", footer.settings["closes"])
            heading = _finished(outline, footer) if footer else outline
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


def _footer(last_line: str) -> Outline | None:
    """A last line such as "All by March 31 #launch", which acts as a heading over all the rest."""
    if not (for_all := _FOR_ALL.fullmatch(last_line.strip("*_."))) or "?" in last_line:
        return None
    footer = outline_of(TextLine.of(f"All? {for_all[1]}"))
    if date := footer.title.removeprefix("All?").strip():
        footer.settings["closes"] = date
    return footer if "forecast" not in footer.settings and (not date or is_date(date)) else None


def _read_lines(lines: list[str], footer: Outline | None) -> list[Outline]:
    found: list[Outline] = []
    for at, as_typed in enumerate(lines):
        (line,) = said(escape(_CHECKBOX.sub("- ", as_typed)), direct=True)
        is_footer = footer and at == len(lines) - 1
        if found and (is_footer or not line.mask.strip() or found[-1].take(line)):
            found[-1].more_lines.append(as_typed)
        elif line.mask.strip():
            found += map(outline_of, _questions_on(line, lines[:at], lines[at + 1 :]))
    return found


def _questions_on(line: TextLine, above: list[str], below: list[str]) -> list[TextLine]:
    """A list's numbers, or a forecast after each, show where the questions end. With neither, ask."""
    gaps = list(_NEXT_QUESTION.finditer(line.mask, line.mask.find("?") + 1))
    if not gaps or ASK.match(line.mask) or not re.search(r"\?[\"')]?(?: |$)", line.mask[: gaps[0].end()]):
        return [line]
    hides = re.search(rf"(?im)(?:\?[^?\n]*|^)\b{HIDING}\b[^?\n]*$", "\n".join([line.mask, *below]))
    require(not hides, "Put each question on its own line, with `hidden` after each one that is hidden.")
    edges = [0, *(edge for gap in gaps for edge in gap.span()), len(line.text)]
    apart = [line.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    signs = {"number"} if line.mask.endswith("?") else {"number", "figure"}  # not "70%. Is that too high?"
    is_clear = all(gap.lastgroup in signs for gap in gaps)
    if is_clear and not re.search(r"(?i)\b(?:because|resolves?)\b", line.mask):
        return [TextLine.of(each, line.bullet) for each in apart]
    raise Unsure(
        f"Is {quote(apart[1])} a question of its own?",
        suggest_command(
            "Ask them separately", "\n".join([*above, *(line.bullet + each for each in apart), *below])
        ),
        suggest_command("Ask as one", "\n".join([*above, f"{line.bullet}ask: {line.text}", *below])),
    )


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
