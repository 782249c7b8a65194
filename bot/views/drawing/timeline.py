"""The history of a yes/no or choice question, with the evidence that moved it most."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bot.views.drawing import canvas
from bot.views.lines import Wording
from core.entry import DAY, AnyEntry, Value
from core.moves import steps
from core.question import Question
from core.statements import StartingPoint

_NOTED = 5
_CROWDED = 200  # steps
_OPTION_COLOURS = ("#1264a3", "#d9730d", "#2e9e6b", "#b5438f", "#7a5cc6", "#5f6b73")
_SHORTEST = 600 / DAY

Curve = list[tuple[float, Any]]


def _curve(question: Question, side: int, end: float) -> Curve:
    """One number's steps in days, carried on to the end."""
    points = [(at / DAY, values[side]) for at, *values in question.history()]
    return [*points, (end, points[-1][1])] if any(value is not None for _, value in points) else []


def _height(value: Value | None, option: int) -> float:
    share = value[option] if isinstance(value, tuple) else value
    return share if isinstance(share, float | int) else float("nan")


def _plot(axes: Axes, curve: Curve, option: int, colour: str, layer: int) -> Any:
    """Each layer is thinner than the one beneath, so that lines which coincide can all be seen."""
    days, heights = [day for day, _ in curve], [_height(value, option) for _, value in curve]
    axes.plot(days[-1], heights[-1], "o", color=colour, markersize=5, clip_on=False)
    width = 3.2 * 0.68**layer + 0.4 if len(curve) < _CROWDED else 1
    return axes.step(days, heights, where="post", color=colour, linewidth=width)[0]


def _noted(question: Question) -> list[tuple[AnyEntry, Value | None, int]]:
    """The messages that moved the trail most: each one's main line, the number before it, and its lines."""
    messages: dict[tuple[str, float], list[tuple[AnyEntry, Value | None, float]]] = {}
    for step in steps(question, "trail"):
        if step[0].number and step[0].trail is not None:
            messages.setdefault((step[0].source, step[0].at), []).append(step)
    biggest = sorted(messages.values(), key=lambda lines: (lines[0][1] is not None, -lines[0][2]))[:_NOTED]
    noted = []
    for lines in biggest:
        line, before, _ = min(lines, key=lambda step: isinstance(step[0].statement, StartingPoint))
        noted.append((line, before, len(lines)))
    return sorted(noted, key=lambda note: note[0].position)


def _annotate(axes: Axes, wording: Wording, options: Sequence[int]) -> None:
    """Captions stand in a row above the plot, so that entries made minutes apart never overlap."""
    noted, (left, right), (bottom, top) = _noted(wording.question), axes.get_xlim(), axes.get_ylim()
    free = 0
    for index, (line, before, lines) in enumerate(noted):
        after = line.trail
        option = max(options, key=lambda k: _height(after, k) - (0 if before is None else _height(before, k)))
        day = max(entry.at for entry in wording.question.entries if entry.position <= line.position) / DAY
        slot = min(max(free, int(_NOTED * (day - left) / (right - left))), _NOTED - len(noted) + index)
        free = slot + 1
        caption = [f"e{line.number}" + f" and {lines - 1} more" * (lines > 1)]
        caption += textwrap.wrap(canvas.legible(wording.said(line).gist), 23, max_lines=2, placeholder="…")
        caption += [canvas.legible(wording.terms.move(before, after))[-25:]] * (before is not None)
        axes.plot(day, _height(after, option), "o", color="white", markeredgecolor=canvas.INK, zorder=4)
        above, across = (slot + 0.5) / _NOTED, (day - left) / (right - left)
        axes.text(above, 1.11, "\n".join(caption), transform=axes.transAxes, ha="center", va="bottom", size=9)
        level = (_height(after, option) - bottom) / (top - bottom)
        leader = [above, across, across], [1.1, 1.01, level]
        axes.plot(
            *leader, transform=axes.transAxes, color=canvas.MUTED, linewidth=0.7, clip_on=False, zorder=1
        )


def _options(question: Question) -> dict[int, str]:
    """The options that have been likeliest at some time, by their names."""
    values = [value for _, *both in question.history() for value in both if value is not None]
    peaks = {k: max(_height(value, k) for value in values) for k in range(len(question.ask.options))}
    names = {k: canvas.legible(question.ask.options[k], 24) for k in peaks}
    leaders = sorted(peaks, key=lambda k: -peaks[k])[: len(_OPTION_COLOURS)]
    return {k: names[k] if any(map(str.isalnum, names[k])) else f"Option {k + 1}" for k in sorted(leaders)}


def draw(wording: Wording) -> Figure:
    """The team and the trail over time: together for yes/no, and a panel each for a choice."""
    question = wording.question
    first, last = (question.history()[end][0] / DAY for end in (0, -1))
    stops = (
        question.resolution.at if question.resolution else min(wording.audience.now, question.closes or 1e99)
    )
    end = max(stops / DAY, last + max(_SHORTEST, (last - first) / 30))
    sides = (("Trail", 1, canvas.TRAIL), ("Team", 0, canvas.TEAM))
    curves = [(name, curve, colour) for name, side, colour in sides if (curve := _curve(question, side, end))]
    options = _options(question)
    count = len(curves) if options else 1
    figure = canvas.sheet(wording.terms, "How the forecast has moved", 5.2 + 1.6 * (count - 1))
    panels = figure.subplots(count, sharex=True, squeeze=False)[:, 0]
    key = {}
    for index, (name, curve, colour) in enumerate(curves):
        if options:
            panels[index].set_ylabel(name, weight="bold")
            for layer, (option, label) in enumerate(options.items()):
                key[option] = _plot(panels[index], curve, option, _OPTION_COLOURS[layer], layer), label
        else:
            key[index] = _plot(panels[0], curve, 0, colour, index), name
    for axes in panels:
        axes.set(xlim=(first - (end - first) / 50, end), ylim=(-0.02, 1.02), yticks=[0, 0.25, 0.5, 0.75, 1])
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
    canvas.date_axis(panels[-1], wording.terms, end - first)
    _annotate(panels[0], wording, list(options) or [0])
    handles, labels = zip(*key.values(), strict=True)
    panels[-1].legend(handles, labels, loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=3)
    return figure
