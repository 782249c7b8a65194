"""Files of the shapes that other tools write, imported as someone at a terminal would."""

import gzip
import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import main

SAMPLES = Path(__file__).parents[2] / "data" / "imports"
PILOT, AUDIT = "Will the pilot end in May?", "Will the audit pass?"


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "My downloads"))
    monkeypatch.setenv("ODDSMITH_DB", str(tmp_path / "team.db"))


def oddsmith(*words, fails=False):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def pasted(refusal):
    """Give the last line of a refusal to a real shell, and run what it makes of it."""
    script = "oddsmith() { printf '%s\\0' \"$@\"; }\n" + refusal.splitlines()[-1]
    words = subprocess.run(["sh", "-c", script], capture_output=True, check=True, encoding="utf-8").stdout
    return oddsmith(*words.split("\0")[:-1])


def questions():
    return json.loads(oddsmith("export"))["questions"]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("other-headings.csv", {PILOT: ("no", "2025-06-01T10:00:00Z", {"ana": 0.4})}),
        ("questions-only.csv", {"The pilot ends in May": ("yes", "2025-06-02T00:00:00Z", {})}),
        (
            "asked-after-deadline.csv",
            {"Turnout was over 3000": ("yes", "2025-03-09T17:20:00Z", {"ana": 0.9})},
        ),
        (
            "outcome-without-date.csv",
            {
                "The pilot ends in May": ("yes", "2025-06-01T00:00:00Z", {"ana": 0.6}),
                "The audit passes": ("no", "2025-06-01T00:00:00Z", {"ana": 0.3}),
            },
        ),
        (
            "outcome-words.csv",
            {
                "The pilot ends in May": ("yes", "2025-06-02T00:00:00Z", {"ana": 0.6}),
                "The audit passes": ("ambiguous", "2025-06-02T00:00:00Z", {"ana": 0.3}),
            },
        ),
        (
            "metaculus/forecast_data.csv",
            {
                PILOT: ("yes", "2025-05-20T10:00:00Z", {"ana": 0.65}),
                AUDIT: ("ambiguous", "2025-06-01T10:00:00Z", {"ben": 0.9}),
            },
        ),
        (
            "metaculus/question_data.csv",
            {PILOT: ("yes", "2025-05-20T10:00:00Z", {}), AUDIT: ("ambiguous", "2025-06-01T10:00:00Z", {})},
        ),
        (
            "manifold.csv",
            {
                PILOT: ("yes", "2025-06-01T10:00:00Z", {"someone": 0.93}),
                AUDIT: ("ambiguous", "2025-06-01T10:00:00Z", {"someone": 0.4}),
                "Will the office move?": ("ambiguous", "2025-06-01T10:00:00Z", {"someone": 0.5}),
            },
        ),
        (
            "predictionbook.csv",
            {
                "The pilot ends in May": ("yes", "2023-06-01T10:00:00Z", {"someone": 0.6}),
                "The audit finds nothing": ("no", "2023-06-01T00:00:00Z", {"someone": 0.01}),
            },
        ),
        (
            "gjp/survey_fcasts.yr1.csv",
            {
                "Will the pilot end in 2011?": ("no", "2012-01-03T00:00:00Z", {"00051": 0.2}),
                AUDIT: ("yes", "2011-10-04T00:00:00Z", {"00600": 0.85}),
            },
        ),
    ],
)
def test_the_first_run_prints_the_command_that_imports_the_file(file, expected):
    refusal = oddsmith("import", file, fails=True)
    assert not questions()
    pasted(refusal)
    assert {q["title"]: (q["outcome"], q["resolved_at"], q["forecasts"]) for q in questions()} == expected
    assert "Nothing new" in pasted(refusal)


def test_forecasts_can_follow_their_questions_into_the_same_channel():
    pasted(oddsmith("import", "metaculus/question_data.csv", "--channel", "C1", fails=True))
    assert "3 forecasts, and updated 2" in pasted(
        oddsmith("import", "metaculus/forecast_data.csv", fails=True)
    )
    assert [(q["channel"], q["tags"]) for q in questions()] == [("C1", ["product", "big-bets"]), ("C1", [])]


def test_forecasts_without_their_questions_ask_for_that_file():
    Path("gjp/ifps.csv").unlink()
    assert "only by `ifp_id`. Add `--questions FILE`" in oddsmith(
        "import", "gjp/survey_fcasts.yr1.csv", fails=True
    )


def test_headings_that_cannot_be_guessed_are_listed_and_can_be_given():
    Path("de.csv").write_text(f"Unsere Liste\nFrage;Frist;Ergebnis;Tipp=?\n{PILOT};31.05.2025;ja;0,7\n")
    assert "are: `Frage`, `Frist`, `Ergebnis`, `Tipp=?`." in oddsmith("import", "de.csv", fails=True)
    options = "--column question=frage --column closes=Frist --column outcome=Ergebnis --outcome ja=yes"
    options += " --column probability=Tipp=? --forecaster U0ANA --channel C1"
    oddsmith("import", "de.csv", *options.split())
    assert [(q["outcome"], q["forecasts"]) for q in questions()] == [("yes", {"U0ANA": 0.7})]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--column=question", "write FIELD=HEADING"),
        ("--column=titel=question", "no field `titel`"),
        ("--column=closes=Frist", "No heading is `Frist`"),
        ("--outcome=yes=maybe", "ends in =yes"),
        ("--forecaster=ana", "lacks `probability`"),
    ],
)
def test_a_mistaken_option_is_named(option, cause):
    assert cause in oddsmith("import", "questions-only.csv", "--channel=C1", option, fails=True)


