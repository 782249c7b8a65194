"""Evidence on a yes/no question, from the rules of `grammar/yesno.lark`."""

import re
from collections.abc import Iterable
from typing import Any

from lark import Token, Tree

from bot.language.statements.clause import Built, Clause
from bot.language.statements.gate import may_be_the_opposite
from bot.language.statements.strengths import as_ratio, impression, strength
from bot.language.tokens.lexer import Word, text_at
from bot.language.tokens.numbers import number
from core.refusal import require
from core.statements import Evidence, Likelihoods, Rating, Ratio

IS_IT_EVIDENCE = "Is that evidence?"
_MAY_TURN_IT = re.compile(
    r"(?i)\W*(?:(?:\w+ ){0,3}no *(?:$|[:,;(])|(?:more likely|likelier) (?:to|that|we)|for not )"
)
_POINTS_DOWN = re.compile(r"(?i)\W*?(?:down|lower|later|negative|bad|worse|👎|:-1:|:thumbsdown:)\W*$")
_WHAT_IT_IS_FOR = re.compile(
    r"(?i)(?:for|that (?:we|it|they)|towards?|(?:we|it|they)(?: will|['’]ll)) ([^:,;.(]*)"
)
_WHAT_IT_IS_AGAINST = re.compile(r"(?i)against ((?:(?:an?|the|any|us|it|being) )?\w+) *(?:$|[:,;.(])")
_WHICH_WAY = "Does that evidence point to yes or to no?"


def evidence(clause: Clause, tree: Tree[Any]) -> Built:
    """`evidence 3x`, `evidence 90% vs 30%` or `+2 bits`. A label such as "points to no" may turn it."""
    if tree.data != "likelihoods" and not clause.every("against") and _MAY_TURN_IT.match(clause.after):
        return _evidence(clause, strength(tree), strength(tree, against=True), doubt=_WHICH_WAY)
    if tree.data == "likelihoods":
        return _evidence(clause, strength(tree, against=_against(clause)))
    return _pointing(clause, tree, against=_against(clause))


bare_bits = evidence


def leaning_evidence(clause: Clause, leaning: Token, tree: Tree[Any]) -> Built:
    """`evidence against 3x`."""
    return _evidence(clause, strength(tree, against=_leans_against(clause, leaning)))


def absent_sign(clause: Clause, tree: Tree[Any]) -> Built:
    """`evidence not 70% vs 20%`."""
    chances: list[Any] = tree.children
    if_yes, if_no = chances[0].p, chances[1].p
    require(
        not _against(clause) or if_yes >= if_no,
        "The first chance is the one if yes, so not seeing it points to yes, but the line says against.",
    )
    return _evidence(clause, Likelihoods(if_yes=if_yes, if_no=if_no, absent=True))


def impression_of(clause: Clause, tree: Tree[Any], leaning: Token | None) -> Built:
    """`strong evidence against: vendor is late`, or `strong evidence for no`."""
    against = _leans_against(clause, leaning)
    stated, turned = strength(tree, against=against), strength(tree, against=not against)
    answer, following = text_at(clause.words, clause.stop), clause.words[clause.stop + 1 :]
    is_an_answer = answer in ("yes", "no")
    if leaning is None or (is_an_answer and following and following[0].kind == "WORD"):  # "for no outages"
        return _evidence(clause, stated, turned, doubt=_WHICH_WAY)
    if not is_an_answer:
        return _pointing(clause, tree, against=against)
    built = _evidence(clause, turned if answer == "no" else stated)
    return built._replace(used=built.used | {clause.words[clause.stop]})


def unsigned_bits(clause: Clause, size: Token, unit: Token) -> Built:
    """`2 bits against`. Alone, `2 bits` does not say which way it points."""
    tree: Tree[Any] = Tree("bits", ["+", size, unit])
    if any(each.first for each in clause.every("against", "supporting", "lone_for")):
        return evidence(clause, tree)
    return _evidence(clause, strength(tree), strength(tree, against=True), doubt=_WHICH_WAY)


