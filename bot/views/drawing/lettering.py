"""Fitting words into a picture: only the characters that the font has, in lines of a given width."""

import re
import textwrap
from itertools import groupby
from typing import Literal

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path

from bot.blocks import clip
from bot.markup import with_emoji

FAMILY = "DejaVu Sans"
"""It comes with matplotlib, so a picture is the same on every machine."""
Weight = Literal["normal", "bold"]

_GAP = "…"
_GAPS = re.compile(rf"{_GAP}(?:\s*{_GAP})+")
_POINTS_PER_INCH = 72
_LONGEST = 400  # characters


def drawable(text: str) -> str:
    """Text on one line, without the symbols that the font lacks, and with an ellipsis for letters it lacks.

    >>> drawable("Ship :rocket: to 東京 by May")
    'Ship to … by May'
    """
    fonts = [
        get_font(findfont(FontProperties(family=FAMILY, weight=weight))) for weight in ("normal", "bold")
    ]

    def is_known(character: str) -> bool:
        return character.isspace() or all(font.get_char_index(ord(character)) for font in fonts)

    kept = ""
    for known, run in groupby(with_emoji(text), is_known):
        if known:
            kept += "".join(run)
        elif any(map(str.isalnum, run)):
            kept += _GAP
    return " ".join(_GAPS.sub(_GAP, kept).split())


def is_readable(text: str) -> bool:
    """Whether the font has most of its letters.

    >>> is_readable("Ship to 東京"), is_readable("v2は三月までに出荷されますか"), is_readable(":rocket:")
    (True, False, False)
    """
    letters, drawn = (sum(map(str.isalnum, each)) for each in (with_emoji(text), drawable(text)))
    return 2 * drawn > letters


def width(line: str, size: float, weight: Weight = "normal") -> float:
    """How many inches a line of drawable text takes."""
    font = FontProperties(family=FAMILY, size=size, weight=weight)
    return float(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] / _POINTS_PER_INCH)


def wrapped(text: str, inches: float, size: float, most: int = 1, weight: Weight = "normal") -> list[str]:
    """Drawable text in at `most` so many lines, none of them wider than so many inches."""
    text = clip(drawable(text), _LONGEST)
    lines, letters = [text] if text else [], len(text)
    while letters > 1 and (widest := max(width(line, size, weight) for line in lines)) > inches:
        letters = max(1, min(letters - 1, int(max(map(len, lines)) * inches / widest)))
        lines = textwrap.wrap(text, letters)
        if len(lines) > most:
            lines[most - 1 :] = [" ".join(lines[most - 1 :])[: letters - 1].rstrip() + _GAP]
    return lines
