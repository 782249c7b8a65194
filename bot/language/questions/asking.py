"""From a title and its settings, typed as a command or given in a form, to a question's first lines."""

import re
from collections.abc import Mapping

from bot.blocks import escape
from bot.language.commands import schedules
from bot.language.dates import deadline, is_date
from bot.language.dates.rules import AmbiguousDate
from bot.language.messages import lines_in, read
from bot.language.questions.decisions import YES_OR_NO, alternatives_in, asks_what_to_do, without_alternatives
from bot.language.questions.lists import outlines
from bot.language.questions.option_lists import options_in, options_in_title, options_of, possible_options
from bot.language.questions.outlines import LINKS, Outline, unquoted
from bot.language.questions.scales import named_scale, scale_of
from bot.language.questions.title_dates import deadline_in, seen_from
from bot.language.questions.titles import check_length, is_signed, kind_of
from bot.language.questions.units import scale_in, unit_of
from bot.language.reading import Asked, Context, Line, Moment, Suggestion, Understood, Unsure, suggest_command
from bot.language.statements.dialects import DIALECTS
from bot.language.statements.printing import line_for
from bot.language.tokens.text import plain, quote, typed
from core import limits
from core.refusal import Refusal, require
from core.statements import Ask, ChangeScale, Criteria, Forecast, KindName, Premortem, Repeat

_EXAMPLE = "Will v2 ship by March 31?"
_YEAR = r"(?i)\b(?:2[0-9]{3}|next year)\b"
_BEFORE_A_DATE = r"(?i)\b(?:by|before|on|until|closes|deadline|due):? $"
_UNIT_LENGTH = 20
_NOTHING = ("none", "never", "no deadline", "no", "n/a", "-")
_CRITERIA_OPENING = r"(?:if|iff|only|when|once|unless|yes|no|to|as|by|on|at|per|from|according|based|using)\b"


def read_questions(text: str, moment: Moment, asked: Asked = lambda _id: None) -> list[list[Line]]:
    """The questions in a command, as Slack sends it: for each, its Ask, any criteria, links and forecast."""
    questions = []
    for outline in outlines(text):
        try:
            questions.append(_question(outline, moment, asked))
        except AmbiguousDate as date:
            days = [suggest_command(day, day) for day in date.readings]
            doubt = Unsure(f"Which day is `{date.written}`?", *days)
            raise _for_whole_command(doubt, date.written, typed(text)) from None
        except Unsure as doubt:
            raise _for_whole_command(doubt, outline.settings["forecast"], typed(text)) from None
        if doubt_of_kind := _choice_or_not(outline, questions[-1]):
            raise _for_whole_command(doubt_of_kind, outline.line.text, typed(text))
    return questions


def read_question(title: str, moment: Moment, *, settings: Mapping[str, str]) -> list[Line]:
    """One question from a form's fields, as typed. Nothing in the title is taken for a setting.

    The keys are options, closes, tags, kind, unit, scale, hidden ("yes", "no", "anonymous" or a date),
    "hidden until", visible, repeat, criteria and forecast. An empty value is the same as none.
    """
    given = {key: value.strip() for key, value in settings.items() if value.strip()}
    try:
        return _question(Outline(unquoted(" ".join(title.split())), given), moment)
    except Unsure as doubt:
        raise _as_refusal(doubt) from None


def _choice_or_not(outline: Outline, question: list[Line]) -> Unsure | None:
    """A title such as "Will it go up or down?" may take a yes or a no, or one of those options."""
    is_yes_or_no = getattr(question[0].meaning, "kind", "") == "yesno"
    options, line = possible_options(_plain(outline.title)), outline.line.text
    if not (is_yes_or_no and options) or {"kind", "forecast"} & outline.settings.keys():
        return None
    choice = suggest_command("A choice", f"{line}\noptions: {'; '.join(options)}\n")
    doubt = f"Is that a choice ({', '.join(map(quote, options))}) or a yes/no question?"
    return Unsure(doubt, choice, suggest_command("Yes or no", f"{line}\nkind: yes/no\n"))


