"""Reading what follows the slash command, with the rules of `grammar/commands.lark`.

Whatever is no command is a new question, even if it opens with a command's word: "List price above $40?"
"""

import re
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from lark import Token, Tree

from bot import requests
from bot.blocks import escape
from bot.language import dates
from bot.language.commands import saved_priors, strays
from bot.language.commands.schedules import schedule
from bot.language.examples import command_like
from bot.language.grammar.parser import grammar
from bot.language.reading import Moment, Unsure, suggest_command
from bot.language.statements.managing import page_number
from bot.language.tokens.lexer import Word, one_slip, split
from bot.language.tokens.numbers import number
from bot.language.tokens.text import Said, quote, typed
from core import limits
from core.refusal import Refusal, require

_WORDS = (
    "help",
    "list",
    "search",
    "compare",
    "scores",
    "calc",
    "export",
    "priors",
    "settings",
    "digest",
    "nudges",
    "target",
)
_TAG = re.compile(r"(?:\btag(?:ged)?\b:? *#?|#)(\S+)", re.IGNORECASE)
_AFTER_REFERENCE = re.compile(r"(?:[*_`]*[:,]|[*_`]+| +[-–—](?= ))?\s*")
_REFERENCE = re.compile(r"(?i) *(q[0-9]+)\b")
_LONGEST_REFERENCE = 18
_QUARTERS = range(1, 5)
_SHORT_COMMAND = 5
_MOST_A_WEEK = 1000
_LAST_DAY: Tree[Any] = Tree("day_of_month", ["31"])
_OFF = ("off", "no", "false")


class _NoCommand(Exception):
    """The text opens with a command's word, but it is a title."""


class _Command(NamedTuple):
    """`text` is all of it as Slack sent it. `rest` is the words of its first line after the rule."""

    text: str
    line: Said
    opening: list[Word]
    rest: list[Word]
    moment: Moment

    @property
    def after(self) -> str:
        """The rest of the first line, as plain text."""
        return " ".join(self.line.mask[self.opening[-1].end :].split()).strip(": ")

    @property
    def remainder(self) -> str:
        """All after the first word, as Slack sent it."""
        keyword = re.search(re.escape(self.opening[0].text), self.text, re.IGNORECASE)
        text = (
            self.text[keyword.end() :] if keyword else escape(typed(self.text).strip()[self.opening[0].end :])
        )
        return _AFTER_REFERENCE.sub("", text, count=1).rstrip()

    @property
    def asks(self) -> bool:
        """Whether it reads as a question's title."""
        return len(self.rest) > 1 and any(word.text == "?" for word in self.rest)

    def finish(self) -> None:
        """Allow nothing more. A few stray words are a mistake, and more are a title."""
        if all(word.text in ".!?" for word in self.rest):
            return
        if self.asks or len(self.rest) > _SHORT_COMMAND - 2:
            raise _NoCommand
        raise Refusal(
            f"I can't read {quote(self.after)} there. If this is a new question, end it with a `?`."
        )


def read_command(text: str, moment: Moment) -> requests.Request:
    """The request in the text after the command, as Slack sent it."""
    line = Said.of(typed(text).strip().partition("\n")[0][: limits.LINE_LENGTH])
    words = split(line.mask)
    if reference := _REFERENCE.match(line.mask):
        whole = Word("QUESTION", reference[1].lower(), *reference.span(1))
        words = [whole, *(word for word in words if word.start >= whole.end)]
    if not words:
        return requests.AskQuestions(text=text) if "\n" in text.strip() else requests.OpenForm()
    with suppress(_NoCommand):
        if request := _request(text, line, words, moment):
            return request
        _offer_spelling(line, words, moment)
    strays.refuse_without_question(line, words, moment)
    return requests.AskQuestions(text=text)


def _request(text: str, line: Said, words: list[Word], moment: Moment) -> requests.Request | None:
    def name(
        words: Sequence[Word], at: int, allowed: Container[str], keyword: bool
    ) -> tuple[str, str, int] | None:
        found = "NAME" in allowed and saved_priors.NAME.match(line.mask, words[at].start)
        if not found:
            return None
        return (
            "NAME",
            found[0].casefold(),
            next((i for i in range(at, len(words)) if words[i].start >= found.end()), len(words)),
        )

    phrase = grammar("commands").read("start", words, spot=name)
    if phrase is None:
        if len(words) < 3 and words[0].text in ("nudges", "target") and words[-1].text != "?":
            raise Refusal(f"`{words[0].text}` needs a setting.", command_like(words[0].text))
        return None
    command = _Command(text, line, words[: phrase.stop], words[phrase.stop :], moment)
    try:
        return _BUILDERS[phrase.tree.data](command, *phrase.tree.children)
    except Refusal as refusal:
        raise Refusal(refusal.cause, refusal.example or command_like(words[0].text)) from None


def _offer_spelling(line: Said, words: list[Word], moment: Moment) -> None:
    """`lsit`. With more words it must be a whole command, since "last call" is no slip for `list`."""
    for keyword in _WORDS:
        if one_slip(words[0].text, keyword) and words[-1].text != "?" and len(words) <= _SHORT_COMMAND:
            corrected = Said.of(keyword + line.text[words[0].end :])
            try:
                found = _request(escape(corrected.text), corrected, split(corrected.mask), moment)
            except Refusal as refusal:
                if len(words) == 1:
                    raise Refusal(f"Did you mean `{keyword}`? {refusal.cause}", refusal.example) from None
                continue
            if found:
                raise Unsure(
                    f"Did you mean {quote(corrected.text)}?",
                    suggest_command(f"Yes, {keyword}", corrected.text),
                )


