"""Looking at a question and looking after it, from the rules of `grammar/managing.lark`."""

import re
from collections.abc import Callable
from typing import Any

from lark import Token, Tree

from bot import requests
from bot.language import dates
from bot.language.commands.schedules import required_schedule
from bot.language.grammar.values import Amount
from bot.language.questions.decisions import YES_OR_NO, alternatives_in
from bot.language.questions.option_lists import options_in
from bot.language.questions.scales import named_scale, scale_of
from bot.language.questions.titles import check_length, is_signed
from bot.language.questions.units import unit_of
from bot.language.reading import Meaning
from bot.language.statements.clause import Built, Clause
from bot.language.statements.dialects import DIALECTS
from bot.language.statements.options import listed
from bot.language.tokens.english import CONDITIONS
from bot.language.tokens.lexer import text_at
from bot.language.tokens.numbers import number
from bot.language.tokens.text import masked, quote
from core import limits
from core import statements as s
from core.refusal import Refusal, require

AS_OF = re.compile(r"[,(]? ?(?:(?:on|as of|as at) |(?=(?:yesterday|tomorrow)\W*$))", re.IGNORECASE)

_CRITERIA = re.compile(
    r"(?:(?:to|as) \S+ )?(?:only )?(?:iff?|unless|when|once|based on|according to|using)\b"
)
_CONDITIONS = CONDITIONS | {"only", "when", "once"}
_NO_DEADLINE = frozenset({"never", "none", "no deadline", "off"})
_REMARK = re.compile(r"[:;(]| - | because |,(?! ?\d{4})")
_REASON = re.compile(r"(?i),? (?:because|since) | - ")
_EVERYONE = frozenset({"channel", "here", "everyone"})
_FROM_ANOTHER_DAY = re.compile(r"(?i)\W*(?:later|earlier|sooner|longer|more|after|before|from|past|ago)\b")


def _always(meaning: Meaning) -> Callable[[Clause], Built]:
    return lambda clause: clause.built(meaning)


table = _always(requests.Table())
chart = _always(requests.Chart())
slide = _always(requests.Chart(slide=True))
similar_questions = _always(requests.SimilarQuestions())
my_score = _always(requests.MyScore())
sensitivity = _always(requests.Sensitivity())
undo = _always(requests.Undo())
still_my_view = _always(requests.StillMyView())
delete_question = _always(requests.DeleteQuestion())
catch_up = _always(requests.CatchUp())
reveal = _always(s.Reveal())
reveal_risks = _always(s.RevealRisks())
next_round = _always(s.NextRound())
stop_repeating = _always(s.Repeat(schedule=None))
withdraw = _always(s.Withdraw())
reopen = _always(s.Reopen())


def why(clause: Clause, page: Token | None = None) -> Built:
    """`why` or `why 2`."""
    return clause.built(requests.Why(page=page_number(page) if page else 1))


def show_reasons(clause: Clause, page: Token | None = None) -> Built:
    """`show reasons` or `show reasons 2`."""
    return clause.built(requests.ShowReasons(page=page_number(page) if page else 1))


def premortem(clause: Clause) -> Built:
    """`premortem` starts one, and `premortem: the vendor goes bust` gives it a risk."""
    has_words = any(word.kind != "SIGN" and word.text != "please" for word in clause.words[clause.stop :])
    return clause.built(s.Reason(risk=True) if has_words else s.Premortem())


def reason(clause: Clause) -> Built:
    """`reason: QA is behind`."""
    require(clause.after, "Give the reason.", "reason: QA is behind")
    return clause.built(s.Reason())


def repeat(clause: Clause) -> Built:
    """`repeat every Monday`."""
    require(
        not re.match("(?i)anon|hidden", clause.after),
        "A question can only be made that as it is asked. Ask it again, with that word at the end.",
        "Will v2 ship by March 31? anonymous",
    )
    plan = required_schedule(clause.said.mask[clause.end :].strip(), "repeat every Monday")
    return clause.built(s.Repeat(schedule=plan), until=len(clause.said.text))


