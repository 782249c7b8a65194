"""The Home tab: what needs my attention, my open forecasts, my record and my weekly target."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

from bot.blocks import (
    Json,
    Message,
    Row,
    actions,
    bold,
    check_in_button,
    clip,
    command_button,
    divider,
    header,
    italic,
    note,
    prose,
    rows,
    tip,
)
from bot.store.people import Person
from bot.views.audience import Audience
from bot.views.cards.card import deadline
from bot.views.cards.controls import box, resolve_buttons
from bot.views.pages.lists import listed
from bot.views.pages.record import Record
from bot.views.routine.nudge import others_say, own_forecast, second_look
from bot.views.words.figures import count, local
from bot.views.words.values import terms_for
from core.attention import STALE_AFTER
from core.kinds import KINDS
from core.question import Question

_TO_RESOLVE, _TO_REVISIT, _TO_JOIN, _FORECASTS = 5, 5, 3, 12
_CHECK_INS = 10
_TARGETS = (1, 3, 5, 10)
_LONGEST_BAR = 10


def _welcome(command: str) -> list[Json]:
    steps = (
        f"1. Ask in any channel that I am in: `{command} Will v2 ship by March 31?`",
        "2. Reply in its thread in your own words, such as `I'd say 70%`, and react 🔼 or 🔽 to any news.",
        "3. When it resolves, everyone is scored, and you learn how far to trust your own numbers.",
    )
    later = (
        "Your open forecasts and your record will appear here. To practise alone, send me a question as a DM."
    )
    return [header("Welcome to Oddsmith"), rows(*map(prose, steps)), note(later)]


def _where(audience: Audience, question: Question) -> str:
    parts = [f"team {team}"] if (team := others_say(audience, question)) else []
    if question.hidden(audience.now):
        parts.append("others hidden")
    if question.closes is not None:
        parts.append(deadline(question, audience.now).replace("Close", "close"))
    return clip(" · ".join(parts), 160)


class _Desk:
    """One person's open questions. Each is loaded only on the way to being shown."""

    def __init__(self, audience: Audience, person: Person) -> None:
        self._audience, self._person, self._catalogue = audience, person.id, audience.store.catalogue
        unresolved = self._catalogue.listings(audience.channels)
        self._open = {q.id for q in unresolved if q.closes is None or q.closes > audience.now}
        self._overdue = [q.id for q in unresolved if q.id not in self._open and q.owner == person.id]
        self._forecast = [
            id for id in self._catalogue.forecast_by(person.id, audience.now) if id in self._open
        ]
        self._shown: set[int] = set()

    def to_resolve(self) -> list[Json]:
        audience, blocks = self._audience, []
        for question in audience.questions(self._overdue[:_TO_RESOLVE]):
            asked = [
                f"{deadline(question, audience.now)}. {terms_for(question, audience.now).closing_question}"
            ]
            blocks += [rows(listed(audience, question), asked), actions(resolve_buttons(audience, question))]
        if more := self._overdue[_TO_RESOLVE:]:
            blocks.append(note(f"{len(more):,} more to resolve after these."))
        return blocks

    def to_revisit(self) -> list[Json]:
        audience, now = self._audience, self._audience.now
        ids = self._catalogue.forecast_by(self._person, now, fresh_after=now - STALE_AFTER)
        looks = (
            (q, second_look(audience, q)) for q in audience.questions(filter(self._open.__contains__, ids))
        )
        with_boxes = (
            (q.id, [*blocks, box(audience, q, f"Or update Q{q.id}")]) for q, blocks in looks if blocks
        )
        chosen = dict(islice(with_boxes, _TO_REVISIT))
        self._shown |= chosen.keys()
        return [block for blocks in chosen.values() for block in blocks]

    def check_ins(self) -> list[Json]:
        """A button for each regular check-in of the person's channels."""
        store = self._audience.store
        buttons = [
            check_in_button(f"Check in: {tag}" if tag else "Check in", channel, tag)
            for channel in sorted(self._audience.channels)
            for tag in store.channels.settings(channel).check_ins
            if not set(self._forecast).isdisjoint(store.catalogue.find([channel], resolved=False, tag=tag))
        ]
        return [actions(buttons[:_CHECK_INS])] if buttons else []

    def to_join(self) -> list[Json]:
        kinds = self._catalogue.kinds(self._open.difference(self._forecast))
        ids = sorted((id for id, kind in kinds.items() if KINDS[kind].is_forecast), reverse=True)
        lines = [
            [*listed(self._audience, question), italic(f"  {_where(self._audience, question)}".rstrip())]
            for question in self._audience.questions(ids[:_TO_JOIN])
        ]
        heading = f"{count(len(ids), 'open question')} without your forecast"
        if len(ids) > _TO_JOIN:
            heading += ", newest first"
        return [rows([bold(heading)], *lines)] if lines else []

    def forecasts(self) -> list[Json]:
        audience, blocks = self._audience, list[Json]()
        found = audience.questions(id for id in self._forecast if id not in self._shown)
        own = list(islice((q for q in found if self._person in q.forecasts), _FORECASTS + 1))
        for question in own[:_FORECASTS]:
            rest = _where(audience, question)
            said: Row = ["      You ", bold(own_forecast(audience, question)), italic(rest and f" · {rest}")]
            blocks += [
                rows(listed(audience, question), said),
                box(audience, question, f"Update Q{question.id}"),
            ]
        elsewhere = f"These close soonest. `{audience.command} list mine` in a channel has the rest."
        more = [tip(elsewhere)] if len(own) > _FORECASTS else []
        heading = header("Your other open forecasts" if self._shown else "Your open forecasts")
        return [heading, *self.check_ins(), *blocks, *more] if blocks else self.check_ins()


