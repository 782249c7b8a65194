"""Ordinary sentences, read with the model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.threads import measure, threads_in
from bot.language.reading import Offer, Talk, Understood
from tests.bot.language.speaking import TODAY, assert_fields, captions, day, meanings, offered, one, reading
from tests.bot.language.test_fuzz import check_line
from tests.support import DATA

pytestmark = pytest.mark.sentences
KNOWN_MISTAKE = pytest.mark.xfail(reason="the shipped adapter gets this wrong")


def recorded(text, kind="yesno", **how):
    found = reading(text, kind, **how)
    return [line.meaning for line in found.lines] if isinstance(found, Understood) else []


def within_a_click(text, kind="yesno", **how):
    found = reading(text, kind, **how)
    first_two = found.suggestions[:2] if isinstance(found, Offer) else ()
    return recorded(text, kind, **how) + [each.lines[0].meaning for each in first_two]


def chances(found):
    return [getattr(getattr(meaning, "belief", None), "p", None) for meaning in found]


@pytest.mark.parametrize(
    "line",
    [
        "I'd say 70%",
        "id say seventy percent",
        "Hmm, ok, I'm at ~70% now",
        "I'd say 0.7",
        "I'd put it at 60-80%",
        "updating from 60% to 70%",
        "Lowering to 70%",
        "70% seems about right",
        "I'm 70% sure we'll ship",
        "Revenue is up 20%, so I'm at 70%",
        "Signups rose 12%, which moves me to 70%",
        "Ben is at 90% but I'd say 70%",
        "I was at 50% but now I'd say 70%",
        "Given the delays, I'd say 70%",
        "If I had to guess, I'd say 70%",
        "Demo went well. My forecast is 70%.",
        "My guess: 70%",
        "I'm at 70%, up from 62.5%",
        "Put me down for 70%",
        "I think there's a 70% chance it happens",
        "I'd say 70% because the rollout is going well",
    ],
)
def test_ones_own_present_probability_is_recorded(line):
    assert chances(recorded(line)) == [0.7]


@pytest.mark.parametrize(
    "line",
    [
        "maybe 70ish?",
        "I'd say 70",
        "I'd say at least 70%",
        "70% chance we slip",
        "30% chance it doesn't happen",
        "I'd say 30% no",
        "I'd say 70%, what do you all think?",
        "I'd say 70% if they sign",
        "Suppose they sign. I'd say 70%.",
        "Fix the login bug and I'm at 70%",
        "I'll update to 70% after the demo",
        "I'd say 70%, by June",
        "I'd say 70% (that we miss)",
        "I'd say 50%. Actually no, 70%.",
        pytest.param("Lots of the tests are flaky, I'd say 70%", marks=KNOWN_MISTAKE),
        "I'm at 70%, just need to write the summary",
        pytest.param("Last week, I'd say 70%", marks=KNOWN_MISTAKE),
    ],
)
def test_what_might_mean_something_else_is_only_offered(line):
    assert not recorded(line) and 0.7 in chances(within_a_click(line))


@pytest.mark.parametrize(
    "line",
    [
        "20% of users churned",
        "I'm 80% done",
        pytest.param("I think churn will land around 4%", marks=KNOWN_MISTAKE),
        "Coverage: 82%",
        "ben said 70%",
        "Ben: I'd say 70%",
        'Dee wrote "I\'d say 70%"',
        "Cy thinks it's 40%",
        "Polymarket has it at 12%",
        "I was at 80% before the reorg",
        "I wouldn't say 90%",
        "I don't think I'd say 70%",
        "When I say 70%, I mean it loosely",
        "Why 70%?",
        "Should I say 70%?",
        "I agree 100%",
        "I'm 100% with you on this",
        "I'm 99% sure Ana already sent it",
        "I'm up 10%",
        "I'd say 70% is too high",
        "I'd say 3:30",
        "I'd say 30 minutes",
        "I have a 1:1 at 3",
        "So I'd say 70% or so. " * 1000,
    ],
)
def test_talk_is_left_alone(line):
    assert isinstance(reading(line), Talk)


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("yesno", "40%, per ana"),
        ("yesno", "How full is the disk? I'd say 70%"),
        ("yesno", "I've read six chapters, so I'm at 70%"),
        ("yesno", "I'd say 70% lol, just kidding"),
        ("yesno", "I think churn will land around 4%"),
        ("yesno", "20% of users churned"),
        ("yesno", "Dropping our discount to 15%"),
        ("yesno", "I'm 100% behind this"),
        ("yesno", "40% (ben)"),
        ("yesno", "15% (that's the discount)"),
        ("yesno", "5% - that's the churn, not my forecast"),
        ("yesno", "20%, according to Gartner"),
        ("yesno", "Conversion\n12%"),
        ("yesno", "Conversion:\n12%"),
        ("number", "Churn by month:\n- 3%\n- 4%"),
        ("date", "Mar 3-7, I'm out"),
        ("date", "Jan 20 to Jan 24 (my PTO)"),
        ("choice", "Acme 10%, that's their discount"),
        ("choice", "Acme 10%, Globex 15%, those are their discounts"),
        ("choice", "Acme 20% off, Globex 10% off"),
    ],
)
def test_a_figure_whose_label_disowns_it_is_not_recorded(kind, line):
    assert not recorded(line, kind)


@pytest.mark.parametrize(
    ("line", "first", "second"),
    [
        ("base rate: 3 of our last 10 launches slipped", "base rate 7 of 10", "base rate 3 of 10"),
        ("base rate 30% of releases were late", "base rate 70%", "base rate 30%"),
        (
            "of the 16 releases last year, 12 were on time and 4 slipped",
            "base rate 12 of 16",
            "base rate 4 of 16",
        ),
        ("we have done six of these and none of them was on time", "base rate 0 of 6", "base rate 6 of 6"),
        ("historically about a quarter of our releases ship late", "base rate 75%", "base rate 25%"),
        ("20% chance we slip", "80%", "20%"),
    ],
)
def test_a_figure_is_offered_both_ways_in_the_questions_own_terms(line, first, second):
    assert captions(line)[:2] == [f"{first}: Will v2 ship on time?", f"{second}: Will v2 ship on time?"]


@pytest.mark.parametrize(
    "line",
    [
        "base rate 84% of terms",
        "base rate 49/58 terms completed",
        "base rate 3 of the last 10 launches",
        "70% - QA is behind",
    ],
)
def test_an_exact_line_with_an_ordinary_label_is_recorded(line):
    assert recorded(line)


@pytest.mark.parametrize(
    ("kind", "line", "fields"),
    [
        ("yesno", "ok put me down for sixty five", {"belief.p": 0.65}),
        ("yesno", "the vendor is late again. 60 -> 45", {"belief.p": 0.45}),
        ("yesno", "honestly one in four at this point", {"belief.p": 0.25}),
        ("number", "somewhere between 700 and 1,200 for me", {"belief.low": 700, "belief.high": 1200}),
        ("number", "the ad went viral so I'm moving up to 2k-3k", {"belief.low": 2000, "belief.high": 3000}),
        ("number", "my guess is 500 give or take 100", {"belief.low": 400, "belief.high": 600}),
        ("number", "the last three campaigns got 420, 610 and 380", {"source.cases": (420, 610, 380)}),
        ("number", "final count is in: 512 signups", {"outcome": 512}),
        ("date", "i reckon five to nine weeks", {"belief.low": TODAY + 35, "belief.high": TODAY + 63}),
        ("date", "a month or two I guess", {"belief.high": TODAY + 60.875}),
        ("date", "for me it lands between March 3 and April 20", {"belief.low": day(2040, 3, 3)}),
        ("date", "our last two releases took 3 weeks and 40 days", {"source.cases": (21, 40)}),
        ("choice", "I have it 60 for Globex and 30 for Acme", {"belief.shares": (0.3, 0.6, 0.1)}),
        ("choice", "it's decided, they signed with Globex today", {"outcome": 1}),
    ],
)
def test_values_come_from_the_figures_that_the_model_points_at(kind, line, fields):
    assert_fields(within_a_click(line, kind)[0], fields)


@pytest.mark.parametrize(
    ("line", "leans_to_yes"), [("honestly pretty unlikely", False), ("very likely imo", True)]
)
def test_a_view_in_words_gets_a_scale_to_pick_from(line, leans_to_yes):
    assert (meanings(line)[0].belief.p > 0.5) == leans_to_yes


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("our releases were on time 6 times and late 9 times", {"source.trials": 15}),
        ("one big software release in five ships on time", {"source.trials": 5}),
    ],
)
def test_a_count_is_made_of_the_two_figures_that_fit_best(line, fields):
    assert_fields(within_a_click(line)[0], fields)


@pytest.mark.parametrize("joint", ["in", "of", "out of", "in every"])
def test_a_part_and_its_whole_are_never_added_up(joint):
    line = f"Of seed companies, one {joint} five raises an A within a quarter of starting the process"
    assert not any(" of 6" in caption for caption in captions(line, title="Will we raise a Series A?"))


def test_a_count_is_found_above_a_paste_with_a_million_pairs_of_numbers():
    said = "We shipped on time in 7 of our last 10 launches. " + "That is the record, as I see it. " * 20
    pasted = " ".join(str(n % 90 + 11) for n in range(1000))
    assert offered(f"{said}{pasted} and so on")[0].startswith("base rate 7 of 10")


def test_a_favourite_with_no_figure_gets_shares_to_pick_from():
    assert within_a_click("leaning Globex", "choice")[0].belief.shares == (0.2, 0.6, 0.2)


def test_a_move_downward_is_not_a_range():
    assert 0.05 in chances(within_a_click("shifting 15% to 5%"))


def test_a_scale_that_is_left_out_is_offered_and_not_recorded():
    line = "two more partners signed up, so I'd say 20 to 28 now"
    assert not recorded(line, "number", typical=15_000)
    assert within_a_click(line, "number", typical=15_000)[0].belief.low == 20_000


def test_a_second_thought_is_offered_first():
    ways = [text.partition(":")[0] for text in offered("70%, no wait 60%")]
    assert ways[0] == "60%" and "70%" in ways


def test_a_sentence_after_an_exact_line_is_not_dropped():
    assert offered("evidence 3x demo. I'm at 70% now")[0] == 'evidence 3x: demo\n70%: "I\'m at 70% now"'
    assert len(recorded("evidence 3x demo\nthat puts me at 70% now")) == 2


def test_after_an_aside_nothing_is_recorded():
    assert reading("side question: what are the odds the CFO joins on Thursday?").aside
    assert not recorded("I'd say 30%", after_aside=True) and not recorded("for me it's 30%", after_aside=True)


@pytest.mark.parametrize(
    ("line", "first", "second"),
    [
        ("QA signed off early. you'd see that 3x as often when we're on track", "3x", "3x against"),
        ("the load test failed, which is twice as likely if we're going to slip", "2x against", "2x"),
        (
            "staging is green. that happens 90% of the time when we ship on time and maybe 30% when we don't",
            "90% vs 30%",
            "30% vs 90%",
        ),
        (
            "they cut two features. 70% of on-time releases did that vs 20% of late ones",
            "70% vs 20%",
            "20% vs 70%",
        ),
    ],
)
def test_news_with_its_strength_is_offered_as_that_evidence(line, first, second):
    assert {each.caption for each in reading(line).suggestions} == {f"evidence {first}", f"evidence {second}"}


@pytest.mark.parametrize("line", ["even odds", "it's a coin flip imo", "honestly a toss-up"])
def test_even_odds_are_a_figure(line):
    assert chances(within_a_click(line))[0] == 0.5


@pytest.mark.parametrize(
    ("kind", "line", "fields"),
    [
        ("yesno", "I'm at half a percent on this", {"belief.p": 0.005}),
        ("number", "I think we land between 12 and 15 hundred", {"belief.low": 1200, "belief.high": 1500}),
        ("choice", "I'd put Acme and Globex at 40% each", {"belief.shares": (0.4, 0.4, 0.2)}),
        ("choice", "I'd say Acme 60, and 20 each for the rest", {"belief.shares": (0.6, 0.2, 0.2)}),
        ("choice", "Acme won 5 of our last 10 and Globex won 3", {"source.counts": (5, 3, 2)}),
        ("date", "It shipped last Friday!", {"outcome": TODAY - 2}),
        ("date", "It shipped on Monday", {"outcome": TODAY - 6}),
        ("date", "3rd to 28th March", {"belief.low": TODAY + 48, "belief.high": TODAY + 73}),
        ("date", "March 3rd to 28th", {"belief.low": TODAY + 48, "belief.high": TODAY + 73}),
        ("date", "I'm expecting between the 3rd and the 28th of March", {"belief.low": TODAY + 48}),
        ("date", "It shipped two days ago!", {"outcome": TODAY - 2}),
    ],
)
def test_the_words_round_a_figure_are_part_of_its_value(kind, line, fields):
    assert_fields(within_a_click(line, kind)[0], fields)


def test_a_share_for_either_of_two_options_is_not_recorded_for_one():
    assert not recorded("I'd put Acme or Globex at 90%", "choice")


def test_said_to_the_bot_a_figure_is_never_talk():
    assert one("70% QA is behind", direct=True).meaning.belief.p == 0.7
    assert 0.7 in chances(within_a_click("ben said 70%", direct=True))


@pytest.mark.parametrize("name", ["workplace.jsonl", "terse.jsonl"])
def test_single_messages_give_no_wrong_entry_and_few_are_missed(name):
    assert short_of({"no wrong entry": 1, "forecasts caught": 0.95}, name) == {}


@pytest.mark.parametrize("name", ["threads.json", "held_out_threads.json"])
def test_whole_threads_get_no_worse(name):
    floors = {
        "no wrong entry": 1,
        "forecasts caught": 0.87,
        "plain forecasts with no click": 0.69,
        "reference classes caught": 0.89,
        "news caught": 0.89,
        "talk left alone": 0.85,
    }
    assert short_of(floors, name) == {}


def short_of(floors, name):
    found = measure(threads_in(DATA / name))
    return {name: found[name] for name, floor in floors.items() if found[name][0] < floor * found[name][1]}


PIECES = """I'd say at so , . ? : - to in / 0 1 70 100 0.7 70% 150% one twenty ish chance not İ ² " ( of last
half a third couple and between Acme Globex weeks March took were none all both $ k 1e400 \n ± it shipped"""


@settings(max_examples=250)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=10), st.booleans())
def test_any_jumble_is_read_without_a_fault(pieces, direct):
    for kind in ("yesno", "choice", "number", "date"):
        check_line(" ".join(pieces), kind, direct)


@pytest.mark.parametrize(
    "text", ["I see you've moved to 35%", "I think your 80% is brave", "I'd say you're at 60% then"]
)
def test_a_figure_that_is_said_to_be_the_readers_is_never_recorded(text):
    assert not recorded(text)


def test_a_forecast_after_a_remark_to_someone_is_still_recorded():
    assert recorded("you have a point, I'm moving to 35%")


@pytest.mark.parametrize("line", ["Q2 40%", "40% for Q2", "Q2 is 40% I think"])
def test_a_figure_for_another_question_is_not_recorded_on_this_one(line):
    assert not recorded(line)


def test_a_question_may_be_named_in_its_own_thread():
    assert chances(recorded("40% for Q2", id=2)) == [0.4]


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("number", "I'd say 10 to 50 more than last month"),
        ("number", "I'd say 10 to 50 per day"),
        ("date", "I'd say 2 to 6 weeks after the audit"),
        ("date", "I'd say 2 to 6 weeks late"),
    ],
)
def test_a_range_of_some_other_measure_is_not_recorded(kind, line):
    assert not recorded(line, kind)


def test_a_margin_is_not_offered_as_the_chance():
    assert chances(within_a_click("70% ± 10"))[0] == 0.7


def test_a_sentence_in_the_wrong_currency_is_told_so():
    assert "`€`" in reading("I'd say €40k to €60k", "number", unit="$").cause


@pytest.mark.parametrize(
    "line",
    [
        "70% not Acme",
        "Acme 70% to lose",
        "70% Acme is out",
        "I'd say 70% Acme won't win",
        "I'd say 70% it's anyone but Acme",
        "70% someone other than Acme",
    ],
)
def test_the_chance_that_an_option_loses_is_offered_turned_round_first(line):
    assert [each.belief.shares[0] for each in meanings(line, "choice")] == pytest.approx([0.3, 0.7])


@pytest.mark.parametrize(
    "line",
    [
        "hard to say but Acme 70%",
        "I'd give Acme 70% despite the delays",
        "I'd say Acme 70% since they never miss",
    ],
)
def test_a_denial_of_something_else_does_not_turn_an_option_round(line):
    assert [each.belief.shares[0] for each in recorded(line, "choice")] == [0.7]


def test_a_low_chance_beside_a_denial_is_the_chance_of_winning():
    assert meanings("Acme won't win, 10%", "choice")[0].belief.shares[0] == pytest.approx(0.1)
