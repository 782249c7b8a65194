"""Forms that end in one line about a question, which can often be put in more than one way."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.blocks import escape
from bot.language.messages import lines_in
from bot.language.reading import Line, Unsure
from bot.language.tokens.text import links, masked, typed
from bot.slack.forms.form import Field, Sheet, Values
from bot.usecases.hearing import context_for
from bot.usecases.recording import open_question, record
from bot.usecases.turn import Turn
from bot.views.forms.fields import radio
from core.question import Question
from core.refusal import Refusal, require
from core.statements import Evidence


@dataclass(frozen=True)
class Way:
    """One way to put something. `line` is given the values of `fields`, in order.

    A refusal of the whole line is shown by the `blamed` field, or without one by the choice of ways.
    """

    caption: str
    fields: Sequence[Field]
    line: Callable[..., str]
    blamed: str = "way"

    def spelled(self, values: Values) -> str:
        """The line for some values."""
        return self.line(*(values[each.name] for each in self.fields))


def chosen(sheet: Sheet, label: str, ways: Sequence[Way], initial: int = 0) -> tuple[Way, list[Field]]:
    """The way that the person has picked, and its fields under the choice of ways, if there is one."""
    captions = {str(index): way.caption for index, way in enumerate(ways)}
    switch = Field("way", label, radio(captions, str(initial)), live=True, scope=str(sheet.id))
    way = ways[int(sheet.entered.get(switch.id) or initial)]
    return way, [switch] * (len(ways) > 1) + [replace(each, scope=switch.scope) for each in way.fields]


def understood(turn: Turn, question: Question, text: str) -> Line:
    """Some text, read as if the person had typed it after the question's number."""
    lines = lines_in(escape(text), context_for(turn, question, direct=True))
    require(len(lines) == 1, "I could not read that as one statement.")
    return lines[0]


def labelled(turn: Turn, question: Question, numbers: str, words: str, link: str) -> Line:
    """A line whose meaning comes from `numbers` alone. Words that would change it are shown in quotes."""
    line, label = understood(turn, question, numbers), typed(escape(words))
    if not label:
        return line
    meaning, cited = line.meaning, f" {link}" if link else ""
    if isinstance(meaning, Evidence):
        meaning = meaning.model_copy(update={"links": links(label + cited)})
    text = f"{numbers}: {label}{cited}"
    with suppress(Refusal, Unsure):
        if understood(turn, question, text).meaning == meaning:
            return Line(meaning, text, label)
    unquoted = "".join("'" if masked(character) == '"' else character for character in label)
    return Line(meaning, f'{numbers}: "{unquoted}"{cited}', label)


def say(turn: Turn, id: int, *lines: Line) -> None:
    """Record lines, under the same rules as typed ones."""
    record(turn, open_question(turn, id), lines)
