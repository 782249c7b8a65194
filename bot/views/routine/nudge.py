"""Asking someone to look again at their forecasts, in a DM or on their Home tab."""

from bot.blocks import Json, Message, Row, actions, bold, command_button, italic, note, rows
from bot.requests import Nudge
from bot.views.audience import Audience
from bot.views.pages.lists import listed
from bot.views.words.figures import count, day, last_day, percent
from bot.views.words.standing import team_says
from bot.views.words.terms import Terms
from bot.views.words.values import Amounts, terms_for
from core import statements as s
from core.attention import needs_another_look
from core.entry import DAY, Interval, Value
from core.moves import trail_after
from core.question import Question

_NOT_YET_LASTS = 7 * DAY


def shift(words: Terms, before: Value | None, after: Value | None) -> str:
    """A move in the fewest words: for a number or a date, only its median, if that is what moved."""
    if isinstance(words, Amounts) and isinstance(before, Interval) and isinstance(after, Interval):
        was, now = words.middle(before), words.middle(after)
        if was != now and before.never == after.never:
            return f"{was} → {now}"
    return words.move(before, after)


def own_forecast(audience: Audience, question: Question) -> str:
    """The viewer's standing forecast, in a few words."""
    belief = question.forecasts[audience.viewer or ""].statement.belief
    return terms_for(question, audience.now).brief(question.kind.value(belief))


def others_say(audience: Audience, question: Question) -> str:
    """The team's number, unless it is hidden or only the viewer's own."""
    others = question.ask.anonymous or question.forecasts.keys() - {audience.viewer}
    return team_says(terms_for(question, audience.now)) if others else ""


def _waiting_is_news(question: Question, now: float) -> bool:
    """Whether `not yet` would move the trail: it needs a date or a rate, and some time since the last."""
    trail = question.trail
    if any(now - line.at < _NOT_YET_LASTS for line in trail.having(s.NotYet)):
        return False
    return bool(trail.starts) and question.kind.can_happen_any_day(line.statement for line in trail.starts)


def second_look(audience: Audience, question: Question, *more: Json) -> list[Json]:
    """Why the viewer's forecast needs another look, with one-click answers. Nothing if it needs none."""
    now, id = audience.now, question.id
    if not (reason := needs_another_look(question, audience.viewer or "", now)):
        return []
    forecast, words = question.forecasts[audience.viewer or ""], terms_for(question, now)
    said: Row = ["You said ", bold(own_forecast(audience, question))]
    if reason == "overtaken":
        gone = 1 - question.kind.chance_left(forecast.statement.belief, question.trail)
        said = [*said, f". That gave {percent(gone, certain=True)} to what has now been ruled out."]
    elif reason == "moved":
        move = bold(shift(words, trail_after(question, forecast), question.latest.trail))
        said = [*said, ". Since then the written reasons have moved: ", move, "."]
    else:
        team = others_say(audience, question)
        said = [*said, f" on {day(forecast.sent, question.zone, now)}.", team and f" The team says {team}."]
    closes = f"  closes {last_day(question.closes, question.zone, now)}" if question.closes else ""
    buttons = [command_button("Still my view", f"Q{id} still my view"), *more]
    if _waiting_is_news(question, now):
        buttons.append(command_button("Not yet", f"Q{id} not yet"))
    return [rows([*listed(audience, question), italic(closes)], said), actions(buttons)]


def nudge(audience: Audience, look: Nudge) -> Message | None:
    """One message for all of the forecasts that still need a look, or None if none does."""
    if not audience.store.people.get(audience.viewer or "").nudges:
        return None
    asked = {
        q.id: blocks
        for q in audience.questions(look.questions)
        if (blocks := second_look(audience, q, command_button("Update…", f"Q{q.id}")))
    }
    if not asked:
        return None
    title = f"{count(len(asked), 'forecast')} of yours could use another look"
    return Message(
        f"{title}: {', '.join(f'Q{id}' for id in asked)}",
        [
            rows([bold(title)]),
            *(block for blocks in asked.values() for block in blocks),
            note("A forecast is scored for as long as it stands. I ask about each one only once."),
            actions([command_button("Turn nudges off", "nudges off")]),
        ],
    )
