"""Reading what someone wrote about a question, and the one place that decides what to do with it."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.language.commands.slash import read_command
from bot.language.messages import read, refusal_of
from bot.language.reading import (
    Context,
    Line,
    Mistake,
    Moment,
    Offer,
    Reading,
    Suggestion,
    Talk,
    Understood,
    Unsure,
)
from bot.language.statements.printing import line_for
from bot.language.tokens.text import typed
from bot.requests import CatchUp, PageRequest, Show
from bot.store import Store
from bot.store.jobs import Route, Tell
from bot.usecases.act import Act
from bot.usecases.entries import anonymity, edits, linking, rules
from bot.usecases.entries.recording import follow_edit, open_question, record
from bot.usecases.entries.rehearsing import rehearse
from bot.usecases.threads import arrows
from bot.usecases.turn import ReplyMode, Turn
from bot.views.replies import answers
from bot.views.replies.offers import OfferOrigin, shape_of
from core import limits, quantity
from core.amendments import as_said
from core.arrows import is_arrowed
from core.entry import Interval
from core.question import Question
from core.refusal import Refusal, require
from core.statements import Forecast, Reason

FOR_THE_OWNER = " outcome"
"""Added to a message's key in an offer to the owner, so that their click is not taken for an edit."""


class Heard(NamedTuple):
    """Some text about a question, and how it was read."""

    question: int
    text: str
    context: Context
    reading: Reading


def context_for(act: Act, question: Question, *, direct: bool) -> Context:
    """What the language needs to read a message about this question."""
    store, channel, ask = act.store, question.channel, question.ask

    def typical() -> float | None:
        answer = question.seen_by(act.person.id, act.at).headline
        return answer.median if isinstance(answer, Interval) else None

    overheard = act.thread is not None and not direct
    return Context(
        ask if question.unit == ask.unit else ask.model_copy(update={"unit": question.unit}),
        question.closes,
        Moment(act.at, lambda: ZoneInfo(question.zone)) if ask.anonymous else act.moment,  # a zone tells who
        direct,
        title=question.title.label,
        resolved=question.resolution is not None,
        after_aside=overheard and store.messages.follows_aside(channel, act.thread or "", act.key),
        typical=typical,
        proportion=lambda: quantity.is_proportion(question.trail),
        count_tag=lambda tag: store.catalogue.count_tag(channel, tag),
        tagged=lambda tag, kind: [
            id for id in linking.tagged(store, channel, tag, kind) if id != question.id
        ],
        parts=question.parts,
        saved_prior=lambda name: store.channels.priors(channel).get(name.casefold()),
        id=question.id,
        asked=partial(linking.asked, store, channel),
    )


def without_mention(store: Store, text: str) -> tuple[str, bool]:
    """A message without its mention of the bot, and whether it had one. A quoted one does not count."""
    if "@" not in text:
        return text, False
    mention = rf"(?:<@(?:{store.workspace('user')}|oddsmith)(?:\|[^<>]*)?>|(?<![\w<])@oddsmith\b)[,:]? ?"
    own = "\n".join(line for line in text.split("\n") if not line.startswith("&gt;"))
    words, mentions = re.subn(mention, "", own, flags=re.IGNORECASE)
    return (words.strip(), True) if mentions else (text, False)


def hear(turn: Turn, id: int, text: str, *, direct: bool) -> None:
    """Take a turn in which some text is said about a question."""
    turn.take_after(lambda: listen(turn, id, text, direct=direct), lambda heard: respond(turn, heard))
    if turn.is_edit:
        edits.erase_edited_out(turn, id, text)


def listen(act: Act, id: int, text: str, *, direct: bool) -> Heard:
    """Read some text. This may run the model and stores nothing, so it is done outside the write lock."""
    context = context_for(act, open_question(act, id), direct=direct)
    reading = Understood((Line(Show(), ""),)) if direct and not text.strip() else read(text, context)
    if isinstance(reading, Understood):
        rehearse(act, id, reading.lines)
    return Heard(id, text, context, reading)


