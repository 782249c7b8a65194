"""What the people of a benchmark do, and how to tell that it worked."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from benchmarks.workspace import OPTIONS, OUTCOMES, STARTS, Workspace, evidence, forecast, id_of, sentence
from core import limits

ROUNDS = 5
NEWS = "the review went better than anyone expected"
OFFER = "No, leave it"
_ROOM = 25
"""For the lines that are timed."""
_TEAMS = "legal", "finance", "sales", "support", "design", "security", "marketing", "research"


class Action(NamedTuple):
    """Something to time, after an untimed step. It must be recorded, or get an answer with these words.

    Talk needs neither, so its `answer` is empty.
    """

    name: str
    do: Callable[[], Any]
    answer: str | None = None
    before: Callable[[], Any] = lambda: None
    rounds: int = ROUNDS


def submit(person: Any, card: Any, button: str, fields: dict[str, str]) -> Any:
    """Open a form, fill it in and send it."""
    person.click(card, button)
    for label, value in fields.items():
        person.modal.fill(label, value)
    return person.modal.submit()


def on_question(space: Workspace, kind: str, card: Any) -> Iterator[Action]:
    """What people do to a question of any kind. Four of these add a line to its trail."""
    ana, dice, name = space.people[0], space.dice, card.text.split()[0]
    praise = (f"{evidence(kind, dice).partition(' - ')[0]} - the {team} team liked it" for team in _TEAMS)
    talk = "We met 3 times, and little came of it. " * 100
    pasted = "the last few were " + ", ".join(str(dice.randint(10, 99)) for _ in range(900))

    def reopen() -> None:
        if space.store.questions.get(id_of(card)).resolution:
            ana.reply(card, "reopen")
            space.settle()

    def arrow() -> Any:
        return ana.react(ana.reply(card, f"{NEWS} in round {dice.randrange(10**6)}"), "arrow_up_small")

    def edit() -> Any:
        return submit(ana, card, "Edit", {"Tags": f"tag{dice.randrange(10**6)}"})

    yield Action("Forecast in the thread", lambda: ana.reply(card, forecast(kind, dice)))
    yield Action("Evidence in the thread", lambda: ana.reply(card, evidence(kind, dice)))
    yield Action("Evidence that the model compares", lambda: ana.reply(card, next(praise)))
    yield Action("A sentence in the thread", lambda: ana.reply(card, sentence(kind, dice)), OFFER)
    yield Action("A sentence in the box", lambda: ana.type_in(card, sentence(kind, dice)), OFFER)
    yield Action("Talk of 4,000 characters", lambda: ana.reply(card, talk), answer="")
    yield Action("A paste of 900 figures", lambda: ana.reply(card, pasted), answer="")
    yield Action("An arrow", arrow, OPTIONS[0] if kind == "choice" else None)
    yield Action("Evidence by command", lambda: ana.command(card.channel, f"{name} {evidence(kind, dice)}"))
    yield Action("Forecast in the box", lambda: ana.type_in(card, forecast(kind, dice)))
    yield Action("Why? button", lambda: ana.click(card, "Why?"), "e1")
    yield Action("Opening a form", lambda: ana.click(card, "Add evidence"), "What did you see")
    yield Action("Opening and sending a form", edit)
    yield Action("Chart", lambda: ana.reply(card, "chart"), "completeUpload", rounds=3)
    yield Action(
        "Chart for a slide", lambda: ana.reply(card, "chart for a slide"), "completeUpload", rounds=3
    )
    yield Action("Resolving", lambda: ana.reply(card, f"resolve {OUTCOMES[kind]}"), before=reopen)


def on_channel(space: Workspace) -> Iterator[Action]:
    """What people do in a channel."""
    ana, channel = space.people[1], space.channels[0]
    answers = {
        "help": "I keep a card",
        "list": "Will it rain",
        "search meeting": "match “meeting”",
        "scores": "Scores ·",
        "me": "Your record",
        "me chart": "completeUpload",
        "digest now": "Will it rain",
        "calc explain 20 = normal mean 0 sd 1 + student df 3 loc 0 scale 1": "%",
    }
    yield Action("Asking", lambda: ana.command(channel, "Will it rain by Friday? 30%"))
    for text, answer in answers.items():
        name = f"`{' '.join(text.split()[:2])}`"
        yield Action(name, lambda text=text: ana.command(channel, text), answer)
    yield Action("Home", ana.open_home, "views.publish")


def for_a_file(space: Workspace, channel: Any, text: str) -> Action:
    """A command that is answered with a file."""
    return Action(f"`{text}`", lambda: space.people[1].command(channel, text), "completeUpload", rounds=3)


class Feature(NamedTuple):
    """A line that can be said in every interface. `line` and `fields` differ with the round's number."""

    name: str
    title: str
    setup: Sequence[str]
    line: Callable[[int], str]
    button: str
    fields: Callable[[int], dict[str, str]]


