"""A decision's options side by side, and how their expected values have moved."""

import math

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from bot.blocks import text_of
from bot.views.drawing import reasons
from bot.views.drawing.canvas import Canvas
from bot.views.drawing.lettering import wrapped
from bot.views.drawing.page import GREY, INK, MUTED, Note
from bot.views.drawing.timeline import OPTION_COLOURS, TimeAxis
from bot.views.words.figures import number, percent
from bot.views.words.links import part_row
from bot.views.words.prospects import DecisionTerms
from core.entry import Prospects
from core.statements import Payoff

_ON_A_SLIDE, _WITH_PAYOFFS = 7, 4  # options


def draw(canvas: Canvas) -> Figure:
    """A bar for each option's 90% range and, except on a slide, any history of the leading options."""
    question, terms = canvas.question, canvas.terms
    answer, history = question.latest.trail, [trail for *_, trail in question.history()]
    assert isinstance(answer, Prospects) and isinstance(terms, DecisionTerms)
    colours = dict(zip(sorted(answer.ranked[: len(OPTION_COLOURS)]), OPTION_COLOURS, strict=False))
    shown = answer.ranked[:_ON_A_SLIDE] if canvas.slide else answer.ranked
    has_history = len(history) > 1 and not canvas.slide
    heights = [0.3 + 0.55 * len(shown), *([2.0] if has_history else [])]
    subject = "What each option would bring"
    if len(shown) < len(answer.known):
        subject += f" (the best {len(shown)} of {len(answer.known)})"
    page = canvas.page(subject, 1.8 + sum(heights) + 0.9 * len(heights))
    bars, *below = page.figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    amounts = FuncFormatter(lambda x, _: canvas.legible(number(x, 4, question.unit)))
    key = _bars(bars, canvas, terms, answer, {option: colours.get(option, MUTED) for option in shown})
    bars.xaxis.set_major_formatter(amounts)
    for axes in below:
        clock = TimeAxis(terms)
        for option, colour in colours.items():
            known = (each.known.get(option) if isinstance(each, Prospects) else None for each in history)
            means = [each.mean if each else math.nan for each in known]
            axes.step(clock.places, [*means, means[-1]], where="post", color=colour, linewidth=2.2)
        axes.set_title("How the expected values have moved", color=GREY)
        axes.yaxis.set_major_formatter(FuncFormatter(amounts.func))
        axes.grid(axis="y")
        clock.label(axes)
    page.key(key)
    if canvas.slide:
        page.aside("What it rests on", _notes(canvas, shown))
    return page.figure


def _bars(
    axes: Axes, canvas: Canvas, terms: DecisionTerms, answer: Prospects, colours: dict[int, str]
) -> list[tuple[Artist, str]]:
    """Draw the options that have `colours`, and return the key to the marks."""
    names = []
    for place, (option, colour) in enumerate(colours.items()):
        each = answer.known[option]
        axes.hlines(place, each.q05, each.q95, color=colour, linewidth=14, alpha=0.35)
        axes.plot(each.mean, place, "o", color=colour, markersize=9)
        best = f", {percent(each.best)} likely best" if len(answer.known) > 1 else ""
        name = "".join(wrapped(canvas.legible(terms.question.ask.options[option]), 2.2, 10))
        names.append(f"{name}\n{canvas.legible(terms.amount(each.mean, each) + best)}")
    axes.set_yticks(range(len(names)), names, color=INK)
    axes.set_ylim(len(names) - 0.4, -0.6)
    unit = canvas.legible(terms.question.unit)
    axes.set_xlabel(f"What it would bring ({unit})" if unit else "What it would bring")
    axes.locator_params(axis="x", nbins=5 if canvas.slide else 6)
    axes.grid(axis="x")
    dot, bar = (
        Line2D([], [], color=GREY, marker="o", linestyle=""),
        Patch(color=GREY, alpha=0.35, linewidth=0),
    )
    return [(dot, "Expected value: the average outcome"), (bar, "90% likely range")]


def _notes(canvas: Canvas, options: list[int]) -> list[Note]:
    """The reason for any choice, the leading options' payoffs, and the questions in those."""
    audience, question, notes = canvas.wording.audience, canvas.question, []
    if question.resolution and (reason := canvas.quoted(audience.label(question, question.resolution, 300))):
        notes.append(
            Note(canvas.legible(canvas.terms.ending(question.resolution.statement.outcome)), [reason])
        )
    payoffs = {line.statement.option: line for line in question.trail.having(Payoff)}
    lines = [payoffs[option] for option in options[:_WITH_PAYOFFS] if option in payoffs]
    for line in lines:
        name = canvas.legible(question.ask.options[line.statement.option])
        notes.append(Note(name, [reasons.words_of(canvas, line)]))
    for reference in dict.fromkeys(each for line in lines for each in line.statement.references()):
        notes.append(Note(canvas.quoted(text_of(part_row(audience, question, reference)))))
    return notes
