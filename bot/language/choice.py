"""The statements of a choice question, from the rules of `grammars/choice.lark`."""

import math
from typing import Any

from lark import Token, Tree

from bot.language.clause import Builders, Clause, quote
from bot.language.options import listed, position
from bot.language.strengths import as_ratio, strength
from bot.language.values import Spelled, number
from bot.language.words import REASONS, SMALL_WORDS, Word
from core.refusal import Refusal, require
from core.statements import ChoiceEvidence, ChoiceStart, Forecast, RuleOutOptions, Search, Shares, Tally

builders = Builders()

_REST = -1
_ROUNDING_PER_OPTION = 0.005
_MOST_ROUNDING = 0.03


@builders.add
def forecast(clause: Clause, tree: Tree[Any]) -> Forecast:
    """`Acme 50%, Globex 30%`."""
    parts: list[Any] = tree.children
    if len(parts) == 1:
        (chance,) = (each for each in parts[0].children if isinstance(each, Spelled))
        clause.talk_if(any(getattr(each, "type", "") == "REST" for each in parts[0].children))
        clause.talk_if(not chance.percent and (not clause.alone or chance.numbers[0] > 100))
        clause.confirm_forecast()
    elif not clause.set_off or clause.lead_in or clause.questioned:
        clause.lead_in = clause.lead_in or "clear"
        clause.confirm_forecast()
    return Forecast(belief=_shares(clause, _portions(clause, tree)))


@builders.add
def prior(clause: Clause, tree: Tree[Any]) -> ChoiceStart:
    """`prior Acme 50%, Globex 30%`."""
    shares = _shares(clause, _portions(clause, tree))
    return ChoiceStart(role="prior", source=shares, weight=clause.number("weight", 1))


@builders.add
def even_prior(clause: Clause) -> ChoiceStart:
    """`prior even`."""
    weight = clause.number("weight", 1)
    clause.talk_if(clause.next_word in SMALL_WORDS - REASONS | {"though"})
    return ChoiceStart(role="prior", source=_shares(clause, {}), weight=weight)


@builders.add
def base_rate(clause: Clause, tree: Tree[Any]) -> ChoiceStart:
    """`base rate Acme 5, Globex 2`. An option that is not named has not come up."""
    given = _portions(clause, tree)
    source: Shares | Tally
    if all(
        each.form == "single" and not each.percent and each.numbers[0].is_integer() for each in given.values()
    ):
        counts = {option: each.numbers[0] for option, each in given.items()}
        others = len(clause.context.ask.options) - len(counts) + 1
        each_other = counts.get(_REST, 0) / max(others, 1)
        source = Tally(counts=_for_each(clause, counts, each_other))
    else:
        source = _shares(clause, given)
    return ChoiceStart(role="base rate", source=source, weight=clause.number("weight", 1))


@builders.add
def evidence(clause: Clause, tree: Tree[Any]) -> ChoiceEvidence:
    """`evidence Acme 80%, rest 20%`."""
    given = _chances(clause, _portions(clause, tree))
    require(
        _REST in given or len(given) == len(clause.context.ask.options),
        "Say how likely this was under the other options too, with `rest`.",
    )
    return ChoiceEvidence(likelihoods=_for_each(clause, given, given.get(_REST, 0)))


@builders.add
def evidence_about(clause: Clause, tree: Tree[Any], leaning: Token, options: Tree[Any]) -> ChoiceEvidence:
    """`evidence 3x for Acme` or `evidence 3x against Acme`."""
    ratio = as_ratio(strength(clause, tree, against=leaning == "against")).ratio
    return ChoiceEvidence(likelihoods=_for_each(clause, dict.fromkeys(_options(clause, options), ratio), 1))


@builders.add
def bare_evidence_about(
    clause: Clause, tree: Tree[Any], leaning: Token, options: Tree[Any]
) -> ChoiceEvidence:
    """`3x against Acme` or `strong evidence for Acme`."""
    if not clause.set_off:
        clause.talk_if(clause.next_word in SMALL_WORDS)
        clause.confirm()
    return evidence_about(clause, tree, leaning, options)