def base_rate_like(clause: Clause, *references: Token) -> Built:
    """`base rate like Q3, Q5, Q9`."""
    questions = tuple(dict.fromkeys(int(reference[1:]) for reference in references))
    most = limits.PRECEDENTS
    require(
        len(questions) <= most,
        f"A base rate can name at most {most} questions. `base rate tag` counts any number.",
    )
    return clause.built(requests.UsePrecedents(questions=questions))


def page_number(digits: str) -> int:
    """A page, counted from 1."""
    require(digits.isdigit() and 0 < number(digits) < 1e6, "Pages are numbered 1, 2, 3 and so on.")
    return int(number(digits))


def retract(clause: Clause, entries: Tree[Any]) -> Built:
    """`retract e3`."""
    lines = [f"retract {entry}" for entry in entries.children]
    require(len(lines) == 1, "Retract one entry on each line.", "\n".join(lines[:3]))
    return clause.built(requests.RetractLine(number=int(str(entries.children[0])[1:])))


def retract_ratings(clause: Clause, entry: Token) -> Built:
    """`retract ratings of e3`."""
    return clause.built(requests.RetractLine(number=int(entry[1:]), ratings=True))


def resolve(clause: Clause, result: Amount | Token) -> Built:
    """`resolve yes on Mar 3`. With a condition, as in `resolves yes if it is live`, it is the criteria."""
    if resolves_on_a_condition(clause):
        return _criteria(clause)
    require(
        not sets_a_time_limit(clause),
        "That says by when. Resolve it once it has happened, or set a deadline with `closes`.",
    )
    require(not clause.every("also"), "A question resolves to one option. If none fits, `resolve ambiguous`.")
    known_at, end = _known_at(clause)
    is_ambiguous = isinstance(result, Token) and result.type == "AMBIGUOUS"
    outcome = "ambiguous" if is_ambiguous else clause.dialect.outcome(result)
    return clause.built(s.Resolve(outcome=outcome, known_at=known_at), until=end)


resolved = resolve


def resolves_on_a_condition(clause: Clause) -> bool:
    """Whether an outcome is followed by `if` or the like."""
    return clause.rule in ("resolve", "resolved") and text_at(clause.words, clause.stop) in _CONDITIONS


def sets_a_time_limit(clause: Clause) -> bool:
    """Whether a line that opens with `resolve` says by when, and not what happened."""
    result = clause.parts[0]
    is_date = isinstance(result, Token) and result.type == "DATE"
    return dates.is_limit(clause.after) or (is_date and dates.is_limit(str(result)))


def _known_at(clause: Clause) -> tuple[float | None, int]:
    """The end of the day in `on Mar 3`, and where those words end in the line."""
    mask, rest = clause.said.mask, clause.words[clause.stop :]
    lead = AS_OF.match(mask, rest[0].start) if rest else None
    if lead is None:
        return None, 0
    remark = _REMARK.search(mask, lead.end())
    end = remark.start() if remark else len(mask)
    text = mask[lead.end() : end].strip(" .!?)")
    found = dates.gone_by(text, clause.context.moment)
    require(found or not any(map(str.isdigit, text)), f"{quote(text)} is not a date that I can read.")
    return (found[1], end) if found else (None, 0)


def criteria(clause: Clause) -> Built:
    """`resolves if it is generally available`. Anything else after `resolve` is not an outcome."""
    if clause.words[0].text != "criteria" and not states_criteria(clause):
        outcomes = clause.dialect.outcomes.format(options=listed(clause.context.ask.options))
        raise Refusal(f"This question resolves to {outcomes} or `ambiguous`.")
    return _criteria(clause)


def states_criteria(clause: Clause) -> bool:
    """Whether a line that opens with `resolves` goes on to a condition."""
    return bool(_CRITERIA.match(clause.after.lower())) or resolves_on_a_condition(clause)


def _criteria(clause: Clause) -> Built:
    require(
        len(clause.words) > 2, "Say what it takes to resolve this.", "resolves if it is generally available"
    )
    return Built((s.Criteria(),), frozenset(clause.words[:1]))


def owner(clause: Clause, mention: Token) -> Built:
    """`owner @ben`."""
    require(mention[1:] not in _EVERYONE, "The owner must be one person.")
    return clause.built(s.Owner(user=clause.said.text[clause.end - len(mention) + 1 : clause.end]))


