"""The terminal's way in to the use cases: what each typed message does."""

import re
import time
from collections.abc import Callable
from dataclasses import replace

from bot import requests as r
from bot.blocks import escape
from bot.language.tokens.text import typed
from bot.store import Store
from bot.store.jobs import Route, ShowLook
from bot.store.outbox import TERMINAL
from bot.terminal import guide
from bot.terminal.screen import Screen
from bot.usecases import clicks, recalculating, routine
from bot.usecases.commands import address, command
from bot.usecases.entries.recording import open_question
from bot.usecases.hearing import without_mention
from bot.usecases.threads import arrows, catching_up, replies
from bot.usecases.threads.reply import Reply
from bot.usecases.turn import Turn
from bot.views.audience import Audience
from bot.views.layouts import layout_of
from bot.views.replies import answers
from bot.views.replies.arrows import FAVOUR
from bot.views.replies.catching_up import Candidate, Finding
from bot.worker.courier import Courier
from core.refusal import Refusal, require

NAME = re.compile(r"[^\W_][\w.-]{0,29}")
_MENTION = re.compile(rf"(?<!\S)@{NAME.pattern}")
_FIRST_WORD = re.compile(r"(\S*)\s*(.*)", re.DOTALL)
_ARROW = re.compile(r"(?:([0-9]{1,9}) )?(.*)")
_ARROWS = {
    "up": arrows.UP,
    "down": arrows.DOWN,
    "strong up": arrows.STRONG_UP,
    "strong down": arrows.STRONG_DOWN,
    "off": None,
}


def _as_sent(text: str) -> str:
    """Typed text as Slack would send it: escaped, and with each @name as that person's ID."""
    return _MENTION.sub(lambda mention: mention[0].lower(), escape(text))


