"""What the bot says when it is invited to a channel."""

from bot.blocks import Message, actions, bold, command_button, form_button, message, prose, tip
from bot.views.audience import Audience


def welcome(audience: Audience) -> Message:
    """What it is for, in three steps, with a button that starts a first question."""
    buttons = [
        form_button("Ask a first question", "ask", primary=True),
        command_button("How it works", "help"),
    ]
    return message(
        ["👋 ", bold("I help this channel to forecast, and to remember why.")],
        ["1. Ask about something that matters and is not known yet, such as “Will v2 ship by March 31?”"],
        prose("2. Talk it over in its thread, in your own words: `I'd say 70%`. React 🔼 or 🔽 to any news."),
        ["3. I keep the numbers and the reasons on one card, and later show you how you did."],
        then=[actions(buttons), tip(f"You can also type `{audience.command}` and your question.")],
    )
