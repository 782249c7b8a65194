"""Tables that lack columns, have values with several meanings, or have faults."""

import pytest

from core.entry import DAY
from core.refusal import Refusal
from tests.bot.files.test_import import ANA, BEN, FATEBOOK, HEADER, PLAIN, fatebook
from tests.support.files import NOW, Database

AUDIT = ANA.replace("Will v2 ship?", "Will the audit pass?")


@pytest.fixture
def db(tmp_path):
    return Database(tmp_path)


def refusal(db, text, **options):
    with pytest.raises(Refusal) as caught:
        db.take(text, **options)
    return caught.value.cause


def column(db, name):
    return [question[name] for question in db.questions()]


def table(heading, *values):
    rows = (f"Will it rain on day {n}?,2024-01-{n + 10},{value}\n" for n, value in enumerate(values))
    return f"question,opened,{heading}\n" + "".join(rows)


@pytest.mark.parametrize(
    ("text", "opened", "resolved_at"),
    [
        ("question,closes,outcome\nIt ships,2024-03-20,yes", "2024-03-20T00:00:00Z", "2024-03-21T00:00:00Z"),
        (
            "question,resolved_at,outcome\nIt ships,2024-03-20,yes",
            "2024-03-20T00:00:00Z",
            "2024-03-21T00:00:00Z",
        ),
        ("question,opened,outcome\nIt ships,1710000000,yes", "2024-03-09T16:00:00Z", "2024-03-10T16:00:00Z"),
        ("question,closes,outcome\nIt ships,2040-01-01,yes", "2031-01-07T12:00:00Z", "2031-01-08T12:00:00Z"),
        ("question,closes\nIt ships,2040-01-01", "2031-01-08T12:00:00Z", None),
        ("question,outcome\nIt ships,right", "2031-01-07T12:00:00Z", "2031-01-08T12:00:00Z"),
        (
            "question,outcome,forecaster,probability\nIt ships,no,ana,30%",
            "2031-01-07T12:00:00Z",
            "2031-01-08T12:00:00Z",
        ),
    ],
)
def test_missing_times_are_filled_in_aloud_and_a_later_import_doubles_nothing(db, text, opened, resolved_at):
    summary = db.take(text, channel="C1")
    assert "taken" in summary.splitlines()[1]
    assert "Not counted" not in summary
    assert (column(db, "opened"), column(db, "resolved_at")) == ([opened], [resolved_at])
    assert "Nothing new" in Database(db.folder, clock=lambda: NOW + 9 * DAY).take(text, channel="C1")


def test_a_title_that_comes_back_with_another_deadline_is_another_question(db):
    text = "question,closes,outcome\nWe ship this week,2024-03-08,yes\nWe ship this week,2024-03-15,\n"
    db.take(text, channel="C1")
    db.take(text.replace("15,\n", "15,no\nWe ship this week,2024-03-22,yes\n"), channel="C1")
    assert column(db, "outcome") == ["yes", "no", "yes"]


def test_outcome_words_are_read(db):
    db.take(table("outcome", "Right", "WRONG", "CANCEL", "annulled", "unknown", "1.00", "0.0"), channel="C1")
    assert column(db, "outcome") == ["yes", "no", "ambiguous", "ambiguous", None, "yes", "no"]


def test_beside_other_numbers_one_and_zero_are_not_taken_for_yes_and_no(db):
    text = table("outcome", "1", "0", "-1", "yes")
    assert "--outcome 1=yes --outcome 0=no --outcome -1=ambiguous" in refusal(db, text, channel="C1")
    assert "Skipped 3 rows" in db.take(text, channel="C1", skip_bad_rows=True)
    db.take(text, channel="C1", outcomes={"-1.0": "no", "0": "open"})
    assert column(db, "outcome") == ["yes", "yes", None, "no"]


def test_beside_percentages_a_one_is_never_taken_for_certainty(db):
    options = {"channel": "C1", "forecaster": "ana", "skip_bad_rows": True}
    assert "--percent" in refusal(db, table("probability", 40, 1), **options).splitlines()[-1]
    assert "Skipped 4 rows" in db.take(table("probability", "5%", 40, 60, 1, 0.5), **options)
    db.take(table("probability", "5%", 40, 60, 1, 0.5), percent=True, **options)
    assert column(db, "team") == [0.05, 0.4, 0.6, 0.01, 0.005]


def test_only_a_real_date_or_an_option_settles_whether_the_day_is_first(db):
    text = "question,opened\nIt ships,03/04/2024\nIt rains,31/02/2024\n"
    assert "--dates day-first" in refusal(db, text, channel="C1", skip_bad_rows=True)
    db.take(text, channel="C1", skip_bad_rows=True, dates="month-first")
    assert column(db, "opened") == ["2024-03-04T00:00:00Z"]


