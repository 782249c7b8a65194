"""What every kind of question has to be able to put into words."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.blocks import Json, Row, bold, command_button, form_button
from bot.views.words import figures
from core import pooling
from core.question import Question
from core.statements import Outcome

ONE_CLICK_OPTIONS = 6
PEER_KEY = "Peer score: above 0 beat the others."


class WayIn(NamedTuple):
    """A forecast and a reference class as plain sentences, and what the two arrows mean."""

    forecast: str
    history: str
    arrows: str


class Terms(ABC):
    """How one kind of question is put into words. Each method takes values of that kind."""

    way_in: WayIn
    team_method = pooling.METHOD
    score_key = (
        f"{PEER_KEY} Baseline: above 0 beat an even guess. Brier: 0 is perfect, and a coin flip gets 0.25."
    )
    trail_name = "Trail"
    no_answer = "No forecasts yet"
    no_start = "the trail needs a base rate or a prior before it has a number"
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

    def side(self, bits: float) -> str:
        """What evidence of so many bits makes likelier."""
        up, down = self._sides
        return up if bits > 0 else down

    def lean(self, bits: float) -> str:
        """A likelihood ratio in plain words."""
        if abs(bits) < 1e-9:
            return "No news either way"
        arrow = "▲" if bits > 0 else "▼"
        return f"{arrow} {figures.times(2 ** min(abs(bits), 1000))} {self._favours} {self.side(bits)}"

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
