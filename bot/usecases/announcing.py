"""Telling a channel about a change that affects all of it, and who made it."""

from bot.requests import Announcement
from bot.store.jobs import Post
from bot.usecases.turn import Turn
from core.question import Question
from core.statements import Forecast, Resolve


def announce(turn: Turn, deed: str) -> None:
    """Tell the channel what this person did. In a DM there is nobody else to tell."""
    if not turn.channel.startswith("D"):
        look = Announcement(text=f"@{turn.person.id} {deed}.")
        key = f"announcement {turn.channel} {turn.key} {turn.question}"
        turn.store.outbox.add(turn.channel, Post(key=key, look=look))


def announce_deletion(turn: Turn, question: Question) -> None:
    """Announce that a question is deleted, if it has ever been scored or others have forecast on it."""
    forecasters = {entry.author for entry in question.entries if isinstance(entry.statement, Forecast)}
    if any(isinstance(entry.statement, Resolve) for entry in question.entries):
        announce(turn, f"deleted Q{question.id}, with its forecasts and scores")
    elif forecasters - {turn.person.id}:
        announce(turn, f"deleted Q{question.id}, with its forecasts")