def strength_alone(clause: Clause, tree: Tree[Any]) -> Built:
    """`3x` or `90% vs 30%`, without the word `evidence`."""
    return evidence(clause, tree)._replace(doubt=IS_IT_EVIDENCE)


def evidence_without_x(clause: Clause, size: Token) -> Built:
    """`evidence 3`."""
    require(
        text_at(clause.words, clause.stop) not in ("%", "/"),
        "Evidence needs two chances, of seeing it if yes and if no, or a ratio such as `3x`.",
        "evidence 90% vs 30% load test passed",
    )
    return evidence(clause, Tree("times", [size]))._replace(doubt=f"Did you mean {size} times likelier?")


def evidence_without_strength(clause: Clause, leaning: Token) -> Built:
    """`evidence for: QA is ahead`."""
    names = ("weak", "moderate", "strong", "very strong")
    strengths = [impression(name, against=leaning == "against") for name in names]
    return _evidence(clause, *strengths, doubt="How strong is that evidence?")


def rating(clause: Clause, entry: Token, tree: Tree[Any]) -> Built:
    """`e3 2x against`, or `e3 is more like 2x`."""
    ratio = as_ratio(strength(tree, against=_against(clause)))
    return Built((Rating(target=int(entry[1:]), strength=ratio),), _with_direction(clause))


loose_rating = rating


def _against(clause: Clause) -> bool:
    """Whether the words after a ratio turn it toward no. "Less likely if no" turns it twice."""
    return len({each.words[0].text == "less" for each in clause.every("against")}) == 1


def _leans_against(clause: Clause, leaning: Token | None) -> bool:
    """Whether the word before a strength is `against`. The words straight after must not contradict it."""
    is_turned = _against(clause) and any(each.first for each in clause.every("against"))
    require(not (leaning == "for" and is_turned), "That points both for and against. Keep one.")
    return leaning == "against"


def _with_direction(clause: Clause) -> frozenset[Word]:
    """The rule's words, and those that say which way it points.

    A later "in favour" is part of the label, and so is the last word of "the board voted against".
    """
    supporting = [each.words for each in clause.every("supporting", "lone_for") if each.first]
    against = [each.words for each in clause.every("against") if not each.doubtful]
    return clause.used().union(*supporting, *against)


def _pointing(clause: Clause, tree: Tree[Any], *, against: bool) -> Built:
    """Evidence as it is stated, unless it is said to be for or against the opposite event, as "a delay"."""
    leans = clause.words[clause.stop - 1].text in ("for", "against")
    said = clause.said.text[clause.words[clause.stop - 1].start if leans else clause.end :].strip()
    named = _WHAT_IT_IS_FOR.match(said) or _WHAT_IT_IS_AGAINST.match(said)
    stated, turned = strength(tree, against=against), strength(tree, against=not against)
    in_doubt = _POINTS_DOWN.match(said) or (named and may_be_the_opposite(named[1], clause.context.title))
    if in_doubt and turned != stated:  # `0.5x` is against in any case
        return _evidence(clause, turned, stated, doubt=_WHICH_WAY)
    return _evidence(clause, stated)


def _evidence(clause: Clause, *strengths: Ratio | Likelihoods, doubt: str = "") -> Built:
    overlaps, independent = clause.every("overlaps"), clause.one("independent")
    shares = [number(each.values[1].children[0], -2) for each in overlaps if each.values[1]]
    require(
        not (overlaps and independent and independent.ends_clause),
        "Evidence cannot both overlap and be independent.",
    )
    meanings = tuple(
        Evidence(
            strength=each,
            doubt=clause.chance("doubt", 0),
            given=_entries(given.values[0] for given in clause.every("given")),
            overlaps=_entries(overlap.values[0] for overlap in overlaps),
            overlap=max(shares, default=None),
        )
        for each in strengths
    )
    used = _with_direction(clause).union(clause.used("doubt", "given", "overlaps"))
    return Built(meanings, used, doubt)


def _entries(lists: Iterable[Any]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(int(entry[1:]) for entries in lists for entry in entries.children))
