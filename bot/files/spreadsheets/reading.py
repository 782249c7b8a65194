"""Reading a table with the options given, and working out better ones if those will not do."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from bot.files.recognising import read_text
from bot.files.spreadsheets import cells, fatebook, headings, plain
from bot.files.spreadsheets.names import Names
from bot.files.spreadsheets.options import ImportOptions
from bot.files.spreadsheets.past import PastQuestion
from bot.files.spreadsheets.table import Spreadsheet, letters, listed, shown, tidy
from bot.files.spreadsheets.times import Times
from bot.language.dates.zones import zone_named
from bot.store import Store
from bot.store.outbox import TERMINAL
from core.refusal import Refusal, require

FIELDS = (*headings.OF_A_QUESTION, *headings.OF_A_FORECAST, *headings.JOINING)

_FOUND_BY_NAME = (*plain.COLUMNS, "tags", *headings.JOINING)
_KNOWN = {letters(name) for name in (*plain.COLUMNS, *fatebook.COLUMNS)}
_SOMEONE = "someone"
_MOST_NEIGHBOURS, _LARGEST_NEIGHBOUR = 50, 20_000_000


class TableReading:
    """A table's `questions`, and a tally of what was `left_out`.

    Where the given options fall short, it reads with better `options`, and `advice` says why. Questions that
    were read in that way are only a trial.
    """

    def __init__(self, store: Store, path: Path, text: str, options: ImportOptions) -> None:
        self._store, self._path, self.options = store, path, options
        self.advice: list[str] = []
        self.left_out: Counter[str] = Counter()
        self.names, zone = Names(options.names), zone_named(options.zone or "UTC")
        if not zone:
            raise Refusal(f"{shown(options.zone or '')} is not a time zone, as `Europe/London` is.")
        self.zone, self._times = zone, list[Times]()
        self._check_options()
        self.said = self.asked = self._table(path, text)
        self.is_fatebook = not options.columns and fatebook.is_export(self.said)
        self.questions = self._read_fatebook() if self.is_fatebook else self._read_plain()

    @property
    def tables(self) -> list[Spreadsheet]:
        """The table of questions, and that of forecasts if it is another."""
        return list(dict.fromkeys((self.asked, self.said)))

    @property
    def used_zone(self) -> bool:
        """Whether any time named no zone."""
        return any(times.used_zone for times in self._times)

    def _check_options(self) -> None:
        options = self.options
        if options.channel:
            cells.channel(options.channel)
        if options.forecaster:
            Names(options.names).name(options.forecaster)
        for field in options.columns:
            require(field in FIELDS, f"`--column` has no field {shown(field)}. It has {', '.join(FIELDS)}.")

    def _table(self, path: Path, text: str) -> Spreadsheet:
        known = _KNOWN | set(map(letters, self.options.columns.values()))
        return Spreadsheet(tidy(path.name), text, lambda name: name in known or headings.is_familiar(name))

    def _times_of(self, table: Spreadsheet, columns: Collection[str]) -> Times:
        self._times.append(Times(table, columns, self.zone, self._store.clock(), self.options.dates))
        return self._times[-1]

    def _read_fatebook(self) -> list[PastQuestion]:
        needless = ", ".join(self.options.given("questions", "forecaster", "outcomes", "percent"))
        require(not needless, f"This is a Fatebook export, which is read as it is. Leave out {needless}.")
        self.said.choose({name: name for name in fatebook.COLUMNS})
        channel, times = (
            self.options.channel or self._advise_channel(),
            self._times_of(self.said, fatebook.TIMES),
        )
        reader = fatebook.Fatebook(self.said, times, self.names, channel, unshared=self.options.unshared)
        self.left_out = reader.left_out
        return reader.read()

    def _read_plain(self) -> list[PastQuestion]:
        require(
            self.options.columns or not self.said.places("entry_id") or self.said.places("forecaster"),
            "This is Oddsmith's CSV export, which is for spreadsheets and lacks the trail's statements. "
            "Import the JSON export instead: `oddsmith export --format json` or `/forecast export json`.",
        )
        self._choose_columns()
        if not self.options.channel and "channel" not in self.asked.columns:
            self._advise_channel()
        if "probability" in self.said.columns and not (
            "forecaster" in self.said.columns or self.options.forecaster
        ):
            advice = (
                f"No column seems to name the forecaster. Replace `{_SOMEONE}` with a name or Slack ID, "
                "or if one does, give `--column forecaster=HEADING` instead."
            )
            self._advise(advice, forecaster=_SOMEONE)
        times = [self._times_of(table, plain.TIMES) for table in self.tables]
        reader = plain.Plain(times[0], times[-1], self.names, self.options)
        percent = reader.probabilities.look_like_percentages and not self.options.percent
        if percent:
            advice = "The probabilities run above 1 with no % sign. `--percent` reads 40 as 40%, and 1 as 1%."
            self._advise(advice, percent=True)
        if usual := {} if self.options.skip_bad_rows else reader.outcomes.usual:
            advice = f"People and tools differ in what they mean by the outcomes {listed(map(shown, usual))}."
            self._advise(f"{advice} Check each `--outcome`.", outcomes={**self.options.outcomes, **usual})
        if percent or usual:
            reader = plain.Plain(times[0], times[-1], self.names, self.options)
        self.left_out = reader.left_out
        return reader.read()

    def _advise(self, advice: str, **better: Any) -> None:
        self.advice.append(advice)
        self.options = replace(self.options, **better)

    def _advise_channel(self) -> str:
        known = self._store.archive.channels_with_questions()
        channel = known[0] if len(known) == 1 else TERMINAL
        which = "what `oddsmith chat` shows" if channel == TERMINAL else "the one that has questions so far"
        advice = (
            f"The file names no channel. `--channel {tidy(channel)}` is {which}. For another, give its ID, "
            "which Slack shows at the foot of the channel's details."
        )
        self._advise(advice, channel=channel)
        return channel

    def _choose_columns(self) -> None:
        """Read the columns that were given or have their field's name, and guess at the rest."""
        given, guessed = self.options.columns, {}
        if not self.options.questions:
            guessed = self._choose(self.said, (*headings.OF_A_QUESTION, *headings.OF_A_FORECAST))
            if "question" not in self.said.columns:
                self._look_for_questions()
        if path := self.options.questions:
            self.asked = self._table(path, read_text(path))
            guessed = self._choose(self.asked, ("id", *headings.OF_A_QUESTION))
            guessed |= self._choose(self.said, ("question_id", *headings.OF_A_FORECAST))
        for field, heading in given.items():
            if heading and not any(field in table.columns for table in self.tables):
                joining = field in headings.JOINING and not path
                raise self._lacking(
                    f"`{field}` is for `--questions`." if joining else f"No heading is {shown(heading)}."
                )
        if guessed:
            advice = (
                "Check each `--column`. To read nothing for a field, give it no heading: `--column tags=`."
            )
            self._advise(f"{self._headings()}\n{advice}", columns={**given, **guessed})
        self._require_columns()

    def _choose(self, table: Spreadsheet, fields: Collection[str]) -> dict[str, str]:
        given = {field: heading for field, heading in self.options.columns.items() if field in fields}
        taken = set(map(letters, given.values()))
        chosen = {
            field: field for field in fields if field in _FOUND_BY_NAME and letters(field) not in taken
        } | given
        if given.get("probability") == "":
            chosen = {field: chosen[field] for field in chosen if field not in ("forecaster", "at")}
        table.choose(chosen)
        if not table.unread() or all(
            table.columns.get(field) and field not in given for field in plain.COLUMNS[1:]
        ):
            return {}
        guessed = headings.guess(table, set(fields) - table.columns.keys() - given.keys())
        table.choose(chosen | guessed)
        return guessed

    def _look_for_questions(self) -> None:
        """If the forecasts name their questions by ID, advise a file beside them that has those questions."""
        self._choose(self.said, ("question_id", *headings.OF_A_FORECAST))
        if not (column := self.said.columns.get("question_id")):
            raise self._lacking(
                "The file has no header that Oddsmith knows: no column seems to hold the question."
            )
        cause = f"{self.said.name} names its questions only by {shown(column)}."
        ids = {row["question_id"] for row in self.said}
        for path in sorted(self._path.parent.glob("*.[ct]sv"))[:_MOST_NEIGHBOURS]:
            with suppress(OSError, Refusal):
                if path.is_file() and path.name.isprintable() and self._has_questions(path, ids):
                    return self._advise(f"{cause} {path.name} seems to hold them.", questions=path)
        raise self._lacking(
            f"{cause} Add `--questions FILE`, with the UTF-8 file that has their titles and outcomes."
        )

    def _has_questions(self, path: Path, ids: set[str]) -> bool:
        if path.stat().st_size > _LARGEST_NEIGHBOUR:
            return False
        table = self._table(path, read_text(path))
        self._choose(table, ("id", "question"))
        return len(table.columns) == 2 and any(row["id"] in ids for row in table)

    def _require_columns(self) -> None:
        needed = [(self.asked, "question")]
        if self.asked is not self.said:
            needed += [(self.asked, "id"), (self.said, "question_id"), (self.said, "probability")]
        elif "forecaster" in self.said.columns or self.options.forecaster:
            needed += [(self.said, "probability")]
        for table, field in needed:
            if field not in table.columns:
                raise self._lacking(f"{table.name} lacks `{field}`.")
        if self.asked is self.said and self.said.columns.keys() <= {"question", "channel"}:
            raise self._lacking(f"{self.said.name} has no column with a date, an outcome or a probability.")

    def _headings(self) -> str:
        return "\n".join(
            f"The headings of {table.name} are: {listed(map(shown, filter(None, table.header))) or 'none'}."
            for table in self.tables
        )

    def _lacking(self, cause: str) -> Refusal:
        return Refusal(
            f"{cause}\n{self._headings()}\n"
            "Say which holds what, as in `--column question=HEADING --column probability=HEADING`. "
            f"The fields are {', '.join(FIELDS)}."
        )
