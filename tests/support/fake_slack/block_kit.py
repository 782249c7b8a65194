"""What Slack refuses in a message or a view, and what it accepts but would ping or link."""

import json
import re
from collections import Counter

from .shapes import BOXES, MESSAGE_BLOCKS, METADATA, VIEWS, check, require, tagged

MESSAGE_CHARACTERS, VIEW_BYTES = 13_000, 250_000
PING = re.compile(r"<!(channel|here|everyone|group|subteam)\b")


def nodes(value):
    """Every object within some JSON, outermost first."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from nodes(inner)


def options_of(element):
    return [
        option for group in element.get("option_groups", [element]) for option in group.get("options", [])
    ]


def compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def check_message(body):
    blocks = body.get("blocks") or []
    require(body.get("text") or blocks, "a message needs text or blocks", "no_text")
    check(MESSAGE_BLOCKS, blocks, "blocks")
    _check_together(blocks, "message")
    size = len(compact(blocks))
    require(size <= MESSAGE_CHARACTERS, f"{size} characters of blocks", "msg_blocks_too_long")
    if body.get("metadata"):
        check(METADATA, body["metadata"], "metadata")


def check_view(view, surface):
    check(tagged(VIEWS, surface), view, "view")
    _check_together(view["blocks"], surface)
    require(len(compact(view).encode()) <= VIEW_BYTES, "the view is over 250 kB", "view_too_large")
    if surface == "modal" and any(block["type"] == "input" for block in view["blocks"]):
        require("submit" in view, "a modal with an input block needs a submit button")


def _distinct(values, what):
    repeated = [value for value, count in Counter(values).items() if count > 1]
    require(not repeated, f"duplicate {what} {repeated}")


def _check_together(blocks, surface):
    """The rules that involve more than one key."""
    _distinct((block["block_id"] for block in blocks if "block_id" in block), "block_id")
    for block in blocks:
        _distinct((node["action_id"] for node in nodes(block) if "action_id" in node), "action_id")
    parts = list(nodes(blocks))
    count = Counter(node.get("type") for node in parts)
    if surface == "message":
        require(count["table"] <= 1, "more than one table")
        require(count["data_visualization"] <= 2, "more than two charts")
        markdown = sum(len(block["text"]) for block in blocks if block["type"] == "markdown")
        require(markdown <= 12_000, f"{markdown} characters of markdown")
    if surface != "modal":
        for kind in BOXES.keys() - {"plain_text_input"}:
            require(not count[kind], f"{kind} works only in a modal")
    require(sum(node.get("focus_on_load", False) for node in parts) <= 1, "more than one focus_on_load")
    for node in parts:
        _check_node(node)


def _check_node(node):
    match node.get("type"):
        case "section":
            require("text" in node or "fields" in node, "a section needs text or fields")
        case "image":
            require(("image_url" in node) != ("slack_file" in node), "an image needs one source")
            require(len(node.get("slack_file", [None])) == 1, "slack_file needs an id or a url")
        case "plain_text_input":
            most = node.get("max_length", 3000)
            require(0 <= node.get("min_length", 0) <= most <= 3000, "an input's lengths are out of range")
            require(len(node.get("initial_value", "")) <= most, "initial_value is over max_length")
        case "static_select" | "multi_static_select" | "radio_buttons" | "checkboxes" | "overflow":
            require(("options" in node) != ("option_groups" in node), "a menu needs options or groups")
            options = options_of(node)
            _distinct((option["value"] for option in options), "option value")
            chosen = [node["initial_option"]] if "initial_option" in node else node.get("initial_options", [])
            require(all(option in options for option in chosen), "an initial option is not among the options")
        case "line" | "area" | "bar":
            categories = node["axis_config"]["categories"]
            _distinct(categories, "category")
            _distinct((series["name"] for series in node["series"]), "series name")
            for series in node["series"]:
                labels = [point["label"] for point in series["data"]]
                require(sorted(labels) == sorted(categories), "a series needs one point for each category")
        case "pie":
            require(all(part["value"] > 0 for part in node["segments"]), "a pie's segments must be positive")


def is_on(flag):
    """A Boolean argument, which a form sends as text."""
    return str(flag).lower() in ("1", "true")


def hazards(method, body):
    """Whatever in a well-formed message or view would ping a channel, or link or unfurl by itself."""
    text = body.get("text") or ""
    if PING.search(text):
        yield "text pings a channel"
    if is_on(body.get("link_names")) or body.get("parse") == "full":
        yield "link_names or parse=full turns words into mentions"
    if method.startswith("chat.") and body.get("parse") != "none" and re.search(r"(?<!<)https?://", text):
        yield "a URL in text is linked unless parse=none"
    if method == "chat.postMessage" and any(
        is_on(body.get(k, True)) for k in ("unfurl_links", "unfurl_media")
    ):
        yield "unfurls are left on"
    for node in nodes(body.get("blocks")):
        kind = node.get("type")
        if kind == "mrkdwn" and not node.get("verbatim"):
            yield "mrkdwn is not verbatim"
        if kind in ("broadcast", "usergroup") or (
            kind in ("mrkdwn", "markdown") and PING.search(node["text"])
        ):
            yield "a block pings a channel"
