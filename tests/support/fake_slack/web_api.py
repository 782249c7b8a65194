"""The Web API's methods: `chat.postMessage` is `chat_postmessage`."""

import base64
import time
from dataclasses import dataclass
from decimal import Decimal

from .block_kit import hazards, is_on
from .shapes import SlackError, require
from .surfaces import BOT, BOT_USER, TEAM
from .transports import DEADLINE
from .views import View

SCOPES = {
    "auth.test": None,
    "apps.connections.open": None,
    "users.info": "users:read",
    "conversations.open": "im:write",
    "chat.getPermalink": None,
    "reactions.get": "reactions:read",
    "files.info": "files:read",
    **dict.fromkeys(["users.conversations", "conversations.info", "conversations.members"]),  # by channel
    **dict.fromkeys(["conversations.history", "conversations.replies"]),  # by channel
    **dict.fromkeys(["chat.postMessage", "chat.update", "chat.delete", "chat.postEphemeral"], "chat:write"),
    **dict.fromkeys(["reactions.add", "reactions.remove"], "reactions:write"),
    **dict.fromkeys(["views.open", "views.update", "views.push", "views.publish"]),
    **dict.fromkeys(["files.getUploadURLExternal", "files.completeUploadExternal"], "files:write"),
}
TYPES = {
    "public_channel": ("channel", "channels:read"),
    "private_channel": ("group", "groups:read"),
    "im": ("im", "im:read"),
    "mpim": ("mpim", "mpim:read"),
}
SITE = "https://example.slack.invalid/"


@dataclass
class File:
    id: str
    name: str
    length: int
    content: bytes | None = None
    title: str = ""
    message: object = None  # where it was shared

    def json(self):
        return {"id": self.id, "name": self.name, "title": self.title, "permalink": f"{SITE}files/{self.id}"}


class Arguments(dict):
    def __missing__(self, key):
        raise SlackError("invalid_arguments", f"missing required field: {key}")


def refuse_unless(holds, error):
    """Refuses a request that is well formed, so not a fault."""
    if not holds:
        raise SlackError(error)