def closes(clause: Clause, _keyword: Token) -> Built:
    """`closes Apr 15` or `closes never`."""
    end, moment = _end_of_deadline(clause), clause.context.moment
    text = clause.said.mask[clause.end : end].lstrip(" :=").rstrip(" .!?")
    if text.lower() in _NO_DEADLINE:
        return clause.built(s.Closes(at=None), until=end)
    at = dates.deadline(text, moment)
    require(
        at is not None, f"{quote(text)} is not a date that I can read." if text else "Say when it closes."
    )
    return clause.built(s.Closes(at=at, zone=moment.zone().key), until=end)


def _end_of_deadline(clause: Clause) -> int:
    """Where a remark begins. The words after the comma in `2 weeks, later` are not one."""
    mask, rest = clause.said.mask, clause.words[clause.stop :]
    remark = _REMARK.search(mask, rest[1].start) if len(rest) > 1 else None
    if remark is None or mask[remark.end() :][:1].isdigit() or dates.is_date(clause.after):
        return len(mask)
    is_a_length = dates.is_length(mask[clause.end : remark.start()].strip(" :="))
    return len(mask) if is_a_length and _FROM_ANOTHER_DAY.match(mask, remark.start()) else remark.start()


def title(clause: Clause, _keyword: Token) -> Built:
    """`title Will v2 ship by April?`. The new title is the label."""
    words = clause.said.words(clause.end)
    require(words, "Give the new title.")
    check_length(words)
    return clause.built(s.Title())


def tags(clause: Clause, _keyword: Token) -> Built:
    """`tags launch, q3`. `tags none` clears them."""
    names = [name for part in re.split(r"[\s,;]+", clause.after.casefold()) if (name := part.strip("#"))]
    require(names, "Name the tags, or say `tags none`.")
    require(
        names[0] not in ("add", "remove") or "," in clause.after, "List all of its tags.", "tags launch, q3"
    )
    found = s.Tags(tags=() if names == ["none"] else tuple(dict.fromkeys(names)))
    return clause.built(found, until=len(clause.said.text))


def add_option(clause: Clause) -> Built:
    """`add option Initech`."""
    reason = _REASON.search(clause.said.mask, clause.end)
    end = reason.start() if reason else len(clause.said.text)
    typed = re.sub(r"(?i),? (?:please|pls)$", "", clause.said.words(clause.end, end).rstrip(".!"))
    names = options_in(typed)
    require(
        len(names) == 1, "Name one option on each line. Quote one that has a comma.", "add option Initech"
    )
    built = clause.built(s.AddOption(name=names[0]), until=end)
    if re.search(r'(?i)^[^"]*(?: and |\D \d+ ?%$)', typed):
        return built._replace(doubt="Is all of that the name of one option?")
    return built


def change_kind(clause: Clause, name: Token) -> Built:
    """`kind: number`, or `kind: choice options: Acme, Globex`."""
    kind, wording = next(each for each in DIALECTS if each.startswith(name)), masked(clause.context.title)
    if kind in s.WITH_OPTIONS:
        options = options_in(clause.said.words(clause.end)) or clause.context.ask.options
        if kind == "decision":
            options = options or alternatives_in(clause.context.title) or YES_OR_NO
        require(options, "A choice question needs its options.", "kind: choice options: Acme, Globex, Other")
        return clause.built(s.ChangeKind(kind=kind, options=options), until=len(clause.said.text))
    if kind == "number":
        unit, scale = unit_of(wording), scale_of(wording, unit_of(wording))
        if scale == "share":
            return clause.built(s.ChangeKind(kind=kind, unit="%", scale=scale))
        return clause.built(s.ChangeKind(kind=kind, unit=unit, signed=is_signed(wording), scale=scale))
    return clause.built(s.ChangeKind(kind=kind))


def change_scale(clause: Clause, name: Token) -> Built:
    """`scale count`."""
    require(clause.dialect.numeric, "Only a number question has a scale.")
    return clause.built(s.ChangeScale(scale=named_scale(name)))
