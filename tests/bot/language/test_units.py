import pytest

from tests.bot.language.speaking import assert_fields, offered, one, refused, say


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("7 to 28 days", {"belief.low": 1, "belief.high": 4, "belief.unit": "weeks"}),
        ("1 to 4 weeks, median 14 days", {"belief.low": 1, "belief.median": 2}),
        ("estimate 21 days ± 7 days", {"value": 3, "spread": 1}),
        ("rule out below 14 days", {"bound": 2}),
        ("chance above 14 days", {"bound": 2}),
        ("resolve 21 days", {"outcome": 3}),
        ("prior normal mean 21 days sd 7 days", {"source.parameters": {"mean": 3, "sd": 1}}),
    ],
)
def test_lengths_of_time_are_converted(line, fields):
    assert_fields(one(line, "number", unit="weeks").meaning, fields)


@pytest.mark.parametrize(
    ("unit", "line"), [("$", "2-3 days"), ("%", "2-3 days"), ("weeks", "$5 to $9"), ("$", "resolve 3 days")]
)
def test_another_unit_is_talk_or_refused(unit, line):
    assert say(line, "number", unit=unit) == []
    assert f"is in `{unit}`" in refused(line, "number", unit=unit, direct=True).cause


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("2-3 days", "2 days to 3 days"),
        ("estimate 3 ± 1 days for the fix", "estimate 3 days ± 1 days: for the fix"),
    ],
)
def test_a_first_unit_of_time_is_only_offered(line, meant):
    assert offered(line, "number") == [meant]


def test_with_no_unit_yet_the_last_one_named_is_used():
    found = one("prior 7 days to 2 weeks", "number", direct=True).meaning
    assert_fields(found, {"source.low": 1, "source.unit": "weeks"})


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("estimate 25% ± 3%", "estimate 0.25 ± 0.03"),
        ("estimate 0.25 ± 3%", "estimate 0.25 ± 0.03"),
        ("rule out above 50%", "rule out above 0.5"),
        ("chance above 30%", "chance above 0.3"),
        ("20 to 30%", "0.2 to 0.3"),
        ("resolve 25%", "resolve 0.25"),
    ],
)
def test_a_percentage_of_a_share_is_asked_about(line, meant):
    assert offered(line, "number", share=True, direct=True) == [meant]


@pytest.mark.parametrize("how", [{"signed": True}, {"unit": "%"}])
def test_a_lift_or_a_question_in_percent_keeps_its_percentages(how):
    assert one("estimate 25% ± 3%", "number", share=True, **how).meaning.value == 25
