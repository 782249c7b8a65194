"""The slash command. Buttons are commands too, so they pass the same checks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import call

from bot import requests as r
from bot.blocks import FormButton, say
from bot.language.commands import schedules
from bot.language.commands.slash import read_command
from bot.language.questions.asking import read_questions
from bot.language.reading import Line, Offer, Unsure, suggest_command
from bot.language.tokens.text import typed
from bot.usecases import scheduling
from bot.usecases.announcing import announce
from bot.usecases.entries import linking, rules
from bot.usecases.entries.asking import ask
from bot.usecases.hearing import Heard, listen, respond
from bot.usecases.turn import ReplyMode, Turn
from bot.views.pages.lists import schedule, spelled
from bot.views.routine.check_ins import about, nothing_open, open_with_tag
from bot.views.words.figures import count
from core import limits, quantity
from core.refusal import Refusal, require
from core.scales import PLAIN
from core.statements import Family, Range

_SWITCHED = {
    ("hidden", True): "hid the forecasts on new questions until they are revealed",
    ("hidden", False): "made the forecasts on new questions visible",
    ("receipts", True): "turned on my replies to evidence",
    ("receipts", False): "turned off my replies to evidence",
    ("board", True): "turned the scoreboard on",
    ("board", False): "turned the scoreboard off",
}


def command(turn: Turn, text: str) -> None:
    """Take a turn in which the text after the command is typed."""
    turn.take_after(lambda: _read(turn, read_command(text, turn.moment)), call)


def address(turn: Turn, text: str) -> None:
    """Take a turn in which something is said to the bot outside a card's thread.

    That is a command, except that "what can you do?" must not post a question unasked.
    """

    def read() -> Callable[[], None]:
        request = read_command(text, turn.moment)
        if not isinstance(request, r.AskQuestions):
            return _read(turn, request)
        who = "Only you will see it." if turn.channel.startswith("D") else "Everyone here can then forecast."
        offer = Offer(f"Post this as a question? {who}", (suggest_command("Ask it", typed(text)),))
        return lambda: turn.offer(offer)

    turn.take_after(read, call)


def _read(turn: Turn, request: r.Request) -> Callable[[], None]:
    """Do all of the reading that a request needs, and give the work that is left."""
    match request:
        case r.OnQuestion():
            heard = listen(turn, request.question, request.text, direct=True)
            return lambda: respond(turn, heard)
        case r.OnQuestions():
            parts = [listen(turn, part.question, part.text, direct=True) for part in request.parts]
            return lambda: _respond_to_each(turn, parts)
        case r.AskQuestions():
            questions = read_questions(
                request.text, turn.moment, partial(linking.asked, turn.store, turn.channel)
            )
            return lambda: _ask_each(turn, questions)
        case r.OpenForm():
            return lambda: turn.show(r.Help())
        case r.CheckIn(tag=tag) if turn.mode is ReplyMode.RETURNED and open_with_tag(
            turn.store, turn.channel, tag
        ):
            turn.form = FormButton("check_in", tag=tag, channel=turn.channel)
            return lambda: None
        case r.PageRequest():
            return lambda: turn.show(request)
    return lambda: change(turn, request)


def _respond_to_each(turn: Turn, parts: Sequence[Heard]) -> None:
    """Record every part or none. If one part would need a confirming click, all are refused."""
    for heard in parts:
        try:
            if isinstance(heard.reading, Offer):
                raise Unsure(heard.reading.question)
            respond(turn, heard)
        except Unsure:
            raise Refusal(
                f"Nothing was recorded, because I have a question about the part for Q{heard.question}. "
                "Send that part by itself, and the others again."
            ) from None


def _ask_each(turn: Turn, questions: Sequence[Sequence[Line]]) -> None:
    for lines in questions:
        ask(turn, lines)


def change(turn: Turn, request: r.Request) -> None:
    """Change something about the channel or the person, and confirm it."""
    store, channel = turn.store, turn.channel
    if not isinstance(request, r.SetNudges | r.SetTarget):
        rules.require_member(turn, "change this channel's settings or saved priors")
    before = store.channels.settings(channel)
    match request:
        case r.SavePrior():
            _save_prior(turn, request.name, request.shape)
        case r.ShiftPrior():
            _save_prior(turn, request.name, quantity.shifted(_saved(turn, request.source), request.factor))
        case r.DeletePrior():
            _saved(turn, request.name)
            store.channels.delete_prior(channel, request.name.casefold())
            announce(turn, f"deleted the saved prior `{request.name}`")
            turn.show(r.ListPriors())
        case r.ChangeSetting():
            store.channels.change(channel, **{request.name: request.on})
            if store.channels.settings(channel) != before:
                announce(turn, _SWITCHED[request.name, request.on])
            turn.show(r.ShowSettings())
        case r.ScheduleDigest():
            scheduling.schedule_digest(store, channel, request, request.zone or turn.moment.zone().key)
            if (plan := store.channels.settings(channel).digest) != before.digest:
                announce(turn, f"changed this channel's summary: {schedule(plan)}")
            turn.show(r.ShowSettings())
        case r.ScheduleCheckIn():
            _schedule_check_in(turn, request)
        case r.SetNudges():
            store.people.put(replace(store.people.get(turn.person.id), nudges=request.on))
            turn.tell(
                say("Nudges are on." if request.on else "No more nudges. `nudges on` brings them back.")
            )
        case r.SetTarget():
            store.people.put(replace(store.people.get(turn.person.id), target=request.forecasts))
            aim = (
                f"Your target is {count(request.forecasts, 'forecast')} a week. My Home tab keeps the streak."
            )
            turn.tell(say(aim if request.forecasts else "You have no weekly target."))


def _schedule_check_in(turn: Turn, request: r.ScheduleCheckIn) -> None:
    store, tag, plan = turn.store, request.tag, request.schedule
    plans = store.channels.settings(turn.channel).check_ins
    if plan is None:
        require(tag in plans, f"This channel has no regular check-in on {about(tag)}. `settings` lists them.")
        deed = f"stopped the check-in on {about(tag)}"
    else:
        is_known = tag in plans or open_with_tag(store, turn.channel, tag)
        require(
            is_known,
            nothing_open(turn.channel, tag),
            "Will we sign 10 customers in Q3? tags: okr",
        )
        require(
            tag in plans or len(plans) < limits.CHECK_INS,
            f"A channel can have at most {limits.CHECK_INS} regular check-ins.",
        )
        plan = plan.model_copy(update={"zone": plan.zone or turn.moment.zone().key})
        deed = f"set up a check-in on {about(tag)}, {schedules.written(plan)}. "
        deed += "I will ask everyone who forecasts them, and then post one table"
    if plan != plans.get(tag):
        scheduling.schedule_check_in(store, turn.channel, tag, plan)
        announce(turn, deed)
    turn.show(r.ShowSettings())


def _saved(turn: Turn, name: str) -> Family | Range:
    if shape := turn.store.channels.priors(turn.channel).get(name.casefold()):
        return shape
    raise Refusal(f"This channel has no prior named `{name}`. `priors` lists them.")


def _save_prior(turn: Turn, name: str, shape: Family | Range) -> None:
    quantity.summary([shape], PLAIN)  # this refuses a shape that is impossible
    saved = turn.store.channels.priors(turn.channel)
    require(
        name.casefold() in saved or len(saved) < limits.SAVED_PRIORS,
        f"A channel can save at most {limits.SAVED_PRIORS} priors.",
    )
    turn.store.channels.save_prior(turn.channel, name.casefold(), shape)
    if saved.get(name.casefold()) != shape:
        announce(turn, f"saved the prior `{name}`: {spelled(shape)}")
    turn.show(r.ListPriors())
