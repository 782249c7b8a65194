"""The statements of a yes/no question, from the rules of `grammars/yesno.lark`."""

import re
from typing import Any, Literal, NoReturn

from lark import Token, Tree

from bot.language.clause import Builders, Clause, Talk, offer, percent, quote
from bot.language.reading import Choice, Unsure
from bot.language.sources import source
from bot.language.strengths import as_ratio, strength
from bot.language.text import links
from bot.language.values import Spelled, number, span
from bot.language.words import NEGATIONS, PRONOUNS, REASONS, SMALL_WORDS, VERBS
from core.refusal import Refusal, require
from core.statements import Chance, Evidence, Forecast, Likelihoods, NotYet, Rating, Ratio, Search, Start

builders = Builders()
Role = Literal["prior", "base rate", "path", "risk", "step"]

_CLOCK = re.compile(r"([01]?\d|2[0-3]):[0-5]\d")
_PROGRESS = frozenset({"done", "complete", "completed", "finished", "left", "remaining", "now", "next"})


@builders.add
def forecast(clause: Clause, chance: Spelled) -> Forecast:
    """`70%`, alone or with a reason. Anything more like a sentence is left to `prose`."""
    if not clause.set_off or _second_thoughts(clause):
        raise Talk
    if not clause.context.direct:
        _doubt_bare_token(clause, chance)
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


def _second_thoughts(clause: Clause) -> bool:
    """Whether a remark after a comma may change the number: "70%, no wait, 60%" or "70% - ben said"."""
    remark = [word.text for word in clause.rest]
    if not remark or remark[0] == ":" or not REASONS.isdisjoint(remark[:2]):
        return False
    reported = not {"said", "says", "according"}.isdisjoint(remark[:3]) and len(remark) <= 4
    return "%" in remark or reported or (len(remark) <= 2 and remark[-1] in NEGATIONS | {"against"})


def _doubt_bare_token(clause: Clause, chance: Spelled) -> None:
    """Hold back what people also type for other reasons: `70`, `100%`, `1:1`, `3/4` and `10:30`."""
    typed = f"{chance.first}{chance.joint}{chance.second or ''}"
    first, last = chance.numbers[0], chance.numbers[-1]
    if chance.form == "odds":
        clock = not chance.side and _CLOCK.fullmatch(typed)
        clause.talk_if(clock and (first != 1 or last < 10))
        doubtful = bool(clock) or (
            not chance.side and (first == last or (chance.joint == "to" and last != 1))
        )
    elif chance.form == "fraction":
        clause.talk_if(first > last and first + last != 100)
        doubtful = chance.joint in ("/", "of") and typed != "50/50"
    else:
        clause.talk_if(not chance.percent and (last > 100 or first > last))
        doubtful = chance.unmarked or typed == "0" or first == 100
    if doubtful:
        clause.talk_if(not clause.alone and clause.next_word not in REASONS)
        if not chance.unmarked:
            reading = chance._replace(joint=":") if chance.joint == "/" and first + last == 100 else chance
            offer(clause.rewritten(0, clause.end, percent(reading.p)).removesuffix("?"))


@builders.add
def prior(clause: Clause, tree: Spelled | Tree[Any]) -> Start:
    """`prior 20%`."""
    if isinstance(tree, Spelled) and not tree.percent and tree.form != "odds":
        clause.talk_if((tree.unmarked or tree.joint == "of") and not (clause.set_off or clause.modifiers))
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
    return _start(clause, str(role), tree)  # type: ignore[arg-type]


def _start(clause: Clause, role: Role, tree: Spelled | Tree[Any]) -> Start:
    start = source(clause, tree, counted=role != "prior")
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
def evidence(clause: Clause, tree: Tree[Any]) -> Evidence:
    """`evidence 3x` or `evidence 90% vs 30%`."""
    if clause.words[clause.stop - 1].text == "times" or clause.words[clause.stop - 2].text == "to":
        against = _against(clause)
        if not (clause.set_off or against or clause.take_all("supporting")):
            clause.confirm()
    return _evidence(clause, strength(clause, tree, against=_against(clause)))


@builders.add
def leaning_evidence(clause: Clause, leaning: Token, tree: Tree[Any]) -> Evidence:
    """`evidence against 3x`."""
    return _evidence(clause, strength(clause, tree, against=leaning == "against"))


@builders.add
def absent_sign(clause: Clause, tree: Tree[Any]) -> Evidence:
    """`evidence not 70% vs 20%`."""
    if_yes, if_no = map(clause.probability, tree.children)  # type: ignore[arg-type]
    return _evidence(clause, Likelihoods(if_yes=if_yes, if_no=if_no, absent=True))


@builders.add
def bare_bits(clause: Clause, tree: Tree[Any]) -> Evidence:
    """`+2 bits`, but not "+2 bits of feedback"."""
    clause.talk_if(clause.next_word == "of" and not clause.after.lower().startswith("of evidence"))
    return evidence(clause, tree)


