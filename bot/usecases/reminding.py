"""Asking people to resolve their questions, in as few messages as will do."""

from collections import defaultdict
from collections.abc import Sequence

from bot.requests import Reminder, Reminders
from bot.store import Store
from bot.store.jobs import Post
from bot.store.people import is_slack_id
from core.entry import DAY
from core.question import Question

FIRST_REPEAT = 3 * DAY
MOST_CHANNELS = 3
"""Someone who would be mentioned in more channels than this at once gets one DM instead."""


def next_reminder(closes: float, now: float) -> float:
    """An unanswered reminder is repeated after three days, and then each time the wait so far has doubled."""
    return now + max(FIRST_REPEAT, now - closes)


def remind(store: Store, questions: Sequence[Question], now: float) -> None:
    """Queue one message for each channel. If it is about one question, it goes in that question's thread."""
    by_owner: dict[str, list[Question]] = defaultdict(list)
    by_channel: dict[str, list[int]] = defaultdict(list)
    for question in questions:
        by_owner[question.owner].append(question)
    for owner, own in by_owner.items():
        if is_slack_id(owner) and len({question.channel for question in own}) > MOST_CHANNELS:
            look = Reminders(questions=tuple(question.id for question in own))
            store.outbox.add(owner, Post(key=f"reminders {owner} {now}", look=look, person=owner))
        else:
            for question in own:
                by_channel[question.channel].append(question.id)
    for channel, ids in by_channel.items():
        if len(ids) == 1:
            post = Post(key=f"reminder Q{ids[0]} {now}", look=Reminder(), question=ids[0])
        else:
            post = Post(key=f"reminders {channel} {now}", look=Reminders(questions=tuple(sorted(ids))))
        store.outbox.add(channel, post)
