"""Fatebook's exports: a row for each forecast, with display names, zoneless times and no IDs."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from bot.blocks import clip
from bot.files.spreadsheets import cells
from bot.files.spreadsheets.names import Names
from bot.files.spreadsheets.past import NO_ASKER, SAME_QUESTION, Call, PastQuestion, require_agreement, source
from bot.files.spreadsheets.table import Spreadsheet, SpreadsheetRow, tidy
from bot.files.spreadsheets.times import Times
from core import limits
from core.statements import Chance, Outcome, Shares

TITLE, OPTION = "Question title", "Multiple choice option"
FORECASTER, FORECAST, FORECAST_AT = "Forecast created by", "Forecast (scale = 0-1)", "Forecast created at"
ASKER, OPENED, CLOSES = "Question created by", "Question created at", "Question resolve by"
NOTES, TAGS, TOURNAMENT = "Question notes", "Question tags", "Tournament name"
SHARED_WITH, PUBLIC = "Question shared with", "Question shared publicly"
_RESOLUTION = ("Resolution", "Resolved at")
_OLD_RESOLUTION = ("Question resolution", "Question resolved at")

_NEEDED = (TITLE, FORECASTER, FORECAST, FORECAST_AT, ASKER, OPENED, CLOSES)
COLUMNS = (*_NEEDED, OPTION, NOTES, TAGS, TOURNAMENT, SHARED_WITH, PUBLIC, *_RESOLUTION, *_OLD_RESOLUTION)
TIMES = (FORECAST_AT, OPENED, CLOSES, _RESOLUTION[1], _OLD_RESOLUTION[1])

_Key = tuple[str, str, float | None]
_ByOption = dict[str, tuple[SpreadsheetRow, PastQuestion]]
_ROUNDING = 0.02
"""How far from 100% someone's options can add up, and still be meant as the whole."""


def is_export(table: Spreadsheet) -> bool:
    """Whether a table has most of the headings that only Fatebook writes."""
    return sum(bool(table.places(heading)) for heading in _NEEDED) > len(_NEEDED) / 2


class Fatebook:
    """Reads one export into a channel. Questions that it marks as `unshared` are only read if asked for.

    It counts what it has `left_out`: those, and the forecasts that were hidden from whoever made the file.
    """

    def __init__(
        self, table: Spreadsheet, times: Times, names: Names, channel: str, *, unshared: bool
    ) -> None:
        self._table, self._times, self._names, self._channel = table, times, names, channel
        is_old = _OLD_RESOLUTION[0] in table.columns
        self._outcome, self._resolved = _OLD_RESOLUTION if is_old else _RESOLUTION
        table.require((*_NEEDED, self._outcome, self._resolved), "a Fatebook export")
        self._unshared = unshared
        self.left_out: Counter[str] = Counter()

    def read(self) -> list[PastQuestion]:
        """The questions, each known by its title, asker and creation time, except those with a fault."""
        faults, private = self._table.faults, set()
        found: dict[_Key, _ByOption] = defaultdict(dict)
        rows: dict[_Key, list[int]] = defaultdict(list)
        for row in self._table:
            opened = None if row.shifted else faults.attempt(self._times.past_moment, row, OPENED)
            key = faults.attempt(row.required, TITLE, tidy) or "", tidy(row[ASKER]), opened
            if not (self._unshared or row.shifted) and faults.attempt(self._is_private, row):
                private.add(key)
                continue
            rows[key].append(row.number)
            if not row.shifted:
                self._read_row(row, key, found[key])
        unplaced = {title for title, _, opened in rows if opened is None}
        questions = []
        for (title, asker, opened), numbers in rows.items():
            if title in unplaced or not faults.rows.isdisjoint(numbers):
                faults.also(numbers, SAME_QUESTION)
            else:
                options = {option: each for option, (_, each) in found[title, asker, opened].items()}
                questions.append(_together(title, asker, options, numbers))
        self.left_out["unshared"] = len(private - rows.keys())
        return questions

    def _read_row(self, row: SpreadsheetRow, key: _Key, options: _ByOption) -> None:
        attempt, (title, asker, opened), option = self._table.faults.attempt, key, tidy(row[OPTION])
        facts, call = self._facts(row), self._call(row)
        if asker:
            attempt(row.required, ASKER, self._names.name)
        if facts[self._outcome]:
            attempt(self._times.past_moment, row, self._resolved)
        if opened is None or row.number in self._table.faults.rows:
            return
        if option not in options:
            options[option] = row, self._question(row, title, asker, opened, option)
        first, question = options[option]
        attempt(require_agreement, first, self._facts(first), row, facts)
        question.rows.append(row.number)
        if call:
            question.calls.append(call)
        else:
            self.left_out["hidden"] += 1
            question.hidden = True

    def _is_private(self, row: SpreadsheetRow) -> bool:
        """A tournament's export has no columns on sharing, so it marks nothing."""
        marked = not self._table.columns.keys().isdisjoint((SHARED_WITH, PUBLIC))
        return marked and cells.is_blank(row[SHARED_WITH]) and not row.optional(PUBLIC, cells.is_true)

    def _facts(self, row: SpreadsheetRow) -> dict[str, object]:
        attempt = self._table.faults.attempt
        return {
            CLOSES: attempt(self._times.deadline, row, CLOSES),
            self._outcome: attempt(row.optional, self._outcome, cells.answer),
            self._resolved: attempt(self._times.deadline, row, self._resolved),
        }

    def _question(
        self, row: SpreadsheetRow, title: str, asker: str, opened: float, option: str
    ) -> PastQuestion:
        times, outcome = self._times, row.optional(self._outcome, cells.answer)
        closes, resolved_at = times.deadline(row, CLOSES), None
        if outcome:  # Fatebook's own import can date a resolution before the question
            resolved_at = max(opened, times.past(row, self._resolved, times.deadline(row, self._resolved)))
        suffix = f" — {clip(option, limits.TITLE_LENGTH // 2)}" if option else ""
        return PastQuestion(
            rows=[],
            channel=self._channel,
            source=source(title, asker, option),
            title=clip(title, limits.TITLE_LENGTH - len(suffix)) + suffix,
            opened=opened,
            closes=closes,
            outcome=outcome,
            resolved_at=resolved_at,
            calls=[],
            asker=self._names.met[row.required(ASKER, self._names.name)] if asker else NO_ASKER,
            tags=cells.tags([*row[TAGS].split(";"), row[TOURNAMENT]]),
            notes=row[NOTES] or None,
        )

    def _call(self, row: SpreadsheetRow) -> Call | None:
        """The row's forecast, unless it is hidden or has a fault."""
        if cells.is_blank(row[FORECAST]) and cells.is_blank(row[FORECASTER]):
            return None
        attempt = self._table.faults.attempt
        name = (
            attempt(row.required, FORECASTER, self._names.name)
            if row[FORECASTER]
            else self._names.name("Anonymous")
        )
        chance, at = (
            attempt(row.required, FORECAST, cells.chance),
            attempt(self._times.past_moment, row, FORECAST_AT),
        )
        if name is None or chance is None or at is None:
            return None
        p = round(chance.p, 12)  # 99.9% is exported as 0.9990000000000001
        return Call(self._names.met[name], source(name.casefold()), at, Chance(p=p))


