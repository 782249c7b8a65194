"""A seeded storm: a real `oddsmith serve` is killed at random instants while people talk to it.

Events are repeated, reordered and dropped, Slack's API fails now and then, and halfway through, the older
messages age out. At the end the database is held against a simple model: whatever each message last said,
the arrows that it last had, and each command that was acknowledged. Two further questions in each channel
build on the one that is talked about, in a diamond, and must have followed it.
"""

import json
import os
import random
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from bot.store import Store
from bot.store.timers import Reread
from tests.support.fake_slack import FakeSlack
from tests.support.fake_slack.surfaces import BOT_USER

ODDSMITH = [sys.executable, "-c", "from bot.cli import main; main()"]
ARROW_BITS = {"arrow_up_small": 0.5, "arrow_down_small": -0.5, "arrow_double_up": 2, "arrow_double_down": -2}
PASSING_ERRORS = ("rate_limited", "message_limit_exceeded", "org_login_required", "service_unavailable")


class Process:
    """`oddsmith serve`, attached to a fake Slack."""

    def __init__(self, slack, folder, transport, command=ODDSMITH):
        self.slack, self.folder, self.transport, self.command = slack, folder, transport, command
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(("SLACK_", "ODDSMITH_"))}
        self.env |= {
            "SLACK_BOT_TOKEN": slack.bot_token,
            "SLACK_SIGNING_SECRET": slack.signing_secret,
            "SLACK_APP_TOKEN": slack.app_token if transport == "socket" else "",
            "SLACK_API_URL": slack.api_url,
            "ODDSMITH_DB": str(folder / "oddsmith.db"),
            "no_proxy": "127.0.0.1",
        }

    def __enter__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.slack.wait_for(lambda: not self.slack.sockets.live)
        with (self.folder / "log").open("a") as log:
            command = [*self.command, "serve", "--port", str(port)]
            self.child = subprocess.Popen(command, env=self.env, cwd=self.folder, stderr=log)
        if self.transport == "socket":
            self.slack.wait_for_socket(60)
            return self
        self.slack.connect_http(port)
        while True:
            assert self.child.poll() is None, (self.folder / "log").read_text()
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    return self
            time.sleep(0.02)

    def __exit__(self, *_):
        self.child.kill()
        self.child.wait()

    def run(self, *arguments):
        command = [*self.command, *arguments]
        return subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, check=True).stdout


@dataclass
class Outcome:
    events: int = 0
    kills: int = 0
    entries: int = 0
    aged: int = 0
    arrowed: int = 0
    faults: list = field(default_factory=list)


def card_of(slack, channel, id):
    return next((card for card in slack.cards(channel) if card.text.startswith(f"Q{id} ")), None)


def shown_trail(card):
    return float(card.text.rpartition("Written reasons ")[2].strip("%&ltg;"))


