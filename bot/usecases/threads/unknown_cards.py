"""Replies under a card whose question is not in the record, as after a restore."""

from bot.blocks import say
from bot.usecases.threads.replies import cards_on_their_way
from bot.usecases.turn import Turn

_NOT_RECORDED = say(
    "I have no question for this thread, so nothing here is recorded. It was deleted, or my records were "
    "restored from a backup that is older than its card. To carry on, please ask the question again."
)


def answer(turn: Turn, thread: str) -> None:
    """Answer a reply to a message of the bot's, unless that is known to be no such card."""
    store, channel = turn.store, turn.channel
    on_its_way = cards_on_their_way(store, channel)
    if on_its_way or store.questions.in_thread(channel, thread) or store.posts.is_at(channel, thread):
        return
    turn.take(lambda: turn.tell(_NOT_RECORDED))
