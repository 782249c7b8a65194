"""The statements of a choice question, from the rules of `grammar/choice.lark`."""

import math
from collections.abc import Mapping
from typing import Any

from lark import Token, Tree

from bot.language.grammar.values import Spelled, span
from bot.language.statements.clause import Built, Clause
from bot.language.statements.evidence import IS_IT_EVIDENCE
from bot.language.statements.modifiers import BETWEEN_SHARES, SHARES
from bot.language.statements.options import position
from bot.language.statements.strengths import as_ratio, strength
from bot.language.tokens.lexer import Word, text_at
from bot.language.tokens.numbers import number
from bot.language.tokens.text import quote
from core.refusal import require
from core.statements import ChoiceEvidence, ChoiceStart, Forecast, RuleOutOptions, Search, Shares, Tally

REST = -1
"""In place of an option's position: all the options that are not named."""

_ROUNDING_PER_OPTION = 0.005
_MOST_ROUNDING = 0.03


def forecast(clause: Clause, tree: Tree[Any]) -> Built:
    """`Acme 50%, Globex 30%`."""
    given, used = _given(clause, tree)
    names = clause.context.ask.options
    belief = _shares(clause, given)
    as_typed = all(
        each.form == "single" and each.percent and option != REST and belief.shares[option] == each.p
        for option, each in given.items()
    )
    in_full = all(
        option.type == "OPTION" and clause.said.text[slice(*span(option))].lower() in map(str.lower, names)
        for option, _ in _pairs(clause, tree)
    )
    no_gaps = used == set(clause.words[: len(used)])
    plain = as_typed and in_full and no_gaps and len(given) >= len(names) - 1
    return Built((Forecast(belief=belief),), used | clause.used("rest_on"), inferred=not plain)


def prior(clause: Clause, tree: Tree[Any] | None = None) -> Built:
    """`prior Acme 50%, Globex 30%`, or `prior even`."""
    given, used = _given(clause, tree) if tree else ({}, clause.used())
    start = ChoiceStart(role="prior", source=_shares(clause, given), weight=clause.number("weight", 1))
    return Built((start,), used | clause.used("weight", "rest_on"))


even_prior = prior


def base_rate(clause: Clause, tree: Tree[Any]) -> Built:
    """`base rate Acme 5, Globex 2`. An option that is not named has not come up."""
    (given, used), options = _given(clause, tree), len(clause.context.ask.options)
    source = tally(given, options) or shares(chances(given), options)
    start = ChoiceStart(role="base rate", source=source, weight=clause.number("weight", 1))
    return Built((start,), used | clause.used("weight"))


def evidence(clause: Clause, tree: Tree[Any]) -> Built:
    """`evidence Acme 80%, rest 20%`."""
    (given, used), options = _given(clause, tree), len(clause.context.ask.options)
    require(
        REST in given or len(given) == options,
        "Say how likely this was under the other options too, with `rest`.",
    )
    seen = chances(given)
    return Built((ChoiceEvidence(likelihoods=for_each(seen, seen.get(REST, 0), options)),), used)


def evidence_about(clause: Clause, tree: Tree[Any], leaning: Token, option: Token) -> Built:
    """`evidence 3x for Acme`, `3x against Acme` or `strong evidence for Acme and Globex`."""
    ratio = as_ratio(strength(tree, against=leaning == "against")).ratio
    likelihoods = for_each(dict.fromkeys(_named(clause, option), ratio), 1, len(clause.context.ask.options))
    return clause.built(ChoiceEvidence(likelihoods=likelihoods), "also")


bare_evidence_about = evidence_about


def evidence_either_way(clause: Clause, tree: Tree[Any], option: Token) -> Built:
    """`evidence 3x Acme cut its price`."""
    ways = [evidence_about(clause, tree, option.update(value=way), option) for way in ("for", "against")]
    used = frozenset(word for word in clause.used() if word.start < span(option)[0])
    return Built(ways[0].meanings + ways[1].meanings, used, "Which way does that evidence point?")


def evidence_by_option(clause: Clause, *factors: Any) -> Built:
    """`evidence Acme 3x, Globex 2x`."""
    names = clause.context.ask.options
    given = {position(each.children[0], names): number(each.children[1].children[0]) for each in factors}
    require(len(given) == len(factors), "An option is named twice.")
    require(
        text_at(clause.words, clause.stop) != "against",
        "Put the option after `against`.",
        f"evidence 3x against {names[0]}",
    )
    return clause.built(ChoiceEvidence(likelihoods=for_each(given, 1, len(names))))


def bare_factor(clause: Clause, factor: Tree[Any]) -> Built:
    """`Acme 3x`."""
    return evidence_by_option(clause, factor)._replace(doubt=IS_IT_EVIDENCE)


def rule_out(clause: Clause, option: Token) -> Built:
    """`rule out Acme, Globex`."""
    return clause.built(RuleOutOptions(options=tuple(_named(clause, option))), "also")