class Storm:
    def __init__(self, slack, channels, dice):
        self.slack, self.dice = slack, dice
        self.cards = {channel: slack.cards(channel)[0] for channel in channels}
        self.ids = {channel: int(card.text.split()[0][1:]) for channel, card in self.cards.items()}
        self.said = {}  # message or command -> (channel, author, its latest text)
        self.news = {}  # a message that is only there for arrows -> the one arrow that people give it
        self.aged = []
        self.messages, self.delayed, self.unsure, self.count = [], [], set(), 0

    def _line(self):
        self.count += 1
        evidence = f"{self.dice.choice((-1, 1)) * self.dice.randint(11, 29) / 100:+} bits note{self.count}"
        return self.dice.choice((evidence, evidence, f"{self.dice.randint(1, 99)}%", ":eyes:"))

    def _event(self):
        """Something that someone does, not yet delivered."""
        dice, text = self.dice, self._line()
        person, roll = dice.choice(list(self.slack.people.values())), dice.random()
        channel, card = dice.choice(list(self.cards.items()))
        if roll < 0.2 and self.messages:
            message = dice.choice(self.messages[-50:])
            if roll < 0.07 or message in self.news:
                self.messages.remove(message)
                del self.said[message]
                return message.delete(deliver=False)
            self.said[message] = (*self.said[message][:2], text)
            return message.edit(text, deliver=False)
        if roll < 0.27 and "bits" in text:
            command = person.command(channel, f"Q{self.ids[channel]} {text}", deliver=False)
            self.said[command] = channel, person.id, text
            return command
        if roll > 0.85 and (news := [message for message in self.messages if message in self.news]):
            message = dice.choice(news[-5:])
            arrow = self.news[message]
            on = person.id not in message.reactors.get(arrow, ())
            return person.react(message, arrow, on=on, deliver=False)
        is_news = roll > 0.77
        if is_news:
            text = f"see memo{self.count}"
        self.messages.append(message := person.reply(card, text, deliver=False))
        self.said[message] = channel, person.id, text
        if is_news:
            self.news[message] = dice.choice(list(ARROW_BITS))
        return message.delivery

    def step(self):
        """One event, now or later or never, and perhaps an earlier one again."""
        event, roll = self._event(), self.dice.random()
        if event.kind == "slash_commands":
            if not event.deliver().acked:
                self.unsure.add(event)
        elif roll > 0.03 and (roll < 0.1 or not event.deliver().acked or roll > 0.9):
            self.delayed.append(event)
        if self.delayed and self.dice.random() < 0.3:
            self.delayed.pop(self.dice.randrange(len(self.delayed))).deliver()

    def deliver_the_rest(self):
        while self.delayed:
            self.delayed.pop(0).deliver()

    def fail_in_passing(self):
        for method in "chat.postMessage", "chat.update", "reactions.get", "conversations.replies":
            self.slack.fail(method, self.dice.choice(PASSING_ERRORS), after=self.dice.randrange(3))

    def age(self):
        """Retention takes all of the first channel, and the older part of each other one.

        The oldest reply that is left is then let be, since its deletion could not be told from its age.
        """
        for place, channel in enumerate(self.cards):
            replies = [message for message in self.messages if message.channel is channel]
            first_left = self.dice.choice(replies) if place and replies else None
            before = list(channel.messages.values())
            self.slack.age_out(channel, first_left)
            self.aged += [message for message in before if message.gone]
            self.messages = [m for m in self.messages if not m.gone and m is not first_left]
            self.slack.person("ana").command(channel, f"Q{self.ids[channel]} prior 50%")
            self.cards[channel] = self.slack.wait_for(
                partial(card_of, self.slack, channel, self.ids[channel]), 60
            )

    def arrowed(self, channel):
        """The words of each message that counts by its arrows, and its bits."""
        return {
            message.text: ARROW_BITS[arrow]
            for message, arrow in self.news.items()
            if message.channel is channel
            and message in self.said
            and set(message.reactors.get(arrow, ())) - {BOT_USER}
        }

    def link_faults(self, store, channel, part):
        """The middle of the diamond is a tenth of the part, and the top is the part times the middle."""
        middle, top = sorted(set(store.catalogue.find([channel.id])) - {part.id})
        for id, p in (middle, part.headline / 10), (top, part.headline**2 / 10):
            question, card = store.questions.get(id), card_of(self.slack, channel, id)
            if abs(question.latest.trail - p) > 1e-9:
                yield f"Q{id}: the trail is {question.latest.trail}, not {p}"
            if not card or abs(shown_trail(card) - 100 * p) > 0.051:
                yield f"Q{id}: the card is stale"
            follows = [entry.statement for entry in question.entries if entry.statement.type == "follow"]
            of_part = [each for each in follows if each.part.question == part.id]
            if len(of_part) < 3 or any(a == b for a, b in pairwise(of_part)):
                yield f"Q{id}: changes to Q{part.id} were missed or doubled"

    def faults(self, store):
        for channel, card in self.cards.items():
            question, arrowed = store.questions.get(self.ids[channel]), self.arrowed(channel)
            said = {key: (who, text) for key, (where, who, text) in self.said.items() if where is channel}
            stored = Counter(line.text for line in question.trail.evidence)
            typed = [
                t for key, (_, t) in said.items() if "bits" in t and (key not in self.unsure or stored[t])
            ]
            wanted = Counter([*typed, *arrowed])
            if stored != wanted:
                yield f"Q{question.id}: lost {list(wanted - stored)}, doubled or kept {list(stored - wanted)}"
            forecasts = {who: text for who, text in said.values() if text.endswith("%")}
            if forecasts != {who: entry.text for who, entry in question.forecasts.items()}:
                yield f"Q{question.id}: the forecasts are wrong"
            p = 1 / (1 + 2 ** -(sum(float(text.split()[0]) for text in typed) + sum(arrowed.values())))
            if abs(question.latest.trail - p) > 1e-9:
                yield f"Q{question.id}: the trail is {question.latest.trail}, not {p}"
            if abs(shown_trail(card) - 100 * p) > 0.51:
                yield f"Q{question.id}: the card is stale"
            yield from self.link_faults(store, channel, question)
            posts = [message for message in channel.messages.values() if message.from_bot]
            marks = Counter(json.dumps(message.data["metadata"]) for message in posts)
            if twice := [(m.parent, m) for m in posts if marks[json.dumps(m.data["metadata"])] > 1]:
                yield f"Q{question.id}: something was posted twice (thread, post): {twice}"
            posts += [message for message in self.aged if message.from_bot and message.channel is channel]
            receipts = "\n".join(message.words for message in posts if message is not card)
            if unanswered := [e.number for e in question.trail.lines if f"e{e.number} · " not in receipts]:
                yield f"Q{question.id}: no receipt for {unanswered}"