def _on_question(command: _Command, reference: Token) -> requests.OnQuestion:
    """`Q12 70%`. Q1 to Q4 are also quarters, as in "Q3 revenue above 2M?"."""
    question, rest = int(reference[1:].lstrip("0")[:_LONGEST_REFERENCE] or 0), command.rest
    if rest and rest[0].start == command.opening[0].end and rest[0].text in ("'", "/", "-") and len(rest) > 1:
        raise _NoCommand
    if question in _QUARTERS and strays.is_title(command.line, rest, command.moment):
        raise _NoCommand
    return requests.OnQuestion(question=question, text=command.remainder)


def _help(command: _Command) -> requests.Help:
    if len(command.rest) > 3:
        raise _NoCommand
    topic = command.after.lower().strip("?.! ")
    return requests.Help(topic=re.sub(r"^(?:me\b|with\b|on\b|about\b| )+", "", topic))


def _list(command: _Command, *filters: Tree[Any]) -> requests.ListQuestions:
    command.finish()
    fields: dict[str, object] = {}
    for each in filters:
        for value in map(str, each.children):
            fields[str(each.data)] = (
                page_number(value) if each.data == "page" else {"my": "mine"}.get(value, value)
            )
    return requests.ListQuestions.model_validate(fields)


def _search(command: _Command) -> requests.SearchQuestions:
    if command.asks and len(command.rest) > 3:
        raise _NoCommand
    words = command.after.strip('"?')
    require(words, "Say what to search for.")
    return requests.SearchQuestions(words=words)


def _compare(command: _Command, *references: Token) -> requests.Compare:
    command.finish()
    questions = tuple(dict.fromkeys(int(reference[1:]) for reference in references))
    require(len(questions) > 1, "Name at least two questions to compare.")
    require(
        len(questions) <= limits.QUESTIONS_PER_COMMAND,
        f"I can compare at most {limits.QUESTIONS_PER_COMMAND} questions.",
    )
    return requests.Compare(questions=questions)


def _scores(command: _Command) -> requests.Scores:
    if command.asks and len(command.rest) > 3:
        raise _NoCommand
    found = _TAG.search(command.after)
    tag, period = found[1].casefold() if found else "", _TAG.sub("", command.after, count=1).strip(" ,?.")
    if period.lower() in ("", "all", "all time"):
        return requests.Scores(tag=tag)
    since = period.lower().startswith("since ")
    span = dates.period(period[6:] if since else period, command.moment, past=True)
    if span is None:
        command.finish()
        raise Refusal(f"{quote(period)} is not a period that I can read.")
    return requests.Scores(period=period, since=span[0], until=None if since else span[1], tag=tag)


def _calc(command: _Command) -> requests.Calculate:
    if command.asks and command.opening[0].text != "calc":
        raise _NoCommand
    return requests.Calculate(text=command.remainder)


def _change_setting(command: _Command, name: Token, switch: Token) -> requests.ChangeSetting:
    command.finish()
    on = switch not in _OFF
    fields = {"name": "receipts", "on": not on} if name == "reactions" else {"name": str(name), "on": on}
    return requests.ChangeSetting.model_validate(fields)


def _schedule_digest(command: _Command, *parts: Tree[Any]) -> requests.ScheduleDigest:
    text = command.after.removeprefix("in ").strip("(). ")
    zone = dates.zone_named(text) if text else None
    if zone is None:
        command.finish()
    parts = tuple(_LAST_DAY if part.data == "last_day" else part for part in parts)
    return schedule(parts, zone.key if zone else None)


def _target(command: _Command, target: Token) -> requests.SetTarget:
    command.finish()
    require(
        target in _OFF or (target.isdigit() and number(target) <= _MOST_A_WEEK),
        f"A target is a whole number of forecasts a week, up to {_MOST_A_WEEK:,}, or `off`.",
    )
    return requests.SetTarget(forecasts=0 if target in _OFF else int(number(target)))


def _whole(make: Callable[..., requests.Request]) -> Callable[..., requests.Request]:
    def build(command: _Command, *parts: Token | None) -> requests.Request:
        command.finish()
        return make(*parts)

    return build


_BUILDERS: dict[str, Callable[..., requests.Request]] = {
    "on_question": _on_question,
    "show_help": _help,
    "list_questions": _list,
    "search": _search,
    "compare": _compare,
    "scores": _scores,
    "me": _whole(requests.Me),
    "calc": _calc,
    "export": _whole(lambda format: requests.Export(format="json" if format == "json" else "csv")),
    "priors": _whole(requests.ListPriors),
    "save_prior": lambda command: saved_priors.save(command.after, command.moment),
    "delete_prior": lambda command: saved_priors.delete(command.after),
    "settings": _whole(requests.ShowSettings),
    "change_setting": _change_setting,
    "digest_now": _whole(requests.DigestNow),
    "stop_digest": _whole(lambda: requests.ScheduleDigest(every="off")),
    "schedule_digest": _schedule_digest,
    "nudges": _whole(lambda switch: requests.SetNudges(on=switch not in _OFF)),
    "target": _target,
}
