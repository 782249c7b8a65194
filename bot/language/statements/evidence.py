"""Evidence on a yes/no question, from the rules of `grammar/yesno.lark`."""

from collections.abc import Iterable
from typing import Any, NoReturn

from lark import Token, Tree

from bot.language.grammar.values import number, span
from bot.language.reading import Choice, Unsure
from bot.language.statements.clause import Builders, Clause, Talk, offer, quote
from bot.language.statements.strengths import as_ratio, strength
from bot.language.tokens.text import links
from bot.language.tokens.words import PRONOUNS, SMALL_WORDS, VERBS
from core.refusal import Refusal, require
from core.statements import Evidence, Likelihoods, Rating, Ratio

builders = Builders()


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
    _doubt_comparison(clause)
    return evidence(clause, tree)


def _doubt_comparison(clause: Clause) -> None:
    """With no `evidence` before it, "+3 dB louder" or "E2 2x slower than E3" is about something else."""
    if clause.compares and not any(each.first for each in clause.modifiers):
        clause.talk_if(len(clause.rest) == 1 or any(word.text in ("than", "as") for word in clause.rest[:3]))
        clause.confirm()


@builders.add
def impression_of(clause: Clause, tree: Tree[Any], leaning: Token | None) -> Evidence:
    """`strong evidence against: vendor is late`."""
    if leaning is None:
        clause.talk_if(clause.next_word != ":")
        _which_way(clause)
    if leaning == "for" and clause.next_word in ("yes", "no"):
        clause.stop += 1
        leaning = Token("AGAINST", "against") if clause.words[clause.stop - 1].text == "no" else leaning
        if not clause.set_off:
            clause.stop -= 1
            offer(clause.rewritten(clause.end, clause.end, ":"))
    found = _evidence(clause, strength(clause, tree, against=leaning == "against"))
    if not clause.set_off:
        clause.talk_if(clause.next_word in PRONOUNS | VERBS)
        clause.confirm()
    return found


@builders.add
def unsigned_bits(clause: Clause, size: Token, unit: Token) -> Evidence:
    """`2 bits against`. Alone, `2 bits` does not say which way it points."""
    if any(each.first and each.name in ("against", "supporting", "lone_for") for each in clause.modifiers):
        found = evidence(clause, Tree("bits", [size, unit]))
        if not clause.set_off:
            clause.confirm()
        return found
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
def evidence_without_strength(clause: Clause, leaning: Token) -> NoReturn:
    """`evidence for: QA is ahead`."""
    clause.talk_if(clause.next_word != ":")
    strengths = ("weak", "moderate", "strong", "very strong")
    raise Unsure(
        "How strong is that evidence?",
        *(
            Choice(word.capitalize(), f"{word} evidence {leaning}{clause.said.text[clause.end :]}")
            for word in strengths
        ),
    )


def _which_way(clause: Clause) -> NoReturn:
    choices = (
        Choice(way.strip().title(), clause.rewritten(clause.end, clause.end, way))
        for way in (" for", " against")
    )
    raise Unsure("Is that evidence for or against?", *choices)


def _against(clause: Clause) -> bool:
    """Whether the words after a ratio turn it toward no. "The board voted against" could go either way."""
    for each in clause.modifiers:
        if each.name == "against" and not each.first and clause.words[each.at - 1].kind == "WORD":
            if any(other.stop == each.at for other in clause.modifiers):
                break
            question = f"Does {quote(clause.typed(each))} mean that this evidence points to no?"
            clause.ask_which(each, question, "It points to no", "It points to yes")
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


def _entries(lists: Iterable[Any]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(int(entry[1:]) for entries in lists for entry in entries.children))


@builders.add
def rating(clause: Clause, entry: Token, tree: Tree[Any]) -> Rating:
    """`e3 2x against`."""
    _doubt_comparison(clause)
    against = _against(clause)
    clause.talk_if(tree.data == "impression" and not clause.set_off)
    return Rating(target=int(entry[1:]), strength=as_ratio(strength(clause, tree, against=against)))


@builders.add
def loose_rating(clause: Clause, entry: Token, tree: Tree[Any]) -> Rating:
    """`e2 is more like 2x`, but not "e2 is 2x the size"."""
    found = rating(clause, entry, tree)
    clause.talk_if(not clause.set_off and len(clause.rest) > 2)
    clause.confirm()
    return found
