"""When a question's outcome was known, and which of the deadlines that it has had it is scored over."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from core.entry import AnyEntry, Entry
from core.kinds import Kind
from core.statements import Ask, Closes, Forecast, Reopen, Resolve


def known_at(kind: Kind, resolution: Entry[Resolve]) -> float:
    """When the outcome was known: as stated, or the day of a date outcome, but never after it was entered."""
    resolve = resolution.statement
    return min(
        resolution.at, kind.known_by(resolve.outcome) if resolve.known_at is None else resolve.known_at
    )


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


def _scored_until(deadlines: Sequence[_Deadline], known: float) -> float:
    """The end of the scoring window: the first deadline that the outcome did not outlast, or else the last.

    A deadline after the first counts only if somebody other than the person who set it forecast under it.
    """
    first, *later = deadlines
    counted = [first.at] + [each.at for each in later if each.forecasters - {each.setter}]
    outlasted: list[float] = []
    for at in counted:
        if at is None:
            last = deadlines[-1].at
            return max([known if last is None else min(known, last), *outlasted])
        if known <= at:
            return at
        outlasted.append(at)
    return max(outlasted)


def _pauses(entries: Sequence[AnyEntry], until: float) -> tuple[tuple[float, float], ...]:
    """The stretches before some time in which nobody could forecast: past a deadline, or while resolved."""
    pauses, closes, resolved, now = [], math.inf, math.inf, -math.inf
    for entry in entries:
        now = max(now, entry.at)
        match entry.statement:
            case Ask(closes=at):
                closes = at or math.inf
            case Closes(at=at):
                pauses.append((closes, now))
                closes = at or math.inf
            case Resolve():
                resolved = min(resolved, now)
            case Reopen():
                pauses.append((resolved, now))
                resolved = math.inf
    pauses.append((min(closes, resolved), until))
    return tuple(sorted((start, min(end, until)) for start, end in pauses if start < min(end, until)))


def movers(entries: Sequence[AnyEntry]) -> set[str]:
    """The people who moved the deadline after the first forecast."""
    return {deadline.setter for deadline in _since_first_forecast(entries)[1:]}


def _since_first_forecast(entries: Sequence[AnyEntry]) -> list[_Deadline]:
    deadlines = _deadlines(entries)
    first = next((place for place, deadline in enumerate(deadlines) if deadline.forecasters), -1)
    return deadlines[first:]


def with_window(entries: Sequence[AnyEntry], kind: Kind, owner: str, entry: Entry[Resolve]) -> Entry[Resolve]:
    """A resolution with the times that it is scored over, given the entries before it.

    A date outcome implies when it was known. From anyone but the asker, that is not before the deadline.
    """
    deadlines, resolve = _since_first_forecast(entries), entry.statement
    known, closes = known_at(kind, entry), deadlines[-1].at
    if resolve.known_at is None and entry.author != owner and closes and known < closes <= entry.at:
        known, resolve = closes, resolve.model_copy(update={"known_at": closes})
    until = _scored_until(deadlines, known)
    window = {
        "scored_until": until,
        "first_until": deadlines[0].at or known,
        "pauses": _pauses(entries, min(known, until)),
    }
    return replace(entry, statement=resolve.model_copy(update=window))
