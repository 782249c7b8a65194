"""Trying a job, and deciding whether it is done, tried again later or given up."""

import logging
import sqlite3
import time
from collections.abc import Callable, Sequence
from functools import partial

from bot import requests as r
from bot.blocks import say
from bot.delivery.headroom import Headroom
from bot.delivery.messenger import Forbidden, Later, Rejected, Unfamiliar, Unreachable
from bot.delivery.pace import CARD_GAPS
from bot.delivery.sender import Note, Sender
from bot.logs import log_fault
from bot.store import Store
from bot.store.jobs import Job, Post, PostCard, ShowLook, Tell, Unpost, UpdateCard
from bot.store.outbox import Queued
from bot.views.replies import answers
from bot.worker.health import Health
from bot.worker.router import ReadingMessenger, Router

log = logging.getLogger(__name__)

FIRST_RETRY, LONGEST_RETRY = 0.25, 120.0
PARKED_FOR = 6 * 3600.0
UNFAMILIAR_TRIES = 40
"""This many tries take about an hour. After them, a job that is not owed is given up."""
TRIES_BEFORE_TELLING = 5
ANSWER_LIFE = 1800.0
"""A private answer that could not be sent in this many seconds is no longer wanted."""
_MESSAGES = PostCard, UpdateCard, Post, Unpost, Tell, ShowLook
"""These jobs wait for a missing permission. Reactions are dispensable, and threads are read again anyway."""


class Courier:
    """Runs jobs and records their results. If `gaps` are all zero, no job waits for a rate limit."""

    def __init__(
        self, store: Store, messenger: ReadingMessenger, command: str, gaps: Sequence[float] = CARD_GAPS
    ) -> None:
        self.store, self._sender = store, Sender(store, messenger, command, gaps)
        self._router = Router(self._sender, messenger)
        self.health, self._headroom = Health(store), Headroom() if any(gaps) else None

    def run(self, queued: Queued, again: Callable[[], bool] = lambda: False) -> None:
        """Try a job and write down what became of it. A job that fails never stops another.

        If the database refuses the write, only the write is repeated, for as long as `again` returns True.
        """
        notes = self._attempt(queued)
        while True:
            try:
                with self.store.write(durable=False):
                    for note in filter(None, notes):
                        note()
                return
            except sqlite3.OperationalError as error:
                log_fault(error, "noting a job's result")
                if not again():
                    return

    def _attempt(self, queued: Queued) -> list[Note | None]:
        job, finish = queued.job, partial(self.store.outbox.finish, queued)
        try:
            if self._headroom and (wait := self._headroom.claim(queued)):
                raise Later(None, wait)
            note = self._router.do(queued)
            self.health.progressed()
            return [finish, note]
        except Later as later:
            return self._putting_off(queued, later)
        except sqlite3.OperationalError:
            return [self._postponing(queued, Later("database_busy", unsure=True))]
        except Rejected as rejected:
            if isinstance(rejected, Forbidden) and isinstance(job, _MESSAGES):
                self.health.job_forbidden(queued.id, rejected.error)
                return self._putting_off(queued, Later(rejected.error))
            if isinstance(rejected, Unreachable) and self._is_owed(job):
                return [partial(self.store.outbox.park, queued, time.time() + PARKED_FOR)]
            log.warning("Gave up a %s job in %s: %s", job.type, queued.channel, rejected)
        except Exception as error:
            log_fault(error, f"a {job.type} job")
            if isinstance(job, ShowLook):
                return [finish, self._sender.telling(queued.channel, job.route, answers.NOT_DRAWN)]
        return [finish]

    def _putting_off(self, queued: Queued, later: Later) -> list[Note | None]:
        job, finish = queued.job, partial(self.store.outbox.finish, queued)
        if not later.error:
            return [self._postponing(queued, later)]
        self.health.job_failed(later.error)
        if isinstance(job, Tell | ShowLook) and self.store.clock() - queued.created > ANSWER_LIFE:
            return [finish]
        if isinstance(later, Unfamiliar) and queued.attempts >= UNFAMILIAR_TRIES:
            if not (self._is_owed(job) or isinstance(job, PostCard)):
                log.warning("Gave up a %s job in %s: %s", job.type, queued.channel, later)
                return [finish]
            later.wait = PARKED_FOR
        notes: list[Note | None] = [self._postponing(queued, later)]
        if isinstance(job, PostCard) and job.asker and queued.attempts == TRIES_BEFORE_TELLING:
            words = (
                f"Q{job.question} is saved, but Slack has not taken its card ({later}). I will keep trying."
            )
            notes.append(self._sender.telling(queued.channel, job.asker, say(words)))
        return notes

    def _is_owed(self, job: Job) -> bool:
        """Whether a job must be done however late, because it erases something or announces a result."""
        if isinstance(job, Post):
            return isinstance(job.look, r.Verdict) or bool(self.store.posts.ts(job.key))
        return isinstance(job, Unpost | UpdateCard)

    def _postponing(self, queued: Queued, later: Later) -> Note:
        backoff = min(FIRST_RETRY * 2 ** min(queued.attempts, 20), LONGEST_RETRY)
        due = time.time() + (backoff if later.wait is None else later.wait)
        return partial(self.store.outbox.postpone, queued, due, error=later.error, unsure=later.unsure)
