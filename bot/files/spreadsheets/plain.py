"""The plain CSV: a row for each forecast on a yes/no question, or for each question."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from bot.files.spreadsheets import cells
from bot.files.spreadsheets.drafts import Facts, QuestionRows, RowForecast
from bot.files.spreadsheets.names import Names
from bot.files.spreadsheets.options import ImportOptions
from bot.files.spreadsheets.past import SAME_QUESTION, PastQuestion, require_agreement
from bot.files.spreadsheets.table import SpreadsheetRow, shown
from bot.files.spreadsheets.times import Times
from bot.files.spreadsheets.values import Outcomes, Probabilities
from core.statements import Chance

COLUMNS = (
    "channel",
    "question",
    "opened",
    "closes",
    "resolved_at",
    "outcome",
    "forecaster",
    "at",
    "probability",
)
TIMES = ("opened", "closes", "resolved_at", "at")

_OF_A_PICK = re.compile(r"(?i)^(was it |was i )?(right|correct)\W* |\s(right|wrong|(in)?correct)$")
_CROWDS = ("recency_weighted", "unweighted", "single_aggregation", "metaculus_prediction")
"""The names under which Metaculus lists its pooled forecasts among people's own."""


class Plain:
    """Reads the table of questions and the table of forecasts, which are usually the same one.

    It counts what it has `left_out` although it has no fault.
    """

    def __init__(self, asked: Times, said: Times, names: Names, options: ImportOptions) -> None:
        self._asked, self._said, self._names, self._options = asked, said, names, options
        self._drafts: dict[tuple[str, str], dict[object, QuestionRows]] = defaultdict(dict)
        self._unplaced: set[tuple[str, str]] = set()
        self._private: set[str] = set()
        outcomes = (row["outcome"] for row in asked.table if not row.shifted and _is_yes_no(row))
        self.outcomes = Outcomes(outcomes, options.outcomes)
        probabilities = (row["probability"] for row in said.table if not row.shifted)
        self.probabilities = Probabilities(probabilities, percent=options.percent)
        self.left_out: Counter[str] = Counter()

    def read(self) -> list[PastQuestion]:
        """The questions that have no fault, with the forecasts that have none."""
        if self._asked is self._said:
            for row in self._asked.table:
                if (draft := self._draft(row)) and not row.shifted:
                    self._add_forecast(row, draft)
        else:
            self._read_both()
        self.left_out["unshared"] = len(self._private)
        return [question for key, rounds in self._drafts.items() for question in self._rounds(key, rounds)]

    def _read_both(self) -> None:
        by_id: dict[str, QuestionRows | None] = {}
        for row in self._asked.table:
            draft = self._draft(row)
            if (other := by_id.setdefault(row["id"], draft)) is not draft and row["id"]:
                self._asked.table.faults.add(row.fault("id", "Another question has the same ID."))
                for each in filter(None, (draft, other)):
                    each.spoiled = True
        for row in self._said.table:
            if not row["question_id"] or row["question_id"] not in by_id:
                cause = f"No question in {self._asked.table.name} has that ID."
                self._said.table.faults.add(row.fault("question_id", cause))
            elif (draft := by_id[row["question_id"]]) and (row.shifted or draft.spoiled):
                draft.spoiled = True
                draft.faulty.append(RowForecast(row.number, None, None, None))
            elif draft:
                self._add_forecast(row, draft)

    def _draft(self, row: SpreadsheetRow) -> QuestionRows | None:
        """The question that a row belongs to, unless it is private."""
        if cells.is_private(row["visibility"]) and not self._options.unshared:
            self._private.add(row["question"])
            return None
        faults = self._asked.table.faults
        channel = faults.attempt(self._channel, row) or ""
        title = faults.attempt(row.required, "question", cells.title) or ""
        facts = Facts(None, None, None, None)
        if not _is_yes_no(row):
            faults.add(row.fault("kind", "Only yes/no questions can be imported from a plain CSV."))
        elif not row.shifted:
            facts = self._facts(row)
        sound = row.number not in faults.rows
        if not sound and facts.opened is None and _is_yes_no(row):  # it may be any question with this title
            self._unplaced.add((channel, title))
        which = ("ends", facts.stated_end) if facts.opened is None else facts.opened
        draft = self._drafts[channel, title].setdefault(which, QuestionRows(channel, title, row, facts))
        if sound and facts != draft.facts and not draft.spoiled:
            faults.attempt(require_agreement, draft.first, draft.facts._asdict(), row, facts._asdict())
        draft.spoiled |= not sound or facts != draft.facts
        draft.rows.append(row.number)
        if not cells.is_blank(row["tags"]):
            draft.tags += (tag.strip("[]'\" ") for tag in re.split("[,;|]", row["tags"]))
        return draft

    def _channel(self, row: SpreadsheetRow) -> str:
        given = self._options.channel
        if given and row["channel"] not in ("", given):
            raise row.fault("channel", f"`--channel` is {shown(given)}, and is only for rows that name none.")
        return given or row.required("channel", cells.channel)

    def _facts(self, row: SpreadsheetRow) -> Facts:
        times, faults = self._asked, self._asked.table.faults
        opened = faults.attempt(times.moment, row, "opened")
        closes = faults.attempt(times.deadline, row, "closes")
        resolved_at = faults.attempt(times.deadline, row, "resolved_at")
        outcome = faults.attempt(self._outcome, row)
        if opened is not None:
            faults.attempt(times.past, row, "opened", opened)
        if resolved_at is not None and opened is not None and resolved_at < opened:
            faults.add(row.fault("resolved_at", "That is before the question was opened."))
        elif resolved_at is not None and outcome:
            faults.attempt(times.past, row, "resolved_at", resolved_at)
        dates = [column for column in TIMES if column in row.headings]
        if dates and not outcome and all(cells.is_blank(row[column]) for column in (*dates, "probability")):
            faults.add(row.fault(dates[0], "With no date, outcome or forecast, the row may be just a note."))
        return Facts(opened, closes, resolved_at, outcome)

    def _outcome(self, row: SpreadsheetRow) -> cells.Answer | None:
        """What happened. Where the row says whether its pick was right, a right "no" means no."""
        outcome = self._answer(row, "outcome", row["kind"])
        judges = _OF_A_PICK.search(f"{row.headings.get('outcome', '')} {row['outcome']}")
        if not (judges and outcome in ("yes", "no") and "option" in row.headings):
            return outcome
        pick = self._answer(row, "option", row["kind"])
        if pick not in ("yes", "no"):
            raise row.fault("option", "It must say whether yes or no was picked.")
        return "yes" if pick == outcome else "no"

    def _answer(self, row: SpreadsheetRow, column: str, kind: str) -> cells.Answer | None:
        """Yes or no, perhaps by the letter that it has in the question's `kind`."""
        letters = cells.lettered(kind) if kind else {}
        return row.optional(column, lambda text: self.outcomes.read(letters.get(text.casefold(), text)))

    def _add_forecast(self, row: SpreadsheetRow, draft: QuestionRows) -> None:
        if "probability" not in row.headings or not _is_yes_no(draft.first):
            return
        signs = (
            ("probability", "forecaster", "at") if self._options.forecaster else ("probability", "forecaster")
        )
        if all(cells.is_blank(row[column]) for column in signs):
            return
        if row["forecaster"] in _CROWDS:
            self.left_out["crowd"] += 1
            return
        faults = self._said.table.faults
        name, chance = faults.attempt(self._name, row), faults.attempt(self._chance, row, draft)
        timed = "at" in row.headings
        at = faults.attempt(self._said.past_moment, row, "at") if timed else None
        if not timed and name and chance and draft.untimed.setdefault(name, chance) != chance:
            cause = (
                "The same person has another forecast on this question, and no column says which is later."
            )
            faults.add(row.fault("probability", cause))
        (draft.faulty if row.number in faults.rows else draft.forecasts).append(
            RowForecast(row.number, name, at, chance)
        )
        if timed and at is None and draft.facts.opened is None:  # its opening may depend on this time
            draft.spoiled = True

    def _name(self, row: SpreadsheetRow) -> str:
        if self._options.forecaster and not row["forecaster"]:
            return self._names.name(self._options.forecaster)
        return row.required("forecaster", self._names.name)

    def _chance(self, row: SpreadsheetRow, draft: QuestionRows) -> Chance:
        """The chance of yes, although the row may give that of no."""
        chance = row.required("probability", self.probabilities.read)
        if "option" not in row.headings:
            return chance
        option = self._said.table.faults.attempt(self._answer, row, "option", draft.first["kind"])
        if option not in ("yes", "no"):
            draft.spoiled = True  # it seems to have other answers
            raise row.fault("option", "A probability is for yes or for no.")
        return chance if option == "yes" else Chance(p=round(1 - chance.p, 12))

    def _rounds(self, key: tuple[str, str], rounds: dict[object, QuestionRows]) -> list[PastQuestion]:
        """The questions with one title. If two of them overlap in time, their rows disagree."""
        asked, said = self._asked.table.faults, self._said.table.faults
        sound = [draft for draft in rounds.values() if not draft.spoiled and key not in self._unplaced]
        pairs = [(draft.question(self._names.met, self._asked.now), draft) for draft in sound]
        pairs.sort(key=lambda pair: pair[0].opened)
        for (earlier, a), (later, b) in pairwise(pairs):
            apart = earlier.undated and later.undated and None not in (earlier.stated_end, later.stated_end)
            if later.opened < earlier.end and not apart:
                a, b = sorted((a, b), key=lambda draft: draft.first.number)
                asked.attempt(require_agreement, a.first, a.facts._asdict(), b.first, b.facts._asdict())
                a.spoiled = b.spoiled = True
        for draft in rounds.values():
            if draft.spoiled or key in self._unplaced:
                asked.also(draft.rows, SAME_QUESTION)
                said.also((each.row for each in draft.forecasts + draft.faulty), SAME_QUESTION)
            else:
                said.also(draft.replaced(), "the earlier forecasts that a faulty row may have replaced")
        return [question for question, draft in pairs if not draft.spoiled]


def _is_yes_no(row: SpreadsheetRow) -> bool:
    return cells.is_blank(row["kind"]) or cells.is_yes_no(row["kind"])
