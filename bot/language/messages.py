"""Reading a whole message, with the exact reader first and the sentence reader for what it leaves.

A message is taken whole or not at all: a mistake in any line is the message's, and so is a doubt.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

from bot.blocks import escape
from bot.language import sentences
from bot.language.examples import example_like
from bot.language.reading import Context, Line, Mistake, Offer, Reading, Suggestion, Talk, Understood, Unsure
from bot.language.statements import layout
from bot.language.statements.dialects import dialect_of
from bot.language.statements.lines import read_line, read_text
from bot.language.statements.parsing import Parsed, parsed
from bot.language.statements.printing import suggestion
from bot.language.tokens.text import TextLine, quote, said, typed
from bot.requests import Request, RetractLine, Suppose, Undo, WhatIf
from core import limits
from core.refusal import Refusal
from core.statements import AddOption, ChangeKind, Forecast

_MOST_SUGGESTIONS = 5
_PREVIEWS = "`what if` previews a forecast or a line of the trail."


def read(text: str, context: Context) -> Reading:
    """What a message comes to, as Slack sent it."""
    lines = list(islice(said(text, direct=context.direct), limits.LINES_OF_A_PASTE + 1))
    readings: list[Reading] = []
    talk: list[TextLine] = []
    for line in layout.statements_among(lines[: limits.LINES_OF_A_PASTE], context):
        reading = _exactly(line, context)
        if isinstance(reading, Mistake):
            return reading
        if isinstance(reading, Talk):
            talk.append(line.said)
        elif len(readings) == limits.LINES_PER_MESSAGE:
            return Mistake(f"A message can have at most {limits.LINES_PER_MESSAGE} statements.")
        else:
            readings.append(reading)
    if len(lines) > limits.LINES_OF_A_PASTE and (readings or context.direct):
        return Mistake(f"A message with statements can have at most {limits.LINES_OF_A_PASTE} lines.")
    if len(readings) == 1 and not talk:
        return readings[0]
    if mistake := _out_of_place(readings, talk, context):
        return mistake
    talk = [line for line in talk if not (context.direct and readings and line.mask.endswith(":"))]
    prose = TextLine.of("\n".join(line.text for line in talk))
    spoken = sentences.read(prose, context)
    if context.direct and talk and readings and isinstance(spoken, Talk | Mistake):
        return _unreadable(prose.text, context)
    if not readings:
        return spoken
    if talk:
        whole = TextLine.of("\n".join(line.text for line in lines))
        readings = [sentences.review_among_talk(each, whole, context) for each in readings]
    exact = _together(readings)
    if isinstance(spoken, Talk | Mistake) or _repeats(spoken, exact):
        return exact
    if isinstance(spoken, Understood) or not isinstance(exact, Understood):
        return _together([exact, spoken]) if not isinstance(exact, Mistake) else exact
    with_them = (each._replace(lines=exact.lines + each.lines) for each in spoken.suggestions)
    return replace(spoken, suggestions=tuple(with_them), settled=exact.lines)


def _out_of_place(readings: Sequence[Reading], talk: Sequence[TextLine], context: Context) -> Mistake | None:
    """Lines that would each be read without the other: one forecast's options, or a new option's share."""
    if context.ask.options and sum(map(_gives_a_forecast, readings)) > 1:
        return Mistake("Give all of a forecast's options together.", example_like("", context.ask))
    firsts = [way.lines[0].meaning for each in readings for way in _ways(each)[:1]]
    has_figures = any(character.isdigit() for line in talk for character in line.mask)
    if has_figures and any(isinstance(each, AddOption | ChangeKind) for each in firsts):
        return Mistake("Change the question in one message, and give the numbers in the next.")
    return None


def lines_in(text: str, context: Context) -> tuple[Line, ...]:
    """The lines of a text that has to be understood as it stands, or else `Unsure` or a `Refusal`."""
    reading = read(text, context)
    if isinstance(reading, Offer):
        raise Unsure(reading.question, *reading.suggestions)
    if not isinstance(reading, Understood):
        raise refusal_of(reading, "", context, quoting=False)
    return reading.lines


def refusal_of(reading: Mistake | Talk, text: str, context: Context, *, quoting: bool = True) -> Refusal:
    """How to refuse a mistake, or talk that was said to the bot."""
    mistake = reading if isinstance(reading, Mistake) else _unreadable(typed(text), context)
    quoted = f"I didn't record {quote(mistake.line)}. " if quoting and mistake.line else ""
    return Refusal(quoted + mistake.cause, mistake.example)


def _unreadable(text: str, context: Context) -> Mistake:
    return Mistake(f"I can't read that. {dialect_of(context).takes()}", example_like(text, context.ask), text)


def _exactly(line: Parsed, context: Context) -> Reading:
    """One line. The model only looks at a label, for a sign that the line means something else."""
    if len(line.said.text) > limits.LINE_LENGTH:
        cause = f"A line can have at most {limits.LINE_LENGTH:,} characters."
        too_long = Mistake(cause, example_like("", context.ask))
        opening = read_text(line.said.text[: limits.LINE_LENGTH], context)
        return too_long if context.direct or isinstance(opening, Understood) else Talk()
    if line.clause and line.clause.rule == "what_if":
        return _what_if(line.said.words(line.clause.end).rstrip("? "), context)
    reading = read_line(line, context)
    if line.clause is None or isinstance(reading, Talk):
        return reading
    return _as_several(line, reading, context) or sentences.review(line.clause, reading)


def _what_if(text: str, context: Context) -> Reading:
    """`what if evidence 3x`, but not "what if we slip?". A preview needs no confirming."""
    line = parsed(TextLine.of(text), replace(context, direct=True))
    if not line.clause or line.clause.rule == "what_if" or read_text(text, context) == Talk():
        example = f"what if {example_like(text, context.ask)}"
        return Mistake(_PREVIEWS, example, text) if context.direct else Talk()
    if layout.cut_apart(line):
        return Mistake("`what if` previews one statement at a time.", "what if undo", text)
    reading = read_line(line, line.clause.context)
    previews = tuple(suggestion(WhatIf(text=escape(way.text)), "", context) for way in _ways(reading))
    if isinstance(reading, Understood):
        meaning = reading.lines[0].meaning
        is_a_look = isinstance(meaning, Request) and not isinstance(meaning, RetractLine | Suppose | Undo)
        return Mistake(_PREVIEWS, "what if undo", text) if is_a_look else Understood(previews[0].lines)
    return Offer(reading.question, previews) if isinstance(reading, Offer) else reading


def _as_several(line: Parsed, whole: Reading, context: Context) -> Offer | None:
    """Ask about a label that holds a further statement: `prior 20%; evidence 3x`."""
    pieces = [_best(_overheard(piece, context), context) for piece in layout.cut_apart(line)]
    if not pieces or not all(pieces):
        return None
    alone = [way._replace(caption=f"Only {way.caption}") for way in _best(whole, context)]
    return Offer(f"Is that {len(pieces)} statements?", (_joined([each[0] for each in pieces]), *alone))


def _overheard(piece: TextLine, context: Context) -> Reading:
    """What part of a line would come to by itself, if it were not said to the bot."""
    context = replace(context, direct=False)
    reading = read_text(piece.text, context)
    return sentences.read(piece, context) if reading == Talk() else reading


def _best(reading: Reading, context: Context) -> tuple[Suggestion, ...]:
    """A button for the best reading of one line, if it has any."""
    if isinstance(reading, Understood):
        return (suggestion(reading.lines[0].meaning, reading.lines[0].label, context),)
    return _ways(reading)[:1]


def _ways(reading: Reading) -> tuple[Suggestion, ...]:
    """What a reading would record, or could."""
    if isinstance(reading, Understood):
        return (Suggestion("", reading.lines),)
    return reading.suggestions if isinstance(reading, Offer) else ()


def _repeats(spoken: Reading, exact: Reading) -> bool:
    """Whether the talk around some exact lines is about an outcome, or a forecast that they already give."""
    is_outcome = isinstance(spoken, Offer) and spoken.outcome
    return is_outcome or (_gives_a_forecast(spoken) and _gives_a_forecast(exact))


def _gives_a_forecast(reading: Reading) -> bool:
    return any(isinstance(line.meaning, Forecast) for way in _ways(reading) for line in way.lines)


def _together(readings: Sequence[Reading]) -> Reading:
    """One reading for the whole message. Each of its suggestions holds all of the message's statements."""
    offers = [each for each in readings if isinstance(each, Offer)]
    if not offers:
        return Understood(tuple(line for each in readings for line in _ways(each)[0].lines))
    if len(readings) == 1:
        return offers[0]
    combinations = list(islice(product(*map(_ways, readings)), _MOST_SUGGESTIONS + 1))
    if len(combinations) > _MOST_SUGGESTIONS:
        return Mistake(
            f"Several lines can be read in more than one way. {offers[0].question} Send them one at a time."
        )
    questions = dict.fromkeys(each.question for each in offers[:3])
    return Offer(" ".join(questions), tuple(map(_joined, combinations)))


def _joined(parts: Sequence[Suggestion]) -> Suggestion:
    captions = "; ".join(part.caption or part.text for part in parts)
    return Suggestion(captions, tuple(line for part in parts for line in part.lines))
