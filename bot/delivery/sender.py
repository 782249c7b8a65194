"""What each job consists of: drawing something from the database as it now is, and sending it."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from bot import requests as r
from bot.blocks import Attachment, Message, say
from bot.delivery import pages
from bot.delivery.messenger import Forbidden, Gone, Later, Messenger, Rejected, Unfamiliar, Unreachable
from bot.delivery.pace import Pace
from bot.store import Store
from bot.store.jobs import (
    Post,
    PostCard,
    React,
    ReadArrows,
    ReadThreads,
    Route,
    ShowLook,
    Survey,
    Tell,
    Unpost,
    UpdateCard,
)
from bot.store.outbox import TERMINAL, Queued
from bot.store.urgency import Urgency
from bot.usecases import replies, rereading
from bot.views.audience import Audience
from bot.views.cards import absences
from bot.views.mentions import named
from bot.views.replies import answers
from core.question import Question
from core.refusal import Refusal

Note = Callable[[], None]
"""What to write down about a job, in the transaction that takes it off the queue."""


class Sender:
    """Does jobs through a messenger."""

    def __init__(self, store: Store, messenger: Messenger, command: str, gaps: Sequence[float]) -> None:
        self.store, self._messenger, self._command, self._pace = store, messenger, command, Pace(gaps)

    def do(self, queued: Queued) -> Note | None:
        """Do a job, or raise `Later` or `Rejected`."""
        match job := queued.job:
            case PostCard():
                return self._post_card(queued, job)
            case UpdateCard():
                self._update_card(job.question, awaited=queued.urgency == Urgency.AWAITED)
            case Post():
                return self._post(queued, job)
            case Unpost():
                self._remove(queued.channel, job.ts)
            case Tell():
                audience = self._audience(queued.channel, None, r.Card())
                self._messenger.whisper(job.route, named(audience, job.message))
            case ShowLook():
                return self._show(queued, job)
            case React():
                self._messenger.react(queued.channel, job.ts, job.emoji, on=job.on)
            case ReadArrows():
                self._read_arrows(queued.channel, job.ts)
            case ReadThreads():
                self._catch_up(queued.channel, job.question)
            case Survey():
                rereading.survey(self.store, queued.channel, self._messenger.tallies)
        return None

    def _remove(self, channel: str, ts: str) -> None:
        try:
            self._messenger.delete(channel, ts)
        except Rejected as rejected:
            if isinstance(rejected, Unreachable | Forbidden):
                raise

    def telling(self, channel: str, route: Route, message: Message) -> Note:
        """A note that queues a private answer."""
        return lambda: self.store.outbox.add(channel, Tell(route=route, message=message))

    def _audience(self, channel: str, viewer: str | None, look: r.PageRequest) -> Audience:
        """Someone's own pages span the channels that they are in now. All else belongs to one channel."""
        channels = [channel]
        if viewer and isinstance(look, r.Home | r.Nudge | r.Reminders | r.Me):
            channels = self._messenger.channels_of(viewer) + self.store.channels.direct_with(viewer)
        return Audience(self.store, set(channels), viewer, self._command, self._messenger.profile)

    def _card(self, question: Question) -> Message:
        card = pages.draw(r.Card(), self._audience(question.channel, None, r.Card()), question.id)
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
            self._remove(channel, ts)
            return False
        return True

    def _post_card(self, queued: Queued, job: PostCard) -> Note | None:
        store, id = self.store, job.question
        if (question := store.questions.get(id)) is None or store.questions.is_unconfirmed(id):
            return None
        if store.questions.card(id):
            return lambda: store.outbox.add(question.channel, UpdateCard(question=id))
        key, card = f"card Q{id} {question.opened}", self._card(question)
        try:
            ts = self._find(queued, question.channel, key) or ""
            if not (ts and self._rewrite(question.channel, ts, card)):
                ts = self._messenger.post(question.channel, None, card, key)
        except Rejected as rejected:
            if job.asker is None or isinstance(rejected, Forbidden):
                raise
            typed = [entry.text for entry in question.entries if entry.author == job.asker.person]
            message = answers.invitation(typed, id, channel=question.channel, error=str(rejected))
            route = job.asker if job.asker.response_url else Route(person=job.asker.person, channel=None)
            if question.channel.startswith("D"):  # between two people, and not for the other to find
                with store.write():
                    store.questions.delete(id)
            return self.telling(question.channel, route, message)

        def note() -> None:
            if store.questions.get(id) is None:
                return store.outbox.add(question.channel, Unpost(ts=ts))
            store.questions.set_card(id, ts)
            if question.channel.startswith("D"):
                store.channels.change(question.channel, person=question.entries[0].author)
            if queued.unsure:
                store.outbox.add(question.channel, ReadThreads(question=id))

        return note

    def _update_card(self, id: int, *, awaited: bool = False) -> None:
        if wait := self._pace.wait(id):
            raise Later(None, wait)
        question, ts = self.store.questions.get(id), self.store.questions.card(id)
        if question and ts:
            if not self._rewrite(question.channel, ts, self._card(question)):
                replies.card_lost(self.store, id, ts, awaited=awaited)
            elif self.store.questions.is_unconfirmed(id):
                with self.store.write(durable=False):
                    self.store.questions.confirm(id)
            self._pace.sent(id)

    def _is_wanted(self, id: int) -> bool:
        """After a restore, a question is only posted about once its card has been found."""
        if self.store.questions.is_unconfirmed(id):
            self._update_card(id)
        return not self.store.questions.is_unconfirmed(id)

    def _post(self, queued: Queued, job: Post) -> Note | None:
        store, known = self.store, self.store.posts.ts(job.key)
        if job.question and not known and not self._is_wanted(job.question):
            return None
        channel = self._messenger.direct_channel(job.person) if job.person else queued.channel
        audience, seen = self._audience(channel, job.person, job.look), store.questions.erasures
        try:
            message = pages.draw(job.look, audience, job.question)
        except Refusal as refusal:
            message = answers.mistake(refusal) if job.question and store.questions.get(job.question) else None
        threads = [job.thread] if job.thread else store.questions.threads(job.question or 0)
        ts = known or self._find(queued, channel, job.key, threads)
        if not isinstance(message, Message):
            if ts:
                self._remove(channel, ts)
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
                replies.card_lost(self.store, job.question, thread, awaited=True)
                raise Later("card_gone") from None
            if not isinstance(job.look, r.Verdict):
                raise
            if thread:
                return self._post_new(job, channel, None, message)
            raise Unfamiliar(str(rejected)) from None

    def _thread(self, queued: Queued, job: Post) -> str | None:
        """The thread that a new post belongs in, or None for the channel."""
        if job.thread or job.question is None:
            return job.thread
        store, new_card = self.store, PostCard(question=job.question)
        card_is_coming = store.outbox.waiting(new_card, queued.channel)  # first, in case it arrives just now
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

    def _has_lost_card(self, channel: str, id: int) -> bool:
        """Look for a card that someone needs now, since no event says that it has aged out."""
        if channel == TERMINAL or not (ts := self.store.questions.card(id)):
            return False
        try:
            self._messenger.fetch(channel, ts)
        except Gone:
            replies.card_lost(self.store, id, ts, awaited=True)
        except (Later, Rejected):
            return False
        return self.store.questions.card(id) != ts

    def _show(self, queued: Queued, job: ShowLook) -> Note | None:
        channel, person, messenger = queued.channel, job.route.person, self._messenger
        for_all = isinstance(job.look, r.Chart)
        if isinstance(job.look, r.Show) and job.question and self._has_lost_card(channel, job.question):
            card = PostCard(question=job.question, asker=job.route)
            return lambda: self.store.outbox.add(channel, card)
        try:
            page = pages.draw(
                job.look, self._audience(channel, None if for_all else person, job.look), job.question
            )
        except Refusal as refusal:
            page = answers.mistake(refusal)
        if isinstance(page, Attachment):
            if queued.unsure and queued.attempts:  # a file carries no key to look for
                return self.telling(channel, job.route, answers.FILE_UNCONFIRMED)
            return self._share(channel, job, page)
        if page and isinstance(job.look, r.Home):
            messenger.show_home(person, page)
        elif page:
            messenger.whisper(job.route, page)
        return None

    def _share(self, channel: str, job: ShowLook, attachment: Attachment) -> Note | None:
        """A question's picture goes in its thread, if it has one. Any other file goes to one person's DM."""
        thread = job.route.thread
        if job.question and not thread and not self._has_lost_card(channel, job.question):
            thread = self.store.questions.card(job.question)
        try:
            if job.question:
                self._messenger.upload(channel, thread, attachment)
            else:
                self._messenger.upload(self._messenger.direct_channel(job.route.person), None, attachment)
        except Rejected as rejected:
            return self.telling(channel, job.route, say(f"Slack would not take the file: {rejected}."))
        if job.route.response_url:
            where = "your DM with me"
            if job.question:
                where = f"the thread of Q{job.question}" if thread else "the channel"
            return self.telling(channel, job.route, say(f"It is in {where}."))
        return None

    def _read_arrows(self, channel: str, ts: str) -> None:
        with suppress(Gone):  # a deletion has an event of its own, and age changes nothing
            replies.reacted_to(
                self.store, self._messenger.profile, lambda: self._messenger.fetch(channel, ts)
            )

    def _catch_up(self, channel: str, id: int) -> None:
        if self.store.outbox.waiting(PostCard(question=id), channel) and not self.store.questions.card(id):
            raise Later("card_not_posted_yet")
        for thread in self.store.questions.threads(id):
            try:
                replies.caught_up(self.store, self._messenger.profile, self._messenger.replies, id, thread)
            except Gone:
                replies.card_lost(self.store, id, thread)
