"""Importing the plain CSV and Fatebook's exports."""

import itertools
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.files.exports.export import write_csv
from bot.store.forgetting import forget
from core.pooling import pool
from core.refusal import Refusal
from tests.support.files import Database

HEADER = "channel,question,opened,closes,resolved_at,outcome,forecaster,at,probability\n"
SHIP = "C1,Will v2 ship?,2024-01-02T09:30:00Z,2024-03-20T17:00:00Z,2024-03-15T12:00:00Z,yes"
ANA, BEN = f"{SHIP},ana,2024-01-03T10:00:00Z,0.7\n", f"{SHIP},ben,2024-01-14T11:15:00Z,0.355\n"
PLAIN = HEADER + ANA + BEN

FORECAST = (
    "Forecast created by,Forecast (scale = 0-1),Forecast created at,Question created by,Question created at"
)
FATEBOOK = (
    f"Question title,Multiple choice option,{FORECAST},Question resolve by,Resolution,Resolved at,"
    "Question notes,Question tags\n"
)


def fatebook(option="", who="Ana L", p=0.6, outcome="", at="2024-01-02 12:00:8"):
    resolved = "2024-01-06 00:00:7" if outcome else ""
    return (
        f'"Which vendor?",{option},{who},{p},{at},"Ana L",2024-01-01 00:00:0,2024-01-10 00:00:0,'
        f'{outcome},{resolved},"one\ntwo","Eng; big bets"\n'
    )


@pytest.fixture
def fresh(tmp_path):
    numbers = itertools.count()
    return lambda: Database(tmp_path / str(next(numbers)))


@pytest.fixture
def db(fresh):
    return fresh()


def test_each_forecast_counts_from_its_own_time_and_is_scored(db):
    assert "Imported 1 question and 2 forecasts." in db.take(HEADER + BEN + ANA)
    (question,) = db.questions()
    assert (question["outcome"], question["forecasts"]) == ("yes", {"ana": 0.7, "ben": 0.355})
    assert [(step["at"], step["team"]) for step in question["history"]] == [
        ("2024-01-03T10:00:00Z", 0.7),
        ("2024-01-14T11:15:00Z", pytest.approx(pool([0.7, 0.355], [2 ** (-265.25 / 24 / 14), 1]))),
    ]
    assert set(db.store.db.column("select who from scores")) == {"ana", "ben", "#team"}
    assert not db.store.db.column("select 1 from outbox union select 1 from timers")


