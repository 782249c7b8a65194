"""Shares, counts, heavy tails and trends, as a team meets them."""

import pytest

from core import statements as s
from core.results import results

RENEWAL = "What percentage of users will renew?"
INCIDENTS = "How many incidents will we have?"
AMOUNT = "How much will it be?"


def ends(value):
    return value.q05, value.median, value.q95


def test_the_card_shows_the_scale(team):
    assert "The answer can be 0% to 100%" in team.ask(RENEWAL).words
    assert "The answer can be a whole number, 0 or more" in team.ask(INCIDENTS).words
    assert "The answer can be any number" in team.ask(AMOUNT).words
    assert "The answer can be" not in team.ask("When will it ship?").words


def test_a_junk_estimate_shows_both_answers_in_the_receipt_the_card_and_why(team):
    card = team.ask(AMOUNT)
    team.talk(card, "ana: prior lognormal median 1 sigma 0.5", "ben: estimate 1e40 ± 2 oom")
    # A lognormal prior weighs the estimate's 40 orders of magnitude by 0.5² / (0.5² + 2²), which gives 225.
    for words in team.receipts(card)[-1], card.words, team.run(team.cy, "Q1 why"):
        assert "The reasons add up to 1 (0.15 to 6.6), or if e2 is right, 230 (" in words
        assert "Reply trust e2." in words
        assert "with an average of 421" in words


def test_an_ordinary_range_has_no_infinite_mean_but_a_chosen_tail_does(team):
    team.ana.reply(team.ask(AMOUNT), "prior 10 to 50")
    team.ana.reply(team.ask(AMOUNT), "prior pareto median 1 alpha 0.9")
    assert "The mean is about 24.7, leaving out the most extreme 1%" in team.run(team.ana, "Q1 why")
    assert "The mean is infinite" in team.run(team.ana, "Q2 why")
    ordinary, chosen = team.run(team.ana, "compare Q1 Q2").split("Q2")
    assert "mean 24.7 without its extremes" in ordinary
    assert "mean infinite" in chosen


def test_a_named_shape_stays_thin(team):
    card = team.ask(AMOUNT)
    team.talk(card, "ana: prior 100 to 200 lognormal", "ben: estimate 400 ± 10")
    assert team.trail(card).q95 < 210
    team.ana.reply(card, "prior 100 to 200")
    assert team.trail(card).q95 > 400


def test_a_trend_says_which_model_it_favours(team):
    card = team.ask(AMOUNT)
    team.ana.reply(card, "trend 100, 210, 290, 405, 500, 595")
    assert (
        "a straight line, which the cases favour over a steady percentage change" in team.receipts(card)[-1]
    )
    team.ana.reply(card, "trend 100, 205, 390, 810, 1590")
    assert (
        "a steady percentage change, which the cases favour over a straight line" in team.receipts(card)[-1]
    )


@pytest.mark.parametrize(
    ("title", "line", "cause", "way_out"),
    [
        (RENEWAL, "50% to 120%", "cannot be 120%", "scale plain"),
        (RENEWAL, "prior -5% to 10%", "cannot be -5%", "scale plain"),
        (RENEWAL, "estimate 120% ± 5", "cannot be 120%", "scale plain"),
        (RENEWAL, "base rate 90%, 105%, 95%", "cannot be 105%", "scale plain"),
        (RENEWAL, "resolve 120%", "cannot be 120%", "scale plain"),
        (INCIDENTS, "resolve 2.5", "cannot be 2.5", "scale plain"),
        (INCIDENTS, "resolve -1", "cannot be -1", "scale plain"),
        (INCIDENTS, "5% to 10%", "that is a share", "scale share"),
    ],
)
def test_a_figure_off_the_scale_is_refused_with_a_way_out_that_works(team, title, line, cause, way_out):
    card = team.ask(title)
    team.ana.reply(card, line)
    assert cause in team.told(team.ana)
    assert way_out in team.told(team.ana)
    assert len(team.question(card).entries) == 1
    team.talk(card, f"ana: {way_out}", f"ana: {line}")
    assert team.question(card).latest.text == line


def test_a_single_figure_is_offered_ranges_within_the_scale(team):
    card = team.ask(RENEWAL)
    assert "80% to 95%" in team.run(team.ana, "Q1 90%")
    assert "20% to 50%" in team.run(team.ana, "Q1 0.2 to 0.5")
    assert not team.forecasts(card)
    card = team.ask("What fraction of users will renew?")
    team.ana.reply(card, "0.2 to 0.5")
    assert ends(team.forecasts(card)["ana"])[::2] == pytest.approx((20, 50))


