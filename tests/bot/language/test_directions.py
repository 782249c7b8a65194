import pytest

from tests.bot.language.speaking import captions, meanings, offer, one, refused


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("evidence 30% vs 90%: the board voted against", "the board voted against"),
        ("evidence 0.5x board voted against", "board voted against"),
        ("evidence 3x against: board voted against", "board voted against"),
        ("evidence against 3x: board voted against", "board voted against"),
        ("strong evidence for: delay less likely", "delay less likely"),
        ("e2 0.5x board voted against", "board voted against"),
        ("e2 2x: the board voted in favour", "the board voted in favour"),
    ],
)
def test_a_direction_that_turns_nothing_stays_in_the_label(line, label):
    assert one(line).label == label


def test_a_direction_that_could_turn_the_evidence_is_asked_about():
    assert captions("evidence 3x board voted against") == ["evidence 3x against", "evidence 3x"]


@pytest.mark.parametrize("line", ["evidence for 3x against", "strong evidence for, against"])
def test_evidence_cannot_point_both_ways(line):
    assert "Keep one" in refused(line).cause


def test_a_missing_sign_must_point_the_way_that_its_line_says():
    assert one("evidence not 70% vs 20% against").meaning.strength.absent
    assert "says against" in refused("evidence not 20% vs 70% against").cause


@pytest.mark.parametrize("line", ["evidence 3x board voted against", "e2 3x board voted against"])
def test_each_direction_offered_records_what_it_says_and_all_of_the_label(line):
    for button in offer(line).suggestions:
        (recorded,) = button.lines
        assert recorded.meaning == one(button.caption).meaning == one(button.text).meaning
        assert recorded.label == "board voted against"


@pytest.mark.parametrize(
    ("title", "label"),
    [
        ("Will v2 ship on time?", "launches slipped"),
        ("Will v2 ship on time?", "were late"),
        ("Will Acme renew?", "didn't renew"),
        ("Will v2 slip?", "launches shipped on time"),
    ],
)
def test_with_no_model_a_count_of_the_opposite_event_is_offered_both_ways(title, label):
    assert {each.source.successes for each in meanings(f"base rate 3/10 {label}", title=title)} == {3, 7}


@pytest.mark.parametrize(
    ("title", "label"),
    [
        ("Will v2 slip?", "launches slipped"),
        ("Will v2 slip?", "past launches"),
        ("Will v2 ship on time?", "because the others slipped"),
    ],
)
def test_with_no_model_a_count_of_the_same_event_is_recorded(title, label):
    assert one(f"base rate 3/10 {label}", title=title).meaning.source.successes == 3
