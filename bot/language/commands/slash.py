"""Reading what follows the slash command, with the rules of `grammar/commands.lark`.

A new question may open with a command's word, as "List price above $40?" does.
"""

import re
from collections.abc import Container, Sequence
from typing import Any

from lark import Tree

from bot import requests
from bot.language import dates
from bot.language.commands import intent, saved_priors
from bot.language.commands.schedules import required_schedule, schedule, schedule_in
from bot.language.examples import command_like
from bot.language.grammar.parser import Phrase, grammar
from bot.language.questions.titles import kind_asked
from bot.language.reading import Moment, Unsure, suggest_command
from bot.language.statements.managing import page_number
from bot.language.tokens.lexer import Word, one_slip, split
from bot.language.tokens.text import TextLine, plain, quote, said, typed
from core import limits
from core.refusal import Refusal, require

_TAG = re.compile(r"(?:\btag(?:ged)?\b:? *#?|#)(\S+)", re.IGNORECASE)
_AFTER_A_WORD = r"(?:[*_`]*[:,]|[*_`]+| +[-–—](?= ))?\s*"
_SIGN = " ?(?:=|-&gt;|→) ?"
_BEFORE_A_CHANCE = rf"{_SIGN}(?=[0-9.]+ ?%[ ,;/|]*(?:\n|$|(?:and )?q[0-9]+{_SIGN}))"
"""The sign in `Q1=70%`. That of a formula, as in `Q1 = 70% of Q2`, is part of the statement."""
_REFERENCE = re.compile(
    rf"(?i)[\s*_`•-]*(?:[0-9]+[.)] +)?([q#])([0-9]+)(?![^\W_]|['’/-]\S)(?:{_BEFORE_A_CHANCE}|{_AFTER_A_WORD})"
)
_BELOW_A_HEADING = re.compile(r"(?i)\A[^\n?%]*(?::|forecasts|updates|numbers)[*_ ]*\n")
_FIGURE = r"(?!20[0-9]{2}\b)~?[0-9]"
_BETWEEN_PARTS = re.compile(
    r"(?i)(\n|(?<!&amp)(?<!&[lg]t);"
    r"|(?<=[0-9%])(?<![0-9]{4})(?<!q[0-9])(?: ?(?:[/|,]|&amp;) ?| )"
    rf"(?=[q#][0-9]+(?::? |:|{_SIGN}){_FIGURE})"
    r"|(?<!q[1-4])(?:[,.] *(?:and |then )?| and )(?=[q#][0-9]+:? (?!20[0-9]{2}\b)))"
)
_QUARTERS = range(1, 5)
_Q = r"[q#][0-9]+\b"
_SHARED_ANSWERS = (
    rf"(?:^\W*|[%;][, ]*){_Q}(?:,? ?(?:,|and|&|\+|/) ?{_Q})+:?"
    rf"(?: are| both| all| each| at)* (?:resolve|{_FIGURE})",
    rf"(?:^|[%,;.])[ (]*(?:and )?(?:the )?(?:same|ditto|likewise|also)"
    rf"(?: goes| for| on| with)* {_Q}(?! (?!and)\w)",
    rf"%[,;.]?[ (]*(?:and )?(?:for |on )?{_Q} (?:too|also|as well|(?:the )?same)\W*$",
    rf"%[,;]? (?:and|&|(?:and )?[0-9.]+ ?% (?:on|for)) {_Q}(?! \w)",
)
"""`Q1 and Q2 30%`, `Q1 70%, same for Q2`, `Q1 70%, Q2 too` and `Q1 70%, 80% on Q2`."""
_CHECK_IN = re.compile(
    rf"(?i)(?:(?:on|for) )?(?:tag(?:ged)?:? )?#?"
    rf"(?P<tag>[^\s,#?]{{1,{limits.TAG_LENGTH}}}),?(?: |$)(?P<rest>.*)"
)
_LONGEST_REFERENCE = 18
_MOST_A_WEEK = 1000
_OFF = ("off", "no", "false")
_PLAIN: dict[str, requests.Request] = {
    "me": requests.Me(),
    "calibration_chart": requests.CalibrationChart(),
    "priors": requests.ListPriors(),
    "settings": requests.ShowSettings(),
    "digest_now": requests.DigestNow(),
    "stop_digest": requests.ScheduleDigest(every="off"),
}


