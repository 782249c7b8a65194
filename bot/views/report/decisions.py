"""The decisions that were taken, the numbers behind each, and what has come of it by today."""

from dataclasses import replace
from typing import NamedTuple

from bot.views.report.period import ReportPeriod, Story
from bot.views.report.standing import ending, forecast_of
from bot.views.words.figures import day
from bot.views.words.prospects import DecisionTerms
from core import links
from core.entry import Prospects
from core.kinds import Decision
from core.moves import as_of
from core.question import Question

MOST_DECISIONS = 20
_LONGEST_REASON = 500


class Option(NamedTuple):
    """What an option was expected to bring. `places` puts its low end, mean and high end between 0 and 1."""

    name: str
    is_chosen: bool
    expected: str
    span: str
    places: tuple[float, ...]


class Sequel(NamedTuple):
    """A question that the chosen option rests on: its forecast at the time, and where it is now."""

    story: Story
    then: str
    now: str


class Taken(NamedTuple):
    """A decision. `worth` compares what the choice was expected to bring with the same sum today."""

    story: Story
    choice: str
    byline: str
    reason: str
    options: list[Option]
    sequels: list[Sequel]
    worth: str


def _options(story: Story, terms: DecisionTerms, answer: Prospects) -> list[Option]:
    ends = [end for each in answer.known.values() for end in (each.q05, each.mean, each.q95)]
    low, high = min(ends, default=0), max(ends, default=0)
    names, options = story.question.ask.options, []
    for option in dict.fromkeys([*answer.ranked, *range(len(names))]):
        shown = Option(names[option], option == story.outcome, "", "no figure", ())
        if each := answer.known.get(option):
            points = each.q05, each.mean, each.q95
            places = tuple((x - low) / (high - low) if high > low else 0.5 for x in points)
            shown = shown._replace(
                expected=terms.amount(each.mean, each), span=terms.span(each), places=places
            )
        options.append(shown)
    return options


def _rested_on(story: Story) -> list[Question]:
    """The questions in the chosen option's payoff, and those that count only if it is chosen."""
    audience, question = story.audience, story.question
    assert isinstance(question.kind, Decision)
    found = {}
    for option, payoff in question.kind.lines(question.trail).items():
        for reference in payoff.statement.references() if option == story.outcome else ():
            if part := audience.followed(question, reference.question):
                found[part.id] = part
    for other in audience.questions(audience.store.links.dependants(question.id)):
        condition = other.condition
        if condition and condition.question == question.id and not other.has_lost_condition:
            found[other.id] = other
    return list(found.values())


def _sequel(decision: Story, part: Question) -> Sequel:
    audience = decision.audience
    then = forecast_of(as_of(part, decision.ended), audience.now) if part.opened <= decision.ended else ""
    if part.resolution:
        now = ending(part, audience.now)
    else:
        now = ", at ".join(filter(None, ("Still open", forecast_of(part, audience.now))))
    return Sequel(Story(audience, part, part), then, now)


def _worth(story: Story, terms: DecisionTerms, answer: Prospects, parts: list[Question]) -> str:
    """The chosen payoff worked out again, once a question in it has its outcome."""
    trail, chosen = story.question.trail, story.outcome
    fresh = {part.id: links.frozen(part, story.audience.now) for part in parts if part.id in trail.followed}
    has_news = any(follow.is_settled and not trail.followed[id].is_settled for id, follow in fresh.items())
    if not has_news or not isinstance(chosen, int) or chosen not in answer.known:
        return ""
    today = story.question.kind.trail_if_sound(replace(trail, followed={**trail.followed, **fresh}))
    if not isinstance(today, Prospects) or chosen not in today.known:
        return ""
    was, now = answer.known[chosen], today.known[chosen]
    doubt = "" if now.q05 == now.q95 else f" ({terms.span(now)}, as the rest is still an estimate)"
    return (
        f"{terms.name(chosen)} was expected to bring {terms.amount(was.mean, was)}. "
        f"With what is known now, that comes to {terms.amount(now.mean, now)}{doubt}."
    )


def taken(story: Story) -> Taken:
    """What there is to say of a decision that ended with a choice."""
    audience, question, terms = story.audience, story.question, story.terms
    assert question.resolution and isinstance(terms, DecisionTerms)
    answer = question.latest.trail if isinstance(question.latest.trail, Prospects) else Prospects(())
    who, when = audience.name(question.resolution.author), day(story.ended, question.zone, audience.now)
    parts = _rested_on(story)
    return Taken(
        story,
        choice=terms.outcome(question.resolution.statement.outcome),
        byline=terms.ended_by.format(day=when, who=who),
        reason=audience.label(question, question.resolution, _LONGEST_REASON),
        options=_options(story, terms, answer),
        sequels=[_sequel(story, part) for part in parts],
        worth=_worth(story, terms, answer, parts),
    )


def _has_choice(story: Story) -> bool:
    return not story.question.kind.is_forecast and isinstance(story.outcome, int)


def of_period(period: ReportPeriod) -> list[Story]:
    """The decisions that were taken in the period, the latest first."""
    return sorted(filter(_has_choice, period.settled), key=lambda story: -story.ended)


def from_earlier(period: ReportPeriod) -> list[Story]:
    """Decisions from before the period that rest on a question which was settled in it."""
    audience, since, settled = period.audience, period.look.since, {story.id for story in period.results}
    if since is None:
        return []
    ids = {id for story in period.results for id in audience.store.links.dependants(story.id)}
    ids |= {story.question.condition.question for story in period.results if story.question.condition}
    earlier = (
        Story(audience, q, q) for q in audience.questions(sorted(ids)) if period.ended_before(q, since)
    )
    return [s for s in earlier if _has_choice(s) and any(part.id in settled for part in _rested_on(s))]