def _together(title: str, asker: str, options: dict[str, PastQuestion], rows: list[int]) -> PastQuestion:
    """A yes/no question; or the options of a multiple choice, as one question if they exclude each other."""
    if list(options) == [""]:
        return options[""]
    names = sorted(options)
    parts = [options[name] for name in names]
    whole = replace(parts[0], source=source(title, asker, "", "choice"), rows=rows, calls=[], parts=parts)
    totals, outcomes = _totals(parts), [part.outcome for part in parts]
    exclusive = set(outcomes) in ({None}, {"ambiguous"}, {"no"}, {"yes", "no"}) and outcomes.count("yes") <= 1
    if not exclusive or len(parts) < 2 or max(totals, default=1) > 1 + _ROUNDING:
        return whole
    if min(totals, default=1) < 1 - _ROUNDING or set(outcomes) == {"no"}:
        names.append("None of these" if "other" in map(str.casefold, names) else "Other")
    short = all(0 < len(name) <= limits.OPTION_LENGTH for name in names)
    if not short or not len(set(map(str.casefold, names))) == len(names) <= limits.OPTIONS:
        return whole
    return replace(
        whole,
        title=clip(title, limits.TITLE_LENGTH),
        options=tuple(names),
        outcome=_winner(outcomes),
        resolved_at=max((part.resolved_at for part in parts if part.resolved_at is not None), default=None),
        hidden=any(part.hidden for part in parts),
        calls=list(_calls(parts, len(names))),
    )


def _winner(outcomes: list[Outcome | None]) -> Outcome | None:
    """The outcome of a choice. If every option resolved no, the added "Other" option has won."""
    return [*outcomes, "yes"].index("yes") if "no" in outcomes else outcomes[0]


def _in_order(parts: Sequence[PastQuestion]) -> list[tuple[Call, int, float]]:
    """Each person's forecasts in turn, oldest first, with the option and the probability."""
    said = [
        (c, k, c.belief.p) for k, part in enumerate(parts) for c in part.calls if type(c.belief) is Chance
    ]
    return sorted(said, key=lambda item: (item[0].source, item[0].at))


def _totals(parts: Sequence[PastQuestion]) -> list[float]:
    """What each person's last forecasts add up to."""
    people = groupby(_in_order(parts), key=lambda item: item[0].source)
    return [math.fsum({option: p for _, option, p in own}.values()) for _, own in people]


def _calls(parts: Sequence[PastQuestion], options: int) -> Iterator[Call]:
    """A whole forecast each time that someone changed an option."""
    views: dict[str, dict[int, float]] = defaultdict(dict)
    for (who, mark, at), changes in groupby(_in_order(parts), key=lambda item: item[0][:3]):
        views[mark] |= {option: p for _, option, p in changes}
        yield Call(who, mark, at, _shares(views[mark], options))


def _shares(stated: dict[int, float], options: int) -> Shares:
    """Options with no number share what is left. Then all are scaled to 100%.

    >>> _shares({0: 0.5}, 3).shares
    (0.5, 0.25, 0.25)
    """
    left = max(0, round(1 - math.fsum(stated.values()), 12))
    shares = [stated[k] if k in stated else left / (options - len(stated)) for k in range(options)]
    total = round(math.fsum(shares), 12)
    return Shares(shares=tuple(min(1, share / total) if total else 1 / options for share in shares))
