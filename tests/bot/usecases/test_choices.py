"""Choice questions."""

import pytest

VENDORS = "Which vendor wins? options: Acme, Globex, Other"


def test_a_choice_from_asking_to_resolving(team):
    card = team.ask(VENDORS)
    assert "The options are Acme, Globex, Other" in card.words
    team.talk(card, "ana: prior even", "ben: evidence 3x for Acme asked for a contract", "cy: Globex 50%")
    assert "▲ Strong evidence for Acme (3×) · written reasons Acme 33% → 60%" in team.receipts(card)[1]
    team.ben.reply(card, "rule out Other")
    assert team.trail(card) == pytest.approx((0.75, 0.25, 0))
    assert "Acme 75% · Globex 25% · Other 0%" in card.words
    team.ana.reply(card, "resolve globex")
    assert "Resolved: Globex" in card.text
    assert "asked for a contract" not in team.receipts(card)[-1]


def test_a_tally_weighs_less_than_a_prior(team):
    card = team.ask(VENDORS)
    team.talk(card, "ana: base rate Acme 7, Globex 2, Other 1", "ben: prior even")
    assert team.trail(card)[0] == pytest.approx((0.5 * 8 / 13 + 1 / 3) / 1.5)


def test_each_options_search_replaces_only_its_own(team):
    card = team.ask(VENDORS)
    team.talk(card, "ana: prior even", "ana: searched Acme 50%", "ana: searched Other 50%")
    team.talk(card, "ben: searched Acme 75%")
    assert team.trail(card) == pytest.approx((1 / 7, 4 / 7, 2 / 7))


def test_the_last_option_cannot_be_ruled_out(team):
    card = team.ask(VENDORS)
    team.talk(card, "ana: rule out Acme", "ana: searched Globex 100%", "ana: rule out Other")
    assert "last option" in team.told(team.ana)
    team.ana.reply(card, "prior even")
    assert team.trail(card) == (0, 0, 1)


def test_the_table_has_a_row_for_each_option(team):
    card = team.ask(VENDORS)
    team.talk(card, "ana: prior Acme 50%", "ana: evidence Acme 80%, rest 20%", "ana: table")
    assert ["Acme", "40%", "10%"] in [row.split() for row in team.receipts(card)[-1].splitlines()]
