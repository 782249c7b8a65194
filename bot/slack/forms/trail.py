"""The forms that add to a question's trail: a base rate, and evidence."""

from collections.abc import Sequence
from dataclasses import replace

from bot.blocks import escape, note
from bot.language.examples import with_options
from bot.language.reading import Line
from bot.language.statements.printing import line_for
from bot.language.tokens.text import typed
from bot.slack.forms.form import Field, Form, FormState, Quote, Values, blaming
from bot.slack.forms.kinds import forms_for
from bot.slack.forms.phrasings import Phrasing, chosen, say
from bot.usecases.act import Act
from bot.usecases.entries import rules
from bot.usecases.entries.confirming import what_shows
from bot.usecases.hearing import context_for
from bot.usecases.turn import Turn
from bot.views.forms.fields import box
from bot.views.forms.modal import heading
from core.statements.formulas import BETWEEN_NAMES

_LONGEST_LABEL = 500


def _adding(
    state: FormState, title: str, example: str, words: Field, ask_how: str, phrasings: Sequence[Phrasing]
) -> Form:
    question, (phrasing, fields) = state.question, chosen(state, ask_how, phrasings)

    def line(act: Act, values: Values) -> Line:
        context, label = context_for(act, question, direct=True), typed(escape(values["words"]))
        meaning = phrasing.build(context, *phrasing.given(values))
        names = phrasing.names(context, *phrasing.given(values))
        said = line_for(meaning, BETWEEN_NAMES.join(filter(None, (names, label))), context)
        link = "" if question.ask.anonymous else state.quote.link  # it would lead to a name
        return replace(said, text=f"{said.text} {link}".strip())

    def submit(turn: Turn, values: Values) -> None:
        with blaming(phrasing.blamed):
            say(turn, question.id, line(turn, values), warned=True)

    warnings = what_shows(question, state.audience.now)
    return Form(
        title,
        "Add",
        f"Q{question.id} {with_options(example, question.ask)}",
        [words, *(replace(each, live=True) for each in fields)],
        submit,
        permit=lambda turn: rules.require_unresolved(turn, question),
        line=line,
        above=[heading(state.audience, question), *warnings],
    )


def base_rate(state: FormState) -> Form:
    """A starting point, from similar cases."""
    kind = forms_for(state.question.ask)
    element = box("Our past releases", most=_LONGEST_LABEL)
    words = Field("words", "Which past cases are like this one?", element, optional=True)
    form = _adding(
        state, "Add a base rate", kind.start_example, words, "What do you know of them?", kind.starts()
    )
    why = note(
        "A base rate is how things like this usually turn out. Evidence then moves the answer from there."
    )
    return replace(form, above=[*form.above, why])


def evidence(state: FormState) -> Form:
    """Something seen, and how much it tells."""
    kind, quote = forms_for(state.question.ask), state.quote
    if state.question.ask.anonymous:  # the words would tell whose message it was
        quote = Quote(withheld=True)
    element = box("The load test passed", quote.words, tall=bool(quote.words), most=_LONGEST_LABEL)
    words = Field("words", "What did you see or learn?", element, scope=quote.scope)
    return _adding(state, "Add evidence", kind.evidence_example, words, kind.evidence_prompt, kind.evidence())
