"""Short private answers: mistakes, offers and confirmations."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from bot.blocks import (
    BUTTON_LABEL,
    BUTTON_VALUE,
    Message,
    Row,
    actions,
    button,
    clip,
    code,
    command_button,
    form_button,
    message,
    prose,
    say,
)
from bot.language.reading import Offer
from bot.logs import log_fault
from bot.views.replies.offers import Accepted, OfferOrigin, pack
from core.refusal import Refusal

ZONE_ASSUMED = say("Slack did not tell me your time zone, so I read the date in UTC.")
THREAD_IS_VISIBLE = say(
    "Recorded. Forecasts on this question are hidden, but everyone can read this thread. "
    "To keep yours private, delete your message and use the box on the card."
)
NOT_UNDERSTOOD = say("Something went wrong on my side, so I did not record that. Please say it another way.")
FILE_UNCONFIRMED = say("Slack did not confirm the file. If it has not appeared, please ask again.")
ALREADY_DONE = say("An edit cannot take back what the earlier version did. Send a new line for that.")
WHAT_I_DO = say(
    "I found nothing to record in that, so here is where the question stands. Tell me your forecast or how "
    "similar cases went, or put an arrow on any reply to count it as evidence. I also answer `why`, "
    "`catch up` and `help`."
)
OFFER_LAPSED = say("That message has been edited or deleted since, so I recorded nothing.")
NOT_DRAWN = say("Something went wrong while I was drawing that. Nothing was lost.")
GUESSES_ARE_FORECASTS = (
    "An `estimate` counts as a measurement, so guesses entered that way make the written reasons too sure. "
    "A guess belongs in your forecast."
)
_STILL_STANDS = "The earlier version of your message still stands."

T = TypeVar("T")


class Fault(NamedTuple):
    """How to handle a bug of ours: what the log says we were `doing`, and the `reply` to the person."""

    doing: str
    reply: Message
    passed_on: tuple[type[Exception], ...] = ()
    """The exceptions that are left for the caller."""


def or_mistake(
    work: Callable[[], T], fault: Fault | None = None, *, earlier_stands: Callable[[], bool] = lambda: False
) -> T | Message:
    """The result of some work or, if it is refused, the reply that says why.

    This is the only place where a `Refusal` becomes a message. Without `fault`, other errors are raised.
    """
    try:
        return work()
    except Refusal as refusal:
        return message(
            prose(refusal.cause[:1500]), _to_try(refusal.example), [_STILL_STANDS] if earlier_stands() else []
        )
    except Exception as error:
        if fault is None or isinstance(error, fault.passed_on):
            raise
        log_fault(error, fault.doing)
        return fault.reply


def _to_try(example: str) -> Row:
    return ["Try: ", code(clip(example, 500))] if example else []


def form_failed(verb: str, typed: str) -> Message:
    """For a form that Slack did not open or fill in, with the command that does the same."""
    return message([f"Slack did not {verb} the form. Try again, or type it instead."], _to_try(typed))


def not_saved(typed: str) -> Message:
    """For a failure on our side, with whatever was typed so that it can be sent again."""
    sorry = ["I could not save that, so nothing was recorded. Please try again in a moment."]
    return message(sorry, ["You typed: ", code(clip(typed, 2500))] if typed.strip() else [])


def offer(offer: Offer, origin: OfferOrigin, *, earlier_stands: bool = False) -> Message:
    """A question with a button for each reading. A reading too long for a button is spelled out above it."""
    asked, suggestions = [prose(clip(offer.question, 1500))], offer.suggestions
    if earlier_stands:
        asked.append([_STILL_STANDS])
    values = [pack(Accepted(origin, offer.confirms, each.lines)) for each in suggestions]
    if any(len(value) > BUTTON_VALUE for value in values):
        return message(*asked, ["Nothing was recorded. Send that line by itself, and I will offer a button."])
    captions = [each.caption for each in suggestions]
    if any(len(caption) > BUTTON_LABEL for caption in captions):
        asked += [[f"{number}. ", code(clip(each, 1000))] for number, each in enumerate(captions, 1)]
        captions = [f"Record {number}" for number in range(1, len(captions) + 1)]
    buttons = [
        button(caption, "accept", value, primary=at == 0)
        for at, (caption, value) in enumerate(zip(captions, values, strict=True))
    ]
    return message(*asked, then=[actions([*buttons, button("No, leave it", "dismiss", "-")])])


def catch_up(question: int) -> Message:
    """Only a click can open a form, so `catch up` is answered with a button."""
    words = "I can go through this question's thread, and list what the card does not hold yet."
    return message(
        [words], then=[actions([form_button("Go through the thread", "catch_up", question, primary=True)])]
    )


def invitation(typed: Sequence[str], question: int, *, channel: str, error: str) -> Message:
    """For someone who asked where the bot cannot post."""
    how = "I am not in this channel yet. Type `/invite @Oddsmith` there, and I will post your question."
    if error == "channel_not_found":
        how += " I cannot be invited to a group DM, so if this is one, ask in a channel instead."
    if channel.startswith("D"):
        how = "I cannot post in a conversation between people. Ask in a channel, or in your DM with me."
    elif error not in ("not_in_channel", "channel_not_found"):
        how = f"Slack would not let me post in this channel ({error}). Your question is saved."
    lines: list[Row] = [prose(how), ["You typed:"], *([code(clip(text, 1200))] for text in typed[:4] if text)]
    again = [actions([command_button("Try posting it again", f"Q{question}")])]
    return message(*lines, then=[] if channel.startswith("D") else again)
