"""The card's box is emptied after Enter, and at no other time."""

import pytest


def box(card):
    return next((block, element) for block, element in card.controls() if block["type"] == "input")


def held(card, person):
    return card.value(person, *box(card))["value"]


def start_typing(card, person, text):
    person.use(card, *box(card), text, deliver=False)


@pytest.mark.parametrize("line", ["70%", "why", "evidence 3x", "delete question"])
def test_the_box_is_empty_after_enter(team, line):
    card = team.ask()
    for _ in range(2):
        team.ana.type_in(card, line)
        assert held(card, team.ana) is None


def test_a_mistake_stays_to_be_corrected(team):
    card = team.ask()
    team.ben.type_in(card, "170%")
    assert held(card, team.ben) == "170%"


def test_replies_commands_and_restarts_leave_typing_alone(team):
    card = team.ask()
    team.ana.type_in(card, "70%")
    start_typing(card, team.ben, "6")
    team.restart()
    team.talk(card, "cy: 30%")
    team.run(team.dee, "Q1 prior 20%")
    assert held(card, team.ben) == "6"


def test_two_uses_of_one_box_empty_it_once(team):
    card = team.ask()
    late = team.cy.type_in(card, "30%", deliver=False)
    team.ana.type_in(card, "70%")
    start_typing(card, team.ben, "6")
    late.deliver()
    assert team.forecasts(card) == {"ana": 0.7, "cy": 0.3}
    assert held(card, team.ben) == "6"


def test_a_private_copy_of_the_card_leaves_the_public_box_alone(team):
    card = team.ask()
    start_typing(card, team.ben, "6")
    team.run(team.ana, "Q1")
    team.ana.type_in(team.ana.whispers[-1], "70%")
    assert team.forecasts(card) == {"ana": 0.7}
    assert held(card, team.ben) == "6"
