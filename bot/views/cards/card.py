"""The live card: one design for every kind of question and every state."""

from bot import markup
from bot.blocks import (
    HEADER,
    Json,
    Message,
    Row,
    bold,
    clip,
    divider,
    header,
    italic,
    note,
    prose,
    quote,
    rows,
    text_of,
)
from bot.views.audience import Audience
from bot.views.cards.controls import controls
from bot.views.cards.hints import hints
from bot.views.cards.movement import movement
from bot.views.cards.reasons import reasons
from bot.views.pages import precedents, rounds
from bot.views.routine import series
from bot.views.words.figures import count, day, last_day
from bot.views.words.lines import Wording
from bot.views.words.links import condition_rows, failure
from bot.views.words.standing import given, is_overdue, look_again, team_says, trail_says
from bot.views.words.terms import Terms
from bot.views.words.values import terms_for
from core import limits
from core.question import Question
from core.results import known_at


def card(audience: Audience, question: Question) -> Message:
    """The question, where it stands, why, and what to do next."""
    wording = Wording(question, audience)
    team_move = [] if question.ask.anonymous else movement(wording, "team")
    standing = [*_state(audience, wording.terms), *_team(wording), team_move, *look_again(audience, question)]
    standing += rounds.standing(audience, question)
    blocks = [*top(audience, question), *([rows(*standing)] if any(standing) else [])]
    if question.trail.lines:
        trail_move = [] if team_move else movement(wording, "trail")
        blocks += [divider(), rows(_trail(wording.terms), trail_move), quote(*reasons(wording))]
    blocks += [
        *_prompts(wording),
        note(facts(audience, question)),
        *controls(audience, question),
    ]
    return Message(f"{title_of(audience, question)} · {summary(wording.terms)}", blocks)


def title_of(audience: Audience, question: Question) -> str:
    """A question's number and its whole title."""
    return f"Q{question.id} · {audience.title(question, limits.TITLE_LENGTH)}"


def heading(audience: Audience, question: Question) -> list[Row]:
    """What is being asked."""
    criteria = question.criteria and audience.label(question, question.criteria, 400)
    return [
        [bold(title_of(audience, question))],
        [f"Resolves {criteria}"] if criteria else [],
        *condition_rows(audience, question),
    ]


def top(audience: Audience, question: Question) -> list[Json]:
    """The heading as blocks. Slack's large type holds only a short title, with no link or name in it."""
    first, *terms = filter(None, heading(audience, question))
    title = text_of(first)
    has_markup = len(list(markup.elements(bold(title)))) > 1 or markup.PERSON.search(title)
    if len(title) > HEADER or has_markup:
        return [rows(first, *terms)]
    return [header(title), *([rows(*terms)] if terms else [])]


def summary(terms: Terms) -> str:
    """Where a question stands, in a few words."""
    question = terms.question
    answers = (("Team", team_says(terms)), (terms.trail_name, trail_says(terms)))
    parts = [f"{name} {answer}" for name, answer in answers if answer]
    if is_overdue(question, terms.now):
        parts.insert(0, "Overdue")
    if question.hidden(terms.now):
        parts.insert(0, count(question.answer_count, "hidden forecast"))
    if question.condition:
        parts.insert(0, "Conditional")
    if question.resolution:
        parts.insert(0, terms.ending(question.resolution.statement.outcome))
    return " · ".join(parts) or ("Every forecast is ruled out" if question.pooled else terms.no_answer)


