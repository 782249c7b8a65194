"""When each round of a recurring question is asked, and when it closes."""

from itertools import count
from zoneinfo import ZoneInfo

from bot.language.dates.recurrence import next_time, shifted, time_after
from bot.language.questions.title_dates import deadline_in
from bot.language.reading import Moment
from bot.language.tokens.text import masked
from core.question import Question
from core.statements import Repeat

_MOST_SKIPPED = 366


def deadline_in_title(question: Question, at: float) -> float | None:
    """The deadline that a question's title would give, if it were asked at some time."""
    return deadline_in(masked(question.title.label), Moment(at, lambda: ZoneInfo(question.zone)))


def deadline(plan: Repeat, last: Question, at: float) -> float:
    """When a round closes, if it is asked at some time as a copy of the last."""
    assert plan.schedule
    if plan.deadlines == "title" and (titled := deadline_in_title(last, at)):
        return titled
    if plan.deadlines != "shifted":
        return time_after(plan.schedule, at)
    every = plan.schedule.every
    periods = next(n for n in count() if shifted(plan.closes, last.zone, every, n - plan.ahead) > at)
    return shifted(plan.closes, last.zone, every, periods)


def next_round(plan: Repeat, last: Question, asked: float, planned: float) -> float:
    """When to ask again, given when that was last done and when the schedule was set.

    A time is skipped if its round would close with the last one, and so would be the same question.
    """
    assert plan.schedule
    due = max(time_after(plan.schedule, asked), next_time(plan.schedule, planned))
    for _ in range(_MOST_SKIPPED):
        if deadline(plan, last, due) > (last.ask.closes or plan.closes):
            break
        due = next_time(plan.schedule, due)
    return due