def drain(store, patience):
    """Wait for the outbox, and for each thread to be read again: with many, they take turns."""
    deadline = time.monotonic() + patience
    while store.timers.of_type(Reread) or store.outbox.backlog()[0]:
        assert time.monotonic() < deadline, store.outbox.backlog()
        time.sleep(0.05)


def run(folder, transport, *, seed, events, kills, questions):
    dice, outcome = random.Random(seed), Outcome()
    with FakeSlack() as slack:
        slack.page_size, slack.retry_after = 40, 0.05
        ana, bot, store = (
            slack.person("ana"),
            Process(slack, folder, transport),
            Store(folder / "oddsmith.db"),
        )
        channels = [slack.channel(f"room{n}") for n in range(questions)]
        with bot:
            for channel in channels:
                ana.command(channel, "Will it happen?")
            drain(store, 60)
            for channel in channels:
                ana.reply(slack.cards(channel)[0], "prior 50%")
                (part,) = store.catalogue.find([channel.id])
                ana.command(channel, f"Will the middle follow? depends on Q{part}")
                middle = max(store.catalogue.find([channel.id]))
                ana.command(channel, f"Q{middle} step 10%")
                ana.command(channel, f"Will the top follow? depends on Q{part} and Q{middle}")
        storm = Storm(slack, channels, dice)
        slack.trouble(0.05, seed)
        for kill in range(kills):
            with bot:
                if kill == kills // 2:  # what ages out before the bot has seen it cannot be had back
                    storm.deliver_the_rest()
                    drain(store, 600)
                    storm.age()
                storm.fail_in_passing()
                fatal = dice.randrange(events // kills * 4 // 5, events // kills)
                for step in range(events // kills):
                    if step == fatal:
                        (killer := threading.Timer(dice.uniform(0, 0.01), bot.child.kill)).start()
                    storm.step()
                    outcome.events += 1
                killer.join()
            outcome.kills += 1
        slack.heal()
        with bot:
            storm.deliver_the_rest()
            drain(store, 600)
        outcome.entries = store.db.one("select count(*) from entries")
        outcome.aged = len(storm.aged)
        outcome.arrowed = sum(len(storm.arrowed(channel)) for channel in channels)
        outcome.faults = [*storm.faults(store), *slack.faults]
        store.db.close()
    return outcome
