import typing

import pytest

from bot.language.commands.slash import read_command
from bot.language.examples import example_like, topics, with_options
from bot.language.statements.dialects import DIALECTS
from bot.language.statements.lines import builders
from bot.language.statements.parsing import keywords
from core.statements import Ask, KindName, Statement
from tests.bot.language.speaking import MOMENT, assert_fields, context, one

EXAMPLES = [example for topic in topics() for example in topic.examples]
LINES = [example for example in EXAMPLES if example.kind != "command"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.line)
def test_an_example_means_what_it_says(example):
    if example.kind == "command":
        meaning = read_command(example.line, MOMENT)
    else:
        meaning = one(example.line, example.kind, direct=True).meaning
    assert type(meaning).__name__ == example.gives
    assert_fields(meaning, example.fields)


@pytest.mark.parametrize(
    "example", [each for each in LINES if each.line != "not yet"], ids=lambda each: each.line
)
def test_a_thread_reads_an_example_as_the_box_does(example):
    assert one(example.line, example.kind) == one(example.line, example.kind, direct=True)


def test_every_statement_has_an_example():
    statements = {each.__name__ for each in typing.get_args(typing.get_args(Statement)[0])}
    with_no_example = (
        statements - {example.gives for example in EXAMPLES} - {"Ask", "Retract", "Recalculate", "Follow"}
    )
    assert not with_no_example, f"examples.toml has no line that gives {sorted(with_no_example)}"


def test_every_kind_has_a_dialect():
    assert set(DIALECTS) == set(typing.get_args(KindName))


@pytest.mark.parametrize("dialect", DIALECTS.values())
def test_every_rule_has_a_builder(dialect):
    rules = dialect.grammar().rules("line") - {"what_if"}  # which reads another line, in messages.py
    assert "resolve" in rules and not rules.isdisjoint({"forecast", "payoff"})
    with_no_builder = rules - builders(dialect).keys()
    assert not with_no_builder, f"none of {dialect.builders} has a function for {sorted(with_no_builder)}"


def test_keywords_follow_from_the_grammar():
    assert {"prior", "base rate", "rule out", "trend", "step", "resolve", "chart"} <= set(keywords())
    assert {"even prior", "bare bits", "title", "not yet"}.isdisjoint(keywords())


def test_no_word_leads_to_two_topics():
    words = [word for topic in topics() for word in (topic.name, *topic.aliases)]
    assert len(words) == len(set(words))


@pytest.mark.parametrize("kind", DIALECTS)
def test_the_hints_on_a_card_can_be_typed(kind):
    for line in (*DIALECTS[kind].hints.replies, DIALECTS[kind].hints.placeholder.rpartition("such as ")[2]):
        assert one(line, kind, direct=True).text == line


@pytest.mark.parametrize("options", [("Red", "Blue"), ("Globex", "Acme", "New York", "10")])
def test_choice_examples_work_with_any_options(options):
    for example in LINES:
        if example.kind == "choice":
            line = with_options(example.line, Ask(kind="choice", options=options))
            assert type(one(line, "choice", options=options).meaning).__name__ == example.gives


@pytest.mark.parametrize("kind", DIALECTS)
def test_a_corrected_example_suits_the_question(kind):
    for example in LINES:
        assert one(example_like(example.line, context(kind).ask), kind, direct=True)
