"""Lines that were understood, but that their author must confirm before they take effect."""

from collections.abc import Sequence
from dataclasses import replace

from bot.blocks import Json, note
from bot.language.news.guesses import admits_a_guess
from bot.language.reading import Line, Suggestion, Unsure
from bot.language.statements import printing
from bot.requests import DeleteQuestion
from bot.usecases.turn import Turn
from bot.views.replies.answers import GUESSES_ARE_FORECASTS
from bot.views.words.figures import percent
from core import statements as s
from core.amendments import as_forecast
from core.question import Question
from core.waiting import may_ask_for_quiet

_UNNAMED = "This shows on the card straight away, without your name."
_NAMED = "Evidence, starting points and ratings are posted with your name, for the whole channel to see."


def _warning(question: Question, now: float) -> str:
    """That the trail has names on it, where other things on the same card do not."""
    if question.ask.anonymous:
        return ""
    if question.hidden(now):
        return f"Only forecasts are hidden on this question. {_NAMED}"
    return (
        f"Only the premortem's risks are unnamed on this question. {_NAMED}"
        if question.collects_risks
        else ""
    )


def what_shows(question: Question, now: float) -> list[Json]:
    """For a form that adds to the trail: a note of what the channel will see, if that may surprise."""
    if question.ask.anonymous:
        return [note(f"🎭 {_UNNAMED}")]
    return [note(f"🔒 {warning}")] if (warning := _warning(question, now)) else []


def ask_before_deleting(turn: Turn, question: Question) -> None:
    """Ask the person to confirm a deletion, unless they already have."""
    if not turn.confirmed:
        raise Unsure(
            f"Delete Q{question.id} with its forecasts, trail and scores? This cannot be undone.",
            Suggestion(f"Delete Q{question.id}", (Line(DeleteQuestion(), "delete question"),)),
            confirms=True,
        )


def ask_first(turn: Turn, question: Question, lines: Sequence[Line], *, warned: bool) -> None:
    """Check lines that may do what their author does not expect. `question` is as before the message."""
    if turn.confirmed:
        return
    warning = _warning(question, turn.at) if not warned and _is_private_reasoning(turn, lines) else ""
    warning += " " if warning else ""
    _check_meaning(turn, question, lines, warning)
    if warning:
        raise Unsure(
            f"{warning}Nothing is recorded yet.",
            Suggestion("Post it with my name", tuple(lines)),
            confirms=True,
        )


def _is_private_reasoning(turn: Turn, lines: Sequence[Line]) -> bool:
    """Whether lines for the trail were typed where nobody else could see them."""
    return not turn.thread and any(isinstance(line.meaning, s.TrailLine | s.Remark) for line in lines)


def _check_meaning(turn: Turn, question: Question, lines: Sequence[Line], warning: str) -> None:
    """Ask about a line that is often misused. One click confirms all, so the `warning` is included."""
    as_typed = tuple(lines)
    for line in lines:
        match line.meaning:
            case s.Start(role="prior", source=s.Chance(p=p), replaces=None) if _is_late(turn, question):
                forecast = Line(s.Forecast(belief=s.Chance(p=p)), printing.percent(p), line.label)
                instead = tuple(forecast if other is line else other for other in lines)
                raise Unsure(
                    f"{warning}The trail already has evidence. "
                    f"If {percent(p)} takes that evidence into account, "
                    "it is your forecast: as a prior, it would count the evidence twice.",
                    Suggestion(f"{percent(p)} is my forecast", instead),
                    Suggestion("It ignores the evidence: add it as a prior", as_typed),
                    confirms=True,
                )
            case s.Estimate() as guess if admits_a_guess(line.label) and question.status(turn.at) == "open":
                forecast = replace(line, meaning=as_forecast(guess, question.kind.scale))
                raise Unsure(
                    f"{warning}That sounds like your own guess. {GUESSES_ARE_FORECASTS} "
                    "Nothing is recorded yet.",
                    Suggestion("Make it my forecast", tuple(forecast if e is line else e for e in lines)),
                    Suggestion("It was measured: add it to the trail", as_typed),
                    confirms=True,
                )
            case s.NotYet() as not_yet:
                _check_waiting(question, as_typed, line, not_yet, warning)


def _check_waiting(
    question: Question, lines: tuple[Line, ...], line: Line, not_yet: s.NotYet, warning: str
) -> None:
    """Ask what time passing means, unless the starting points show it."""
    said = [entry.statement for entry in question.trail.starts] + [each.meaning for each in lines]
    ways = [Suggestion("It could happen any day", lines)]
    ask = "Could this happen on any day, like an outage? Then time passing makes it less likely. "
    if may_ask_for_quiet(said):
        quiet = replace(line, meaning=not_yet.model_copy(update={"quiet_is_yes": True}))
        instead = tuple(quiet if other is line else other for other in lines)
        ways.append(Suggestion("Yes means that nothing goes wrong", instead))
        ask += "Or does yes mean that nothing goes wrong? Then time passing makes yes likelier. "
    elif question.kind.can_happen_any_day(said):
        return
    elif {each.role for each in said if isinstance(each, s.Start)} == {"risk"}:
        ask = "Could these risks strike on any day, like an outage? Then time passing makes yes likelier. "
    raise Unsure(
        f"{warning}{ask}If it is planned for the deadline, like a launch, `not yet` is no news: leave it.",
        *ways,
        confirms=True,
    )


def _is_late(turn: Turn, question: Question) -> bool:
    starts = question.trail.starts
    return bool(starts and question.trail.evidence) and all(e.author != turn.person.id for e in starts)