def read_command(text: str, moment: Moment) -> requests.Request:
    """The request in the text after the command, as Slack sent it."""
    if whole := _on_question(text, moment) or _on_question(_BELOW_A_HEADING.sub("", text), moment):
        _refuse_shared_answer(text)
        return _in_parts(whole, moment)
    if not (lines := _lines(text)):
        return requests.OpenForm()
    line = lines[0]
    is_long = len(line.text) > limits.TITLE_LENGTH and not re.match("(?i)calc|prior", line.mask.strip())
    if is_long or line.mask.lower().startswith("ask:"):
        return requests.AskQuestions(text=text)
    if request := _command(text, line, moment):
        if len(lines) > 1 and not isinstance(request, requests.Calculate):
            raise Refusal(f"Nothing was done: send {quote(line.text)} and {quote(lines[1].text)} separately.")
        return request
    anyway = suggest_command("Ask it anyway", f"ask: {typed(text).strip()}")
    if (quarter := _REFERENCE.match(text)) and quarter[1] != "#" and not intent.plainly_asks(lines):
        remark = suggest_command(f"About Q{quarter[2]}", f"Q{quarter[2]}\n{typed(text[quarter.end() :])}")
        raise Unsure(f"That may be about question Q{quarter[2]}, and not a new one.", remark, anyway)
    is_statement = intent.is_about_a_question(line, moment)
    if is_statement and not any(word.kind == "QUESTION" for word in split(line.mask)):
        cause = f"{quote(line.text)} is about a question. Put its number first, or reply in its thread."
        raise Refusal(cause, f"Q12 {line.text[:100]}")
    if not is_statement and any(map(intent.reads_as_question, lines)):
        return requests.AskQuestions(text=text)
    nearest = _nearest(line)
    doubt = f"{quote(line.text)} is neither a command nor a question to forecast."
    command = suggest_command(f"Yes, {nearest}", nearest)
    raise Unsure(f"{doubt} Did you mean {quote(nearest)}?", command, anyway)


def _lines(text: str) -> list[TextLine]:
    lines = [line for line in said(text[: 4 * limits.LINE_LENGTH], direct=True) if line.mask.strip()]
    return [TextLine.of(line.text[: limits.LINE_LENGTH]) for line in lines[: limits.LINES_PER_MESSAGE]]


def _on_question(text: str, moment: Moment, *, in_sentence: bool = False) -> requests.OnQuestion | None:
    """`Q12 70%`. Q1 to Q4 are also quarters. `#12`, or `Q12` in a sentence, needs a statement after it."""
    if not (reference := _REFERENCE.match(text)):
        return None
    question, rest = int(reference[2].lstrip("0")[:_LONGEST_REFERENCE] or 0), text[reference.end() :].rstrip()
    after = TextLine.of(typed(rest).partition("\n")[0][: limits.TITLE_LENGTH])
    if (in_sentence or reference[1] == "#") and not intent.is_about_a_question(after, moment):
        return None
    if 1 <= question <= 4 and intent.opens_with_quarter(_lines(text), after, moment):
        return None
    return requests.OnQuestion(question=question, text=rest)


def _refuse_shared_answer(text: str) -> None:
    """A question whose number opens no answer of its own would be left out. Reasons may name any."""
    words = re.sub(r"\b(?:because|since|resolves)\b.*", "", plain(text).lower())
    has_quarters_for_options = re.match(rf"{_Q}:? q[1-4]\b", words)
    if not has_quarters_for_options and any(re.search(each, words, re.MULTILINE) for each in _SHARED_ANSWERS):
        raise Refusal("Nothing was recorded. Give each question its own answer.", "Q1 70%, Q2 70%")


