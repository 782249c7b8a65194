"""How fast each interface answers, on a small and a large workspace: `python -m benchmarks.interfaces`.

It prints the tables of docs/speed.md, and fails if anything that it times is refused.
"""

import compileall
import gc
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import click

from benchmarks import actions, timing
from benchmarks.timing import ROUNDS, Timing, against_the_floor, process, timed, while_busy
from benchmarks.workspace import ASKS, LARGE, SMALL, Workspace, id_of, workspace
from core import limits


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print Markdown."""
    print(
        *("| " + " | ".join(row) + " |" for row in (head, ["---"] * len(head), *rows)), sep="\n", end="\n\n"
    )
    sys.stdout.flush()


def _ratio(ours: float, theirs: float, unit: str) -> str:
    return f"{ours:.2f} {unit} against {theirs:.2f}: {ours / theirs:.2f}×"


def _cell(timings: Sequence[Timing]) -> str:
    return " · ".join(f"{each.ack:.0f}/{each.finished:.0f}" for each in timings)


def _print_slowest(found: dict[str, list[Timing]]) -> None:
    slowest, name = max((each.slowest, name) for name, timings in found.items() for each in timings)
    print(f"Slowest ack at the limits: {slowest:.0f} ms ({name})", end="\n\n")


def acks(small: Workspace, large: Workspace) -> None:
    """Replies against a Bolt app that does nothing."""
    folder = large.process.folder
    with large.process:
        large.settle()
        floor, new, used = against_the_floor(folder, "http", large)
        socket_floor, socket_new = against_the_floor(folder, "socket", None)
        talk_floor, talk_new, talk_used = against_the_floor(folder, "http", large, exact=False)
    found = {
        "Median ack of an exact line against a do-nothing Bolt app, HTTP": _ratio(new, floor, "ms"),
        "The same, Socket Mode": _ratio(socket_new, socket_floor, "ms"),
        "With a long history, against a new database": _ratio(used, new, "ms"),
        "Median ack of a sentence against a do-nothing Bolt app": _ratio(talk_new, talk_floor, "ms"),
        "The same, with a long history": _ratio(talk_used, talk_floor, "ms"),
    }
    table(["Measure", "Result"], list(found.items()))


def kinds(small: Workspace, large: Workspace) -> None:
    """Everyday actions on each kind of question, and in a channel."""
    columns = []
    for space, is_full in (small, False), (large, False), (large, True):
        found, channel = defaultdict[str, list[Timing]](list), space.channels[0]
        cards = {k: space.at_limits(k, 4 * ROUNDS) if is_full else space.ordinary(k, channel) for k in ASKS}
        todo = [action for kind, card in cards.items() for action in actions.on_question(space, kind, card)]
        with space.process:
            space.settle()
            for action in todo if is_full else [*todo, *actions.on_channel(space)]:
                found[action.name].append(timed(space, action))
        columns.append(found)
    rows = [[name, *(_cell(found.get(name, [])) for found in columns)] for name in columns[0]]
    print(f"The pairs of a cell are for: {', '.join(ASKS)}", end="\n\n")
    table(["Ack/finished, ms", "Small", "Large", "Large, at the limits"], rows)
    _print_slowest(columns[-1])


def features(small: Workspace, large: Workspace) -> None:
    """Scales, repeats, links, formulas and decisions, through each interface."""
    rows = defaultdict[str, list[list[str]]](list)
    for size, space, full in ("small", small, False), ("large", large, False), ("limits", large, True):
        parts = limits.PARTS if full else 4
        ana, channel, found = space.people[0], space.channels[-1], {}
        steps = [space.ask(f"Will step {n} work? {50 + n % 40}%", channel, []) for n in range(parts)]
        chosen = list(actions.features([f"Q{id_of(card)}" for card in steps], full=full))
        cards = [space.ask(each.title, channel, [(ana, line) for line in each.setup]) for each in chosen]
        with space.process:
            space.settle()
            for feature, card in zip(chosen, cards, strict=True):
                todo = list(actions.in_slack(space, feature, card))
                found[feature.name] = [timed(space, action) for action in todo]
        in_chat = timing.in_terminal(space, parts, full=full)
        for (name, timings), chat in zip(found.items(), in_chat, strict=True):
            rows[name].append([f"{name}, {size}", *(_cell([each]) for each in timings), f"{chat:.0f}"])
    head = ["Ack/finished, ms", *(action.name for action in todo), "Terminal"]
    table(head, [row for group in rows.values() for row in group])
    _print_slowest(found)


def load(small: Workspace, large: Workspace) -> None:
    """Acknowledgements and memory while the server is busy, with both models and the charts loaded."""
    ana, channel = large.people[0], large.channels[0]
    plain = [large.ordinary("yesno", each) for each in large.channels for _ in range(5)]
    full = large.at_limits("yesno", 2)
    with large.process:
        busy = [while_busy(large, plain[0], lambda: None)]  # the catch-up that follows a start
        for text in "digest now", "export json", f"Q{id_of(full)} chart":
            busy.append(while_busy(large, plain[0], lambda text=text: ana.command(channel, text)))
        ana.reply(plain[2], "evidence 2x the CEO liked the demo\nevidence 2x our boss loved the demo")
        found = {
            "Slowest ack during a catch-up, summary, export, chart": ", ".join(f"{ms:.0f} ms" for ms in busy),
            "Sustained load": timing.sustained(large, plain),
            "50 forecasts on one card in 10 s": timing.burst(large, plain[1]),
        }
    table(["Measure", "Result"], list(found.items()))


def commands(small: Workspace, large: Workspace) -> None:
    """Whole processes: starting, export and import."""
    in_turn = [
        [process(small, name, db="chat.db")[0] for name in ("numpy", "--help", "chat")] for _ in range(9)
    ]
    numpy, usage, chat = map(median, zip(*in_turn, strict=True))
    found = {
        "`oddsmith --help` against importing numpy": _ratio(usage, numpy, "s"),
        "`oddsmith chat`, start to exit, against the same": _ratio(chat, numpy, "s"),
    }
    table(["Measure", "Result"], list(found.items()))
    names = ["Export CSV", "Export JSON", "Import CSV", "Import JSON"]
    names += ["`chat` ready", "A line in `chat`", "`serve` ready"]
    table(["", "Small", "Large"], list(zip(names, timing.files(small), timing.files(large), strict=True)))


SECTIONS = {section.__name__: section for section in (commands, acks, kinds, features, load)}


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("--questions", default=LARGE.questions, show_default=True, help="Of the large workspace.")
def main(sections: tuple[str, ...], questions: int) -> None:
    """Measure and print some sections, or all of them."""
    for package in "bot", "core":
        compileall.compile_dir(package, quiet=1)  # as installing does
    gc.disable()  # the fake Slack keeps everything, and its pauses would be timed as the bot's
    start = time.monotonic()
    with (
        tempfile.TemporaryDirectory() as folder,
        workspace(Path(folder, "small"), SMALL) as small,
        workspace(Path(folder, "large"), LARGE._replace(questions=questions)) as large,
    ):
        small.fill()
        large.fill()
        for name in sections or SECTIONS:
            print(f"## {name}, after {time.monotonic() - start:.0f} s", end="\n\n")
            SECTIONS[name](small, large)
    print(f"Done after {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    main()
