"""The form that links a question to another: as a step, a risk or a path, or as its condition."""

from bot.language.reading import Line
from bot.language.statements.printing import line_for
from bot.slack.forms.form import Field, Form, FormState, Values, blaming
from bot.slack.forms.phrasings import say
from bot.usecases.act import Act
from bot.usecases.entries import rules
from bot.usecases.entries.confirming import what_shows
from bot.usecases.hearing import context_for
from bot.usecases.turn import Turn
from bot.views.forms.fields import MOST_OPTIONS, radio, select
from bot.views.forms.modal import heading
from core import statements as s
from core.question import Question
from core.refusal import require

_ROLES = {
    "step": "This needs it to happen",
    "risk": "If it happens, this does not",
    "path": "It is one way for this to happen",
}
_CONDITION = {"only if": "This question only counts if it happens"}


def _candidates(state: FormState) -> dict[int, Question]:
    """The channel's newest unresolved questions that end in yes or no, or in one of their options."""
    audience = state.audience
    ids = audience.store.catalogue.find([state.question.channel], resolved=False)[:MOST_OPTIONS]
    others = (each for each in audience.questions(ids) if each.id != state.id)
    return {each.id: each for each in others if each.ask.options or "yes" in each.kind.outcome_words}


def _answer_field(other: Question) -> Field:
    """Which of the other question's outcomes is meant. Its value is a reference."""
    if other.ask.options:
        answers = {
            option: s.Reference(question=other.id, option=at) for at, option in enumerate(other.ask.options)
        }
    else:
        answers = {"Yes": s.Reference(question=other.id), "No": s.Reference(question=other.id, negated=True)}
    element = select({str(at): caption for at, caption in enumerate(answers)}, "0")
    references = list(answers.values())
    return Field(
        "answer",
        "Which outcome of it?",
        element,
        read=lambda at: references[int(at)],
        live=True,
        scope=str(other.id),
    )


def link(state: FormState) -> Form:
    """Choose another question, one of its outcomes, and what that means for this one."""
    question, audience, others = state.question, state.audience, _candidates(state)
    chosen = others.get(int(state.entered.get("other") or 0))
    require(others, "There is no other open yes/no or choice question in this channel to link to.")
    roles = (_ROLES if s.Parts in question.kind.takes else {}) | _CONDITION
    titles = {str(id): audience.named(f"Q{id} {audience.title(other)}") for id, other in others.items()}
    fields = [
        Field("other", "Which question does this one depend on?", select(titles), live=True),
        *([_answer_field(chosen)] if chosen else []),
        Field("role", "How?", radio(roles, next(iter(roles))), live=True),
    ]

    def line(act: Act, values: Values) -> Line:
        require(chosen, "That question is no longer open. Choose another.")
        role, reference = values["role"], values["answer"]
        said = s.Parts(role=role, parts=(reference,)) if role in _ROLES else s.OnlyIf(condition=reference)
        return line_for(said, "", context_for(act, question, direct=True))

    def submit(turn: Turn, values: Values) -> None:
        with blaming("other"):
            say(turn, question.id, line(turn, values), warned=True)

    warnings = what_shows(question, audience.now)
    return Form(
        "Link a question",
        "Link",
        f"Q{question.id} only if Q{next(iter(others))}",
        fields,
        submit,
        permit=lambda turn: rules.require_unresolved(turn, question),
        line=line,
        above=[heading(audience, question), *warnings],
    )
