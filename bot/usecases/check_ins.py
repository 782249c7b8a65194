"""Check-ins on a schedule: asking people for their forecasts on a tag, and then posting one table."""

from bot.requests import CheckInCall, CheckInTable
from bot.store import Store
from bot.store.jobs import Post
from bot.store.outbox import TERMINAL
from bot.store.people import is_slack_id
from bot.store.timers import PostCheckIn, SendCheckIn, Timer
from bot.usecases import scheduling
from bot.views.routine.check_ins import open_with_tag
from core.entry import DAY

TIME_TO_ANSWER = DAY


def _attendance(store: Store, channel: str, tag: str, since: float) -> tuple[set[str], set[str]]:
    """Who is asked, since they forecast these questions and take nudges, and who has answered."""
    questions = filter(None, map(store.questions.get, open_with_tag(store, channel, tag)))
    forecasts = [entry for question in questions for entry in question.forecasts.values()]
    answered = {entry.author for entry in forecasts if entry.at >= since}
    people = (store.people.get(id) for id in {entry.author for entry in forecasts})
    asked = {each.id for each in people if each.nudges and (channel == TERMINAL or is_slack_id(each.id))}
    return asked | answered, answered


def send(store: Store, timer: Timer[SendCheckIn], now: float) -> None:
    """Ask everyone once, however many times were missed."""
    channel, tag = timer.task.channel, timer.task.tag
    if not (plan := store.channels.settings(channel).check_ins.get(tag)):
        return
    skipped = 1 if plan.every == "fortnightly" else 0
    due = scheduling.next_time(plan, scheduling.periods_on(plan, now, skipped, "week"))
    store.timers.set(timer._replace(due=due))
    asked, _ = _attendance(store, channel, tag, now)
    for person in sorted(asked):
        call = Post(
            key=f"check in {channel} {tag} {person} {now}",
            look=CheckInCall(channel=channel, tag=tag),
            person=person,
        )
        store.outbox.add(TERMINAL if channel == TERMINAL else person, call)
    if asked:
        ends = min(now + TIME_TO_ANSWER, (now + due) / 2)
        store.timers.set(Timer(PostCheckIn(channel=channel, tag=tag), ends, now))


def post_table(store: Store, timer: Timer[PostCheckIn], now: float) -> None:
    """Post the table. It compares with the last one or, the first time, with when people were asked."""
    channel, tag, sent = timer.task.channel, timer.task.tag, timer.last or now
    if not (weekly := store.timers.get(SendCheckIn(channel=channel, tag=tag))):
        return
    asked, answered = _attendance(store, channel, tag, sent)
    look = CheckInTable(
        tag=tag, since=weekly.last or sent, until=now, asked=len(asked), answered=len(answered)
    )
    store.outbox.add(channel, Post(key=f"check-in table {channel} {tag} {now}", look=look))
    store.timers.set(weekly._replace(last=now))


def end_if_complete(store: Store, channel: str, tag: str) -> None:
    """Post the table straight away, if a check-in is under way and everyone has answered."""
    if timer := store.timers.get(task := PostCheckIn(channel=channel, tag=tag)):
        asked, answered = _attendance(store, channel, tag, timer.last or 0)
        if asked == answered:
            store.timers.clear(task)
            post_table(store, Timer(task, timer.due, timer.last), store.clock())
