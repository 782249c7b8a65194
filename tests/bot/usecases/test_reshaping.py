"""Adding an option, changing a question's kind, and statements that were made for another shape."""

import csv
import io
import math
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.files.exports.export import write_csv
from bot.language.reading import Line
from bot.store.jobs import Route
from bot.usecases.entries.recording import record
from bot.usecases.turn import Turn
from core import statements as s
from core.options import widened_shares
from core.results import results
from core.scores import TEAM, TRAIL
from tests.support.files import Database

WITH_OTHER = "Which vendor wins? options: Acme, Globex, Other"
WITHOUT = "Which vendor wins? options: Acme, Globex"
INITECH = s.AddOption(name="Initech")
HALVES = s.Shares(shares=(0.5, 0.5))


def round_trip(team, tmp_path):
    here, there = Database(tmp_path, team.store), Database(tmp_path / "other", clock=team.clock)
    there.take(here.export())
    assert there.export() == here.export()
    assert there.store.questions.get(1).entries == team.store.questions.get(1).entries
    return here


def test_an_added_option_takes_its_share_from_other(team):
    card = team.ask(WITH_OTHER)
    team.talk(card, "ana: prior even", "cy: evidence 2x for Acme", "ben: Acme 50%, Globex 10%, Other 40%")
    team.state(card, team.ana, INITECH)
    assert "ana added the option Initech. Until they are updated" in team.receipts(card)[-1]
    assert team.question(card).latest.team == pytest.approx((0.5, 0.1, 0.2, 0.2))
    assert team.trail(card) == pytest.approx((1 / 2, 1 / 4, 1 / 8, 1 / 8))
    assert "Initech 20%" in card.words
    team.ben.reply(card, "Initech 40%")
    assert team.forecasts(card)["ben"][3] == pytest.approx(0.4)


def test_with_no_other_it_gets_an_even_share_and_a_rule_out_does_not_reach_it(team):
    card = team.ask(WITHOUT)
    team.talk(card, "ana: prior Acme 75%", "cy: evidence 2x against Acme", "ben: Acme 90%")
    team.state(card, team.ana, INITECH)
    assert team.forecasts(card)["ben"] == pytest.approx((0.6, 1 / 15, 1 / 3))
    assert team.trail(card) == pytest.approx((1 / 3, 2 / 9, 4 / 9))
    team.talk(card, "ana: rule out Globex")
    team.state(card, team.ana, s.AddOption(name="Hooli"))
    assert [share > 0 for share in team.trail(card)] == [True, False, True, True]


@given(st.lists(st.floats(0.01, 1), min_size=2, max_size=6), st.integers(1, 5), st.booleans())
def test_widened_shares_add_up_and_keep_the_odds_between_named_options(weights, added, has_other):
    shares = (*(weight / sum(weights) / 2 for weight in weights), 0.5)
    names = [*map(str, range(len(weights))), "Other" if has_other else "Last", *"abcde"[:added]]
    wide = widened_shares(shares, names)
    assert (len(wide), math.fsum(wide)) == (len(names), pytest.approx(1))
    assert wide[0] / wide[1] == pytest.approx(shares[0] / shares[1])
    assert min(wide) > 0


@pytest.mark.parametrize("ask", [WITH_OTHER, WITHOUT])
def test_every_view_and_file_copes_with_numbers_from_before_an_option(team, ask, tmp_path):
    card = team.ask(ask)
    for line in "ana: prior even", "ben: Acme 60%", "cy: evidence 9x for Globex", "dee: Globex 70%":
        team.talk(card, line)
        team.wait(days=1)
    shown = team.question(card).history()
    team.state(card, team.ana, INITECH)
    team.talk(card, "cy: Initech 80%", "cy: evidence 9x for Initech")
    assert team.question(card).history()[: len(shown)] == shown
    team.wait(days=15)
    for command in "Q1", "Q1 why", "Q1 table", "Q1 what if Acme 5%", "digest now", "list", "Q1 chart":
        assert "went wrong" not in team.run(team.ben, command)
    team.ben.open_home()
    team.talk(card, "ana: resolve Initech")
    assert "🏆 cy" in team.receipts(card)[-1]
    team.run(team.ben, "Q1 chart")
    assert len(team.slack.files) == 2
    here = round_trip(team, tmp_path)
    history = here.questions()[0]["history"]
    assert ("Initech" in history[0]["trail"], "Initech" in history[-1]["trail"]) == (False, True)
    assert "Initech" in next(csv.DictReader(io.StringIO(here.export(write_csv)))).values()


def test_one_message_can_speak_before_and_after_the_option_that_it_adds(team, tmp_path):
    card = team.ask(WITHOUT)
    start, thirds = s.ChoiceStart(role="prior", source=HALVES), s.ChoiceEvidence(likelihoods=(1, 1, 2))
    assert not team.state(card, team.ana, start, s.Forecast(belief=HALVES), INITECH, thirds)
    assert "Initech 33% → 50%" in team.receipts(card)[-1]
    team.run(team.ana, "Q1 chart")
    assert team.slack.files
    round_trip(team, tmp_path)