def _state(audience: Audience, terms: Terms) -> list[Row]:
    """What a reader must know before the numbers: that it has ended or should, or that they are hidden."""
    question, lines = terms.question, list[Row]()
    if question.resolution:
        outcome = question.resolution.statement.outcome
        mark = {"no": "❌", "ambiguous": "➖"}.get(str(outcome), "✅")
        lines.append([f"{mark} ", bold(terms.ending(outcome))])
    if question.status(audience.now) == "closed":
        lines.append(["⏳ ", bold("Forecasts have closed."), f" {terms.closing_question}"])
    if question.hidden(audience.now) and not question.ask.anonymous:
        until = question.ask.hidden_until
        end = day(until, question.zone, audience.now) if until else "the asker reveals them"
        lines.append([f"🔒 {count(question.answer_count, 'forecast')}, hidden until {end}"])
    if failed := failure(audience, question):
        lines.append(["⛔ ", bold(f"{failed}."), " So this cannot happen, and can be resolved."])
    if is_overdue(question, audience.now):
        lines.append(["⏰ ", bold("Overdue."), " Has it happened? If not, click “Not yet” for a new date."])
    return lines


def _team(wording: Wording) -> list[Row]:
    """What the team thinks, or that it has not said."""
    audience, question, terms = wording.audience, wording.question, wording.terms
    team, lines = question.latest.team, list[Row]()
    if team is not None:
        says = terms.answer(f"The team {'said' if _is_past(terms) else 'says'}", team)
        lines.append([*says, terms.likely, italic(f" · {_who(audience, terms)}{given(question)}")])
    elif question.status(audience.now) == "open" and not question.answer_count and not question.rounds:
        options = ", ".join(clip(option, 40) for option in question.ask.options)
        lines.append(
            ["No forecasts yet." + (f" The options are {options}." if options else " What do you think?")]
        )
    if own := question.forecasts.get(audience.viewer or ""):
        lines.append([f"Your forecast: {terms.brief(question.kind.value(own.statement.belief))}"])
    return lines


def _trail(terms: Terms) -> Row:
    """What the written reasons add up to. It is in bold only while the team has no number."""
    trail = terms.question.latest.trail
    lead = f"The written reasons {'added' if _is_past(terms) else 'add'} up to"
    if trail is None:
        return ["The written reasons have no number yet"]
    if terms.question.latest.team is None:
        return terms.answer(lead, trail)
    return [f"{lead} {trail_says(terms)}"]


def _is_past(terms: Terms) -> bool:
    return bool(terms.question.resolution) or is_overdue(terms.question, terms.now)


def _who(audience: Audience, terms: Terms) -> str:
    question = terms.question
    if len(question.pooled) == 1:
        return f"{audience.name(next(iter(question.forecasts)))}'s forecast alone"
    spread = "" if question.ask.anonymous else terms.spread(question.pooled)
    return count(len(question.pooled), "person", "people") + (f", {spread}" if spread else "")


def _prompts(wording: Wording) -> list[Json]:
    """What the bot suggests, between the reasons and the small print."""
    audience, question = wording.audience, wording.question
    suggested = precedents.on_card(audience, question)
    wants_a_hint = question.trail.lines or not suggested  # with no lines, it would only ask for a base rate
    if wants_a_hint and question.status(audience.now) == "open" and (hint := next(hints(wording), None)):
        suggested.insert(0, rows(["💡 ", *prose(hint)]))
    return [*rounds.on_card(audience, question), *suggested, *series.on_card(audience, question)]


def deadline(question: Question, now: float) -> str:
    """When forecasts stop."""
    if question.closes is None:
        return "No deadline: set one with ⋯ → Edit"
    return (
        f"{'Closes' if now < question.closes else 'Closed'} {last_day(question.closes, question.zone, now)}"
    )


def facts(audience: Audience, question: Question) -> str:
    """The small print: its dates, its people and its tags."""
    now, zone = audience.now, question.zone
    if question.resolution:
        resolver = audience.name(question.resolution.author)
        known = day(known_at(question) - 1, zone, now)
        when = terms_for(question, now).ended_by.format(day=known, who=resolver)
    else:
        when = deadline(question, now)
    tags = " ".join(f"#{tag}" for tag in question.tags)
    asker, scale = f"Asked by {audience.name(question.owner)}", terms_for(question, now).scale()
    return " · ".join(filter(None, (when, asker, scale, tags)))
