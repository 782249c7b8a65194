"""Number and date questions, checked against closed forms."""

import math
from datetime import datetime
from statistics import NormalDist

import pytest
from scipy import stats

from core.entry import DAY

T95 = stats.t(3).ppf(0.95)
AMOUNT = "How much will it be?"


def day(text):
    return datetime.fromisoformat(f"{text}T12:00:00+00:00").timestamp() / DAY


def test_an_estimate_is_shrunk_and_the_receipt_says_why(team):
    card = team.ask("How much lift will the new checkout give?")
    team.talk(card, "ana: prior normal mean 0 sd 1", "ben: estimate 2% ± 1 trusted")
    assert "read as that close about 2 times in 3" in team.receipts(card)[-1]
    assert "read as one standard deviation" in team.run(team.ana, "Q1 why")
    assert "Shrunk from 2% to 1%: the earlier reasons pointed to about 0%" in team.receipts(card)[-1]
    assert "1%, 90% likely between -0.16% and 2.2%" in card.words


def test_news_that_is_too_good_is_called_junk_until_trusted(team):
    card = team.ask(AMOUNT)
    team.talk(card, "ana: prior normal mean 0 sd 1", "ben: estimate 50 ± 1")
    for words in team.receipts(card)[-1], card.words:
        assert "e2 is probably junk" in words
        assert "starting point is wrong" in words
    team.ben.reply(card, "trust e2")
    assert team.trail(card).median == pytest.approx(25)
    assert "the starting point is probably wrong" in card.words


def test_one_click_changes_how_the_spread_is_read(team):
    card = team.ask(AMOUNT)
    message = team.talk(card, "ana: prior normal mean 0 sd 1", "ben: estimate 2 ± 1.959963984540054 trusted")
    receipt = team.slack.thread(card)[-1]
    team.cy.click(receipt, "95% interval")
    assert "Only its author" in team.told(team.cy)
    team.ben.click(receipt, "95% interval")
    assert team.trail(card).median == pytest.approx(1)
    assert "95% sure" in receipt.words and "standard error is 1" in team.run(team.ana, "Q1 why")
    message.delete()
    assert team.trail(card).median == pytest.approx(0, abs=1e-9)


def test_one_click_makes_an_estimate_replace_the_last(team):
    card = team.ask(AMOUNT)
    team.talk(
        card, "ana: prior normal mean 0 sd 1", "ben: estimate 4 ± 1 trusted", "ben: estimate 2 ± 1 trusted"
    )
    team.ben.click(team.slack.thread(card)[-1], "replaces my e2")
    assert team.trail(card).median == pytest.approx(1)


def test_a_rising_list_is_offered_a_trend(team):
    card = team.ask(AMOUNT)
    team.ana.reply(card, "base rate 410, 455, 500, 560")
    assert team.trail(card).median == pytest.approx((410 * 455 * 500 * 560) ** 0.25)
    assert team.trail(card).mean is None
    team.ana.click(team.slack.thread(card)[-1], "trend")
    assert 600 < team.trail(card).median < 640


def test_a_negative_estimate_is_held_under_a_positive_range(team):
    card = team.ask(AMOUNT)
    team.talk(card, "ana: prior 1 to 5", "ben: estimate -1 ± 1")
    assert team.trail(card).median == pytest.approx(math.sqrt(5))
    assert "on hold" in card.words
    team.ana.click(team.slack.thread(card)[-1], "go to zero or below")
    assert team.trail(card).median < 2
    assert "on hold" not in card.words


def test_evidence_reweighs_a_mixture(team):
    card = team.ask(AMOUNT)
    team.talk(card, "ana: prior normal mean 0 sd 1", "ben: prior normal mean 4 sd 1 weight 3")
    team.cy.reply(card, "estimate 1 ± 1 trusted")
    near, far = NormalDist(0, math.sqrt(2)).pdf(1), 3 * NormalDist(4, math.sqrt(2)).pdf(1)
    assert team.trail(card).mean == pytest.approx((near * 0.5 + far * 2.5) / (near + far))
    assert f"starting points weigh e1 {near / (near + far):.0%}" in team.run(team.cy, "Q1 why")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["prior normal mean 0 sd -1"], "sd"),
        (["estimate 3 ± 0"], "above zero"),
        (["rule out below 10", "rule out above 5"], "everything"),
        (["prior uniform lo 0 hi 1", "rule out below 2"], "out"),
        (["prior normal mean 0 sd 1", "estimate 3 ± 0.3 oom"], "zero"),
        (["estimate 1e101 ± 1"], "1e+100"),
    ],
)
def test_impossible_input_leaves_the_trail_as_it_was(team, lines, cause):
    card = team.ask(AMOUNT)
    for line in lines[:-1]:
        team.ana.reply(card, line)
    before = team.question(card).entries
    team.ana.reply(card, lines[-1])
    assert cause in team.told(team.ana)
    assert team.question(card).entries == before


def test_chance_asks_the_trail_and_the_team(team):
    card = team.ask(AMOUNT)
    team.talk(card, "ana: prior 10 to 40", "ben: 20 to 80", "cy: 5 to 20", "ana: chance above 20")
    assert team.receipts(card)[-1] == "Chance above 20: the written reasons say 50% and the team says 50%"


def test_sensitivity_shows_other_priors(team):
    card = team.ask(AMOUNT)
    team.talk(card, "ana: prior normal mean 0 sd 1", "ana: estimate 5 ± 1 trusted", "ana: sensitivity")
    rows = team.receipts(card)[-1]
    assert "depends a good deal" in rows
    assert "Half as wide       1 (" in rows
    assert "Twice as wide      4 (" in rows


