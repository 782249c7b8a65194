"""The form for when a channel gets its summary."""

import calendar
from typing import Literal

from bot.blocks import note
from bot.language.dates import zone_named
from bot.requests import ScheduleDigest
from bot.slack.forms.form import Field, Form, FormState, Values
from bot.slack.forms.phrasings import Phrasing, chosen
from bot.usecases.commands import change
from bot.usecases.entries import rules
from bot.usecases.scheduling import DEFAULT_DIGEST
from bot.usecases.turn import Turn
from bot.views.forms.fields import box, clock, select
from bot.views.forms.modal import done
from core.refusal import require

_WEEKDAYS = {name[:3].lower(): name for name in calendar.day_name}
_MONTH_DAYS = {str(day): f"Day {day}" for day in range(1, 29)} | {
    str(ScheduleDigest.LAST_DAY): "The last day"
}


def _zone(text: str) -> str:
    zone = getattr(zone_named(text), "key", "")
    require(zone, "That is not a time zone that I know. Name one such as Europe/Paris.")
    return zone


def _phrasings(plan: ScheduleDigest) -> dict[str, Phrasing]:
    weekday = list(_WEEKDAYS)[plan.day - 1 if plan.every == "weekly" else 0]
    day = str(plan.day if plan.every == "monthly" else 1)
    zone = box("Europe/Paris", plan.zone or "", most=100)
    time = [
        Field("time", "At", clock(f"{plan.hour:02}:{plan.minute:02}")),
        Field("zone", "Time zone", zone, "Leave it empty for your own.", _zone, optional=True),
    ]
    on_weekday = Field("weekday", "On", select(_WEEKDAYS, weekday))
    on_day = Field("day", "On", select(_MONTH_DAYS, day))
    return {
        "daily": Phrasing("Every day", time, lambda every, *time: _schedule(every, "1", *time)),
        "weekly": Phrasing("Every week", [on_weekday, *time], _schedule),
        "monthly": Phrasing("Every month", [on_day, *time], _schedule),
        "off": Phrasing("Never", [], lambda every: ScheduleDigest(every=every)),
    }


def _schedule(every: Literal["daily", "weekly", "monthly"], day: str, time: str, zone: str) -> ScheduleDigest:
    number = list(_WEEKDAYS).index(day) + 1 if day in _WEEKDAYS else int(day)
    hour, minute = map(int, time.split(":"))
    return ScheduleDigest(every=every, day=number, hour=hour, minute=minute, zone=zone or None)


def digest(state: FormState) -> Form:
    """The form that sets how often the summary is posted, and when."""
    audience = state.audience
    plan = audience.store.channels.settings(audience.channel).digest or DEFAULT_DIGEST
    phrasings = _phrasings(plan)
    phrasing, fields = chosen(
        state, "How often?", list(phrasings.values()), list(phrasings).index(plan.every)
    )

    def submit(turn: Turn, values: Values) -> None:
        every = next(name for name, each in phrasings.items() if each is phrasing)
        schedule = phrasing.build(every, *phrasing.given(values))
        assert isinstance(schedule, ScheduleDigest)
        change(turn, schedule)
        text = " ".join(["digest", every, *phrasing.given(values)]).strip()
        turn.tell(done("The summary's schedule is changed.", f"{audience.command} {text}"))

    about = note("I post a summary of this channel's questions here.")
    return Form(
        "Channel summary",
        "Save",
        "digest weekly fri 16:00",
        fields,
        submit,
        permit=lambda act: rules.require_member(act, "change this channel's settings"),
        above=[about],
    )
