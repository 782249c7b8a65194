"""One person's calibration: how often things happened, against how likely they said they were."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bot.blocks import text_of
from bot.views.audience import Audience
from bot.views.drawing.page import GREY, MUTED, TEAM, TRAIL, Note, Page, as_of
from bot.views.pages.record import Record
from core import calibration
from core.calibration import Bin
from core.track_record import PROMISED

_HOW_TO_READ = (
    Note("Each dot is a group of similar forecasts.", ["The number beside it is how many."]),
    Note("On the dashed line, things happened just as often as forecast."),
    Note(
        "Each bar shows how far luck could have moved its dot.",
        ["It is a 90% interval, and shrinks as more questions resolve."],
    ),
)


def _dots(axes: Axes, bins: list[Bin], colour: str, marker: str, *, leftward: bool = False) -> Artist:
    """Each group with its interval and its count."""
    for each in bins:
        axes.plot([each.said] * 2, each.interval, color=colour, alpha=0.3, linewidth=6, solid_capstyle="butt")
        axes.annotate(
            f"{each.count:,}",
            (each.said, each.happened),
            (-9 if leftward else 9, 0),
            textcoords="offset points",
            ha="right" if leftward else "left",
            va="center",
            size=9,
            color=colour,
        )
    said, happened = [each.said for each in bins], [each.happened for each in bins]
    return axes.plot(said, happened, marker, color=colour, markersize=10, markeredgecolor="white")[0]


def draw(audience: Audience, record: Record) -> Figure:
    """Groups of forecasts around the diagonal. A 90% range counts as a forecast that it would hold."""
    total = record.total
    assert audience.viewer and total
    dated = as_of(audience.now, audience.store.people.get(audience.viewer).zone)
    title = f"Calibration of {audience.name(audience.viewer)}’s forecasts"
    page = Page(title, [text_of(record.finding())], f"{text_of(record.summary())} · {dated}", None)
    axes, key = page.figure.subplots(), []
    (diagonal,) = axes.plot([0, 1], [0, 1], "--", color=MUTED, linewidth=1.2)
    if groups := calibration.grouped(record.bins, calibration.BINS):
        key.append((_dots(axes, groups, TEAM, "o"), "Yes/no and choice forecasts"))
    if total.ranges:
        ranges = Bin(PROMISED, PROMISED, total.ranges, total.ranges, PROMISED, total.held / total.ranges)
        key.append((_dots(axes, [ranges], TRAIL, "D", leftward=True), "90% ranges for numbers and dates"))
    corner: dict[str, Any] = {"color": GREY, "size": 9, "style": "italic"}
    axes.annotate("Happened more often than forecast", (0, 1.05), **corner)
    axes.annotate("Happened less often than forecast", (1, -0.08), ha="right", **corner)
    axes.set(xlim=(-0.04, 1.06), ylim=(-0.11, 1.1), xlabel="The chance given", ylabel="How often it happened")
    for axis in axes.xaxis, axes.yaxis:
        axis.set(ticks=[0, 0.25, 0.5, 0.75, 1], major_formatter=PercentFormatter(1))
    axes.grid()
    page.key([*key, (diagonal, "Perfect calibration")])
    notes = list(_HOW_TO_READ)
    if total.brier is not None:
        scale = "0 is perfect, and always saying 50% gets 0.25."
        notes.append(Note(f"Average error (Brier score): {total.brier:.3f}", [scale]))
    page.aside("How to read this", notes)
    return page.figure