def _sum_of(parts: Sequence[str], n: int) -> str:
    return " + ".join(f"{part} * ({10 + n + at} to {90 + n + at})" for at, part in enumerate(parts))


def features(parts: Sequence[str], *, full: bool) -> Iterator[Feature]:
    """Lines whose cost is in their mathematics. `parts` are the references of yes/no questions.

    If `full`, each question is near its limits. A decision keeps room for the questions that its form asks.
    """
    options, dice = OPTIONS if full else OPTIONS[:2], random.Random(0)
    estimates, lines = (limits.ESTIMATES - _ROOM, limits.TRAIL_ENTRIES - _ROOM) if full else (8, 8)

    def trail(kind: str, length: int) -> list[str]:
        said = [STARTS[kind], *(evidence(kind, dice) for _ in range(length))]
        return ["\n".join(said[at : at + 50]) for at in range(0, len(said), 50)]

    def higher(n: int) -> dict[str, str]:
        return {"What did you see": f"survey {n}", "Which way": "Weak sign of higher"}

    def formula(n: int) -> str:
        return _sum_of(parts[: limits.FORMULA_TERMS // 2], n)

    def payoff(option: int, n: int) -> str:
        own = parts[option : limits.PARTS - limits.OPTIONS : len(options)]
        return f"{options[option]} = {_sum_of(own, n)} - (5 to 20) - (1 to 9)"

    yield Feature(
        "Data on a count",
        "How many outages? scale: count",
        trail("count", estimates),
        lambda n: f"estimate {5 + n % 4} ± 2 - audit {n}",
        "Add evidence",
        higher,
    )
    yield Feature(
        "Data on a share",
        "What share will renew? scale: share",
        trail("share", estimates),
        lambda n: f"observed {40 + n}/100 - cohort {n}",
        "Add evidence",
        higher,
    )
    yield Feature(
        "A repeat",
        "Will the board agree?",
        [*trail("yesno", lines), f"evidence 2x {NEWS}"],
        lambda n: f"evidence {n + 2}x {NEWS}",
        "Add evidence",
        lambda n: {"What did you see": NEWS, "If the answer is yes": f"{50 + n}%", "is no": "20%"},
    )
    yield Feature(
        "A linked line",
        "Will we launch?",
        [],
        lambda n: f"depends on {', '.join(parts)}",
        "Link…",
        lambda n: {"Which question": f"{parts[-1]} "},
    )
    yield Feature(
        "A formula",
        "How much will we earn?",
        [],
        lambda n: f"prior {formula(n)}",
        "Add a base rate",
        lambda n: {"What do you know": "from its parts", "How do the parts": formula(n)},
    )
    yield Feature(
        "A payoff",
        f"Which vendor should we pick? options: {', '.join(options)}",
        [payoff(option, 0) for option in range(len(options))],
        lambda n: payoff(0, n),
        "Set up",
        lambda n: {"What do you want": "launch", "What is that worth": f"{100 + n} to 900"},
    )


def in_slack(space: Workspace, feature: Feature, card: Any) -> Iterator[Action]:
    """A feature's line in the thread, by command and by form, and then the pages that show its result."""
    ana, name, rounds = space.people[0], card.text.split()[0], iter(range(1, 1000))

    def reply() -> Any:
        return ana.reply(card, feature.line(next(rounds)))

    yield Action("Thread", reply)
    yield Action("Command", lambda: ana.command(card.channel, f"{name} {feature.line(next(rounds))}"))
    yield Action("Its card", lambda: ana.command(card.channel, name), "Asked by", before=reply)
    yield Action("Why?", lambda: ana.click(card, "Why?"), f"{name} ")
    yield Action("Form", lambda: submit(ana, card, feature.button, feature.fields(next(rounds))))
