"""What the channel's history says of a question: the offer on its card, and the list behind that."""

from collections.abc import Sequence
from statistics import median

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
    link,
    message,
    note,
    rows,
    say,
)
from bot.views.audience import Audience
from bot.views.lookalikes import Lookalikes
from bot.views.words.figures import count, day, duration, in_a_list
from bot.views.words.values import terms_for
from core import precedents
from core import statements as s
from core.entry import DAY
from core.question import Question
from core.results import known_at

_FEWEST = 2
_SPELLED_OUT = 4
_IN_DAYS = 100
_NEW_FOR = 3 * DAY
"""For how long a card warns that another question asks the same."""


def _days(days: float) -> str:
    return count(round(days), "day") if days < _IN_DAYS else duration(days)


def outcome_of(audience: Audience, question: Question) -> str:
    """How a resolved question came out, and when."""
    assert question.resolution
    outcome = terms_for(question, audience.now).outcome(question.resolution.statement.outcome)
    if question.kind.can_happen_any_day(()):
        return f"{outcome}, asked {day(question.opened, question.zone, audience.now)}"
    return f"{clip(outcome, 30)}, {day(known_at(question) - 1, question.zone, audience.now)}"


def _record(audience: Audience, question: Question, start: s.Statement) -> str:
    """A base rate from earlier questions, in a sentence."""
    match start:
        case s.Start(source=s.Counts(successes=true, trials=all_)):
            return f"{true:g} of {all_:g} like this came true."
        case s.ChoiceStart(source=s.Tally(counts=counts)):
            wins = sorted(zip(counts, question.ask.options, strict=True), key=lambda pair: -pair[0])
            winners = in_a_list([f"{clip(name, 30)} won {n:g}" for n, name in wins if n])
            return f"Of {sum(counts):g} like this, {winners}."
        case s.NumberStart(source=s.PastCases(cases=cases, origin=origin)):
            spell = _days if origin else terms_for(question, audience.now).outcome
            verb = "took" if origin else "came out at"
            if len(cases) <= _SPELLED_OUT:
                return f"{len(cases)} like this {verb} {in_a_list([spell(each) for each in cases])}."
            low, middle, high = map(spell, (min(cases), median(cases), max(cases)))
            return f"{len(cases)} like this {verb} {low} to {high}, typically {middle}."
    raise TypeError(type(start))


def _lateness(earlier: Sequence[Question]) -> Row:
    """How late they ran: the planning fallacy, as measured on this team."""
    for found, what in (
        (precedents.overruns(earlier), "came later than the team first expected"),
        (precedents.postponements(earlier), "had the deadline put back"),
    ):
        if found:
            typically = "typically " if found.late > 1 else ""
            return [f"🐢 {found.late} of {found.questions} {what}, {typically}by {_days(found.days)}."]
    return []


def _use(question: Question, earlier: Sequence[Question], caption: str) -> Json:
    names = ", ".join(f"Q{each.id}" for each in earlier)
    return command_button(caption, f"Q{question.id} base rate like {names}")


def _has_base_rate(question: Question) -> bool:
    return any(line.statement.role != "prior" for line in question.trail.starts)


def on_card(audience: Audience, question: Question) -> list[Json]:
    """A warning of a duplicate while the question is new, and the offer until it has a base rate."""
    if question.status(audience.now) != "open":
        return []
    like, lines, buttons = Lookalikes(audience, question), list[Row](), list[Json]()
    if audience.now < question.opened + _NEW_FOR and (twin := like.twin):
        lines.append(
            ["⚠️ ", link(f"Q{twin.id}", audience.url(twin)), " is still open, and seems to ask the same."]
        )
    earlier = like.precedents if question.kind.is_forecast and not _has_base_rate(question) else []
    if len(earlier) >= _FEWEST and (start := precedents.base_rate(question, earlier, audience.now)):
        lines += [
            ["📚 ", bold(_record(audience, question, start)), " Use as a base rate?"],
            _lateness(earlier),
        ]
        buttons = [
            _use(question, earlier, "Use it"),
            command_button("See which", f"Q{question.id} similar questions"),
        ]
    return [*([rows(*lines)] if lines else []), *([actions(buttons)] if buttons else [])]


def similar_questions(audience: Audience, question: Question) -> Message:
    """The resolved questions that are like this one, and how each came out."""
    earlier = Lookalikes(audience, question).precedents
    if not earlier:
        return say(
            f"No resolved question in this channel is like Q{question.id} yet. Shared tags would help."
        )
    start = precedents.base_rate(question, earlier, audience.now)
    heading = _record(audience, question, start) if start else f"{count(len(earlier), 'question')} like this."
    listed: list[Row] = [
        [f"Q{each.id} {audience.title(each, 80)}  ", italic(outcome_of(audience, each))] for each in earlier
    ]
    then = [note("They are earlier rounds of it, or share its wording or a tag.")]
    if start and not question.resolution:
        strike = form_button("Strike some out…", "precedents", question.id)
        then.append(actions([_use(question, earlier, "Use all as a base rate"), strike]))
    return message([bold(f"Q{question.id} · {heading}")], _lateness(earlier), *listed, then=then)
