"""A formula as a starting point and as a forecast."""

import json
from dataclasses import astuple

import pytest

AMOUNT = "How much will it be?"
REVENUE = "20k to 40k users * 2% to 5% conversion * $30 to $50"


def goals(team, *chances):
    cards = [team.ask(f"Will we hit goal {n} by December 31 2040?") for n, _ in enumerate(chances)]
    for card, chance in zip(cards, chances, strict=True):
        team.talk(card, "ana: tags okr", *([f"ana: {chance}%"] if chance else []))
    return cards


def test_the_card_shows_the_formulas_own_range_and_what_matters_most(team):
    card = team.ask(AMOUNT)
    team.talk(card, f"ana: prior {REVENUE}, from the plan")
    assert astuple(team.trail(card))[:3] == pytest.approx((18_475, 34_641, 64_957), rel=1e-3)
    assert "20k to 40k users × 2% to 5% conversion × $30 to $50 (from the plan)" in card.words
    for words in card.words, team.receipts(card)[-1]:
        assert "2% to 5% conversion matters most: knowing it would narrow the range by about 31%" in words
        assert "taken as independent" in words
    assert "20k to 40k users" in team.run(team.ana, "Q1 why").partition("Range narrows by")[2]
    team.talk(card, "ben: evidence 3x higher: the demo went well")
    assert "says 75%" in team.run(team.ana, "Q1 chance above 34641")


def test_names_are_erased_with_their_message_and_never_stored_in_the_statement(team):
    card = team.ask(AMOUNT)
    team.talk(card, "ben: I'd say 5 to 9 Initech seats * $3 to $4 - Initech seats * $1")
    team.talk(card, "ben: prior 5 to 9 Initech seats * $3 to $4").delete()
    team.settle()
    entries = team.question(card).entries
    assert "Initech" not in json.dumps([entry.statement.model_dump() for entry in entries])
    assert sum("Initech" in entry.label for entry in entries) == 1
    assert "Initech" not in card.words


@pytest.mark.parametrize("title", ["How many key results will we hit?", AMOUNT])
def test_a_roll_up_waits_for_its_parts_and_follows_them(team, title):
    first, _, third = goals(team, 90, 50, None)
    card = team.ask(title)
    team.talk(card, "ana: prior count of tag okr")
    assert team.trail(card) is None
    assert "Waiting for a number on Q3" in card.words
    team.talk(third, "ben: 20%")
    team.settle()
    assert astuple(team.trail(card))[:4] == (1, 2, 3, pytest.approx(1.6, abs=1e-3))
    assert "Q2 matters most" in card.words
    assert "says 55%" in team.run(team.ana, "Q4 chance above 1")
    team.talk(card, "ana: rule out below 2")
    assert "says 16%" in team.run(team.ana, "Q4 chance above 2")
    team.talk(first, "ana: resolve no")
    team.settle()
    assert astuple(team.trail(card))[:3] == (2, 2, 2)


def test_a_forecast_keeps_what_its_questions_said_and_is_pooled_and_scored(team):
    first, _ = goals(team, 90, 80)
    card = team.ask("How many key results will we hit?")
    team.talk(card, "ben: count of Q1, Q2", "cy: 0 to 1")
    before = team.forecasts(card)["ben"], team.question(card).latest.team
    assert "stays as it was given" in team.receipts(card)[0]
    team.talk(first, "ana: 10%")
    team.wait(days=1)
    team.talk(card, "ben: still my view")
    assert (team.forecasts(card)["ben"], team.question(card).latest.team) == before
    question = team.question(card)
    belief = question.forecasts[team.ben.id].statement.belief
    assert question.kind.mark(belief, 2.0).p == pytest.approx(0.72, abs=1e-3)
    team.talk(card, "ana: resolve 2")
    assert "Resolved: 2" in card.words


def test_a_formula_never_sees_a_hidden_forecast(team):
    secret, card = team.ask("Will it ship by December 31 2040? hidden"), team.ask(AMOUNT)
    team.talk(secret, "ana: prior 20%")
    team.run(team.ben, "Q1 90%")
    team.talk(card, "ben: I'd say Q1 * 100")
    assert team.forecasts(card)["ben"].mean == pytest.approx(20, abs=0.01)
    assert "The mean is 20" in team.run(team.ben, "calc Q1 * 100")


