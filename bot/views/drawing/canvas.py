"""What all pictures share: their look, their heading, and axes of dates."""

import re
from typing import Any
from zoneinfo import ZoneInfo

from matplotlib import dates, font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from bot.blocks import clip
from bot.markup import CHANNEL, PERSON, with_emoji
from bot.views.cards.card import summary
from bot.views.words.figures import day, local
from bot.views.words.terms import Terms
from core.entry import DAY

TEAM, TRAIL, MUTED, INK = "#1264a3", "#d9730d", "#8a8a8f", "#1d1c1d"
WIDTH = 9.0
_OPTION_IN_GISTS = 30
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


def _drawable(text: str) -> str:
    font = font_manager.get_font(font_manager.findfont(STYLE["font.family"]))
    return "".join(c for c in with_emoji(text) if c.isspace() or font.get_char_index(ord(c)))


def legible(terms: Terms, text: str, most: int = 200) -> str:
    """Text without the characters that the font lacks. An option that would lose letters goes by number.

    So does one that mentions a person or a channel, since a name in a picture could never be erased.
    """
    names = dict(enumerate(terms.question.ask.options, 1))
    for number in sorted(names, key=lambda number: -len(names[number])):
        letters = "".join(filter(str.isalnum, names[number]))
        mentions = PERSON.search(names[number]) or CHANNEL.search(names[number])
        if mentions or _drawable(letters) != letters or not _drawable(names[number]).strip():
            for spelled in names[number], clip(names[number], _OPTION_IN_GISTS):
                text = text.replace(spelled, f"Option {number}")
    return clip(_drawable(text), most)


def sheet(terms: Terms, subject: str, height: float) -> Figure:
    """An empty figure, headed by the question's number and where it stands."""
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    figure.get_layout_engine().set(rect=(0.01, 0.01, 0.98, 0.99 - 0.7 / height))  # type: ignore[union-attr, call-arg]
    figure.text(0.02, 1 - 0.33 / height, f"Q{terms.question.id} · {subject}", size=14, weight="bold")
    figure.text(
        0.02, 1 - 0.6 / height, legible(terms, _SECTION.sub("  |  ", summary(terms)), 115), color="#616061"
    )
    return figure


def moment(terms: Terms, at: float, *, timed: bool) -> str:
    """An instant, in days since 1970, as a label on the question's own calendar."""
    seconds, zone = round(at * DAY), terms.question.zone
    return day(seconds, zone, terms.now) + (f"\n{local(seconds, zone):%H:%M}" if timed else "")


def date_axis(axes: Axes, terms: Terms, days: float) -> None:
    """Label an axis of days since 1970, which spans so many."""
    zone = ZoneInfo(terms.question.zone)
    axes.xaxis.set(
        major_locator=dates.AutoDateLocator(zone, minticks=3, maxticks=7),  # type: ignore[no-untyped-call]
        major_formatter=FuncFormatter(lambda x, _: moment(terms, x, timed=days < _TIMES_SHOWN_UNDER)),
    )
