"""Links through exports, imports and restores."""

import json

import pytest

from bot.usecases.following import pass_on
from core.refusal import Refusal
from tests.bot.operating.test_restoring import back_up, restore
from tests.support.files import Database
from tests.support.linked import delete, launch


def exported(team):
    return json.loads(Database(team.path.parent, team.store).export())


def crowded(team, tmp_path):
    """Another database, whose Q1 and Q2 are other questions of the same channel."""
    other = Database(tmp_path / "other", clock=team.clock)
    document = exported(team)
    del document["questions"][2:]
    for question in document["questions"]:
        question |= {"card": None, "threads": []}
        for entry in question["entries"]:
            entry["source"] = "elsewhere"
    other.take(json.dumps(document))
    return other


def take(other, document):
    other.take(json.dumps(document))
    for id, _ in other.store.links.followers():
        pass_on(other.store, id)


def test_an_export_comes_back_whole(team, tmp_path):
    legal, _, parent = launch(team)
    team.talk(parent, "ana: only if Q2")
    team.talk(legal, "ana: 30%")
    document, other = exported(team), Database(tmp_path / "other", clock=team.clock)
    take(other, document)
    assert other.questions() == document["questions"]
    assert (other.questions()[2]["parts"], other.questions()[2]["only_if"]["question"]) == ([1, 2], 2)


def test_an_import_that_renumbers_moves_the_links(team, tmp_path):
    legal, _, parent = launch(team)
    other = crowded(team, tmp_path)
    take(other, exported(team))
    assert (other.store.links.dependants(1), other.store.links.dependants(4)) == ([], [3])
    team.talk(legal, "ana: 30%")
    team.talk(parent, "ana: risk Q2")
    document = exported(team)
    del document["questions"][1]  # the later file lacks a part that the first one brought
    take(other, document)
    assert other.store.questions.get(3).following == [4, 5]
    assert other.store.questions.get(3).latest.trail == pytest.approx(0.15)


def test_a_part_that_is_left_out_is_not_taken_for_another_question(team, tmp_path):
    launch(team)
    other, document = crowded(team, tmp_path), exported(team)
    del document["questions"][0]
    take(other, document)
    parent = other.store.questions.get(3)
    assert (parent.following, parent.latest.trail) == ([4], pytest.approx(0.4))
    again = Database(tmp_path / "again", clock=team.clock)
    take(again, json.loads(other.export()))
    assert again.questions() == other.questions()


def test_a_file_with_a_circle_or_a_link_with_no_value_is_refused(team, tmp_path):
    launch(team)
    other, text = Database(tmp_path / "other"), json.dumps(exported(team))
    with pytest.raises(Refusal, match="circle"):
        other.take(text.replace('"reference", "question": 1', '"reference", "question": 3'))
    with pytest.raises(Refusal, match="no `follow` entry"):
        other.take(text.replace('"reference", "question": 1', '"reference", "question": 7', 1))
    assert other.questions() == []


@pytest.mark.parametrize("damaged", [False, True])
def test_links_are_followed_after_a_restore(team, damaged):
    legal, _, parent = launch(team)
    back_up(team)
    team.talk(legal, "ben: prior 50%", "ana: 20%")
    restore(team, damaged=damaged)
    team.wait(days=1)
    assert parent.text.endswith("Written reasons 10%")


def test_a_part_that_was_deleted_since_the_backup_stays_deleted(team):
    *_, parent = launch(team)
    back_up(team)
    delete(team, 1)
    _, on_disk = restore(team)
    assert "Zebracorp" not in on_disk + parent.words
    assert (team.question(parent).following, team.trail(parent)) == ([2], pytest.approx(0.4))


def test_formulas_come_back_whole_and_are_renumbered(team, tmp_path):
    launch(team)
    card = team.ask("How much will it make?")
    team.talk(card, "ana: prior Q1 * $5k to $9k sales - Q2 * $1k", "ben: I'd say Q2 * $3k to $4k")
    document, same = exported(team), Database(tmp_path / "same", clock=team.clock)
    take(same, document)
    assert same.questions() == document["questions"]
    other = crowded(team, tmp_path)
    take(other, document)
    moved, original = other.store.questions.get(4), team.question(card)
    assert moved.following == [5, 6]
    assert (moved.trail_value(), moved.team_value()) == (original.latest.trail, original.latest.team)


def test_a_forecasts_formula_and_the_words_of_a_link_are_renumbered_once(team, tmp_path):
    *_, parent = launch(team)
    card = team.ask("How much will it make?")
    team.talk(card, "ben: I'd say Q2 * $3k to $4k because q2 is due in Q1")
    team.run(team.ana, "Q3 risk Q1")
    other = crowded(team, tmp_path)
    for speaker in "cy", "dee":  # the second file brings more of the same questions
        team.talk(card, f"{speaker}: 1 to 5")
        team.talk(parent, f"{speaker}: 50%")
        take(other, exported(team))
        forecast = other.store.questions.get(4).forecasts[team.ben.id]
        assert (forecast.statement.question_numbers(), forecast.label) == ({6}, "because Q6 is due in Q1")
        assert "risk Q5" in [entry.text for entry in other.store.questions.get(3).entries]
