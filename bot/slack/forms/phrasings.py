"""Forms that end in one statement, which can often be put in more than one way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.language.reading import Line, Meaning
from bot.slack.forms.form import Field, FormState, Values
from bot.usecases.entries.recording import open_question, record
from bot.usecases.turn import Turn
from bot.views.forms.fields import radio, select
from core.refusal import require
from core.statements import Ask


@dataclass(frozen=True)
class Phrasing:
    """One way to put something. `build` is given what its form knows, then the values of `fields`.

    A refusal of the whole statement is shown by the `blamed` field, or without one by the choice of ways.
    """

    caption: str
    fields: Sequence[Field]
    build: Callable[..., Meaning]
    blamed: str = "way"
    names: Callable[..., str] = lambda *_: ""
    """Given the same, any words from its fields with which the label must open."""

    def given(self, values: Values) -> list[Any]:
        """The values of its fields."""
        return [values[each.name] for each in self.fields]


def chosen(
    state: FormState, label: str, phrasings: Sequence[Phrasing], initial: int = 0
) -> tuple[Phrasing, list[Field]]:
    """The way that the person has picked, and its fields under the choice of ways, if there is one."""
    captions = {str(index): phrasing.caption for index, phrasing in enumerate(phrasings)}
    scope = f"{state.id} {state.question.ask.kind}" if state.id else ""
    switch = Field("way", label, radio(captions, str(initial)), live=True, scope=scope)
    phrasing = phrasings[int(state.entered.get(switch.id) or initial)]
    fields = [replace(each, scope=scope) for each in phrasing.fields]
    return phrasing, [switch, *fields] if len(phrasings) > 1 else fields


def option_field(
    ask: Ask, name: str, label: str, others: Mapping[str, str], initial: int | None = None
) -> Field:
    """A list of the question's options, whose values are their positions, and of some `others`."""
    captions = {f"option {option}": option for option in ask.options}

    def read(value: str) -> int | str:
        require(value in captions or value in others, "That is no longer one of the question's options.")
        return value if value in others else list(captions).index(value)

    picked = "" if initial is None else list(captions)[initial]
    return Field(name, label, select({**captions, **others}, picked), read=read)


def say(turn: Turn, id: int, *lines: Line, warned: bool = False) -> None:
    """Record lines, under the same rules as typed ones."""
    record(turn, open_question(turn, id), lines, warned=warned)
