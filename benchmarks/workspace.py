"""Seeded workspaces, filled through the bot's own use cases and served by a real `oddsmith serve`."""

import itertools
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from bot.store import Store
from bot.store.jobs import Route
from bot.store.people import Person
from bot.usecases.commands import command
from bot.usecases.turn import ReplyMode, Turn
from core import limits
from core.entry import DAY
from tests.support.fake_slack import FakeSlack
from tests.support.fake_slack.surfaces import BOT, BOT_USER
from tests.support.storm import Process

OPTIONS = [f"Vendor{letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
ASKS = {
    "yesno": "Will project {n} ship?",
    "choice": "Which vendor wins deal {n}? options: {options}",
    "number": "How many signups will campaign {n} bring? scale: plain",
    "date": "When will project {n} ship?",
    "count": "How many outages will service {n} have? scale: count",
    "share": "What share of cohort {n} will renew? scale: share",
}
STARTS = {
    "yesno": "base rate 7/20 similar projects",
    "choice": "prior even",
    "number": "prior 100 to 900",
    "date": "prior 30 to 90 days never 5%",
    "count": "base rate 4, 0, 7, 3, 9, 5",
    "share": "prior 30% to 80%",
}
OUTCOMES = {
    "yesno": "yes",
    "choice": "VendorB",
    "number": "340",
    "date": "today",
    "count": "6",
    "share": "55%",
}
_MEETINGS = itertools.count()


class Size(NamedTuple):
    """How much a workspace holds. Each question has 40 entries, and one in ten is still open."""

    people: int
    channels: int
    questions: int


SMALL, LARGE = Size(8, 1, 60), Size(200, 10, 5000)


def forecast(kind: str, dice: random.Random) -> str:
    """A forecast, as someone might type it."""
    n = dice.randint(10, 90)
    return {
        "yesno": f"{n}%",
        "choice": f"{dice.choice(OPTIONS[:3])} {n}%",
        "number": f"{3 * n} to {n * dice.randint(5, 20)}",
        "date": f"{n} to {n + dice.randint(10, 90)} days",
        "count": f"{n // 20} to {n // 10 + 6}",
        "share": f"{n // 2}% to {n // 2 + 40}%",
    }[kind]


def sentence(kind: str, dice: random.Random) -> str:
    """A forecast in an ordinary sentence of about twenty words, which only the model can read."""
    week = dice.randrange(1, 53)
    return (
        f"we talked it over in week {week} and little has changed, so for now I am at {forecast(kind, dice)}"
    )


def evidence(kind: str, dice: random.Random) -> str:
    """A line of the trail, with news that no other line has."""
    n, ratio = dice.randint(30, 80), round(dice.uniform(1.05, 1.5), 2)
    return {
        "yesno": f"evidence {ratio}x {dice.choice(('for', 'against'))}",
        "choice": f"evidence {ratio}x for {dice.choice(OPTIONS[:3])}",
        "number": f"estimate {8 * n} ± {dice.randint(20, 200)}",
        "date": f"estimate {n} ± {dice.randint(5, 30)} days",
        "count": f"estimate {n // 10} ± {dice.randint(2, 5)}",
        "share": f"observed {n}/{dice.randint(90, 110)}",
    }[kind] + f" - reported in meeting {next(_MEETINGS)}"


def id_of(card: Any) -> int:
    """The number of a card's question."""
    return int(card.text.split()[0][1:])


class Workspace:
    """A database with a history, and the fake Slack that it belongs to."""

    def __init__(self, slack: FakeSlack, folder: Path, size: Size, transport: str = "http") -> None:
        folder.mkdir()
        self.slack, self.size, self.dice = slack, size, random.Random(size.questions)
        self.people = [slack.person(f"p{n}") for n in range(size.people)]
        self.channels = [slack.channel(f"room{n}") for n in range(size.channels)]
        self.process = Process(slack, folder, transport)
        self._now, self._said = time.time() - 365 * DAY, 0
        self.store = Store(folder / "oddsmith.db", lambda: self._now)
        slack.page_size = 200

    def _say(self, person: Any, channel: Any, text: str) -> None:
        self._said += 1
        who, route = Person(person.id, person.name, fetched=1), Route(person=person.id)
        turn = Turn(
            self.store, who, channel.id, f"seed {self._said}", self._now, route, mode=ReplyMode.RETURNED
        )
        command(turn, text)
        assert not turn.answers, turn.answers[0].text

    def ask(self, title: str, channel: Any, said: list[tuple[Any, str]]) -> Any:
        """Ask a question, say some things about it, and give it a card, which is returned."""
        with self.store.write(durable=False):
            self._say(self.people[0], channel, title)
            id = self.store.db.one("select max(id) from questions")
            card = self.slack.add_message(channel, {"user": BOT_USER, "bot_id": BOT, "text": f"Q{id} · "})
            self.store.questions.set_card(id, card.ts)
            for person, text in said:
                self._now += 1
                self._say(person, channel, f"Q{id} {text}")
            self.store.db.run("delete from outbox")
        return card

    def _question(self, kind: str, channel: Any, said: list[tuple[Any, str]], options: int = 4) -> Any:
        title = ASKS[kind].format(n=self._said, options=", ".join(OPTIONS[:options]))
        card = self.ask(title, channel, [(self.people[0], STARTS[kind]), *said])
        assert not self.store.questions.get(id_of(card)).trail.repeats, "the news must all differ"
        return card

    def ordinary(self, kind: str, channel: Any, *, resolved: bool = False) -> Any:
        """A question with about 40 entries from 8 people. Returns its card."""
        dice = self.dice
        group = dice.sample(self.people, 8)
        said = [(dice.choice(group), (evidence if n % 4 == 0 else forecast)(kind, dice)) for n in range(38)]
        return self._question(
            kind, channel, said + [(self.people[0], f"resolve {OUTCOMES[kind]}")] * resolved
        )

    def at_limits(self, kind: str, room: int) -> Any:
        """A question that everyone has forecast, with `room` for only so many more trail lines."""
        most = limits.TRAIL_ENTRIES - 1 if kind in ("yesno", "choice") else limits.ESTIMATES
        said = [(person, forecast(kind, self.dice)) for person in self.people]
        said += [(self.dice.choice(self.people), evidence(kind, self.dice)) for _ in range(most - room)]
        return self._question(kind, self.channels[0], said, limits.OPTIONS)

    def fill(self) -> None:
        """A year of questions, up to an hour ago."""
        for n in range(self.size.questions):
            self._now = time.time() - 3600 - 365 * DAY * (1 - (n + 1) / self.size.questions)
            kind = self.dice.choices(list(ASKS), (14, 2, 1, 1, 1, 1))[0]
            self.ordinary(kind, self.channels[n % len(self.channels)], resolved=n < 0.9 * self.size.questions)
        self.store.scores.bring_up_to_date([channel.id for channel in self.channels])
        self.store.db.run("delete from timers where task = 'nudge'")

    def settle(self, within: float = 0) -> None:
        """Wait until the bot has nothing to do, now or `within` so many seconds."""
        while self.store.outbox.ready(time.time() + within, [], 1):
            time.sleep(0.002)

    def revisions(self) -> int:
        """A count that rises whenever something is recorded."""
        return self.store.db.one("select sum(revision) from questions")

    def megabytes(self) -> float:
        """The serving process's resident memory, on Linux."""
        return int(Path(f"/proc/{self.process.child.pid}/statm").read_text().split()[1]) * 4096 / 1e6


@contextmanager
def workspace(folder: Path, size: Size, transport: str = "http") -> Iterator[Workspace]:
    """An empty workspace, whose Slack must end with nothing to complain of."""
    with FakeSlack() as slack:
        yield Workspace(slack, folder, size, transport)
        assert not slack.faults, slack.faults