@builders.add
def evidence_by_option(clause: Clause, *factors: Any) -> ChoiceEvidence:
    """`evidence Acme 3x, Globex 2x`."""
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
def rule_out(clause: Clause, options: Tree[Any]) -> RuleOutOptions:
    """`rule out Acme, Globex`. With an option called A, "rule out a delay" is talk."""
    clause.take("replaces")
    if not clause.set_off:
        clause.talk_if(clause.words[clause.stop - 1].text in SMALL_WORDS)
    rest = clause.rest
    if len(rest) == 2 and rest[0].text in ("and", "or", "&"):
        raise _unknown(clause, rest[1:])
    if clause.next_word in ("if", "unless", "when", "once", "and", "or"):
        clause.confirm()
    return RuleOutOptions(options=tuple(_options(clause, options)))


@builders.add
def searched(clause: Clause, option: Token, share: Spelled) -> Search:
    """`searched Acme 80%`."""
    detection = clause.chance("detect", 1)
    clause.talk_if(share.unmarked and not clause.alone)
    where = position(option, clause.context.ask.options)
    return Search(share=clause.probability(share), detection=detection, option=where)


@builders.add
def searched_of(clause: Clause, share: Spelled, option: Token) -> Search:
    """`searched 80% of Acme`."""
    return searched(clause, option, share)


def _options(clause: Clause, tree: Tree[Any]) -> list[int]:
    return list(dict.fromkeys(position(str(token), clause.context.ask.options) for token in tree.children))


def _portions(clause: Clause, tree: Any) -> dict[int, Spelled]:
    """What each option was given. A name that is no option must not pass as the label."""
    names, given = clause.context.ask.options, {}
    for part in tree.children:
        option, portion = part.children if part.data == "named" else reversed(part.children)
        where = _REST if option.type == "REST" else position(option, names)
        require(where not in given, f"{quote(names[where] if where >= 0 else 'rest')} is named twice.")
        given[where] = portion
    stranger = stray_portion(clause.words[clause.stop :])
    if stranger and not any(each.at <= clause.stop + 1 for each in clause.modifiers):
        raise _unknown(clause, stranger)
    return given


def stray_portion(words: list[Word]) -> list[Word]:
    """The name in a list's next item, such as "Initech" in `, Initech 30%`, if the words begin with one."""
    words = words[1:] if words and words[0].text in (",", ";", "and", "&") else words
    at = next((i for i, word in enumerate(words[:4]) if word.kind == "NUMBER"), 0)
    name, after = words[:at], [word.text for word in words[at + 1 : at + 3] if word.text != "%"]
    if not name or name[0].kind != "WORD" or any(word.text in SMALL_WORDS | REASONS for word in name):
        return []
    return name if not after or after[0] in (",", ";", ":", ".", "and") else []


def _unknown(clause: Clause, name: list[Word]) -> Refusal:
    typed = clause.said.text[name[0].start : name[-1].end]
    return Refusal(f"{quote(typed)} is not one of the options: {listed(clause.context.ask.options)}.")


def _chances(clause: Clause, given: dict[int, Spelled]) -> dict[int, float]:
    """Probabilities. If one number is a percentage without its sign, as in `Acme 99, Globex 0.5`, all are."""
    if len(given) > 1 and any(each.unmarked and each.numbers != [1] for each in given.values()):
        clause.confirm()
        clause.interpreted = True
        given = {option: each._replace(percent=True) for option, each in given.items()}
    return {option: clause.probability(each) for option, each in given.items()}


def _shares(clause: Clause, given: dict[int, Spelled]) -> Shares:
    """Options that are not named share what is left. A full list may be out by its rounding."""
    chances, count = _chances(clause, given), len(clause.context.ask.options)
    total = math.fsum(chances.values())
    others = count - len(chances.keys() - {_REST})
    complete = _REST in chances or not others
    slack = min(_ROUNDING_PER_OPTION * len(chances), _MOST_ROUNDING) if complete else 0
    require(total <= 1 + slack + 1e-9, f"That adds up to {100 * total:g}%, which is more than 100%.")
    require(not complete or total >= 1 - slack - 1e-9, f"That adds up to only {100 * total:g}%, not 100%.")
    require(others or not chances.get(_REST), "Every option is named, so there is no rest.")
    left = chances.get(_REST, max(round(1 - total, 14), 0))
    shares = _for_each(clause, chances, left / others if others else 0)
    whole = math.fsum(shares)
    return Shares(
        shares=shares if math.isclose(whole, 1, rel_tol=1e-12) else tuple(p / whole for p in shares)
    )


def _for_each(clause: Clause, given: dict[int, float], otherwise: float) -> tuple[float, ...]:
    return tuple(given.get(option, otherwise) for option in range(len(clause.context.ask.options)))
