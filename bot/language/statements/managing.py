"""Looking at a question and looking after it, from the rules of `grammar/managing.lark`.

Most of these open with an everyday word, so in a thread they count only when little else follows.
"""

import re
from typing import Any

from lark import Token, Tree

from bot import requests
from bot.language import dates
from bot.language.grammar.values import Amount, number
from bot.language.questions.titles import check_length
from bot.language.statements.clause import Builders, Clause, Talk, offer, quote
from bot.language.statements.options import position
from bot.language.statements.points import measure
from bot.language.tokens.words import REASONS, SMALL_WORDS, VERBS
from core.refusal import Refusal, require
from core.statements import Closes, Criteria, Outcome, Owner, Reopen, Resolve, Reveal, Tags, Title, Withdraw

builders = Builders()

_QUESTION_WORDS = frozenset({"will", "which", "when", "how", "what", "who", "where", "by"})
_CONDITIONS = re.compile(
    r"(?:(?:to|as) \S+ )?(?:only )?(?:iff?|unless|when|once|based on|according to|using)\b"
)
_CONDITIONAL = frozenset({"if", "iff", "unless", "only", "when", "once"})
_NO_DEADLINE = frozenset({"never", "none", "no deadline", "off"})
_AS_OF = re.compile(r"[,(]? ?(?:(?:on|as of|as at) |(?=(?:yesterday|tomorrow)\W*$))", re.IGNORECASE)
_REMARK = re.compile(r"[:;(]| - | because |,(?! ?\d{4})")
_WHAT_CLOSES = re.compile(r"\W+(?:(?:the|our|their|that|this|my) \w+|i mean .*)(?:,? (?:i mean|that is))?\W*")
_ROUGH_NUMBER = re.compile(
    r"(?i)(?:[ :]*(?:at|to|as|about|around|roughly|approx(?:imately)?|~))+ *"
    r"(?=[-+$€£]*[0-9](?:[0-9.,]*[0-9])?[kmb%]?(?:[.! ]*$|[,;:] | \(| - | because ))"
)
_OPENING_HOURS = re.compile(r"(?i)^at |[0-9] ?[ap]m\b|[0-9]:[0-9]|\b(?:today|tonight|tomorrow|noon)\b")
_EVERYONE = frozenset({"channel", "here", "everyone"})
_OUTCOMES: dict[str, Outcome] = {"yes": "yes", "true": "yes", "no": "no", "false": "no", "never": "never"}


def talk_if_asked(clause: Clause) -> None:
    """In "rule out Acme? seems early" or "resolve yes? no way" the statement is only a question."""
    clause.talk_if(clause.next_word == "?" and not clause.alone)


def _only_word(clause: Clause) -> None:
    """These are commands when they stand alone. "Why?" and "chart looks odd" are not."""
    clause.talk_if(clause.questioned)
    if not (clause.alone or clause.after.lower().strip(", ") == "please"):
        raise Talk


def _with_a_reason(clause: Clause) -> None:
    clause.talk_if(clause.questioned)
    if not (clause.alone or clause.next_word in REASONS):
        clause.talk_if(not clause.set_off)
        clause.confirm()


@builders.add
def why(clause: Clause, page: Token | None = None) -> requests.Why:
    """`why` or `why 2`."""
    clause.talk_if(page and not (page.isdigit() and len(page) < 3))
    clause.talk_if(clause.next_word in ("...", "!"))
    _only_word(clause)
    return requests.Why(page=page_number(page) if page else 1)


def page_number(digits: str) -> int:
    """A page, counted from 1."""
    require(digits.isdigit() and 0 < number(digits) < 1e6, "Pages are numbered 1, 2, 3 and so on.")
    return int(number(digits))


def _plain_request(rule: str, request: requests.Request | Reveal) -> None:
    def build(clause: Clause) -> requests.Request | Reveal:
        _only_word(clause)
        return request

    builders[rule] = build


_plain_request("table", requests.Table())
_plain_request("chart", requests.Chart())
_plain_request("sensitivity", requests.Sensitivity())
_plain_request("undo", requests.Undo())
_plain_request("still_my_view", requests.StillMyView())
_plain_request("delete_question", requests.DeleteQuestion())
_plain_request("reveal", Reveal())


@builders.add
def withdraw(clause: Clause) -> Withdraw:
    """`withdraw`."""
    if clause.context.direct and not clause.set_off:
        raise Talk
    _with_a_reason(clause)
    return Withdraw()


