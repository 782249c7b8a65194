"""The form for striking some questions out of a base rate that is taken from the channel's history."""

from bot.blocks import note
from bot.language.statements.printing import line_for
from bot.requests import UsePrecedents
from bot.slack.forms.form import Field, Form, FormState, Values
from bot.slack.forms.phrasings import say
from bot.usecases.entries import rules
from bot.usecases.entries.confirming import what_shows
from bot.usecases.hearing import context_for
from bot.usecases.turn import Turn
from bot.views.forms.fields import tick
from bot.views.forms.modal import heading
from bot.views.lookalikes import Lookalikes
from bot.views.pages.precedents import outcome_of
from core.refusal import require


def strike_out(state: FormState) -> Form:
    """A box to tick for each question that is not really like this one. The rest make the base rate."""
    audience, question = state.audience, state.question
    drawn = [int(name[1:]) for name in state.entered]
    earlier = list(audience.questions(drawn)) if drawn else Lookalikes(audience, question).precedents
    earlier = [each for each in earlier if each.resolution]
    require(earlier, f"No resolved question in this channel is like Q{question.id}.")

    def submit(turn: Turn, values: Values) -> None:
        kept = tuple(each.id for each in earlier if not values[f"Q{each.id}"])
        require(kept, "That strikes out all of them. Keep some, or cancel.")
        line = line_for(UsePrecedents(questions=kept), "", context_for(turn, question, direct=True))
        say(turn, question.id, line, warned=True)

    fields = [
        Field(
            f"Q{each.id}",
            audience.caption(f"Q{each.id} · {audience.title(each, 150)} ({outcome_of(audience, each)})", 220),
            tick("Strike it out"),
            optional=True,
        )
        for each in earlier
    ]
    how = note(
        "Strike out those that are not really like this one, whatever their outcome. The rest are counted."
    )
    return Form(
        "Questions like this",
        "Use the rest",
        f"Q{question.id} base rate like {', '.join(f'Q{each.id}' for each in earlier[:3])}",
        fields,
        submit,
        permit=lambda act: rules.require_unresolved(act, question),
        above=[heading(audience, question), how, *what_shows(question, audience.now)],
    )
