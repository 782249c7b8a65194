"""The trail of a number or a date question, from the rules of `grammar/quantity.lark`."""

import math
import re
from collections.abc import Callable
from typing import Any, Literal, NoReturn

from lark import Token, Tree

from bot.language.grammar.values import Spelled, span
from bot.language.questions.titles import QUANTITY
from bot.language.reading import Context
from bot.language.statements import estimates, ranges, yesno
from bot.language.statements.clause import Built, Clause
from bot.language.statements.dialects import quantity_of
from bot.language.statements.families import family
from bot.language.statements.points import Point
from bot.language.statements.strengths import as_ratio, strength
from bot.language.tokens.english import REASONS, SMALL_WORDS
from bot.language.tokens.text import quote
from bot.requests import ChanceOf
from core import statements as s
from core.refusal import Refusal, require

_ONE_SIDE = "`chance` takes one side. Ask for the chance above each end, and subtract."
_OF_SOMETHING_ELSE = re.compile(
    rf"(?i)\w+ (?:or|{QUANTITY}s?)\b"
    rf"|(?:more|less|fewer) (?!(?:{'|'.join(SMALL_WORDS | REASONS)}|likely)\b)\w+"
)
_BELOW = frozenset({"below", "under", "before", "by", "<", "<=", "less", "fewer", "earlier", "sooner"})


def prior(clause: Clause, tree: Tree[Any]) -> Built:
    """`prior 10 to 50` or `prior normal mean 0 sd 1`."""
    if tree.data == "range":
        return _start(clause, "prior", ranges.stated_range(clause, tree), *ranges.OF_A_RANGE)
    _require_number(clause)
    return _start(clause, "prior", family(tree, clause.context.ask.unit))


def prior_around(clause: Clause, point: Point, spread: Tree[Any]) -> Built:
    """`prior 30 ± 5`, a normal, or `prior 30 ± 0.5 oom`, a lognormal."""
    _require_number(clause)
    found = estimates.measurement(clause, point, spread, doubt=0)
    require(not (found.oom and found.df), "A prior in orders of magnitude cannot have a `df`.")
    value, size = found.value, found.spread
    if found.oom:
        shape = s.Family(name="lognormal", parameters={"median": value, "sigma": size})
    elif found.df:
        shape = s.Family(name="student", parameters={"df": found.df, "loc": value, "scale": size})
    else:
        shape = s.Family(name="normal", parameters={"mean": value, "sd": size})
    return _start(clause, "prior", shape, *estimates.OF_A_SPREAD)


def named_prior(clause: Clause) -> Built:
    """`prior named health`, as the channel has it saved now."""
    _require_number(clause)
    name, end = yesno.name_after(clause, "Name one of the channel's saved priors.")
    shape = clause.context.saved_prior(name)
    if shape is None:
        raise Refusal(f"This channel has no prior saved as {quote(name)}. The `priors` command lists them.")
    if isinstance(shape, s.Family):
        shape = shape.model_copy(update={"saved_as": name})
    return _start(clause, "prior", shape, until=end)


def base_rate(clause: Clause, tree: Any) -> Built:
    """`base rate 12, 15, 31` or `trend 410, 455, 500`."""
    amounts = tree.children
    listed = clause.said.mask[span(amounts[0].digits)[0] : clause.end]
    require(
        ";" in listed or ", " not in listed or not any("," in each.digits[-3:] for each in amounts),
        "I can't tell which commas part the numbers. Put a space after each, or use `;`.",
    )
    cases = quantity_of(clause.context).past_cases(amounts, trend=clause.rule == "trend")
    return _start(clause, "base rate", cases)


trend = base_rate
not_yet = yesno.not_yet


def evidence(clause: Clause, tree: Tree[Any]) -> Built:
    """`evidence 3x higher`, or `strong evidence sooner`."""
    return _pointing(clause, tree, lambda stated: s.NumberEvidence(ratio=stated.ratio))


impression_of = evidence


def rating(clause: Clause, entry: Token, tree: Tree[Any]) -> Built:
    """`e3 2x lower`."""
    return _pointing(clause, tree, lambda stated: s.Rating(target=int(entry[1:]), strength=stated))


def _is_of_something_else(clause: Clause, start: int) -> bool:
    """Whether the word after "higher" or "more" names something that the title does not."""
    found = _OF_SOMETHING_ELSE.match(clause.said.mask, start)
    asked_about = re.findall(r"\w{3,}", clause.context.title.lower())
    return found is not None and found[0].split()[-1].lower() not in asked_about


def _pointing(clause: Clause, tree: Tree[Any], meaning: Callable[[s.Ratio], s.Statement]) -> Built:
    """The ratio in the direction that the line gives, or else in both. "Higher prices" gives none."""
    directions = clause.every("higher", "lower")
    if directions and not _is_of_something_else(clause, directions[0].words[0].start):
        stated = as_ratio(strength(tree, against=directions[0].name == "lower"))
        return Built((meaning(stated),), clause.used().union(directions[0].words))
    both = [meaning(as_ratio(strength(tree, against=against))) for against in (False, True)]
    return clause.in_doubt("Which way does that evidence point?", both)


def observed(clause: Clause, counts: Spelled) -> Built:
    """`observed 7/20`."""
    _require_number(clause)
    return clause.built(s.Observed(successes=counts.numbers[0], trials=counts.numbers[1]))


def rule_out(clause: Clause, side: Tree[Any], point: Point) -> Built:
    """`rule out below 40` or `rule out before Apr 1`."""
    which, value = side_of(clause.context, str(side.children[0]), point)
    return clause.built(s.RuleOutSide(side=which, bound=value))


def chance_of(clause: Clause, side: Tree[Any], point: Point) -> Built:
    """`chance above 30`."""
    require(not any(word.kind == "NUMBER" for word in clause.words[clause.stop :]), _ONE_SIDE)
    which, value = side_of(clause.context, str(side.children[0]), point)
    return clause.built(ChanceOf(side=which, bound=value))


def chance_between(_clause: Clause, _tree: Tree[Any]) -> NoReturn:
    """`chance between 5 and 15`."""
    raise Refusal(_ONE_SIDE)


def trust(clause: Clause, entry: Token) -> Built:
    """`trust e2`."""
    return clause.built(s.Trust(target=int(entry[1:])))


def side_of(context: Context, word: str, point: Point) -> tuple[Literal["below", "above"], float]:
    """The side that a word such as `before` names, and where on the question's scale it ends."""
    value = quantity_of(context).bound(point, start=word in _BELOW - {"by", "<="})
    if context.ask.scale == "count" and word in ("<=", ">="):  # the bound itself is on that side
        value = math.floor(value) + 1 if word == "<=" else math.ceil(value) - 1
    return "below" if word in _BELOW else "above", value


def _require_number(clause: Clause) -> None:
    require(clause.dialect.numeric, "That is for a number question. This one takes dates or lengths of time.")


def _start(
    clause: Clause, role: Literal["prior", "base rate"], source: s.Shape, *modifiers: str, until: int = 0
) -> Built:
    start = s.NumberStart(role=role, source=source, weight=clause.number("weight", 1))
    return clause.built(start, "weight", *modifiers, until=until)
