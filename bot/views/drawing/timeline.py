"""The history of a yes/no or choice question, with the evidence that moved it most."""

import math
import textwrap
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bot.blocks import clip
from bot.views.drawing import canvas
from bot.views.words.figures import percent
from bot.views.words.lines import Wording
from bot.views.words.links import news_of
from bot.views.words.terms import Terms
from core.entry import DAY, AnyEntry, Value
from core.moves import is_passed_on, steps
from core.odds import to_bits
from core.question import Question
from core.results import known_at
from core.statements import Follow, StartingPoint

_NOTED = 5
_CROWDED = 200  # steps
OPTION_COLOURS = ("#1264a3", "#d9730d", "#2e9e6b", "#b5438f", "#7a5cc6", "#5f6b73")
_SHORTEST = 600 / DAY
_TOO_CLOSE = 0.01  # of the axis

Curve = list[tuple[float, Any]]
_Note = tuple[AnyEntry, Value | None, int]


class Clock:
    """Where each change falls along the axis: by its time, or evenly if most would then coincide.

    That is usual, since a question is often argued in one sitting and looked at weeks later.
    """

    def __init__(self, terms: Terms) -> None:
        question, self._terms = terms.question, terms
        self._days = days = [at / DAY for at, *_ in question.history()]
        stops = known_at(question) if question.resolution else min(terms.now, question.closes or math.inf)
        end = max(stops / DAY, days[-1] + max(_SHORTEST, (days[-1] - days[0]) / 30))
        bunched = sum(later - day < (end - days[0]) * _TOO_CLOSE for day, later in pairwise(days))
        self._even = 2 * bunched >= len(days)
        self.places = [*map(float, range(len(days) + 1))] if self._even else [*days, end]

    def place(self, at: float) -> float:
        """Where the latest change at or before some time is."""
        return self.places[max(bisect_right(self._days, at / DAY) - 1, 0)]

    def label(self, axes: Axes) -> None:
        """Set the axis's ends and write its dates."""
        first, end = self.places[0], self.places[-1]
        axes.set_xlim(first - (end - first) / 50, end)
        if not self._even:
            return canvas.date_axis(axes, self._terms, end - first)
        ticks = range(0, len(self._days), math.ceil(len(self._days) / 7))
        axes.set_xticks(ticks, [canvas.moment(self._terms, self._days[n], timed=True) for n in ticks])
        axes.set_xlabel("One step for each change", color=canvas.MUTED, size=9, loc="right")
        return None


def _curve(question: Question, side: int, clock: Clock) -> Curve:
    """One number's steps, carried on to the end. Empty if it never had a value."""
    values = [both[side] for _, *both in question.history()]
    known = any(value is not None for value in values)
    return list(zip(clock.places, [*values, values[-1]], strict=True)) if known else []


def _height(value: Value | None, option: int) -> float:
    """A share, or NaN while there was no number or no such option."""
    if isinstance(value, tuple):
        return value[option] if option < len(value) else math.nan
    return value if isinstance(value, float | int) else math.nan


def _plot(axes: Axes, curve: Curve, option: int, colour: str, layer: int) -> Any:
    """Each layer is thinner than the one beneath, so that lines which coincide can all be seen."""
    days, heights = [day for day, _ in curve], [_height(value, option) for _, value in curve]
    axes.plot(days[-1], heights[-1], "o", color=colour, markersize=5, clip_on=False)
    width = 3.2 * 0.68**layer + 0.4 if len(curve) < _CROWDED else 1
    return axes.step(days, heights, where="post", color=colour, linewidth=width)[0]


def _noted(question: Question) -> list[_Note]:
    """The messages that moved the trail most: each one's main line, the number before it, and its lines."""
    messages: dict[tuple[str, float], list[tuple[AnyEntry, Value | None, float]]] = {}
    for step in steps(question, "trail"):
        if (step[0].number or is_passed_on(step[0])) and step[0].trail is not None:
            messages.setdefault((step[0].source, step[0].at), []).append(step)
    biggest = sorted(messages.values(), key=lambda lines: (lines[0][1] is not None, -lines[0][2]))[:_NOTED]
    noted = []
    for lines in biggest:
        line, before, _ = min(lines, key=lambda step: isinstance(step[0].statement, StartingPoint))
        noted.append((line, before, len(lines)))
    return sorted(noted, key=lambda note: note[0].position)


