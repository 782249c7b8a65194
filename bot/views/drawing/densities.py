"""A number or date question: the prior, the estimates, the posterior and the team, on one axis."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator, PercentFormatter

from bot.views.drawing import reasons
from bot.views.drawing.beliefs import Bar, Belief, beliefs_of, estimates_of
from bot.views.drawing.canvas import MEANINGS, Canvas, date_axis
from bot.views.drawing.lettering import wrapped
from bot.views.drawing.page import GREY, INK, Note
from bot.views.words.figures import percent
from bot.views.words.values import Amounts
from core.entry import Interval
from core.inference.distribution import Lump
from core.question import Question
from core.recalculation import is_outdated, team_is_narrowed
from core.scales import Scale
from core.statements import Estimate, Observed

_LOG_FROM = 15
_REACH = 6
"""How many of the answer's own widths the axis may stretch, to take in a wide prior or a stray estimate."""
_LOWEST_PEAK = 0.2
_MOST_COLUMNS = 40
_NOTABLE = 0.1
_FIRST_DAY, _LAST_DAY = -300_000.0, 2_000_000.0
"""Well inside the calendar, since matplotlib puts ticks beyond an axis's ends."""
_MOST_DIGITS = 150
_LABEL_WIDTH = 5.0  # inches


def _is_logarithmic(beliefs: list[Belief], marks: list[float]) -> bool:
    """Whether all is positive, and an answer or the gap between two middles spans orders of magnitude."""
    middles = [b.quantiles[2] for b in beliefs] + marks
    if min(middles + [b.quantiles[0] for b in beliefs]) <= 0:
        return False
    spreads = [b.quantiles[-2] / b.quantiles[1] for b in beliefs if b.name != "Prior"]
    return max(*spreads, max(middles) / min(middles)) > _LOG_FROM


def _span(beliefs: list[Belief], marks: list[float], *, log: bool, dates: bool) -> tuple[float, float]:
    """The axis's ends. The answers are always in view; the prior and the marks, if they are near enough."""
    along = math.log10 if log else float
    answers = np.array([[along(x) for x in b.quantiles] for b in beliefs if b.name != "Prior"])
    (least, low), (high, most) = answers.min(axis=0)[:2], answers.max(axis=0)[-2:]
    if low == high and not log:  # one value holds nearly all the chance, as when every part has resolved
        room = 7 if dates else abs(low) / 2 or 1
        low, high = low - room, high + room
        least, most = min(least, low), max(most, high)
    width = max(high - low, 1e-12 * abs(high), 1e-200)
    reach = math.inf if log else _REACH * width
    others = [along(x) for x in (*beliefs[0].quantiles[1:-1], *marks) if x > 0 or not log]
    shown = [max(least, low - width / 2), min(most, high + width / 2)]
    shown += [x for x in others if low - reach <= x <= high + reach]
    margin = max(max(shown) - min(shown), width) / 25
    ends = np.array([min(shown) - margin, max(shown) + margin])
    start, end = 10 ** ends.clip(-_MOST_DIGITS, _MOST_DIGITS) if log else ends
    return float(start), float(end)


def _spikes(belief: Belief, low: float, high: float) -> dict[Lump, float]:
    """The chance of each single value that has its own, and is too narrow to draw as part of a curve."""
    narrow = (lump for lump in belief.shape.lumps if lump.end - lump.start < (high - low) / 200)
    return {lump: float(belief.shape.cdf(lump.end) - belief.shape.cdf(lump.start)) for lump in narrow}


