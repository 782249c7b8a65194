"""Ways of timing a workspace's server and commands. They fail if what was timed did not work."""

import io
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from rich.console import Console

from benchmarks.actions import ROUNDS, Action, features
from benchmarks.workspace import (
    SMALL,
    Workspace,
    evidence,
    forecast,
    id_of,
    megabytes_in,
    sentence,
    workspace,
)
from bot.store import Store
from bot.terminal.chat import Chat
from bot.terminal.screen import Screen

REPLIES = 160
LOAD_RATE, LOAD_SECONDS = 300_000 / 3600, 10


class Timing(NamedTuple):
    """The median and slowest acknowledgement, and the median time until everything had been sent."""

    ack: float
    slowest: float
    finished: float


def acked(sent: Any) -> float:
    """The milliseconds that Slack waited for a message, a command or a click."""
    delivery = getattr(sent, "delivery", sent)
    assert delivery.acked, delivery
    return 1000 * delivery.seconds


def timed(space: Workspace, action: Action) -> Timing:
    """Take an action several times."""
    acks, ends = [], []
    for _ in range(action.rounds):
        action.before()
        revisions, calls = space.revisions(), len(space.slack.calls)
        whispers = [len(person.whispers) for person in space.people]
        start = time.perf_counter()
        acks.append(acked(action.do()))
        space.settle()
        ends.append(1000 * (time.perf_counter() - start))
        if space.revisions() == revisions:
            shown = [f"{call.method} {call.args}" for call in space.slack.calls[calls:]]
            for person, earlier in zip(space.people, whispers, strict=True):
                shown += [whisper.words for whisper in person.whispers[earlier:]]
            is_answered = action.answer is not None and action.answer in " ".join(shown)
            assert is_answered, f"{action.name} did not work: {[words[:500] for words in shown]}"
    return Timing(median(acks), max(acks), median(ends))


class Terminal:
    """The chat, in this process, on a workspace's database."""

    def __init__(self, space: Workspace, store: Store) -> None:
        self._space, self._screen = space, Screen(store, space.process.folder)
        self._chat = Chat(store, self._screen, "/forecast", "UTC")
        self._chat.speak_as("ana")

    def say(self, text: str, answer: str | None = None) -> float:
        """The milliseconds to take a message and print what follows. It must be recorded, or get `answer`."""
        revisions, printed, start = self._space.revisions(), io.StringIO(), time.perf_counter()
        self._chat.say(text)
        Console(file=printed).print(*self._screen.take())
        taken = 1000 * (time.perf_counter() - start)
        worked = answer in printed.getvalue() if answer else self._space.revisions() > revisions
        assert worked, f"{text} did not work in the chat: {printed.getvalue()}"
        return taken

    def ask(self, title: str) -> str:
        """Ask a question, and give its reference."""
        self.say(f"/forecast {title}")
        return f"Q{self._chat.question}"


def features_in_terminal(space: Workspace, parts: int, *, full: bool) -> list[float]:
    """For each feature, the median time of its line in the chat."""
    with Store(space.store.db.path) as store:
        terminal, found = Terminal(space, store), []
        references = [terminal.ask(f"Will step {n} work? {50 + n % 40}%") for n in range(parts)]
        for feature in features(references, full=full):
            for text in f"/forecast {feature.title}", *feature.setup:
                terminal.say(text)
            found.append(median(terminal.say(feature.line(n + 1)) for n in range(ROUNDS)))
        return found


