"""The form for a new question."""

from collections.abc import Sequence
from contextlib import suppress

from bot.blocks import escape
from bot.language.questions.asking import read_question, read_questions
from bot.language.questions.lists import outlines
from bot.language.reading import Context, Line, Mistake, Moment, Offer, Understood, Unsure
from bot.language.statements.lines import read_text
from bot.language.statements.printing import line_for
from bot.slack.forms.form import Field, Form, FormState, Mistakes, Values, blaming
from bot.slack.forms.kinds import KIND_FORMS
from bot.usecases.entries import asking
from bot.usecases.turn import Turn
from bot.views.forms.fields import box, calendar, select
from bot.views.forms.modal import done
from core import limits
from core.kinds import KINDS
from core.refusal import Refusal
from core.statements import Ask, Forecast

_EXAMPLE = "Will v2 ship by March 31?"
KIND_CAPTIONS = {KINDS[name].name: forms.caption for name, forms in KIND_FORMS.items()}
SCALE_CAPTIONS = {
    "plain": "Any number",
    "share": "A share, from 0% to 100%",
    "count": "A count: 0, 1, 2 and so on",
}
_AUTO = {"auto": "Work it out from the question"}
_HIDING = {
    "usual": "As usual in the channel",
    "no": "Visible straight away",
    "yes": "Hidden until I reveal them, so nobody is swayed",
    "anonymous": "Anonymous: hidden at first, and never shown with names",
}


def deadline_fields(initial: str, hint: str) -> list[Field]:
    """A deadline in words, or from a calendar."""
    return [
        Field(
            "closes",
            "Deadline",
            box("next Friday, end of Q3, Mar 31", initial, most=100),
            hint,
            optional=True,
        ),
        Field("day", "Or pick the last day", calendar(), optional=True),
    ]


def repeat_field(initial: str) -> Field:
    """How often the question is asked afresh."""
    hint = "It is asked afresh each time, with its own deadline. Leave it empty to ask it once."
    return Field(
        "repeat", "Repeat", box("weekly, every Friday 3pm, monthly", initial, most=100), hint, optional=True
    )


def options_field() -> Field:
    """The options of a choice question."""
    hint = "Only for a choice or a decision: with commas, or one on each line."
    return Field("options", "Options", box("Acme, Globex, Other", tall=True), hint, str, optional=True)


def deadline(values: Values) -> str:
    """Whichever of the two was given."""
    if values["closes"] and values["day"]:
        raise Mistakes({"closes": "Give the deadline in words or pick a day, but not both."})
    return str(values["closes"] or values["day"])


def _settings(values: Values) -> dict[str, str]:
    keys = "forecast", "options", "kind", "scale", "tags", "hidden", "repeat", "criteria"
    settings = {key: values[key] for key in keys}
    settings["closes"] = deadline(values)
    unsaid = {("kind", "auto"), ("scale", "auto"), ("hidden", "usual")}
    return {key: value for key, value in settings.items() if value and (key, value) not in unsaid}


def _read(values: Values, moment: Moment) -> list[Line]:
    """Read the question with one more field each time, so that a refusal lands on its cause."""
    settings, so_far = _settings(values), {"kind": "yes/no", "closes": "none"}
    steps = {
        "title": (),
        "options": ("kind", "options"),
        "scale": ("scale",),
        "day" if values["day"] else "closes": ("closes",),
        "criteria": ("criteria",),
        "tags": ("tags",),
        "hidden": ("hidden",),
        "repeat": ("repeat",),
    }
    for name, keys in steps.items():
        so_far |= {key: settings.get(key, "") for key in keys}
        with blaming(name):
            lines = read_question(values["title"], moment, settings=so_far)
    if values["forecast"]:
        ask = lines[0].meaning
        assert isinstance(ask, Ask)
        with blaming("forecast"):
            context = Context(ask, ask.closes, moment, direct=True, title=lines[0].label)
            lines.append(forecast_in(values["forecast"], context))
    return lines


def forecast_in(text: str, context: Context) -> Line:
    """The forecast in a field that holds figures alone, for which the exact reader is enough."""
    match read_text(text, context):
        case Understood((Line(Forecast() as forecast, label=""),)):
            return line_for(forecast, "", context)
        case Offer(question, suggestions) if not suggestions[0].lines[0].label:
            raise Refusal(f"{question} Write {' or '.join(f'`{each.text}`' for each in suggestions)}.")
        case Mistake(cause):
            raise Refusal(cause)
    raise Refusal("Give just the figures of a forecast. Your reasons can go in afterwards.")


def _as_command(values: Values, lines: Sequence[Line], moment: Moment) -> str:
    """What to type for the same question, unless its words would then be taken for settings."""
    settings = _settings(values)
    forecast, hidden = settings.pop("forecast", ""), settings.pop("hidden", "")
    if options := getattr(lines[0].meaning, "options", ()):
        settings["options"] = ("; " if any("," in option for option in options) else ", ").join(options)
    criteria = f"\n{lines[1].text}" if settings.pop("criteria", "") else ""
    parts = (values["title"], forecast, *(f"{key}: {value}" for key, value in settings.items()))
    text = " ".join(filter(None, (*parts, {"yes": "hidden", "no": "visible"}.get(hidden, hidden)))) + criteria
    with suppress(Refusal, Unsure):
        if [each.settings.get("forecast", "") for each in outlines(escape(text))] != [forecast]:
            return ""
        again = [(line.meaning, line.label) for each in read_questions(escape(text), moment) for line in each]
        if again == [(line.meaning, line.label) for line in lines]:
            return text
    return ""


def ask(state: FormState) -> Form:
    """Only the title is needed."""

    def submit(turn: Turn, values: Values) -> None:
        lines = _read(values, turn.moment)
        with blaming(next((name for name in ("repeat", "forecast") if values[name]), "title")):
            question = asking.ask(turn, lines)
        text = _as_command(values, lines, turn.moment)
        turn.tell(done(f"You asked Q{question.id}.", text and f"{state.audience.command} {text}"))

    title = box(_EXAMPLE, state.quote.words, most=limits.TITLE_LENGTH)
    ranges = "A chance (70%), an option's chance (Acme 60%), or a range that you are 90% sure of (10 to 50)."
    criteria = box("If any customer can buy it", tall=True)
    fields = [
        Field("title", "Question", title, scope=state.quote.scope),
        Field("forecast", "Your forecast", box("70%"), ranges, optional=True),
        *deadline_fields("", "If you leave it empty, I use the date in the question."),
        Field("kind", "The answer will be", select(_AUTO | KIND_CAPTIONS, "auto")),
        options_field(),
        Field("scale", "If it is a number, it is", select(_AUTO | SCALE_CAPTIONS, "auto")),
        Field(
            "criteria", "How it resolves", criteria, "What settles it, if people might argue.", optional=True
        ),
        Field("tags", "Tags", box("launch, growth"), optional=True),
        Field("hidden", "People's forecasts are", select(_HIDING, "usual")),
        repeat_field(""),
    ]
    return Form("Ask a question", "Ask", f"{_EXAMPLE} 70%", fields, submit)
