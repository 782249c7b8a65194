"""What all pictures share: their look, their heading, and axes of dates."""

import re
from typing import Any
from zoneinfo import ZoneInfo

from matplotlib import dates, font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from bot.views.blocks import clip
from bot.views.card import summary
from bot.views.figures import day, local
from bot.views.values import Terms
from core.entry import DAY

TEAM, TRAIL, MUTED, INK = "#1264a3", "#d9730d", "#8a8a8f", "#1d1c1d"
WIDTH = 9.0
_SECTION = re.compile(" · (?=Team |Trail )")
_TIMES_SHOWN_UNDER = 4  # days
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
    figure.text(0.02, 1 - 0.6 / height, legible(_SECTION.sub("  |  ", summary(terms)), 115), color="#616061")
    return figure


def date_axis(axes: Axes, terms: Terms, days: float) -> None:
    """Label an axis of days since 1970, which spans so many, on the question's own calendar."""
    zone = terms.question.zone

    def label(x: float, _: int) -> str:
        at = round(x * DAY)
        return day(at, zone, terms.now) + f"\n{local(at, zone):%H:%M}" * (days < _TIMES_SHOWN_UNDER)

    locator = dates.AutoDateLocator(ZoneInfo(zone), minticks=3, maxticks=7)  # type: ignore[no-untyped-call]
    axes.xaxis.set(major_locator=locator, major_formatter=FuncFormatter(label))
