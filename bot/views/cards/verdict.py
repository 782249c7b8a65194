"""The end of a question: asking for its resolution, and announcing it."""

from dataclasses import replace

from bot.blocks import Message, Row, actions, bold, command_button, form_button, italic, message, note
from bot.requests import Verdict
from bot.views.audience import Audience
from bot.views.cards.controls import resolve_buttons, why_button
from bot.views.cards.scorecard import Scorecard
from bot.views.pages.lists import listed
from bot.views.pages.why import trail_pages
from bot.views.words.figures import day, last_day
from bot.views.words.lines import Wording
from bot.views.words.links import failure
from bot.views.words.standing import is_overdue
from bot.views.words.values import terms_for
from core.entry import DAY, Interval
from core.question import Question
from core.results import contributions

_JUDGED_LINES = 30
_NOTICEABLE = 0.1  # bits


def reminder(audience: Audience, question: Question) -> Message | None:
    """Asks the owner to resolve, with a button for each outcome."""
    buttons, expected = resolve_buttons(audience, question), question.headline
    if question.status(audience.now) == "closed" and question.closes is not None:
        asking = terms_for(question, audience.now).closing_question
        words = f"closed on {last_day(question.closes, question.zone, audience.now)}. {asking}"
        buttons.append(form_button("Move the deadline…", "edit", question.id))
    elif failed := failure(audience, question):
        words = f"is down to 0%. {failed}. Resolve it as No?"
    elif is_overdue(question, audience.now) and isinstance(expected, Interval):
        words = (
            f"was expected around {day(expected.median * DAY, question.zone, audience.now)}. Has it happened?"
        )
    else:
        return None
    asked: Row = [audience.mention(question.owner), f" Q{question.id} {words}"]
    return message(asked, [italic(audience.title(question, 200))], then=[actions(buttons)])


def _most_helpful(audience: Audience, question: Question) -> Row:
    """The best pointer to what happened. True news can point the other way, so no line is blamed."""
    for line, bits in contributions(question, _JUDGED_LINES)[:1]:
        if bits > _NOTICEABLE:
            return [bold("Helped most: "), *Wording(question, audience).reason(line, linked=True)]
    return []


def undone(audience: Audience, question: Question, look: Verdict) -> Message:
    """What takes the place of a verdict that no longer stands."""
    since = "resolved again" if question.resolution else "reopened"
    earlier = question.at_position(look.position)
    assert earlier
    past = f" was resolved here by {audience.name(earlier.author)}, but has since been {since}."
    return message([*listed(audience, question), italic(past)])


def verdict(audience: Audience, question: Question, look: Verdict) -> Message:
    """The outcome, who called it, and which evidence helped most."""
    resolution = question.resolution
    if resolution is None or resolution.position != look.position:
        return undone(audience, question, look)
    outcome = resolution.statement.outcome
    heading = [
        bold(f"Resolved: {terms_for(question, audience.now).outcome(outcome)}"),
        " · ",
        *listed(audience, question, title=200),
    ]
    dated = resolution.statement.known_at
    as_of_day = f", as of {last_day(dated, question.zone, audience.now)}" if dated else ""
    by = f"Resolved by {audience.name(resolution.author)}{as_of_day}."
    if outcome == "ambiguous":
        return replace(message(heading, [f"{by} Nobody is scored on it."]), broadcast=True)
    if question.ask.anonymous:
        team = question.latest.team
        said = (
            []
            if team is None
            else [f"The team said {terms_for(question, audience.now).called(team, outcome)}"]
        )
        mine = [note(f"{by} It was anonymous, so each person sees only their own score.")]
        mine.append(actions([command_button("My score", f"Q{question.id} my score")]))
        return replace(message(heading, said, _most_helpful(audience, question), then=mine), broadcast=True)
    scorecard = Scorecard(audience, question)
    if callers := scorecard.rows():
        all_scores = why_button(question, trail_pages(question) + 1, "All the scores")
        below = [note(f"{scorecard.key()} {by}"), actions([all_scores])]
    else:
        below = [note(by if scorecard.scores else f"{by} Nobody had forecast in time.")]
    return replace(message(heading, *callers, _most_helpful(audience, question), then=below), broadcast=True)