def test_a_log_with_one_time_in_each_row_has_the_times_of_its_forecasts(db):
    text = "Title,User,Created,Chance\nIt ships,ana,2024-01-03,10%\nIt ships,ana,2024-01-05,30%\n"
    assert "--column at=Created" in refusal(db, text, channel="C1")
    columns = {"question": "Title", "forecaster": "User", "probability": "Chance", "at": "", "opened": ""}
    assert "no column says which is later" in refusal(db, text, channel="C1", columns=columns)


def test_every_fault_is_reported_at_once_by_cause_and_in_few_lines(db):
    rows = [BEN.replace("0.355", f"about {n}").replace("ben", f"p{n}") for n in range(500)]
    both = AUDIT.replace("yes", "maybe").replace("2024-01-03", "2042-01-03")
    lines = refusal(
        db, HEADER + ANA + both + "".join(rows) + BEN.replace("0.", "0,") + 'C1,"cut'
    ).splitlines()
    assert [line[:46] for line in lines[2:]] == [
        "- Row 3: `outcome` is `maybe`. An outcome is y",
        "- Row 3: `at` is `2042-01-03T10:00:00Z`. That ",
        "- Row 4: `probability` is `about 0`. That is n",
        "  Likewise rows 5 (`about 1`), 6 (`about 2`), ",
        "- Row 504 has 10 cells and the header has 9: i",
        "- Row 505 has a stray quotation mark or an ove",
        "- Also the rest of each question that has a fa",
    ]
    assert lines[5].endswith("and 489 more.")


def test_a_file_that_cannot_be_split_into_rows_cannot_be_skipped_through(db):
    assert "stray quotation" in refusal(db, PLAIN + 'C1,"cut\n' + AUDIT, skip_bad_rows=True)
    assert not db.questions()


def test_a_skipped_update_does_not_leave_the_forecast_that_it_replaced(db):
    update, last = (
        ANA.replace("01-03", day).replace("0.7", p) for day, p in (("01-05", "O.9"), ("02-01", "0.8"))
    )
    summary = db.take(PLAIN + update + last, skip_bad_rows=True)
    assert "Skipped 2 rows" in summary
    assert "may have replaced: row 2." in summary
    said = [(entry["who"], entry["at"][:10]) for entry in db.questions()[0]["entries"][1:-1]]
    assert said == [("ben", "2024-01-14"), ("ana", "2024-02-01")]
    assert "2 forecasts, and updated 1" in db.take(PLAIN + update.replace("O.9", "0.9") + last)


@pytest.mark.parametrize(
    "bad",
    [
        BEN.replace("yes", "no"),
        BEN.replace("yes", "?!"),
        BEN.replace("01-02", "01-01"),
        BEN.replace("01-02", "x"),
    ],
)
def test_a_question_whose_rows_disagree_is_skipped_whole(db, bad):
    assert "Skipped 2 rows" in db.take(HEADER + ANA + bad + AUDIT, skip_bad_rows=True)
    assert column(db, "title") == ["Will the audit pass?"]


def test_a_question_that_conflicts_with_a_stored_one_can_be_skipped(db):
    db.take(PLAIN)
    summary = db.take(PLAIN.replace("yes", "no") + AUDIT, skip_bad_rows=True)
    assert "Imported 1 question and 1 forecast." in summary
    assert "already here as Q1, with another outcome" in summary
    assert column(db, "outcome") == ["yes", "yes"]


def test_a_fatebook_choice_is_not_imported_without_one_of_its_options(db):
    text = FATEBOOK + fatebook("Acme") + fatebook("Bolt", p="x") + fatebook().replace("Which vendor", "Rain")
    assert "Skipped 2 rows" in db.take(text, channel="C1", skip_bad_rows=True)
    assert column(db, "title") == ["Rain?"]


def test_forecasts_need_an_id_that_exactly_one_question_has(db):
    asked = "id,question,opened\n1,It ships,2024-01-01\n2,It rains,2024-01-01\n2,It snows,2024-01-01\n"
    said = "question_id,forecaster,probability\n1,ana,0.1\n2,ana,0.2\n3,ana,0.3\n"
    summary = db.take(said, questions=asked, channel="C1", skip_bad_rows=True)
    assert "Another question has the same ID" in summary
    assert "No question in questions.csv has that ID" in summary
    assert (column(db, "title"), column(db, "team")) == (["It ships"], [0.1])


def test_a_forecast_with_a_time_and_no_number_is_not_dropped_in_silence(db):
    cause = refusal(db, table("at,probability", "2024-02-01,n/a"), channel="C1", forecaster="ana")
    assert "Row 2: `probability` is `n/a`" in cause
