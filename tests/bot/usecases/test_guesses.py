"""A guess that is entered as an `estimate` is steered to its writer's forecast."""

import pytest

GUESS = "make it my forecast"


@pytest.fixture
def card(team):
    card = team.ask("How much will it be?")
    team.talk(card, "ana: prior 5 to 60")
    return card


def receipt(team, card):
    return [message for message in team.slack.thread(card) if message.from_bot][-1]


def ends(team, card, who):
    belief = team.question(card).forecasts[who.id].statement.belief
    return pytest.approx((belief.low, belief.high))


def test_a_bare_estimate_is_recorded_and_one_click_makes_it_a_forecast(team, card):
    start, message = team.trail(card), team.ben.reply(card, "estimate 5 to 20")
    shown = receipt(team, card)
    assert team.trail(card) != start
    team.ana.click(shown, GUESS)
    assert "Only whoever wrote e2" in team.told(team.ana)
    team.ben.click(shown, GUESS)
    assert team.trail(card) == start and ends(team, card, team.ben) == (5, 20)
    assert (
        "ben forecasts" in shown.words and team.question(card).forecasts[team.ben.id].statement.belief.heavy
    )
    message.edit("estimate 5 to 20 as things stand")
    assert team.trail(card) == start and ends(team, card, team.ben) == (5, 20)
    message.delete()
    assert "ben" not in team.forecasts(card)


def test_a_later_forecast_is_not_overwritten(team, card):
    team.talk(card, "ben: estimate 5 to 20")
    shown = receipt(team, card)
    team.talk(card, "ben: 10 to 30")
    team.ben.click(shown, GUESS)
    assert "retract e2" in team.told(team.ben) and ends(team, card, team.ben) == (10, 30)


@pytest.mark.parametrize(
    "label", ["my guess", "gut feeling", "just a guess", "my best guess, sales are slow"]
)
def test_an_admitted_guess_is_asked_about_first(team, card, label):
    team.talk(card, f"ben: estimate 5 to 20 {label}")
    assert team.question(card).line_count == 1
    team.ben.click(team.ben.whispers[-1], "Make it my forecast")
    assert ends(team, card, team.ben) == (5, 20) and team.question(card).line_count == 1


def test_its_writer_has_the_last_word(team, card):
    team.talk(card, "ben: estimate 5 to 20 my guess")
    team.ben.click(team.ben.whispers[-1], "It was measured")
    assert team.question(card).line_count == 2


def test_measurements_are_left_alone(team, card):
    for line in "13 ± 1 billing count", "14 ± 2 95% CI", "5 to 20 the survey, better than my guess":
        team.talk(card, f"ben: estimate {line}")
        assert GUESS not in receipt(team, card).words
    assert team.question(card).line_count == 4 and not team.ben.whispers


def test_a_guess_at_a_date(team):
    card = team.ask("When will v2 ship?")
    team.talk(card, "cy: Mar 1 to Jun 1", "ben: estimate Mar 1 to Jun 1")
    team.ben.click(receipt(team, card), GUESS)
    typed = team.question(card).forecasts[team.cy.id].statement.belief
    assert ends(team, card, team.ben) == (typed.low, typed.high)


def test_the_evidence_form_takes_a_guess_as_a_forecast(team, card):
    team.ben.click(card, "Add evidence")
    form = team.ben.modal.fill("What does it tell us?", "my own guess").fill("What did you see", "Slow sales")
    form.fill("less than", "5").fill("more than", "20").submit()
    assert ends(team, card, team.ben) == (5, 20) and team.question(card).line_count == 1


def test_a_guess_at_a_share_stays_on_its_scale(team):
    card = team.ask("What share of customers will renew?")
    team.talk(card, "ben: estimate 90% ± 10")
    team.ben.click(receipt(team, card), GUESS)
    assert ends(team, card, team.ben) == (90 - 16.448536, 100)