def check_in_in_terminal(space: Workspace, questions: int) -> float:
    """The median time to list a check-in's questions in the chat, and answer them in one command."""
    with Store(space.store.db.path) as store:
        terminal = Terminal(space, store)
        references = [terminal.ask(f"Will goal {n} be met? #okr") for n in range(questions)]
        return median(
            terminal.say("/forecast check in okr", "Time to check in")
            + terminal.say("/forecast " + "; ".join(f"{name} {40 + n}%" for name in references))
            for n in range(ROUNDS)
        )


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
        before = [space.revisions() for space in spaces]
        times: list[list[float]] = [[] for _ in spaces]
        for n in range(REPLIES):
            text = (sentence if not exact else forecast if n % 3 else evidence)("yesno", new.dice)
            for space, own, taken in zip(spaces, cards, times, strict=True):
                taken.append(acked(space.people[n % 8].reply(own[n % 20], text)))
                time.sleep(0.03)
        for space, earlier in zip(spaces[1:], before[1:], strict=True):
            assert space.revisions() >= earlier + REPLIES, "some replies were not recorded"
        return [median(taken) for taken in times]


def while_busy(space: Workspace, card: Any, work: Callable[[], Any]) -> float:
    """The slowest acknowledgement of a forecast while other work runs."""
    work()
    slowest, end = 0.0, time.monotonic() + 3
    while time.monotonic() < end:
        slowest = max(slowest, acked(space.people[2].reply(card, forecast("yesno", space.dice))))
        time.sleep(0.02)
    space.settle()
    return slowest


def sustained(space: Workspace, cards: list[Any]) -> str:
    """Ten times Slack's cap on events."""
    dice, acks, start = space.dice, [], time.monotonic()
    revisions, statements = space.revisions(), 0
    for n in range(events := round(LOAD_RATE * LOAD_SECONDS)):
        time.sleep(max(0, start + n / LOAD_RATE - time.monotonic()))
        text = dice.choices((forecast("yesno", dice), evidence("yesno", dice), "sounds right"), (2, 1, 2))[0]
        acks.append(acked(dice.choice(space.people).reply(dice.choice(cards), text)))
        if text != "sounds right":
            statements += 1
    rate, backlog = events / (time.monotonic() - start) * 3600, space.store.outbox.backlog()[0]
    space.settle(6)
    assert space.revisions() >= revisions + statements, "some replies were not recorded"
    return f"{rate:,.0f} an hour; slowest ack {max(acks):.0f} ms; {backlog} jobs waiting at the end"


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
    team = space.store.questions.get(id_of(card)).latest.team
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
    return time.perf_counter() - start, megabytes_in(done.stderr.decode(), peak=True), done.stdout


def files(space: Workspace) -> dict[str, str]:
    """Export, import, the terminal and start-up."""
    cells, folder = {}, space.process.folder
    for form in "csv", "json":
        seconds, megabytes, output = process(space, "export", "--format", form)
        cells[f"Export {form.upper()}"] = f"{seconds:.1f} s, {megabytes:.0f} MB"
    (folder / "all.json").write_bytes(output)
    rows = ["channel,question,opened,closes,resolved_at,outcome,forecaster,at,probability"]
    life = "2020-01-01,2020-06-01,2020-06-01,yes"
    rows += [
        f"C1,Will {n // 40}?,{life},U{n % 13},2020-02-01T00:{n % 40:02}:00Z,0.{n % 89 + 10}"
        for n in range(40 * space.size.questions)
    ]
    (folder / "all.csv").write_text("\n".join(rows))
    for form in "csv", "json":
        seconds, megabytes, _ = process(space, "import", f"all.{form}", db=f"{form}.db")
        cells[f"Import {form.upper()}"] = f"{seconds:.1f} s, {megabytes:.0f} MB"
    ready = median(process(space, "chat")[0] for _ in range(5))
    lines = [f"{line(kind, space.dice)}" for kind in ["yesno"] * 100 for line in (forecast, evidence)]
    talking = process(space, "chat", text="\n".join(["/forecast Will it rain?", "prior 30%", *lines]))[0]
    start = time.perf_counter()
    with space.process:
        serving = time.perf_counter() - start
    return cells | {
        "`chat` ready": f"{ready:.2f} s",
        "A line in `chat`": f"{1000 * (talking - ready) / 202:.0f} ms",
        "`serve` ready": f"{serving:.2f} s",
    }