def _in_parts(whole: requests.OnQuestion, moment: Moment) -> requests.Request:
    """`Q1 70%; Q2 80%`, as one part for each question. In `Q12 Q1 70%; Q2 30%` the quarters are options."""
    first, *pieces = _BETWEEN_PARTS.split(whole.text, maxsplit=limits.LINES_OF_A_PASTE)
    options = _QUARTERS if re.match(r"(?i)\W*q[1-4]\b", first) else ()
    question, texts = whole.question, {whole.question: first}
    for separator, piece in zip(pieces[::2], pieces[1::2], strict=True):
        own = _on_question(piece, moment, in_sentence=separator not in ("\n", ";"))
        if own and own.question in _QUARTERS and re.search(r"(?i)\bq[1-4]:? \S+\Z", texts[question]):
            own = own if separator == "\n" else None  # "because margins were Q1 40%, Q2 45%"
        if own and own.question not in options:
            question = own.question
            texts[question] = f"{texts.get(question, '')}\n{own.text}"
        elif piece.strip():
            texts[question] += separator + piece
    most = limits.QUESTIONS_PER_CHECK_IN
    require(len(texts) <= most, f"One command can be about at most {most} questions.")
    parts = tuple(requests.OnQuestion(question=number, text=text.strip()) for number, text in texts.items())
    return requests.OnQuestions(parts=parts) if len(parts) > 1 else parts[0]


def _parse(line: TextLine) -> tuple[list[Word], Phrase | None]:
    def name(words: Sequence[Word], at: int, allowed: Container[str], _: bool) -> tuple[str, str, int] | None:
        if found := "NAME" in allowed and saved_priors.NAME.match(line.mask, words[at].start):
            return "NAME", found[0].casefold(), sum(word.start < found.end() for word in words)
        return None

    words = split(line.mask)
    return words, grammar("commands", "schedule").read("start", words, spot=name)


def _nearest(line: TextLine) -> str:
    """The line with its first word spelt right, or as much of it as is a command, or else a guess."""
    words, phrase = _parse(line)
    if phrase and phrase.tree.data != "me":
        return line.text[: words[phrase.stop - 1].end].removesuffix(" to").removesuffix(" as")
    for keyword in sorted(intent.KEYWORDS):
        if one_slip(words[0].text, keyword):
            corrected = TextLine.of(keyword + line.text[words[0].end :])
            words, phrase = _parse(corrected)
            whole = phrase and (
                phrase.stop == len(words) or keyword in ("help", "search", "scores", "report", "calc")
            )
            return corrected.text if whole else f"help {keyword}"
    return intent.nearest_command(line)


def _command(text: str, line: TextLine, moment: Moment) -> requests.Request | None:
    """The command that the line is, unless words are left over or it is a title."""
    words, phrase = _parse(line)
    if phrase is None:
        return None
    rule, rest = str(phrase.tree.data), words[phrase.stop :]
    after = " ".join(line.mask[words[phrase.stop - 1].end :].split()).strip(": ")
    if rule == "stop_check_in":
        rule, after = "check_in", f"{after} off".strip()
    if rule == "check_in" and (check_in := _check_in(after)):
        return check_in
    could_be_title = len(rest) > 1 and not kind_asked(after) and words[0].text != "calc"
    if rule in ("search", "calc", "check_in"):
        could_be_title = could_be_title and len(rest) > 3 and "?" in after
    if could_be_title and not rule.endswith("_prior") and intent.reads_as_question(line):
        return None
    try:
        if rule == "calc":
            return requests.Calculate(text=re.sub(rf"(?is)^.*?calc[a-z]*{_AFTER_A_WORD}", "", text).rstrip())
        return _request(phrase.tree, after, moment)
    except Refusal as refusal:
        raise Refusal(refusal.cause, refusal.example or command_like(words[0].text)) from None


