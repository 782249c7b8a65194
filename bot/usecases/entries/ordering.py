"""Ordering a new message after earlier entries, even those that a wrong clock dated in the future."""

from bot.store.messages import is_timestamp
from core.entry import AnyEntry
from core.question import Question

_STEP = 1.0


def in_order(question: Question, key: str, sent: float, now: float, *, in_thread: bool) -> float:
    """When a message counts as written: when it was sent, or just after the last entry that it followed."""
    for entry in question.entries:
        if in_thread and entry.source == key:
            return entry.written  # an edit keeps its message's place

    def came_before(entry: AnyEntry) -> bool:
        if in_thread and is_timestamp(entry.source):
            return float(entry.source) <= sent  # both are by Slack's clock
        return entry.sent <= sent or entry.sent > now

    ahead = [entry for entry in question.entries if entry.written > sent]
    followed = max((entry.written for entry in ahead if came_before(entry)), default=None)
    if followed is None:
        return sent
    following = [entry.written for entry in ahead if entry.written > followed]
    return (followed + min(following)) / 2 if following else followed + _STEP
