"""Lines that name other questions. Q4 has options, Q5 is a number, and there is no Q9."""

import pytest

from bot.language.questions.asking import read_questions
from bot.language.statements.printing import written
from core.refusal import Refusal
from tests.bot.language.speaking import KINDS, MOMENT, OTHERS, context, offered, one, refused, say


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Depends on: q6, Q7, and Q8.", "depends on Q6, Q7, Q8"),
        ("depends on Q4 is glob & not Q6", "depends on Q4 is Globex, not Q6"),
        ("step Q6 is no", "step not Q6"),
        ("step not Q6 = no", "step Q6"),
        ("risk Q4 is not Acme", "risk Q4 is not Acme"),
        ("path Q6 or Q7 weight 2 replaces e1", "path Q6, Q7 weight 2 replaces e1"),
        ("only if Q6 resolves no", "only if not Q6"),
    ],
)
def test_ways_to_name_a_question(typed, meant):
    meaning = one(typed).meaning
    assert written(meaning, context()) == meant
    assert one(meant).meaning == meaning


def test_a_label_is_set_off():
    assert one("step Q6: legal has to sign").label == "legal has to sign"


@pytest.mark.parametrize("kind", KINDS)
def test_any_kind_takes_a_condition(kind):
    assert one("only if Q4 is Other", kind).meaning.condition.option == 2


@pytest.mark.parametrize(
    "talk",
    [
        "depends on Q3 budget",
        "only if Q2 goes well",
        "depends on the vendor",
        "only if we hire",
        "risk Q3 is late",
    ],
)
def test_a_quarter_is_talk(talk, no_model):
    assert say(talk) == []


def test_words_that_may_turn_it_round_are_asked_about():
    assert [text.partition(":")[0] for text in offered("only if Q6 fails", direct=True)] == [
        "only if Q6",
        "only if not Q6",
    ]
    assert (
        offered("step Q4")
        == offered("step Q4 is Initech")
        == [f"step Q4 is {name}" for name in OTHERS[4].options]
    )
    assert offered("depends on Q6 plus Q7", direct=True)[0].startswith("step Q6")
    assert offered("step Q6 * 0.5")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("step Q9", "no Q9 in this channel"),
        ("depends on Q6 and Q9", "no Q9 in this channel"),
        ("depends on Q6 or Q7", "they are paths"),
        ("only if Q6 and Q7", "one condition"),
        ("depends on " + ", ".join(["Q6"] * 51), "at most 50"),
    ],
)
def test_refusals(line, cause):
    assert cause in refused(line).cause


def lines_of(command):
    (question,) = read_questions(command, MOMENT, OTHERS.get)
    return [line.text for line in question]


def test_links_can_come_with_the_question():
    assert lines_of("Will we grow? only if Q4 is Acme 70%") == ["Will we grow?", "only if Q4 is Acme", "70%"]
    assert lines_of("Will we grow? 70% depends on Q6 and Q7 tags: a") == [
        "Will we grow?",
        "depends on Q6 and Q7",
        "70%",
    ]
    assert lines_of("Will we grow?\nonly if not Q6") == ["Will we grow?", "only if not Q6"]
    assert lines_of("Will we grow? depends on Q3 budget") == ["Will we grow? depends on Q3 budget"]
    assert lines_of("Will we grow only if Q3 is good?") == ["Will we grow only if Q3 is good?"]
    assert len(lines_of("Will we grow? resolves yes only if Q3 is profitable")) == 2
    with pytest.raises(Refusal, match="Which option of Q4"):
        lines_of("Will we grow? only if Q4")


@pytest.mark.parametrize(
    ("remark", "line"),
    [
        ("this depends on Q6", "step Q6"),
        ("it all hinges on Q6", "step Q6"),
        ("we're blocked by Q6 and Q7", "depends on Q6, Q7"),
    ],
)
def test_a_remark_about_depending_on_a_question_is_offered(remark, line):
    assert offered(remark) == [line]


@pytest.mark.parametrize(
    "talk", ["we're blocked on Q3 budget", "this depends on Q3 hiring", "blocked by legal"]
)
def test_a_remark_about_depending_on_something_else_is_talk(talk):
    assert not say(talk)
