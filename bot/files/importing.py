"""`oddsmith import`: tell what a file is, bring in all of it or none, and say what happened."""

import io
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from tempfile import TemporaryFile
from typing import TextIO

from bot.files.own_json import document
from bot.files.own_json.restoring import Restore
from bot.files.recognising import is_json, opened
from bot.files.spreadsheets.merging import Merge
from bot.files.spreadsheets.options import ImportOptions
from bot.files.spreadsheets.past import SAME_QUESTION
from bot.files.spreadsheets.reading import TableReading
from bot.files.spreadsheets.table import listed, shown, tidy
from bot.store import Store
from bot.store.outbox import TERMINAL
from bot.store.staging import staging
from bot.views.words.figures import count
from core.refusal import Refusal, require

Progress = Callable[[int, int], None]

_CHANNEL_ID = re.compile(f"[CGD][A-Z0-9]+|{TERMINAL}")
_START = 1_000_000
_REMARKS = {
    "known": "Already here: {:,} of the file's forecasts.",
    "known questions": "Already here: {:,} of the file's questions.",
    "deleted": "Questions left out, because they were deleted here after the file was made: {:,}.",
    "late": "Not counted, because made at or after the close or the resolution: {:,}.",
    "repeated": "Left out, because they repeat another row: {:,}.",
    "hidden": "Left out, because Fatebook hid them from whoever exported the file: {:,}.",
    "unshared": "Questions left out, because the file marks them as shared with nobody: {:,}. "
    "`--unshared` imports them too, for the whole channel to see.",
    "crowd": "Left out, because they are Metaculus's pooled forecasts and nobody's own: {:,}.",
    "known at deadline": "Outcomes with no date, taken as known at the deadline: {:,}.",
    "known afterwards": "Outcomes with no date and no past deadline, taken as known a day after "
    "the question's last date, or else now: {:,}.",
    "asked late": "Questions asked after their deadline, which is therefore not used: {:,}.",
    "undated": "Questions with no opening time, taken to open a day before they end, or else now: {:,}.",
    "untimed": "Questions whose forecasts have no time, and are taken as made at the opening: {:,}.",
    "early": "Questions that now open at their first forecast, which came before their opening time: {:,}.",
    "split": "Multiple-choice questions that became a yes/no question for each option: {:,}.",
    "renamed": "Earlier forecasts that now belong to a Slack user: {:,}.",
    "appended": "Added after what has been said in Slack, where the team's history is not rewritten: {:,}.",
}


def import_file(store: Store, path: Path, options: ImportOptions, progress: Progress) -> str:
    """Import a plain CSV, a Fatebook export or our own JSON, and return a summary. Nothing is posted."""
    with opened(path) as file:
        start = file.read(_START)
        if is_json(tidy(path.name), start):
            return _import_json(store, start, file, options, progress)
        text = start + file.read()
    reading = TableReading(store, path, text, options)
    with staging(store) as staged:
        merge = Merge(store, staged, reading.names, reading.zone.key)
        merge.stage(reading.questions, progress)
        for question, fault in merge.refused:
            reading.asked.faults.add(fault)
            reading.asked.faults.also(question.rows, SAME_QUESTION)
            reading.said.faults.also(question.forecast_rows, SAME_QUESTION)
        _require_sound(reading, path, anything_left=len(reading.questions) > len(merge.refused))
        with staged.landing():
            merge.follow_up()
    return "\n".join(_summary(reading, merge.tally))


def _faults(reading: TableReading, heading: str) -> list[str]:
    """Each table's faults, under a heading that has places for its name and the number of rows."""
    return [
        line
        for table in reading.tables
        if table.faults.rows
        for line in (
            heading.format(name=table.name, rows=count(len(table.faults.rows), "row")),
            *table.faults.report(),
        )
    ]


def _require_sound(reading: TableReading, path: Path, *, anything_left: bool) -> None:
    """Refuse a file that needs other options or has faults, and give the command that would import it."""
    options, faults = reading.options, _faults(reading, "{rows} of {name} cannot be imported:")
    skippable = anything_left and not any(table.faults.unreadable for table in reading.tables)
    if not reading.advice and (not faults or (options.skip_bad_rows and skippable)):
        return
    lines = ["Nothing was imported.", *reading.advice, *faults]
    if faults and skippable:
        command = replace(options, skip_bad_rows=True).command(path)
        lines += ["Mend those rows, or import the rest with:", "", f"    {command}"]
    elif reading.advice:
        lead = "Once those are mended, this" if faults else "This"
        lines += [f"{lead} will probably work:", "", f"    {options.command(path)}"]
    raise Refusal("\n".join(lines))


def _summary(reading: TableReading, tally: Counter[str]) -> list[str]:
    lines = _counts(tally + reading.left_out, count(tally["forecasts"], "forecast"))
    lines += _faults(reading, "Skipped {rows} of {name}:")
    if not reading.is_fatebook and (unread := [name for table in reading.tables for name in table.unread()]):
        lines.append(f"Columns that were not read: {listed(map(shown, unread))}.")
        if "probability" not in reading.said.columns:
            lines.append(
                "If they hold people's forecasts, import again for each, "
                "with `--column probability=HEADING --forecaster NAME`."
            )
    if reading.used_zone:
        advice = "" if reading.options.zone else " `--zone` gives another."
        lines.append(f"Times with no zone were taken to be in {reading.zone.key}.{advice}")
    if unmapped := reading.names.unmapped():
        lines.append(
            f"Kept as names: {listed(unmapped)}. To give them Slack IDs, import again with `--names`."
        )
    if odd := sorted(filterfalse(_CHANNEL_ID.fullmatch, {each.channel for each in reading.questions})):
        lines.append(f"Not Slack channel IDs, so only exports will show their questions: {listed(odd)}.")
    return lines


def _import_json(store: Store, start: str, rest: TextIO, options: ImportOptions, progress: Progress) -> str:
    with TemporaryFile() as spare, staging(store) as staged:
        export = document.read((io.StringIO(start), rest), spare)
        needless = ", ".join(f"`{flag}`" for flag in replace(options, unshared=False).given())
        require(
            not needless,
            f"A JSON export has its own channels and people, and is imported whole. Leave out {needless}.",
        )
        restore = Restore(store, staged, export, spare)
        restore.run(progress)
    lines = _counts(restore.tally, count(restore.tally["entries"], "entry", "entries"))
    if restore.moved:
        moves = listed(f"Q{old} is now Q{new}" for old, new in restore.moved.items())
        lines.append(f"Renumbered, because their numbers were taken: {moves}.")
    if restore.foreign:
        lines.append("The file is from another Slack workspace, so its cards and summaries were left out.")
    return "\n".join(lines)


def _counts(tally: Counter[str], contents: str) -> list[str]:
    updated = f", and updated {count(tally['updated'], 'question')}" if tally["updated"] else ""
    added = f"Imported {count(tally['questions'], 'question')} and {contents}{updated}."
    remarks = [remark.format(tally[name]) for name, remark in _REMARKS.items() if tally[name]]
    return [added if tally["questions"] or updated else "Nothing new to import.", *remarks]
