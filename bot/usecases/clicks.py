"""Buttons, menus and the card's box. Each ends in a command or a line, and passes the same checks."""

from dataclasses import replace

from bot.blocks import Message, escape
from bot.language.reading import Line
from bot.requests import Amend, Command
from bot.usecases.commands import command
from bot.usecases.entries.appending import refresh_card
from bot.usecases.entries.recording import amend, open_question
from bot.usecases.entries.rehearsing import rehearse
from bot.usecases.entries.repeating import regroup
from bot.usecases.hearing import FOR_THE_OWNER, Heard, listen, respond, say
from bot.usecases.threads import arrows
from bot.usecases.turn import Turn
from bot.views.replies import answers
from bot.views.replies.arrows import FAVOUR, Favour
from bot.views.replies.offers import OfferOrigin, shape_of, unpack
from bot.views.replies.repeats import REGROUP
from core.refusal import require
from core.statements import View

_DISMISSED = Message("")
_NEXT_VERSION = 1e-6


def question_of(action: str, value: str) -> int | None:
    """The question that a click is about, if any."""
    first = value.partition(" ")[0]
    if action == "accept":
        return unpack(value).origin.question
    if action == FAVOUR:
        return Favour.read(value).question
    if action == "run":
        return int(first[1:]) if first[:1] == "Q" and first[1:].isdigit() else None
    return int(first.partition(":")[0]) if action in ("amend", "forecast", REGROUP) else None


def click(turn: Turn, action: str, value: str) -> None:
    """Act on a click. The card's box gives its question's number and its own, as `12:3`, then the text."""
    id, _, rest = value.partition(" ")
    match action:
        case "run":
            command(turn, value)
        case "forecast":
            _enter(turn, id, escape(rest))
        case "amend":
            number, change = rest.split()
            turn.take(lambda: amend(turn, int(id), Amend(number=int(number), change=change)))
        case "accept":
            _accept(turn, value)
        case _ if action == FAVOUR:
            turn.take(lambda: arrows.favour(turn, Favour.read(value)))
        case _ if action == REGROUP:
            turn.take(lambda: regroup(turn, open_question(turn, int(id)), *map(int, rest.split())))
        case "dismiss":
            turn.take(lambda: turn.tell(_DISMISSED))


def _enter(turn: Turn, box: str, text: str) -> None:
    """Take what was typed in a card's box, and empty the box. A mistake stays there, to be corrected."""
    question, _, number = box.partition(":")
    store, id = turn.store, int(question)

    def empty() -> None:
        on_a_private_copy = turn.route.replace
        if not on_a_private_copy and store.boxes.renew(id, int(number or 0)):
            refresh_card(store, open_question(turn, id))

    def work(heard: Heard) -> None:
        respond(turn, heard)
        empty()

    taken = turn.take_after(lambda: listen(turn, id, text, direct=True), work)
    if not taken and turn.answered:  # an offer holds the line now
        with store.write():
            empty()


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
    mark = click.store.messages.get(click.channel, origin.key.removesuffix(FOR_THE_OWNER))
    if mark and mark.seen > turn.version:
        click.take(lambda: click.tell(answers.OFFER_LAPSED))
    elif isinstance(lines[0].meaning, Command):
        command(turn, escape(lines[0].meaning.text))
    else:
        turn.take_after(
            lambda: rehearse(turn, origin.question or 0, lines), lambda _: _record(turn, origin, lines)
        )


def _record(turn: Turn, origin: OfferOrigin, lines: tuple[Line, ...]) -> None:
    question = open_question(turn, origin.question or 0)
    require(
        shape_of(question) == origin.shape, "The question's options have changed since. Please say it again."
    )
    views = question.views_of(turn.person.id)
    is_overtaken = any(view.written > turn.written and view.source != turn.key for view in views)
    require(
        not (is_overtaken and all(isinstance(line.meaning, View) for line in lines)),
        "You have forecast since, and that forecast stands. To change it, say so again.",
    )
    say(turn, question, lines)
