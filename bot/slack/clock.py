"""The time by Slack's clock, so that a wrong clock on this machine cannot misdate entries or fire timers."""

import logging
from collections.abc import Callable
from time import monotonic

log = logging.getLogger(__name__)

LEAP = 5.0
"""If the machine's clock differs from the elapsed time by more than this many seconds, it has leapt."""
CLOSE_ENOUGH = 30.0
"""Within this many seconds of Slack's clock, the machine's is used, since Slack gives only whole seconds."""


class Clock:
    """Follows the machine's clock. If that leaps, this counts elapsed time instead until it is `set`."""

    def __init__(self, machine: Callable[[], float]) -> None:
        self._machine = machine
        self._setting = machine() - monotonic(), 0.0
        """The machine's time less the monotonic clock's, and how far behind Slack the machine is."""

    def __call__(self) -> float:
        """Seconds since 1970."""
        (origin, behind), now = self._setting, self._machine()
        counted = origin + monotonic()
        return behind + (now if abs(now - counted) <= LEAP else counted)

    def leap(self) -> float:
        """How far the machine's clock has leapt since this was set, or 0. Waking from sleep is a leap too."""
        moved = self._machine() - monotonic() - self._setting[0]
        return moved if abs(moved) > LEAP else 0

    def set(self, slack_time: float | None) -> None:
        """Take the time from an answer that Slack has just given. If it had none, believe the machine."""
        now = self._machine()
        behind = 0.0 if slack_time is None or abs(slack_time - now) <= CLOSE_ENOUGH else slack_time - now
        if behind:
            log.warning("This machine's clock is %+.0f seconds from Slack's, so Slack's is used.", -behind)
        self._setting = now - monotonic(), behind
