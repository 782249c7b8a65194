"""What all pictures share: their look, their heading, and axes of dates."""

from typing import Any
from zoneinfo import ZoneInfo

from matplotlib import dates, font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bot.views.blocks import clip
from bot.views.card import summary
from bot.views.values import Terms

TEAM, TRAIL, MUTED, INK = "#1264a3", "#d9730d", "#8a8a8f", "#1d1c1d"
WIDTH = 9.0
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.family": "DejaVu Sans",
    "font.size": 10,
    "text.color": INK,
    "savefig.dpi": 130,
    "axes.edgecolor": "#c9c9cc",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "grid.color": "#ececee",
    "ytick.left": False,
    "xtick.color": "#616061",
    "ytick.color": "#616061",
    "legend.frameon": False,
}


def legible(text: str, most: int = 200) -> str:
    """Text without the characters that the font lacks, which would be drawn as boxes."""
    font = font_manager.get_font(font_manager.findfont(STYLE["font.family"]))
    return clip("".join(c for c in text if c.isspace() or font.get_char_index(ord(c))), most)


def sheet(terms: Terms, subject: str, height: float) -> Figure:
    """An empty figure, headed by the question's number and where it stands."""
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    figure.get_layout_engine().set(rect=(0.01, 0.01, 0.98, 0.99 - 0.7 / height))  # type: ignore[union-attr, call-arg]
    figure.text(0.02, 1 - 0.33 / height, f"Q{terms.question.id} · {subject}", size=14, weight="bold")
    figure.text(0.02, 1 - 0.6 / height, legible(summary(terms), 115), color="#616061")
    return figure


def date_axis(axes: Axes, zone: str) -> None:
    """Label an axis of days since 1970 as dates on someone's calendar."""
    locator = dates.AutoDateLocator(ZoneInfo(zone), minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
    formats = ["%Y", "%b", "%b %d", "%H:%M", "%H:%M", "%H:%M:%S"]
    zeros = ["", "%b %Y", "%b %d", "%b %d", "%H:%M", "%H:%M"]
    offsets = ["", "%Y", "%Y", "%b %d, %Y", "%b %d, %Y", "%b %d, %Y"]
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(
        dates.ConciseDateFormatter(locator, ZoneInfo(zone), formats, offsets, zeros)  # type: ignore[no-untyped-call]
    )
