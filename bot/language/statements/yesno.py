"""Forecasts, starting points and searches on a yes/no question, from `grammar/yesno.lark`."""

import re
from typing import Any, Literal

from lark import Token, Tree

from bot.language.grammar.values import Spelled, number
from bot.language.reading import Choice, Unsure
from bot.language.statements import evidence
from bot.language.statements.clause import Builders, Clause, Talk, offer, percent, rounded
from bot.language.statements.sources import source
from bot.language.tokens.vocabulary import MEASURE, has
from bot.language.tokens.words import NEGATIONS, REASONS, SMALL_WORDS, VERBS
from core.refusal import require
from core.statements import Chance, Forecast, NotYet, Search, Start

builders = Builders(evidence.builders)
Role = Literal["prior", "base rate", "path", "risk", "step"]

_CLOCK = re.compile(r"([01]?\d|2[0-3]):[0-5]\d")
_ABOUT_A_CHANCE = frozenset(
    {"chance", "probability", "likely", "unlikely", "sure", "certain", "confident", "against", "odds", "risk"}
)
_NUMBERED = re.compile(r" *\d\d?(?::|[.)]? |(?P<dash> - )) *(?=~?\d[\d.]* ?%)")
_DISOWNING = re.compile(
    r"\W*(?:per|via|from|source|last (?:week|month|quarter|year)\W*$|\w+'s (?:number|figure)|"
    r"(?:that|this|which)(?:'s| is| was) (?:the|our|their|what))\b"
    r"|.*\bnot (?:my|mine|a forecast)"
)
_PROGRESS = frozenset({"done", "complete", "completed", "finished", "left", "remaining", "now", "next"})


@builders.add
def forecast(clause: Clause, chance: Spelled) -> Forecast:
    """`70%`, alone or with a reason. Anything more like a sentence is left to `prose`."""
    if not (clause.set_off or _labelled_directly(clause, chance)) or _second_thoughts(clause):
        if chance.percent and chance.numbers[-1] < 100 and not clause.set_off and _has_a_subject(clause):
            clause.confirm(clause.rewritten(clause.end, clause.end, ":"))
        raise Talk
    if not clause.context.direct:
        clause.talk_if(clause.after.startswith("?") and "!" in clause.said.mask)
        _doubt_bare_token(clause, chance)
        if _names_another_figure(clause):
            clause.confirm()
    return named_forecast(clause, chance)


@builders.add
def named_forecast(clause: Clause, chance: Spelled) -> Forecast:
    """`forecast 70%`."""
    clause.talk_if(not clause.set_off)
    if chance.joint == "/" and sum(chance.numbers) == 100:
        chance = chance._replace(joint=":")
    p = clause.probability(chance)
    if clause.questioned:
        clause.confirm()
    clause.interpreted |= chance.form != "single" or not chance.percent
    return Forecast(belief=Chance(p=p))


def _labelled_directly(clause: Clause, chance: Spelled) -> bool:
    """Said to the bot, `70% QA is behind` has a label, but "70% chance we slip" may mean 30%."""
    first = clause.rest[0]
    plain = first.kind == "WORD" and first.text not in SMALL_WORDS | _ABOUT_A_CHANCE and len(clause.rest) > 1
    return clause.context.direct and chance.percent and plain and not clause.garbled


def _has_a_subject(clause: Clause) -> bool:
    """Whether a new sentence follows, as in `60% QA is behind` but not "20% churn is a lot"."""
    first, *others = (word.text for word in clause.rest)
    if clause.garbled or first in (SMALL_WORDS | _ABOUT_A_CHANCE) - {"the"} or has(MEASURE, first):
        return False
    return clause.runs_on or (first.isalpha() and others[:1] in (["is"], ["has"]) and not clause.compares)


def _names_another_figure(clause: Clause) -> bool:
    """Whether the remark says whose or what the number is: "40%, per ana" or "15% (the discount)"."""
    remark = [word.text for word in clause.rest if word.kind != "SIGN"]
    if not REASONS.isdisjoint(remark[:1]):
        return False
    named = 0 < len(remark) <= 3 and has(MEASURE, remark[-1]) and VERBS.isdisjoint(remark)
    return named or bool(_DISOWNING.match(clause.after.lower()))


def _second_thoughts(clause: Clause) -> bool:
    """Whether a remark after a comma may change the number: "70%, no wait, 60%" or "70% - ben said"."""
    remark = [word.text for word in clause.rest]
    if not remark or remark[0] == ":" or not REASONS.isdisjoint(remark[:2]):
        return False
    reported = "according" in remark[:2] or (not {"said", "says"}.isdisjoint(remark[:3]) and len(remark) <= 4)
    return "%" in remark or reported or (len(remark) <= 2 and remark[-1] in NEGATIONS | {"against"})