@builders.add
def impression_of(clause: Clause, tree: Tree[Any], leaning: Token | None) -> Evidence:
    """`strong evidence against: vendor is late`."""
    if leaning is None:
        clause.talk_if(clause.next_word != ":")
        _which_way(clause, " for", " against")
    if leaning == "for" and clause.next_word in ("yes", "no"):
        clause.stop += 1
        leaning = Token("AGAINST", "against") if clause.words[clause.stop - 1].text == "no" else leaning
        if not clause.set_off:
            clause.stop -= 1
            offer(clause.rewritten(clause.end, clause.end, ":"))
    found = _evidence(clause, strength(clause, tree, against=leaning == "against"))
    if not clause.set_off:
        clause.talk_if(clause.next_word in PRONOUNS or not VERBS.isdisjoint(w.text for w in clause.rest[:2]))
        clause.confirm()
    return found


@builders.add
def unsigned_bits(clause: Clause, size: Token, _unit: Token) -> NoReturn:
    """`2 bits` does not say which way it points."""
    if not clause.set_off:
        raise Talk
    at = span(size)[0]
    choices = (
        Choice(f"Toward {side}", clause.rewritten(at, at, sign)) for side, sign in (("yes", "+"), ("no", "-"))
    )
    raise Unsure("Which way does that evidence point?", *choices)


@builders.add
def strength_alone(clause: Clause, _tree: Tree[Any]) -> NoReturn:
    """`3x` or `90% vs 30%`, without the word `evidence`."""
    clause.take_all("against", "supporting")
    if not (clause.alone or clause.context.direct) or clause.words[clause.stop - 1].text == "times":
        raise Talk
    offer(f"evidence {clause.said.text}")


@builders.add
def evidence_without_x(clause: Clause, _size: Token) -> NoReturn:
    """`evidence 3`."""
    clause.talk_if(clause.next_word in SMALL_WORDS - {"for"})
    if clause.next_word in ("%", "/") or clause.garbled:
        raise Refusal(
            "Evidence needs two chances, of seeing it if yes and if no, or a ratio such as `3x`.",
            "evidence 90% vs 30% load test passed",
        )
    offer(clause.rewritten(clause.end, clause.end, "x"))


@builders.add
def evidence_without_strength(clause: Clause, _leaning: Token) -> NoReturn:
    """`evidence for: QA is ahead`."""
    clause.talk_if(clause.next_word != ":")
    strengths = ("weak", "moderate", "strong", "very strong")
    raise Unsure(
        "How strong is that evidence?",
        *(
            Choice(word.capitalize(), f"{word} evidence {_leaning}{clause.said.text[clause.end :]}")
            for word in strengths
        ),
    )


def _which_way(clause: Clause, toward_yes: str, toward_no: str) -> NoReturn:
    choices = (
        Choice(way.strip().title(), clause.rewritten(clause.end, clause.end, way))
        for way in (toward_yes, toward_no)
    )
    raise Unsure("Is that evidence for or against?", *choices)


def _against(clause: Clause) -> bool:
    """Whether the words after a ratio turn it toward no. "The board voted against" could go either way."""
    for each in clause.modifiers:
        if each.name == "against" and not each.first and clause.words[each.at - 1].kind == "WORD":
            if any(other.stop == each.at for other in clause.modifiers):
                break
            raise Unsure(
                f"Does {quote(clause.typed(each))} mean that this evidence points to no?",
                Choice("It points to no", clause.moved_up(each)),
                Choice("It points to yes", clause.as_words(each.at, each.stop)),
            )
    turns = {clause.typed(each).lower().startswith("less") for each in clause.take_all("against")}
    for each in clause.modifiers:
        each.taken |= each.first and each.name in ("supporting", "lone_for")
    return len(turns) == 1  # "less likely if no" turns twice


def _evidence(clause: Clause, strength: Ratio | Likelihoods) -> Evidence:
    overlaps = clause.take_all("overlaps")
    shares = [number(each.values[1].children[0], -2) for each in overlaps if each.values[1]]
    independent = clause.take("independent")
    require(
        not (overlaps and independent and independent.ends_clause),
        "Evidence cannot both overlap and be independent.",
    )
    return Evidence(
        strength=strength,
        doubt=clause.chance("doubt", 0),
        given=_entries(each.values[0] for each in clause.take_all("given")),
        overlaps=_entries(each.values[0] for each in overlaps),
        overlap=max(shares, default=None),
        independent=independent is not None and not overlaps,
        links=links(clause.said.text),
    )


def _entries(lists: Any) -> tuple[int, ...]:
    return tuple(dict.fromkeys(int(entry[1:]) for entries in lists for entry in entries.children))


@builders.add
def rating(clause: Clause, entry: Token, tree: Tree[Any]) -> Rating:
    """`e3 2x against`."""
    against = _against(clause)
    clause.talk_if(tree.data == "impression" and not clause.set_off)
    return Rating(target=int(entry[1:]), strength=as_ratio(strength(clause, tree, against=against)))


@builders.add
def searched(clause: Clause, share: Spelled) -> Search:
    """`searched 6/8` or `searched 75% detect 90%`, but not "searched 3 drawers"."""
    detection = clause.chance("detect", 1)
    clause.talk_if(share.unmarked and not clause.alone)
    return Search(share=clause.probability(share), detection=detection)


@builders.add
def not_yet(clause: Clause) -> NotYet:
    """`not yet`, which is also an everyday answer."""
    replaces = clause.take("replaces")
    clause.talk_if(not clause.alone or clause.questioned)
    if not (replaces or clause.context.direct):
        raise Unsure("Record that it has not happened yet?", Choice("Yes, record it", clause.said.text))
    return NotYet(closes=clause.context.closes)
