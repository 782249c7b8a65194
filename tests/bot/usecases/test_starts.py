"""What the bot says about where a yes/no trail starts."""

import pytest

from tests.bot.language.speaking import one


def test_the_card_the_receipt_and_why_name_the_step_that_caps_the_start(team):
    card = team.ask("Will v2 ship by March 31?")
    team.talk(card, "ana: base rate 7/10", "ana: step 70% payments")
    assert "The steps come to 70%. The start stays at 67%" in team.receipts(card)[-1]
    team.talk(card, "ben: step 1% legal")
    for words in card.words, team.receipts(card)[-1], team.run(team.ana, "Q1 why"):
        assert "held down to 1% by e3" in words
    team.talk(card, "ben: undo", "ben: risk 20% a rival launches")
    assert "held" not in card.words
    assert "The steps and risks come to 56%. Averaged" in team.run(team.ana, "Q1 why")


def test_a_small_class_shows_the_figure_that_is_used(team):
    card = team.ask("Will it flood by March 31?")
    team.talk(card, "ana: base rate 1/1000", "ben: base rate 0/3 our own years")
    assert "Base rate 0.2% (0 of 3, first guess from e1) · alone it would say 20%" in team.receipts(card)[-1]
    assert team.trail(card) == pytest.approx(0.002, rel=0.01)
    assert "rests on only" not in card.words
    team.talk(card, "ana: undo")
    assert "Similar cases suggest 20% (0 of 3)" in card.words


def test_a_small_tally_shows_the_figures_that_are_used(team):
    card = team.ask("Which vendor wins? options: Acme, Globex, Other")
    team.talk(
        card, "ana: base rate Acme 600, Globex 399, Other 1", "ben: base rate Acme 2, Globex 1, Other 0"
    )
    assert "first guess is from a much larger class" in team.receipts(card)[-1]
    assert team.trail(card)[2] < 0.003


def test_quiet_days_make_no_outage_likelier(team):
    card = team.ask("Will we have no outage? closes: in 180 days")
    team.talk(card, "ana: risk 10% per month")
    assert team.trail(card) == pytest.approx(0.54, abs=0.005)
    team.wait(days=151)
    team.run(team.ana, "Q1 not yet")
    assert team.trail(card) == pytest.approx(0.9, abs=0.005)


def test_not_yet_asks_which_way_it_points_when_a_class_could_be_of_quiet(team):
    card = team.ask("Will we have no outage? closes: in 100 days")
    team.talk(card, "ana: prior 64%", "ben: risk 1% per year")
    team.wait(days=50.25)
    assert "does yes mean that nothing goes wrong" in team.run(team.ana, "Q1 not yet")
    team.ana.click(team.ana.whispers[-1], "Yes means that nothing goes wrong")
    assert team.trail(card) == pytest.approx(0.8, rel=1e-3)
    assert "Nothing has gone wrong, as of" in card.words


@pytest.mark.parametrize(
    ("lines", "trail"),
    [
        (["prior -6.6 duobels", "+3 bits", "+4 bits"], 1 / (1 + 2**-0.4)),
        (["base rate −20 dB"], 1 / 101),
        (["prior 2 bits"], 0.8),
        (["prior 0 duobels"], 0.5),
        (["base rate 0/0 first guess 25%"], 0.25),
        (["base rate 45/45 first guess 75%"], 48 / 49),
        (["base rate 0 in 180 years for 4 years first guess 25%"], 1 / 49),
        (["base rate 0 in 45 years first guess 25% per year for 2 years"], 2 / 50),
        (["prior 1:4", "evidence 6:1 vs 0.02:1 poisons"], 153 / 167),
        (["prior 50%", "evidence not 3:1 vs 50%"], 1 / 3),
    ],
)
def test_the_forms_of_the_essays(team, lines, trail):
    card = team.ask("Will it happen by March 31?")
    team.ana.reply(card, "\n".join(lines))
    assert team.trail(card) == pytest.approx(trail)


def test_a_first_guess_of_even_odds_is_still_the_writer_s_own():
    assert one("base rate 0/3 first guess 50%").meaning.source.guess_stated
