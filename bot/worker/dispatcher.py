"""The threads that keep the outbox moving and the timers running while the bot serves."""

import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from bot.logs import log_fault
from bot.store.outbox import Queued
from bot.usecases import recalculating, routine
from bot.worker.courier import Courier

WORKERS = 12
TICK = 1.0
PROBE_EVERY = 3.0
HEAD_START = 0.003
"""Seconds to hold back after a commit, so that the acknowledgement leaves before drawing competes with it."""
SWEEP_EVERY = 6 * 3600
"""Seconds between readings of all live threads, in case Slack silently dropped an event."""


class Dispatcher:
    """Hands the first job of each lane to a thread of its pool."""

    def __init__(self, courier: Courier, check_clock: Callable[[], None]) -> None:
        self._check_clock = check_clock
        self._courier, self._store = courier, courier.store
        self.health = courier.health
        self._woken, self._stopping = threading.Event(), threading.Event()
        self._busy: dict[int, str] = {}
        self._workers = ThreadPoolExecutor(WORKERS, "courier")
        self._threads = [
            threading.Thread(target=loop, daemon=True)
            for loop in (self._deliver, self._keep_time, self._keep_watch)
        ]
        self._sweep_at = time.monotonic() + SWEEP_EVERY
        self._store.db.after_commit = self._woken.set
        self._store.db.after_failure = self.health.write_failed

    def start(self) -> None:
        """Take up whatever an earlier run left, and read the threads for what was missed meanwhile."""
        with self._store.write():
            self._store.outbox.recover()
            self._store.gaps.close(self._store.clock())
            recalculating.plan(self._store)
            routine.catch_up(self._store)
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Finish the jobs in hand. The rest stay in the outbox."""
        self._stopping.set()
        self._woken.set()
        for thread in self._threads:
            thread.join()
        self._workers.shutdown()

    def missed_something(self) -> None:
        """Have the threads read again, as soon as the database allows."""
        self._sweep_at = 0

    def _deliver(self) -> None:
        while not self._stopping.is_set():
            self._woken.clear()
            now, due = time.time(), None
            try:
                busy = self._busy.copy()
                for queued in self._store.outbox.ready(now, busy.values(), WORKERS - len(busy)):
                    if queued.id not in busy:  # it may have moved to another lane while it runs
                        self._busy[queued.id] = queued.lane
                        self._workers.submit(self._run, queued)
                due = self._store.outbox.next_due(now)
            except Exception as error:
                self._fault(error, "reading the outbox")
            if self._woken.wait(min(TICK, due - now) if due else TICK):
                time.sleep(HEAD_START)

    def _run(self, queued: Queued) -> None:
        try:
            self._courier.run(queued, again=lambda: not self._stopping.wait(TICK))
        except Exception as error:
            self._fault(error, "noting a job's result")
            self._stopping.wait(TICK)
        finally:
            del self._busy[queued.id]
            self._woken.set()

    def _keep_time(self) -> None:
        while not self._stopping.wait(TICK):
            try:
                self._check_clock()
                routine.run_due(self._store)
                if time.monotonic() >= self._sweep_at:
                    routine.catch_up(self._store)
                    self._sweep_at = time.monotonic() + SWEEP_EVERY
                self._store.db.scrub()
            except Exception as error:
                self._fault(error, "running the timers")

    def _keep_watch(self) -> None:
        while not self._stopping.wait(PROBE_EVERY):
            try:
                self.health.probe()
                self._store.outbox.drop_old_unreadable()
            except Exception as error:
                self._fault(error, "the health check")

    def _fault(self, error: Exception, during: str) -> None:
        log_fault(error, during)
        if isinstance(error, sqlite3.DatabaseError):
            self.health.write_failed(error)
        else:
            self.health.fault(during)
