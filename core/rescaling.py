"""Whether all that has been said of a number can be read on another scale."""

from core import quantity
from core import statements as s
from core.kinds import KINDS
from core.question import Question
from core.refusal import Refusal, require


def require_possible(question: Question, change: s.ChangeScale) -> None:
    """Refuse a change of scale under which a standing line or forecast could not hold."""
    kind, old = KINDS[question.ask.kind](question.ask.after(change)), question.ask.scale
    require(change.scale != old, f"Q{question.id} is on the {old} scale already.")
    cannot = f"Q{question.id} cannot be put on the {change.scale} scale"
    require(
        change.scale != "share" or question.unit in ("", "%"),
        f"{cannot}, which is in percent, because it is in {question.unit}.",
    )
    require(
        not _is_in_fractions(question, change),
        f"{cannot}, because some of its numbers are fractions of 1, and a share is in percent. "
        "Take those back first.",
    )
    for entry in (*question.trail.lines, *question.forecasts.values()):
        try:
            kind.require_fit(entry.statement)
        except Refusal:
            if entry.number:
                what = f"e{entry.number} does not fit it. Retract or edit that first"
            else:
                what = "a forecast does not fit it. Its author can change or `withdraw` it"
            raise Refusal(f"{cannot} ({kind.scale.takes}), because {what}.") from None
    if question.latest.trail is not None and kind.trail_if_sound(question.trail) is None:
        raise Refusal(
            f"{cannot}, because the lines of its trail could not all hold there. "
            "Retract any `observed` or `rule out` first."
        )


def _is_in_fractions(question: Question, change: s.ChangeScale) -> bool:
    """Whether the change would make some numbers a hundred times too large or too small."""
    if question.ask.scale == "share":
        shapes = (line.statement.source for line in question.trail.having(s.NumberStart))
        return any(isinstance(shape, s.Family) and shape.name == "beta" for shape in shapes)
    if change.scale != "share" or question.unit == "%":
        return False
    beliefs = (entry.statement.belief for entry in question.forecasts.values())
    small = any(isinstance(belief, s.Range) and belief.high <= 1 for belief in beliefs)
    return small or quantity.is_proportion(question.trail)
