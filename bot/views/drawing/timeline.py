"""The history of a yes/no or choice question, with the evidence that moved it most."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bot.blocks import clip
from bot.views.drawing import reasons
from bot.views.drawing.canvas import MEANINGS, Canvas, date_axis, moment
from bot.views.drawing.page import BADGE, INK, MUTED, TEAM, TRAIL, Page
from bot.views.words.figures import percent
from bot.views.words.terms import Terms
from core.entry import DAY, AnyEntry, Value
from core.odds import to_bits
from core.question import Question
from core.results import known_at

_BADGE_GAP = 0.045  # of the axis
_CROWDED = 200  # steps
OPTION_COLOURS = ("#1264a3", "#d9730d", "#2e9e6b", "#b5438f", "#7a5cc6", "#5f6b73")
_SHORTEST = 600 / DAY
_TOO_CLOSE = 0.01  # of the axis

Curve = list[tuple[float, Any]]


class TimeAxis:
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
        axes.set_xlabel("Date, with one step for each change" if self._even else "Date")
        if not self._even:
            date_axis(axes, self._terms, end - first)
            return
        ticks = range(0, len(self._days), math.ceil(len(self._days) / 6))
        axes.set_xticks(ticks, [moment(self._terms, self._days[n], timed=True) for n in ticks])


def _curve(question: Question, side: int, clock: TimeAxis) -> Curve:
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


def _most_moved(line: AnyEntry, before: Value | None, options: Sequence[int]) -> int:
    """The option whose odds a line changed most or, for a starting point, the likeliest."""

    def change(option: int) -> tuple[float, float]:
        after = to_bits(_height(line.trail, option))
        rise = 0 if before is None else after - to_bits(_height(before, option))
        return (-1, 0) if math.isnan(after + rise) else (round(abs(rise), 6), rise or after)

    return max(options, key=change)


def _annotate(page: Page, axes: Axes, canvas: Canvas, options: dict[int, str], clock: TimeAxis) -> None:
    """List the biggest reasons beside the plot, and tie each to its step by a letter in a row above it."""
    notes, places = [], []
    for letter, reason in zip(ascii_uppercase, reasons.biggest(canvas.question), strict=False):
        line, option = reason.line, _most_moved(reason.line, reason.before, list(options))
        change = ""
        if reason.before is not None:
            was, now = (
                percent(_height(value, option), certain=True) for value in (reason.before, line.trail)
            )
            change = f"{clip(options[option], 20)} {was} → {now}"
        notes.append(reasons.note(canvas, reason, change, letter))
        at = max(entry.at for entry in canvas.question.entries if entry.position <= line.position)
        places.append((clock.place(at), _height(line.trail, option)))
    places, (left, right) = places[: page.aside(reasons.HEADING, notes)], axes.get_xlim()
    row = _spread([(x - left) / (right - left) for x, _ in places], _BADGE_GAP)
    for note, place, x in zip(notes, places, row, strict=False):
        leader = {"arrowstyle": "-", "color": MUTED, "linewidth": 0.7, "shrinkA": 0}
        axes.annotate(note.badge, place, (x, 1.02), textcoords="axes fraction", arrowprops=leader, **BADGE)
        axes.plot(*place, "o", color="white", markeredgecolor=INK, zorder=4)


def _spread(places: Sequence[float], gap: float) -> list[float]:
    """Rising places from 0 to 1, moved apart until no two are closer than a gap."""
    moved: list[float] = []
    for index, place in enumerate(places):
        least = moved[-1] + gap if moved else 0
        moved.append(min(max(place, least), 1 - gap * (len(places) - 1 - index)))
    return moved


def _label_ends(axes: Axes, lines: Sequence[Any], gap: float) -> None:
    """Write each line's last value at its end."""
    ends = [(line.get_ydata()[-1], line.get_color()) for line in lines]
    ends, (bottom, top) = sorted(end for end in ends if not math.isnan(end[0])), axes.get_ylim()
    heights = _spread([(p - bottom) / (top - bottom) for p, _ in ends], gap)
    for (p, colour), y in zip(ends, heights, strict=True):
        label = percent(p, certain=not p)
        axes.text(1.015, y, label, color=colour, weight="bold", va="center", transform=axes.transAxes)


def _options(canvas: Canvas) -> dict[int, str]:
    """The options that have been likeliest at some time, with their names."""
    question, names = canvas.question, canvas.question.ask.options
    shown = [value for _, *both in question.history() for value in both if value is not None]
    values = [question.kind.widened(value) for value in shown]
    order = sorted(range(len(names)), key=lambda option: -max(_height(value, option) for value in values))
    return {k: canvas.legible(names[k]) for k in sorted(order[: len(OPTION_COLOURS)])}


def draw(canvas: Canvas) -> Figure:
    """The team and the trail over time: together for yes/no, and a panel each for a choice."""
    question, clock, options = canvas.question, TimeAxis(canvas.terms), _options(canvas)
    sides = (("Reasons", 1, TRAIL), ("Team", 0, TEAM))
    curves = [
        (name, curve, colour) for name, side, colour in sides if (curve := _curve(question, side, clock))
    ]
    count = len(curves) if options else 1
    subject = "How the forecast has moved"
    if others := len(question.ask.options) - len(options):
        subject += f" ({len(options)} of {len(options) + others} options)"
    page = canvas.page(subject, 5.8 + 1.4 * (count - 1))
    panels = page.figure.subplots(count, sharex=True, squeeze=False)[:, 0]
    key = {}
    for index, (name, curve, colour) in enumerate(curves):
        if options:
            panels[index].set_title(MEANINGS[name], pad=14 if name == "Reasons" else 4)
            for layer, (option, label) in enumerate(options.items()):
                key[option] = _plot(panels[index], curve, option, OPTION_COLOURS[layer], layer), label
        else:
            key[index] = _plot(panels[0], curve, 0, colour, index), MEANINGS[name]
    for axes in panels:
        axes.set(ylim=(-0.02, 1.04), yticks=[0, 0.25, 0.5, 0.75, 1])
        axes.set_ylabel("Chance" if options else "Chance of yes")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
        _label_ends(
            axes, [line for line in axes.lines if line.get_drawstyle() == "steps-post"], 0.055 * count
        )
    clock.label(panels[-1])
    page.key(list(key.values()))
    _annotate(page, panels[0], canvas, options or {0: ""}, clock)
    return page.figure
