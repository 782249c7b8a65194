"""The statements of a choice question, from the rules of `grammar/choice.lark`."""

import math
import re
from typing import Any

from lark import Token, Tree

from bot.language.grammar.values import Spelled, number
from bot.language.reading import Choice, Unsure
from bot.language.statements.clause import Builders, Clause, quote
from bot.language.statements.managing import talk_if_asked
from bot.language.statements.options import position
from bot.language.statements.portions import (
    REST,
    pairs,
    portions,
    portions_follow,
    refuse_second_figure,
    targets,
    unknown,
)
from bot.language.statements.strengths import as_ratio, strength
from bot.language.tokens.words import REASONS, SMALL_WORDS
from core.refusal import require
from core.statements import ChoiceEvidence, ChoiceStart, Forecast, RuleOutOptions, Search, Shares, Tally

builders = Builders()

_ROUNDING_PER_OPTION = 0.005
_MOST_ROUNDING = 0.03
_GLOSS = re.compile(
    r"(?:that's|thats|(?:that|this|which|those|these) (?:is|was|are|were)|(?=(?:their|his|her) \w+$))"
    r" ?(?P<theirs>(?:their|his|her|its|\w+'s|(?:what|how much) they)\b)?"
)
_SUBJECTS = frozenset({"they", "they're", "he", "she", "we", "we're"})
_MAY_OPEN_A_REMARK = frozenset({"i", "it", "it's", "its", "their", "our"})


@builders.add
def forecast(clause: Clause, tree: Tree[Any]) -> Forecast:
    """`Acme 50%, Globex 30%`."""
    listing = len(tree.children) > 1 or portions_follow(clause)
    if not listing:
        ((option, chance),) = pairs(tree)
        clause.talk_if(option.type == "REST" or (not chance.percent and chance.numbers[0] > 100))
        clause.talk_if(not (chance.percent or clause.alone or (chance.joint == "in" and clause.set_off)))
        _confirm_own_view(clause)
        if chance.joint == "of":
            clause.confirm()
    given = _given(clause, tree)
    if listing:
        _confirm_own_view(clause, several=True)
    return Forecast(belief=_shares(clause, given))


def _confirm_own_view(clause: Clause, *, several: bool = False) -> None:
    """Figures may be about something else: "Acme 10%, that's their discount"."""
    talk_if_asked(clause)
    remark = " ".join(word.text for word in clause.rest if word.kind != "SIGN")
    if not clause.lead_in and (gloss := _GLOSS.match(remark)):
        clause.talk_if(gloss["theirs"])
        clause.confirm()
    if several and not clause.set_off:
        if not (clause.lead_in or clause.garbled or clause.next_word in ("i", "i'd", "imo")):
            clause.confirm()
        clause.lead_in = clause.lead_in or "clear"
    clause.confirm_forecast()


@builders.add
def prior(clause: Clause, tree: Tree[Any]) -> ChoiceStart:
    """`prior Acme 50%, Globex 30%`."""
    shares = _shares(clause, _given(clause, tree))
    return ChoiceStart(role="prior", source=shares, weight=clause.number("weight", 1))


@builders.add
def even_prior(clause: Clause) -> ChoiceStart:
    """`prior even`."""
    talk_if_asked(clause)
    weight = clause.number("weight", 1)
    clause.talk_if(clause.next_word in SMALL_WORDS - REASONS | {"though"})
    return ChoiceStart(role="prior", source=_shares(clause, {}), weight=weight)


@builders.add
def base_rate(clause: Clause, tree: Tree[Any]) -> ChoiceStart:
    """`base rate Acme 5, Globex 2`. An option that is not named has not come up."""
    given = _given(clause, tree)
    source: Shares | Tally
    if counts := _as_counts(clause, given):
        others = len(clause.context.ask.options) - len(counts.keys() - {REST})
        source = Tally(counts=_for_each(clause, counts, counts.get(REST, 0) / max(others, 1)))
    else:
        source = _shares(clause, given)
    return ChoiceStart(role="base rate", source=source, weight=clause.number("weight", 1))


