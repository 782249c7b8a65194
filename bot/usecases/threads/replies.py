"""Messages in a card's thread: new, edited, deleted, repeated, out of order or found later."""

import math
from collections.abc import Callable, Collection, Sequence

from bot.store import Store
from bot.store.erasing import erase_words, redraw
from bot.store.jobs import PostCard, ReadThreads, Route
from bot.store.messages import DELETED, Mark
from bot.store.people import Person
from bot.store.posts import receipt_key
from bot.usecases.entries.appending import Batch, refresh_card
from bot.usecases.entries.ordering import in_order
from bot.usecases.hearing import hear, without_mention
from bot.usecases.threads import arrows
from bot.usecases.threads.reply import Reply
from bot.usecases.turn import ReplyMode, Turn
from core.entry import NOBODY
from core.question import Question

Profiles = Callable[[str], Person]


def replied(store: Store, profiles: Profiles, reply: Reply, *, rechecking: bool = False) -> bool:
    """Take a reply or an edit, unless it or a later version has been taken. False if it is under no card."""
    id = store.questions.in_thread(reply.channel, reply.thread)
    if id is None:
        _look_again_later(store, reply)
        return False
    route = Route(person=reply.author, channel=reply.channel, thread=reply.thread)
    turn = Turn(
        store,
        profiles(reply.author),
        reply.channel,
        reply.ts,
        reply.version,
        route,
        thread=reply.thread,
        version=reply.version,
        mode=ReplyMode.SILENT if rechecking else ReplyMode.QUEUED,
    )
    text, direct = without_mention(store, reply.text)
    hear(turn, id, text, direct=direct)
    return True


def cards_on_their_way(store: Store, channel: str) -> list[int]:
    """The questions whose cards are queued. Slack may have posted one without confirming it yet."""
    unposted = store.catalogue.without_card(channel)
    return [id for id in unposted if store.outbox.waiting(PostCard(question=id), channel)]


def _look_again_later(store: Store, reply: Reply) -> None:
    """Read a thread later if it may be under a card whose posting Slack has not yet confirmed."""
    if store.catalogue.without_card(reply.channel):
        with store.write():
            for id in cards_on_their_way(store, reply.channel):
                store.outbox.add(reply.channel, ReadThreads(question=id))
            if id_now := store.questions.in_thread(reply.channel, reply.thread):
                store.outbox.add(reply.channel, ReadThreads(question=id_now))


def deleted(store: Store, channel: str, ts: str, thread: str | None, at: float) -> None:
    """Withdraw a deleted message's entries and erase its words. If it was a card, post another."""
    if id := store.questions.in_thread(channel, ts):
        return card_lost(store, id, ts, awaited=True)
    mark = store.messages.get(channel, ts)
    id = mark.question if mark else store.questions.in_thread(channel, thread or "")
    if id is None:
        return
    with store.write():
        mark = store.messages.get(channel, ts)
        store.messages.put(channel, ts, Mark(thread, DELETED, DELETED, id))
        store.arrows.put(id, ts, [])
        if mark and mark.seen != DELETED and (question := store.questions.get(id)):
            _withdraw(store, question, ts, at, in_thread=bool(mark.thread))


def _withdraw(store: Store, question: Question, ts: str, at: float, *, in_thread: bool) -> None:
    said = [entry for entry in question.entries if entry.source == ts and entry.author != NOBODY]
    if not said:
        return
    at = max(at, *(entry.at for entry in said))
    written = in_order(question, ts, at, store.clock(), in_thread=in_thread)
    batch = Batch(store, question, author=said[0].author, source=ts, at=at, written=written)
    for entry in question.standing():
        if entry.source == ts:
            batch.take_back(entry, "deleted")
    if batch.entries:
        batch.save()
    erase_words(store, question.id, [entry.position for entry in said])
    refresh_card(store, question)
    redraw(store, [receipt_key(question.id, ts)])


def card_lost(store: Store, id: int, ts: str, *, awaited: bool = False) -> None:
    """Replace a card that was deleted or has aged out, unless its question is resolved.

    Unless somebody has just acted on it, so that it is `awaited`, the new card waits behind people's own
    requests, and a closed question gets none.
    """
    with store.write():
        if store.questions.card(id) == ts and (question := store.questions.get(id)):
            store.questions.set_card(id, None)
            status = question.status(store.clock())
            if status == "open" or (status == "closed" and awaited):
                store.outbox.add(question.channel, PostCard(question=id), awaited=awaited)


def caught_up(
    store: Store, profiles: Profiles, read: Callable[[str, str], Sequence[Reply]], id: int, thread: str
) -> None:
    """Bring the trail into line with a thread. `read` gives all that is left of a thread, or raises.

    A message is only taken as deleted if it was known before the reading began and two readings lack it,
    because paging can skip a message when another is deleted meanwhile.
    """
    if (question := store.questions.get(id)) is None:
        return
    known = store.messages.in_thread(question.channel, thread)
    began, messages = store.clock(), read(question.channel, thread)
    if missing := _deleted_from(messages, known):
        missing = _deleted_from(read(question.channel, thread), missing)
    replies = [message for message in messages if message.author]
    for reply in sorted(replies, key=lambda reply: reply.version):
        _take_as_read(store, profiles, reply, began)
        if arrows.differ(store, id, reply.ts, reply.arrows):
            arrows.look_at(store, reply.channel, reply.ts)
    for ts in sorted(missing):
        deleted(store, question.channel, ts, thread, store.clock())
    if not any(message.ts == thread for message in messages):
        card_lost(store, id, thread)


def reacted_to(store: Store, profiles: Profiles, read: Callable[[], Reply]) -> None:
    """Fetch a message and take its arrows. Its text is taken first, since its own event may come later."""
    began, reply = store.clock(), read()
    id = store.questions.in_thread(reply.channel, reply.thread)
    if id is None:
        return _look_again_later(store, reply)
    if reply.author:
        _take_as_read(store, profiles, reply, began)
    return arrows.reconcile(store, id, reply)


def _take_as_read(store: Store, profiles: Profiles, reply: Reply, began: float) -> None:
    """Take a fetched reply. If the fetch `began` after the second of its edit, it is that second's last."""
    mark, end = store.messages.get(reply.channel, reply.ts), math.floor(reply.version) + 1 - 1e-5
    is_new = mark is None or reply.version > mark.seen
    if reply.rough and began > end:
        reply = reply._replace(version=max(end, reply.version))
    if is_new or (mark and mark.applied == mark.seen < reply.version):
        replied(store, profiles, reply, rechecking=not is_new)


def _deleted_from(messages: Sequence[Reply], known: Collection[str]) -> set[str]:
    """The known replies whose absence age cannot explain.

    Slack hides or deletes old messages with no event, the oldest first. So a reply was deleted by a person
    only if something older than it is still there.
    """
    left = {message.ts for message in messages}
    oldest = min(map(float, left), default=math.inf)
    return {ts for ts in known if ts not in left and float(ts) > oldest}
