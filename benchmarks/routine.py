"""What a team does week by week. Each function sets its scene, and so is called before the server starts."""

import itertools
import time
from collections.abc import Callable
from typing import Any

from benchmarks import titles
from benchmarks.actions import Action, submit
from benchmarks.workspace import Workspace, forecast, id_of
from bot.delivery.headroom import POST_GAP
from bot.language.statements.dialects import DIALECTS
from bot.store import Store
from bot.store.timers import AskAgain, PostCheckIn, SendCheckIn, Task, Timer
from bot.usecases import check_ins, recurring
from core import limits

Handler = Callable[[Store, Timer[Any], float], None]
_ASKED = "Will the Zephyr billing migration ship in sprint {n}?"


def _run(store: Store, task: Task, handler: Handler) -> None:
    """Do now what a timer would do later."""
    with store.write():
        store.timers.clear(task)
        handler(store, Timer(task, store.clock()), store.clock())


def _by_timer(space: Workspace, name: str, task: Task, handler: Handler, answer: str | None) -> Action:
    """A timer's work. It is run in this process, and a command then wakes the server to send the result."""

    def run() -> Any:
        with Store(space.store.db.path) as store:
            _run(store, task, handler)
        return space.people[-1].command(space.channels[0], "nudges on")

    return Action(name, run, answer, before=lambda: time.sleep(POST_GAP), rounds=3)


def check_in(space: Workspace, questions: int) -> list[Action]:
    """A check-in on so many questions, each of which everyone has forecast."""
    ana, dice, channel = space.people[0], space.dice, space.slack.channel("goals")
    cards = [
        space.ask(
            f"Will goal {n} be met? #okr", channel, [(p, forecast("yesno", dice)) for p in space.people]
        )
        for n in range(questions)
    ]
    space.say(ana, channel, "check in okr weekly")
    percents = itertools.cycle(range(1, 10))
    yes_or_no = DIALECTS["yesno"].hints.placeholder

    def fill_in() -> None:
        ana.command(channel, "check in okr")
        for card in cards[::2]:
            ana.modal.fill(f"Q{id_of(card)} ", f"{next(percents)}% because of the review")

    def open_home() -> None:
        ana.open_home()
        space.settle()

    def type_at_home() -> Any:
        block, box = next(each for each in ana.home.controls() if yes_or_no in str(each[1]))
        return ana.use(ana.home, block, box, f"{next(percents)}%")

    def close() -> None:
        ana.modals.clear()

    call, table = SendCheckIn(channel=channel.id, tag="okr"), PostCheckIn(channel=channel.id, tag="okr")
    return [
        Action("Check-in: the command", lambda: ana.command(channel, "check in okr"), "views.open", close),
        Action("Check-in: sending the form", lambda: ana.modal.submit(), before=fill_in),
        _by_timer(space, "Check-in: everyone's DM", call, check_ins.send, "Time to check in"),
        Action("Check-in: the DM's button", lambda: ana.click(ana.dms[-1], "Check in"), "views.open", close),
        _by_timer(space, "Check-in: the table", table, check_ins.post_table, "Check-in: #okr"),
        Action("Check-in: Home's box", type_at_home, before=open_home),
    ]


def ask_anew(space: Workspace) -> Any:
    """Ask a question in the archive, whose wording the model has probably not read before."""
    return space.people[0].command(space.archive, titles.title(space.dice)[0])


def similar(space: Workspace) -> list[Action]:
    """Questions that are like earlier ones, in a channel that has as many as the whole workspace."""
    ana, channel, sprints = space.people[0], space.archive, itertools.count(100)
    offer = "Use as a base rate?"

    def ask() -> Any:
        return ana.command(channel, _ASKED.format(n=next(sprints)))

    def newest() -> Any:
        return space.slack.cards(channel)[-1]

    def see_which() -> Any:
        return ana.command(channel, f"Q{id_of(newest())} similar questions")

    def list_them() -> None:
        ask()
        space.settle()
        assert offer in newest().words, newest().words
        see_which()
        space.settle()

    def strike_out() -> Any:
        ana.click(ana.whispers[-1], "Strike some out")
        first = next(block for block in ana.modal.blocks if block["type"] == "input")
        return ana.modal.fill(first["label"]["text"], "Strike it out").submit()

    return [
        Action("Similar: asking, just after a start", ask, rounds=1),
        Action("Similar: asking, in other words", lambda: ask_anew(space)),
        Action("Similar: asking, in the same words", ask),
        Action("Similar: drawing the card again", lambda: ana.command(channel, f"Q{id_of(newest())}"), offer),
        Action("Similar: the list", see_which, "like this"),
        Action("Similar: the form that strikes out", strike_out, before=list_them),
    ]


def series(space: Workspace) -> list[Action]:
    """A recurring question, with as many earlier rounds as it learns from."""
    ana, store, channel = space.people[0], space.store, space.slack.channel("deploys")
    space.ask("Will we deploy this week? repeat weekly", channel, [])
    task = next(t.task for t in store.timers.of_type(AskAgain) if t.task.channel == channel.id)
    for _ in range(limits.PRECEDENTS):
        name = f"Q{store.catalogue.rounds(channel.id, task.series)[0]}"
        for text in forecast("yesno", space.dice), f"resolve {space.dice.choice(('yes', 'no'))}":
            space.say(ana, channel, f"{name} {text}")
        _run(store, task, recurring.ask_again)
    store.db.run("delete from outbox")

    next_round = _by_timer(space, "Recurring: the next round", task, recurring.ask_again, None)

    def answer() -> None:
        ana.command(channel, f"Q{store.catalogue.rounds(channel.id, task.series)[0]} 60%")
        space.settle()
        next_round.before()

    return [
        next_round._replace(before=answer),
        Action("Recurring: asking", lambda: ana.command(channel, "Will the build pass? repeat weekly")),
    ]


def anonymous(space: Workspace, kind: str) -> list[Action]:
    """Rounds in which everyone answers, with a reason."""
    ana, dice, channel = space.people[0], space.dice, space.slack.channel(f"unnamed-{kind}")
    title = "Will the migration finish?" if kind == "yesno" else "When will the migration finish?"
    card = space.ask(f"{title} anonymous", channel, [])
    name = f"Q{id_of(card)}"

    def answer() -> str:
        return f"{forecast(kind, dice)} because of ticket {dice.randrange(10**6)}"

    def everyone_answers() -> None:
        if space.store.questions.get(id_of(card)).revealed:
            ana.command(channel, f"{name} next round")
        for person in space.people:
            person.command(channel, f"{name} {answer()}")
        space.settle()

    def reveal() -> Any:
        return ana.command(channel, f"{name} reveal")

    def by_form() -> Any:
        fields = {"Your forecast": forecast(kind, dice), "Why?": "QA is behind"}
        return submit(ana, card, "Answer with reasons", fields)

    return [
        Action("Anonymous: a reveal", reveal, before=everyone_answers, rounds=3),
        Action("Anonymous: the card", lambda: ana.command(channel, name), "Round"),
        Action("Anonymous: an answer in the box", lambda: ana.type_in(card, answer())),
        Action("Anonymous: an answer by form", by_form),
    ]
