"""Buttons, menus and the card's box. Each ends in a command or a line, and passes the same checks."""

from dataclasses import replace

from bot.blocks import Message, escape
from bot.requests import Amend, Command
from bot.usecases.commands import command
from bot.usecases.hearing import hear, say
from bot.usecases.recording import amend, open_question
from bot.usecases.turn import Turn
from bot.views.offers import unpack

_DISMISSED = Message("")
_NEXT_VERSION = 1e-6


def question_of(action: str, value: str) -> int | None:
    """The question that a click is about, if any."""
    first = value.partition(" ")[0]
    if action == "accept":
        return unpack(value).origin.question
    if action == "run":
        return int(first[1:]) if first[:1] == "Q" and first[1:].isdigit() else None
    return int(first) if action in ("amend", "forecast") else None


def click(turn: Turn, action: str, value: str) -> None:
    """Act on a click. The card's box gives its question's number, then what was typed."""
    id, _, rest = value.partition(" ")
    match action:
        case "run":
            command(turn, value)
        case "forecast":
            hear(turn, int(id), escape(rest), direct=True)
        case "amend":
            number, change = rest.split()
            turn.take(lambda: amend(turn, int(id), Amend(number=int(number), change=change)))
        case "accept":
            _accept(turn, value)
        case "dismiss":
            turn.take(lambda: turn.tell(_DISMISSED))


def _accept(click: Turn, value: str) -> None:
    """Record a button's own statements, as the next version of the message that drew the offer."""
    origin, confirms, lines = unpack(value)
    turn = replace(
        click,
        key=origin.key,
        thread=origin.thread,
        version=origin.version + _NEXT_VERSION,
        confirmed=confirms,
    )
    turn.if_silent = _DISMISSED
    if isinstance(lines[0].meaning, Command):
        command(turn, escape(lines[0].meaning.text))
    else:
        turn.take(lambda: say(turn, open_question(turn, origin.question or 0), lines))
