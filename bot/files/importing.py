"""`oddsmith import`: tell what a file is, bring in all of it or none, and say what happened."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import filterfalse
from pathlib import Path

from bot.files.own_json import document
from bot.files.own_json.restoring import Restore
from bot.files.spreadsheets import cells, fatebook, plain
from bot.files.spreadsheets.merging import Merge
from bot.files.spreadsheets.names import Names
from bot.files.spreadsheets.past import PastQuestion
from bot.files.spreadsheets.table import Spreadsheet, read_text, shown
from bot.files.spreadsheets.times import Times
from bot.language.dates.zones import zone_named
from bot.store import Store
from bot.store.outbox import TERMINAL
from bot.store.staging import staging
from bot.views.words.figures import count
from core.refusal import Refusal, require

Progress = Callable[[int, int], None]

_CHANNEL_ID = re.compile(f"[CGD][A-Z0-9]+|{TERMINAL}")
_MOST_LISTED = 30
_REMARKS = {
    "known": "Already here: {:,} of the file's forecasts.",
    "known questions": "Already here: {:,} of the file's questions.",
    "deleted": "Questions left out, because they were deleted here after the file was made: {:,}.",
    "late": "Not counted, because made at or after the close or the resolution: {:,}.",
    "repeated": "Left out, because they repeat another row: {:,}.",
    "hidden": "Left out, because Fatebook hid them from whoever exported the file: {:,}.",
    "unshared": "Questions left out, because the file marks them as shared with nobody: {:,}. "
    "`--unshared` imports them too, for the whole channel to see.",
    "early": "Questions that now open at their first forecast, which came before their opening time: {:,}.",
    "split": "Multiple-choice questions that became a yes/no question for each option: {:,}.",
    "renamed": "Earlier forecasts that now belong to a Slack user: {:,}.",
    "appended": "Added after what has been said in Slack, where the team's history is not rewritten: {:,}.",
}


def import_file(
    store: Store,
    path: Path,
    *,
    channel: str | None,
    names: Path | None,
    zone: str | None,
    progress: Progress,
    unshared: bool = False,
) -> str:
    """Import a plain CSV, a Fatebook export or our own JSON, and return a summary. Nothing is posted."""
    text = read_text(path)
    require(text.strip(), f"{path.name} is empty.")
    if re.match(r"\s*(\{|\[\s*[{\]])", text):
        require(
            not (channel or names or zone),
            "A JSON export has its own channels and people. Leave out `--channel`, `--names` and `--zone`.",
        )
        export = document.read(text)
        del text  # a large file need not be held twice
        return _import_json(store, export, progress)
    channel, people, local_zone = channel and cells.channel(channel), Names(names), zone_named(zone or "UTC")
    if not local_zone:
        raise Refusal(f"{shown(zone or '')} is not a time zone, as `Europe/London` is.")
    table = _table(text)
    times = Times(table, (*plain.TIMES, *fatebook.TIMES), local_zone, store.clock())
    questions, left_out = _read(table, times, people, channel, unshared=unshared)
    with staging(store) as staged:
        merge = Merge(store, staged, people, local_zone.key)
        merge.stage(questions, progress)
        with staged.landing():
            merge.follow_up()
    lines = _counts(merge.tally + left_out, count(merge.tally["forecasts"], "forecast"))
    if times.used_zone:
        advice = "" if zone else " `--zone` gives another."
        lines.append(f"Times with no zone were taken to be in {local_zone.key}.{advice}")
    if unmapped := people.unmapped():
        lines.append(
            f"Kept as names: {_listed(unmapped)}. To give them Slack IDs, import again with `--names`."
        )
    if odd := sorted(filterfalse(_CHANNEL_ID.fullmatch, {question.channel for question in questions})):
        lines.append(f"Not Slack channel IDs, so only exports will show their questions: {_listed(odd)}.")
    return "\n".join(lines)


def _import_json(store: Store, export: document.Document, progress: Progress) -> str:
    with staging(store) as staged:
        restore = Restore(store, staged, export)
        restore.run(progress)
    lines = _counts(restore.tally, count(restore.tally["entries"], "entry", "entries"))
    if restore.moved:
        moves = _listed(f"Q{old} is now Q{new}" for old, new in restore.moved.items())
        lines.append(f"Renumbered, because their numbers were taken: {moves}.")
    if restore.foreign:
        lines.append("The file is from another Slack workspace, so its cards and summaries were left out.")
    return "\n".join(lines)


def _table(text: str) -> Spreadsheet:
    """The text as whichever layout its header is nearest to."""
    layouts = Spreadsheet(text, (*plain.COLUMNS, "entry_id")), Spreadsheet(text, fatebook.COLUMNS)
    table = max(layouts, key=lambda table: len(table.columns))
    require(
        "entry_id" not in table.columns or "forecaster" in table.columns,
        "This is Oddsmith's CSV export, which is for spreadsheets and lacks the trail's statements. "
        "Import the JSON export instead: `oddsmith export --format json` or `/forecast export json`.",
    )
    require(
        len(table.columns) >= 3,
        "The file has no header that Oddsmith knows. It reads its own JSON, Fatebook's exports, "
        f"and a CSV with the columns `{','.join(plain.COLUMNS)}`.",
    )
    return table


def _read(
    table: Spreadsheet, times: Times, names: Names, channel: str | None, *, unshared: bool
) -> tuple[list[PastQuestion], Counter[str]]:
    """A table's questions, and a tally of what was left out."""
    if table.columns.isdisjoint(fatebook.COLUMNS):
        return plain.read(table, times, names, channel), Counter()
    if not channel:
        raise Refusal("A Fatebook export names no channel. Give one, as in `--channel C0123456789`.")
    reader = fatebook.Fatebook(table, times, names, channel, unshared=unshared)
    return reader.read(), reader.left_out


def _counts(tally: Counter[str], contents: str) -> list[str]:
    updated = f", and updated {count(tally['updated'], 'question')}" if tally["updated"] else ""
    added = f"Imported {count(tally['questions'], 'question')} and {contents}{updated}."
    remarks = [remark.format(tally[name]) for name, remark in _REMARKS.items() if tally[name]]
    return [added if tally["questions"] or updated else "Nothing new to import.", *remarks]


def _listed(items: Iterable[str]) -> str:
    listed = list(items)
    rest = len(listed) - _MOST_LISTED
    return ", ".join(listed[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")
