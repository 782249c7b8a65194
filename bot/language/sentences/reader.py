"""What to make of a sorted sentence. A plain forecast is recorded, and anything less sure is offered."""

from collections.abc import Callable, Sequence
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
_TO_OFFER_A_PERCENTAGE = 0.05
_TO_ASK = 0.5
_FOR_ARROWS = 0.2
_TO_RESOLVE = 0.3
_AN_ASIDE = 0.25
_MOST_SUGGESTIONS = 4
_LONGEST_LABEL = 500
_NO_FIGURES = "That sounds like your forecast, but I found no figures in it that I can record."


class _Kind(NamedTuple):
    forecast: Callable[[Sentence], Found]
    start: Callable[[Sentence], Found]
    outcome: Callable[[Sentence], Found]


_KINDS = {
    kind: _Kind(module.forecast, module.start, module.outcome)
    for kind, module in {"yesno": yesno, "choice": choice, "number": quantity, "date": quantity}.items()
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
    if (
        sentence.chance_of("news", "class") > _TO_OFFER
        and (weighed := _tried(news.weighed, sentence)).meanings
    ):
        return Offer(weighed.question, suggestions(weighed.meanings, label, context), is_news)
    own_view = sentence.chance_of("forecast", "guess")
    acts = [(own_view, kind.forecast), (sentence.chance_of("class", "prior"), kind.start)]
    acts.sort(key=lambda act: max(act[0], _TO_OFFER), reverse=True)
    has_figures = context.direct and not is_news and any(word.kind == "NUMBER" for word in sentence.words)
    least = _TO_OFFER_A_PERCENTAGE if any(word.text == "%" for word in sentence.words) else _TO_OFFER
    # A first forecast reads much like a prior.
    tries_both = has_figures or sentence.chance_of("prior") >= _TO_OFFER
    tried = [act for chance, act in acts if chance >= least or tries_both]
    found = [each for act in tried if (each := _tried(act, sentence)).meanings]
    found = [each for each in found if own_view * sentence.strongest_mark >= _TO_ASK or not each.vague]
    if not found:
        if own_view >= _TO_RECORD and not context.after_aside:
            return Mistake(_NO_FIGURES, example_like("", context.ask))
        if context.direct and is_news:
            unweighed = news.unweighed(sentence)
            return Offer(unweighed.question, suggestions(unweighed.meanings, label, context))
        return Talk(is_news, aside=_is_an_aside(sentence))
    best = found[0].meanings[0]
    if found[0].plain and sentence.chance_of("forecast") >= _TO_RECORD and not context.after_aside:
        return Understood((Line(best, text, label, interpreted=True),))
    meanings = [meaning for each in found for meaning in each.meanings][:_MOST_SUGGESTIONS]
    return Offer(found[0].question or question_for(meanings), suggestions(meanings, label, context), is_news)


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
    event = event_of(context.title) if context.ask.kind == "yesno" and context.title else ""
    buttons = [suggestion(meaning, label, context) for meaning in meanings]
    return tuple(
        button._replace(caption=f"{button.caption}: {event}")
        if event and isinstance(meaning, s.Forecast | s.Start)
        else button
        for button, meaning in zip(buttons, meanings, strict=True)
    )
