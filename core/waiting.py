"""What `not yet` does to the starting lines of a yes/no question."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.classes import compound
from core.entry import DAY, Entry
from core.refusal import require
from core.statements import NotYet, Start


@dataclass(frozen=True)
class Wait:
    """The time that has passed with nothing happening. With no `not_yet`, that is none.

    The lines at the `exempt` positions are other questions, which keep their own time.
    """

    not_yet: Entry[NotYet] | None = None
    exempt: frozenset[int] = frozenset()

    def left(self, line: Entry[Start]) -> float:
        """The share still to run of the time that a line covered when it was written."""
        if self.not_yet is None or line.position in self.exempt:
            return 1
        span, now = line.statement.span_days, self.not_yet.at
        end = line.at + span * DAY if span else self.not_yet.statement.closes
        require(
            end is not None, "`not yet` needs a deadline, to know how much time is left.", "closes Mar 31"
        )
        assert end is not None
        return 1 if now <= line.at else max(0, end - now) / max(end - line.at, 1e-9)

    def is_good_for(self, line: Entry[Start]) -> bool:
        """Whether a class or a step is the chance that things stay quiet. A rate over time never is."""
        return bool(self.not_yet and self.not_yet.statement.quiet_is_yes and not line.statement.span_days)

    def event(self, p: float, line: Entry[Start]) -> float:
        """The chance that something which had a chance p still happens: 1 − (1−p)^f, with a share f left."""
        left = self.left(line)
        return p if left == 1 else compound(p, left)

    def answer(self, p: float, line: Entry[Start]) -> float:
        """A chance of yes after the wait. If yes means staying quiet, it has grown to p^f."""
        return float(p ** self.left(line)) if self.is_good_for(line) else self.event(p, line)


def may_ask_for_quiet(said: Iterable[object]) -> bool:
    """Whether `not yet` could be good news for some of these lines, so that its writer has to be asked.

    A path, or a rate over time that is not a risk, shows that yes is something happening.
    """
    starts = [each for each in said if isinstance(each, Start) and each.role != "risk"]
    return bool(starts) and not any(each.role == "path" or each.span_days for each in starts)
