"""Nothing that could change a statement passes as its label."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language.examples import topics
from bot.language.reading import Mistake, Offer, Understood
from tests.bot.language.speaking import assert_fields, captions, day, meanings, offer, one, reading, refused

FREE_TEXT = ("Title", "Criteria", "Tags", "AddOption", "WhatIf")
STATEMENTS = [
    example
    for topic in topics()
    for example in topic.examples
    if example.kind != "command"
    and example.gives not in FREE_TEXT
    and "weight" not in example.line  # `weight 2x` is another spelling of it
    and not one(example.line, example.kind, direct=True).label
]
FIGURES = st.sampled_from(["5", "0.5", "35%", "2x", "1/4", "$40", "1.5k", "-3", "20 to 30", "Q6"])
OPERATORS = st.sampled_from(["*", "/", "+", "-", "^", "x", "×", "÷", "±", "=", "<", "times", "minus", "or"])
ADDITIONS = st.one_of(
    st.tuples(st.sampled_from([" ", ", ", "; ", " - ", ": ", " ("]), FIGURES),
    st.tuples(st.just(" "), OPERATORS),
    st.tuples(st.just(" "), OPERATORS, st.just(" "), FIGURES),
).map("".join)


@settings(max_examples=3000)
@given(st.sampled_from(STATEMENTS), ADDITIONS, st.booleans())
def test_a_figure_or_operator_added_never_leaves_the_meaning_silently_unchanged(example, addition, direct):
    before = one(example.line, example.kind, direct=True).meaning
    after = reading(example.line + addition, example.kind, direct=direct)
    assert not isinstance(after, Understood) or before not in [line.meaning for line in after.lines]


@pytest.mark.parametrize("direct", [False, True])
@pytest.mark.parametrize(
    ("kind", "line", "unplaced"),
    [
        ("yesno", "prior 20% * 0.5", "* 0.5"),
        ("yesno", "prior 20%*0.5", "*0.5"),
        ("yesno", "*prior 20%* * the odds of a deal", "* the odds of a deal"),
        ("yesno", "70%, if legal signs", "if legal signs"),
        ("yesno", "70% (assuming the audit passes)", "assuming the audit passes"),
        ("yesno", "70%, but only as long as Priya stays", "long as Priya stays"),
        ("yesno", "70%, but only with more staff", "but only with more staff"),
        ("yesno", "70%, Q5=100 to 200", "Q5=100 to 200"),
        ("yesno", "prior 20% times two", "times two"),
        ("yesno", "prior 20% divided by two", "divided by two"),
        ("yesno", "prior 20% doubled", "doubled"),
        ("yesno", "prior 20% or so, more like 30%", "more like 30%"),
        ("yesno", "base rate 3/10 apart from 2", "apart from 2"),
        ("choice", "evidence 3x for Acme losing", "losing"),
        ("choice", "evidence 3x for Acme, against Globex", "against Globex"),
        ("number", "evidence 3x higher than 40", "than 40"),
        ("date", "evidence 3x later than April 15", "than April 15"),
        ("number", "base rate 12, 15, 31, then 90", "then 90"),
        ("number", "10 to 50 or maybe 100", "or maybe 100"),
        ("number", "prior 10 to 50 on top of last month", "on top of last month"),
        ("number", "prior 10 to 50 per day", "per day"),
        ("number", "10 to 50, worst case 5", "worst case 5"),
        ("number", "prior 10 to 50, capped at 60", "capped at 60"),
        ("number", "prior 10 to 50 IQR", "IQR"),
        ("date", "prior 2 to 6 weeks later than planned", "later than planned"),
        ("date", "prior Mar 1 to Jun 1 or never", "or never"),
        ("yesno", "base rate 49/58 minus 5", "minus 5"),
        ("yesno", "base rate 20% of launches, or maybe 30%", "or maybe 30%"),
        ("yesno", "evidence 3x demo went well, maybe 4x", "maybe 4x"),
        ("yesno", "70%, let's make it 60", "make it 60"),
        ("yesno", "70%, subject to legal", "subject to legal"),
        ("yesno", "70%\nif legal signs", "if legal signs"),
        ("yesno", "resolve yes - actually no", "actually no"),
        ("yesno", "base rate 2% per working day", "per working day"),
        ("yesno", "retract e3-e5", "e5"),
        ("yesno", "evidence 3x replaces e2 and e3", "and e3"),
        ("choice", "resolve Acme, no wait Globex", "wait Globex"),
        ("choice", "Acme 60%, Globex no chance", "Globex no chance"),
        ("number", "base rate 12, 15 (promo), 31, 9", "31"),
        ("number", "10 to 50, in thousands", "in thousands"),
        ("date", "2 to 6 weeks, starting March 1", "starting March 1"),
        ("number", "10 to 50, mean 20", "mean 20"),
        ("number", "prior 1000 to 5000 * 2 ^ 3", "^ 3"),
        ("number", "rule out below 40 unless they cancel", "unless they cancel"),
        ("choice", "Acme 60%, Globex 30% if the price holds", "if the price holds"),
    ],
)
def test_what_cannot_be_placed_is_named_in_an_offer(kind, line, unplaced, direct):
    assert f"`{unplaced}`" in offer(line, kind, direct=direct).question


@pytest.mark.parametrize(
    ("kind", "line", "label"),
    [
        ("yesno", "evidence 3x QA found 14 bugs", "QA found 14 bugs"),
        ("yesno", "evidence 3x: 14 bugs", "14 bugs"),
        ("yesno", "evidence 3x 2nd demo went well", "2nd demo went well"),
        ("yesno", "evidence 3x CPU is down to 40%", "CPU is down to 40%"),
        ("yesno", 'prior 20% "* 0.5"', '"* 0.5"'),
        ("yesno", "70% because if they slip we have slack", "because if they slip we have slack"),
        ("yesno", "70%, up from 55%", "up from 55%"),
        ("yesno", "*70%* *because* of the demo", "because* of the demo"),
        ("number", "base rate 12, 15, 31 since 2019", "since 2019"),
        ("number", "base rate 12, 15, 31 in 2021 and 2022", "in 2021 and 2022"),
        ("number", "10 to 50 because we get 2 per day", "because we get 2 per day"),
        ("yesno", "prior 20% twice a year we do this", "twice a year we do this"),
        ("number", "10 to 50, at least 3 teams agree", "at least 3 teams agree"),
        ("number", "prior 100 to 200 from monthly reports", "from monthly reports"),
        ("number", "evidence 2x more signups", "signups"),
        ("date", "March 1 to March 20, later than planned", "later than planned"),
        ("yesno", "70%, but only two bugs remain", "but only two bugs remain"),
        ("yesno", "70%, it's more like v1 than v3", "it's more like v1 than v3"),
        ("yesno", "base rate 8/10 ignoring the 2020 covid year", "ignoring the 2020 covid year"),
        ("yesno", "evidence 0.5x for the delay", "for the delay"),
        ("yesno", "evidence 3x that QA didn't find anything", "that QA didn't find anything"),
        ("yesno", "evidence 3x down to 2 bugs", "down to 2 bugs"),
        ("yesno", "evidence 3x for the launch: no delays found", "for the launch: no delays found"),
        ("yesno", "evidence 4x against delays at the vendor", "delays at the vendor"),
        ("number", "evidence 3x higher than expected", "than expected"),
    ],
)
def test_other_figures_are_a_plain_label(kind, line, label):
    assert one(line, kind).label.strip("*") == label


def test_a_question_resolves_to_one_option():
    assert "one option" in refused("resolve Acme and Globex", "choice").cause


@pytest.mark.parametrize(
    "line",
    [
        "10 to 50, 80% sure",
        "10 to 50 with 80% confidence",
        "10 to 50 (80% CI)",
        "prior 10 to 50, I'm 80% confident",
    ],
)
def test_a_range_at_another_level_is_widened(line):
    meaning = one(line, "number").meaning
    found = getattr(meaning, "belief", None) or meaning.source
    assert (found.low, found.high) == pytest.approx((7.03544, 71.06879), rel=1e-5)


@pytest.mark.parametrize(
    ("line", "how", "fields"),
    [
        ("minus 10 to 5", {}, {"belief.low": -10}),
        ("-10--5", {}, {"belief.high": -5}),
        ("10 to 50\n80% sure", {}, {"belief.high": 71.06879}),
        ("$45k to $55k", {"unit": "$k"}, {"belief.low": 45, "belief.unit": "$k"}),
        ("40 to 60", {"unit": "$k"}, {"belief.high": 60}),
        ("800k to 1.2M", {"unit": "$M"}, {"belief.low": 0.8, "belief.high": 1.2}),
        ("1 to 2M", {"unit": "thousands"}, {"belief.low": 1000, "belief.high": 2000}),
        ("resolve $52k", {"unit": "$k"}, {"outcome": 52}),
        ("1.3 to 1.7M", {"typical": 1.2e6}, {"belief.low": 1.3e6}),
        ("$1.2M to $1.5M", {"unit": "$k"}, {"belief.low": 1200}),
        ("estimate 130 ± 10%", {"scale": "count"}, {"spread": 13}),
        ("estimate 50 ± 5", {"typical": 50_000}, {"value": 50}),
        ("0.125 to 2.500", {}, {"belief.high": 2.5}),
    ],
)
def test_figures_are_put_on_the_questions_scale(line, how, fields):
    assert_fields(one(line, "number", **how).meaning, fields)


@pytest.mark.parametrize(
    ("line", "how", "lows"),
    [
        ("1.000 to 2.500", {}, [1000, 1]),
        ("40 to 60", {"typical": 50_000}, [40_000, 40]),
        ("$45k to $55k", {"typical": 50}, [45, 45_000]),
        ("$45,000 to $55,000", {"unit": "$k"}, [45, 45_000]),
    ],
)
def test_a_scale_in_doubt_is_offered_both_ways(line, how, lows):
    assert [each.belief.low for each in meanings(line, "number", **how)] == pytest.approx(lows)


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("prior 40 to 60", "prior 40,000 to 60,000"),
        ("$50 ± 10%", "$45,000 to $55,000"),
        ("rule out above 60", "rule out above 60,000"),
        ("trend 40, 45, 50", "trend 40,000; 45,000; 50,000"),
    ],
)
def test_other_lines_than_forecasts_are_checked_for_a_missing_scale(line, first):
    assert captions(line, "number", typical=50_000)[0] == first


def test_a_rate_that_the_question_asks_for_is_no_other_measure():
    assert one("prior 10 to 50 per day", "number", title="How many daily signups?").label == "per day"


def test_a_rate_may_be_per_so_many():
    assert_fields(one("base rate 30 per 100000").meaning, {"source.successes": 30, "source.trials": 1e5})


def test_one_number_is_offered_as_ranges_around_it():
    assert captions("I'd say 500", "number") == ["400 to 620", "250 to 1,000"]
    assert captions("30 ± 5", "number") == ["25 to 35", "estimate 30 ± 5"]


@pytest.mark.parametrize(
    ("options", "line"),
    [
        ((":pizza:", ":taco:"), ":pizza: 60%, :taco: 40%"),
        (("🍕", "🌮"), "60% 🍕 40% 🌮"),
        ((":tada:", ":+1:"), "🎉 60%, :thumbsup: 40%"),
        ((":pizza: Pizza", ":taco: Tacos"), ":pizza: 60%"),
        ((":pizza: Pizza", ":taco: Tacos"), "pizza 60%, :taco: Tacos 40% :tada:"),
    ],
)
def test_an_option_can_be_named_by_its_emoji(options, line):
    assert one(line, "choice", options=options).meaning.belief.shares == pytest.approx((0.6, 0.4))


def test_a_doubt_in_one_line_holds_back_the_message_and_a_mistake_comes_first():
    assert len(offer("prior 20%\nevidence 3x * 2").suggestions[0].lines) == 2
    assert isinstance(reading("70\nprior 150%"), Mistake)
    assert isinstance(reading("70\nprior 15%"), Offer)


def test_a_preview_drops_nothing_either():
    assert captions("what if prior 20% * 0.5") == ['what if prior 20%: "* 0.5"']
    assert one("what if 70").meaning.text == "70"


def test_the_rest_can_go_to_one_option():
    for line in "Acme 60%, rest on Globex", "Acme 60%, Globex gets the rest":
        assert one(line, "choice").meaning.belief.shares == (0.6, 0.4, 0)
    assert "`rest on the new one`" in offer("Acme 60%, rest on the new one", "choice").question


@pytest.mark.parametrize(
    "label", ["in favor of no", "points to no", "no", "more likely to slip", "for not shipping"]
)
def test_a_label_that_may_turn_evidence_round_is_asked_about(label):
    assert [each.strength.ratio for each in meanings(f"evidence 3x {label}", direct=True)] == [3, 1 / 3]


@pytest.mark.parametrize("label", ["for a delay", "for slipping", "that we slip", "negative", "👎", "down"])
def test_evidence_for_the_opposite_event_is_offered_turned_round_first(label):
    assert [each.strength.ratio for each in meanings(f"evidence 3x {label}")] == [1 / 3, 3]


def test_evidence_against_the_opposite_event_is_offered_as_evidence_for():
    assert captions("evidence 3x against a delay") == ["evidence 3x", "evidence 3x against"]
    assert captions("strong evidence for a delay") == ["strong evidence against", "strong evidence for"]


@pytest.mark.parametrize("label", ["higher prices put people off", "more competitors", "higher or lower"])
def test_something_else_being_higher_is_no_direction(label):
    assert captions(f"evidence 3x {label}", "number") == ["evidence 3x higher", "evidence 3x lower"]


def test_a_direction_on_the_next_line_counts():
    assert one("evidence 3x\nagainst").meaning.strength.ratio == 1 / 3


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("yesno", "resolve yes or no"),
        ("yesno", "resolve yes last Friday"),
        ("yesno", "title is wrong"),
        ("yesno", "tags add growth"),
        ("choice", "resolve Acme lost"),
        ("choice", "Acme 60%\nthey are cheap\nGlobex 30%"),
        ("choice", "add option Initech\nInitech 50%"),
        ("choice", "add option Initech 20%"),
        ("choice", "add option Initech and Hooli"),
        ("choice", "evidence 3x Acme cut its price"),
        ("number", "estimate 13 ± 1k"),
        ("date", "resolve never mind"),
    ],
)
def test_even_said_to_the_bot_these_are_not_recorded_as_they_stand(kind, line):
    assert isinstance(reading(line, kind, direct=True), Offer | Mistake)


@pytest.mark.parametrize(
    ("line", "instead"),
    [("add Hooli as an option", "add option Hooli"), ("remove option Red", "rule out Red")],
)
def test_another_way_to_change_the_options_is_answered_with_one_that_works(line, instead):
    assert refused(line, "choice", options=("Red", "Blue")).example == instead


def test_next_year_is_for_both_ends_of_a_range():
    assert one("March to June next year", "date").meaning.belief.low == day(2041, 3, 1)


@pytest.mark.parametrize("rest", [" because they bid", ", please"])
def test_a_new_options_name_ends_before_a_reason_or_a_courtesy(rest):
    assert one(f"add option Initech{rest}", "choice").meaning.name == "Initech"


@pytest.mark.parametrize(
    ("line", "usual"),
    [("please catch up", "catch up"), ("catch me up", "catch up"), ("change the kind to date", "kind: date")],
)
def test_a_request_may_be_put_as_people_say_it(line, usual):
    assert one(line, direct=True).meaning == one(usual, direct=True).meaning


@pytest.mark.parametrize(
    "below", ["* 0.5", "*0.5", "* 0.5 for the holidays", "* 50%", "/ 2", "- 30%", "+ 5%"]
)
def test_arithmetic_on_the_next_line_belongs_to_the_line_above(below):
    found = offer(f"prior 20%\n{below}")
    assert "I can't place" in found.question
    assert [button.caption for button in found.suggestions] == ["prior 20%"]


@pytest.mark.parametrize(
    ("text", "count"),
    [("* prior 20%\n* 0.5", 2), ("prior 20%\n* evidence 3x", 2), ("70%\n* 3 teams agree", 1)],
)
def test_a_star_in_a_list_is_still_a_bullet(text, count):
    assert len(reading(text).lines) == count


def test_a_range_of_times_that_is_later_is_not_counted_from_now_in_silence():
    assert "`later`" in offer("2 to 6 weeks, later", "date").question


@pytest.mark.parametrize(
    ("line", "low", "high"),
    [
        ("3rd to 28th March", (2040, 3, 3), (2040, 3, 28)),
        ("28th to 3rd March", (2040, 2, 28), (2040, 3, 3)),
        ("March 28th to 3rd", (2040, 3, 28), (2040, 4, 3)),
        ("28th to 3rd January 2041", (2040, 12, 28), (2041, 1, 3)),
        ("1st to 10th to 20th March", (2040, 3, 1), (2040, 3, 20)),
    ],
)
def test_a_day_with_no_month_is_the_nearest_one_to_the_other_end(line, low, high):
    belief = one(line, "date").meaning.belief
    assert (belief.low, belief.high) == (day(*low), day(*high))