def _curves(axes: Axes, beliefs: list[Belief], low: float, high: float, *, log: bool) -> None:
    """Densities along the axis as drawn. One too flat to see beside the others is raised."""
    spaced = np.geomspace if log else np.linspace
    bulks = [(max(b.quantiles[0], low), min(b.quantiles[-1], high)) for b in beliefs]
    xs = np.unique(
        np.concatenate([spaced(*ends, 300) for ends in [(low, high), *bulks] if ends[0] < ends[1]])
    )
    for lump in (lump for belief in beliefs for lump in _spikes(belief, low, high)):
        xs = xs[(xs < lump.start) | (xs > lump.end)]
    logs = [np.nan_to_num(b.shape.logpdf(xs) + (np.log(xs) if log else 0), nan=-1e300) for b in beliefs]
    inside = [(xs >= b.quantiles[1]) & (xs <= b.quantiles[-2]) for b in beliefs]
    peaks = [float((own[bulk] if bulk.any() else own).max()) for own, bulk in zip(logs, inside, strict=True)]
    for belief, own, peak in zip(beliefs, logs, peaks, strict=True):
        top = min(max(peaks), peak - math.log(_LOWEST_PEAK))
        heights = np.exp(np.clip(own, top - 50, top + 1) - top)
        prior, spikes = belief.name == "Prior", _spikes(belief, low, high)
        for lump, chance in spikes.items():
            axes.plot([lump.value] * 2, [0, chance], color=belief.colour, marker="o", markevery=[1])
            if chance >= _NOTABLE:
                axes.text(lump.value, chance, f"  {percent(chance)}", color=belief.colour, size=9)
        heights *= max(0, 1 - sum(spikes.values()))
        style: dict[str, Any] = {"linestyle": "--", "zorder": 3} if prior else {}
        axes.plot(xs, heights, color=belief.colour, linewidth=2, label=MEANINGS[belief.name], **style)
        axes.fill_between(xs, heights, color=belief.colour, alpha=0.05 if prior else 0.14, linewidth=0)
    axes.set(ylim=(0, 1.12), yticks=[])
    axes.set_title("How likely each answer is: higher is likelier", color=GREY)


def _columns(axes: Axes, beliefs: list[Belief], scale: Scale, low: float, high: float) -> None:
    """The chance of each whole number, with the beliefs side by side."""
    counts, width = np.arange(math.ceil(low), math.floor(high) + 1.0), 0.8 / len(beliefs)
    edges = [scale.edge("below", counts[0]), *(counts + 0.5)]
    for place, belief in enumerate(beliefs):
        chances = belief.shape.chances(edges)
        middles = counts - 0.4 + (place + 0.5) * width
        alpha = 0.45 if belief.name == "Prior" else 0.9
        axes.bar(middles, chances, 0.9 * width, color=belief.colour, alpha=alpha, label=MEANINGS[belief.name])
    axes.set_title("The chance of each answer", color=GREY)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))


def _bars(axes: Axes, bars: list[Bar], low: float, high: float) -> None:
    for row, bar in enumerate(bars):
        start, middle, end = (min(max(x, low), high) for x in (bar.low, bar.middle, bar.high))
        axes.plot([start, end], [row, row], color=bar.colour, linewidth=3, solid_capstyle="butt")
        marker = "<" if bar.middle < low else ">" if bar.middle > high else "o"
        axes.plot(middle, row, marker, color=bar.colour, markersize=8, markeredgecolor="white", clip_on=False)
    axes.set_yticks(range(len(bars)), [bar.name for bar in bars], size=9)
    axes.set_ylim(len(bars) - 0.4, -0.6)
    axes.set_title("Best guess (the median) and 90% likely range", color=GREY)


def _number_axis(axes: Axes, canvas: Canvas, words: Amounts, low: float, high: float, *, log: bool) -> None:
    if log:
        axes.set_xscale("log")
        subs = (1, 3) if high / low < 3000 else (1,)
        axes.xaxis.set_major_locator(LogLocator(subs=subs, numticks=8))
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        longest = max(len(words.amount(x, (high - low) / 10)) for x in (low, high))
        most, whole = (
            max(2, min(8, (40 if canvas.slide else 55) // longest)),
            bool(words.question.kind.scale.grain),
        )
        axes.xaxis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1))

    def label(x: float, _: int) -> str:
        step = 0 if log else (high - low) / 10
        return canvas.legible(words.amount(x if abs(x) > 1e-9 * step else 0, step))

    axes.xaxis.set_major_formatter(FuncFormatter(label))