def rule_out_the_rest(clause: Clause, option: Token) -> Built:
    """`rule out all but Acme and Globex`."""
    kept, count = _named(clause, option), len(clause.context.ask.options)
    require(len(kept) < count, "That rules out no option.")
    return clause.built(RuleOutOptions(options=tuple(at for at in range(count) if at not in kept)), "also")


def searched(clause: Clause, option: Token, share: Spelled) -> Built:
    """`searched Acme 80%`."""
    where = position(option, clause.context.ask.options)
    return clause.built(Search(share=share.p, detection=clause.chance("detect", 1), option=where), "detect")


def searched_of(clause: Clause, share: Spelled, option: Token) -> Built:
    """`searched 80% of Acme`."""
    return searched(clause, option, share)


def _named(clause: Clause, first: Token) -> list[int]:
    """The options that a line is about."""
    tokens = [first, *(each.values[0] for each in clause.every("also"))]
    return list(dict.fromkeys(position(token, clause.context.ask.options) for token in tokens))


def _pairs(clause: Clause, tree: Any) -> list[tuple[Token, Spelled]]:
    """Each option with its number, in the list that opens the line or anywhere after it."""
    parts = [part.children for part in tree.children] + [each.values for each in clause.every(*SHARES)]
    return [(one, other) if isinstance(other, Spelled) else (other, one) for one, other in parts]


def _given(clause: Clause, tree: Tree[Any]) -> tuple[dict[int, Spelled], frozenset[Word]]:
    """What each option was given, and the words that said so."""
    names, given = clause.context.ask.options, {}
    for option, share in _pairs(clause, tree):
        where = REST if option.type == "REST" else position(option, names)
        require(where not in given, f"{quote('rest' if where == REST else names[where])} is named twice.")
        given[where] = share
    used = set(clause.used(*SHARES))
    for each in clause.every(*SHARES):
        at = clause.words.index(each.words[0]) - 1
        while clause.words[at].text in BETWEEN_SHARES:
            used.add(clause.words[at])
            at -= 1
    return given, frozenset(used)


def tally(given: Mapping[int, Spelled], options: int) -> Tally | None:
    """`Acme 5, Globex 2`, or out of one total, `Acme 5/7, Globex 1/7`. None if they are chances."""
    if any(each.percent or not all(map(float.is_integer, each.numbers)) for each in given.values()):
        return None
    counts = {option: each.numbers[0] for option, each in given.items()}
    forms = {(each.form, tuple(each.numbers[1:])) for each in given.values()}
    form, totals = forms.pop()
    if forms or form not in ("single", "fraction"):
        return None
    for total in totals:
        counted, complete = sum(counts.values()), REST in counts or len(counts) == options
        require(
            counted == total or (counted < total and not complete),
            f"Those counts add up to {counted:g}, not {total:g}.",
        )
        counts.setdefault(REST, total - counted)
    others = max(options - len(counts.keys() - {REST}), 1)
    return Tally(counts=for_each(counts, counts.get(REST, 0) / others, options))


def chances(given: Mapping[int, Spelled]) -> dict[int, float]:
    """If one number is a percentage without its sign, as in `Acme 99, Globex 0.5`, all are."""
    if len(given) > 1 and any(each.unmarked and each.numbers != [1] for each in given.values()):
        return {option: each._replace(percent=True).p for option, each in given.items()}
    return {option: each.p for option, each in given.items()}


def _shares(clause: Clause, given: Mapping[int, Spelled]) -> Shares:
    names, rest_on = clause.context.ask.options, clause.one("rest_on")
    named = [position(each, names) for each in rest_on.values if each.type == "OPTION"] if rest_on else []
    return shares(chances(given), len(names), *named)


def shares(given: Mapping[int, float], options: int, rest_on: int | None = None) -> Shares:
    """What is left goes to `rest_on`, or else the unnamed share it. A full list may be out by rounding."""
    if rest_on is not None and rest_on not in given:
        given = {**given, rest_on: max(round(1 - math.fsum(given.values()), 14), 0)}
    total, others = math.fsum(given.values()), options - len(given.keys() - {REST})
    complete = REST in given or not others
    slack = min(_ROUNDING_PER_OPTION * len(given), _MOST_ROUNDING) if complete else 0
    require(total <= 1 + slack + 1e-9, f"That adds up to {100 * total:g}%, which is more than 100%.")
    require(not complete or total >= 1 - slack - 1e-9, f"That adds up to only {100 * total:g}%, not 100%.")
    require(others or not given.get(REST), "Every option is named, so there is no rest.")
    left = given.get(REST, max(round(1 - total, 14), 0))
    each = for_each(given, left / others if others else 0, options)
    whole = math.fsum(each)
    return Shares(shares=each if math.isclose(whole, 1, rel_tol=1e-12) else tuple(p / whole for p in each))


def for_each(given: Mapping[int, float], otherwise: float, options: int) -> tuple[float, ...]:
    """A number for every option, in the question's order."""
    return tuple(given.get(option, otherwise) for option in range(options))
