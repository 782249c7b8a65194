"""A parsed formula as typed data, and back as text. Any rule that holds a formula can use these."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, assert_never

from lark import Token, Tree

from bot.language.grammar.values import Amount, days_in, span, with_unit
from bot.language.reading import Context, Meaning
from bot.language.statements.formula_words import amounts_in
from bot.language.statements.options import position
from bot.language.statements.points import in_one_unit
from bot.language.tokens.numbers import digits, number, scale_of
from bot.language.tokens.text import TextLine, quote
from core import limits
from core import statements as s
from core.formulas.arithmetic import unit_of
from core.refusal import Refusal, require
from core.statements.formulas import Operator, parts_of
from core.units import DAYS, reduced

_OPERATORS: dict[str, Operator] = {"PLUS": "+", "MINUS": "-", "TIMES": "*", "OVER": "/"}
_Names = Mapping[Any, str]
"""What each named part is called, by its place, and what each reference is called."""
_PER = re.compile(r"(?:\b(?:per|an?|each) |/ ?)([a-z]+)")


class Read(NamedTuple):
    """A formula, and the names of its parts. Those are people's words, so they go in its entry's label."""

    formula: s.Formula
    names: tuple[str, ...]


def read_formula(tree: Tree[Any], said: TextLine, context: Context, origin: float = 0) -> Read:
    """What `formula_at` has parsed, in the question's unit. For a date, `origin` is the day of writing."""
    builder, (body, _, related, _) = _Builder(said, context), tree.children
    expression = builder.term(body)
    correlation = number(str(related), -2) if related else 0
    require(correlation <= 1, "`related` goes from 0% to 100%.")
    unit = "" if origin else context.ask.unit or unit_of(expression)
    per = _per(unit, tree)
    formula = s.Formula(expression=expression, unit=unit, per=per, origin=origin, related=correlation)
    return Read(formula, tuple(builder.names))


def _per(unit: str, tree: Tree[Any]) -> float:
    """In `%`, a formula gives a fraction. In `$k`, it gives dollars, unless all its figures are bare."""
    is_bare = not any(each.unit or scale_of(each.digits) for each in amounts_in(tree))
    is_bare = is_bare and not any(each.data in ("reference", "tagged") for each in tree.iter_subtrees())
    if unit == "%" and is_bare:
        divides = any(tree.scan_values(lambda value: isinstance(value, Token) and value.type == "OVER"))
        require(divides, "This question is in `%`. Put that sign after each figure that is a percentage.")
    return 1 if is_bare and unit != "%" else reduced(unit)[1]


class _Builder:
    """Builds the terms of one formula from left to right, and collects their names."""

    def __init__(self, said: TextLine, context: Context) -> None:
        self._said, self._context = said, context
        self.names: list[str] = []
        self._places: dict[str, int | None] = {}
        """Where each name is among `names`, or None if it has been given twice."""

    def term(self, tree: Any) -> s.Expression:
        parts = tree.children
        match tree.data:
            case "figure":
                return _figure(amounts_in(tree))
            case "reference":
                return self._reference(parts)
            case "named":
                return s.Named(term=self.term(parts[0]), name=self._name(parts[1]))
            case "again":
                place = self._places[str(parts[0])]
                require(place is not None, f"Two parts are called {quote(parts[0])}. Rename one.")
                return s.Again(name=place or 0)
            case "opposite":
                return s.Chain(terms=(s.Constant(value=-1), self.term(parts[1])), operators=("*",))
            case "roll_up":
                return _roll_up(parts[0], [term for each in parts[2:] for term in self._listed(each)])
            case "tagged":
                return self._tagged(parts[0], self._typed(parts[-1]).lower())
        terms, operators = tuple(map(self.term, parts[::2])), tuple(_OPERATORS[t.type] for t in parts[1::2])
        if tree.data == "sum":
            for left, operator, right in zip(terms, operators, terms[1:], strict=False):
                _require_clear(left, operator, right)
        else:
            _require_same_period(terms, operators, self.names)
        return s.Chain(terms=terms, operators=operators)

    def _reference(self, tokens: Sequence[Token]) -> s.Reference:
        """`Q6`, `not Q6`, `Q4 is Acme` or `Q4 is not Acme`."""
        id = next(int(token[1:]) for token in tokens if token.type == "QUESTION")
        ask, last = self._context.asked(id), tokens[-1]
        option = position(last, ask.options) if ask and last.type == "OPTION" else None
        negated = sum(token.type == "NOT" for token in tokens) == 1
        return s.Reference(question=id, option=option, negated=negated)

    def _listed(self, tree: Any) -> list[s.Expression]:
        """One item of a roll-up's list, or each question of a run such as `Q1 to Q8`."""
        if tree.data != "run":
            return [self.term(tree)]
        first, last = (int(tree.children[end][1:]) for end in (0, -1))
        require(
            0 < last - first < limits.PARTS,
            f"A run of questions goes upward, as `Q1 to Q8` does, and can have up to {limits.PARTS}.",
        )
        return [s.Reference(question=id) for id in range(first, last + 1)]

    def _typed(self, token: Token) -> str:
        return " ".join(self._said.mask[slice(*span(token))].split())

    def _name(self, token: Token) -> int:
        self._places[str(token)] = None if str(token) in self._places else len(self.names)
        self.names.append(self._typed(token))
        return len(self.names) - 1

    def _tagged(self, function: Any, tag: str) -> s.RollUp:
        is_count = function == "count"
        ids = self._context.tagged(tag, "yesno" if is_count else "date")
        require(ids, f"No {'yes/no' if is_count else 'date'} question here has the tag {quote(tag)}.")
        return s.RollUp(function=function.value, terms=tuple(s.Reference(question=id) for id in ids), tag=tag)


