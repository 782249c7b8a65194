"""What to make of a sorted sentence. A plain forecast is recorded, and anything less sure is offered."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.blocks import clip
from bot.language.examples import example_like
from bot.language.questions.titles import event_of
from bot.language.reading import Context, Line, Meaning, Mistake, Offer, Reading, Suggestion, Talk, Understood
from bot.language.sentences import choice, news, quantity, yesno
from bot.language.sentences.sentence import Found, Sentence
from bot.language.statements.printing import suggestion
from bot.language.tokens.text import TextLine
from core import statements as s
from core.refusal import Refusal

# How likely the model must find an act. A wrong entry is worse than a missed one, and a missed one is worse
# than a quiet offer.
_TO_RECORD = 0.93
_TO_OFFER = 0.15
_TO_OFFER_A_PERCENTAGE = 0.1
_TO_ASK = 0.5
_FOR_ARROWS = 0.2
_TO_RESOLVE = 0.5
_AN_ASIDE = 0.25
_LINKING_WORDS = ("at", "is", "to", "for", "on")
_MOST_SUGGESTIONS = 4
_LONGEST_LABEL = 500
_NO_FIGURES = "That sounds like your forecast, but I found no figures in it that I can record."


class _Kind(NamedTuple):
    """How one kind of question reads each act.

    `news` is for news that is told to the bot itself, where there is no message to put arrows on.
    """

    forecast: Callable[[Sentence], Found]
    start: Callable[[Sentence], Found]
    outcome: Callable[[Sentence], Found]
    news: Callable[[Sentence], Sequence[Meaning]]
    weighed_news: Callable[[Sentence], Found] = lambda _sentence: Found()


_KINDS = {
    "yesno": _Kind(yesno.forecast, yesno.start, yesno.outcome, news.for_or_against, news.weighed),
    "choice": _Kind(choice.forecast, choice.start, choice.outcome, news.for_an_option),
    "number": _Kind(quantity.forecast, quantity.start, quantity.number_outcome, news.higher_or_lower),
    "date": _Kind(quantity.forecast, quantity.start, quantity.date_outcome, news.higher_or_lower),
}


def read(said: TextLine, context: Context) -> Reading:
    """What some ordinary words come to. Under a resolved question, or with no model, they are talk."""
    sentence = Sentence.of(said, context) if context.direct or not context.resolved else None
    return decide(sentence) if sentence else Talk()


def decide(sentence: Sentence) -> Reading:
    """The reading of a sentence that the model has sorted."""
    context, kind = sentence.context, _KINDS[sentence.context.ask.kind]
    text, is_news = " ".join(sentence.said.text.split()), sentence.chance_of("news") >= _FOR_ARROWS
    label = clip(text, _LONGEST_LABEL)
    if sentence.chance_of("outcome") >= _TO_RESOLVE and (outcome := _tried(kind.outcome, sentence)).meanings:
        question = "That sounds like the answer. Resolve this question?"
        return Offer(question, suggestions(outcome.meanings, "", context), is_news, outcome=True)
    weighed = _tried(kind.weighed_news, sentence)
    if weighed.meanings and sentence.chance_of("news", "class") > _TO_OFFER:
        return Offer(weighed.question, suggestions(weighed.meanings, label, context), is_news)
    if found := _statements(sentence, kind, is_news=is_news):
        meanings = [meaning for each in found for meaning in each.meanings][:_MOST_SUGGESTIONS]
        is_sure = found[0].plain and sentence.chance_of("forecast") >= _TO_RECORD
        elsewhere = _about_another_question(sentence)
        if is_sure and not (context.after_aside or elsewhere or _is_about_the_reader(sentence)):
            return Understood((Line(meanings[0], text, label, interpreted=True),))
        question = elsewhere or found[0].question or question_for(meanings)
        return Offer(question, suggestions(meanings, label, context), is_news)
    if sentence.chance_of("forecast", "guess") >= _TO_RECORD and not context.after_aside:
        return Mistake(_why_no_forecast(sentence, kind), example_like("", context.ask))
    if context.direct and is_news:
        return Offer("Count that as evidence?", suggestions(kind.news(sentence), label, context))
    return Talk(is_news, aside=_is_an_aside(sentence))


def _statements(sentence: Sentence, kind: _Kind, *, is_news: bool) -> list[Found]:
    """The forecast and the starting point that it may be, the likelier first.

    Both are tried for a figure that is said to the bot, and for a prior, which reads like a first forecast.
    """
    own_view, words = sentence.chance_of("forecast", "guess"), sentence.words
    is_told = sentence.context.direct and not is_news and any(word.kind == "NUMBER" for word in words)
    least = _TO_OFFER_A_PERCENTAGE if any(word.text == "%" for word in words) else _TO_OFFER
    if is_told or sentence.chance_of("prior") >= _TO_OFFER:
        least = 0
    acts = [(own_view, kind.forecast), (sentence.chance_of("class", "prior"), kind.start)]
    acts.sort(key=lambda act: max(act[0], _TO_OFFER), reverse=True)
    found = [_tried(act, sentence) for chance, act in acts if chance >= least]
    return [each for each in found if each.meanings and (own_view >= _TO_ASK or not each.vague)]


def _about_another_question(sentence: Sentence) -> str:
    """What to ask about "Q2 40%" or "40% for Q2", if there is such a question. It may also be a quarter."""
    context = sentence.context
    words = [word for word in sentence.words if word.kind != "SIGN" and word.text not in _LINKING_WORDS]
    for pair in pairwise(words):
        if {word.kind for word in pair} == {"QUESTION", "NUMBER"}:
            id = next(int(word.text[1:]) for word in pair if word.kind == "QUESTION")
            if id != context.id and f"Q{id}" not in context.ask.options and context.asked(id):
                return f"Is that for this thread's question? If it is for Q{id}, say it in that thread."
    return ""


def _is_about_the_reader(sentence: Sentence) -> bool:
    """Whether the last person named before the last figure is "you", so that it may be someone else's."""
    person = about = ""
    for word in sentence.words:
        if word.kind == "NUMBER":
            about = person
        elif (pronoun := word.text.partition("'")[0]) in ("i", "me", "my", "you", "your"):
            person = pronoun
    return about in ("you", "your")