def test_saved_priors_are_frozen_into_the_lines_that_use_them(team):
    team.run(team.ana, "priors save health lognormal median 1 sigma 0.5")
    assert "lognormal median 10 sigma 0.5" in team.run(team.ana, "priors save animals health x10")
    card = team.ask(AMOUNT)
    team.ben.reply(card, "prior named animals")
    team.run(team.ana, "priors delete animals")
    team.ben.reply(card, "rule out below 0")
    assert team.trail(card).median == pytest.approx(10)
    assert "no saved priors" in team.run(team.ana, "priors", team.slack.channel("other"))


def test_compare_ranks_by_the_posterior_not_the_raw_estimate(team):
    for estimate in "20000 ± 3 oom", "11 ± 0.3 oom":
        team.ana.reply(team.ask(AMOUNT), f"prior lognormal median 1 sigma 0.5\nestimate {estimate} trusted")
    ranking = team.run(team.ana, "compare Q1 Q2")
    assert ranking.index("raw estimate 11 ") < ranking.index("raw estimate 20,000")
    assert "mean 6.95" in ranking
    team.ask("Will it rain?")
    assert "one kind" in team.run(team.ana, "compare Q1 Q3")


def waiting_time(team, card, low, high):
    """The Student-t in logs that a date range means, from when it was written."""
    origin = team.question(card).trail.starts[0].at / DAY
    low, high = math.log(day(low) - origin), math.log(day(high) - origin)
    return origin, stats.t(3, (low + high) / 2, (high - low) / (2 * T95))


def test_a_date_range_is_in_logs_from_when_it_was_written(team):
    card = team.ask("When will v2 ship?")
    team.ana.reply(card, "prior Mar 1 to Jun 1 never 10%")
    origin, logs = waiting_time(team, card, "2031-03-01", "2031-06-01")
    trail = team.trail(card)
    assert (trail.q05, trail.q95) == pytest.approx((day("2031-03-01"), day("2031-06-01")), abs=1e-6)
    assert trail.median - origin == pytest.approx(math.exp(logs.median()), rel=1e-8)
    assert "10% that it never does" in card.words


def test_waiting_eliminates_dates_and_never_grows(team):
    card = team.ask("When will v2 ship?")
    team.ana.reply(card, "prior Mar 1 to Jun 1 never 10%")
    origin, logs = waiting_time(team, card, "2031-03-01", "2031-06-01")
    for days, news in (40, "not bad news yet"), (100, "has become bad news"):
        team.wait(days=days)
        team.ben.command(team.channel, "Q1 not yet")
        gone = logs.cdf(math.log(team.question(card).latest.at / DAY - origin))
        trail = team.trail(card)
        assert trail.never == pytest.approx(0.1 / (0.1 + 0.9 * (1 - gone)), rel=1e-8)
        assert trail.median - origin == pytest.approx(math.exp(logs.ppf((1 + gone) / 2)), rel=1e-8)
        assert news in team.receipts(card)[-1]


def test_estimates_and_past_durations_leave_never_alone(team):
    card = team.ask("When will v2 ship?")
    team.talk(card, "ana: prior Mar 1 to Jun 1 never 10%", "ben: base rate 40, 60, 95, 70 days")
    team.cy.reply(card, "estimate May 1 ± 2 days")
    assert team.trail(card).never == pytest.approx(0.1)
    assert team.trail(card).median == pytest.approx(day("2031-05-01"), abs=0.5)


def test_the_teams_date_is_the_mean_of_its_distributions(team):
    card = team.ask("When will v2 ship?")
    team.talk(card, "ana: Mar 1 to Jun 1 never 20%", "ben: Mar 1 to Jun 1")
    answer = team.question(card).latest.team
    assert answer.never == pytest.approx(0.1)
    assert answer.q95 == pytest.approx(day("2031-06-01"), abs=1e-3)
    team.wait(days=100)
    team.ana.reply(card, "resolve Apr 10")
    assert "Resolved: Apr 10" in card.text
    assert "🏆 ben" in team.receipts(card)[-1]


def test_fixing_a_typo_keeps_a_one_click_correction(team):
    card = team.ask(AMOUNT)
    message = team.talk(card, "ana: prior 5 to 30", "ben: estimate 13 ± 4 dashbord")
    team.ben.click(team.slack.thread(card)[-1], "95% interval")
    corrected = team.trail(card)
    message.edit("estimate 13 ± 4 dashboard")
    assert team.trail(card) == corrected


def test_a_trend_that_fits_exactly_still_has_a_spread(team):
    card = team.ask(AMOUNT)
    team.ana.reply(card, "trend 410, 455, 500")
    logs, trail = [math.log(case) for case in (410, 455, 500)], team.trail(card)
    by_line, by_exponential = 545, math.exp(sum(logs) / 3 + logs[2] - logs[0])
    assert trail.q05 + 15 < by_line < trail.median < by_exponential < trail.q95 - 15
    assert "fit about as well" in team.receipts(card)[-1]


@pytest.mark.parametrize("prior", ["10% to 50%", "10 to 50"])
def test_counts_are_refused_unless_the_question_is_a_proportion(team, prior):
    card = team.ask("How much of it will convert?")
    team.talk(card, f"ana: prior {prior}", "ana: observed 7/20")
    assert "another scale" in team.told(team.ana)
    assert team.trail(card).q05 == pytest.approx(10)