def _doubt_bare_token(clause: Clause, chance: Spelled) -> None:
    """Hold back what people also type for other reasons: `70`, `100%`, `1:1`, `3/4` and `10:30`."""
    typed = f"{chance.first}{chance.joint}{chance.second or ''}"
    first, last = chance.numbers[0], chance.numbers[-1]
    if chance.form == "odds":
        clock = not chance.side and _CLOCK.fullmatch(typed)
        clause.talk_if(clock and (first != 1 or last < 10))
        clause.talk_if(
            chance.joint == "to" and not chance.side and min(first, last) > 2 and first + last != 100
        )
        doubtful = bool(clock) or (
            not chance.side and (first == last or (chance.joint == "to" and last != 1))
        )
    elif chance.form == "fraction":
        clause.talk_if(first > last and first + last != 100)
        clause.talk_if(chance.joint == "/" and first <= 12 and 10 < last <= 31 and last % 5)
        doubtful = chance.joint in ("/", "of") and typed != "50/50"
    else:
        clause.talk_if(not chance.percent and (last > 100 or first > last))
        doubtful = chance.unmarked or (typed == "0" and not chance.percent) or first == 100
    if doubtful:
        clause.talk_if(not clause.alone and clause.next_word not in REASONS)
        if not chance.unmarked:
            reading = chance._replace(joint=":") if chance.joint == "/" and first + last == 100 else chance
            shown = rounded(reading.p)
            clause.confirm(clause.rewritten(0, clause.end, shown) if shown == percent(reading.p) else "")


@builders.add
def prior(clause: Clause, tree: Spelled | Tree[Any]) -> Start:
    """`prior 20%`."""
    if isinstance(tree, Spelled) and not tree.percent and tree.form != "odds":
        clause.talk_if((tree.unmarked or tree.joint == "of") and not (clause.set_off or clause.modifiers))
    elif isinstance(tree, Tree) and tree.data == "counted" and not clause.set_off:
        clause.confirm()
    return _start(clause, "prior", tree)


@builders.add
def even_prior(clause: Clause) -> Start:
    """`prior even`."""
    weight = clause.number("weight", 1)
    clause.talk_if(not clause.set_off)
    return Start(role="prior", source=Chance(p=0.5), weight=weight)


@builders.add
def base_rate(clause: Clause, tree: Spelled | Tree[Any]) -> Start:
    """`base rate 49/58`."""
    return _start(clause, "base rate", tree)


@builders.add
def decomposed(clause: Clause, role: Token, tree: Spelled | Tree[Any]) -> Start:
    """`path 9%`, `risk 9%` or `step 80%`. These words also number things: "step 2 of 3 is done"."""
    clause.talk_if(clause.next_word in VERBS | _PROGRESS)
    _ask_about_numbering(clause)
    if isinstance(tree, Spelled):
        numbered = (
            tree.form == "odds"
            and not clause.set_off
            and clause.said.mask[tree.end - len(tree.second or "") - 1] == " "
        )
        clause.talk_if(tree.unmarked or (numbered and role == "step"))
        if role == "step" and tree.form == "fraction" and not clause.modifiers:
            clause.talk_if(tree.joint == "of" and tree.numbers[1] < 10)
            if tree.numbers[1] < 10:
                clause.confirm()
    elif tree.data == "tagged":
        clause.talk_if(not clause.rest or not clause.context.count_tag(clause.next_word)[1])
    elif role == "step" and not tree.children[1]:
        clause.talk_if(tree.data == "counted")
        if not clause.modifiers:
            clause.confirm()
    return _start(clause, str(role), tree)  # type: ignore[arg-type]


def _ask_about_numbering(clause: Clause) -> None:
    """In `Step 1: 80% design` the 1 is no part of the chance, though in `path 1 - 5%` it may be."""
    start = clause.words[0].end
    if found := _NUMBERED.match(clause.said.mask, start):
        after = [word.text for word in clause.words if word.start >= found.end() and word.kind == "WORD"]
        clause.talk_if(after and after[0] in _PROGRESS | VERBS | {"of"})
        line = clause.rewritten(start, found.end(), " ")
        if not found["dash"]:
            offer(line)
        ranged = clause.rewritten(*found.span("dash"), "-")
        raise Unsure("Is that a range?", Choice("No, a numbered line", line), Choice("Yes, a range", ranged))


def _start(clause: Clause, role: Role, tree: Spelled | Tree[Any]) -> Start:
    start = source(clause, tree, role)
    require(
        not clause.take_all("adjust_by_percent"),
        "`adjust` takes a factor: `adjust 0.6x` is 40% less, and `adjust 1.2x` is 20% more.",
        "base rate 15% adjust 0.6x",
    )
    return Start(
        role=role,
        source=start,
        adjustments=tuple(number(each.values[0]) for each in clause.take_all("adjust")),
        exclusive=role in ("path", "risk") and clause.take("exclusive") is not None,
        weight=clause.number("weight", 1),
    )


@builders.add
def searched(clause: Clause, share: Spelled) -> Search:
    """`searched 6/8` or `searched 75% detect 90%`, but not "searched 3 drawers"."""
    detection = clause.chance("detect", 1)
    clause.talk_if(share.unmarked and not clause.alone)
    if not clause.set_off and not {"my", "for"}.isdisjoint(word.text for word in clause.rest):
        clause.confirm()
    return Search(share=clause.probability(share), detection=detection)


@builders.add
def not_yet(clause: Clause) -> NotYet:
    """`not yet`, which is also an everyday answer."""
    clause.talk_if(clause.context.ask.kind == "number")
    require(clause.context.ask.kind != "number", "`not yet` is for a yes/no or a date question.")
    replaces = clause.take("replaces")
    clause.talk_if(not clause.alone or clause.questioned)
    if not (replaces or clause.context.direct):
        raise Unsure("Record that it has not happened yet?", Choice("Yes, record it", clause.said.text))
    return NotYet(closes=clause.context.closes)