class WebApi:
    def __init__(self, slack):
        self.slack, self.triggers, self.responders, self.uploads = slack, {}, {}, {}

    def call(self, method, args, token):
        if method == "response_url":
            refuse_unless(args["key"] in self.responders, "invalid_token")
            return self.responders[args["key"]].respond(args)
        if method == "upload":
            refuse_unless(args["key"] in self.uploads, "file_not_found")
            self.uploads[args["key"]].content = args["content"]
            return {}
        require(method in SCOPES, "no such method", "unknown_method")
        refuse_unless(token, "not_authed")
        refuse_unless(token in (self.slack.bot_token, self.slack.app_token), "invalid_auth")
        refuse_unless((token == self.slack.app_token) == method.startswith("apps."), "not_allowed_token_type")
        refuse_unless(token == self.slack.app_token or not self.slack.revoked, "token_revoked")
        self._need(SCOPES[method])
        return getattr(self, method.replace(".", "_").lower())(Arguments(args))

    def _need(self, scope):
        if not self.slack.granted(scope):
            raise SlackError("missing_scope", needed=scope, provided=",".join(sorted(self.slack.scopes)))

    def _person(self, user):
        refuse_unless(user in self.slack.people, "user_not_found")
        return self.slack.people[user]

    def _channel(self, name, access=None, member=True):
        channel = self.slack.channels.get(name)
        refuse_unless(
            channel and (channel.kind == "channel" or BOT_USER in channel.members), "channel_not_found"
        )
        self._need(access and channel.scope(access))
        refuse_unless(not member or BOT_USER in channel.members, "not_in_channel")
        return channel

    def _writable(self, name, archived="is_archived"):
        channel = self.slack.people[name].dm if name in self.slack.people else self._channel(name)
        refuse_unless(not channel.archived, archived)
        return channel

    def _message(self, channel, ts):
        require(isinstance(ts, str), "a ts must be a string", "message_not_found")
        refuse_unless(ts in channel.messages and not channel.messages[ts].gone, "message_not_found")
        return channel.messages[ts]

    def _page(self, args, key, items, name, shown):
        """A cursor names the next item, as Slack's do, so a deletion between pages skips nothing."""
        if cursor := args.get("cursor"):
            require(cursor.startswith("bmV4dF86"), "a cursor that was never given out", "invalid_cursor")
            start = base64.b64decode(cursor).decode().removeprefix("next_:")
            falling = key == "history"
            items = [item for item in items if (name(item) <= start if falling else name(item) >= start)]
        size = min(int(args.get("limit") or 100) or 100, self.slack.page_size)
        more = len(items) > size
        cursor = base64.b64encode(f"next_:{name(items[size])}".encode()).decode() if more else ""
        page = {"messages" if key == "history" else key: [shown(item) for item in items[:size]]}
        return page | {"has_more": more, "response_metadata": {"next_cursor": cursor}}

    def _messages(self, args, key, messages, always=None):
        oldest, latest = Decimal(args.get("oldest") or 0), Decimal(args.get("latest") or "inf")
        ends = (oldest, latest) if is_on(args.get("inclusive")) else ()
        found = [
            m for m in messages if m is always or oldest < Decimal(m.ts) < latest or Decimal(m.ts) in ends
        ]
        metadata = is_on(args.get("include_all_metadata"))
        return self._page(args, key, found, lambda m: m.ts.zfill(20), lambda m: m.json(metadata))

    def _describe(self, channel):
        people = [self.slack.people[user] for user in channel.members - {BOT_USER}]
        common = {"id": channel.id, "is_archived": channel.archived, "is_im": channel.kind == "im"}
        if channel.kind == "im":
            return common | {"user": people[0].id}
        shared = dict.fromkeys(("is_shared", "is_ext_shared"), any(person.external for person in people))
        kind = {"is_channel": True, "is_mpim": False, "is_private": channel.kind == "group"}
        return common | shared | kind | {"name": channel.name, "is_member": BOT_USER in channel.members}

    def auth_test(self, _):
        bot = {"user": "oddsmith", "user_id": BOT_USER, "bot_id": BOT, "is_enterprise_install": False}
        return bot | {"url": SITE, "team": "Example", "team_id": TEAM}

    def apps_connections_open(self, _):
        refuse_unless(not self.slack.sockets.stopped, "service_unavailable")
        return {"url": self.slack.sockets.url()}

    def users_info(self, args):
        if args["user"] == BOT_USER:
            return {
                "user": {"id": BOT_USER, "team_id": TEAM, "name": "oddsmith", "is_bot": True, "profile": {}}
            }
        return {"user": self._person(args["user"]).json()}

    def users_conversations(self, args):
        user = self._person(args["user"]).id if args.get("user", BOT_USER) != BOT_USER else BOT_USER
        kinds = []
        for name in args.get("types", "public_channel").split(","):
            require(name in TYPES, f"unknown type {name}", "invalid_types")
            self._need(TYPES[name][1])
            kinds.append(TYPES[name][0])
        found = [c for _, c in sorted(self.slack.channels.items()) if c.kind in kinds and user in c.members]
        found = [c for c in found if c.kind == "channel" or BOT_USER in c.members]
        found = [c for c in found if not (c.archived and is_on(args.get("exclude_archived")))]
        return self._page(args, "channels", found, lambda channel: channel.id, self._describe)

    def conversations_info(self, args):
        return {"channel": self._describe(self._channel(args["channel"], "read", member=False))}

    def conversations_members(self, args):
        members = self._channel(args["channel"], "read", member=False).members
        return self._page(args, "members", sorted(members), str, str)

    def conversations_open(self, args):
        return {"channel": {"id": self._person(args["users"]).dm.id}}

    def conversations_history(self, args):
        messages = reversed(self._channel(args["channel"], "history").messages.values())
        return self._messages(args, "history", [m for m in messages if not m.parent or "root" in m.data])

    def conversations_replies(self, args):
        root = self._channel(args["channel"], "history").messages.get(args["ts"])
        refuse_unless(root, "thread_not_found")
        return self._messages(args, "messages", [root, *root.replies], always=root)

    def chat_postmessage(self, args):
        channel, content = self._writable(args["channel"]), self.slack.vetted("chat.postMessage", args)
        message = self.slack.bot_says(
            channel, content, args.get("thread_ts"), is_on(args.get("reply_broadcast"))
        )
        return {"channel": channel.id, "ts": message.ts, "message": message.json()}

    def chat_update(self, args):
        message = self._message(self._writable(args["channel"], "is_inactive"), args["ts"])
        refuse_unless(message.from_bot, "cant_update_message")
        require(len(args.get("text") or "") <= 4000, "text is over 4,000 characters", "msg_too_long")
        self.slack.bot_rewrites(message, self.slack.vetted("chat.update", args))
        return {
            "channel": message.channel.id,
            "ts": message.ts,
            "text": message.text,
            "message": message.json(),
        }

    def chat_delete(self, args):
        message = self._message(self._writable(args["channel"]), args["ts"])
        refuse_unless(message.from_bot, "cant_delete_message")
        self.slack.echoed(message.remove())
        return {"channel": message.channel.id, "ts": message.ts}

    def chat_postephemeral(self, args):
        channel, content = self._writable(args["channel"]), self.slack.vetted("chat.postEphemeral", args)
        refuse_unless(args["user"] in channel.members, "user_not_in_channel")
        whisper = self.slack.whisper(self._person(args["user"]), channel, content, args.get("thread_ts"))
        return {"message_ts": whisper.ts}

    def chat_getpermalink(self, args):
        message = self._message(self._channel(args["channel"], member=False), args["message_ts"])
        return {"permalink": f"{SITE}archives/{message.channel.id}/p{message.ts.replace('.', '')}"}

    def _react(self, args, on, error):
        require(args["name"].isascii() and ":" not in args["name"], "not an emoji's name", "invalid_name")
        message = self._message(self._writable(args["channel"]), args["timestamp"])
        refuse_unless((args["name"] in message.reactions) != on, error)
        self.slack.echoed(message.react(BOT_USER, args["name"], on))
        return {}

    def reactions_add(self, args):
        return self._react(args, True, "already_reacted")

    def reactions_remove(self, args):
        return self._react(args, False, "no_reaction")

    def reactions_get(self, args):
        message = self._message(self._channel(args["channel"]), args["timestamp"])
        shown = message.json(metadata=False, full=is_on(args.get("full")))
        return {"type": "message", "channel": message.channel.id, "message": shown}

    def trigger(self, person):
        key = self.slack.new_id("trigger.")
        self.triggers[key] = person, self.slack.clock(), time.monotonic()
        return key

    def _exchange(self, key):
        """Whose trigger it was. It expires by the fake's clock or the real one, whichever runs out first."""
        require(key in self.triggers, "a trigger_id that was never given out", "invalid_trigger_id")
        refuse_unless(self.triggers[key], "exchanged_trigger_id")
        person, issued, really_issued = self.triggers[key]
        age = max(self.slack.clock() - issued, time.monotonic() - really_issued)
        refuse_unless(age <= DEADLINE, "expired_trigger_id")
        self.triggers[key] = None
        return person

    def views_open(self, args):
        view = self.slack.vetted_view("views.open", args["view"], "modal")
        person = self._exchange(args["trigger_id"])
        person.modals.clear()
        person.modals.append(View(person, view))
        return {"view": person.modal.json()}

    def views_push(self, args):
        view = self.slack.vetted_view("views.push", args["view"], "modal")
        person = self._exchange(args["trigger_id"])
        refuse_unless(person.modals, "not_found")
        require(len(person.modals) < 3, "a fourth view was pushed", "push_limit_reached")
        person.modals.append(View(person, view))
        return {"view": person.modal.json()}

    def _rewrite(self, method, view, args):
        content = self.slack.vetted_view(method, args["view"], view.data["type"])
        refuse_unless(args.get("hash") in (None, view.data["hash"]), "hash_conflict")
        view.update(content)
        return {"view": view.json()}

    def views_update(self, args):
        name = args.get("external_id") or args["view_id"]
        views = (
            view for person in self.slack.people.values() for view in [*person.modals, person.home] if view
        )
        view = next((view for view in views if name in (view.id, view.data["external_id"])), None)
        refuse_unless(view, "not_found")
        return self._rewrite("views.update", view, args)

    def views_publish(self, args):
        person = self._person(args["user_id"])
        if person.home:
            return self._rewrite("views.publish", person.home, args)
        person.home = View(person, self.slack.vetted_view("views.publish", args["view"], "home"))
        return {"view": person.home.json()}

    def files_getuploadurlexternal(self, args):
        require(int(args["length"]) > 0, "an empty file", "invalid_arguments")
        file = File(self.slack.new_id("F"), args["filename"], int(args["length"]))
        self.uploads[file.id] = file
        return {"file_id": file.id, "upload_url": f"{self.slack.server.url}/upload/{file.id}"}

    def files_completeuploadexternal(self, args):
        place = args.get("channel_id") or args.get("channels")
        require(
            place not in self.slack.people, "a file is shared in a channel, not a user", "invalid_arguments"
        )
        channel = place and self._writable(place)
        files = [self.uploads.get(entry["id"]) for entry in args["files"]]
        refuse_unless(all(file and file.content for file in files), "file_not_found")
        require(all(len(file.content) == file.length for file in files), "wrong length", "invalid_arguments")
        for file, entry in zip(files, args["files"], strict=True):
            file.title = entry.get("title", file.name)
        content = {"text": args.get("initial_comment", ""), "files": [file.json() for file in files]}
        for hazard in hazards("files.completeUploadExternal", content):
            self.slack.note_fault("files.completeUploadExternal", hazard)
        message = channel and self.slack.bot_says(channel, content, args.get("thread_ts"))
        for file in files:
            file.message = message
            self.slack.files.append(self.uploads.pop(file.id))
        return {"files": content["files"]}

    def files_info(self, args):
        file = next((file for file in self.slack.files if file.id == args["file"]), None)
        refuse_unless(file, "file_not_found")
        return {"file": file.json()}
