"""Which views draw each kind of question."""

from collections.abc import Callable
from typing import NamedTuple

from bot.blocks import Message
from bot.requests import Verdict, Why
from bot.views.audience import Audience
from bot.views.cards.card import card
from bot.views.cards.verdict import verdict
from bot.views.decisions import pages
from bot.views.pages.why import why
from core.question import Question
from core.statements import KindName


class Layout(NamedTuple):
    """The pages that are laid out for a kind. All other pages only differ in their `Terms`."""

    card: Callable[[Audience, Question], Message]
    why: Callable[[Audience, Question, Why], Message]
    verdict: Callable[[Audience, Question, Verdict], Message]


_FORECAST = Layout(card, why, verdict)
LAYOUTS: dict[KindName, Layout] = {
    "yesno": _FORECAST,
    "choice": _FORECAST,
    "number": _FORECAST,
    "date": _FORECAST,
    "decision": Layout(pages.card, pages.why, pages.verdict),
}


def layout_of(question: Question) -> Layout:
    """The views for a question's kind."""
    return LAYOUTS[question.ask.kind]
