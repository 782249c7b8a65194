"""The end of a question: asking for its resolution, and announcing it."""

from dataclasses import replace

from bot.blocks import Message, Row, actions, bold, form_button, italic, message, note
from bot.requests import Verdict
from bot.views.audience import Audience
from bot.views.cards.card import resolve_buttons
from bot.views.pages.lists import listed
from bot.views.words.figures import count, day, last_day, signed
from bot.views.words.lines import Wording
from bot.views.words.links import failure
from bot.views.words.standing import given, is_overdue
from bot.views.words.values import terms_for
from core.entry import DAY, Interval
from core.moves import as_of
from core.question import Question
from core.results import Result, contributions, known_at
from core.scores import TEAM, TRAIL

_SHOWN_PEOPLE = 10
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


def _marks(result: Result) -> str:
    score, parts = result.score, []
    assert score
    if score.weight:
        parts.append(f"peer score {signed(score.points)}")
    if score.baseline is not None:
        parts.append(f"baseline {signed(score.baseline)}")
    if score.brier is not None:
        parts.append(f"Brier {score.brier:.3f}")
    if result.held is not None:
        parts.append("range held" if result.held else "range missed")
    if score.presence < 0.95:
        parts.append(f"in for {max(1, round(100 * score.presence))}% of the time")
    return " · ".join(parts)


def _callers(audience: Audience, question: Question) -> list[Row]:
    """The best few people, then the team and the trail, each with their last word before it was known."""
    found = audience.store.scores.find(audience.channels, question=question.id)
    scored = {row.who: row.result for row in found if row.result.score}
    known, words = known_at(question), terms_for(question, audience.now)
    then = as_of(question, min(known, question.closes or known))
    said = {who: then.kind.value(entry.statement.belief) for who, entry in then.forecasts.items()}
    last_words = said | {TEAM: then.latest.team, TRAIL: then.latest.trail}
    points = {who: result.score.points for who, result in scored.items() if result.score}
    people = sorted(points.keys() - {TEAM, TRAIL}, key=lambda who: (-points[who], who))
    ranked = audience.store.channels.settings(question.channel).board
    shown = people[:_SHOWN_PEOPLE] if ranked else []
    shown += [TEAM, TRAIL] if len(people) > 1 else [TRAIL]
    lines: list[Row] = []
    for who in filter(scored.__contains__, shown):
        word = "" if (value := last_words.get(who)) is None else f" said {words.brief(value)}"
        word += given(then) if who == TEAM else ""
        first = "🏆 " if len(people) > 1 and who == people[0] else ""
        lines.append([first, bold(audience.name(who)), word, italic(f"  {_marks(scored[who])}")])
    if ranked and len(people) > _SHOWN_PEOPLE:
        lines.insert(_SHOWN_PEOPLE, [italic(f"and {count(len(people) - _SHOWN_PEOPLE, 'other')}")])
    return lines


def _lessons(audience: Audience, question: Question) -> list[Row]:
    judged, wording = contributions(question, _JUDGED_LINES), Wording(question, audience)
    helped = [("Helped most: ", line) for line, bits in judged[:1] if bits > _NOTICEABLE]
    misled = [("Misled most: ", line) for line, bits in judged[-1:] if bits < -_NOTICEABLE]
    return [[bold(how), *wording.row(line, linked=True)] for how, line in helped + misled]


def undone(audience: Audience, question: Question, look: Verdict) -> Message:
    """What takes the place of a verdict that no longer stands."""
    since = "resolved again" if question.resolution else "reopened"
    earlier = question.at_position(look.position)
    assert earlier
    past = f" was resolved here by {audience.name(earlier.author)}, but has since been {since}."
    return message([*listed(audience, question), italic(past)])


def verdict(audience: Audience, question: Question, look: Verdict) -> Message:
    """The outcome, who called it, and which evidence helped or misled."""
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
    callers = _callers(audience, question)
    key = terms_for(question, audience.now).score_key
    footer = f"{by} {key if callers else 'Nobody had forecast in time.'}"
    return replace(
        message(heading, *callers, *_lessons(audience, question), then=[note(footer)]), broadcast=True
    )
