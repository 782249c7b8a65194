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
from bot.language.statements.attempts import takes
from bot.language.statements.layout import Parsed, parsed
from bot.language.statements.lines import read_line
from bot.language.statements.printing import suggestion
from bot.language.tokens.text import Said, quote, said, typed
from bot.requests import Request, RetractLine, Undo, WhatIf
from core import limits
from core.refusal import Refusal
from core.statements import Forecast

_MOST_SUGGESTIONS = 5


def read(text: str, context: Context) -> Reading:
    """What a message comes to, as Slack sent it."""
    lines = list(islice(said(text, direct=context.direct), limits.LINES_OF_A_PASTE + 1))
    readings: list[Reading] = []
    talk: list[Said] = []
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
    prose = Said.of("\n".join(line.text for line in talk))
    spoken = sentences.read(prose, context)
    if context.direct and talk and readings and isinstance(spoken, Talk):
        return _unreadable(prose.text, context)
    if not readings:
        return spoken
    if talk:
        whole = Said.of("\n".join(line.text for line in lines))
        readings = [sentences.review_among_talk(each, whole, context) for each in readings]
    if isinstance(spoken, Understood | Offer) and not _repeats(spoken, readings):
        readings.append(spoken)
    return _together(readings)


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
    return Mistake(f"I can't read that. {takes(context.ask)}", example_like(text, context.ask), text)


def _exactly(line: Parsed, context: Context) -> Reading:
    """One line. The model only looks at a label, for a sign that the line means something else."""
    if len(line.said.text) > limits.LINE_LENGTH:
        too_long = Mistake(
            f"A line can have at most {limits.LINE_LENGTH:,} characters.", example_like("", context.ask)
        )
        opening = parsed(Said.of(line.said.text[: limits.LINE_LENGTH]), context)
        return too_long if context.direct or isinstance(read_line(*opening, context), Understood) else Talk()
    if line.clause and line.clause.rule == "what_if":
        return _what_if(line.said.words(line.clause.end).rstrip("? "), context)
    reading = read_line(*line, context)
    if line.clause is None or isinstance(reading, Talk):
        return reading
    return _as_several(line, reading, context) or sentences.review(line.clause, reading)


def _what_if(text: str, context: Context) -> Reading:
    """`what if evidence 3x`, but not "what if we slip?". A preview needs no confirming."""
    line = parsed(Said.of(text), context)
    reading = Talk() if line.clause and line.clause.rule == "what_if" else read_line(*line, context)
    if layout.cut_apart(line):
        return Mistake("`what if` previews one statement at a time.", "what if undo", text)
    if isinstance(reading, Mistake):
        return reading
    ways = _ways(reading)
    if not ways or any(_cannot_be_previewed(way.lines[0]) for way in ways):
        cause = "`what if` previews a forecast or a line of the trail."
        return (
            Mistake(cause, f"what if {example_like(text, context.ask)}", text) if context.direct else Talk()
        )
    previews = [suggestion(WhatIf(text=escape(way.text)), "", context) for way in ways]
    if isinstance(reading, Offer) and len(previews) > 1:
        return Offer(reading.question, tuple(previews))
    return Understood(previews[0].lines)


def _cannot_be_previewed(line: Line) -> bool:
    return isinstance(line.meaning, Request) and not isinstance(line.meaning, RetractLine | Undo)


def _as_several(line: Parsed, whole: Reading, context: Context) -> Offer | None:
    """Ask about a label that holds a further statement: `prior 20%; evidence 3x`."""
    overheard, pieces = replace(context, direct=False), layout.cut_apart(line)
    readings = [_piece(piece, overheard) for piece in pieces]
    if not readings or not all(isinstance(each, Understood | Offer) for each in readings):
        return None
    several = _joined([_ways(each)[0] for each in readings])
    alone = [way._replace(caption=f"Only {way.caption}") for way in _spelled_out(whole, context)[:1]]
    return Offer(f"Is that {len(pieces)} statements?", (several, *alone))


def _piece(piece: Said, context: Context) -> Reading:
    reading = read_line(*parsed(piece, context), context)
    if isinstance(reading, Talk):
        spoken = sentences.read(piece, context)
        reading = spoken if isinstance(spoken, Understood) else reading
    return Offer("", _spelled_out(reading, context)) if isinstance(reading, Understood) else reading


def _spelled_out(reading: Reading, context: Context) -> tuple[Suggestion, ...]:
    if isinstance(reading, Understood):
        return tuple(suggestion(line.meaning, line.label, context) for line in reading.lines)
    return _ways(reading)


def _ways(reading: Reading) -> tuple[Suggestion, ...]:
    """What a reading would record, or could."""
    if isinstance(reading, Understood):
        return (Suggestion("", reading.lines),)
    return reading.suggestions if isinstance(reading, Offer) else ()


def _repeats(spoken: Reading, readings: Sequence[Reading]) -> bool:
    """Whether the talk around some exact lines is about an outcome, or a forecast that they already give."""
    sorts = [
        {type(line.meaning) for way in _ways(each) for line in way.lines} for each in (spoken, *readings)
    ]
    gives_forecast = Forecast in sorts[0] and any(Forecast in each for each in sorts[1:])
    return gives_forecast or (isinstance(spoken, Offer) and spoken.outcome)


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