def test_nobody_loses_points_for_an_option_that_did_not_exist(team):
    card = team.ask(WITHOUT)
    team.talk(card, "ana: prior even", "ben: Acme 99%", "cy: Acme 10%")
    team.wait(days=5)
    team.state(card, team.ana, INITECH)
    team.talk(card, "ana: resolve Initech")
    found = results(team.question(card))
    for who in team.ben.id, team.cy.id, TEAM, TRAIL:
        assert (found[who].score.baseline, found[who].score.peer) == pytest.approx((0, 0), abs=1e-9)
    assert [call[:2] for call in found[team.ben.id].calls] == [(0.99, False), (pytest.approx(0.01), False)]


def test_an_edit_does_not_take_an_option_back_and_says_so(team):
    card = team.ask(WITHOUT)
    route = Route(person=team.ana.id, channel=card.channel.id, thread=card.ts)
    ts = team.ana.reply(card, "hello").ts
    for later, name in enumerate(("Initech", "Initech", "Hooli"), 1):
        question, at = team.question(card), float(ts) + later
        turn = Turn(
            team.store,
            team.store.people.get(team.ana.id),
            route.channel,
            ts,
            at,
            route,
            thread=card.ts,
            version=at,
        )
        earlier = [entry for entry in question.entries if entry.source == ts]
        line = Line(s.AddOption(name=name), f"add option {name}")
        assert turn.take(partial(record, turn, question, [line], earlier))
    team.settle()
    assert team.question(card).ask.options == ("Acme", "Globex", "Initech", "Hooli")
    assert "An edit cannot take back" in team.told(team.ana)


def test_an_option_is_refused_with_its_cause(team):
    card = team.ask(WITH_OTHER)
    assert "Only the asker or a workspace admin can add an option" in team.state(card, team.ben, INITECH)
    assert "Acme is an option already" in team.state(card, team.ana, s.AddOption(name="ACME"))
    assert "at most 75 characters" in team.state(card, team.ana, s.AddOption(name="x" * 76))
    assert "yes/no question" in team.state(team.ask(), team.ana, INITECH)
    for number in range(17):
        assert not team.state(card, team.ana, s.AddOption(name=f"Vendor {number}"))
    assert "at most 20 options" in team.state(card, team.ana, INITECH)
    resolved = team.ask(WITHOUT)
    team.talk(resolved, "ana: resolve Acme")
    assert "reopen it first" in team.state(resolved, team.ana, INITECH)


@pytest.mark.parametrize(
    ("ask", "statement", "cause"),
    [
        (WITH_OTHER, s.Forecast(belief=HALVES), "now has 3 options, and that has numbers for 2"),
        (WITH_OTHER, s.ChoiceStart(role="prior", source=HALVES), "numbers for 2"),
        (WITH_OTHER, s.ChoiceEvidence(likelihoods=(1, 2, 3, 4)), "numbers for 4"),
        (WITH_OTHER, s.RuleOutOptions(options=(3,)), "not there"),
        (WITH_OTHER, s.Search(share=0.5), "must name an option"),
        (WITH_OTHER, s.Resolve(outcome="yes"), "not an outcome of this choice question"),
        (WITH_OTHER, s.Forecast(belief=s.Chance(p=0.5)), "This is a choice question"),
        ("Will it ship?", s.NumberEvidence(ratio=3), "This is a yes/no question"),
        ("Will it ship?", s.Resolve(outcome=3.0), "not an outcome"),
        ("Will it ship?", s.Ask(), "cannot take ask"),
        ("When will it ship?", s.Forecast(belief=s.Range(low=10, high=50, log=True)), "not for a date"),
    ],
)
def test_a_statement_for_another_shape_of_question_is_refused(team, ask, statement, cause):
    card = team.ask(ask)
    assert cause in team.state(card, team.ana, statement)
    assert len(team.question(card).entries) == 1


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        (s.ChangeKind(kind="number", unit="$"), ["ben: 10 to 50", "ana: resolve 20"]),
        (s.ChangeKind(kind="date"), ["ben: Mar 1 to Jun 1", "ana: resolve never"]),
        (s.ChangeKind(kind="choice", options=("Red", "Blue")), ["ben: Red 70%", "ana: resolve Blue"]),
    ],
)
def test_after_a_change_of_kind_it_is_as_if_asked_so(team, change, lines, tmp_path):
    card = team.ask()
    assert not team.state(card, team.ana, change)
    assert f"ana made this a {change.kind} question" in team.receipts(card)[-1]
    team.restart()
    team.talk(card, *lines)
    question = team.question(card)
    assert (question.ask.kind, question.ask.options, question.unit) == (
        change.kind,
        change.options,
        change.unit,
    )
    assert question.closes == question.entries[0].statement.closes
    assert results(question)[team.ben.id].score
    here = round_trip(team, tmp_path)
    assert here.questions()[0]["kind"] == change.kind
    assert change.kind in here.export(write_csv)


def test_only_the_asker_changes_the_kind_and_only_until_something_is_said(team):
    card, number = team.ask(), s.ChangeKind(kind="number")
    assert "Only the asker" in team.state(card, team.ben, number)
    assert "yes/no question already" in team.state(card, team.ana, s.ChangeKind(kind="yesno"))
    team.talk(card, "ben: 70%", "ben: undo")
    assert "can no longer change" in team.state(card, team.ana, number)
