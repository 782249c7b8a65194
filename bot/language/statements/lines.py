"""Reading one line exactly: parse it, build it, and let the gate look at what is left."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import count
from typing import Any, NamedTuple

from lark import Token, Tree

from bot.language.examples import example_like
from bot.language.reading import (
    Context,
    Line,
    Meaning,
    Mistake,
    Moment,
    Offer,
    Reading,
    Talk,
    Understood,
    Unsure,
)
from bot.language.statements import gate
from bot.language.statements.attempts import refuse_attempt
from bot.language.statements.clause import Built, Clause
from bot.language.statements.dialects import Dialect, dialect_of
from bot.language.statements.intent import MEANT, TALK, Rest, intent
from bot.language.statements.modifiers import EVERYDAY
from bot.language.statements.parsing import Parsed, parsed
from bot.language.statements.printing import suggestion
from bot.language.statements.units import foreign_unit
from bot.language.statements.variants import variants
from bot.language.tokens.lexer import Word
from bot.language.tokens.text import TextLine, quote
from core import statements as s
from core.refusal import Refusal

_SHAPES = {"prior": "range", "base_rate": "cases", "estimate": "spread"}
_QUESTIONS: dict[type, str] = {
    s.Forecast: "Is that your forecast?",
    s.Resolve: "Resolve this question?",
    s.NotYet: "Record that it has not happened yet?",
    s.Rating: "Is that your own rating of that evidence?",
}


class Ways(NamedTuple):
    """The ways to build a clause, best first. `doubt` is what to ask, if the first is not simply right."""

    built: list[Built]
    doubt: str

    @property
    def meanings(self) -> list[Meaning]:
        """All that the clause could mean."""
        return [meaning for each in self.built for meaning in each.meanings]


def read_text(text: str, context: Context) -> Reading:
    """What one line of typed text comes to in the exact language."""
    return read_line(parsed(TextLine.of(text), context), context)


def read_line(line: Parsed, context: Context) -> Reading:
    """The same, for a line that has been parsed."""
    said, words, clause = line
    try:
        if clause:
            return _read(clause)
        refuse_attempt(said, words, context)
    except Refusal as refusal:
        is_evidence = clause is not None and clause.rule in ("bare_bits", "unsigned_bits", "strength_alone")
        example = "" if dialect_of(context).dated else refusal.example
        example = example or example_like("evidence" if is_evidence else said.mask, context.ask)
        return Mistake(refusal.cause, example, said.text)
    return Talk()


def _read(clause: Clause) -> Reading:
    try:
        ways = ways_to_build(clause)
    except Refusal:
        obvious = [each.name for each in clause.modifiers if each.first and each.name not in EVERYDAY]
        if intent(clause, _rest(clause, clause.used(*obvious))) is TALK:
            return Talk()
        raise
    best, doubt = ways.built[0], ways.doubt
    meant = intent(clause, _rest(clause, best.used))
    if meant is TALK:
        return Talk()
    if not doubt and (stray := gate.unplaced(clause, best)):
        doubt = f"I can't place {clause.typed(stray)}, so I have recorded nothing. Did you mean this?"
    if not doubt and meant is MEANT and not clause.mended:
        inferred = best.inferred or bool(clause.lead_in)
        return Understood((Line(best.meanings[0], clause.said.text, gate.label(clause, best), inferred),))
    suggestions = [
        suggestion(meaning, gate.label(clause, built), clause.context)
        for built in ways.built
        for meaning in built.meanings
    ]
    meaning = best.meanings[0]
    usual = "Add this to the trail?" if isinstance(meaning, s.TrailLine) else "Did you mean this?"
    return Offer(doubt or _QUESTIONS.get(type(meaning), usual), tuple(suggestions))


def _rest(clause: Clause, used: frozenset[Word]) -> Rest:
    return Rest([word for word in clause.words[clause.stop :] if word not in used])


def ways_to_build(clause: Clause, build: Callable[[Clause], Built] | None = None) -> Ways:
    """Each reading of a clause's figures, and each with and without the modifiers that may be a label."""
    if unit := foreign_unit(clause):
        raise Refusal(f"This question is in {quote(clause.context.ask.unit)}, and that is in {quote(unit)}.")
    doubt, clauses = variants(clause)
    if doubtful := [each for each in clause.modifiers if each.doubtful]:
        clauses += [
            replace(each, modifiers=[m for m in each.modifiers if not m.doubtful]) for each in clauses
        ]
    found: dict[str, Built] = {}
    refusals = []
    for each in clauses:
        try:
            built = (build or _build)(each)
            found.setdefault(repr(built.meanings) if len(clauses) > 1 else "", built)
        except Refusal as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    ways = list(found.values())
    if doubtful and not doubt and (len(ways) > 1 or refusals):
        doubt = f"Is {clause.typed(doubtful[0].words)} part of the numbers, or only of the label?"
    return Ways(ways, doubt or ways[0].doubt)


def from_fields(
    context: Context, rule: str, points: Sequence[Any], build: Callable[[Sequence[Any]], Meaning]
) -> Meaning:
    """What `build` makes of a form's figures, with units and scales taken as in a line of that `rule`."""
    clause = Clause(TextLine.of(""), context, (), rule, [Tree(_SHAPES.get(rule, rule), list(points))], 0)
    places = count()  # amounts are told apart by where they stand, and each was first in its own field
    clause = clause.with_amounts(
        lambda each: each._replace(digits=Token("NUMBER", each.digits, next(places)))
    )
    ways = ways_to_build(clause, lambda each: each.built(build(each.parts[0].children)))
    if ways.doubt:
        raise Unsure(ways.doubt, *(suggestion(each, "", context) for each in ways.meanings))
    return ways.meanings[0]


@cache
def builders(dialect: type[Dialect]) -> dict[str, Callable[..., Built]]:
    """The builder of each rule that has one. Modules are found by name, since they import the dialects."""
    modules = [
        vars(import_module(f"{__package__}.{name}")) for name in ("managing", "links", *dialect.builders)
    ]
    rules = dialect.grammar().rules("line")
    return {rule: module[rule] for module in modules for rule in rules if callable(module.get(rule))}


def _build(clause: Clause) -> Built:
    """Any line of the trail can replace another, or be independent of the others."""
    built = builders(type(clause.dialect))[clause.rule](clause, *clause.parts)
    if not all(isinstance(each, s.TrailLine) for each in built.meanings):
        return built
    if replaces := clause.one("replaces"):
        built = _modified(built, replaces.words, replaces=int(replaces.values[0][1:]))
    for each in clause.every("independent"):
        if each.ends_clause:  # "independent audit" is a label
            built = _modified(built, each.words, independent=True)
    return built


def _modified(built: Built, words: Sequence[Word], **fields: object) -> Built:
    meanings = tuple(each.model_copy(update=fields) for each in built.meanings)
    return built._replace(meanings=meanings, used=built.used.union(words))


def opens_a_statement(text: str, moment: Moment) -> bool:
    """Whether a thread of some kind would take a text for a statement, and not for talk."""
    for kind in ("yesno", "number", "date"):
        context = Context(s.Ask(kind=kind), None, moment, direct=False)
        line = parsed(TextLine.of(text), context)
        if line.clause and (line.clause.rule == "what_if" or read_line(line, context) != Talk()):
            return True
    return False