def _roll_up(function: Any, terms: Sequence[s.Expression]) -> s.RollUp:
    references = [term for term in terms if isinstance(term, s.Reference)]
    require(len(set(references)) == len(references), f"`{function} of` names one question twice.")
    return s.RollUp(function=function.value, terms=tuple(terms))


def _figure(amounts: Sequence[Amount]) -> s.Constant | s.Range:
    """A number, or a 90% range. In `20 to 40k` the `k` is for both ends, but not in `500 to 2k`."""
    last = amounts[-1]
    if len(amounts) == 1:
        return s.Constant(value=last.value, unit=last.unit)
    power = scale_of(last.digits)
    scaled = [
        each._replace(power=power) if abs(each.value) * 10**power < abs(last.value) else each
        for each in amounts
    ]
    ends = [new if not scale_of(old.digits) else old for old, new in zip(amounts, scaled, strict=True)]
    (low, *median, high), unit, _ = in_one_unit(ends, "")
    require(low != high, "A range needs two different ends.")
    is_log = low > 0 and not any(each.sign for each in amounts)
    return s.Range(low=low, median=median[0] if median else None, high=high, log=is_log, unit=unit)


def _require_clear(left: s.Expression, operator: Operator, right: s.Expression) -> None:
    """Refuse a dash that may be a range's, and a percentage that may be meant as a share of the rest."""
    before, after = _figures(left), _figures(right)
    has_question = any(isinstance(part, s.Reference) for part in parts_of(left))
    if operator == "-" and before and after and not has_question:
        low, high = before[-1], after[0]
        if isinstance(low, s.Constant) and isinstance(high, s.Constant) and low.unit in ("", high.unit):
            is_the_rest = low.value == 1 and high.unit == "%"
            require(
                is_the_rest or not 0 <= low.value < high.value,
                f"`{_plain(low)} - {_plain(high)}` could be a range or a subtraction. "
                "For a range, write `to`. To subtract, add the negative: `+ (-5)`.",
            )
    if unit_of(right) == "%" and unit_of(left) != "%" and before and not has_question:
        require(
            left == s.Constant(value=1),
            "A percentage can only be added to another, or to 1. To raise something, write `* (1 + 10%)`.",
        )


def _require_same_period(
    factors: Sequence[s.Expression], operators: Sequence[Operator], names: Sequence[str]
) -> None:
    """Refuse `$8k per month * 6 weeks`. It is not converted, since a week may have 40 hours or 168."""
    named = (names[each.name].lower() for each in factors if isinstance(each, s.Named))
    periods = {f"{period}s" for name in named for period in _PER.findall(name)} & DAYS.keys()
    units = [unit_of(each) for each in factors]
    divisors = {unit for operator, unit in zip(operators, units[1:], strict=True) if operator == "/"}
    lengths = (set(units) - divisors) & DAYS.keys()
    if periods - lengths and lengths - periods:
        period, length = min(periods - lengths), min(lengths - periods)
        raise Refusal(
            f"That multiplies an amount per {period[:-1]} by a length in {length}. "
            f"Give the length in {period}, or add a part that converts it, such as `40 hours per week`."
        )


