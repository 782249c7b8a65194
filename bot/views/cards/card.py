"""The live card: one design for every kind of question and every state."""

from bot.blocks import (
    Json,
    Message,
    Row,
    actions,
    bold,
    clip,
    command_button,
    form_button,
    italic,
    menu,
    note,
    plain,
    prose,
    rows,
    tip,
)
from bot.language.examples import with_options
from bot.language.statements.dialects import DIALECTS
from bot.views.audience import Audience
from bot.views.cards import history
from bot.views.cards.hints import hints
from bot.views.words import formulas
from bot.views.words.figures import count, day, last_day
from bot.views.words.lines import Wording
from bot.views.words.links import condition_rows, failure, part_rows
from bot.views.words.standing import given, is_overdue, look_again, team_says, trail_says
from bot.views.words.terms import Terms
from bot.views.words.values import TERMS, terms_for
from core import limits
from core.entry import Value
from core.question import Question
from core.results import known_at

_SHOWN_LINES = 4


def card(audience: Audience, question: Question) -> Message:
    """The question, where it stands, why, and what to do next."""
    wording, status = Wording(question, audience), question.status(audience.now)
    hint = next(hints(wording), None) if status == "open" else None
    blocks = [
        rows(*heading(audience, question)),
        rows(*_standing(audience, wording.terms), *_trail(wording), *part_rows(audience, question)),
        *history.chart(audience, wording.terms),
        *([rows(["💡 ", *prose(hint)])] if hint else []),
        note(facts(audience, question)),
        *_controls(audience, question),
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


def summary(terms: Terms) -> str:
    """Where a question stands, in a few words."""
    question = terms.question
    answers = (("Team", team_says(terms)), (terms.trail_name, trail_says(terms)))
    parts = [f"{name} {answer}" for name, answer in answers if answer]
    if is_overdue(question, terms.now):
        parts.insert(0, "Overdue")
    if question.hidden(terms.now):
        parts.insert(0, count(question.concealed + len(question.forecasts), "hidden forecast"))
    if question.condition:
        parts.insert(0, "Conditional")
    if question.resolution:
        parts.insert(0, terms.ending(question.resolution.statement.outcome))
    return " · ".join(parts) or ("Every forecast is ruled out" if question.forecasts else terms.no_answer)


def _standing(audience: Audience, terms: Terms) -> list[Row]:
    """The one headline: the team, or the trail until someone forecasts."""
    question, lines = terms.question, list[Row]()
    team, trail, spark = question.latest.team, question.latest.trail, history.sparkline(terms)
    if question.resolution:
        outcome = question.resolution.statement.outcome
        mark = {"no": "❌", "ambiguous": "➖"}.get(str(outcome), "✅")
        lines.append([f"{mark} ", bold(terms.ending(outcome))])
    if question.hidden(audience.now):
        until = question.ask.hidden_until
        end = day(until, question.zone, audience.now) if until else "the asker reveals them"
        lines.append(
            [f"🔒 {count(question.concealed + len(question.forecasts), 'forecast')}, hidden until {end}"]
        )
    if failed := failure(audience, question):
        lines.append(["⛔ ", bold(f"{failed}."), " So this cannot happen, and can be resolved."])
    overdue = is_overdue(question, audience.now)
    if overdue:
        lines.append(["⏰ ", bold("Overdue."), " Has it happened? If not, click “Not yet” for a new date."])

    def headline(value: Value) -> Row:
        return [f"It was expected around {terms.brief(value)}"] if overdue else terms.headline(value)

    if team is not None:
        lead = ["The team said "] if question.resolution else []
        lines.append(
            [
                *lead,
                *headline(team),
                f"  {spark}" if spark else "",
                italic(f"  {_who(audience, terms)}{given(question)}"),
            ]
        )
        if trail is not None:
            lines.append([f"The evidence trail adds up to {trail_says(terms)}"])
    elif trail is not None:
        lines.append([*headline(trail), f"  {spark}" if spark else "", italic("  from the evidence trail")])
    elif not lines and not question.forecasts:
        options = ", ".join(clip(option, 40) for option in question.ask.options)
        lines.append(
            ["No forecasts yet." + (f" The options are {options}." if options else " What do you think?")]
        )
    if own := question.forecasts.get(audience.viewer or ""):
        lines.append([f"Your forecast: {terms.brief(question.kind.value(own.statement.belief))}"])
    return lines + look_again(audience, question)


def _who(audience: Audience, terms: Terms) -> str:
    forecasts = terms.question.forecasts
    if len(forecasts) == 1:
        return f"{audience.name(next(iter(forecasts)))}'s forecast"
    spread = terms.spread([entry.statement.belief for entry in forecasts.values()])
    return count(len(forecasts), "person", "people") + (f", {spread}" if spread else "")


def _trail(wording: Wording) -> list[Row]:
    """The first starting point and the newest lines."""
    lines = wording.question.trail.lines
    shown = lines if len(lines) <= _SHOWN_LINES + 1 else (lines[0], *lines[1 - _SHOWN_LINES :])
    drawn: list[Row] = [["    ", *wording.row(line)] for line in shown]
    if len(shown) < len(lines):
        drawn.insert(1, [italic(f"    … {len(lines) - len(shown):,} more under Why?")])
    for start in wording.question.trail.starts[:1]:
        drawn[1:1] = [
            [italic(f"    {text}")] for text in formulas.notes(wording.audience, wording.question, start)
        ]
    return drawn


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


def resolve_buttons(audience: Audience, question: Question) -> list[Json]:
    """The ways to end a question, and `not yet` if it is overdue."""
    buttons = terms_for(question, audience.now).outcome_buttons()
    if is_overdue(question, audience.now):
        buttons.append(command_button("Not yet", f"Q{question.id} not yet"))
    return buttons


def _controls(audience: Audience, question: Question) -> list[Json]:
    id, status = question.id, question.status(audience.now)
    why, chart = command_button("Why?", f"Q{id} why"), command_button("Draw a chart", f"Q{id} chart")
    edit = form_button("Edit…", "edit", id)
    if status == "resolved":
        return [actions([why, menu(chart, command_button("Reopen", f"Q{id} reopen"))])]
    if status == "closed":
        return [actions([*resolve_buttons(audience, question), why, menu(chart, edit)])]
    base_rate = form_button("Add a base rate", "base_rate", id)
    withdraw = command_button("Withdraw my forecast", f"Q{id} withdraw")
    more = [chart, withdraw, form_button("Resolve…", "resolve", id), edit]
    buttons = [form_button("Add evidence", "evidence", id), why]
    (more if question.trail.starts else buttons).insert(0, base_rate)
    buttons.append(form_button("Link…", "link", id))
    if is_overdue(question, audience.now) or failure(audience, question):
        buttons = [*resolve_buttons(audience, question), *buttons]
    if question.hidden(audience.now):
        buttons += [command_button("My forecast", f"Q{id}"), command_button("Reveal", f"Q{id} reveal")]
    return [
        box(audience, question, "Your forecast"),
        actions([*buttons, menu(*more)]),
        tip(audience.named(_how_to_join_in(question))),
    ]


def box(audience: Audience, question: Question, label: str) -> Json:
    """Where to type a line on the card itself."""
    example = for_options(question, DIALECTS[question.ask.kind].hints.placeholder)
    return {
        "type": "input",
        "block_id": f"forecast {question.id}:{audience.store.boxes.current(question.id)}",
        "dispatch_action": True,
        "label": plain(label),
        "element": {"type": "plain_text_input", "action_id": "forecast", "placeholder": plain(example)},
    }


def _how_to_join_in(question: Question) -> str:
    """Plain sentences and arrows first, and then the exact language."""
    way = TERMS[question.ask.kind].way_in
    sentences = " or ".join(f"`{for_options(question, line)}`" for line in (way.forecast, way.history))
    exact = "  ·  ".join(
        f"`{for_options(question, line)}`" for line in DIALECTS[question.ask.kind].hints.replies
    )
    return (
        f"Or reply in the thread, in your own words: {sentences}\n"
        f"React to a reply with 🔼 or 🔽 to count it as evidence {way.arrows}. ⏫ and ⏬ are stronger.\n"
        f"Exact lines work too: {exact}"
    )


def for_options(question: Question, example: str) -> str:
    """An example in the question's own options, safe to show inside backticks."""
    return clip(with_options(example, question.ask).replace("`", "'"), 100)