@builders.add
def evidence(clause: Clause, tree: Tree[Any]) -> ChoiceEvidence:
    """`evidence Acme 80%, rest 20%`."""
    given = _given(clause, tree)
    chances = _chances(clause, given)
    require(
        REST in given or len(given) == len(clause.context.ask.options),
        "Say how likely this was under the other options too, with `rest`.",
    )
    likelihoods = _for_each(clause, chances, chances.get(REST, 0))
    _confirm_signs(clause, given, likelihoods)
    return ChoiceEvidence(likelihoods=likelihoods)


@builders.add
def evidence_about(clause: Clause, tree: Tree[Any], leaning: Token, options: Tree[Any]) -> ChoiceEvidence:
    """`evidence 3x for Acme` or `evidence 3x against Acme`."""
    named = _named(clause, options)
    ratio = as_ratio(strength(clause, tree, against=leaning == "against")).ratio
    return ChoiceEvidence(likelihoods=_for_each(clause, dict.fromkeys(named, ratio), 1))


@builders.add
def bare_evidence_about(
    clause: Clause, tree: Tree[Any], leaning: Token, options: Tree[Any]
) -> ChoiceEvidence:
    """`3x against Acme` or `strong evidence for Acme`."""
    _named(clause, options)
    if not (clause.set_off or clause.next_word in _SUBJECTS):
        clause.talk_if(clause.next_word in SMALL_WORDS - _MAY_OPEN_A_REMARK)
        clause.confirm()
    return evidence_about(clause, tree, leaning, options)


@builders.add
def evidence_by_option(clause: Clause, *factors: Any) -> ChoiceEvidence:
    """`evidence Acme 3x, Globex 2x`."""
    talk_if_asked(clause)
    refuse_second_figure(clause)
    names = clause.context.ask.options
    given = {
        position(option, names): number(times.children[0])
        for option, times in (each.children for each in factors)
    }
    require(len(given) == len(factors), "An option is named twice.")
    require(
        clause.next_word != "against", "Put the option after `against`.", f"evidence 3x against {names[0]}"
    )
    return ChoiceEvidence(likelihoods=_for_each(clause, given, 1))


@builders.add
def bare_factor(clause: Clause, factor: Tree[Any]) -> ChoiceEvidence:
    """`Acme 3x`, but not "Acme 3x faster"."""
    clause.talk_if(not clause.alone)
    clause.confirm(f"evidence {clause.said.text}")
    return evidence_by_option(clause, factor)


@builders.add
def rule_out(clause: Clause, options: Tree[Any]) -> RuleOutOptions:
    """`rule out Acme, Globex`. With an option called A, "rule out a delay" is talk."""
    named = _named(clause, options)
    clause.take("replaces")
    if not clause.set_off:
        clause.talk_if(clause.words[clause.stop - 1].text in SMALL_WORDS)
    rest = clause.rest
    if len(rest) == 2 and rest[0].text in ("and", "or", "&"):
        raise unknown(clause, rest[1:])
    if clause.next_word in ("if", "unless", "when", "once", "and", "or"):
        clause.confirm()
    return RuleOutOptions(options=tuple(named))


@builders.add
def searched(clause: Clause, option: Token, share: Spelled) -> Search:
    """`searched Acme 80%`."""
    talk_if_asked(clause)
    refuse_second_figure(clause)
    detection = clause.chance("detect", 1)
    clause.talk_if(share.unmarked and not clause.alone)
    where = position(option, clause.context.ask.options)
    return Search(share=clause.probability(share), detection=detection, option=where)


@builders.add
def searched_of(clause: Clause, share: Spelled, option: Token) -> Search:
    """`searched 80% of Acme`."""
    return searched(clause, option, share)