def test_a_range_at_another_level_stays_a_share(team):
    card = team.ask(RENEWAL)
    team.talk(card, "ana: 50% to 95%, 60% sure", "ben: 5% to 50%, 60% sure")
    ana, ben = team.forecasts(card).values()
    assert 95 < ana.q95 < 100
    assert ana.q95 == pytest.approx(100 - ben.q05)


def test_chance_on_a_count_leaves_out_the_bound_unless_it_is_asked_for(team):
    team.talk(team.ask(INCIDENTS), "ana: prior uniform lo 0.5 hi 4.5")
    for asked, chance in ("above 2", "50%"), ("below 2", "25%"), (">= 2", "75%"), ("<= 2", "50%"):
        assert f"the written reasons say {chance}" in team.run(team.ana, f"Q1 chance {asked}")


def test_at_zero_the_nearer_count_wins(team):
    card = team.ask(INCIDENTS)
    team.talk(card, "ana: 0 to 0 to 3", "ben: 1 to 5", "cy: 100 to 200")
    team.wait(days=3)
    team.ana.reply(card, "resolve 0")
    peer = {who: result.score.peer for who, result in results(team.question(card)).items()}
    assert peer[team.ana.id] > peer[team.ben.id] > peer[team.cy.id]


def test_changing_the_scale_reads_everything_again(team):
    card = team.ask(AMOUNT)
    team.talk(card, "ana: prior 50 to 95", "ben: 50 to 95", "ben: scale share")
    assert "Only the asker" in team.told(team.ben)
    assert "69 (50 to 95)" in card.text
    team.ana.reply(card, "scale share")
    assert "changed the scale to share" in team.receipts(card)[-1]
    assert card.text.endswith("Team 81% (50% to 95%) · Written reasons 81% (50% to 95%)")
    team.talk(card, "ana: resolve 80", "ana: scale plain")
    assert "is resolved" in team.told(team.ana)


@pytest.mark.parametrize(
    ("title", "lines", "scale", "cause"),
    [
        (AMOUNT, ["prior 50 to 120"], "share", "e1 does not fit"),
        (AMOUNT, ["-5 to 5"], "count", "a forecast does not fit"),
        (AMOUNT, ["$5 to $9"], "share", "it is in $"),
        (AMOUNT, ["prior 0.1 to 0.5"], "share", "fractions of 1"),
        (RENEWAL, ["prior beta a 2 b 2"], "plain", "fractions of 1"),
        (RENEWAL, ["prior 2% to 6%", "observed 30/1000"], "plain", "could not all hold"),
        (INCIDENTS, ["0 to 0 to 3"], "plain", "a forecast does not fit"),
        (INCIDENTS, [], "count", "already"),
        ("When will it ship?", [], "count", "Only a number question"),
    ],
)
def test_a_scale_that_cannot_hold_is_refused(team, title, lines, scale, cause):
    card = team.ask(title)
    for line in lines:
        team.ana.reply(card, line)
    before = team.question(card).entries
    assert cause in team.run(team.ana, f"Q1 scale {scale}")
    assert team.question(card).entries == before


def test_a_forecast_from_before_the_change_can_come_back_and_be_scored(team):
    card = team.ask(AMOUNT)
    team.talk(card, "ben: 50 to 120", "cy: 20 to 60", "ben: 50 to 90", "ana: scale share", "ben: undo")
    assert team.forecasts(card)["ben"].q95 == 100
    team.wait(days=1)
    team.ana.reply(card, "resolve 85")
    assert "🏆 ben" in team.receipts(card)[-1]


def test_a_change_of_scale_tells_nothing_of_hidden_forecasts(team):
    card = team.ask(f"{AMOUNT} hidden")
    team.run(team.ben, "Q1 53 to 127")
    team.ana.reply(card, "scale share")
    assert team.question(card).ask.scale == "share"
    assert team.receipts(card)[-1] == "ana changed the scale to share (0% to 100%)"


def test_a_stored_question_keeps_the_plain_scale():
    assert s.Ask.model_validate({"kind": "number", "unit": "%"}).scale == "plain"


@pytest.mark.parametrize(
    "line", ["scale count is what we need for the dashboards", "the scale is plain wrong"]
)
def test_talk_of_scales_changes_nothing(team, line):
    card = team.ask(RENEWAL)
    team.ana.reply(card, line)
    assert len(team.question(card).entries) == 1
