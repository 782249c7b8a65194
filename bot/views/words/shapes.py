"""Which distribution a range, a family or some past cases were taken for, in words."""

from bot.views.words.figures import percent
from core import statements as s
from core.inference import Mixture
from core.scales import Scale

_ABOUT_EVEN = 0.7


def shape_name(shape: s.Shape, scale: Scale) -> str:
    """What follows "read as"."""
    match shape:
        case s.Family():
            parameters = " ".join(f"{name} {value:.6g}" for name, value in shape.parameters.items())
            return f"{shape.name} {parameters}"
        case s.Range():
            return _of_a_range(shape, scale)
        case s.Formula():
            return "a formula"
        case s.PastCases():
            return _of_cases(shape, scale)


def plainly(shape: s.Shape, scale: Scale) -> str:
    """How a start was read, with no distribution named. Nothing, if it could be read in only one way."""
    if isinstance(shape, s.Range):
        return "read as a range that you are 90% sure of"
    return f"read as {_of_cases(shape, scale)}" if isinstance(shape, s.PastCases) else ""


def _of_a_range(shape: s.Range, scale: Scale) -> str:
    if scale.name != "plain" and not shape.named:
        return f"a 90% range for a {scale.name}"
    if shape.heavy:
        return "a 90% range with heavy tails" + (", in logs" if shape.log else "")
    return ("lognormal" if shape.log else "normal") + (", skewed" if shape.median is not None else "")


def _of_cases(past: s.PastCases, scale: Scale) -> str:
    if len(set(past.cases)) == 1:
        return "most likely the same again"
    if past.trend and (past.weighed or scale.name != "plain"):
        return _of_a_trend(past, scale)
    return "one more case like these, with room for a surprise"


def _of_a_trend(past: s.PastCases, scale: Scale) -> str:
    """Which of the two models the cases favour, and by how much."""
    found = scale.distribution(past)
    if not isinstance(found, Mixture):
        return "a straight line"
    names = "a straight line", "an S-curve" if scale.name == "share" else "a steady percentage change"
    (weight, favoured), (rest, other) = sorted(zip(found.weights, names, strict=True), reverse=True)
    if weight < _ABOUT_EVEN:
        return f"{favoured} or {other}, which fit about as well: {percent(weight)} to {percent(rest)}"
    return f"{favoured}, which the cases favour over {other} at {percent(weight)}"
