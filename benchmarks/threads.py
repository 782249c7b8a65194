"""How much of an ordinary conversation the reader catches, and how often it is wrong.

    python -m benchmarks.threads FILE... [--show]

Each file is a JSON list of labelled threads, shaped like `tests/data/threads.json`, or single messages shaped
like `tests/data/terse.jsonl`. A statement is caught if it is recorded rightly, or is on one of an offer's
first two buttons. News is caught if it gets arrows.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import click

from bot import model
from bot.blocks import escape
from bot.language.messages import read
from bot.language.questions.asking import read_question
from bot.language.reading import Context, Meaning, Moment, Offer, Reading, Talk, Understood
from bot.settings import Settings
from core import statements as s

Json = dict[str, Any]
MOMENT = Moment(datetime(2031, 1, 8, 12, tzinfo=UTC).timestamp(), lambda: ZoneInfo("UTC"))
BUTTONS = 2


def threads_in(file: Path) -> list[Json]:
    """A file's threads. A single message is a thread by itself, under a yes/no question."""
    text = file.read_text("utf-8")
    if file.suffix == ".json":
        return list(json.loads(text))
    messages = [
        {
            "text": row["text"],
            "is": "talk" if row["label"] is None else "forecast",
            "p": row["label"],
            "plain": True,
        }
        for row in map(json.loads, text.splitlines())
    ]
    return [{"ask": "Will v2 ship on time?", "kind": "yesno", "messages": [each]} for each in messages]


def readings(thread: Json) -> Iterator[tuple[Json, Reading]]:
    """Each message with its reading, in the context that the messages before it leave.

    Writers take up an offer that is right, so its range sets the scale for those that follow.
    """
    settings = {"kind": thread["kind"], "options": "\n".join(thread.get("options") or ())}
    ask = read_question(thread["ask"], MOMENT, settings=settings)[0].meaning
    assert isinstance(ask, s.Ask)
    context = Context(ask, ask.closes, MOMENT, direct=False, title=thread["ask"])
    for message in thread["messages"]:
        reading = read(escape(message["text"]), context)
        yield message, reading
        context = replace(context, after_aside=isinstance(reading, Talk) and reading.aside)
        taken = [each for each in within_a_click(reading) if is_right(thread, message, each)]
        for meaning in taken[:1]:
            belief = getattr(meaning, "belief", None)
            if isinstance(belief, s.Range):
                context = replace(context, typical=((belief.low + belief.high) / 2).__float__)


def within_a_click(reading: Reading) -> list[Meaning]:
    """What is recorded, or is on one of an offer's first buttons."""
    if isinstance(reading, Offer):
        return [each.lines[0].meaning for each in reading.suggestions[:BUTTONS]]
    return [line.meaning for line in reading.lines] if isinstance(reading, Understood) else []


def is_right(thread: Json, message: Json, meaning: Meaning) -> bool:
    """Whether a statement is what the label says. A vague forecast has more slack than a plain one."""
    if isinstance(meaning, s.Forecast) and message["is"] in ("forecast", "update"):
        return _same_belief(thread, message, meaning.belief)
    if isinstance(meaning, s.Start | s.NumberStart) and message["is"] == "base_rate":
        return _same_class(message, meaning.source)
    return isinstance(meaning, s.Resolve) and message["is"] == "resolution"


def _same_belief(thread: Json, message: Json, belief: s.Belief) -> bool:
    slack = 0.011 if message["plain"] else 0.16
    if isinstance(belief, s.Chance):
        return bool(abs(belief.p - message["p"]) <= slack)
    if isinstance(belief, s.Shares):
        pairs = zip(thread["options"], belief.shares, strict=True)
        return all(abs(share - message["shares"].get(name, share)) <= 2 * slack for name, share in pairs)
    if "low_days" in message:
        low, high = belief.origin + message["low_days"], belief.origin + message["high_days"]
    else:
        low, high = (_number(message[end]) for end in ("low", "high"))
    miss = max(abs(belief.low - low), abs(belief.high - high))
    return bool(miss <= (0.2 if message["plain"] else 0.6) * (high - low))


def _number(end: str | float) -> float:
    return (date.fromisoformat(end) - date(1970, 1, 1)).days if isinstance(end, str) else end


def _same_class(message: Json, source: object) -> bool:
    if isinstance(source, s.PastCases):
        got, wanted = sorted(source.cases), sorted(message["cases"])
        return len(got) == len(wanted) and all(
            math.isclose(a, b, rel_tol=0.05) for a, b in zip(got, wanted, strict=True)
        )
    if not isinstance(source, s.Counts | s.Chance):
        return False
    rate = message["rate"] if "rate" in message else message["yes"] / message["of"]
    if isinstance(source, s.Chance):
        return "of" not in message and abs(source.p - rate) <= 0.011
    return abs(source.successes / source.trials - rate) <= 0.011 and source.trials == message.get(
        "of", source.trials
    )


def marks(thread: Json, message: Json, reading: Reading) -> dict[str, bool]:
    """The measures that a message counts toward, and whether it meets each."""
    lines = reading.lines if isinstance(reading, Understood) else ()
    caught = any(is_right(thread, message, meaning) for meaning in within_a_click(reading))
    news = isinstance(reading, Offer | Talk) and reading.news
    found = {"no wrong entry": all(is_right(thread, message, line.meaning) for line in lines)}
    match message["is"]:
        case "talk":
            found["talk left alone"] = isinstance(reading, Talk) and not news
        case "evidence":
            found["news caught"] = news
        case "base_rate":
            found["reference classes caught"] = caught
        case "resolution":
            found["outcomes caught"] = caught
        case _:
            found["forecasts caught"] = caught
            if message["plain"]:
                found["plain forecasts with no click"] = caught and bool(lines)
    return found


def measure(threads: Iterable[Json], *, show: bool = False) -> dict[str, tuple[int, int]]:
    """For each measure, how many messages meet it and how many count toward it."""
    met, counted = Counter[str](), Counter[str]()
    for thread in threads:
        for message, reading in readings(thread):
            for name, is_met in marks(thread, message, reading).items():
                met[name] += is_met
                counted[name] += 1
                if show and not is_met:
                    buttons = [each.caption for each in getattr(reading, "suggestions", ())]
                    click.echo(f"{name} | {thread['ask']} | {message['text']} | {buttons or reading}")
    return {name: (met[name], counted[name]) for name in sorted(counted)}


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--show", is_flag=True, help="List each message that falls short.")
def main(files: tuple[Path, ...], show: bool) -> None:
    """Read labelled threads and print each measure."""
    if not model.load(Settings().oddsmith_model):
        raise click.ClickException("Run `oddsmith fetch-model` first.")
    threads = [thread for file in files for thread in threads_in(file)]
    for name, (met, counted) in measure(threads, show=show).items():
        click.echo(f"{name}: {met} of {counted} ({met / counted:.1%})")


if __name__ == "__main__":
    main()
