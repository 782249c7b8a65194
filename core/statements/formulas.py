"""Arithmetic on uncertain parts, as typed data. Nothing in it is ever run as code."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from core import limits
from core.refusal import require
from core.statements.base import Magnitude, Model, Positive, Probability, Reference, Said
from core.statements.beliefs import Range
from core.statements.links import Follow

Operator = Literal["+", "-", "*", "/"]
BETWEEN_NAMES = " · "
"""A label opens with the names of its formula's parts, and this follows each."""


class Constant(Model):
    """`12`, `$1M`, `20%` or `3 weeks`. The value is as it was typed, so 20 for `20%`."""

    type: Literal["constant"] = "constant"
    value: Magnitude
    unit: str = ""


class Chain(Model):
    """`a - b + c` or `a * b / c`, worked from left to right. An operator stands between each two terms."""

    type: Literal["chain"] = "chain"
    terms: tuple["Expression", ...]
    operators: tuple[Operator, ...]

    @model_validator(mode="after")
    def _alternates(self) -> Self:
        require(len(self.terms) == len(self.operators) + 1 > 1, "An operator needs a term on each side.")
        return self


class RollUp(Model):
    """`count of Q1, Q2` or `latest of Q3, Q4`. `tag` is the tag that the questions had, if one named them."""

    type: Literal["roll-up"] = "roll-up"
    function: Literal["count", "latest", "earliest"]
    terms: tuple["Expression", ...] = Field(min_length=1)
    tag: str = ""


class Named(Model):
    """`20k to 40k users`. A name is a person's words, so `name` is only its place in the entry's label."""

    type: Literal["named"] = "named"
    term: "Expression"
    name: int


class Again(Model):
    """`users`, further on in the formula: the same draw as the term that was given that name."""

    type: Literal["again"] = "again"
    name: int


Expression = Annotated[
    Constant | Range | Reference | Chain | RollUp | Named | Again, Field(discriminator="type")
]


def parts_of(expression: Expression) -> Iterator[Expression]:
    """Every part of an expression, from left to right, with each whole straight after its own parts."""
    for term in _terms_of(expression):
        yield from parts_of(term)
    yield expression


def _terms_of(expression: Expression) -> tuple[Expression, ...]:
    if isinstance(expression, Chain | RollUp):
        return expression.terms
    return (expression.term,) if isinstance(expression, Named) else ()


def _depth(expression: Expression) -> int:
    return 1 + max(map(_depth, _terms_of(expression)), default=0)


class Formula(Said):
    """`20k to 40k users * 2% to 5% conversion * $30 to $50`.

    Its value is in `unit`, one of which is `per` of what the expression gives: 0.01 for a percentage.
    On a date question, `origin` is the moment of writing, which a length of time is counted from.
    `related` is the correlation between the normal scores of any two inputs.
    `known` is what the questions that it refers to say, once that has been filled in.
    """

    type: Literal["formula"] = "formula"
    expression: Expression
    unit: str = ""
    per: Positive = 1
    origin: float = 0
    related: Probability = 0
    known: tuple[Follow, ...] = ()

    @model_validator(mode="after")
    def _sound(self) -> Self:
        parts, names = list(parts_of(self.expression)), set()
        terms = sum(isinstance(part, Constant | Range | Reference | Again) for part in parts)
        require(terms <= limits.FORMULA_TERMS, f"A formula can have up to {limits.FORMULA_TERMS} terms.")
        require(_depth(self.expression) <= limits.FORMULA_DEPTH, "That formula has too many nested brackets.")
        for part in parts:
            if isinstance(part, Named):
                names.add(part.name)
            require(not isinstance(part, Again) or part.name in names, "A part is used before it is named.")
        return self

    def references(self) -> list[Reference]:
        """The questions among its terms."""
        return [part for part in parts_of(self.expression) if isinstance(part, Reference)]

    def given(self, followed: Mapping[int, Follow]) -> Self:
        """The same, knowing what the questions that it refers to say."""
        ids = sorted({reference.question for reference in self.references()})
        return self.model_copy(update={"known": tuple(followed[id] for id in ids if id in followed)})

    @property
    def _name_count(self) -> int:
        return sum(isinstance(part, Named) for part in parts_of(self.expression))

    def names_in(self, label: str) -> dict[int, str]:
        """The names of its parts, by their places in its entry's label. None are left if that is erased."""
        return dict(enumerate(label.split(BETWEEN_NAMES)[: self._name_count])) if label else {}

    def remark_in(self, label: str) -> str:
        """What its entry's label says after the names."""
        return BETWEEN_NAMES.join(label.split(BETWEEN_NAMES)[self._name_count :])
