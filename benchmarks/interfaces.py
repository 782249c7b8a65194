"""How fast each interface answers, on a small and a large workspace: `python -m benchmarks.interfaces`.

It prints the tables of docs/speed.md, and fails if anything that it times is refused.
"""

import compileall
import gc
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import click

from benchmarks import actions, routine, timing
from benchmarks.actions import ROUNDS, for_a_file
from benchmarks.timing import Timing, against_the_floor, process, timed, while_busy
from benchmarks.workspace import ASKS, LARGE, SMALL, Workspace, id_of, workspace
from core import limits

GOALS = {
    "exact": ("Median ack of an exact line, against a do-nothing Bolt app", "2×"),
    "sentence": ("The same for a sentence", "8×"),
    "ack": ("Slowest ack at the limits", "300 ms"),
    "drawing": ("Slowest drawing or resolution at the limits", "0.5 s"),
    "export": ("A channel's export, with 9× the entries", "10× the time"),
    "import": ("JSON import of the large workspace", "250 MB"),
    "report": ("A year's report for a busy channel", "5 s"),
    "memory": ("A serving process, with the model loaded", "Under 500 MB, flat"),
}
LOAD_ROUNDS = 4


@dataclass
class Run:
    """The two workspaces, and what has been measured toward the goals."""

    small: Workspace
    large: Workspace
    goals: dict[str, str] = field(default_factory=dict)
    at_limits: dict[str, Timing] = field(default_factory=dict)

    def print_goals(self) -> None:
        """The rows of the sections that have run."""
        if self.at_limits:
            ack, acked = max((each.slowest, name) for name, each in self.at_limits.items())
            finished, drawn = max((each.finished, name) for name, each in self.at_limits.items())
            self.goals |= {"ack": f"{ack:.0f} ms: {acked}", "drawing": f"{finished / 1000:.2f} s: {drawn}"}
        rows = [(name, self.goals[key], goal) for key, (name, goal) in GOALS.items() if key in self.goals]
        table(["Measure", "Result", "Goal"], rows)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print Markdown."""
    for row in head, ["---"] * len(head), *rows:
        print("| " + " | ".join(row) + " |")
    print()
    sys.stdout.flush()


def _ratio(ours: float, theirs: float, unit: str) -> str:
    return f"{ours / theirs:.1f}×: {ours:.2f} {unit} against {theirs:.2f}"


def _slowest(timings: Sequence[Timing]) -> str:
    if not timings:
        return ""
    return f"{max(each.ack for each in timings):.0f} / {max(each.finished for each in timings):.0f}"


def commands(run: Run) -> None:
    """Whole processes: starting, export and import."""
    in_turn = [
        [process(run.small, name, db="chat.db")[0] for name in ("numpy", "--help", "chat")] for _ in range(9)
    ]
    numpy, usage, chat = map(median, zip(*in_turn, strict=True))
    small, large = timing.files(run.small), timing.files(run.large)
    run.goals["import"] = large["Import JSON"]
    rows = [(name, small[name], large[name]) for name in small]
    rows.append(("`--help`, against importing numpy", _ratio(usage, numpy, "s"), ""))
    rows.append(("`chat` from start to exit, against the same", _ratio(chat, numpy, "s"), ""))
    table(["Command", "Small", "Large"], rows)


def acks(run: Run) -> None:
    """Replies against a Bolt app that does nothing."""
    large, folder = run.large, run.large.process.folder
    with large.process:
        large.settle()
        floor, new, used = against_the_floor(folder, "http", large)
        socket_floor, socket_new = against_the_floor(folder, "socket", None)
        talk_floor, talk_new, talk_used = against_the_floor(folder, "http", large, exact=False)
    run.goals |= {"exact": _ratio(new, floor, "ms"), "sentence": _ratio(talk_new, talk_floor, "ms")}
    found = {
        "An exact line, in Socket Mode": _ratio(socket_new, socket_floor, "ms"),
        "An exact line, in the large workspace": _ratio(used, floor, "ms"),
        "A sentence, in the large workspace": _ratio(talk_used, talk_floor, "ms"),
    }
    table(["Median ack", "Against a do-nothing Bolt app"], found.items())


def kinds(run: Run) -> None:
    """Everyday actions on each kind of question, and in a channel. A cell has the slowest kind's figures."""
    columns = []
    for space, is_full in (run.small, False), (run.large, False), (run.large, True):
        found, channel = defaultdict[str, list[Timing]](list), space.channels[0]
        cards = {k: space.at_limits(k, 4 * ROUNDS) if is_full else space.ordinary(k, channel) for k in ASKS}
        with space.process:
            space.settle()
            for kind, card in cards.items():
                for action in actions.on_question(space, kind, card):
                    found[action.name].append(timed(space, action))
                    if is_full:
                        run.at_limits[f"{action.name} ({kind})"] = found[action.name][-1]
            for action in () if is_full else actions.on_channel(space):
                found[action.name].append(timed(space, action))
        columns.append(found)
    rows = [[name, *(_slowest(found.get(name, [])) for found in columns)] for name in columns[0]]
    table(["Ack / finished, ms", "Small", "Large", "At the limits"], rows)


