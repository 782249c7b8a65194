"""Whether the running bot is doing its work, for `/healthz` and `oddsmith doctor`."""

from time import monotonic

from bot.store import Store

FAILURES_IN_A_ROW = 5
STALLED_AFTER = 120.0
"""Seconds with jobs waiting and none done. Slack's rate limits ask for waits of up to a minute."""
REMEMBERED_FOR = 10.0
"""Seconds for which a fault counts after it was last seen. Whatever failed is tried again sooner."""


class Health:
    """Collects the successes and failures that the rest of the bot reports."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._faults: dict[str, float] = {}
        self._forbidden: dict[int, str] = {}
        self._failures, self._last_error = 0, ""
        self._progress_at = monotonic()

    def progressed(self) -> None:
        """A job was done."""
        self._failures, self._progress_at = 0, monotonic()

    def job_failed(self, error: str) -> None:
        """A job must be tried again."""
        self._failures, self._last_error = self._failures + 1, error

    def job_forbidden(self, id: int, error: str) -> None:
        """A job waits for a permission. This is reported until it is done, even if other jobs succeed."""
        self._forbidden[id] = error

    def write_failed(self, error: Exception) -> None:
        """The database refused a write."""
        self._faults[
            f"Writing to the database fails ({error}). "
            "Check that the disk has room, and that no other program holds the database."
        ] = monotonic()

    def fault(self, during: str) -> None:
        """One of the bot's own loops failed."""
        self._faults[f"The bot fails at {during}. Its log says where."] = monotonic()

    def probe(self) -> None:
        """Forget the troubles that are over, and make a trial write to notice a failing database early."""
        for id, error in self._forbidden.copy().items():
            if not self._store.outbox.is_held_up(id, error):
                del self._forbidden[id]
        if not self._store.outbox.backlog().waiting:
            self._failures = 0
        if not self._store.outbox.expects_progress():
            self._progress_at = monotonic()
        with self._store.write(durable=False):
            self._store.set_workspace("probed", str(self._store.clock()))

    def troubles(self) -> list[str]:
        """What keeps the bot from its work, with the cures. This does not touch the database."""
        now = monotonic()
        found = [words for words, at in self._faults.copy().items() if now - at < REMEMBERED_FOR]
        if errors := sorted(set(self._forbidden.copy().values())):
            found.append(
                f"Slack refuses the bot's messages ({', '.join(errors)}). They are kept. "
                "Have a workspace admin give the app its permissions, and reinstall it."
            )
        elif self._failures >= FAILURES_IN_A_ROW:
            found.append(f"Delivery has stopped ({self._last_error}). Check the network and Slack's status.")
        elif now - self._progress_at > STALLED_AFTER:
            found.append("Delivery has stopped: jobs are waiting, and none gets done. Restart the bot.")
        return found
