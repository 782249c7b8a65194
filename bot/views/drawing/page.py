"""What all pictures share: their look, and a heading, key, notes and footer around the plot."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from bot.views.drawing.lettering import FAMILY, Weight, width, wrapped
from bot.views.words.figures import local

TEAM, TRAIL, MUTED, GREY, INK = "#1264a3", "#d9730d", "#8a8a8f", "#616061", "#1d1c1d"
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.family": FAMILY,
    "font.size": 10,
    "text.color": INK,
    "axes.edgecolor": "#c9c9cc",
    "axes.labelcolor": GREY,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "grid.color": "#ececee",
    "ytick.left": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "legend.frameon": False,
}
BADGE: dict[str, Any] = {
    "size": 8,
    "weight": "bold",
    "color": "white",
    "ha": "center",
    "va": "center",
    "bbox": {"boxstyle": "circle,pad=0.28", "facecolor": INK, "edgecolor": "white"},
}
"""The look of a letter that ties a note to a place in the plot."""

# Lengths are in inches.
_WIDTH, _SLIDE_HEIGHT = 32 / 3, 6.0
_DPI, _SLIDE_DPI = 120, 180
_MARGIN, _ASIDE, _INDENT, _KEY_ROW, _KEY_MARK = 0.35, 3.1, 0.3, 0.24, 0.67
_NOTE_GAP = 0.12
_LEADING = 1.3 / 72
"""A line's height for each point of its type."""


class Note(NamedTuple):
    """An item beside the plot: what it is about, and some lines of detail. A `badge` stands before it."""

    about: str
    details: Sequence[str] = ()
    badge: str = ""


class Page:
    """A figure whose plot takes the room that the words leave. With no `height`, it is 1920 by 1080."""

    def __init__(self, title: str, subtitles: Sequence[str], footer: str, height: float | None) -> None:
        self._height = height or _SLIDE_HEIGHT
        self.figure = Figure((_WIDTH, self._height), _DPI if height else _SLIDE_DPI, layout="constrained")
        self._right, self._bottom, across = _WIDTH - _MARGIN, 0.45, _WIDTH - 2 * _MARGIN
        size = 17 if len(wrapped(title, across, 17, 2, "bold")) < 2 else 14
        top = self._write(_MARGIN, self._height - 0.28, wrapped(title, across, size, 3, "bold"), size, "bold")
        for subtitle in subtitles:
            top = self._write(_MARGIN, top - 0.04, wrapped(subtitle, across, 11, 2), 11, colour=GREY)
        self._top = top - 0.2
        self._write(_MARGIN, 0.33, wrapped(footer, across, 8.5), 8.5, colour=GREY)
        self._fit()

    def _write(
        self,
        x: float,
        top: float,
        lines: list[str],
        size: float,
        weight: Weight = "normal",
        colour: str = INK,
    ) -> float:
        """Write lines downward from some height, and return where they end."""
        for line in lines:
            top -= size * _LEADING
            baseline = (top + size * _LEADING / 4) / self._height
            self.figure.text(x / _WIDTH, baseline, line, size=size, weight=weight, color=colour)
        return top

    def _fit(self) -> None:
        across, up = (self._right - _MARGIN) / _WIDTH, (self._top - self._bottom) / self._height
        rect = _MARGIN / _WIDTH, self._bottom / self._height, across, up
        self.figure.get_layout_engine().set(rect=rect, hspace=0.05)  # type: ignore[union-attr, call-arg]

    def key(self, entries: Sequence[tuple[Artist, str]]) -> None:
        """Put a legend under the plot, in one row or two. Its labels must be drawable."""
        across = _WIDTH - 2 * _MARGIN
        columns, room = len(entries), across
        if sum(width(label, 10) + _KEY_MARK for _, label in entries) > across:
            columns = math.ceil(len(entries) / 2)
            room = across / columns - _KEY_MARK
        self.figure.legend(
            [mark for mark, _ in entries],
            ["".join(wrapped(label, room, 10)) for _, label in entries],
            loc="lower left",
            bbox_to_anchor=(_MARGIN / _WIDTH, self._bottom / self._height),
            ncols=columns,
            borderpad=0,
            borderaxespad=0,
        )
        self._bottom += _KEY_ROW * math.ceil(len(entries) / columns) + 0.05
        self._fit()

    def aside(self, heading: str, notes: Sequence[Note]) -> int:
        """List notes to the right of the plot, after any `key`. Returns how many there was room for."""
        if not notes:
            return 0
        left = self._right - _ASIDE
        self._right = left - 0.3
        self._fit()
        top = self._write(left, self._top, [heading], 10.5, "bold") - 0.1
        x = left + (_INDENT if notes[0].badge else 0)
        room = left + _ASIDE - x
        details = [[line for each in note.details for line in wrapped(each, room, 9, 3)] for note in notes]
        for most in 3, 2, 1:
            abouts = [wrapped(note.about, room, 10, most) for note in notes]
            heights = [(10 * len(a) + 9 * len(d)) * _LEADING for a, d in zip(abouts, details, strict=True)]
            if sum(heights) + _NOTE_GAP * (len(notes) - 1) <= top - self._bottom:
                break
        for shown, note in enumerate(notes):
            if top - heights[shown] < self._bottom:
                return shown
            if note.badge:
                self.figure.text((left + 0.1) / _WIDTH, (top - 0.09) / self._height, note.badge, **BADGE)
            top = self._write(x, top, abouts[shown], 10)
            top = self._write(x, top, details[shown], 9, colour=GREY) - _NOTE_GAP
        return len(notes)


def as_of(now: float, zone: str) -> str:
    """A picture's date. It always has the year, since a picture is kept."""
    today = local(now, zone)
    return f"As of {today:%b} {today.day}, {today.year}"
