"""However often news is repeated, it counts once, and different news counts in full."""

import math
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import statements as s
from core.entry import Entry
from core.odds import to_bits
from core.question import Question

BITS = st.floats(-3, 3)
NEWS = st.lists(st.lists(BITS, min_size=1, max_size=4), min_size=1, max_size=4)


def told(news):
    """A question from even odds, on which each list is one piece of news as different people weighed it."""
    said = [s.Ask(), s.Start(role="prior", source=s.Chance(p=0.5))]
    for tellings in news:
        first = len(said)
        for place, bits in enumerate(tellings):
            strength = s.Ratio(ratio=2**bits, impression=True)
            said.append(s.Evidence(strength=strength, same_as=first if place else None))
    return Question(
        1, "C", [Entry(n, f"p{n}", n, n, f"m{n}", each, n or None) for n, each in enumerate(said)]
    )


def total(news):
    return pytest.approx(math.fsum(statistics.median(each) for each in news if each), abs=1e-9)


@given(NEWS)
def test_each_piece_of_news_counts_as_the_median_of_its_tellings(news):
    assert to_bits(told(news).trail_value()) == total(news)


@given(NEWS)
def test_taking_back_the_first_telling_leaves_the_others(news):
    question = told(news).after(Entry(99, "p2", 99, 99, "undo", s.Retract(position=2)))
    assert to_bits(question.trail_value()) == total([news[0][1:], *news[1:]])


def test_links_stored_by_the_first_release_still_overlap():
    line = s.Evidence(strength=s.Ratio(ratio=4), links=("0123456789abcdef",))
    question = told([]).after(*(Entry(n, f"p{n}", n, n, f"m{n}", line, n) for n in (2, 3)))
    assert to_bits(question.trail_value()) == pytest.approx(3)