def respond(turn: Turn, heard: Heard) -> None:
    """Record what was understood, offer what is unsure, explain a mistake, and leave talk alone."""
    question, context = open_question(turn, heard.question), heard.context
    if (question.ask.options, question.unit) != (context.ask.options, context.ask.unit):
        heard = listen(turn, question.id, heard.text, direct=context.direct)  # it changed in the meantime
    turn.replaces_entries = turn.is_edit and any(
        entry.source == turn.key and not is_arrowed(entry) for entry in question.standing()
    )
    if turn.thread and question.ask.anonymous:
        heard = heard._replace(reading=_as_talk(question, heard.reading))
    elif not turn.thread and (question.ask.anonymous or question.collects_risks):
        heard = heard._replace(reading=_with_unnamed_ways(question, heard))
    match heard.reading:
        case Understood(lines):
            say(turn, question, lines)
        case Offer(outcome=True) as offer:
            follow_edit(turn, question)
            _offer_to_resolve(turn, question, offer)
        case Offer() as offer:
            if offer.settled:
                taken = _taken_before(turn, question, offer)
                say(turn, question, taken or offer.settled)
                turn.replaces_entries = bool(taken)
            follow_edit(turn, question)
            turn.offer(offer)
        case Talk() if context.direct and turn.thread:
            _answer(turn, question, heard.text)
        case Talk() if not context.direct:
            turn.aside, turn.used_zone = heard.reading.aside, False
            say(turn, question, ())
        case Mistake() | Talk():
            raise refusal_of(heard.reading, heard.text, context)
    if isinstance(heard.reading, Offer | Talk) and heard.reading.news and turn.thread and not context.direct:
        if question.ask.options:
            arrows.ask_which_option(turn)
        else:
            arrows.suggest(turn)


def _as_talk(question: Question, reading: Reading) -> Reading:
    """The thread of an anonymous question gets no arrows, and no offer of anything that must stay unnamed."""
    if isinstance(reading, Understood | Mistake):
        return reading
    if isinstance(reading, Talk) or reading.news:
        return Talk()
    is_unnamed = isinstance(reading.suggestions[0].lines[-1].meaning, anonymity.Unnamed)
    return Mistake(anonymity.not_in_the_thread(question)) if is_unnamed else reading


def _with_unnamed_ways(question: Question, heard: Heard) -> Reading:
    """Offer to keep words that were typed in private, and not understood, as an unnamed risk or reason."""
    reading, words = heard.reading, " ".join(typed(heard.text).split())[: limits.LINE_LENGTH]
    is_in_doubt = isinstance(reading, Offer) and not reading.outcome and not reading.settled
    if not (isinstance(reading, Talk) or is_in_doubt):
        return reading
    ways = []
    if question.collects_risks:
        ways.append(Suggestion("An unnamed risk", (line_for(Reason(risk=True), words, heard.context),)))
    if question.ask.anonymous:
        ways.append(Suggestion("An unnamed reason", (line_for(Reason(), words, heard.context),)))
    others = reading.suggestions if isinstance(reading, Offer) else ()
    if others and isinstance(others[0].lines[-1].meaning, Forecast):
        return Offer("How should I record that? It stays hidden until the reveal.", (*others, *ways))
    at_once = " Evidence and base rates show straight away." if others else ""
    return Offer(f"How should I record that? Unnamed words wait for the reveal.{at_once}", (*ways, *others))


def say(turn: Turn, question: Question, lines: tuple[Line, ...]) -> None:
    """Record lines. If they come from an edit, they take the place of what the message said before."""
    earlier = [entry for entry in question.entries if entry.source == turn.key]
    require(all(e.author == turn.person.id for e in earlier if e.text), "That message is not yours.")
    record(turn, question, lines, earlier)
    if any(isinstance(line.meaning, CatchUp) for line in lines):
        rules.require_forecast(question, "There is nothing to catch up on.")
        anonymity.require_named(question, "There is nothing to catch up on.")
        turn.tell(answers.catch_up(question.id))


def _taken_before(turn: Turn, question: Question, offer: Offer) -> tuple[Line, ...]:
    """The lines of the button, if any, that was clicked for an earlier version of this message."""
    standing = [as_said(entry.statement) for entry in question.standing() if entry.source == turn.key]
    return next((each.lines for each in offer.suggestions if each.lines[-1].meaning in standing), ())


def _offer_to_resolve(turn: Turn, question: Question, offer: Offer) -> None:
    """Anyone may report the answer. The button goes to them if they may resolve, and else to the owner."""
    try:
        rules.require_resolver(turn, question)
    except Refusal:
        require(turn.thread and not question.resolution, "Only the asker or an admin can resolve this, once.")
        if turn.mode is not ReplyMode.SILENT:
            route = Route(person=question.owner, channel=turn.channel, thread=turn.thread)
            origin = OfferOrigin(
                question.id, turn.key + FOR_THE_OWNER, None, turn.version, shape_of(question)
            )
            offer = replace(
                offer, question="A reply in this thread sounds like the answer. Resolve this question?"
            )
            turn.store.outbox.add(turn.channel, Tell(route=route, message=answers.offer(offer, origin)))
    else:
        turn.offer(offer)


def _answer(turn: Turn, question: Question, text: str) -> None:
    """Answer talk that mentions the bot: with the page that it asks for, or else with the card."""
    say(turn, question, ())
    with suppress(Refusal, Unsure):
        if isinstance(look := read_command(text, turn.moment), PageRequest):
            return turn.show(look)
    turn.show(Show(), question.id)
    return turn.tell(answers.WHAT_I_DO)