def test_hostile_headings_and_names_stay_text():
    header = '"$(touch a) Title\'; `touch b`\n\x1b[2J",\x1b]0;\x07Result!,\u202eDeadline\n'
    Path("-it's $HOME.csv").write_text(
        f"{header}{PILOT},no,2025-05-31\n".replace("]0;", "];"), encoding="utf-8"
    )
    refusal = oddsmith("import", "./-it's $HOME.csv", fails=True)
    assert refusal.replace("\n", "").isprintable()
    pasted(refusal)
    assert [(q["title"], q["outcome"]) for q in questions()] == [(PILOT, "no")]
    assert not Path("a").exists() and not Path("b").exists()


@pytest.mark.parametrize(
    ("file", "words"),
    [
        (
            "data.zip",
            "is a zip archive. Unpack it, and import the file inside. It holds `question_data.csv`.",
        ),
        ("book.xlsx", "is an Excel workbook. Open it, save the sheet as CSV"),
        ("cut.zip", "is a zip archive that is damaged"),
        ("data.csv.gz", "is compressed with gzip"),
        ("page.csv", "is a web page"),
        ("../team.db", "use `oddsmith restore`"),
        ("one-object-a-line.jsonl", "is JSON Lines, with one object on each line. Turn it into a CSV"),
        ("foreign-export.json", "another tool's. Turn it into a CSV"),
        ("api.json", "another tool's. Turn it into a CSV"),
    ],
)
def test_another_kind_of_file_is_called_what_it_is(file, words):
    for name, inside in ("data.zip", "question_data.csv"), ("book.xlsx", "xl/workbook.xml"):
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr(inside, "a,b")
    oddsmith("import", "questions-only.csv", "--channel", "C1")
    Path("cut.zip").write_bytes(Path("data.zip").read_bytes()[:40])
    Path("data.csv.gz").write_bytes(gzip.compress(b"a,b"))
    Path("page.csv").write_text("<!DOCTYPE html><title>Sign in</title>")
    Path("api.json").write_text('{"user": {"id": 5}, "predictions": [{"id": 1}], "questions": 3}')
    assert words in oddsmith("import", file, "--channel", "C1", fails=True)


def imported(*rows):
    Path("sheet.csv").write_text("\n".join(rows), "utf-8")
    pasted(oddsmith("import", "sheet.csv", "--channel", "C01", fails=True))
    return [(each["outcome"], each["forecasts"]) for each in questions()]


@pytest.mark.parametrize(
    ("heading", "right", "wrong"), [("Correct?", "Yes", "No"), ("Result", "right", "wrong")]
)
def test_being_right_about_a_no_is_a_no(heading, right, wrong):
    assert imported(
        f"Question,Date,Prediction,Confidence,{heading},Name",
        f"Will A ship?,2025-01-01,No,80%,{right},Ana",
        f"Will A ship?,2025-01-01,Yes,60%,{wrong},Ben",
        f"Will B ship?,2025-01-01,No,70%,{wrong},Ana",
    ) == [("no", {"Ana": 0.2, "Ben": 0.6}), ("yes", {"Ana": 0.3})]


def test_an_outcome_that_does_not_judge_the_pick_is_kept():
    rows = "Question,Date,Pick,Confidence,Happened,Name", "Will A ship?,2025-01-01,No,80%,No,Ana"
    assert imported(*rows) == [("no", {"Ana": 0.2})]


def test_a_managers_sheet_needs_one_pasted_command():
    assert imported(
        "Key result,Owner,Target date,Confidence,Status",
        "Sign ten customers,Ana,2025-03-31,70%,Achieved",
        "Launch in Spain,Ben,2025-03-31,50%,❌",
        "Cut costs,Ana,2025-06-30,20%,In progress",
    ) == [("yes", {"Ana": 0.7}), ("no", {"Ben": 0.5}), (None, {"Ana": 0.2})]


def test_marks_out_of_ten_are_not_taken_for_percentages():
    rows = "Goal,Owner,Due,Confidence", "Sign ten customers,Ana,2025-03-31,7", "Hire a CFO,Ana,2025-03-31,5"
    Path("sheet.csv").write_text("\n".join(rows), "utf-8")
    refusal = oddsmith("import", "sheet.csv", "--channel", "C01", fails=True)
    assert "cannot be imported" in refusal and "--percent" not in refusal


def test_a_column_for_each_person_is_imported_one_at_a_time():
    Path("sheet.csv").write_text(
        "question,closes,Ana,Ben\nWill A ship?,2025-03-31,70%,40%\nWill B?,2025-03-31,,9%"
    )
    assert "--forecaster NAME" in oddsmith("import", "sheet.csv", "--channel", "C01")
    for name in "Ana", "Ben":
        oddsmith(
            "import", "sheet.csv", "--channel=C01", f"--column=probability={name}", f"--forecaster={name}"
        )
    assert [each["forecasts"] for each in questions()] == [{"Ana": 0.7, "Ben": 0.4}, {"Ben": 0.09}]
