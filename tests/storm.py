"""A seeded storm: a real `oddsmith serve` is killed at random instants while people talk to it.

Events are repeated, reordered and dropped, and Slack's API fails now and then. At the end the database is
held against a simple model: whatever each message last said, and each command that was acknowledged.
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

from bot.store import Store
from tests.fake_slack import FakeSlack

ODDSMITH = [sys.executable, "-c", "from bot.cli import main; main()"]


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
    faults: list = field(default_factory=list)


class Storm:
    def __init__(self, slack, cards, dice):
        self.slack, self.cards, self.dice = slack, cards, dice
        self.said = {}  # message or command -> (card, author, its latest text)
        self.messages, self.delayed, self.unsure, self.count = [], [], set(), 0

    def _line(self):
        self.count += 1
        evidence = f"{self.dice.choice((-1, 1)) * self.dice.randint(11, 29) / 100:+} bits note{self.count}"
        return self.dice.choice((evidence, evidence, f"{self.dice.randint(1, 99)}%", "sounds good"))

    def _event(self):
        """Something that someone does, not yet delivered."""
        dice, text = self.dice, self._line()
        person, card, roll = (
            dice.choice(list(self.slack.people.values())),
            dice.choice(self.cards),
            dice.random(),
        )
        if roll < 0.2 and self.messages:
            message = dice.choice(self.messages[-50:])
            if roll < 0.07:
                self.messages.remove(message)
                del self.said[message]
                return message.delete(deliver=False)
            self.said[message] = (*self.said[message][:2], text)
            return message.edit(text, deliver=False)
        if roll < 0.27 and "bits" in text:
            command = person.command(card.channel, f"{card.text.split()[0]} {text}", deliver=False)
            self.said[command] = card, person.id, text
            return command
        self.messages.append(message := person.reply(card, text, deliver=False))
        self.said[message] = card, person.id, text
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

    def faults(self, store):
        for card in self.cards:
            question = store.questions.get(int(card.text.split()[0][1:]))
            said = {key: (who, text) for key, (where, who, text) in self.said.items() if where is card}
            stored = Counter(line.text for line in question.trail.evidence)
            wanted = Counter(
                t for key, (_, t) in said.items() if "bits" in t and (key not in self.unsure or stored[t])
            )
            if stored != wanted:
                yield f"Q{question.id}: lost {list(wanted - stored)}, doubled or kept {list(stored - wanted)}"
            forecasts = {who: text for who, text in said.values() if text.endswith("%")}
            if forecasts != {who: entry.text for who, entry in question.forecasts.items()}:
                yield f"Q{question.id}: the forecasts are wrong"
            p = 1 / (1 + 2 ** -sum(float(text.split()[0]) for text in wanted))
            if abs(question.latest.trail - p) > 1e-9:
                yield f"Q{question.id}: the trail is {question.latest.trail}, not {p}"
            if abs(float(card.text.rpartition("Trail ")[2].strip("%&ltg;")) - 100 * p) > 0.51:
                yield f"Q{question.id}: the card is stale"
            marks = Counter(json.dumps(m.data["metadata"]) for m in self.slack.thread(card) if m.from_bot)
            if max(marks.values()) > 1 or len(self.slack.cards(card.channel)) > 1:
                yield f"Q{question.id}: something was posted twice"
            receipts = "\n".join(m.words for m in self.slack.thread(card) if m.from_bot)
            if unanswered := [e.number for e in question.trail.lines if f"e{e.number} · " not in receipts]:
                yield f"Q{question.id}: no receipt for {unanswered}"


def drain(store, patience):
    deadline = time.monotonic() + patience
    while store.outbox.backlog()[0]:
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
            cards = [slack.cards(channel)[0] for channel in channels]
            for card in cards:
                ana.reply(card, "prior 50%")
        storm = Storm(slack, cards, dice)
        slack.trouble(0.05, seed)
        for _ in range(kills):
            with bot:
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
            for event in storm.delayed:
                event.deliver()
            drain(store, 600)
        outcome.entries = store.db.one("select count(*) from entries")
        outcome.faults = [*storm.faults(store), *slack.faults]
        store.db.close()
    return outcome
