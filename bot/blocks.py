"""The Block Kit that views are made of.

People's words only ever go into `rich_text` and `plain_text`, where they cannot ping, format or forge a
link. A bare string in a line is shown as it is, except that its channels, emoji and addresses are drawn.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bot import markup

Json = dict[str, Any]
Span = str | Json
Row = Sequence[Span]

BUTTON_LABEL = 75
BUTTON_VALUE = 2000
HEADER = 150


@dataclass(frozen=True)
class Message:
    """Blocks, and the plain `text` for notifications. Delivery escapes the text.

    A `broadcast` reply in a thread is shown in the channel too.
    """

    text: str
    blocks: list[Json] = field(default_factory=list)
    broadcast: bool = False


@dataclass(frozen=True)
class Attachment:
    """A file to share."""

    name: str
    title: str
    content: bytes


class FormButton(NamedTuple):
    """What the value of a `form_button` says. A check-in has a `tag` and a `channel`, and no question."""

    form: str
    question: int = 0
    option: int | None = None
    tag: str = ""
    channel: str = ""

    @classmethod
    def read(cls, value: str) -> "FormButton":
        """The parts of a value such as `choose 9 1` or `check_in 0 in C01 #okr`."""
        value, _, tag = value.partition(" #")
        value, _, channel = value.partition(" in ")
        form, question, *option = value.split()
        return cls(form, int(question), int(option[0]) if option else None, tag, channel)


def clip(text: str, most: int) -> str:
    """Text on one line, cut to a length with an ellipsis."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: markup.whole_up_to(text, most - 1)].rstrip() + "…"


def _styled(text: str, style: str) -> Json:
    return {"type": "text", "text": text, "style": {style: True}}


def bold(text: str) -> Json:
    """A bold span."""
    return _styled(text, "bold")


def italic(text: str) -> Json:
    """An italic span."""
    return _styled(text, "italic")


def code(text: str) -> Json:
    """A span that shows something to type."""
    return _styled(text, "code")


def link(text: str, url: str | None) -> Span:
    """A link to one of Slack's own messages, or plain text where there is none."""
    return {"type": "link", "url": url, "text": text} if url else text


def mention(user: str) -> Json:
    """A span that notifies someone."""
    return {"type": "user", "user_id": user}


def prose(text: str) -> list[Span]:
    """Spans for a sentence in which backticks mark what to type."""
    return [code(part) if index % 2 else part for index, part in enumerate(text.split("`"))]


def _joined(spans: Row) -> list[Span]:
    """Join neighbouring strings, because every span counts toward a message's size."""
    joined: list[Span] = []
    for span in spans:
        if joined and isinstance(span, str) and isinstance(joined[-1], str):
            joined[-1] += span
        else:
            joined.append(span)
    return joined


def rows(*lines: Row) -> Json:
    """A block of lines. Empty lines are left out."""
    return _paragraph("rich_text_section", lines)


def quote(*lines: Row) -> Json:
    """The same, set in behind a bar, as belonging to what is above."""
    return _paragraph("rich_text_quote", lines)


def _paragraph(kind: str, lines: Sequence[Row]) -> Json:
    spans = [span for line in lines if line for span in ("\n", *line)][1:]
    typed = [{"type": "text", "text": span} if isinstance(span, str) else span for span in _joined(spans)]
    elements = [element for span in typed for element in markup.elements(span)]
    section = {"type": kind, "elements": [e for e in elements if e.get("text") != ""]}
    return {"type": "rich_text", "elements": [section]}


def grid(table: Sequence[Sequence[str]], align: str = "") -> Json:
    """A fixed-width table. `align` has a `<` or `>` for each column; by default only the first is left."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    sides = (align or "<").ljust(len(widths), ">")
    lines = ("  ".join(f"{c:{s}{w}}" for c, s, w in zip(row, sides, widths, strict=True)) for row in table)
    text = {"type": "text", "text": "\n".join(line.rstrip() for line in lines)}
    return {"type": "rich_text", "elements": [{"type": "rich_text_preformatted", "elements": [text]}]}


def plain(text: str) -> Json:
    """A `plain_text` object."""
    return {"type": "plain_text", "text": text, "emoji": True}


def header(text: str) -> Json:
    """A large heading."""
    return {"type": "header", "text": plain(clip(text, HEADER))}


def note(*lines: str) -> Json:
    """Small grey text, shown as it is."""
    return {"type": "context", "elements": [plain("\n".join(lines))]}


def tip(text: str) -> Json:
    """Small grey text in Slack's markup. For the bot's own words only."""
    return {"type": "context", "elements": [{"type": "mrkdwn", "text": escape(text), "verbatim": True}]}


def divider() -> Json:
    """A horizontal line."""
    return {"type": "divider"}


def button(caption: str, action: str, value: str, *, primary: bool = False) -> Json:
    """A button. `action` names its listener."""
    made = {"type": "button", "text": plain(clip(caption, BUTTON_LABEL)), "action_id": action, "value": value}
    return made | {"style": "primary"} if primary else made


def command_button(caption: str, command: str, *, primary: bool = False) -> Json:
    """A button that runs a command, such as `Q12 resolve yes`, as whoever clicks it."""
    return button(caption, "run", escape(command), primary=primary)


def form_button(
    caption: str, form: str, question: int = 0, *, option: int | None = None, primary: bool = False
) -> Json:
    """A button that opens a form about a question, perhaps with one of its options picked."""
    picked = "" if option is None else f" {option}"
    return button(caption, "form", f"{form} {question}{picked}", primary=primary)


def check_in_button(caption: str, channel: str, tag: str, *, primary: bool = False) -> Json:
    """A button that opens the check-in form for a channel's tag, from anywhere."""
    return button(caption, "form", f"check_in 0 in {channel} #{tag}", primary=primary)


def menu(*buttons: Json, caption: str = "") -> Json:
    """A drop-down list of buttons. Without a caption it is Slack's `⋯` menu, which holds up to five."""
    options = [{"text": b["text"], "value": f"{b['action_id']} {b['value']}"} for b in buttons]
    kind = {"type": "static_select", "placeholder": plain(caption)} if caption else {"type": "overflow"}
    return {**kind, "action_id": "menu", "options": options}


def actions(elements: Iterable[Json]) -> Json:
    """A row of buttons and menus. Each ID gains its position, because Slack wants them distinct."""
    numbered = [e | {"action_id": f"{e['action_id']}:{index}"} for index, e in enumerate(elements)]
    return {"type": "actions", "elements": numbered}


def escape(text: str) -> str:
    """Plain text as Slack would send it, and as it must be sent to Slack outside `rich_text`."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def text_of(line: Row) -> str:
    """A line's words without their styles."""
    return "".join(span if isinstance(span, str) else span.get("text", "") for span in line)


def message(*lines: Row, then: Iterable[Json] = ()) -> Message:
    """A message of some lines, and any further blocks. The lines are also its notification."""
    return Message(clip(" · ".join(text_of(line) for line in lines if line), 1000), [rows(*lines), *then])


def say(text: str) -> Message:
    """A message of one sentence or two, with backticks around what to type."""
    return message(prose(text))


def pager(page: int, pages: int, command: str) -> list[Json]:
    """Buttons to the neighbouring pages, if there are any. Each runs `command` and a page number."""
    buttons = []
    if page > 1:
        buttons.append(command_button("← Previous", f"{command} {page - 1}"))
    if page < pages:
        buttons.append(command_button("Next →", f"{command} {page + 1}"))
    return [note(f"Page {page} of {pages}"), actions(buttons)] if buttons else []
