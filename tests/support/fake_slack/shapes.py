"""The keys and limits of each piece of Block Kit. A key that ends in `?` is optional."""

import math
import re


class SlackError(Exception):
    """One of Slack's error names. A `fault` says what was malformed in the request."""

    def __init__(self, name, fault=None, **extra):
        super().__init__(name, fault)
        self.name, self.fault, self.extra = name, fault, extra


def require(holds, fault, error="invalid_blocks"):
    if not holds:
        raise SlackError(error, fault)


def check(rule, value, path):
    """A rule is a dict of keys, a set of allowed values, a Python type or a function."""
    if isinstance(rule, dict):
        require(isinstance(value, dict), f"{path} must be an object")
        for key in value:
            require(key in rule or f"{key}?" in rule, f"{path} has the unknown key {key}")
        for key, inner in rule.items():
            if (name := key.removesuffix("?")) in value:
                check(inner, value[name], f"{path}/{name}")
            else:
                require(name != key, f"{path} needs {name}")
    elif isinstance(rule, set):
        require(value in list(rule), f"{path} must be one of {sorted(rule)}")
    elif isinstance(rule, type):
        require(type(value) is rule, f"{path} must be of type {rule.__name__}")
    else:
        rule(value, path)


def sized(kind, most, least, each=None):
    def rule(value, path):
        check(kind, value, path)
        require(least <= len(value) <= most, f"{path} has length {len(value)}, outside {least} to {most}")
        for index, item in enumerate(value if each else ()):
            check(each, item, f"{path}/{index}")

    return rule


def string(most=math.inf, least=1):
    return sized(str, most, least)


def many(each, most=math.inf, least=1):
    return sized(list, most, least, each)


def matching(pattern):
    return lambda value, path: require(re.fullmatch(pattern, str(value)), f"{path} must match {pattern}")


def number(value, path):
    require(type(value) in (int, float) and math.isfinite(value), f"{path} must be a finite number")


def tagged(shapes, names=""):
    """One of several shapes, or of those named, told apart by `type`."""
    allowed = names.split() or list(shapes)

    def rule(value, path):
        kind = value.get("type") if isinstance(value, dict) else None
        require(kind in allowed, f"{path} cannot be of type {kind}")
        check({"type": str, **shapes[kind]}, value, f"{path}({kind})")

    return rule


def texts(most):
    return {
        "plain_text": {"text": string(most), "emoji?": bool},
        "mrkdwn": {"text": string(most), "verbatim?": bool},
    }


def plain(most):
    return tagged(texts(most), "plain_text")


def option(label):
    return {"text": label, "value": string(150), "description?": plain(75), "url?": URL}


ID, URL, STYLE = string(255), matching(r"(https?://|slack://|mailto:)\S{1,2992}"), {"primary", "danger"}
OPTION, MARKED_OPTION = option(plain(75)), option(tagged(texts(75)))
CONFIRM = {"title?": plain(100), "text": tagged(texts(300)), "style?": STYLE}
ACTION = {"action_id?": ID, "confirm?": CONFIRM | {"confirm?": plain(30), "deny?": plain(30)}}
TICKS = ACTION | {"options": many(MARKED_OPTION, 10), "focus_on_load?": bool}
PICKER = ACTION | {"placeholder?": plain(150), "focus_on_load?": bool}
MENU = PICKER | {
    "options?": many(OPTION, 100),
    "option_groups?": many({"label": plain(75), "options": many(OPTION, 100)}, 100),
}
FILTER = {
    "include?": many({"im", "mpim", "private", "public"}),
    "exclude_bot_users?": bool,
    "exclude_external_shared_channels?": bool,
}
BOX = {
    "action_id?": ID,
    "placeholder?": plain(150),
    "focus_on_load?": bool,
    "initial_value?": string(3000, 0),
    "dispatch_action_config?": {"trigger_actions_on": many({"on_enter_pressed", "on_character_entered"})},
}
BOXES = {
    "plain_text_input": BOX | {"multiline?": bool, "min_length?": int, "max_length?": int},
    "number_input": BOX | {"is_decimal_allowed": bool, "min_value?": str, "max_value?": str},
    "url_text_input": BOX,
    "email_text_input": BOX,
}
PICKERS = {
    "static_select": MENU | {"initial_option?": OPTION},
    "multi_static_select": MENU | {"initial_options?": many(OPTION), "max_selected_items?": int},
    "radio_buttons": TICKS | {"initial_option?": MARKED_OPTION},
    "checkboxes": TICKS | {"initial_options?": many(MARKED_OPTION)},
    "datepicker": PICKER | {"initial_date?": matching(r"\d{4}-\d\d-\d\d")},
    "timepicker": PICKER | {"initial_time?": matching(r"\d\d:\d\d"), "timezone?": str},
    "users_select": PICKER | {"initial_user?": ID},
    "channels_select": PICKER | {"initial_channel?": ID, "response_url_enabled?": bool},
    "conversations_select": PICKER
    | {"initial_conversation?": ID, "default_to_current_conversation?": bool}
    | {"response_url_enabled?": bool, "filter?": FILTER},
}
BUTTONS = {
    "button": ACTION
    | {"text": plain(75), "value?": string(2000), "style?": STYLE, "url?": URL}
    | {"accessibility_label?": string(75)},
    "overflow": ACTION | {"options": many(OPTION, 5)},
}
IMAGE = {"alt_text": string(2000), "image_url?": URL, "slack_file?": {"id?": ID, "url?": URL}}

