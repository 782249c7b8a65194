"""Seeded workspaces, filled through the bot's own use cases and served by a real `oddsmith serve`."""

import itertools
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import titles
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


def pointer(kind: str, dice: random.Random) -> str:
    """A line of a number's or a date's trail that only points up or down."""
    way = dice.choice(("later", "sooner") if kind == "date" else ("higher", "lower"))
    return f"evidence {dice.uniform(1.05, 1.5):.2f}x {way} - reported in meeting {next(_MEETINGS)}"


def id_of(card: Any) -> int:
    """The number of a card's question."""
    return int(card.text.split()[0][1:])


def megabytes_in(status: str, *, peak: bool) -> float:
    """The resident memory that Linux gives in a process's status."""
    return int(status.split("VmHWM:" if peak else "VmRSS:")[1].split()[0]) * 1024 / 1e6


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

    def say(self, person: Any, channel: Any, text: str) -> None:
        """Run a command in this process, with no server."""
        self._said += 1
        who, route = Person(person.id, person.name, fetched=1, guest=False), Route(person=person.id)
        turn = Turn(
            self.store, who, channel.id, f"seed {self._said}", self._now, route, mode=ReplyMode.RETURNED
        )
        command(turn, text)
        assert not turn.answers, turn.answers[0].text

    def ask(self, title: str, channel: Any, said: list[tuple[Any, str]]) -> Any:
        """Ask a question, say some things about it, and give it a card, which is returned."""
        with self.store.write(durable=False):
            self.say(self.people[0], channel, title)
            id = self.store.db.one("select max(id) from questions")
            card = self.slack.add_message(channel, {"user": BOT_USER, "bot_id": BOT, "text": f"Q{id} · "})
            self.store.questions.set_card(id, card.ts)
            for person, text in said:
                self._now += 0.1
                self.say(person, channel, f"Q{id} {text}")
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
        if resolved:
            said.append((self.people[0], f"resolve {OUTCOMES[kind]}"))
        return self._question(kind, channel, said)

    def at_limits(self, kind: str, room: int) -> Any:
        """A question that everyone has forecast, with `room` for only so many more trail lines."""
        dice, most = self.dice, limits.TRAIL_ENTRIES - 1
        pointers = 0 if kind in ("yesno", "choice") else most - limits.ESTIMATES
        makers = [evidence] * (most - pointers - room) + [pointer] * pointers
        said = [(person, forecast(kind, dice)) for person in self.people]
        said += [(dice.choice(self.people), line(kind, dice)) for line in dice.sample(makers, len(makers))]
        return self._question(kind, self.channels[0], said, limits.OPTIONS)

    def _through_a_year(self, questions: int) -> Iterator[bool]:
        """Move the clock to when each question is asked, up to an hour ago, and say if it gets resolved."""
        for n in range(questions):
            self._now = time.time() - 3600 - 365 * DAY * (1 - (n + 1) / questions)
            yield n < 0.9 * questions
        self.store.scores.bring_up_to_date(self.store.catalogue.channels())
        self.store.db.run("delete from timers where task = 'nudge'")

    def fill(self, channels: Sequence[Any], questions: int) -> None:
        """A year of ordinary questions, shared among some channels."""
        for n, resolved in enumerate(self._through_a_year(questions)):
            kind = self.dice.choices(list(ASKS), (14, 2, 1, 1, 1, 1))[0]
            self.ordinary(kind, channels[n % len(channels)], resolved=resolved)

    @cached_property
    def archive(self) -> Any:
        """A channel with as many questions as all the rest. They have varied titles and no replies."""
        channel, ana = self.slack.channel("archive"), self.people[0]
        for resolved in self._through_a_year(self.size.questions):
            title, outcome = titles.title(self.dice)
            self.ask(title, channel, [(ana, f"resolve {outcome}")] if resolved else [])
        return channel

    def entries(self, channel: Any) -> int:
        """How many entries a channel's questions have."""
        sql = "select count(*) from entries join questions on id = question where channel = ?"
        return self.store.db.one(sql, channel.id)

    def settle(self, within: float = 0) -> None:
        """Wait until the bot has nothing to do, now or `within` so many seconds."""
        while self.store.outbox.ready(time.time() + within, [], 1):
            time.sleep(0.002)

    def revisions(self) -> int:
        """A count that rises whenever something is recorded."""
        return self.store.db.one("select sum(revision) from questions")

    def megabytes(self, *, peak: bool = False) -> float:
        """The serving process's resident memory, now or at its `peak`."""
        return megabytes_in(Path(f"/proc/{self.process.child.pid}/status").read_text(), peak=peak)


@contextmanager
def workspace(folder: Path, size: Size, transport: str = "http") -> Iterator[Workspace]:
    """An empty workspace, whose Slack must end with nothing to complain of."""
    with FakeSlack() as slack:
        yield Workspace(slack, folder, size, transport)
        assert not slack.faults, slack.faults
