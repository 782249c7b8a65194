"""A recurring question: its schedule and its last few outcomes on the card, and the notice of a pause."""

from itertools import islice

from bot.blocks import Json, Message, Row, actions, clip, command_button, message, rows
from bot.language.commands import schedules
from bot.language.questions.title_dates import fixed_date_in
from bot.store.timers import AskAgain
from bot.views.audience import Audience
from bot.views.words.figures import day
from bot.views.words.values import terms_for
from core.question import Question
from core.statements import Repeat, Schedule

_LAST_OUTCOMES = 5
_LOOKED_AT = 12
_MARKS = {"Yes": "✅ Yes", "No": "❌ No"}


def _plan(audience: Audience, question: Question) -> Repeat | None:
    """The schedule that now stands for a question's series, whichever round it was set on."""
    if question.repeat is None:
        return None
    id = audience.store.catalogue.latest_plan(question.channel, question.series)
    setter = next(audience.questions([id or question.id]), question)
    return (setter.repeat or question.repeat).statement


def _resume(question: Question, plan: Schedule) -> Json:
    return command_button("Start it again", f"Q{question.id} repeat {schedules.written(plan)}")


def _outcomes(audience: Audience, earlier: list[int]) -> Row:
    outcomes = (
        terms_for(each, audience.now).outcome(each.resolution.statement.outcome)
        for each in audience.questions(earlier[:_LOOKED_AT])
        if each.resolution and each.resolution.statement.outcome != "ambiguous"
    )
    last = [_MARKS.get(each, clip(each, 24)) for each in islice(outcomes, _LAST_OUTCOMES)]
    return [f"Last outcomes, oldest first: {'  ·  '.join(reversed(last))}"] if last else []


def schedule_of(audience: Audience, question: Question) -> Schedule | None:
    """When its series is asked, unless that has stopped or paused."""
    plan = _plan(audience, question)
    return plan.schedule if plan and not plan.paused else None


def on_card(audience: Audience, question: Question) -> list[Json]:
    """The outcomes of the rounds before this one and, on the newest, when the next comes."""
    if (plan := _plan(audience, question)) is None:
        return []
    ids = audience.store.catalogue.rounds(question.channel, plan.series)
    timer = audience.store.timers.get(AskAgain(channel=question.channel, series=plan.series))
    buttons = []
    if later := [id for id in ids if id > question.id]:
        state = f"Asked again as Q{later[-1]}."
    elif plan.schedule is None:
        state = "This no longer repeats."
    elif plan.paused or timer is None:
        state, buttons = "Paused.", [actions([_resume(question, plan.schedule)])]
    else:
        every = schedules.written(plan.schedule).partition(" at ")[0]
        state = f"Asked {every}. Next on {day(timer.due, plan.schedule.zone or 'UTC', audience.now)}."
    return [rows([f"🔁 {state}"], _outcomes(audience, [id for id in ids if id < question.id])), *buttons]


def paused(audience: Audience, question: Question) -> Message | None:
    """Tells the owner why a question is not being asked again."""
    plan = _plan(audience, question)
    if plan is None or plan.schedule is None or not plan.paused:
        return None
    if date := fixed_date_in(question.title.label):
        cause = f"Its title now names {date}, which would be wrong next time"
    elif question.title.label:
        cause = "Nobody has answered the last three rounds"
    else:
        cause = "Its title has been erased"
    words = f" {cause}, so I have paused Q{question.id} and will not ask it again until you say."
    return message(
        [audience.mention(question.owner), words], then=[actions([_resume(question, plan.schedule)])]
    )
