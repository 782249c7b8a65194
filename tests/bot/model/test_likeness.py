"""Which lines are plain repeats, and which only draw an offer."""

from zoneinfo import ZoneInfo

import pytest

from bot.language.messages import lines_in
from bot.language.news.repeats import likely_repeat, plain_repeat
from bot.language.reading import Context, Moment
from core.entry import Entry
from core.question import Question
from core.statements import Ask

PAGE = "https://example.com/r"
VENDORS = Ask(kind="choice", options=("Acme", "Globex", "Other"))


def judged(first, second, ask=None):
    ask = ask or Ask()
    context = Context(ask, None, Moment(0, lambda: ZoneInfo("UTC")), direct=True)
    entries = [Entry(0, "ana", 0, 0, "asked", ask)]
    for n, text in enumerate((first, second), 1):
        (line,) = lines_in(text, context)
        entries.append(Entry(n, f"person {n}", n, n, f"message {n}", line.meaning, n, line.text, line.label))
    question = Question(1, "C", entries)
    if plain_repeat(question, entries[-1]):
        return "plain"
    return "likely" if likely_repeat(question, entries[-1]) else "different"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("the CEO liked the demo", "FYI, CEO *really* liked the demo!! :tada:", "plain"),
        ("legal signed off", "I heard that legal has just signed off", "plain"),
        ("QA didn't finish", "QA did not finish.", "plain"),
        ("independent audit passed", "Independent audit passed", "plain"),
        ("Клиент подписал", "клиент подписал!", "plain"),
        ("", "", "different"),
        (":tada:", ":tada:", "different"),
        ("QA did finish", "QA didn't finish", "different"),
        ("load test :white_check_mark:", "load test :x:", "different"),
        ("ticket 12 closed", "ticket 13 closed", "different"),
        ('"margin +5%"', '"margin -5%"', "different"),
        ('"score 1.5"', '"score 15"', "different"),
        ("Acme sued Globex", "Globex sued Acme", "likely"),
        (PAGE, f"see {PAGE}/?utm_source=x", "plain"),
        (f"growth is strong {PAGE}", PAGE, "plain"),
        (f"growth is strong {PAGE}", f"the report shows strong growth {PAGE}", "plain"),
        (f"churn fell {PAGE}", f"hiring is ahead of plan {PAGE}", "likely"),
        (f"see this {PAGE}", f"see this {PAGE}2", "different"),
        ("load test passed", "legal signed off", "different"),
    ],
)
def test_evidence(first, second, expected):
    assert judged(f"evidence 3x {first}", f"evidence 2x {second}") == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("evidence 3x load test passed", "evidence 3x against: load test failed", "different"),
        ("evidence 70% vs 20% alarm", "evidence not 70% vs 20% alarm", "different"),
        ("evidence 3x good call", "evidence 3x given e1 good call", "different"),
        ("prior 20% experience", "prior 20% experience", "different"),
        ("base rate 8/10 past pilots", "base rate 8 of 10 Past pilots.", "plain"),
        ("base rate 8/10 past pilots", "base rate 8/10 our previous pilots", "likely"),
        ("base rate 8/10 past pilots", "base rate 7/10 past pilots", "different"),
        ("base rate 8/10", "base rate 8/10", "likely"),
    ],
)
def test_what_a_line_states_matters_too(first, second, expected):
    assert judged(first, second) == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("3x for Acme: cut its price", "3x for Globex: cut its price", "different"),
        ("3x for Acme: cut its price", "3x against Acme: cut its price", "plain"),
        ('3x for Acme: "Acme cut its price"', '3x for Globex: "Acme cut its price"', "plain"),
        ("3x for Acme: the memo", "evidence Acme 80%, Globex 40%, Other 20% the memo", "plain"),
    ],
)
def test_on_a_choice_the_option_can_be_part_of_the_news(first, second, expected):
    assert judged(first, second, VENDORS) == expected
