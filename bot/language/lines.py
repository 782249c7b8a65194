"""Reading a message: each line is a statement, something to ask its writer about, or talk."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, product

from bot.blocks import escape
from bot.language.examples import example_like
from bot.language.reading import Choice, Context, Line, Unsure
from bot.language.sentences import prose
from bot.language.statements import layout, mistakes
from bot.language.statements.clause import Clause, Talk, percent, quote, rounded
from bot.language.statements.parsing import build, parse
from bot.language.statements.readback import read_back
from bot.language.tokens.text import Said, said
from bot.language.tokens.words import split
from bot.requests import Request, RetractLine, Undo, WhatIf
from core import limits
from core.refusal import Refusal, require
from core.statements import Chance, Forecast

_MOST_CHOICES = 5
_MOST_QUESTIONS_IN_A_LINE = 3
_STRENGTH = re.compile(r"\W*[\d.,e]+ ?(?:x|bit|db|duobel|deci)", re.IGNORECASE)
_QUOTES = '"“”'


def read(text: str, context: Context) -> list[Line]:
    """The statements in a message as Slack sent it. None at all means that it is talk.

    A message is taken whole or not at all: a mistake in any line raises `Refusal`, and a doubt about any
    raises `Unsure`. One that opens with hundreds of lines of talk is a paste, and is not read to its end.
    """
    if context.unit and not context.ask.unit:  # a unit that someone wrote first binds as if it had been asked
        context = replace(context, ask=context.ask.model_copy(update={"unit": context.unit}))
    readings = _readings(layout.joined(said(text, direct=context.direct), context), context)
    if context.direct and not readings:
        raise Refusal(
            f"There is nothing there to read. {mistakes.takes(context.ask)}", example_like("", context.ask)
        )
    lines = [reading for reading in readings if isinstance(reading, Line)]
    if len(lines) < len(readings):
        raise _one_offer(readings)
    return _one_forecast(lines, context) if context.ask.kind == "choice" else lines


def _readings(lines: Iterable[Said], context: Context) -> list[Line | Unsure]:
    """What the lines come to. In a thread, bare figures under a heading or in a list are pasted data."""
    readings: list[Line | Unsure | Refusal] = []
    bare: list[Line | Unsure | Refusal] = []
    headed, lines = False, list(islice(lines, limits.LINES_OF_A_PASTE + 1))
    for count, line in enumerate(lines):
        if count == limits.LINES_OF_A_PASTE:
            require(
                len(readings) == len(bare) != 1,
                f"A message with statements can have at most {limits.LINES_OF_A_PASTE} lines.",
            )
            break
        figure = len(lines) > 1 and not context.direct and layout.is_bare_figure(line, context)
        if figure and headed:
            continue
        try:
            reading: Line | Unsure | Refusal | None = _reading(line, context)
        except Refusal as refusal:
            if not figure:
                raise
            reading = refusal
        headed = not reading and layout.is_heading(line)
        if reading:
            readings.append(reading)
            bare += [reading] * figure
        require(
            len(readings) - len(bare) * (len(bare) > 1) <= limits.LINES_PER_MESSAGE,
            f"A message can have at most {limits.LINES_PER_MESSAGE} statements.",
        )
    if len(bare) == 1 and isinstance(bare[0], Refusal):
        raise bare[0]
    pasted = set(map(id, bare)) if len(bare) > 1 else set()
    return [each for each in readings if id(each) not in pasted and not isinstance(each, Refusal)]


def _one_forecast(lines: list[Line], context: Context) -> list[Line]:
    """Options listed one to a line are one forecast, and not each a forecast that replaces the last."""
    parts = [line for line in lines if isinstance(line.meaning, Forecast)]
    if len(parts) < 2:
        return lines
    numbers = (part.text.removesuffix(part.label).rstrip(" ,;:.-–—") for part in parts)
    label = "; ".join(part.label for part in parts if part.label)
    whole = _reading(Said.of(", ".join(numbers) + f": {label}" * bool(label)), replace(context, direct=True))
    if not isinstance(whole, Line):
        raise Refusal("Give a forecast on one line.", example_like("", context.ask))
    return [
        whole if line is parts[0] else line for line in lines if all(line is not part for part in parts[1:])
    ]


def _reading(line: Said, context: Context) -> Line | Unsure | None:
    """What one line comes to. A refusal quotes the line, and an offer holds only choices that can be read."""
    try:
        if len(line.text) > limits.LINE_LENGTH:
            _refuse_long_statement(line, context)
            return None
        try:
            return _line(line, context)
        except Unsure as unsure:
            return _checked(unsure, line, replace(context, direct=True))
    except Refusal as refusal:
        example = refusal.example if context.ask.kind != "date" else ""
        raise Refusal(
            f"I didn't record {quote(line.text)}. {refusal.cause}",
            example or example_like("evidence" if _STRENGTH.match(line.mask) else line.mask, context.ask),
        ) from None


def _checked(unsure: Unsure, line: Said, context: Context) -> Unsure:
    """The offer with its readable choices. One that would only repeat the line gives its reading."""
    choices, question = _readable(unsure.choices, context), unsure.question
    repeats = question == f"Did you mean {quote(line.text.rstrip('?! '))}?"
    if repeats and len(choices) == 1 and (found := mistakes.recorded(choices[0].text, context)):
        reading = read_back(found.meaning, context)
        question = f"Record {quote(choices[0].text)}{f' as {reading}' * bool(reading)}?"
    return Unsure(question, *choices)


def _refuse_long_statement(line: Said, context: Context) -> None:
    """Long talk is just talk, but a statement is not dropped in silence."""
    require(
        not (context.direct or mistakes.recorded(line.text[: limits.LINE_LENGTH], context)),
        f"A line can have at most {limits.LINE_LENGTH:,} characters.",
    )


def _line(line: Said, context: Context, *, supposed: bool = False) -> Line | None:
    words = split(line.mask)
    if not words:
        return None
    if context.direct and len(words) > 2 and words[0].text == words[-1].text == '"':
        return _line(
            Said.of(line.text[words[0].end : words[-1].start].strip(_QUOTES)), context, supposed=supposed
        )
    parsed = parse(line, words, context)
    try:
        if parsed and parsed[0].tree.data == "what_if":
            return _what_if(parsed[1], nested=supposed)
        if parsed:
            layout.offer_split(line, words, parsed[0].tree.data, parsed[0].stop, context)
            return build(*parsed)
        mistakes.offer_spelling(line, words, context)
        mistakes.refuse_attempt(line, words, context)
    except Talk:
        pass
    if (
        context.ask.kind == "yesno"
        and (context.direct or not supposed)
        and (found := _in_prose(line, context))
    ):
        return found
    if not parsed:
        mistakes.offer_reordering(line, words, context)
    require(not context.direct, f"I can't read that. {mistakes.takes(context.ask)}")
    return None


def _in_prose(line: Said, context: Context) -> Line | None:
    plain = " ".join(line.mask.split())
    found = prose.forecast_in(plain, context.direct)
    if found is None:
        return None
    label = _as_typed(found.label, plain, line)
    if found.sure:
        return Line(Forecast(belief=Chance(p=found.p)), line.text, label, interpreted=True)
    chance, exact = rounded(found.p), percent(found.p)
    text = f"{exact}: {label}"[: limits.LINE_LENGTH] if label else exact
    raise Unsure(f"Is {chance} your forecast?", Choice(f"Yes, record {chance}", text))


def _as_typed(label: str, plain: str, line: Said) -> str:
    """A label that was cut from the plain line, in the writer's own characters."""
    start = plain.find(label)
    if not label or start < 0:
        return label
    shown = [at for at, character in enumerate(line.mask) if character != " "]
    first = len(plain[:start].replace(" ", ""))
    last = first + len(label.replace(" ", ""))
    return (
        line.words(shown[first - 1] + 1 if first else 0, shown[last] if last < len(shown) else None) or label
    )


