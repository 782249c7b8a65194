"""Which titles ask for a decision, and what can be said under one."""

import pytest

from bot.language.questions.asking import read_questions
from bot.language.questions.decisions import goal_question
from bot.language.statements.printing import line_for
from core import statements as s
from tests.bot.language.speaking import MOMENT, context, offered, one, refused, say

HOW = {"kind": "decision", "options": ("Build", "Buy")}


def asked(text):
    ask = read_questions(text, MOMENT)[0][0].meaning
    return ask.kind, ", ".join(ask.options)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Should we build or buy?", "Build, Buy"),
        ("should we build, buy or partner", "Build, Buy, Partner"),
        ("Should we build or buy the billing system?", "Build, Buy"),
        ("Should we build or buy by June 30?", "Build, Buy"),
        ("Should we build it or should we buy it?", "Build it, Buy it"),
        ("Should we build or buy? options: In house, Acme", "In house, Acme"),
        ("Should we launch now or wait?", "Launch now, Wait"),
        ("Should we launch in May or June?", "May, June"),
        ("Should we hire a contractor or an employee?", "A contractor, An employee"),
        ("Should I use Postgres or MySQL?", "Postgres, MySQL"),
        ("Billing: should we build or buy?", "Build, Buy"),
        ("Which vendor should we pick: Acme or Globex?", "Acme, Globex"),
        ("Where should we open?\nParis\nRome", "Paris, Rome"),
        ("Build or buy? kind: decision", "Build, Buy"),
        ("Our next office? kind: decision options: Paris, Rome", "Paris, Rome"),
        ("Should we hire a designer? kind: decision", "Yes, No"),
    ],
)
def test_a_title_that_weighs_alternatives_is_a_decision(text, options):
    assert asked(text) == ("decision", options)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Should we hire a designer?", "yesno"),
        ("Should we ship or not?", "yesno"),
        ("Should we hire 3 or more people?", "yesno"),
        ("Should we expect rain or snow?", "yesno"),
        ("Should it rain or snow, will we cancel?", "yesno"),
        ("Should we miss May or June, will the board mind?", "yesno"),
        ("Should we build or buy? 70%", "yesno"),
        ("Should we build or buy? kind: yes/no", "yesno"),
        ("Should we build or buy? options: Build, Buy kind: choice", "choice"),
        ("Should we build or buy? options: Build 60%, Buy 40%", "choice"),
        ("Build or buy?", "choice"),
        ("When should we launch?", "date"),
        ("How many should we order?", "number"),
    ],
)
def test_any_other_title_is_still_forecast(text, kind):
    assert asked(text)[0] == kind


@pytest.mark.parametrize(
    ("title", "options", "question"),
    [
        ("Should we build or buy?", ("Build", "Buy"), "If we buy, will we launch?"),
        ("Should we build or buy?", ("Build", "Acme"), "If we choose Acme, will we launch?"),
        ("Should we use Acme or Globex?", ("Acme", "Globex"), "If we choose Globex, will we launch?"),
        ("Should we hire a designer?", ("Yes", "No"), "If we do not hire a designer, will we launch?"),
    ],
)
@pytest.mark.parametrize("goal", ["launch", "To launch.", "Will we launch?"])
def test_a_goal_becomes_a_question_under_each_option(title, options, question, goal):
    assert goal_question(title, options, 1, goal) == question


@pytest.mark.parametrize(
    "text",
    [
        "Buy = Q7 * $1M - ($50k to $200k)",
        "Buy = 0",
        "Buy = -$50k",
        "Buy = Q7",
        "Buy = 20k to 40k users * $30 + $5k: the vendor's quote",
        "Buy = Q7 * $1M + Q8 * $2M related 30%",
        "choose Buy",
        "choose Buy: it is ready",
    ],
)
def test_a_line_is_printed_as_it_was_typed(text):
    line = one(text, **HOW)
    assert line_for(line.meaning, line.label, context(**HOW)).text == text


def test_a_choice_keeps_its_reason():
    line = one("choose buy because we have 2 months, not 6", **HOW)
    assert (line.meaning, line.label) == (s.Resolve(outcome=1), "because we have 2 months, not 6")


@pytest.mark.parametrize(
    "text",
    [
        "Buy = bad idea",
        "Buy: 3 people for a month",
        "I think we should buy",
        "choose wisely",
        "Acme won 3 of the last 5 deals",
        "The load test passed this morning",
        "what if we buy?",
        "Buy 20% more seats",
        "Q3 is 20% over budget",
    ],
)
def test_talk_is_left_alone(text):
    assert say(text, **HOW) == []


@pytest.mark.parametrize(
    "text", ["choose Buy?", "choose Buy if legal signs", "we chose Buy", "choose Buy and we will regret it"]
)
def test_a_choice_in_doubt_is_only_offered(text):
    assert offered(text, **HOW)[0].startswith("choose Buy")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Rent = $5k", "`Rent` is not one of the options"),
        ("choose Biuld", "`Biuld` is not one of the options"),
        ("choose Build and Buy", "Choose one option"),
        ("Build = 5, Buy = 7", "a line of its own"),
        ("70%", "This is a decision"),
        ("Buy 60%", "This is a decision"),
        ("I'd say 70% buy", "This is a decision"),
        ("rule out Build", "This is a decision"),
        ("evidence 3x for Buy", "This is a decision"),
    ],
)
def test_a_mistake_is_named(text, cause):
    assert cause in refused(text, **HOW).cause


@pytest.mark.parametrize("text", ["Build = 3 engineers", "Build = 6 months"])
def test_what_an_option_takes_is_not_taken_for_its_payoff(text):
    assert offered(text, **HOW) == [text]


def test_a_length_of_time_is_not_money():
    assert "The payoffs are in `$`" in refused("Build = 2 weeks", unit="$", **HOW).cause
