"""How labelled messages fare as replies in a yes/no thread.

Each line of the file is JSON with `text`, and `label`: the writer's own probability of yes, or null.
"""

import json
import math
from collections import Counter
from typing import TextIO
from zoneinfo import ZoneInfo

import click

from bot.blocks import escape
from bot.language import lines
from bot.language.reading import Context, Moment, Unsure
from core.refusal import Refusal
from core.statements import Ask, Chance, Forecast

MOMENT = Moment(now=1_900_000_000, zone=lambda: ZoneInfo("UTC"))
GOOD = ("recorded", "offered", "left alone")
BAD = ("missed", "wrong", "needless offers")


def says(text: str, label: float | None, *, direct: bool) -> bool | None:
    """Whether the text is read as exactly that forecast, or None if it is read as talk."""
    read = lines.read(escape(text), Context(Ask(), None, MOMENT, direct))
    if not read:
        return None
    meaning = read[0].meaning
    if label is None or len(read) > 1 or not isinstance(meaning, Forecast):
        return False
    return isinstance(meaning.belief, Chance) and math.isclose(meaning.belief.p, label)


def outcome(text: str, label: float | None) -> str:
    """What became of one message. An offer counts only if one of its buttons gives the right number."""
    try:
        right = says(text, label, direct=False)
    except (Unsure, Refusal) as told:
        if label is None:
            return "needless offers"
        choices = told.choices if isinstance(told, Unsure) else ()
        return "offered" if any(says(choice.text, label, direct=True) for choice in choices) else "missed"
    if right is None:
        return "left alone" if label is None else "missed"
    return "recorded" if right else "wrong"


@click.command(help=__doc__)
@click.argument("messages", type=click.File(encoding="utf-8"))
@click.option("--show", is_flag=True, help="List the messages that went badly.")
def main(messages: TextIO, show: bool) -> None:
    """Print how many messages had each outcome."""
    rows = [json.loads(line) for line in messages if line.strip()]
    outcomes = [outcome(row["text"], row["label"]) for row in rows]
    counts = Counter(outcomes)
    click.echo(f"{len(rows)} messages, {sum(row['label'] is not None for row in rows)} of them forecasts")
    for name in GOOD + BAD:
        click.echo(f"{name:16}{counts[name]:4}")
    for row, name in zip(rows, outcomes, strict=True):
        if show and name in BAD:
            click.echo(f"{name}: {row['text']!r}")


if __name__ == "__main__":
    main()
