"""A question's current numbers, with what a reader must know so as not to take them for more."""

import math
from datetime import datetime, time, timedelta

from bot.blocks import Row
from bot.views.audience import Audience
from bot.views.words.figures import count, day, local
from bot.views.words.terms import Terms
from bot.views.words.values import Amounts, terms_for
from core.attention import overtaken
from core.entry import DAY, Interval, Value
from core.question import Question
from core.recalculation import is_outdated, team_is_narrowed

_NAMED = 4
_NEXT_TO_NOTHING = 0.01


def passes(terms: Terms, value: Value | None) -> float:
    """When the day of an unresolved date question's median ends. For any other answer, never."""
    is_a_day = isinstance(terms, Amounts) and terms.on_calendar and not terms.question.resolution
    if not is_a_day or not isinstance(value, Interval):
        return math.inf
    median = local(value.median * DAY, terms.question.zone)
    return datetime.combine(median.date() + timedelta(1), time(), median.tzinfo).timestamp()


def is_overdue(question: Question, now: float) -> bool:
    """Whether a question's headline is a day that has gone by."""
    return passes(terms_for(question, now), question.headline) <= now


def gone_by(terms: Terms, value: Value | None) -> str:
    """What follows a current answer whose day has passed."""
    end = passes(terms, value)
    return f", but {day(end - 1, terms.question.zone, terms.now)} has passed" if end <= terms.now else ""


def given(question: Question) -> str:
    """What follows the team's answer once something has been ruled out."""
    return ", given what has been ruled out" if team_is_narrowed(question) else ""


def team_says(terms: Terms) -> str:
    """The team's current answer in a few words, or nothing if it has none."""
    team = terms.question.latest.team
    return "" if team is None else terms.brief(team) + given(terms.question) + gone_by(terms, team)


def trail_says(terms: Terms) -> str:
    """The trail's current answer in a few words, or nothing if it has none."""
    trail = terms.question.latest.trail
    return "" if trail is None else terms.brief(trail) + gone_by(terms, trail)


def look_again(audience: Audience, question: Question) -> list[Row]:
    """Asks those whose forecasts have been overtaken to look again. It notifies nobody."""
    forecasts, sentences = question.forecasts, []
    if question.resolution or not question.eliminations or not forecasts:
        return []
    left = max(question.kind.chance_left(e.statement.belief, question.trail) for e in forecasts.values())
    if left < _NEXT_TO_NOTHING and not question.hidden(audience.now):
        sentences.append("Nobody gave what is left even a 1% chance, so the team needs new forecasts.")
    people = [who for who in forecasts if overtaken(question, who)]
    if people and question.status(audience.now) == "open":
        names = [audience.name(who) for who in people[:_NAMED]]
        if others := people[_NAMED:]:
            names.append(count(len(others), "other"))
        sentences.append(f"{', '.join(names)}: much of what you forecast is ruled out. Please look again.")
    return [["👀 " + " ".join(sentences)]] if sentences else []


def earlier_rules(question: Question) -> str:
    """A sentence for pages that work a resolved question out again, if they no longer reach its numbers."""
    if not question.resolution or not is_outdated(question):
        return ""
    return (
        f"Q{question.id} keeps the numbers that it was resolved with. This working follows newer rules, "
        "so it may not add up to them."
    )
