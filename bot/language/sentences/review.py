"""The model's second look at an exact line, whose label may say that its figure is about something else.

`base rate 3/10 launches slipped` may count the opposite event, and `40% (ben)` is someone else's number.
The model can turn an entry into an offer, but never change one.
"""

from bot.language.reading import Context, Line, Meaning, Mistake, Offer, Reading, Talk, Understood
from bot.language.sentences.reader import decide, question_for, suggestions
from bot.language.sentences.sentence import MARKED, Sentence
from bot.language.sentences.yesno import either_way, opposite
from bot.language.statements.clause import Clause
from bot.language.statements.gate import may_be_the_opposite
from bot.language.statements.intent import Rest
from bot.language.statements.parsing import FORECASTS
from bot.language.tokens.english import REASONS
from bot.language.tokens.text import TextLine
from bot.model.sorting import Marks
from core import statements as s

_OPPOSITE = 0.4
_OWN_FORECAST = 0.8
_WHICH = "That opens with a figure, which may not be your forecast. What should I record?"
_AFTER_AN_ASIDE = "Is that your forecast on this card's question, and not an answer to the message above?"


def review(clause: Clause, reading: Reading) -> Reading:
    """An exact line's reading, or an offer in its place."""
    context, rest = clause.context, Rest(clause.words[clause.stop :])
    is_forecast = clause.rule in FORECASTS
    if is_forecast and not isinstance(reading, Understood):
        if context.after_aside and rest.alone:
            return Talk()
        return (
            reading if rest.alone else _with_other_figures(clause, reading, Sentence.of(clause.said, context))
        )
    if isinstance(reading, Offer) and len(reading.suggestions) == 1:
        (line,) = reading.suggestions[0].lines
    elif isinstance(reading, Understood):
        (line,) = reading.lines
    else:
        return reading
    if is_forecast and context.after_aside:
        return _offered(line, context, _AFTER_AN_ASIDE)
    source, has_words = (
        _turnable(line.meaning),
        line.label and any(word.kind == "WORD" for word in rest.words),
    )
    if not (has_words and (is_forecast or source)) or REASONS & {word.text for word in rest.words[:2]}:
        return reading
    sentence = Sentence.of(clause.said, context)
    if sentence is None:  # with no model, "70% chance we slip" could be either way round
        in_doubt = not rest.set_off if is_forecast else may_be_the_opposite(line.label, context.title)
        return _both_ways(line, 1, 0, context) if in_doubt and source else reading
    figure = next((word for word in sentence.words if word.kind == "NUMBER"), clause.words[0])
    marks = sentence.sorting.marks(figure.start, figure.end)
    if is_forecast and source and _opens_a_sentence(clause, rest, marks):
        return _with_other_figures(clause, _offered(line, context, _WHICH), sentence)
    if source and marks.opposite > _OPPOSITE and source != opposite(source):
        return _both_ways(line, marks.same, marks.opposite, context)
    return _unless_disowned(reading, sentence) if is_forecast and isinstance(reading, Understood) else reading


def review_among_talk(reading: Reading, message: TextLine, context: Context) -> Reading:
    """A bare figure's reading, given the talk on its message's other lines: "Conversion" above `12%`."""
    if context.direct or not (
        isinstance(reading, Understood) and isinstance(reading.lines[0].meaning, s.Forecast)
    ):
        return reading
    sentence = Sentence.of(message, context)
    return _unless_disowned(reading, sentence) if sentence else reading


def _opens_a_sentence(clause: Clause, rest: Rest, marks: Marks) -> bool:
    """Whether the figure may only count something, as in "4 customers complained, so I'm at 35%"."""
    has_no_sign = all(word.text != "%" for word in clause.words[: clause.stop])
    has_a_rival = any(word.kind == "NUMBER" for word in rest.words)
    return not rest.set_off and ((has_no_sign and has_a_rival) or marks.same + marks.opposite < MARKED)


def _unless_disowned(reading: Understood, sentence: Sentence) -> Reading:
    (line,) = reading.lines
    if sentence.chance_of("forecast", "guess") >= _OWN_FORECAST:
        return reading
    return _offered(line, sentence.context)


def _offered(line: Line, context: Context, question: str = "") -> Offer:
    """One button, for a line that would otherwise have been recorded."""
    return Offer(question or question_for([line.meaning]), suggestions([line.meaning], line.label, context))


def _turnable(meaning: Meaning) -> s.Chance | s.Counts | None:
    """The figure of a forecast, a prior or a plain base rate on a yes/no question."""
    match meaning:
        case s.Forecast(belief=s.Chance() as chance):
            return chance
        case s.Start(role="prior" | "base rate", adjustments=(), source=s.Chance() as chance):
            return chance
        case s.Start(role="prior" | "base rate", adjustments=(), source=s.Counts() as counts):
            is_plain = counts.model_dump(exclude_defaults=True).keys() == {"successes", "trials"}
            return counts if is_plain else None
    return None


def _both_ways(line: Line, same: float, other: float, context: Context) -> Reading:
    source, field = _turnable(line.meaning), "belief" if isinstance(line.meaning, s.Forecast) else "source"
    assert source
    meanings = [line.meaning.model_copy(update={field: each}) for each in either_way(source, same, other)]
    question = "That may be about the opposite of what the question asks. Which of these is right?"
    return Offer(question, suggestions(meanings, line.label, context))


def _with_other_figures(clause: Clause, reading: Reading, sentence: Sentence | None) -> Reading:
    """Where the gate or a builder has stopped a forecast, the model may point at what was meant."""
    spoken = decide(sentence) if sentence else None
    if isinstance(spoken, Understood):
        (line,) = spoken.lines
        spoken = _offered(line, clause.context)
    if not isinstance(spoken, Offer) or spoken.outcome:
        return reading
    if not isinstance(reading, Offer):
        return reading if isinstance(reading, Mistake) and clause.rule != "forecast" else spoken
    by_meaning = {repr(each.lines[0].meaning): each for each in (*spoken.suggestions, *reading.suggestions)}
    return Offer(reading.question, tuple(by_meaning.values()))
