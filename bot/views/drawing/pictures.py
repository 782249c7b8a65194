"""`chart`: a question as a PNG.

An upload cannot be erased, so a picture holds entry numbers and the bot's own gists, and nobody's words.
"""

import io
import threading
from importlib import import_module

from bot.blocks import Attachment
from bot.views.audience import Audience
from bot.views.words.lines import Wording
from bot.views.words.values import Amounts
from core.question import Question
from core.refusal import require

_DRAWING = threading.Lock()
"""matplotlib's settings and fonts are shared by all threads."""


def chart(audience: Audience, question: Question) -> Attachment:
    """The history of a yes/no or choice question; the prior against the posterior of a number or a date."""
    wording, hidden = Wording(question, audience), question.hidden(audience.now)
    amounts = isinstance(wording.terms, Amounts)
    require(
        question.headline is not None or (not amounts and question.history()),
        f"Q{question.id} has nothing to draw yet. "
        + ("Its forecasts are hidden, so it needs" if hidden else "It needs a forecast, or")
        + " a starting point such as a `prior` or a `base rate`.",
    )
    if amounts:
        return _picture(wording, "densities", "distribution")
    return _picture(wording, "timeline", "history")


def comparison(audience: Audience, question: Question) -> Attachment:
    """A decision's options side by side."""
    require(
        question.headline is not None,
        f"Q{question.id} has nothing to draw yet. It needs a payoff, and forecasts on the questions in that.",
    )
    return _picture(Wording(question, audience), "prospects", "options")


def _picture(wording: Wording, module: str, subject: str) -> Attachment:
    """What a module of this package draws. It is imported only now, since matplotlib is slow to load."""
    with _DRAWING:
        from matplotlib import rc_context

        from bot.views.drawing import canvas

        with rc_context(canvas.STYLE), io.BytesIO() as png:
            import_module(f"{__package__}.{module}").draw(wording).savefig(png, format="png")
            name = f"Q{wording.question.id} {subject}"
            return Attachment(name.replace(" ", "-") + ".png", name, png.getvalue())
