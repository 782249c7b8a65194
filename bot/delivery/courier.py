"""What becomes of a job: done, put off, set aside or given up."""

import logging
import sqlite3
import time
from collections.abc import Sequence

from bot import requests as r
from bot.delivery.messenger import Later, Messenger, Rejected, Unreachable
from bot.delivery.pace import CARD_GAPS
from bot.delivery.sender import Sender
from bot.logs import log_fault
from bot.store import Store
from bot.store.jobs import Job, Post, ShowLook, Tell, Unpost, UpdateCard
from bot.store.outbox import Queued
from bot.views import answers

log = logging.getLogger(__name__)

FIRST_RETRY, LONGEST_RETRY = 0.25, 120.0
PARKED_FOR = 6 * 3600.0
ANSWER_LIFE = 1800.0
"""A private answer that could not be sent in this many seconds is no longer wanted."""


class Courier:
    """Sees each job through to one of those ends."""

    def __init__(
        self, store: Store, messenger: Messenger, command: str, gaps: Sequence[float] = CARD_GAPS
    ) -> None:
        self.store, self._sender = store, Sender(store, messenger, command, gaps)

    def run(self, queued: Queued) -> None:
        """Do a job, or put it off, or give it up. One job's trouble never stops another."""
        note = None
        try:
            note = self._sender.do(queued)
        except Later as later:
            private = isinstance(queued.job, Tell | ShowLook)
            if not (private and later.error and self.store.clock() - queued.created > ANSWER_LIFE):
                return self._postpone(queued, later)
        except sqlite3.OperationalError:
            return self._postpone(queued, Later("database_busy", unsure=True))
        except Rejected as rejected:
            if isinstance(rejected, Unreachable) and self._is_owed(queued.job):
                with self.store.write(durable=False):
                    return self.store.outbox.park(queued, time.time() + PARKED_FOR)
            log.warning("Gave up a %s job in %s: %s", queued.job.type, queued.channel, rejected)
        except Exception as error:
            log_fault(error, f"a {queued.job.type} job")
            if isinstance(queued.job, ShowLook):
                note = self._sender.telling(queued.channel, queued.job.route, answers.NOT_DRAWN)
        with self.store.write(durable=False):
            self.store.outbox.finish(queued)
            if note:
                note()

    def _is_owed(self, job: Job) -> bool:
        """Whether a job must be done however late, because it erases something or announces a result."""
        if isinstance(job, Post):
            return isinstance(job.look, r.Verdict) or bool(self.store.posts.ts(job.key))
        return isinstance(job, Unpost | UpdateCard)

    def _postpone(self, queued: Queued, later: Later) -> None:
        wait = (
            min(FIRST_RETRY * 2 ** min(queued.attempts, 20), LONGEST_RETRY)
            if later.wait is None
            else later.wait
        )
        with self.store.write(durable=False):
            self.store.outbox.postpone(queued, time.time() + wait, error=later.error, unsure=later.unsure)