@builders.add
def reopen(clause: Clause) -> Reopen:
    """`reopen`, but not "reopen the ticket"."""
    _with_a_reason(clause)
    return Reopen()


@builders.add
def retract(clause: Clause, entries: Tree[Any]) -> requests.RetractLine:
    """`retract e3`."""
    talk_if_asked(clause)
    lines = [f"retract {entry}" for entry in entries.children]
    require(len(lines) == 1, "Retract one entry on each line.", "\n".join(lines[:3]))
    if clause.questioned or clause.next_word in _CONDITIONAL:
        clause.confirm(lines[0])
    return requests.RetractLine(number=int(str(entries.children[0])[1:]))


@builders.add
def resolve(clause: Clause, result: Amount | Token) -> Resolve | Criteria:
    """`resolve yes on Mar 3`, but not "resolve no conflicts by hand"."""
    if clause.next_word in _CONDITIONAL:
        clause.stop = 1
        return _criteria(clause)
    talk_if_asked(clause)
    if dates.is_limit(clause.after) or (
        getattr(result, "type", "") == "DATE" and dates.is_limit(str(result))
    ):
        clause.talk_if(True)
        raise Refusal("That says by when. Resolve it once it has happened, or set a deadline with `closes`.")
    known_at = _known_at(clause)
    if not clause.set_off:
        clause.talk_if(result == "no" or (isinstance(result, Amount) and len(clause.rest) > 1))
        clause.confirm()
    if clause.questioned:
        clause.confirm()
    return Resolve(outcome=_outcome(clause, result), known_at=known_at)


@builders.add
def resolved(clause: Clause, result: Amount | Token) -> Resolve | Criteria:
    """`resolved yes` may only be a report."""
    if clause.next_word in _CONDITIONAL:
        clause.talk_if(clause.words[0].text != "resolves")
        return resolve(clause, result)
    clause.talk_if(clause.questioned or not (clause.set_off or _AS_OF.match(clause.after)))
    found = resolve(clause, result)
    clause.confirm()
    return found


def _outcome(clause: Clause, result: Amount | Token) -> Outcome:
    ask = clause.context.ask
    if isinstance(result, Amount):
        require(ask.kind == "number", "This is a date question, so it resolves to a date, or `never`.")
        return measure(clause, [result]).values[0]
    if result.type == "OPTION":
        return position(result, ask.options)
    if result.type == "DATE":
        return _day_it_happened(clause, result)
    require(result != "never" or ask.kind == "date", "Only a date question can resolve as `never`.")
    return _OUTCOMES.get(result, "ambiguous")


def _day_it_happened(clause: Clause, written: str) -> float:
    moment = clause.context.moment
    dates.gone_by(written, moment)
    day, today = dates.day(written, moment, past=True), dates.day("today", moment)
    assert day is not None and today is not None
    require(day <= today, f"{quote(written)} is not over yet. Name the day on which it happened.")
    return day


def _known_at(clause: Clause) -> float | None:
    """The end of the day in `on Mar 3`, which is then no part of the label."""
    mask, start = clause.said.mask, clause.rest[0].start if clause.rest else 0
    lead = _AS_OF.match(mask, start) if clause.rest else None
    if lead is None:
        return None
    remark = _REMARK.search(mask, lead.end())
    end = remark.start() if remark else len(mask)
    text = mask[lead.end() : end].strip(" .!?)")
    found = dates.gone_by(text, clause.context.moment)
    if found is None:
        require(not any(map(str.isdigit, text)), f"{quote(text)} is not a date that I can read.")
        return None
    clause.stop = sum(word.start < end for word in clause.words)
    return found[1]


@builders.add
def criteria(clause: Clause) -> Criteria:
    """`resolves if it is generally available`. The label starts after the first word."""
    if clause.words[0].text == "criteria":
        clause.talk_if(clause.next_word != ":")
    elif not _CONDITIONS.match(clause.after.lower()):
        _offer_exact_number(clause)
        _refuse_outcome(clause)
    clause.talk_if(clause.words[0].text == "resolve")
    return _criteria(clause)


def _criteria(clause: Clause) -> Criteria:
    clause.talk_if(clause.words[-1].text == "?")
    if clause.words[0].text == "resolve":
        clause.confirm(f"resolves {clause.label}")
    require(
        len(clause.rest) > 1, "Say what it takes to resolve this.", "resolves if it is generally available"
    )
    return Criteria()


