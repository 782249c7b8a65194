"""Every feature through every door, on a small and a large workspace: `python -m benchmarks.doors`.

It prints the tables of docs/speed.md. `--quick` makes the large workspace a tenth of the size.
"""

import compileall
import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.workspace import (
    ASKS,
    LARGE,
    OUTCOMES,
    SMALL,
    Size,
    Workspace,
    evidence,
    forecast,
    sentence,
    workspace,
)

ROUNDS = 7
NEWS = "the review went better than anyone expected"
LOAD_RATE, LOAD_SECONDS = 300_000 / 3600, 90
Act = Callable[[], Any]


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print Markdown."""
    print(
        *("| " + " | ".join(row) + " |" for row in (head, ["---"] * len(head), *rows)), sep="\n", end="\n\n"
    )
    sys.stdout.flush()


def acked(sent: Any) -> float:
    """The milliseconds that Slack waited for a message, a command or a click."""
    delivery = getattr(sent, "delivery", sent)
    assert delivery.acked, delivery
    return 1000 * delivery.seconds


def timed(space: Workspace, act: Act) -> tuple[float, float, float]:
    """The median and slowest acknowledgement, and the median time until everything had been sent."""
    acks, ends = [], []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        acks.append(acked(act()))
        space.settle()
        ends.append(1000 * (time.perf_counter() - start))
    return median(acks), max(acks), median(ends)


def on_question(space: Workspace, kind: str, card: Any) -> Iterator[tuple[str, Act]]:
    """What people do to one question."""
    ana, dice, name = space.people[0], space.dice, card.text.split()[0]

    def form() -> Any:
        ana.click(card, "Edit")
        return ana.modal.fill("Tags", f"tag{dice.randrange(10**6)}").submit()

    def resolve() -> Any:
        if "resolve" in space.store.questions.get(int(name[1:])).latest.text:
            ana.reply(card, "reopen")
        return ana.reply(card, f"resolve {OUTCOMES[kind]}")

    yield "Forecast in the thread", lambda: ana.reply(card, forecast(kind, dice))
    yield "Evidence in the thread", lambda: ana.reply(card, evidence(kind, dice))
    yield "A sentence in the thread", lambda: ana.reply(card, sentence(kind, dice))
    yield "A sentence in the box", lambda: ana.type_in(card, sentence(kind, dice))
    yield "Talk of 4,000 characters", lambda: ana.reply(card, "We met 3 times, and little came of it. " * 100)
    yield "An arrow", lambda: ana.react(ana.reply(card, NEWS), "arrow_up_small")
    yield "Evidence by command", lambda: ana.command(card.channel, f"{name} {evidence(kind, dice)}")
    yield "Forecast in the box", lambda: ana.type_in(card, forecast(kind, dice))
    yield "Why? button", lambda: ana.click(card, "Why?")
    yield "Opening a form", lambda: ana.click(card, "Add evidence")
    yield "Opening and sending a form", form
    yield "Chart", lambda: ana.reply(card, "chart")
    yield "Resolving", resolve


def on_channel(space: Workspace) -> Iterator[tuple[str, Act]]:
    """What people do in a channel."""
    ana, channel = space.people[1], space.channels[0]
    yield "Asking", lambda: ana.command(channel, "Will it rain by Friday? 30%")
    calc = "calc explain 20 = normal mean 0 sd 1 + student df 3 loc 0 scale 1"
    for text in "help", "list", "search meeting 17", "scores", "me", "digest now", "export", calc:
        yield f"`{' '.join(text.split()[:2])}`", lambda text=text: ana.command(channel, text)
    yield "Home", ana.open_home


def against_the_floor(
    folder: Path, transport: str, used: Workspace | None, *, exact: bool = True
) -> list[float]:
    """Median acknowledgements of the same replies, in turn, by the floor, a new database and a used one."""
    with ExitStack() as stack:
        floor, new = (
            stack.enter_context(workspace(folder / f"{n}-{transport}-{exact}", SMALL, transport))
            for n in "ab"
        )
        floor.process.command = [sys.executable, str(Path(__file__).with_name("floor.py"))]
        spaces = [floor, new, *filter(None, [used])]
        cards = [[space.ordinary("yesno", space.channels[0]) for _ in range(20)] for space in spaces]
        for space in floor, new:
            stack.enter_context(space.process)
        times: list[list[float]] = [[] for _ in spaces]
        for n in range(400):
            text = (sentence if not exact else forecast if n % 3 else evidence)("yesno", new.dice)
            for space, own, taken in zip(spaces, cards, times, strict=True):
                taken.append(acked(space.people[n % 8].reply(own[n % 20], text)))
                time.sleep(0.03)
        return [median(taken) for taken in times]


def while_busy(space: Workspace, card: Any, work: Act) -> float:
    """The slowest acknowledgement of a forecast while other work runs."""
    work()
    slowest, end = 0.0, time.monotonic() + 3
    while time.monotonic() < end:
        slowest = max(slowest, acked(space.people[2].reply(card, forecast("yesno", space.dice))))
        time.sleep(0.02)
    space.settle()
    return slowest


def sustained(space: Workspace, cards: list[Any]) -> str:
    """Ten times Slack's cap on events, for a minute and a half."""
    dice, acks, memory, start = space.dice, [], [], time.monotonic()
    for n in range(events := round(LOAD_RATE * LOAD_SECONDS)):
        time.sleep(max(0, start + n / LOAD_RATE - time.monotonic()))
        text = dice.choices((forecast("yesno", dice), evidence("yesno", dice), "sounds right"), (2, 1, 2))[0]
        acks.append(acked(dice.choice(space.people).reply(dice.choice(cards), text)))
        if (n + 1) % (events // 3) == 0:
            memory.append(f"{space.megabytes():.0f}")
    rate, backlog = events / (time.monotonic() - start) * 3600, space.store.outbox.backlog()[0]
    space.settle(6)
    return (
        f"{rate:,.0f} an hour; slowest ack {max(acks):.0f} ms; {backlog} jobs waiting at the end; "
        f"{', '.join(memory)} MB at each third"
    )


def burst(space: Workspace, card: Any) -> str:
    """Fifty forecasts on one card in ten seconds."""
    space.settle(6)
    time.sleep(7)
    start, first = time.time(), len(space.slack.calls)
    for n in range(50):
        time.sleep(max(0, start + n / 5 - time.time()))
        space.people[n % len(space.people)].reply(card, f"{n + 20}%")
    space.settle(6)
    updates = [call.at - start for call in space.slack.calls[first:] if call.method == "chat.update"]
    team = space.store.questions.get(int(card.text.split()[0][1:])).latest.team
    right = "right" if f"Team {100 * team:.0f}%" in card.text else "WRONG"
    return f"{len(updates)} updates, the first after {1000 * updates[0]:.0f} ms, the last {right}"


def process(space: Workspace, *arguments: str, text: str = "", db: str = "") -> tuple[float, float, bytes]:
    """A command's seconds, peak megabytes on Linux, and output."""
    report = "import atexit, sys; atexit.register(lambda: sys.stderr.write(open('/proc/self/status').read()))"
    code = "import numpy" if arguments == ("numpy",) else "from bot.cli import main; main()"
    env, start = space.process.env | ({"ODDSMITH_DB": db} if db else {}), time.perf_counter()
    command = [sys.executable, "-c", f"{report}; {code}", *arguments]
    done = subprocess.run(
        command, input=text.encode(), env=env, cwd=space.process.folder, capture_output=True, check=True
    )
    return time.perf_counter() - start, int(done.stderr.split(b"VmHWM:")[1].split()[0]) / 1000, done.stdout


def files(space: Workspace) -> list[str]:
    """Export, import, the terminal and start-up."""
    cells, folder = [], space.process.folder
    for form in "csv", "json":
        seconds, megabytes, output = process(space, "export", "--format", form)
        cells.append(f"{seconds:.1f} s, {megabytes:.0f} MB")
    (folder / "all.json").write_bytes(output)
    rows = ["channel,question,opened,closes,resolved_at,outcome,forecaster,at,probability"]
    life = "2020-01-01,2020-06-01,2020-06-01,yes"
    rows += [
        f"C1,Will {n // 40}?,{life},U{n % 13},2020-02-01T00:{n % 40:02}:00Z,0.{n % 89 + 10}"
        for n in range(40 * space.size.questions)
    ]
    (folder / "all.csv").write_text("\n".join(rows))
    for name in "all.csv", "all.json":
        seconds, megabytes, _ = process(space, "import", name, db=f"{name}.db")
        cells.append(f"{seconds:.1f} s, {megabytes:.0f} MB")
    ready = median(process(space, "chat")[0] for _ in range(5))
    lines = [f"{line(kind, space.dice)}" for kind in ["yesno"] * 100 for line in (forecast, evidence)]
    talking = process(space, "chat", text="\n".join(["/forecast Will it rain?", "prior 30%", *lines]))[0]
    start = time.perf_counter()
    with space.process:
        serving = time.perf_counter() - start
    return [*cells, f"{ready:.2f} s", f"{1000 * (talking - ready) / 202:.0f} ms", f"{serving:.2f} s"]


def measure(folder: Path, size: Size) -> tuple[dict[str, list[Any]], list[str], dict[str, str]]:
    """One workspace's timings by feature, those of its files, and if it is large, the targets."""
    with workspace(folder / str(size.questions), size) as space:
        space.fill()
        large, found, targets = size != SMALL, dict[str, list[Any]](), {}
        cards = [(kind, space.ordinary(kind, space.channels[0])) for kind in ASKS]
        cards += [(kind, space.at_limits(kind, 2 * ROUNDS)) for kind in ASKS if large]
        plain = [space.ordinary("yesno", channel) for channel in space.channels for _ in range(5)]
        with space.process:
            busy = [while_busy(space, plain[0], lambda: None)]  # the catch-up that follows a start
            for kind, card in cards:
                for name, act in on_question(space, kind, card):
                    found.setdefault(name, []).append(timed(space, act))
            found |= {name: [timed(space, act)] for name, act in on_channel(space)}
            if large:
                ana, channel = space.people[0], space.channels[0]
                for text in "digest now", "export json", f"{cards[4][1].text.split()[0]} chart":
                    busy.append(while_busy(space, plain[0], lambda text=text: ana.command(channel, text)))
                targets = _targets(folder, space, plain, busy, found)
        return found, files(space), targets


def _targets(
    folder: Path, space: Workspace, plain: list[Any], busy: list[float], found: Any
) -> dict[str, str]:
    floor, new, used = against_the_floor(folder, "http", space)
    socket_floor, socket_new = against_the_floor(folder, "socket", None)
    talk_floor, talk_new, talk_used = against_the_floor(folder, "http", space, exact=False)
    at_limits = max(slowest for timings in found.values() for _, slowest, _ in timings[4:])
    in_turn = [
        [process(space, name, db="chat.db")[0] for name in ("numpy", "--help", "chat")] for _ in range(9)
    ]
    numpy, usage, chat = map(median, zip(*in_turn, strict=True))
    return {
        "Median ack of an exact line against a do-nothing Bolt app, HTTP": _ratio(new, floor, "ms"),
        "The same, Socket Mode": _ratio(socket_new, socket_floor, "ms"),
        "With a long history, against a new database": _ratio(used, new, "ms"),
        "Median ack of a sentence against a do-nothing Bolt app": _ratio(talk_new, talk_floor, "ms"),
        "The same, with a long history": _ratio(talk_used, talk_floor, "ms"),
        "Slowest ack on a question at its limits": f"{at_limits:.0f} ms",
        "Slowest ack during a catch-up, summary, export, chart": ", ".join(f"{ms:.0f} ms" for ms in busy),
        "Sustained load": sustained(space, plain),
        "50 forecasts on one card in 10 s": burst(space, plain[1]),
        "`oddsmith --help` against importing numpy": _ratio(usage, numpy, "s"),
        "`oddsmith chat`, start to exit, against the same": _ratio(chat, numpy, "s"),
    }


def _ratio(ours: float, theirs: float, unit: str) -> str:
    return f"{ours:.2f} {unit} against {theirs:.2f}: {ours / theirs:.2f}×"


def main() -> None:
    """Measure and print."""
    for package in "bot", "core":
        compileall.compile_dir(package, quiet=1)  # as installing does
    gc.disable()  # the fake Slack keeps everything, and its pauses would be timed as the bot's
    size = LARGE._replace(questions=500) if "--quick" in sys.argv else LARGE
    with tempfile.TemporaryDirectory() as folder:
        (small, small_files, _), (large, large_files, targets) = (
            measure(Path(folder), s) for s in (SMALL, size)
        )
    table(["Measure", "Result"], list(targets.items()))

    def cell(timings: list[Any]) -> str:
        return " · ".join(f"{ack:.0f}/{end:.0f}" for ack, _, end in timings)

    rows = [[name, cell(small[name]), cell(large[name][:4]), cell(large[name][4:])] for name in small]
    table(["Ack/finished, ms", "Small", "Large", "Large, at the limits"], rows)
    names = (
        "Export CSV",
        "Export JSON",
        "Import CSV",
        "Import JSON",
        "`chat` ready",
        "A line in `chat`",
        "`serve` ready",
    )
    table(["", "Small", "Large"], list(zip(names, small_files, large_files, strict=True)))


if __name__ == "__main__":
    main()
