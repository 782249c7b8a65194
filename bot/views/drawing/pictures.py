"""Questions and people's calibration as PNGs.

An upload cannot be erased. So a picture for a channel holds entry numbers and the bot's own gists, and
nobody's words. Only one for a slide has those, and it goes to the person who asked.
"""

import copy
import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from bot.blocks import Attachment
from bot.views.audience import Audience
from bot.views.pages.record import Record
from bot.views.words.lines import Wording
from bot.views.words.prospects import DecisionTerms
from bot.views.words.values import Amounts
from core.question import Question
from core.refusal import require

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DRAWING = threading.Lock()
"""matplotlib's settings and fonts are shared by all threads."""


def chart(audience: Audience, question: Question) -> Attachment:
    """A picture of any kind of question, to share in its channel."""
    return _of_question(Wording(question, audience), slide=False)


def slide(audience: Audience, question: Question) -> Attachment:
    """The same with its title and reasons, shaped for a slide. It shows what the whole channel may see."""
    everyone = copy.copy(audience)
    everyone.viewer = None
    return _of_question(Wording(everyone.question(question.id), everyone), slide=True)


def calibration(audience: Audience) -> Attachment:
    """How often things happened, against how likely the viewer said they were."""
    record = Record(audience)
    require(
        record.can_be_drawn,
        "There is nothing to draw yet. Your chart starts when a question that you forecast is resolved.",
    )
    with _drawing():
        from bot.views.drawing import reliability

        return _png("Your calibration", reliability.draw(audience, record))


def _of_question(wording: Wording, *, slide: bool) -> Attachment:
    """A range is drawn as curves, a decision's options as bars, and chances as their history."""
    question, terms = wording.question, wording.terms
    is_hidden = question.hidden(wording.audience.now)
    has_something = question.headline is not None
    needs = "Its forecasts are hidden, so it needs" if is_hidden else "It needs a forecast, or"
    needs += " a starting point such as a `prior` or a `base rate`."
    if isinstance(terms, DecisionTerms):
        module, subject = "prospects", "options"
        needs = "It needs a payoff, and forecasts on the questions in that."
    elif isinstance(terms, Amounts):
        module, subject = "densities", "distribution"
    else:
        module, subject = "timeline", "history"
        has_something = bool(question.history())
    require(has_something, f"Q{question.id} has nothing to draw yet. {needs}")
    with _drawing():
        from bot.views.drawing.canvas import Canvas

        figure = import_module(f"{__package__}.{module}").draw(Canvas(wording, slide=slide))
        return _png(f"Q{question.id} {'slide' if slide else subject}", figure)


@contextmanager
def _drawing() -> Iterator[None]:
    """Hold matplotlib, set to our style. It is slow to load, so whatever draws is imported only inside."""
    with _DRAWING:
        from matplotlib import rc_context

        from bot.views.drawing.page import STYLE

        with rc_context(STYLE):
            yield


def _png(name: str, figure: "Figure") -> Attachment:
    with io.BytesIO() as png:
        figure.savefig(png, format="png", dpi="figure")
        return Attachment(name.replace(" ", "-") + ".png", name, png.getvalue())
