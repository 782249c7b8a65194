"""Names in place of the member IDs that people's words hold. They are text, so they notify nobody."""

import re
from dataclasses import replace
from typing import Any

from bot.blocks import BUTTON_LABEL, Json, Message, clip
from bot.markup import CHANNEL, PERSON
from bot.views.audience import Audience


def named(audience: Audience, message: Message) -> Message:
    """A message as it is shown. Only `rich_text` can name a channel, which its notification is not."""
    text = CHANNEL.sub("#channel", audience.named(message.text))
    return replace(message, text=text, blocks=[named_in(audience, block) for block in message.blocks])


def named_in(audience: Audience, node: Json) -> Json:
    """Some Block Kit with names in all that it shows. What its buttons and options send back is unchanged.

    Markup is left alone, because a name in it would have to be escaped.
    """
    shown: Json = {}
    for key, value in node.items():
        if key in ("text", "initial_value") and isinstance(value, str) and node["type"] != "mrkdwn":
            shown[key] = _fitted(node, value, audience.named(value))
        else:
            shown[key] = _within(audience, value)
    return shown


def unnamed(audience: Audience, typed: str, prefilled: str) -> str:
    """What a box holds, with a member ID again for each name that stood for one when it was filled in."""
    ids: dict[str, list[str]] = {}
    for mention in PERSON.finditer(prefilled):
        ids.setdefault(audience.named(mention[0]), []).append(mention[0])
    if not ids:
        return typed

    def mention_for(name: re.Match[str]) -> str:
        """People who share a name are taken in the order in which they were mentioned."""
        alike = ids[name[0]]
        return alike.pop(0) if len(alike) > 1 else alike[0]

    names = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
    return re.sub(rf"(?<![\w/])(?:{names})(?!\w)", mention_for, typed)


def _within(audience: Audience, value: Any) -> Any:
    if isinstance(value, list):
        return [_within(audience, item) for item in value]
    return named_in(audience, value) if isinstance(value, dict) else value


def _fitted(node: Json, old: str, new: str) -> str:
    """A name can be longer than an ID, and Slack limits the length of captions and of what a box holds."""
    if node["type"] == "text" or len(new) <= len(old):
        return new
    return clip(new, node.get("max_length") or max(len(old), BUTTON_LABEL))
