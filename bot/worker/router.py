"""Where each job goes: messages go to delivery, and whatever is learnt from Slack goes to the use cases."""

from contextlib import suppress
from functools import partial
from typing import Protocol

from bot import requests as r
from bot.blocks import Attachment
from bot.delivery import pages
from bot.delivery.messenger import Forbidden, Gone, Later, Messenger, Rejected
from bot.delivery.sender import CardLost, Note, Sender
from bot.language.commands.calculations import Arithmetic, read_calculation
from bot.store import jobs
from bot.store.outbox import TERMINAL, Queued
from bot.store.urgency import Urgency
from bot.usecases import following
from bot.usecases.entries import linking
from bot.usecases.entries.preview import what_if
from bot.usecases.threads import replies, rereading
from bot.usecases.threads.reply import Reply
from bot.views.mentions import named
from bot.views.pages.arithmetic import arithmetic
from bot.views.pages.calculators import calculation
from bot.views.replies import answers


class ReadingMessenger(Messenger, Protocol):
    """A messenger that can also read what people have written."""

    def replies(self, channel: str, thread: str) -> list[Reply]:
        """Every message that is left in a thread, as `fetch` gives them. A partial reading raises instead."""

    def tallies(self, channel: str, since: str) -> list[rereading.ThreadSummary]:
        """The threads that have begun in a channel since a timestamp. It may leave out the oldest."""

    def fetch(self, channel: str, ts: str) -> Reply:
        """One message, with all of its arrows. It has no author or text unless it is a person's reply."""


class Router:
    """Makes one attempt at a job."""

    def __init__(self, sender: Sender, messenger: ReadingMessenger) -> None:
        self._store, self._sender, self._messenger = sender.store, sender, messenger

    def do(self, queued: Queued) -> Note | None:
        """Do a job, or raise `Later` or `Rejected`."""
        try:
            return self._do(queued)
        except CardLost as lost:
            replies.card_lost(self._store, lost.question, lost.ts, awaited=lost.awaited)
            if isinstance(queued.job, jobs.Post):
                raise Later("card_gone") from None
            return None

    def _do(self, queued: Queued) -> Note | None:
        channel, messenger = queued.channel, self._messenger
        match job := queued.job:
            case jobs.PostCard():
                return self._post_card(queued, job)
            case jobs.UpdateCard():
                self._sender.update_card(job.question, awaited=queued.urgency == Urgency.AWAITED)
            case jobs.Post():
                return self._sender.post(queued, job)
            case jobs.Unpost():
                self._sender.remove(channel, job.ts)
            case jobs.Tell():
                messenger.whisper(job.route, named(self._sender.audience(channel), job.message))
            case jobs.ShowLook():
                return self._show(queued, job)
            case jobs.React():
                messenger.react(channel, job.ts, job.emoji, on=job.on)
            case jobs.ReadArrows(ts=ts):
                with suppress(Gone):  # a deletion has an event of its own, and age changes nothing
                    replies.reacted_to(self._store, messenger.profile, lambda: messenger.fetch(channel, ts))
            case jobs.ReadThreads():
                self._read_threads(channel, job.question)
            case jobs.Survey():
                rereading.survey(self._store, channel, messenger.tallies)
            case jobs.PassOn():
                following.pass_on(self._store, job.question)
        return None

    def _post_card(self, queued: Queued, job: jobs.PostCard) -> Note | None:
        """Post a card. If Slack refuses it, tell the person who asked the question."""
        try:
            return self._sender.post_card(queued, job.question)
        except Rejected as rejected:
            asker, question = job.asker, self._store.questions.get(job.question)
            if asker is None or question is None or isinstance(rejected, Forbidden):
                raise
            typed = [entry.text for entry in question.entries if entry.author == asker.person]
            message = answers.invitation(typed, question.id, channel=question.channel, error=rejected.error)
            if question.channel.startswith("D"):  # between two people, and not for the other to find
                with self._store.write():
                    self._store.questions.delete(question.id)
            route = asker if asker.response_url else jobs.Route(person=asker.person)
            return self._sender.telling(question.channel, route, message)

    def _show(self, queued: Queued, job: jobs.ShowLook) -> Note | None:
        """Show one person a page. A calculation or a preview is worked out here, from the text in its job."""
        channel, look, id = queued.channel, job.look, job.question
        if isinstance(look, r.Show) and id and self._check_for_lost_card(channel, id):
            return lambda: self._store.outbox.add(channel, jobs.PostCard(question=id, asker=job.route))
        viewer = None if isinstance(look, r.Chart | r.Report) else job.route.person  # those are for showing
        audience = self._sender.audience(channel, viewer, look)
        page: pages.Page

        def draw() -> pages.Page:
            if isinstance(look, r.Calculate):
                tagged = partial(linking.tagged, self._store, channel)
                typed = read_calculation(look.text, tagged, partial(linking.asked, self._store, channel))
                reply = arithmetic(audience, typed) if isinstance(typed, Arithmetic) else calculation(typed)
                return named(audience, reply)
            if isinstance(look, r.WhatIf) and id:
                return named(audience, what_if(audience, id, look.text))
            return pages.draw(look, audience, id)

        page = answers.or_mistake(draw)
        if isinstance(page, Attachment):
            thread = job.route.thread
            if job.is_for_the_channel and id and not thread and not self._check_for_lost_card(channel, id):
                thread = self._store.questions.card(id)
            return self._sender.share(queued, job, page, thread)
        if page and isinstance(look, r.Home):
            self._messenger.show_home(job.route.person, page)
        elif page:
            self._messenger.whisper(job.route, page)
        return None

    def _check_for_lost_card(self, channel: str, id: int) -> bool:
        """Ask Slack whether a card has gone, since no event says that it has aged out. True if it has."""
        if channel == TERMINAL or not (ts := self._store.questions.card(id)):
            return False
        try:
            self._messenger.fetch(channel, ts)
        except Gone:
            replies.card_lost(self._store, id, ts, awaited=True)
        except (Later, Rejected):
            return False
        return self._store.questions.card(id) != ts

    def _read_threads(self, channel: str, id: int) -> None:
        store = self._store
        if store.outbox.waiting(jobs.PostCard(question=id), channel) and not store.questions.card(id):
            raise Later("card_not_posted_yet")
        for thread in store.questions.threads(id):
            try:
                replies.caught_up(store, self._messenger.profile, self._messenger.replies, id, thread)
            except Gone:
                replies.card_lost(store, id, thread)