def _most_moved(line: AnyEntry, before: Value | None, options: Sequence[int]) -> int:
    """The option whose odds a line changed most or, for a starting point, the likeliest."""

    def change(option: int) -> tuple[float, float]:
        after = to_bits(_height(line.trail, option))
        rise = 0 if before is None else after - to_bits(_height(before, option))
        return (-1, 0) if math.isnan(after + rise) else (round(abs(rise), 6), rise or after)

    return max(options, key=change)


def _caption(wording: Wording, note: _Note, option: int, name: str) -> str:
    line, before, lines = note
    if isinstance(line.statement, Follow):
        caption = [news_of(line.statement)]
    else:
        caption = [f"e{line.number} and {lines - 1} more" if lines > 1 else f"e{line.number}"]
        gist = canvas.legible(wording.terms, wording.said(line).gist)
        caption += textwrap.wrap(gist, 23, max_lines=2, placeholder="…")
    if before is not None:
        was, now = (percent(_height(value, option), certain=True) for value in (before, line.trail))
        caption.append(f"{clip(name, 10)} {was} → {now}".strip())
    return "\n".join(caption)


def _annotate(axes: Axes, wording: Wording, options: dict[int, str], clock: Clock) -> None:
    """Captions stand in a row above the plot, so that they never overlap."""
    noted, (left, right), (bottom, top) = _noted(wording.question), axes.get_xlim(), axes.get_ylim()
    placing: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False}
    free = 0
    for index, note in enumerate(noted):
        line, option = note[0], _most_moved(note[0], note[1], list(options))
        at = max(entry.at for entry in wording.question.entries if entry.position <= line.position)
        x, y = (
            (clock.place(at) - left) / (right - left),
            (_height(line.trail, option) - bottom) / (top - bottom),
        )
        slot = min(max(free, int(_NOTED * x)), _NOTED - len(noted) + index)
        free, middle = slot + 1, (slot + 0.5) / _NOTED
        axes.text(
            middle,
            1.11,
            _caption(wording, note, option, options[option]),
            ha="center",
            va="bottom",
            size=9,
            **placing,
        )
        axes.plot([middle, x, x], [1.1, 1.01, y], color=canvas.MUTED, linewidth=0.7, zorder=1, **placing)
        axes.plot(x, y, "o", color="white", markeredgecolor=canvas.INK, zorder=4, **placing)


def _options(terms: Terms) -> dict[int, str]:
    """The options that have been likeliest at some time, with their names."""
    names = terms.question.ask.options
    shown = [value for _, *both in terms.question.history() for value in both if value is not None]
    values = [terms.question.kind.widened(value) for value in shown]
    order = sorted(range(len(names)), key=lambda option: -max(_height(value, option) for value in values))
    return {k: canvas.legible(terms, names[k], 24) for k in sorted(order[: len(OPTION_COLOURS)])}


def draw(wording: Wording) -> Figure:
    """The team and the trail over time: together for yes/no, and a panel each for a choice."""
    question, clock, options = wording.question, Clock(wording.terms), _options(wording.terms)
    sides = (("Trail", 1, canvas.TRAIL), ("Team", 0, canvas.TEAM))
    curves = [
        (name, curve, colour) for name, side, colour in sides if (curve := _curve(question, side, clock))
    ]
    count = len(curves) if options else 1
    figure = canvas.sheet(wording.terms, "How the forecast has moved", 5.4 + 1.8 * (count - 1))
    panels = figure.subplots(count, sharex=True, squeeze=False)[:, 0]
    key = {}
    for index, (name, curve, colour) in enumerate(curves):
        if options:
            panels[index].set_ylabel(name, weight="bold")
            for layer, (option, label) in enumerate(options.items()):
                key[option] = _plot(panels[index], curve, option, OPTION_COLOURS[layer], layer), label
        else:
            key[index] = _plot(panels[0], curve, 0, colour, index), name
    for axes in panels:
        axes.set(ylim=(-0.02, 1.02), yticks=[0, 0.25, 0.5, 0.75, 1])
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
    clock.label(panels[-1])
    _annotate(panels[0], wording, options or {0: ""}, clock)
    handles, labels = zip(*key.values(), strict=True)
    panels[-1].legend(handles, labels, loc="upper left", bbox_to_anchor=(0, -0.1 - 0.08 * count), ncols=3)
    return figure
