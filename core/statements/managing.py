"""Asking a question and looking after it. Times are seconds since 1970-01-01 00:00 UTC."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from core import limits
from core.refusal import require
from core.statements.base import Magnitude, Managing

KindName = Literal["yesno", "choice", "number", "date", "decision"]
WITH_OPTIONS: tuple[KindName, ...] = ("choice", "decision")
ScaleName = Literal["plain", "share", "count"]

Outcome = Literal["yes", "no", "ambiguous", "never"] | int | Magnitude
"""A word; on a choice or a decision the option's position; else the number, or the date in days."""


def _few_and_short(tags: tuple[str, ...]) -> tuple[str, ...]:
    require(len(tags) <= limits.TAGS, f"A question can have at most {limits.TAGS} tags.")
    require(
        all(0 < len(tag) <= limits.TAG_LENGTH for tag in tags),
        f"A tag can have at most {limits.TAG_LENGTH} characters.",
    )
    return tags


TagList = Annotated[tuple[str, ...], AfterValidator(_few_and_short)]


def _require_options(kind: KindName, options: tuple[str, ...]) -> None:
    """Refuse options that a question of this kind cannot have."""
    example = "Which vendor wins? options: Acme, Globex, Other"
    if kind not in WITH_OPTIONS:
        require(not options, "Only a choice question or a decision has options.", example)
        return
    require(len(options) >= 2, f"A {kind} question needs at least two options.", example)
    require(len(options) <= limits.OPTIONS, f"A question can have at most {limits.OPTIONS} options.")
    require(
        all(0 < len(option) <= limits.OPTION_LENGTH for option in options),
        f"An option can have at most {limits.OPTION_LENGTH} characters.",
    )
    require(
        len({option.casefold() for option in options}) == len(options),
        "Two of the options are the same.",
        example,
    )


class Ask(Managing):
    """A question's first entry. The title is its label.

    `closes` is the first instant after the deadline. `zone` is the asker's, in which dates are shown.
    `signed` marks a change or a lift, whose ranges are normal. `hidden` is None to follow the channel.
    `scale` says which values a number question's answer can take. An `anonymous` question is hidden too.
    """

    fits_any_kind = False

    type: Literal["ask"] = "ask"
    kind: KindName = "yesno"
    options: tuple[str, ...] = ()
    closes: float | None = None
    zone: str = "UTC"
    tags: TagList = ()
    hidden: bool | None = None
    hidden_until: float | None = None
    anonymous: bool = False
    signed: bool = False
    unit: str = ""
    scale: ScaleName = "plain"

    @model_validator(mode="after")
    def _options_fit(self) -> Self:
        _require_options(self.kind, self.options)
        require(self.scale == "plain" or self.kind == "number", "Only a number question has a scale.")
        require(self.hidden or not self.anonymous, "An anonymous question cannot be `visible`.")
        return self

    def after(self, change: "Reshaping") -> Self:
        """What is being asked once an option has been added, or the kind or the scale changed."""
        if isinstance(change, ChangeScale):
            unit = {"share": "%", "count": self.unit.replace("%", "")}.get(change.scale, self.unit)
            return self.model_copy(update={"scale": change.scale, "unit": unit})
        if isinstance(change, AddOption):
            return self.model_copy(update={"options": (*self.options, change.name)})
        return self.model_copy(update=change.model_dump(exclude={"type"}))


class Title(Managing):
    """`title …`. The new title is the entry's label."""

    retractable = True

    type: Literal["title"] = "title"


class Criteria(Managing):
    """`resolves if …`. The words after `resolves` (`if …`, `yes if …`) are the entry's label."""

    retractable = True

    type: Literal["criteria"] = "criteria"


class Closes(Managing):
    """`closes Apr 15`: the first instant after the new deadline, or None for no deadline."""

    type: Literal["closes"] = "closes"
    at: float | None
    zone: str = "UTC"


class Owner(Managing):
    """`owner @ben`: hands over the asker's rights."""

    type: Literal["owner"] = "owner"
    user: str


class Tags(Managing):
    """`tags launch, q3`: replaces the tags."""

    type: Literal["tags"] = "tags"
    tags: TagList


class AddOption(Managing):
    """`add option Initech`. It goes after the others, so that they keep their positions."""

    fits_any_kind = False

    type: Literal["add option"] = "add option"
    name: str

    def require_options(self, options: tuple[str, ...]) -> None:
        """The option must be new, and there must be room for it."""
        require(self.name.strip(), "Say which option to add.", "add option Initech")
        for option in options:
            require(option.casefold() != self.name.casefold(), f"{option} is an option already.")
        _require_options("choice", (*options, self.name))


class ChangeKind(Managing):
    """`kind number`: from now on, the question is as if it had been asked with these fields."""

    type: Literal["kind"] = "kind"
    kind: KindName
    options: tuple[str, ...] = ()
    unit: str = ""
    signed: bool = False
    scale: ScaleName = "plain"

    @model_validator(mode="after")
    def _options_fit(self) -> Self:
        _require_options(self.kind, self.options)
        require(self.scale == "plain" or self.kind == "number", "Only a number question has a scale.")
        return self


class ChangeScale(Managing):
    """`scale count`: from now on, all that has been said of a number is read on this scale."""

    fits_any_kind = False

    type: Literal["scale"] = "scale"
    scale: ScaleName


Reshaping = AddOption | ChangeKind | ChangeScale
"""A statement that changes what is being asked."""


class Resolve(Managing):
    """`resolve yes on Mar 3`. `known_at` is the end of that day; None means as of this entry.

    The rest is worked out as the entry is made. `scored_until` is the end of the scoring window; without it,
    as in the first release, that is the question's deadline. `first_until` is where it would end had the
    deadline never moved. `pauses` are the stretches of it in which nobody could forecast.
    """

    fixes_kind = True

    type: Literal["resolve"] = "resolve"
    outcome: Outcome
    known_at: float | None = None
    scored_until: float | None = None
    first_until: float | None = None
    pauses: tuple[tuple[float, float], ...] = ()

    def __eq__(self, other: object) -> bool:
        """Whether two resolutions say the same. Nobody says the window."""
        return isinstance(other, Resolve) and (self.outcome, self.known_at) == (other.outcome, other.known_at)

    def __hash__(self) -> int:
        return hash((self.outcome, self.known_at))


class Reopen(Managing):
    """`reopen`."""

    type: Literal["reopen"] = "reopen"


class Recalculate(Managing):
    """Nobody types this. Its entry holds the numbers worked out afresh, after the rules had changed.

    `repeats` is for lines of the first release. Each pair is a line's position, and its `same_as`.
    """

    type: Literal["recalculate"] = "recalculate"
    repeats: tuple[tuple[int, int], ...] = ()


class Retract(Managing):
    """Takes back the entry at that position in the question's record."""

    type: Literal["retract"] = "retract"
    position: int
    cause: Literal["retracted", "edited", "deleted", "unarrowed"] = "retracted"
