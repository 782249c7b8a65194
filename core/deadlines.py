"""When a question's outcome was known, and which of the deadlines that it has had it is scored over."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from core.entry import DAY, AnyEntry, Entry
from core.statements import Ask, Closes, Forecast, Resolve


def known_at(ask: Ask, resolution: Entry[Resolve]) -> float:
    """When the outcome was known: as stated, or the day of a date outcome, but never after it was entered."""
    resolve, entered = resolution.statement, resolution.at
    if resolve.known_at is None and ask.kind == "date" and isinstance(resolve.outcome, float):
        return min(entered, (resolve.outcome + 0.5) * DAY)
    return entered if resolve.known_at is None else min(entered, resolve.known_at)


@dataclass
class _Deadline:
    """A deadline, and who forecast while it was in force."""

    at: float | None
    setter: str
    forecasters: set[str] = field(default_factory=set)


def _deadlines(entries: Sequence[AnyEntry]) -> list[_Deadline]:
    deadlines = []
    for entry in entries:
        match entry.statement:
            case Ask(closes=at) | Closes(at=at):
                deadlines.append(_Deadline(at, entry.author))
            case Forecast():
                deadlines[-1].forecasters.add(entry.author)
    return deadlines


def scored_until(entries: Sequence[AnyEntry], known: float) -> float:
    """The end of the scoring window: the first deadline that the outcome did not outlast.

    The first to count is the one in force at the first forecast. A later one counts only if somebody other
    than the person who set it forecast under it, so that nobody can dilute a score alone. If none is left,
    the window ends when forecasts stopped.
    """
    deadlines = _deadlines(entries)
    used = [deadline for deadline in deadlines if deadline.forecasters]
    counted = used[:1] + [later for later in used[1:] if later.forecasters != {later.setter}]
    for deadline in counted:
        if deadline.at is not None and known <= deadline.at:
            return deadline.at
    last = deadlines[-1].at
    return known if last is None else min(known, last)
