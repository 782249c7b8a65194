"""The forms that look after a question: resolving and deleting it."""

from lark import Token

from bot.language import dates
from bot.language.grammar.values import Amount
from bot.language.reading import Context, Meaning
from bot.language.statements.dialects import dialect_of
from bot.language.statements.lines import from_fields
from bot.language.statements.printing import line_for
from bot.requests import DeleteQuestion
from bot.slack.forms import readers
from bot.slack.forms.form import Field, Form, FormState, Values, blaming
from bot.slack.forms.phrasings import Phrasing, chosen, option_field, say
from bot.usecases import rules
from bot.usecases.hearing import context_for
from bot.usecases.turn import Turn
from bot.views.forms.fields import box, calendar, radio, tick
from bot.views.forms.modal import heading
from core import statements as s

_AMBIGUOUS = "It cannot be judged, so score nobody"


def delete(state: FormState) -> Form:
    """The confirmation that the edit form leads to."""
    question = state.question

    def submit(turn: Turn, _values: Values) -> None:
        turn.confirmed = True
        say(turn, question.id, line_for(DeleteQuestion(), "", context_for(turn, question, direct=True)))

    return Form(
        f"Delete Q{question.id}",
        "Delete",
        f"Q{question.id} delete question",
        [Field("sure", "This cannot be undone", tick("Delete it, with its forecasts, evidence and scores"))],
        submit,
        permit=lambda turn: rules.require_manager(turn, question, "delete this question"),
        above=[heading(state.audience, question)],
    )


def _measured(context: Context, result: Amount | Token) -> Meaning:
    return from_fields(
        context, "resolve", [result], lambda one: s.Resolve(outcome=dialect_of(context).outcome(*one))
    )


def _outcomes(ask: s.Ask) -> list[Phrasing]:
    unjudged = Phrasing(_AMBIGUOUS, [], lambda _: s.Resolve(outcome="ambiguous"))
    if ask.kind == "number":
        value = Field("outcome", "What was the number?", box("1,200", most=100), read=readers.number)
        return [Phrasing("We know the number", [value], _measured, "outcome"), unjudged]
    if ask.kind == "date":
        day = Field("outcome", "On which day did it happen?", calendar(), read=readers.day)
        never = Phrasing("It will never happen", [], lambda _: s.Resolve(outcome="never"))
        return [Phrasing("It happened", [day], _measured, "outcome"), never, unjudged]
    label, neither = "What was the answer?", {"ambiguous": _AMBIGUOUS}
    if ask.options:
        answer = option_field(ask, "outcome", label, neither)
    else:
        answer = Field("outcome", label, radio({"yes": "Yes", "no": "No"} | neither))
    return [Phrasing("", [answer], lambda _, answer: s.Resolve(outcome=answer), "outcome")]


def resolve(state: FormState) -> Form:
    """The outcome, and the day on which it was known."""
    question = state.question
    phrasing, fields = chosen(state, "How did it turn out?", _outcomes(question.ask))
    hint = "For the asker or an admin, if it was before today: scores stop at the end of that day."

    def submit(turn: Turn, values: Values) -> None:
        context = context_for(turn, question, direct=True)
        with blaming("known"):
            known = dates.gone_by(values["known"], turn.moment)
        with blaming(phrasing.blamed):
            resolution = phrasing.build(context, *phrasing.given(values))
            dated = resolution.model_copy(update={"known_at": known[1] if known else None})
            say(turn, question.id, line_for(dated, "", context))

    example = {"yesno": "yes", "number": "1200", "date": "yesterday"}.get(question.ask.kind)
    return Form(
        f"Resolve Q{question.id}",
        "Resolve",
        f"Q{question.id} resolve {example or question.ask.options[0]}",
        [*fields, Field("known", "When did the answer become known?", calendar(), hint, optional=True)],
        submit,
        permit=lambda turn: rules.require_resolver(turn, question),
        above=[heading(state.audience, question)],
    )
