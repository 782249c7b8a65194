"""`only if`: what voids a question, and who may use that."""

import pytest

from tests.support.linked import delete


def conditional(team, line="only if Q1", asked="Will we buy?"):
    """ben's Q1 is the condition of ana's Q2, on which ben and cy have forecast."""
    condition, card = team.ask(asked, by=team.ben), team.ask("Will we launch by June 30?")
    team.talk(card, f"ana: {line}", "ben: 10%", "cy: 80%")
    team.wait(days=1)
    return condition, card


def outcome(team, card):
    resolution = team.question(card).resolution
    return resolution and resolution.statement.outcome


@pytest.mark.parametrize(
    ("line", "said", "ends"),
    [
        ("only if Q1", "no", "ambiguous"),
        ("only if Q1", "yes", None),
        ("only if not Q1", "yes", "ambiguous"),
        ("only if not Q1", "no", None),
        ("only if not Q1", "ambiguous", "ambiguous"),
        ("only if Q1 is Acme", "Acme", None),
        ("only if Q1 is Acme", "Globex", "ambiguous"),
        ("only if Q1 is not Acme", "Globex", None),
    ],
)
def test_it_is_voided_if_its_condition_goes_the_other_way(team, line, said, ends):
    asked = "Which vendor wins? options: Acme, Globex" if " is " in line else "Will we buy?"
    condition, card = conditional(team, line, asked)
    assert "It counts only if Q1" in card.words
    team.talk(condition, f"ben: resolve {said}")
    assert outcome(team, card) == ends
    assert ("Q1 was resolved by ben" in team.receipts(card)[-1]) == bool(ends)
    assert not team.store.scores.find([team.channel.id], question=2)


def test_reopening_the_condition_reopens_a_whole_chain(team):
    condition, card = conditional(team)
    further = team.ask("How many will sign up? only if Q2")
    team.talk(condition, "ben: resolve no")
    assert (outcome(team, card), outcome(team, further)) == ("ambiguous", "ambiguous")
    team.talk(condition, "ben: reopen")
    assert (outcome(team, card), outcome(team, further)) == (None, None)
    assert "Q2 is open again" in team.receipts(card)[-1]
    assert len(team.forecasts(card)) == 2


def test_it_is_scored_only_once_its_condition_holds_and_then_for_good(team):
    condition, card = conditional(team)
    assert "Resolve Q1 first" in team.run(team.ana, "Q2 resolve yes")
    team.talk(condition, "ben: resolve yes")
    team.talk(card, "ana: resolve yes")
    team.talk(condition, "ben: reopen", "ben: resolve no")
    assert outcome(team, card) == "yes"
    assert team.ben.id in {row.who for row in team.store.scores.find([team.channel.id], question=2)}


def test_the_asker_can_overrule_a_wrong_voiding(team):
    condition, card = conditional(team)
    team.talk(condition, "ben: resolve no")
    team.talk(card, "ana: reopen")
    assert "reopened anyway" in card.words
    team.talk(card, "ana: resolve yes")
    assert outcome(team, card) == "yes"


def test_a_condition_is_fixed_before_it_could_rescue_a_score(team):
    team.run(team.ana, "Will A?\nWill B? 5%\nWill C by Jan 10? 5%\nWill D?\nWill E?")
    team.run(team.ben, "Q2 90%")
    team.run(team.ben, "Q2 undo")
    team.run(team.ana, "Q5 resolve no")
    team.wait(days=5)
    assert "Only the asker" in team.run(team.ben, "Q4 only if Q1")
    assert "Others have forecast" in team.run(team.ana, "Q2 only if Q1")
    assert "is closed" in team.run(team.ana, "Q3 only if Q1")
    assert "resolved already" in team.run(team.ana, "Q4 only if Q5")
    assert "has no condition" in team.run(team.ana, "Q4 unconditional")
    assert "made this conditional" in team.run(team.ana, "Q4 only if Q1")
    assert "circle" in team.run(team.ana, "Q1 only if Q4")
    assert "took the condition off" in team.run(team.ana, "Q4 unconditional")


def test_it_cannot_be_taken_back_once_others_have_forecast(team):
    _, card = conditional(team)
    typed = next(message for message in team.slack.thread(card) if message.text == "only if Q1")
    assert "Others have forecast" in team.run(team.ana, "Q2 unconditional")
    typed.edit("only if not Q1")
    typed.delete()
    team.talk(card, "ana: undo")
    assert not team.question(card).condition.negated


def test_a_deleted_condition_is_off(team):
    team.ask("Will Zebracorp buy us?")
    card = team.ask("Will we launch? only if Q1")
    delete(team, 1)
    assert "the condition is off" in card.words
    assert "Zebracorp" not in card.words
    team.talk(card, "ana: resolve yes")
    assert outcome(team, card) == "yes"


def test_a_question_can_build_on_one_that_it_is_the_condition_of(team):
    condition, card = conditional(team)
    team.talk(condition, "ben: step Q2")
    team.talk(card, "ben: 80%")
    assert team.trail(condition) == pytest.approx(team.question(card).headline)
    team.talk(condition, "ben: resolve no")
    assert outcome(team, card) == "ambiguous"


def test_a_line_that_gets_in_before_the_voiding_does_not_stop_it(team):
    _, card = conditional(team)
    assert "Recorded on Q2" in team.run(team.ben, "Q1 resolve no\nQ2 step Q1")
    assert outcome(team, card) == "ambiguous"
