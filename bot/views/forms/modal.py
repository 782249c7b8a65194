"""A modal's frame, and the parts of it that are not inputs."""

import re
from collections.abc import Sequence

from bot.blocks import (
    Json,
    Message,
    Row,
    bold,
    button,
    clip,
    code,
    divider,
    italic,
    message,
    plain,
    rows,
)
from bot.views.audience import Audience
from core.question import Question


def modal(title: str, blocks: Sequence[Json], verb: str, metadata: str) -> Json:
    """A form. `verb` is on the button that submits it, and Slack hands `metadata` back with each use."""
    view = {"type": "modal", "callback_id": "form", "title": plain(title), "blocks": list(blocks)}
    return view | {"submit": plain(verb), "close": plain("Cancel"), "private_metadata": metadata}


def notice(title: str, text: Message) -> Json:
    """A modal with nothing to fill in."""
    return {"type": "modal", "title": plain(title), "blocks": text.blocks, "close": plain("Close")}


def heading(audience: Audience, question: Question) -> Json:
    """Which question a form is about."""
    criteria = question.criteria and audience.label(question, question.criteria, 400)
    return rows(
        [bold(f"Q{question.id} · {audience.title(question, 300)}")],
        [f"Resolves {criteria}"] if criteria else [],
    )


def previewed(receipt: Sequence[Row], line: str) -> list[Json]:
    """What submitting would do, and the line that does the same."""
    typed: Row = [italic("Same as replying "), code(clip(line, 200))] if line else []
    return [divider(), rows([bold("Preview")], *receipt, typed)]


def delete_button(question: Question) -> Json:
    """Opens the form that confirms a deletion."""
    danger = button("Delete this question…", "delete", str(question.id)) | {"style": "danger"}
    return {"type": "actions", "elements": [danger]}


def done(what: str, command: str) -> Message:
    """The receipt of a form that stands for a command."""
    return message([what], ["Same as typing ", code(command)] if command else [])


def beside_field(cause: str) -> str:
    """An error as Slack shows it under an input, where there is no formatting.

    >>> beside_field("The asker can `reopen` it.")
    'The asker can “reopen” it.'
    """
    return clip(re.sub("`([^`]*)`", r"“\1”", cause), 300)
