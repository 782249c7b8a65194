"""What every kind of question has to be able to put into words."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.blocks import Json, Row, bold, command_button, form_button, text_of
from bot.views.words.leans import NO_NEWS, Pull
from core import pooling
from core.question import Question
from core.statements import Outcome

ONE_CLICK_OPTIONS = 6


class WayIn(NamedTuple):
    """A forecast and a reference class as plain sentences, and what the two arrows mean."""

    forecast: str
    history: str
    arrows: str


class Terms(ABC):
    """How one kind of question is put into words. Each method takes values of that kind."""

    way_in: WayIn
    team_method = pooling.METHOD
    likely = ""
    """What follows the team's answer, if the figure alone does not say what it is."""
    trail_name = "Written reasons"
    no_answer = "No forecasts yet"
    no_start = "it will count once someone says how similar cases turned out"
    trail_label = "written reasons "
    """What a receipt puts before a move of the trail, so that it is not taken for the team's."""
    closing_question = "How did it turn out?"
    ended_by = "Known {day} · Resolved by {who}"
    pointing = "to yes", "to no"
    """The two ways in which news can point."""
    _sides = "yes", "no"
    _favours = "likelier if"

    def __init__(self, question: Question, now: float) -> None:
        self.question, self.now = question, now

    def axis(self) -> str:
        """What a chart's heights are in."""
        return "%"

    def scale(self) -> str:
        """Which values the answer can take, where there is a choice of scales."""
        return ""

    @abstractmethod
    def brief(self, value: Any) -> str:
        """A value in a few words."""

    @abstractmethod
    def curves(self, value: Any) -> dict[str, float]:
        """A value as the named heights that a history chart follows."""

    def height(self, value: Any) -> float:
        """A value as one number: the chance of yes or of the leading option, or the median."""
        return next(iter(self.curves(value).values()))

    @abstractmethod
    def rank(self, value: Any) -> float:
        """What sorts questions with this headline: the likeliest, largest or soonest first."""

    def one_click_outcomes(self) -> Sequence[str]:
        """The outcomes that each get a button."""
        return ()

    def comparison(self, parts: list[str]) -> list[str]:
        """What `compare` says of a question, given the team's number and the trail's."""
        return parts

    def headline(self, value: Any) -> Row:
        """A value at the top of a card."""
        return [bold(self.brief(value))]

    def answer(self, lead: str, value: Any) -> Row:
        """The headline after some words that say whose it is."""
        first, *rest = self.headline(value)
        return [bold(f"{lead} {text_of([first])}"), *rest]

    def short(self, value: Any) -> str:
        """Only the boldest part of a value: the probability, the leading option or the median."""
        return text_of(self.headline(value)[:1])

    def called(self, value: Any, outcome: Outcome) -> str:
        """A forecast, for a reader who knows the outcome."""
        return self.brief(value)

    @abstractmethod
    def trend(self, before: Any, after: Any) -> str:
        """Which way a value has moved, and from where."""

    def side(self, bits: float) -> str:
        """What evidence of so many bits makes likelier."""
        up, down = self._sides
        return up if bits > 0 else down

    def toward(self, bits: float) -> str:
        """What evidence of so many bits speaks for."""
        return f"for {self.side(bits)}"

    def lean(self, bits: float) -> str:
        """A likelihood ratio in a few words."""
        lean = Pull(bits, self.toward(bits))
        return f"{lean.arrow} {lean.ratio} {self._favours} {self.side(bits)}" if lean.is_news else NO_NEWS

    def spread(self, beliefs: Sequence[Any]) -> str:
        """How far several people's forecasts range, if that can be said briefly."""
        return ""

    def move(self, before: Any, after: Any) -> str:
        """From one value to the next. Either may be missing."""
        if after is None:
            return "no number yet" if before is None else f"{self.brief(before)} → no number"
        if before is None or before == after:
            return f"{'now' if before is None else 'still'} {self.brief(after)}"
        return self._change(before, after)

    def _change(self, before: Any, after: Any) -> str:
        return f"{self.brief(before)} → {self.brief(after)}"

    def outcome(self, outcome: Outcome) -> str:
        """What happened."""
        return str(outcome).capitalize()

    def ending(self, outcome: Outcome) -> str:
        """That it has ended, and how."""
        return f"Resolved: {self.outcome(outcome)}"

    def outcome_buttons(self) -> list[Json]:
        """One click for each outcome, where there are few, and the form for the rest."""
        id = self.question.id
        buttons = [command_button(f"Resolve: {o}", f"Q{id} resolve {o}") for o in self.one_click_outcomes()]
        return [
            *buttons,
            form_button("Other…" if buttons else "Resolve…", "resolve", id, primary=not buttons),
        ]