def test_late_forecasts_do_not_count_and_later_rows_win_ties(db):
    late, tie = f"{SHIP},cy,2024-03-15T12:00:00Z,1\n", ANA.replace("0.7", "0.9").replace("ana", "Ana")
    assert "after the close or the resolution: 1." in db.take(HEADER + ANA + tie + late)
    assert [step["team"] for step in db.questions()[0]["history"]] == [0.9]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(",", ";").replace("0.", "0,"),
        PLAIN.replace(",", "\t").replace("0.7", "70 %").replace("0.355", "35.5%"),
        "Our forecasts\n,,\n" + HEADER.upper().replace("_", " ") + "\n" + ANA + ",,,\n" + BEN,
        "".join(",".join([*line.split(",")[::-1], "note"]) + "\n" for line in PLAIN.splitlines()),
        PLAIN.replace("yes", "TRUE").replace("T0", " 0").replace("T1", " 1").replace(":00Z", ""),
        HEADER
        + "C1,Will v2 ship?,1/2/24 9:30 AM,3/20/24 5:00 PM,3/15/24 12:00 PM,1,ana,1/3/24 10:00,.7\n"
        + BEN,
        PLAIN.replace("2024-01-03T", "03/01/2024 ").replace("2024-01-14T", "14/01/2024 "),
        PLAIN.replace("2024-01-03T10:00:00Z", '"Jan 3, 2024 11:00 GMT+1"'),
        PLAIN.replace("2024-01-14T11:15:00Z", "45305.46875"),
    ],
)
def test_files_as_spreadsheets_save_them_give_the_same_record(fresh, saved):
    clean, other = fresh(), fresh()
    clean.take(PLAIN)
    other.take(saved)
    assert other.export() == clean.export()
    assert "Nothing new" in clean.take(saved)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAIN.replace("0.355", "70"), "Row 3: `probability` is `70`. A probability runs from 0 to 1.*70%"),
        (PLAIN.replace("0.355", "NaN"), "Row 3: `probability` is `NaN`. That is not a number"),
        (PLAIN.replace("0.355", "0,355"), "Row 3 has 10 cells"),
        (PLAIN.replace("ben", '"ben'), "Row 3 has a stray quotation mark"),
        (HEADER + ANA + BEN.replace("yes", "no"), "Row 3: `outcome` is `no`. In row 2.* `yes`"),
        (HEADER + ANA + BEN.replace("01-02", "01-01"), "Row 3: `opened`.*In row 2"),
        (PLAIN.replace("2024-01-14T", "02/03/2024 "), "Row 3: `at`.*day or the month"),
        (PLAIN.replace("2024-01-14T11:15:00Z", "Feb 2024"), "Row 3: `at`.*day, month and year"),
        (PLAIN.replace("2024-01-14", "2042-01-14"), "Row 3: `at`.*future"),
        (PLAIN.replace("ben", "#team"), "Row 3: `forecaster`"),
        (PLAIN.replace("outcome", "result"), "--column outcome=result"),
        (PLAIN.encode("utf-16"), "not UTF-8"),
        ("a,b\n1,2\n", "no header"),
        (FATEBOOK + fatebook(), "--channel"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_imported(db, text, cause):
    with pytest.raises(Refusal, match=cause):
        db.take(text)
    assert not db.questions()


def test_a_later_file_adds_what_is_new_and_an_older_one_undoes_nothing(fresh):
    piecemeal, at_once = fresh(), fresh()
    earlier = HEADER + BEN.replace("2024-03-15T12:00:00Z,yes", ",")
    piecemeal.take(earlier)
    assert "1 forecast, and updated 1 question" in piecemeal.take(PLAIN)
    assert "Nothing new" in piecemeal.take(earlier)
    at_once.take(PLAIN)
    assert piecemeal.export() == at_once.export()
    assert piecemeal.store.scores.find(["C1"]) == at_once.store.scores.find(["C1"])
    with pytest.raises(Refusal, match="already here as Q1, with another outcome"):
        piecemeal.take(PLAIN.replace("yes", "no"))


def test_a_title_can_be_asked_again_once_it_is_over(db):
    db.take(PLAIN + ANA.replace("2024", "2025").replace("yes", "no"))
    assert [question["outcome"] for question in db.questions()] == ["yes", "no"]


def test_two_imports_at_once_add_one_copy(db):
    with pytest.raises(Refusal, match="Run it again"):
        db.take(PLAIN, progress=lambda done, total: db.take(PLAIN))
    assert len(db.questions()) == 1


def test_an_import_does_not_undo_forgetting(db):
    options = {"channel": "C1", "names": "Ana L,U0ANA\n"}
    db.take(FATEBOOK + fatebook(), **options)
    before = db.export()
    forget(db.store, db.store.people.get("U0ANA"))
    assert "Nothing new" in db.take(FATEBOOK + fatebook(), **options)
    assert "Nothing new" in db.take(before)
    assert not any(word in db.export() for word in ("Ana", "U0ANA", "vendor"))


def test_our_csv_export_points_to_the_json(db):
    db.take(PLAIN)
    with pytest.raises(Refusal, match="--format json"):
        db.take(db.export(write_csv))


@pytest.mark.parametrize(
    "text",
    [
        FATEBOOK + fatebook(outcome="YES"),
        FATEBOOK.replace(",Question tags", ",Question comments") + fatebook(outcome="YES"),
        f"Tournament name,{FATEBOOK}Cup,{fatebook(outcome='YES')}",
        f"Question title,{FORECAST},Question resolution,Question resolve by,"
        "Question resolved at,Question notes\n"
        "Which vendor?,Ana L,0.6,2024-01-02 12:00:8,Ana L,2024-01-01 00:00:0,YES,2024-01-10 00:00:0,"
        "2024-01-06 00:00:7,one two",
    ],
)
def test_every_fatebook_header_is_read(db, text):
    assert "taken to be in Europe/Paris" in db.take(text, channel="C1", zone="Europe/Paris")
    (question,) = db.questions()
    assert (question["outcome"], question["resolved_at"]) == ("yes", "2024-01-05T23:00:07Z")
    assert question["history"] == [{"at": "2024-01-02T11:00:08Z", "team": 0.6, "trail": None}]
    assert question["criteria"] == "as noted: one two"


def test_names_can_be_given_afterwards_and_another_zone_doubles_nothing(db):
    text = FATEBOOK + fatebook() + fatebook(who="", p="")
    summary = db.take(text, channel="C1")
    assert "Kept as names: Ana L" in summary
    assert "hid them from whoever exported the file: 1" in summary
    db.take(text, channel="C1", names="People\nSlack ID;Name\n<@U0ANA>;ana  l\n")
    (question,) = db.questions()
    assert (question["owner"], question["forecasts"]) == ("U0ANA", {"U0ANA": 0.6})
    assert (question["tags"], question["hidden"]) == (["eng", "big-bets"], True)
    assert db.store.people.get("U0ANA").name == "Ana L"
    with pytest.raises(Refusal, match="--zone"):
        db.take(text, channel="C1", zone="Asia/Tokyo")


def test_exclusive_options_are_one_choice_that_a_later_export_can_widen(db):
    db.take(FATEBOOK + fatebook("Acme") + fatebook("Bolt", p=0.3), channel="C1")
    assert db.questions()[0]["team"] == {"Acme": 0.6, "Bolt": 0.3, "Other": 0.1}
    rows = fatebook("Acme", outcome="NO") + fatebook("Bolt", p=0.3, outcome="NO")
    db.take(FATEBOOK + rows + fatebook("Cog", p=0.1, outcome="YES"), channel="C1")
    (question,) = db.questions()
    assert (question["outcome"], question["team"]) == ("Cog", {"Acme": 0.6, "Bolt": 0.3, "Cog": 0.1})


@pytest.mark.parametrize(("p", "outcome"), [(0.9, ""), (0.3, "YES")])
def test_options_that_can_both_happen_are_separate_questions(db, p, outcome):
    db.take(
        FATEBOOK + fatebook("Acme", outcome=outcome) + fatebook("Bolt", p=p, outcome=outcome), channel="C1"
    )
    found = [(question["title"], question["team"]) for question in db.questions()]
    assert found == [("Which vendor? — Acme", 0.6), ("Which vendor? — Bolt", p)]


CELLS = st.one_of(
    st.text(max_size=8),
    st.floats().map(str),
    st.dates().map(str),
    st.from_regex(r"[0-9/.:T+ -]{1,20}(Z|pm|Jan)?", fullmatch=True),
    st.sampled_from(
        ["", "0", "1", "YES", "ambiguous", "Other", "1e-300", "2024-01-01", "2024-03-20T17:00:00Z"]
    ),
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([PLAIN, FATEBOOK + fatebook("Acme") + fatebook("Bolt", p=0.3)]), st.data())
def test_any_cell_gives_a_refusal_or_a_record_that_round_trips(fresh, text, data):
    cells = sorted(set(text.partition("\n")[2].replace("\n", ",").split(",")) - {""})
    for cell, other in data.draw(st.dictionaries(st.sampled_from(cells), CELLS, max_size=2)).items():
        text = text.replace(cell, other)
    db, copy, taken = fresh(), fresh(), False
    with suppress(Refusal):
        taken = db.take(text, channel="C1")
    if taken:
        assert "Nothing new" in db.take(text, channel="C1")
    copy.take(db.export())
    assert copy.export() == db.export()
    for each in db, copy:
        each.store.db.close()