def _for_whole_command(doubt: Unsure, part: str, command: str) -> Unsure | Refusal:
    """A click says its choice in place of the whole command, with that one part of it rewritten."""
    places = list(re.finditer(rf"(?<![\w/.-]){re.escape(part)}(?![\w/%]|[.-][0-9]| of\b)", command))
    if len(places) > 1:
        places = [place for place in places if re.search(_BEFORE_A_DATE, command[: place.start()][-12:])]
    if len(places) != 1:
        return _as_refusal(doubt)
    sides = command[: places[0].start()], command[places[0].end() :]
    choices = [suggest_command(one.caption, one.text.join(sides)) for one in doubt.offer.suggestions]
    return Unsure(doubt.offer.question, *choices)


def _as_refusal(doubt: Unsure) -> Refusal:
    spellings = " or ".join(f"`{choice.text}`" for choice in doubt.offer.suggestions)
    return Refusal(f"{doubt.offer.question} Write {spellings}.")


def _question(outline: Outline, moment: Moment, asked: Asked = lambda _id: None) -> list[Line]:
    title, settings = outline.title, outline.settings
    check_length(title)
    longest = max(map(len, settings.values()), default=0)
    require(longest <= limits.LINE_LENGTH, f"A line can have at most {limits.LINE_LENGTH:,} characters.")
    require(any(map(str.isalnum, _plain(title))), "A question needs some words.", _EXAMPLE)
    ask = _ask(outline, moment)
    question = [Line(ask, title, label=title)]
    if "criteria" in settings:
        question.append(_criteria(settings["criteria"], ask.kind))
    for key in filter(settings.__contains__, LINKS):
        question += _link(settings[key], Context(ask, ask.closes, moment, direct=True, asked=asked))
    if settings.get("repeat", "no").lower() not in (*_NOTHING, "off"):
        plan = schedules.required_schedule(
            _plain(settings["repeat"]), "Will we ship this week? repeat weekly"
        )
        question.append(Line(Repeat(schedule=plan), f"repeat {schedules.written(plan)}"))
    if "premortem" in settings:
        question.append(Line(Premortem(), "premortem"))
    if "forecast" in settings:
        question.append(_first_forecast(settings["forecast"], title, ask, moment))
    return question


def _plain(typed: str) -> str:
    return plain(escape(typed))


def _ask(outline: Outline, moment: Moment) -> Ask:
    title, settings = outline.title, outline.settings
    wording, options = _plain(title), options_in(settings.get("options", ""))
    forecast = settings.get("forecast", "")
    named = _named_kind(settings["kind"]) if "kind" in settings else None
    scale = named_scale(_plain(settings["scale"])) if "scale" in settings else None
    if scale and not (named or options):
        named = "number"
    if named == "decision":
        options = options or alternatives_in(title) or YES_OR_NO
    elif not (named or "forecast" in settings) and asks_what_to_do(wording):
        options = options or alternatives_in(title)
        named = "decision" if options else None
    if not options and named in (None, "choice"):
        options = options_in_title(title)
        possible = possible_options(wording)
        if not options and any(re.match(rf"(?i){re.escape(each)}\b", forecast) for each in possible):
            options = possible
    kind = named or ("choice" if options else kind_of(wording))
    if kind == "choice" and not (options := options or options_of(forecast)):
        cause = "That reads as a choice, so it needs options. If not, add `kind: number` or `kind: yes/no`."
        raise Refusal(cause, f"{title} options: Acme, Globex, Other")
    unit = unit_of(wording) if kind == "number" else ""
    if "unit" in settings:
        unit = scale_in(f"({settings['unit']})") or settings["unit"]
    require(kind == "number" or not unit, "Only a number question has a unit.", "How much is it? unit: $")
    require(len(unit) <= _UNIT_LENGTH, f"A unit can have at most {_UNIT_LENGTH} characters.")
    require(kind == "number" or not scale, "Only a number question has a scale.")
    scale = scale or (scale_of(wording, unit) if kind == "number" else "plain")
    require(scale != "share" or unit in ("", "%"), f"A share is in percent, and this is in {unit}.")
    hidden, hidden_until = _hiding(settings, moment)
    anonymous = bool(hidden) and "anonymous" in (*settings, settings.get("hidden", "").lower())
    require(
        not anonymous or kind != "decision",
        "Nobody forecasts a decision, so it cannot be anonymous. A `premortem` collects unnamed risks.",
    )
    ask = Ask(
        kind=kind,
        options=options,
        closes=_closes(outline, moment),
        zone=moment.zone().key,
        tags=tuple(dict.fromkeys(re.findall(r"[^\s,;#]+", _plain(settings.get("tags", "")).lower()))),
        hidden=hidden,
        hidden_until=hidden_until,
        anonymous=anonymous,
        signed=kind == "number" and scale != "share" and is_signed(wording),
        unit=unit,
    )
    return ask.after(ChangeScale(scale=scale))


