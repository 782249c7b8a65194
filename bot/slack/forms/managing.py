"""The forms that look after a question: resolving and deleting it."""

from bot.language import dates
from bot.language.examples import with_options
from bot.language.statements.printing import line_for
from bot.requests import DeleteQuestion
from bot.slack.forms.form import Field, Form, FormState, Values, blaming
from bot.slack.forms.kinds import forms_for
from bot.slack.forms.phrasings import chosen, say
from bot.usecases.entries import rules
from bot.usecases.hearing import context_for
from bot.usecases.turn import Turn
from bot.views.forms.fields import calendar, tick
from bot.views.forms.modal import heading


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


def resolve(state: FormState) -> Form:
    """The outcome, and the day on which it was known."""
    question, kind = state.question, forms_for(state.question.ask)
    phrasing, fields = chosen(state, "How did it turn out?", kind.outcomes())
    hint = "For the asker or an admin, if it was before today: scores stop at the end of that day."

    def submit(turn: Turn, values: Values) -> None:
        context = context_for(turn, question, direct=True)
        with blaming("known"):
            known = dates.gone_by(values["known"], turn.moment)
        with blaming(phrasing.blamed):
            resolution = phrasing.build(context, *phrasing.given(values))
            dated = resolution.model_copy(update={"known_at": known[1] if known else None})
            say(turn, question.id, line_for(dated, "", context))

    return Form(
        f"Resolve Q{question.id}",
        "Resolve",
        f"Q{question.id} {with_options(kind.outcome_example, question.ask)}",
        [*fields, Field("known", "When did the answer become known?", calendar(), hint, optional=True)],
        submit,
        permit=lambda turn: rules.require_resolver(turn, question),
        above=[heading(state.audience, question)],
    )
