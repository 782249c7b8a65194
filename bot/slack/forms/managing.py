"""The forms that look after a question: editing, resolving and deleting it."""

from bot.language.questions.asking import read_question
from bot.language.reading import Line
from bot.slack.forms import readers
from bot.slack.forms.asking import deadline, deadline_fields
from bot.slack.forms.form import Field, Form, Sheet, Values, blaming, one_line
from bot.slack.forms.saying import Way, chosen, say, understood
from bot.usecases import rules
from bot.usecases.draft import Draft
from bot.usecases.turn import Turn
from bot.views.figures import last_day
from bot.views.forms.fields import LONGEST_TEXT, box, calendar, person, radio, select, tick
from bot.views.forms.modal import delete_button, heading
from core import limits
from core import statements as s
from core.question import Question

_AMBIGUOUS = "It cannot be judged, so score nobody"


def _change(turn: Turn, question: Question, name: str, value: str) -> Line:
    """The line that gives a field its new value. It is read as in a new question, where words stay words."""
    if name == "owner":
        return Line(s.Owner(user=value), f"owner @{value}")
    settings = {"kind": "yesno" if question.ask.kind == "yesno" else "date", "closes": "none"}
    if name == "title":
        title = read_question(value, turn.moment, settings=settings)[0].label
        return Line(s.Title(), f"title {title}", title)
    first, *rest = read_question("Edited", turn.moment, settings=settings | {name: value})
    ask = first.meaning
    assert isinstance(ask, s.Ask)
    if name == "closes":
        return Line(s.Closes(at=ask.closes, zone=ask.zone), f"closes {value or 'none'}")
    if name == "tags":
        return Line(s.Tags(tags=ask.tags), f"tags {', '.join(ask.tags) or 'none'}")
    return rest[0]


def edit(sheet: Sheet) -> Form:
    """Only what the person changed is checked and recorded, so an old deadline or a rival edit stands."""
    question, audience = sheet.question, sheet.audience
    criteria = audience.label(question, question.criteria, LONGEST_TEXT) if question.criteria else ""
    closes = last_day(question.closes, question.zone, audience.now) if question.closes else ""
    title = audience.title(question, limits.TITLE_LENGTH)

    def submit(turn: Turn, values: Values) -> None:
        changed = {name: new for name, new in values.items() if new != one_line(sheet.prefilled[name])}
        lines = []
        for name, value in changed.items():
            if name == "closes" and "day" in changed:
                continue
            with blaming(name):
                change = ("closes", deadline(changed)) if name == "day" else (name, value)
                line = _change(turn, question, *change)
                Draft(turn, question).say([line])
            lines.append(line)
        say(turn, question.id, *lines)

    fields = [
        Field("title", "Question", box(initial=title, most=limits.TITLE_LENGTH)),
        Field("criteria", "How it resolves", box(initial=criteria, tall=True), optional=not criteria),
        *deadline_fields(closes, "Leave it empty for no deadline."),
        Field("tags", "Tags", box("launch, growth", ", ".join(question.tags)), optional=True),
        Field("owner", "Owner", person(question.owner), "The owner can edit and resolve it."),
    ]
    return Form(
        f"Edit Q{question.id}",
        "Save",
        f"Q{question.id} closes next Friday",
        fields,
        submit,
        permit=lambda turn: rules.require_manager(turn, question, "change this question"),
        below=[delete_button(question)],
    )


def delete(sheet: Sheet) -> Form:
    """The confirmation that the edit form leads to."""
    question = sheet.question

    def submit(turn: Turn, _values: Values) -> None:
        turn.confirmed = True
        say(turn, question.id, understood(turn, question, "delete question"))

    return Form(
        f"Delete Q{question.id}",
        "Delete",
        f"Q{question.id} delete question",
        [Field("sure", "This cannot be undone", tick("Delete it, with its forecasts, evidence and scores"))],
        submit,
        permit=lambda turn: rules.require_manager(turn, question, "delete this question"),
        above=[heading(sheet.audience, question)],
    )


def _outcomes(ask: s.Ask) -> list[Way]:
    unjudged = Way(_AMBIGUOUS, [], "ambiguous".format)
    if ask.kind == "number":
        value = Field("outcome", "What was the number?", box("1,200", most=100), read=readers.number)
        return [Way("We know the number", [value], str, "outcome"), unjudged]
    if ask.kind == "date":
        day = Field("outcome", "On which day did it happen?", calendar())
        return [
            Way("It happened", [day], str, "outcome"),
            Way("It will never happen", [], "never".format),
            unjudged,
        ]
    answers = {name: name for name in ask.options} or {"yes": "Yes", "no": "No"}
    element = (select if ask.options else radio)(answers | {"ambiguous": _AMBIGUOUS})
    return [Way("", [Field("outcome", "What was the answer?", element)], str, "outcome")]


def resolve(sheet: Sheet) -> Form:
    """The outcome, and the day on which it was known."""
    question = sheet.question
    way, fields = chosen(sheet, "How did it turn out?", _outcomes(question.ask))
    hint = "Only if it was before today: scores stop at the end of that day."

    def submit(turn: Turn, values: Values) -> None:
        text, known = f"resolve {way.spelled(values)}", values["known"]
        with blaming(way.blamed):
            line = understood(turn, question, text)
        if known:
            with blaming("known"):
                line = understood(turn, question, f"{text} on {known}")
        with blaming(way.blamed):
            say(turn, question.id, line)

    example = {"yesno": "yes", "number": "1200", "date": "yesterday"}.get(question.ask.kind)
    return Form(
        f"Resolve Q{question.id}",
        "Resolve",
        f"Q{question.id} resolve {example or question.ask.options[0]}",
        [*fields, Field("known", "When did the answer become known?", calendar(), hint, optional=True)],
        submit,
        permit=lambda turn: rules.check(turn, question, s.Resolve(outcome="ambiguous"), None),
        above=[heading(sheet.audience, question)],
    )
