"""A trail's mean in words. A typed range's heavy tail has no mean, which is no reason to call it infinite."""

from bot.views.words.figures import digits_for, number
from core import quantity
from core.entry import Interval
from core.question import Question


def _trimmed(question: Question, trail: Interval) -> str:
    mean = quantity.trimmed_mean(question.trail, question.kind.scale)
    return "" if mean is None else number(mean, digits_for(mean, trail.q95 - trail.q05), question.unit)


def briefly(question: Question, trail: Interval) -> str:
    """What follows the word "mean" in a list."""
    if trail.mean is not None:
        return number(trail.mean, 3, question.unit)
    trimmed = _trimmed(question, trail)
    return f"{trimmed} without its extremes" if trimmed else "infinite"


def sentence(question: Question, trail: Interval) -> str:
    """The same, spelled out."""
    if trail.mean is not None:
        return f"The mean is {number(float(f'{trail.mean:.4g}'), 12, question.unit)}."
    if trimmed := _trimmed(question, trail):
        return f"The mean is about {trimmed}, leaving out the most extreme 1% at each end."
    return "The mean is infinite, because the tail is so heavy."


def aside(question: Question, value: Interval) -> str:
    """The mean, to follow a median and an interval, if it tells another story."""
    if value.mean is None or abs(value.mean - value.median) < (value.q95 - value.q05) / 20:
        return ""
    return f", with an average of {briefly(question, value)}"