def _named_kind(name: str) -> KindName:
    for kind, dialect in DIALECTS.items():
        if re.fullmatch(dialect.called, _plain(name).lower()):
            return kind
    raise Refusal(
        "A question's kind is `yes/no`, `choice`, `number`, `date` or `decision`.", "Q3 signups? kind: number"
    )


def _closes(outline: Outline, moment: Moment) -> float | None:
    """The deadline in its settings, or else in its title, or else its heading's, which lends it a year."""
    heading, year = outline.heading, ""
    if heading and (named := re.findall(_YEAR, f"{heading.title} {heading.settings.get('closes', '')}")):
        year = named[-1] if _closes(heading, moment) else ""
    if not (written := _plain(outline.settings.get("closes", ""))):
        title = _plain(outline.title)
        if (listed := possible_options(title)) and is_date(listed[0]):  # "in March, April or May"
            title = f"{title.partition(listed[0])[0]}{listed[-1]}?"
        own = deadline_in(without_alternatives(title) if asks_what_to_do(title) else title, moment, year)
        return _closes(heading, moment) if heading and not own else own
    return None if written.lower() in _NOTHING else _time_to_come(written, moment, "closes: March 31", year)


def _time_to_come(written: str, moment: Moment, setting: str, year: str = "") -> float:
    example = f"Will v2 ship? {setting}"
    if (at := deadline(written, seen_from(year, written, moment))) is None:
        raise Refusal(f"`{written[:80]}` is not a date that I can read.", example)
    require(at > moment.now, f"`{written}` has already passed.", example)
    return at


def _hiding(settings: Mapping[str, str], moment: Moment) -> tuple[bool | None, float | None]:
    hidden = _plain(settings.get("hidden until", settings.get("hidden", ""))).lower().removeprefix("until ")
    if hidden in ("", "no", "false", "off"):
        return (False if hidden or "visible" in settings else None), None
    require("visible" not in settings, "Forecasts cannot be both `hidden` and `visible`.")
    if re.fullmatch(
        r"yes|true|on|hidden|anonymous|(?:the |it(?:'s| is)? )?(?:reveal(?:ed)?|resol[a-z]+)", hidden
    ):
        return True, None
    return True, _time_to_come(hidden, moment, "hidden until Friday")


def _criteria(written: str, kind: KindName) -> Line:
    label = re.sub(r"(?i)^resolves?\b:? *", "", " ".join(written.split()))
    require(label.lower() not in ("", "if"), "Say how the question resolves.", "resolves if v2 is on sale")
    if not re.match(_CRITERIA_OPENING, label, re.IGNORECASE):
        label = f"{'if' if kind == 'yesno' else 'according to'} {label}"
    return Line(Criteria(), f"resolves {label}", label=label)


def _link(written: str, context: Context) -> tuple[Line, ...]:
    try:
        return lines_in(escape(written), context)
    except Unsure as doubt:
        raise _as_refusal(doubt) from None


def _first_forecast(written: str, title: str, ask: Ask, moment: Moment) -> Line:
    context = Context(ask, ask.closes, moment, direct=True, title=title)
    cause = "Only a forecast can come with the question. Ask it first, then say the rest in its thread."
    try:
        lines = lines_in(escape(written), context)
    except Unsure as doubt:
        ways = [way for each in doubt.offer.suggestions if (way := _beyond_doubt(each, context))]
        require(ways, cause, f"{_EXAMPLE} 70%")
        raise Unsure(doubt.offer.question, *ways) from None
    require(len(lines) == 1 and isinstance(lines[0].meaning, Forecast), cause, f"{_EXAMPLE} 70%")
    return lines[0]


def _beyond_doubt(way: Suggestion, context: Context) -> Suggestion | None:
    """A button's forecast is read again after the click, so it keeps only words that raise no new doubt."""
    if len(way.lines) > 1 or not isinstance(forecast := way.lines[0].meaning, Forecast):
        return None
    is_clear = isinstance(read(escape(way.text), context), Understood)
    return way if is_clear else way._replace(lines=(line_for(forecast, "", context),))
