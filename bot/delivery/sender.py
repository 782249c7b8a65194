"""Sending cards, posts and files, and keeping track of where they are."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from bot import requests as r
from bot.blocks import Attachment, Message, say
from bot.delivery import pages
from bot.delivery.messenger import Forbidden, Gone, Later, Messenger, Rejected, Unfamiliar, Unreachable
from bot.delivery.pace import Pace
from bot.store import Store
from bot.store.jobs import Post, PostCard, ReadThreads, Route, ShowLook, Tell, Unpost, UpdateCard
from bot.store.outbox import Queued
from bot.views.audience import Audience
from bot.views.cards import absences
from bot.views.replies import answers
from core.question import Question
from core.refusal import Refusal

Note = Callable[[], None]
"""What to write down about a job, in the transaction that takes it off the queue."""


class CardLost(Exception):
    """Slack no longer has a question's card. It is `awaited` if someone has just acted on the question."""

    def __init__(self, question: int, ts: str, *, awaited: bool) -> None:
        self.question, self.ts, self.awaited = question, ts, awaited


class Sender:
    """Draws messages and sends them. Its methods raise `Later`, `Rejected` or `CardLost` if they cannot."""

    def __init__(self, store: Store, messenger: Messenger, command: str, gaps: Sequence[float]) -> None:
        self.store, self._messenger, self._command, self._pace = store, messenger, command, Pace(gaps)

    def remove(self, channel: str, ts: str) -> None:
        """Delete a message, unless it has gone already or can never be deleted."""
        try:
            self._messenger.delete(channel, ts)
        except Rejected as rejected:
            if isinstance(rejected, Unreachable | Forbidden):
                raise

    def telling(self, channel: str, route: Route, message: Message) -> Note:
        """A note that queues a private answer."""
        return lambda: self.store.outbox.add(channel, Tell(route=route, message=message))

    def audience(
        self, channel: str, viewer: str | None = None, look: r.PageRequest | None = None
    ) -> Audience:
        """Who a page is for. A personal page covers all of the viewer's channels, and any other only one."""
        channels = [channel]
        if viewer and isinstance(
            look, r.Home | r.Nudge | r.Reminders | r.Me | r.CalibrationChart | r.CheckInCall
        ):
            channels = self._messenger.channels_of(viewer) + self.store.channels.direct_with(viewer)
        return Audience(self.store, set(channels), viewer, self._command, self._messenger.profile)

    def _card(self, question: Question) -> Message:
        card = pages.draw(r.Card(), self.audience(question.channel), question.id)
        assert isinstance(card, Message)
        earlier = set(self.store.questions.threads(question.id)) - {self.store.questions.card(question.id)}
        return absences.as_replacement(card) if earlier else card

    def _find(self, queued: Queued, channel: str, key: str, threads: Sequence[str] = ()) -> str | None:
        """The post that an earlier try made, if there was one whose result we never learnt.

        The channel is searched as well as the threads, because that is where Slack puts a reply to a
        message that has gone.
        """
        if queued.unsure:
            for thread in [*threads, None]:
                if ts := self._messenger.find(channel, thread, key, queued.created):
                    return ts
        return None

    def _rewrite(self, channel: str, ts: str, message: Message) -> bool:
        """Change a message. One that is past editing is deleted, since it may show erased words."""
        try:
            self._messenger.update(channel, ts, message)
        except Gone:
            self.remove(channel, ts)
            return False
        return True

    def post_card(self, queued: Queued, id: int) -> Note | None:
        """Post a question's card, or have it updated if it has one already."""
        store = self.store
        if (question := store.questions.get(id)) is None or store.questions.is_unconfirmed(id):
            return None
        if store.questions.card(id):
            return lambda: store.outbox.add(question.channel, UpdateCard(question=id))
        key, card = f"card Q{id} {question.opened}", self._card(question)
        ts = self._find(queued, question.channel, key) or ""
        if not (ts and self._rewrite(question.channel, ts, card)):
            ts = self._messenger.post(question.channel, None, card, key)

        def note() -> None:
            if store.questions.get(id) is None:
                return store.outbox.add(question.channel, Unpost(ts=ts))
            store.questions.set_card(id, ts)
            if question.channel.startswith("D"):
                store.channels.change(question.channel, person=question.entries[0].author)
            if queued.unsure:
                store.outbox.add(question.channel, ReadThreads(question=id))

        return note

    def update_card(self, id: int, *, awaited: bool = False) -> None:
        """Redraw a card. Finding it still there confirms a question that was restored from a backup."""
        if wait := self._pace.wait(id):
            raise Later(None, wait)
        question = self.store.questions.get(id)
        if question and (ts := self.store.questions.card(id) or self._card_after_all(question)):
            is_there = self._rewrite(question.channel, ts, self._card(question))
            self._pace.sent(id)
            if not is_there:
                raise CardLost(id, ts, awaited=awaited)
            if self.store.questions.is_unconfirmed(id):
                with self.store.write(durable=False):
                    self.store.questions.confirm(id)

    def _card_after_all(self, question: Question) -> str | None:
        """A card that has only just been posted. One that is still on its way will be updated after that."""
        store, job = self.store, PostCard(question=question.id)
        with store.write(durable=False):
            if store.outbox.waiting(job, question.channel):
                store.outbox.add(question.channel, job)
            return store.questions.card(question.id)

    def post(self, queued: Queued, job: Post) -> Note | None:
        """Post a public message, redraw it, or delete it if it has nothing left to say."""
        store, known = self.store, self.store.posts.ts(job.key)
        if job.question and not known and store.questions.is_unconfirmed(job.question):
            self.update_card(job.question)
            if store.questions.is_unconfirmed(job.question):
                return None  # it was restored from a backup, and may have been deleted since
        channel = self._messenger.direct_channel(job.person) if job.person else queued.channel
        audience, seen = self.audience(channel, job.person, job.look), store.questions.erasures
        draw, message = partial(pages.draw, job.look, audience, job.question), None
        if job.question and store.questions.get(job.question):
            message = answers.or_mistake(draw)
        else:
            with suppress(Refusal):
                message = draw()
        threads = [job.thread] if job.thread else store.questions.threads(job.question or 0)
        ts = known or self._find(queued, channel, job.key, threads)
        if not isinstance(message, Message):
            if ts:
                self.remove(channel, ts)
            return lambda: store.posts.forget(job.key)
        if not (ts and self._rewrite(channel, ts, message)):
            if known:
                return lambda: store.posts.forget(job.key)
            ts = self._post_new(job, channel, self._thread(queued, job), message)

        def note() -> None:
            store.posts.put(queued.channel, ts, job, audience.subjects)
            if store.questions.erasures != seen:  # its words may have been erased while it was on its way
                store.outbox.add(queued.channel, job)

        return note

    def _post_new(self, job: Post, channel: str, thread: str | None, message: Message) -> str:
        """Post a message. A verdict that is refused goes in the channel, and is never given up."""
        try:
            return self._messenger.post(channel, thread, message, job.key)
        except (Unreachable, Forbidden):
            raise
        except Rejected as rejected:
            if isinstance(rejected, Gone) and job.question and thread and not job.thread:
                raise CardLost(job.question, thread, awaited=True) from None
            if not isinstance(job.look, r.Verdict):
                raise
            if thread:
                return self._post_new(job, channel, None, message)
            raise Unfamiliar(rejected.error) from None

    def _thread(self, queued: Queued, job: Post) -> str | None:
        """The thread that a new post belongs in, or None for the channel."""
        if job.thread or job.question is None:
            return job.thread
        store, new_card = self.store, PostCard(question=job.question)
        with store.db.snapshot():  # a card may arrive or be lost at any moment
            card_is_coming = store.outbox.waiting(new_card, queued.channel)
            if card := store.questions.card(job.question):
                return card
        had_a_card = bool(store.questions.threads(job.question))
        if had_a_card and isinstance(job.look, r.Reminder) and not queued.attempts:
            with store.write():  # the card has aged out, and the reminder needs a thread
                store.outbox.add(queued.channel, new_card, awaited=True)
            card_is_coming = True
        if card_is_coming:
            raise Later("card_not_posted_yet")
        if had_a_card and isinstance(job.look, r.Verdict):
            return None  # a resolved question gets no new card, so its outcome goes in the channel
        raise Rejected("no_card")

    def share(self, queued: Queued, job: ShowLook, attachment: Attachment, thread: str | None) -> Note | None:
        """Upload a question's picture to a thread or the channel, or any other file to one person's DM."""
        channel = queued.channel
        if queued.unsure and queued.attempts:  # a file carries no key to look for
            return self.telling(channel, job.route, answers.FILE_UNCONFIRMED)
        try:
            if job.is_for_the_channel:
                self._messenger.upload(channel, thread, attachment)
            else:
                self._messenger.upload(self._messenger.direct_channel(job.route.person), None, attachment)
        except Rejected as rejected:
            return self.telling(channel, job.route, say(f"Slack would not take the file: {rejected}."))
        if job.route.response_url:
            where = "your DM with me"
            if job.is_for_the_channel:
                where = f"the thread of Q{job.question}" if thread else "the channel"
            return self.telling(channel, job.route, say(f"It is in {where}."))
        return None