def _weeks(audience: Audience, person: Person) -> Iterator[int]:
    """On how many questions someone forecast in each week, from this one backward. Weeks start on Monday."""
    today = local(audience.now, person.zone).date()
    start = datetime.combine(today - timedelta(today.weekday()), time(), ZoneInfo(person.zone))
    while True:
        span = start.timestamp(), (start + timedelta(7)).timestamp()
        yield audience.store.catalogue.questions_forecast(person.id, *span)
        start -= timedelta(7)


def _target(audience: Audience, person: Person) -> list[Json]:
    target = person.target
    others = [command_button(f"{n} a week", f"target {n}") for n in _TARGETS if n != target]
    if not target:
        return [
            rows([bold("Weekly target"), "  Optional: set one, and I will keep your streak."]),
            actions(others),
        ]
    weeks = _weeks(audience, person)
    done = next(weeks)
    streak = sum(1 for _ in takewhile(lambda n: n >= target, weeks))
    if done >= target:
        streak += 1
    length = min(target, _LONGEST_BAR)
    bar = ("●" * (min(done, target) * length // target)).ljust(length, "○")
    progress = f"  {bar}  {done:,} of {count(target, 'question')} forecast this week"
    run = f"🔥 {count(streak, 'week')} in a row" if streak else "Meet it to start a streak"
    rest = f": {target - done:,} more by Sunday keeps it going." if streak and done < target else "."
    return [
        rows([bold("Weekly target"), progress], [run + rest]),
        actions([*others, command_button("No target", "target off")]),
    ]


def home(audience: Audience) -> Message:
    """The viewer's Home tab, for the channels that they are in."""
    person = audience.store.people.get(audience.viewer or "")
    desk, record = _Desk(audience, person), Record(audience)
    attention = [*desk.to_resolve(), *desk.to_revisit()]
    forecasts, to_join = desk.forecasts(), desk.to_join()
    if not (attention or forecasts or record.total):
        blocks = [*_welcome(audience.command), *to_join]
    else:
        calibration = tip(f"`{audience.command} me` draws your calibration.")
        blocks = [
            header("Needs your attention"),
            *([*attention, *to_join] or [rows(["Nothing. You are up to date."])]),
            *forecasts,
            header("Your record"),
            *(
                [rows(record.summary(), record.lesson()), calibration]
                if record.total
                else [rows(record.summary())]
            ),
        ]
    switch = command_button(
        *(("Turn nudges off", "nudges off") if person.nudges else ("Turn nudges on", "nudges on"))
    )
    nudges = (
        f"Nudges are {'on' if person.nudges else 'off'}: a DM when a forecast of yours is old or overtaken."
    )
    return Message(
        "Your forecasts", [*blocks, divider(), *_target(audience, person), note(nudges), actions([switch])]
    )
