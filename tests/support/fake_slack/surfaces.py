"""Channels and their messages, and what messages share with views."""

import copy
import itertools
from dataclasses import dataclass, field

from .block_kit import nodes
from .shapes import BOXES, BUTTONS, PICKERS
from .wording import rich_text, words_of

TEAM, APP, BOT_USER, BOT = "T0TEAM", "A0APP", "U0BOT", "B0BOT"
CONTROLS = BOXES | BUTTONS | PICKERS
VALUE_KEYS = dict.fromkeys(BOXES, "value") | {
    "static_select": "selected_option",
    "radio_buttons": "selected_option",
    "multi_static_select": "selected_options",
    "checkboxes": "selected_options",
    "datepicker": "selected_date",
    "timepicker": "selected_time",
    "users_select": "selected_user",
    "channels_select": "selected_channel",
    "conversations_select": "selected_conversation",
}
_serial = itertools.count(1)


def with_ids(blocks):
    """Blocks as Slack keeps them: a missing ID is made up, and differs each time."""
    blocks = copy.deepcopy(blocks)
    for block in blocks:
        block.setdefault("block_id", f"b{next(_serial)}")
        for node in nodes(block):
            if node.get("type") in CONTROLS:
                node.setdefault("action_id", f"a{next(_serial)}")
    return blocks


@dataclass(eq=False)
class Channel:
    id: str
    name: str
    kind: str  # "channel", "group" (private), "im" or "mpim", as in an event's channel_type
    members: set
    archived: bool = False
    joined_by_all: bool = False
    messages: dict = field(default_factory=dict, repr=False)

    def scope(self, access):
        return f"{self.kind if self.kind.endswith('im') else self.kind + 's'}:{access}"


class Surface:
    """A message or a view. It is live: it shows each update as soon as Slack has it."""

    def __init__(self, slack, data):
        self.slack, self.data = slack, data
        self.typed = {}  # (user, block_id, action_id) -> value

    def __repr__(self):
        return f"<{type(self).__name__} {self.words!r}>"

    @property
    def blocks(self):
        return self.data.get("blocks", [])

    def show(self, data):
        """Takes new content. What was typed survives only where both IDs stay the same."""
        self.data = data
        kept = {(block["block_id"], element["action_id"]) for block, element in self.controls()}
        self.typed = {key: value for key, value in self.typed.items() if key[1:] in kept}

    def controls(self):
        return [
            (block, node) for block in self.blocks for node in nodes(block) if node.get("type") in CONTROLS
        ]

    def value(self, person, block, element):
        key = VALUE_KEYS[element["type"]]
        initial = element.get("initial_" + key.removeprefix("selected_"), [] if key.endswith("s") else None)
        value = self.typed.get((person.id, block["block_id"], element["action_id"]), initial)
        return {"type": element["type"], key: None if value == "" else value}

    def state(self, person):
        values = {}
        for block, element in self.controls():
            if element["type"] in VALUE_KEYS:
                here = values.setdefault(block["block_id"], {})
                here[element["action_id"]] = self.value(person, block, element)
        return {"values": values}


class Message(Surface):
    """`delivery` is the event that announced it, and `only_for` the one reader of an ephemeral."""

    def __init__(self, slack, channel, data, only_for=None):
        super().__init__(slack, data)
        self.channel, self.only_for, self.ts = channel, only_for, data["ts"]
        self.parent = channel.messages.get(data.get("thread_ts"))
        self.replies, self.delivery, self.gone = [], None, False
        self.reactors = {}  # who has given each emoji

    @property
    def reactions(self):
        """The bot's own."""
        return [name for name, users in self.reactors.items() if BOT_USER in users]

    def react(self, user, name, on):
        """Adds a reaction or removes one. Returns the event, which has no text and names no thread."""
        with self.slack.lock:
            users = self.reactors.setdefault(name, [])
            assert (user in users) != on, f"{user} cannot do that twice"
            (users.append if on else users.remove)(user)
            if not users:
                del self.reactors[name]
            event = {"type": "reaction_added" if on else "reaction_removed", "user": user, "reaction": name}
            event["item"] = {"type": "message", "channel": self.channel.id, "ts": self.ts}
            heard = BOT_USER in self.channel.members and not self.slack.revoked
            return self.slack.event(
                event | {"item_user": self.data["user"]}, scope="reactions:read", heard=heard
            )

    @property
    def text(self):
        return self.data.get("text", "")

    @property
    def words(self):
        """What a reader sees. Beside blocks, `text` is only the notification."""
        return words_of(self.blocks or {"type": "mrkdwn", "text": self.text})

    @property
    def from_bot(self):
        return self.data.get("bot_id") == BOT

    def json(self, metadata=True, full=False):
        """Unless `full`, a reaction names only some of the people who gave it."""
        data = {key: value for key, value in self.data.items() if metadata or key != "metadata"}
        if self.replies:
            data |= {
                "thread_ts": self.ts,
                "reply_count": len(self.replies),
                "latest_reply": self.replies[-1].ts,
            }
        if self.reactors:
            data["reactions"] = [
                {"name": name, "users": users[: None if full else 3], "count": len(users)}
                for name, users in self.reactors.items()
            ]
        return data

    def change(self, data):
        """Replaces the content, and returns the event that says so, not yet delivered."""
        with self.slack.lock:
            previous = self.json()
            self.show(data)
            return self._event("message_changed", message=self.json(), previous_message=previous)

    def remove(self):
        """Deletes it, leaving a tombstone while it has replies, and returns the event."""
        with self.slack.lock:
            self.gone = True
            if self.replies:
                return self.change(self._tombstone())
            del self.channel.messages[self.ts]
            event = self._event("message_deleted", deleted_ts=self.ts, previous_message=self.json())
            if self.parent:
                self.parent.replies.remove(self)
                if self.parent.gone and not self.parent.replies:
                    self.slack.later(self.parent.remove())
            return event

    def age_out(self):
        """Goes as it does under a retention policy, with no event. Its older replies have gone already."""
        self.gone = True
        if self.replies:
            self.show(self._tombstone())
            return
        del self.channel.messages[self.ts]
        if self.parent:
            self.parent.replies.remove(self)

    def _tombstone(self):
        stone = {"subtype": "tombstone", "text": "This message was deleted.", "user": "USLACKBOT"}
        return {"type": "message", "ts": self.ts, "hidden": True, **stone}

    def _event(self, subtype, **fields):
        event = {"subtype": subtype, "hidden": True, "ts": self.slack.stamp(), **fields}
        return self.slack.message_event(self.channel, event)

    def edit(self, text, deliver=True):
        with self.slack.lock:
            text = self.slack.tokenise(text)
            edited = {"user": self.data["user"], "ts": self.slack.stamp()[:-6] + "000000"}
            event = self.change(
                self.data | {"text": text, "blocks": with_ids(rich_text(text)), "edited": edited}
            )
        return event.deliver() if deliver else event

    def delete(self, deliver=True):
        event = self.remove()
        return event.deliver() if deliver else event

    def unfurl(self, deliver=True):
        """A `message_changed` that only adds a link's preview."""
        preview = {"id": 1, "from_url": "https://example.com/", "title": "Example"}
        event = self.change(self.data | {"attachments": [preview]})
        return event.deliver() if deliver else event

    def redeliver(self):
        return self.delivery.deliver()
