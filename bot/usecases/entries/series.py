"""The rules for `repeat`, and working out the periods of a series as that is recorded."""

from bot.language.questions.title_dates import fixed_date_in
from bot.language.tokens.text import masked
from bot.store.timers import AskAgain
from bot.usecases import scheduling
from bot.usecases.act import Act
from bot.views.words.figures import local
from core import limits
from core import statements as s
from core.question import Question
from core.refusal import require


def check(act: Act, question: Question, repeat: s.Repeat) -> None:
    """Refuse to stop what does not repeat."""
    plan = scheduling.plan_of(act.store, AskAgain(channel=question.channel, series=repeat.series))
    require(repeat.schedule or (plan and plan.statement.schedule), f"Q{question.id} does not repeat.")


def _require_repeatable(question: Question) -> None:
    require(question.kind.is_forecast, "A decision is made once, so it cannot repeat.")
    require(question.title.label, "Its title has been erased. Give it one first.", "title …")
    date = fixed_date_in(masked(question.title.label))
    require(
        not date,
        f"The question names `{date}`, which would be wrong the next time. Word it to fit every round. "
        "Or, to keep the forecasts on this one question up to date, give it a tag and use `check in`.",
        "Will we ship this week? repeat weekly",
    )


def planned(question: Question, repeat: s.Repeat, now: float) -> s.Repeat:
    """The statement with its series, and with periods that are counted from the question's deadline.

    Without a deadline, each round stays open until the next is asked.
    """
    series = question.repeat.statement.series if question.repeat else f"{question.id}-{question.opened:.0f}"
    if repeat.schedule is None:
        return s.Repeat(schedule=None, series=series)
    _require_repeatable(question)
    plan = repeat.schedule.model_copy(update={"zone": repeat.schedule.zone or question.zone})
    if question.closes is None:
        tonight = local(now, plan.zone or "UTC").replace(hour=23, minute=59).timestamp()
        skipped = 1 if plan.every == "fortnightly" else 0
        closes = scheduling.next_time(plan, scheduling.periods_on(plan, tonight, skipped, "week"))
        return s.Repeat(schedule=plan, series=series, closes=closes)
    ahead = 0
    while scheduling.periods_on(plan, question.closes, -1 - ahead) > question.opened:
        ahead += 1
        require(
            ahead <= limits.PERIODS_AHEAD,
            f"With that deadline, more than {limits.PERIODS_AHEAD + 1} rounds would be open at once. "
            "The deadline is that of the first round: the others follow it.",
            "Will we ship this week? repeat weekly",
        )
    closes = scheduling.periods_on(plan, question.closes, -ahead)
    return s.Repeat(schedule=plan, series=series, closes=closes, ahead=ahead)