def _offer_exact_number(clause: Clause) -> None:
    """`resolve about 40` and `resolve at 40`, but not "resolve at 4:30" or "resolve about 40 tickets"."""
    rough = _ROUGH_NUMBER.match(clause.said.mask, clause.end)
    if rough and clause.context.ask.kind == "number" and clause.words[0].text == "resolve":
        offer(f"resolve {clause.said.text[rough.end() :]}")


def _refuse_outcome(clause: Clause) -> None:
    """`resolve` with no outcome that fits is a mistake if it is short, and else talk."""
    rest = [word for word in clause.rest if word.kind != "SIGN"]
    named = len(rest) == 1 and (clause.context.ask.kind == "choice" or rest[0].kind == "NUMBER")
    word = rest[0].text if len(rest) == 1 else ""
    mistaken = (
        not rest or (named and word not in SMALL_WORDS) or word in ("yes", "no", "y", "n", "maybe", "never")
    )
    clause.talk_if(clause.words[0].text != "resolve" or clause.questioned or not mistaken)
    options = ", ".join(map(quote, clause.context.ask.options))
    outcomes = {"yesno": "`yes`, `no`", "choice": options, "number": "a number", "date": "a date, `never`"}
    raise Refusal(f"This question resolves to {outcomes[clause.context.ask.kind]} or `ambiguous`.")


@builders.add
def owner(clause: Clause, mention: Token) -> Owner:
    """`owner @ben`."""
    _with_a_reason(clause)
    require(mention[1:] not in _EVERYONE, "The owner must be one person.")
    return Owner(user=clause.said.text[clause.end - len(mention) + 1 : clause.end])


@builders.add
def closes(clause: Clause, keyword: Token) -> Closes:
    """`closes Apr 15`, but not "closes the ticket"."""
    remark = _REMARK.search(clause.said.mask, clause.rest[1].start) if len(clause.rest) > 1 else None
    if remark and (clause.said.mask[remark.end() :][:1].isdigit() or dates.is_date(clause.after)):
        remark = None
    end = remark.start() if remark else None
    text, moment = clause.said.mask[clause.end : end].strip(" :=.!?"), clause.context.moment
    labelled = clause.next_word == ":"
    clause.talk_if(keyword != "closes" and not labelled and not any(map(str.isdigit, text)))
    at = None if text.lower() in _NO_DEADLINE else dates.deadline(text, moment)
    if at is None and text.lower() not in _NO_DEADLINE:
        clause.talk_if(not labelled or keyword != "closes")
        raise Refusal(f"{quote(text)} is not a date that I can read." if text else "Say when it closes.")
    aside = clause.said.mask[end:].lower() if end and not labelled else ""
    something_else = _WHAT_CLOSES.fullmatch(aside)
    clause.talk_if(something_else and _OPENING_HOURS.search(text))
    if clause.words[-1].text == "?" or keyword != "closes" or aside.startswith(",") or something_else:
        clause.confirm()
    clause.stop = sum(end is None or word.start < end for word in clause.words)
    return Closes(at=at) if at is None else Closes(at=at, zone=moment.zone().key)


@builders.add
def title(clause: Clause, keyword: Token) -> Title:
    """`title Will v2 ship by April?`, but not "title looks wrong"."""
    label, word = clause.label, clause.next_word
    if word != ":" and keyword == "title":
        asks = clause.words[-1].text == "?" and len(clause.rest) > 3
        clause.talk_if(not label or (word in VERBS | SMALL_WORDS and label[0].islower() and not asks))
        if not (asks and word in _QUESTION_WORDS):
            clause.talk_if(label[:1].islower() and not (asks and word in ("is", "are", "does", "do", "can")))
            clause.confirm(f"title: {label}" + "?" * asks)
    require(label, "Give the new title.")
    check_length(label)
    return Title()


@builders.add
def tags(clause: Clause, keyword: Token) -> Tags:
    """`tags launch, q3`, but not "tags are broken". `tags none` clears them."""
    after = clause.after
    names = [name for part in re.split(r"[\s,;]+", after.casefold()) if (name := part.strip("#"))]
    if clause.next_word != ":":
        clause.talk_if(not names or "?" in after or not SMALL_WORDS.isdisjoint(names) or "@" in after)
        listed = len(names) == after.count(",") + 1 or len(names) == after.count("#")
        clause.talk_if(not listed and len(names) > 3)
        if not listed or keyword == "tag" or (len(names) == 1 and names[0].endswith(("ed", "ing"))):
            clause.confirm()
    require(names, "Name the tags, or say `tags none`.")
    clause.stop = len(clause.words)
    return Tags(tags=() if names == ["none"] else tuple(dict.fromkeys(names)))