def _request(tree: Tree[Any], after: str, moment: Moment) -> requests.Request | None:
    """The first few commands read the words after their rule. The rest must be the whole line."""
    match tree.data, tree.children:
        case "show_help", _:
            topic = re.sub(r"^(?:(?:me|with|on|about)\b| )+", "", after.lower().strip("?.! "))
            return requests.Help(topic=topic)
        case "search", _:
            require(after.strip('"?'), "Say what to search for.")
            return requests.SearchQuestions(words=after.strip('"?'))
        case "scores", _:
            return _scores(after, moment)
        case "report", _:
            return report_on(after, moment)
        case "check_in" | "stop_check_in", _:
            tag, _, rest = after.partition(" ")
            return requests.ScheduleCheckIn(tag=tag, schedule=required_schedule(rest, "check in okr weekly"))
        case "save_prior", _:
            return saved_priors.save(after, moment)
        case "delete_prior", _:
            return saved_priors.delete(after)
        case "schedule_digest", [when] if zone := dates.zone_named(after.removeprefix("in ").strip("(). ")):
            return _digest(when, zone.key)
        case _ if after.strip(".!? "):
            return None
        case "list_questions", filters:
            return _listing(filters)
        case "compare", references:
            questions = tuple(dict.fromkeys(int(str(reference)[1:]) for reference in references))
            most = limits.QUESTIONS_PER_COMMAND
            require(len(questions) > 1, "Name at least two questions to compare.")
            require(len(questions) <= most, f"I can compare at most {most} questions.")
            return requests.Compare(questions=questions)
        case "export", [format]:
            return requests.Export(format="json" if format == "json" else "csv")
        case "change_setting", ["reactions", switch]:
            return requests.ChangeSetting(name="receipts", on=switch in _OFF)
        case "change_setting", [name, switch]:
            return requests.ChangeSetting.model_validate({"name": str(name), "on": switch not in _OFF})
        case "schedule_digest", [when]:
            return _digest(when, None)
        case "nudges", [switch]:
            return requests.SetNudges(on=switch not in _OFF)
        case "target", [target]:
            digits = "0" if target in _OFF else str(target)
            cause = f"A target is a whole number of forecasts a week, up to {_MOST_A_WEEK:,}, or `off`."
            require(digits.isdecimal() and float(digits) <= _MOST_A_WEEK, cause)
            return requests.SetTarget(forecasts=int(digits))
    return _PLAIN[tree.data]


def _listing(filters: Sequence[Tree[Any]]) -> requests.ListQuestions:
    """Of two filters of one kind, the narrower holds: `mine` are all open. Any other two are refused."""
    fields: dict[str, str] = {}
    for name, word in [(str(each.data), str(word)) for each in filters for word in each.children]:
        value = "mine" if (name, word) == ("which", "my") else word
        both = {value, fields.get(name, value)}
        if name == "which" and len(both) > 1:
            both.discard("open" if both == {"mine", "open"} else "all")
        require(len(both) == 1, f"I can list {' or '.join(map(quote, sorted(both)))}, but not both at once.")
        fields[name] = both.pop()
    return requests.ListQuestions.model_validate(fields | {"page": page_number(fields.get("page", "1"))})


def _digest(when: Tree[Any], zone: str | None) -> requests.ScheduleDigest:
    plan = schedule(when.children, zone)
    require(
        plan.every in ("daily", "weekly", "monthly"), "A digest is `daily`, `weekly`, `monthly` or `off`."
    )
    return requests.ScheduleDigest.model_validate(dict(plan))


def _check_in(after: str) -> requests.Request | None:
    """A tag, and perhaps a schedule or `off`, in either order. With no tag, it is about all questions."""
    after = re.sub(r"(?i),? ?\b(?:please|now)$", "", after.rstrip(".!? "))
    readings = [("", after)]
    if found := _CHECK_IN.fullmatch(after):
        readings += [(found["tag"], found["rest"]), (found["rest"].removeprefix("#"), found["tag"])]
    for tag, rest in ((tag.casefold(), rest) for tag, rest in readings if " " not in tag):
        if not rest:
            return requests.CheckIn(tag=tag)
        if rest.lower() in (*_OFF, "stop", "never"):
            return requests.ScheduleCheckIn(tag=tag, schedule=None)
        if not rest[0].isdigit() and (plan := schedule_in(rest)):
            return requests.ScheduleCheckIn(tag=tag, schedule=plan)
    return None


def report_on(text: str, moment: Moment) -> requests.Report:
    """The report for a period, a tag or both."""
    span = _scores(re.sub("(?i)^(?:for|on) ", "", text), moment)
    return requests.Report(**dict(span), zone=moment.zone().key)


def _scores(after: str, moment: Moment) -> requests.Scores:
    found = _TAG.search(after)
    tag, period = found[1].casefold() if found else "", _TAG.sub("", after, count=1).strip(" ,?.")
    if period.lower() in ("", "all", "all time"):
        return requests.Scores(tag=tag)
    since = period.lower().startswith("since ")
    if (ends := dates.period(period[6:] if since else period, moment, past=True)) is None:
        raise Refusal(f"{quote(period)} is not a period that I can read.")
    return requests.Scores(period=period, since=ends[0], until=None if since else ends[1], tag=tag)
