"""Which jobs go first. Slack limits how fast the bot may write, so what a person waits for must not queue."""

from enum import IntEnum

from bot import requests as r
from bot.store.jobs import Job, Post, PostCard, Unpost, UpdateCard


class Urgency(IntEnum):
    """Within a lane, the lowest goes first. The numbers are stored."""

    NEW_CARD = 0
    AWAITED = 1
    CORRECTION = 2
    ROUTINE = 3


def rank(job: Job, channel: str, lane: str, *, awaited: bool, posted: bool) -> tuple[Urgency, str]:
    """A job's urgency, and the lane that it takes: its usual `lane`, or one for redraws or deletions.

    Slack limits changing and deleting apart from posting, so those need not hold up a post.
    `awaited` means that someone has just changed the card, and `posted` that the post exists already.
    """
    redraws = f"{channel} redraws"
    match job:
        case PostCard() if job.asker or awaited:
            return Urgency.NEW_CARD, lane
        case PostCard():
            return Urgency.ROUTINE, lane
        case UpdateCard() if not awaited:
            return Urgency.ROUTINE, redraws
        case Post() if posted:
            return Urgency.CORRECTION, redraws
        case Post(
            look=r.Reminder()
            | r.Reminders()
            | r.Digest()
            | r.Nudge()
            | r.Recalculated()
            | r.LinkNews()
            | r.CheckInCall()
            | r.CheckInTable()
            | r.SeriesPaused()
        ):
            return Urgency.ROUTINE, lane
        case Unpost():
            return Urgency.AWAITED, f"{channel} deletions"
    return Urgency.AWAITED, lane
