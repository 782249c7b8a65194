"""The buttons under a receipt, each of which changes how a line was taken."""

from collections.abc import Sequence

from bot.blocks import Json, actions, button, note
from bot.language.news.guesses import may_be_a_guess
from bot.views.replies.answers import GUESSES_ARE_FORECASTS
from core import amendments, quantity
from core import statements as s
from core.entry import AnyEntry
from core.question import Question


def corrections(
    question: Question, batch: Sequence[AnyEntry], objections: Sequence[Json], why: Sequence[Json]
) -> list[Json]:
    """The blocks that end the receipt for some entries. `objections` are the buttons for its repeats."""
    buttons, below = [*objections, *_offers(question, batch)], list[Json]()
    if guess := _guess(question, batch):
        buttons.append(button("It is a guess: make it my forecast", "amend", f"{question.id} {guess} guess"))
        below.append(note(GUESSES_ARE_FORECASTS))
    return [actions([*buttons, *why]), *below] if buttons or why else []


def _caption(change: str, line: AnyEntry, becomes: s.Statement) -> str:
    return {
        "interval": "The ± is a 95% interval",
        "deviation": "The ± holds about 2 times in 3",
        "replace": f"It replaces my e{getattr(becomes, 'replaces', '')}",
        "trend": "Follow the trend instead",
        "normal": f"Let e{line.number} go to zero or below",
    }[change]


def _offers(question: Question, batch: Sequence[AnyEntry]) -> list[Json]:
    """One-click corrections for a message's last line."""
    lines = [entry for entry in batch if entry.number][-1:]
    if lines and quantity.held(question.trail, question.kind.scale):
        lines = question.trail.starts[:3]
    return [
        button(_caption(change, line, becomes), "amend", f"{question.id} {line.number} {change}")
        for line in lines
        for change, becomes in amendments.offered(question, line).items()
    ]


def _guess(question: Question, batch: Sequence[AnyEntry]) -> int | None:
    """The number of a message's last line, if it is an estimate with no sign of a measurement behind it."""
    for line in [entry for entry in batch if entry.number][-1:]:
        if isinstance(line.statement, s.Estimate) and may_be_a_guess(line.statement, line.label):
            return line.number if question.trail.line(line.number or 0) else None
    return None
