"""What the workspace holds, and the events that its changes make."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

from .block_kit import check_message, check_view, hazards, nodes
from .shapes import SlackError
from .surfaces import APP, BOT, BOT_USER, TEAM, Channel, Message, with_ids
from .transports import Delivery
from .wording import tokenise

ALL_SCOPES = frozenset(
    {"commands", "chat:write", "users:read", "reactions:write", "files:read", "files:write", "im:write"}
    | {"reactions:read"}
    | {f"{kind}:{access}" for kind in ("channels", "groups", "im", "mpim") for access in ("read", "history")}
)


class Workspace:
    """One lock guards it all, and is never held while waiting for the bot."""

    def __init__(self, clock):
        self.clock, self.lock = clock, threading.Condition()
        self.people, self.channels, self.files, self.faults = {}, {}, [], []
        self.scopes, self.scopes_used = set(ALL_SCOPES), set()
        self.subscriptions, self.events_sent = None, set()  # None subscribes to every event
        self.echo, self.refuse_charts, self.files_ready, self.revoked = False, False, True, False
        self._serial, self._microseconds, self._courier = itertools.count(1), 0, ThreadPoolExecutor(1)

    def new_id(self, prefix):
        return f"{prefix}{next(self._serial):06}"

    def stamp(self):
        with self.lock:
            self._microseconds = max(self._microseconds + 1, round(self.clock() * 1e6))
            return "{}.{:06}".format(*divmod(self._microseconds, 10**6))

    def granted(self, scope):
        if scope:
            self.scopes_used.add(scope)
        return not scope or scope in self.scopes

    def note_fault(self, method, fault):
        if fault:
            self.faults.append(f"{method}: {fault}")

    def direct_channel(self, *users):
        key = "D0" + "".join(sorted(user[2:] for user in users if user != BOT_USER))
        with self.lock:
            return self.channels.setdefault(key, Channel(key, key, "im", set(users)))

    def tokenise(self, typed, labelled=False):
        """A command's mentions are `labelled` with the person's name; a message's are not."""
        with self.lock:
            names = {"@oddsmith": f"<@{BOT_USER}>"}
            for person in self.people.values() if "@" in typed else ():
                names[f"@{person.name}"] = f"<@{person.id}|{person.name}>" if labelled else f"<@{person.id}>"
            for channel in self.channels.values() if "#" in typed else ():
                names[f"#{channel.name}"] = (
                    f"<#{channel.id}|{channel.name if channel.kind == 'channel' else ''}>"
                )
        return tokenise(typed, names)

    def event(self, event, *, name=None, scope=None, heard=True):
        """Builds an event. It is never sent if the bot could not hear it, or has not asked to."""
        event = {"event_ts": event.get("ts") or self.stamp()} | event
        bot = {"team_id": TEAM, "user_id": BOT_USER, "is_bot": True, "is_enterprise_install": False}
        body = {"type": "event_callback", "team_id": TEAM, "api_app_id": APP, "authorizations": [bot]}
        body |= {"event": event, "event_id": self.new_id("Ev"), "event_time": int(float(event["event_ts"]))}
        return Delivery(self, "events_api", body, lambda: heard and self._sends(name or event["type"], scope))

    def _sends(self, name, scope):
        wanted = (self.subscriptions is None or name in self.subscriptions) and self.granted(scope)
        if wanted:
            self.events_sent.add(name)
        return wanted

    def message_event(self, channel, fields):
        event = {"type": "message", "channel": channel.id, "channel_type": channel.kind} | fields
        scope, heard = channel.scope("history"), BOT_USER in channel.members and not self.revoked
        return self.event(event, name=f"message.{scope.removesuffix(':history')}", scope=scope, heard=heard)

    def later(self, delivery):
        """Delivers from another thread, in order, so that the bot's own call can return first."""
        if self._courier:
            self._courier.submit(delivery.deliver)

    def echoed(self, delivery):
        if self.echo:
            self.later(delivery)

    def add_message(self, channel, data):
        with self.lock:
            message = Message(self, channel, {"type": "message", "ts": self.stamp()} | data)
            channel.messages[message.ts] = message
            if parent := message.parent:
                message.data["parent_user_id"] = parent.data.get("user")
                parent.replies.append(message)
            message.delivery = self.message_event(channel, message.json())
            if parent and self.echo:
                self.later(parent.change(parent.data))
            return message

    def bot_says(self, channel, content, thread_ts=None, broadcast=False):
        """A reply to a message that is not there lands in the channel."""
        data = {"user": BOT_USER, "bot_id": BOT, "app_id": APP, "team": TEAM, "text": ""} | content
        if target := channel.messages.get(thread_ts):
            root = target.parent or target
            data["thread_ts"] = root.ts
            data |= {"subtype": "thread_broadcast", "root": root.json()} if broadcast else {}
        message = self.add_message(channel, data)
        self.echoed(message.delivery)
        return message

    def bot_rewrites(self, message, content):
        """Text without blocks removes the blocks. Metadata stays unless it is replaced."""
        kept = {key: value for key, value in message.data.items() if key != "blocks"}
        self.echoed(message.change(kept | content))

    def whisper(self, person, channel, content, thread_ts=None):
        """In a thread that has no replies yet, Slack accepts an ephemeral and shows it to nobody."""
        data = {"type": "message", "ts": self.stamp(), "user": BOT_USER, "bot_id": BOT} | content
        message = Message(self, channel, data | ({"thread_ts": thread_ts} if thread_ts else {}), person)
        if not thread_ts or (message.parent and message.parent.replies):
            person.whispers.append(message)
        return message

    def vetted(self, method, body):
        """The content of a message from the bot, if Slack would take it."""
        check_message(body)
        self._inspect(method, body, "invalid_blocks")
        content = {"text": (body.get("text") or "")[:40_000], "blocks": with_ids(body.get("blocks") or [])}
        return {key: value for key, value in (content | {"metadata": body.get("metadata")}).items() if value}

    def vetted_view(self, method, view, surface):
        try:
            check_view(view, surface)
        except SlackError as error:
            raise SlackError(error.name.replace("_blocks", "_arguments"), error.fault) from None
        self._inspect(method, view, "invalid_arguments")
        return view

    def _inspect(self, method, body, error):
        for hazard in hazards(method, body):
            self.note_fault(method, hazard)
        for node in nodes(body.get("blocks")):
            if self.refuse_charts and node.get("type") == "data_visualization":
                raise SlackError(error)
            if not self.files_ready and "slack_file" in node:
                raise SlackError(error)