class Chat:
    """One channel, a current speaker and a current thread. A person's ID is their name in lower case."""

    def __init__(self, store: Store, screen: Screen, slash_command: str, zone: str) -> None:
        self._store, self._screen, self._slash_command, self._zone = store, screen, slash_command, zone
        self._courier = Courier(store, screen, slash_command, gaps=(0,))
        self._transcript = screen.transcript
        with store.write(durable=False):
            recalculating.plan(store, [TERMINAL])
        self.ended = False
        self._thread: str | None = None
        self._picks: dict[str, tuple[Finding, Candidate]] = {}
        self._picking = "", 0
        """Who was shown the list of `catch up`, and for which question."""
        self.commands: dict[str, Callable[[str], None]] = {
            "/as": self.speak_as,
            "/thread": self._open_thread,
            "/click": self._click,
            "/pick": self._pick,
            "/arrow": self._arrow,
            "/replies": self._list_replies,
            "/edit": self._edit,
            "/delete": self._delete,
            "/home": self._home,
            "/help": lambda _: screen.show(guide.commands(slash_command)),
            "/quit": self._quit,
            "/exit": self._quit,
            slash_command: self._forecast,
        }

    @property
    def speaker(self) -> str:
        """Who is typing."""
        return self._screen.speaker

    @property
    def question(self) -> int | None:
        """The question in whose thread a plain line replies."""
        return self._store.questions.in_thread(TERMINAL, self._thread) if self._thread else None

    def begin(self) -> None:
        """Greet a newcomer, or take up the newest question."""
        if asked := self._store.catalogue.find([TERMINAL]):
            self._screen.show(guide.welcome_back(self._slash_command))
            self._enter(asked[0])
        else:
            self._screen.show(guide.greeting(self._slash_command))

    def say(self, text: str) -> None:
        """Take one message, and do all that follows from it."""
        if mistake := answers.or_mistake(lambda: self._take(text)):
            self._screen.show(mistake)
        self._deliver()

    def _take(self, text: str) -> None:
        word, rest = _FIRST_WORD.findall(text.strip())[0]
        if word.startswith("/"):
            require(word.lower() in self.commands, f"There is no command `{word}`. `/help` lists them.")
            self.commands[word.lower()](rest)
        elif word:
            self._reply(text)

    def keep_time(self) -> None:
        """Show the reminders and summaries that are due here. Slack's are left to `serve`."""
        routine.run_due(self._store, only=TERMINAL)
        self._deliver()

    def _deliver(self) -> None:
        while ready := self._store.outbox.ready(time.time(), [], 1, only=TERMINAL):
            self._courier.run(ready[0])
        self._store.db.scrub()
        self._thread, self._screen.newest_card = self._screen.newest_card or self._thread, None

    def speak_as(self, name: str) -> None:
        """Change who is speaking."""
        name = name.removeprefix("@")
        require(NAME.fullmatch(name), "A name is one word of up to 30 letters and digits.", "/as ben")
        self._screen.speaker, people = name.lower(), self._store.people
        with self._store.write():
            person = people.get(self.speaker)
            people.put(
                replace(person, name=person.name or name, zone=self._zone, fetched=self._store.clock())
            )

    def _turn(self) -> Turn:
        key, route = self._screen.stamp(), Route(person=self.speaker, channel=TERMINAL)
        return Turn(self._store, self._screen.profile(self.speaker), TERMINAL, key, float(key), route)

    def _forecast(self, text: str) -> None:
        command(self._turn(), _as_sent(text) or "help")

    def _open_thread(self, text: str) -> None:
        if not (named := re.fullmatch(r"[Qq]?([0-9]{1,9})", text)):
            raise Refusal(f"Say which question. `{self._slash_command} list` shows them.", "/thread Q1")
        self._enter(int(named[1]))

    def _enter(self, id: int) -> None:
        audience = Audience(self._store, {TERMINAL}, None, self._slash_command)
        question = audience.question(id)
        if not (ts := self._store.questions.card(id)):  # it was imported
            with self._store.write():
                self._store.questions.set_card(id, ts := self._screen.stamp())
        self._thread = ts
        self._screen.show_card(ts, layout_of(question).card(audience, question))

    def _reply(self, text: str) -> None:
        if not (self._thread and self.question):
            words, mentioned = without_mention(self._store, _as_sent(text))
            if mentioned:
                address(self._turn(), words or "help")
                return
            ask = text.strip() if "?" in text else guide.FIRST_QUESTION
            raise Refusal(
                "There is no thread to reply in. Ask a question first.", f"{self._slash_command} {ask}"
            )
        ts = self._screen.stamp()
        reply = Reply(TERMINAL, self._thread, ts, self.speaker, _as_sent(text), float(ts))
        self._send(
            reply,
            "Not recorded: that reads as talk. If it is evidence, `/arrow up` or `/arrow down` counts it.",
        )

    def _send(self, reply: Reply, if_silent: str) -> None:
        self._transcript.put(reply)
        replies.replied(self._store, self._screen.profile, reply)
        if not self._store.outbox.ready(time.time(), [], 1, only=TERMINAL):
            self._screen.note(if_silent)

    def _last_reply(self) -> Reply:
        own = self._transcript.by(self.speaker)
        require(own, "You have not replied since this chat began. Try `undo`.")
        return own[-1]

    def _edit(self, text: str) -> None:
        last = self._last_reply()
        require(text, "Give the new text of your last reply.", f"/edit {typed(last.text)}")
        edited = last._replace(text=_as_sent(text), version=float(self._screen.stamp()))
        self._send(edited, "Edited. Nothing that was recorded has changed.")

    def _delete(self, text: str) -> None:
        require(not text, "`/delete` takes nothing after it, and deletes your last reply.", "retract e3")
        last = self._last_reply()
        replies.deleted(self._store, TERMINAL, last.ts, last.thread, float(self._screen.stamp()))
        self._transcript.delete(last)
        self._screen.note("Deleted, with its words.")

    def _thread_replies(self) -> list[Reply]:
        found = self._transcript.in_thread(self._thread)
        require(found, "Nobody has replied in this thread since this chat began.")
        return found

    def _list_replies(self, _: str) -> None:
        numbered = {self._transcript.number(reply.ts): reply for reply in self._thread_replies()}
        self._screen.show(guide.numbered_replies(numbered))

    def _arrow(self, text: str) -> None:
        number, name = _ARROW.findall(" ".join(text.lower().split()))[0]
        require(
            name in _ARROWS, f"An arrow is one of: {', '.join(f'`{each}`' for each in _ARROWS)}.", "/arrow up"
        )
        reply = self._transcript.numbered(int(number)) if number else self._thread_replies()[-1]
        had = next((arrow.emoji for arrow in reply.arrows if arrow.person == self.speaker), None)
        require(had or _ARROWS[name], "You have no arrow on that reply.")
        require(had != _ARROWS[name], "You have that arrow on that reply already.")
        self._transcript.set_arrow(reply, self.speaker, _ARROWS[name])
        arrows.look_at(self._store, TERMINAL, reply.ts)
        if name == "off":
            self._screen.note("Your arrow is off.")

    def _click(self, text: str) -> None:
        buttons = {str(number): shown for number, shown in enumerate(self._screen.buttons, 1)}
        require(buttons, "There are no buttons to press. `/thread Q1` shows a card's again.")
        if not (shown := buttons.get(text.strip("[]"))):
            raise Refusal(f"The newest buttons are numbered 1 to {len(buttons)}.", "/click 1")
        _, action, value, only_for = shown
        require(only_for in (None, self.speaker), f"That button is for {only_for} alone.")
        if action == "form" and value.startswith("catch_up "):
            return self._catch_up(int(value.split()[1]))
        if action == "form":
            return self._screen.show(guide.instead_of_form(self._store, value, self._slash_command))
        if action in ("accept", "dismiss", FAVOUR):
            self._screen.buttons = []  # an offer is answered once
        if action == "dismiss":
            self._screen.note("Left as it was.")
        return clicks.click(self._turn(), action, value)

    def _catch_up(self, id: int) -> None:
        """List what this sitting's replies hold, in place of Slack's form."""
        act = self._turn()
        catching_up.require_possible(act, open_question(act, id))
        threads = self._store.questions.threads(id)
        said = [reply for thread in threads for reply in self._transcript.in_thread(thread)]
        findings = catching_up.find(act, id, said, self._screen.profile)
        pairs = [(finding, choice) for finding in findings.listed for choice in finding.choices]
        self._picks = {str(number): pair for number, pair in enumerate(pairs, 1)}
        self._picking = self.speaker, id
        audience = Audience(self._store, {TERMINAL}, self.speaker, self._slash_command)
        self._screen.show(guide.to_pick(audience, findings))

    def _pick(self, text: str) -> None:
        (person, id), numbers = self._picking, list(dict.fromkeys(text.replace(",", " ").split()))
        require(self._picks, "There is no list to pick from.", "@oddsmith catch up")
        require(person == self.speaker, f"That list is for {person} alone.")
        require(
            numbers and all(number in self._picks for number in numbers),
            f"Give some of the list's numbers, from 1 to {len(self._picks)}.",
            "/pick 1",
        )
        picked, turn = [self._picks[number] for number in numbers], self._turn()
        require(len({finding.ts for finding, _ in picked}) == len(picked), "Pick one reading of each reply.")

        def work() -> None:
            for finding, choice in picked:
                catching_up.record(turn, id, finding, choice)
            catching_up.announce(turn, id, [finding for finding, _ in picked])

        turn.take(work)

    def _home(self, _: str) -> None:
        with self._store.write(durable=False):
            self._store.outbox.add(TERMINAL, ShowLook(route=Route(person=self.speaker), look=r.Home()))

    def _quit(self, _: str) -> None:
        self.ended = True
