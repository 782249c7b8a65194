"""Keeping part of Slack's rate limits free for whatever a person asks for next."""

import threading
from time import monotonic

from bot.store.jobs import Post, PostCard, UpdateCard
from bot.store.outbox import Queued
from bot.store.urgency import Urgency

POST_GAP = 1.5
"""Seconds that a routine post leaves after any other in its channel. Slack allows about one a second."""
UPDATES_A_MINUTE = {Urgency.CORRECTION: 40, Urgency.ROUTINE: 30}
"""Slack allows 50 updates a minute. A job of each urgency waits once this many have been used."""
LONGEST_GAP = 10.0
"""However busy the cards are, the other updates get a turn this often."""


class Headroom:
    """Counts recent writes, and holds back those that nobody is waiting for."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._posted: dict[str, float] = {}
        self._updated: list[float] = []
        self._last_turn = 0.0

    def claim(self, queued: Queued) -> float:
        """The seconds that a job must still wait. If that is zero, the job is counted as sent."""
        with self._lock:
            if isinstance(queued.job, UpdateCard) or queued.urgency == Urgency.CORRECTION:
                return self._claim_update(queued.urgency, monotonic())
            if isinstance(queued.job, Post | PostCard):
                return self._claim_post(queued, monotonic())
            return 0

    def _claim_post(self, queued: Queued, now: float) -> float:
        free_at = self._posted.get(queued.channel, now - POST_GAP) + POST_GAP
        if queued.urgency == Urgency.ROUTINE and free_at > now:
            return free_at - now
        self._posted[queued.channel] = now
        return 0

    def _claim_update(self, urgency: Urgency, now: float) -> float:
        self._updated = [at for at in self._updated if at > now - 60]
        if share := UPDATES_A_MINUTE.get(urgency):
            if len(self._updated) >= share:
                free_at = min(self._updated[-share] + 60, self._last_turn + LONGEST_GAP)
                if free_at > now:
                    return free_at - now
            self._last_turn = now
        self._updated.append(now)
        return 0
