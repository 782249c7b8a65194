"""Where the numbers end and the label, or the talk, begins."""

import pytest

from tests.bot.language.speaking import assert_fields, day, offer, offered, one, refused, say

YEAR = 365.25


@pytest.mark.parametrize("keyword", ["prior", "path", "risk", "step", "base rate"])
@pytest.mark.parametrize(
    ("spelling", "p"),
    [
        ("~70%", 0.7),
        ("70,5%", 0.705),
        ("0.7", 0.7),
        ("3:1", 0.75),
        ("3:1 against", 0.25),
        ("60-70%", 0.65),
        ("between 60 and 70%", 0.65),
        ("70/30", 0.7),
        ("seventy-five percent", 0.75),
    ],
)
def test_a_starting_point_takes_any_spelling_of_a_chance(keyword, spelling, p):
    assert one(f"{keyword} {spelling}").meaning.source.p == pytest.approx(p)


@pytest.mark.parametrize(
    ("kind", "line", "fields", "label"),
    [
        ("yesno", "prior 2 in 5", {"source.p": 0.4}, ""),
        ("yesno", "prior one in a million", {"source.p": 1e-6}, ""),
        ("yesno", "path 1 in 10 acquired", {"source.p": 0.1}, "acquired"),
        ("yesno", "risk 1-in-20 outage", {"source.p": 0.05}, "outage"),
        ("yesno", "step 50/50", {"source.p": 0.5}, ""),
        ("yesno", "searched 1 in 5", {"share": 0.2}, ""),
        ("yesno", "searched 2/4 of the logs", {"share": 0.5}, "of the logs"),
        ("yesno", "base rate 3 in 10", {"source.successes": 3, "source.trials": 10}, ""),
        ("yesno", "base rate 3 of the last 10 launches", {"source.trials": 10}, "launches"),
        ("yesno", "base rate: 4 of our last 23 releases", {"source.trials": 23}, "releases"),
        ("yesno", "base rate 3 in 10 years", {"source.observed_days": 10 * YEAR}, ""),
        ("yesno", "base rate 5% per year for three years", {"source.span_days": 3 * YEAR}, ""),
        ("yesno", "base rate 5% per year for half a year", {"source.span_days": YEAR / 2}, ""),
        ("yesno", "base rate 2/10 over three tries", {"source.tries": 3}, ""),
        ("yesno", "base rate 2/10 with 3 tries", {"source.tries": 3}, ""),
        ("yesno", "base rate 49/58 excl. 5", {"source.excluding": 5}, ""),
        ("yesno", "evidence 3x\ndoubt 10%", {"doubt": 0.1}, ""),
        ("yesno", "evidence 4x overlaps e2: 30% of tests failed", {"overlap": None}, "30% of tests failed"),
        ("yesno", "evidence 90% vs. 30%", {"strength.if_no": 0.3}, ""),
        ("yesno", "evidence 30% if no, 90% if yes", {"strength.if_yes": 0.9, "strength.if_no": 0.3}, ""),
        ("yesno", "2 bits against", {"strength.ratio": 0.25}, ""),
        ("yesno", "+2 bits customer signed", {"strength.ratio": 4}, "customer signed"),
        ("yesno", "70% - QA is behind", {"belief.p": 0.7}, "QA is behind"),
        ("yesno", "70% because base rate 3/10", {"belief.p": 0.7}, "because base rate 3/10"),
        ("yesno", "My forecast:\n70%", {"belief.p": 0.7}, ""),
        ("yesno", "70%\n20% of users churned", {"belief.p": 0.7}, ""),
        ("yesno", "what if retract e2", {"text": "retract e2"}, ""),
        ("yesno", "what if undo", {"text": "undo"}, ""),
        ("number", "10 to 50, median 20", {"belief.median": 20}, ""),
        ("number", "10 to 50 most likely 20", {"belief.median": 20}, ""),
        ("number", "prior 10 to 50 (median 15)", {"source.median": 15}, ""),
        ("number", "estimate 2 (95% CI 0.5 to 3.5)", {"value": 2, "spread": 1.5 / 1.959964}, ""),
        ("number", "estimate 2, 95% CI [1, 4] survey", {"value": 2, "oom": True}, "survey"),
        ("number", "estimate 13 ± 1 survey median 12", {"value": 13}, "survey median 12"),
        ("date", "Mar 1 to Jun 1, never 1 in 10", {"belief.never": 0.1}, ""),
        ("date", "Mar 1 to Jun 1\nnever 10%", {"belief.never": 0.1}, ""),
        ("date", "Mar 1 to Jun 1, 10% chance it never ships", {"belief.never": 0.1}, ""),
        ("date", "Mar 1 to Jun 1 with a 10% chance of never", {"belief.never": 0.1}, ""),
        ("date", "Mar 1 to Jun 1, most likely Apr 1", {"belief.median": day(2040, 4, 1)}, ""),
        ("date", "I'd say Friday to Tuesday", {"belief.high": day(2040, 1, 24)}, ""),
    ],
)
def test_all_of_the_numbers_are_read(kind, line, fields, label):
    found = one(line, kind)
    assert_fields(found.meaning, fields)
    assert found.label == label


