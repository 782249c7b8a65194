"""The inputs of a modal, and what Slack reports of them. Every value is text, and empty if there is none."""

from collections.abc import Mapping

from bot.blocks import Json, clip, plain

LONGEST_TEXT = 3000
MOST_OPTIONS = 100
MOST_RADIO_BUTTONS = 10
CAPTION = 75


def box(example: str = "", initial: str = "", *, tall: bool = False, most: int = LONGEST_TEXT) -> Json:
    """A place to type."""
    element: Json = {"type": "plain_text_input", "max_length": most} | ({"multiline": True} if tall else {})
    element |= {"placeholder": plain(clip(example, 150))} if example else {}
    return element | ({"initial_value": clip(initial, most)} if initial else {})


def _choice(kind: str, captions: Mapping[str, str], initial: str) -> Json:
    options = {
        value: {"text": plain(clip(text, CAPTION)), "value": value} for value, text in captions.items()
    }
    element = {"type": kind, "options": list(options.values())}
    return element | ({"initial_option": options[initial]} if initial in options else {})


def radio(captions: Mapping[str, str], initial: str = "") -> Json:
    """A few values, all in view."""
    return _choice("radio_buttons", captions, initial)


def select(captions: Mapping[str, str], initial: str = "") -> Json:
    """A drop-down list of values."""
    return _choice("static_select", captions, initial) | {"placeholder": plain("Choose")}


def tick(caption: str, value: str = "yes") -> Json:
    """One box to tick, which starts empty."""
    return _choice("checkboxes", {value: caption}, "")


def calendar() -> Json:
    """A day, reported as `2031-03-31`."""
    return {"type": "datepicker", "placeholder": plain("Pick a day")}


def clock(initial: str) -> Json:
    """A time of day, as `16:00`."""
    return {"type": "timepicker", "initial_time": initial}


def person(initial: str) -> Json:
    """Someone in the workspace."""
    return {"type": "users_select", "initial_user": initial}


def input_block(id: str, label: str, element: Json, hint: str, *, optional: bool, live: bool) -> Json:
    """A labelled input. Slack keeps what was typed for as long as `id` stays, and reports it if `live`."""
    element = element | {"action_id": "field"}
    if live and element["type"] == "plain_text_input":
        element["dispatch_action_config"] = {"trigger_actions_on": ["on_character_entered"]}
    block = {"type": "input", "block_id": id, "label": plain(label), "element": element}
    return block | {"optional": optional, "dispatch_action": live} | ({"hint": plain(hint)} if hint else {})


def _text(element: Json, *keys: str) -> str:
    value = next((element[key] for key in keys if element.get(key)), "")
    value = value[0] if isinstance(value, list) else value
    return str(value["value"] if isinstance(value, dict) else value).strip()


def entered(view: Json) -> dict[str, str]:
    """What each input of a modal holds now, by its ID."""
    keys = ("value", *(f"selected_{what}" for what in ("option", "options", "date", "time", "user")))
    return {id: _text(inputs["field"], *keys) for id, inputs in view["state"]["values"].items()}


def prefilled(view: Json) -> dict[str, str]:
    """What each box, list and choice of a person held when the modal was drawn."""
    keys = ("initial_value", "initial_option", "initial_user")
    inputs = (block for block in view["blocks"] if block["type"] == "input")
    return {block["block_id"]: _text(block["element"], *keys) for block in inputs}
