"""News that a number will be higher or lower, or a date later or sooner."""

import itertools
from statistics import NormalDist

import pytest

from core.refusal import Refusal
from core.statements import NumberEvidence, Rating, Ratio
from tests.support.files import Database

LIFT, NORMAL = "How much will churn change?", "ana: prior normal mean 0 sd 1"
THREE_TO_ONE = NormalDist().inv_cdf(0.75)


def test_alone_it_makes_the_odds_of_beating_the_old_median_its_ratio(team):
    card = team.ask("How much will it be?")
    team.talk(card, "ana: prior 10 to 40")
    team.state(card, team.ben, NumberEvidence(ratio=3))
    assert "e2 · ▲ Strong evidence for higher (3×)" in team.receipts(card)[-1]
    assert "▲ For higher (strong) · ben · e2" in card.words
    assert "by itself, a 75% chance of higher than the starting median" in team.run(team.ana, "Q1 why")
    assert "the written reasons say 75%" in team.run(team.ana, "Q1 chance above 20")
    assert "without it, the answer is 20 (10 to 40)" in team.run(team.ana, "Q1 why")
    assert "Twice as wide" in team.run(team.ana, "Q1 sensitivity")
    team.run(team.ana, "Q1 chart")
    assert team.slack.files[-1].content.startswith(b"\x89PNG")


def test_order_never_matters_and_opposite_news_cancels(team):
    answers = set()
    for order in itertools.permutations([3, 1 / 3, 5]):
        card = team.ask(LIFT)
        for ratio in order:
            team.state(card, team.ben, NumberEvidence(ratio=ratio))
        assert "The evidence needs a starting point" in card.words
        team.talk(card, NORMAL)
        answers.add(team.trail(card))
    (answer,) = answers
    assert answer.median == pytest.approx(NormalDist().inv_cdf(5 / 6), rel=1e-10)


def test_the_median_rating_counts(team):
    card = team.ask(LIFT)
    team.talk(card, NORMAL)
    team.state(card, team.ben, NumberEvidence(ratio=10))
    for person, ratio in (team.cy, 3), (team.dee, 1 / 2):
        team.state(card, person, Rating(target=2, strength=Ratio(ratio=ratio)))
    assert team.trail(card).median == pytest.approx(THREE_TO_ONE, rel=1e-10)
    assert "the middle of 3 ratings: ▲ Strong evidence for higher (3×)" in team.receipts(card)[-1]


def test_a_date_moves_but_never_does_not(team):
    card = team.ask("When will v3 ship?")
    team.talk(card, "ana: prior Mar 1 to Jun 1, never 20%")
    before = team.trail(card)
    team.state(card, team.ben, NumberEvidence(ratio=1 / 4))
    assert "▼ For sooner (strong)" in card.words
    assert team.trail(card).median < before.median
    assert team.trail(card).never == pytest.approx(0.2, rel=1e-12)


def test_it_is_scored_exported_and_imported(team, tmp_path):
    card = team.ask(LIFT)
    team.talk(card, NORMAL, "cy: -1 to 2")
    team.state(card, team.ben, NumberEvidence(ratio=3))
    team.talk(card, "ana: resolve 1.5")
    assert "Helped most: ▲ For higher (strong) · ben · e2" in team.receipts(card)[-1]
    here, there = Database(tmp_path, team.store), Database(tmp_path / "other", clock=team.clock)
    assert (
        here.questions()[0]["entries"][3]["statement"].items()
        >= {"type": "number evidence", "ratio": 3}.items()
    )
    there.take(here.export())
    assert there.export() == here.export()


def test_a_ratio_of_zero_is_refused():
    with pytest.raises(Refusal, match="above zero"):
        NumberEvidence(ratio=0)
