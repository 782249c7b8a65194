"""Block Kit as a terminal shows it. Everything becomes rich's `Text`, in which markup is only characters."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rich.text import Text

from bot.blocks import Json
from bot.language.tokens.text import typed
from bot.markup import with_emoji

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_STYLES = {"bold": "bold", "italic": "italic", "strike": "strike", "code": "cyan"}
_BARS = "▁▂▃▄▅▆▇█"


class Button(NamedTuple):
    """A button, or an item of a menu. If its message was private, `only_for` is who saw it."""

    caption: str
    action: str
    value: str
    only_for: str | None = None


def inert(text: str, style: str = "") -> Text:
    r"""Text that cannot move the cursor, change colours or reorder a line.

    >>> inert("[red]a\x1b[2J").plain
    '[red]a [2J'
    """
    return Text.assemble((_CONTROL.sub(" ", text), style))


def ticked(text: str, style: str = "") -> Text:
    """The bot's own words, with what is in backticks shown as something to type."""
    parts = text.split("`")
    return Text().join(inert(part, "cyan" if index % 2 else style) for index, part in enumerate(parts))


def lines(block: Json, number: Callable[[Button], int]) -> list[Text]:
    """A block's lines. `number` gives each button the number that presses it."""
    match block["type"]:
        case "rich_text":
            return [line for part in block["elements"] for line in _paragraph(part)]
        case "header":
            return [Text(), _text(block["text"], "bold underline")]
        case "context":
            return [Text("  ").join(_text(element, "dim") for element in block["elements"])]
        case "divider":
            return [Text("─" * 24, "dim")]
        case "actions" if [button.caption for button in _buttons(block)] == ["Why?"]:
            return []  # a receipt's: `why` is quicker to type, and the card's buttons keep their numbers
        case "actions":
            return [Text("  ").join(_button(number(button), button) for button in _buttons(block))]
        case "data_visualization" if block["chart"]["type"] == "line":
            return [_sparkline(series) for series in block["chart"]["series"]]
    return []  # the prompt stands for the card's box, and the words beside a bar chart say what it does


def _paragraph(part: Json) -> list[Text]:
    margin = Text(" │ " if part["type"] == "rich_text_quote" else "", "dim")
    return [Text.assemble(margin, line) for line in Text().join(map(_span, part["elements"])).split("\n")]


def _span(span: Json) -> Text:
    match span["type"]:
        case "user":
            return inert(f"@{span['user_id']}", "bold")
        case "channel":
            return inert(f"#{span['channel_id']}")
        case "emoji":
            return inert(with_emoji(f":{span['name']}:"))
    styles = (_STYLES[name] for name, on in span.get("style", {}).items() if on)
    return inert(span.get("text") or span["url"], " ".join(styles))


def _text(text: Json, style: str) -> Text:
    words = with_emoji(text["text"])
    return ticked(typed(words), style) if text["type"] == "mrkdwn" else inert(words, style)


def _buttons(block: Json) -> Iterator[Button]:
    for element in block["elements"]:
        for option in element.get("options", ()):
            action, _, value = option["value"].partition(" ")
            yield Button(option["text"]["text"], action, value)
        if element["type"] == "button":
            yield Button(element["text"]["text"], element["action_id"].partition(":")[0], element["value"])


def _button(number: int, button: Button) -> Text:
    return Text.assemble((f"[{number}]", "bold magenta"), " ", inert(with_emoji(button.caption)))


def _sparkline(series: Json) -> Text:
    first, last = series["data"][0], series["data"][-1]
    values = [point["value"] for point in series["data"]]
    low, step = min(values), (max(values) - min(values)) / (len(_BARS) - 1) or 1
    bars = "".join(_BARS[round((value - low) / step)] for value in values)
    span = f"  {first['value']:g} on {first['label']} → {last['value']:g} on {last['label']}"
    return Text.assemble(inert(f"{series['name']} "), (bars, "green"), inert(span, "dim"))
