from zoneinfo import ZoneInfo

import pytest

from bot.language.reading import Moment
from tests.bot.language.speaking import KINDS, NOW, TODAY, assert_fields, day, offered, one, refused, say

TALK = """\
prior to launch we need 3 reviews|prior 2 launches slipped|evidence is thin here|step 2 is done|step 2 of 3
step 80% done|resolve the merge conflict first|resolve no conflicts by hand|resolves the issue if merged
risk is high|risk dropped 20%|title looks wrong|table 3 has the data|why?|why not|what if we slip?
what if 20% of users churn?|closes the ticket|close call|estimate is off|chart looks odd|undo that commit
10 to 15 people came|estimated 10 to 15 people|20% of users churned|+1|:100:|10:30|24/7|0.7.1|> 70%|`70%`
```prior 20%```|~70%~|tags are broken|searched 3 drawers|+2 bits of feedback|weak evidence for that
price 20%|stop 80%|Acme 50% of revenue is theirs|Acme is great|tomorrow|Monday to Friday I am out
resolve 3 tickets first|reopen the ticket|withdraw the offer|not yet sure|deadline is Friday"""


@pytest.mark.parametrize("kind", KINDS)
def test_talk_is_left_alone(kind):
    assert {line: say(line, kind) for line in TALK.replace("\n", "|").split("|") if say(line, kind)} == {}


@pytest.mark.parametrize(
    ("kind", "line", "fields", "label"),
    [
        ("yesno", "70,5%", {"belief.p": 0.705}, ""),
        ("yesno", "0%", {"belief.p": 0}, ""),
        ("yesno", "50/50", {"belief.p": 0.5}, ""),
        ("yesno", "*70%* — _snake_case_ :tada:", {"belief.p": 0.7}, "_snake_case_ :tada:"),
        ("yesno", "prior 1:4", {"source.p": 0.2}, ""),
        ("yesno", "evidence 2x given the delay", {"given": ()}, "given the delay"),
        ("yesno", "evidence 3x load test doubt 10%", {"doubt": 0.1}, "load test"),
        ("yesno", "evidence 3x I doubt 50% of it", {"doubt": 0}, "I doubt 50% of it"),
        ("yesno", 'evidence 3x "doubt 10%"', {"doubt": 0}, '"doubt 10%"'),
        ("yesno", "evidence 4x late, against", {"strength.ratio": 0.25}, "late"),
        ("yesno", "evidence 4x tested against prod", {"strength.ratio": 4}, "tested against prod"),
        ("yesno", "evidence 4x likelier if no", {"strength.ratio": 0.25}, ""),
        ("yesno", "-2 bits against", {"strength.ratio": 0.25}, ""),
        ("yesno", "evidence 3x not independent", {"independent": False}, "not independent"),
        ("yesno", "evidence 4x overlaps e2, e3 80% memo", {"overlaps": (2, 3), "overlap": 0.8}, "memo"),
        ("yesno", "risk 30% legal, exclusive", {"exclusive": True}, "legal"),
        ("yesno", "base rate 49 of 58 terms excluding 5", {"source.excluding": 5}, "terms"),
        ("yesno", "base rate 15% adjust 0.6x rich adjust 2x old", {"adjustments": (0.6, 2)}, "rich old"),
        ("yesno", "base rate 3 outages in 10 years", {"source.span_days": 100}, "outages"),
        ("yesno", "base rate 5% outages per year for 2 years", {"source.span_days": 730.5}, "outages"),
        ("yesno", "base rate tag launch weight 2", {"source.trials": 23, "weight": 2}, ""),
        ("yesno", "resolves yes if it is live", {"type": "criteria"}, "yes if it is live"),
        ("yesno", "title: new_name *now*", {"type": "title"}, "new_name *now*"),
        ("choice", "I think 50% acme, 30% glob", {"belief.shares": (0.5, 0.3, 0.2)}, ""),
        ("choice", "Acme 33%, Globex 33%, Other 33%", {"belief.shares": (1 / 3,) * 3}, ""),
        ("choice", "• Acme 60%: cheap\n• Globex 30%", {"belief.shares": (0.6, 0.3, 0.1)}, "cheap"),
        ("choice", "3x against Acme", {"likelihoods": (1 / 3, 1, 1)}, ""),
        ("number", "I'd say $1k to $1.5k to $5,000", {"belief.median": 1500, "belief.unit": "$"}, ""),
        ("number", "prior 10 to 50 normal replaces e1", {"source.log": False, "replaces": 1}, ""),
        ("number", "prior 10 to 50 back to normal", {"source.log": True}, "back to normal"),
        ("number", "estimate $400 ± 10%", {"spread": 40}, ""),
        ("number", "estimate +2% +/- 1.959963984540% (95% CI)", {"value": 2, "spread": 1}, ""),
        ("number", "estimate 13 ± 1 dashboard trusted", {"doubt": 0}, "dashboard"),
        ("number", "estimate 13 ± 1 not to be trusted", {"doubt": 0.05}, "not to be trusted"),
        ("number", "base rate 12,15,31", {"source.cases": (12, 15, 31)}, ""),
        ("date", "Mar 1 to Jun 1 2041", {"belief.low": day(2041, 3, 1)}, ""),
        ("date", "Mar 1-15", {"belief.high": day(2040, 3, 15)}, ""),
        ("date", "March to June", {"belief.low": day(2040, 3, 1), "belief.high": day(2040, 6, 30)}, ""),
        ("date", "Nov 1 to Feb 1", {"belief.high": day(2041, 2, 1)}, ""),
        ("date", "estimate 4 weeks ± 5 days", {"value": TODAY + 28, "spread": 5}, ""),
        ("date", "rule out after Apr 1", {"bound": day(2040, 4, 2, 0)}, ""),
        ("date", "rule out before Jan 10", {"bound": day(2040, 1, 10, 0)}, ""),
    ],
)
def test_a_line_gives_its_numbers_and_label(kind, line, fields, label):
    found = one(line, kind)
    assert_fields(found.meaning, fields)
    assert found.label == label


