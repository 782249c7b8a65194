"""The fake as a test holds it: setting the scene, making trouble and looking at the result."""

import contextlib
import re
import time

from .people import Person
from .server import Failure, Server
from .surfaces import BOT_USER, TEAM, Channel
from .transports import Http, SocketMode
from .web_api import WebApi
from .workspace import Workspace

WRITES = ("chat.", "reactions.add", "reactions.remove")


class FakeSlack(Workspace):
    """A workspace of ana, ben, cy and dee, served on loopback inside a `with` block.

    `faults` lists what was malformed, or would have pinged or linked; `calls` lists every request.
    Settable: `scopes`, `subscriptions`, `command`, `page_size`, `retry_after`, `refuse_charts`,
    `files_ready`, and `echo`, which sends the bot its own activity as events.
    """

    bot_token, app_token, signing_secret = "xoxb-fake", "xapp-fake", "fake-signing-secret"
    command, page_size, retry_after = "/forecast", 5, 1

    def __init__(self, clock=time.time):
        super().__init__(clock)
        self.calls, self.missed, self.after_delivery = [], None, lambda: None
        self.api, self.server = WebApi(self), Server(self)
        self.transport = self.sockets = SocketMode(self.lock)
        self.api_url = f"{self.server.url}/api/"
        for name in "ana", "ben", "cy", "dee":
            self.person(name)

    def __enter__(self):
        self.server.thread.start()
        return self

    def __exit__(self, *_):
        with self.lock:
            courier, self._courier = self._courier, None
        courier.shutdown(wait=False, cancel_futures=True)
        self.sockets.stop()
        self.server.stop()

    def person(self, name, **traits):
        """Finds or adds someone, and sets any of `zone`, `admin`, `guest`, `external` and `is_bot`."""
        assert traits.keys() <= {"zone", "admin", "guest", "external", "is_bot"}
        with self.lock:
            person = Person(self, name)
            if person.id not in self.people:
                self.people[person.id] = person
                for channel in self.channels.values():
                    if channel.joined_by_all:
                        channel.members.add(person.id)
            vars(self.people[person.id]).update(traits)
            return self.people[person.id]

    def channel(self, name="forecasts", *, private=False, members=None, bot=True, archived=False):
        """Finds or adds a channel. Without `members` (people or names) it has everyone, newcomers too."""
        with self.lock:
            if known := [channel for channel in self.channels.values() if channel.name == name]:
                return known[0]
            users = set(self.people if members is None else map(self._user, members))
            users |= {BOT_USER} if bot else set()
            key, kind = "C0" + re.sub("[^A-Z0-9]", "", name.upper()), "group" if private else "channel"
            self.channels[key] = Channel(key, name, kind, users, archived, joined_by_all=members is None)
            return self.channels[key]

    def _user(self, who):
        return BOT_USER if who == "bot" else self.person(getattr(who, "name", who)).id

    def connect_http(self, port):
        """Delivers to `/slack/events` on this loopback port, instead of over Socket Mode."""
        self.transport = Http(self, port)

    def wait_for_socket(self, timeout=15):
        self.wait_for(lambda: self.sockets.live, timeout)
        self.transport = self.sockets

    def disconnect(self, reason="refresh_requested"):
        """Asks the bot to reconnect, and sends nothing more over its present sockets."""
        self.sockets.disconnect(reason)

    def drop_socket(self):
        self.sockets.drop()

    def wait_for(self, condition, timeout=5):
        """Returns `condition()` once it is true. It is tried after each call, and must only look."""
        deadline = time.monotonic() + timeout
        with self.lock:
            while not (result := condition()):
                assert time.monotonic() < deadline, f"still waiting after {timeout} s; faults: {self.faults}"
                self.lock.wait(0.02)
        return result

    def messages(self, channel):
        """A channel's top-level messages, oldest first."""
        with self.lock:
            return [message for message in channel.messages.values() if not message.parent]

    def cards(self, channel):
        return [m for m in self.messages(channel) if m.from_bot and re.match(r"Q\d+", m.text)]

    def thread(self, card):
        """The replies to a message, oldest first."""
        with self.lock:
            return list(card.replies)

    def fail(self, method, how, times=1, channel=None, after=0):
        """Spoils some calls of a method (or `response_url`, or `upload`), once `after` have passed.

        `how` is an error's name, 429, 500, seconds of delay, or "drop": it takes effect, with no reply.
        """
        with self.lock:
            self.server.failures.append(Failure(method, how, times, channel, after))

    def trouble(self, rate, seed=0, methods=WRITES):
        """Meets this share of the calls whose names start so with a 429, a 500 or a dropped reply."""
        with self.lock:
            self.server.rate, self.server.troubled = rate, methods
            self.server.dice.seed(seed)

    def heal(self):
        """Ends what `fail` and `trouble` began."""
        with self.lock:
            self.server.failures, self.server.rate = [], 0.0

    @contextlib.contextmanager
    def offline(self):
        """People act, but nothing reaches the bot. Gives the list of deliveries that it missed."""
        self.missed = []
        try:
            yield self.missed
        finally:
            self.missed = None

    def other_bot(self, channel, text, thread=None, classic=False):
        """A message from another app. Only a classic one has a subtype."""
        user = self.person("otherbot", is_bot=True)
        who = {"subtype": "bot_message", "username": "other"} if classic else {"user": user.id}
        where = {"thread_ts": thread.ts} if thread else {}
        message = self.add_message(channel, {"bot_id": "B0OTHER", "text": text} | who | where)
        message.delivery.deliver()
        return message

    def age_out(self, channel, before=None):
        """Retention takes a channel's messages from before this one, or all of them, and sends no event."""
        with self.lock:
            for message in reversed(list(channel.messages.values())):
                if before is None or float(message.ts) < float(before.ts):
                    message.age_out()

    def revoke(self, uninstall=False):
        self.revoked = True
        tokens = {"type": "tokens_revoked", "tokens": {"bot": [BOT_USER]}}
        return self.event({"type": "app_uninstalled"} if uninstall else tokens).deliver()

    def _announce(self, channel, event, heard=False):
        heard = heard or BOT_USER in channel.members
        return self.event(event, scope=channel.scope("read"), heard=heard).deliver()

    def archive(self, channel):
        channel.archived = True
        return self._announce(channel, {"type": f"{channel.kind}_archive", "channel": channel.id})

    def unarchive(self, channel):
        channel.archived = False
        return self._announce(channel, {"type": f"{channel.kind}_unarchive", "channel": channel.id})

    def _membership(self, channel, user, change):
        event = {"type": f"member_{change}_channel", "user": user, "channel": channel.id, "team": TEAM}
        return self._announce(channel, event | {"channel_type": channel.kind[0].upper()})

    def invite(self, channel, who="bot"):
        assert channel.kind != "mpim", "nobody can be invited to a group DM"
        with self.lock:
            channel.members.add(user := self._user(who))
        return self._membership(channel, user, "joined")

    def remove(self, channel, who="bot"):
        """The bot hears of its own removal as `channel_left` or `group_left`."""
        with self.lock:
            channel.members.remove(user := self._user(who))
        if user == BOT_USER:
            return self._announce(
                channel, {"type": f"{channel.kind}_left", "channel": channel.id}, heard=True
            )
        return self._membership(channel, user, "left")

    def change_id(self, channel):
        with self.lock:
            old, channel.id = channel.id, self.new_id("C")
            self.channels[channel.id] = self.channels.pop(old)
        event = {"type": "channel_id_changed", "old_channel_id": old, "new_channel_id": channel.id}
        return self._announce(channel, event)