def _is_an_aside(sentence: Sentence) -> bool:
    """Whether a figure in the next message may only answer this one, as it would "is it 20% or 25%?"."""
    texts = [word.text if word.kind != "NUMBER" else "N" for word in sentence.words]
    return sentence.chance_of("aside") >= _AN_ASIDE or (texts.count("N") > 1 and {"or", "?"} <= set(texts))


def _tried(act: Callable[[Sentence], Found], sentence: Sentence) -> Found:
    """Figures that make no statement, such as a chance of 150%, were most likely not meant as one."""
    try:
        return act(sentence)
    except Refusal:
        return Found()


def _why_no_forecast(sentence: Sentence, kind: _Kind) -> str:
    try:
        kind.forecast(sentence)
    except Refusal as refusal:
        return refusal.cause
    return _NO_FIGURES


def question_for(meanings: Sequence[Meaning]) -> str:
    """What to ask, in words for someone who has never heard of a base rate."""
    if isinstance(meanings[0], s.Forecast):
        return "Is one of these your forecast?" if len(meanings) > 1 else "Is that your forecast?"
    which = " Pick the one that is right for this question." if len(meanings) > 1 else ""
    if isinstance(meanings[0], s.StartingPoint) and meanings[0].role == "prior":
        return f"Use that as a starting point, before any evidence?{which}"
    return f"Use those past cases as a base rate, the starting point that evidence then moves?{which}"


def suggestions(meanings: Sequence[Meaning], label: str, context: Context) -> tuple[Suggestion, ...]:
    """Buttons. On a yes/no question each figure is followed by the event that it would be about."""
    buttons = []
    for meaning in meanings:
        button = suggestion(meaning, label, context)
        is_a_chance = isinstance(meaning, s.Forecast) and isinstance(meaning.belief, s.Chance)
        if (is_a_chance or isinstance(meaning, s.Start)) and (event := event_of(context.title)):
            button = button._replace(caption=f"{button.caption}: {event}")
        buttons.append(button)
    return tuple(buttons)
