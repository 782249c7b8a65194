"""A team in a fake Slack with the real bot in it, so that tests read as conversations."""

import threading
import time
from datetime import datetime

from bot.delivery.pace import CARD_GAPS
from bot.language.reading import Line
from bot.settings import Settings
from bot.slack.server import Server
from bot.store import Store
from bot.store.jobs import Route
from bot.store.people import Person
from bot.usecases import routine
from bot.usecases.entries.recording import open_question, record
from bot.usecases.turn import Turn

START = "2031-01-08T12:00:00+00:00"  # a Wednesday
ASK = "Will v2 ship by March 31?"
DAY = 86400


class Clock:
    """Runs like a real one, from a fixed date, and can be moved on."""

    def __init__(self):
        self.set(START)

    def __call__(self):
        return time.time() + self.offset

    def set(self, when):
        self.offset = datetime.fromisoformat(when).timestamp() - time.time()


class Team:
    """ana, ben, cy and dee in one channel. After each thing that they do, the bot is let finish."""

    def __init__(self, slack, path, transport="http", paced=False):
        self.slack, self.clock, self.path, self.transport = slack, slack.clock, path, transport
        self.gaps = CARD_GAPS if paced else (0,)
        self.channel = slack.channel()
        self.ana, self.ben, self.cy, self.dee = map(slack.person, ("ana", "ben", "cy", "dee"))
        self.server = self.store = None
        self.patient = True
        self.machine_error = 0  # seconds by which the bot's machine is ahead of Slack
        slack.after_delivery = self._after_delivery

    def settings(self):
        slack = self.slack
        return Settings(
            _env_file=None,
            slack_bot_token=slack.bot_token,
            slack_app_token=slack.app_token if self.transport == "socket" else None,
            slack_signing_secret=slack.signing_secret,
            slack_api_url=slack.api_url,
            oddsmith_db=self.path,
            oddsmith_command=slack.command,
        )

    def start(self):
        self.store = Store(self.path, lambda: self.clock() + self.machine_error)
        self.server = Server(self.settings(), self.store, "127.0.0.1", 0, self.gaps).__enter__()
        if self.transport == "socket":
            self.slack.wait_for_socket()
        else:
            self.slack.connect_http(self.server.port)
        self.settle()

    def stop(self):
        if self.server:
            server, self.server = self.server, None
            server.__exit__()
            self.store.db.close()

    def restart(self):
        self.stop()
        self.start()

    def _after_delivery(self):
        if self.server and self.patient and threading.current_thread() is threading.main_thread():
            self.settle()

    def settle(self, within=0.6, timeout=30):
        """Waits until no job is running or due `within` so many seconds."""
        deadline = time.monotonic() + timeout
        while self.store.outbox.ready(time.time() + within, [], 1):
            assert time.monotonic() < deadline, self.store.db.run("select job, error from outbox").fetchall()
            time.sleep(0.002)

    def wait(self, days=0, until=None):
        """Moves the clock on, and lets whatever is then due happen."""
        if until:
            self.clock.set(until)
        self.clock.offset += days * DAY
        if self.server:
            self.server.check_clock()
        routine.run_due(self.store)
        self.settle()

    def ask(self, text=ASK, *, by=None, channel=None):
        """Asks a question and returns its card."""
        person, channel = by or self.ana, channel or self.channel
        before = len(self.slack.cards(channel))
        person.command(channel, text)
        assert len(self.slack.cards(channel)) > before, person.whispers
        return self.slack.cards(channel)[-1]

    def talk(self, card, *lines):
        """Replies such as "ana: prior 20%". Returns the last one."""
        for line in lines:
            who, _, text = line.partition(": ")
            message = self.slack.person(who).reply(card, text)
        return message

    def question(self, card):
        """What is stored for a card."""
        return self.store.questions.get(int(card.text.split()[0][1:]))

    def trail(self, card):
        return self.question(card).latest.trail

    def forecasts(self, card):
        question = self.question(card)
        return {
            who[2:].lower(): question.kind.value(entry.statement.belief)
            for who, entry in question.forecasts.items()
        }

    def receipts(self, card):
        """The words of the bot's replies in a card's thread."""
        return [message.words for message in self.slack.thread(card) if message.from_bot]

    def told(self, person):
        """The last thing that the bot said to one person alone."""
        return person.whispers[-1].words if person.whispers else ""

    def run(self, person, text, channel=None):
        """Runs a command and returns the private answer."""
        before = len(person.whispers)
        person.command(channel or self.channel, text)
        return "\n".join(message.words for message in person.whispers[before:])

    def state(self, card, person, *statements):
        """Records typed statements, as a button does. Returns the refusal's words, if there is one."""
        question, key = self.question(card), self.slack.new_id("button.")
        route = Route(person=person.id, channel=question.channel)
        profile = Person(person.id, person.name, admin=person.admin, fetched=self.clock())
        turn = Turn(self.store, profile, question.channel, key, self.clock(), route)
        lines = [Line(statement, "as if typed") for statement in statements]
        taken = turn.take(lambda: record(turn, open_question(turn, question.id), lines))
        self.settle()
        return "" if taken else self.told(person)