def _axis_label(question: Question, subject: str, beliefs: list[Belief], estimates: int, *, log: bool) -> str:
    """What the axis shows, and what a reader must know so as not to misread it."""
    never = any(getattr(value, "never", 0) for value in (question.latest.team, question.latest.trail))
    seen = len(question.trail.having(Estimate) + question.trail.having(Observed))
    notes = [
        subject + (", given that it happens" if never else "") + (", on a logarithmic scale" if log else "")
    ]
    if seen > estimates:
        notes.append(f"The latest {estimates} of {seen} estimates")
    if question.ask.scale == "share":  # a curve cannot show the chance of exactly 0% or 100%
        for belief in beliefs[-2:]:
            for end, chance in ("0%", float(belief.shape.cdf(0))), ("100%", float(belief.shape.sf(100))):
                if chance >= _NOTABLE:
                    notes.append(f"{belief.name}: {percent(chance)} on exactly {end}")
    if team_is_narrowed(question):
        notes.append("The team's curve is given what has been ruled out")
    if question.resolution and is_outdated(question):
        notes.append("The curves follow newer rules than the numbers that it was resolved with")
    return "\n".join(wrapped(" · ".join(notes), _LABEL_WIDTH, 10, 4))


def draw(canvas: Canvas) -> Figure:
    """Curves above, and below them each one's interval beside the estimates'."""
    question, words = canvas.question, canvas.terms
    assert isinstance(words, Amounts)
    beliefs, estimates, dates = beliefs_of(question), estimates_of(canvas), words.on_calendar
    bars = [Bar(b.name, b.colour, *b.quantiles[1:-1]) for b in beliefs]
    first = int(bars[0].name == "Prior")
    bars[first:first] = estimates
    outcome = question.resolution.statement.outcome if question.resolution else ""
    happened = [] if isinstance(outcome, str) else [float(outcome)]
    log = not dates and _is_logarithmic(beliefs, [bar.middle for bar in estimates] + happened)
    low, high = _span(beliefs, [x for bar in estimates for x in bar[2:]] + happened, log=log, dates=dates)
    scale = question.kind.scale
    low, high = max(low, scale.low), min(high, scale.high)
    in_columns = scale.grain and high - low <= _MOST_COLUMNS and high < 1e9
    if in_columns:
        log, low, high = False, max(math.floor(low), scale.low) - 0.6, math.ceil(high) + 0.6
    if dates:
        low, high = min(max(low, _FIRST_DAY), _LAST_DAY - 1), max(min(high, _LAST_DAY), _FIRST_DAY + 1)
    subject = (
        "Before and after the evidence" if first else "When it may happen" if dates else "What it may be"
    )
    rows = 0.3 * len(bars) + 0.2
    page = canvas.page(subject, 5.2 + rows)
    above, below = page.figure.subplots(2, sharex=True, height_ratios=(2.4, rows))
    if dates:
        date_axis(below, words, high - low)
    else:
        _number_axis(below, canvas, words, low, high, log=log)
    below.set_xlim(low, high)
    if in_columns:
        _columns(above, beliefs, scale, low, high)
    else:
        _curves(above, beliefs, low, high, log=log)
    _bars(below, bars, low, high)
    for x in happened:
        label = "Outcome" if low <= x <= high else "Outcome (off the scale)"
        above.axvline(x, color=INK, linestyle=":", label=label)
        below.axvline(x, color=INK, linestyle=":")
    for axes in above, below:
        axes.grid(axis="x")
    above.tick_params(bottom=False)
    unit = canvas.legible(question.unit)
    measure = "The date" if dates else f"The answer ({unit})" if unit else "The answer"
    below.set_xlabel(_axis_label(question, measure, beliefs, len(estimates), log=log))
    page.key(list(zip(*above.get_legend_handles_labels(), strict=True)))
    if canvas.slide:
        page.aside(reasons.HEADING, [_note(canvas, words, each) for each in reasons.biggest(question)])
    return page.figure


def _note(canvas: Canvas, words: Amounts, reason: reasons.SlideReason) -> Note:
    before, after, change = reason.before, reason.line.trail, ""
    if isinstance(before, Interval) and isinstance(after, Interval):
        was, now = words.middle(before), words.middle(after)
        change = f"still {now}" if was == now else f"{was} → {now}"
    return reasons.note(canvas, reason, change)
