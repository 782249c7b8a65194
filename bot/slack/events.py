"""Slack's message payloads, reduced to what the use cases need."""

from bot.blocks import Json
from bot.store.arrows import Arrow
from bot.usecases.threads.arrows import RATIOS
from bot.usecases.threads.reply import Reply

_BY_USERS = (None, "thread_broadcast", "file_share", "me_message")


def has_a_writer(message: Json) -> bool:
    """Whether a user wrote this, not Slack itself or a classic bot. An app's bot is a user too."""
    return message.get("subtype") in _BY_USERS and message.get("user") not in (None, "USLACKBOT")


def is_tombstone(message: Json) -> bool:
    """Whether this only marks the place of a message that has gone while its thread remains."""
    return message.get("subtype") == "tombstone"


def reply_in(channel: str, message: Json, edited_at: str | None = None) -> Reply | None:
    """A user's message in a thread, or None for anything else.

    Slack dates an edit to the whole second in the message, and exactly in the event, which is `edited_at`.
    """
    ts, thread = message.get("ts"), message.get("thread_ts")
    if not ts or not thread or thread == ts or not has_a_writer(message):
        return None
    version, edit = float(ts), edited_at or message.get("edited", {}).get("ts")
    if edit:
        version = max(float(edit), version + 1e-5)
    rough = bool(edit) and float(edit) % 1 == 0
    return Reply(channel, thread, ts, message["user"], message.get("text") or "", version, rough)


def reply_of(event: Json) -> Reply | None:
    """The reply that a new or changed message event carries. Unfurls change a message without editing it."""
    if event.get("subtype") != "message_changed":
        return reply_in(event["channel"], event)
    message, previous = event["message"], event.get("previous_message", {})
    message = {key: previous[key] for key in ("ts", "thread_ts") if key in previous} | message
    was_edited = "edited" in message and message.get("text") != previous.get("text")
    return reply_in(event["channel"], message, event.get("event_ts", event["ts"]) if was_edited else None)


def deletion_of(event: Json) -> tuple[str, str | None] | None:
    """The timestamp and thread of the message that an event deletes. A thread's parent leaves a tombstone."""
    if event.get("subtype") == "message_deleted":
        return event["deleted_ts"], event.get("previous_message", {}).get("thread_ts")
    if is_tombstone(event.get("message", {})):
        return event["message"]["ts"], None
    return None


def arrow_named(reaction: str) -> str | None:
    """The arrow that a reaction is, in whatever skin tone, or None for any other emoji."""
    name = reaction.partition("::")[0]
    return name if name in RATIOS else None


def arrows_on(message: Json, bot_user: str) -> tuple[Arrow, ...]:
    """People's arrows on a message. The bot's own only invite them."""
    found = []
    for reaction in message.get("reactions", ()):
        if emoji := arrow_named(reaction["name"]):
            found += [Arrow(user, emoji) for user in reaction["users"] if user != bot_user]
    return tuple(dict.fromkeys(found))
