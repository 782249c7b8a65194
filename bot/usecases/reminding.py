"""Asking people to resolve their questions, in as few messages as will do."""

import math
from collections import defaultdict
from collections.abc import Sequence

from bot.requests import Reminder, Reminders
from bot.store import Store
from bot.store.jobs import Post
from bot.store.people import is_slack_id
from bot.store.timers import AskIfHappened, AskToResolve, ShowTrailPassed, Timer
from bot.views.words.standing import passes
from bot.views.words.values import terms_for
from core import linked_parts
from core.entry import DAY
from core.question import Question

FIRST_REPEAT = 3 * DAY
MOST_CHANNELS = 3
"""Someone who would be mentioned in more channels than this at once gets one DM instead."""


def next_reminder(closes: float, now: float) -> float:
    """An unanswered reminder is repeated after three days, and then each time the wait so far has doubled."""
    return now + max(FIRST_REPEAT, now - closes)


def watch_medians(store: Store, question: Question) -> None:
    """Set timers for the ends of the days that a date question's card expects.

    A day that had passed when its timer last ran is not asked about again. Hidden forecasts play no part.
    """
    if not question.kind.can_happen_any_day(()):
        return
    now = store.clock()
    seen = question.seen_by(None, now)
    for kind, value in (AskIfHappened, seen.headline), (ShowTrailPassed, seen.latest.trail):
        task, due = kind(question=question.id), passes(terms_for(seen, now), value)
        timer = store.timers.get(task) or Timer(task, math.inf)
        if timer.last is not None and due <= timer.last:
            due = math.inf
        if due != timer.due:
            store.timers.set(timer._replace(due=due))


def watch_parts(store: Store, before: Question, after: Question) -> None:
    """Have the owner asked to resolve a question, if a part has just failed. Many at once share a message."""
    if linked_parts.fatal(after.trail) and not linked_parts.fatal(before.trail):
        store.timers.set(Timer(AskToResolve(question=after.id), store.clock()))


def remind(store: Store, questions: Sequence[Question], now: float) -> None:
    """Queue one message for each channel. If it is about one question, it goes in that question's thread."""
    by_owner: dict[str, list[Question]] = defaultdict(list)
    by_channel: dict[str, list[int]] = defaultdict(list)
    for question in questions:
        by_owner[question.owner].append(question)
    for owner, own in by_owner.items():
        if is_slack_id(owner) and len({question.channel for question in own}) > MOST_CHANNELS:
            look = Reminders(questions=tuple(question.id for question in own))
            key = f"reminders {owner} {own[0].id} {now}"
            store.outbox.add(owner, Post(key=key, look=look, person=owner))
        else:
            for question in own:
                by_channel[question.channel].append(question.id)
    for channel, ids in by_channel.items():
        if len(ids) == 1:
            post = Post(key=f"reminder Q{ids[0]} {now}", look=Reminder(), question=ids[0])
        else:
            look = Reminders(questions=tuple(sorted(ids)))
            post = Post(key=f"reminders {channel} {ids[0]} {now}", look=look)
        store.outbox.add(channel, post)
