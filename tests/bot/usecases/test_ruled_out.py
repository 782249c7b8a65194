"""The card never leads with what has been ruled out, or with a day that has gone by."""

import pytest
from scipy import stats

VENDOR = "Which vendor wins? options: Acme, Globex, Other"
WHEN = "When will v2 ship?"
GIVEN = "given what has been ruled out"


def asks(team, card):
    return [message for message in team.slack.thread(card) if "Has it happened?" in message.words]


def test_a_choice_follows_an_elimination_and_its_retraction(team):
    card = team.ask(VENDOR)
    team.talk(card, "ben: Acme 60%, Globex 30%", "cy: Acme 20%, Globex 60%")
    before = team.question(card).latest.team
    team.talk(card, "ana: rule out Acme")
    assert team.question(card).latest.team == pytest.approx((0, 0.75, 0.25))
    assert "Globex 75% · Other 25% · Acme 0%" in card.words
    pages = [team.run(team.ana, command) for command in ("Q1 why", "list", "digest now")]
    for words in card.words, card.text, team.receipts(card)[-1], *pages:
        assert GIVEN in words
    assert "👀 ben: much of what you forecast is ruled out" in card.words
    assert team.forecasts(card)["ben"] == pytest.approx((0.6, 0.3, 0.1))
    team.talk(card, "ana: retract e1")
    assert team.question(card).latest.team == before
    assert "ruled out" not in card.words and "The team now says" in team.receipts(card)[-1]


def test_options_that_are_all_ruled_out_have_no_chance_between_them(team):
    card = team.ask("Which city? options: Oslo, Rome, Riga, Bern")
    team.talk(card, "ben: Oslo 40%, Rome 30%, Riga 20%, Bern 10%", "ana: rule out Oslo", "ana: rule out Rome")
    assert "Riga 67% · Bern 33% · 2 others 0%" in card.text


def test_someone_who_gave_the_rest_no_chance_is_left_out(team):
    card = team.ask(VENDOR)
    team.talk(card, "ben: Acme 100%, Globex 0%, Other 0%", "ana: rule out Acme")
    assert team.question(card).latest.team == (0, 0.5, 0.5)
    assert "Nobody gave what is left even a 1% chance" in card.words
    team.talk(card, "cy: Acme 0%, Globex 80%")
    assert team.question(card).latest.team == pytest.approx((0, 0.8, 0.2))
    assert "Nobody gave" not in card.words and "ben: much" in card.words


def test_people_are_scored_on_what_they_said(team):
    card = team.ask(VENDOR)
    team.talk(card, "ben: Acme 60%, Globex 30%", "ana: rule out Acme")
    team.wait(1)
    team.talk(card, "ana: resolve Globex")
    (scored,) = team.store.scores.find([team.channel.id], who=team.ben.id)
    assert scored.result.score.brier == pytest.approx((0.6**2 + 0.7**2 + 0.1**2) / 2)


def test_a_number_is_cut_at_its_bounds(team):
    card = team.ask("How much lift will it give?")
    team.talk(card, "ben: -10 to 10", "ana: rule out below 0")
    typed = stats.t(3, scale=10 / stats.t.ppf(0.95, 3))
    assert team.question(card).latest.team.median == pytest.approx(typed.ppf(0.75))
    assert f"the team says 10%, {GIVEN}" in team.run(team.ana, "Q1 chance above 10")
    assert "the team says 0%" in team.run(team.ana, "Q1 chance below -1")
    team.run(team.ana, "Q1 chart")
    assert "thread of Q1" in team.told(team.ana)


def test_a_bound_that_leaves_nothing_of_any_forecast_leaves_no_team_number(team):
    card = team.ask("How much will it be?")
    team.talk(card, "ben: 10 to 20", "ana: rule out above -1")
    assert team.question(card).latest.team is None
    assert "the team needs new forecasts" in card.words and "No forecasts yet" not in card.words + card.text


def test_the_overtaken_are_asked_in_private_even_when_forecasts_are_hidden(team):
    card = team.ask(f"{VENDOR} hidden")
    team.ben.type_in(card, "Acme 90%, Globex 5%")
    team.cy.type_in(card, "Acme 10%, Globex 50%")
    team.talk(card, "ana: rule out Acme")
    public = card.words + "".join(team.receipts(card))
    assert "ben" not in public and "👀" not in public and GIVEN not in public
    team.wait(1)
    (nudge,) = team.ben.dms
    team.ben.open_home()
    for words in nudge.words, team.ben.home.words:
        assert "That gave 90% to what has now been ruled out" in words and "50%" not in words
    assert not team.cy.dms
    team.ben.click(nudge, "Still my view")
    team.ben.open_home()
    assert "ruled out" not in team.ben.home.words


def test_a_passed_median_is_shown_as_overdue_and_asked_about_once(team):
    card = team.ask(WHEN)
    team.talk(card, "ben: Feb 1 to Feb 15 to Apr 1")
    team.wait(until="2031-02-15T23:59:00+00:00")
    assert not asks(team, card) and "Overdue" not in card.words
    team.wait(until="2031-02-16T00:00:01+00:00")
    (ask,) = asks(team, card)
    assert ask.words.startswith("@ana Q1 was expected around Feb 15. Has it happened?")
    assert "Overdue. Has it happened?" in card.words and "The team said Feb 15" in card.words
    assert "Overdue · Team Feb 15 (Feb 1 to Apr 1), but Feb 15 has passed" in team.run(team.ana, "list")
    team.restart()
    team.wait(10)
    team.wait()
    assert len(asks(team, card)) == 1

    team.ana.click(ask, "Not yet")
    assert team.question(card).latest.team.q05 > team.clock() / 86400
    assert "Overdue" not in card.words and GIVEN in card.words and "ben: much" in card.words
    team.wait(60)
    assert len(asks(team, card)) == 2


def test_medians_that_pass_together_are_one_message(team):
    cards = [team.ask(f"When will part {n} ship?") for n in range(4)]
    for card in cards:
        team.talk(card, "ben: prior 2 to 4 weeks")
    team.talk(cards[0], "ana: resolve today")
    team.wait(40)
    (message,) = [m for m in team.slack.messages(team.channel) if "Have they happened?" in m.words]
    assert message.words.startswith("@ana 3 questions past the expected day")
    assert not any(asks(team, card) for card in cards)
    assert ["Overdue" in card.words for card in cards] == [False, True, True, True]


def test_a_hidden_median_passes_in_silence_until_the_reveal(team):
    card = team.ask(f"{WHEN} hidden")
    team.ben.type_in(card, "2 to 4 weeks")
    team.wait(40)
    assert not asks(team, card) and "Overdue" not in card.words
    team.talk(card, "ana: reveal")
    team.wait()
    assert len(asks(team, card)) == 1


def test_the_trails_day_is_marked_as_past_while_the_teams_is_to_come(team):
    card = team.ask(WHEN)
    team.talk(card, "ben: prior 2 to 4 weeks", "cy: 20 to 40 weeks")
    team.wait(40)
    assert "has passed" in card.words and "Overdue" not in card.words and not asks(team, card)


def test_ranges_that_are_still_possible_are_left_as_they_were_typed(team):
    card = team.ask("How much will it be?")
    team.talk(card, "ben: 200 to 800", "ana: rule out above 1000")
    assert "Team 400 (200 to 800)" in card.text and "ruled out" not in card.text
    assert "the team says 0%" in team.run(team.ana, "Q1 chance above 1000")
    team.talk(card, "cy: 500 to 2000")
    assert team.question(card).latest.team.q95 < 1000 and "given what has been ruled out" in card.text
