"""One job at a time: draw it, send it, and note what became of it."""

import logging
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from bot import requests as r
from bot.blocks import Attachment, Message, say
from bot.delivery import pages
from bot.delivery.messenger import Gone, Later, Messenger, Rejected, Unreachable
from bot.delivery.pace import CARD_GAPS, Pace
from bot.logs import log_fault
from bot.store import Store
from bot.store.jobs import CatchUp, Post, PostCard, React, Route, ShowLook, Tell, Unpost, UpdateCard
from bot.store.outbox import Queued
from bot.usecases import replies
from bot.views import answers
from bot.views.audience import Audience
from core.question import Question
from core.refusal import Refusal

log = logging.getLogger(__name__)

FIRST_RETRY, LONGEST_RETRY = 0.25, 120.0
ANSWER_LIFE = 1800.0
"""A private answer that could not be sent in this many seconds is no longer wanted."""

Note = Callable[[], None]
"""What to write down about a job, in the transaction that takes it off the queue."""


class Courier:
    """Does jobs through a messenger."""

    def __init__(
        self, store: Store, messenger: Messenger, command: str, gaps: Sequence[float] = CARD_GAPS
    ) -> None:
        self.store, self._messenger, self._command, self._pace = store, messenger, command, Pace(gaps)

    def run(self, queued: Queued) -> None:
        """Do a job, or put it off, or give it up. One job's trouble never stops another."""
        note = None
        try:
            note = self._do(queued)
        except Later as later:
            private = isinstance(queued.job, Tell | ShowLook)
            if not (private and later.error and self.store.clock() - queued.created > ANSWER_LIFE):
                return self._postpone(queued, later)
        except sqlite3.OperationalError:
            return self._postpone(queued, Later("database_busy", unsure=True))
        except Rejected as rejected:
            log.warning("Gave up a %s job in %s: %s", queued.job.type, queued.channel, rejected)
        except Exception as error:
            log_fault(error, f"a {queued.job.type} job")
            if isinstance(queued.job, ShowLook):
                note = self._telling(queued.channel, queued.job.route, answers.NOT_DRAWN)
        with self.store.write(durable=False):
            self.store.outbox.finish(queued)
            if note:
                note()

    def _postpone(self, queued: Queued, later: Later) -> None:
        wait = (
            min(FIRST_RETRY * 2 ** min(queued.attempts, 20), LONGEST_RETRY)
            if later.wait is None
            else later.wait
        )
        with self.store.write(durable=False):
            self.store.outbox.postpone(queued, time.time() + wait, error=later.error, unsure=later.unsure)

    def _do(self, queued: Queued) -> Note | None:
        match job := queued.job:
            case PostCard():
                return self._post_card(queued, job)
            case UpdateCard():
                self._update_card(job.question)
            case Post():
                return self._post(queued, job)
            case Unpost():
                with suppress(Gone):
                    self._messenger.delete(queued.channel, job.ts)
            case Tell():
                self._messenger.whisper(job.route, job.message)
            case ShowLook():
                return self._show(queued.channel, job)
            case React():
                self._messenger.react(queued.channel, job.ts, on=job.on)
            case CatchUp():
                self._catch_up(queued.channel, job.question)
        return None

    def _telling(self, channel: str, route: Route, message: Message) -> Note:
        return lambda: self.store.outbox.add(channel, Tell(route=route, message=message))

    def _audience(self, channel: str, viewer: str | None, look: r.Look) -> Audience:
        """Someone's own pages span the channels that they are in now. All else belongs to one channel."""
        channels = [channel]
        if viewer and isinstance(look, r.Home | r.Nudge | r.Me):
            channels = self._messenger.channels_of(viewer) + self.store.channels.direct_with(viewer)
        return Audience(self.store, set(channels), viewer, self._command, self._messenger.profile)

    def _card(self, question: Question) -> Message:
        card = pages.draw(r.Card(), self._audience(question.channel, None, r.Card()), question.id)
        assert isinstance(card, Message)
        return card

    def _publish(self, queued: Queued, channel: str, thread: str | None, message: Message, key: str) -> str:
        """Post once: if an earlier try may have got through, look for it first."""
        if queued.unsure and (ts := self._messenger.find(channel, thread, key, queued.created)):
            with suppress(Gone):
                self._messenger.update(channel, ts, message)
                return ts
        return self._messenger.post(channel, thread, message, key)

    def _post_card(self, queued: Queued, job: PostCard) -> Note | None:
        store, id = self.store, job.question
        if (question := store.questions.get(id)) is None:
            return None
        if store.questions.card(id):
            return lambda: store.outbox.add(question.channel, UpdateCard(question=id))
        key = f"card Q{id} {question.opened}"
        try:
            ts = self._publish(queued, question.channel, None, self._card(question), key)
        except Rejected as rejected:
            if job.asker is None:
                raise
            typed = [entry.text for entry in question.entries if entry.author == job.asker.person]
            message = answers.invitation(typed, id, channel=question.channel, error=str(rejected))
            route = job.asker if job.asker.response_url else Route(person=job.asker.person, channel=None)
            return self._telling(question.channel, route, message)

        def note() -> None:
            if store.questions.get(id) is None:
                return store.outbox.add(question.channel, Unpost(ts=ts))
            store.questions.set_card(id, ts)
            if queued.unsure:
                store.outbox.add(question.channel, CatchUp(question=id))

        return note

    def _update_card(self, id: int) -> None:
        if wait := self._pace.wait(id):
            raise Later(None, wait)
        question, ts = self.store.questions.get(id), self.store.questions.card(id)
        if question and ts:
            try:
                self._messenger.update(question.channel, ts, self._card(question))
            except Gone:
                replies.card_lost(self.store, id, ts)
            self._pace.sent(id)

    def _post(self, queued: Queued, job: Post) -> Note | None:
        store, ts = self.store, self.store.posts.ts(job.key)
        channel = self._messenger.direct_channel(job.person) if job.person else queued.channel
        audience, seen = self._audience(channel, job.person, job.look), store.questions.erasures
        try:
            message = pages.draw(job.look, audience, job.question)
        except Refusal as refusal:
            message = answers.mistake(refusal) if job.question and store.questions.get(job.question) else None
        if ts and message is None:
            with suppress(Gone):
                self._messenger.delete(channel, ts)
            return lambda: store.posts.forget(job.key)
        if not isinstance(message, Message):
            return None
        if ts:
            self._messenger.update(channel, ts, message)
        else:
            ts = self._publish(queued, channel, self._thread(queued, job), message, job.key)

        def note() -> None:
            store.posts.put(queued.channel, ts, job, audience.subjects)
            if store.questions.erasures != seen:  # its words may have been erased while it was on its way
                store.outbox.add(queued.channel, job)

        return note

    def _thread(self, queued: Queued, job: Post) -> str | None:
        if job.thread or job.question is None:
            return job.thread
        if card := self.store.questions.card(job.question):
            return card
        if self.store.outbox.waiting(PostCard(question=job.question), queued.channel):
            raise Later("card_not_posted_yet")
        raise Unreachable("no_card")

    def _show(self, channel: str, job: ShowLook) -> Note | None:
        person, messenger = job.route.person, self._messenger
        for_all = isinstance(job.look, r.Chart)
        try:
            page = pages.draw(
                job.look, self._audience(channel, None if for_all else person, job.look), job.question
            )
        except Refusal as refusal:
            page = answers.mistake(refusal)
        if isinstance(page, Attachment):
            return self._share(channel, job, page)
        if page and isinstance(job.look, r.Home):
            messenger.show_home(person, page)
        elif page:
            messenger.whisper(job.route, page)
        return None

    def _share(self, channel: str, job: ShowLook, attachment: Attachment) -> Note | None:
        """A question's picture goes in its thread. Any other file is for one person, and goes to their DM."""
        thread = job.route.thread or (self.store.questions.card(job.question) if job.question else None)
        try:
            if job.question:
                self._messenger.upload(channel, thread, attachment)
            else:
                self._messenger.upload(self._messenger.direct_channel(job.route.person), None, attachment)
        except Rejected as rejected:
            return self._telling(channel, job.route, say(f"Slack would not take the file: {rejected}."))
        if job.route.response_url:
            where = f"the thread of Q{job.question}" if job.question else "your DM with me"
            return self._telling(channel, job.route, say(f"It is in {where}."))
        return None

    def _catch_up(self, channel: str, id: int) -> None:
        if self.store.outbox.waiting(PostCard(question=id), channel) and not self.store.questions.card(id):
            raise Later("card_not_posted_yet")
        for thread in self.store.questions.threads(id):
            try:
                replies.caught_up(self.store, self._messenger.profile, self._messenger.replies, id, thread)
            except Gone:
                replies.card_lost(self.store, id, thread)
