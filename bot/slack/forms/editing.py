"""The form that changes a question. Only what the person changed is checked and recorded."""

from bot.language.commands import schedules
from bot.language.questions.asking import read_question
from bot.language.reading import Context, Meaning
from bot.language.statements.printing import line_for
from bot.slack.forms.asking import (
    KIND_CAPTIONS,
    SCALE_CAPTIONS,
    deadline,
    deadline_fields,
    options_field,
    repeat_field,
)
from bot.slack.forms.form import Field, Form, FormState, Values, blaming, one_line
from bot.slack.forms.phrasings import say
from bot.usecases.entries import rules
from bot.usecases.entries.draft import Draft
from bot.usecases.hearing import context_for
from bot.usecases.turn import Turn
from bot.views.forms.fields import LONGEST_TEXT, box, person, select
from bot.views.forms.modal import delete_button
from bot.views.routine import series
from bot.views.words.figures import last_day
from core import limits
from core import statements as s

_PART_OF = {"day": "closes", "options": "kind"}
"""The fields that make one change together with another."""


def _change(context: Context, name: str, values: Values) -> tuple[Meaning, str]:
    """The statement and the label for a changed field, which is read as it is in a new question."""
    if name == "owner":
        return s.Owner(user=values[name]), ""
    if name == "scale":
        return s.ChangeScale(scale=values[name]), ""
    if name == "repeat":
        return s.Repeat(schedule=schedules.required_schedule(values[name], "") if values[name] else None), ""
    if name == "option":
        return s.AddOption(name=values[name]), ""
    settings = {"kind": "yesno" if context.ask.kind == "yesno" else "date", "closes": "none"}
    if name == "kind":
        settings |= {"kind": values["kind"], "options": values.get("options", "")}
        if values["kind"] in s.WITH_OPTIONS and not settings["options"]:
            settings["options"] = "\n".join(context.ask.options)
    elif name == "closes":
        settings["closes"] = deadline(values) or "none"
    elif name != "title":
        settings[name] = values[name]
    title = values["title"] if name in ("title", "kind") else "Edited"
    lines = read_question(title, context.moment, settings=settings)
    ask = lines[0].meaning
    assert isinstance(ask, s.Ask)
    match name:
        case "title":
            return s.Title(), lines[0].label
        case "criteria":
            return s.Criteria(), lines[1].label
        case "closes":
            return s.Closes(at=ask.closes, zone=ask.zone), ""
        case "tags":
            return s.Tags(tags=ask.tags), ""
    return s.ChangeKind(**ask.model_dump(include={"kind", "options", "unit", "signed", "scale"})), ""


def _reshaping(state: FormState) -> list[Field]:
    """The fields for kind, scale and options. Once drawn they stay, so that a late change gets a refusal."""
    question, fields = state.question, []
    if "kind" in state.entered or not question.kind_is_fixed:
        hint = "This can change until someone gives a forecast or adds to the trail."
        kind = state.prefilled.get("kind") or question.kind.name
        fields.append(Field("kind", "The answer will be", select(KIND_CAPTIONS, kind), hint))
        if not question.ask.options:
            fields.append(options_field())
    if "scale" in state.entered or (s.ChangeScale in question.kind.takes and not question.resolution):
        scale = state.prefilled.get("scale") or question.ask.scale
        hint = "If you change this, all that has been said is read again."
        fields.append(Field("scale", "The number is", select(SCALE_CAPTIONS, scale), hint))
    if "option" in state.entered or (question.ask.options and not question.resolution):
        element = box("Initech", most=limits.OPTION_LENGTH)
        hint = f"It has {', '.join(question.ask.options)}."
        fields.append(Field("option", "Add an option", element, hint, optional=True))
    return fields


def edit(state: FormState) -> Form:
    """The edit form. Untouched fields are not recorded, so a past deadline or another's edit stays."""
    question, audience = state.question, state.audience
    criteria = audience.label(question, question.criteria, LONGEST_TEXT) if question.criteria else ""
    closes = last_day(question.closes, question.zone, audience.now) if question.closes else ""
    title = audience.title(question, limits.TITLE_LENGTH)

    plan = series.schedule_of(audience, question)

    def is_changed(name: str, new: str) -> bool:
        return one_line(state.prefilled[name]) not in (new, one_line(audience.named(new)))

    def submit(turn: Turn, values: Values) -> None:
        changed = [name for name, new in values.items() if is_changed(name, new)]
        if "closes" not in changed:
            values = {**values, "closes": ""}
        context, draft, lines = context_for(turn, question, direct=True), Draft(turn, question), []
        for name, field in {_PART_OF.get(field, field): field for field in changed}.items():
            with blaming(field):
                lines.append(line_for(*_change(context, name, values), context))
                draft.say(lines[-1:])
        say(turn, question.id, *lines)

    fields = [
        Field("title", "Question", box(initial=title, most=limits.TITLE_LENGTH)),
        *_reshaping(state),
        Field("criteria", "How it resolves", box(initial=criteria, tall=True), optional=not criteria),
        *deadline_fields(closes, "Leave it empty for no deadline."),
        *([repeat_field(schedules.written(plan) if plan else "")] if question.kind.is_forecast else []),
        Field("tags", "Tags", box("launch, growth", ", ".join(question.tags)), optional=True),
        Field("owner", "Owner", person(question.owner), "The owner can edit and resolve it."),
    ]
    return Form(
        f"Edit Q{question.id}",
        "Save",
        f"Q{question.id} closes next Friday",
        fields,
        submit,
        permit=lambda act: rules.require_manager(act, question, "change this question"),
        below=[delete_button(question)],
    )