def _figures(term: s.Expression) -> list[s.Constant | s.Range]:
    return [part for part in parts_of(term) if isinstance(part, s.Constant | s.Range)]


def _plain(term: s.Constant) -> str:
    return _short(term.value, term.unit)


def formula_in(meaning: Meaning) -> s.Formula | None:
    """The formula that a statement holds, if any."""
    match meaning:
        case s.Forecast(belief=s.Formula() as formula) | s.NumberStart(source=s.Formula() as formula):
            return formula
        case s.Payoff():
            return meaning.formula
    return None


def printed(formula: s.Formula, called: Callable[[s.Reference], str], label: str = "") -> str:
    """A formula as it would be typed, with the names that its entry's label still holds.

    `called` spells a reference, since only the caller can look up the name of an option.
    """
    names = formula.names_in(label)
    used_again = {part.name for part in parts_of(formula.expression) if isinstance(part, s.Again)}
    spare = {place: f"part {_letters(place)}" for place in used_again}
    references = {each: called(each) for each in formula.references()}
    text = printed_term(formula.expression, {**spare, **names, **references})
    return f"{text} related {digits(100 * formula.related)}%" if formula.related else text


def numbered(id: int) -> str:
    """`Q6`. A question that an import left out has no number here."""
    return f"Q{id}" if id > 0 else "a missing question"


def _letters(place: int) -> str:
    """A stand-in for a name that has been erased: B, C, D, …, and then BB, CC, DD."""
    alphabet = "BCDFGJLPRSUVZ"
    return alphabet[place % len(alphabet)] * (place // len(alphabet) + 1)


def printed_term(term: s.Expression, names: _Names) -> str:
    """One part of a formula as it would be typed. A reference with no name is only its question's number."""
    match term:
        case s.Constant():
            return _plain(term)
        case s.Range():
            sign = "+" if term.low > 0 and not term.log else ""
            points = [_short(each, "" if days_in(term.unit) else term.unit) for each in term.points[:-1]]
            return sign + " to ".join([*points, _short(term.high, term.unit)])
        case s.Reference():
            return names.get(term) or numbered(term.question)
        case s.Again():
            return names[term.name]
        case s.Named():
            inner = printed_term(term.term, names)
            inner = f"({inner})" if isinstance(term.term, s.Chain | s.Named | s.Again) else inner
            return f"{inner} {names.get(term.name, '')}".rstrip()
        case s.RollUp():
            listed = (
                printed_term(each, names)
                if isinstance(each, s.Reference)
                else f"({printed_term(each, names)})"
                for each in term.terms
            )
            return f"{term.function} of {f'tag {term.tag}' if term.tag else ', '.join(listed)}"
        case s.Chain():
            first, *others = (_within(term, each, names) for each in term.terms)
            return first + "".join(f" {op} {text}" for op, text in zip(term.operators, others, strict=True))
        case _:
            assert_never(term)


def _within(chain: s.Chain, term: s.Expression, names: _Names) -> str:
    """A term of a chain, in brackets if it needs them or is easier to read with them."""
    is_sum = chain.operators[0] in "+-"
    if isinstance(term, s.Chain):
        bracketed = not is_sum or term.operators[0] in "+-"
    else:
        is_negative = isinstance(term, s.Constant) and term.value < 0
        bracketed = isinstance(term, s.RollUp) or (is_sum and (is_negative or isinstance(term, s.Range)))
    return f"({printed_term(term, names)})" if bracketed else printed_term(term, names)


def _short(value: float, unit: str) -> str:
    """A round number with `k`, `M` or `B` for its noughts."""
    for size, suffix in (1e9, "B"), (1e6, "M"), (1e3, "k"):
        is_round = size <= abs(value) < 1000 * size and value % (size / 10) == 0
        if is_round and unit != "%" and not days_in(unit):
            return with_unit(value / size, unit) + suffix
    return with_unit(value, unit)
