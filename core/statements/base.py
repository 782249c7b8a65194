"""What all statements share."""

from collections.abc import Hashable, Mapping
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, ConfigDict

from core import limits
from core.refusal import require


def _in_range(number: float) -> float:
    require(
        number == 0 or limits.SMALLEST <= abs(number) <= limits.LARGEST,
        f"Numbers must be between {limits.SMALLEST:g} and {limits.LARGEST:g} in size.",
    )
    return number


def _a_probability(p: float) -> float:
    require(0 <= p <= 1, f"A probability must be between 0% and 100%, and this is {100 * p:g}%.")
    return _in_range(p)


def _above_zero(number: float) -> float:
    require(number > 0, f"That needs a number above zero, and this is {number:g}.")
    return _in_range(number)


def require_one_each(options: tuple[str, ...], numbers: tuple[float, ...]) -> None:
    """Refuse numbers that are not one for each option."""
    require(
        len(numbers) == len(options),
        f"The question now has {len(options)} options, and that has numbers for {len(numbers)}.",
    )


def require_named(options: tuple[str, ...], *positions: int) -> None:
    """Refuse positions at which there is no option."""
    require(all(0 <= k < len(options) for k in positions), "That names an option which is not there.")


Magnitude = Annotated[float, AfterValidator(_in_range)]
Probability = Annotated[float, AfterValidator(_a_probability)]
Positive = Annotated[float, AfterValidator(_above_zero)]


class Model(BaseModel):
    """Immutable typed data. Impossible values raise `Refusal` as it is built."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def question_numbers(self) -> set[int]:
        """The number in each `Reference` inside it, whether or not that question is followed."""
        return {id for _, value in self for id in _question_numbers(value)}

    def renumbered(self, numbers: Mapping[int, int]) -> Self:
        """The same, with each `Reference` inside it moved to its question's new number, if it has one."""
        return self.model_copy(update={name: _renumbered(value, numbers) for name, value in self})


def _question_numbers(value: Any) -> set[int]:
    if isinstance(value, tuple):
        return {id for each in value for id in _question_numbers(each)}
    return value.question_numbers() if isinstance(value, Model) else set()


def _renumbered(value: Any, numbers: Mapping[int, int]) -> Any:
    if isinstance(value, tuple):
        return tuple(_renumbered(each, numbers) for each in value)
    return value.renumbered(numbers) if isinstance(value, Model) else value


class Reference(Model):
    """`Q6`, `not Q6` or `Q4 is Acme`: another question of the channel, or one of its options by position.

    A statement keeps the numbers of questions only in these, so that an import can change them.
    """

    type: Literal["reference"] = "reference"
    question: int
    option: int | None = None
    negated: bool = False

    def question_numbers(self) -> set[int]:
        """Its own."""
        return {self.question}

    def renumbered(self, numbers: Mapping[int, int]) -> Self:
        """The same question under its new number."""
        return self.model_copy(update={"question": numbers.get(self.question, self.question)})


class Citation(NamedTuple):
    """A trail line that a statement refers to by its number, and what that line has to be."""

    number: int
    must_be: type
    described: str = ""


class Said(Model):
    """A statement, or the belief inside a forecast. What the rest of the bot must know of it is here."""

    fits_any_kind: ClassVar[bool] = False
    """Otherwise, a kind of question has to list it in `takes`."""
    fixes_kind: ClassVar[bool] = False
    """Whether the question's kind can no longer change, even if this is taken back."""
    retractable: ClassVar[bool] = True
    """Whether it is withdrawn with its message. Something like a resolution has happened, and stays."""

    def cites(self) -> list[Citation]:
        """The lines that it refers to."""
        return []

    def references(self) -> list[Reference]:
        """The other questions that it refers to. What they say is in `Trail.followed`, and is kept fresh."""
        return []

    def require_options(self, options: tuple[str, ...]) -> None:
        """Refuse it if it was made for a question with other options."""


class Private(Said):
    """Something that can be kept from everyone but its author."""


class View(Private):
    """A person's own view, which a hidden question keeps from the others."""


class Remark(Said):
    """Something said of the trail line numbered `target`."""

    target: int


class Managing(Said):
    """A statement that looks after the question, and says nothing of its answer."""

    fits_any_kind: ClassVar[bool] = True
    retractable: ClassVar[bool] = False


class TrailLine(Said):
    """A statement that takes a number (e1, e2, …) and counts toward the trail.

    `same_as` is the position of the entry that first gave the same news. Nobody types it: it is decided as
    the line is recorded, and the line is then `compared`. Those of the first release are not. A line that its
    writer calls `independent` is never taken for a repeat.
    """

    fixes_kind: ClassVar[bool] = True

    replaces: int | None = None
    same_as: int | None = None
    compared: bool = False
    independent: bool = False

    def giving(self, news: int | None) -> Self:
        """The line as one that gives the news first given at this position, or with None, news of its own."""
        return self.model_copy(update={"same_as": news, "compared": True})

    @property
    def facts(self) -> object:
        """What a repeat of this line must state too, besides its words. None if it cannot be repeated."""
        return None

    @property
    def source_name(self) -> str:
        """What names its source exactly, so that its label does not matter."""
        return ""

    @property
    def stands_apart(self) -> bool:
        """Whether its writer has said how it relates to the other lines, so that it is not a repeat."""
        return self.independent

    @property
    def leaning(self) -> object:
        """Which way it points, if it is evidence."""
        return None

    @property
    def subject(self) -> int | None:
        """The one option that it is about, if there is one."""
        return None

    def cites(self) -> list[Citation]:
        """The line that it replaces."""
        return [] if self.replaces is None else [Citation(self.replaces, TrailLine)]

    def slot(self, author: str) -> Hashable:
        """A line that has a slot takes the place of the last one in it, without saying so."""
        return None


class StartingPoint(TrailLine):
    """A trail line that evidence moves away from. Starting points are averaged."""

    role: str
    weight: Positive = 1

    def slot(self, author: str) -> Hashable:
        """Each person has one prior."""
        return ("prior", author) if self.role == "prior" else None

    @property
    def facts(self) -> object:
        """All of its figures, but for those that depend on when it was written. A prior is an opinion."""
        if self.role == "prior":
            return None
        unstated = dict.fromkeys(TrailLine.model_fields, True)
        return self.model_dump(exclude=unstated | {"source": {"origin", "span_days"}})


class Rateable(TrailLine):
    """Evidence, whose strength is the median of people's ratings.

    If it is `arrowed`, it is a message that was given arrows. Its strength as written is then only the
    first arrow's, and is not its author's rating.
    """

    arrowed: bool = False

    @property
    def facts(self) -> object:
        """There are none: its strength is an opinion, and a repeat may give another."""
        return ()
