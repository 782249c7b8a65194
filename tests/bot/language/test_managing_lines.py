import pytest

from tests.bot.language.speaking import captions, day, offered, one, refused, say


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("yesno", "resolve yes on Jan 19"),
        ("yesno", "resolve yes on the 20th"),
        ("yesno", "resolve yes on Monday"),
        ("yesno", "resolve yes tomorrow"),
        ("date", "Resolve tomorrow"),
        ("date", "resolve Jan 20"),
        ("date", "resolve next week"),
        ("date", "resolve Dec 25 2041"),
    ],
)
def test_a_day_that_has_not_come_is_refused(kind, line):
    assert "still to come" in refused(line, kind).cause


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("on Dec 25", (2039, 12, 25)),
        ("on Jan 19 2039", (2039, 1, 19)),
        ("on Wednesday", (2040, 1, 11)),
        ("on last Monday", (2040, 1, 9)),
        ("on Jan 15", (2040, 1, 15)),
        ("yesterday", (2040, 1, 14)),
    ],
)
def test_a_day_that_has_come_is_the_last_such_day(written, date):
    assert one(f"resolve yes {written}").meaning.known_at / 86400 == day(*date) + 0.5
    assert one(f"resolve {written}", "date").meaning.outcome == day(*date)


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("date", "Resolve no later than Friday"),
        ("date", "resolve before Monday"),
        ("date", "resolve by Jan 10"),
        ("date", "resolve in two weeks"),
        ("date", "resolve within a week"),
        ("yesno", "resolve yes by Friday"),
    ],
)
def test_a_time_limit_is_no_outcome(kind, line):
    assert say(line, kind) == []
    assert refused(line, kind, direct=True)


@pytest.mark.parametrize("line", ["resolve about 40", "resolve at 40", "resolve ~40"])
def test_a_rough_outcome_is_offered_as_an_exact_one(line):
    assert offered(line, "number") == ["resolve 40"]


def test_an_outcome_is_in_the_questions_unit():
    assert one("resolve 2 weeks", "number", unit="days").meaning.outcome == 14


@pytest.mark.parametrize(
    "line",
    [
        "closes at 5pm today, the cafeteria",
        "closes at 5pm (the office)",
        "closes Friday? no way",
        "resolve 40? no way",
        "retract e2? no",
        "resolve at 4:30",
        "resolve about 40 tickets",
    ],
)
def test_talk_changes_nothing(line):
    assert say(line, "number") == []


@pytest.mark.parametrize("line", ["closes Apr 15, the hiring round", "closes Apr 15 (the survey)"])
def test_a_deadline_that_may_be_something_elses_is_offered(line):
    assert captions(line) == ["closes Apr 15 2040"]


@pytest.mark.parametrize("line", ["closes Friday, April 20", "closes Apr 20 because QA slipped"])
def test_a_deadline_is_read_whole(line):
    assert one(line).meaning.at / 86400 == day(2040, 4, 21, hour=0)


@pytest.mark.parametrize(
    "line", ["closes 2 weeks, later", "closes a month - earlier", "closes 3 days (after launch)"]
)
def test_a_length_of_time_from_an_unnamed_day_is_no_deadline(line):
    assert "not a date" in refused(line, direct=True).cause


def test_a_remark_on_a_deadline_may_open_with_later():
    assert one("closes Apr 15, later than planned", direct=True).label == "later than planned"
