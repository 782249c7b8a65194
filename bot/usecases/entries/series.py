"""The rules for `repeat`, and working out where a series gets its deadlines as that is recorded."""

from bot.language.dates.recurrence import shifted, time_after
from bot.language.questions.series import deadline_in_title
from bot.language.questions.title_dates import fixed_date_in
from bot.store import Store
from bot.usecases import scheduling
from bot.views.words.figures import local
from core import limits
from core import statements as s
from core.question import Question
from core.refusal import require

_EXAMPLE = "Will we ship this week? repeat weekly"


def newest_round(store: Store, question: Question) -> Question:
    """The round whose owner looks after the whole series."""
    return next(scheduling.rounds_of(store, question.channel, question.series), question)


def planned(store: Store, question: Question, repeat: s.Repeat, now: float) -> s.Repeat:
    """The statement with its series and its deadlines. A change of schedule keeps the sort that it had."""
    series = question.series or f"{question.id}-{question.opened:.0f}"
    entry = scheduling.plan_of(store, question.channel, series)
    earlier = entry.statement if entry and entry.statement.schedule else None
    if repeat.schedule is None:
        require(earlier, f"Q{question.id} does not repeat.")
        return s.Repeat(schedule=None, series=series)
    question = newest_round(store, question) if earlier else question
    _require_repeatable(question)
    plan = repeat.schedule.model_copy(update={"zone": repeat.schedule.zone or question.zone})
    closes = (question.ask.closes if earlier else None) or question.closes
    if closes is None:
        tonight = local(now, plan.zone or "UTC").replace(hour=23, minute=59).timestamp()
        return s.Repeat(schedule=plan, series=series, closes=time_after(plan, tonight))
    is_titled = closes == deadline_in_title(question, question.opened)
    deadlines = earlier.deadlines if earlier else "title" if is_titled else "shifted"
    ahead = _periods_ahead(question, plan, closes) if deadlines == "shifted" else 0
    return s.Repeat(schedule=plan, series=series, deadlines=deadlines, closes=closes, ahead=ahead)


def _require_repeatable(question: Question) -> None:
    require(question.kind.is_forecast, "A decision is made once, so it cannot repeat.")
    require(question.title.label, "Its title has been erased. Give it one first.", "title …")
    date = fixed_date_in(question.title.label)
    require(
        not date,
        f"The question names `{date}`, which would be wrong the next time. Word it to fit every round. "
        "Or, to keep the forecasts on this one question up to date, give it a tag and use `check in`.",
        _EXAMPLE,
    )


def _periods_ahead(question: Question, plan: s.Schedule, closes: float) -> int:
    """How many whole periods lie between asking a question and its deadline."""
    ahead = 0
    while shifted(closes, question.zone, plan.every, -1 - ahead) > question.opened:
        ahead += 1
        require(
            ahead <= limits.PERIODS_AHEAD,
            f"With that deadline, more than {limits.PERIODS_AHEAD + 1} rounds would be open at once. "
            "The deadline is that of the first round: the others follow it.",
            _EXAMPLE,
        )
    return ahead