def features(run: Run) -> None:
    """Scales, repeats, links, formulas and decisions, through each interface."""
    cells = defaultdict[str, defaultdict[str, list[str]]](lambda: defaultdict(list))
    for space, full in (run.small, False), (run.large, False), (run.large, True):
        parts = limits.PARTS if full else 4
        ana, channel = space.people[0], space.channels[-1]
        steps = [space.ask(f"Will step {n} work? {50 + n % 40}%", channel, []) for n in range(parts)]
        chosen = list(actions.features([f"Q{id_of(card)}" for card in steps], full=full))
        cards = [space.ask(each.title, channel, [(ana, line) for line in each.setup]) for each in chosen]
        with space.process:
            space.settle()
            for feature, card in zip(chosen, cards, strict=True):
                for action in actions.in_slack(space, feature, card):
                    found = timed(space, action)
                    cells[feature.name][action.name].append(f"{found.finished:.0f}")
                    if full:
                        run.at_limits[f"{feature.name} ({action.name.lower()})"] = found
        for feature, taken in zip(chosen, timing.features_in_terminal(space, parts, full=full), strict=True):
            cells[feature.name]["Terminal"].append(f"{taken:.0f}")
    rows = [[name, *map(" · ".join, row.values())] for name, row in cells.items()]
    table(["Finished, ms: small · large · limits", *cells[feature.name]], rows)


def weekly(run: Run) -> None:
    """Similar questions, check-ins, recurring questions and anonymous rounds."""
    columns = []
    for space, goals in (run.small, 5), (run.large, limits.QUESTIONS_PER_CHECK_IN):
        found = defaultdict[str, list[Timing]](list)
        todo = [*routine.similar(space), *routine.check_in(space, goals), *routine.series(space)]
        todo += [*routine.anonymous(space, "yesno"), *routine.anonymous(space, "date")]
        with space.process:
            space.settle()
            for action in todo:
                found[action.name].append(timed(space, action))
        column = {name: _slowest(timings) for name, timings in found.items()}
        columns.append(
            column | {"Check-in in the terminal": f"{timing.check_in_in_terminal(space, goals):.0f}"}
        )
    small, large = columns
    table(["Ack / finished, ms", "Small", "Large"], [(name, small[name], large[name]) for name in small])


def files(run: Run) -> None:
    """A year's report and export, for a quiet channel, a busy one, and one with very many questions."""
    space, rows = run.large, []
    quiet, busy = space.slack.channel("quiet"), space.channels[1]
    space.fill([quiet], round(space.size.questions / space.size.channels / 9))
    channels = quiet, busy, space.archive
    with space.process:
        space.settle()
        reports, exports = (
            [timed(space, for_a_file(space, each, text)).finished / 1000 for each in channels]
            for text in ("report", "export")
        )
    for channel, report, export in zip(channels, reports, exports, strict=True):
        seconds, megabytes, page = process(space, "report", "--channel", channel.id)
        assert b"Question by question" in page
        size = (
            f"{len(space.store.catalogue.find([channel.id])):,} questions, {space.entries(channel):,} entries"
        )
        rows.append((size, f"{report:.2f} s", f"{seconds:.2f} s, {megabytes:.0f} MB", f"{export:.2f} s"))
    table(["Channel", "`/forecast report`", "`oddsmith report`", "`/forecast export`"], rows)
    growth = space.entries(busy) / space.entries(quiet)
    run.goals["export"] = f"{exports[1] / exports[0]:.1f}× the time, for {growth:.1f}× the entries"
    run.goals["report"] = f"{reports[1]:.1f} s"


def load(run: Run) -> None:
    """Acknowledgements and memory while the server is busy, with both models and the charts loaded."""
    space = run.large
    ana, channel, archive = space.people[0], space.channels[0], space.archive
    plain = [space.ordinary("yesno", each) for each in space.channels for _ in range(5)]
    chart = f"Q{id_of(space.at_limits('yesno', 2))} chart"
    work = {"a summary": "digest now", "an export": "export json", "a chart": chart, "a report": "report"}
    with space.process:
        busy = {"the catch-up after a start": while_busy(space, plain[0], lambda: None)}
        for name, text in work.items():
            busy[name] = while_busy(space, plain[0], lambda text=text: ana.command(channel, text))
        busy["a search for similar questions"] = while_busy(space, plain[0], lambda: routine.ask_anew(space))
        memory = []
        for _ in range(LOAD_ROUNDS):
            for where, text in (channel, chart), (channel, "report"), (archive, "report"):
                timed(space, for_a_file(space, where, text)._replace(rounds=1))
            timed(space, actions.Action("Asking", lambda: routine.ask_anew(space), rounds=20))
            sustained = timing.sustained(space, plain)
            memory.append(f"{space.megabytes():.0f}")
        run.goals["memory"] = (
            f"{', '.join(memory)} MB after each round; peak {space.megabytes(peak=True):.0f}"
        )
        rows = [(f"Slowest ack during {name}", f"{ms:.0f} ms") for name, ms in busy.items()]
        rows += [
            ("Sustained load", sustained),
            ("50 forecasts on one card in 10 s", timing.burst(space, plain[1])),
        ]
    table(["Under load", "Result"], rows)


SECTIONS = {section.__name__: section for section in (commands, acks, kinds, features, weekly, files, load)}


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
        for space in small, large:
            space.fill(space.channels, space.size.questions)
        run = Run(small, large)
        for name, section in SECTIONS.items():
            if name in sections or not sections:
                print(f"## {name}, after {time.monotonic() - start:.0f} s", end="\n\n")
                section(run)
    print(f"## Goals, after {time.monotonic() - start:.0f} s", end="\n\n")
    run.print_goals()


if __name__ == "__main__":
    main()
