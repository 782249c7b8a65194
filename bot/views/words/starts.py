"""How the steps, risks and paths of a yes/no question bear on where its trail starts."""

from bot.views.words.figures import in_a_list, percent
from core.base_rates import Opening
from core.kinds import YesNo
from core.question import Question

_BOUNDS = {
    "step": "The start is held down to {p} by e{number}: it cannot be likelier than its weakest step.",
    "risk": "The start is held down to {p} by e{number}: that risk alone leaves no more.",
    "path": "The start is held up to {p} by e{number}: that way to yes alone gives as much.",
}


def opening_of(question: Question) -> Opening | None:
    """How a yes/no trail starts, provided that this explains the number which is shown."""
    shown = question.latest.trail
    if not isinstance(question.kind, YesNo) or shown is None or question.trail_value() != shown:
        return None
    return question.kind.opening(question.trail)


def held(opening: Opening | None) -> str:
    """Which single part sets the start, if one does."""
    if opening is None or opening.bound is None:
        return ""
    p, line = opening.bound
    return _BOUNDS[line.statement.role].format(p=percent(p), number=line.number)


def parts_note(opening: Opening | None) -> str:
    """What the parts come to beside the other starting points. Nothing, unless there are both."""
    if opening is None or opening.whole is None or not opening.anchors:
        return ""
    if opening.bound:
        return held(opening)
    whole, start = opening.whole, percent(opening.p)
    roles = {line.statement.role for line in whole.lines}
    names = in_a_list([f"{role}s" for role in ("step", "risk", "path") if role in roles])
    come_to = f"The {names} come to {percent(whole.p)}"
    if opening.whole_weight:
        return f"{come_to}. Averaged with the other starting points, that makes a start of {start}."
    if whole.weight_down:
        return f"{come_to}. The start stays at {start}: listing what can go wrong cannot make it likelier."
    return f"{come_to}. The start stays at {start}: listing ways to yes cannot make it less likely."
