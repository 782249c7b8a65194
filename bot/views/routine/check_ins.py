"""Check-ins: the call to update all of one's forecasts on a tag, and the table of how they moved."""

import math
import re
from collections.abc import Sequence

from bot.blocks import (
    Json,
    Message,
    Row,
    actions,
    bold,
    check_in_button,
    clip,
    grid,
    header,
    italic,
    message,
    note,
    rows,
    say,
)
from bot.requests import CheckIn, CheckInCall, CheckInTable
from bot.store import Store
from bot.views.audience import Audience
from bot.views.pages.lists import listed
from bot.views.routine.nudge import own_forecast
from bot.views.words.figures import count, day
from bot.views.words.values import terms_for
from core import limits
from core.entry import Value
from core.kinds import KINDS
from core.moves import NOTICEABLE, as_of
from core.question import Question

_LISTED = 10
_TITLE = 30
_NONE = "–"


def about(tag: str) -> str:
    """The questions that a check-in covers."""
    return f"questions tagged {tag}" if tag else "questions"


def nothing_open(channel: str, tag: str) -> str:
    """Why there can be no check-in."""
    where = " Type it in the channel that has them." if channel.startswith("D") else ""
    return f"There is nothing to check in on: this channel has no {about(tag)} that are open.{where}"


def open_with_tag(store: Store, channel: str, tag: str) -> list[int]:
    """The questions that take forecasts now and have a tag, or with none, all of them. Oldest first."""
    now, tagged = store.clock(), set(store.catalogue.find([channel], resolved=False, tag=tag))
    listings = store.catalogue.listings([channel])
    kinds = store.catalogue.kinds([q.id for q in listings if q.id in tagged and (q.closes or math.inf) > now])
    return sorted(id for id, kind in kinds.items() if KINDS[kind].is_forecast)


def _call(audience: Audience, channel: str, tag: str) -> Message | None:
    ids = open_with_tag(audience.store, channel, tag) if channel in audience.channels else []
    if not ids:
        return None
    lines: list[Row] = []
    for question in audience.questions(ids[:_LISTED]):
        said = (
            f"you said {own_forecast(audience, question)}"
            if audience.viewer in question.forecasts
            else "no forecast yet"
        )
        lines.append([*listed(audience, question, title=70), italic(f"  {said}")])
    more = [italic(f"and {len(ids) - _LISTED:,} more")] if len(ids) > _LISTED else []
    title = f"Time to check in on {count(len(ids), 'open question')}" + (f" tagged {tag}" if tag else "")
    button = check_in_button("Check in", channel, tag, primary=True)
    how = note(
        "One form has them all, filled with your last forecasts. Change what has changed, and send it."
    )
    return message([bold(title)], *lines, more, then=[actions([button]), how])


def check_in(audience: Audience, look: CheckIn) -> Message:
    """Where the command cannot open the form by itself, the button that does."""
    return _call(audience, audience.channel, look.tag) or say(nothing_open(audience.channel, look.tag))


def call(audience: Audience, look: CheckInCall) -> Message | None:
    """The DM that asks someone to check in, unless they have left the channel."""
    return _call(audience, look.channel, look.tag)


def _seen_at(question: Question, at: float) -> Question | None:
    return as_of(question, at).seen_by(None, at) if question.opened <= at else None


def _cell(question: Question | None, at: float) -> str:
    if question is None:
        return _NONE
    terms = terms_for(question, at)
    if question.resolution:
        return clip(terms.outcome(question.resolution.statement.outcome), 16)
    if question.hidden(at):
        return "hidden"
    return _NONE if question.headline is None else clip(terms.short(question.headline), 16)


def _value(question: Question | None, at: float) -> Value | None:
    return None if question is None or question.hidden(at) else question.headline


def _change(then: Question | None, now: Question, look: CheckInTable) -> str:
    """Which way it has moved, if noticeably. On a choice, that is for the option that leads now."""
    before, after, terms = _value(then, look.since), _value(now, look.until), terms_for(now, look.until)
    if now.resolution or before is None or after is None or now.kind.move_size(before, after) < NOTICEABLE:
        return ""
    is_up = terms.height(after) > terms.height(before)
    if now.kind.can_happen_any_day(()):
        return "later" if is_up else "sooner"
    return "▲" if is_up else "▼"


def _chance(question: Question | None, at: float) -> float | None:
    """The chance of yes, which is 1 or 0 once it is known. None for any other kind, or with no number."""
    if question and question.resolution:
        return {"yes": 1.0, "no": 0.0}.get(str(question.resolution.statement.outcome))
    return value if isinstance(value := _value(question, at), float) else None


def _roll_up(pairs: Sequence[tuple[Question | None, Question]], look: CheckInTable) -> Row:
    """How many of the yes/no questions are expected to come true. Both times count the same questions."""
    chances = [
        (_chance(then, look.since), now)
        for then, question in pairs
        if (now := _chance(question, look.until)) is not None
    ]
    if len(chances) < 2:
        return []
    total, before = sum(now for _, now in chances), [then for then, _ in chances if then is not None]
    was = f", against {sum(before):.1f} last time" if len(before) == len(chances) else ""
    return [
        bold(f"About {total:.1f} of {len(chances)} yes/no questions are expected to come true"),
        f"{was}.",
    ]


def _is_current(question: Question, look: CheckInTable) -> bool:
    """Whether it is still open, or its own time is not up, or it has ended since the last table."""
    ended = question.resolution.at if question.resolution else question.closes or math.inf
    return question.kind.is_forecast and max(ended, question.closes or 0) > look.since


def table(audience: Audience, look: CheckInTable) -> Message | None:
    """This time against last, with the roll-up and how many answered."""
    catalogue, most = audience.store.catalogue, limits.QUESTIONS_PER_CHECK_IN
    ids = catalogue.find(audience.channels, tag=look.tag, live_after=look.since)[::-1]
    seen = ((_seen_at(q, look.since), _seen_at(q, look.until)) for q in audience.questions(ids))
    pairs = [(then, now) for then, now in seen if now and _is_current(now, look)]
    if not pairs:
        return None
    zone = pairs[0][1].zone
    cells = [["", day(look.since, zone, look.until), "Now", ""]]
    for then, now in pairs[:most]:
        name = audience.caption(f"Q{now.id} {re.sub('^Will (we )?', '', audience.title(now))}", _TITLE)
        cells.append([name, _cell(then, look.since), _cell(now, look.until), _change(then, now, look)])
    title = "Check-in" + (f": #{look.tag}" if look.tag else "")
    answered = f"{look.answered:,} of {count(look.asked, 'person', 'people')} answered."
    more: list[Json] = [note(f"And {len(pairs) - most:,} more.")] if len(pairs) > most else []
    button = check_in_button("Check in", audience.channel, look.tag)
    blocks = [
        header(title),
        rows(_roll_up(pairs, look), [answered]),
        grid(cells, "<>><"),
        *more,
        actions([button]),
    ]
    return Message(f"{title}. {answered}", blocks)