@pytest.mark.parametrize(
    ("kind", "line", "first"),
    [
        ("yesno", "prior 20%; evidence 3x", "prior 20%\nevidence 3x"),
        ("yesno", "prior 20%. Evidence 3x load test passed.", "prior 20%\nevidence 3x: load test passed"),
        ("yesno", "evidence 3x demo; 2x against QA late", "evidence 3x: demo\nevidence 2x against: QA late"),
        ("yesno", "+2 bits demo, -1 bit QA", "evidence 4x: demo\nevidence 2x against: QA"),
        ("yesno", "path 9% acquired, 5% listed", "path 9%: acquired\npath 5%: listed"),
        ("yesno", "base rate 50/50", "base rate 50%"),
        ("yesno", "evidence 4x overlaps e2 30% of it", 'evidence 4x overlaps e2: "30% of it"'),
        ("yesno", "base rate 3/10, 5/20", "base rate 3 of 10\nbase rate 5 of 20"),
        ("yesno", "prior 20%; 70%", "prior 20%\n70%"),
        ("yesno", "resolve yes; evidence 3x", "resolve yes\nevidence 3x"),
        ("yesno", "Step 1: 80% design", "step 80%: design"),
        ("yesno", "Step 1 - 80% design", "step 80%: design"),
        ("yesno", "evidence load test passed 3x", "evidence 3x: load test passed"),
        ("yesno", "evidence doubt 10% 100x", "evidence 100x doubt 10%"),
        ("number", "rule out under 8 and above 12", "rule out below 8\nrule out above 12"),
        ("number", "rule out below 8, above 12", "rule out below 8\nrule out above 12"),
        ("number", "base rate 12, 15, 31, 3 quarters", 'base rate 12, 15, 31: "3 quarters"'),
    ],
)
def test_a_clearer_line_is_offered(kind, line, first):
    assert offered(line, kind)[0] == first


@pytest.mark.parametrize(
    ("kind", "line", "reading"),
    [
        ("yesno", "1/3", "33.33%"),
        ("yesno", "searched 2/3 of my inbox for the invite lol", "searched 66.67%"),
        ("yesno", "e2 is more like 2x", "e2 2x"),
        ("date", "I'd say 10 to 15 minutes", "0.25 hours"),
        ("date", "Mar 1 to Jun 1 2 engineers are out", "Mar 1 2040 to Jun 1 2040"),
        ("date", "prior Feb 1 2041 to Jan 1 8000", "Jan 1 2042"),
    ],
)
def test_a_doubtful_line_is_offered_with_its_reading(kind, line, reading):
    assert reading in offer(line, kind).suggestions[0].caption


@pytest.mark.parametrize(
    ("kind", "line", "cause"),
    [
        ("yesno", "base rate 5% per year for a couple of years", "`for 3 years`"),
        ("yesno", "base rate 5% per year for a year and a half", "one number"),
        ("yesno", "base rate 5% per year for 2 and a half years", "`for 3 years`"),
        ("yesno", "base rate 5% per year until 2045", "`for 3 years`"),
        ("yesno", "base rate 2/10, 3 tries", "`over 3 tries`"),
        ("yesno", "what if prior 20%; evidence 3x", "one statement"),
        ("number", "chance between 5 and 15", "one side"),
        ("number", "estimate 3.4 (95% CI 0.5 to 3.5)", "far from the middle"),
        ("date", "Mar 1 to Jun 1, 10% chance it gets cancelled", "`never 10%`"),
    ],
)
def test_numbers_that_cannot_be_read_do_not_become_a_label(kind, line, cause):
    assert cause in refused(line, kind).cause


def test_a_mistake_in_bits_gets_an_example_of_evidence():
    assert refused("+1000 bits").example.startswith("evidence")


@pytest.mark.parametrize("kind", ["yesno", "choice", "number", "date"])
@pytest.mark.parametrize("text", ["Churn by month:\n- 3%\n- 4%", "Conversion:\n12%", "3%\n4%", "3%\n" * 600])
def test_pasted_figures_are_talk(kind, text):
    assert say(text, kind) == []


@pytest.mark.parametrize(
    ("kind", "lines"),
    [
        ("yesno", "95%?!|+3 dB louder|E2 2x slower than E3|9/11|9 to 5|Step 2: 80% done|prior one was worse"),
        (
            "yesno",
            "I think 20% is too low|70% seems high|step 2 of our 5 step plan",
        ),
        ("date", "2-3 people|3-4pm?|1-2 sprints|Tuesday - Thursday works|My PTO:\nMar 3 to Mar 7"),
    ],
)
def test_talk_that_opens_like_a_statement_is_left_alone(kind, lines):
    assert [line for line in lines.split("|") if say(line, kind)] == []
