"""Counting a reply as evidence by reacting to it with an arrow."""

from bot.store.jobs import React
from bot.usecases.turn import Turn

SUGGESTED = ("arrow_up_small", "arrow_down_small")


def suggest(turn: Turn) -> None:
    """Put the two small arrows on a reply that looks like news, so that one click counts it."""
    for emoji in SUGGESTED:
        turn.store.outbox.add(turn.channel, React(ts=turn.key, emoji=emoji))
