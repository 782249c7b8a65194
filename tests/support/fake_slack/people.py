"""What a person can see and do. Anything that Slack would not let them do fails an assertion."""

from .block_kit import options_of
from .responses import Responder
from .surfaces import APP, BOT_USER, TEAM, VALUE_KEYS, Channel, Message, with_ids
from .transports import Delivery
from .views import entered, named
from .wording import rich_text, words_of


class Person:
    """`whispers` is all that they alone were shown, oldest first; a replaced or deleted one is `gone`."""

    def __init__(self, slack, name):
        self.slack, self.name, self.id = slack, name, f"U0{name.upper()}"
        self.zone, self.admin, self.guest, self.external = "UTC", False, False, False
        self.whispers, self.modals, self.home, self.is_bot = [], [], None, False
        self.dm = slack.direct_channel(self.id, BOT_USER)

    @property
    def team(self):
        return "T0OTHER" if self.external else TEAM

    @property
    def modal(self):
        with self.slack.lock:
            return self.modals[-1] if self.modals else None

    @property
    def dms(self):
        """What the bot wrote in their DM with it."""
        with self.slack.lock:
            return [message for message in self.dm.messages.values() if message.from_bot]

    def dm_with(self, other):
        return self.slack.direct_channel(self.id, other.id)

    def group_dm_with(self, *others):
        """The bot is not in it, and cannot be invited."""
        people = [self, *others]
        key, name = self.slack.new_id("C"), f"mpdm-{'--'.join(person.name for person in people)}-1"
        return self.slack.channels.setdefault(key, Channel(key, name, "mpim", {p.id for p in people}))

    def json(self):
        names = {"display_name": self.name, "real_name": self.name}
        user = {
            "id": self.id,
            "team_id": self.team,
            "name": self.name,
            "real_name": self.name,
            "profile": names,
        }
        roles = {"is_admin": self.admin, "is_restricted": self.guest, "is_ultra_restricted": False}
        return user | roles | {"tz": self.zone, "is_owner": False, "is_bot": self.is_bot, "deleted": False}

    def sees(self, surface):
        if not isinstance(surface, Message):
            return surface in (self.modal, self.home)
        may_browse = surface.channel.kind == "channel" and not (self.guest or self.external)
        may_read = may_browse or self.id in surface.channel.members
        return not surface.gone and (surface.only_for is self if surface.only_for else may_read)

    def _enter(self, channel):
        assert self.id in channel.members, f"{self.name} is not in {channel.name}"
        assert not channel.archived, f"{channel.name} is archived"

    def post(self, channel, text, *, deliver=True, raw=False, file=None, via_app=False, **fields):
        """Writes a message. `raw` text is sent as it is; `file` names an attachment."""
        self._enter(channel)
        text = text if raw else self.slack.tokenise(text)
        data = {"user": self.id, "team": self.team, "text": text, "blocks": with_ids(rich_text(text))}
        data |= {"client_msg_id": self.slack.new_id("msg-")} | (
            {"user_team": self.team} if self.external else {}
        )
        if via_app:  # an integration that posts with their token
            data |= {"bot_id": "B0OTHER", "app_id": "A0OTHER"}
        if file:
            data |= {"subtype": "file_share", "files": [{"id": self.slack.new_id("F"), "name": file}]}
        message = self.slack.add_message(channel, data | fields)
        if deliver:
            message.delivery.deliver()
        return message

    def reply(self, message, text, *, broadcast=False, **options):
        """Writes in a message's thread. With `broadcast`, it is also sent to the channel."""
        root = message.parent or message
        assert root.ts in root.channel.messages, "that thread is gone"
        if broadcast:
            options |= {"subtype": "thread_broadcast", "root": root.json()}
        return self.post(root.channel, text, thread_ts=root.ts, **options)

    def react(self, message, name, *, on=True, deliver=True):
        """Adds a reaction, or takes it off."""
        self._enter(message.channel)
        assert self.sees(message) and not message.only_for, f"{self.name} cannot react to {message}"
        event = message.react(self.id, name, on)
        return event.deliver() if deliver else event

    def _use_commands(self):
        assert not self.external, "people from other workspaces have no commands or shortcuts"
        assert self.slack.granted("commands"), "the app lacks the commands scope"

    def command(self, channel, text, *, deliver=True):
        self._enter(channel)
        self._use_commands()
        responder = Responder(self, channel)
        form = {
            "command": self.slack.command,
            "text": self.slack.tokenise(text, labelled=True),
            "team_id": TEAM,
            "team_domain": "example",
            "api_app_id": APP,
            "channel_id": channel.id,
            "channel_name": _label(channel),
            "user_id": self.id,
            "user_name": self.name,
            "is_enterprise_install": "false",
            "response_url": responder.url,
            "trigger_id": self.slack.api.trigger(self),
        }
        delivery = Delivery(self.slack, "slash_commands", form)
        delivery.on_ack = lambda payload: responder.acknowledged(f"{form['command']} {form['text']}", payload)
        return delivery.deliver() if deliver else delivery

    def interaction(self, kind, **fields):
        user = {"id": self.id, "username": self.name, "name": self.name, "team_id": self.team}
        body = {"type": kind, "user": user, "team": {"id": self.team, "domain": "example"}, "api_app_id": APP}
        return Delivery(
            self.slack, "interactive", body | {"trigger_id": self.slack.api.trigger(self)} | fields
        )

    def shortcut(self, callback_id, message):
        self._use_commands()
        with self.slack.lock:
            assert self.sees(message) and not message.only_for, f"{self.name} cannot use {message}"
            about = _place(message.channel) | {"message_ts": message.ts, "message": message.json()}
            about |= {"response_url": Responder(self, message.channel).url, "action_ts": self.slack.stamp()}
            delivery = self.interaction("message_action", callback_id=callback_id, **about)
        return delivery.deliver()

    def open_home(self):
        event = {"type": "app_home_opened", "user": self.id, "channel": self.dm.id, "tab": "home"}
        return self.slack.event(event | ({"view": self.home.json()} if self.home else {})).deliver()

    def click(self, surface, caption, *, deliver=True):
        """Presses a button or picks an option. Part of a caption will do, if only one has it."""
        choices = [
            (words_of(target["text"]), (block, element, target))
            for block, element in surface.controls()
            for target in ([element] if element["type"] == "button" else options_of(element))
        ]
        block, element, target = named(caption, choices)
        if VALUE_KEYS.get(element["type"]) == "selected_options":
            ticked = surface.value(self, block, element)["selected_options"]
            target = [option for option in options_of(element) if (option in ticked) != (option == target)]
        return self.use(surface, block, element, target, deliver)

    def type_in(self, surface, text, *, deliver=True):
        """Types in the box that sends on Enter, and presses it."""
        boxes = [
            b for b, e in surface.controls() if b.get("dispatch_action") and e["type"] == "plain_text_input"
        ]
        assert len(boxes) == 1, f"{len(boxes)} boxes to type in: {surface}"
        return self.use(surface, boxes[0], boxes[0]["element"], entered(boxes[0]["element"], text), deliver)

    def use(self, surface, block, element, value, deliver=True):
        """Gives a control a value, and sends `block_actions` unless it is a quiet input."""
        with self.slack.lock:
            assert self.sees(surface), f"{self.name} cannot see {surface}"
            action = {key: element[key] for key in ("type", "action_id", "text", "value") if key in element}
            action |= {"block_id": block["block_id"], "action_ts": self.slack.stamp()}
            if element["type"] == "overflow":
                action["selected_option"] = value
            elif element["type"] != "button":
                surface.typed[self.id, block["block_id"], element["action_id"]] = value
                action |= surface.value(self, block, element)
            delivery = self.interaction("block_actions", actions=[action], **self._source(surface))
        quiet = block["type"] == "input" and not block.get("dispatch_action")
        return delivery.deliver() if deliver and not quiet else delivery

    def _source(self, surface):
        if not isinstance(surface, Message):
            return {"container": {"type": "view", "view_id": surface.id}, "view": surface.json()}
        container = {"type": "message", "message_ts": surface.ts, "channel_id": surface.channel.id}
        container |= {"is_ephemeral": bool(surface.only_for)}
        container |= {"thread_ts": surface.parent.ts} if surface.parent else {}
        source = {"container": container, "state": surface.state(self), **_place(surface.channel)}
        source["response_url"] = Responder(self, surface.channel, surface).url
        return source if surface.only_for else source | {"message": surface.json()}


def _label(channel):
    return {"group": "privategroup", "im": "directmessage"}.get(channel.kind, channel.name)


def _place(channel):
    return {"channel": {"id": channel.id, "name": _label(channel)}}