@pytest.mark.parametrize(
    ("kind", "line", "choices"),
    [
        ("yesno", "70", ["70%"]),
        ("yesno", "1", ["1%", "100%"]),
        ("yesno", "100%", ["100%"]),
        ("yesno", "1:1", ["50%"]),
        ("yesno", "3/4", ["75%"]),
        ("yesno", "not yet", ["not yet"]),
        ("yesno", "priro 20%", ["prior 20%"]),
        ("yesno", "baserate 3/10", ["base rate 3 of 10"]),
        ("yesno", "evidence: load test passed, 3x", ["evidence 3x: load test passed"]),
        ("yesno", "evidence 3x dobut 10%", ["evidence 3x doubt 10%", 'evidence 3x: "dobut 10%"']),
        ("yesno", "• prior 20%\nhmm\n- evidnce 3x\n70", ["prior 20%\nevidence 3x\n70%"]),
        ("choice", "maybe Acme 60%", ["Acme 60%, Globex 20%, Other 20%"]),
        ("number", "2 to 5M", ["2,000,000 to 5,000,000", "2 to 5,000,000"]),
        ("yesno", "prior 20% or 30%", ['prior 20%: "or 30%"']),
        ("date", "evidence 3x", ["evidence 3x later", "evidence 3x sooner"]),
    ],
)
def test_what_might_be_a_statement_is_offered(kind, line, choices):
    assert offered(line, kind) == choices


@pytest.mark.parametrize(
    ("kind", "line", "cause"),
    [
        ("yesno", "prior 20%\nprior 150%", "`prior 150%`. A probability must be"),
        ("yesno", "evidence 3x weight 2", "`weight 2` does not apply"),
        ("yesno", "evidence 3x doubt 10% doubt 20%", "Keep one"),
        ("yesno", "base rate tag unused", "has been resolved"),
        ("yesno", "estimate 13 ± 1", "yes/no question"),
        ("yesno", "evidence 3x " + "word " * 900, "4,000 characters"),
        ("yesno", "title: " + "a" * 501, "500 characters"),
        ("choice", "Acme 70%\nGlobex 50%", "more than 100%"),
        ("choice", "Acme 50%, Globex 30%, Other 10%", "only 90%"),
        ("choice", "Acme 50%, Initech 30%", "`Initech` is not one of the options"),
        ("number", "70%", "number question"),
        ("number", "estimate 1e-999 ± 1", "1e-100"),
        ("number", "prior normal mean 0 sd 0", "above zero"),
        ("date", "searched 75%", "date question"),
        ("date", "Jan 10 to Mar 1", "after now"),
        ("date", "3/4/2041 to 5/6/2041", "could be"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_gets_its_cause_and_an_example_that_works(kind, line, cause):
    refusal = refused(line, kind)
    assert cause in refusal.cause
    assert say(refusal.example, kind, direct=True)


@pytest.mark.parametrize(
    ("line", "p"), [("70", 0.7), ("100%", 1), ("`3/4`", 0.75), ("70%: QA is behind", 0.7)]
)
def test_said_directly_nothing_is_talk(line, p):
    assert one(line, direct=True).meaning.belief.p == p


def test_a_rate_needs_a_span_or_a_deadline():
    assert "no deadline" in refused("base rate 5% per year", closes=None).cause


def test_options_may_be_keywords_digits_or_several_words():
    options = ("Prior Art", "50", "New York", "New Jersey", "Evidence")
    line = one("prior prior art 10%, 50 50%, york 20%, evidence 15%", "choice", options=options)
    assert line.meaning.source.shares == pytest.approx((0.1, 0.5, 0.2, 0.05, 0.15))
    assert "could be" in refused("rule out new", "choice", options=options).cause


def test_a_question_about_a_change_has_normal_ranges():
    assert not one("1 to 5", "number", signed=True).meaning.belief.log


def test_a_date_is_noon_where_its_writer_is():
    tokyo = Moment(NOW, lambda: ZoneInfo("Asia/Tokyo"))
    assert one("Mar 1 to Jun 1", "date", moment=tokyo).meaning.belief.low == day(2040, 3, 1, 3)


def test_long_talk_is_just_talk():
    assert say("prior to launch " * 2500) == say("a log line\n" * 4000) == []
    assert "500 lines" in refused("prior 20%\n" + "a log line\n" * 4000).cause