STYLED = {"style?": dict.fromkeys(("bold?", "italic?", "strike?", "code?", "underline?"), bool)}
SPANS = {
    "text": STYLED | {"text": string()},
    "link": STYLED | {"url": URL, "text?": string(), "unsafe?": bool},
    "emoji": STYLED | {"name": ID, "unicode?": str},
    "user": STYLED | {"user_id": matching(r"[UW][A-Z0-9]+")},
    "channel": STYLED | {"channel_id": matching(r"[CGD][A-Z0-9]+")},
    "usergroup": STYLED | {"usergroup_id": ID},
    "broadcast": STYLED | {"range": {"here", "channel", "everyone"}},
    "date": STYLED | {"timestamp": int, "format": string(), "fallback?": str, "url?": URL},
}
LINE = {"rich_text_section": {"elements": many(tagged(SPANS))}}
PARAGRAPHS = LINE | {
    "rich_text_quote": {"elements": many(tagged(SPANS)), "border?": {0, 1}},
    "rich_text_preformatted": {"elements": many(tagged(SPANS, "text link")), "border?": {0, 1}},
    "rich_text_list": {"elements": many(tagged(LINE)), "style": {"bullet", "ordered"}, "indent?": int},
}
RICH_TEXT = {"elements": many(tagged(PARAGRAPHS))}
CELLS = {
    "rich_text": RICH_TEXT,
    "raw_text": {"text": string()},
    "raw_number": {"text": string(), "value": number},
}
ROW = many(tagged(CELLS), 20)
COLUMN = {"align?": {"left", "center", "right"}, "is_wrapped?": bool}

POINT = {"label": string(20), "value": number}
PLOT = {
    "series": many({"name": string(20), "data": many(POINT, 20)}, 12),
    "axis_config": {"categories": many(string(20), 20), "x_label?": string(50), "y_label?": string(50)},
}
CHART = tagged({"line": PLOT, "area": PLOT, "bar": PLOT, "pie": {"segments": many(POINT, 12)}})

BLOCKS = {
    "section": {
        "text?": tagged(texts(3000)),
        "fields?": many(tagged(texts(2000)), 10),
        "accessory?": tagged(BUTTONS | PICKERS | {"image": IMAGE}),
        "expand?": bool,
    },
    "header": {"text": plain(150)},
    "divider": {},
    "context": {"elements": many(tagged(texts(3000) | {"image": IMAGE}), 10)},
    "actions": {"elements": many(tagged(BUTTONS | PICKERS), 25)},
    "input": {"label": plain(2000), "element": tagged(BOXES | PICKERS), "hint?": plain(2000)}
    | {"optional?": bool, "dispatch_action?": bool},
    "image": IMAGE | {"title?": plain(2000)},
    "rich_text": RICH_TEXT,
    "markdown": {"text": string(12_000)},
    "table": {"rows": many(ROW, 100), "column_settings?": many(COLUMN, 20)},
    "data_table": {"rows": many(ROW, 201), "caption": string(), "page_size?": int}
    | {"row_header_column_index?": int},
    "data_visualization": {"title": string(50), "chart": CHART},
}


def blocks_without(*barred, most):
    shapes = {kind: shape | {"block_id?": ID} for kind, shape in BLOCKS.items() if kind not in barred}
    return many(tagged(shapes), most, 0)


MESSAGE_BLOCKS = blocks_without(most=50)
METADATA = {"event_type": matching(r"\w+"), "event_payload": dict}
VIEW = {"callback_id?": string(255, 0), "external_id?": string(255, 0), "private_metadata?": string(3000, 0)}
VIEWS = {
    "home": VIEW | {"blocks": blocks_without("markdown", most=100)},
    "modal": VIEW
    | {"blocks": blocks_without("markdown", "table", "data_table", "data_visualization", most=100)}
    | {"title": plain(24), "submit?": plain(24), "close?": plain(24)}
    | {"clear_on_close?": bool, "notify_on_close?": bool},
}
