"""The forms for what is said without a name: an answer in an anonymous round, and a premortem's risks."""

from bot.blocks import escape, note, rows
from bot.language.reading import Line
from bot.language.statements.printing import line_for
from bot.language.tokens.text import typed
from bot.slack.forms.asking import forecast_in
from bot.slack.forms.form import Field, Form, FormState, Values, blaming
from bot.slack.forms.phrasings import say
from bot.usecases.entries import rules
from bot.usecases.hearing import context_for
from bot.usecases.turn import Turn
from bot.views.cards.controls import placeholder
from bot.views.forms.fields import box
from bot.views.forms.modal import heading
from bot.views.pages.rounds import WHO_CAN_SEE
from core.refusal import require
from core.statements import Reason

_ONE_A_LINE = "One on each line. They are shuffled, but your way of writing could still give you away."


def _reasons(turn: Turn, state: FormState, text: str, *, risk: bool) -> list[Line]:
    context = context_for(turn, state.question, direct=True)
    lines = (" ".join(line.split()).lstrip("-•* ") for line in typed(escape(text)).splitlines())
    return [line_for(Reason(risk=risk), words, context) for words in lines if words]


def answer(state: FormState) -> Form:
    """A forecast, and the reasons for it. A reveal shows the two apart."""
    question = state.question

    def submit(turn: Turn, values: Values) -> None:
        lines = _reasons(turn, state, values["reasons"], risk=False)
        with blaming("forecast"):
            if values["forecast"]:
                lines.insert(0, forecast_in(values["forecast"], context_for(turn, question, direct=True)))
            require(lines, "Give a forecast, a reason or both.")
            say(turn, question.id, *lines)

    fields = [
        Field("forecast", "Your forecast", box(placeholder(question)), optional=True),
        Field("reasons", "Why?", box("QA is two weeks behind", tall=True), _ONE_A_LINE, str, optional=True),
    ]
    return Form(
        "Answer anonymously",
        "Send",
        f"Q{question.id} reason: QA is two weeks behind",
        fields,
        submit,
        permit=lambda act: rules.require_unresolved(act, question),
        above=[heading(state.audience, question)],
        below=[note(WHO_CAN_SEE)],
    )


def risks(state: FormState) -> Form:
    """What could make it go wrong."""
    question = state.question

    def submit(turn: Turn, values: Values) -> None:
        lines = _reasons(turn, state, values["risks"], risk=True)
        require(lines, "Give at least one risk.")
        say(turn, question.id, *lines)

    element = box("The vendor misses its date", tall=True)
    return Form(
        "Premortem",
        "Send",
        f"Q{question.id} premortem: the vendor misses its date",
        [Field("risks", "What caused it?", element, _ONE_A_LINE, str)],
        submit,
        permit=lambda act: rules.require_unresolved(act, question),
        above=[heading(state.audience, question), rows(["Imagine that this has gone badly wrong."])],
        below=[note(WHO_CAN_SEE)],
    )
