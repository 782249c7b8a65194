"""A formula as a starting point and as a forecast."""

import json
from dataclasses import astuple

import pytest

from core import links
from core.formulas import tabulating
from tests.support.linked import delete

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
    assert "say 75%" in team.run(team.ana, "Q1 chance above 34641")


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
    assert "say 55%" in team.run(team.ana, "Q4 chance above 1")
    team.talk(card, "ana: rule out below 2")
    assert "say 16%" in team.run(team.ana, "Q4 chance above 2")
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
        (AMOUNT, "prior count of Q1 to Q900", "can have up to"),
        (AMOUNT, "prior 1.5m – 3m visitors × 1% – 2% × £20", "range or a subtraction"),
        (AMOUNT, "estimate 20 to 30 seats x £20", "can't place"),
        (AMOUNT, "prior 200 to 300 customers @ £20 to £40", "can't place"),
        (AMOUNT, "prior 6 to 10 weeks x £8k per month", "per month by a length in weeks"),
        (AMOUNT, "prior 20 to 30 seats * $9/month * 1 year", "per month by a length in years"),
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


@pytest.mark.parametrize(
    ("typed", "mean"),
    [
        ("+10 to 30 seats *$4 to $4.001* 12", 960),
        ("+10 to 30 seats *q1", 18),
        ("+1 to 3 weeks x 40 hours per week x $10/hour", 800),
        ("count of Q1–Q3", 1.6),
        ("count of Q1 to Q2 & not Q3", 2.2),
        ("the count of #okr", 1.6),
    ],
)
def test_formulas_as_people_type_them(team, typed, mean):
    goals(team, 90, 50, 20)
    card = team.ask(AMOUNT)
    team.talk(card, f"ana: prior {typed}")
    assert team.trail(card).mean == pytest.approx(mean, rel=1e-3)


def test_options_of_one_question_share_its_draw(team):
    vendor = team.ask("Which wins? options: Acme, In-house, Other  forecast: Acme 50%, In-house 30%")
    card = team.ask(AMOUNT)
    team.talk(
        card, "ana: prior q1 is acme x $100 + Q1 is in-house * $40", "ben: I'd say Q1 is not Other * $10"
    )
    assert (team.trail(card).q95, team.trail(card).mean) == pytest.approx((100, 62), abs=0.02)
    assert team.forecasts(card)["ben"].mean == pytest.approx(8, abs=0.01)
    assert "Q1 is Acme × $100 + Q1 is In-house × $40" in card.words
    assert team.run(team.ana, "calc Q1 is Other + Q1 is not Other") == "1"
    assert "Name one" in team.run(team.ana, "calc Q1 * 2")
    team.talk(vendor, "ana: resolve In-house")
    assert "add up to $40\n" in card.words
    delete(team, 1)
    assert "Acme" not in card.words + team.run(team.ana, "Q2 why")


def test_a_deleted_part_leaves_no_words_behind(team):
    team.ask("How much will they pay? unit: Zebrabucks  forecast: 10 to 20")
    card = team.ask(AMOUNT)
    team.talk(card, "ana: prior Q1 * 2", "ben: I'd say Q1 * 3")
    delete(team, 1)
    assert team.forecasts(card) and team.trail(card)
    assert "Zebra" not in repr(team.question(card).entries)


def test_another_chance_for_a_part_can_be_tried(team):
    goals(team, 90, 50)
    card, launch = team.ask(AMOUNT), team.ask("Will we launch? depends on Q1 and Q2")
    team.talk(card, "ana: prior Q1 * $100", "ben: Q2 20%")
    assert not team.ben.whispers
    team.talk(card, "ben: what if q1 fails")
    assert "With Q1 at 0%: $100 → $0" in team.told(team.ben)
    team.talk(launch, "ben: what if Q2 drops to 10%")
    assert "With Q2 at 10%: 45% → 9%" in team.told(team.ben)
    assert team.trail(launch) == pytest.approx(0.45)


def test_nothing_is_frozen_or_drawn_while_the_write_lock_is_held(team, monkeypatch):
    locked = []

    def watched(slow):
        def call(*args):
            locked.append(team.store.db.tables.conn.in_transaction)
            return slow(*args)

        return call

    monkeypatch.setattr(links, "_freeze", watched(links._freeze))
    monkeypatch.setattr(tabulating, "sample", watched(tabulating.sample))
    parts = [team.ask(f"How much will part {name} be? 11 to 23") for name in "ABC"]
    card = team.ask(AMOUNT)
    team.talk(card, "ana: prior Q1 * 7", "ben: Q2 * 13")
    team.ben.click(team.ben.whispers[-1], "Q2 * 13")
    team.talk(parts[0], "cy: 17 to 29")
    team.ana.click(card, "Add a base rate")
    team.ana.modal.fill("What do you know", "I can work it out from its parts")
    team.ana.modal.fill("Which past cases", "The plan")
    team.ana.modal.fill("How do the parts", "Q3 * 19")
    team.ana.modal.submit()
    assert team.question(card).parts == {1, 3} and team.forecasts(card)
    assert locked and not any(locked)


@pytest.mark.parametrize(
    ("title", "formula"), [(AMOUNT, "Q1 * Q2"), ("When will it ship?", "latest of Q1, Q2")]
)
def test_a_number_or_a_date_that_depends_on_others_is_shown_a_formula(team, title, formula):
    *_, card = (team.ask(title) for _ in range(3))
    team.talk(card, "ben: depends on Q2 sales", "ana: depends on q1 and q2")
    assert f"prior {formula}" in team.told(team.ana)
    assert "formula" not in team.told(team.ben)