def _what_if(clause: Clause, *, nested: bool) -> Line:
    """`what if evidence 3x`, but not "what if we slip?". A preview needs no confirming."""
    context, text = clause.context, clause.said.words(clause.end).rstrip("? ")
    line = None
    if not nested:
        try:
            line = _line(Said.of(text), context, supposed=True)
        except Unsure as unsure:
            require("\n" not in unsure.choices[0].text, "`what if` previews one statement at a time.")
            choices = [Choice(each.caption, f"what if {each.text}") for each in unsure.choices]
            if len(choices) > 1:
                raise Unsure(unsure.question, *choices) from None
            text = unsure.choices[0].text
            line = mistakes.recorded(text, replace(context, direct=True))
    if line is None or (
        isinstance(line.meaning, Request) and not isinstance(line.meaning, RetractLine | Undo)
    ):
        clause.talk_if(True)
        raise Refusal("`what if` previews a forecast or a line of the trail.")
    return Line(WhatIf(text=escape(text)), clause.said.text)


def _readable(choices: Iterable[Choice], context: Context, depth: int = 1) -> list[Choice]:
    """Choices that will be taken when they are clicked. One that raises a further doubt is split in turn."""
    kept, refusal = [], Refusal(f"I can't tell what that means. {mistakes.takes(context.ask)}")
    for choice in choices:
        try:
            require(
                len(choice.text) <= limits.LINE_LENGTH,
                f"A line can have at most {limits.LINE_LENGTH:,} characters.",
            )
            if "\n" in choice.text:
                kept += _readable_lines(choice, context)
            elif _line(Said.of(choice.text), context):
                kept.append(choice)
        except Refusal as cause:
            refusal = cause
        except Unsure as unsure:
            if depth < _MOST_QUESTIONS_IN_A_LINE:
                further = _readable(unsure.choices, context, depth + 1)
                kept += [Choice(quote(each.text).strip("`"), each.text) for each in further]
    if not kept:
        raise refusal
    return kept[:_MOST_CHOICES]


def _readable_lines(choice: Choice, context: Context) -> list[Choice]:
    readings = _readings(map(Said.of, choice.text.split("\n")), context)
    if all(isinstance(reading, Line) for reading in readings):
        return [choice]
    return [Choice(f"{choice.caption}: {each.caption}", each.text) for each in _one_offer(readings).choices]


def _one_offer(readings: list[Line | Unsure]) -> Unsure:
    """One question for the whole message. Each choice holds all of its statements."""
    doubts = [reading for reading in readings if isinstance(reading, Unsure)]
    ways = [each.choices if isinstance(each, Unsure) else (Choice("", each.text),) for each in readings]
    combinations = list(islice(product(*ways), _MOST_CHOICES + 1))
    require(
        len(combinations) <= _MOST_CHOICES,
        f"Several lines can be read in more than one way. {doubts[0].question} Send them one at a time.",
    )
    deciding = [at for at, way in enumerate(ways) if len(way) > 1] or [readings.index(doubts[0])]
    return Unsure(
        " ".join(doubt.question for doubt in doubts[:3]),
        *(
            Choice(", ".join(parts[at].caption for at in deciding), "\n".join(part.text for part in parts))
            for parts in combinations
        ),
    )
