import typing

import pytest

from bot.language.commands.slash import read_command
from bot.language.examples import HINTS, example_like, topics, with_options
from core.statements import Ask, Statement
from tests.bot.language.speaking import KINDS, MOMENT, assert_fields, context, one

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
    assert statements - {example.gives for example in EXAMPLES} == {"Ask", "Retract"}


def test_no_word_leads_to_two_topics():
    words = [word for topic in topics() for word in (topic.name, *topic.aliases)]
    assert len(words) == len(set(words))


@pytest.mark.parametrize("kind", KINDS)
def test_the_hints_on_a_card_can_be_typed(kind):
    for line in (*HINTS[kind].replies, HINTS[kind].placeholder.rpartition("such as ")[2]):
        assert one(line, kind, direct=True).text == line


@pytest.mark.parametrize("options", [("Red", "Blue"), ("Globex", "Acme", "New York", "10")])
def test_choice_examples_work_with_any_options(options):
    for example in LINES:
        if example.kind == "choice":
            line = with_options(example.line, Ask(kind="choice", options=options))
            assert type(one(line, "choice", options=options).meaning).__name__ == example.gives


@pytest.mark.parametrize("kind", KINDS)
def test_a_corrected_example_suits_the_question(kind):
    for example in LINES:
        assert one(example_like(example.line, context(kind).ask), kind, direct=True)