def _named(clause: Clause, tree: Tree[Any]) -> list[int]:
    """The options that a line is about."""
    options = targets(clause, tree)
    talk_if_asked(clause)
    refuse_second_figure(clause)
    return options


def _given(clause: Clause, tree: Tree[Any]) -> dict[int, Spelled]:
    """What each option was given."""
    given = portions(clause, tree)
    talk_if_asked(clause)
    return given


def _as_counts(clause: Clause, given: dict[int, Spelled]) -> dict[int, float] | None:
    """`Acme 5, Globex 2`, or out of one total, `Acme 5/7, Globex 1/7`. None if they are chances."""
    if any(each.percent or not all(map(float.is_integer, each.numbers)) for each in given.values()):
        return None
    counts = {option: each.numbers[0] for option, each in given.items()}
    forms = {(each.form, tuple(each.numbers[1:])) for each in given.values()}
    form, totals = forms.pop()
    if forms or form not in ("single", "fraction"):
        return None
    for total in totals:
        counted = sum(counts.values())
        complete = REST in counts or len(counts) == len(clause.context.ask.options)
        require(
            counted == total or (counted < total and not complete),
            f"Those counts add up to {counted:g}, not {total:g}.",
        )
        counts.setdefault(REST, total - counted)
    return counts


def _lost_signs(given: dict[int, Spelled]) -> bool:
    """If one number is a percentage without its sign, as in `Acme 99, Globex 0.5`, all are."""
    return len(given) > 1 and any(each.unmarked and each.numbers != [1] for each in given.values())


def _chances(clause: Clause, given: dict[int, Spelled]) -> dict[int, float]:
    if _lost_signs(given):
        clause.interpreted = True
        given = {option: each._replace(percent=True) for option, each in given.items()}
    return {option: clause.probability(each) for option, each in given.items()}


def _confirm_signs(clause: Clause, given: dict[int, Spelled], chances: tuple[float, ...]) -> None:
    """In a thread, show how numbers without percent signs were read before taking them."""
    if clause.context.direct or not _lost_signs(given):
        return
    line = clause.said.text
    for each in reversed(given.values()):
        if not each.percent and each.form != "fraction":
            line = f"{line[: each.end]}%{line[each.end :]}"
    names = clause.context.ask.options
    reading = ", ".join(quote(f"{name[:50]} {100 * p:.3g}%") for name, p in zip(names, chances, strict=True))
    raise Unsure(f"Did you mean {reading}?", Choice("Yes, record it", line))


def _shares(clause: Clause, given: dict[int, Spelled]) -> Shares:
    """Options that are not named share what is left. A full list may be out by its rounding."""
    chances, count = _chances(clause, given), len(clause.context.ask.options)
    total = math.fsum(chances.values())
    others = count - len(chances.keys() - {REST})
    complete = REST in chances or not others
    slack = min(_ROUNDING_PER_OPTION * len(chances), _MOST_ROUNDING) if complete else 0
    require(total <= 1 + slack + 1e-9, f"That adds up to {100 * total:g}%, which is more than 100%.")
    require(not complete or total >= 1 - slack - 1e-9, f"That adds up to only {100 * total:g}%, not 100%.")
    require(others or not chances.get(REST), "Every option is named, so there is no rest.")
    left = chances.get(REST, max(round(1 - total, 14), 0))
    shares = _for_each(clause, chances, left / others if others else 0)
    whole = math.fsum(shares)
    rounded = not math.isclose(whole, 1, rel_tol=1e-12)
    shares = tuple(p / whole for p in shares) if rounded else shares
    _confirm_signs(clause, given, shares)
    computed = any(each.form != "single" for each in given.values())
    clause.interpreted |= rounded or computed or (others > 1 and left > 0)
    return Shares(shares=shares)


def _for_each(clause: Clause, given: dict[int, float], otherwise: float) -> tuple[float, ...]:
    return tuple(given.get(option, otherwise) for option in range(len(clause.context.ask.options)))
