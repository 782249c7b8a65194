"""What a button says is what it records."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language.examples import topics
from bot.language.statements.printing import line_for, written
from core import statements as s
from tests.bot.language.speaking import context, one

LINES = [(each.kind, each.line) for topic in topics() for each in topic.examples if each.kind != "command"]
LINES += [
    ("yesno", "risk 3 in 10 years for 6 months exclusive weight 2 replaces e1"),
    ("yesno", "evidence 4x given e1, e2 overlaps e3 80% doubt 10%"),
    ("yesno", "base rate 0/3 first guess 50%"),
    ("yesno", "risk 0 in 2 years first guess 5% per 3 months for 1 year"),
    ("yesno", "very weak evidence against"),
    ("yesno", "closes Apr 20 5pm"),
    ("yesno", "closes never"),
    ("choice", "evidence Acme 3x, Globex 2x"),
    ("choice", "rule out Acme, Other"),
    ("number", "-$5 to $1.5k"),
    ("number", "e2 3x lower"),
    ("date", "rule out after Apr 1"),
    ("date", "kind: choice options: Red, Blue"),
]


def alike(one, other):
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(alike(one[key], other[key]) for key in one)
    if isinstance(one, tuple):
        return len(one) == len(other) and all(map(alike, one, other))
    return one == (pytest.approx(other, rel=1e-3) if isinstance(other, float) else other)


@pytest.mark.parametrize(("kind", "line"), LINES)
def test_a_printed_line_reads_back_as_the_same_statement(kind, line):
    said = one(line, kind, direct=True)
    again = one(line_for(said.meaning, said.label, context(kind)).text, kind, direct=True)
    assert alike(again.meaning.model_dump(), said.meaning.model_dump())


@given(st.floats(1e-9, 1 - 1e-9))
def test_a_chance_is_printed_to_four_figures_at_either_end(p):
    again = one(written(s.Forecast(belief=s.Chance(p=p)), context()), direct=True).meaning.belief.p
    assert (again, 1 - again) == pytest.approx((p, 1 - p), rel=1e-3)


PIECES = 'doubt 10% against * 2 if weight e2 replaces " independent demo ; prior 20% per week , ( ?'


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=6))
def test_no_label_changes_the_line_that_it_is_printed_after(pieces):
    meaning = s.Evidence(strength=s.Ratio(ratio=3))
    assert one(line_for(meaning, " ".join(pieces), context()).text, direct=True).meaning == meaning
