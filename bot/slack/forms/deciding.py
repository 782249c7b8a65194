"""A decision's forms: setting it up from a goal and some costs, and choosing."""

from dataclasses import replace

from bot.blocks import escape, note
from bot.language.examples import with_options
from bot.language.questions.asking import read_question
from bot.language.questions.decisions import goal_question
from bot.language.reading import Context, Line
from bot.language.statements.decision import marks_of
from bot.language.statements.expressions import read_formula
from bot.language.statements.formula_words import formula_at
from bot.language.statements.printing import line_for
from bot.language.tokens.lexer import split
from bot.language.tokens.text import TextLine, typed
from bot.slack.forms.form import Field, Form, FormState, Values, blaming
from bot.slack.forms.phrasings import option_field, say
from bot.usecases.entries import asking, rules
from bot.usecases.hearing import context_for
from bot.usecases.turn import Turn
from bot.views.forms.fields import box
from bot.views.forms.modal import heading
from core import statements as s
from core.formulas.arithmetic import unit_of
from core.question import Question
from core.refusal import Refusal, require
from core.units import reduced

Figure = s.Constant | s.Range

_LONGEST_GOAL, _LONGEST_REASON = 200, 500
_NO_CHOICE = {"ambiguous": "None of them"}


def _decision(state: FormState) -> Question:
    """The form's question, whose kind may have been changed since its button was drawn."""
    require(s.Payoff in state.question.kind.takes, f"Q{state.id} is no longer a decision.")
    return state.question


def _figure(text: str, context: Context) -> Figure:
    """A field that holds an amount or a range, and nothing else."""
    cause, said = "Give just an amount or a range, such as $300k or $50k to $200k.", TextLine.of(text)
    words = split(said.mask)
    phrase = formula_at(words, 0)
    if phrase is None or phrase.stop < len(words):
        raise Refusal(cause)
    figure = read_formula(phrase.tree, said, context).formula.expression
    if not isinstance(figure, Figure):
        raise Refusal(cause)
    return figure


def _goal_under(turn: Turn, decision: Question, option: int, goal: str) -> int:
    """The question whether the goal is met under one option. It is asked, unless it has been already."""
    store, condition = turn.store, s.Reference(question=decision.id, option=option)
    title = goal_question(decision.title.label, decision.ask.options, option, goal)
    for other in map(store.questions.get, store.links.dependants(decision.id)):
        if other and not other.resolution and (other.condition, other.title.label) == (condition, title):
            return other.id
    (asked,) = read_question(title, turn.moment, settings={"kind": "yes/no"})
    inherited = decision.ask.model_dump(include={"hidden", "hidden_until"}) | {"tags": decision.tags}
    asked = replace(asked, meaning=asked.meaning.model_copy(update=inherited))
    only_if = line_for(s.OnlyIf(condition=condition), "", context_for(turn, decision, direct=True))
    return asking.ask(turn, [asked, only_if]).id


def _payoff(context: Context, option: int, goal: int, worth: Figure, cost: Figure | None) -> Line:
    """The goal's worth if it is met, less the cost. A range of worth is named, so that options share it."""
    names = ("worth",) if isinstance(worth, s.Range) else ()
    value = s.Named(term=worth, name=0) if names else worth
    expression = s.Chain(terms=(s.Reference(question=goal), value), operators=("*",))
    if cost:
        expression = s.Chain(terms=(expression, cost), operators=("-",))
    unit = context.ask.unit or worth.unit or unit_of(expression)
    formula = s.Formula(expression=expression, unit=unit, per=reduced(unit)[1])
    return line_for(s.Payoff(option=option, formula=formula, marks=marks_of(names)), "".join(names), context)


def payoffs(state: FormState) -> Form:
    """One goal and its worth, and each option's cost. The team then forecasts the goal under each option."""
    question, options = _decision(state), state.question.ask.options

    def submit(turn: Turn, values: Values) -> None:
        context, figures, lines = context_for(turn, question, direct=True), {}, []
        for name, text in values.items():
            if text and name != "goal":
                with blaming(name):
                    figures[name] = _figure(text, context)
        for option in range(len(options)):
            with blaming("goal"):
                goal = _goal_under(turn, question, option, typed(escape(values["goal"])))
            lines.append(_payoff(context, option, goal, figures["worth"], figures.get(f"cost{option}")))
        with blaming("worth"):
            say(turn, question.id, *lines)

    a_range = "An amount, or a range that you are 90% sure of."
    fields = [
        Field(
            "goal", "What do you want to achieve? We want to…", box("launch by June 30", most=_LONGEST_GOAL)
        ),
        Field("worth", "What is that worth?", box("$1M", most=100), a_range),
        *(
            Field(f"cost{at}", f"What does {name} cost?", box("$50k to $200k", most=100), optional=True)
            for at, name in enumerate(options)
        ),
    ]
    example = goal_question(state.audience.title(question, 300), options, 0, "launch by June 30")
    return Form(
        f"Set up Q{question.id}",
        "Set up",
        f"Q{question.id} {with_options('Acme = $50k to $200k', question.ask)}",
        fields,
        submit,
        permit=lambda turn: rules.require_unresolved(turn, question),
        above=[heading(state.audience, question)],
        below=[note(f"For each option I will ask the channel a question, such as “{example}”")],
    )


def choose(state: FormState) -> Form:
    """The option, which its button has filled in, and the reason."""
    question = _decision(state)

    def submit(turn: Turn, values: Values) -> None:
        context, reason = context_for(turn, question, direct=True), typed(escape(values["reason"]))
        with blaming("option"):
            say(turn, question.id, line_for(s.Resolve(outcome=values["option"]), reason, context))

    reason = box("It is ready now, and the gap is small", tall=True, most=_LONGEST_REASON)
    hint = "This is kept with the numbers as they are now. Questions that assumed another option are voided."
    return Form(
        f"Decide Q{question.id}",
        "Choose",
        f"Q{question.id} choose {question.ask.options[state.option or 0]}",
        [
            option_field(question.ask, "option", "Which option do you choose?", _NO_CHOICE, state.option),
            Field("reason", "Why?", reason, hint, optional=True),
        ],
        submit,
        permit=lambda turn: rules.require_resolver(turn, question),
        above=[heading(state.audience, question)],
    )
