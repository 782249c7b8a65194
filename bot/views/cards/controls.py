"""A card's box, buttons and menus. One thing stands out as the next step, and the rest are tucked away."""

from bot.blocks import Json, actions, clip, command_button, form_button, menu, note, plain
from bot.language.examples import with_options
from bot.language.statements.dialects import DIALECTS
from bot.views.audience import Audience
from bot.views.words.links import failure
from bot.views.words.standing import is_overdue
from bot.views.words.values import terms_for
from core.question import Question


def why_button(question: Question, page: int = 1, caption: str = "Why?") -> Json:
    """The button that shows a page of `why`."""
    return command_button(caption, f"Q{question.id} why" + (f" {page}" if page > 1 else ""))


def chart_button(question: Question) -> Json:
    """The button that draws a question."""
    return command_button("Draw a chart", f"Q{question.id} chart")


def resolve_buttons(audience: Audience, question: Question) -> list[Json]:
    """The ways to end a question, and `not yet` if it is overdue."""
    buttons = terms_for(question, audience.now).outcome_buttons()
    if is_overdue(question, audience.now):
        buttons.append(command_button("Not yet", f"Q{question.id} not yet"))
    return buttons


def once_resolved(question: Question) -> Json:
    """What is left to do with a question that has ended."""
    reopen = command_button("Reopen", f"Q{question.id} reopen")
    return actions([why_button(question), menu(chart_button(question), reopen)])


def controls(audience: Audience, question: Question) -> list[Json]:
    """The next step is to forecast, until it is time to resolve."""
    id, status = question.id, question.status(audience.now)
    why, chart, edit = why_button(question), chart_button(question), form_button("Edit…", "edit", id)
    if status == "resolved":
        return [once_resolved(question)]
    if status == "closed":
        return [actions([*resolve_buttons(audience, question), why, menu(chart, edit)])]
    additions = [form_button("Add evidence", "evidence", id), form_button("Link…", "link", id)]
    additions.insert(1 if question.trail.starts else 0, form_button("Add a base rate", "base_rate", id))
    additions.append(command_button("Look at similar questions", f"Q{id} similar questions"))
    if not question.collects_risks:
        additions.append(command_button("Start a premortem", f"Q{id} premortem"))
    buttons = [
        menu(*additions, caption="Add evidence now" if question.ask.anonymous else "Add a reason"),
        why,
    ]
    more = [chart, command_button("Withdraw my forecast", f"Q{id} withdraw")]
    if question.hidden(audience.now) and not question.ask.anonymous:
        buttons.append(command_button("Reveal", f"Q{id} reveal"))
    if question.hidden(audience.now) or question.ask.anonymous:
        more.insert(0, command_button("My forecast", f"Q{id}"))
    first = []
    if is_overdue(question, audience.now) or failure(audience, question):
        first.append(actions(resolve_buttons(audience, question)))
    else:
        more.append(form_button("Resolve…", "resolve", id))
    return [
        *first,
        box(audience, question, "Your forecast"),
        actions([*buttons, menu(*more, edit)]),
        note(_how_to_join_in(audience, question)),
    ]


def box(audience: Audience, question: Question, label: str) -> Json:
    """Where to type a line on the card itself."""
    example = placeholder(question)
    return {
        "type": "input",
        "block_id": f"forecast {question.id}:{audience.store.boxes.current(question.id)}",
        "dispatch_action": True,
        "label": plain(label),
        "element": {"type": "plain_text_input", "action_id": "forecast", "placeholder": plain(example)},
    }


def placeholder(question: Question) -> str:
    """What an empty box suggests typing."""
    return for_options(question, DIALECTS[question.ask.kind].hints.placeholder)


def _how_to_join_in(audience: Audience, question: Question) -> str:
    way = terms_for(question, audience.now).way_in
    if question.ask.anonymous:
        return "Answer on this card. The thread is only for talk, since everyone can see who wrote there."
    if question.hidden(audience.now):
        talk = "Forecast in the box, since everyone can read the thread."
    else:
        talk = f"Or say it in the thread: “{for_options(question, way.forecast)}”."
    return f"{talk} React to any reply with 🔼 or 🔽 to count it {way.arrows}. ⏫ and ⏬ count for more."


def for_options(question: Question, example: str) -> str:
    """An example in the question's own options, safe to show inside backticks."""
    return clip(with_options(example, question.ask).replace("`", "'"), 100)
