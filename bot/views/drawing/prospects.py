"""A decision's options side by side, and how their expected values have moved."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from bot.views.drawing import canvas
from bot.views.drawing.timeline import OPTION_COLOURS, Clock
from bot.views.words.figures import number, percent
from bot.views.words.lines import Wording
from bot.views.words.prospects import DecisionTerms
from core.entry import Prospects


def draw(wording: Wording) -> Figure:
    """A bar for each option's 90% range, above the history of the leading options if they have one."""
    question, terms = wording.question, wording.terms
    answer, history = question.latest.trail, [trail for *_, trail in question.history()]
    assert isinstance(answer, Prospects) and isinstance(terms, DecisionTerms)
    colours = dict(zip(sorted(answer.ranked[: len(OPTION_COLOURS)]), OPTION_COLOURS, strict=False))
    heights = [0.9 + 0.6 * len(answer.known), *([3.0] if len(history) > 1 else [])]
    figure = canvas.sheet(terms, "What each option would bring", 1 + sum(heights))
    bars, *below = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    amounts = FuncFormatter(lambda x, _: canvas.legible(terms, number(x, 4, question.unit)))
    _bars(bars, terms, answer, colours)
    bars.xaxis.set_major_formatter(amounts)
    for axes in below:
        clock = Clock(terms)
        for option, colour in colours.items():
            known = (each.known.get(option) if isinstance(each, Prospects) else None for each in history)
            means = [each.mean if each else math.nan for each in known]
            axes.step(clock.places, [*means, means[-1]], where="post", color=colour, linewidth=2.2)
        axes.set_ylabel("Expected value", weight="bold")
        axes.yaxis.set_major_formatter(FuncFormatter(amounts.func))
        axes.grid(axis="y")
        clock.label(axes)
    return figure


def _bars(axes: Axes, terms: DecisionTerms, answer: Prospects, colours: dict[int, str]) -> None:
    names = []
    for place, option in enumerate(answer.ranked):
        each, colour = answer.known[option], colours.get(option, canvas.MUTED)
        axes.hlines(place, each.q05, each.q95, color=colour, linewidth=14, alpha=0.35)
        axes.plot(each.mean, place, "o", color=colour, markersize=9)
        best = f", {percent(each.best)} best" if len(answer.known) > 1 else ""
        numbers = canvas.legible(terms, terms.amount(each.mean, each) + best)
        names.append(f"{canvas.legible(terms, terms.question.ask.options[option], 24)}\n{numbers}")
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.set_xlabel("Dot: expected value. Bar: 90% range", color=canvas.MUTED, size=9, loc="right")
    axes.locator_params(axis="x", nbins=6)
    axes.grid(axis="x")
