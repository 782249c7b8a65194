"""Buttons, menus and the card's box. Each ends in a command or a line, and passes the same checks."""

import json
from dataclasses import replace

from bot.blocks import Message, escape
from bot.requests import Amend
from bot.usecases.commands import command
from bot.usecases.hearing import hear
from bot.usecases.recording import amend
from bot.usecases.turn import Turn

_DISMISSED = Message("")
_NEXT_VERSION = 1e-6


def question_of(action: str, value: str) -> int | None:
    """The question that a click is about, if any."""
    first = value.partition(" ")[0]
    if action == "accept":
        id: int | None = json.loads(value)[0]
        return id
    if action == "run":
        return int(first[1:]) if first[0] == "Q" and first[1:].isdigit() else None
    return int(first) if action in ("amend", "forecast") else None


def click(turn: Turn, action: str, value: str) -> None:
    """Act on a click. The card's box gives its question's number, then what was typed."""
    id, _, rest = value.partition(" ")
    match action:
        case "run":
            turn.take(lambda: command(turn, value))
        case "forecast":
            turn.take(lambda: hear(turn, int(id), escape(rest), direct=True))
        case "amend":
            number, change = rest.split()
            turn.take(lambda: amend(turn, int(id), Amend(number=int(number), change=change)))
        case "accept":
            _accept(turn, value)
        case "dismiss":
            turn.take(lambda: turn.tell(_DISMISSED))


def _accept(click: Turn, value: str) -> None:
    """Say the offered text as the next version of the message that drew the offer."""
    id, key, thread, version, confirmed, text = json.loads(value)
    turn = replace(click, key=key, thread=thread, version=version + _NEXT_VERSION, confirmed=confirmed)

    def say() -> None:
        if id:
            hear(turn, id, escape(text), direct=True)
        else:
            command(turn, escape(text))
        if not turn.answered:
            turn.tell(_DISMISSED)

    turn.take(say)