def test_the_latest_of_two_dates_may_never_come(team):
    one, other, card = (team.ask(f"When will part {name} ship?") for name in "ABC")
    team.talk(one, "ana: 2 to 3 weeks never 10%")
    team.talk(other, "ana: prior 5 to 6 weeks design + 4 to 5 weeks build")
    team.talk(card, "ana: prior latest of Q1, Q2 + 3 days")
    assert team.trail(card).never == pytest.approx(0.1, abs=1e-3)
    assert team.trail(card).median == pytest.approx(team.trail(other).median + 3, abs=0.05)
    team.talk(one, "ana: resolve never")
    team.settle()
    assert team.trail(card) is None
    assert "never comes" in card.words


def test_a_share_is_in_percent_and_is_a_fraction_inside_another_formula(team):
    share, card = team.ask("What percentage of users will renew?"), team.ask(AMOUNT)
    team.talk(share, "ana: prior 40% to 62.5% reached * 40% to 62.5% accept")
    team.talk(card, "ana: prior Q1 * 1000 users")
    assert (team.trail(share).median, team.trail(card).median) == pytest.approx((25, 250), rel=1e-3)


@pytest.mark.parametrize(
    ("title", "line", "cause"),
    [
        (AMOUNT, "prior 10 / (-1 to 1)", "may be zero"),
        (AMOUNT, "prior Q2 * 2", "cannot follow itself"),
        (AMOUNT, "prior 20k users * 2% * $30", "Make at least one a range"),
        (AMOUNT, "prior 20k to 40k users * conversion * $30", "can't place"),
        (AMOUNT, "prior 20k to 40k\n* 2% to 5%", "can't place"),
        (AMOUNT, "prior Q9 * 2", "no Q9"),
        (AMOUNT, "prior 1 to 2 * 3 ^ 2", "can't place"),
        (AMOUNT, "prior latest of Q1, (1 to 2 weeks)", "only date questions"),
        ("When will it ship?", "prior Q1 + 2 weeks", "adds a length of time"),
        ("What percentage of users will renew?", "prior 3 * 50% to 70%", "scale does not allow"),
        ("Will it ship by December 31 2040?", "prior 20% * 0.5", "can't place"),
    ],
)
def test_what_cannot_be_worked_out_is_not_recorded(team, title, line, cause):
    goals(team, 50)
    card = team.ask(title)
    team.talk(card, f"ana: {line}")
    assert cause in team.told(team.ana)
    assert len(team.question(card).entries) == 1


def test_arithmetic_about_something_else_is_not_a_forecast(team):
    card = team.ask(AMOUNT)
    team.talk(card, f"ana: prior {REVENUE}")
    for line in (
        "3 * 4 = 12",
        "5 to 10 people * 3 to 4 days is a lot",
        "5 to 10 people * 2 to 3 weeks",
        "2 to 3 pizzas * $10 to $15",
        "10 to 20 * 3",
        "Q3/Q4",
        "Q3 + Q4",
        "Q3 - 50k",
        "count of tickets went up",
        "latest of the builds is broken",
        "prior Q3 was better",
    ):
        team.talk(card, f"ben: {line}")
    assert len(team.question(card).entries) == 2
    team.talk(card, "ben: 20 to 40 deals * $1k to $2k")
    assert team.forecasts(card)["ben"].median == pytest.approx(40_000, rel=1e-3)


@pytest.mark.parametrize("related", [" related 30%", ", related 30%", " (correlated 30%)", "\nrelated 30%"])
def test_related_is_never_taken_for_a_remark(team, related):
    card = team.ask(AMOUNT)
    team.talk(card, f"ana: prior 1 to 2 users who pay us * 3 to 4{related}")
    assert "1 to 2 users who pay us × 3 to 4 related 30% ·" in card.words
    assert "taken as 30% related" in card.words
